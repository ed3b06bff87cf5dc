//! The position manager holds the interpolation, sticky and constraint managers, which override the
//! movement that animation gives a body.

mod constraint;
mod interpolation;
mod sticky;

pub(crate) use constraint::ConstraintManager;
pub use interpolation::{Correction, InterpolationManager};
use portalspace_base::{Frame, Position};
pub use sticky::StickyManager;

use crate::geometry::Extent;

#[derive(Default)]
pub(crate) struct PositionManager {
    pub interpolation: InterpolationManager,
    pub sticky: Option<StickyManager>,
    pub constraint: Option<ConstraintManager>,
}

/// What the three managers need to know of their body.
#[derive(Clone, Copy)]
pub struct Follower {
    pub extent: Extent,
    pub in_contact: bool,
    /// In metres a second. Both are `None` for a body with no motion table.
    pub top_speed: Option<f32>,
    pub running_pace: Option<f32>,
}

impl PositionManager {
    /// Lets each manager in turn adjust a step's `offset`, which is in the body's own axes. `target`
    /// is the live position of what the body is stuck to. The result says whether the animation's
    /// own movement was replaced.
    pub(crate) fn adjust(
        &mut self,
        offset: &mut Frame,
        body: &Follower,
        target: Option<Position>,
        seconds: f32,
    ) -> bool {
        let mut interpolated = self.interpolation.pull(body, seconds);
        // A body that keeps its own heading must go on turning, or it would lag its target.
        if let Some(step) = interpolated.as_mut().filter(|_| self.interpolation.keeps_heading) {
            step.rotation = offset.rotation;
        }
        let pulled =
            self.sticky.as_ref().map(|sticky| sticky.pull(body, target, seconds)).or(interpolated);
        *offset = pulled.unwrap_or(*offset);
        if let Some(constraint) = &mut self.constraint {
            offset.origin = constraint.restrain(offset.origin, body.in_contact);
        }
        pulled.is_some()
    }

    pub(crate) fn is_fully_constrained(&self) -> bool {
        self.constraint.as_ref().is_some_and(ConstraintManager::is_fully_constrained)
    }
}
