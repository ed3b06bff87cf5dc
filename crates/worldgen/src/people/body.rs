//! The parts of a person below the neck, plain and clothed. Limbs are modelled for the right side.

use glam::Vec3;

use super::{Sex, dyes::*};
use crate::{
    art::{GOLD, LINEN, STEEL},
    kit::*,
    motion::part::{ARMS, CHEST, LEGS, PELVIS},
};

/// Models by their part's number.
pub(crate) type Parts = Vec<(usize, Model)>;

const LEATHER: Paint = Paint::Tint(0x5A3A24);

/// The same model on both limbs, `down` parts from their first.
pub(crate) fn pair(limbs: [usize; 2], down: usize, right: Model) -> Parts {
    vec![(limbs[0] + down, right.clone().mirrored()), (limbs[1] + down, right)]
}

/// A rounded form from `(half width, half depth, forward, height)` sections, bottom to top.
pub(crate) fn form(sides: u8, sections: &[(f32, f32, f32, f32)], paint: Paint) -> Model {
    let rings: Vec<_> =
        sections.iter().map(|&(x, depth, y, z)| ring(sides, x, depth, y, z)).collect();
    tube(&rings, paint).smooth()
}

fn limb(profile: &[(f32, f32)], paint: Paint) -> Model {
    sleeve(6, profile, paint).smooth().graded(-0.9, 0.25)
}

/// A person in a short-sleeved shirt, breeches and bare feet.
pub(super) fn plain(sex: Sex) -> Parts {
    let slim = sex.slimness();
    let thin = |model: Model| model.stretched(slim, slim, 1.0);
    let upper_arm = limb(&[(0.0, -0.32), (0.047, -0.28), (0.054, -0.12)], SKIN)
        + limb(&[(0.068, -0.15), (0.072, 0.0), (0.0, 0.055)], SHIRT);
    let forearm = limb(&[(0.034, -0.26), (0.05, -0.07), (0.04, 0.02)], SKIN);
    let fist = form(
        5,
        &[
            (0.0, 0.0, 0.005, -0.125),
            (0.034, 0.046, 0.005, -0.09),
            (0.03, 0.04, 0.0, -0.03),
            (0.025, 0.025, 0.0, 0.02),
        ],
        SKIN,
    );
    let thumb = rod([-0.01, 0.02, -0.025], [-0.022, 0.06, -0.085], [0.02, 0.008], SKIN);

    let shin = limb(&[(0.042, -0.44), (0.06, -0.2)], SKIN)
        + limb(&[(0.068, -0.22), (0.074, -0.1), (0.066, 0.02)], TROUSERS);
    [
        vec![(PELVIS, pelvis(sex, 0.1)), (CHEST, chest(sex))],
        pair(ARMS, 0, thin(upper_arm)),
        pair(ARMS, 1, thin(forearm)),
        pair(ARMS, 2, thin((fist + thumb).graded(-0.5, 0.2))),
        thighs(),
        pair(LEGS, 1, shin),
        feet(SKIN, 0.9),
    ]
    .concat()
}

fn thighs() -> Parts {
    pair(LEGS, 0, limb(&[(0.0, -0.49), (0.07, -0.43), (0.1, -0.1), (0.08, 0.05)], TROUSERS))
}

/// The hips, with a belt and a shirt tail that hangs `hem` below them.
fn pelvis(sex: Sex, hem: f32) -> Model {
    let (x, depth) = sex.waist();
    let seat = form(6, &[(0.0, 0.0, 0.0, -0.14), (0.17, 0.1, 0.0, -0.05)], TROUSERS);
    let tail = form(
        8,
        &[
            (0.215 + 0.25 * hem, 0.14 + 0.3 * hem, 0.0, -hem),
            (0.195, 0.135, 0.0, 0.02),
            (x, depth, 0.0, 0.1),
        ],
        SHIRT,
    );
    let belt = form(
        8,
        &[
            (x + 0.018, depth + 0.016, 0.0, 0.075),
            (x + 0.008, depth + 0.01, 0.0, 0.135),
            (0.0, 0.0, 0.0, 0.15),
        ],
        LEATHER,
    );
    let buckle =
        block([-0.03, depth, 0.075], [0.03, depth + 0.018, 0.135], GOLD).without_side(Vec3::NEG_Y);
    seat + tail.graded(-0.5, 0.4).two_sided() + belt + buckle
}

fn chest(sex: Sex) -> Model {
    let (x, depth) = sex.waist();
    let (ribs, bust) = match sex {
        Sex::Male => ((0.175, 0.125, 0.005, 0.16), (0.205, 0.135, 0.01, 0.31)),
        Sex::Female => ((0.145, 0.108, 0.005, 0.15), (0.178, 0.145, 0.028, 0.27)),
    };
    let trunk = form(
        8,
        &[
            (x - 0.01, depth - 0.01, 0.0, -0.05),
            (x, depth, 0.0, 0.02),
            ribs,
            bust,
            (0.2, 0.095, -0.005, 0.41),
            (0.07, 0.065, 0.0, 0.46),
        ],
        SHIRT,
    );
    let collar = form(8, &[(0.115, 0.105, 0.008, 0.425), (0.068, 0.066, 0.0, 0.478)], TRIM);
    trunk.graded(-0.35, 0.55) + collar
}

fn feet(paint: Paint, size: f32) -> Parts {
    let section = |y, x: f32, top| {
        [(-x, -0.08), (-0.75 * x, top), (0.75 * x, top), (x, -0.08)]
            .map(|(x, z)| Vec3::new(x * size, y, z))
            .to_vec()
    };
    let foot = loft(
        &[section(-0.065, 0.045, 0.02), section(0.035, 0.058, 0.03), section(0.12, 0.062, -0.02)],
        paint,
    );
    let toes =
        loft(&[section(0.1, 0.062, -0.016), section(0.2, 0.04, -0.04)], paint).at(0.0, -0.11, 0.06);
    [pair(LEGS, 2, foot.graded(-0.15, 0.15)), pair(LEGS, 3, toes.graded(-0.09, 0.21))].concat()
}

fn sleeves(sex: Sex, paint: Paint, cuff: f32) -> Parts {
    let thin = |model: Model| model.stretched(sex.slimness(), sex.slimness(), 1.0);
    let upper = limb(&[(0.0, -0.33), (0.058, -0.28), (0.074, -0.02), (0.0, 0.058)], paint);
    let fore = limb(&[(cuff, -0.19), (0.058, -0.05), (0.05, 0.02)], paint)
        + limb(&[(0.0, -0.27), (cuff + 0.004, -0.245), (cuff + 0.006, -0.185)], TRIM);
    [pair(ARMS, 0, thin(upper)), pair(ARMS, 1, thin(fore))].concat()
}

pub(super) fn tunic(sex: Sex) -> Parts {
    [smock(sex), sleeves(sex, SHIRT, 0.044)].concat()
}

/// A long shirt with short sleeves.
pub(super) fn smock(sex: Sex) -> Parts {
    vec![(PELVIS, pelvis(sex, 0.17)), (CHEST, chest(sex))]
}

/// A waistcoat over white shirt sleeves.
pub(super) fn jerkin(sex: Sex) -> Parts {
    let (front, bust) = if sex == Sex::Male { (0.14, 0.31) } else { (0.167, 0.27) };
    let shirt =
        polygon([[0.0, front - 0.012, 0.16], [-0.045, front, bust], [0.045, front, bust]], LINEN)
            + polygon(
                [
                    [0.045, front, bust],
                    [-0.045, front, bust],
                    [-0.06, 0.098, 0.43],
                    [0.06, 0.098, 0.43],
                ],
                LINEN,
            );
    [vec![(CHEST, chest(sex) + shirt)], sleeves(sex, LINEN, 0.046)].concat()
}

/// A [`jerkin`] with an apron.
pub(super) fn apron(sex: Sex) -> Parts {
    let row = |x: f32, y: f32, z| {
        vec![
            Vec3::new(x, y - 0.05, z),
            Vec3::new(0.5 * x, y, z),
            Vec3::new(-0.5 * x, y, z),
            Vec3::new(-x, y - 0.05, z),
        ]
    };
    let mut cloth =
        tube(&[row(0.2, 0.25, -0.38), row(0.18, 0.19, -0.08), row(0.13, 0.135, 0.08)], LINEN);
    cloth.faces.retain(|face| face.corners[0].normal.y > 0.0);
    [jerkin(sex), vec![(PELVIS, pelvis(sex, 0.1) + cloth.smooth().two_sided())]].concat()
}

/// Wide sleeves and a short cape.
pub(super) fn robe(sex: Sex) -> Parts {
    let cape = form(
        8,
        &[(0.3, 0.175, 0.005, 0.28), (0.26, 0.13, 0.0, 0.43), (0.07, 0.07, 0.0, 0.49)],
        TRIM,
    );
    [vec![(PELVIS, pelvis(sex, 0.22)), (CHEST, chest(sex) + cape)], sleeves(sex, SHIRT, 0.085)]
        .concat()
}

/// A surcoat over steel sleeves and shoulders.
pub(super) fn surcoat(sex: Sex) -> Parts {
    let mut arms = sleeves(sex, STEEL, 0.05);
    for (_, upper) in &mut arms[..2] {
        *upper += sleeve(6, &[(0.105, -0.08), (0.09, 0.02), (0.0, 0.075)], STEEL);
    }
    let front = if sex == Sex::Male { 0.142 } else { 0.166 };
    let badge = polygon(
        [[0.0, front - 0.012, 0.17], [-0.06, front, 0.27], [0.0, front, 0.34], [0.06, front, 0.27]],
        GOLD,
    );
    [vec![(PELVIS, pelvis(sex, 0.24)), (CHEST, chest(sex) + badge)], arms].concat()
}

pub(super) fn trousers(_: Sex) -> Parts {
    [thighs(), pair(LEGS, 1, limb(&[(0.05, -0.42), (0.073, -0.14), (0.066, 0.02)], TROUSERS))]
        .concat()
}

/// A long skirt, in halves that move with the legs.
pub(super) fn skirt(_: Sex) -> Parts {
    let half = |sections: &[_]| form(8, sections, TROUSERS).at(-0.03, 0.0, 0.0).two_sided();
    let upper =
        half(&[(0.165, 0.185, 0.0, -0.47), (0.115, 0.115, 0.0, -0.17), (0.06, 0.06, 0.0, 0.02)]);
    let lower = half(&[(0.19, 0.225, 0.0, -0.36), (0.15, 0.17, 0.0, 0.02), (0.0, 0.0, 0.0, 0.12)]);
    let ankle = limb(&[(0.042, -0.44), (0.05, -0.3)], LINEN);
    [pair(LEGS, 0, upper.graded(-1.2, 0.3)), pair(LEGS, 1, lower.graded(-0.77, 0.73) + ankle)]
        .concat()
}

pub(super) fn shoes(_: Sex) -> Parts {
    feet(SHOES, 1.0)
}

pub(super) fn boots(sex: Sex) -> Parts {
    let shaft = limb(
        &[(0.054, -0.45), (0.072, -0.2), (0.088, -0.19), (0.092, -0.11), (0.06, -0.11)],
        SHOES,
    );
    [shoes(sex), pair(LEGS, 1, shaft + limb(&[(0.07, -0.12), (0.066, 0.02)], TROUSERS))].concat()
}
