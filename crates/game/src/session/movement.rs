//! The player's own movement: held keys become motions, and each change becomes one MoveToState.

use glam::Vec3;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    Action, Footing, HoldKey, Jump, MotionAction, MoveToState, RawMotion,
};

use super::Session;
use crate::{CameraMode, Control, Phase, Trace};

/// Seconds for a jump to charge fully.
const FULL_CHARGE: f64 = 1.0;
const WEAKEST_JUMP: f32 = 0.001;

/// The two controls of each axis: forward, sidestep and turn.
const AXES: [[(Control, MotionCommand); 2]; 3] = [
    [
        (Control::Forward, MotionCommand::WALK_FORWARD),
        (Control::Backward, MotionCommand::WALK_BACKWARDS),
    ],
    [
        (Control::SidestepRight, MotionCommand::SIDE_STEP_RIGHT),
        (Control::SidestepLeft, MotionCommand::SIDE_STEP_LEFT),
    ],
    [
        (Control::TurnRight, MotionCommand::TURN_RIGHT),
        (Control::TurnLeft, MotionCommand::TURN_LEFT),
    ],
];
const STILL: Axes = [None; 3];

type Axes = [Option<MotionCommand>; 3];

pub(super) struct Steering {
    /// Oldest first: on each axis the last key pressed wins.
    held: Vec<Control>,
    autorun: bool,
    walk: bool,
    charging_since: Option<f64>,
    /// What the body has been told to do.
    applied: Axes,
    style: MotionCommand,
    action_stamp: u16,
}

impl Default for Steering {
    fn default() -> Self {
        Self {
            held: Vec::new(),
            autorun: false,
            walk: false,
            charging_since: None,
            applied: STILL,
            style: MotionCommand::NON_COMBAT,
            action_stamp: 0,
        }
    }
}

impl Steering {
    /// Keys that are still down do nothing more, even when they are let go.
    pub(super) fn forget_keys(&mut self) {
        self.held.clear();
        (self.autorun, self.charging_since, self.applied) = (false, None, STILL);
    }

    fn asked(&self) -> Axes {
        let mut axes = AXES.map(|pair| {
            self.held.iter().rev().find_map(|held| {
                pair.iter().find(|(control, _)| control == held).map(|side| side.1)
            })
        });
        axes[0] = axes[0].or(self.autorun.then_some(MotionCommand::WALK_FORWARD));
        axes
    }
}

impl Session {
    /// How far the jump has charged, from 0 to 1, while its key is held.
    pub fn jump_charge(&self) -> Option<f32> {
        self.steering.charging_since.map(|since| ((self.now - since) / FULL_CHARGE).min(1.0) as f32)
    }

    pub(super) fn is_steering(&self) -> bool {
        self.wanted() != STILL
    }

    pub(super) fn hold_direction(&mut self, control: Control) {
        if self.phase() == Phase::World && !self.steering.held.contains(&control) {
            self.steering.held.push(control);
            self.steering.autorun &= !matches!(control, Control::Forward | Control::Backward);
            self.apply_keys();
        }
    }

    pub(super) fn release_direction(&mut self, control: Control) {
        self.steering.held.retain(|&held| held != control);
        self.apply_keys();
    }

    pub(super) fn toggle_autorun(&mut self) {
        self.steering.autorun = !self.steering.autorun && self.phase() == Phase::World;
        self.apply_keys();
    }

    /// With no direction held this sends nothing, so it cannot cancel a walk that the server has ordered.
    pub(super) fn set_walking(&mut self, walk: bool) {
        if std::mem::replace(&mut self.steering.walk, walk) != walk
            && self.steering.applied != STILL
        {
            self.world.physics.hold_run(self.player(), !walk);
            self.send_state(None);
        }
    }

    /// Autorun goes on: it is how players travel while they type.
    pub(super) fn release_keys(&mut self) {
        // With no key held there is nothing to stop, and a pose lasts while the player types.
        if !std::mem::take(&mut self.steering.held).is_empty() {
            self.apply_keys();
        }
        self.set_walking(false);
        if self.steering.charging_since.take().is_some() {
            // Stopping is what takes the body out of its crouch.
            self.steering.applied = STILL;
            self.world.physics.stop(self.player());
            self.apply_keys();
        }
    }

    /// Stops the player's own movement before a request, so that no later MoveToState cancels it.
    pub(super) fn halt(&mut self) {
        if self.camera.mode() != CameraMode::Free {
            self.steering.held.clear();
        }
        self.steering.autorun = false;
        self.apply_keys();
    }

    /// Stops the body whoever moved it, and tells the server, which drops what it was waiting to do.
    pub(super) fn stop(&mut self) {
        self.steering.forget_keys();
        self.take_control();
        self.world.physics.stop(self.player());
        self.send_state(None);
    }

    pub(super) fn charge_jump(&mut self) {
        if self.can_move()
            && self.steering.charging_since.is_none()
            && self.world.physics.charge_jump(self.player())
        {
            self.steering.charging_since = Some(self.now);
            // From here on the keys only aim the jump, which others must know or they see a run.
            if self.world.player_body().is_some_and(|body| body.is_charging_standing_jump()) {
                if !self.combat.is_swinging() {
                    self.out.act(Action::CancelAttack);
                }
                self.take_control();
                self.send_state(None);
            }
        }
    }

    pub(super) fn jump(&mut self) {
        let Some(extent) = self.jump_charge().map(|charge| charge.max(WEAKEST_JUMP)) else {
            return;
        };
        self.steering.charging_since = None;
        if let Some(velocity) = self.world.physics.jump(self.player(), extent) {
            self.take_control();
            self.out.act(Action::Jump(Jump {
                extent,
                velocity,
                position: self.world.position(self.player()),
                sequences: self.report_sequences(),
            }));
        }
    }

    pub(super) fn emote(&mut self, command: MotionCommand) {
        if self.can_move() {
            self.stop();
            if !command.is_action() {
                // A pose is held in the place of the forward key, until the keys next change.
                self.world.physics.press(self.player(), command);
                self.steering.applied[0] = Some(command);
                return self.send_state(None);
            }
            self.world.physics.play(self.player(), command, 1.0);
            self.steering.action_stamp = self.steering.action_stamp.wrapping_add(1);
            let stamp = self.steering.action_stamp;
            self.send_state(Some(MotionAction {
                command: command.to_wire(),
                stamp,
                autonomous: true,
                speed: 1.0,
            }));
        }
    }

    /// Whether the player, and not the server, decides which way the body faces.
    pub(super) fn can_face(&self) -> bool {
        self.can_move()
            && self
                .world
                .player_body()
                .is_some_and(|body| !body.is_moving_to() && body.stuck_to().is_none())
    }

    pub(super) fn face(&mut self, heading: f32) {
        if self.can_face() {
            self.world.physics.set_heading(self.player(), heading);
            if let Some(report) = &mut self.last_report {
                report.steered = true;
            }
        }
    }

    /// Every MoveToState repeats the stance that the server last set.
    pub(super) fn adopt_style(&mut self, style: MotionCommand) {
        if style.is_style() {
            self.steering.style = style;
        }
    }

    /// Held keys have taken over again after a motion from the server, which shows everyone else a standing player.
    pub(super) fn keys_resumed(&mut self) {
        self.send_state(None);
    }

    /// Which way the free camera is being flown, in its own axes.
    pub(super) fn flight(&self) -> Vec3 {
        let asked = self.steering.asked();
        let along = |axis: usize| {
            asked[axis].map_or(0.0, |motion| if motion == AXES[axis][0].1 { 1.0 } else { -1.0 })
        };
        Vec3::new(along(1), along(0), 0.0) * if self.steering.walk { 0.2 } else { 1.0 }
    }

    fn can_move(&self) -> bool {
        let alive = self.world.get(self.player()).is_some_and(|player| !player.dead);
        alive && self.phase() == Phase::World && self.camera.mode() != CameraMode::Free
    }

    fn wanted(&self) -> Axes {
        if self.can_move() { self.steering.asked() } else { STILL }
    }

    fn apply_keys(&mut self) {
        let (player, wanted) = (self.player(), self.wanted());
        let before = std::mem::replace(&mut self.steering.applied, wanted);
        if wanted == before {
            return;
        }
        self.take_control();
        self.world.physics.hold_run(player, !self.steering.walk);
        for (old, new) in before.into_iter().zip(wanted).filter(|(old, new)| old != new) {
            old.into_iter().for_each(|motion| self.world.physics.release(player, motion));
            new.into_iter().for_each(|motion| self.world.physics.press(player, motion));
        }
        self.send_state(None);
    }

    /// Moving by oneself ends whatever was being approached or attacked.
    fn take_control(&mut self) {
        self.interaction.abandon(self.now);
        self.cancel_attack();
    }

    fn send_state(&mut self, action: Option<MotionAction>) {
        let Some(body) = self.world.player_body().filter(|_| self.phase() == Phase::World) else {
            return;
        };
        let hold_key = if self.steering.walk { HoldKey::NONE } else { HoldKey::RUN };
        let [forward, sidestep, turn] =
            self.steering.applied.map(|axis| axis.map(|motion| motion.0));
        // A field travels only when it differs from its default.
        let motion = RawMotion {
            hold_key: (hold_key == HoldKey::RUN).then_some(hold_key),
            style: (self.steering.style != MotionCommand::NON_COMBAT)
                .then_some(self.steering.style.0),
            forward,
            sidestep,
            turn,
            actions: action.into_iter().collect(),
            ..RawMotion::default()
        };
        let mut footing = Footing::empty();
        footing.set(Footing::CONTACT, body.on_ground());
        footing.set(Footing::STANDING_LONG_JUMP, body.is_charging_standing_jump());
        let state = MoveToState {
            motion,
            position: body.position(),
            sequences: self.report_sequences(),
            footing,
        };
        self.out.trace(
            Trace::Motion,
            self.player(),
            format_args!("keys {:x?}", [forward, sidestep, turn]),
        );
        self.out.act(Action::MoveToState(Box::new(state)));
        self.note_report(true);
    }
}
