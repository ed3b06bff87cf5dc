//! Decides what a frame shows and lays it out for the GPU.
//!
//! There are four batches. The [`Scenery`]'s lasts while the camera stays about where it is, and
//! that of its distant particles for a few frames. The [`SkinnedBatch`] is only posed anew. Whatever fits
//! none of these is listed afresh in each frame.

mod batch;
mod builder;
mod culling_view;
mod figure;
mod flat;
mod lamps;
mod objects;
mod portals;
mod scenery;
mod skinned;
mod view;

use batch::Layers;
pub(crate) use batch::{Batch, BatchMode, Draw, Kind, Layer, Lighting};
use builder::BatchBuilder;
use bytemuck::Zeroable;
use figure::Viewer;
use flat::Flat;
pub(crate) use flat::FlatVertex;
use glam::{Mat4, Vec3, Vec4};
use lamps::{Lamps, MAX_LAMPS};
use portals::Sight;
use portalspace_base::scene::{Emphasis, Scene};
use scenery::Scenery;
use skinned::SkinnedBatch;
pub(crate) use skinned::Slot;
use view::Frustum;
pub(crate) use view::{Rect, View};

use crate::{
    actors::Actors,
    assets::{Lamp, MAX_GROUNDS},
    quality::Settings,
    sky::{Daylight, Sky},
    store::Store,
    world::World,
};

/// In the original an object's lamp reaches 1.5 times its falloff, and a static's 1.3 times.
const OBJECT_LAMP_REACH: f32 = 1.5 / 1.3;
pub(crate) const BATCHES: usize = 4;
/// The shaders' clock starts again after this many seconds, to keep its precision.
const CLOCK_PERIOD: f64 = 3600.0;
/// How far above and below its middle the shadow map reaches towards the sun, in metres.
const SHADOW_DEPTH: f32 = 200.0;
/// Shadows move in steps of about a fifth of a degree, since creeping makes their edges shimmer.
const SUN_STEPS: f32 = 256.0;
/// How far ahead of the camera the shadow map's middle is, as a share of its radius.
const SHADOW_LEAD: f32 = 0.6;
const UNLIT_INTERIOR: Vec3 = Vec3::splat(0.22);
const SMALLEST_RING: f32 = 0.3;

#[derive(Default)]
pub(crate) struct Plan {
    pub globals: Globals,
    pub flat: Flat,
    pub sight: Sight,
    pub background: Vec3,
    /// Lower than this, the sky is all the colour of the background.
    pub above_horizon: Rect,
    pub batch_mode: BatchMode,
    fresh: Batch,
    skinned: SkinnedBatch,
    scenery: Scenery,
    lamps: Lamps,
}

/// `Globals` in `common.wgsl`, which says what the spare components hold.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Globals {
    to_clip: Mat4,
    to_shadow: Mat4,
    eye: Vec4,
    to_sun: Vec4,
    sun: Vec4,
    ambient: Vec4,
    land_ambient: Vec4,
    fog_colour: Vec4,
    fog: Vec4,
    ring: Vec4,
    to_subject: Vec4,
    to_focus: Vec4,
    ground: [Vec4; MAX_GROUNDS],
    lights: [[Vec4; 2]; MAX_LAMPS],
}

impl Default for Globals {
    fn default() -> Self {
        Self::zeroed()
    }
}

/// Everything that a frame is planned from.
pub(crate) struct Sources<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub settings: &'a Settings,
    pub world: &'a World,
    pub sky: &'a Sky,
    pub batch_mode: BatchMode,
}

impl Plan {
    /// Each with whether its instances change from frame to frame. What is blended in the
    /// scenery lies behind what is in the fresh batch, so it comes first.
    pub(crate) fn batches(&self) -> [(&Batch, bool); BATCHES] {
        let Self { skinned, scenery, fresh, .. } = self;
        [(&skinned.batch, true), (&scenery.batch, false), (&scenery.distant, false), (fresh, true)]
    }

    /// Has the objects listed again, for other settings.
    pub(crate) fn forget_objects(&mut self) {
        self.skinned.forget();
    }

    pub(crate) fn fresh_parts(&self) -> usize {
        self.fresh.instances.len()
    }

    pub(crate) fn make(&mut self, from: &Sources<'_>, actors: &mut Actors, store: &mut Store) {
        let Sources { scene, view, settings, world, sky, batch_mode } = *from;
        self.batch_mode = batch_mode;
        self.sight.look(world, view, settings);
        self.above_horizon = view.above_horizon();
        self.set_globals(from);
        self.light(from, actors);
        self.fresh.clear();
        let outdoors = self.sight.outdoors.map(|window| Frustum::new(&view.to_clip, window));
        let has_shadows = !settings.frugal && outdoors.is_some();
        let shadows = has_shadows.then(|| shadow_direction(sky.light.to_sun));
        self.scenery.review(from, self.sight.outdoors, shadows, &mut self.lamps, store);
        self.lamps.finish(actors, &mut self.globals.lights);
        let mut builder = BatchBuilder {
            batch: &mut self.fresh,
            world,
            view,
            sight: &self.sight,
            lamps: &self.lamps,
            settings,
            viewer: Viewer { eye: view.eye, detail: settings.detail, time: scene.server_time },
            screen: Frustum::new(&view.to_clip, Rect::SCREEN),
            outdoors,
            sunlit: has_shadows.then(|| Frustum::new(&self.globals.to_shadow, Rect::SCREEN)),
            slack: 0.0,
        };
        self.skinned.begin(batch_mode);
        builder.objects(scene, actors, &mut self.skinned);
        self.skinned.end();
        builder.rooms(actors, store);
        self.scenery.show(&mut builder, actors, store);
        builder.sky(sky, scene.camera.position, actors, store);
        self.fresh.finish(batch_mode);

        let Daylight { fog_colour, ambient, .. } = sky.light;
        self.background =
            if self.sight.indoors && outdoors.is_none() { Vec3::ZERO } else { fog_colour };
        let fog = self.globals.fog;
        self.flat.fill(&self.sight, view, &scene.lines, |distance| {
            (UNLIT_INTERIOR * ambient)
                .lerp(fog_colour, ((distance - fog.x) * fog.y).clamp(0.0, 1.0))
        });
    }

    fn set_globals(&mut self, &Sources { scene, view, settings, world, sky, .. }: &Sources<'_>) {
        let (light, globals) = (&sky.light, &mut self.globals);
        // The fog closes in early enough to hide where the land ends. Underground there is none.
        let fog_end = light.fog.y.min(settings.terrain_distance);
        let fog_start = light.fog.x.min(fog_end * 0.5);
        let thickness =
            if self.sight.outdoors.is_some() { 1.0 / (fog_end - fog_start).max(1.0) } else { 0.0 };
        let region = world.region.region();
        let shadow_texel = 2.0 * settings.shadow_radius / settings.shadow_side as f32;
        globals.to_clip = view.to_clip;
        globals.to_shadow =
            shadow_projection(view, light.to_sun, settings.shadow_radius, shadow_texel);
        globals.eye = view.eye.extend((scene.server_time % CLOCK_PERIOD) as f32);
        let sight_lines = view.sight_lines().unwrap_or([Vec3::Y; 2]);
        [globals.to_subject, globals.to_focus] = sight_lines.map(|line| line.extend(0.0));
        globals.to_sun = light.to_sun.extend(shadow_texel);
        let tilings = region.filter(|_| !settings.frugal).map_or([0.0; 2], |it| it.detail_tilings);
        globals.sun = light.sun.extend(tilings[0]);
        globals.ambient = light.ambient.extend(tilings[1]);
        globals.land_ambient = light.land_ambient.extend(0.0);
        globals.fog_colour =
            light.fog_colour.extend(f32::from(settings.soft_shadows) / settings.shadow_side as f32);
        globals.fog =
            Vec4::new(fog_start, thickness, region.map_or(0, |it| it.road_layer) as f32, 0.0);
        for (slot, ground) in
            globals.ground.iter_mut().zip(region.iter().flat_map(|it| &it.grounds))
        {
            *slot = Vec4::new(ground.tiling, ground.is_water.into(), 0.0, 0.0);
        }
    }

    /// Gathers all lamps but the street's, and places the selection ring.
    fn light(&mut self, &Sources { scene, view, world, sky, .. }: &Sources<'_>, actors: &Actors) {
        self.lamps.begin(view.eye, sky.light.darkness());
        let screen = Frustum::new(&view.to_clip, Rect::SCREEN);
        let add = |lamps: &mut Lamps, lamp: &Lamp, place: Vec3, outdoors| {
            if screen.touches(place, lamp.reach) {
                lamps.add(Lamp { place, ..*lamp }, outdoors);
            }
        };
        for (cell, room) in world.rooms() {
            let offset = view.offset(cell.landblock());
            room.lamps.iter().for_each(|it| add(&mut self.lamps, it, it.place + offset, false));
        }
        self.globals.ring = Vec4::ZERO;
        for (object, actor) in scene.objects.iter().zip(&actors.present) {
            if !actor.has_lamps && object.emphasis != Emphasis::Selected {
                continue;
            }
            let Some(model) = actor.visuals.model() else { continue };
            for lamp in model.lamps.iter().filter(|_| !actor.visuals.effects.lamps_out) {
                let place = object.frame.to_parent(lamp.place * object.scale);
                let lamp = Lamp { reach: lamp.reach * OBJECT_LAMP_REACH, ..*lamp };
                add(&mut self.lamps, &lamp, place, object.cell.is_outdoors());
            }
            if object.emphasis == Emphasis::Selected {
                let radius = (model.footprint * object.scale).max(SMALLEST_RING);
                // The line widens with distance, to stay a few pixels across.
                let width = 0.025 + 0.002 * object.frame.origin.distance(view.eye);
                self.globals.ring = object.frame.origin.extend(radius);
                self.globals.fog.w = radius / width;
            }
        }
    }
}

fn shadow_direction(to_sun: Vec3) -> Vec3 {
    -(to_sun * SUN_STEPS).round().normalize_or(Vec3::Z)
}

/// Looks from the sun at a disc ahead of the camera, which moves by whole texels.
fn shadow_projection(view: &View, to_sun: Vec3, radius: f32, texel: f32) -> Mat4 {
    use glam::camera::rh::{proj::directx::orthographic, view::look_to_mat4};
    if radius == 0.0 {
        return Mat4::IDENTITY;
    }
    let along = shadow_direction(to_sun);
    let from_sun = look_to_mat4(Vec3::ZERO, along, along.any_orthonormal_vector());
    let middle =
        from_sun.transform_point3(view.eye + view.rotation * Vec3::Y * (radius * SHADOW_LEAD));
    let Vec3 { x, y, z } = (middle / texel).round() * texel;
    orthographic(
        x - radius,
        x + radius,
        y - radius,
        y + radius,
        -z - SHADOW_DEPTH,
        -z + SHADOW_DEPTH,
    ) * from_sun
}
