//! Composes the scene, and picks from it, so that a click takes what was on the screen.

use glam::{Vec2, Vec3};
use portalspace_base::{
    Guid, Position,
    scene::{self, Emphasis, Scene},
};

use super::Session;
use crate::{
    CameraMode, Options,
    picking::{self, Candidate, Ray},
};

/// Degrees a second.
const ORBIT_SPEED: f32 = 110.0;
/// How far round the player the collision wireframes reach, in metres.
const WIREFRAME_REACH: f32 = 20.0;
/// Where above an object's feet its name goes, as a share of its height.
const LABEL_HEIGHT: f32 = 1.08;

impl Session {
    /// `None` until the player has a body to look from.
    pub fn scene(&self) -> Option<&Scene> {
        self.world
            .player_body()
            .map(|_| &self.scene)
            .filter(|scene| scene.camera.position.cell.0 != 0)
    }

    /// The object that a click on a pixel would take.
    pub fn pick(&self, pixel: Vec2) -> Option<Guid> {
        let camera = &self.scene()?.camera;
        let wall = |ray: &Ray, max| self.world.physics.ray(&camera.position, ray.direction, max);
        picking::pick(
            &Ray::through(camera, pixel, self.viewport)?,
            self.candidates(),
            if self.is_targeting_self() && self.camera.mode() != CameraMode::FirstPerson {
                Guid::NONE
            } else {
                self.player()
            },
            wall,
        )
    }

    /// Whole pixels at which a click would take the object, best first.
    pub fn click_points(&self, guid: Guid) -> impl Iterator<Item = Vec2> {
        let aims = self
            .candidates()
            .find(|candidate| candidate.guid == guid)
            .map(|found| found.aim_points().collect());
        let aims: Vec<Vec3> = aims.unwrap_or_default();
        aims.into_iter()
            .filter_map(|aim| self.to_pixel(aim))
            .filter(move |&pixel| self.pick(pixel) == Some(guid))
    }

    /// The pixel just above an object's head.
    pub fn label_point(&self, guid: Guid) -> Option<Vec2> {
        self.to_pixel(self.scene.camera.position.frame.origin + self.way_to_label(guid)?)
    }

    pub(super) fn is_label_in_sight(&self, guid: Guid) -> bool {
        self.way_to_label(guid).map(Vec3::normalize_and_length).is_some_and(|(way, distance)| {
            self.world.physics.ray(&self.scene.camera.position, way, distance).is_none()
        })
    }

    fn way_to_label(&self, guid: Guid) -> Option<Vec3> {
        let (eye, body) = (self.scene()?.camera.position, self.body(guid)?);
        Some(eye.offset_to(&body.drawn_position()) + Vec3::Z * body.height() * LABEL_HEIGHT)
    }

    pub(super) fn compose_scene(&mut self, server_time: f64, options: &Options) {
        let seconds = (self.now - std::mem::replace(&mut self.composed_at, self.now)) as f32;
        self.viewport = options.viewport;
        self.move_camera(seconds);

        let Self { scene, world, camera, .. } = self;
        scene.camera.position = camera.position();
        scene.subject = camera.subject();
        scene.camera.aspect = options.viewport.x / options.viewport.y.max(1.0);
        (scene.server_time, scene.time_of_day) = (server_time, options.time_of_day);
        scene.objects.clear();
        scene.parts.clear();
        scene.lines.clear();
        let home = scene.camera.position.cell.landblock();
        for object in world.objects().filter(|object| object.is_drawn()) {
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
                translucency,
                emphasis: Emphasis::None,
            });
        }
        if let Some(player) = world.position(world.player).filter(|_| options.wireframes) {
            let around =
                Position { cell: scene.camera.position.cell, frame: player.frame_in(home) };
            world.physics.wireframes(&around, WIREFRAME_REACH, &mut scene.lines);
        }
        self.emphasise();
    }

    fn move_camera(&mut self, seconds: f32) {
        self.camera.turn(self.pointer.orbit * ORBIT_SPEED * seconds);
        if self.is_steering() && self.pointer.grip.is_none() && self.pointer.orbit == Vec2::ZERO {
            self.camera.recentre(seconds);
        }
        let flight =
            if self.camera.mode() == CameraMode::Free { self.flight() } else { Vec3::ZERO };
        if let Some(player) = self.world.player_body() {
            self.camera.update(&self.world.physics, player, flight, seconds);
        }
    }

    fn emphasise(&mut self) {
        let pointing = self.pointer.at.filter(|_| !self.is_dragging() && self.menu.is_none());
        self.pointer.hovered = pointing.and_then(|at| self.pick(at));
        for drawn in &mut self.scene.objects {
            let stands = self.world.physics.body(drawn.guid).is_some();
            if Some(drawn.guid) == self.selection && stands {
                drawn.emphasis = Emphasis::Selected;
            } else if Some(drawn.guid) == self.pointer.hovered {
                drawn.emphasis = Emphasis::Hovered;
            }
        }
    }

    fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> {
        let home = self.scene.camera.position.cell.landblock();
        self.world.objects().filter(|object| object.is_selectable()).filter_map(move |object| {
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
                scale: object.scale(),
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
