//! Decides whether and in what light a thing is in view, and adds it to a batch.

use glam::{Quat, Vec3};
use portalspace_base::{
    CellId, Frame, Landblock, Position, RecordId,
    scene::{Emphasis, Object, Scene, Source},
};

use super::{
    batch::{Batch, Layer, Layers, Lighting},
    cast::{Cast, Seat},
    figure::{Figure, Role, Space, Viewer},
    lamps::Lamps,
    portals::Sight,
    view::{Frustum, View},
};
use crate::{
    actors::{Actors, POSES_A_SECOND, PropId},
    assets::{Key, Link, Placed, Room},
    effects::{Effects, Finish, Theatre},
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

pub(super) struct Stage<'a> {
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
}

/// The room that something stands in, or `None` out of doors.
type Home<'a> = Option<(CellId, &'a Room)>;

impl Stage<'_> {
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
            let frame = Frame { origin: Vec3::Z * body.height, rotation: body.rotation };
            let (opacity, scroll_speed) = (body.opacity, body.scroll_speed);
            let figure = Figure {
                layers: Layers::only_if(Layer::Outdoors, true),
                finish: Finish {
                    opacity,
                    scroll_speed,
                    luminosity: body.luminosity,
                    diffuse: body.diffuse,
                },
                ..Figure::new(model, Role::Sky, frame, 1.0)
            };
            figure.add_to(self.batch, &viewer);
            if self.outdoors.is_none() || body.script.some().or(model.script.some()).is_none() {
                continue;
            }
            let prop = ((CellId(0), body.number), source_of(&body.model, camera));
            let (effects, theatre) = actors.prop(prop, body.script, model, 1.0, store);
            // The sky goes wherever the viewer does, so it never changes landblock.
            effects.move_particles(Landblock(0), |part| figure.anchor(part), theatre);
            for speck in effects.specks(theatre.now) {
                let particle = Figure {
                    layers: figure.layers,
                    finish: Finish { opacity: speck.opacity, ..Finish::PLAIN },
                    ..Figure::new(speck.model, Role::Sky, speck.frame, speck.scale)
                };
                particle.add_to(self.batch, &viewer);
            }
        }
    }

    pub(super) fn rooms(&mut self, actors: &mut Actors, store: &mut Store) {
        for cell in self.sight.rooms() {
            let Some(room) = self.world.room(cell) else { continue };
            let frame = self.moved(room.frame, cell.landblock());
            let walls = Figure::new(&room.walls, Role::Structure, frame, 1.0);
            let (centre, layers) = (frame.to_parent(room.walls.centre), self.sight.layers_of(cell));
            if layers != Layers::NONE {
                let mut walls = Figure { layers, ..walls };
                self.light(&mut walls, Some((cell, room)), centre, room.walls.radius);
                walls.add_to(self.batch, &self.viewer);
            }
            for (index, placed) in room.fixtures.iter().enumerate() {
                self.placed(
                    placed,
                    Role::Fixture,
                    Some((cell, room)),
                    (cell, index),
                    actors,
                    store,
                );
            }
        }
    }

    pub(super) fn placed(
        &mut self,
        placed: &Placed,
        role: Role,
        home: Home<'_>,
        id: PropId,
        actors: &mut Actors,
        store: &mut Store,
    ) {
        let Some(model) = placed.model.model() else { return };
        let frame = self.moved(placed.frame, id.0.landblock());
        let distance = frame.origin.distance(self.view.eye);
        let left = (self.settings.object_distance - distance) / GROWING_DISTANCE;
        if left <= 0.0 {
            return;
        }
        let mut figure = Figure::new(model, role, frame, placed.scale * left.min(1.0));
        let steps = self.viewer.time * POSES_A_SECOND;
        if let Some(poses) =
            model.animation.as_ref().map(|it| &it.0.poses).filter(|it| !it.is_empty())
        {
            figure.pose = &poses[steps as usize % poses.len()].parts;
        }
        if distance > PROP_DISTANCE || !model.is_lively() {
            if self.place(&mut figure, home, model.radius) {
                figure.add_to(self.batch, &self.viewer);
            }
            return;
        }
        let source = source_of(&placed.model, Position { cell: id.0, frame: placed.frame });
        let (effects, theatre) =
            actors.prop((id, source), RecordId::NONE, model, placed.scale, store);
        if let Some(axis) = effects.spin.try_normalize() {
            let angle = (f64::from(effects.spin.length()) * steps) % std::f64::consts::TAU;
            figure.frame.rotation = Quat::from_axis_angle(axis, angle as f32) * frame.rotation;
        }
        self.perform(figure, home, model.radius, effects, theatre, None);
    }

    pub(super) fn object(
        &mut self,
        object: &Object,
        scene: &Scene,
        actors: &mut Actors,
        cast: &mut Cast,
    ) {
        let Some(actor) = actors.objects.get_mut(&object.guid) else { return };
        let Some(model) = actor.shown.as_ref().and_then(Link::model) else { return };
        let home = self.world.room(object.cell).map(|room| (object.cell, room));
        if home.is_none() && !object.cell.is_outdoors() {
            return;
        }
        let role = if object.emphasis == Emphasis::Hovered { Role::Hovered } else { Role::Object };
        let pose = scene.parts.get(object.parts.clone()).unwrap_or_default();
        let figure = Figure {
            pose,
            finish: Finish { opacity: 1.0 - object.translucency, ..Finish::PLAIN },
            ..Figure::new(model, role, object.frame, object.scale)
        };
        let farthest =
            pose.iter().map(|part| part.origin.distance_squared(model.centre)).fold(0.0, f32::max);
        let radius = model.radius.max(farthest.sqrt() + model.part_reach);
        let seat = Some((cast, &mut actor.seat));
        self.perform(figure, home, radius, &mut actor.effects, &mut actors.theatre, seat);
    }

    /// Adds a figure as its effects have left it, and their particles.
    fn perform(
        &mut self,
        figure: Figure<'_>,
        home: Home<'_>,
        radius: f32,
        effects: &mut Effects,
        theatre: &mut Theatre,
        seat: Option<(&mut Cast, &mut Option<Seat>)>,
    ) {
        let figure = Figure { scale: effects.scale(theatre.now).unwrap_or(figure.scale), ..figure };
        effects.move_particles(self.view.landblock, |part| figure.anchor(part), theatre);
        let mut finished = Figure { finishes: Some(&effects.finishes), ..figure };
        if !effects.hidden
            && self.place(&mut finished, home, radius)
            && !seat.is_some_and(|(cast, seat)| cast.take(&finished, seat, &self.viewer))
        {
            finished.add_to(self.batch, &self.viewer);
        }
        if !effects.has_particles() {
            return;
        }
        let origin = figure.frame.origin;
        let layers = match home {
            Some(home) => self.layers_in_room(home, origin, PARTICLE_REACH),
            None => Layers::only_if(Layer::Outdoors, self.outdoors.is_some()),
        };
        let (space, mut lamps) = (space_of(home), None);
        for speck in effects.specks(theatre.now) {
            let reach = speck.model.part_reach * speck.scale;
            if self.screen.touches(speck.frame.origin, reach)
                && self.is_big_enough(speck.frame.origin, reach)
            {
                let speck = speck.pulled_towards(self.view.eye);
                let particle = Figure {
                    lighting: self.lighting(space, [0; 2], reach),
                    layers,
                    space,
                    lamps: *lamps
                        .get_or_insert_with(|| self.lamps.reaching(space, origin, PARTICLE_REACH)),
                    finish: Finish { opacity: speck.opacity, ..Finish::PLAIN },
                    ..Figure::new(speck.model, Role::Object, speck.frame, speck.scale)
                };
                particle.add_to(self.batch, &self.viewer);
            }
        }
    }

    /// Sets a figure's layers and light, and says whether it shows at all. `radius` is unscaled.
    fn place(&self, figure: &mut Figure<'_>, home: Home<'_>, radius: f32) -> bool {
        let (centre, radius) =
            (figure.frame.to_parent(figure.model.centre * figure.scale), radius * figure.scale);
        let within = |frustum: &Option<Frustum>| {
            frustum.as_ref().is_some_and(|it| it.touches(centre, radius))
        };
        let on_screen = self.screen.touches(centre, radius);
        figure.layers = match home {
            Some(home) if on_screen => self.layers_in_room(home, centre, radius),
            Some(_) => return false,
            None => {
                let reaches_in = on_screen && figure.role != Role::Structure;
                Layers::only_if(Layer::Outdoors, within(&self.outdoors))
                    | Layers::only_if(Layer::Shadow, within(&self.sunlit))
                    | if reaches_in {
                        self.sight.layers_through_doorways(centre, radius)
                    } else {
                        Layers::NONE
                    }
            }
        };
        let shows = figure.layers != Layers::NONE && self.is_big_enough(centre, radius);
        if shows {
            self.light(figure, home, centre, radius);
        }
        shows
    }

    fn light(&self, figure: &mut Figure<'_>, home: Home<'_>, centre: Vec3, radius: f32) {
        figure.space = space_of(home);
        if figure.layers.is_seen() {
            figure.lamps = self.lamps.reaching(figure.space, centre, radius);
        }
        figure.lighting = self.lighting(figure.space, figure.lamps, radius);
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
