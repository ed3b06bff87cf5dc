//! The sticky manager keeps an attacker at its distance from its target, and facing it, with no word
//! from the server.

use glam::Vec3;
use portalspace_base::{Frame, Guid, Position};

use super::Follower;
use crate::geometry::{self, Extent};

/// The gap that is held between the two bodies' edges, in metres.
const GAP: f32 = 0.3;
const SECONDS: f64 = 1.0;
/// A stuck body moves at up to this many times its top speed.
const HASTE: f32 = 5.0;
/// In metres a second, for a body with no top speed.
const FALLBACK_SPEED: f32 = 15.0;

pub struct StickyManager {
    pub(crate) target: Guid,
    /// The target's size, and where the target last reported being.
    pub(crate) reported: Extent,
    until: f64,
}

impl StickyManager {
    pub fn new(target: Guid, reported: Extent, now: f64) -> Self {
        Self { target, reported, until: now + SECONDS }
    }

    /// The step that closes or opens the gap and faces the target, in the body's own axes.
    pub fn pull(&self, body: &Follower, live: Option<Position>, seconds: f32) -> Frame {
        let own = body.extent.position;
        let target = Extent { position: live.unwrap_or(self.reported.position), ..self.reported };
        let towards = own.frame.rotation.conjugate() * own.offset_to(&target.position);
        let way = geometry::direction(towards.with_z(0.0)).unwrap_or(Vec3::ZERO);
        let reach = body.top_speed.map_or(FALLBACK_SPEED, |speed| speed * HASTE) * seconds;
        let excess = body.extent.gap(&target) - GAP;
        let turn =
            geometry::clockwise(own.frame.heading(), geometry::bearing(&own, &target.position));
        Frame::facing(way * excess.clamp(-reach, reach), turn)
    }

    pub(crate) fn has_expired(&self, now: f64) -> bool {
        now > self.until
    }
}
