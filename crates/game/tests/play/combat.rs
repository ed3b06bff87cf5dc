//! Fighting, being chased, dying and looting.

use portalspace_base::Guid;
use portalspace_game::*;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::*;

use crate::{
    script::{ground, motion},
    stage::{Stage, starting_at},
};

const MISSILE: u32 = 0x40;

/// The player has a bow too, and stands `away` metres north of a Prowler that has `traits`.
fn duel(away: f32, traits: &str) -> (Stage, Guid) {
    let world = starting_at(84.0, 14.0 + away, 180.0)
        .replace("\"sword\", \"key\"]", "\"sword\", \"bow\"]")
        .replace("[80, 11]", "[20, 20]")
        .replace("[88, 11]", "[20, 24]")
        .replace("run_rate = 1.713,", &format!("run_rate = 1.713, {traits},"));
    let mut stage = Stage::playing(&world);
    stage.tap(Control::ClosestMonster);
    let prowler = stage.selection().unwrap();
    (stage, prowler)
}

fn wield(stage: &mut Stage, name: &str) {
    stage.command(Command::Activate(stage.find(name)));
    stage.until(4.0, |stage| stage.session().equipped().any(|item| item.name() == name));
}

fn stance(stage: &Stage) -> Stance {
    stage.session().combat_bar().stance
}

fn blows(stage: &Stage) -> usize {
    stage.received("AttackerNotification") + stage.received("EvasionAttackerNotification")
}

#[test]
fn the_combat_mode_follows_what_is_wielded() {
    let (mut stage, _) = duel(30.0, "sight = 1");
    for (weapon, expected, style) in [
        (None, Stance::Melee, MotionCommand::HAND_COMBAT),
        (Some("Sword"), Stance::Melee, MotionCommand::SWORD_COMBAT),
        (Some("Bow"), Stance::Missile, MotionCommand::BOW_COMBAT),
        (Some("Wand"), Stance::Magic, MotionCommand::MAGIC),
    ] {
        weapon.into_iter().for_each(|name| wield(&mut stage, name));
        stage.tap(Control::ToggleCombat);
        stage.run(1.0);
        // Moving repeats the stance, or others would see it dropped.
        stage.hold(Control::Backward, 0.2);
        let Some((_, Action::MoveToState(sent))) = stage.actions().next_back() else { panic!() };
        assert_eq!((stance(&stage), stage.body(stage.player()).style()), (expected, style));
        assert_eq!(sent.motion.style, Some(style.0));
        stage.tap(Control::ToggleCombat);
        stage.run(1.0);
        assert_eq!(stance(&stage), Stance::Peace);
    }
}

#[test]
fn weapons_are_swapped_in_a_combat_stance_too() {
    let (mut stage, _) = duel(30.0, "sight = 1");
    wield(&mut stage, "Bow");
    stage.tap(Control::ToggleCombat);
    stage.run(1.0);
    wield(&mut stage, "Wand");
    stage.run(1.0);
    assert!(stance(&stage) == Stance::Magic && stage.carries(stage.find("Bow")));
}

#[test]
fn each_height_is_sent_with_the_power_once_the_bar_has_filled() {
    let (mut stage, prowler) = duel(2.0, "health = 1000, damage = [0, 0]");
    for (key, height, power) in [
        (Control::AttackLow, AttackHeight::LOW, 1.0),
        (Control::AttackMedium, AttackHeight::MEDIUM, 0.5),
        (Control::AttackHigh, AttackHeight::HIGH, 0.25),
    ] {
        stage.clear();
        stage.command(Command::SetPower(power));
        stage.tap(key);
        stage.run(0.2);
        assert!((stage.session().combat_bar().charge - 0.2).abs() < 0.03);
        let rest = stage.until(2.0, |stage| stage.count("TargetedMeleeAttack") == 1);
        assert!((0.2 + rest - f64::from(power)).abs() < 0.05);
        let sent = stage.actions().next_back().unwrap().1;
        assert_eq!(*sent, Action::TargetedMeleeAttack { target: prowler, height, power });
        stage.tap(Control::Cancel);
        stage.run(2.0);
    }
}

#[test]
fn attacks_repeat_until_any_movement() {
    let (mut stage, _) = duel(2.0, "health = 1000, damage = [0, 0]");
    for key in [Control::Backward, Control::SidestepLeft, Control::TurnLeft, Control::Jump] {
        stage.clear();
        stage.tap(Control::AttackMedium);
        stage.until(8.0, |stage| blows(stage) == 3);
        stage.hold(key, 0.1);
        stage.run(4.0);
        assert_eq!((blows(&stage), stage.session().combat_bar().height), (3, None), "{key:?}");
        assert_eq!((stage.count("TargetedMeleeAttack"), stage.count("CancelAttack")), (1, 1));
    }
    stage.clear();
    stage.command(Command::SetRepeat(false));
    stage.tap(Control::AttackMedium);
    stage.run(5.0);
    assert_eq!((blows(&stage), stage.session().combat_bar().repeat), (1, false));
}

#[test]
fn a_monster_is_charged_killed_and_looted() {
    for latency in [0.0, 0.15] {
        let (mut stage, prowler) = duel(12.0, "sight = 1, health = 60");
        stage.latency = latency;
        wield(&mut stage, "Sword");
        stage.double_click(prowler);
        stage.until(10.0, |stage| stage.session().selection().unwrap().health() < Some(1.0));
        assert!(stage.body(stage.player()).edge_distance(stage.body(prowler)) < 0.7);
        for gauge in 0..2 {
            let spent = |gauge: Gauge| gauge.current < gauge.max;
            stage.until(10.0, |stage| spent(stage.session().gauges()[gauge]));
        }
        stage.until_heard(60.0, "You have slain Prowler!");
        for words in
            ["You hit Prowler for", "points of slashing damage!", "Prowler hits you for", "evaded"]
        {
            assert!(stage.heard(words), "{words}: {:?}", stage.chat());
        }
        assert_eq!((stage.count("TargetedMeleeAttack"), stage.count("MoveToState")), (1, 1));
        let sent = stage.sent_names();
        let at = |name| sent.iter().position(|&it| it == name);
        assert!(at("MoveToState") < at("TargetedMeleeAttack"), "as the original client does");
        stage.run(0.1);
        stage.tap(Control::NextMonster);
        assert_ne!(stage.selection(), Some(prowler), "Q passes over the dying");

        stage.until(4.0, |stage| stage.session().object(prowler).is_none());
        stage.run(0.5);
        stage.double_click(stage.find("Corpse of Prowler"));
        assert_eq!(stage.session().selection().unwrap().health(), None);
        stage.until(3.0, |stage| {
            stage.session().container().is_some_and(|(_, items)| items.count() == 2)
        });
        let loot: Vec<_> = stage.session().container().unwrap().1.map(Object::guid).collect();
        for item in loot {
            stage.command(Command::Activate(item));
            // The coins join those in the pack.
            stage.until(4.0, |stage| stage.carries(item) || stage.session().object(item).is_none());
            stage.run(1.0);
        }
        assert_eq!(stage.session().load().coins, 10_007);
        assert_eq!(stage.session().container().unwrap().1.count(), 0);
    }
}

#[test]
fn arrows_and_bolts_are_seen_to_fly_and_cannot_be_selected() {
    for (weapon, projectile, request) in
        [("Bow", "Arrow", "TargetedMissileAttack"), ("Wand", "Bolt", "CastTargetedSpell")]
    {
        let (mut stage, prowler) = duel(20.0, "sight = 1, health = 15");
        wield(&mut stage, weapon);
        stage.command(Command::Select(Some(prowler)));
        // Straight from peace, with one key.
        stage.command(Command::Spells(SpellCommand::Add { spell: 27, place: None }));
        stage.tap(Control::AttackLow);
        stage.until(5.0, |stage| {
            stage.named(projectile).iter().any(|&it| stage.session().body(it).is_some())
        });
        let flying = stage.find(projectile);
        let object = stage.session().object(flying).unwrap();
        assert!(object.physics_state() & MISSILE != 0 && !object.is_selectable());
        stage.until(2.0, |stage| stage.place_of(flying).distance(stage.place_of(prowler)) < 2.0);
        stage.until_heard(20.0, "You have slain Prowler!");
        assert_eq!(stage.count(request), 1);
        stage.until(8.0, |stage| stage.named(projectile).is_empty());
    }
}

#[test]
fn a_dead_player_cannot_move_and_returns_at_the_lifestone() {
    let (mut stage, _) = duel(16.0, "sight = 6, damage = [200, 200]");
    let home = stage.place();
    stage.tap(Control::ToggleCombat);
    stage.hold(Control::Forward, 2.2);
    stage.until_heard(15.0, "Prowler has slain you!");
    stage.run(0.3);
    let fell_at = stage.place();
    stage.clear();
    stage.hold(Control::Backward, 0.5);
    assert_eq!((stage.session().gauges()[0].current, stage.place()), (0, fell_at));

    stage.until(6.0, |stage| stage.session().gauges()[0].current > 0);
    assert_eq!(
        (stage.count("LoginComplete"), stage.count("MoveToState"), stance(&stage)),
        (1, 0, Stance::Peace)
    );
    assert!(stage.place().distance(home) < 0.01);
    stage.hold(Control::Backward, 1.0);
    assert!(stage.place().y > home.y + 1.0);
}

#[test]
fn a_pack_keeps_its_distance_and_faces_a_strafing_player() {
    let mut stage = Stage::playing(
        &starting_at(84.0, 20.0, 180.0)
            .replace("run_rate = 1.713", "damage = [0, 0], run_rate = 1.713"),
    );
    let (player, pack) = (stage.player(), stage.named("Prowler"));
    stage.run(5.0);
    stage.command(Command::Press(Control::Walk));
    for key in [Control::SidestepLeft, Control::Backward, Control::SidestepRight] {
        stage.hold(key, 2.0);
        stage.run(2.5);
        for &monster in &pack {
            let gap = stage.body(monster).edge_distance(stage.body(player));
            let off = stage.off_facing(monster, player);
            assert!((0.0..1.5).contains(&gap) && off < 25.0, "{key:?}: {gap} m, {off} degrees");
        }
    }
}

#[test]
fn a_sticky_chase_holds_gap_and_facing_until_the_next_order() {
    let mut stage = Stage::entered("e1_chased");
    let (player, monster) = (stage.player(), stage.named("Prowler")[1]);
    let order = |to: portalspace_base::Position, flags: u32| MoveTo {
        cell: to.cell,
        point: to.frame.origin,
        flags: MoveFlags::from_bits_retain(flags),
        distance: 0.6,
        fail_distance: f32::MAX,
        speed: 1.0,
        walk_run_threshold: 1.0,
        run_rate: 1.713,
        ..MoveTo::default()
    };
    let moving =
        |kind| Movement { style: MotionCommand::HAND_COMBAT.to_wire(), kind, ..Default::default() };
    let chase =
        MovementKind::MoveToObject { target: player, to: order(ground(84.0, 60.0), 0x1_EFFF) };
    stage.say(motion(monster, 1, moving(chase)));
    stage.until(6.0, |stage| stage.body(monster).stuck_to() == Some(player));

    stage.hold(Control::SidestepRight, 0.6);
    stage.run(0.2);
    assert!(stage.place().x > 85.0);
    assert!((stage.body(monster).edge_distance(stage.body(player)) - 0.3).abs() < 0.05);
    assert!(stage.off_facing(monster, player) < 2.0);

    stage.say(motion(
        monster,
        2,
        moving(MovementKind::MoveToPosition(order(ground(84.0, 50.0), 0x1_EE1F))),
    ));
    assert_eq!(stage.body(monster).stuck_to(), None);
    stage.until(5.0, |stage| stage.place_of(monster).y < 51.0);
}
