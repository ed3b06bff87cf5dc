//! Keeps a creature that chases its target from turning away from it.
//!
//! ACE hears where a player is about once a second, so its monsters head for where the player was.
//! The client's copy of a monster is ahead of that: it may have arrived while the server's is still
//! turning. So the server's positions say where a chaser is, but not which way it should face.

use portalspace_base::{Guid, Position, shortest_turn};

use super::{Body, Kind};
use crate::{geometry, world::Stage};

/// A chase is over when the server has said nothing of the body for this many seconds.
const SILENCE: f64 = 5.0;

/// A run of orders that all name one target. It outlasts the move-to or the stick that each starts.
#[derive(Clone, Copy)]
pub(crate) struct Chase {
    target: Guid,
    /// When the last order or position came.
    heard_at: f64,
    /// Whether the server has sent a position, which spoils the headings that a move-to planned.
    corrected: bool,
}

impl Body {
    /// Takes note of the target that a server's order names. An order with none ends the chase.
    pub(crate) fn note_order(&mut self, target: Option<Guid>) {
        let before = self.chase();
        self.chase = target.filter(|_| !self.local).map(|target| Chase {
            target,
            heard_at: self.now,
            corrected: before.is_some_and(|chase| chase.target == target && chase.corrected),
        });
    }

    /// Takes note of a server's position, and gives the heading that a chaser is to have there.
    /// It gives `None` for a body that chases nothing.
    pub(crate) fn note_position(&mut self, stage: &Stage, position: &Position) -> Option<f32> {
        let chase = self.chase()?;
        let bearing = geometry::bearing(position, &stage.body(chase.target)?.position);
        self.chase = Some(Chase { heard_at: self.now, corrected: true, ..chase });
        let (own, servers) = (self.position.frame.heading(), position.frame.heading());
        let error = |heading: f32| shortest_turn(bearing - heading).abs();
        Some(if self.steers_itself() || error(own) <= error(servers) { own } else { servers })
    }

    /// Where the target is now, once the server has corrected the chase.
    pub(super) fn live_target(&self, stage: &Stage) -> Option<Position> {
        let chase = self.chase.filter(|chase| chase.corrected)?;
        Some(stage.body(chase.target)?.position)
    }

    fn chase(&self) -> Option<Chase> {
        // A player can turn by mouse with no new order, so a player's chase ends with its move.
        self.chase.filter(|chase| {
            self.steers_itself()
                || self.kind == Kind::Creature && self.now - chase.heard_at < SILENCE
        })
    }

    fn steers_itself(&self) -> bool {
        self.is_moving_to() || self.stuck_to().is_some()
    }
}
