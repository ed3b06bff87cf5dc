//! What the game hands the renderer each frame: a camera and posed objects.
//!
//! Terrain, buildings, rooms, scenery and sky are not listed. They follow from the camera's place.

use std::{ops::Range, sync::Arc};

use glam::{Mat4, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{CellId, Frame, Guid, Position, RecordId};

/// One frame's content. Everything is in the coordinates of the camera's landblock.
/// It is cleared and refilled each frame, so that a steady frame allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub camera: Camera,
    /// The point that the camera is meant to show. Statics that would hide it are cut away.
    pub subject: Option<Vec3>,
    /// The server's clock in seconds, which gives the time of day and drives effects.
    pub server_time: f64,
    /// Replaces the clock's time of day: 0 is midnight, 0.5 noon.
    pub time_of_day: Option<f32>,
    pub fog: Option<Fog>,
    pub objects: Vec<Object>,
    /// The objects' part frames, each relative to its object and before scaling.
    pub parts: Vec<Frame>,
    pub lines: Vec<Line>,
}

/// A fog that the server has laid over the land, in place of the weather's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub colour: Vec3,
    /// How far one can see, in metres.
    pub depth: f32,
    /// The light that comes from all round.
    pub ambient: Vec3,
    /// From 0 to 1, as it comes and lifts.
    pub strength: f32,
}

/// A perspective camera that looks along its frame's +Y, with +Z up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Position,
    /// In radians.
    pub vertical_fov: f32,
    /// Width over height.
    pub aspect: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: Position::default(), vertical_fov: 55f32.to_radians(), aspect: 16.0 / 9.0 }
    }
}

impl Camera {
    /// The near and far planes, in metres.
    pub const NEAR: f32 = 0.1;
    pub const FAR: f32 = 4000.0;

    /// From landblock coordinates to the camera's own: +X right, +Y up, looking along -Z.
    pub fn view(&self) -> Mat4 {
        let Frame { origin, rotation } = self.position.frame;
        let upright = rotation * glam::Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
        Mat4::from_rotation_translation(upright, origin).inverse()
    }

    /// From the camera's coordinates to clip space, with depth from 0 (near) to 1.
    pub fn projection(&self) -> Mat4 {
        glam::camera::rh::proj::directx::perspective(
            self.vertical_fov,
            self.aspect,
            Self::NEAR,
            Self::FAR,
        )
    }

    /// Where `point` appears, from (0, 0) top left to (1, 1) bottom right. `None` behind the camera.
    pub fn to_screen(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.projection() * self.view() * point.extend(1.0);
        (clip.w > Self::NEAR).then(|| Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5)
    }
}

#[derive(Clone, Debug)]
pub struct Object {
    pub guid: Guid,
    pub look: Arc<Look>,
    pub cell: CellId,
    pub frame: Frame,
    pub scale: f32,
    /// Its entries in [`Scene::parts`], one for each part of the setup.
    pub parts: Range<usize>,
    /// 0 is solid, 1 invisible.
    pub translucency: f32,
    pub emphasis: Emphasis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emphasis {
    #[default]
    None,
    Hovered,
    Selected,
}

/// A model and the changes made to it. A changed look gets a new `Arc`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Look {
    pub setup: RecordId,
    pub appearance: Appearance,
}

/// Recolouring and swaps, each list applied in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Appearance {
    /// The palette that `palettes` paints over; none if that list is empty.
    pub base_palette: RecordId,
    pub palettes: Vec<PaletteRange>,
    pub textures: Vec<TextureSwap>,
    pub parts: Vec<PartSwap>,
}

/// Takes a range of colours from another palette. Both numbers count groups of eight colours, as on
/// the wire, and a length of 0 means 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PaletteRange {
    pub palette: RecordId,
    pub offset: u8,
    pub length: u8,
}

/// Replaces one surface texture on one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextureSwap {
    pub part: u8,
    pub old: RecordId,
    pub new: RecordId,
}

/// Replaces one part's mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PartSwap {
    pub part: u8,
    pub mesh: RecordId,
}

/// What a script or an animation's hook belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Object(Guid),
    /// Something fixed that the data files place, such as a fire.
    Fixture {
        model: RecordId,
        position: Position,
    },
}

/// A one-pixel line, for the debug overlay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub ends: [Vec3; 2],
    /// sRGB and alpha.
    pub colour: [u8; 4],
}
