//! Composes the scene, and picks from it, so that a click takes what was on the screen.

use glam::{Vec2, Vec3};
use portalspace_base::{
    Guid, Position,
    scene::{self, Emphasis, Scene},
};

use super::{activity::Activity, pointer::Pointer};
use crate::{
    CameraMode, Options, Panel,
    context::Context,
    picking::{self, Candidate, Ray},
    world::World,
};

/// Degrees a second.
const ORBIT_SPEED: f32 = 110.0;
/// How far round the player the collision wireframes reach, in metres.
const WIREFRAME_REACH: f32 = 20.0;
/// Where above an object's feet its name goes, as a share of its height.
const LABEL_HEIGHT: f32 = 1.08;

pub(crate) struct View {
    scene: Scene,
    composed_at: f64,
    viewport: Vec2,
    hovered: Option<Guid>,
}

impl View {
    pub(crate) fn new(now: f64, viewport: Vec2) -> Self {
        Self { scene: Scene::default(), composed_at: now, viewport, hovered: None }
    }

    /// `None` until the player has a body to look from.
    pub(crate) fn scene(&self, world: &World) -> Option<&Scene> {
        world.player_body().map(|_| &self.scene).filter(|scene| scene.camera.position.cell.0 != 0)
    }

    /// For the features that add to what has been composed.
    pub(crate) fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The line of sight through a pixel, and the scene in whose coordinates it is.
    pub(crate) fn ray(&self, pixel: Vec2, world: &World) -> Option<(Ray, &Scene)> {
        let scene = self.scene(world)?;
        Some((Ray::through(&scene.camera, pixel, self.viewport)?, scene))
    }

    pub(crate) fn hovered(&self) -> Option<Guid> {
        self.hovered
    }

    /// The object that a click on a pixel would take. It takes the player only for a tool.
    pub(crate) fn pick(&self, pixel: Vec2, activity: &Activity, cx: &Context) -> Option<Guid> {
        let camera = &self.scene(&cx.world)?.camera;
        let wall = |ray: &Ray, max| cx.world.physics.ray(&camera.position, ray.direction, max);
        let takes_player =
            activity.is_targeting_self(cx) && cx.camera.mode() != CameraMode::FirstPerson;
        let passed_over = if takes_player { Guid::NONE } else { cx.world.player };
        let ray = Ray::through(camera, pixel, self.viewport)?;
        picking::pick(&ray, self.candidates(&cx.world), passed_over, wall)
    }

    /// Whole pixels at which a click might take the object, best first.
    pub(crate) fn aim_pixels(&self, guid: Guid, world: &World) -> Vec<Vec2> {
        let found = self.candidates(world).filter(|candidate| candidate.guid == guid);
        found
            .flat_map(|it| it.aim_points().filter_map(|aim| self.to_pixel(aim)).collect::<Vec<_>>())
            .collect()
    }

    /// The pixel just above an object's head.
    pub(crate) fn label_point(&self, guid: Guid, world: &World) -> Option<Vec2> {
        self.to_pixel(self.scene.camera.position.frame.origin + self.way_to_label(guid, world)?)
    }

    pub(super) fn is_label_in_sight(&self, guid: Guid, world: &World) -> bool {
        let way = self.way_to_label(guid, world).map(Vec3::normalize_and_length);
        way.is_some_and(|(way, distance)| {
            world.physics.ray(&self.scene.camera.position, way, distance).is_none()
        })
    }

    /// Moves the camera, and composes what it sees.
    pub(crate) fn update(
        &mut self,
        server_time: f64,
        options: &Options,
        pointer: &Pointer,
        activity: &Activity,
        cx: &mut Context,
    ) {
        let seconds = (cx.now - std::mem::replace(&mut self.composed_at, cx.now)) as f32;
        move_camera(seconds, pointer, activity, cx);
        self.viewport = options.viewport;
        (self.scene.server_time, self.scene.time_of_day) = (server_time, options.time_of_day);
        self.compose(options, cx);
        let pointing =
            pointer.at().filter(|_| !pointer.is_dragging() && !cx.panels.is_open(Panel::Menu));
        self.hovered = pointing.and_then(|at| self.pick(at, activity, cx));
        for drawn in &mut self.scene.objects {
            if cx.selection.is(drawn.guid) && cx.world.physics.body(drawn.guid).is_some() {
                drawn.emphasis = Emphasis::Selected;
            } else if Some(drawn.guid) == self.hovered {
                drawn.emphasis = Emphasis::Hovered;
            }
        }
    }

    fn compose(&mut self, options: &Options, Context { world, camera, .. }: &Context) {
        let scene = &mut self.scene;
        scene.camera.position = camera.position();
        scene.subject = camera.subject();
        scene.camera.aspect = options.viewport.x / options.viewport.y.max(1.0);
        scene.camera.vertical_fov = field_of_view(scene.camera.aspect).to_radians();
        scene.objects.clear();
        scene.parts.clear();
        scene.lines.clear();
        let home = scene.camera.position.cell.landblock();
        for object in world.objects() {
            // A held thing is drawn at its holder's hand, and only while the holder is.
            let held = object.physics.parent;
            let bearer = held.map_or(object.guid, |parent| parent.object);
            let Some(body) = world.physics.body(bearer) else { continue };
            let fade = if bearer == world.player {
                camera.player_translucency()
            } else {
                camera.obstacle_translucency(body)
            };
            let translucency = object.physics.translucency.unwrap_or(0.0).max(fade);
            if translucency >= 1.0 && bearer == world.player
                || held.is_some() && !world.get(bearer).is_some_and(|it| it.is_drawn())
            {
                continue;
            }
            let (position, first) = (body.drawn_position(), scene.parts.len());
            let frame = match (held, &object.model) {
                (None, _) => {
                    body.drawn_parts(&mut scene.parts);
                    position.frame_in(home)
                }
                (Some(parent), Some(model)) => {
                    let Some(hand) = body.held_frame(parent.location) else { continue };
                    model.pose(object.physics.placement.unwrap_or_default(), &mut scene.parts);
                    position.frame_in(home).then(&hand)
                }
                (Some(_), None) => continue,
            };
            scene.objects.push(scene::Object {
                guid: object.guid,
                look: object.look.clone(),
                cell: position.cell,
                frame,
                scale: object.scale(),
                parts: first..scene.parts.len(),
                // What is not drawn still has its particles, as a bolt has the burst that ends it.
                translucency: if object.is_drawn() { translucency } else { 1.0 },
                emphasis: Emphasis::None,
            });
        }
        if let Some(player) = world.position(world.player).filter(|_| options.wireframes) {
            let around =
                Position { cell: scene.camera.position.cell, frame: player.frame_in(home) };
            world.physics.wireframes(&around, WIREFRAME_REACH, &mut scene.lines);
        }
    }

    fn way_to_label(&self, guid: Guid, world: &World) -> Option<Vec3> {
        let (eye, body) = (self.scene(world)?.camera.position, world.physics.body(guid)?);
        Some(eye.offset_to(&body.drawn_position()) + Vec3::Z * body.height() * LABEL_HEIGHT)
    }

    fn candidates<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Candidate<'a>> {
        let home = self.scene.camera.position.cell.landblock();
        world.objects().filter(|object| object.is_selectable()).filter_map(move |object| {
            let (guid, reported) = (object.guid, object.reported_position()?);
            // Both lists are in order of guid. What has no model yet is not in the scene.
            let drawn = self
                .scene
                .objects
                .binary_search_by_key(&guid, |drawn| drawn.guid)
                .map(|at| &self.scene.objects[at]);
            Some(Candidate {
                guid,
                frame: drawn.map_or_else(|_| reported.frame_in(home), |drawn| drawn.frame),
                scale: world.physics.body(guid).map_or(object.scale(), |body| body.scale()),
                pose: drawn.map_or(&[], |drawn| &self.scene.parts[drawn.parts.clone()]),
                outline: object.outline.as_ref().filter(|_| drawn.is_ok()),
            })
        })
    }

    fn to_pixel(&self, point: Vec3) -> Option<Vec2> {
        let pixel = (self.scene.camera.to_screen(point)? * self.viewport).round();
        (pixel.cmpge(Vec2::ZERO) & pixel.cmplt(self.viewport)).all().then_some(pixel)
    }
}

/// From top to bottom, in degrees. The original's rule keeps the width near 90 degrees, but it never
/// met an upright phone, and on a very wide screen it would cut off the player's feet.
fn field_of_view(aspect: f32) -> f32 {
    (90.0 / (aspect - 0.1).max(0.1)).clamp(50.0, 85.0)
}

fn move_camera(seconds: f32, pointer: &Pointer, activity: &Activity, cx: &mut Context) {
    cx.camera.turn(pointer.orbit() * ORBIT_SPEED * seconds);
    if activity.is_steering(cx) && !pointer.holds_camera() {
        cx.camera.recentre(seconds);
    }
    let flight = if cx.camera.mode() == CameraMode::Free { activity.flight() } else { Vec3::ZERO };
    if let Some(player) = cx.world.player_body() {
        cx.camera.update(&cx.world.physics, player, flight, seconds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_field_of_view_follows_the_screens_shape_within_limits() {
        let shapes = [16.0 / 9.0, 16.0 / 10.0, 4.0 / 3.0, 32.0 / 9.0, 390.0 / 844.0, 0.0];
        assert_eq!(
            shapes.map(|it| field_of_view(it).round()),
            [54.0, 60.0, 73.0, 50.0, 85.0, 85.0]
        );
    }
}
