//! A bristling boar, with a four-legged skeleton of its own.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use portalspace_base::Frame;

use super::Monster;
use crate::{
    art::{LINEN, SOOT},
    kit::{
        Paint::{Glow, Tint},
        *,
    },
    motion::{Basics, Clip, Cue, angles, curve},
    people::form,
    sounds::Sound,
};

const HIDE: Paint = Tint(0x8E5F40);
const BRISTLE: Paint = Tint(0x3D2C28);

const BODY_HEIGHT: f32 = 0.7;
/// From the middle of the body: the neck, the tail, and the legs from front left to hind right.
const NECK: Vec3 = vec3(0.0, 0.5, 0.04);
const TAIL: Vec3 = vec3(0.0, -0.72, 0.1);
const LEGS: [Vec3; 4] = [
    vec3(-0.24, 0.32, -0.12),
    vec3(0.24, 0.32, -0.12),
    vec3(-0.2, -0.45, -0.12),
    vec3(0.2, -0.45, -0.12),
];

/// Angles are in degrees, as for a person.
#[derive(Clone, Copy, Default)]
struct Stance {
    shift: Vec3,
    body: Vec3,
    head: Vec3,
    wag: f32,
    /// How far each leg swings forwards.
    legs: [f32; 4],
}

impl Stance {
    fn frames(&self) -> Vec<Frame> {
        let body =
            Frame { origin: Vec3::Z * BODY_HEIGHT + self.shift, rotation: angles(self.body) };
        let joint = |origin, degrees| body.then(&Frame { origin, rotation: angles(degrees) });
        let legs = LEGS
            .into_iter()
            .zip(self.legs)
            .map(|(at, swing)| joint(at, Vec3::NEG_X * (swing + self.body.x)));
        [body, joint(NECK, self.head), joint(TAIL, Vec3::Z * self.wag)]
            .into_iter()
            .chain(legs)
            .collect()
    }
}

pub(super) fn tusker() -> Monster {
    let lengthwise = |sections: &[(f32, f32, f32, f32)], paint| {
        tube(
            &sections.iter().map(|&(x, z, lift, y)| ring(7, x, z, -lift, y)).collect::<Vec<_>>(),
            paint,
        )
        .tipped(90.0)
        .graded(-0.5, 0.45)
    };
    let bristles = (0..6u8).map(f32::from).map(|i| {
        sleeve(4, &[(0.13, -0.08), (0.0, 0.3 - 0.025 * i)], BRISTLE).tipped(-28.0).at(
            0.0,
            0.42 - 0.18 * i,
            0.46 - 0.036 * i,
        )
    });
    let barrel = [
        (0.0, 0.0, 0.0, -0.78),
        (0.28, 0.28, 0.0, -0.62),
        (0.38, 0.37, 0.02, -0.15),
        (0.44, 0.46, 0.06, 0.3),
        (0.3, 0.33, 0.05, 0.6),
        (0.0, 0.0, 0.0, 0.62),
    ];
    let face = ball(4, 0.04, Glow(0xFF7A3A)).at(0.185, 0.3, 0.09)
        + beam([0.1, 0.36, 0.11], [0.23, 0.24, 0.18], 0.045, BRISTLE)
        + rod([0.2, 0.08, 0.2], [0.36, 0.02, 0.44], [0.1, 0.0], BRISTLE)
        + rod([0.1, 0.48, -0.18], [0.25, 0.58, -0.08], [0.05, 0.04], LINEN)
        + rod([0.245, 0.575, -0.09], [0.26, 0.62, 0.17], [0.042, 0.0], LINEN)
        + ball(4, 0.03, SOOT).at(0.05, 0.66, -0.11);
    let head = lengthwise(
        &[
            (0.0, 0.0, 0.0, -0.15),
            (0.32, 0.33, 0.0, 0.02),
            (0.23, 0.24, -0.04, 0.3),
            (0.13, 0.125, -0.11, 0.58),
        ],
        HIDE,
    ) + lengthwise(
        &[(0.13, 0.125, -0.11, 0.58), (0.15, 0.14, -0.11, 0.66), (0.0, 0.0, -0.11, 0.67)],
        Tint(0xD08E80),
    ) + face.paired();
    let tail = rod(Vec3::ZERO, [0.0, -0.16, -0.16], [0.035, 0.02], HIDE)
        + lump(3, 0.07, 1, BRISTLE).at(0.0, -0.18, -0.2);
    let leg = form(
        5,
        &[
            (0.07, 0.08, 0.0, -0.48),
            (0.085, 0.1, -0.02, -0.26),
            (0.17, 0.21, 0.0, 0.0),
            (0.0, 0.0, 0.0, 0.2),
        ],
        HIDE,
    )
    .graded(-0.6, 0.6)
        + lathe(5, &[(0.1, -0.58), (0.08, -0.47)], BRISTLE);
    let body = lengthwise(&barrel, HIDE) + bristles.sum();
    Monster {
        parts: [vec![body, head, tail], vec![leg; 4]].concat(),
        stances: [basics(false), basics(true)],
        attacks: [-45.0, -25.0, -5.0].map(gore),
        radius: 0.6,
        height: 1.25,
    }
}

fn basics(roused: bool) -> Basics {
    let idle = Clip::looping(if roused { 30 } else { 120 }, |share| {
        let wave = |beats: f32| (TAU * beats * share).sin();
        let stance = if roused {
            // It paws the ground.
            Stance {
                head: Vec3::X * 12.0,
                wag: 30.0 * wave(2.0),
                legs: [0.0, 30.0 * wave(1.0).min(0.0), 0.0, 0.0],
                ..Stance::default()
            }
        } else {
            // It roots about.
            let nosing = step(0.0, 0.6, wave(1.0));
            Stance {
                head: vec3(nosing * (36.0 + 4.0 * wave(10.0)), 0.0, 10.0 * wave(2.0)),
                body: Vec3::X * 6.0 * nosing,
                wag: 25.0 * wave(4.0),
                ..Stance::default()
            }
        };
        Stance { shift: Vec3::Z * 0.008 * (wave(2.0) - 1.0), ..stance }.frames()
    });
    let trot = |frames, swing: f32, phases: [f32; 4], rock: f32| {
        Clip::looping(frames, |share| {
            let wave = |phase: f32| (TAU * (share + phase)).sin();
            let shift = Vec3::Z * (0.012 * rock * wave(0.25) - 0.02);
            let (body, head) =
                (vec3(rock * wave(0.5), 2.0 * wave(0.0), 0.0), Vec3::X * (8.0 + rock * wave(0.0)));
            Stance {
                shift,
                body,
                head,
                wag: 20.0 * wave(0.0),
                legs: phases.map(|phase| swing * wave(phase)),
            }
            .frames()
        })
    };
    const DIAGONAL: [f32; 4] = [0.0, 0.5, 0.5, 0.0];
    let die = Clip::once(26, |share| {
        let over = step(0.2, 0.7, share);
        let stagger = step(0.0, 0.2, share) - over;
        let (shift, body) =
            (vec3(0.3 * over, 0.0, -0.3 * over * over), vec3(-14.0 * stagger, 88.0 * over, 0.0));
        Stance {
            shift,
            body,
            head: Vec3::X * -25.0 * stagger,
            wag: 0.0,
            legs: [25.0, 5.0, -25.0, -8.0].map(|swing| swing * over),
        }
        .frames()
    });
    let leap = Stance { legs: [35.0, 35.0, -35.0, -35.0], ..Stance::default() };
    let fall = Clip::looping(1, |_| leap.frames());
    Basics {
        walk: trot(20, 26.0, DIAGONAL, 1.0).moving(1.6),
        run: trot(12, 44.0, [0.0, 0.1, 0.5, 0.6], 6.0).moving(4.0),
        sidestep: trot(14, 10.0, DIAGONAL, 1.0),
        turn: trot(14, 12.0, DIAGONAL, 1.0),
        land: fall.blend_to(&idle, 4),
        die: die.cued(1, Cue::Sound(Sound::Death)).cued(17, Cue::Sound(Sound::Thump)),
        fall,
        idle,
    }
}

/// Backs off, lunges, and tosses its head to `toss` degrees.
fn gore(toss: f32) -> Clip {
    const FRAMES: usize = 30;
    let clip = Clip::once(FRAMES + 1, |share| {
        let track = |rest, drawn, blow| {
            curve(&[(0, rest), (10, drawn), (15, blow), (FRAMES, rest)], share * FRAMES as f32)
        };
        let shift = track(Vec3::ZERO, vec3(0.0, -0.18, -0.06), vec3(0.0, 0.42, -0.002 * toss));
        let body = track(Vec3::ZERO, Vec3::X * 8.0, Vec3::X * 0.3 * toss);
        let head = track(Vec3::X * 12.0, vec3(32.0, 0.0, -12.0), vec3(toss, 15.0, 14.0));
        Stance {
            shift,
            body,
            head,
            wag: 0.0,
            legs: [30.0, 50.0, -95.0, -85.0].map(|swing| swing * shift.y),
        }
        .frames()
    });
    clip.cued(11, Cue::Sound(Sound::Swoosh)).cued(15, Cue::Strike)
}
