//! Reads the terrain under a tile into a grid, and blends between its points.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, ivec2, vec2};
use portalspace_base::{CELL_SIZE, LANDBLOCK_SIZE};
use portalspace_dat::{
    Library, Missing, Region, Terrain,
    land::{CELLS_PER_SIDE, Ground},
};

use super::{Tile, landblock_at};

/// The most landblocks that are read along a tile's side, not counting its margin.
const MAX_LANDBLOCKS: f32 = 16.0;
/// No more records are asked for while this many are awaited, since walking needs some too.
pub(super) const MAX_AWAITED: usize = 48;
/// Roads have their true shape at this many metres a pixel, or fewer.
const SHAPED_ROADS: f32 = 6.0;
const CELLS: i32 = CELLS_PER_SIDE as i32;

pub(super) struct Survey {
    /// Metres between the grid's points.
    pub spacing: f32,
    /// The place of its first point.
    origin: Vec2,
    side: i32,
    /// Row by row, from the south.
    spots: Vec<Spot>,
    grounds: HashMap<IVec2, Ground>,
}

/// What the ground is like somewhere. In the grid, each value is weighted by how much of it there is.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    /// How much of it the files have.
    known: f32,
    pub height: f32,
    /// Metres of rise for a metre east and north.
    pub slope: Vec2,
    pub land: Vec3,
    pub water: Vec3,
    pub wetness: f32,
    pub road: f32,
}

impl Survey {
    pub(super) fn of(tile: Tile, region: &Region, library: &Library) -> Option<Self> {
        let stride = (tile.span() / LANDBLOCK_SIZE / MAX_LANDBLOCKS).max(1.0) as i32;
        // A point stands for a cell, or for a whole landblock where some are skipped.
        let spacing = if stride == 1 { CELL_SIZE } else { LANDBLOCK_SIZE * stride as f32 };
        let first = (tile.corner() / spacing).as_ivec2() - 1;
        let side = (tile.span() / spacing) as i32 + 3;
        let points = (0..side * side).map(|index| first + ivec2(index % side, index / side));
        let holder = |point: IVec2| match stride {
            1 => point.div_euclid(IVec2::splat(CELLS)),
            _ => point * stride,
        };

        let [low, high] = [first, first + side - 1].map(holder);
        let along = |low: i32, high: i32| (low..=high).step_by(stride as usize);
        let (mut grounds, mut whole) = (HashMap::new(), true);
        for index in
            along(low.x, high.x).flat_map(|x| along(low.y, high.y).map(move |y| ivec2(x, y)))
        {
            let Some(landblock) = landblock_at(index) else { continue };
            if library.pending() >= MAX_AWAITED {
                return None;
            }
            match library.get::<Terrain>(landblock) {
                Ok(terrain) => _ = grounds.insert(index, Ground::new(landblock, &terrain, region)),
                Err(why) => whole &= why != Missing::Pending,
            }
        }
        if !whole {
            return None;
        }

        let spots = points.map(|point| match (grounds.get(&holder(point)), stride) {
            (None, _) => Spot::default(),
            (Some(ground), 1) => Spot::at(ground, point.rem_euclid(IVec2::splat(CELLS)), region),
            (Some(ground), _) => (0..CELLS * CELLS).fold(Spot::default(), |sum, cell| {
                let spot = Spot::at(ground, ivec2(cell / CELLS, cell % CELLS), region);
                sum.plus(&spot, 1.0 / (CELLS * CELLS) as f32)
            }),
        });
        let spots = spots.collect();
        let origin =
            first.as_vec2() * spacing + if stride == 1 { 0.0 } else { LANDBLOCK_SIZE / 2.0 };
        let mut survey = Self { spacing, origin, side, spots, grounds };
        survey.find_slopes();
        Some(survey)
    }

    fn find_slopes(&mut self) {
        // Hills would vanish between points that are far apart.
        let boost = (self.spacing / CELL_SIZE).sqrt();
        for index in 0..self.side * self.side {
            let point = ivec2(index % self.side, index / self.side);
            let own = self.spots[index as usize];
            let height =
                |at| self.get(at).filter(|it| it.known > 0.0).map_or(own.height, |it| it.height);
            let rise = [IVec2::X, IVec2::Y].map(|way| height(point + way) - height(point - way));
            self.spots[index as usize].slope =
                Vec2::from(rise) * own.known * boost / (2.0 * self.spacing);
        }
    }

    fn get(&self, point: IVec2) -> Option<&Spot> {
        let inside = point.min_element() >= 0 && point.max_element() < self.side;
        inside.then(|| &self.spots[(point.y * self.side + point.x) as usize])
    }

    /// `None` where the files have no terrain.
    pub(super) fn spot(&self, place: Vec2) -> Option<Spot> {
        let at = (place - self.origin) / self.spacing;
        let mut sum = Spot::default();
        for corner in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let point = at.as_ivec2() + corner;
            sum =
                sum.plus(self.get(point)?, (1.0 - (at - point.as_vec2()).abs()).element_product());
        }
        let mean = (sum.known >= 0.5).then(|| Spot::default().plus(&sum, 1.0 / sum.known))?;
        Some(Spot {
            land: mean.land / (1.0 - mean.wetness).max(1e-4),
            water: mean.water / mean.wetness.max(1e-4),
            ..mean
        })
    }

    /// How much of a pixel, `step` metres wide, is road. `blended` is the grid's own answer.
    pub(super) fn road(&self, place: Vec2, step: f32, blended: f32) -> f32 {
        if step > SHAPED_ROADS || blended == 0.0 {
            return blended * 0.8;
        }
        let index = (place / LANDBLOCK_SIZE).as_ivec2();
        let Some(ground) = self.grounds.get(&index) else { return 0.0 };
        let within = place - index.as_vec2() * LANDBLOCK_SIZE;
        let taps = [vec2(0.1, 0.35), vec2(0.35, -0.1), vec2(-0.1, -0.35), vec2(-0.35, 0.1)];
        taps.iter().filter(|&&tap| ground.is_road(within + tap * step)).count() as f32 / 4.0
    }
}

impl Spot {
    fn at(ground: &Ground, point: IVec2, region: &Region) -> Self {
        let (x, y) = (point.x as usize, point.y as usize);
        let point = ground.point(x, y);
        let colour = region.terrain_kinds.get(usize::from(point.kind())).map(|it| it.map_colour);
        let colour = colour
            .map_or(Vec3::ZERO, |it| Vec3::new(it.red.into(), it.green.into(), it.blue.into()));
        let wetness = f32::from(point.is_water());
        Self {
            known: 1.0,
            height: ground.vertex(x, y).z,
            slope: Vec2::ZERO,
            land: colour * (1.0 - wetness),
            water: colour * wetness,
            wetness,
            road: f32::from(point.road() != 0),
        }
    }

    fn plus(self, other: &Self, weight: f32) -> Self {
        Self {
            known: self.known + other.known * weight,
            height: self.height + other.height * weight,
            slope: self.slope + other.slope * weight,
            land: self.land + other.land * weight,
            water: self.water + other.water * weight,
            wetness: self.wetness + other.wetness * weight,
            road: self.road + other.road * weight,
        }
    }
}
