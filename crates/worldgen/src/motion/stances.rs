//! The guards of two-legged figures, and how they strike, shoot, cast and fall.
//! A `height` is 0 for high, 1 for medium and 2 for low.

use glam::{Vec3, vec3};

use super::{Basics, Bearing, Clip, Cue, Gait, Pose, Rig, SIDESTEP_SPEED};
use crate::sounds::Sound;

/// Poses, each at its frame.
pub(crate) type Keys = Vec<(usize, Pose)>;

/// Left foot forward and knees bent.
fn braced() -> Pose {
    let mut pose = Pose::STANDING.shift(0.0, 0.0, -0.07).feet([-0.16, 0.2, 0.0], [0.19, -0.2, 0.0]);
    pose.soles[1].z = -35.0;
    pose
}

pub(crate) fn fists() -> Pose {
    braced()
        .body(8.0, 0.0, -20.0)
        .head(5.0, 0.0, 0.0)
        .left([-0.14, 0.4, 1.36])
        .right([0.15, 0.22, 1.34])
}

pub(crate) fn sword() -> Pose {
    braced()
        .body(7.0, 0.0, -14.0)
        .carry([-0.24, 0.3, 1.15], [0.0, 0.0, 1.0])
        .wield([0.3, 0.26, 1.1], [0.05, 0.6, 0.8])
}

pub(crate) fn bow() -> Pose {
    braced()
        .body(4.0, 0.0, -30.0)
        .carry([-0.14, 0.42, 1.12], [0.35, 0.4, 0.85])
        .wield([0.2, 0.12, 1.1], [-0.55, 0.8, -0.15])
}

pub(crate) fn wand() -> Pose {
    braced()
        .body(2.0, 0.0, -10.0)
        .left([-0.32, 0.3, 1.2])
        .wield([0.3, 0.27, 1.18], [0.05, 0.4, 0.9])
}

impl Rig {
    pub(crate) fn basics(&self, bearing: &Bearing, [walk, run]: [Gait; 2]) -> Basics {
        let rest = bearing.pose;
        let airborne = |sway: f32| {
            let legs = rest.shift(0.0, 0.0, 0.0).body(8.0, 0.0, 0.0).toes(20.0, 50.0);
            let legs = legs.feet([-0.13, 0.2, 0.3 + sway], [0.13, -0.24, 0.2 - sway]);
            Pose {
                aims: rest.aims,
                ..legs.left([-0.56, 0.05, 1.24 + sway]).right([0.52, 0.2, 1.28 + sway])
            }
        };
        let squat = rest.shift(0.0, -0.05, -0.24).body(24.0, 0.0, 0.0).head(12.0, 0.0, 0.0);
        let squat = Pose { aims: rest.aims, ..squat.both([0.4, 0.3, 1.05]) };
        Basics {
            idle: self.idle(bearing),
            walk: self.stride(bearing, walk),
            run: self.stride(bearing, run),
            sidestep: self.shuffle(bearing, SIDESTEP_SPEED),
            turn: self.shuffle(bearing, 0.0),
            fall: self.clip(&[(0, airborne(0.0)), (10, airborne(0.05)), (20, airborne(0.0))]),
            land: self
                .clip(&[(0, airborne(0.0)), (2, squat), (7, rest)])
                .cued(1, Cue::Sound(Sound::Footstep)),
            die: self
                .clip(&death(rest))
                .cued(1, Cue::Sound(Sound::Death))
                .cued(21, Cue::Sound(Sound::Thump)),
        }
    }

    /// An attack whose third key is the blow, at a `pace` of 1 for a person and less for slower.
    pub(crate) fn attack(&self, mut keys: Keys, pace: f32) -> Clip {
        keys.iter_mut().for_each(|key| key.0 = (key.0 as f32 / pace) as usize);
        self.clip(&keys).cued(keys[1].0, Cue::Sound(Sound::Swoosh)).cued(keys[2].0, Cue::Strike)
    }

    /// The way into the last of `keys`, and the way back to the first in `back` frames.
    pub(crate) fn there_and_back(&self, keys: &[(usize, Pose)], back: usize) -> [Clip; 2] {
        [self.clip(keys), self.clip(&[(0, keys[keys.len() - 1].1), (back, keys[0].1)])]
    }
}

/// Flat on the back, head to the south.
pub(crate) fn lying() -> Pose {
    let pose = Pose::STANDING.shift(0.0, -0.25, -0.79).head(-88.0, 25.0, 0.0).toes(-60.0, -50.0);
    let pose = pose.feet([-0.2, 0.58, 0.0], [0.22, 0.48, 0.0]);
    let pose = pose
        .carry([-0.62, -0.3, 0.85], [-0.6, 0.8, 0.0])
        .wield([0.55, -0.75, 0.85], [0.9, 0.3, 0.0]);
    Pose { pelvis: Vec3::X * -88.0, chest: Vec3::X * -90.0, ..pose }
}

/// Reels, sags at the knees and topples backwards.
fn death(rest: Pose) -> Keys {
    let struck = rest
        .shift(0.0, -0.08, -0.04)
        .body(-18.0, 4.0, 10.0)
        .head(-30.0, 0.0, 0.0)
        .both([0.45, 0.12, 1.3]);
    let sagging = rest
        .shift(0.0, -0.14, -0.36)
        .body(12.0, -6.0, 0.0)
        .head(30.0, -10.0, 0.0)
        .both([0.32, 0.15, 0.95]);
    let toppling = lying()
        .shift(0.0, -0.24, -0.72)
        .feet([-0.18, 0.34, 0.02], [0.2, 0.25, 0.0])
        .toes(-20.0, -20.0);
    let toppling = Pose {
        pelvis: Vec3::X * -50.0,
        chest: Vec3::X * -42.0,
        ..toppling.head(-15.0, 0.0, 0.0).both([0.45, 0.0, 1.3])
    };
    let bounce = lying().feet([-0.2, 0.52, 0.16], [0.22, 0.44, 0.1]).head(-95.0, 5.0, 0.0);
    vec![(0, rest), (4, struck), (12, sagging), (18, toppling), (22, bounce), (28, lying())]
}

/// A step into a blow at some height.
fn lunge(guard: Pose, height: usize, turn: f32) -> Pose {
    let (drop, bend) = [(-0.08, 8.0), (-0.13, 14.0), (-0.26, 30.0)][height];
    guard
        .shift(0.0, 0.14, drop)
        .body(bend, 0.0, turn)
        .feet([-0.16, 0.38, 0.0], [0.19, -0.2, 0.04])
        .toes(0.0, 25.0)
}

/// Two heights of punch, and a kick for the lowest.
pub(crate) fn punch(guard: Pose, height: usize) -> Keys {
    if height == 2 {
        let balance = guard.left([-0.3, 0.25, 1.3]).right([0.42, -0.1, 1.15]);
        let raised = balance
            .shift(-0.08, 0.12, -0.05)
            .body(0.0, 0.0, 0.0)
            .feet([-0.16, 0.2, 0.0], [0.12, 0.05, 0.35]);
        let kick = balance
            .shift(-0.08, 0.2, -0.05)
            .body(-16.0, 0.0, 15.0)
            .feet([-0.16, 0.2, 0.0], [0.05, 0.95, 0.42]);
        let raised = raised.toes(0.0, 40.0);
        return vec![
            (0, guard),
            (7, raised),
            (11, kick.toes(0.0, -30.0)),
            (16, raised),
            (24, guard),
        ];
    }
    let z = [1.52, 1.2][height];
    let drawn = guard.shift(0.02, -0.06, -0.09).body(2.0, 0.0, -42.0).right([0.3, -0.05, z - 0.15]);
    let blow = lunge(guard, height, 35.0).left([-0.22, 0.16, 1.28]).right([0.03, 0.72, z]);
    vec![(0, guard), (6, drawn), (10, blow), (13, blow), (23, guard)]
}

pub(crate) fn slash(guard: Pose, height: usize) -> Keys {
    let drawn = guard
        .shift(0.03, -0.07, -0.06)
        .body(-6.0, 0.0, -48.0)
        .carry([-0.12, 0.42, 1.3], [0.0, 0.0, 1.0]);
    let [blow, through] = [15.0, 45.0]
        .map(|turn| lunge(guard, height, turn).carry([-0.4, -0.02, 1.1], [0.0, 0.6, 0.8]));
    let [drawn, blow, through] = match height {
        0 => [
            drawn.wield([0.28, -0.1, 1.82], [0.1, -0.7, 0.7]),
            blow.wield([0.14, 0.55, 1.56], [-0.05, 0.8, 0.6]),
            through.wield([-0.08, 0.5, 1.08], [-0.45, 0.7, -0.55]),
        ],
        1 => [
            drawn.wield([0.5, -0.22, 1.4], [0.65, -0.6, 0.45]),
            blow.wield([0.26, 0.6, 1.25], [0.45, 0.9, 0.08]),
            through.wield([-0.22, 0.48, 1.18], [-0.95, 0.25, -0.05]),
        ],
        _ => [
            drawn.wield([0.52, -0.2, 1.25], [0.75, -0.55, 0.3]),
            blow.wield([0.28, 0.6, 1.0], [0.4, 0.85, -0.35]),
            through.wield([-0.22, 0.52, 1.0], [-0.9, 0.35, -0.2]),
        ],
    };
    vec![(0, guard), (8, drawn), (12, blow), (16, through), (27, guard)]
}

pub(crate) fn thrust(guard: Pose, height: usize) -> Keys {
    let (z, rise) = [(1.48, 0.15), (1.25, 0.0), (1.05, -0.3)][height];
    let drawn = guard
        .shift(0.0, -0.08, -0.08)
        .body(0.0, 0.0, -45.0)
        .wield([0.32, -0.12, 1.2], [-0.05, 1.0, rise + 0.15]);
    let blow = lunge(guard, height, 35.0)
        .left([-0.38, -0.05, 1.12])
        .wield([0.08, 0.68, z], [-0.05, 1.0, rise]);
    vec![(0, guard), (7, drawn), (11, blow), (14, blow), (24, guard)]
}

/// Raises the bow and draws it, `degrees` above level.
pub(crate) fn aim(degrees: f32) -> Keys {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let along = |metres: f32| vec3(0.0, cos * metres - 0.05 * sin, 1.47 + sin * metres).to_array();
    let side_on = bow().body(0.0, 0.3 * degrees, -72.0).head(-0.7 * degrees, 0.0, -12.0);
    let raised = side_on.carry(along(0.66), [0.08, -sin, cos]);
    let string = |metres| {
        raised.wield((Vec3::from(along(metres)) + Vec3::X * 0.09).into(), [-0.08, cos, sin])
    };
    vec![(0, bow()), (7, string(0.36)), (16, string(0.0))]
}

/// Takes an arrow from behind the shoulder.
pub(crate) fn reload() -> Keys {
    vec![(0, bow()), (8, bow().head(0.0, 0.0, -15.0).right([0.25, -0.16, 1.66])), (16, bow())]
}

/// Circles the wand overhead.
pub(crate) fn power_up() -> Keys {
    let high = wand().body(-6.0, 0.0, -10.0).head(-12.0, 0.0, 0.0).left([-0.48, 0.2, 1.35]);
    let round = |x: f32, y: f32| high.wield([0.27 + x, 0.2 + y, 1.78], [3.0 * x, 3.0 * y, 1.0]);
    vec![
        (0, wand()),
        (6, round(0.14, 0.0)),
        (10, round(0.0, 0.14)),
        (14, round(-0.14, 0.0)),
        (18, round(0.0, -0.14)),
        (24, wand()),
    ]
}

/// Gathers a spell at the shoulder and throws it.
pub(crate) fn blast() -> Keys {
    let gathered = wand().shift(0.0, -0.08, -0.06).body(-8.0, 0.0, -40.0).left([-0.05, 0.42, 1.42]);
    let thrown = lunge(wand(), 0, 28.0)
        .left([-0.45, -0.12, 1.15])
        .wield([0.08, 0.66, 1.45], [0.0, 1.0, 0.35]);
    vec![(0, wand()), (10, gathered.wield([0.32, -0.12, 1.7], [0.2, -0.5, 0.85])), (16, thrown)]
}

/// Spreads the arms and draws a spell in to the body, at height `z`.
pub(crate) fn embrace(z: f32) -> Keys {
    let open = wand()
        .body(-10.0, 0.0, 0.0)
        .head(-22.0, 0.0, 0.0)
        .left([-0.62, 0.15, 1.62])
        .wield([0.62, 0.15, 1.62], [0.3, 0.0, 1.0]);
    let closed = wand()
        .body(6.0, 0.0, 0.0)
        .head(16.0, 0.0, 0.0)
        .left([-0.07, 0.26, z])
        .wield([0.07, 0.28, z], [0.0, 0.15, 1.0]);
    vec![(0, wand()), (10, open), (19, closed)]
}
