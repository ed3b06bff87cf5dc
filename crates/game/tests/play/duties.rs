//! Duties that ACE leaves to the client: counting room, ordering requests, and sending what the
//! original client sends.

use portalspace_base::Guid;
use portalspace_game::*;
use portalspace_protocol::message::*;

use crate::{
    script::{described, ground},
    stage::{REFERENCE, Stage},
};

const TOWN: &str = "d1_use_far";
/// From the hand, on something in the world.
const WIELDED_AT_A_DISTANCE: Usability = Usability::from_bits_retain(0x60_0004);

fn wear(stage: &mut Stage, name: &str, slots: EquipSlots, change: fn(&mut ObjectInfo)) -> Guid {
    let player = stage.player();
    stage.give(name, |info| {
        (info.container, info.wielder) = (None, Some(player));
        (info.valid_slots, info.wielded_in) = (Some(slots), Some(slots));
        change(info);
    })
}

/// With a blade and a shield in hand, one free place in the main pack and `spare` in the side pack.
fn nearly_full(spare: usize) -> (Stage, Guid) {
    let mut stage = Stage::entered(TOWN);
    let (player, sack) = (stage.player(), stage.find("Sack"));
    for (pack, free) in [(player, 1), (sack, spare)] {
        let contents = stage.session().contents(pack).unwrap();
        for _ in contents.items.len() + free..contents.capacity {
            stage.give("Stone", |info| info.container = Some(pack));
        }
    }
    wear(&mut stage, "Blade", EquipSlots::MELEE_WEAPON, |_| ());
    wear(&mut stage, "Buckler", EquipSlots::SHIELD, |_| ());
    stage.run(0.5);
    (stage, sack)
}

fn destinations(stage: &Stage) -> Vec<Guid> {
    let into = |(_, action): (f64, &Action)| match action {
        Action::PutItemInContainer { container, .. } => Some(*container),
        _ => None,
    };
    stage.actions().filter_map(into).collect()
}

fn set_mode(stage: &mut Stage, mode: CombatMode) {
    stage.update(None, Property::Int(IntProperty::COMBAT_MODE, mode.0 as i32));
}

#[test]
fn what_comes_off_is_shared_among_the_free_places() {
    let (mut stage, sack) = nearly_full(1);
    stage.command(Command::Do(Verb::Wield, stage.find("Wand")));
    assert_eq!(destinations(&stage), [stage.player(), sack]);
}

#[test]
fn a_change_of_equipment_that_cannot_fit_is_refused_whole() {
    let (mut stage, _) = nearly_full(0);
    stage.command(Command::Do(Verb::Wield, stage.find("Wand")));
    assert_eq!((destinations(&stage), stage.count("GetAndWieldItem")), (vec![], 0));
    assert_eq!(stage.toasts(), ["You have no room for the Buckler"]);
}

#[test]
fn a_move_under_way_holds_its_place_until_it_is_refused() {
    let (mut stage, _) = nearly_full(0);
    let [blade, buckler] = ["Blade", "Buckler"].map(|name| stage.find(name));
    stage.command(Command::Do(Verb::Unwield, blade));
    stage.command(Command::Do(Verb::Unwield, buckler));
    assert_eq!(destinations(&stage).len(), 1);
    stage.say_event(GameEvent::InventoryServerSaveFailed { item: blade, error: WeenieError::NONE });
    stage.command(Command::Do(Verb::Unwield, buckler));
    assert_eq!(destinations(&stage).len(), 2);
}

#[test]
fn a_weapon_for_the_left_hand_leaves_the_right_alone() {
    let mut stage = Stage::entered(TOWN);
    wear(&mut stage, "Blade", EquipSlots::MELEE_WEAPON, |_| ());
    let item = stage.give("Dirk", |info| {
        (info.valid_slots, info.flags) = (Some(EquipSlots::MELEE_WEAPON), ObjectFlags::WIELD_LEFT);
    });
    stage.command(Command::Activate(item));
    assert_eq!(stage.last_action(), &Action::GetAndWieldItem { item, slots: EquipSlots::SHIELD });
    assert_eq!(destinations(&stage), []);
}

#[test]
fn arrows_are_asked_for_before_their_bow() {
    let mut stage = Stage::entered(TOWN);
    let [bow, arrows] = [EquipSlots::MISSILE_WEAPON, EquipSlots::AMMUNITION].map(|slots| {
        stage.give("Gear", |info| (info.valid_slots, info.ammo_type) = (Some(slots), Some(1)))
    });
    stage.command(Command::Activate(bow));
    let wielded = stage.actions().filter_map(|(_, action)| match action {
        Action::GetAndWieldItem { item, .. } => Some(*item),
        _ => None,
    });
    assert_eq!(wielded.collect::<Vec<_>>(), [arrows, bow]);
}

#[test]
fn a_verb_moves_the_amount_that_was_set_for_the_selection() {
    let mut stage = Stage::entered(TOWN);
    let stack =
        stage.give("Nail", |info| (info.stack_size, info.max_stack_size) = (Some(50), Some(99)));
    stage.command(Command::Select(Some(stack)));
    stage.command(Command::Items(ItemCommand::SetAmount(Some(10))));
    stage.command(Command::Do(Verb::Drop, stack));
    assert_eq!(stage.last_action(), &Action::StackableSplitTo3D { stack, amount: 10 });
    let item = stage.find("Sword");
    stage.command(Command::Do(Verb::Drop, item));
    assert_eq!(
        (stage.last_action(), stage.session().amount_of(item)),
        (&Action::DropItem { item }, None)
    );
}

#[test]
fn a_refused_sale_leaves_the_list_as_it_was() {
    let mut stage = Stage::entered(TOWN);
    let (vendor, item_types) = (stage.find("Grocer"), ItemType::all());
    let shop = portalspace_protocol::message::Shop {
        vendor,
        item_types,
        max_value: 9999,
        ..Default::default()
    };
    stage.say_event(GameEvent::ApproachVendor(shop));
    stage.command(Command::Do(Verb::Sell, stage.find("Sword")));
    for _ in 0..2 {
        stage.command(Command::Items(ItemCommand::Sell));
    }
    assert_eq!(stage.count("Sell"), 1);
    let (item, error) = (stage.player(), WeenieError::NONE);
    stage.say_event(GameEvent::InventoryServerSaveFailed { item, error });
    stage.say_event(GameEvent::UseDone { error });
    stage.run(0.5);
    assert_eq!(stage.session().shop().unwrap().selling.len(), 1);
    stage.command(Command::Items(ItemCommand::Sell));
    assert_eq!(stage.count("Sell"), 2);
}

#[test]
fn a_change_of_power_is_sent_once_between_two_blows() {
    let mut stage = Stage::entered(TOWN);
    stage.stand(("e1_chased", "Prowler"), ground(84.0, 61.5), |_| ());
    set_mode(&mut stage, CombatMode::MELEE);
    stage.command(Command::SetPower(1.0));
    stage.tap(Control::AttackMedium);
    stage.run(1.2);
    for power in [0.8, 0.5, 0.25] {
        stage.command(Command::SetPower(power));
        stage.run(0.1);
    }
    for _ in 0..3 {
        stage.say_event(GameEvent::AttackDone { error: WeenieError::NONE });
        stage.run(0.5);
        stage.say_event(GameEvent::CombatCommenceAttack);
    }
    let powers = stage.actions().filter_map(|(_, action)| match action {
        Action::TargetedMeleeAttack { power, .. } => Some(*power),
        _ => None,
    });
    assert_eq!(powers.collect::<Vec<_>>(), [1.0, 0.25]);
}

#[test]
fn a_wands_own_spell_is_cast_like_any_other_and_its_key_does_not_unwield_it() {
    const EMBER_DART: u32 = 27;
    let mut stage = Stage::entered(TOWN);
    let target = stage.stand(("e1_chased", "Prowler"), ground(84.0, 70.0), |_| ());
    let object = wear(&mut stage, "Twig", EquipSlots::HELD, |info| {
        (info.spell, info.usability) = (Some(EMBER_DART as u16), Some(WIELDED_AT_A_DISTANCE));
    });
    let to = Destination::Shortcut(8);
    stage.command(Command::Items(ItemCommand::Move { item: object, to, amount: None }));
    stage.until(1.0, |stage| stage.session().wand_spell().is_some());
    stage.tap(Control::Shortcut9);
    assert_eq!(stage.last_action(), &Action::ChangeCombatMode { mode: CombatMode::MAGIC });
    set_mode(&mut stage, CombatMode::MAGIC);
    stage.run(0.2);
    assert_eq!(stage.last_action(), &Action::UseWithTarget { object, target });
    assert_eq!(destinations(&stage), []);
}

#[test]
fn recalls_summonings_and_fellowship_spells_go_to_the_caster_whatever_is_selected() {
    use portalspace_dat::{Answer, Record, SpellFlags, SpellTable};
    let mut stage = Stage::entered(TOWN);
    stage.until(1.0, |stage| stage.library.get::<SpellTable>(()).is_ok());
    // As they would be if the real files gave none of them the flag for the caster.
    let table = stage.library.get::<SpellTable>(()).unwrap();
    let spells = table.spells.iter().cloned().map(|(id, mut spell)| {
        spell.flags.remove(SpellFlags::SELF_TARGETED);
        spell.flags.set(SpellFlags::FELLOWSHIP, id == 3000);
        spell.target_types = ItemType::PORTAL.bits();
        (id, spell)
    });
    let key = SpellTable::key(());
    let changed = SpellTable { spells: spells.collect(), ..(*table).clone() };
    stage.library.supply(key, Answer::Bytes(changed.encode(key.id)));
    wear(&mut stage, "Twig", EquipSlots::HELD, |_| ());
    set_mode(&mut stage, CombatMode::MAGIC);
    for selected in [None, Some(stage.find("Sword"))] {
        stage.command(Command::Select(selected));
        for spell in [157, 1635, 3000] {
            stage.say_event(GameEvent::MagicUpdateSpell(LayeredSpell {
                id: spell as u16,
                layer: 0,
            }));
            stage.command(Command::Cast(spell));
            let target = stage.player();
            assert_eq!(stage.last_action(), &Action::CastTargetedSpell { target, spell });
            stage.say_event(GameEvent::UseDone { error: WeenieError::NONE });
            stage.run(0.1);
        }
    }
}

#[test]
fn a_tell_reaches_a_creature_by_name_by_selection_and_in_reply() {
    let mut stage = Stage::entered(TOWN);
    let [greeter, warden] = ["Greeter", "Warden"].map(|name| stage.find(name));
    stage.command(Command::Select(Some(warden)));
    stage.say_event(GameEvent::Tell {
        text: "Password?".into(),
        sender_name: "Greeter".into(),
        sender: greeter,
        target: stage.player(),
        chat_type: ChatType::TELL,
    });
    for (line, target) in [
        ("/t greeter, fig", greeter),
        ("/r fig", greeter),
        ("/ts fig", warden),
        ("/rt fig", warden),
    ] {
        stage.clear();
        stage.command(Command::Say(line.into()));
        assert_eq!(stage.last_action(), &Action::TalkDirect { text: "fig".into(), target });
    }
    stage.command(Command::Say("/t Ann, fig".into()));
    assert_eq!(stage.last_action(), &Action::Tell { text: "fig".into(), name: "Ann".into() });
}

#[test]
fn a_player_stuck_in_portal_space_can_speak_and_log_off() {
    let mut stage = Stage::playing(REFERENCE);
    stage.starved = true;
    stage.command(Command::Activate(stage.find("Portal")));
    stage.until(6.0, |stage| stage.phase() == Phase::Loading);
    stage.run(70.0);
    let character = Some(stage.player());
    stage.command(Command::Say("Help".into()));
    assert_eq!(stage.last_action(), &Action::Talk { text: "Help".into() });
    stage.command(Command::LogOff);
    assert_eq!(stage.sent.last().unwrap().1, ClientMessage::CharacterLogOff { character });
    stage.until(10.0, |stage| stage.phase() == Phase::Characters);
}

#[test]
fn a_standing_jump_is_sent_as_the_original_client_sends_it() {
    let mut stage = Stage::entered(TOWN);
    let here = stage.session().position(stage.player());
    stage.hold(Control::Jump, 0.5);
    let sent: Vec<_> = stage.actions().map(|it| it.1).collect();
    let [Action::CancelAttack, Action::MoveToState(crouch), Action::Jump(jump)] = sent[..] else {
        panic!("{sent:?}")
    };
    assert_eq!(crouch.footing, Footing::CONTACT | Footing::STANDING_LONG_JUMP);
    assert_eq!(jump.position, here);
}

#[test]
fn a_position_follows_a_second_after_the_last_key_even_if_it_is_the_same() {
    let mut stage = Stage::entered(TOWN);
    stage.hold(Control::TurnLeft, 0.5);
    stage.run(4.0);
    let times: Vec<_> = stage.actions().map(|it| it.0).collect();
    assert_eq!(stage.sent_names(), ["MoveToState", "MoveToState", "AutonomousPosition"]);
    assert!((times[2] - times[1] - 1.0).abs() < 0.06);
}

#[test]
fn what_has_no_capacity_is_no_pack() {
    let mut stage = Stage::entered(TOWN);
    let mut apple = described(TOWN, "Apple");
    apple.info.item_capacity = Some(255);
    stage.create(apple.clone());
    assert_eq!(stage.session().item(apple.guid).unwrap().holds, None);
}
