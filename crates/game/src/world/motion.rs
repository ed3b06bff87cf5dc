//! Turns the server's movement messages into orders for the physics.

use portalspace_base::{Frame, Guid, Position};
use portalspace_physics::{self as physics, Goal, Motion, MotionCommand, MoveFlags, MoveParams};
use portalspace_protocol::message::{MoveTo, Movement, MovementKind, TurnTo};

/// Carries out a movement message. `stamp` is that of the last one-off action played.
pub(super) fn apply(
    physics: &mut physics::World,
    guid: Guid,
    movement: &Movement,
    stamp: &mut Option<u16>,
) {
    let MovementKind::Motion { state, stick_to } = &movement.kind else {
        return start_move(physics, guid, movement);
    };
    let mut motion =
        Motion { forward: forward(movement), stick_to: *stick_to, ..held_motion(movement) };
    for action in &state.actions {
        // Stamps have 15 bits.
        if stamp.is_none_or(|last| (action.stamp.wrapping_sub(last) << 1).cast_signed() > 0) {
            *stamp = Some(action.stamp);
            motion.actions.push((MotionCommand::from_wire(action.command), action.speed));
        }
    }
    physics.set_motion(guid, &motion);
}

/// The lasting part of a movement, without whatever plays only once.
pub(super) fn held_motion(movement: &Movement) -> Motion {
    let mut motion = Motion { style: style(movement), ..Motion::default() };
    if let MovementKind::Motion { state, .. } = &movement.kind {
        let speed = |command: Option<u16>, speed: Option<f32>| {
            command.map_or(0.0, |_| speed.unwrap_or(1.0))
        };
        motion.forward = Some(forward(movement))
            .filter(|command| !command.is_action())
            .unwrap_or(MotionCommand::READY);
        motion.forward_speed = state.forward_speed.unwrap_or(1.0);
        motion.sidestep_speed = speed(state.sidestep, state.sidestep_speed);
        motion.turn_speed = speed(state.turn, state.turn_speed);
    }
    motion
}

/// Starts the movement if it is a move-to or a turn-to.
pub(super) fn start_move(physics: &mut physics::World, guid: Guid, movement: &Movement) {
    let place = |to: &MoveTo| Position { cell: to.cell, frame: Frame::at(to.point) };
    let (goal, params, run_rate) = match &movement.kind {
        MovementKind::Motion { .. } | MovementKind::Other(_) => return,
        MovementKind::MoveToObject { target, to } => {
            (Goal::Object { target: *target, fallback: Some(place(to)) }, walking(to), to.run_rate)
        }
        MovementKind::MoveToPosition(to) => (Goal::Position(place(to)), walking(to), to.run_rate),
        MovementKind::TurnToObject { target, heading, turn } => {
            (Goal::FaceObject { target: *target, fallback: Some(*heading) }, turning(turn), 0.0)
        }
        MovementKind::TurnToHeading(turn) => (Goal::FaceHeading, turning(turn), 0.0),
    };
    physics.set_style(guid, style(movement));
    physics.move_to(guid, goal, &params, run_rate);
}

pub(super) fn is_death(movement: &Movement) -> bool {
    forward(movement) == MotionCommand::DEAD
}

fn forward(movement: &Movement) -> MotionCommand {
    match &movement.kind {
        MovementKind::Motion { state, .. } => state.forward.filter(|&command| command != 0),
        _ => None,
    }
    .map_or(MotionCommand::READY, MotionCommand::from_wire)
}

/// A player's client names no stance when it is at peace, and ACE passes that on as zero.
pub(super) fn style(movement: &Movement) -> MotionCommand {
    match movement.style {
        0 if movement.autonomous => MotionCommand::NON_COMBAT,
        0 => Motion::default().style,
        style => MotionCommand::from_wire(style),
    }
}

fn walking(to: &MoveTo) -> MoveParams {
    MoveParams {
        flags: MoveFlags::from_bits_retain(to.flags.bits()),
        distance: to.distance,
        min_distance: to.min_distance,
        fail_distance: to.fail_distance,
        speed: to.speed,
        run_threshold: to.walk_run_threshold,
        heading: to.heading,
    }
}

fn turning(turn: &TurnTo) -> MoveParams {
    let flags = MoveFlags::from_bits_retain(turn.flags.bits());
    MoveParams { flags, speed: turn.speed, heading: turn.heading, ..MoveParams::default() }
}
