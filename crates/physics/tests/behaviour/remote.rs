//! Remote bodies under the server's positions and velocities.

use glam::Vec3;
use portalspace_base::{Frame, Position};
use portalspace_physics::{
    BodyDesc, EventKind, Goal, Motion, MotionCommand, MoveParams, MoveResult, State,
};

use crate::yard::*;

const BOLT: (u32, u32) = (0x0200_0060, 0);
const TRINKET: (u32, u32) = (0x0200_0030, 0);

fn with_walker(position: Position) -> Yard {
    let mut yard = Yard::with_player(at(20.0, 20.0, 0.0));
    yard.add_creature(OTHER, HUMAN, position);
    yard
}

fn raised(mut position: Position, metres: f32) -> Position {
    position.frame.origin.z += metres;
    position
}

#[test]
fn a_walker_catches_up_smoothly_and_takes_the_heading() {
    let mut yard = with_walker(at(30.0, 30.0, 40.0));
    yard.world.correct_position(OTHER, at(33.0, 26.0, 200.0), true);
    for _ in 0..25 {
        let before = yard.place(OTHER);
        yard.frame(TICK);
        assert!(before.distance(yard.place(OTHER)) < 8.1 * TICK as f32);
    }
    assert!(yard.place(OTHER).distance(at(33.0, 26.0, 0.0).frame.origin) < 0.05);
    assert_near(yard.heading(OTHER), 200.0, 0.01);
}

#[test]
fn the_servers_position_wins_through_a_wall() {
    let mut yard = with_walker(at(108.0, 58.0, 0.0));
    yard.world.correct_position(OTHER, at(108.0, 62.0, 0.0), true);
    yard.pass(1.0);
    assert_near(yard.place(OTHER).y, 62.0, 0.01);
}

#[test]
fn a_position_applies_at_once_when_far_off_stuck_or_in_the_air() {
    let mut yard = with_walker(at(5.0, 5.0, 0.0));
    let check = |yard: &mut Yard, position: Position, grounded| {
        yard.world.correct_position(OTHER, position, grounded);
        assert!(yard.place(OTHER).distance(position.frame.origin) < 0.001);
    };
    check(&mut yard, at(100.0, 100.0, 0.0), true);
    yard.world.stick_to(OTHER, ME);
    check(&mut yard, at(99.0, 100.0, 0.0), true);
    assert_eq!(yard.body(OTHER).stuck_to(), Some(ME));
    yard.world.unstick(OTHER);
    check(&mut yard, raised(at(98.0, 100.0, 0.0), 0.5), false);
}

#[test]
fn a_teleport_ends_the_moves_aimed_at_a_body_and_placing_it_does_not() {
    let mut yard = with_walker(at(30.0, 30.0, 0.0));
    yard.world.move_to(
        ME,
        Goal::Object { target: OTHER, fallback: None },
        &MoveParams::default(),
        0.0,
    );
    yard.world.place(OTHER, at(31.0, 30.0, 0.0));
    assert!(yard.body(ME).is_moving_to());
    yard.world.teleport(OTHER, at(32.0, 30.0, 0.0));
    assert_eq!(yard.events(ME), [EventKind::MoveDone(MoveResult::TargetTeleported)]);
    assert_eq!(yard.body(OTHER).drawn_position(), yard.body(OTHER).position());
}

#[test]
fn a_runner_jumps_with_the_velocity_that_the_server_gives() {
    let mut yard = with_walker(at(30.0, 30.0, 0.0));
    yard.world
        .set_motion(OTHER, &Motion { forward: MotionCommand::RUN_FORWARD, ..Motion::default() });
    yard.world.set_velocity(OTHER, Vec3::new(0.0, 4.0, 5.0), Vec3::ZERO);
    yard.pass(0.5);
    assert_near(yard.place(OTHER).z, FLOOR + 1.28, 0.02);
    yard.until(|yard| yard.body(OTHER).on_ground());
}

#[test]
fn an_item_drops_to_the_ground_and_stays() {
    let mut yard = Yard::new();
    let desc = yard.item(TRINKET, raised(at(30.0, 30.0, 0.0), 2.0));
    yard.world.insert(OTHER, desc);
    yard.pass(2.0);
    assert!(yard.body(OTHER).on_ground() && yard.body(OTHER).velocity() == Vec3::ZERO);
    assert!(yard.place(OTHER).distance(Vec3::new(30.0, 30.0, FLOOR)) < 0.2);
}

#[test]
fn a_missile_stops_at_a_wall_or_a_creature() {
    for (x, stop, event) in
        [(108.0, 59.65, EventKind::HitScenery), (100.0, 59.45, EventKind::Touched(ME))]
    {
        let mut yard = Yard::with_player(at(100.0, 60.0, 0.0));
        let start = Position {
            frame: Frame::facing(Vec3::new(x, 50.0, FLOOR + 1.35), 90.0),
            ..at(x, 50.0, 0.0)
        };
        let state = State::MISSILE | State::ALIGN_PATH | State::INELASTIC;
        let desc = BodyDesc { state, velocity: Vec3::Y * 15.0, ..yard.item(BOLT, start) };
        yard.world.insert(OTHER, desc);
        yard.pass(2.0);
        assert_eq!(yard.events(OTHER), [event]);
        assert_near(yard.place(OTHER).y, stop, 0.15);
        assert_near(yard.heading(OTHER), 0.0, 0.1);
    }
}

#[test]
fn a_body_lands_on_a_boulder_or_a_lifestone_but_not_on_a_creature() {
    let mut yard = Yard::new();
    let lifestone =
        BodyDesc { state: State::empty(), ..yard.item((0x0200_0070, 0), at(40.0, 30.0, 0.0)) };
    yard.world.insert(OTHER, lifestone);
    yard.add_creature(portalspace_base::Guid(3), LARGE_MONSTER, at(30.0, 30.0, 0.0));
    for (x, y, perched) in [(108.1, 12.0, true), (40.1, 30.0, true), (30.6, 30.0, false)] {
        yard.add_player(raised(at(x, y, 0.0), 6.0));
        yard.pass(4.0);
        assert!(yard.body(ME).on_ground());
        assert_eq!(yard.place(ME).z > FLOOR + 1.0, perched, "{}", yard.place(ME));
    }
}
