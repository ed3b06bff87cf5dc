//! Healing kits and mana stones. The expected flags and codes are ACE's.

use portalspace_protocol::message::*;

use crate::stage::{REFERENCE, Stage, ground, new_character};

const KINDS: &str = r#"
[kinds.salves]
name = "Salves"
setup = 0x02000030
behaviour.healing_kit = { heals = [3, 3], uses = 2 }

[kinds.pebble]
name = "Pebble"
setup = 0x02000030
behaviour.mana_stone = { efficiency = 50 }

[kinds.rod]
name = "Rod"
setup = 0x02000030
mana = { has = 80, holds = 100 }
behaviour.wand = {}

[kinds.blade]
name = "Blade"
setup = 0x02000030
mana = { has = 90, holds = 100 }
behaviour.sword = {}

[kinds.buckler]
name = "Buckler"
setup = 0x02000030
mana = { has = 0, holds = 100 }
behaviour.shield = {}
"#;

fn stage() -> Stage {
    let kit = r#"kit = ["salves", "pebble", "rod", "blade", "buckler", "#;
    Stage::playing(&(REFERENCE.replace("kit = [", kit) + KINDS))
}

fn apply(stage: &mut Stage, tool: &str, target: &str) {
    stage.clear();
    stage.act(Action::UseWithTarget { object: stage.find(tool), target: stage.find(target) });
    stage.run_until("UseDone", 5.0);
}

fn mana_share(stage: &mut Stage, name: &str) -> Option<f32> {
    stage.act(Action::QueryItemMana { item: stage.find(name) });
    match stage.log().events().next_back() {
        Some(&GameEvent::QueryItemManaResponse { mana, success, .. }) => {
            (success == 1).then_some(mana)
        }
        other => panic!("{other:?} does not answer the query"),
    }
}

/// A player comes back from death with a quarter of their health missing.
fn hurt(stage: &mut Stage, peer: usize) {
    stage.act_as(peer, Action::Suicide);
    stage.run(21.0);
    stage.act_as(peer, Action::LoginComplete);
}

#[test]
fn a_kit_and_a_stone_are_described_as_aces_are() {
    let stage = stage();
    let bits = |name| {
        let info = &stage.log().objects[&stage.find(name)].info;
        let (usability, targets) = (info.usability.unwrap(), info.target_type.unwrap());
        let words = [info.item_type.bits(), info.flags.bits(), usability.bits(), targets.bits()];
        (words, info.icon_effects, info.uses_left)
    };
    assert_eq!(bits("Salves"), ([0x80, 0x1_0012, 0x22_0008, 0x10], None, Some(2)));
    assert_eq!(bits("Pebble"), ([0x8_0000, 0x12, 0xA_0008, 0x891F], None, None));
}

#[test]
fn a_kit_heals_its_user_or_another_player_until_it_is_used_up() {
    let mut stage = stage();
    let other = stage.join(new_character("other", "Other"));
    hurt(&mut stage, 0);
    apply(&mut stage, "Salves", "Tester");
    stage.log().assert_has(&["UpdateMotion Tester 0x3D 0x3 action 0x10E"]);
    assert_eq!(
        stage.log().texts(),
        ["You heal yourself for 3 points. Your Salves has 1 use left."]
    );
    assert!(stage.log().updates().contains(&Property::Int(IntProperty::USES_LEFT, 1)));

    hurt(&mut stage, other);
    apply(&mut stage, "Salves", "Other");
    stage.log().assert_has(&["InventoryRemoveObject Salves", "UseDone 0x0"]);
    assert_eq!(stage.peers[other].log.texts().last(), Some(&"Tester heals you for 3 points."));
}

#[test]
fn a_kit_is_not_spent_on_the_healthy_or_on_what_is_no_player() {
    let mut stage = stage();
    apply(&mut stage, "Salves", "Tester");
    assert_eq!(stage.log().lines(), ["WeenieErrorWithString 0x4FF", "UseDone 0x0"]);
    apply(&mut stage, "Salves", "Bread");
    assert_eq!(stage.log().lines(), ["CommunicationTransientString", "UseDone 0x0"]);
    stage.go(ground(94.0, 60.0, 90.0));
    apply(&mut stage, "Salves", "Greeter");
    stage.log().assert_has(&["UseDone 0x4FE"]);
    let appraisal = stage.examine(stage.find("Salves"));
    assert_eq!(appraisal.ints.get(IntProperty::USES_LEFT), Some(&2));
}

#[test]
fn an_empty_stone_destroys_an_item_unasked_and_then_refills_another() {
    let mut stage = stage();
    apply(&mut stage, "Pebble", "Rod");
    stage.log().assert_has(&["InventoryRemoveObject Rod", "UseDone 0x0"]);
    assert_eq!(stage.log().times("CharacterConfirmationRequest").len(), 0);
    assert_eq!(stage.log().updates().last(), Some(&Property::Int(IntProperty::ICON_EFFECTS, 1)));
    assert_eq!(stage.examine(stage.find("Pebble")).ints.get(IntProperty::MANA), Some(&40));

    stage.enter_again();
    assert_eq!(stage.log().find("Rod"), None);
    assert_eq!(stage.log().objects[&stage.find("Pebble")].info.icon_effects, Some(1));
    apply(&mut stage, "Pebble", "Buckler");
    assert_eq!(stage.log().updates(), [Property::Int(IntProperty::ICON_EFFECTS, 0)]);
    assert_eq!(mana_share(&mut stage, "Buckler"), Some(0.4));
    assert_eq!(mana_share(&mut stage, "Bread"), None);
}

#[test]
fn a_charged_stone_used_on_oneself_is_shared_among_what_is_worn() {
    let mut stage = stage();
    stage.wield("Rod");
    apply(&mut stage, "Pebble", "Rod");
    stage.log().assert_has(&["PickupEvent Rod", "ObjectDelete Rod"]);
    apply(&mut stage, "Pebble", "Tester");
    stage.log().assert_has(&["ServerMessage", "UseDone 0x36"]);
    stage.wield("Buckler");
    stage.wield("Blade");
    apply(&mut stage, "Pebble", "Tester");
    assert_eq!(["Blade", "Buckler"].map(|it| mana_share(&mut stage, it)), [Some(1.0), Some(0.3)]);
}

#[test]
fn a_stone_refuses_with_aces_codes() {
    let mut stage = stage();
    let refuses = |stage: &mut Stage, target, answer: &str| {
        apply(stage, "Pebble", target);
        assert_eq!(stage.log().lines().last().map(String::as_str), Some(answer), "{target}");
    };
    refuses(&mut stage, "Tester", "UseDone 0x36");
    refuses(&mut stage, "Buckler", "UseDone 0x4C8");
    stage.go(ground(94.0, 60.0, 90.0));
    refuses(&mut stage, "Greeter", "UseDone 0x4BE");
    apply(&mut stage, "Pebble", "Rod");
    refuses(&mut stage, "Sword", "UseDone 0x36");
}
