//! A landblock's ground as 64 quads, split as collision splits them. `terrain.wgsl` unpacks them.

use std::ops::Range;

use glam::Vec3;
use portalspace_base::{CELL_SIZE, Landblock};
use portalspace_dat::{
    self as dat,
    land::{CELLS_PER_SIDE, Ground, Layer},
};
use serde::{Deserialize, Serialize};

use super::{Builder, mesh::pack_normal, model::enclose, region::Layers};

/// A cluster is a patch of two cells by two. Patches are numbered `x * 4 + y`.
const PATCHES_A_SIDE: usize = CELLS_PER_SIDE / 2;
/// Anticlockwise from the south-west.
const CORNERS: [(usize, usize); 4] = [(0, 0), (1, 0), (1, 1), (0, 1)];

#[derive(Serialize, Deserialize)]
pub(crate) struct Terrain {
    /// Its place in the vertex table, set on upload.
    pub clusters: Range<u32>,
    /// A sphere round each patch.
    pub patches: Vec<(Vec3, f32)>,
    /// A sphere round those.
    pub bounds: (Vec3, f32),
    /// A bit for each of the region's grounds that it shows.
    pub grounds: u64,
}

impl Builder<'_> {
    pub(super) fn terrain(&mut self, landblock: Landblock) -> Option<Terrain> {
        let region = self.library.get::<dat::Region>(()).ok()?;
        let ground = Ground::new(landblock, &*self.seek::<dat::Terrain>(landblock)?, &region);
        let neighbours = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(east, north)| {
            let next = landblock.neighbour(east, north)?;
            Some(Ground::new(next, &*self.library.get::<dat::Terrain>(next).ok()?, &region))
        });
        let layers = Layers::of(&region.ground);
        let (mut patches, mut grounds) = (Vec::new(), 0);
        for patch in 0..PATCHES_A_SIDE.pow(2) {
            let cells = CORNERS
                .map(|(x, y)| (patch / PATCHES_A_SIDE * 2 + x, patch % PATCHES_A_SIDE * 2 + y));
            for (x, y) in cells {
                let blend = ground.blend(x, y, &region.ground);
                let paint = paint(&blend, &layers);
                let over = blend.overlays.iter().chain(&blend.roads).map(|layer| &layer.texture);
                for texture in over.chain([&blend.base]) {
                    grounds |= 1 << layers.ground(texture);
                }
                // A quad is split between its first and third corners.
                let first = usize::from(!ground.splits_sw_to_ne(x, y));
                for (east, north) in (first..first + 4).map(|corner| CORNERS[corner % 4]) {
                    let (x, y) = (x + east, y + north);
                    let [across, along] = pack_normal(normal(&ground, &neighbours, x, y));
                    let place = (x << 16 | y << 20 | east << 24 | (1 - north) << 25) as u32;
                    let shape = across | along << 8 | place | paint[0] << 26;
                    let vertex = [ground.vertex(x, y).z.to_bits(), shape, paint[1], paint[2]];
                    self.bulk.extend_from_slice(bytemuck::bytes_of(&vertex));
                }
            }
            let points = cells
                .iter()
                .flat_map(|&(x, y)| CORNERS.map(|(e, n)| (ground.vertex(x + e, y + n), 0.0)));
            patches.push(enclose(points));
        }
        Some(Terrain { clusters: 0..0, bounds: enclose(patches.iter().copied()), patches, grounds })
    }
}

/// The base's layer; two overlays; then the third overlay and the two pieces of road.
fn paint(blend: &dat::land::Blend, layers: &Layers) -> [u32; 3] {
    let mask =
        |layer: &Layer| (layers.mask(layer.mask) + 1) << 2 | u32::from(layer.quarter_turns & 3);
    let overlay =
        |n: usize| blend.overlays.get(n).map_or(0, |it| layers.ground(&it.texture) << 8 | mask(it));
    let road = |n: usize| blend.roads.get(n).map_or(0, mask);
    [
        layers.ground(&blend.base),
        overlay(0) | overlay(1) << 16,
        overlay(2) | road(0) << 16 | road(1) << 24,
    ]
}

/// Takes in the landblocks to the west, east, south and north, so that no seam shows in the light.
fn normal(ground: &Ground, neighbours: &[Option<Ground>; 4], x: usize, y: usize) -> Vec3 {
    const LAST: usize = CELLS_PER_SIDE;
    let own = |x, y| ground.vertex(x, y).z;
    let beyond = |side: usize, at_x, at_y| {
        neighbours[side].as_ref().map_or(own(x, y), |next| next.vertex(at_x, at_y).z)
    };
    let west = if x > 0 { own(x - 1, y) } else { beyond(0, LAST - 1, y) };
    let east = if x < LAST { own(x + 1, y) } else { beyond(1, 1, y) };
    let south = if y > 0 { own(x, y - 1) } else { beyond(2, x, LAST - 1) };
    let north = if y < LAST { own(x, y + 1) } else { beyond(3, x, 1) };
    Vec3::new(west - east, south - north, 2.0 * CELL_SIZE)
}
