//! The primitives that every model is put together from.

use std::f32::consts::TAU;

use glam::{Mat3, Quat, Vec2, Vec3, vec2, vec3};

use super::{
    model::{Corner, Face, Model, normal_of},
    noise::chance,
    paint::Paint,
};

/// Flat-shaded faces. A pattern lies on them at its natural size; a gradient runs bottom to top.
pub(crate) fn facets(outlines: impl IntoIterator<Item = Vec<Vec3>>, paint: Paint) -> Model {
    let face = |mut outline: Vec<Vec3>| {
        outline.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-5));
        if outline.len() > 1 && outline[0].abs_diff_eq(outline[outline.len() - 1], 1e-5) {
            outline.pop();
        }
        let normal = normal_of(&outline).try_normalize()?;
        let right = Vec3::Z.cross(normal).try_normalize().unwrap_or(Vec3::X);
        let down = right.cross(normal);
        let uv = |at: Vec3| vec2(at.dot(right), at.dot(down)) / paint.repeat().unwrap_or(1.0);
        let corners = outline.iter().map(|&at| Corner { at, normal, uv: uv(at) }).collect();
        Some(Face { corners, paint, two_sided: false })
    };
    let model =
        Model { faces: outlines.into_iter().filter_map(face).collect(), ..Model::default() };
    let (min, max) = model.bounds();
    // A level face gets the middle of the gradient.
    model.graded(min.z - 0.001, max.z + 0.001)
}

pub(crate) fn polygon<const N: usize>(outline: [[f32; 3]; N], paint: Paint) -> Model {
    facets([outline.map(Vec3::from).to_vec()], paint)
}

/// A skin over rings of equally many points, listed bottom to top and each counter-clockwise seen
/// from above. The ends stay open.
pub(crate) fn tube(rings: &[Vec<Vec3>], paint: Paint) -> Model {
    facets(bands(rings), paint)
}

/// A [`tube`] with both ends closed.
pub(crate) fn loft(rings: &[Vec<Vec3>], paint: Paint) -> Model {
    let bottom = rings[0].iter().rev().copied().collect();
    facets(bands(rings).chain([bottom, rings[rings.len() - 1].clone()]), paint)
}

fn bands(rings: &[Vec<Vec3>]) -> impl Iterator<Item = Vec<Vec3>> {
    rings.windows(2).flat_map(|pair| {
        let (low, high) = (&pair[0], &pair[1]);
        (0..low.len()).map(move |i| {
            let next = (i + 1) % low.len();
            vec![low[i], low[next], high[next], high[i]]
        })
    })
}

/// A level ellipse of points, with a flat side towards +Y.
pub(crate) fn ring(sides: u8, half_width: f32, half_depth: f32, y: f32, z: f32) -> Vec<Vec3> {
    let point = |i| {
        let (sin, cos) = (TAU * (f32::from(i) + 0.5) / f32::from(sides)).sin_cos();
        vec3(-sin * half_width, cos * half_depth + y, z)
    };
    (0..sides).map(point).collect()
}

fn rings(sides: u8, profile: &[(f32, f32)]) -> Vec<Vec<Vec3>> {
    profile.iter().map(|&(radius, z)| ring(sides, radius, radius, 0.0, z)).collect()
}

/// A closed, turned shape from `(radius, height)` pairs, bottom to top.
pub(crate) fn lathe(sides: u8, profile: &[(f32, f32)], paint: Paint) -> Model {
    loft(&rings(sides, profile), paint)
}

/// A [`lathe`] with open ends.
pub(crate) fn sleeve(sides: u8, profile: &[(f32, f32)], paint: Paint) -> Model {
    tube(&rings(sides, profile), paint)
}

/// A level disc, seen from above.
pub(crate) fn disc(sides: u8, radius: f32, paint: Paint) -> Model {
    facets([ring(sides, radius, radius, 0.0, 0.0)], paint)
}

/// A box between two opposite corners.
pub(crate) fn block(a: impl Into<Vec3>, b: impl Into<Vec3>, paint: Paint) -> Model {
    let (a, b) = (a.into(), b.into());
    let (min, max) = (a.min(b), a.max(b));
    let level = |z| {
        [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)]
            .map(|(x, y)| vec3(x, y, z))
            .to_vec()
    };
    loft(&[level(min.z), level(max.z)], paint)
}

/// A box that stands centred on the origin.
pub(crate) fn slab(width: f32, depth: f32, height: f32, paint: Paint) -> Model {
    block([-width / 2.0, -depth / 2.0, 0.0], [width / 2.0, depth / 2.0, height], paint)
}

/// A convex `(x, z)` outline, counter-clockwise seen from the south, drawn out along Y.
pub(crate) fn prism(outline: &[(f32, f32)], south: f32, north: f32, paint: Paint) -> Model {
    let end = |y| outline.iter().map(|&(x, z)| vec3(x, y, z)).collect();
    loft(&[end(north), end(south)], paint)
}

/// A square timber between two points.
pub(crate) fn beam(from: impl Into<Vec3>, to: impl Into<Vec3>, side: f32, paint: Paint) -> Model {
    between(from.into(), to.into(), |length| slab(side, side, length, paint))
}

/// A round, open-ended rod between two points, with a radius for each.
pub(crate) fn rod(
    from: impl Into<Vec3>,
    to: impl Into<Vec3>,
    [first, last]: [f32; 2],
    paint: Paint,
) -> Model {
    between(from.into(), to.into(), |length| sleeve(5, &[(first, 0.0), (last, length)], paint))
}

/// Lays an upright model of the right length from one point to another, with its X axis level.
fn between(from: Vec3, to: Vec3, upright: impl FnOnce(f32) -> Model) -> Model {
    let (along, length) = (to - from).normalize_and_length();
    let across = along.cross(Vec3::Z).try_normalize().unwrap_or(Vec3::X);
    let rotation = Quat::from_mat3(&Mat3::from_cols(across, along.cross(across), along));
    upright(length).rotated(rotation).moved(from)
}

/// A ball round the origin.
pub(crate) fn ball(sides: u8, radius: f32, paint: Paint) -> Model {
    let steps = sides / 2 + 1;
    let level = |i| {
        let (sin, cos) = (TAU / 2.0 * f32::from(i) / f32::from(steps)).sin_cos();
        (radius * sin.max(0.0), -radius * cos)
    };
    sleeve(sides, &(0..=steps).map(level).collect::<Vec<_>>(), paint)
}

/// An uneven ball of `4 * sides` triangles round the origin: a rock or a crown of leaves.
pub(crate) fn lump(sides: u8, radius: f32, seed: u32, paint: Paint) -> Model {
    let point = |level: i32, i: u8| {
        let i = i % sides;
        let wobble = |salt| chance(level, i32::from(i), seed * 3 + salt) - 0.5;
        let turn = f32::from(i) + 0.25 * level as f32 + 0.3 * wobble(0);
        let (sin, cos) = (TAU * turn / f32::from(sides)).sin_cos();
        let lift = 0.42 * level as f32 + 0.2 * wobble(1);
        vec3(0.9 * cos, 0.9 * sin, lift) * radius * (1.0 + 0.25 * wobble(2))
    };
    let pole = Vec3::Z * radius * 0.92;
    let triangles = (0..sides).flat_map(|i| {
        let (low, high) = ([point(-1, i), point(-1, i + 1)], [point(1, i), point(1, i + 1)]);
        [
            vec![-pole, low[1], low[0]],
            vec![low[0], low[1], high[0]],
            vec![low[1], high[1], high[0]],
            vec![high[0], high[1], pole],
        ]
    });
    facets(triangles, paint)
}

/// An upright picture centred on the origin, seen from the south.
pub(crate) fn panel(width: f32, height: f32, paint: Paint) -> Model {
    let (x, z) = (width / 2.0, height / 2.0);
    let sheet = polygon([[-x, 0.0, -z], [x, 0.0, -z], [x, 0.0, z], [-x, 0.0, z]], paint);
    if paint.is_graded() {
        return sheet;
    }
    sheet.mapped(|at| vec2(at.x / width, -at.z / height) + Vec2::splat(0.5))
}

/// A picture lying on the ground, its top to the north.
pub(crate) fn mat(width: f32, depth: f32, paint: Paint) -> Model {
    panel(width, depth, paint).tipped(90.0)
}
