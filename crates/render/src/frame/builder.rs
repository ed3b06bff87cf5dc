//! Decides whether and in what light a thing is in view, and adds it to a batch.

use glam::{Quat, Vec3};
use portalspace_base::{CellId, Frame, Landblock, Position, RecordId, scene::Source};

use super::{
    batch::{Batch, Layer, Layers, Lighting},
    figure::{DrawParams, Figure, Role, Space, Viewer, larger},
    lamps::Lamps,
    portals::Sight,
    view::{Frustum, View},
};
use crate::{
    actors::{Actors, POSES_A_SECOND, PropId, Visuals},
    assets::{Key, Link, Placed, Room},
    effects::{EffectContext, Effects, Finish},
    quality::Settings,
    sky::Sky,
    store::Store,
    world::World,
};

/// Something with a radius under this many pixels is left out.
const SMALLEST_PIXELS: f32 = 0.8;
/// Statics grow out of the ground over this many metres, at the limit of sight.
pub(super) const GROWING_DISTANCE: f32 = 30.0;
/// Statics farther than this many metres run no scripts.
pub(super) const PROP_DISTANCE: f32 = 200.0;
/// Particles are taken to stay this close to their owner when choosing their layers, in metres.
const PARTICLE_REACH: f32 = 1.5;
/// The radius, in metres, above which a thing's vertices may be too far apart for lamps.
const LARGE: f32 = 3.0;
/// The cosine of the greatest tilt at which a model's top is still where it says.
const UPRIGHT: f32 = 0.9999;

/// A batch that is being filled, with all that decides what goes into it.
pub(super) struct BatchBuilder<'a> {
    pub batch: &'a mut Batch,
    pub world: &'a World,
    pub view: &'a View,
    pub sight: &'a Sight,
    pub lamps: &'a Lamps,
    pub settings: &'a Settings,
    pub viewer: Viewer,
    pub screen: Frustum,
    /// `None` when the outdoors cannot be seen.
    pub outdoors: Option<Frustum>,
    /// What the shadow map covers.
    pub sunlit: Option<Frustum>,
    /// How far the camera and its subject may move while what is listed now is drawn, in metres.
    pub slack: f32,
}

/// The room that something stands in, or `None` out of doors.
pub(super) type Home<'a> = Option<(CellId, &'a Room)>;

impl BatchBuilder<'_> {
    pub(super) fn sky(
        &mut self,
        sky: &Sky,
        camera: Position,
        actors: &mut Actors,
        store: &mut Store,
    ) {
        let viewer = Viewer { eye: Vec3::ZERO, ..self.viewer };
        for body in &sky.bodies {
            let Some(model) = body.model.model() else { continue };
            let height = body.height.map_or(0.0, |height| height - self.view.eye.z);
            let frame = Frame { origin: Vec3::Z * height, rotation: body.rotation };
            let role = if body.is_over_the_land { Role::Weather } else { Role::Sky };
            let (opacity, scroll_speed) = (body.opacity, body.scroll_speed);
            let layers = Layers::only_if(Layer::Outdoors, true);
            let params =
                |frame, scale| DrawParams { layers, ..DrawParams::new(Role::Sky, frame, scale) };
            let figure = Figure {
                finish: Finish {
                    opacity,
                    fade: sky.clearness,
                    scroll_speed,
                    luminosity: body.luminosity,
                    diffuse: body.diffuse,
                },
                ..Figure::new(model, DrawParams { role, ..params(frame, 1.0) })
            };
            figure.add_to(self.batch, &viewer);
            if self.outdoors.is_none() || body.script.some().or(model.script.some()).is_none() {
                continue;
            }
            let prop = ((CellId(0), body.number), source_of(&body.model, camera));
            // The game's own sky names each setup's script a second time.
            let script = if body.script == model.script { RecordId::NONE } else { body.script };
            let (Visuals { effects, .. }, context) = actors.prop(prop, script, model, 1.0, store);
            // The sky goes wherever the viewer does, so it never changes landblock.
            effects.move_particles(Landblock(0), |part| figure.anchor(part), context);
            for drawn in effects.drawn_particles(context.now) {
                let particle = Figure {
                    finish: Finish { opacity: drawn.opacity, ..Finish::PLAIN },
                    ..Figure::new(drawn.model, params(drawn.frame, drawn.scale))
                };
                particle.add_to(self.batch, &viewer);
            }
        }
    }

    pub(super) fn rooms(&mut self, actors: &mut Actors, store: &mut Store) {
        for cell in self.sight.rooms() {
            let Some(room) = self.world.room(cell) else { continue };
            let frame = self.moved(room.frame, cell.landblock());
            let (centre, layers) = (frame.to_parent(room.walls.centre), self.sight.layers_of(cell));
            if layers != Layers::NONE {
                let mut walls =
                    DrawParams { layers, ..DrawParams::new(Role::Structure, frame, 1.0) };
                self.light(&mut walls, Some((cell, room)), centre, room.walls.radius);
                Figure::new(&room.walls, walls).add_to(self.batch, &self.viewer);
            }
            let home = Some((cell, room));
            for (index, placed) in room.fixtures.iter().enumerate() {
                let Some(mut figure) = self.figure_of(placed, Role::Fixture, cell.landblock())
                else {
                    continue;
                };
                match self.prop(&mut figure, placed, (cell, index), actors, store) {
                    Some(visuals) => {
                        self.add_altered(&figure, home, visuals);
                        self.add_particles(&figure, home, &visuals.effects);
                    }
                    None => self.add(figure, home),
                }
            }
        }
    }

    /// A static, in its pose of the moment. `None` beyond the limit of sight.
    pub(super) fn figure_of<'a>(
        &self,
        placed: &'a Placed,
        role: Role,
        landblock: Landblock,
    ) -> Option<Figure<'a>> {
        let (model, frame) = (placed.model.model()?, self.moved(placed.frame, landblock));
        let left = self.settings.object_distance - frame.origin.distance(self.view.eye);
        let growth = if left < GROWING_DISTANCE { left / GROWING_DISTANCE } else { 1.0 };
        let mut params = DrawParams::new(role, frame, placed.scale * growth);
        if let Some(poses) =
            model.animation.as_ref().map(|it| &it.0.poses).filter(|it| !it.is_empty())
        {
            // The count of steps since the server's clock began is too large for a `usize` on
            // wasm32.
            let step = (self.viewer.time * POSES_A_SECOND) as i64;
            params.pose = &poses[step.rem_euclid(poses.len() as i64) as usize].parts;
        }
        (left > 0.0).then(|| Figure::new(model, params))
    }

    /// Runs a static's scripts, if it has any and is near enough, and gives what they have done.
    pub(super) fn prop<'a>(
        &self,
        figure: &mut Figure<'_>,
        placed: &Placed,
        id: PropId,
        actors: &'a mut Actors,
        store: &mut Store,
    ) -> Option<&'a Visuals> {
        if !figure.model.is_animated()
            || figure.params.frame.origin.distance(self.view.eye) > PROP_DISTANCE
        {
            return None;
        }
        let source = source_of(&placed.model, Position { cell: id.0, frame: placed.frame });
        let (visuals, context) =
            actors.prop((id, source), RecordId::NONE, figure.model, placed.scale, store);
        let effects = &mut visuals.effects;
        if let Some(axis) = effects.spin.try_normalize() {
            let steps = self.viewer.time * POSES_A_SECOND;
            let angle = (f64::from(effects.spin.length()) * steps) % std::f64::consts::TAU;
            figure.params.frame.rotation =
                Quat::from_axis_angle(axis, angle as f32) * figure.params.frame.rotation;
        }
        self.advance(figure, effects, context);
        Some(visuals)
    }

    /// Gives a figure the size that its effects have set, and moves their particles.
    pub(super) fn advance(
        &self,
        figure: &mut Figure<'_>,
        effects: &mut Effects,
        context: &mut EffectContext,
    ) {
        figure.params.scale = effects.scale(context.now).unwrap_or(figure.params.scale);
        effects.move_particles(self.view.landblock, |part| figure.anchor(part), context);
    }

    /// Adds a static, if it shows.
    pub(super) fn add(&mut self, mut figure: Figure<'_>, home: Home<'_>) {
        let Figure { model, params, .. } = &mut figure;
        if self.place(params, home, (model.centre, model.radius)) {
            let centre = params.frame.to_parent(model.centre * params.scale);
            let is_underfoot = || {
                (params.frame.rotation * Vec3::Z).z > UPRIGHT
                    && self.view.is_over(params.frame.origin.z + model.top * params.scale)
            };
            params.may_hide_subject =
                self.view.is_near_sight_line(centre, model.radius * params.scale + self.slack)
                    && !is_underfoot();
            figure.add_to(self.batch, &self.viewer);
        }
    }

    pub(super) fn add_altered(&mut self, figure: &Figure<'_>, home: Home<'_>, visuals: &Visuals) {
        if !visuals.effects.hidden {
            let model = visuals.model().unwrap_or(figure.model);
            self.add(Figure { model, finishes: Some(&visuals.effects.finishes), ..*figure }, home);
        }
    }

    /// Adds the particles that show, and gives how far any particle reaches from `owner`.
    pub(super) fn add_particles(
        &mut self,
        owner: &Figure<'_>,
        home: Home<'_>,
        effects: &Effects,
    ) -> f32 {
        if !effects.has_particles() {
            return 0.0;
        }
        let origin = owner.params.frame.origin;
        let layers = match home {
            Some(home) => self.layers_in_room(home, origin, PARTICLE_REACH),
            None => Layers::only_if(Layer::Outdoors, self.outdoors.is_some()),
        };
        let (space, mut lamps, mut farthest) = (space_of(home), None, 0.0);
        effects.drawn_particles(self.viewer.time).for_each(|drawn| {
            let reach = drawn.model.part_reach * drawn.scale;
            farthest = larger(drawn.frame.origin.distance(origin) + reach, farthest);
            if self.screen.touches(drawn.frame.origin, reach)
                && self.is_big_enough(drawn.frame.origin, reach)
            {
                let drawn = drawn.pulled_towards(self.view.eye);
                let params = DrawParams {
                    lighting: self.lighting(space, [0; 2], reach),
                    layers,
                    space,
                    lamps: *lamps
                        .get_or_insert_with(|| self.lamps.reaching(space, origin, PARTICLE_REACH)),
                    ..DrawParams::new(Role::Object, drawn.frame, drawn.scale)
                };
                let finish = Finish { opacity: drawn.opacity, ..Finish::PLAIN };
                Figure { finish, ..Figure::new(drawn.model, params) }
                    .add_to(self.batch, &self.viewer);
            }
        });
        farthest
    }

    /// Sets a thing's layers and light, and says whether it shows at all. The sphere round the
    /// thing is in its own coordinates, unscaled.
    #[inline(always)]
    pub(super) fn place(
        &self,
        params: &mut DrawParams<'_>,
        home: Home<'_>,
        (centre, radius): (Vec3, f32),
    ) -> bool {
        let (centre, radius) =
            (params.frame.to_parent(centre * params.scale), radius * params.scale);
        let within = |frustum: &Option<Frustum>| {
            frustum.as_ref().is_some_and(|it| it.touches(centre, radius))
        };
        let on_screen = self.screen.touches(centre, radius);
        params.layers = match home {
            Some(home) if on_screen => self.layers_in_room(home, centre, radius),
            Some(_) => return false,
            None => {
                let reaches_in = on_screen && params.role != Role::Structure;
                Layers::only_if(Layer::Outdoors, within(&self.outdoors))
                    | Layers::only_if(Layer::Shadow, within(&self.sunlit))
                    | if reaches_in {
                        self.sight.layers_through_doorways(centre, radius)
                    } else {
                        Layers::NONE
                    }
            }
        };
        let shows = params.layers != Layers::NONE && self.is_big_enough(centre, radius);
        if shows {
            self.light(params, home, centre, radius);
        }
        shows
    }

    fn light(&self, params: &mut DrawParams<'_>, home: Home<'_>, centre: Vec3, radius: f32) {
        params.space = space_of(home);
        if params.layers.is_seen() {
            params.lamps = self.lamps.reaching(params.space, centre, radius);
        }
        params.lighting = self.lighting(params.space, params.lamps, radius);
    }

    /// Out of doors, a lamp may shine on a large thing and miss all its vertices. Rooms are cut up
    /// finely enough.
    pub(super) fn lighting(&self, space: Space, lamps: [u32; 2], radius: f32) -> Lighting {
        let coarse = space == Space::Outdoors && lamps != [0; 2] && radius > LARGE;
        if self.settings.frugal && !coarse { Lighting::AtVertices } else { Lighting::AtPixels }
    }

    fn layers_in_room(&self, (cell, room): (CellId, &Room), centre: Vec3, radius: f32) -> Layers {
        self.sight.layers_from_room(cell, room, centre - self.view.offset(cell.landblock()), radius)
    }

    fn is_big_enough(&self, centre: Vec3, radius: f32) -> bool {
        let limit = radius * self.view.pixels_a_radian / SMALLEST_PIXELS;
        centre.distance_squared(self.view.eye) < limit * limit
    }

    /// A frame in `landblock`'s coordinates, in the camera's.
    fn moved(&self, frame: Frame, landblock: Landblock) -> Frame {
        Frame { origin: frame.origin + self.view.offset(landblock), ..frame }
    }
}

fn source_of(link: &Link, position: Position) -> Source {
    let model = if let Key::Model(id) = link.key { id } else { RecordId::NONE };
    Source::Fixture { model, position }
}

fn space_of(home: Home<'_>) -> Space {
    match home {
        None => Space::Outdoors,
        Some((_, room)) if room.sealed => Space::Sealed,
        Some(_) => Space::Room,
    }
}
