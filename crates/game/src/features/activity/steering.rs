//! The player's own movement: held keys become motions, and each change becomes one MoveToState.

use glam::Vec3;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    Action, Footing, HoldKey, Jump, MotionAction, MoveToState, RawMotion,
};

use super::reports::{self, PositionReports};
use crate::{CameraMode, Control, Trace, context::Context};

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
    /// How far the jump has charged, from 0 to 1, while its key is held.
    pub(super) fn jump_charge(&self, now: f64) -> Option<f32> {
        self.charging_since.map(|since| ((now - since) / FULL_CHARGE).min(1.0) as f32)
    }

    pub(super) fn is_moving(&self, cx: &Context) -> bool {
        self.wanted(cx) != STILL
    }

    /// Which way the free camera is being flown, in its own axes.
    pub(super) fn flight(&self) -> Vec3 {
        let asked = self.asked();
        let along = |axis: usize| {
            asked[axis].map_or(0.0, |motion| if motion == AXES[axis][0].1 { 1.0 } else { -1.0 })
        };
        Vec3::new(along(1), along(0), 0.0) * if self.walk { 0.2 } else { 1.0 }
    }

    /// Notes a direction's key going down or up. Gives false for a key that repeats, or that is
    /// pressed in portal space.
    pub(super) fn hold(&mut self, control: Control, held: bool, cx: &Context) -> bool {
        if !held {
            self.held.retain(|&other| other != control);
        } else if cx.arrival.is_done() && !self.held.contains(&control) {
            self.held.push(control);
            self.autorun &= !matches!(control, Control::Forward | Control::Backward);
        } else {
            return false;
        }
        true
    }

    pub(super) fn toggle_autorun(&mut self, cx: &Context) {
        self.autorun = !self.autorun && cx.arrival.is_done();
    }

    /// Gives whether that changed how the body moves.
    pub(super) fn set_walking(&mut self, walk: bool, cx: &mut Context) -> bool {
        let changed = std::mem::replace(&mut self.walk, walk) != walk && self.applied != STILL;
        if changed {
            cx.world.physics.hold_run(cx.world.player, !walk);
        }
        changed
    }

    /// Gives whether any direction was held.
    pub(super) fn release_directions(&mut self) -> bool {
        !std::mem::take(&mut self.held).is_empty()
    }

    /// Ends autorun and the held keys, unless those are flying the free camera.
    pub(super) fn let_go(&mut self, cx: &Context) {
        if cx.camera.mode() != CameraMode::Free {
            self.held.clear();
        }
        self.autorun = false;
    }

    /// Stops the body. Keys that are still down do nothing more, even when they are let go.
    pub(super) fn stop(&mut self, cx: &mut Context) {
        self.held.clear();
        (self.autorun, self.charging_since, self.applied) = (false, None, STILL);
        cx.world.physics.stop(cx.world.player);
    }

    /// Gives whether a standing jump has begun to charge.
    pub(super) fn charge_jump(&mut self, cx: &mut Context) -> bool {
        let begun = can_move(cx)
            && self.charging_since.is_none()
            && cx.world.physics.charge_jump(cx.world.player);
        if begun {
            self.charging_since = Some(cx.now);
        }
        begun && cx.world.player_body().is_some_and(|body| body.is_charging_standing_jump())
    }

    /// Gives whether a jump was charging. Stopping is what takes the body out of its crouch.
    pub(super) fn cancel_jump(&mut self, cx: &mut Context) -> bool {
        let charging = self.charging_since.take().is_some();
        if charging {
            self.applied = STILL;
            cx.world.physics.stop(cx.world.player);
        }
        charging
    }

    /// Takes off, and gives what to tell the server.
    pub(super) fn jump(&mut self, cx: &mut Context) -> Option<Jump> {
        let extent = self.jump_charge(cx.now)?.max(WEAKEST_JUMP);
        self.charging_since = None;
        let velocity = cx.world.physics.jump(cx.world.player, extent)?;
        let (position, sequences) =
            (cx.world.position(cx.world.player), reports::sequences(&cx.world));
        Some(Jump { extent, velocity, position, sequences })
    }

    /// Plays a gesture, and gives it as the server is to be told of it. A pose gives nothing: it is
    /// held in the place of the forward key, until the keys next change.
    pub(super) fn play(
        &mut self,
        command: MotionCommand,
        cx: &mut Context,
    ) -> Option<MotionAction> {
        if !command.is_action() {
            cx.world.physics.press(cx.world.player, command);
            self.applied[0] = Some(command);
            return None;
        }
        cx.world.physics.play(cx.world.player, command, 1.0);
        self.action_stamp = self.action_stamp.wrapping_add(1);
        let (command, stamp) = (command.to_wire(), self.action_stamp);
        Some(MotionAction { command, stamp, autonomous: true, speed: 1.0 })
    }

    /// Every MoveToState repeats the stance that the server last set.
    pub(super) fn adopt_style(&mut self, style: MotionCommand) {
        if style.is_style() {
            self.style = style;
        }
    }

    /// Brings the body into line with the keys, and gives whether that changed anything.
    pub(super) fn apply_keys(&mut self, cx: &mut Context) -> bool {
        let wanted = self.wanted(cx);
        let before = std::mem::replace(&mut self.applied, wanted);
        if wanted == before {
            return false;
        }
        let (player, physics) = (cx.world.player, &mut cx.world.physics);
        physics.hold_run(player, !self.walk);
        for (old, new) in before.into_iter().zip(wanted).filter(|(old, new)| old != new) {
            if let Some(motion) = old {
                physics.release(player, motion);
            }
            if let Some(motion) = new {
                physics.press(player, motion);
            }
        }
        true
    }

    pub(super) fn send_state(
        &self,
        action: Option<MotionAction>,
        reports: &mut PositionReports,
        cx: &mut Context,
    ) {
        let Some(body) = cx.world.player_body().filter(|_| cx.arrival.is_done()) else { return };
        let [forward, sidestep, turn] = self.applied.map(|axis| axis.map(|motion| motion.0));
        // A field travels only when it differs from its default.
        let motion = RawMotion {
            hold_key: (!self.walk).then_some(HoldKey::RUN),
            style: (self.style != MotionCommand::NON_COMBAT).then_some(self.style.0),
            forward,
            sidestep,
            turn,
            actions: action.into_iter().collect(),
            ..RawMotion::default()
        };
        let mut footing = Footing::empty();
        footing.set(Footing::CONTACT, body.on_ground());
        footing.set(Footing::STANDING_LONG_JUMP, body.is_charging_standing_jump());
        let (position, sequences) = (body.position(), reports::sequences(&cx.world));
        let keys = [forward, sidestep, turn];
        cx.out.trace(Trace::Motion, cx.world.player, format_args!("keys {keys:x?}"));
        cx.send(Action::MoveToState(Box::new(MoveToState {
            motion,
            position,
            sequences,
            footing,
        })));
        reports.note_sent(true, cx);
    }

    fn wanted(&self, cx: &Context) -> Axes {
        if can_move(cx) { self.asked() } else { STILL }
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

pub(super) fn can_move(cx: &Context) -> bool {
    let alive = cx.world.get(cx.world.player).is_some_and(|player| !player.dead);
    alive && cx.arrival.is_done() && cx.camera.mode() != CameraMode::Free
}

/// Whether the player, and not the server, decides which way the body faces.
pub(super) fn can_face(cx: &Context) -> bool {
    let body = cx.world.player_body();
    can_move(cx) && body.is_some_and(|body| !body.is_moving_to() && body.stuck_to().is_none())
}
