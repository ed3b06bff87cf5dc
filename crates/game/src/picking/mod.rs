//! Finds the object under a pixel: first by bounding spheres, then by the triangles of posed parts.

mod outline;
#[cfg(test)]
mod tests;

use glam::{Vec2, Vec3};
use portalspace_base::{Frame, Guid, scene::Camera};

pub(crate) use self::outline::{Outline, Outlines};

/// Metres from the camera.
const MAX_DISTANCE: f32 = 50.0;
/// The bounds of an object whose model has not arrived.
const UNKNOWN_RADIUS: f32 = 5.0;
/// So that a near miss takes a coin or a key.
const MIN_RADIUS: f32 = 0.35;
/// A ray that misses a larger object's triangles by up to this many radians still takes it.
const NEAR_MISS: f32 = 0.044;
/// However near the camera is, a sphere that stands for an object has at most this share of the
/// distance as its radius. From inside, it would otherwise be under every pixel.
const WIDEST_SPHERE: f32 = 0.5;
/// Lets a door that is flush with its wall be picked.
const WALL_SLACK: f32 = 0.05;

/// An object as it was last drawn.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub(crate) guid: Guid,
    pub(crate) frame: Frame,
    pub(crate) scale: f32,
    pub(crate) pose: &'a [Frame],
    pub(crate) outline: Option<&'a Outline>,
}

/// The object that `ray` takes. `wall` gives the distance along a ray to the terrain or the nearest wall.
pub(crate) fn pick<'a>(
    ray: &Ray,
    candidates: impl Iterator<Item = Candidate<'a>>,
    passed_over: Guid,
    wall: impl Fn(&Ray, f32) -> Option<f32>,
) -> Option<Guid> {
    let limit = wall(ray, MAX_DISTANCE)
        .map_or(MAX_DISTANCE, |distance| MAX_DISTANCE.min(distance + WALL_SLACK));
    let hits = candidates
        .filter(|candidate| ![Guid::NONE, passed_over].contains(&candidate.guid))
        .filter(|candidate| candidate.may_lie_on(ray, limit))
        .filter_map(|candidate| {
            let bounds = candidate.bounds();
            ray.enter(&bounds).filter(|&distance| distance <= limit)?;
            match candidate.hit(ray) {
                Some(distance) => {
                    (distance <= limit).then_some((Touch::Triangle, distance, candidate.guid))
                }
                None => {
                    let entry = candidate.near_miss(ray, bounds).filter(|&it| it <= limit)?;
                    // A sphere can poke through the wall that hides its object.
                    let apart = bounds.centre.distance(ray.origin);
                    let hidden = Ray::new(ray.origin, bounds.centre - ray.origin)
                        .and_then(|sight| wall(&sight, apart))
                        .is_some_and(|distance| distance < apart - MIN_RADIUS);
                    (!hidden).then_some((Touch::Sphere, entry, candidate.guid))
                }
            }
        });
    hits.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., guid)| guid)
}

/// In order of precedence.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Touch {
    Triangle,
    Sphere,
}

impl Candidate<'_> {
    /// Points worth aiming at, best first.
    pub(crate) fn aim_points(&self) -> impl Iterator<Item = Vec3> {
        let Ball { centre, radius } = self.bounds();
        let around = [Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z];
        around.into_iter().map(move |side| centre + side * radius * 0.4)
    }

    /// The distance along `ray` to its nearest triangle.
    fn hit(&self, ray: &Ray) -> Option<f32> {
        self.outline?.hit(&ray.into_frame(&self.frame, Vec3::splat(self.scale)), self.pose)
    }

    /// The distance at which `ray` passes near enough to take it, though it meets no triangle.
    fn near_miss(&self, ray: &Ray, bounds: Ball) -> Option<f32> {
        let radius = bounds.radius.min(bounds.centre.distance(ray.origin) * WIDEST_SPHERE);
        if bounds.radius <= MIN_RADIUS || self.solid_bounds().is_none() {
            return ray.enter(&Ball { radius, ..bounds });
        }
        let (across, up) = ray.direction.any_orthonormal_pair();
        // Two rings of eight rays, turned against each other.
        let strays = (0..16).filter_map(|step| {
            let way = Vec2::from_angle(step as f32 * std::f32::consts::TAU / 16.0);
            let angle = if step % 2 == 0 { NEAR_MISS } else { NEAR_MISS / 2.0 };
            Ray::new(ray.origin, ray.direction + (across * way.x + up * way.y) * angle)
        });
        strays.filter_map(|stray| self.hit(&stray)).min_by(f32::total_cmp)
    }

    /// False only if `ray` misses its bounds. It is several times quicker than finding those.
    fn may_lie_on(&self, ray: &Ray, limit: f32) -> bool {
        self.outline.is_none_or(|outline| {
            let meets =
                |own| ray.enter(&self.placed(own)).is_some_and(|distance| distance <= limit);
            meets(outline.selection) || meets(outline.loose_bounds(self.pose))
        })
    }

    fn bounds(&self) -> Ball {
        let Some(outline) = self.outline else {
            return Ball { centre: self.frame.origin, radius: UNKNOWN_RADIUS };
        };
        self.placed(self.solid_bounds().unwrap_or(outline.selection))
    }

    /// The ball round its posed triangles, or `None` for a thing that is mostly particles. The
    /// setup's sphere does not follow the pose, so it counts only where it is much the larger.
    fn solid_bounds(&self) -> Option<Ball> {
        let outline = self.outline?;
        Ball::around(outline.part_bounds(self.pose))
            .filter(|posed| posed.radius * 2.0 > outline.selection.radius)
    }

    fn placed(&self, own: Ball) -> Ball {
        Ball {
            centre: self.frame.to_parent(own.centre * self.scale),
            radius: MIN_RADIUS.max(own.radius * self.scale),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub(crate) origin: Vec3,
    /// A unit vector, except inside a scaled frame, where it is what keeps distances the same.
    pub(crate) direction: Vec3,
}

impl Ray {
    /// From the camera through a pixel of a view that is `viewport` in size.
    pub(crate) fn through(camera: &Camera, pixel: Vec2, viewport: Vec2) -> Option<Self> {
        let clip = (pixel / viewport * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        // Depth 0 is the near plane. Working from the camera keeps precision that world coordinates would lose.
        let on_near_plane = camera.projection().inverse().project_point3(clip.extend(0.0));
        Self::new(
            camera.position.frame.origin,
            camera.view().inverse().transform_vector3(on_near_plane),
        )
    }

    fn new(origin: Vec3, towards: Vec3) -> Option<Self> {
        Some(Self { origin, direction: towards.try_normalize()? }).filter(|_| origin.is_finite())
    }

    fn into_frame(self, frame: &Frame, scale: Vec3) -> Self {
        Self {
            origin: frame.to_local(self.origin) / scale,
            direction: frame.rotation.conjugate() * self.direction / scale,
        }
    }

    /// The distance to the sphere, which is zero from inside it.
    fn enter(&self, ball: &Ball) -> Option<f32> {
        let to_centre = ball.centre - self.origin;
        let along = to_centre.dot(self.direction);
        let half_chord =
            (ball.radius.powi(2) - (to_centre - self.direction * along).length_squared()).sqrt();
        (along + half_chord >= 0.0).then(|| (along - half_chord).max(0.0))
    }

    /// Either side counts.
    fn hit_triangle(&self, &[a, b, c]: &[Vec3; 3]) -> Option<f32> {
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
        let [u, v, distance] =
            (Vec3::new(from_a.dot(p), self.direction.dot(q), ac.dot(q)) / ab.dot(p)).to_array();
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Ball {
    centre: Vec3,
    radius: f32,
}

impl Ball {
    fn around(balls: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        let boxes =
            balls.clone().map(|ball| (ball.centre - ball.radius, ball.centre + ball.radius));
        let (low, high) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let centre = low.midpoint(high);
        Some(Self {
            centre,
            radius: balls
                .map(|ball| ball.centre.distance(centre) + ball.radius)
                .fold(0.0, f32::max),
        })
    }
}
