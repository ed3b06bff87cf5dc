//! The scene behind the design: the new character, standing where it will start.

use std::sync::Arc;

use glam::{Quat, Vec3};
use portalspace_base::{
    Frame, Guid, Position,
    scene::{self, Emphasis, Look, Scene},
};
use portalspace_dat::{Library, Missing};
use portalspace_physics::{self as physics, BodyDesc};

use super::{Choice, Creation, Shade};

const SITTER: Guid = Guid(1);
const TIME_OF_DAY: f32 = 0.45;
const FIELD_OF_VIEW_DEGREES: f32 = 35.0;
/// How high the camera is and how far off, in heights of the body.
const WHOLE_FIGURE: (f32, f32) = (0.55, 2.2);
const FACE: (f32, f32) = (0.88, 0.7);
/// For a body whose model gives no height, in metres.
const USUAL_HEIGHT: f32 = 1.8;
/// Kept between the camera and a wall, in metres.
const WALL_GAP: f32 = 0.25;
/// The share of the way to or from the face that is left after a second.
const ZOOM_LAG: f32 = 0.002;

pub(crate) struct Preview {
    pub(crate) close_up: bool,
    physics: physics::World,
    scene: Scene,
    look: Option<Arc<Look>>,
    /// Where the body that the physics has was put.
    stand: Option<Position>,
    /// The design has changed since `look` was made.
    stale: bool,
    /// In degrees from facing the camera.
    turned: f32,
    /// From 0 for the whole figure to 1 for the face.
    zoom: f32,
    drawn_at: f64,
}

impl Preview {
    pub(crate) fn new(now: f64) -> Self {
        Self {
            close_up: false,
            physics: physics::World::new(now),
            scene: Scene::default(),
            look: None,
            stand: None,
            stale: true,
            turned: 0.0,
            zoom: 0.0,
            drawn_at: now,
        }
    }

    pub(crate) fn scene(&self) -> Option<&Scene> {
        (!self.scene.objects.is_empty()).then_some(&self.scene)
    }

    pub(crate) fn redress(&mut self) {
        self.stale = true;
    }

    pub(crate) fn turn(&mut self, degrees: f32) {
        if degrees.is_finite() {
            self.turned = (self.turned + degrees) % 360.0;
        }
    }

    pub(crate) fn update(&mut self, now: f64, creation: &Creation, library: &Library, aspect: f32) {
        // The last look stays until all of the next has arrived.
        if self.stale {
            self.stale = self.dress(creation, library) == Err(Missing::Pending);
        }
        self.physics.update(now);
        while self.physics.poll_event().is_some() {}
        self.physics.draw_at(now);
        let seconds = (now - std::mem::replace(&mut self.drawn_at, now)).max(0.0) as f32;
        let goal = f32::from(self.close_up);
        self.zoom = goal + (self.zoom - goal) * ZOOM_LAG.powf(seconds);
        self.compose(now, aspect);
    }

    fn dress(&mut self, creation: &Creation, library: &Library) -> Result<(), Missing> {
        let start = creation.town().and_then(|(_, town)| town.positions.first());
        let start = *start.ok_or(Missing::Absent)?;
        let home = start.cell.landblock();
        let (ground, look) = (self.physics.load_landblock(library, home), creation.look(library));
        let (look, body) = (look?, creation.body());
        let model = self.physics.model(library, look.setup, body.motion_table)?;
        ground?;
        let scale = if body.scale_percent == 0 { 1.0 } else { body.scale_percent as f32 / 100.0 };
        let same = |old: &physics::Body| Arc::ptr_eq(old.model(), &model) && old.scale() == scale;
        if self.stand.replace(start) != Some(start) || !self.physics.body(SITTER).is_some_and(same)
        {
            let kind = physics::Kind::Creature;
            self.physics.insert(SITTER, BodyDesc { kind, scale, ..BodyDesc::new(model, start) });
        }
        if self.look.as_deref() != Some(&look) {
            self.look = Some(Arc::new(look));
        }
        Ok(())
    }

    fn compose(&mut self, now: f64, aspect: f32) {
        let (Some(body), Some(look)) = (self.physics.body(SITTER), &self.look) else { return };
        let Position { cell, frame: feet } = body.position();
        let height = if body.height() > 0.0 { body.height() } else { USUAL_HEIGHT };
        let blend = |whole: f32, face: f32| (whole + (face - whole) * self.zoom) * height;
        let aim = feet.origin + Vec3::Z * blend(WHOLE_FIGURE.0, FACE.0);

        // From behind, so that the backdrop is what the character will first see, unless a wall is there.
        let (from, reach) = (
            Position { cell, frame: Frame::at(feet.origin + Vec3::Z * height / 2.0) },
            WHOLE_FIGURE.1 * height,
        );
        let sides = [90.0, 270.0, 180.0, 0.0].map(|turn| {
            let view = Frame::facing(aim, feet.heading() + turn);
            let wall = self.physics.ray(&from, view.rotation * Vec3::NEG_Y, reach + WALL_GAP);
            (view.rotation, wall.map_or(reach, |wall| (wall - WALL_GAP).max(WALL_GAP)))
        });
        let (rotation, room) =
            sides.into_iter().fold(sides[0], |a, b| if b.1 >= a.1 { b } else { a });
        let origin = aim + rotation * Vec3::NEG_Y * blend(WHOLE_FIGURE.1, FACE.1).min(room);

        let scene = &mut self.scene;
        let (position, vertical_fov) = (
            Position { cell, frame: Frame { origin, rotation } },
            FIELD_OF_VIEW_DEGREES.to_radians(),
        );
        scene.camera = scene::Camera { position, vertical_fov, aspect };
        (scene.server_time, scene.time_of_day) = (now, Some(TIME_OF_DAY));
        scene.objects.clear();
        scene.parts.clear();
        body.drawn_parts(&mut scene.parts);
        let rotation = rotation * Quat::from_rotation_z((180.0 + self.turned).to_radians());
        scene.objects.push(scene::Object {
            guid: SITTER,
            look: look.clone(),
            cell,
            frame: Frame { origin: feet.origin, rotation },
            scale: body.scale(),
            parts: 0..scene.parts.len(),
            translucency: 0.0,
            emphasis: Emphasis::None,
        });
    }
}

impl Creation {
    /// As the server will dress it.
    fn look(&self, library: &Library) -> Result<Look, Missing> {
        let mut look = self.body().look(library, &self.looks().features())?;
        for (colour, shade) in [
            (Choice::TrousersColour, Shade::Trousers),
            (Choice::ShirtColour, Shade::Shirt),
            (Choice::FootwearColour, Shade::Footwear),
            (Choice::HeadgearColour, Shade::Headgear),
        ] {
            if let Some(table) = self.worn(colour) {
                let shade = self.shades[shade as usize];
                table.dress(library, look.setup, self.dye(colour), shade, &mut look.appearance)?;
            }
        }
        Ok(look)
    }
}
