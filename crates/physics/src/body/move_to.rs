//! The move-to manager: walks or turns a body where a server sends it, by its own animations.

use arrayvec::ArrayVec;
use portalspace_base::{Guid, Position};

use super::Body;
use crate::{
    EventKind, MotionCommand, MoveResult, gait,
    geometry::{self, EPSILON, Extent},
};

/// A walker steers only when it is more than this many degrees off course.
const STEERING_SLACK: f32 = 20.0;
/// A bearing within these degrees clockwise of a body's heading is behind the body.
const BEHIND: std::ops::Range<f32> = 90.0..270.0;
/// Headway is judged over at least this many seconds, and needs this many metres a second.
const HEADWAY_SECONDS: f64 = 1.0;
const HEADWAY_SPEED: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The fallback is walked to if the target is unknown.
    Object {
        target: Guid,
        fallback: Option<Position>,
    },
    Position(Position),
    /// The fallback is a heading.
    FaceObject {
        target: Guid,
        fallback: Option<f32>,
    },
    /// Turns to [`MoveParams::heading`].
    FaceHeading,
}

impl Goal {
    pub(crate) fn target(&self) -> Option<Guid> {
        match *self {
            Self::Object { target, .. } | Self::FaceObject { target, .. } => Some(target),
            Self::Position(_) | Self::FaceHeading => None,
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct MoveFlags: u32 {
        const CAN_WALK = 0x1;
        const CAN_RUN = 0x2;
        /// Runs however near the goal is.
        const CAN_CHARGE = 0x10;
        const USE_FINAL_HEADING = 0x40;
        /// Sticks to the target on arrival.
        const STICKY = 0x80;
        const MOVE_AWAY = 0x100;
        const MOVE_TOWARDS = 0x200;
        /// Distances are between edges, not centres.
        const USE_SPHERES = 0x400;
        /// A turn halts the body first. A walk always does.
        const STOP_COMPLETELY = 0x1_0000;
    }
}

/// Distances are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveParams {
    pub flags: MoveFlags,
    /// How near counts as arriving.
    pub distance: f32,
    /// How far counts as having moved away.
    pub min_distance: f32,
    /// How far from its start the body gives up.
    pub fail_distance: f32,
    pub speed: f32,
    /// It runs if it starts with further than this to go.
    pub run_threshold: f32,
    /// The heading to end on; after a walk to an object, relative to the object's bearing.
    pub heading: f32,
}

impl Default for MoveParams {
    fn default() -> Self {
        Self {
            flags: MoveFlags::from_bits_retain(0x1_EE0F),
            distance: 0.6,
            min_distance: 0.0,
            fail_distance: f32::MAX,
            speed: 1.0,
            run_threshold: 15.0,
            heading: 0.0,
        }
    }
}

/// How a walk goes about its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    Towards,
    /// With its back to the goal.
    Flee,
    /// Facing the goal.
    BackOff,
}

impl Approach {
    pub fn command(self) -> MotionCommand {
        if self == Self::BackOff {
            MotionCommand::WALK_BACKWARDS
        } else {
            MotionCommand::WALK_FORWARD
        }
    }

    /// Degrees from the goal's bearing to the heading held.
    pub fn facing(self) -> f32 {
        if self == Self::Flee { 180.0 } else { 0.0 }
    }
}

impl MoveParams {
    /// `None` if a body this far from its goal is where it should be.
    #[doc(hidden)]
    pub fn approach(&self, distance: f32) -> Option<Approach> {
        let away = self.flags.contains(MoveFlags::MOVE_AWAY);
        if away && !self.flags.contains(MoveFlags::MOVE_TOWARDS) {
            (distance < self.min_distance).then_some(Approach::Flee)
        } else if distance > self.distance {
            Some(Approach::Towards)
        } else {
            (away && distance - self.min_distance < EPSILON).then_some(Approach::BackOff)
        }
    }

    /// How much further a body this far from its goal has to go.
    fn remaining(&self, approach: Approach, distance: f32) -> f32 {
        match approach {
            Approach::Towards => distance - self.distance,
            Approach::Flee | Approach::BackOff => self.min_distance - distance,
        }
    }

    #[doc(hidden)]
    pub fn runs(&self, distance: f32) -> bool {
        let must = !self.flags.contains(MoveFlags::CAN_WALK)
            || distance - self.distance > self.run_threshold;
        self.flags.contains(MoveFlags::CAN_CHARGE)
            || self.flags.contains(MoveFlags::CAN_RUN) && must
    }
}

/// Carries out one move-to, and lasts only as long as that does.
pub(crate) struct MoveToManager {
    pub goal: Goal,
    params: MoveParams,
    start: Position,
    /// Where the target was last reported, or the position asked for.
    pub destination: Extent,
    /// The turns and the walk that are left to do. There are none until a target first reports.
    pub legs: ArrayVec<Leg, 3>,
    /// Whether the body runs is settled when the walk starts. Until then turns go by the run key.
    runs: Option<bool>,
    /// The walk and the turn that the move-to has begun, and must end.
    walking: Option<(Approach, MotionCommand)>,
    turning: Option<MotionCommand>,
    headway: Headway,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leg {
    Turn(f32),
    Walk,
}

/// Each mark is a time, and how far there was still to go.
#[derive(Default)]
struct Headway {
    first: (f64, f32),
    latest: (f64, f32),
    blocked: bool,
}

impl MoveToManager {
    pub(crate) fn target(&self) -> Option<Guid> {
        self.goal.target()
    }

    fn distance_from(&self, body: &Extent) -> f32 {
        if self.params.flags.contains(MoveFlags::USE_SPHERES) {
            body.edge_distance(&self.destination)
        } else {
            geometry::distance(&body.position, &self.destination.position)
        }
    }

    fn plan(&mut self, body: &Extent) {
        let bearing = geometry::bearing(&body.position, &self.destination.position);
        let walks = matches!(self.goal, Goal::Object { .. } | Goal::Position(_));
        if walks && self.params.approach(self.distance_from(body)).is_some() {
            self.legs.extend([Leg::Turn(bearing), Leg::Walk]);
        }
        if !walks || self.params.flags.contains(MoveFlags::USE_FINAL_HEADING) {
            self.legs.push(Leg::Turn(self.final_heading(bearing)));
        }
    }

    fn final_heading(&self, bearing: f32) -> f32 {
        let heading = match self.goal {
            Goal::Object { .. } => bearing + self.params.heading,
            // The original drops the message's heading here.
            Goal::FaceObject { .. } => bearing,
            Goal::Position(_) | Goal::FaceHeading => self.params.heading,
        };
        heading.rem_euclid(360.0)
    }
}

impl Body {
    /// `destination` is the target as it stands, or the position with no size.
    pub(crate) fn start_move_to(&mut self, goal: Goal, params: &MoveParams, destination: Extent) {
        self.yield_to_server();
        if matches!(goal, Goal::Object { .. } | Goal::Position(_))
            || params.flags.contains(MoveFlags::STOP_COMPLETELY)
        {
            self.halt();
        }
        let params = MoveParams {
            speed: gait::playable(params.speed).abs(),
            heading: if params.heading.is_finite() { params.heading } else { 0.0 },
            ..*params
        };
        let move_to = MoveToManager {
            goal,
            params,
            start: self.position,
            destination,
            legs: ArrayVec::new(),
            runs: None,
            walking: None,
            turning: None,
            headway: Headway::default(),
        };
        let target = move_to.target();
        if target != Some(self.guid) {
            self.move_to = Some(move_to);
            match target {
                Some(target) => self.targets.watch(target, 0.0),
                None => self.aim_move_to(destination.position),
            }
        }
    }

    /// Takes a report of where the goal is. The first report sets the body off.
    pub(super) fn aim_move_to(&mut self, position: Position) {
        let extent = self.extent();
        let Some(move_to) = &mut self.move_to else { return };
        move_to.destination.position = position;
        move_to.headway.restart(self.now, f32::MAX);
        if move_to.legs.is_empty() {
            move_to.plan(&extent);
            self.start_leg();
        }
    }

    /// Aims the move-to at where its target is now, not where it last reported being.
    pub(super) fn track(&mut self, target: Position) {
        let Some(move_to) = &mut self.move_to else { return };
        move_to.destination.position = target;
        let bearing = geometry::bearing(&self.position, &target);
        let last = move_to.final_heading(bearing);
        let goal = match &mut move_to.legs[..] {
            [Leg::Turn(only)] => {
                *only = last;
                last
            }
            [Leg::Turn(first), ..] => {
                *first = bearing;
                bearing
            }
            [Leg::Walk, Leg::Turn(next)] => {
                *next = last;
                return;
            }
            _ => return,
        };
        // A goal that crosses in front of the body ends the turn. One that crosses behind reverses it.
        let angle = geometry::clockwise(self.position.frame.heading(), goal);
        if BEHIND.contains(&angle)
            && move_to.turning.is_some_and(|turn| turn != turn_through(angle))
        {
            self.begin_turn(angle);
        }
    }

    pub(crate) fn cancel_move_to(&mut self, result: MoveResult) {
        self.end_walk();
        self.end_turn();
        let Some(move_to) = self.move_to.take() else { return };
        if move_to.target().is_some() {
            self.targets.unwatch();
        }
        self.halt();
        self.outbox.push(EventKind::MoveDone(result));
        if let (MoveResult::Arrived, Some(target)) = (result, move_to.target())
            && move_to.params.flags.contains(MoveFlags::STICKY)
        {
            self.stick_to(target, move_to.destination);
        }
    }

    /// Steers, and sees whether the present leg is done. A move-to waits while its body is in the air.
    pub(super) fn run_move_to(&mut self) {
        let Some(move_to) = self.move_to.as_ref().filter(|_| self.contact.is_some()) else {
            return;
        };
        match (move_to.legs.first(), move_to.walking, move_to.turning) {
            (Some(Leg::Walk), Some((approach, _)), _) => self.walk_on(approach),
            (Some(&Leg::Turn(heading)), _, Some(turn)) => {
                if has_passed(self.position.frame.heading(), heading, turn) {
                    self.set_heading(heading);
                    self.next_leg();
                }
            }
            (Some(_), ..) => self.start_leg(),
            (None, ..) => {}
        }
    }

    /// Sets about the present leg, or passes over it if there is nothing to do.
    pub(super) fn start_leg(&mut self) {
        let extent = self.extent();
        let Some(move_to) = &mut self.move_to else { return };
        let begun = match move_to.legs.first() {
            None => return self.cancel_move_to(MoveResult::Arrived),
            Some(Leg::Turn(_)) if self.animator.is_busy() => return,
            Some(&Leg::Turn(heading)) => {
                match geometry::clockwise(self.position.frame.heading(), heading) {
                    0.0 => return self.next_leg(),
                    angle => self.begin_turn(angle),
                }
            }
            Some(Leg::Walk) => {
                let distance = move_to.distance_from(&extent);
                let Some(approach) = move_to.params.approach(distance) else {
                    return self.next_leg();
                };
                move_to.runs = Some(move_to.params.runs(distance));
                move_to.headway.restart(self.now, move_to.params.remaining(approach, distance));
                let command = self.begin_for_move_to(approach.command());
                self.move_to
                    .iter_mut()
                    .for_each(|move_to| move_to.walking = command.map(|c| (approach, c)));
                command.is_some()
            }
        };
        if !begun {
            self.cancel_move_to(MoveResult::Cancelled);
        }
    }

    fn next_leg(&mut self) {
        self.end_walk();
        self.end_turn();
        if let Some(move_to) = &mut self.move_to {
            move_to.legs.pop_at(0);
        }
        self.start_leg();
    }

    fn walk_on(&mut self, approach: Approach) {
        let extent = self.extent();
        let Some(move_to) = &mut self.move_to else { return };
        let course =
            geometry::bearing(&self.position, &move_to.destination.position) + approach.facing();
        let angle = geometry::clockwise(self.position.frame.heading(), course);
        let distance = move_to.distance_from(&extent);
        let remaining = move_to.params.remaining(approach, distance);
        let too_far =
            geometry::distance(&move_to.start, &self.position) > move_to.params.fail_distance;
        let was_blocked = move_to.headway.blocked;
        // The original overlooks arriving while it makes no headway. Our own player is spared that.
        let alert = move_to.headway.check(self.now, remaining) || self.local;
        if move_to.headway.blocked && !was_blocked && remaining > 0.0 {
            self.outbox.push(EventKind::Blocked);
        }

        if self.animator.is_busy() || angle <= STEERING_SLACK || angle >= 360.0 - STEERING_SLACK {
            self.end_turn();
        } else if move_to.turning != Some(turn_through(angle)) {
            self.begin_turn(angle);
        }
        if alert && remaining <= 0.0 {
            self.next_leg();
        } else if alert && too_far {
            self.cancel_move_to(MoveResult::TooFar);
        } else {
            self.targets.expect_arrival(distance, self.measured_velocity.length());
        }
    }

    fn begin_turn(&mut self, clockwise: f32) -> bool {
        let turn = turn_through(clockwise);
        let begun = self.begin_for_move_to(turn).is_some();
        self.move_to.iter_mut().for_each(|move_to| move_to.turning = Some(turn));
        begun
    }

    /// Does what `key` would do, at the move-to's pace, and gives the command that this comes to.
    fn begin_for_move_to(&mut self, key: MotionCommand) -> Option<MotionCommand> {
        let move_to = self.move_to.as_ref()?;
        let runs = move_to.runs.unwrap_or(self.input.run);
        let motion = gait::interpret(key, move_to.params.speed, runs.then(|| self.run_rate()));
        self.begin(motion).then_some(motion.0)
    }

    fn end_walk(&mut self) {
        if let Some((_, command)) = self.move_to.as_mut().and_then(|move_to| move_to.walking.take())
        {
            self.end(command);
        }
    }

    fn end_turn(&mut self) {
        if self.move_to.as_mut().and_then(|move_to| move_to.turning.take()).is_some() {
            self.end(MotionCommand::TURN_RIGHT);
        }
    }
}

impl Headway {
    fn restart(&mut self, now: f64, remaining: f32) {
        (self.first, self.latest) = ((now, remaining), (now, remaining));
    }

    /// Whether the body is getting on, both lately and overall. Between checks it is.
    fn check(&mut self, now: f64, remaining: f32) -> bool {
        let brisk = |(then, before): (f64, f32)| {
            f64::from(before - remaining) >= HEADWAY_SPEED * (now - then)
        };
        if now - self.latest.0 <= HEADWAY_SECONDS {
            return true;
        }
        self.blocked = !brisk(self.latest);
        if !self.blocked {
            self.latest = (now, remaining);
        }
        !self.blocked && brisk(self.first)
    }
}

/// The shorter way round.
fn turn_through(clockwise: f32) -> MotionCommand {
    if clockwise <= 180.0 { MotionCommand::TURN_RIGHT } else { MotionCommand::TURN_LEFT }
}

/// Whether a body making `turn` has swung past `goal`.
pub fn has_passed(heading: f32, goal: f32, turn: MotionCommand) -> bool {
    let apart = heading - goal;
    let clockwise_of_goal = if apart.abs() <= 180.0 { apart > 0.0 } else { apart < 0.0 };
    clockwise_of_goal == (turn == MotionCommand::TURN_RIGHT)
}
