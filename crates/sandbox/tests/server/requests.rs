//! Requests that are typed or that a client makes by itself, and the options that refuse others'.

use portalspace_base::Guid;
use portalspace_protocol::message::*;

use crate::stage::{REFERENCE, Stage, ground};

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
