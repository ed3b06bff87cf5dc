//! Repeatable randomness: hashes, smooth noise and cell patterns.

use glam::{IVec2, Vec2, ivec2, vec2};

/// A number from 0 up to 1 that depends only on the arguments.
pub(crate) fn chance(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9E37_79B1)
        ^ (y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_add(1).wrapping_mul(0xC2B2_AE3D);
    for shift in [15, 13, 16] {
        bits = (bits ^ bits >> shift).wrapping_mul(0x2C1B_3C6D);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// 0 up to `from`, 1 beyond `to`, and a smooth step between. `to` may be the lesser.
pub(crate) fn step(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Smooth noise from 0 to 1 with `cells` features across the unit square, which it tiles.
pub(crate) fn noise(at: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    let cells = IVec2::from(cells);
    let at = at * cells.as_vec2();
    let (home, within) = (at.floor().as_ivec2(), at - at.floor());
    let corner = |x, y| {
        let cell = (home + ivec2(x, y)).rem_euclid(cells);
        chance(cell.x, cell.y, seed)
    };
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * step(0.0, 1.0, within.x);
    let near = row(0);
    near + (row(1) - near) * step(0.0, 1.0, within.y)
}

/// Three octaves of [`noise`].
pub(crate) fn clouds(at: Vec2, cells: i32, seed: u32) -> f32 {
    let octave = |n: u32| noise(at, [cells << n; 2], seed + n);
    (4.0 * octave(0) + 2.0 * octave(1) + octave(2)) / 7.0
}

/// Where a point lies in a tiling of irregular stones.
pub(crate) struct Pebble {
    /// A number from 0 to 1, the same all over one stone.
    pub tone: f32,
    /// The distance to the stone's edge, in stones.
    pub margin: f32,
    /// From the stone's middle to the point, in stones.
    pub offset: Vec2,
}

/// Irregular stones, `cells` across the unit square, which they tile.
pub(crate) fn pebbles(at: Vec2, cells: i32, seed: u32) -> Pebble {
    let at = at * cells as f32;
    let mut nearest = Pebble { tone: 0.0, margin: 0.0, offset: Vec2::splat(9.0) };
    let mut second = f32::MAX;
    for i in 0..9 {
        let cell = at.floor().as_ivec2() + ivec2(i % 3 - 1, i / 3 - 1);
        let roll =
            |salt| chance(cell.x.rem_euclid(cells), cell.y.rem_euclid(cells), seed * 3 + salt);
        let offset = at - cell.as_vec2() - (vec2(roll(0), roll(1)) * 0.7 + 0.15);
        second = second.min(offset.length().max(nearest.offset.length()));
        if offset.length() < nearest.offset.length() {
            nearest = Pebble { tone: roll(2), margin: 0.0, offset };
        }
    }
    Pebble { margin: (second - nearest.offset.length()) / 2.0, ..nearest }
}

/// The distance from a point to a line segment.
pub(crate) fn distance_to_line(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_squared();
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
