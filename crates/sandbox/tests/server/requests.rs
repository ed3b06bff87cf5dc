//! Requests that are typed or that a client makes by itself.

use portalspace_base::Guid;
use portalspace_protocol::message::*;

use crate::stage::{REFERENCE, Stage, ground, new_character};

const SPHINX: &str = r#"
[kinds.sphinx]
name = "Sphinx"
setup = 0x02000001
behaviour.npc = { popup = "Halt!", answers = { "An Echo" = "Pass.", "*" = "Wrong." } }
"#;

fn with_sphinx() -> Stage {
    Stage::playing(&(REFERENCE.replace("kind = \"greeter\"", "kind = \"sphinx\"") + SPHINX))
}

#[test]
fn a_pop_up_opens_for_whoever_uses_its_npc() {
    let mut stage = with_sphinx();
    stage.go(ground(94.0, 60.0, 90.0));
    stage.use_on("Sphinx", 3.0);
    assert!(stage.log().events().any(|it| *it == GameEvent::PopupString { text: "Halt!".into() }));
}

#[test]
fn an_npc_answers_a_tell_by_guid_and_cannot_be_found_by_name() {
    let mut stage = with_sphinx();
    for text in ["a cat", "an echo"] {
        stage.act(Action::TalkDirect { text: text.into(), target: stage.find("Sphinx") });
    }
    assert_eq!(
        stage.log().texts(),
        ["You tell Sphinx, \"a cat\"", "Wrong.", "You tell Sphinx, \"an echo\"", "Pass."]
    );
    stage.clear();
    stage.act(Action::Tell { text: "an echo".into(), name: "Sphinx".into() });
    stage.act(Action::TalkDirect { text: "open".into(), target: stage.find("Door") });
    assert_eq!(stage.log().lines(), ["WeenieError 0x52B"; 2]);
}

#[test]
fn asking_for_an_object_again_gives_only_its_appearance() {
    let mut stage = Stage::playing(REFERENCE);
    for object in [stage.find("Greeter"), Guid(0x8000_FFFF), stage.find("Bread")] {
        stage.send(0, ClientMessage::ForceObjectDescSend { object });
    }
    assert_eq!(stage.log().lines(), ["ObjDescEvent Greeter", "ObjDescEvent Bread"]);
}

#[test]
fn asking_to_die_kills_once_after_last_words_and_the_corpses_place_is_kept() {
    let mut stage = Stage::playing(REFERENCE);
    let place = ground(100.0, 70.0, 0.0);
    stage.go(place);
    stage.act(Action::Suicide);
    stage.act(Action::Suicide);
    stage.use_on("Bread", 25.0);
    stage.act(Action::LoginComplete);
    let log = stage.log();
    log.assert_has(&["UseDone 0x1D", "WeenieError 0x4A", "ObjectCreate Corpse", "PlayerTeleport"]);
    assert_eq!([log.times("HearSpeech").len(), log.times("PlayerTeleport").len()], [5, 1]);
    let key = PositionProperty::LAST_OUTDOOR_DEATH;
    assert!(log.updates().contains(&Property::Position(key, place)));

    stage.enter_again();
    let Some(GameEvent::PlayerDescription(sheet)) = stage.log().events().next() else {
        panic!("the description comes first");
    };
    assert_eq!(sheet.properties.positions.get(key), Some(&place));
}

#[test]
fn the_marketplace_recall_goes_where_the_world_file_says() {
    let market = "marketplace = { cell = 0xA9B4001B, at = [100, 70] }\nplace = [";
    let mut stage = Stage::playing(&REFERENCE.replace("place = [", market));
    stage.act(Action::TeleToMarketPlace);
    stage.run_until("PlayerTeleport", 20.0);
    stage.enter_again();
    let there = stage.log().objects[&stage.find("Tester")].physics.position;
    assert_eq!(there, Some(ground(100.0, 70.0, 0.0)));
}

#[test]
fn no_typed_request_goes_unanswered() {
    let mut stage = Stage::playing(REFERENCE);
    let cases = [
        (Action::QueryBirth { name: String::new() }, "ServerMessage"),
        (Action::QueryMotd, "WeenieError 0x414"),
        (Action::TeleToHouse, "WeenieError 0x47F"),
        (Action::TeleToMansion, "WeenieError 0x414"),
        (Action::RecallAllegianceHometown, "WeenieError 0x414"),
        (Action::TeleToPkArena, "WeenieError 0x55F"),
        (Action::TeleToPklArena, "WeenieError 0x560"),
        (Action::EnterPkLite, "ServerMessage"),
        (Action::DisplayPlayerConsentList, "ServerMessage"),
        (Action::ListAllegianceBans, "ServerMessage"),
    ];
    for (action, answer) in cases {
        stage.clear();
        stage.act(action.clone());
        assert_eq!(stage.log().lines(), [answer], "{action:?}");
    }
}

#[test]
fn only_the_monarch_sets_the_message_of_the_day_and_any_member_reads_it() {
    let mut stage = Stage::playing(REFERENCE);
    let monarch = stage.join(new_character("other", "Other"));
    stage.act(Action::SwearAllegiance { player: stage.find("Other") });
    stage.run(2.0);
    let question = stage.peers[monarch].log.events().find_map(|event| match *event {
        GameEvent::CharacterConfirmationRequest { about, context, .. } => Some((about, context)),
        _ => None,
    });
    let (about, context) = question.unwrap();
    stage.act_as(monarch, Action::ConfirmationResponse { about, context, accepted: true });
    stage.clear();
    stage.act_as(monarch, Action::SetMotd { text: "Muster at dawn".into() });
    stage.act(Action::SetMotd { text: "Sleep late".into() });
    stage.act(Action::QueryMotd);
    stage.log().assert_has(&["WeenieError 0x535"]);
    assert_eq!(stage.log().texts(), ["\"Muster at dawn\" -- Other"]);
}

#[test]
fn age_deaths_and_helm_are_shown_as_the_player_chooses() {
    const SHOW_AGE: u32 = 0x1D;
    const SHOW_DEATHS: u32 = 0x20;
    const SHOW_HELM: u32 = 0x2F;
    let hood = "[kinds.hood]\nname = 'Hood'\nsetup = 0x02000030\n\
        clothing = [{ table = 0x10000002, template = 2 }]\nbehaviour.garment.slot = 'head'";
    let mut stage =
        Stage::playing(&(REFERENCE.replace("kit = [", "wields = ['hood']\nkit = [") + hood));
    let mut show = |on| {
        for option in [SHOW_AGE, SHOW_DEATHS, SHOW_HELM] {
            stage.act(Action::SetSingleCharacterOption { option, on });
        }
        let dyes = stage.log().messages.iter().rev().find_map(|(_, message)| match message {
            ServerMessage::ObjDescEvent { appearance, .. } => Some(appearance.palettes.len()),
            _ => None,
        });
        let ints = stage.examine(stage.find("Tester")).ints;
        ([IntProperty::AGE, IntProperty::DEATHS].map(|key| ints.get(key).is_some()), dyes.unwrap())
    };
    let (hidden, shown) = (show(false), show(true));
    assert_eq!([hidden.0, shown.0], [[false; 2], [true; 2]]);
    assert!(hidden.1 < shown.1, "the hood's dye comes and goes with it");
}

#[test]
fn an_accounts_squelch_silences_its_other_characters_too() {
    let mut stage = Stage::playing(REFERENCE);
    let first = stage.join(new_character("pest", "Pest"));
    stage.act(Action::ModifyAccountSquelch { on: true, name: "Pest".into() });
    stage.disconnect(first);
    stage.run(10.0);
    let speakers = [new_character("pest", "Disguise"), new_character("other", "Other")];
    for new in speakers {
        let peer = stage.join(new);
        stage.act_as(peer, Action::Tell { text: "Psst".into(), name: "Tester".into() });
    }
    assert_eq!(["Tell Disguise", "Tell Other"].map(|it| stage.log().times(it).len()), [0, 1]);
}
