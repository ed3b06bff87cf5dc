//! Which permission an add-on needs for a command, and what it may never do.

use portalspace_base::Guid;
use portalspace_game::{Destination as To, Permission::*, *};
use portalspace_protocol::message::{ItemType, Usability};

use crate::{
    casting::{EMBER_DART, MIGHT_SELF, mage},
    stage::Stage,
    using::inventory::well_supplied,
};

fn moving(item: Guid, to: To) -> Command {
    Command::Items(ItemCommand::Move { item, to, amount: None })
}

#[track_caller]
fn needs(stage: &Stage, command: Command, permission: Option<Permission>) {
    assert_eq!(stage.session().permission_for(&command), permission, "{command:?}");
}

#[test]
fn a_typed_line_needs_what_it_stands_for() {
    let stage = mage(&[MIGHT_SELF]);
    for (line, permission) in [
        ("Hello", Some(Speak)),
        ("/t Ann, @me", Some(Speak)),
        ("/f hi", Some(Speak)),
        ("/ls", Some(Move)),
        ("/castbar", Some(Cast)),
        ("/fillcomps", Some(Give)),
        ("/loc", Some(Read)),
        ("/die", None),
        ("/permit add Thief", None),
        ("/house open", None),
        ("/allegiance boot Ann", None),
        ("/admin hello", None),
        ("@passwd old new", None),
        ("  /passwd old new", None),
        ("/say @passwd old new", None),
        ("*wave* @passwd old new", None),
        ("/help passwd", None),
    ] {
        needs(&stage, Command::Say(line.into()), permission);
    }
}

#[test]
fn a_spell_that_harms_is_fighting() {
    let stage = mage(&[MIGHT_SELF, EMBER_DART]);
    needs(&stage, Command::Cast(MIGHT_SELF), Some(Cast));
    needs(&stage, Command::Cast(EMBER_DART), Some(Fight));
    needs(&stage, Command::CastOn(EMBER_DART, stage.player()), Some(Fight));
    needs(&stage, Command::Press(Control::ToggleCombat), Some(Cast));
    needs(&stage, Command::Press(Control::AttackLow), Some(Fight));
}

#[test]
fn keys_whose_meaning_an_add_on_could_set_up_and_all_that_is_lasting_are_the_players() {
    let stage = mage(&[MIGHT_SELF]);
    use Control::{AddOns, Cancel, Chat, SelectAndUse, Shortcut1, Spell1, Use};
    for control in [AddOns, Cancel, Chat, SelectAndUse, Shortcut1, Spell1, Use] {
        needs(&stage, Command::Press(control), None);
    }
    for command in [
        Command::Answer(1, true),
        Command::Answer(1, false),
        Command::Close(Panel::AddOns),
        Command::Delete(stage.player()),
        Command::House(HouseCommand::Abandon),
        Command::Items(ItemCommand::UseShortcut(0)),
        Command::LogOff,
        Command::Social(SocialCommand::Prefer(Preference::AskBeforeCrafting, true)),
        Command::Spells(SpellCommand::Forget(MIGHT_SELF)),
        Command::Train(21),
    ] {
        needs(&stage, command, None);
    }
}

#[test]
fn an_item_that_would_leave_the_player_by_any_way_is_given_away() {
    let mut stage = Stage::playing(&well_supplied(76.0, 63.0));
    let (me, sword, sack) = (stage.player(), stage.own("Sword"), stage.own("Sack"));
    let (chest, grocer) = (stage.find("Chest"), stage.find("Grocer"));
    let kept = [To::Body, To::Into(me), To::Into(sack), To::Onto(sack)];
    let lost = [
        To::Ground,
        To::Into(chest),
        To::Onto(chest),
        To::Onto(grocer),
        To::Vendor,
        To::Trade,
        To::Salvage,
    ];
    for (places, permission) in [(&kept[..], Items), (&lost[..], Give)] {
        for &to in places {
            needs(&stage, moving(sword, to), Some(permission));
            needs(&stage, Command::Bulk(BulkCommand::Move(to)), Some(permission));
        }
    }
    needs(&stage, Command::Activate(sword), Some(Items));
    needs(&stage, Command::Activate(grocer), Some(Move));

    stage.command(Command::Activate(grocer));
    stage.until(8.0, |stage| stage.session().is_open(Panel::Vendor));
    let good = stage.session().shop().unwrap().goods[0].item.guid;
    needs(&stage, moving(good, To::Into(me)), Some(Give));
    needs(&stage, Command::Activate(good), Some(Give));
    let apples = stage.own("Apple");
    needs(&stage, moving(sword, To::Onto(apples)), Some(Items));
    stage.shift(apples, To::Vendor, None);
    needs(&stage, moving(sword, To::Onto(apples)), Some(Give));
}

#[test]
fn a_click_counts_as_the_use_of_a_waiting_tool_and_a_question_cannot_be_swapped() {
    let mut stage = Stage::entered("d1_use_far");
    let stone = stage.give("Dull Pebble", |info| {
        (info.item_type, info.usability) =
            (ItemType::MANA_STONE, Some(Usability::from_bits_retain(0x0A_0008)))
    });
    let boots = stage.give("Boots", |_| ());
    needs(&stage, Command::Select(Some(boots)), Some(Read));
    stage.command(Command::Activate(stone));
    needs(&stage, Command::Select(Some(boots)), Some(Items));
    stage.command(Command::Select(Some(boots)));
    assert!(stage.game.question().is_some());
    needs(&stage, Command::Activate(stone), None);
    needs(&stage, Command::Release(Control::Forward), Some(Move));
}
