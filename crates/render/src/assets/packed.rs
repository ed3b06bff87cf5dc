//! A model as a frame reads it: in two short lists, with its materials as the shader takes them.

use std::ops::Range;

use glam::Vec3;

use super::{Blend, Facing, Link, Material, Model, mesh::Run};

/// The original takes this many metres off a distance before it picks a distance model.
pub(crate) const FULL_DETAIL_DISTANCE: f32 = 50.0;

// A strip's flags. `mesh.wgsl` has the same.
const TEXTURED: u32 = 1 << 26;
const WRAPPED: u32 = 1 << 27;
const ADDITIVE: u32 = 1 << 28;
const KEYED: u32 = 1 << 29;
const POSED: u32 = 1 << 30;

pub(crate) struct Packed {
    /// Part by part, nearest first.
    pub pieces: Vec<Piece>,
    pub strips: Vec<Strip>,
    /// Whether any piece does.
    pub depends_on_the_eye: bool,
}

/// One part at one band of distances.
pub(crate) struct Piece {
    pub part: usize,
    pub scale: Vec3,
    pub until: [f32; 3],
    pub facing: Facing,
    pub strips: Range<usize>,
    /// Whether it turns to the viewer, or is see-through and so must be sorted by distance.
    pub depends_on_the_eye: bool,
}

/// Clusters in a row with one material.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    /// The first cluster, layer and flags; the texture's size, over room for an instance's number;
    /// the colour and opacity; the luminosity, diffuse share and palette row.
    pub words: [u32; 4],
    pub clusters: u32,
    pub page: u8,
    pub blend: Blend,
    /// Its texture holds colours and not a palette's indices.
    pub direct: bool,
    opacity: f32,
}

impl Model {
    /// `None` until all its meshes and textures have arrived.
    #[inline]
    pub(crate) fn packed(&self) -> Option<&Packed> {
        self.packed
            .get()
            .or_else(|| self.is_complete().then(|| self.packed.get_or_init(|| self.pack())))
    }

    #[cold]
    fn pack(&self) -> Packed {
        let (mut pieces, mut strips) = (Vec::new(), Vec::new());
        for (index, part) in self.parts.iter().enumerate() {
            // A band that ends at 0 is how the game marks a part that is never drawn.
            for level in part.levels.iter().filter(|level| level.until != [0.0; 3]) {
                let first = strips.len();
                if let Some(mesh) = level.mesh.as_ref().and_then(Link::mesh) {
                    strips.extend(mesh.runs.iter().filter_map(|run| {
                        let material = level.materials.get(usize::from(run.surface))?;
                        Strip::new(mesh.clusters.start, run, material, self.palette_row)
                            .filter(|strip| strip.alpha() > 0)
                    }));
                }
                let own = &strips[first..];
                // An enlarged part keeps each level for that much farther.
                let growth = (part.scale.z - 1.0).max(0.0);
                pieces.push(Piece {
                    part: index,
                    scale: part.scale,
                    until: level.until.map(|edge| edge + (edge + FULL_DETAIL_DISTANCE) * growth),
                    facing: level.facing,
                    strips: first..strips.len(),
                    depends_on_the_eye: own
                        .iter()
                        .any(|strip| strip.is_blended() || level.facing != Facing::Fixed),
                });
            }
            // Past a part's last piece nothing is drawn anyway, so a frame need not read these.
            while pieces.pop_if(|piece| piece.strips.is_empty()).is_some() {}
        }
        let depends_on_the_eye = pieces.iter().any(|piece| piece.depends_on_the_eye);
        Packed { pieces, strips, depends_on_the_eye }
    }
}

impl Strip {
    fn new(first: u32, run: &Run, material: &Material, palette_row: u32) -> Option<Self> {
        let flag = |flag, on: bool| if on { flag } else { 0 };
        let &Material { colour: [r, g, b], blend, opacity, .. } = material;
        let words = [
            (first + run.clusters.start)
                | flag(WRAPPED, run.wraps)
                | flag(ADDITIVE, blend == Blend::Add)
                | flag(KEYED, material.clip_map),
            0,
            u32::from_le_bytes([r, g, b, 0]) | byte(opacity) << 24,
            byte(material.luminosity) | byte(1.0) << 8 | palette_row << 16,
        ];
        let clusters = run.clusters.len() as u32;
        let mut strip = Self { words, clusters, page: 0, blend, direct: false, opacity };
        if let Some(link) = &material.texture {
            let texture = link.texture()?;
            strip.words[0] |= TEXTURED | u32::from(texture.layer) << 18;
            strip.words[1] = texture.halvings[0] << 24 | texture.halvings[1] << 28;
            (strip.page, strip.direct) = (texture.page, !texture.indexed);
        }
        Some(strip)
    }

    pub(crate) fn is_textured(&self) -> bool {
        self.words[0] & TEXTURED != 0
    }

    pub(crate) fn alpha(&self) -> u8 {
        (self.words[2] >> 24) as u8
    }

    pub(crate) fn is_blended(&self) -> bool {
        match self.blend {
            Blend::Solid | Blend::Cutout => (1..u8::MAX).contains(&self.alpha()),
            Blend::Over => true,
            Blend::Add => false,
        }
    }

    /// `opacity` takes the place of the surface's own. A flat colour has its own twice, and keeps one.
    pub(crate) fn fade(&mut self, opacity: Option<f32>, share: f32) {
        let kept = if self.is_textured() { 1.0 } else { self.opacity.sqrt() };
        let opacity = opacity.map_or(self.opacity, |opacity| opacity * kept);
        self.words[2] = self.words[2] & 0xFF_FFFF | byte(opacity * share) << 24;
    }

    /// A surface that glows by itself keeps its own luminosity, as in the original.
    pub(crate) fn relight(&mut self, luminosity: Option<f32>, diffuse: Option<f32>) {
        let old = self.words[3];
        let luminosity = luminosity.filter(|_| old & 0xFF == 0);
        let shares =
            luminosity.map_or(old & 0xFF, byte) | diffuse.map_or(old >> 8 & 0xFF, byte) << 8;
        self.words[3] = old & !0xFFFF | shares;
    }

    /// One that names a rig in place of an instance.
    pub(crate) fn posed(mut self) -> Self {
        self.words[0] |= POSED;
        self
    }

    pub(crate) fn wrap(&mut self) {
        self.words[0] |= WRAPPED;
    }
}

fn byte(share: f32) -> u32 {
    u32::from((share * 255.0 + 0.5) as u8)
}
