//! The lie of the land. Terrain is a grid of points 24 m apart, counted here from the south-west
//! corner of the village's landblock.

use glam::{IVec2, Vec2, ivec2, vec2};
use portalspace_base::CELL_SIZE;

use crate::{
    art::ground::Ground,
    kit::{clouds, noise, step},
};

/// How many landblocks lie on each side of the village's.
pub(super) const REACH: i32 = 4;

/// The heights of the level places, in metres.
pub(crate) const VILLAGE_LEVEL: f32 = 20.0;
pub(crate) const CAMP_LEVEL: f32 = 21.0;
pub(crate) const KNOLL_LEVEL: f32 = 25.0;
pub(crate) const MILL_LEVEL: f32 = 30.0;

/// Level rectangles of points, from south-west to north-east.
const TERRACES: [(IVec2, IVec2, f32); 5] = [
    (ivec2(2, 1), ivec2(5, 4), VILLAGE_LEVEL),
    // The pond.
    (ivec2(0, 2), ivec2(3, 5), VILLAGE_LEVEL),
    (ivec2(6, 2), ivec2(8, 4), CAMP_LEVEL),
    (ivec2(5, 5), ivec2(6, 6), KNOLL_LEVEL),
    (ivec2(1, 7), ivec2(2, 8), MILL_LEVEL),
];
const POND: [IVec2; 3] = [ivec2(1, 3), ivec2(1, 4), ivec2(2, 4)];
const CAMP: IVec2 = ivec2(7, 3);
/// The high street, which ends at the camp; the lane to the portal; and the way south.
const ROADS: [&[[i32; 2]]; 3] = [
    &[
        [-4, 0],
        [-3, 1],
        [-2, 1],
        [-1, 1],
        [0, 1],
        [1, 1],
        [2, 2],
        [3, 2],
        [4, 2],
        [5, 2],
        [6, 2],
        [7, 3],
    ],
    &[[4, 3], [4, 4], [5, 5]],
    &[[4, 1], [4, 0], [5, -1], [5, -2], [5, -3], [6, -4]],
];

/// What grows round a point.
#[derive(Clone, Copy)]
pub(super) enum Cover {
    Bare,
    Meadow,
    Wood,
    Pines,
    Scree,
    /// As bare, but it sounds of water.
    Pond,
}

impl Cover {
    pub(super) const ALL: [Self; 6] =
        [Self::Bare, Self::Meadow, Self::Wood, Self::Pines, Self::Scree, Self::Pond];
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub height: u8,
    pub ground: Ground,
    pub cover: Cover,
    pub road: bool,
}

/// The region's table of heights: half-metre steps in the valley, and coarser ones in the hills.
pub(super) fn height_of(index: u8) -> f32 {
    0.5 * f32::from(index) + 1.5 * f32::from(index.saturating_sub(120))
}

pub(super) fn point(at: IVec2) -> Point {
    let metres = height(at);
    let slope =
        [IVec2::X, IVec2::Y].map(|way| (height(at + way) - height(at - way)) / (2.0 * CELL_SIZE));
    let slope = Vec2::from(slope).length();
    let patch = |seed| noise(spread(at), [22, 22], seed);
    let altitude = metres + 24.0 * patch(1);
    let (ground, cover) = if POND.contains(&at) {
        (Ground::Pond, Cover::Pond)
    } else if at == CAMP {
        (Ground::Dirt, Cover::Bare)
    } else if from_terraces(at) == 0.0 {
        (if patch(2) < 0.6 { Ground::Lawn } else { Ground::Meadow }, Cover::Bare)
    } else if altitude > 165.0 {
        (Ground::Snow, Cover::Bare)
    } else if altitude > 115.0 || slope > 0.7 {
        (Ground::Rock, Cover::Scree)
    } else if altitude > 62.0 {
        if patch(3) < 0.55 { (Ground::Forest, Cover::Pines) } else { (Ground::Heath, Cover::Scree) }
    } else if patch(4) < 0.52 {
        (Ground::Forest, Cover::Wood)
    } else {
        (Ground::Meadow, Cover::Meadow)
    };
    let height = (0..=u8::MAX).find(|&index| height_of(index) >= metres).unwrap_or(u8::MAX);
    Point { height, ground, cover, road: ROADS.iter().any(|road| road.contains(&at.to_array())) }
}

fn height(at: IVec2) -> f32 {
    if let Some(terrace) = TERRACES.iter().find(|(min, max, _)| at.clamp(*min, *max) == at) {
        return terrace.2;
    }
    let away = ((at.as_vec2() - vec2(4.0, 3.5)) * vec2(0.85, 1.0)).length() * CELL_SIZE;
    let hillocks =
        (1.0 + 15.0 * noise(spread(at), [26, 26], 5)) * step(-0.4, 3.0, from_terraces(at));
    let ridges = 1.0 - (2.0 * clouds(spread(at), 8, 6) - 1.0).abs();
    let mountains = step(90.0, 560.0, away)
        * step(900.0, 620.0, away)
        * (45.0 + 150.0 * ridges * ridges * ridges);
    // Out of sight behind them, a cliff too steep to climb ends the world.
    let edge = at.min_element() == -8 * REACH || at.max_element() == 8 * (REACH + 1);
    VILLAGE_LEVEL + hillocks + mountains + if edge { 48.0 } else { 0.0 }
}

/// In points.
fn from_terraces(at: IVec2) -> f32 {
    TERRACES
        .iter()
        .map(|(min, max, _)| (at - at.clamp(*min, *max)).as_vec2().length())
        .fold(f32::MAX, f32::min)
}

/// A point's place in a unit square that covers the world.
fn spread(at: IVec2) -> Vec2 {
    at.as_vec2() / (8 * (2 * REACH + 1)) as f32
}
