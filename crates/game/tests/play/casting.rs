//! A spell that waits for the last, casting a whole bar, the spellbook's filter, and the warning that
//! spells are ending.

use portalspace_game::*;
use portalspace_protocol::message::*;

use crate::{script::ground, stage::Stage};

pub(crate) const MIGHT_OTHER: u32 = 1;
pub(crate) const MIGHT_SELF: u32 = 2;
const MEND_SELF: u32 = 6;
pub(crate) const EMBER_DART: u32 = 27;
const SHARED_MIGHT: u32 = 3000;

/// In the magic stance, with these spells on the first bar.
pub(crate) fn mage(bar: &[u32]) -> Stage {
    let mut stage = Stage::entered("d1_use_far");
    let player = stage.player();
    stage.command(Command::Close(Panel::Popup));
    stage.give("Twig", |info| {
        (info.container, info.wielder) = (None, Some(player));
        (info.valid_slots, info.wielded_in) = (Some(EquipSlots::HELD), Some(EquipSlots::HELD));
    });
    stage.update(None, Property::Int(IntProperty::COMBAT_MODE, CombatMode::MAGIC.0 as i32));
    for spell in stage.session().spell_bar().1 {
        stage.command(Command::Spells(SpellCommand::Remove(spell.id)));
    }
    for &spell in bar {
        stage.say_event(GameEvent::MagicUpdateSpell(LayeredSpell { id: spell as u16, layer: 0 }));
        stage.command(Command::Spells(SpellCommand::Add { spell, place: None }));
    }
    stage.until(1.0, |stage| stage.session().spell(bar[0]).is_some());
    stage.clear();
    stage
}

fn casts(stage: &Stage) -> Vec<u32> {
    let spell = |(_, action): (f64, &Action)| match *action {
        Action::CastTargetedSpell { spell, .. } | Action::CastUntargetedSpell { spell } => {
            Some(spell)
        }
        _ => None,
    };
    stage.actions().filter_map(spell).collect()
}

fn finish(stage: &mut Stage, error: WeenieError) {
    stage.say_event(GameEvent::UseDone { error });
    stage.run(0.7);
}

/// As on ACE, the UseDone that follows says that all is well.
fn fizzle(stage: &mut Stage) {
    stage.say_event(GameEvent::WeenieError { error: WeenieError::FIZZLED });
    finish(stage, WeenieError::NONE);
}

#[test]
fn the_last_key_during_a_cast_is_cast_next_and_a_step_forgets_it() {
    let mut stage = mage(&[EMBER_DART, MIGHT_SELF, MIGHT_OTHER, MEND_SELF]);
    stage.stand(("e1_chased", "Prowler"), ground(84.0, 70.0), |_| ());
    for key in [Control::Spell1, Control::AttackLow, Control::Spell2, Control::Spell4] {
        stage.tap(key);
        stage.run(0.3);
    }
    assert_eq!(casts(&stage), [EMBER_DART]);
    finish(&mut stage, WeenieError::NONE);
    stage.tap(Control::Spell2);
    stage.hold(Control::Forward, 0.2);
    finish(&mut stage, WeenieError::NONE);
    assert_eq!(casts(&stage), [EMBER_DART, MEND_SELF]);

    stage.clear();
    stage.tap(Control::Shortcut1);
    assert_eq!(
        (casts(&stage), stage.toasts()),
        (vec![], vec!["Drag an item to the quick bar first"])
    );
}

#[test]
fn a_bar_is_cast_through_with_fizzles_tried_again_and_nothing_harmful() {
    let mut stage = mage(&[MIGHT_SELF, EMBER_DART, MIGHT_OTHER, SHARED_MIGHT, MEND_SELF]);
    stage.stand(("e1_chased", "Prowler"), ground(84.0, 70.0), |_| ());
    stage.tap(Control::ClosestMonster);
    stage.command(Command::Say("/castbar".into()));
    stage.run(3.0);
    assert_eq!(stage.session().status(), Some("Casting 1 of 4: Might Self"));
    fizzle(&mut stage);
    finish(&mut stage, WeenieError::TOO_BUSY);
    finish(&mut stage, WeenieError::NONE);
    assert_eq!(
        stage.last_action(),
        &Action::CastTargetedSpell { target: stage.player(), spell: MIGHT_OTHER }
    );
    finish(&mut stage, WeenieError(0x400));
    finish(&mut stage, WeenieError::NOT_ENOUGH_MANA);
    assert_eq!(casts(&stage), [MIGHT_SELF, MIGHT_SELF, MIGHT_SELF, MIGHT_OTHER, SHARED_MIGHT]);
    assert!(stage.heard("You cast 1 of the bar's 4 spells and stopped, for lack of mana."));

    stage.clear();
    stage.tap(Control::CastBar);
    stage.run(0.2);
    finish(&mut stage, WeenieError::NONE);
    (0..20).for_each(|_| fizzle(&mut stage));
    assert_eq!(casts(&stage), [&[SHARED_MIGHT][..], &[MEND_SELF; 8]].concat());
    assert!(
        stage.heard("You cast 2 of the bar's 4 spells.\nThese failed: Might Other, Mend Self.")
    );
    assert_eq!(stage.session().status(), None);
}

#[test]
fn any_movement_stops_a_bar_and_it_goes_on_from_there() {
    let stops: [fn(&mut Stage); 6] = [
        |stage| stage.hold(Control::SidestepLeft, 0.1),
        |stage| stage.hold(Control::TurnRight, 0.1),
        |stage| stage.hold(Control::Jump, 0.1),
        |stage| stage.command(Command::Face(90.0)),
        |stage| stage.tap(Control::Cancel),
        |stage| stage.tap(Control::CastBar),
    ];
    for (index, stop) in stops.into_iter().enumerate() {
        let mut stage = mage(&[MIGHT_SELF, MEND_SELF, MIGHT_OTHER]);
        stage.tap(Control::CastBar);
        stage.run(0.2);
        stop(&mut stage);
        finish(&mut stage, WeenieError::NONE);
        stage.run(2.0);
        assert_eq!(casts(&stage), [MIGHT_SELF], "{index}");
        stage.tap(Control::CastBar);
        stage.run(0.2);
        assert_eq!(casts(&stage), [MIGHT_SELF, MEND_SELF], "{index}");
    }
}

#[test]
fn the_spellbook_is_searched_and_its_filter_goes_to_the_server_in_the_originals_bits() {
    let mut stage = mage(&[MIGHT_SELF, EMBER_DART, MIGHT_OTHER, SHARED_MIGHT, MEND_SELF]);
    let found = |stage: &Stage, words| stage.session().find_spells(&Search::new(words));
    assert_eq!(found(&stage, "MIGHT -other"), [SHARED_MIGHT, MIGHT_SELF]);
    for (group, filters) in [
        (SpellGroup::School(4), 0x1FF1),
        (SpellGroup::Level(2), 0x21),
        (SpellGroup::School(4), 0x202F),
    ] {
        stage.command(Command::Spells(SpellCommand::Filter(group)));
        assert_eq!(stage.last_action(), &Action::SpellbookFilter { filters });
    }
    assert_eq!(found(&stage, "might"), [SHARED_MIGHT]);
}

#[test]
fn one_warning_covers_a_set_of_buffs_and_none_is_given_for_one_cast_again() {
    let mut stage = mage(&[MIGHT_SELF]);
    let enchant = |stage: &mut Stage, id: u32, layer, category, left: f64| {
        let spell = LayeredSpell { id: id as u16, layer };
        let (start, duration, effect) = (left - 1800.0, 1800.0, 0x200_9001);
        let buff = Enchantment { spell, category, start, duration, effect, ..Default::default() };
        stage.say_event(GameEvent::MagicUpdateEnchantment(buff));
    };
    enchant(&mut stage, MIGHT_OTHER, 1, 1, 62.0);
    enchant(&mut stage, MIGHT_OTHER, 2, 1, 1800.0);
    enchant(&mut stage, MIGHT_SELF, 1, 2, 65.0);
    enchant(&mut stage, MEND_SELF, 1, 3, 70.0);
    enchant(&mut stage, SHARED_MIGHT, 1, 4, 75.0);
    stage.run(20.0);
    assert_eq!(stage.chat(), ["Might Self ends within a minute, and 2 more within five."]);
}
