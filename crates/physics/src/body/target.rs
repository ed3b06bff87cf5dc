//! The target manager: a body watches one other, whose reports go to its move-to and its stick.

use portalspace_base::{Guid, Position};

use super::Body;
use crate::{
    MoveResult,
    geometry::{self, Extent},
    position::StickyManager,
};

/// A body reports to its watchers at most this often, in seconds.
const REPORT_INTERVAL: f64 = 0.5;
/// A watcher is told when the target's predicted place has shifted this far, in metres.
const REPORT_DISTANCE: f32 = 0.5;
/// How far ahead a stuck body predicts, in seconds.
const STICK_LOOK_AHEAD: f32 = 0.5;

#[derive(Clone, Copy)]
pub(crate) enum Report {
    Moved(Position),
    Gone,
    Teleported,
}

#[derive(Default)]
pub(crate) struct TargetManager {
    watch: Option<Watch>,
    /// May still list bodies that have stopped watching.
    pub watchers: Vec<Guid>,
    /// `None` until the body first watches or is watched.
    reported_at: Option<f64>,
}

struct Watch {
    target: Guid,
    /// In seconds.
    look_ahead: f32,
    /// The prediction at the last report. `None` until the target has been told of the watch.
    predicted: Option<Position>,
}

impl TargetManager {
    pub(crate) fn watch(&mut self, target: Guid, look_ahead: f32) {
        self.watch = Some(Watch { target, look_ahead, predicted: None });
        self.reported_at.get_or_insert(f64::NEG_INFINITY);
    }

    pub(crate) fn unwatch(&mut self) {
        self.watch = None;
    }

    pub(crate) fn is_watching(&self, target: Guid) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.target == target)
    }

    /// The target of a new watch, which has yet to hear of it.
    pub(crate) fn stranger(&self) -> Option<Guid> {
        self.watch.as_ref().filter(|watch| watch.predicted.is_none()).map(|watch| watch.target)
    }

    pub(crate) fn add_watcher(&mut self, watcher: Guid) {
        if !self.watchers.contains(&watcher) {
            self.watchers.push(watcher);
        }
        self.reported_at.get_or_insert(f64::NEG_INFINITY);
    }

    /// Whether it is time to look in on the watchers. Asking starts the next wait.
    pub(crate) fn take_turn(&mut self, now: f64) -> bool {
        self.reported_at
            .as_mut()
            .filter(|last| now - **last >= REPORT_INTERVAL)
            .map(|last| *last = now)
            .is_some()
    }

    /// Keeps the look-ahead within a second of the time left to walk.
    pub(super) fn expect_arrival(&mut self, distance: f32, speed: f32) {
        if let Some(watch) = self.watch.as_mut().filter(|_| speed > 0.1)
            && (distance / speed - watch.look_ahead).abs() > 1.0
        {
            watch.look_ahead = distance / speed;
        }
    }
}

impl Body {
    /// Takes a report from the target: at once for a new watch, and later only if the target has moved.
    pub(crate) fn observe(&mut self, target: &Body) {
        let Some(watch) = &mut self.targets.watch else { return };
        let mut predicted = target.position;
        if let Some(last) = watch.predicted {
            predicted.frame.origin += target.measured_velocity * watch.look_ahead;
            if geometry::distance(&last, &predicted) <= REPORT_DISTANCE {
                return;
            }
        }
        watch.predicted = Some(predicted);
        self.hear(target.guid, Report::Moved(target.position));
    }

    pub(crate) fn hear(&mut self, target: Guid, report: Report) {
        let move_to = self.move_to.as_ref().is_some_and(|move_to| move_to.target() == Some(target));
        match report {
            Report::Moved(position) if move_to => self.aim_move_to(position),
            Report::Gone if move_to => self.cancel_move_to(MoveResult::TargetGone),
            Report::Teleported if move_to => self.cancel_move_to(MoveResult::TargetTeleported),
            _ => {}
        }
        match (
            report,
            self.position_manager.sticky.as_mut().filter(|sticky| sticky.target == target),
        ) {
            (Report::Moved(position), Some(sticky)) => sticky.reported.position = position,
            (_, Some(_)) => self.unstick(),
            (_, None) => {}
        }
    }

    pub(crate) fn stick_to(&mut self, target: Guid, extent: Extent) {
        self.unstick();
        self.position_manager.sticky = Some(StickyManager::new(target, extent, self.now));
        self.targets.watch(target, STICK_LOOK_AHEAD);
    }

    /// Ending a stick also ends a move-to, whose watch it had taken over.
    pub(crate) fn unstick(&mut self) {
        if self.position_manager.sticky.take().is_some() {
            self.targets.unwatch();
            self.cancel_move_to(MoveResult::Cancelled);
        }
    }
}
