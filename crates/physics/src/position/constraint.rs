//! The constraint manager slows a body, then stops it, as the body strays from the last position
//! that the server confirmed.

use glam::Vec3;
use portalspace_base::Position;

use crate::geometry;

/// Metres walked at which braking starts, and at which the body stops.
const OUTDOORS: (f32, f32) = (10.0, 50.0);
const INDOORS: (f32, f32) = (5.0, 20.0);
/// A body that has walked this share of its limit may not jump.
const FULLY_CONSTRAINED: f32 = 0.9;

pub(crate) struct ConstraintManager {
    brake_from: f32,
    limit: f32,
    /// The path's length so far, not the distance from the anchor.
    walked: f32,
}

impl ConstraintManager {
    pub(crate) fn new(anchor: &Position, body: &Position) -> Self {
        let (brake_from, limit) = if body.cell.is_outdoors() { OUTDOORS } else { INDOORS };
        Self { brake_from, limit, walked: geometry::distance(anchor, body) }
    }

    /// Gives what is left of a stride. A stride in the air is not shortened, but it still counts.
    pub(super) fn restrain(&mut self, stride: Vec3, in_contact: bool) -> Vec3 {
        let share = ((self.limit - self.walked) / (self.limit - self.brake_from)).clamp(0.0, 1.0);
        let stride = if in_contact { stride * share } else { stride };
        self.walked += stride.length();
        stride
    }

    pub(super) fn is_fully_constrained(&self) -> bool {
        self.walked > self.limit * FULLY_CONSTRAINED
    }
}
