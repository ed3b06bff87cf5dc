//! Balls and cylinders, which creatures, trees and posts block with.

use glam::Vec3;

use crate::geometry::{self, EPSILON, Sphere};

#[derive(Clone, Copy)]
pub(crate) enum Round {
    Ball(Sphere),
    Cylinder(Cylinder),
}

impl Round {
    pub(super) fn overlaps(&self, sphere: &Sphere) -> bool {
        match self {
            Self::Ball(ball) => {
                ball.centre.distance(sphere.centre) <= ball.radius + sphere.radius - EPSILON
            }
            Self::Cylinder(cylinder) => cylinder.overlaps(sphere),
        }
    }

    /// How far along the unit vector `way` a ray from `start` enters it.
    pub(super) fn struck(&self, start: Vec3, way: Vec3) -> Option<f32> {
        let (enters, leaves) = match self {
            Self::Ball(ball) => crossings(start - ball.centre, way, ball.radius)?,
            Self::Cylinder(cylinder) => {
                let from = start - cylinder.base;
                let (near, far) = crossings(from.with_z(0.0), way.with_z(0.0), cylinder.radius)?;
                let (base, top) = (-from.z / way.z, (cylinder.height - from.z) / way.z);
                (near.max(base.min(top)), far.min(base.max(top)))
            }
        };
        (0.0..=leaves).contains(&enters).then_some(enters)
    }

    pub(super) fn top(&self) -> f32 {
        match self {
            Self::Ball(ball) => ball.centre.z + ball.radius,
            Self::Cylinder(cylinder) => cylinder.top(),
        }
    }

    /// The normal that a sphere coming from `before` meets.
    pub(super) fn normal(&self, before: Sphere, motion: Vec3) -> Option<Vec3> {
        geometry::direction(match self {
            Self::Ball(ball) => before.centre - ball.centre,
            Self::Cylinder(end) if end.surrounds(&before) && motion.z > 0.0 => Vec3::NEG_Z,
            Self::Cylinder(end) if end.surrounds(&before) => Vec3::Z,
            Self::Cylinder(side) => (before.centre - side.base).with_z(0.0),
        })
    }

    /// The share of `travel` that `sphere` must go back to leave the ball, or the cylinder's top.
    pub(super) fn backing_out(&self, sphere: Sphere, travel: Vec3) -> Option<f32> {
        let share = match self {
            Self::Ball(ball) => {
                crossings(sphere.centre - ball.centre, -travel, ball.radius + sphere.radius)?.1
            }
            Self::Cylinder(cylinder) => {
                (sphere.centre.z - sphere.radius - cylinder.top()) / travel.z
            }
        };
        share.is_finite().then_some(share)
    }
}

/// Upright whatever its model's rotation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cylinder {
    pub base: Vec3,
    pub radius: f32,
    pub height: f32,
}

impl Cylinder {
    /// Corners are square: the sphere counts as a cylinder as tall as it is wide.
    fn overlaps(&self, sphere: &Sphere) -> bool {
        let half = self.height * 0.5;
        self.surrounds(sphere)
            && (sphere.centre.z - self.base.z - half).abs() <= half + sphere.radius - EPSILON
    }

    /// Whether the two overlap seen from above.
    pub(crate) fn surrounds(&self, sphere: &Sphere) -> bool {
        (sphere.centre - self.base).truncate().length() <= self.radius + sphere.radius - EPSILON
    }

    fn top(&self) -> f32 {
        self.base.z + self.height
    }
}

/// The multiples of `way` at which a line from `start` comes within `radius` of the origin, and
/// leaves again.
fn crossings(start: Vec3, way: Vec3, radius: f32) -> Option<(f32, f32)> {
    let pace = way.length_squared();
    if pace < EPSILON * EPSILON {
        return (start.length() < radius).then_some((f32::NEG_INFINITY, f32::INFINITY));
    }
    let nearest = -start.dot(way) / pace;
    let inside = radius * radius - (start + way * nearest).length_squared();
    let half = (inside / pace).sqrt();
    (inside >= 0.0).then_some((nearest - half, nearest + half))
}
