//! How keys and a server's orders become a gait, and the gait becomes animation; and jumping.

use glam::Vec3;

use super::{Body, Kind};
use crate::{
    Abilities, EventKind, Input, Motion, MotionCommand, MoveResult, State,
    animation::Paced,
    gait::{self, Gait},
    geometry::{self, EPSILON},
};

/// The player may queue this many actions.
const MAX_OWN_ACTIONS: usize = 6;
/// With this many times a full load, nobody leaves the ground.
const CRUSHING_BURDEN: f32 = 2.0;

/// Whose wishes the gait follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Control {
    Keys,
    Server,
}

/// The player's own input.
impl Body {
    pub(crate) fn press(&mut self, command: MotionCommand) {
        self.cancel_move_to(MoveResult::Cancelled);
        let refused = command.is_peaceful() && self.gait.style != MotionCommand::NON_COMBAT
            || command.is_action() && self.animator.actions_pending() >= MAX_OWN_ACTIONS;
        if refused {
            return;
        }
        if let Some(axis) = self.input.axis(command) {
            *axis = Some(command).filter(|&command| command != MotionCommand::READY);
        }
        if self.take_control(Some(command)) {
            let begun = self.begin(self.keyed(command));
            if begun && command.is_style() && command != self.input.style {
                self.input = Input { style: command, forward: None, ..self.input };
            }
            self.retire();
        }
    }

    pub(crate) fn release(&mut self, command: MotionCommand) {
        if self.input.axis(command).and_then(|axis| axis.take_if(|held| *held == command)).is_none()
        {
            return;
        }
        self.cancel_move_to(MoveResult::Cancelled);
        if self.take_control(None) {
            self.end(self.keyed(command).0);
            self.retire();
        }
    }

    pub(crate) fn hold_run(&mut self, run: bool) {
        if self.input.run != run {
            self.input.run = run;
            self.follow_keys();
        }
    }

    pub(crate) fn set_abilities(&mut self, abilities: Abilities) {
        let before = self.run_rate();
        self.abilities = abilities;
        if self.run_rate() != before {
            self.follow_keys();
        }
    }

    pub(crate) fn release_all(&mut self) {
        self.input = Input { forward: None, sidestep: None, turn: None, ..self.input };
        self.standing_jump = false;
        self.cancel_move_to(MoveResult::Cancelled);
        if self.gait.forward != MotionCommand::DEAD {
            self.halt();
        }
    }

    pub(crate) fn set_heading(&mut self, heading: f32) {
        self.position.frame.rotation =
            geometry::with_heading(self.position.frame.rotation, heading);
    }

    pub(crate) fn charge_jump(&mut self) -> bool {
        let able = !self.gait.forward.forbids_jump() && self.abilities.burden < CRUSHING_BURDEN;
        self.standing_jump |= able && self.on_ground && self.gait.is_at_rest();
        able
    }

    /// Gives the take-off velocity in the body's own axes.
    pub(crate) fn jump(&mut self, power: f32) -> Option<Vec3> {
        self.cancel_move_to(MoveResult::Cancelled);
        let able = self.on_ground
            && !self.state.intersects(State::HIDDEN | State::FROZEN)
            && !self.gait.forward.forbids_jump()
            && !self.animator.is_rooted()
            && !self.position_manager.is_fully_constrained()
            && self.abilities.burden < CRUSHING_BURDEN;
        if !able {
            if std::mem::take(&mut self.standing_jump) {
                self.follow_keys();
            }
            return None;
        }
        let velocity = self.gait.velocity(self.run_rate()).with_z(self.abilities.jump_speed(power));
        self.take_off(self.position.frame.rotation * velocity);
        Some(velocity)
    }

    /// Once a server's order has run its course, keys that are still held take over again.
    pub(super) fn resume_keys(&mut self) {
        let free = self.move_to.is_none()
            && self.position_manager.sticky.is_none()
            && !self.animator.is_busy();
        let waiting =
            self.local && self.control == Control::Server && self.input.held().next().is_some();
        if waiting && free && self.gait.forward == MotionCommand::READY && self.take_control(None) {
            self.outbox.push(EventKind::InputResumed);
        }
    }

    /// Starts the held keys again, all but `pressed`. False if the body is dead.
    fn take_control(&mut self, pressed: Option<MotionCommand>) -> bool {
        if self.control == Control::Server && self.gait.forward != MotionCommand::DEAD {
            self.control = Control::Keys;
            for command in self.input.held().filter(|&held| Some(held) != pressed) {
                self.begin(self.keyed(command));
            }
        }
        self.control == Control::Keys
    }

    fn follow_keys(&mut self) {
        if self.control == Control::Keys {
            self.gait = Gait::at_rest(self.input.style);
            for command in self.input.held() {
                self.gait.begin(self.keyed(command));
            }
            self.animate_gait(false);
        }
    }

    fn keyed(&self, command: MotionCommand) -> Paced {
        gait::interpret(command, 1.0, self.input.run.then(|| self.run_rate()))
    }
}

/// A server's orders.
impl Body {
    pub(crate) fn set_motion(&mut self, motion: &Motion) {
        self.yield_to_server();
        let rooted = self.gait.forward.forbids_jump();
        if motion.style.is_style() {
            self.input.style = motion.style;
        }
        let forward = Paced(motion.forward, gait::playable(motion.forward_speed));
        let sideways = |speed: f32| (speed.abs() > EPSILON).then(|| gait::playable(speed));
        self.gait = Gait {
            sidestep: sideways(motion.sidestep_speed),
            turn: sideways(motion.turn_speed),
            ..Gait::at_rest(self.input.style)
        };
        if forward.0.is_cycle() {
            self.gait.begin(forward);
        }
        if forward.0 == MotionCommand::RUN_FORWARD {
            self.learn_run_rate(forward.1);
        }
        self.animate_gait(rooted);
        for &(command, speed) in [(forward.0, forward.1)].iter().chain(&motion.actions) {
            self.play(command, speed);
        }
    }

    pub(crate) fn set_style(&mut self, style: MotionCommand) {
        if style.is_style() && style != self.gait.style {
            self.input.style = style;
            self.gait.begin(Paced(style, 1.0));
            self.animate_gait(false);
            self.control = Control::Server;
            self.retire();
        }
    }

    pub(crate) fn play(&mut self, action: MotionCommand, speed: f32) {
        if action.is_action() {
            self.begin(Paced(action, gait::playable(speed)));
        }
    }

    /// Ends whatever the body was about, ahead of a new order.
    pub(crate) fn yield_to_server(&mut self) {
        self.cancel_move_to(MoveResult::Cancelled);
        self.unstick();
        self.control = Control::Server;
        self.standing_jump = false;
        // Walking outlasts the order, but a posture does not.
        self.input.forward.take_if(|held| {
            !matches!(*held, MotionCommand::WALK_FORWARD | MotionCommand::WALK_BACKWARDS)
        });
    }

    /// A rate of 0 says nothing. Our own player goes by its own skill.
    pub(crate) fn learn_run_rate(&mut self, rate: f32) {
        if rate > 0.0 && !self.local {
            self.told_run_rate = Some(gait::playable(rate));
        }
    }
}

/// The gait's hold on the animator.
impl Body {
    /// False if the body has no such motion, or it is an action and the body is in the air.
    pub(super) fn begin(&mut self, motion: Paced) -> bool {
        let begun = self.animate(motion, false);
        if begun {
            self.gait.begin(motion);
        }
        begun
    }

    pub(super) fn end(&mut self, command: MotionCommand) {
        if self.shows(command) {
            self.animator.stop(command);
        }
        self.gait.end(command);
    }

    pub(super) fn halt(&mut self) {
        self.animator.stop_all(self.gait.forward.forbids_jump());
        self.gait = Gait::at_rest(self.gait.style);
        self.retire();
    }

    /// Completes the commands that have no links left to play.
    pub(super) fn retire(&mut self) {
        self.animator.retire();
        self.collect_actions();
    }

    pub(super) fn collect_actions(&mut self) {
        if !self.animator.ended.is_empty() {
            self.outbox.extend(self.animator.ended.drain(..).map(EventKind::ActionDone));
            self.unstick();
        }
    }

    pub(crate) fn skip_links(&mut self) {
        self.animator.skip_links();
        self.collect_actions();
    }

    /// Leaves walkable ground with `velocity`, along the world's axes.
    pub(super) fn take_off(&mut self, velocity: Vec3) {
        self.on_ground = false;
        self.velocity = velocity;
        self.standing_jump = false;
        self.change_footing(EventKind::TakeOff);
    }

    /// Walks off the ground, keeping the pace that it had.
    pub(super) fn fall(&mut self) {
        let pace = self.gait.velocity(self.run_rate());
        let striding = self.needs_ground() && pace.length() >= EPSILON;
        self.take_off(if striding { self.position.frame.rotation * pace } else { self.velocity });
    }

    pub(super) fn land(&mut self) {
        self.on_ground = true;
        self.change_footing(EventKind::Landed);
        self.start_leg();
    }

    fn change_footing(&mut self, event: EventKind) {
        if self.needs_ground() {
            self.outbox.push(event);
            self.skip_links();
            self.animate_gait(false);
        }
    }

    /// Takes up a style that could not be shown when it was ordered, if it can be now.
    pub(crate) fn catch_up_with_style(&mut self) {
        let style = Paced(self.gait.style, 1.0);
        if self.animator.style() != style.0 && self.shows(style.0) && self.animate(style, false) {
            self.animate_gait(false);
            self.skip_links();
        }
    }

    /// Brings the animator into line with the whole gait.
    pub(crate) fn animate_gait(&mut self, rooted: bool) {
        let Gait { style, forward, forward_speed, sidestep, turn } = self.gait;
        self.animate(Paced(style, 1.0), rooted);
        if !self.is_able(forward) {
            self.animate(Paced(MotionCommand::FALLING, 1.0), rooted);
        } else if self.standing_jump {
            self.animate(Paced(MotionCommand::READY, 1.0), rooted);
        } else {
            self.animate(Paced(forward, forward_speed), rooted);
        }
        for (command, speed) in
            [(MotionCommand::SIDE_STEP_RIGHT, sidestep), (MotionCommand::TURN_RIGHT, turn)]
        {
            match speed {
                Some(speed) => self.animate(Paced(command, speed), rooted),
                None => self.shows(command) && self.animator.stop(command),
            };
        }
    }

    fn animate(&mut self, motion: Paced, rooted: bool) -> bool {
        let command = motion.0;
        if !self.shows(command) {
            return !command.is_action();
        }
        if command == MotionCommand::DEAD {
            self.skip_links();
        }
        let from_rooted = !command.is_action() && self.gait.forward.forbids_jump();
        self.animator.start(motion, rooted || from_rooted || command.forbids_jump())
    }

    /// Whether a command plays now. Those that do not are kept in the gait for later.
    fn shows(&self, command: MotionCommand) -> bool {
        use MotionCommand as M;
        let stride = matches!(command, M::WALK_FORWARD | M::RUN_FORWARD | M::SIDE_STEP_RIGHT);
        self.is_able(command) && !(stride && self.standing_jump)
    }

    fn is_able(&self, command: MotionCommand) -> bool {
        use MotionCommand as M;
        let airborne = self.needs_ground() && self.settled && !self.on_ground;
        !airborne || matches!(command, M::DEAD | M::FALLING | M::TURN_RIGHT)
    }

    fn needs_ground(&self) -> bool {
        self.kind != Kind::Item && self.state.contains(State::GRAVITY)
    }
}
