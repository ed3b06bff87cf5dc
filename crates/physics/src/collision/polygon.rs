//! A flat convex face, and how spheres and rays meet it.

use glam::Vec3;
use portalspace_dat as dat;

use crate::geometry::{EPSILON, Plane, Sphere};

/// Corners run anticlockwise seen from the front.
#[derive(Debug)]
pub(crate) struct Polygon {
    pub plane: Plane,
    corners: Box<[Vec3]>,
}

impl Polygon {
    /// `None` if a corner is missing, or they enclose no area.
    pub(crate) fn from_record(vertices: &[dat::Vertex], record: &dat::Polygon) -> Option<Self> {
        let corner = |&index: &u16| Some(vertices.get(usize::from(index))?.position);
        let corners: Box<[Vec3]> = record.vertices.iter().map(corner).collect::<Option<_>>()?;
        let (&first, rest) = corners.split_first()?;
        let area: Vec3 = rest.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum();
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
        Some(Self { plane: Plane::through(middle, area.try_normalize()?), corners })
    }

    /// Each edge's two ends, starting with the one that closes the outline.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let starts = self.corners.last().into_iter().chain(&self.corners);
        starts.copied().zip(self.corners.iter().copied())
    }

    pub(crate) fn touches(&self, sphere: &Sphere) -> bool {
        let height = self.plane.distance(sphere.centre);
        let reach = sphere.radius - EPSILON;
        height.abs() <= reach
            && self.is_near(
                sphere.centre - self.plane.normal * height,
                reach * reach - height * height,
            )
    }

    /// Whether the face lies under the middle half of the sphere, so that it would not topple off.
    pub(crate) fn supports(&self, sphere: &Sphere, up: Vec3) -> bool {
        self.point_under(sphere.centre, up)
            .is_some_and(|foot| self.is_near(foot, (sphere.radius * 0.5).powi(2)))
    }

    /// The inward normal of an edge that `point` has passed, seen from above.
    pub(crate) fn edge_passed(&self, point: Vec3, up: Vec3) -> Option<Vec3> {
        self.edge_outside(self.point_under(point, up)?)?.try_normalize()
    }

    /// How far along `way` a ray from `start` strikes the front of the face.
    pub(crate) fn struck(&self, start: Vec3, way: Vec3) -> Option<f32> {
        let closing = -way.dot(self.plane.normal);
        let along = self.plane.distance(start) / closing;
        // The margin closes the cracks that rounding opens between faces.
        (closing > 0.0 && along >= -EPSILON && self.is_near(start + way * along, EPSILON * EPSILON))
            .then_some(along.max(0.0))
    }

    fn point_under(&self, point: Vec3, up: Vec3) -> Option<Vec3> {
        let level = self.plane.normal.dot(up);
        (level >= EPSILON).then(|| point - up * (self.plane.distance(point) / level))
    }

    fn edge_outside(&self, point: Vec3) -> Option<Vec3> {
        self.edges().find_map(|(start, end)| {
            let inward = self.plane.normal.cross(end - start);
            (inward.dot(point - start) < 0.0).then_some(inward)
        })
    }

    /// Whether a point of the plane lies on the face or within a distance of its outline.
    fn is_near(&self, point: Vec3, distance_squared: f32) -> bool {
        self.edge_outside(point).is_none()
            || self.edges().any(|(start, end)| {
                let edge = end - start;
                let share = (edge.dot(point - start) / edge.length_squared()).clamp(0.0, 1.0);
                point.distance_squared(start + edge * share) <= distance_squared
            })
    }
}
