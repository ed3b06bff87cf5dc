//! Players' own movement, which the server passes on and hardly checks.

use glam::Vec3;
use portalspace_base::{Guid, Position};
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{
    Footing, HoldKey, MotionState, MoveToState, Movement, MovementFlags, MovementKind,
    ServerMessage, VitalId,
};

use super::World;

/// Others hear of the position in a MoveToState at most this often, in seconds.
const BROADCAST_INTERVAL: f64 = 1.0;
/// Beyond any place in a landblock, in metres.
const MAX_COORDINATE: f32 = 5000.0;
/// In metres a second.
const MAX_SPEED: f32 = 50.0;
pub(super) const GRAVITY: Vec3 = Vec3::new(0.0, 0.0, -9.8);
const BACKWARDS_SPEED: f32 = -0.65;
/// A sidestep is half a walk, 3.12 m/s, in units of the sidestep's own 1.25 m/s.
const SIDESTEP_SPEED: f32 = 0.5 * 3.12 / 1.25;
const MAX_SIDESTEP_SPEED: f32 = 3.0;
pub(super) const RUNNING_TURN_SPEED: f32 = 1.5;
const JUMP_STAMINA: i32 = 5;
/// The most one-off actions passed on from one report.
const MAX_ACTIONS: usize = 8;

/// The newest position from a client.
#[derive(Clone, Copy)]
pub(super) struct Report {
    to: Position,
    contact: bool,
    /// Others are told of it however lately they heard the last.
    urgent: bool,
}

/// A jump in progress.
#[derive(Clone, Copy)]
pub(super) struct Leap {
    began: f64,
    velocity: Vec3,
}

impl World {
    pub(super) fn move_to_state(&mut self, who: Guid, report: &MoveToState) -> Option<()> {
        // Whatever it says, even that the player has arrived.
        self.cancel_walk(who);
        let movement = interpret(report, self.run_rate(who));
        let mut lasting = movement.clone();
        if let MovementKind::Motion { state, .. } = &mut lasting.kind {
            state.actions.clear();
        }
        self.things.get_mut(&who)?.movement = Some(lasting);
        self.broadcast_movement(who, movement);
        let contact = report.footing.contains(Footing::CONTACT);
        self.players.get_mut(&who)?.report =
            Some(Report { to: report.position, contact, urgent: false });
        Some(())
    }

    pub(super) fn autonomous_position(
        &mut self,
        who: Guid,
        to: Position,
        contact: bool,
    ) -> Option<()> {
        self.players.get_mut(&who)?.report = Some(Report { to, contact, urgent: true });
        Some(())
    }

    /// Positions take effect once a tick, so an action sent along with one is judged by the last.
    pub(super) fn accept_report(&mut self, who: Guid) -> Option<()> {
        let player = self.players.get_mut(&who)?;
        let Report { to, contact, urgent } = player.report.take().filter(|_| player.can_act())?;
        let to_all = urgent || self.now - player.last_broadcast >= BROADCAST_INTERVAL;
        let from = self.position(who)?;
        let sound = to.frame.origin.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
            && (to.frame.rotation.length() - 1.0).abs() < 0.01
            && from.cell.landblock().rings_to(to.cell.landblock()) <= 1;
        if !sound {
            return None;
        }
        let (now, player) = (self.now, self.players.get_mut(&who)?);
        player.leap = player.leap.filter(|_| !contact);
        let falling = |leap: Leap| leap.velocity + GRAVITY * (now - leap.began) as f32;
        let velocity = player.leap.map_or(Vec3::ZERO, falling).clamp_length_max(MAX_SPEED);
        if to_all {
            player.last_broadcast = now;
        }
        self.things.get_mut(&who)?.velocity = (!contact).then_some(velocity);
        self.move_thing(who, to);
        self.physics.place(who, to);
        let update = self.position_update(who)?;
        if to_all {
            self.broadcast(who, &update)
        } else {
            self.send(who, &update)
        };
        self.touch_portals(who, from)
    }

    /// `velocity` is in the jumper's own frame.
    pub(super) fn jump(&mut self, object: Guid, velocity: Vec3) -> Option<()> {
        self.cancel_walk(object);
        let own = Some(velocity).filter(|velocity| velocity.length() <= MAX_SPEED)?;
        let velocity = self.position(object)?.frame.rotation * own;
        self.players.get_mut(&object)?.leap = Some(Leap { began: self.now, velocity });
        self.change_vital(object, VitalId::STAMINA, -JUMP_STAMINA);
        let movement = self.things.get(&object)?.movement.clone()?;
        self.broadcast_movement(object, Movement { autonomous: true, ..movement });
        self.broadcast_velocity(object, velocity)
    }

    pub(super) fn broadcast_velocity(&mut self, object: Guid, velocity: Vec3) -> Option<()> {
        let sequences = &mut self.things.get_mut(&object)?.sequences;
        let (instance, sequence, spin) =
            (sequences.instance, sequences.vector.advance(), Vec3::ZERO);
        self.broadcast(
            object,
            &ServerMessage::VectorUpdate { object, velocity, spin, instance, sequence },
        )
    }

    pub(super) fn run_rate(&self, who: Guid) -> f32 {
        let carried = self.load_of(who).0.unsigned_abs();
        self.characters.get(&who).map_or(1.0, |character| character.run_rate(carried))
    }
}

/// Turns keys into speeds. Whatever has its usual value is left out.
fn interpret(report: &MoveToState, run_rate: f32) -> Movement {
    let raw = &report.motion;
    let running = raw.hold_key == Some(HoldKey::RUN);
    let rate = if running { run_rate } else { 1.0 };
    let charging = report.footing.contains(Footing::STANDING_LONG_JUMP);
    let unless_charging = |command: Option<u32>| command.filter(|_| !charging).map(MotionCommand);

    let forward = unless_charging(raw.forward).map(|command| match command {
        MotionCommand::WALK_FORWARD if running => (MotionCommand::RUN_FORWARD, rate),
        MotionCommand::WALK_BACKWARDS => (MotionCommand::WALK_FORWARD, rate * BACKWARDS_SPEED),
        other => (other, 1.0),
    });
    let sidestep = unless_charging(raw.sidestep).map(|command| {
        let speed = (rate * SIDESTEP_SPEED).min(MAX_SIDESTEP_SPEED);
        let left = command == MotionCommand::SIDE_STEP_LEFT;
        (MotionCommand::SIDE_STEP_RIGHT, if left { -speed } else { speed })
    });
    let turn = raw.turn.map(MotionCommand).map(|command| {
        let asked =
            raw.turn_speed.filter(|&speed| speed != 0.0 && speed.abs() <= RUNNING_TURN_SPEED);
        let speed = asked.unwrap_or(if running { RUNNING_TURN_SPEED } else { 1.0 });
        (
            MotionCommand::TURN_RIGHT,
            if command == MotionCommand::TURN_LEFT { -speed } else { speed },
        )
    });

    let command = |axis: Option<(MotionCommand, f32)>| axis.map(|(command, _)| command.to_wire());
    let speed = |axis: Option<(MotionCommand, f32)>| axis.map(|axis| axis.1).filter(|&s| s != 1.0);
    let style = raw.style.map(|style| MotionCommand(style).to_wire());
    let state = MotionState {
        style,
        forward: command(forward),
        sidestep: command(sidestep),
        turn: command(turn),
        forward_speed: speed(forward),
        sidestep_speed: speed(sidestep),
        turn_speed: speed(turn),
        actions: raw.actions.iter().copied().take(MAX_ACTIONS).collect(),
    };
    let mut flags = MovementFlags::empty();
    flags.set(MovementFlags::STANDING_LONG_JUMP, charging);
    let kind = MovementKind::Motion { state, stick_to: None };
    Movement { autonomous: true, flags, style: style.unwrap_or(0), kind }
}
