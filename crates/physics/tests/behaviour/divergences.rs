//! Our own side of each place where the conformance test stops following ACE.

use glam::{Quat, Vec3};
use portalspace_base::{Frame, Guid, Position};
use portalspace_physics::{
    Abilities, BodyDesc, Goal, MotionCommand, MoveFlags, MoveParams, inspect,
};

use crate::yard::*;

fn flagged(flags: u32) -> MoveParams {
    MoveParams { flags: MoveFlags::from_bits_retain(flags), ..MoveParams::default() }
}

#[test]
fn can_charge_means_run_even_with_a_run_rate_of_0() {
    for (flags, gait) in [
        (0x1_EE1F, (MotionCommand::RUN_FORWARD, 2.375)),
        (0x1_EE0F, (MotionCommand::WALK_FORWARD, 1.0)),
    ] {
        let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
        yard.world.move_to(ME, Goal::Position(at(30.0, 38.0, 0.0)), &flagged(flags), 0.0);
        assert_eq!(yard.body(ME).forward(), gait);
    }
}

#[test]
fn steering_stops_20_degrees_off_course_without_a_snap() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.world.move_to(ME, Goal::Position(at(30.0, 44.0, 0.0)), &MoveParams::default(), 0.0);
    yard.pass(0.5);
    yard.world.set_heading(ME, 60.0);
    for _ in 0..25 {
        let before = yard.heading(ME);
        yard.frame(TICK);
        assert!((-0.01..6.0).contains(&(before - yard.heading(ME))));
    }
    let off = inspect::clockwise(
        inspect::bearing(&yard.body(ME).position(), &at(30.0, 44.0, 0.0)),
        yard.heading(ME),
    );
    assert!((12.0..23.0).contains(&off), "{off}");
}

#[test]
fn passing_near_a_point_is_not_arriving() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    let params = MoveParams { distance: 0.001, ..flagged(0x1_EA0E) };
    yard.world.move_to(ME, Goal::Position(at(30.0, 35.0, 0.0)), &params, 0.0);
    yard.until(|yard| yard.place(ME).y > 36.0);
    assert!(yard.body(ME).is_moving_to());
}

#[test]
fn a_step_lasts_up_to_a_fifth_of_a_second() {
    // The first step of a fall only gathers speed, so one step of 0.2 s goes nowhere and two would.
    let mut yard = Yard::with_player(Position {
        frame: Frame::at(Vec3::new(30.0, 30.0, 110.0)),
        ..at(30.0, 30.0, 0.0)
    });
    yard.frame(0.2);
    assert_near(yard.place(ME).z, 110.0, 0.001);
    assert_near(yard.body(ME).velocity().z, -1.96, 0.001);
}

#[test]
fn each_walk_to_a_position_goes_by_its_own_flags() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    for (y, flags, heading) in [(34.0, 0x1_EE4F, 90.0), (38.0, 0x1_EE0F, 0.0)] {
        yard.world.move_to(
            ME,
            Goal::Position(at(30.0, y, 0.0)),
            &MoveParams { heading: 90.0, ..flagged(flags) },
            0.0,
        );
        yard.until(|yard| !yard.body(ME).is_moving_to());
        assert_near((yard.heading(ME) + 180.0) % 360.0, heading + 180.0, 3.0);
    }
}

#[test]
fn burden_slows_a_run_and_twice_a_full_load_forbids_a_jump() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.world.hold_run(ME, true);
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    for (burden, rate) in [(1.0, 2.375), (1.5, 1.6875), (2.0, 1.0)] {
        yard.world.set_abilities(ME, Abilities { run_skill: 200, burden, ..Abilities::default() });
        assert_eq!(yard.body(ME).forward(), (MotionCommand::RUN_FORWARD, rate));
    }
    assert_eq!(yard.world.jump(ME, 1.0), None);
}

#[test]
fn only_a_run_skill_of_exactly_800_gives_the_top_rate() {
    let rate = |run_skill| Abilities { run_skill, ..Abilities::default() }.run_rate();
    assert_eq!(rate(800), 4.5);
    assert_near(rate(801), 3.2005, 0.001);
}

#[test]
fn backing_round_a_bend_is_the_same_at_any_frame_rate() {
    let ends = [0.04, 0.2].map(|seconds| {
        let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
        yard.world.press(ME, MotionCommand::WALK_BACKWARDS);
        yard.world.press(ME, MotionCommand::TURN_RIGHT);
        (0..(2.0f64 / seconds).round() as u32).for_each(|_| yard.frame(seconds));
        yard.place(ME)
    });
    assert!(ends[0].distance(ends[1]) < 0.005, "{ends:?}");
}

#[test]
fn a_walker_is_held_by_the_corner_of_a_block_and_no_further() {
    let top = Position {
        frame: Frame::facing(Vec3::new(60.0, 60.0, 96.005), 35.0),
        ..at(60.0, 60.0, 0.0)
    };
    let mut yard = Yard::with_player(top);
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(3.0);
    let beyond = (yard.place(ME) - Vec3::new(61.0, 61.0, 96.005)).max(Vec3::ZERO);
    assert!(yard.body(ME).on_ground() && yard.place(ME).x > 60.9);
    assert!(beyond.length() <= 0.2401, "{beyond}");
}

#[test]
fn a_walker_slides_along_the_foot_of_a_cliff() {
    let mut yard = Yard::with_player(at(80.0, 143.0, 45.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(4.0);
    let place = yard.place(ME);
    assert!(place.x > 84.0 && place.y < 144.1 && place.z < FLOOR + 0.2, "{place}");
}

#[test]
fn of_two_bodies_in_the_way_the_older_is_met_first() {
    let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
    yard.add_creature(OTHER, HUMAN, at(30.5, 32.0, 0.0));
    yard.add_creature(Guid(3), HUMAN, at(29.5, 32.0, 0.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(1.0);
    assert_eq!(yard.events(ME)[0], portalspace_physics::EventKind::Touched(OTHER));
}

#[test]
fn a_tilted_body_keeps_its_pitch_at_any_heading() {
    let mut yard = Yard::new();
    let mut position = at(30.0, 30.0, 0.0);
    position.frame.rotation = Quat::from_rotation_x(0.3);
    let desc = BodyDesc { state: Default::default(), ..yard.item(HUMAN, position) };
    yard.world.insert(ME, desc);
    yard.world.set_heading(ME, 90.0);
    let forward = yard.body(ME).position().frame.rotation * Vec3::Y;
    assert!(forward.abs_diff_eq(Vec3::new(0.3f32.cos(), 0.0, 0.3f32.sin()), 1e-5));
}

#[test]
fn a_sidestep_and_a_turn_both_outlast_the_start_of_a_run() {
    let ends = [0, 2].map(|first| {
        let mut yard = Yard::with_player(at(30.0, 30.0, 0.0));
        let mut keys =
            [MotionCommand::WALK_FORWARD, MotionCommand::SIDE_STEP_LEFT, MotionCommand::TURN_RIGHT];
        keys.rotate_right(first);
        keys.into_iter().for_each(|key| yard.world.press(ME, key));
        yard.pass(1.0);
        (yard.place(ME), yard.heading(ME))
    });
    assert!(ends[0].0.distance(ends[1].0) < 0.2, "{ends:?}");
    assert_near(ends[0].1, ends[1].1, 4.0);
}
