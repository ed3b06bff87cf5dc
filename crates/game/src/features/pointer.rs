//! The pointer: telling a click from a drag, and turning the camera by dragging or by the orbit keys.

use glam::Vec2;
use portalspace_base::Guid;

use crate::{CameraMode, Class, Control, context::Context};

/// A button that moves further than this many pixels is dragging.
const CLICK_SLOP: f32 = 6.0;
const DEGREES_PER_PIXEL: f32 = 0.22;

#[derive(Default)]
pub(crate) struct Pointer {
    /// `None` while it is not over the world.
    at: Option<Vec2>,
    held: Option<HeldButton>,
    /// Which way the orbit keys are turning the camera.
    orbit: Vec2,
    /// What the last two clicks selected, older first.
    clicked: [Option<Guid>; 2],
}

struct HeldButton {
    button: Control,
    /// In pixels.
    travelled: f32,
}

/// What is under the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Hover<'a> {
    pub name: &'a str,
    pub class: Class,
    pub at: Vec2,
}

impl Pointer {
    pub(crate) fn at(&self) -> Option<Vec2> {
        self.at
    }

    pub(crate) fn orbit(&self) -> Vec2 {
        self.orbit
    }

    /// Whether the pointer is turning the view.
    pub(crate) fn is_dragging(&self) -> bool {
        self.held.as_ref().is_some_and(|held| held.travelled > CLICK_SLOP)
    }

    /// Whether the player has the camera in hand, by a button or by the orbit keys.
    pub(crate) fn holds_camera(&self) -> bool {
        self.held.is_some() || self.orbit != Vec2::ZERO
    }

    pub(crate) fn point(&mut self, at: Option<Vec2>) {
        self.at = at;
    }

    pub(crate) fn press(&mut self, button: Control) {
        self.held = Some(HeldButton { button, travelled: 0.0 });
    }

    /// Gives whether that was a click, and not the end of a drag.
    pub(crate) fn release(&mut self, button: Control) -> bool {
        let dragged = self.is_dragging();
        self.held.take_if(|held| held.button == button).is_some() && !dragged
    }

    pub(crate) fn hold_orbit_key(&mut self, key: Control, held: bool) {
        let way = f32::from(held);
        match key {
            Control::OrbitLeft => self.orbit.x = way,
            Control::OrbitRight => self.orbit.x = -way,
            Control::OrbitUp => self.orbit.y = -way,
            Control::OrbitDown => self.orbit.y = way,
            _ => {}
        }
    }

    pub(crate) fn release_all(&mut self) {
        (self.held, self.orbit) = (None, Vec2::ZERO);
    }

    /// Turns the camera, and gives whether the player should turn with it.
    pub(crate) fn drag(&mut self, pixels: Vec2, cx: &mut Context) -> bool {
        let Some(held) = self.held.as_mut().filter(|_| pixels.is_finite()) else { return false };
        held.travelled += pixels.length();
        let steers = held.button == Control::Menu || cx.camera.mode() == CameraMode::FirstPerson;
        if self.is_dragging() {
            cx.camera.turn(pixels * Vec2::new(1.0, -1.0) * DEGREES_PER_PIXEL);
        }
        steers && self.is_dragging()
    }

    pub(crate) fn note_click(&mut self, selected: Option<Guid>) {
        self.clicked = [self.clicked[1], selected];
    }

    /// What the first of a double-click's two clicks took, though it may have moved since.
    pub(crate) fn take_double_clicked(&mut self) -> Option<Guid> {
        std::mem::take(&mut self.clicked)[0]
    }
}
