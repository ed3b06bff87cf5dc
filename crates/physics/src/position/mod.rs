//! The position manager: three pulls that override the movement that animation gives a body.

mod catch_up;
mod leash;
mod stick;

pub use catch_up::{CatchUp, Correction};
pub(crate) use leash::Leash;
use portalspace_base::{Frame, Position};
pub use stick::Stick;

use crate::geometry::Extent;

#[derive(Default)]
pub(crate) struct PositionManager {
    pub catch_up: CatchUp,
    pub stick: Option<Stick>,
    pub leash: Option<Leash>,
}

/// What the pulls need to know of their body.
#[derive(Clone, Copy)]
pub struct Follower {
    pub extent: Extent,
    pub in_contact: bool,
    /// In metres a second. Both are `None` for a body with no motion table.
    pub top_speed: Option<f32>,
    pub running_pace: Option<f32>,
}

impl PositionManager {
    /// Applies the pulls in turn to a step's `offset`, in the body's own axes. `target` is the live
    /// position of what it is stuck to. True if the animation's own movement was replaced.
    pub(crate) fn adjust(
        &mut self,
        offset: &mut Frame,
        body: &Follower,
        target: Option<Position>,
        seconds: f32,
    ) -> bool {
        let mut catching_up = self.catch_up.pull(body, seconds);
        // A body that keeps its own heading must go on turning, or it would lag its target.
        if let Some(step) = catching_up.as_mut().filter(|_| self.catch_up.keeps_heading) {
            step.rotation = offset.rotation;
        }
        let pulled =
            self.stick.as_ref().map(|stick| stick.pull(body, target, seconds)).or(catching_up);
        *offset = pulled.unwrap_or(*offset);
        if let Some(leash) = &mut self.leash {
            offset.origin = leash.restrain(offset.origin, body.in_contact);
        }
        pulled.is_some()
    }

    pub(crate) fn is_leash_taut(&self) -> bool {
        self.leash.as_ref().is_some_and(Leash::is_taut)
    }
}
