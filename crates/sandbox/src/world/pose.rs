//! Changing a thing's state, position and motion, and showing that to those who know of it.

use portalspace_base::Guid;
use portalspace_physics::{Motion, MotionCommand, State};
use portalspace_protocol::message::{
    MotionAction, Movement, MovementKind, PhysicsState, PositionUpdate, ServerMessage,
};

use super::World;
use crate::motion::{USUAL_DURATION, gesture, pose};

impl World {
    pub(super) fn set_state(&mut self, object: Guid, state: PhysicsState) -> Option<()> {
        let thing = self.things.get_mut(&object)?;
        thing.state = state;
        let (instance, sequence) = (thing.sequences.instance, thing.sequences.state.advance());
        self.physics.set_state(object, State::from_bits_retain(state.bits()));
        self.broadcast(object, &ServerMessage::SetState { object, state, instance, sequence })
    }

    pub(super) fn position_update(&mut self, object: Guid) -> Option<ServerMessage> {
        let placement = self.placement(object);
        let thing = self.things.get_mut(&object)?;
        Some(ServerMessage::UpdatePosition(PositionUpdate {
            object,
            position: thing.position()?,
            grounded: thing.velocity.is_none(),
            velocity: thing.velocity,
            placement,
            instance: thing.sequences.instance,
            sequence: thing.sequences.position.advance(),
            teleport: thing.sequences.teleport,
            force_position: thing.sequences.force_position,
        }))
    }

    pub(super) fn broadcast_position(&mut self, object: Guid) -> Option<()> {
        let update = self.position_update(object)?;
        self.broadcast(object, &update)
    }

    pub(super) fn broadcast_movement(&mut self, object: Guid, movement: Movement) -> Option<()> {
        let sequences = &mut self.things.get_mut(&object)?.sequences;
        if !movement.autonomous {
            sequences.server_control.advance();
        }
        let (instance, server_control) = (sequences.instance, sequences.server_control);
        let sequence = sequences.movement.advance();
        let update =
            ServerMessage::UpdateMotion { object, instance, sequence, server_control, movement };
        self.broadcast(object, &update)
    }

    /// An order given in the thing's present stance.
    pub(super) fn order(&mut self, guid: Guid, kind: MovementKind) -> Option<()> {
        let style = self.things.get(&guid)?.stance.to_wire();
        self.broadcast_movement(guid, Movement { style, kind, ..Movement::default() })
    }

    /// Puts a thing in a stance and a lasting motion.
    pub(super) fn set_pose(
        &mut self,
        guid: Guid,
        style: MotionCommand,
        forward: MotionCommand,
    ) -> Option<()> {
        let thing = self.things.get_mut(&guid)?;
        (thing.stance, thing.movement) = (style, Some(pose(style, forward)));
        self.physics.set_motion(guid, &Motion { style, forward, ..Motion::default() });
        self.broadcast_movement(guid, pose(style, forward))
    }

    pub(super) fn stand_ready(&mut self, guid: Guid) -> Option<()> {
        self.set_pose(guid, self.things.get(&guid)?.stance, MotionCommand::READY)
    }

    /// Plays a motion as the forward command, and gives its length in seconds.
    pub(super) fn perform(
        &mut self,
        guid: Guid,
        forward: MotionCommand,
        speed: f32,
        stick_to: Option<Guid>,
    ) -> Option<f64> {
        let style = self.things.get(&guid)?.stance;
        if !guid.is_player() {
            let motion =
                Motion { style, forward, forward_speed: speed, stick_to, ..Motion::default() };
            self.physics.set_motion(guid, &motion);
        }
        self.broadcast_movement(guid, gesture(style, forward, speed, stick_to));
        Some(self.duration(guid, forward).unwrap_or(USUAL_DURATION) / f64::from(speed))
    }

    /// Plays a motion from the list of actions, and gives its length in seconds.
    pub(super) fn perform_action(&mut self, guid: Guid, command: MotionCommand) -> Option<f64> {
        let thing = self.things.get(&guid)?;
        let mut movement = pose(thing.stance, MotionCommand::READY);
        if let MovementKind::Motion { state, .. } = &mut movement.kind {
            // Any number that has grown since the last action will do.
            let stamp = thing.sequences.movement.0.wrapping_add(2) & 0x7FFF;
            let command = command.to_wire();
            state.actions.push(MotionAction { command, stamp, autonomous: false, speed: 1.0 });
        }
        self.broadcast_movement(guid, movement);
        Some(self.duration(guid, command).unwrap_or(USUAL_DURATION))
    }
}
