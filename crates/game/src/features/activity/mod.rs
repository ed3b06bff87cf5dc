//! What the player is doing with their body: moving, using something, fighting or casting.
//!
//! These cancel each other, and [`Activity`] owns that rule. Its parts know only their own job.
//!
//! | Starting | Ends |
//! |---|---|
//! | a movement key, a jump, a stop | the pending use, the attack, a spell that waits |
//! | a use in the world | held keys, the attack, a spell that waits |
//! | an attack on a new target | everything else |
//! | a spell, a recall, a drop | held keys |
//! | a teleport | everything |
//!
//! Whatever ends a spell that waits also stops a bar that is being cast, and so does another spell.

mod bar_casting;
mod casting;
mod combat;
mod pending_use;
mod reports;
mod steering;
mod targeting;

use glam::Vec3;
use portalspace_base::Guid;
use portalspace_physics::{EventKind, MotionCommand, MoveResult};
use portalspace_protocol::message::{Action, AttackHeight, ItemType, ServerMessage, Usability};

pub use self::combat::{CombatBar, Stance};
use self::{
    bar_casting::BarCasting,
    casting::{Casting, Outcome},
    combat::Combat,
    pending_use::Interaction,
    reports::PositionReports,
    steering::Steering,
};
pub(crate) use self::{
    casting::{Cast, is_harmful},
    combat::armed_for,
    pending_use::Request,
    targeting::{SELECTION_RANGE, nearest_first},
};
use crate::{
    Control, FailureReason,
    context::{Context, MoveAnswer},
    world::PlayerUpdate,
};

#[derive(Default)]
pub(crate) struct Activity {
    steering: Steering,
    reports: PositionReports,
    interaction: Interaction,
    combat: Combat,
    casting: Casting,
    bar: BarCasting,
}

/// What it shows.
impl Activity {
    /// What the player is doing, or has just done.
    pub(crate) fn status(&self, cx: &Context) -> Option<&str> {
        self.bar.status().or(self.interaction.status(cx.now))
    }

    /// Whether something is being approached, used, taken or given.
    pub(crate) fn is_using(&self) -> bool {
        self.interaction.is_pending()
    }

    /// Whether a use or a spell has yet to end.
    pub(crate) fn is_busy(&self) -> bool {
        self.is_using() || !self.casting.is_idle() || self.bar.status().is_some()
    }

    /// The item that the next click will be used on.
    pub(crate) fn armed_tool(&self) -> Option<Guid> {
        self.interaction.tool()
    }

    /// What the player has asked to use, take or give something to, until the server answers.
    pub(crate) fn use_target(&self) -> Option<Guid> {
        self.interaction.target()
    }

    /// Whether the player is among the things that the armed tool can be used on.
    pub(crate) fn is_targeting_self(&self, cx: &Context) -> bool {
        self.armed_tool().and_then(|tool| cx.world.get(tool)).is_some_and(|it| it.works_on_user())
    }

    pub(crate) fn combat_bar(&self, cx: &Context) -> CombatBar {
        self.combat.bar(cx)
    }

    pub(crate) fn jump_charge(&self, cx: &Context) -> Option<f32> {
        self.steering.jump_charge(cx.now)
    }

    /// Whether the player holds a key that moves them.
    pub(crate) fn is_steering(&self, cx: &Context) -> bool {
        self.steering.is_moving(cx)
    }

    /// Which way the movement keys are flying the free camera, in its own axes.
    pub(crate) fn flight(&self) -> Vec3 {
        self.steering.flight()
    }
}

/// Moving.
impl Activity {
    pub(crate) fn hold_direction(&mut self, control: Control, held: bool, cx: &mut Context) {
        if self.steering.hold(control, held, cx) {
            self.apply_keys(cx);
        }
    }

    pub(crate) fn toggle_autorun(&mut self, cx: &mut Context) {
        self.steering.toggle_autorun(cx);
        self.apply_keys(cx);
    }

    /// With no direction held this sends nothing, so it cannot cancel a walk that the server has ordered.
    pub(crate) fn set_walking(&mut self, walk: bool, cx: &mut Context) {
        if self.steering.set_walking(walk, cx) {
            self.send_keys(cx);
        }
    }

    /// Lets go of every key. Autorun goes on: it is how players travel while they type.
    pub(crate) fn release_keys(&mut self, cx: &mut Context) {
        // With no key held there is nothing to stop, and a pose lasts while the player types.
        if self.steering.release_directions() {
            self.apply_keys(cx);
        }
        self.set_walking(false, cx);
        if self.steering.cancel_jump(cx) {
            self.apply_keys(cx);
        }
    }

    /// Lets go of the movement keys before a request, so that no later MoveToState cancels it.
    pub(crate) fn halt(&mut self, cx: &mut Context) {
        self.steering.let_go(cx);
        self.apply_keys(cx);
    }

    /// Stops the body whoever moved it, and tells the server, which drops what it was waiting to do.
    pub(crate) fn stop(&mut self, cx: &mut Context) {
        self.take_control(cx);
        self.steering.stop(cx);
        self.send_keys(cx);
    }

    pub(crate) fn charge_jump(&mut self, cx: &mut Context) {
        // In a standing jump the keys only aim, which others must know or they would see a run.
        if self.steering.charge_jump(cx) {
            if !self.combat.is_swinging() {
                cx.send(Action::CancelAttack);
            }
            self.take_control(cx);
            self.send_keys(cx);
        }
    }

    pub(crate) fn jump(&mut self, cx: &mut Context) {
        if let Some(jump) = self.steering.jump(cx) {
            self.take_control(cx);
            cx.send(Action::Jump(jump));
        }
    }

    pub(crate) fn emote(&mut self, command: MotionCommand, cx: &mut Context) {
        if steering::can_move(cx) {
            self.stop(cx);
            let action = self.steering.play(command, cx);
            self.steering.send_state(action, &mut self.reports, cx);
        }
    }

    /// Turns the player, unless the server is deciding which way they face.
    pub(crate) fn face(&mut self, heading: f32, cx: &mut Context) {
        if steering::can_face(cx) {
            cx.world.physics.set_heading(cx.world.player, heading);
            self.reports.note_steering();
            self.bar.stop("", cx);
        }
    }

    /// Turns the player the way that the camera looks.
    pub(crate) fn face_with_camera(&mut self, cx: &mut Context) {
        if steering::can_face(cx) {
            self.face(cx.camera.hand_over_heading(), cx);
        }
    }

    /// Sends something that moving would break off, such as a recall.
    pub(crate) fn halt_and_send(&mut self, action: Action, cx: &mut Context) {
        self.halt(cx);
        self.bar.stop("", cx);
        cx.send(action);
    }

    fn apply_keys(&mut self, cx: &mut Context) {
        if self.steering.apply_keys(cx) {
            self.take_control(cx);
            self.send_keys(cx);
        }
    }

    fn send_keys(&mut self, cx: &mut Context) {
        self.steering.send_state(None, &mut self.reports, cx);
    }

    /// Moving by oneself ends whatever was being approached or attacked.
    fn take_control(&mut self, cx: &mut Context) {
        if self.is_using() {
            cx.out.fail(FailureReason::Interrupted);
        }
        self.interaction.abandon(cx.now);
        self.cancel_attack(cx);
    }
}

/// Using.
impl Activity {
    pub(crate) fn use_object(&mut self, object: Guid, cx: &mut Context) {
        if !cx.asks_first(&Action::Use { object }) {
            self.request(Request::Use(object), cx);
        }
    }

    /// Starts waiting for the click that says what to use `tool` on.
    pub(crate) fn arm(&mut self, tool: Guid, cx: &mut Context) {
        self.interaction.arm(tool, cx);
    }

    /// Gives the tool that was armed.
    pub(crate) fn disarm(&mut self) -> Option<Guid> {
        self.interaction.disarm()
    }

    pub(crate) fn use_on(&mut self, tool: Guid, target: Guid, cx: &mut Context) {
        let Some(object) = cx.world.get(tool) else { return };
        // In full armour the paper doll is all pieces, and a click on one with a kit means the player.
        let is_unfit_armour = cx.world.get(target).is_some_and(|it| {
            let takes = |types: ItemType| types.intersects(it.info.item_type);
            it.info.wielder == Some(cx.world.player) && !object.info.target_type.is_none_or(takes)
        });
        let target =
            if is_unfit_armour && object.works_on_user() { cx.world.player } else { target };
        if let Some(spell) = object.own_spell() {
            self.cast(Cast { spell, wand: Some(tool), target: Some(target), of_bar: false }, cx);
        } else if tool == target && !object.usability().target().contains(Usability::ON_ITSELF) {
            self.arm(tool, cx);
        } else if !cx.asks_first(&Action::UseWithTarget { object: tool, target }) {
            self.request(Request::UseOn { tool, target }, cx);
        }
    }

    /// Asks the server for something that the player may have to be walked to. Any question about
    /// it has been asked by now.
    pub(crate) fn request(&mut self, request: Request, cx: &mut Context) {
        if cx.world.get(request.target()).is_none() || self.interaction.is_doing(&request) {
            return;
        }
        let in_the_world = pending_use::bearing_to(request.target(), &cx.world).is_some();
        if in_the_world {
            self.halt(cx);
            self.cancel_attack(cx);
        }
        if in_the_world || self.interaction.is_pending() {
            cx.world.physics.cancel_move(cx.world.player);
        }
        self.interaction.begin(request, &mut self.reports, cx);
    }

    /// Ends what is under way, and gives whether anything was.
    pub(crate) fn cancel(&mut self, cx: &mut Context) -> bool {
        if self.disarm().is_some() {
            return true;
        }
        let busy = self.interaction.is_pending() || self.combat.is_attacking();
        let casting = self.casting.has_queued() || self.bar.status().is_some();
        if busy {
            self.stop(cx);
        } else if casting {
            self.cancel_attack(cx);
        }
        busy || casting
    }
}

/// Fighting and casting.
impl Activity {
    pub(crate) fn toggle_combat(&mut self, cx: &mut Context) {
        self.cancel_attack(cx);
        combat::toggle_mode(cx);
    }

    pub(crate) fn set_power(&mut self, power: f32) {
        self.combat.set_power(power);
    }

    /// Attacks the selection, or else the closest monster. With no `height`, it is as last time.
    pub(crate) fn attack(&mut self, height: Option<AttackHeight>, cx: &mut Context) {
        let Some(target) = targeting::enemy(cx) else { return };
        if self.combat.opponent() != Some(target) {
            self.stop(cx);
        }
        if cx.character.stance() == Stance::Peace {
            self.toggle_combat(cx);
        }
        self.combat.attack(target, height, cx.now);
    }

    /// Casts the helpful ones of `spells` in turn, or stops doing so.
    pub(crate) fn cast_bar(&mut self, spells: &[u32], cx: &mut Context) {
        if self.bar.status().is_some() {
            return self.bar.stop("", cx);
        }
        self.halt(cx);
        self.bar.start(spells, cx);
    }

    pub(crate) fn cast(&mut self, cast: Cast, cx: &mut Context) {
        if !cast.of_bar {
            self.bar.stop("", cx);
        }
        if let Some(action) = self.casting.prepare(cast, cx) {
            self.halt(cx);
            // A wand's spell travels as a use of the wand, but nothing that it is cast on is at risk.
            cx.send_confirmed(action);
        } else if cast.of_bar && self.casting.is_idle() {
            self.bar.handle_outcome(cast.spell, Outcome::Unanswered, cx);
        }
    }

    fn cancel_attack(&mut self, cx: &mut Context) {
        if self.casting.has_unsent() || self.bar.status().is_some() {
            cx.out.fail(FailureReason::Interrupted);
        }
        self.casting.abandon();
        self.bar.stop("", cx);
        self.combat.cancel(cx);
    }
}

/// Following the server and the physics.
impl Activity {
    pub(crate) fn handle_message(
        &mut self,
        message: &ServerMessage,
        moved: Option<MoveAnswer>,
        cx: &mut Context,
    ) {
        if let Some(answer) = moved {
            self.interaction.handle_move(answer, cx);
        }
        match message {
            ServerMessage::UpdatePosition(update) if update.object == cx.world.player => {
                self.reports.note_answer()
            }
            ServerMessage::PlayerTeleport { .. } => {
                self.steering.stop(cx);
                self.interaction.abandon(cx.now);
                self.interaction.disarm();
                self.combat.abandon();
                self.casting.abandon();
                self.bar.stop("", cx);
            }
            ServerMessage::Event { event, .. } => {
                self.casting.handle_event(event);
                self.combat.handle_event(event, cx.now);
                self.interaction.handle_event(event, cx);
            }
            _ => {}
        }
    }

    pub(crate) fn handle_player_update(&mut self, update: PlayerUpdate, cx: &mut Context) {
        match update {
            PlayerUpdate::Stance(style) => self.steering.adopt_style(style),
            PlayerUpdate::Walk => {
                let withdrawn =
                    self.interaction.was_just_abandoned(cx.now) || self.combat.is_being_cancelled();
                // The order crossed with our cancelling, and no other will come to stop the walk.
                if withdrawn && !self.interaction.is_pending() && !self.combat.is_swinging() {
                    cx.world.physics.cancel_move(cx.world.player);
                }
                self.interaction.walk_ordered(cx);
            }
            PlayerUpdate::Teleported => cx.camera.cut(),
        }
    }

    /// An event of the player's own body.
    pub(crate) fn handle_physics(&mut self, event: &EventKind, cx: &mut Context) {
        match event {
            EventKind::MoveDone(MoveResult::Arrived) => {
                // At once, so that the server need not wait up to a second to see that we are there.
                self.reports.report_if_changed(cx);
                self.interaction.walk_ended(&mut self.reports, cx);
            }
            EventKind::Blocked => self.interaction.walk_blocked(cx),
            // Held keys have taken over again after a motion from the server, which shows everyone
            // else a standing player.
            EventKind::InputResumed => self.send_keys(cx),
            _ => {}
        }
    }

    pub(crate) fn handle_arrival(&mut self, cx: &mut Context) {
        cx.send(Action::LoginComplete);
        // ACE judges the height of a first jump by the last place that was reported.
        self.reports = PositionReports::default();
    }

    pub(crate) fn update(&mut self, cx: &mut Context) {
        self.reports.report_if_due(cx);
        self.interaction.update(&mut self.reports, cx);
        match self.casting.take_ended(cx) {
            Some((cast, outcome)) if cast.of_bar => {
                self.bar.handle_outcome(cast.spell, outcome, cx)
            }
            Some((_, Outcome::Failed(_))) => cx.out.fail(FailureReason::Refused),
            Some((_, Outcome::Unanswered)) => cx.out.fail(FailureReason::Unanswered),
            Some((_, Outcome::Cast)) | None => {}
        }
        let next = self.casting.take_ready(cx);
        if let Some(cast) = next.or_else(|| self.casting.is_idle().then(|| self.bar.next(cx))?) {
            self.cast(cast, cx);
        }
        self.combat.update(&mut self.reports, cx);
    }
}
