//! What the whole outdoors shares: the sky, and the textures and masks that paint the ground.

use portalspace_base::RecordId;
use portalspace_dat::{self as dat, GroundArt, GroundTexture, TerrainPoint};
use serde::{Deserialize, Serialize};

use super::{Builder, Coded, Key, Link, image::MAX_SIDE};

/// A terrain vertex has six bits for a texture, and six for a mask counted from 1.
pub(crate) const MAX_GROUNDS: usize = 64;
const MAX_MASKS: usize = 63;
pub(crate) const MASK_SIDE: u32 = 256;
pub(crate) const DETAIL_SIDE: u32 = 256;
/// The kinds of terrain whose detail textures the original lays over buildings, and over rooms.
const DETAILS: [u32; 2] = [1, 2];
/// The region gives every other ground a colour, for maps.
const ROAD_COLOUR: [u8; 4] = [125, 110, 90, 255];

#[derive(Serialize, Deserialize)]
pub(crate) struct Region {
    pub calendar: Coded<dat::Calendar>,
    pub sky: Coded<dat::Sky>,
    pub ground_side: u32,
    pub grounds: Vec<Ground>,
    pub masks: Vec<Link>,
    pub road_layer: u32,
    pub details: Vec<Link>,
    /// Repeats within one of the surface's own texture. Zero where there is no detail.
    pub detail_tilings: [f32; 2],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Ground {
    pub image: Link,
    /// Shown until the image has come.
    pub colour: [u8; 4],
    /// Repeats across a cell.
    pub tiling: f32,
    pub is_water: bool,
}

/// The order of the layers in the terrain's two arrays.
pub(super) struct Layers {
    /// Each distinct texture, with the first terrain kind that uses it.
    grounds: Vec<(u32, GroundTexture)>,
    masks: Vec<RecordId>,
}

impl Layers {
    pub(super) fn of(art: &GroundArt) -> Self {
        let mut layers = Self { grounds: Vec::new(), masks: Vec::new() };
        for &(kind, texture) in art.textures.iter() {
            if layers.find_ground(&texture).is_none() && layers.grounds.len() < MAX_GROUNDS {
                layers.grounds.push((kind, texture));
            }
        }
        let masks = art.corner_masks.iter().chain(&art.side_masks).chain(&art.road_masks);
        layers.masks = masks.map(|mask| mask.texture).take(MAX_MASKS).collect();
        layers
    }

    fn find_ground(&self, wanted: &GroundTexture) -> Option<usize> {
        let same = |it: &GroundTexture| (it.texture, it.tiling) == (wanted.texture, wanted.tiling);
        self.grounds.iter().position(|(_, texture)| same(texture))
    }

    pub(super) fn ground(&self, texture: &GroundTexture) -> u32 {
        self.find_ground(texture).unwrap_or(0) as u32
    }

    pub(super) fn mask(&self, texture: RecordId) -> u32 {
        self.masks.iter().position(|&mask| mask == texture).unwrap_or(0) as u32
    }
}

impl Builder<'_> {
    pub(super) fn region(&mut self) -> Option<Region> {
        let record = self.need::<dat::Region>(())?;
        let layers = Layers::of(&record.ground);
        // The search ends at the first texture of full size, which in the game's files is early.
        let mut ground_side = 1;
        for (_, ground) in &layers.grounds {
            if ground_side < MAX_SIDE
                && !self.is_waiting
                && let Some(image) = self.image(ground.texture)
            {
                let side = if image.width == 0 { MAX_SIDE } else { image.width.min(MAX_SIDE) };
                ground_side = ground_side.max(side.next_power_of_two());
            }
        }
        let link =
            |texture, mask, layer, side| Link::to(Key::Ground { texture, mask, layer, side });
        let grounds = (0..).zip(&layers.grounds).map(|(layer, &(kind, ground))| Ground {
            image: link(ground.texture, false, layer, ground_side),
            colour: (record.terrain_kinds.get(kind as usize))
                .map_or(ROAD_COLOUR, |it| it.map_colour.to_rgba()),
            tiling: ground.tiling.max(1) as f32,
            is_water: kind < GroundArt::ROAD && TerrainPoint::new(kind as u8, 0, false).is_water(),
        });
        let masks = (0..).zip(&layers.masks).map(|(layer, &id)| link(id, true, layer, MASK_SIDE));
        let road = record.ground.textures.get(&GroundArt::ROAD);
        let details = DETAILS.map(|kind| {
            record.ground.textures.get(&kind).filter(|it| it.detail_texture.some().is_some())
        });
        let link_detail = |(layer, it): (u8, Option<&GroundTexture>)| {
            Some(Link::to(Key::Detail(it?.detail_texture, layer)))
        };
        Some(Region {
            details: (0..).zip(details).filter_map(link_detail).collect(),
            detail_tilings: details.map(|it| it.map_or(0.0, |it| it.detail_tiling as f32)),
            calendar: Coded(record.calendar.clone()),
            sky: Coded(record.sky.clone().unwrap_or_default()),
            ground_side,
            grounds: grounds.collect(),
            masks: masks.collect(),
            road_layer: road.map_or(0, |road| layers.ground(road)),
        })
    }
}
