//! What cannot be undone asks first, and a tool in hand is never used by surprise.

use portalspace_base::Guid;
use portalspace_game::*;
use portalspace_protocol::message::{
    Action, Confirmation, GameEvent, IntProperty, ItemType, ObjectFlags, ObjectInfo, Property,
    Usability,
};

use crate::{script::ground, stage::Stage};

const TOWN: &str = "d1_use_far";
/// From the pack, on oneself or on what is carried.
const ON_SELF_OR_ITEM: Usability = Usability::from_bits_retain(0x0A_0008);

fn tool(item_type: ItemType) -> impl FnOnce(&mut ObjectInfo) {
    move |info| (info.item_type, info.usability) = (item_type, Some(ON_SELF_OR_ITEM))
}

fn use_on(stage: &mut Stage, tool: Guid, target: Guid) {
    stage.command(Command::Activate(tool));
    stage.command(Command::Select(Some(target)));
}

fn asked(stage: &Stage) -> Option<&str> {
    stage.game.question().map(|question| &*question.text)
}

#[test]
fn an_empty_mana_stone_asks_and_a_charged_one_does_not() {
    let mut stage = Stage::entered(TOWN);
    let stone = stage.give("Dull Pebble", tool(ItemType::MANA_STONE));
    let boots = stage.give("Boots", |_| ());
    use_on(&mut stage, stone, boots);
    assert_eq!(asked(&stage), Some("Destroy the Boots to fill the Dull Pebble with its mana?"));
    stage.tap(Control::Cancel);
    assert_eq!((asked(&stage), stage.count("UseWithTarget")), (None, 0));

    use_on(&mut stage, stone, boots);
    stage.agree();
    assert_eq!(stage.last_action(), &Action::UseWithTarget { object: stone, target: boots });
    stage.say_event(GameEvent::UseDone { error: Default::default() });
    stage.update(Some(stone), Property::Int(IntProperty::ICON_EFFECTS, 1));
    use_on(&mut stage, stone, boots);
    assert_eq!((asked(&stage), stage.count("UseWithTarget")), (None, 2));
}

#[test]
fn salvage_asks_before_it_is_applied_unless_the_server_will() {
    let mut stage = Stage::entered(TOWN);
    let bag = stage.give("Scraps", |info| {
        tool(ItemType::TINKERING_MATERIAL)(info);
        info.material = Some(64);
    });
    let sword = stage.find("Sword");
    use_on(&mut stage, bag, sword);
    assert_eq!(stage.statuses()[0].split('?').next(), Some("Use the Steel Scraps on what"));
    assert!(asked(&stage).unwrap().starts_with("Apply the Steel Scraps to the Sword?"));
    stage.tap(Control::Cancel);
    stage.command(Command::Social(SocialCommand::Prefer(Preference::AskBeforeCrafting, true)));
    use_on(&mut stage, bag, sword);
    assert_eq!((asked(&stage), stage.count("UseWithTarget")), (None, 1));
}

#[test]
fn an_altar_asks_by_key_double_click_and_menu_and_no_repetition_answers() {
    for flag in [ObjectFlags::PK_SWITCH, ObjectFlags::NPK_SWITCH] {
        let mut stage = Stage::entered(TOWN);
        let altar = stage.stand((TOWN, "Life Stone"), ground(84.0, 66.0), |info| {
            (info.name, info.flags) = ("Grim Slab".into(), ObjectFlags::STUCK | flag);
        });
        stage.double_click(altar);
        let first = stage.game.question().unwrap().clone();
        assert!(first.text.contains("player killer") && !first.ready);
        stage.double_click(altar);
        stage.tap(Control::Use);
        stage.command(Command::Do(Verb::Use, altar));
        stage.run(1.0);
        let same = stage.game.question().unwrap();
        assert_eq!((same.id, same.ready, stage.count("Use")), (first.id, true, 0));
        stage.agree();
        assert_eq!(stage.last_action(), &Action::Use { object: altar });
    }
}

#[test]
fn a_question_that_comes_up_behind_another_is_not_ready_for_the_same_double_click() {
    let mut stage = Stage::entered(TOWN);
    for (about, context) in [(Confirmation::CRAFT, 1), (Confirmation::FELLOWSHIP, 2)] {
        stage.say_event(GameEvent::CharacterConfirmationRequest {
            about,
            context,
            text: "A".into(),
        });
    }
    stage.run(2.0);
    stage.agree();
    stage.run(0.3);
    assert!(!stage.game.question().unwrap().ready);
}

#[test]
fn an_armed_tool_lapses_and_a_quick_bar_key_is_never_its_target() {
    let mut stage = Stage::entered(TOWN);
    let (stone, sword) = (stage.give("Pebble", tool(ItemType::MANA_STONE)), stage.find("Sword"));
    let to = Destination::Shortcut(0);
    stage.command(Command::Items(ItemCommand::Move { item: sword, to, amount: None }));
    stage.command(Command::Activate(stone));
    stage.tap(Control::Shortcut1);
    assert!(!stage.session().is_targeting() && asked(&stage).is_none());
    assert_eq!(stage.sent_names().last(), Some(&"GetAndWieldItem"));

    stage.command(Command::Activate(stone));
    stage.run(9.0);
    assert!(stage.session().is_targeting());
    stage.run(2.0);
    stage.command(Command::Select(Some(sword)));
    assert_eq!((stage.selection(), asked(&stage)), (Some(sword), None));
    assert_eq!((stage.count("UseWithTarget"), stage.session().status()), (0, None));
}

#[test]
fn a_kit_is_used_on_the_player_by_a_click_on_their_body_or_main_pack() {
    let mut stage = Stage::entered(TOWN);
    let (kit, player) = (stage.give("Bandages", tool(ItemType::MISC)), stage.player());
    assert!(stage.session().click_points(player).next().is_none());
    for by_body in [true, false] {
        stage.command(Command::Activate(kit));
        assert!(stage.session().status().unwrap().ends_with("select your body or your vitals."));
        match by_body {
            true => stage.click(player),
            false => stage.command(Command::Items(ItemCommand::ShowPack(player))),
        }
        assert_eq!(stage.last_action(), &Action::UseWithTarget { object: kit, target: player });
        assert_eq!(stage.session().status(), Some("Using the Bandages on yourself"));
        stage.say_event(GameEvent::UseDone { error: Default::default() });
        stage.clear();
    }
}

#[test]
fn a_tool_that_is_refused_with_no_reason_says_so() {
    let mut stage = Stage::entered(TOWN);
    let stone = stage.give("Pebble", tool(ItemType::MANA_STONE));
    let player = stage.player();
    use_on(&mut stage, stone, player);
    let error = portalspace_protocol::message::WeenieError::ACTION_CANCELLED;
    stage.say_event(GameEvent::UseDone { error });
    assert_eq!(stage.chat(), ["Could not use the Pebble on yourself."]);
}

#[test]
fn pop_ups_wait_in_turn_until_they_are_closed() {
    let mut stage = Stage::entered(TOWN);
    assert!(stage.session().popup().is_some(), "ACE greets a new character with one");
    stage.command(Command::Close(Panel::Popup));
    for text in ["Mind the gap.\n", "Mind it well."] {
        stage.say_event(GameEvent::PopupString { text: text.into() });
    }
    stage.run(60.0);
    assert_eq!(stage.session().popup(), Some("Mind the gap."));
    stage.command(Command::Close(Panel::Popup));
    assert_eq!(stage.session().popup(), Some("Mind it well."));
    stage.tap(Control::Cancel);
    assert_eq!((stage.session().popup(), stage.session().is_open(Panel::Popup)), (None, false));
}
