//! What each named control does.

use glam::Vec2;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::AttackHeight;

use super::Session;
use crate::{CameraMode, Control, Event, Panel, Verb};

const ZOOM_STEP: f32 = 1.18;

impl Session {
    pub(super) fn press(&mut self, control: Control) {
        if let Some(spell) = self.spell_on_key(control) {
            return self.cast(spell);
        }
        match control {
            Control::Forward
            | Control::Backward
            | Control::SidestepLeft
            | Control::SidestepRight
            | Control::TurnLeft
            | Control::TurnRight => self.hold_direction(control),
            Control::Walk => self.set_walking(true),
            Control::Autorun => self.toggle_autorun(),
            Control::Stop => self.stop(),
            Control::Jump => self.charge_jump(),
            Control::Wave => self.emote(MotionCommand::WAVE),

            Control::Select | Control::Menu => self.pointer.press(control),
            Control::SelectAndUse => self.double_click(),
            Control::Use => self.with_selection(Self::activate),
            Control::PickUp => {
                self.with_selection(|session, guid| session.perform(Verb::PickUp, guid))
            }
            Control::Examine => {
                self.with_selection(|session, guid| session.perform(Verb::Examine, guid))
            }
            Control::NextMonster => self.select_next_monster(),
            Control::Cancel => self.cancel(),

            Control::ToggleCombat => self.toggle_combat(),
            Control::AttackLow => self.strike(AttackHeight::LOW, 0),
            Control::AttackMedium => self.strike(AttackHeight::MEDIUM, 1),
            Control::AttackHigh => self.strike(AttackHeight::HIGH, 2),
            Control::LessPower => self.step_power(-1),
            Control::MorePower => self.step_power(1),

            Control::Shortcut1 => self.use_shortcut(0),
            Control::Shortcut2 => self.use_shortcut(1),
            Control::Shortcut3 => self.use_shortcut(2),
            Control::Shortcut4 => self.use_shortcut(3),
            Control::Shortcut5 => self.use_shortcut(4),
            Control::Shortcut6 => self.use_shortcut(5),
            Control::Shortcut7 => self.use_shortcut(6),
            Control::Shortcut8 => self.use_shortcut(7),
            Control::Shortcut9 => self.use_shortcut(8),

            Control::ZoomIn => self.camera.zoom(1.0 / ZOOM_STEP),
            Control::ZoomOut => self.camera.zoom(ZOOM_STEP),
            Control::OrbitLeft => self.pointer.orbit.x = 1.0,
            Control::OrbitRight => self.pointer.orbit.x = -1.0,
            Control::OrbitUp => self.pointer.orbit.y = -1.0,
            Control::OrbitDown => self.pointer.orbit.y = 1.0,
            Control::ResetCamera => self.camera.reset(),
            Control::FirstPerson => self.camera.toggle(CameraMode::FirstPerson),
            Control::FreeCamera => {
                self.halt();
                self.camera.toggle(CameraMode::Free);
            }

            Control::Chat => self.out.events.push_back(Event::FocusChat),
            Control::Inventory => self.toggle(Panel::Inventory),
            Control::Sheet => self.toggle(Panel::Sheet),
            Control::Spellbook => self.toggle(Panel::Spellbook),
            Control::Social => self.toggle(Panel::Social),
            Control::Map => self.toggle(Panel::Map),
            Control::Options => self.toggle(Panel::Options),
            Control::Keys => self.toggle(Panel::Keys),
            Control::Debug => self.toggle(Panel::Debug),
        }
    }

    pub(super) fn release(&mut self, control: Control) {
        match control {
            Control::Walk => self.set_walking(false),
            Control::Jump => self.jump(),
            Control::Select | Control::Menu => self.release_button(control),
            Control::OrbitLeft | Control::OrbitRight => self.pointer.orbit.x = 0.0,
            Control::OrbitUp | Control::OrbitDown => self.pointer.orbit.y = 0.0,
            Control::Forward
            | Control::Backward
            | Control::SidestepLeft
            | Control::SidestepRight
            | Control::TurnLeft
            | Control::TurnRight => self.release_direction(control),
            _ => {}
        }
    }

    pub(super) fn release_all(&mut self) {
        (self.pointer.grip, self.pointer.orbit) = (None, Vec2::ZERO);
        self.release_keys();
    }

    fn cancel(&mut self) {
        if self.is_open(Panel::Menu) {
            self.close(Panel::Menu);
        } else if let Some(question) = self.question() {
            self.answer(question.id, false);
        } else if self.is_open(Panel::Popup) {
            self.close(Panel::Popup);
        } else if self.interaction.tool.take().is_some() {
            self.out.toast("Cancelled");
        } else if self.interaction.is_pending() || self.combat.is_attacking() {
            self.stop();
            self.out.toast("Cancelled");
        } else if let Some(&panel) = self.panels.last() {
            self.close(panel);
        } else {
            self.set_selection(None);
        }
    }
}
