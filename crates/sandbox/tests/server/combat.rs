//! Fights, held to the same expectations as the recordings of them.

use portalspace_fixtures::json_lines;
use portalspace_protocol::message::*;

use crate::stage::{Log, REFERENCE, Stage, ground};

fn recorded(name: &str) -> Log {
    let mut log = Log::default();
    for line in json_lines(&format!("recordings/{name}.messages.jsonl")) {
        if line["dir"] == "s2c" {
            log.add(
                line["t"].as_f64().unwrap(),
                &hex::decode(line["hex"].as_str().unwrap()).unwrap(),
            );
        }
    }
    log
}

/// The reference world with one Prowler, at (84, 14), whose keys begin with `keys`.
fn one_prowler(keys: &str) -> String {
    let lines = REFERENCE.lines().filter(|line| !line.contains(", 11] }"));
    lines.collect::<Vec<_>>().join("\n").replace("monster = { ", &format!("monster = {{ {keys}"))
}

fn arm(stage: &mut Stage, weapon: &str, mode: CombatMode) {
    stage.wield(weapon);
    stage.act(Action::ChangeCombatMode { mode });
}

fn attack(stage: &mut Stage, height: AttackHeight) {
    stage.act(Action::TargetedMeleeAttack { target: stage.find("Prowler"), height, power: 0.5 });
}

const CHASE: &str = "UpdateMotion Prowler 0x3C go to Tester 0x1EFFF 0.6 3.4028235e38 1 1 1.71";
const SWING: &str = "UpdateMotion Prowler 0x3C 0x6";

#[test]
fn a_monster_wakes_chases_kills_and_goes_home_as_in_e3() {
    let mut stage = Stage::playing(&one_prowler("damage = [18, 22], "));
    stage.go(ground(84.0, 23.0, 180.0));
    stage.run_until("PlayerTeleport", 30.0);
    stage.run(2.0);
    stage.act(Action::LoginComplete);
    stage.run(10.0);
    for log in [stage.log(), &recorded("e3_death")] {
        log.assert_has(&[
            "UpdateMotion Prowler 0x3C 0x3",
            CHASE,
            "UpdatePosition Prowler teleport 0",
            "UpdatePosition Prowler teleport 1",
            SWING,
            "DefenderNotification",
            "Sound Tester 48",
            "PlayEffect Tester",
            "VictimNotification",
            "PlayerKilled",
            "UpdateMotion Tester 0x3D 0x11",
            "PrivateUpdatePosition",
            "PrivateUpdatePropertyInt 40",
            "ObjectCreate Corpse of Tester 0x414",
            "PlayerTeleport",
            "UpdatePosition Tester teleport 1",
            "SetState Tester 0x404410",
            "UpdatePosition Tester teleport 1",
            "UpdateMotion Tester 0x3D 0x3",
            "SetState Tester 0x400408",
            "PrivateUpdateAttribute2ndLevel",
        ]);
        log.assert_has(&[
            "UpdateMotion Prowler 0x3C go 0x1EE4F 0.6 3.4028235e38 1 1 1.71",
            "UpdateMotion Prowler 0x3D 0x3",
        ]);
        let steps = log.times("UpdatePosition Prowler teleport 0");
        assert!(steps.windows(2).all(|pair| (pair[1] - pair[0] - 0.2).abs() < 0.05), "{steps:?}");
    }
}

#[test]
fn a_swinging_monster_follows_in_silence_as_in_e1() {
    let mut stage = Stage::playing(&one_prowler(""));
    stage.go(ground(84.0, 20.0, 180.0));
    stage.run_until(SWING, 5.0);
    stage.clear();
    for step in 1..=30 {
        stage.go(ground(84.0 + step as f32 * 0.15, 20.0, 180.0));
        stage.run(0.5);
    }
    let log = stage.log();
    let swings: Vec<_> = log.lines().into_iter().filter(|line| line.starts_with(SWING)).collect();
    assert!(swings.len() >= 6 && swings.iter().all(|line| line.ends_with("sticks to Tester")));
    assert_eq!(log.times("UpdatePosition Prowler").len(), 0, "{:#?}", log.lines());
    assert_eq!(log.times("UpdateMotion Prowler").len(), swings.len(), "no Ready between swings");

    stage.go(ground(100.0, 22.0, 90.0));
    stage.run_until("UpdatePosition Prowler", 3.0);
    let reappeared = stage.log().messages.iter().find_map(|(_, message)| match message {
        ServerMessage::UpdatePosition(update) if !update.object.is_player() => {
            Some(update.position)
        }
        _ => None,
    });
    assert!(reappeared.unwrap().frame.origin.x > 87.0);
}

#[test]
fn one_attack_charges_repeats_and_kills_and_the_corpse_is_looted_as_in_e2() {
    let mut stage = Stage::playing(&one_prowler("sight = 0, "));
    stage.go(ground(84.0, 26.0, 180.0));
    arm(&mut stage, "Sword", CombatMode::MELEE);
    let first = stage.find("Prowler");
    stage.act(Action::QueryHealth { object: first });
    attack(&mut stage, AttackHeight::MEDIUM);
    stage.run(1.0);
    stage.go(ground(84.0, 15.6, 180.0));
    stage.run_until("ObjectCreate Corpse", 30.0);
    stage.act(Action::ChangeCombatMode { mode: CombatMode::PEACE });
    stage.use_on("Corpse of Prowler", 2.0);
    for name in ["Coin", "Apple"] {
        let (item, container) = (stage.find(name), stage.find("Tester"));
        stage.act(Action::PutItemInContainer { item, container, place: 0 });
        stage.run(1.0);
    }
    stage.act(Action::NoLongerViewingContents { container: stage.find("Corpse of Prowler") });
    stage.run(30.0);
    for log in [stage.log(), &recorded("e2_kill_and_loot")] {
        log.assert_has(&[
            "PrivateUpdatePropertyInt 40",
            "UpdateMotion Tester 0x3E 0x3",
            "UpdateHealth",
            "UpdateMotion Tester 0x3E go to Prowler 0x1EFFF 0.6 1.5e1 1.5 1 1.46",
            "UpdateMotion Tester 0x3E 0x5C sticks to Prowler",
            "AttackDone 0x0",
            "CombatCommenceAttack",
            "UpdateMotion Tester 0x3E 0x5C sticks to Prowler",
            "UpdateHealth",
            "KillerNotification",
            "UpdateMotion Prowler 0x3D 0x11",
            "AttackDone 0x36",
            "ObjectCreate Corpse of Prowler 0x414",
            "ObjectDelete Prowler",
            "ViewContents Corpse of Prowler 2",
            "ObjectCreate Apple",
            "InventoryPutObjInContainer",
            "InventoryPutObjInContainer",
            "CloseGroundContainer",
            "PlayEffect Corpse of Prowler",
            "ObjectDelete Corpse of Prowler",
        ]);
        log.assert_has(&["AttackerNotification", "Sound Prowler 48", "PlayEffect Prowler"]);
    }
    assert_ne!(stage.find("Prowler"), first, "it has come back");
}

#[test]
fn heights_choose_the_swing_and_an_attack_ends_when_cancelled_or_not_repeated() {
    let mut stage = Stage::playing(&one_prowler("health = 999, "));
    stage.go(ground(84.0, 16.0, 180.0));
    attack(&mut stage, AttackHeight::HIGH);
    stage.log().assert_has(&["AttackDone 0x36"]);
    stage.clear();
    arm(&mut stage, "Sword", CombatMode::MELEE);
    attack(&mut stage, AttackHeight::HIGH);
    stage.act(Action::CancelAttack);
    stage.run(3.0);
    stage.act(Action::SetSingleCharacterOption { option: 0, on: false });
    attack(&mut stage, AttackHeight::LOW);
    stage.run(3.0);
    let mut lines = stage.log().lines();
    lines.retain(|line| line.ends_with("sticks to Prowler") || line.starts_with("AttackDone"));
    let swing = |command| format!("UpdateMotion Tester 0x3E {command} sticks to Prowler");
    assert_eq!(lines, [&swing("0x5B"), "AttackDone 0x36", &swing("0x5D"), "AttackDone 0x36"]);
}

#[test]
fn a_bolt_flies_unreported_and_kills_as_in_f4() {
    let mut stage = Stage::playing(&one_prowler(""));
    stage.go(ground(84.0, 28.0, 0.0));
    let cast = Action::CastTargetedSpell { target: stage.find("Prowler"), spell: 27 };
    stage.act(cast.clone());
    arm(&mut stage, "Wand", CombatMode::MAGIC);
    stage.act(cast);
    stage.run(9.0);
    for log in [stage.log(), &recorded("f4_spells")] {
        log.assert_has(&[
            "UseDone 0x0",
            "UpdateMotion Tester 0x49 0x3",
            "UpdateMotion Tester 0x49 face Prowler",
            "HearSpeech",
            "UpdateMotion Tester 0x49 0x0",
            "UpdateMotion Tester 0x49 0x2B",
            "ObjectCreate Bolt 0x28B48",
            "PlayEffect Bolt",
            "UpdateMotion Tester 0x49 0x3",
            "KillerNotification",
            "SetState Bolt 0x128374",
            "PlayEffect Bolt",
            "VectorUpdate Bolt",
            "UpdateMotion Prowler 0x3D 0x11",
            "UseDone 0x0",
            "ObjectDelete Bolt",
        ]);
        assert_eq!(log.times("UpdatePosition Bolt").len(), 0);
        let flight = log.times("SetState Bolt")[0] - log.times("ObjectCreate Bolt")[0];
        assert!((flight - 0.85).abs() < 0.1, "{flight}");
    }
}

#[test]
fn arrows_kill_from_afar() {
    let mut stage = Stage::playing(&one_prowler("").replace("kit = [", "kit = [\"bow\", "));
    stage.go(ground(84.0, 40.0, 180.0));
    arm(&mut stage, "Bow", CombatMode::MISSILE);
    let (target, height) = (stage.find("Prowler"), AttackHeight::MEDIUM);
    stage.act(Action::TargetedMissileAttack { target, height, accuracy: 0.5 });
    stage.run_until("AttackDone 0x36", 40.0);
    stage.log().assert_has(&[
        "ParentEvent Bow 2 3",
        "UpdateMotion Tester 0x3F 0x1E",
        "ObjectCreate Arrow",
        "UpdateMotion Prowler 0x3C 0x3",
        "KillerNotification",
    ]);
}

#[test]
fn spells_cost_mana_and_unknown_ones_are_refused() {
    let mut stage = Stage::playing(REFERENCE);
    arm(&mut stage, "Wand", CombatMode::MAGIC);
    for spell in [99].into_iter().chain([6; 12]) {
        stage.act(Action::CastUntargetedSpell { spell });
        stage.run(1.5);
    }
    stage.log().assert_has(&["UseDone 0x3FE", "PlayEffect Tester", "UseDone 0x0", "UseDone 0x401"]);
}

#[test]
fn an_attack_from_afar_charges_15_metres_before_it_fails() {
    let mut stage = Stage::playing(&one_prowler("sight = 0, "));
    stage.go(ground(84.0, 44.0, 180.0));
    arm(&mut stage, "Sword", CombatMode::MELEE);
    attack(&mut stage, AttackHeight::MEDIUM);
    let ordered = stage.now;
    stage.run(3.0);
    let log = stage.log();
    log.assert_has(&[
        "UpdateMotion Tester 0x3E go to Prowler",
        "WeenieError 0x3D",
        "AttackDone 0x36",
    ]);
    // A charge covers 4 m a second, times 1.5, times the run rate of 1.46.
    assert!((log.times("WeenieError 0x3D")[0] - ordered - 15.0 / 8.76).abs() < 0.1);
}

/// The Prowler is in the house, and the player outside its south wall, whose shut door is at x = 84.
fn across_a_wall(x: f32) -> Stage {
    let indoors = format!("cell = 0xA9B40100, at = [{x}, 77.6, 94.005]");
    let world = one_prowler("").replace("cell = 0xA9B4001B, at = [84, 14]", &indoors);
    let mut stage = Stage::playing(&world.replace("kit = [", "kit = [\"bow\", "));
    stage.go(ground(x, 75.6, 0.0));
    stage
}

#[test]
fn no_blow_lands_through_a_wall_or_a_shut_door() {
    for x in [84.0, 86.0] {
        let mut stage = across_a_wall(x);
        arm(&mut stage, "Sword", CombatMode::MELEE);
        attack(&mut stage, AttackHeight::MEDIUM);
        stage.run(7.0);
        stage.log().assert_has(&["WeenieError 0x47", "AttackDone 0x36"]);
        let swings = stage.log().lines().into_iter().filter(|line| line.contains("sticks to"));
        assert_eq!(swings.collect::<Vec<_>>(), [""; 0], "at {x}");
    }
}

#[test]
fn a_blocked_shot_says_so() {
    let mut stage = across_a_wall(86.0);
    stage.go(ground(86.0, 68.0, 0.0));
    arm(&mut stage, "Bow", CombatMode::MISSILE);
    let (target, height) = (stage.find("Prowler"), AttackHeight::MEDIUM);
    stage.act(Action::TargetedMissileAttack { target, height, accuracy: 0.5 });
    stage.run_until("ServerMessage", 5.0);
    assert_eq!(stage.log().texts(), ["Your shot hit something in the way."]);
}
