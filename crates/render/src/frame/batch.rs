//! Sorts everything to be drawn into a few draw calls.
//!
//! An *instance* is a transform and its lighting. A *strip* joins clusters of four quads to an
//! instance and a material, and an *entry* names one cluster of a strip. Entries that share a layer,
//! a kind and a page of textures are one draw call, whatever meshes and objects they come from.
//! `mesh.wgsl` reads all three.

use std::ops::{BitOr, Range};

use glam::{Mat3, Vec2, Vec3};

use crate::{assets::LONGEST_RUN, store::MAX_PAGES};

/// Bounds the tables and the index buffer. What does not fit is not drawn.
const MAX_ENTRIES: usize = 1 << 20;
const MAX_STRIPS: usize = 1 << 19;
pub(super) const MAX_INSTANCES: usize = 1 << 18;
const LAYERS: usize = Layer::Shadow as usize + 1;
/// The kinds before this one may be drawn in any order.
const UNORDERED: usize = Kind::Blended as usize;
const LIGHTINGS: usize = Lighting::AtVertices as usize + 1;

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
    Weather,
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

    pub(super) fn has(self, layer: Layer) -> bool {
        self.0 >> layer as u8 & 1 != 0
    }

    /// Whether it is in any layer that the camera sees.
    pub(super) fn is_seen(self) -> bool {
        self.0 & !(1 << Layer::Shadow as u8) != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What entries must share to be drawn together.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Style {
    pub layer: Layer,
    pub kind: Kind,
    pub page: u8,
    pub lighting: Lighting,
}

#[derive(Clone)]
pub(crate) struct Draw {
    pub style: Style,
    pub entries: Range<u32>,
}

/// All zeros draws nothing.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Instance([Texel; 4]);

impl Instance {
    #[inline]
    pub(super) fn new(origin: Vec3, axes: Mat3, lamps: [u32; 2], scroll: Vec2, flags: u32) -> Self {
        let row = |n: usize| bytemuck::cast(axes.row(n).extend(origin[n]));
        let scroll = (scroll * 65536.0).as_uvec2() & 0xFFFF;
        Self([row(0), row(1), row(2), [lamps[0], lamps[1], scroll.x | scroll.y << 16, flags]])
    }
}

/// How much one draw call covers.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum BatchMode {
    /// All that has one [`Style`].
    #[default]
    ByStyle,
    /// One part of one model. This only serves to show what batching is worth.
    ByPart,
}

/// A strip's entries.
#[derive(Clone, Copy)]
pub(super) struct Span {
    first: u32,
    count: u32,
}

pub(crate) struct Batch {
    pub instances: Vec<Instance>,
    pub strips: Vec<Texel>,
    pub entries: Vec<u32>,
    /// Changes when the strips and entries do.
    pub generation: u32,
    draws: Vec<Draw>,
    /// A bit for each layer and kind that has any.
    drawn: u32,
    /// By layer, unordered kind, lighting and page.
    buckets: Vec<Vec<Span>>,
    /// The numbers of those that hold anything, with what they share.
    filled: Vec<(usize, Style)>,
    /// With a key that sorts them.
    ordered: Vec<(u64, Style, Span)>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            instances: Vec::new(),
            strips: Vec::new(),
            entries: Vec::new(),
            draws: Vec::new(),
            drawn: 0,
            generation: 0,
            buckets: vec![Vec::new(); LAYERS * UNORDERED * LIGHTINGS * MAX_PAGES],
            filled: Vec::new(),
            ordered: Vec::new(),
        }
    }
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.instances.clear();
        self.strips.clear();
        self.entries.clear();
        self.draws.clear();
    }

    /// Adds an instance and gives its number.
    #[inline]
    pub(super) fn instance(&mut self, instance: Instance) -> Option<u32> {
        let number = self.instances.len();
        (number < MAX_INSTANCES).then(|| {
            self.instances.push(instance);
            number as u32
        })
    }

    /// Adds a strip, which may then be put in any number of layers.
    #[inline]
    pub(super) fn strip(&mut self, words: Texel, clusters: u32) -> Option<Span> {
        let number = self.strips.len();
        (number < MAX_STRIPS).then(|| {
            self.strips.push(words);
            Span { first: number as u32 * LONGEST_RUN, count: clusters }
        })
    }

    /// Blended strips are drawn from the greatest `distance` to the least.
    #[inline]
    pub(super) fn add(&mut self, style: Style, span: Span, distance: f32) {
        if style.kind < Kind::Blended {
            let list = style.layer as usize * UNORDERED + style.kind as usize;
            let list = list * LIGHTINGS + style.lighting as usize;
            let number = list * MAX_PAGES + usize::from(style.page);
            if self.buckets[number].is_empty() {
                self.filled.push((number, style));
            }
            self.buckets[number].push(span);
        } else {
            // The bits of a distance sort as it does. Ties keep the order in which they came.
            let group = u64::from(group(style.layer, style.kind));
            let nearness = u64::from(!distance.to_bits());
            let key =
                (group << 32 | nearness) * MAX_STRIPS as u64 + u64::from(span.first / LONGEST_RUN);
            self.ordered.push((key, style, span));
        }
    }

    /// Lays the entries out in one list, and works out the draw calls.
    pub(super) fn finish(&mut self, batch_mode: BatchMode) {
        self.generation = self.generation.wrapping_add(1);
        let (entries, draws) = (&mut self.entries, &mut self.draws);
        let mut append = |style, spans: &[Span]| {
            let start = entries.len() as u32;
            spans.iter().for_each(|span| span.list(entries));
            let end = entries.len() as u32;
            match draws.last_mut() {
                Some(last) if last.style == style => last.entries.end = end,
                _ => draws.push(Draw { style, entries: start..end }),
            }
        };
        self.filled.sort_unstable_by_key(|&(number, _)| number);
        for (number, style) in self.filled.drain(..) {
            append(style, &self.buckets[number]);
            self.buckets[number].clear();
        }
        self.ordered.sort_unstable_by_key(|&(key, ..)| key);
        self.ordered.drain(..).for_each(|(_, style, span)| append(style, &[span]));
        self.draws
            .sort_unstable_by_key(|draw| (draw.style.layer, draw.style.kind, draw.entries.start));
        self.drawn =
            self.draws.iter().fold(0, |bits, it| bits | bit(it.style.layer, it.style.kind));
        if batch_mode == BatchMode::ByPart {
            self.split_by_part();
        }
    }

    /// The draw calls of one kind in one layer, in order.
    #[inline]
    pub(crate) fn draws(&self, layer: Layer, kind: Kind) -> &[Draw] {
        if self.drawn & bit(layer, kind) == 0 {
            return &[];
        }
        let key = |draw: &Draw| (draw.style.layer, draw.style.kind);
        let rest = &self.draws[self.draws.partition_point(|draw| key(draw) < (layer, kind))..];
        &rest[..rest.partition_point(|draw| key(draw) == (layer, kind))]
    }

    /// Cuts the draw calls wherever the instance changes. Terrain has no parts, and stays whole.
    fn split_by_part(&mut self) {
        let Self { strips, entries, draws, .. } = self;
        let instance = |entry: u32| strips[(entry / LONGEST_RUN) as usize][1] & 0xFF_FFFF;
        let whole = draws.len();
        for index in 0..whole {
            let Draw { style, entries: Range { mut start, end } } = draws[index];
            // Within a strip, each entry is one more than the last.
            let alike = |&a: &u32, &b: &u32| {
                a + 1 == b || style.kind == Kind::Terrain || instance(a) == instance(b)
            };
            for part in entries[start as usize..end as usize].chunk_by(alike) {
                draws.push(Draw { style, entries: start..start + part.len() as u32 });
                start += part.len() as u32;
            }
        }
        draws.drain(..whole);
    }
}

/// Numbers each layer's kinds, in drawing order.
fn group(layer: Layer, kind: Kind) -> u8 {
    layer as u8 * 8 + kind as u8
}

fn bit(layer: Layer, kind: Kind) -> u32 {
    1 << group(layer, kind)
}

impl Span {
    /// Eight at a time, since most are shorter than that and a loop's end is hard to foresee.
    #[inline]
    fn list(self, entries: &mut Vec<u32>) {
        let (mut next, end) = (self.first, MAX_ENTRIES.min(entries.len() + self.count as usize));
        while entries.len() < end {
            entries.extend_from_slice(&[0, 1, 2, 3, 4, 5, 6, 7].map(|step| next + step));
            next += 8;
        }
        entries.truncate(end);
    }
}
