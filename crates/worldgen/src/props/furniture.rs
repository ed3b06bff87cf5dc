//! Things found indoors.

use glam::Vec3;

use crate::{
    art::*,
    kit::{Paint::Tint, *},
};

pub(crate) const TABLE_HEIGHT: f32 = 0.82;

pub(crate) fn round_table() -> Model {
    let top = lathe(10, &[(0.72, 0.74), (0.75, TABLE_HEIGHT)], OAK).graded(0.2, 1.2);
    let foot = sleeve(6, &[(0.4, 0.0), (0.11, 0.16), (0.11, 0.74)], TIMBER);
    let hull = lathe(8, &[(0.7, 0.0), (0.7, TABLE_HEIGHT)], OAK).unseen();
    top + foot + hull + stool().at(0.0, 1.05, 0.0).ringed(3)
}

pub(crate) fn long_table(length: f32) -> Model {
    let trestle = |width, height| {
        let legs = slab(0.1, width * 0.7, height - 0.08, TIMBER).at(length / 2.0 - 0.3, 0.0, 0.0);
        slab(length, width, 0.08, OAK).at(0.0, 0.0, height - 0.08).graded(0.0, 1.3 * height)
            + legs.paired()
    };
    trestle(0.9, TABLE_HEIGHT).boxed() + trestle(0.32, 0.46).at(0.0, 0.75, 0.0).ringed(2)
}

pub(crate) fn stool() -> Model {
    let leg = sleeve(3, &[(0.035, 0.0), (0.035, 0.44)], TIMBER).tipped(-10.0).at(0.0, 0.18, 0.0);
    lathe(7, &[(0.2, 0.42), (0.21, 0.48)], OAK).graded(0.0, 0.8) + leg.ringed(3)
}

pub(crate) fn barrel() -> Model {
    let hoop = |z: f32, [low, high]: [f32; 2]| sleeve(8, &[(low, z), (high, z + 0.06)], IRON);
    let staves = lathe(8, &[(0.33, 0.0), (0.42, 0.33), (0.42, 0.62), (0.33, 0.95)], OAK);
    let hull = lathe(6, &[(0.4, 0.0), (0.4, 0.95)], OAK).unseen();
    staves + hoop(0.17, [0.39, 0.405]) + hoop(0.72, [0.405, 0.39]) + hull
}

pub(crate) fn packing_case() -> Model {
    let brace = beam([-0.36, -0.39, 0.06], [0.36, -0.39, 0.74], 0.08, TIMBER).ringed(2);
    let band = slab(0.86, 0.86, 0.1, TIMBER);
    slab(0.8, 0.8, 0.82, PLANKS).boxed() + brace + band.clone() + band.at(0.0, 0.0, 0.7)
}

pub(crate) fn sack() -> Model {
    sleeve(
        6,
        &[(0.24, 0.0), (0.32, 0.22), (0.24, 0.52), (0.07, 0.64), (0.13, 0.74), (0.0, 0.72)],
        Tint(0xCDB488),
    )
}

pub(crate) fn tankard() -> Model {
    sleeve(6, &[(0.065, 0.0), (0.055, 0.15)], STEEL)
        + sleeve(6, &[(0.065, 0.15), (0.0, 0.18)], LINEN)
        + block([0.05, -0.012, 0.04], [0.1, 0.012, 0.12], STEEL)
}

pub(crate) fn bottle(paint: Paint) -> Model {
    sleeve(5, &[(0.065, 0.0), (0.07, 0.17), (0.025, 0.24), (0.02, 0.33)], paint)
}

pub(crate) fn loaf() -> Model {
    disc(8, 0.2, LINEN).at(0.0, 0.0, 0.012)
        + ball(6, 0.09, Tint(0xC98A45)).stretched(1.6, 1.0, 0.8).at(0.0, 0.0, 0.06)
}

pub(crate) fn candle() -> Model {
    let flame = sleeve(4, &[(0.0, 0.19), (0.022, 0.225), (0.0, 0.29)], FLAME);
    (sleeve(5, &[(0.08, 0.0), (0.0, 0.04)], GOLD)
        + lathe(5, &[(0.028, 0.0), (0.028, 0.19)], LINEN)
        + flame)
        .giving(Fume::Candle, [0.0, 0.0, 0.24])
}

/// A lantern centred on its flame.
pub(crate) fn lantern(reach: f32) -> Model {
    let glass = sleeve(4, &[(0.13, -0.17), (0.19, 0.15)], FLAME);
    let rib = sleeve(3, &[(0.018, -0.17), (0.018, 0.15)], IRON);
    let ribs = rib.tipped(10.5).at(0.0, 0.162, 0.0).facing(45.0).ringed(4);
    let cap = lathe(4, &[(0.26, 0.15), (0.05, 0.3), (0.0, 0.42)], IRON);
    let foot = sleeve(4, &[(0.0, -0.26), (0.16, -0.17)], IRON);
    (glass + ribs + cap + foot)
        .shining(Vec3::ZERO, LAMPLIGHT, reach)
        .giving(Fume::Candle, Vec3::ZERO)
}

/// A lantern on a bracket, for a wall at y = 0.
pub(crate) fn wall_lantern(reach: f32) -> Model {
    lantern(reach).at(0.0, -0.42, 0.0)
        + beam([0.0, 0.0, 0.42], [0.0, -0.48, 0.42], 0.04, IRON)
        + beam([0.0, 0.0, 0.1], [0.0, -0.24, 0.42], 0.03, IRON)
}

/// A wheel of candles that hangs `drop` below its hook.
pub(crate) fn chandelier(drop: f32) -> Model {
    let wheel =
        sleeve(8, &[(0.75, 0.0), (0.85, 0.0), (0.85, 0.08), (0.75, 0.08), (0.75, 0.0)], TIMBER);
    let chain = rod([0.0, 0.76, 0.08], [0.0, 0.0, drop], [0.012; 2], IRON);
    (wheel + candle().at(0.0, 0.74, 0.08).ringed(4).facing(45.0) + chain.ringed(4))
        .shining(Vec3::Z * -0.3, LAMPLIGHT, 6.5)
        .at(0.0, 0.0, -drop)
}

/// Burning logs.
pub(crate) fn fire() -> Model {
    let log = rod([0.0, 0.5, 0.05], [0.04, 0.0, 0.3], [0.09, 0.06], TIMBER);
    let embers = sleeve(6, &[(0.36, 0.03), (0.0, 0.16)], Paint::Glow(0xF2752A));
    (log.ringed(5) + embers).giving(Fume::Fire, Vec3::Z * 0.25).shining(
        Vec3::Z * 0.8,
        0xFF9C50,
        7.0,
    )
}

/// A hearth and its chimney breast, for a wall at y = 0.
pub(crate) fn fireplace(height: f32) -> Model {
    let jambs = block([0.85, -0.9, 0.0], [1.3, 0.0, 1.45], MASONRY).paired();
    let mantel = block([-1.45, -1.02, 1.45], [1.45, 0.0, 1.65], TIMBER);
    let outline = [(-1.25, 1.65), (1.25, 1.65), (0.8, height), (-0.8, height)];
    let hearth = block([-1.45, -1.3, 0.0], [1.45, 0.0, 0.1], SLATE)
        + panel(1.7, 1.5, SOOT).at(0.0, -0.14, 0.75);
    let ornaments = bottle(TEAL).at(-0.9, -0.9, 1.65) + tankard().at(0.8, -0.9, 1.65);
    (jambs + prism(&outline, -0.75, 0.0, MASONRY)).boxed()
        + mantel
        + hearth
        + ornaments
        + fire().at(0.0, -0.6, 0.1)
        + panel(1.2, 0.85, LANDSCAPE).at(0.0, -0.77, 2.5)
}

/// Two boards of bottles and jars, for a wall at y = 0.
pub(crate) fn shelves(width: f32) -> Model {
    let board = |level: i32| {
        let count = (width / 0.42) as i32;
        let wares = (0..count).map(|i| {
            let roll = chance(i, level, 13);
            let ware = bottle([TEAL, RED, STRAW, LINEN, LEAF, BLUE][(roll * 6.0) as usize]);
            let stoutness = 1.0 + chance(i, level, 14);
            let x = ((i as f32 + 0.2 + 0.6 * roll) / count as f32 - 0.5) * width;
            ware.stretched(stoutness, stoutness, 1.3 - 0.25 * stoutness).at(x, -0.17, 0.0)
        });
        (block([-width / 2.0, -0.34, -0.06], [width / 2.0, 0.0, 0.0], OAK) + wares.sum()).at(
            0.0,
            0.0,
            0.55 * level as f32,
        )
    };
    board(0) + board(1)
}

/// A bed with its head to the north.
pub(crate) fn bed(blanket: Paint) -> Model {
    let end = |y, height| slab(1.2, 0.08, height, TIMBER).at(0.0, y, 0.0);
    block([-0.55, -1.0, 0.2], [0.55, 1.0, 0.52], LINEN)
        + block([-0.59, -0.98, 0.22], [0.59, 0.45, 0.57], blanket)
        + ball(6, 0.2, LINEN).stretched(1.9, 1.0, 0.5).at(0.0, 0.72, 0.58)
        + (end(1.02, 1.05) + end(-1.02, 0.68))
        + slab(1.2, 2.1, 0.66, OAK).unseen()
}

/// A flight that climbs northwards from the origin. Bodies meet it as a ramp. The `tread` is a tint, which is lightest at each edge.
pub(crate) fn stairs(width: f32, run: f32, rise: f32, tread: Paint, riser: Paint) -> Model {
    let count = (rise / 0.2).round();
    let (going, lift, x) = (run / count, rise / count, width / 2.0);
    let steps = (0..count as u8).map(f32::from).map(|i| {
        // Half a step forward, so that the ramp runs through the middle of each tread.
        let (front, top) = ((i + 0.5) * going, (i + 1.0) * lift);
        let back = (front + going).min(run);
        block([-x, front, 0.0], [x, back, top - 0.05], riser)
            .without_side(Vec3::Y)
            .without_side(Vec3::NEG_Z)
            .without_side(Vec3::Z)
            + block([-x - 0.03, front - 0.04, top - 0.05], [x + 0.03, back, top], tread)
                .mapped(|at| Paint::shade(0.2 + 0.6 * (back - at.y) / going))
                .without_side(Vec3::Y)
                .without_side(Vec3::NEG_Z)
    });
    let ramp = prism(&[(0.0, 0.0), (run, 0.0), (run, rise)], -x, x, tread).facing(-90.0);
    steps.sum::<Model>() + ramp.unseen()
}

/// A handrail on posts, level or climbing, that cannot be walked through.
pub(crate) fn railing(from: impl Into<Vec3>, to: impl Into<Vec3>) -> Model {
    let (from, to, up) = (from.into(), to.into(), Vec3::Z * 1.0);
    let count = (from.distance(to) / 0.5).round();
    let balusters = (1..count as u8).map(|i| {
        sleeve(4, &[(0.04, -0.1), (0.04, 1.0)], OAK).moved(from.lerp(to, f32::from(i) / count))
    });
    let post = lathe(4, &[(0.1, -0.1), (0.1, 1.15), (0.0, 1.25)], TIMBER);
    let side = (to - from).cross(Vec3::Z).normalize() * 0.04;
    let plan = vec![from + side, to + side, to - side, from - side];
    let top = plan.iter().map(|&corner| corner + up).collect();
    balusters.sum::<Model>()
        + beam(from + up, to + up, 0.1, TIMBER)
        + post.clone().moved(from)
        + post.moved(to)
        + loft(&[plan, top], OAK).unseen()
}
