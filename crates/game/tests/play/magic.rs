//! The spellbook and its bars, casting on oneself and on others, components and enchantments.

use portalspace_game::*;
use portalspace_protocol::message::{Action, IntProperty, Property, PropertyUpdate, ServerMessage};

use crate::{
    sheet::line,
    stage::{REFERENCE, Stage},
};

const MIGHT_OTHER: u32 = 1;
const MIGHT_SELF: u32 = 2;
const MEND_SELF: u32 = 6;
const EMBER_DART: u32 = 27;
/// Of the same category as the other two, and more powerful.
const SHARED_MIGHT: u32 = 3000;

/// `player` holds more keys for that table.
pub(crate) fn world(player: &str) -> String {
    let spells = [(MIGHT_OTHER, 10), (MIGHT_SELF, 10), (SHARED_MIGHT, 25)].map(|(id, by)| {
        format!("\n[[spells]]\nid = {id}\neffect.enchant = {{ raises.attribute = 1, by = {by}, seconds = 50 }}\n")
    });
    REFERENCE.replace("[player]", &format!("[player]\nextra_mana = 100\n{player}"))
        + &spells.concat()
}

pub(crate) fn armed(world: &str) -> Stage {
    let mut stage = Stage::playing(world);
    stage.command(Command::Do(Verb::Wield, stage.find("Wand")));
    stage.run(1.0);
    stage
}

#[track_caller]
fn cast(stage: &mut Stage, spell: u32) {
    stage.clear();
    stage.command(Command::Cast(spell));
    stage.until(8.0, |stage| stage.received("UseDone") == 1);
}

fn bar(stage: &Stage) -> (usize, Vec<u32>) {
    let (bar, spells) = stage.session().spell_bar();
    (bar, spells.iter().map(|spell| spell.id).collect())
}

fn come_back(stage: &mut Stage) {
    let character = stage.player();
    stage.command(Command::LogOff);
    stage.until(8.0, |stage| stage.phase() == Phase::Characters);
    stage.run(20.0);
    stage.command(Command::Enter(character));
    stage.settle(0);
}

#[test]
fn the_server_keeps_the_bars_and_their_keys_cast() {
    let mut stage = armed(&world(""));
    let book = stage.session().spells();
    let names: Vec<_> = book.iter().map(|spell| &*spell.name).collect();
    assert_eq!(names, ["Mend Self", "Might Other", "Ember Dart", "Shared Might", "Might Self"]);
    assert_eq!((book[3].school, book[3].level, book[2].harmful), ("Creature", 2, true));

    let add = |spell, place| SpellCommand::Add { spell, place };
    for command in [
        add(EMBER_DART, None),
        add(MEND_SELF, None),
        add(MIGHT_OTHER, Some(99)),
        add(MIGHT_SELF, Some(1)),
        add(MEND_SELF, Some(0)),
        SpellCommand::Remove(EMBER_DART),
        SpellCommand::ShowBar(7),
        add(MIGHT_OTHER, None),
        add(MIGHT_SELF, None),
        SpellCommand::Forget(MIGHT_OTHER),
        add(1635, None),
        SpellCommand::ShowBar(8),
    ] {
        stage.command(Command::Spells(command));
    }
    assert_eq!(stage.toasts(), ["You do not know that spell", "There is no such spell bar"]);
    assert_eq!(bar(&stage), (7, vec![MIGHT_OTHER, MIGHT_SELF]));
    stage.agree();
    assert_eq!(bar(&stage), (7, vec![MIGHT_SELF]));
    stage.run(0.2);
    assert_eq!(stage.session().spells().len(), 4);

    come_back(&mut stage);
    assert_eq!(
        (bar(&stage), stage.session().spells().len()),
        ((0, vec![MEND_SELF, MIGHT_SELF]), 4)
    );
    stage.tap(Control::SPELLS[0]);
    stage.until_heard(5.0, "You restore");
    stage.run(1.5);
    stage.tap(Control::LessPower);
    assert_eq!(bar(&stage), (7, vec![MIGHT_SELF]));
    for spell in [MEND_SELF, EMBER_DART, SHARED_MIGHT] {
        stage.command(Command::Spells(add(spell, None)));
    }
    stage.tap(Control::SPELLS[3]);
    stage.until_heard(5.0, "You cast Shared Might on yourself.");
}

#[test]
fn enchantments_count_down_only_in_the_world_and_wear_off() {
    let mut stage = armed(&world(""));
    let state = |stage: &Stage| {
        let all = stage.session().enchantments().into_iter();
        all.map(|it| (it.id, it.surpassed, it.seconds_left.unwrap())).collect::<Vec<_>>()
    };
    cast(&mut stage, MIGHT_SELF);
    assert_eq!(line(&stage, "Strength").current, 110);
    stage.run(20.0);
    cast(&mut stage, SHARED_MIGHT);
    let [(MIGHT_SELF, true, weaker), (SHARED_MIGHT, false, stronger)] = state(&stage)[..] else {
        panic!("{:?}", state(&stage))
    };
    assert!((25.0..29.0).contains(&weaker) && (48.0..50.0).contains(&stronger));
    assert_eq!(line(&stage, "Strength").current, 125);

    come_back(&mut stage);
    assert!((state(&stage)[0].2 - weaker).abs() < 10.0, "{:?}", state(&stage));
    cast(&mut stage, MIGHT_SELF);
    assert_eq!(state(&stage).len(), 2, "it is renewed, not doubled");
    stage.frame_rate = 5;
    stage.until_heard(55.0, "Shared Might has worn off.");
    assert_eq!(line(&stage, "Strength").current, 110);
}

#[test]
fn a_kindly_spell_goes_to_the_selected_player_and_otherwise_to_the_caster() {
    let mut stage = armed(&world(""));
    let other = stage.join("other");
    let (me, friend) = (stage.player(), stage.peers[other].player());
    for (selected, spell, expected) in [
        (stage.find("Door"), MIGHT_OTHER, me),
        (friend, MIGHT_SELF, me),
        (friend, MIGHT_OTHER, friend),
    ] {
        stage.command(Command::Select(Some(selected)));
        cast(&mut stage, spell);
        let wanted = Action::CastTargetedSpell { target: expected, spell };
        assert!(stage.actions().any(|(_, action)| *action == wanted), "{wanted:?}");
    }
    let [only] = &stage.peers[other].session().enchantments()[..] else { panic!() };
    assert!(only.name == "Might Other" && only.beneficial);
    assert!(stage.peers[other].heard("casts Might Other on you."));
}

#[test]
fn a_helpful_spell_for_gear_goes_to_selected_gear_and_otherwise_to_the_caster() {
    use portalspace_dat::{Answer, Record, SpellTable};
    use portalspace_protocol::message::ItemType;
    let mut stage = armed(&world(""));
    let table = stage.library.get::<SpellTable>(()).unwrap();
    let spells = table.spells.iter().cloned().map(|(id, mut spell)| {
        spell.target_types = ItemType::CASTER.bits();
        (id, spell)
    });
    let (key, changed) =
        (SpellTable::key(()), SpellTable { spells: spells.collect(), ..(*table).clone() });
    stage.library.supply(key, Answer::Bytes(changed.encode(key.id)));
    let (me, wand) = (stage.player(), stage.find("Wand"));
    for (selected, target) in [(stage.find("Greeter"), me), (stage.find("Door"), me), (wand, wand)]
    {
        stage.command(Command::Select(Some(selected)));
        cast(&mut stage, MIGHT_OTHER);
        let wanted = Action::CastTargetedSpell { target, spell: MIGHT_OTHER };
        assert!(stage.actions().any(|(_, action)| *action == wanted), "{wanted:?}");
    }
}

#[test]
fn components_are_counted_and_a_cast_without_them_is_refused_in_words() {
    // Mend Self takes 1, 8, 26, 41 and 51; Might Self shares only the first.
    let ids = [1, 8, 26, 41, 51];
    let kinds = ids.map(|id| {
        format!("\n[kinds.c{id}]\nname = \"C{id}\"\nsetup = 0x02000030\nclass = {}\nstack = 9\nbehaviour.item = {{}}\n", 60000 + id)
    });
    let kit: String = ids.map(|id| format!("{{ kind = \"c{id}\", count = 3 }}, ")).concat();
    let world =
        world("needs_components = true").replace("kit = [", &format!("kit = [\"c1\", {kit}"));
    let mut stage = armed(&(world + &kinds.concat()));
    let counts = |all: Vec<Component>| {
        all.iter().map(|it| (it.id, it.needed, it.carried)).collect::<Vec<_>>()
    };
    assert!(stage.session().needs_components());
    assert_eq!(
        counts(stage.session().components(false)),
        ids.map(|id| (id, 0, if id == 1 { 4 } else { 3 }))
    );
    assert_eq!(
        counts(stage.session().components_for(MIGHT_SELF)),
        [(1, 1, 4), (7, 1, 0), (33, 1, 0), (44, 1, 0), (50, 1, 0)]
    );
    cast(&mut stage, MIGHT_SELF);
    assert!(stage.heard("You lack a component") && stage.session().enchantments().is_empty());
    cast(&mut stage, MEND_SELF);
    assert!(stage.heard("You restore"));
    assert!(!Stage::playing(REFERENCE).session().needs_components());
}

#[test]
fn a_component_counts_when_the_server_says_that_it_is_worn_nowhere() {
    let mut stage = Stage::entered("d1_use_far");
    stage.give("Scarab", |info| {
        (info.class, info.stack_size) = (60_001, Some(7));
        info.valid_slots = Some(portalspace_protocol::message::EquipSlots::empty());
    });
    let scarab = &stage.session().components_for(MIGHT_SELF)[0];
    assert_eq!((scarab.id, scarab.carried), (1, 7));
}

#[test]
fn a_formula_has_the_accounts_tapers_and_a_focus_leaves_only_the_scarab() {
    let mut stage = Stage::entered("d1_use_far");
    let formula = |stage: &Stage| {
        stage.session().components_for(1161).iter().map(|it| (it.id, it.needed)).collect::<Vec<_>>()
    };
    formula(&stage);
    stage.run(0.2);
    let table =
        portalspace_dat::Library::new(crate::peer::pack()).get::<portalspace_dat::SpellTable>(());
    let mut expected = table.unwrap().spells.get(&1161).unwrap().formula("tester");
    let mut got: Vec<_> =
        formula(&stage).into_iter().flat_map(|(id, n)| vec![id; n as usize]).collect();
    expected.sort_unstable();
    got.sort_unstable();
    assert_eq!((got.len(), &got), (8, &expected));

    // The augmentation that stands for life magic's focus.
    let property = Property::Int(IntProperty(296), 1);
    stage.say(ServerMessage::UpdateProperty(PropertyUpdate {
        sequence: 0,
        object: None,
        property,
    }));
    stage.run(0.2);
    assert_eq!(formula(&stage), [(3, 1), (188, 3)]);
}
