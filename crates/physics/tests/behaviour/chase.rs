//! Move-to, sticking and the constraint, through the real tick.

use portalspace_base::Guid;
use portalspace_physics::{
    EventKind, Goal, Motion, MotionCommand, MoveFlags, MoveParams, MoveResult, inspect::bearing,
};

use crate::yard::*;

const TO_ME: Goal = Goal::Object { target: ME, fallback: None };

/// What ACE's monsters chase with.
fn charge() -> MoveParams {
    MoveParams {
        flags: MoveFlags::from_bits_retain(0x1_EFFF),
        run_threshold: 1.0,
        ..MoveParams::default()
    }
}

fn swing() -> Motion {
    Motion {
        style: MotionCommand::HAND_COMBAT,
        forward: MotionCommand::ATTACK_MED_1,
        stick_to: Some(ME),
        ..Motion::default()
    }
}

fn gap(yard: &Yard, monster: Guid) -> f32 {
    yard.place(ME).distance(yard.place(monster))
        - yard.body(ME).radius()
        - yard.body(monster).radius()
}

#[test]
fn a_sticky_chase_keeps_the_gap_and_the_facing_until_the_next_move() {
    for model in [SMALL_MONSTER, HUMAN, LARGE_MONSTER] {
        let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
        yard.add_creature(OTHER, model, at(30.0, 40.0, 90.0));
        yard.world.move_to(OTHER, TO_ME, &charge(), 1.5);
        yard.until(|yard| !yard.body(OTHER).is_moving_to());
        assert!(yard.events(OTHER).contains(&EventKind::MoveDone(MoveResult::Arrived)));
        assert_eq!(yard.body(OTHER).stuck_to(), Some(ME));

        yard.world.hold_run(ME, true);
        yard.world.press(ME, MotionCommand::SIDE_STEP_RIGHT);
        for _ in 0..20 {
            yard.frame(TICK);
            assert_near(gap(&yard, OTHER), 0.3, 0.01);
            assert_near(
                yard.heading(OTHER),
                bearing(&yard.body(OTHER).position(), &yard.body(ME).position()),
                0.1,
            );
        }
        assert!(yard.place(ME).x > 32.0 && yard.place(OTHER).x > 30.3);

        yard.world.move_to(OTHER, Goal::FaceHeading, &MoveParams::default(), 0.0);
        assert_eq!(yard.body(OTHER).stuck_to(), None);
        yard.pass(1.0);
        assert!(gap(&yard, OTHER) > 2.0);
    }
}

#[test]
fn a_stuck_body_backs_off_however_deep_the_overlap() {
    for model in [SMALL_MONSTER, HUMAN, LARGE_MONSTER] {
        let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
        yard.add_creature(OTHER, model, at(30.0, 30.05, 0.0));
        assert_near(yard.place(OTHER).y, 30.05, 0.001);
        yard.world.stick_to(OTHER, ME);
        yard.pass(0.3);
        assert_near(gap(&yard, OTHER), 0.3, 0.01);
        assert!(yard.place(OTHER).y > 31.0);
    }
}

#[test]
fn the_player_can_walk_out_of_a_monster_that_was_put_on_top_of_it() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 180.0));
    yard.add_creature(OTHER, LARGE_MONSTER, at(30.0, 30.3, 0.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(1.0);
    assert!(yard.place(ME).y < 28.0);
}

#[test]
fn a_body_with_no_motion_table_sticks_at_15_metres_a_second() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.add_creature(OTHER, (0x0200_0030, 0), at(30.0, 45.0, 0.0));
    yard.world.stick_to(OTHER, ME);
    yard.frame(0.1);
    assert_near(yard.place(OTHER).y, 43.5, 0.01);
}

#[test]
fn the_same_swing_twice_is_two_swings_and_each_sticks() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.add_creature(OTHER, SMALL_MONSTER, at(30.0, 33.0, 0.0));
    for _ in 0..2 {
        yard.world.set_motion(OTHER, &swing());
        assert_eq!(yard.body(OTHER).stuck_to(), Some(ME));
        yard.pass(2.0);
        assert_eq!(yard.events(OTHER), [EventKind::ActionDone(MotionCommand::ATTACK_MED_1)]);
        assert_eq!(yard.body(OTHER).stuck_to(), None);
        assert_near(gap(&yard, OTHER), 0.3, 0.01);
    }
}

#[test]
fn with_sticking_off_a_swing_and_a_charge_leave_the_body_where_it_is() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.world.set_sticking(false);
    yard.add_creature(OTHER, SMALL_MONSTER, at(30.0, 35.0, 180.0));
    yard.world.set_motion(OTHER, &swing());
    yard.pass(2.0);
    assert_near(yard.place(OTHER).y, 35.0, 0.01);
    yard.world.move_to(OTHER, TO_ME, &charge(), 0.0);
    yard.until(|yard| !yard.body(OTHER).is_moving_to());
    assert_eq!(yard.body(OTHER).stuck_to(), None);
}

#[test]
fn a_blocked_walk_says_so_once_and_keeps_trying() {
    let mut yard = Yard::with_player(at(108.0, 57.0, 0.0));
    yard.world.move_to(ME, Goal::Position(at(108.0, 66.0, 0.0)), &MoveParams::default(), 0.0);
    yard.pass(6.0);
    assert_eq!(yard.events(ME), [EventKind::Blocked]);
    assert!(yard.body(ME).is_moving_to());
}

#[test]
fn an_unknown_target_falls_back_or_fails() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    let params = MoveParams::default();
    yard.world.move_to(ME, Goal::Object { target: OTHER, fallback: None }, &params, 0.0);
    assert_eq!(yard.events(ME), [EventKind::MoveDone(MoveResult::NoTarget)]);

    yard.world.move_to(
        ME,
        Goal::Object { target: OTHER, fallback: Some(at(36.0, 30.0, 0.0)) },
        &params,
        0.0,
    );
    yard.until(|yard| !yard.body(ME).is_moving_to());
    assert_near(yard.place(ME).x, 34.8, 0.15);

    yard.world.move_to(ME, Goal::FaceObject { target: OTHER, fallback: Some(200.0) }, &params, 0.0);
    yard.until(|yard| !yard.body(ME).is_moving_to());
    assert_near(yard.heading(ME), 200.0, 0.01);
}

#[test]
fn the_constraint_brakes_after_10_metres_and_holds_at_50() {
    let mut yard = Yard::with_player(at(20.0, 10.0, 0.0));
    yard.world.constrain(ME, Some(at(20.0, 10.0, 0.0)));
    yard.world.hold_run(ME, true);
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    let mut pace_at = |y: f32| {
        yard.until(|yard| yard.place(ME).y > y);
        let before = yard.place(ME).y;
        yard.pass(10.0 * TICK - 0.001);
        (yard.place(ME).y - before) / (10.0 * TICK) as f32
    };
    assert_near(pace_at(12.0), 9.5, 0.5);
    assert_near(pace_at(39.0), 9.5 / 2.0, 0.5);
    yard.pass(40.0);
    assert_near(yard.place(ME).y, 60.0, 0.1);
    assert_eq!(yard.world.jump(ME, 1.0), None);

    yard.world.constrain(ME, None);
    yard.pass(1.0);
    assert!(yard.place(ME).y > 69.0);
}

#[test]
fn indoors_the_constraint_is_20_metres_and_a_teleport_ends_it() {
    let room = |y| {
        portalspace_base::Position::new(DUNGEON.cell(0x100), glam::Vec3::new(10.0, y, 0.005), 0.0)
    };
    let mut yard = Yard::with_player(room(-33.0));
    yard.world.constrain(ME, Some(room(-33.0)));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(50.0);
    assert_near(yard.body(ME).position().frame.origin.y, -13.0, 0.1);
    yard.world.teleport(ME, room(-33.0));
    yard.pass(10.0);
    assert!(yard.body(ME).position().frame.origin.y > -6.0);
}

#[test]
fn the_player_arrives_even_after_a_long_wait_at_a_door() {
    let mut yard = Yard::with_player(at(84.0, 74.0, 0.0));
    let door = yard.door(SHUT);
    yard.world.insert(OTHER, door);
    yard.world.move_to(ME, Goal::Position(at(84.0, 78.0, 0.0)), &MoveParams::default(), 0.0);
    yard.pass(20.0);
    yard.world.set_state(OTHER, OPEN);
    yard.pass(1.0);
    assert_eq!(yard.events(ME).last(), Some(&EventKind::MoveDone(MoveResult::Arrived)));
}
