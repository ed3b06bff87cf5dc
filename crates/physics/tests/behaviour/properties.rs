//! Seeded runs of random input, frame times and nonsense.

use fastrand::Rng;
use glam::{Quat, Vec3};
use portalspace_base::{CellId, Frame, Guid, Position};
use portalspace_physics::{
    Abilities, BodyDesc, Goal, Kind, Motion, MotionCommand, MoveFlags, MoveParams, State,
};

use crate::yard::*;

const SEEDS: u64 = 16;
const FRAMES: usize = 600;

const KEYS: [MotionCommand; 8] = [
    MotionCommand::WALK_FORWARD,
    MotionCommand::WALK_FORWARD,
    MotionCommand::WALK_FORWARD,
    MotionCommand::WALK_BACKWARDS,
    MotionCommand::SIDE_STEP_LEFT,
    MotionCommand::SIDE_STEP_RIGHT,
    MotionCommand::TURN_LEFT,
    MotionCommand::TURN_RIGHT,
];

/// Plays at random from `start`, drawn back towards it, and checks the player's place each frame.
fn roam(start: Position, holds: impl Fn(&Yard, Vec3) -> bool) {
    let mut yard = Yard::new();
    let door = yard.door(SHUT);
    yard.world.insert(OTHER, door);
    for seed in 0..SEEDS {
        let mut random = Rng::with_seed(seed);
        yard.add_player(start);
        let (run_skill, jump_skill) = (random.u32(0..900), random.u32(0..700));
        yard.world.set_abilities(ME, Abilities { run_skill, jump_skill, ..Abilities::default() });
        let (mut covered, mut moved_at) = (0.0, yard.now);
        for frame in 0..FRAMES {
            let before = yard.body(ME).position();
            let key = KEYS[random.usize(..KEYS.len())];
            match random.u8(..40) {
                0..=4 => yard.world.press(ME, key),
                5 | 6 => yard.world.release(ME, key),
                7 => yard.world.hold_run(ME, random.u8(..4) > 0),
                8 => yard.world.set_heading(ME, random.f32() * 360.0),
                9 => yard
                    .world
                    .set_heading(ME, portalspace_physics::inspect::bearing(&before, &start)),
                10 => drop(yard.world.charge_jump(ME)),
                11 | 12 => drop(yard.world.jump(ME, random.f32())),
                _ => {}
            }
            let longest = [0.02, 0.05, 0.05, 0.1, 0.3, 2.5]
                [random.usize(..if frame % 50 == 0 { 6 } else { 5 })];
            yard.frame(random.f64() * longest);

            let body = yard.body(ME);
            let Frame { origin, rotation } = body.position().frame_in(start.cell.landblock());
            let sound = origin.is_finite()
                && rotation.is_normalized()
                && body.drawn_position().frame.origin.is_finite();
            assert!(
                sound && holds(&yard, origin),
                "seed {seed}, frame {frame}: from {before:?} to {:?}",
                body.position()
            );
            let stride = before.offset_to(&body.position()).length();
            covered += stride;
            if body.on_ground() || stride > 0.001 {
                moved_at = yard.now;
            }
            assert!(yard.now - moved_at < 4.0, "seed {seed}, frame {frame}: hangs at {origin}");
        }
        assert!(covered > 20.0, "seed {seed} hardly moved");
    }
}

/// Whether the player's origin is within a box, which is given with the player's girth allowed for.
fn inside(place: Vec3, low: [f32; 3], high: [f32; 3]) -> bool {
    place.cmpge(low.into()).all() && place.cmple(high.into()).all()
}

/// Water is up to 0.9 m deep, measured square to the slope.
fn above_ground(yard: &Yard, place: Vec3) -> bool {
    let wading = if place.x < 0.0 { 1.5 } else { 0.01 };
    place.z > yard.world.ground_height(HOME, place.x, place.y).unwrap() - wading
}

#[test]
fn nobody_gets_out_of_a_shut_house() {
    roam(Position::new(HALL, Vec3::new(84.0, 83.0, FLOOR), 0.0), |yard, place| {
        let in_rooms = inside(place, [79.97, 77.47, 93.99], [88.03, 91.03, 96.68]);
        let in_porch = inside(place, [83.0, 77.07, 93.99], [85.0, 77.5, 96.68]);
        (in_rooms || in_porch) && !yard.body(ME).position().cell.is_outdoors()
    });
}

#[test]
fn nobody_gets_into_a_shut_house() {
    roam(at(84.0, 74.0, 0.0), |yard, place| {
        let in_house = inside(place, [78.6, 76.0, 90.0], [89.4, 92.4, 98.5]);
        !in_house && above_ground(yard, place)
    });
}

#[test]
fn nobody_gets_out_of_the_dungeon() {
    roam(Position::new(DUNGEON.cell(0x101), Vec3::new(10.0, -20.0, 0.0), 0.0), |_, place| {
        let in_block = inside(place, [5.7, -8.3, -1.0], [8.3, -5.7, 1.6]);
        let in_room = |y: f32| inside(place, [5.47, y - 4.53, -0.01], [14.53, y + 4.53, 3.18]);
        let in_corridor = inside(place, [8.5, -25.5, -0.01], [11.5, -14.5, 3.18]);
        (in_room(-30.0) || in_room(-10.0) || in_corridor) && !in_block
    });
}

#[test]
fn nobody_gets_into_a_wall_or_a_block() {
    for (start, low, high) in [
        (at(108.0, 58.0, 0.0), [102.7, 59.45, 90.0], [113.3, 60.55, 96.6]),
        (at(60.0, 58.0, 0.0), [58.7, 58.7, 90.0], [61.3, 61.3, 95.6]),
    ] {
        roam(start, |yard, place| !inside(place, low, high) && above_ground(yard, place));
    }
}

#[test]
fn nobody_gets_under_the_ground() {
    // The mound, the foot of the cliff, and a corner where four rough landblocks meet.
    for start in [at(24.0, 110.0, 0.0), at(100.0, 143.0, 0.0), at(190.0, 190.0, 0.0)] {
        roam(start, above_ground);
    }
}

#[test]
fn nonsense_from_a_server_neither_panics_nor_hangs_nor_spreads() {
    let mut yard = Yard::new();
    for seed in 0..SEEDS {
        let mut random = Nonsense(Rng::with_seed(seed));
        for _ in 0..FRAMES {
            random.order(&mut yard);
            yard.frame(random.0.f64() * 0.1);
            let mut parts = Vec::new();
            for body in yard.world.bodies() {
                body.drawn_parts(&mut parts);
                parts.extend([
                    body.position().frame,
                    body.drawn_position().frame,
                    Frame::at(body.velocity()),
                ]);
            }
            assert!(
                parts.iter().all(|part| part.origin.is_finite() && part.rotation.is_finite()),
                "seed {seed}"
            );
        }
    }
}

struct Nonsense(Rng);

impl Nonsense {
    fn order(&mut self, yard: &mut Yard) {
        let (guid, target) = (Guid(self.0.u32(..5)), Guid(self.0.u32(..6)));
        let (position, state) =
            (self.position(), State::from_bits_retain(self.0.u32(..) & self.0.u32(..) | 0x400));
        match self.0.u8(..14) {
            0 => {
                let model =
                    [HUMAN, LARGE_MONSTER, (0x0200_0020, 0x0900_0001), (0, 0)][self.0.usize(..4)];
                let desc = BodyDesc {
                    kind: [Kind::Item, Kind::Creature, Kind::Player][self.0.usize(..3)],
                    scale: self.number(),
                    velocity: self.vector(),
                    omega: self.vector(),
                    friction: Some(self.number()),
                    elasticity: Some(self.number()),
                    motion: Some(self.motion(target)),
                    ..yard.item(model, position)
                };
                yard.world.insert(guid, desc);
            }
            1 => yard.world.set_motion(guid, &self.motion(target)),
            2 => yard.world.set_state(guid, state),
            3 => yard.world.set_velocity(guid, self.vector(), self.vector()),
            4 => yard.world.correct_position(guid, position, self.0.bool()),
            5 => yard.world.teleport(guid, position),
            6 | 7 => {
                let goals = [
                    Goal::Object { target, fallback: Some(position) },
                    Goal::FaceObject { target, fallback: Some(self.number()) },
                    Goal::Position(position),
                    Goal::FaceHeading,
                ];
                let [distance, min_distance, fail_distance, speed, run_threshold, heading] =
                    [(); 6].map(|()| self.number());
                let flags = MoveFlags::from_bits_retain(self.0.u32(..));
                let params = MoveParams {
                    flags,
                    distance,
                    min_distance,
                    fail_distance,
                    speed,
                    run_threshold,
                    heading,
                };
                yard.world.move_to(guid, goals[self.0.usize(..4)], &params, self.number());
            }
            8 => yard.world.press(guid, self.command()),
            9 => drop(yard.world.jump(guid, self.number())),
            10 => yard.world.set_abilities(
                guid,
                Abilities {
                    run_skill: u32::MAX,
                    jump_skill: u32::MAX,
                    burden: self.number(),
                    exhausted: false,
                },
            ),
            11 => yard.world.update(f64::from(self.number())),
            12 => {
                yard.world.ray(&position, self.vector(), self.number());
                yard.world.sweep_camera(&position, self.vector(), self.number());
                yard.world.wireframes(&position, self.number(), &mut Vec::new());
                yard.world.ground_height(HOME, self.number(), self.number());
            }
            _ => yard.world.set_style(guid, self.command()),
        }
    }

    fn number(&mut self) -> f32 {
        let odd =
            [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30, 1e-30, 0.0, -1.0, 3e4];
        odd.get(self.0.usize(..30)).copied().unwrap_or(self.0.f32() * 3.0)
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }

    fn position(&mut self) -> Position {
        let cell = [HOME.cell(0x1C), HALL, HOME.cell(self.0.u16(..)), CellId(self.0.u32(..))]
            [self.0.usize(..4)];
        let rotation = Quat::from_xyzw(0.0, 0.0, self.number(), self.number());
        Position {
            cell,
            frame: Frame { origin: Vec3::new(83.0, 75.0, FLOOR) + self.vector(), rotation },
        }
    }

    fn command(&mut self) -> MotionCommand {
        if self.0.u8(..8) == 0 {
            MotionCommand(self.0.u32(..))
        } else {
            MotionCommand::from_wire(self.0.u16(..0x68))
        }
    }

    fn motion(&mut self, target: Guid) -> Motion {
        Motion {
            style: self.command(),
            forward: self.command(),
            forward_speed: self.number(),
            sidestep_speed: self.number(),
            turn_speed: self.number(),
            actions: (0..self.0.u8(..200)).map(|_| (self.command(), self.number())).collect(),
            stick_to: self.0.bool().then_some(target),
        }
    }
}
