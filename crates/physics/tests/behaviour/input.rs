//! The player's keys, against the server's orders and the drawn picture.

use portalspace_base::Frame;
use portalspace_physics::{
    EventKind, Goal, Input, Motion, MotionCommand, MoveParams, MoveResult, State,
};

use crate::yard::*;

#[test]
fn a_move_to_leaves_the_input_alone_and_a_key_cancels_it() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.world.move_to(ME, Goal::Position(at(40.0, 30.0, 0.0)), &MoveParams::default(), 0.0);
    yard.pass(2.0);
    assert_eq!(yard.body(ME).forward().0, MotionCommand::WALK_FORWARD);
    assert_eq!(yard.body(ME).input(), Input::default());

    yard.world.press(ME, MotionCommand::TURN_LEFT);
    assert_eq!(yard.events(ME), [EventKind::MoveDone(MoveResult::Cancelled)]);
    assert_eq!(
        yard.body(ME).input(),
        Input { turn: Some(MotionCommand::TURN_LEFT), ..Input::default() }
    );
}

#[test]
fn a_held_key_takes_over_again_after_the_server_changes_the_stance() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(0.5);
    yard.world.set_motion(ME, &Motion { style: MotionCommand::HAND_COMBAT, ..Motion::default() });
    assert_eq!(yard.body(ME).forward().0, MotionCommand::READY);
    yard.pass(2.0);
    assert_eq!(yard.events(ME), [EventKind::InputResumed]);
    assert_eq!(yard.body(ME).forward().0, MotionCommand::WALK_FORWARD);
    assert_eq!(yard.body(ME).input().style, MotionCommand::HAND_COMBAT);
}

#[test]
fn the_dead_and_the_hidden_neither_walk_nor_jump() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    let alive = yard.body(ME).state();
    let try_to_move = |yard: &mut Yard| {
        yard.world.press(ME, MotionCommand::WALK_FORWARD);
        assert_eq!(yard.world.jump(ME, 1.0), None);
        yard.pass(1.0);
        assert_near(yard.place(ME).y, 30.0, 0.001);
    };
    yard.world.set_motion(ME, &Motion { forward: MotionCommand::DEAD, ..Motion::default() });
    try_to_move(&mut yard);
    yard.world.set_state(ME, alive | State::HIDDEN);
    yard.world.set_motion(ME, &Motion::default());
    try_to_move(&mut yard);
    yard.world.set_state(ME, alive);
    yard.pass(1.0);
    assert!(yard.place(ME).y > 32.0);
}

#[test]
fn a_jump_reports_its_velocity_its_take_off_and_its_landing() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 90.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    let velocity = yard.world.jump(ME, 1.0).unwrap();
    assert!(velocity.abs_diff_eq(glam::Vec3::new(0.0, 3.12, 7.681), 0.001), "{velocity}");
    yard.pass(3.0);
    // It bounces by a few millimetres, as in the original.
    assert_eq!(yard.events(ME), [EventKind::TakeOff, EventKind::Landed].repeat(2));
}

#[test]
fn a_steady_pace_is_drawn_steady_at_any_frame_rate() {
    for (run, pace) in [(false, 3.12), (true, 9.5)] {
        for rate in [24.0, 60.0, 75.0, 144.0] {
            let mut yard = Yard::with_player(at(30.0, 10.0, 0.0));
            yard.world.hold_run(ME, run);
            yard.world.press(ME, MotionCommand::WALK_FORWARD);
            (0..rate as u32).for_each(|_| yard.frame(1.0 / rate));
            for _ in 0..rate as u32 * 2 {
                let before = yard.body(ME).drawn_position();
                yard.frame(1.0 / rate);
                assert_near(
                    before.offset_to(&yard.body(ME).drawn_position()).y * rate as f32,
                    pace,
                    pace * 0.02,
                );
            }
        }
    }
}

#[test]
fn mouse_look_is_drawn_at_once() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.pass(0.1);
    yard.world.set_heading(ME, 75.0);
    assert_near(yard.body(ME).drawn_position().frame.heading(), 75.0, 0.01);
}

#[test]
fn parts_and_what_they_hold_move_between_steps() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(0.5);
    let mut seen: Vec<(Vec<Frame>, Frame)> = Vec::new();
    for _ in 0..20 {
        yard.frame(0.005);
        let mut parts = Vec::new();
        yard.body(ME).drawn_parts(&mut parts);
        assert_eq!(parts.len(), yard.body(ME).model().part_count());
        seen.push((parts, yard.body(ME).held_frame(1).unwrap()));
    }
    for pair in seen.windows(2) {
        let furthest = pair[0]
            .0
            .iter()
            .zip(&pair[1].0)
            .map(|(a, b)| a.origin.distance(b.origin))
            .fold(0.0, f32::max);
        assert!(furthest > 0.0 && furthest < 0.03, "{furthest}");
        assert_ne!(pair[0].1, pair[1].1);
    }
    assert_eq!(yard.body(ME).held_frame(999), None);
}

#[test]
fn a_jump_squarely_at_a_cliff_comes_down_again() {
    for tenths in 0..10 {
        let mut yard = Yard::with_player(at(100.0, 142.5 + tenths as f32 * 0.1, 0.0));
        yard.world.press(ME, MotionCommand::WALK_FORWARD);
        yard.world.jump(ME, 0.0).unwrap();
        yard.pass(3.0);
        assert!(yard.body(ME).on_ground(), "{tenths}");
    }
}
