//! What the player and the server can ask of a body.

use glam::Vec3;
use portalspace_base::{Guid, Position};

use super::World;
use crate::{
    Abilities, Body, EventKind, Goal, Kind, Motion, MotionCommand, MoveParams, MoveResult, State,
    body::target::Report,
    geometry::{self, Extent},
    position::{ConstraintManager, Correction},
};

/// The player's own input. All but the run key and the heading cancel a move-to.
impl World {
    /// Takes a movement key, a stance or an emote. On each axis the last key pressed wins.
    pub fn press(&mut self, guid: Guid, command: MotionCommand) {
        self.order(guid, |body| body.press(command));
    }

    /// Stops the axis, if `command` is the key that holds it.
    pub fn release(&mut self, guid: Guid, command: MotionCommand) {
        self.order(guid, |body| body.release(command));
    }

    pub fn hold_run(&mut self, guid: Guid, run: bool) {
        self.order(guid, |body| body.hold_run(run));
    }

    /// Releases every key, and comes to rest.
    pub fn stop(&mut self, guid: Guid) {
        self.order(guid, Body::release_all);
    }

    /// False if the body could not jump from how it stands. Charged at a standstill, the jump is a
    /// standing one: keys aim it and move nothing until [`jump`](Self::jump).
    pub fn charge_jump(&mut self, guid: Guid) -> bool {
        self.order(guid, Body::charge_jump).unwrap_or(false)
    }

    /// Takes off with a `power` from 0 to 1, and gives the velocity in the body's own axes.
    pub fn jump(&mut self, guid: Guid, power: f32) -> Option<Vec3> {
        self.order(guid, |body| body.jump(power))?
    }

    /// For mouse look: it is drawn at once.
    pub fn set_heading(&mut self, guid: Guid, heading: f32) {
        if heading.is_finite() {
            self.order(guid, |body| {
                body.set_heading(heading);
                body.turn_trail();
            });
        }
    }
}

/// The server's orders. Sequence numbers are the caller's business.
impl World {
    /// Ends any move-to and stick, and takes up a whole state of motion.
    pub fn set_motion(&mut self, guid: Guid, motion: &Motion) {
        self.order(guid, |body| {
            body.note_order(motion.stick_to);
            body.set_motion(motion);
        });
        if let Some(target) = motion.stick_to {
            self.stick_to(guid, target);
        }
    }

    /// For the style that heads a move-to message. [`MotionCommand::NONE`] keeps the present one.
    pub fn set_style(&mut self, guid: Guid, style: MotionCommand) {
        self.order(guid, |body| body.set_style(style));
    }

    /// Queues one action.
    pub fn play(&mut self, guid: Guid, action: MotionCommand, speed: f32) {
        self.order(guid, |body| body.play(action, speed));
    }

    /// Ends any move-to and stick, and starts another move. A `run_rate` of 0 keeps the body's own.
    pub fn move_to(&mut self, guid: Guid, goal: Goal, params: &MoveParams, run_rate: f32) {
        let Some(own) = self.body(guid).map(Body::position) else { return };
        let known = |target| self.body(target).map(|body| (goal, *params, body.extent()));
        let point = |position| Extent { position, radius: 0.0, height: 0.0 };
        let walk = |to| geometry::sane(to).map(|to| (Goal::Position(to), *params, point(to)));
        let face =
            |heading| Some((Goal::FaceHeading, MoveParams { heading, ..*params }, point(own)));
        let plan = match goal {
            Goal::Object { target, fallback } => known(target).or_else(|| walk(fallback?)),
            Goal::FaceObject { target, fallback } => known(target).or_else(|| face(fallback?)),
            Goal::Position(to) => walk(to),
            Goal::FaceHeading => face(params.heading),
        };
        self.order(guid, |body| {
            body.learn_run_rate(run_rate);
            body.note_order(plan.and_then(|(goal, ..)| goal.target()));
            match plan {
                Some((goal, params, destination)) => body.start_move_to(goal, &params, destination),
                None => {
                    body.yield_to_server();
                    body.outbox.push(EventKind::MoveDone(MoveResult::NoTarget));
                }
            }
        });
    }

    pub fn cancel_move(&mut self, guid: Guid) {
        self.order(guid, |body| body.cancel_move_to(MoveResult::Cancelled));
    }

    /// For a second at most, the body keeps 0.3 m from the target's edge and faces it.
    pub fn stick_to(&mut self, guid: Guid, target: Guid) {
        if let Some(extent) =
            self.body(target).map(Body::extent).filter(|_| self.sticking && guid != target)
        {
            self.order(guid, |body| body.stick_to(target, extent));
        }
    }

    pub fn unstick(&mut self, guid: Guid) {
        self.order(guid, Body::unstick);
    }

    /// While it is off, no new stick takes hold. That shows what sticking is worth.
    pub fn set_sticking(&mut self, on: bool) {
        self.sticking = on;
    }

    /// Replaces the state word. A body that someone stands in stays ethereal until they leave.
    pub fn set_state(&mut self, guid: Guid, state: State) {
        self.act(guid, |body, stage, _| body.set_state(stage, state));
    }

    /// Both are along the world's axes; `omega` is in radians a second.
    pub fn set_velocity(&mut self, guid: Guid, velocity: Vec3, omega: Vec3) {
        self.order(guid, |body| body.set_velocity(velocity, omega));
    }

    pub fn set_abilities(&mut self, guid: Guid, abilities: Abilities) {
        self.order(guid, |body| body.set_abilities(abilities));
    }

    pub fn set_pk(&mut self, guid: Guid, pk: bool) {
        self.order(guid, |body| body.pk = pk);
    }

    pub fn set_placement(&mut self, guid: Guid, placement: u32) {
        self.order(guid, |body| body.placement = placement);
    }

    /// Takes the server's position for a remote body. A creature on the ground hurries there. It is
    /// put there at once if the error is large, if it is stuck, in the air or hidden, or if it is an item.
    /// A body that is chasing a target takes the heading only if that faces the target better.
    pub fn correct_position(&mut self, guid: Guid, position: Position, grounded: bool) {
        let Some(position) = geometry::sane(position) else { return };
        self.act(guid, |body, stage, scratch| {
            let walks = grounded
                && body.on_ground
                && body.kind != Kind::Item
                && body.position_manager.sticky.is_none()
                && !body.state.intersects(State::HIDDEN | State::FROZEN);
            let heading = body.note_position(stage, &position);
            if let Some(heading) = heading {
                body.set_heading(heading);
            }
            // A move-to does its own steering.
            let keep_heading = heading.is_some() || body.is_moving_to();
            match walks.then(|| {
                body.position_manager.interpolation.add(&body.position, position, keep_heading)
            }) {
                Some(Correction::Needless) if !keep_heading => {
                    body.set_heading(position.frame.heading())
                }
                Some(Correction::Needless | Correction::Queued) => {}
                Some(Correction::TooFar) | None => body.correct(stage, scratch, position, grounded),
            }
        });
    }

    /// Puts the body there at once. Its move and its stick go on, and so do those aimed at it.
    pub fn place(&mut self, guid: Guid, position: Position) {
        if let Some(position) = geometry::sane(position) {
            self.act(guid, |body, stage, scratch| body.correct(stage, scratch, position, true));
        }
    }

    /// Puts the body there at once, and ends its move and its stick, and those aimed at it.
    pub fn teleport(&mut self, guid: Guid, position: Position) {
        let Some(position) = geometry::sane(position) else { return };
        let watchers = self.act(guid, |body, stage, scratch| {
            body.cancel_move_to(MoveResult::Cancelled);
            body.unstick();
            body.note_order(None);
            body.position_manager.constraint = None;
            body.velocity = Vec3::ZERO;
            body.put(stage, scratch, position, true);
            body.cut_trail();
            std::mem::take(&mut body.targets.watchers)
        });
        self.tell_watchers(guid, &watchers.unwrap_or_default(), Report::Teleported);
    }

    /// Constrains a body to the last position that the server confirmed, or with `None` lets it go.
    /// The body slows after 10 m and stops at 50 m; indoors, 5 m and 20 m.
    pub fn constrain(&mut self, guid: Guid, anchor: Option<Position>) {
        let anchor = anchor.and_then(geometry::sane);
        self.order(guid, |body| {
            body.position_manager.constraint =
                anchor.map(|anchor| ConstraintManager::new(&anchor, &body.position))
        });
    }

    fn order<T>(&mut self, guid: Guid, deed: impl FnOnce(&mut Body) -> T) -> Option<T> {
        self.act(guid, |body, _, _| deed(body))
    }
}
