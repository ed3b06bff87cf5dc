//! The pointer: telling a click from a drag, and what each does.

use glam::Vec2;
use portalspace_base::Guid;

use super::Session;
use crate::{CameraMode, Class, Control, Panel, Verb};

/// A button that moves further than this many pixels is dragging.
const CLICK_SLOP: f32 = 6.0;
const DEGREES_PER_PIXEL: f32 = 0.22;

#[derive(Default)]
pub(super) struct Pointer {
    pub(super) at: Option<Vec2>,
    pub(super) grip: Option<Grip>,
    /// Which way the orbit keys are turning the camera.
    pub(super) orbit: Vec2,
    pub(super) hovered: Option<Guid>,
    /// What the last two clicks selected, older first.
    clicked: [Option<Guid>; 2],
}

/// A button that is down.
pub(super) struct Grip {
    button: Control,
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
    pub(super) fn press(&mut self, button: Control) {
        self.grip = Some(Grip { button, travelled: 0.0 });
    }
}

impl Session {
    pub fn hover(&self) -> Option<Hover<'_>> {
        let object = self.world.get(self.pointer.hovered?)?;
        Some(Hover { name: object.name(), class: object.class(), at: self.pointer.at? })
    }

    /// Whether the pointer is turning the view.
    pub fn is_dragging(&self) -> bool {
        self.pointer.grip.as_ref().is_some_and(|grip| grip.travelled > CLICK_SLOP)
    }

    /// The open menu's object, and its place on the screen.
    pub fn menu(&self) -> Option<(Guid, Vec2)> {
        self.menu
    }

    pub(super) fn drag(&mut self, pixels: Vec2) {
        let Some(grip) = self.pointer.grip.as_mut().filter(|_| pixels.is_finite()) else { return };
        grip.travelled += pixels.length();
        let steers = grip.button == Control::Menu || self.camera.mode() == CameraMode::FirstPerson;
        if self.is_dragging() {
            self.camera.turn(pixels * Vec2::new(1.0, -1.0) * DEGREES_PER_PIXEL);
            if steers && self.can_face() {
                let heading = self.camera.hand_over_heading();
                self.face(heading);
            }
        }
    }

    pub(super) fn release_button(&mut self, button: Control) {
        let dragged = self.is_dragging();
        if self.pointer.grip.take_if(|grip| grip.button == button).is_none() || dragged {
            return;
        }
        let (hit, had_menu) =
            (self.pointer.at.and_then(|at| self.pick(at)), self.is_open(Panel::Menu));
        self.close(Panel::Menu);
        let selecting = button == Control::Select && self.interaction.tool.is_none();
        self.pointer.clicked = [self.pointer.clicked[1], hit.filter(|_| selecting)];
        match (hit, self.pointer.at) {
            (Some(guid), Some(at)) if button == Control::Menu => self.open_menu(guid, at),
            (Some(guid), _) => self.choose(guid),
            _ if had_menu || button == Control::Menu => {}
            _ => self.out.toast("Nothing to select"),
        }
    }

    /// Uses what the first of the two clicks took, though it may have moved since.
    pub(super) fn double_click(&mut self) {
        if let [Some(guid), _] = std::mem::take(&mut self.pointer.clicked) {
            self.activate(guid);
        }
    }

    /// A single click on an object: it is the target of the item in hand, or else the new selection.
    pub(super) fn choose(&mut self, guid: Guid) {
        match self.interaction.tool.take() {
            Some(tool) => self.use_on(tool, guid),
            None => self.select(Some(guid)),
        }
    }

    pub(super) fn open_menu(&mut self, guid: Guid, at: Vec2) {
        if self.world.get(guid).is_some() {
            self.set_selection(Some(guid));
            self.menu = Some((guid, at));
            self.open(Panel::Menu);
        }
    }

    /// Selects an object and does the first thing that it allows.
    pub(super) fn activate(&mut self, guid: Guid) {
        self.perform(self.verbs(guid).next().unwrap_or(Verb::Examine), guid);
    }
}
