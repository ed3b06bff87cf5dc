//! Things found out of doors in the village.

use glam::{Vec2, Vec3};

use super::{
    furniture::{barrel, bottle, lantern, loaf, sack},
    house::roof,
};
use crate::{
    art::*,
    kit::{Paint::Tint, *},
};

/// A shadow for level ground.
pub(crate) fn shadow(width: f32) -> Model {
    mat(width, width, ROUND_SHADOW).at(0.0, 0.0, 0.04)
}

pub(crate) fn well() -> Model {
    let wall = sleeve(10, &[(1.05, 0.0), (1.0, 0.75)], MASONRY);
    let coping =
        sleeve(10, &[(1.0, 0.75), (1.1, 0.75), (1.1, 0.9), (0.75, 0.9), (0.75, 0.4)], ROCK);
    let posts = beam([0.9, 0.0, 0.9], [0.9, 0.0, 2.6], 0.16, TIMBER).paired();
    let winch = rod([-1.15, 0.0, 1.75], [1.15, 0.0, 1.75], [0.08; 2], OAK)
        + rod([0.0, -0.06, 1.35], [0.0, -0.06, 1.75], [0.015; 2], STRAW);
    let bucket = lathe(7, &[(0.14, 1.08), (0.18, 1.36)], OAK).at(0.0, -0.06, 0.0);
    let cover = roof(2.6, 1.3, 3.4, RED_TILES).scaled(0.55).facing(90.0).at(0.0, 0.0, 2.25);
    wall + coping
        + posts
        + winch
        + bucket
        + cover
        + disc(10, 0.8, Tint(0x2F6076)).at(0.0, 0.0, 0.5)
        + shadow(3.8)
        + lathe(8, &[(1.1, -0.2), (1.1, 2.6)], ROCK).unseen()
}

pub(crate) fn lamp_post() -> Model {
    let post = sleeve(6, &[(0.2, 0.0), (0.17, 0.3), (0.07, 0.45), (0.05, 2.7)], IRON);
    post + lantern(8.0).at(0.0, 0.0, 2.92) + shadow(1.1) + slab(0.24, 0.24, 2.7, IRON).unseen()
}

/// A rail fence along a path of level ground.
pub(crate) fn fence(path: &[[f32; 2]]) -> Model {
    let mut fence = Model::default();
    let post = |at: Vec3| {
        let lean = 8.0 * chance(at.x as i32, at.y as i32, 15) - 4.0;
        sleeve(4, &[(0.1, -0.3), (0.1, 1.08), (0.0, 1.2)], BARK).leaned(lean).moved(at)
    };
    for pair in path.windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|at| Vec2::from(at).extend(0.0));
        let count = (from.distance(to) / 2.2).round().max(1.0);
        fence += (0..count as u8).map(|i| post(from.lerp(to, f32::from(i) / count))).sum();
        for height in [0.45, 0.9] {
            fence += beam(from + Vec3::Z * height, to + Vec3::Z * height, 0.09, OAK);
        }
        fence += beam(from, to, 0.16, OAK).stretched(1.0, 1.0, 13.0).unseen();
    }
    fence + post(Vec2::from(path[path.len() - 1]).extend(0.0))
}

/// A market stall under a striped awning.
pub(crate) fn stall() -> Model {
    let counter =
        slab(2.6, 0.9, 0.85, PLANKS).boxed() + slab(2.8, 1.05, 0.07, OAK).at(0.0, 0.0, 0.85);
    let poles = beam([1.35, -0.5, 0.0], [1.35, -0.5, 2.35], 0.09, TIMBER)
        + beam([1.35, 1.0, 0.0], [1.35, 1.0, 2.85], 0.09, TIMBER);
    let produce = |x: f32, paint| {
        let fruit = (0..5).map(|i| {
            lump(4, 0.1, i, paint).moved(
                (Vec2::from_angle(2.4 * i as f32) * 0.09 * (i as f32).sqrt())
                    .extend(0.19 - 0.015 * i as f32),
            )
        });
        (sleeve(7, &[(0.24, 0.0), (0.32, 0.15), (0.0, 0.1)], STRAW) + fruit.sum())
            .at(x, -0.08, 0.92)
    };
    let wares = produce(-0.95, RED)
        + produce(-0.25, ORANGE)
        + loaf().at(0.4, -0.2, 0.92)
        + bottle(BLUE).at(0.85, 0.1, 0.92)
        + bottle(RED).at(1.08, -0.12, 0.92);
    counter
        + poles.paired()
        + awning(3.0, 2.0).at(0.0, 1.1, 2.9)
        + wares
        + sack().at(1.75, -0.1, 0.0)
        + shadow(4.6)
}

/// Striped cloth that slopes down southwards from the X axis.
pub(crate) fn awning(width: f32, depth: f32) -> Model {
    let (x, z) = (width / 2.0, -0.32 * depth);
    let slope = polygon([[-x, -depth, z], [x, -depth, z], [x, 0.0, 0.0], [-x, 0.0, 0.0]], STRIPES);
    let scallops = (0..(width * 4.0) as u8).map(|i| {
        let west = 0.25 * f32::from(i) - x;
        let points = [(0.0, 0.0), (0.0, -0.14), (0.125, -0.24), (0.25, -0.14), (0.25, 0.0)];
        polygon(points.map(|(dx, dz)| [west + dx, -depth, z + dz]), STRIPES)
    });
    (slope + scallops.sum()).two_sided()
}

pub(crate) fn cart() -> Model {
    let rim = sleeve(
        10,
        &[(0.44, -0.05), (0.56, -0.05), (0.56, 0.05), (0.44, 0.05), (0.44, -0.05)],
        TIMBER,
    );
    let spokes = (0..3u8)
        .map(|i| beam([-0.46, 0.0, 0.0], [0.46, 0.0, 0.0], 0.06, OAK).facing(60.0 * f32::from(i)));
    let wheel = (rim + spokes.sum()).leaned(90.0).at(0.82, 0.0, 0.0);
    let shaft = beam([0.5, -1.0, 0.12], [0.42, -2.5, 0.12], 0.08, TIMBER);
    let load = lump(6, 0.85, 16, STRAW).stretched(0.85, 1.3, 0.6).at(0.0, 0.0, 0.7);
    let body =
        (slab(1.45, 2.2, 0.55, PLANKS).at(0.0, 0.0, 0.08) + shaft.paired() + load).tipped(-14.0);
    (body + wheel.paired()).at(0.0, 0.0, 0.54) + slab(1.7, 2.2, 1.4, OAK).unseen() + shadow(3.8)
}

pub(crate) fn haystack() -> Model {
    sleeve(8, &[(1.25, -0.2), (1.4, 0.8), (0.95, 1.8), (0.0, 2.5)], THATCH)
        + rod([0.0, 0.0, 2.3], [0.05, 0.0, 3.0], [0.04; 2], TIMBER)
        + lathe(6, &[(1.3, -0.2), (1.3, 2.0)], OAK).unseen()
        + shadow(4.4)
}

/// Dug earth with rows of cabbages and pumpkins.
pub(crate) fn vegetable_patch(rows: u8, length: u8) -> Model {
    let row = |row: u8| {
        let ridge = prism(
            &[(-0.5, 0.0), (0.5, 0.0), (0.2, 0.14), (-0.2, 0.14)],
            -0.6,
            f32::from(length) - 0.4,
            Tint(0x6E5136),
        );
        let crop = (0..length).map(|i| {
            let size = 0.22 + 0.12 * chance(i.into(), row.into(), 17);
            let paint = if row % 3 == 1 { ORANGE } else { Tint(0x8DB866) };
            lump(4, size, i.into(), paint).stretched(1.1, 1.1, 0.8).at(0.0, f32::from(i), 0.26)
        });
        (ridge + crop.sum()).at(1.1 * f32::from(row), 0.0, 0.0)
    };
    (0..rows).map(row).sum()
}

pub(crate) fn bench() -> Model {
    slab(1.7, 0.42, 0.08, OAK).at(0.0, 0.0, 0.42).graded(0.0, 0.7)
        + slab(0.1, 0.36, 0.42, TIMBER).at(0.65, 0.0, 0.0).paired()
}

pub(crate) fn woodpile() -> Model {
    let log =
        |(x, z): (f32, f32)| lathe(6, &[(0.17, -0.5), (0.17, 0.5)], OAK).tipped(90.0).at(x, 0.0, z);
    let places = [
        (-0.5, 0.15),
        (-0.17, 0.15),
        (0.17, 0.15),
        (0.5, 0.15),
        (-0.33, 0.43),
        (0.0, 0.43),
        (0.33, 0.43),
        (-0.15, 0.71),
    ];
    places.map(log).into_iter().sum::<Model>().boxed()
}

/// A post with an arm for each of some compass headings.
pub(crate) fn signpost(headings: &[f32]) -> Model {
    let arm = prism(
        &[(-0.15, -0.12), (0.75, -0.12), (0.95, 0.0), (0.75, 0.12), (-0.15, 0.12)],
        -0.1,
        -0.06,
        LINEN,
    );
    let arms = headings.iter().zip(0u8..).map(|(heading, i)| {
        arm.clone().facing(heading - 90.0).at(0.0, 0.0, 2.1 - 0.3 * f32::from(i))
    });
    slab(0.14, 0.14, 2.4, TIMBER).solid() + arms.sum() + shadow(1.0)
}

/// A sagging string of pennants.
pub(crate) fn bunting(from: impl Into<Vec3>, to: impl Into<Vec3>) -> Model {
    let (from, to) = (from.into(), to.into());
    let count = (from.distance(to) / 0.5).round();
    let point = |i: f32| from.lerp(to, i / count) - Vec3::Z * 2.0 * (i / count) * (1.0 - i / count);
    let pennant = |i: u8| {
        let (near, far, next) =
            (point(f32::from(i)), point(f32::from(i) + 0.75), point(f32::from(i) + 1.0));
        let string = vec![near, next, next + Vec3::Z * 0.02, near + Vec3::Z * 0.02];
        let cloth = vec![near, near.midpoint(far) - Vec3::Z * 0.4, far];
        facets([cloth], [RED, LINEN, TEAL, GOLD][usize::from(i % 4)]) + facets([string], TIMBER)
    };
    (0..count as u8).map(pennant).sum::<Model>().two_sided()
}

/// A plank walk that runs north from the origin, low enough to step on to.
pub(crate) fn jetty(length: f32) -> Model {
    let pile = |y| lathe(5, &[(0.11, -1.5), (0.11, 0.75)], BARK).at(0.95, y, 0.0).paired();
    block([-0.9, 0.0, 0.1], [0.9, length, 0.25], PLANKS).solid()
        + [0.3, length / 2.0, length - 0.2].map(pile).into_iter().sum()
        + barrel().scaled(0.8).at(0.45, length - 1.0, 0.25)
}

pub(crate) fn rowing_boat() -> Model {
    let plan = |scale: f32, z| {
        let outline = [
            (0.0, 1.8),
            (-0.55, 0.9),
            (-0.65, -0.3),
            (-0.42, -1.4),
            (0.42, -1.4),
            (0.65, -0.3),
            (0.55, 0.9),
        ];
        outline.map(|(x, y)| Vec3::new(x * scale, y * scale.sqrt(), z)).to_vec()
    };
    tube(&[plan(0.6, -0.1), plan(1.0, 0.42)], TEAL)
        + tube(&[plan(1.0, 0.42), plan(0.88, 0.42), plan(0.6, 0.06), plan(0.0, 0.06)], OAK)
        + slab(1.05, 0.3, 0.05, TIMBER).at(0.0, -0.2, 0.28)
}

/// The height of a windmill's axle.
pub(crate) const AXLE: Vec3 = Vec3::new(0.0, -3.3, 10.2);

pub(crate) fn windmill_tower() -> Model {
    let window = panel(0.7, 1.0, LIT_WINDOW).tipped(7.0).at(0.0, -2.6, 6.2);
    sleeve(8, &[(3.7, -3.0), (3.3, 2.0)], MASONRY)
        + sleeve(8, &[(3.4, 2.0), (3.45, 2.2), (3.25, 2.25)], TIMBER)
        + sleeve(8, &[(3.25, 2.2), (2.35, 9.4)], PLASTER)
        + lathe(8, &[(2.9, 9.2), (2.1, 11.2), (0.0, 12.8)], RED_TILES)
        + rod([0.0, -1.5, AXLE.z], AXLE, [0.25; 2], TIMBER)
        + block([-0.6, -3.35, -1.0], [0.6, -2.8, 1.95], TEAL)
        + window.ringed(4)
        + lathe(8, &[(3.5, -3.0), (3.5, 9.0)], ROCK).unseen()
}

/// Four sails round the Y axis.
pub(crate) fn windmill_sails() -> Model {
    let bars = (0..4u8).map(|i| {
        block([0.0, -0.06, 0.0], [1.7, 0.02, 0.09], TIMBER).at(0.0, 0.0, 1.7 + 1.7 * f32::from(i))
    });
    let sail = beam([0.0, 0.0, 0.0], [0.0, 0.0, 7.1], 0.2, TIMBER)
        + panel(1.5, 5.1, LINEN).at(0.85, 0.0, 4.3).two_sided()
        + bars.sum();
    (0..4u8).map(|i| sail.clone().leaned(90.0 * f32::from(i))).sum::<Model>() + ball(5, 0.45, IRON)
}
