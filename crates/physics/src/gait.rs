//! What a body is asked to do: the keys held, a server's motion, and the gait that either comes to.

use glam::Vec3;
use portalspace_base::Guid;

use crate::{MotionCommand, animation::Paced};

/// The paces that the original assumes of every model, in metres a second at speed 1.
const WALK_PACE: f32 = 3.12;
pub(crate) const RUN_PACE: f32 = 4.0;
const SIDESTEP_PACE: f32 = 1.25;
const BACKWARDS_SPEED: f32 = -0.65;
/// Half of walking pace.
const SIDESTEP_SPEED: f32 = 0.5 * WALK_PACE / SIDESTEP_PACE;
const MAX_SIDESTEP_SPEED: f32 = 3.0;
const RUNNING_TURN_SPEED: f32 = 1.5;
/// No animation is played faster than this many times its own pace.
const MAX_SPEED: f32 = 20.0;

/// The player's own input, as MoveToState reports it. Every speed is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    pub run: bool,
    pub style: MotionCommand,
    pub forward: Option<MotionCommand>,
    pub sidestep: Option<MotionCommand>,
    pub turn: Option<MotionCommand>,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            run: false,
            style: MotionCommand::NON_COMBAT,
            forward: None,
            sidestep: None,
            turn: None,
        }
    }
}

impl Input {
    /// Where a held command is kept. Styles and actions are not held.
    pub(crate) fn axis(&mut self, command: MotionCommand) -> Option<&mut Option<MotionCommand>> {
        match command {
            MotionCommand::TURN_LEFT | MotionCommand::TURN_RIGHT => Some(&mut self.turn),
            MotionCommand::SIDE_STEP_LEFT | MotionCommand::SIDE_STEP_RIGHT => {
                Some(&mut self.sidestep)
            }
            _ => command.is_cycle().then_some(&mut self.forward),
        }
    }

    pub(crate) fn held(self) -> impl Iterator<Item = MotionCommand> {
        [self.forward, self.sidestep, self.turn].into_iter().flatten()
    }
}

/// A whole state of motion, as a server sends it.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// [`MotionCommand::NONE`] keeps the present style.
    pub style: MotionCommand,
    /// A cycle; or an action, which plays from rest each time that it is sent.
    pub forward: MotionCommand,
    pub forward_speed: f32,
    /// 0 is none, and negative is left.
    pub sidestep_speed: f32,
    pub turn_speed: f32,
    /// Each with its speed.
    pub actions: Vec<(MotionCommand, f32)>,
    pub stick_to: Option<Guid>,
}

impl Default for Motion {
    fn default() -> Self {
        Self {
            style: MotionCommand::NONE,
            forward: MotionCommand::READY,
            forward_speed: 1.0,
            sidestep_speed: 0.0,
            turn_speed: 0.0,
            actions: Vec::new(),
            stick_to: None,
        }
    }
}

/// What the body means to do, even while it cannot, as in the air.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gait {
    pub style: MotionCommand,
    pub forward: MotionCommand,
    pub forward_speed: f32,
    /// Speeds to the right.
    pub sidestep: Option<f32>,
    pub turn: Option<f32>,
}

impl Gait {
    pub fn at_rest(style: MotionCommand) -> Self {
        Self {
            style,
            forward: MotionCommand::READY,
            forward_speed: 1.0,
            sidestep: None,
            turn: None,
        }
    }

    /// Takes up a key's command at `speed`, running at `run_rate` if there is one.
    pub fn press(&mut self, command: MotionCommand, speed: f32, run_rate: Option<f32>) {
        self.begin(interpret(command, speed, run_rate));
    }

    /// The velocity that a jump carries on with, in the body's own axes.
    pub fn velocity(&self, run_rate: f32) -> Vec3 {
        let pace = match self.forward {
            MotionCommand::WALK_FORWARD => WALK_PACE,
            MotionCommand::RUN_FORWARD => RUN_PACE,
            _ => 0.0,
        };
        Vec3::new(SIDESTEP_PACE * self.sidestep.unwrap_or(0.0), pace * self.forward_speed, 0.0)
            .clamp_length_max(RUN_PACE * run_rate)
    }

    /// In metres a second: the pace of the present run, or else of a run at `run_rate`.
    pub fn running_pace(&self, run_rate: f32) -> f32 {
        RUN_PACE
            * if self.forward == MotionCommand::RUN_FORWARD { self.forward_speed } else { run_rate }
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        self.forward == MotionCommand::READY && self.sidestep.is_none() && self.turn.is_none()
    }

    pub(crate) fn begin(&mut self, Paced(command, speed): Paced) {
        match command {
            MotionCommand::TURN_RIGHT => self.turn = Some(speed),
            MotionCommand::SIDE_STEP_RIGHT => self.sidestep = Some(speed),
            _ if command.is_cycle() => (self.forward, self.forward_speed) = (command, speed),
            _ if command.is_style() => (self.style, self.forward) = (command, MotionCommand::READY),
            _ => {}
        }
    }

    pub(crate) fn end(&mut self, command: MotionCommand) {
        match command {
            MotionCommand::TURN_RIGHT => self.turn = None,
            MotionCommand::SIDE_STEP_RIGHT => self.sidestep = None,
            _ if command == self.forward => self.begin(Paced(MotionCommand::READY, 1.0)),
            _ => {}
        }
    }
}

/// The motion that a key stands for. Tables know only forwards and right; the rest is played
/// backwards. `run_rate` is given while the run key is held.
pub(crate) fn interpret(command: MotionCommand, speed: f32, run_rate: Option<f32>) -> Paced {
    use MotionCommand as M;
    let rate = run_rate.unwrap_or(1.0);
    let rightwards =
        if matches!(command, M::TURN_LEFT | M::SIDE_STEP_LEFT) { -speed } else { speed };
    match command {
        M::WALK_FORWARD if run_rate.is_some() && speed > 0.0 => Paced(M::RUN_FORWARD, speed * rate),
        M::WALK_FORWARD => Paced(command, speed * rate),
        M::WALK_BACKWARDS => Paced(M::WALK_FORWARD, speed * BACKWARDS_SPEED * rate),
        M::TURN_LEFT | M::TURN_RIGHT => {
            Paced(M::TURN_RIGHT, rightwards * run_rate.map_or(1.0, |_| RUNNING_TURN_SPEED))
        }
        M::SIDE_STEP_LEFT | M::SIDE_STEP_RIGHT => {
            let limit = run_rate.map_or(f32::INFINITY, |_| MAX_SIDESTEP_SPEED);
            Paced(M::SIDE_STEP_RIGHT, (rightwards * SIDESTEP_SPEED * rate).clamp(-limit, limit))
        }
        _ => Paced(command, speed),
    }
}

/// A server's speed made safe to play. At a speed of nothing a link would never end, so that is 1.
pub(crate) fn playable(speed: f32) -> f32 {
    if speed.abs() >= 0.01 { speed.clamp(-MAX_SPEED, MAX_SPEED) } else { 1.0 }
}
