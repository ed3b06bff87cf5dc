//! Sorts everything to be drawn into a few draw calls.
//!
//! An *instance* is a transform and its lighting. An *entry* joins one cluster of four quads to an
//! instance and a material. Entries that share a layer, a kind and a page of textures are one draw
//! call, whatever meshes and objects they come from. `mesh.wgsl` reads both.

use std::ops::{BitOr, Range};

use glam::{Affine3A, Mat4, Vec2};

use crate::store::MAX_PAGES;

/// Bounds the tables and the index buffer. What does not fit is not drawn.
const MAX_ENTRIES: usize = 1 << 19;
const MAX_INSTANCES: usize = 1 << 18;
const LAYERS: [Layer; 4] = [Layer::Beyond, Layer::Here, Layer::Outdoors, Layer::Shadow];
/// The kinds whose order does not matter.
const UNORDERED: [Kind; 4] = [Kind::Solid, Kind::Cutout, Kind::Additive, Kind::Terrain];
const LIGHTINGS: [Lighting; 2] = [Lighting::AtPixels, Lighting::AtVertices];

pub(super) type Texel = [u32; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    /// Rooms seen from out of doors.
    Beyond,
    /// Rooms seen without looking out of doors.
    Here,
    Outdoors,
    /// The sun's shadow map.
    Shadow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Solid,
    Cutout,
    Additive,
    Terrain,
    Blended,
    Sky,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lighting {
    AtPixels,
    AtVertices,
}

/// A set of layers. Something in a doorway is drawn on both sides of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layers(u8);

impl Layers {
    pub(super) const NONE: Self = Self(0);

    pub(super) fn only_if(layer: Layer, wanted: bool) -> Self {
        Self(u8::from(wanted) << layer as u8)
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Layer> {
        LAYERS.into_iter().filter(move |&layer| self.0 >> layer as u8 & 1 != 0)
    }

    /// Whether it is in any layer that the camera sees.
    pub(super) fn is_seen(self) -> bool {
        self.iter().any(|layer| layer != Layer::Shadow)
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub layer: Layer,
    pub kind: Kind,
    pub page: u8,
    pub lighting: Lighting,
    pub entries: Range<u32>,
}

/// Clusters in a row with the same instance and material.
#[derive(Clone)]
pub(super) struct Strip {
    pub kind: Kind,
    pub page: u8,
    pub lighting: Lighting,
    pub clusters: Range<u32>,
    /// The entry for cluster 0.
    pub entry: Texel,
}

pub(crate) struct Batch {
    /// Four texels each.
    pub instances: Vec<Texel>,
    pub entries: Vec<Texel>,
    pub draws: Vec<Draw>,
    /// By layer, unordered kind, lighting and page.
    buckets: Vec<Vec<Texel>>,
    /// With its distance, and its place in the list to keep ties steady.
    ordered: Vec<(Layer, f32, usize, Strip)>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            instances: Vec::new(),
            entries: Vec::new(),
            draws: Vec::new(),
            buckets: vec![Vec::new(); LAYERS.len() * UNORDERED.len() * LIGHTINGS.len() * MAX_PAGES],
            ordered: Vec::new(),
        }
    }
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.instances.clear();
        self.entries.clear();
        self.draws.clear();
    }

    /// Adds an instance and gives its number.
    pub(super) fn instance(
        &mut self,
        transform: Affine3A,
        lamps: [u32; 2],
        scroll: Vec2,
        flags: u32,
    ) -> Option<u32> {
        let number = self.instances.len() / 4;
        (number < MAX_INSTANCES).then(|| {
            let [x, y, z, _]: [Texel; 4] = bytemuck::cast(Mat4::from(transform).transpose());
            let scroll = (scroll * 65536.0).as_uvec2() & 0xFFFF;
            self.instances.extend([
                x,
                y,
                z,
                [lamps[0], lamps[1], scroll.x | scroll.y << 16, flags],
            ]);
            number as u32
        })
    }

    /// Blended strips are drawn from the greatest `distance` to the least.
    pub(super) fn add(&mut self, layer: Layer, strip: &Strip, distance: f32) {
        if strip.kind < Kind::Blended {
            let list = layer as usize * UNORDERED.len() + strip.kind as usize;
            let list = list * LIGHTINGS.len() + strip.lighting as usize;
            self.buckets[list * MAX_PAGES + usize::from(strip.page)].extend(strip.entries());
        } else {
            self.ordered.push((layer, distance, self.ordered.len(), strip.clone()));
        }
    }

    /// Lays the entries out in one list, and works out the draw calls.
    pub(super) fn finish(&mut self) {
        let (entries, draws) = (&mut self.entries, &mut self.draws);
        let mut append = |layer, kind, lighting, page, more: &mut dyn FnMut(&mut Vec<Texel>)| {
            let start = entries.len() as u32;
            more(entries);
            entries.truncate(MAX_ENTRIES);
            let end = entries.len() as u32;
            match draws.last_mut() {
                Some(last)
                    if (last.layer, last.kind, last.lighting, last.page)
                        == (layer, kind, lighting, page) =>
                {
                    last.entries.end = end
                }
                _ => draws.push(Draw { layer, kind, page, lighting, entries: start..end }),
            }
        };
        for (index, bucket) in self.buckets.iter_mut().enumerate().filter(|(_, it)| !it.is_empty())
        {
            let (list, page) = (index / MAX_PAGES, (index % MAX_PAGES) as u8);
            let (list, lighting) = (list / LIGHTINGS.len(), LIGHTINGS[list % LIGHTINGS.len()]);
            let (layer, kind) = (LAYERS[list / UNORDERED.len()], UNORDERED[list % UNORDERED.len()]);
            append(layer, kind, lighting, page, &mut |entries| entries.append(bucket));
        }
        self.ordered.sort_unstable_by(|a, b| {
            (a.0, a.3.kind).cmp(&(b.0, b.3.kind)).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2))
        });
        for (layer, _, _, strip) in self.ordered.drain(..) {
            append(layer, strip.kind, strip.lighting, strip.page, &mut |entries| {
                entries.extend(strip.entries())
            });
        }
        self.draws.sort_unstable_by_key(|draw| (draw.kind.order(), draw.entries.start));
    }

    /// Cuts the draw calls wherever the instance changes. Terrain has no parts, and stays whole.
    pub(crate) fn split_by_part(&mut self) {
        let whole = self.draws.len();
        for index in 0..whole {
            let draw = self.draws[index].clone();
            let entries = &self.entries[draw.entries.start as usize..draw.entries.end as usize];
            let alike =
                |a: &Texel, b: &Texel| draw.kind == Kind::Terrain || (a[1] ^ b[1]) << 8 == 0;
            let mut end = draw.entries.start;
            self.draws.extend(entries.chunk_by(alike).map(|part| {
                end += part.len() as u32;
                Draw { entries: end - part.len() as u32..end, ..draw }
            }));
        }
        self.draws.drain(..whole);
    }
}

impl Kind {
    /// Glows go over what is blended.
    fn order(self) -> u8 {
        if self == Self::Additive { u8::MAX } else { self as u8 }
    }
}

impl Strip {
    fn entries(&self) -> impl Iterator<Item = Texel> {
        let [first, y, z, w] = self.entry;
        self.clusters.clone().map(move |cluster| [first | cluster, y, z, w])
    }
}
