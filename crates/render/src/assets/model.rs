//! Models: which meshes to draw at which distance, painted with what, after swaps and recolouring.

use std::sync::OnceLock;

use glam::{Vec3, Vec4};
use portalspace_base::{CellId, Frame, RecordId, scene::Appearance};
use portalspace_dat::{self as dat, SurfaceFlags as Flags};
use serde::{Deserialize, Serialize};

use super::{
    Builder, Coded, Key, Link, Usage, image::PLACEHOLDER_COLOUR, mesh::PLACEHOLDER_SIDE,
    packed::Packed,
};
use crate::actors::POSES_A_SECOND;

const PALETTE_COLOURS: usize = 2048;
const MESH_TYPE: u8 = 0x01;
/// A clip that is slower than this many poses a second counts as standing still.
const SLOWEST_CLIP: f32 = 0.5;
/// The original lets a light reach this much farther than its record says.
const LAMP_REACH: f32 = 1.3;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Model {
    pub parts: Vec<Part>,
    /// A sphere round it at rest and through its default animation.
    pub centre: Vec3,
    pub radius: f32,
    /// Nothing of it is higher than this above its origin.
    pub top: f32,
    /// How far any part reaches from its own origin.
    pub part_reach: f32,
    /// The radius of the ring that marks it as selected.
    pub footprint: f32,
    pub lamps: Vec<Lamp>,
    pub script: RecordId,
    pub script_table: RecordId,
    /// What it plays as a static.
    pub animation: Option<Coded<dat::Animation>>,
    /// Where its own palette is, set on upload.
    pub palette_row: u32,
    #[serde(skip)]
    pub(super) packed: OnceLock<Packed>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub rest: Frame,
    pub scale: Vec3,
    /// Nearest first. Past the last, nothing is drawn.
    pub levels: Vec<Level>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Level {
    /// The near, ideal and far distance at which it gives way.
    pub until: [f32; 3],
    pub facing: Facing,
    pub mesh: Option<Link>,
    pub materials: Vec<Material>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Facing {
    Fixed,
    Viewer,
    /// Turns to the viewer about its own X, Y or Z axis.
    About(u8),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Material {
    pub texture: Option<Link>,
    pub colour: [u8; 3],
    pub blend: Blend,
    pub clip_map: bool,
    pub opacity: f32,
    pub luminosity: f32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Blend {
    Solid,
    Cutout,
    Over,
    Add,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Lamp {
    pub place: Vec3,
    pub reach: f32,
    /// Red, green and blue, and the intensity.
    pub colour: Vec4,
    /// The static that it belongs to, if that has a script or an animation that may put it out.
    pub owner: Option<(CellId, usize)>,
}

impl Model {
    /// One part that is the same at every distance.
    pub(super) fn single(mesh: Key, materials: Vec<Material>) -> Self {
        let levels = vec![Level::only(mesh, materials)];
        let part = Part { rest: Frame::IDENTITY, scale: Vec3::ONE, levels };
        Self { parts: vec![part], ..Self::default() }
    }

    pub(super) fn for_each_link(&mut self, visit: &mut dyn FnMut(&mut Link)) {
        for level in self.parts.iter_mut().flat_map(|part| &mut part.levels) {
            let textures = level.materials.iter_mut().filter_map(|it| it.texture.as_mut());
            textures.chain(&mut level.mesh).for_each(&mut *visit);
        }
    }

    /// Whether, as a static, it has a script or an animation to run.
    pub(crate) fn is_animated(&self) -> bool {
        self.script.some().is_some() || self.animation.is_some()
    }

    /// Whether all its meshes and textures have arrived.
    pub(crate) fn is_complete(&self) -> bool {
        self.parts.iter().flat_map(|part| &part.levels).all(|level| {
            let textures = level.materials.iter().filter_map(|it| it.texture.as_ref());
            textures.chain(&level.mesh).all(Link::has_arrived)
        })
    }
}

impl Level {
    fn only(mesh: Key, materials: Vec<Material>) -> Self {
        Self { until: [f32::MAX; 3], facing: Facing::Fixed, mesh: Some(Link::to(mesh)), materials }
    }
}

impl Material {
    fn placeholder() -> Self {
        let [r, g, b, _] = PLACEHOLDER_COLOUR;
        Self {
            texture: None,
            colour: [r, g, b],
            blend: Blend::Solid,
            clip_map: false,
            opacity: 1.0,
            luminosity: 0.3,
        }
    }
}

/// What an appearance does to one part.
pub(super) struct Paint<'a> {
    pub appearance: &'a Appearance,
    pub part: usize,
    pub recoloured: bool,
}

impl Builder<'_> {
    pub(super) fn model(&mut self, id: RecordId, appearance: &Appearance) -> Model {
        // A bare mesh is a setup of one part. So is a missing setup, which shows a placeholder.
        let setup = (id.type_byte() != MESH_TYPE).then(|| self.need::<dat::Setup>(id)).flatten();
        let setup =
            setup.unwrap_or_else(|| dat::Setup { parts: vec![id], ..Default::default() }.into());
        let rest = setup.placement(dat::Setup::RESTING).map_or(&[][..], |pose| &pose.parts);
        // Only a static plays it, and no static is recoloured.
        let table = setup.default_motion_table.some().filter(|_| appearance.palettes.is_empty());
        let animation = table.and_then(|id| self.default_motion(id)).or_else(|| {
            Some((*self.need::<dat::Animation>(setup.default_animation.some()?)?).clone())
        });
        let poses = animation.as_ref().map_or(&[][..], |animation| &animation.poses);
        let recolours = self.palette(appearance);

        let mut model = Model {
            lamps: setup.lights.iter().map(lamp).collect(),
            script: setup.default_script,
            script_table: setup.default_script_table,
            ..Model::default()
        };
        let mut spheres = Vec::new();
        for (index, &own) in setup.parts.iter().enumerate() {
            // A server may have gear that the player's files lack. The part then stays as it was.
            let swap = appearance.parts.iter().rfind(|swap| {
                usize::from(swap.part) == index && self.need::<dat::Mesh>(swap.mesh).is_some()
            });
            let paint = Paint { appearance, part: index, recoloured: recolours };
            let (levels, mut centre, mut radius) =
                self.levels(swap.map_or(own, |it| it.mesh), paint);
            let part = Part {
                rest: rest.get(index).copied().unwrap_or_default(),
                scale: setup.scale_of(index),
                levels,
            };
            (centre, radius) = (centre * part.scale, radius * part.scale.abs().max_element());
            model.part_reach = model.part_reach.max(centre.length() + radius);
            let frames = poses.iter().filter_map(|pose| pose.parts.get(index)).chain([&part.rest]);
            spheres.extend(frames.map(|frame| (frame.to_parent(centre), radius)));
            model.parts.push(part);
        }
        (model.centre, model.radius) = enclose(spheres.iter().copied());
        model.top = model.centre.z + model.radius;
        // A paving or a floor is far lower than its sphere.
        if let ([part], None) = (&model.parts[..], &animation)
            && let Some(Level { facing: Facing::Fixed, mesh: Some(link), .. }) = part.levels.first()
            && let Key::Mesh(id) = link.key
            && let Some(mesh) = self.seek::<dat::Mesh>(id)
        {
            let heights =
                mesh.vertices.iter().map(|it| part.rest.to_parent(it.position * part.scale).z);
            model.top = heights.fold(f32::MIN, f32::max);
        }
        model.footprint = if setup.radius > 0.0 { setup.radius } else { model.radius };
        model.animation = animation.map(Coded);
        model
    }

    /// The first clip of a motion table's default motion, at the pace at which statics play.
    fn default_motion(&mut self, id: RecordId) -> Option<dat::Animation> {
        let table = self.need::<dat::MotionTable>(id)?;
        let key = dat::MotionTable::key(
            table.default_stance,
            *table.defaults.get(&table.default_stance)?,
        );
        let clip = table.cycles.get(&key)?.clips.first()?;
        let whole = self.need::<dat::Animation>(clip.animation)?;
        let last = whole.poses.len().checked_sub(1)?.min(clip.high_frame as usize);
        let stretch = whole.poses.get(clip.low_frame.max(0) as usize..=last)?;
        let count = match clip.frame_rate.abs() {
            rate if rate >= SLOWEST_CLIP => stretch.len() as f32 * POSES_A_SECOND as f32 / rate,
            _ => 1.0,
        } as usize;
        let (mut poses, mut shown) = (Vec::new(), None);
        for step in 0..count {
            let step = if clip.frame_rate < 0.0 { count - 1 - step } else { step };
            let index = (step as u64 * stretch.len() as u64 / count as u64) as usize;
            let mut pose = stretch.get(index)?.clone();
            if shown.replace(index) == Some(index) {
                pose.hooks.clear();
            }
            poses.push(pose);
        }
        Some(dat::Animation { declares_hooks: true, steps: Vec::new(), poses })
    }

    /// Mixes the appearance's palette into the bulk, if it has one.
    fn palette(&mut self, appearance: &Appearance) -> bool {
        let base = appearance.base_palette.some().filter(|_| !appearance.palettes.is_empty());
        let Some(base) = base.and_then(|id| self.need::<dat::Palette>(id)) else { return false };
        let mut palette = (*base).clone();
        for &range in &appearance.palettes {
            if let Some(source) = self.need::<dat::Palette>(range.palette) {
                palette.overlay(&source, range);
            }
        }
        self.bulk.extend(palette.colours.iter().flat_map(|colour| colour.to_rgba()));
        self.bulk.resize(PALETTE_COLOURS * 4, 0);
        true
    }

    /// A part's distance models, and a sphere round the nearest.
    fn levels(&mut self, id: RecordId, mut paint: Paint<'_>) -> (Vec<Level>, Vec3, f32) {
        let record = (id.type_byte() == MESH_TYPE).then(|| self.need::<dat::Mesh>(id)).flatten();
        let Some(record) = record else {
            let level = Level::only(Key::Placeholder, vec![Material::placeholder()]);
            return (
                id.some().map(|_| level).into_iter().collect(),
                Vec3::ZERO,
                2.0 * PLACEHOLDER_SIDE,
            );
        };
        let details = record.detail_levels.and_then(|id| self.need::<dat::DetailLevels>(id));
        let mut bands = details.map_or(Vec::new(), |details| details.levels.clone());
        if bands.is_empty() {
            bands.push(dat::DetailLevel { mesh: id, ..Default::default() });
        }
        let nearest = self.seek::<dat::Mesh>(bands[0].mesh).unwrap_or(record);
        paint.recoloured =
            paint.recoloured && self.base_palette(&nearest) == Some(paint.appearance.base_palette);
        let mut levels: Vec<Level> = bands.iter().map(|band| self.level(band, &paint)).collect();
        if let Some(last) = levels.last_mut() {
            last.until = [f32::MAX; 3];
        }
        let (centre, radius) =
            enclose(nearest.vertices.iter().map(|vertex| (vertex.position, 0.0)));
        match levels[0].facing {
            Facing::Fixed => (levels, centre, radius),
            _ => (levels, Vec3::ZERO, centre.length() + radius),
        }
    }

    fn level(&mut self, band: &dat::DetailLevel, paint: &Paint<'_>) -> Level {
        let record = band.mesh.some().and_then(|id| self.need::<dat::Mesh>(id));
        let surfaces = record.iter().flat_map(|record| &record.surfaces);
        Level {
            until: [band.min_distance, band.ideal_distance, band.max_distance],
            facing: match band.mode {
                2 => Facing::Viewer,
                3..=5 => Facing::About(band.mode as u8 - 3),
                _ => Facing::Fixed,
            },
            materials: surfaces.map(|&surface| self.material(surface, Some(paint))).collect(),
            mesh: record.as_ref().map(|_| Link::to(Key::Mesh(band.mesh))),
        }
    }

    /// The palette that a mesh was painted against: that of its first indexed image.
    fn base_palette(&mut self, mesh: &dat::Mesh) -> Option<RecordId> {
        mesh.surfaces.iter().find_map(|&surface| {
            let texture = self.seek::<dat::Surface>(surface)?.texture?;
            self.image(texture)?.palette
        })
    }

    pub(super) fn material(&mut self, id: RecordId, paint: Option<&Paint<'_>>) -> Material {
        let Some(surface) = self.need::<dat::Surface>(id) else { return Material::placeholder() };
        let (flags, translucent) = (surface.flags, surface.is_translucent());
        let clip_map = flags.contains(Flags::CLIP_MAP);
        let blend = if flags.contains(Flags::ADDITIVE) && !(translucent && clip_map) {
            Blend::Add
        } else if translucent || flags.intersects(Flags::ALPHA | Flags::INVERSE_ALPHA) {
            Blend::Over
        } else if clip_map {
            Blend::Cutout
        } else {
            Blend::Solid
        };
        let texture = surface.texture.map(|own| {
            let swapped = paint.and_then(|paint| paint.swapped(own));
            let id = swapped.filter(|&id| self.need::<dat::SurfaceTexture>(id).is_some());
            let id = id.unwrap_or(own);
            let recoloured = paint.is_some_and(|paint| paint.recoloured)
                && self.image(id).is_some_and(|image| image.format.is_indexed());
            let usage = match blend {
                _ if recoloured => Usage::Indices,
                Blend::Solid => Usage::Opaque,
                Blend::Cutout => Usage::Cutout,
                _ if flags.contains(Flags::INVERSE_ALPHA) => Usage::Inverted,
                Blend::Add if clip_map => Usage::Cutout,
                Blend::Add if !flags.contains(Flags::ALPHA) => Usage::Opaque,
                Blend::Over | Blend::Add => Usage::Blended { clip_map },
            };
            Link::to(Key::Texture(id, usage))
        });
        let [r, g, b, _] = surface.colour.map_or([255; 4], dat::Colour::to_rgba);
        let own = 1.0 - surface.translucency.clamp(0.0, 1.0);
        // The original makes a flat colour into an image that is itself see-through.
        let opacity = if texture.is_none() && blend == Blend::Over { own * own } else { own };
        Material {
            texture,
            colour: [r, g, b],
            blend,
            clip_map,
            opacity,
            luminosity: surface.luminosity,
        }
    }
}

impl Paint<'_> {
    fn swapped(&self, texture: RecordId) -> Option<RecordId> {
        let mut swaps = self.appearance.textures.iter();
        let swap = swaps.rfind(|swap| usize::from(swap.part) == self.part && swap.old == texture);
        swap.map(|swap| swap.new)
    }
}

pub(super) fn lamp(light: &dat::Light) -> Lamp {
    let colour = Vec4::from(light.colour.to_rgba().map(f32::from)) / 255.0;
    Lamp {
        place: light.frame.origin,
        reach: light.falloff * LAMP_REACH,
        colour: colour.with_w(light.intensity),
        owner: None,
    }
}

/// A sphere round others.
pub(super) fn enclose(spheres: impl Iterator<Item = (Vec3, f32)> + Clone) -> (Vec3, f32) {
    let corners = spheres.clone().map(|(centre, radius)| (centre - radius, centre + radius));
    let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let middle = low.midpoint(high);
    (middle, spheres.map(|(centre, radius)| centre.distance(middle) + radius).fold(0.0, f32::max))
}
