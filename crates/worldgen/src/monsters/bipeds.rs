//! The monsters that walk on two legs, and so borrow people's moves.

use glam::{Vec3, vec3};

use super::Monster;
use crate::{
    art::{BARK, LEAF, LINEN, RED, ROCK, SOOT},
    kit::{
        Paint::{Glow, Tint},
        *,
    },
    motion::{Bearing, Gait, LEG_BONE, Pose, Rig, part::*, stances},
    people::{Parts, form, pair},
};

/// A bad-tempered toadstool, knee high.
pub(super) fn capling() -> Monster {
    const STEM: Paint = Tint(0xE6D3AA);
    let rig = Rig {
        legs: 0.36,
        hip: 0.11,
        waist: 0.0,
        shoulder: vec3(0.19, 0.0, 0.2),
        neck: vec3(0.0, 0.0, 0.4),
        arm_bones: [0.15, 0.15],
        parts: &[1, 2, 3, 5, 6, 7, CHEST, 10, 11, 13, 14, HEAD],
    };
    let stem = form(
        8,
        &[
            (0.0, 0.0, 0.0, -0.1),
            (0.19, 0.17, 0.0, -0.05),
            (0.23, 0.21, 0.0, 0.08),
            (0.19, 0.18, 0.0, 0.28),
            (0.16, 0.15, 0.0, 0.5),
        ],
        STEM,
    );
    let eye = ball(6, 0.045, SOOT).stretched(1.0, 0.5, 1.2).at(0.075, 0.168, 0.27)
        + ball(4, 0.016, Glow(0xFFE070)).at(0.07, 0.188, 0.275)
        + beam([0.025, 0.18, 0.305], [0.13, 0.148, 0.36], 0.028, BARK);
    let mouth =
        prism(&[(-0.075, 0.12), (0.075, 0.12), (0.04, 0.175), (-0.04, 0.175)], 0.1, 0.192, SOOT)
            + sleeve(3, &[(0.016, 0.12), (0.0, 0.165)], LINEN).at(0.036, 0.195, 0.0).paired();
    let spot = |radius: f32, slope: f32, out: f32, up: f32| {
        sleeve(6, &[(radius, 0.0), (0.0, 0.02)], LINEN)
            .graded(-1.0, 0.5)
            .tipped(slope)
            .at(0.0, out, up)
    };
    let cap =
        sleeve(10, &[(0.46, 0.02), (0.47, 0.07), (0.34, 0.24), (0.16, 0.33), (0.0, 0.35)], RED)
            + sleeve(10, &[(0.12, 0.08), (0.46, 0.02)], Tint(0xC9A97C))
            + spot(0.07, 54.0, 0.39, 0.158).ringed(5)
            + spot(0.055, 27.0, 0.24, 0.289).ringed(5).facing(36.0);
    let limb = |length: f32, radius| {
        sleeve(5, &[(0.0, -length - 0.03), (radius, -length), (radius * 1.15, 0.02)], STEM).smooth()
    };
    let parts = [
        vec![(CHEST, stem + eye.paired() + mouth), (HEAD, cap.tipped(-12.0))],
        pair(LEGS, 0, limb(LEG_BONE * rig.legs, 0.05)),
        pair(LEGS, 1, limb(LEG_BONE * rig.legs, 0.045)),
        pair(LEGS, 2, lump(5, 0.08, 1, BARK).stretched(1.0, 1.5, 0.6).at(0.0, 0.04, 0.01)),
        pair(ARMS, 0, limb(0.15, 0.035)),
        pair(ARMS, 1, limb(0.14, 0.033) + lump(4, 0.07, 2, BARK).at(0.0, 0.0, -0.17)),
    ];
    let calm = Pose::STANDING.both([0.5, 0.1, 1.05]);
    let guard = stances::fists().head(0.0, 0.0, 0.0).both([0.42, 0.32, 1.3]);
    let gaits = [
        Gait { speed: 1.4, frames: 16, effort: 0.2 },
        Gait { speed: 3.2, frames: 10, effort: 0.7 },
    ];
    // Its highest blow is a butt with its cap.
    let reared = guard.shift(0.0, -0.25, 0.0).body(-24.0, 0.0, 0.0).head(-25.0, 0.0, 0.0);
    let butt = guard
        .shift(0.0, 0.8, 0.45)
        .body(50.0, 0.0, 0.0)
        .head(70.0, 0.0, 0.0)
        .feet([-0.16, 0.4, 0.6], [0.19, 0.2, 0.6]);
    let attacks = [
        vec![(0, guard), (9, reared), (14, butt), (20, guard.shift(0.0, 0.1, -0.2)), (26, guard)],
        stances::punch(guard, 1),
        stances::punch(guard, 2),
    ];
    Monster {
        parts: in_order(parts.concat()),
        stances: [(calm, true), (guard, false)]
            .map(|(pose, free_arms)| rig.basics(&Bearing { pose, free_arms }, gaits)),
        attacks: attacks.map(|keys| rig.attack(keys, 0.85)),
        radius: 0.4,
        height: 1.05,
    }
}

/// A stooping troll with a garden on its shoulders and a tree for a club.
pub(super) fn mossback() -> Monster {
    const HIDE: Paint = Tint(0x7F929A);
    const FUR: Paint = Tint(0x6E4A2E);
    let rig = Rig {
        legs: 1.2,
        hip: 0.3,
        waist: 0.15,
        shoulder: vec3(0.8, 0.0, 1.05),
        neck: vec3(0.0, 0.48, 1.15),
        arm_bones: [0.72, 0.68],
        parts: &[PELVIS, 1, 2, 3, 5, 6, 7, CHEST, 10, 11, 12, 13, 14, 15, HEAD],
    };
    let trunk = [
        (0.5, 0.42, -0.1),
        (0.64, 0.56, 0.35),
        (0.82, 0.56, 0.95),
        (0.6, 0.42, 1.35),
        (0.0, 0.0, 1.5),
    ];
    let trunk = tube(&trunk.map(|(x, depth, z)| ring(8, x, depth, 0.0, z)), HIDE);
    let toadstool =
        sleeve(4, &[(0.04, 0.0), (0.03, 0.2)], LINEN) + lathe(6, &[(0.16, 0.18), (0.0, 0.3)], RED);
    let garden = lump(6, 0.68, 3, LEAF).stretched(1.1, 0.8, 0.6).at(0.0, -0.2, 1.25)
        + lump(4, 0.24, 4, ROCK).stretched(1.0, 1.0, 1.6).at(-0.3, -0.38, 1.5)
        + lump(4, 0.2, 5, ROCK).stretched(1.0, 1.6, 1.0).at(0.1, -0.6, 0.9)
        + toadstool.clone().leaned(15.0).at(0.32, -0.15, 1.52)
        + toadstool.scaled(0.7).leaned(35.0).at(0.52, -0.1, 1.44);
    let face = ball(4, 0.05, Glow(0xFFC23A)).at(0.13, 0.315, 0.1)
        + beam([0.0, 0.33, 0.15], [0.26, 0.26, 0.22], 0.1, Tint(0x5E6E78))
        + rod([0.17, 0.36, -0.14], [0.22, 0.43, 0.08], [0.045, 0.0], LINEN)
        + rod([0.26, 0.0, 0.08], [0.58, -0.1, 0.22], [0.11, 0.0], HIDE);
    let head = form(
        6,
        &[
            (0.0, 0.0, 0.05, -0.2),
            (0.33, 0.33, 0.05, -0.1),
            (0.3, 0.31, 0.04, 0.18),
            (0.16, 0.18, 0.0, 0.34),
            (0.0, 0.0, 0.0, 0.36),
        ],
        HIDE,
    ) + lathe(6, &[(0.2, -0.3), (0.32, -0.12)], HIDE).at(0.0, 0.14, 0.0)
        + lump(4, 0.1, 6, Tint(0x9A8E94)).at(0.0, 0.37, 0.01)
        + face.paired();
    let limb = |length: f32, [top, bottom]: [f32; 2]| {
        sleeve(6, &[(0.0, -length - 0.14), (bottom, -length), (top, -0.05), (0.0, 0.7 * top)], HIDE)
            .graded(-1.6, 0.4)
    };
    let fist = lump(5, 0.28, 7, HIDE).at(0.0, 0.0, -0.16);
    let club =
        (sleeve(6, &[(0.0, -0.36), (0.08, -0.35), (0.11, 0.6), (0.26, 1.25), (0.0, 1.45)], BARK)
            + rod([0.0, 0.12, 1.05], [0.0, 0.42, 1.2], [0.08, 0.0], ROCK).ringed(3))
        .tipped(90.0);
    let parts = [
        vec![
            (
                PELVIS,
                sleeve(8, &[(0.0, -0.2), (0.62, -0.36), (0.54, 0.18)], FUR)
                    .stretched(1.0, 0.88, 1.0),
            ),
            (CHEST, trunk + garden),
            (HEAD, head),
            (ARMS[0] + 2, fist.clone()),
            (ARMS[1] + 2, fist + club.at(0.0, 0.0, -0.16)),
        ],
        pair(LEGS, 0, limb(LEG_BONE * rig.legs, [0.29, 0.22])),
        pair(LEGS, 1, limb(LEG_BONE * rig.legs - 0.05, [0.22, 0.2])),
        pair(
            LEGS,
            2,
            lathe(6, &[(0.27, -0.1), (0.2, 0.1)], HIDE).stretched(1.0, 1.35, 1.0).at(0.0, 0.1, 0.0),
        ),
        pair(
            ARMS,
            0,
            limb(0.72, [0.3, 0.19])
                + lump(5, 0.3, 8, LEAF).stretched(1.0, 1.0, 0.55).at(0.04, 0.0, 0.1),
        ),
        pair(ARMS, 1, limb(0.66, [0.19, 0.24])),
    ];
    let stooped =
        Pose::STANDING.shift(0.0, -0.03, -0.07).body(20.0, 0.0, 0.0).left([-0.31, 0.28, 0.93]);
    let calm = stooped.wield([0.31, 0.28, 0.95], [0.15, 0.95, -0.25]);
    let guard = stances::sword()
        .body(18.0, 0.0, -10.0)
        .left([-0.38, 0.36, 1.05])
        .wield([0.38, 0.36, 1.12], [0.25, 0.45, 0.85]);
    let gaits = [
        Gait { speed: 2.0, frames: 36, effort: 0.0 },
        Gait { speed: 3.6, frames: 27, effort: 0.4 },
    ];
    let mut stances =
        [calm, guard].map(|pose| rig.basics(&Bearing { pose, free_arms: false }, gaits));
    // Its back is too deep to lie as flat as a person's.
    for frames in stances.iter_mut().map(|stance| &mut stance.die.frames) {
        let count = frames.len() as f32;
        for (parts, i) in frames.iter_mut().zip(0u8..) {
            parts.iter_mut().for_each(|part| {
                part.origin += Vec3::Z * 0.2 * step(0.4, 0.8, f32::from(i) / count)
            });
        }
    }
    Monster {
        parts: in_order(parts.concat()),
        stances,
        attacks: [0, 1, 2].map(|height| rig.attack(stances::slash(guard, height), 0.6)),
        radius: 0.95,
        height: 2.8,
    }
}

fn in_order(mut parts: Parts) -> Vec<Model> {
    parts.sort_by_key(|part| part.0);
    parts.into_iter().map(|part| part.1).collect()
}
