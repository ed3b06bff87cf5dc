//! What each named control does.

use portalspace_base::Guid;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::AttackHeight;

use super::Session;
use crate::{
    CameraMode, Control, Event, FailureReason, Panel, SpellCommand, Stance, Verb,
    features::{
        Refusal,
        activity::{Cast, armed_for},
        spellbook::Spellbook,
        targeting::{Sought, Step, Targeting},
    },
};

const ZOOM_STEP: f32 = 1.18;
const POWER_STEP: f32 = 0.125;

impl Session {
    pub(super) fn press(&mut self, control: Control) -> Result<(), Refusal> {
        let Self { cx, activity, .. } = self;
        let selected = cx.selection.guid().ok_or("Nothing selected");
        match control {
            Control::Forward
            | Control::Backward
            | Control::SidestepLeft
            | Control::SidestepRight
            | Control::TurnLeft
            | Control::TurnRight => activity.hold_direction(control, true, cx),
            Control::Walk => activity.set_walking(true, cx),
            Control::Autorun => activity.toggle_autorun(cx),
            Control::Stop => activity.stop(cx),
            Control::Jump => activity.charge_jump(cx),
            Control::Wave => activity.emote(MotionCommand::WAVE, cx),
            Control::Crouch => activity.emote(MotionCommand::CROUCH, cx),
            Control::Sit => activity.emote(MotionCommand::SITTING, cx),
            Control::LieDown => activity.emote(MotionCommand::SLEEPING, cx),

            Control::Select | Control::Menu => self.pointer.press(control),
            Control::SelectAndUse => {
                if let Some(guid) = self.pointer.take_double_clicked() {
                    self.perform(self.default_verb(guid), guid)?;
                }
            }
            // Without a pointer, this is how a tool is given its target.
            Control::Use if activity.armed_tool().is_some_and(|tool| Ok(tool) != selected) => {
                self.click(selected?)
            }
            Control::Use => self.perform(self.default_verb(selected?), selected?)?,
            Control::PickUp => self.perform(Verb::PickUp, selected?)?,
            Control::Examine => self.perform(Verb::Examine, selected?)?,
            Control::ClosestMonster => self.seek(Sought::Enemy, Step::Closest)?,
            Control::NextMonster => self.seek(Sought::Enemy, Step::Next)?,
            Control::PreviousMonster => self.seek(Sought::Enemy, Step::Previous)?,
            Control::ClosestCorpse => self.seek(Sought::Corpse, Step::Closest)?,
            Control::NextCorpse => self.seek(Sought::Corpse, Step::Next)?,
            Control::PreviousCorpse => self.seek(Sought::Corpse, Step::Previous)?,
            Control::ClosestItem => self.seek(Sought::Item, Step::Closest)?,
            Control::NextItem => self.seek(Sought::Item, Step::Next)?,
            Control::PreviousItem => self.seek(Sought::Item, Step::Previous)?,
            Control::ClosestPlayer => self.seek(Sought::Player, Step::Closest)?,
            Control::NextPlayer => self.seek(Sought::Player, Step::Next)?,
            Control::PreviousPlayer => self.seek(Sought::Player, Step::Previous)?,
            Control::NextInView => self.seek(Sought::InView, Step::Next)?,
            Control::PreviousInView => self.seek(Sought::InView, Step::Previous)?,
            Control::LastAttacker => self.targeting.select_last_attacker(cx)?,
            // These count as clicks, so that a healing kit can be aimed by key.
            Control::Yourself => self.click(self.cx.world.player),
            Control::Cancel => self.cancel(),

            Control::ToggleCombat => activity.toggle_combat(cx),
            Control::AttackLow => self.attack(Some(AttackHeight::LOW), 0)?,
            Control::AttackMedium => self.attack(Some(AttackHeight::MEDIUM), 1)?,
            Control::AttackHigh => self.attack(Some(AttackHeight::HIGH), 2)?,
            Control::LessPower => self.step_power(-1),
            Control::MorePower => self.step_power(1),

            Control::CastBar => activity.cast_bar(&self.spellbook.on_bar(cx), cx),
            Control::WandSpell => {
                let (wand, _) = Spellbook::wand_spell(cx).ok_or("Your wand holds no spell")?;
                self.carry_out(Verb::Cast, wand)?
            }

            Control::ZoomIn => cx.camera.zoom(1.0 / ZOOM_STEP),
            Control::ZoomOut => cx.camera.zoom(ZOOM_STEP),
            Control::OrbitLeft | Control::OrbitRight | Control::OrbitUp | Control::OrbitDown => {
                self.pointer.hold_orbit_key(control, true)
            }
            Control::ResetCamera => cx.camera.reset(),
            Control::FirstPerson => cx.camera.toggle(CameraMode::FirstPerson),
            Control::FreeCamera => {
                activity.halt(cx);
                cx.camera.toggle(CameraMode::Free);
            }

            Control::Chat => cx.out.events.push_back(Event::FocusChat),
            Control::NextWindow => cx.out.events.push_back(Event::FocusNextWindow),
            Control::Inventory => cx.panels.toggle(Panel::Inventory),
            Control::Sheet => cx.panels.toggle(Panel::Sheet),
            Control::Spellbook => cx.panels.toggle(Panel::Spellbook),
            Control::Social => cx.panels.toggle(Panel::Social),
            Control::House => cx.panels.toggle(Panel::House),
            Control::Contracts => cx.panels.toggle(Panel::Contracts),
            Control::Map => cx.panels.toggle(Panel::Map),
            Control::Options => cx.panels.toggle(Panel::Options),
            Control::Keys => cx.panels.toggle(Panel::Keys),
            Control::ChatTabs => cx.panels.toggle(Panel::ChatTabs),
            Control::AddOns => cx.panels.toggle(Panel::AddOns),
            Control::Debug => cx.panels.toggle(Panel::Debug),
            numbered => self.press_numbered(numbered)?,
        }
        Ok(())
    }

    fn press_numbered(&mut self, control: Control) -> Result<(), Refusal> {
        if let Some(place) = control.place_in(Control::SHORTCUTS) {
            self.use_shortcut(place)?
        } else if let Some(place) = control.place_in(Control::SPELLS) {
            self.cast_from_bar(place)?
        } else if let Some(bar) = control.place_in(Control::SPELL_BARS) {
            self.spellbook.handle_command(SpellCommand::ShowBar(bar), &mut self.cx)
        } else {
            let place = control.place_in(Control::FELLOWS).ok_or("That key does nothing")?;
            self.click(Targeting::fellow(place, self.social.view().fellowship.as_ref(), &self.cx)?)
        }
        Ok(())
    }

    fn seek(&mut self, sought: Sought, step: Step) -> Result<(), Refusal> {
        self.targeting.select(sought, step, self.social.view().fellowship.as_ref(), &mut self.cx)
    }

    pub(super) fn release(&mut self, control: Control) {
        let Self { cx, activity, .. } = self;
        match control {
            Control::Walk => activity.set_walking(false, cx),
            Control::Jump => activity.jump(cx),
            Control::Select | Control::Menu => self.release_button(control),
            Control::OrbitLeft | Control::OrbitRight | Control::OrbitUp | Control::OrbitDown => {
                self.pointer.hold_orbit_key(control, false)
            }
            Control::Forward
            | Control::Backward
            | Control::SidestepLeft
            | Control::SidestepRight
            | Control::TurnLeft
            | Control::TurnRight => activity.hold_direction(control, false, cx),
            _ => {}
        }
    }

    /// Attacks at `height`, or with a wand in hand casts the spell in `place` on the bar.
    pub(super) fn attack(
        &mut self,
        height: Option<AttackHeight>,
        place: usize,
    ) -> Result<(), Refusal> {
        if armed_for(&self.cx.world) == Stance::Magic {
            return self.cast_from_bar(place);
        }
        self.activity.attack(height, &mut self.cx);
        Ok(())
    }

    fn cast_from_bar(&mut self, place: usize) -> Result<(), Refusal> {
        let spell = self.spellbook.spell_at(place, &self.cx).ok_or("No spell there on the bar")?;
        self.activity.cast(Cast::of(spell, &self.cx), &mut self.cx);
        Ok(())
    }

    /// A step of power, or in the magic stance the next spell bar, as in the original.
    fn step_power(&mut self, way: i8) {
        let bar = self.activity.combat_bar(&self.cx);
        match bar.stance {
            Stance::Magic => self.spellbook.turn_bar(way.into()),
            _ => self.activity.set_power(bar.power + POWER_STEP * f32::from(way)),
        }
    }

    fn release_button(&mut self, button: Control) {
        if !self.pointer.release(button) {
            return;
        }
        let hit = self.pointer.at().and_then(|at| Some((self.pick(at)?, at)));
        let selecting = button == Control::Select && self.activity.armed_tool().is_none();
        if selecting && self.click_chess(hit.map(|(guid, _)| guid)) {
            return self.pointer.note_click(None);
        }
        self.pointer.note_click(hit.map(|(guid, _)| guid).filter(|_| selecting));
        let had_menu = self.cx.panels.is_open(Panel::Menu);
        self.cx.panels.close(Panel::Menu);
        match hit {
            Some((guid, at)) if button == Control::Menu => self.menu.open(guid, at, &mut self.cx),
            Some((guid, _)) => self.click(guid),
            None if had_menu || button == Control::Menu => {}
            None => self.cx.out.toast("Nothing to select"),
        }
    }

    /// Gives whether a game of chess took the click.
    fn click_chess(&mut self, hit: Option<Guid>) -> bool {
        let cx = &mut self.cx;
        let sight = self.pointer.at().and_then(|at| self.view.ray(at, &cx.world));
        let outcome = sight.and_then(|(ray, scene)| self.chess.click(hit, &ray, scene, cx));
        if let Some(Err(refusal)) = &outcome {
            cx.out.toast(refusal);
        }
        outcome.is_some()
    }

    /// Esc undoes one thing at a time, the most passing first.
    fn cancel(&mut self) {
        let cx = &mut self.cx;
        if cx.panels.is_open(Panel::Menu) {
            cx.panels.close(Panel::Menu);
        } else if let Some(id) = cx.questions.current().map(|question| question.id) {
            self.answer(id, false);
        } else if cx.panels.is_open(Panel::Popup) {
            cx.panels.close(Panel::Popup);
        } else if self.bulk.stop() {
            // It says how far it got once the step that is under way has been answered.
        } else if self.activity.cancel(cx) || self.attempt.is_pending() {
            // A script that acts again and again stops at this failure.
            cx.out.fail(FailureReason::Interrupted);
            cx.out.toast("Cancelled");
        } else if let Some(&newest) = cx.panels.all().last() {
            cx.panels.close(newest);
        } else {
            cx.select(None);
        }
    }
}
