//! The GPU's share of the assets: one table of vertices, one of palettes, and pages of images.

use std::ops::Range;

use super::{
    pages::Pages,
    table::{self, FreeList, Table},
};
use crate::assets::{Asset, CLUSTER_BYTES, CLUSTER_VERTICES, Key, MASK_SIDE};

/// 32 MiB: half a million quads.
const CLUSTERS: u32 = 1 << 17;
/// 16 MiB. Row 0 is for looks with no palette of their own.
const PALETTES: u32 = 2048;

pub(crate) struct Memory {
    queue: wgpu::Queue,
    pub vertices: Table,
    pub palettes: Table,
    pub pages: Pages,
    free_clusters: FreeList,
    free_palettes: FreeList,
}

impl Memory {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        use wgpu::TextureFormat::{Rgba8Unorm, Rgba32Uint};
        Self {
            queue: queue.clone(),
            vertices: Table::new(device, Rgba32Uint, CLUSTERS * CLUSTER_VERTICES),
            palettes: Table::new(device, Rgba8Unorm, PALETTES * table::WIDTH),
            pages: Pages::new(device),
            free_clusters: FreeList::new(0..CLUSTERS),
            free_palettes: FreeList::new(1..PALETTES),
        }
    }

    /// Uploads an asset's bulk and notes in the asset where it went. Fails if there is no room.
    pub(super) fn add(&mut self, key: &Key, asset: &mut Asset, bulk: &[u8]) -> bool {
        if let Key::Ground { mask, layer, .. } = *key {
            self.pages.fill_ground(&self.queue, mask, layer, bulk);
        }
        if let Key::Detail(_, layer) = *key {
            self.pages.fill_detail(&self.queue, layer, bulk);
        }
        match asset {
            Asset::Mesh(mesh) => self.add_clusters(&mut mesh.clusters, bulk),
            Asset::Terrain(terrain) => self.add_clusters(&mut terrain.clusters, bulk),
            Asset::Texture(texture) => self.pages.add(&self.queue, texture, bulk),
            Asset::Model(model) if !bulk.is_empty() => {
                let Some(row) = self.free_palettes.take(1) else { return false };
                self.palettes.write(&self.queue, row.start * table::WIDTH, bulk);
                model.palette_row = row.start;
                true
            }
            Asset::Region(region) => {
                let colours = (region.ground_side, region.grounds.len());
                self.pages.open_ground(colours, (MASK_SIDE, region.masks.len()));
                true
            }
            _ => true,
        }
    }

    /// Paints all the mip levels of one of the ground's layers.
    pub(super) fn tint_ground(&mut self, layer: u8, side: u32, colour: [u8; 4]) {
        let mips = colour.repeat(side.pow(2) as usize * 4 / 3);
        self.pages.fill_ground(&self.queue, false, layer, &mips);
    }

    fn add_clusters(&mut self, place: &mut Range<u32>, bulk: &[u8]) -> bool {
        let Some(range) = self.free_clusters.take(bulk.len() as u32 / CLUSTER_BYTES) else {
            return false;
        };
        self.vertices.write(&self.queue, range.start * CLUSTER_VERTICES, bulk);
        *place = range;
        true
    }

    pub(super) fn remove(&mut self, asset: &Asset) {
        match asset {
            Asset::Mesh(mesh) => self.free_clusters.give_back(mesh.clusters.clone()),
            Asset::Terrain(terrain) => self.free_clusters.give_back(terrain.clusters.clone()),
            Asset::Texture(texture) => self.pages.remove(texture),
            Asset::Model(model) if model.palette_row != 0 => {
                self.free_palettes.give_back(model.palette_row..model.palette_row + 1);
            }
            _ => {}
        }
    }

    /// Whether unused assets should go at once.
    pub(super) fn is_tight(&self) -> bool {
        self.pages.is_over_budget() || self.free_clusters.free() < CLUSTERS / 8
    }

    /// The bytes in use.
    pub(crate) fn bytes(&self) -> u64 {
        let clusters = (CLUSTERS - self.free_clusters.free()) * CLUSTER_BYTES;
        let palettes = (PALETTES - self.free_palettes.free()) * table::WIDTH * 4;
        self.pages.bytes() + u64::from(clusters + palettes)
    }
}
