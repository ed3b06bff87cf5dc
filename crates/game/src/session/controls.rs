//! What each named control does, and the selection and panels that several of them act on.

use glam::Vec2;
use portalspace_base::Guid;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{Action, AttackHeight};

use super::Session;
use crate::{CameraMode, Class, Control, Event, Object, Panel, Trace, Verb};

const ZOOM_STEP: f32 = 1.18;
/// How far off a monster can be and still count as one of the closest, in metres.
const MONSTER_RANGE: f32 = 75.0;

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

    /// Selects a known object and says so, or selects nothing.
    pub(super) fn select(&mut self, guid: Option<Guid>) {
        match guid.map(|guid| self.world.get(guid)) {
            Some(None) => return self.out.toast("Nothing to select"),
            Some(Some(object)) => self.out.toast(format!("Selected: {}", object.name())),
            None => {}
        }
        self.set_selection(guid);
    }

    pub(super) fn set_selection(&mut self, guid: Option<Guid>) {
        let before = std::mem::replace(&mut self.selection, guid);
        if before == guid {
            return;
        }
        self.out.events.push_back(Event::Selection(guid));
        if let Some(object) = self.selection() {
            let (guid, class) = (object.guid, object.class());
            self.out.trace(Trace::Interaction, guid, format_args!("selected"));
            if matches!(class, Class::Monster | Class::Player | Class::Npc) {
                // The server keeps us told of this creature's health from now on.
                self.out.act(Action::QueryHealth { object: guid });
            }
        }
    }

    fn with_selection(&mut self, act: impl FnOnce(&mut Self, Guid)) {
        match self.selection {
            Some(guid) => act(self, guid),
            None => self.out.toast("Nothing selected"),
        }
    }

    pub(super) fn select_next_monster(&mut self) {
        let living = self
            .world
            .objects()
            .filter(|object| object.is_living_monster() && object.is_selectable());
        let mut near: Vec<(f32, Guid)> = living
            .filter_map(|monster| Some((self.world.distance(monster.guid)?, monster.guid)))
            .filter(|&(distance, _)| distance <= MONSTER_RANGE)
            .collect();
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let after =
            near.iter().position(|&(_, guid)| Some(guid) == self.selection).map_or(0, |at| at + 1);
        match near.get(after).or(near.first()) {
            Some(&(_, guid)) => self.select(Some(guid)),
            None => self.out.toast("No monster nearby"),
        }
    }

    fn cancel(&mut self) {
        if self.is_open(Panel::Menu) {
            self.close(Panel::Menu);
        } else if let Some(question) = self.question() {
            self.answer(question.id, false);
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

    fn toggle(&mut self, panel: Panel) {
        if self.is_open(panel) { self.close(panel) } else { self.open(panel) }
    }

    pub(super) fn open(&mut self, panel: Panel) {
        self.panels.retain(|&open| open != panel);
        self.panels.push(panel);
    }

    pub(super) fn close(&mut self, panel: Panel) {
        self.panels.retain(|&open| open != panel);
        match panel {
            Panel::Menu => self.menu = None,
            Panel::Examine => self.examined = None,
            Panel::Vendor | Panel::Trade | Panel::Salvage => self.end_dealing(panel),
            Panel::Container => {
                if let Some(container) =
                    self.container.take().filter(|&guid| self.world.get(guid).is_some())
                {
                    self.out.act(Action::NoLongerViewingContents { container });
                }
            }
            _ => {}
        }
    }

    /// Lets go of objects that have been deleted, hidden, or carried off by someone else.
    pub(super) fn drop_what_is_gone(&mut self) {
        let present = |object: &Object| {
            object.is_drawn()
                && (object.reported_position().is_some()
                    || self.is_at_hand(object.guid)
                    || self.is_on_show(object.guid))
                || object.guid == self.player()
        };
        let gone = |guid: Option<Guid>| {
            guid.is_some_and(|guid| !self.world.get(guid).is_some_and(present))
        };
        let [selection, menu, container, tool] =
            [self.selection, self.menu.map(|menu| menu.0), self.container, self.interaction.tool]
                .map(gone);
        if selection {
            self.set_selection(None);
        }
        if menu {
            self.close(Panel::Menu);
        }
        if container {
            self.close(Panel::Container);
        }
        if tool {
            self.interaction.tool = None;
        }
    }
}
