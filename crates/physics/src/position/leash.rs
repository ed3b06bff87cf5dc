//! The constraint: a leash that slows a body, then stops it, as it strays from the server's word.

use glam::Vec3;
use portalspace_base::Position;

use crate::geometry;

/// Metres walked at which braking starts, and at which the body stops.
const OUTDOORS: (f32, f32) = (10.0, 50.0);
const INDOORS: (f32, f32) = (5.0, 20.0);
/// Past this share of its length, the leash allows no jump.
const TAUT: f32 = 0.9;

pub(crate) struct Leash {
    slack: f32,
    length: f32,
    /// The path's length so far, not the distance from the anchor.
    paid_out: f32,
}

impl Leash {
    pub(crate) fn new(anchor: &Position, body: &Position) -> Self {
        let (slack, length) = if body.cell.is_outdoors() { OUTDOORS } else { INDOORS };
        Self { slack, length, paid_out: geometry::distance(anchor, body) }
    }

    /// What is left of a stride. In the air nothing is held back, but it counts.
    pub(super) fn restrain(&mut self, stride: Vec3, in_contact: bool) -> Vec3 {
        let share = ((self.length - self.paid_out) / (self.length - self.slack)).clamp(0.0, 1.0);
        let stride = if in_contact { stride * share } else { stride };
        self.paid_out += stride.length();
        stride
    }

    pub(super) fn is_taut(&self) -> bool {
        self.paid_out > self.length * TAUT
    }
}
