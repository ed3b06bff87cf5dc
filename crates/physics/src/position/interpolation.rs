//! The interpolation manager hurries a remote body through the server's positions, so that the body
//! does not jump to them.

use std::collections::VecDeque;

use glam::Quat;
use portalspace_base::{Frame, Position};

use super::Follower;
use crate::geometry::distance;

/// In metres: near enough to a waypoint, and near enough for a body that can get no nearer.
const REACHED: f32 = 0.05;
const NEARLY_REACHED: f32 = 0.2;
/// A position further than this from the last is not walked to, in metres.
const TOO_FAR_OUTDOORS: f32 = 100.0;
const TOO_FAR_INDOORS: f32 = 20.0;
const MAX_WAYPOINTS: usize = 20;
/// The body hurries at this many times its running pace.
const HASTE: f32 = 2.0;
/// In metres a second, for a body that has no pace.
const FALLBACK_SPEED: f32 = 7.5;
/// Every so many steps, the body must have made this share of the progress that it could have.
const STEPS_PER_CHECK: u8 = 5;
const LEAST_PROGRESS: f32 = 0.3;
/// After failing this many waypoints, the body is put at the last one.
const MAX_FAILURES: u8 = 4;

#[derive(Default)]
pub struct InterpolationManager {
    waypoints: VecDeque<Position>,
    pub(super) keeps_heading: bool,
    progress_check: ProgressCheck,
    failures: u8,
    /// The waypoint that was last given up.
    missed: Option<Position>,
}

/// The steps since progress was last checked.
#[derive(Default)]
struct ProgressCheck {
    steps: u8,
    seconds: f32,
    /// The distance to the waypoint at the last check. The first check has none, and always passes.
    distance_before: Option<f32>,
}

/// What became of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correction {
    Queued,
    /// The body is there already; only the heading is left to take.
    Needless,
    /// The body must be put there.
    TooFar,
}

impl InterpolationManager {
    pub fn add(&mut self, body: &Position, waypoint: Position, keep_heading: bool) -> Correction {
        let too_far = if body.cell.is_outdoors() { TOO_FAR_OUTDOORS } else { TOO_FAR_INDOORS };
        if distance(self.waypoints.back().unwrap_or(body), &waypoint) > too_far {
            self.clear();
            return Correction::TooFar;
        }
        if distance(body, &waypoint) <= REACHED {
            self.clear();
            return Correction::Needless;
        }
        while self.waypoints.pop_back_if(|last| distance(last, &waypoint) < REACHED).is_some() {}
        if self.waypoints.len() == MAX_WAYPOINTS {
            self.waypoints.pop_front();
        }
        self.waypoints.push_back(waypoint);
        self.keeps_heading = keep_heading;
        Correction::Queued
    }

    /// The step towards the next waypoint, in the body's own axes.
    pub fn pull(&mut self, body: &Follower, seconds: f32) -> Option<Frame> {
        let here = body.extent.position;
        let waypoint = *self.waypoints.front().filter(|_| body.in_contact)?;
        let left = distance(&here, &waypoint);
        let speed = body
            .running_pace
            .filter(|&pace| pace > 0.0)
            .map_or(FALLBACK_SPEED, |pace| pace * HASTE);
        if left < REACHED || self.progress_check.stalls(left, speed, seconds) {
            self.pass_waypoint(&here, left < NEARLY_REACHED);
            return None;
        }
        let inverse = here.frame.rotation.conjugate();
        Some(Frame {
            origin: (inverse * here.offset_to(&waypoint)).clamp_length_max(speed * seconds),
            rotation: if self.keeps_heading {
                Quat::IDENTITY
            } else {
                inverse * waypoint.frame.rotation
            },
        })
    }

    /// Where to put a body that has failed to get there by itself.
    pub fn give_up(&mut self) -> Option<Position> {
        let missed =
            self.missed.filter(|_| self.failures >= MAX_FAILURES || self.waypoints.is_empty())?;
        let last = self.waypoints.back().copied().unwrap_or(missed);
        self.clear();
        Some(last)
    }

    /// How many waypoints are left, and how many have been failed.
    pub fn progress(&self) -> (usize, u8) {
        (self.waypoints.len(), self.failures)
    }

    pub(crate) fn clear(&mut self) {
        self.waypoints.clear();
        (self.progress_check, self.failures, self.missed) = Default::default();
    }

    fn pass_waypoint(&mut self, body: &Position, reached: bool) {
        let passed = self.waypoints.pop_front();
        let distance_before = self.waypoints.front().map(|next| distance(body, next));
        self.progress_check = ProgressCheck { distance_before, ..ProgressCheck::default() };
        if !reached {
            self.failures += 1;
            self.missed = passed;
        } else if self.waypoints.is_empty() {
            self.clear();
        }
    }
}

impl ProgressCheck {
    /// Counts a step, and says whether a check has fallen due and found too little progress.
    fn stalls(&mut self, distance: f32, speed: f32, seconds: f32) -> bool {
        self.steps += 1;
        self.seconds += seconds;
        if self.steps < STEPS_PER_CHECK {
            return false;
        }
        let done =
            std::mem::replace(self, Self { distance_before: Some(distance), ..Self::default() });
        done.distance_before
            .is_some_and(|before| before - distance < LEAST_PROGRESS * speed * done.seconds)
    }
}
