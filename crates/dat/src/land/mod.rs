//! The outdoors as the game derives it from a landblock's 81 points: the ground's shape, its
//! textures and its scenery. Physics and the renderer share this, so what is seen can be stood on.

mod blend;
mod scenery;

pub use blend::{Blend, Layer};
use glam::{Vec2, Vec3};
use portalspace_base::{CELL_SIZE, Landblock};
pub use scenery::{Placed, scenery};

use crate::{Plane, Region, Terrain, TerrainPoint};

/// Cells along a landblock's side. There is one more point than that.
pub const CELLS_PER_SIDE: usize = 8;
const POINTS_PER_SIDE: usize = CELLS_PER_SIDE + 1;
/// How far a road reaches from its centre line, in metres.
const ROAD_REACH: f32 = 5.0;

/// One landblock's ground, in its own coordinates.
///
/// Cells are numbered from 0 to 7 and points from 0 to 8, `x` eastwards and `y` northwards. A place
/// outside the landblock counts as part of the nearest cell.
#[derive(Clone, Debug)]
pub struct Ground {
    landblock: Landblock,
    points: [TerrainPoint; 81],
    heights: [f32; 81],
}

/// How many of a cell's corners are water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Water {
    None,
    Partly,
    Wholly,
}

impl Ground {
    pub fn new(landblock: Landblock, terrain: &Terrain, region: &Region) -> Self {
        let heights = terrain.heights.map(|index| region.heights[usize::from(index)]);
        Self { landblock, points: terrain.points, heights }
    }

    pub fn vertex(&self, x: usize, y: usize) -> Vec3 {
        Vec3::new(x as f32 * CELL_SIZE, y as f32 * CELL_SIZE, self.heights[x * POINTS_PER_SIDE + y])
    }

    pub fn point(&self, x: usize, y: usize) -> TerrainPoint {
        self.points[x * POINTS_PER_SIDE + y]
    }

    /// Whether the cell's two triangles meet along its south-west to north-east diagonal.
    pub fn splits_sw_to_ne(&self, x: usize, y: usize) -> bool {
        place_hash(self.on_map(x, y), 0x0CCA_C033, 0xAE64_70DB) >> 31 == 1
    }

    /// The cell's southern triangle and its northern, anticlockwise from above.
    pub fn triangles(&self, x: usize, y: usize) -> [[Vec3; 3]; 2] {
        let [sw, se, ne, nw] = corners(x, y).map(|(x, y)| self.vertex(x, y));
        if self.splits_sw_to_ne(x, y) {
            [[sw, se, ne], [sw, ne, nw]]
        } else {
            [[sw, se, nw], [ne, nw, se]]
        }
    }

    /// The plane of the triangle at `place`, with its normal upwards.
    pub fn plane_at(&self, place: Vec2) -> Plane {
        let (x, y, within) = locate(place);
        let northern = if self.splits_sw_to_ne(x, y) {
            within.y > within.x
        } else {
            within.x + within.y > CELL_SIZE
        };
        let [a, b, c] = self.triangles(x, y)[usize::from(northern)];
        let normal = (b - a).cross(c - a).normalize();
        Plane { normal, offset: -normal.dot(a) }
    }

    pub fn height_at(&self, place: Vec2) -> f32 {
        self.plane_at(place).height_at(place.x, place.y)
    }

    pub fn water(&self, x: usize, y: usize) -> Water {
        match self.corner_points(x, y).iter().filter(|point| point.is_water()).count() {
            0 => Water::None,
            4 => Water::Wholly,
            _ => Water::Partly,
        }
    }

    /// Whether this is open sea, which nothing may walk into.
    pub fn is_all_water(&self) -> bool {
        self.points.iter().all(|point| point.is_water())
    }

    /// How far below the drawn ground a body stands, in metres.
    pub fn water_depth(&self, place: Vec2) -> f32 {
        let (x, y, within) = locate(place);
        let nearer = |along: f32| usize::from(along >= CELL_SIZE / 2.0);
        match self.water(x, y) {
            Water::None => 0.0,
            Water::Wholly => 0.9,
            _ if self.point(x + nearer(within.x), y + nearer(within.y)).is_water() => 0.45,
            Water::Partly => 0.1,
        }
    }

    /// Roads run along the edges and diagonals that join road points, and round off at lone ones.
    pub fn is_road(&self, place: Vec2) -> bool {
        let (x, y, within) = locate(place);
        let [west, south] = within.to_array();
        let [east, north] = (CELL_SIZE - within).to_array();
        let distance = match self.corner_points(x, y).map(|point| point.road() != 0) {
            [false, false, false, false] => return false,
            [true, true, true, true] => return true,
            [true, false, false, false] => west + south,
            [false, true, false, false] => east + south,
            [false, false, true, false] => east + north,
            [false, false, false, true] => west + north,
            [true, false, true, false] => (west - south).abs(),
            [false, true, false, true] => (west - north).abs(),
            [sw, se, ne, nw] => {
                let edges =
                    [(sw && se, south), (se && ne, east), (ne && nw, north), (nw && sw, west)];
                edges.iter().filter(|edge| edge.0).fold(CELL_SIZE, |least, edge| least.min(edge.1))
            }
        };
        distance < ROAD_REACH
    }

    fn corner_points(&self, x: usize, y: usize) -> [TerrainPoint; 4] {
        corners(x, y).map(|(x, y)| self.point(x, y))
    }

    /// A point's column and row on the whole map.
    fn on_map(&self, x: usize, y: usize) -> [u32; 2] {
        let along = |block: u8, index| (usize::from(block) * CELLS_PER_SIDE + index) as u32;
        [along(self.landblock.x(), x), along(self.landblock.y(), y)]
    }
}

/// Anticlockwise from the south-west.
fn corners(x: usize, y: usize) -> [(usize, usize); 4] {
    [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
}

/// The cell that holds `place`, and the offset from its south-west corner.
fn locate(place: Vec2) -> (usize, usize, Vec2) {
    let [x, y] =
        place.to_array().map(|along| ((along / CELL_SIZE) as usize).min(CELLS_PER_SIDE - 1));
    (x, y, place - Vec2::new(x as f32, y as f32) * CELL_SIZE)
}

/// The game's dice for a point on the map. Each use has its own `cross` and `constant`.
fn place_hash([x, y]: [u32; 2], cross: u32, constant: u32) -> u32 {
    let terms = [(x * y, cross), (y, 0x6C1A_C587), (x, 0xBDE4_1C43)];
    terms
        .iter()
        .fold(constant, |sum, (value, factor)| sum.wrapping_add(value.wrapping_mul(*factor)))
}

/// A hash as a number from 0 up to 1. The game's factor is a little under 2^-32.
fn fraction(hash: u32) -> f64 {
    f64::from(hash) * 2.328_306_4e-10
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shore_is_shallower_away_from_its_wet_corner() {
        let mut terrain = Terrain::default();
        for point in [0, 1, 9, 10] {
            terrain.points[point] = TerrainPoint::new(0x10, 0, false);
        }
        let ground = Ground::new(Landblock(0), &terrain, &Region::default());
        let depths = [12.0, 35.0, 37.0, 60.0].map(|x| ground.water_depth(Vec2::new(x, 5.0)));
        assert_eq!(depths, [0.9, 0.45, 0.1, 0.0]);
    }
}
