//! The map, painted from the terrain a tile at a time. Places are in metres from the world's
//! south-west corner.
//!
//! The world has 65,025 landblocks, so a tile reads at most 18 x 18 of them: one that spans more
//! takes every second or fourth.

mod coordinates;
mod dungeon;
mod roofs;
mod survey;

use glam::{IVec2, Vec2, Vec3, vec2};
use portalspace_base::{LANDBLOCK_SIZE, Landblock, SharedSort};
use portalspace_dat::{Library, Missing, Region};

use self::survey::Survey;
pub use self::{coordinates::Coordinates, dungeon::DungeonPlan};

/// The side of a tile at level 0, in metres. Each level doubles it.
const SMALLEST_SPAN: f32 = 48.0;
/// Buildings and contours are drawn at this many metres a pixel, or fewer.
const DETAILED: f32 = 3.0;
/// Metres of height between contours.
const CONTOUR: f32 = 10.0;
/// The map is lit from the north-west.
const TO_SUN: Vec3 = Vec3::new(-0.5, 0.5, std::f32::consts::FRAC_1_SQRT_2);
const ROAD: Vec3 = Vec3::new(226.0, 204.0, 158.0);
/// The ground's colours are mixed with a little of this, so that marks stand out on them.
const PAPER: Vec3 = Vec3::new(222.0, 208.0, 170.0);

/// A square of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    level: u8,
    /// Its column and row among the tiles of its level.
    index: IVec2,
}

impl Tile {
    /// Pixels along a side.
    pub const SIDE: usize = 128;
    /// Four tiles of this level span the world.
    pub const TOP_LEVEL: u8 = 8;
    /// The world's side, in metres.
    pub const WORLD: f32 = 255.0 * LANDBLOCK_SIZE;

    /// Those that come within `reach` metres of `centre` along both axes, nearest first.
    pub fn around(level: u8, centre: Vec2, reach: f32) -> Vec<Self> {
        let level = level.min(Self::TOP_LEVEL);
        let span = Self::span_at(level);
        let [low, high] = [centre - reach, centre + reach]
            .map(|edge| (edge.clamp(Vec2::ZERO, Vec2::splat(Self::WORLD)) / span).as_ivec2());
        let mut tiles: Vec<_> = (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).map(move |y| Self { level, index: IVec2::new(x, y) }))
            .collect();
        tiles.shared_sort_by_key(|tile| (tile.corner() + span / 2.0).distance(centre) as u32);
        tiles
    }

    /// The side of a level's tiles, in metres.
    pub fn span_at(level: u8) -> f32 {
        SMALLEST_SPAN * 2f32.powi(level.into())
    }

    pub fn span(self) -> f32 {
        Self::span_at(self.level)
    }

    /// The south-west one.
    pub fn corner(self) -> Vec2 {
        self.index.as_vec2() * self.span()
    }

    /// The tile of the next level that holds this one.
    pub fn parent(self) -> Option<Self> {
        (self.level < Self::TOP_LEVEL)
            .then(|| Self { level: self.level + 1, index: self.index / 2 })
    }

    /// RGBA, from the north-west corner, and clear where there is no land. `None` until the
    /// records have come: each call asks for a few more.
    pub fn paint(self, library: &Library) -> Option<Vec<u8>> {
        let mut pixels = vec![[0; 4]; Self::SIDE.pow(2)];
        let region = match library.get::<Region>(()) {
            Err(Missing::Pending) => return None,
            Err(_) => return Some(pixels.into_flattened()),
            Ok(region) => region,
        };
        let survey = Survey::of(self, &region, library)?;
        let step = self.metres_a_pixel();
        let roofs = if step <= DETAILED { roofs::of(self, library)? } else { Vec::new() };
        for (index, pixel) in pixels.iter_mut().enumerate() {
            let place = self.place_of(index % Self::SIDE, index / Self::SIDE);
            *pixel = ground_colour(&survey, place, step).map_or([0; 4], opaque);
        }
        roofs::draw(&roofs, self, &mut pixels);
        Some(pixels.into_flattened())
    }

    fn metres_a_pixel(self) -> f32 {
        self.span() / Self::SIDE as f32
    }

    /// The middle of a pixel.
    fn place_of(self, column: usize, row: usize) -> Vec2 {
        let from_corner = vec2(column as f32 + 0.5, (Self::SIDE - row) as f32 - 0.5);
        self.corner() + from_corner * self.metres_a_pixel()
    }
}

pub(crate) fn corner_of(landblock: Landblock) -> Vec2 {
    Landblock(0).offset_to(landblock).truncate()
}

/// The landblock in a column and row, if the world has one there.
fn landblock_at(index: IVec2) -> Option<Landblock> {
    Landblock(0).neighbour(index.x, index.y)
}

/// `step` is the metres between pixels.
fn ground_colour(survey: &Survey, place: Vec2, step: f32) -> Option<Vec3> {
    let spot = survey.spot(place)?;
    let mut land = spot.land.lerp(PAPER, 0.22);
    if step <= DETAILED {
        let rise = spot.slope.length() * step;
        // Level ground at just a contour's height would be all line.
        let off_line = ((spot.height + 0.25) / CONTOUR).fract() - 0.5;
        let pixels_from_line = (0.5 - off_line.abs()) * CONTOUR / rise.max(1e-3);
        land *= 1.0 - 0.13 * (1.0 - pixels_from_line).max(0.0);
    }
    land = land.lerp(ROAD, survey.road(place, step, spot.road));
    let lit = land * light((-spot.slope * 1.4).extend(1.0).normalize());
    // The shore is a pixel wide, where half of the ground is water.
    let wet = (0.5 + (spot.wetness - 0.5) * survey.spacing / step).clamp(0.0, 1.0);
    Some(lit.lerp(spot.water * (0.72 + 0.28 * wet), wet))
}

/// 1 for level ground.
fn light(normal: Vec3) -> f32 {
    1.0 + 0.62 * (normal.dot(TO_SUN) - TO_SUN.z)
}

fn opaque(colour: Vec3) -> [u8; 4] {
    [colour.x as u8, colour.y as u8, colour.z as u8, u8::MAX]
}
