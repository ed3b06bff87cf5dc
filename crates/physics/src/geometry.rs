//! Planes, spheres, compass headings and distances between bodies.

use glam::{Quat, Vec3};
use portalspace_base::{CELL_SIZE, CellId, Frame, Position};
use portalspace_dat as dat;

/// Lengths (metres) and angles (degrees) under this count as nothing.
pub(crate) const EPSILON: f32 = 0.0002;

/// The points `p` with `normal.dot(p) + offset == 0`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl From<dat::Plane> for Plane {
    fn from(dat::Plane { normal, offset }: dat::Plane) -> Self {
        Self { normal, offset }
    }
}

impl Plane {
    pub(crate) fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: -normal.dot(point) }
    }

    /// Positive in front of the plane.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.offset
    }

    pub(crate) fn shifted(self, by: Vec3) -> Self {
        Self { offset: self.offset - self.normal.dot(by), ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

impl From<dat::Sphere> for Sphere {
    fn from(dat::Sphere { centre, radius }: dat::Sphere) -> Self {
        Self { centre, radius }
    }
}

impl Sphere {
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.centre.distance_squared(other.centre) < (self.radius + other.radius).powi(2)
    }

    pub(crate) fn shifted(self, by: Vec3) -> Self {
        Self { centre: self.centre + by, ..self }
    }

    /// A sphere round all of `spheres`, not the smallest.
    pub(crate) fn around(spheres: &[Self]) -> Self {
        let centre = spheres.iter().map(|s| s.centre).sum::<Vec3>() / spheres.len().max(1) as f32;
        let reach = spheres.iter().map(|s| s.centre.distance(centre) + s.radius);
        Self { centre, radius: reach.fold(0.0, f32::max) }
    }
}

/// A scaled frame: where a model's own coordinates lie in a landblock's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    pub frame: Frame,
    pub scale: f32,
}

impl Space {
    pub(crate) fn unscaled(frame: Frame) -> Self {
        Self { frame, scale: 1.0 }
    }

    pub(crate) fn shifted(mut self, by: Vec3) -> Self {
        self.frame.origin += by;
        self
    }

    pub(crate) fn point_out(&self, point: Vec3) -> Vec3 {
        self.frame.to_parent(point * self.scale)
    }

    pub(crate) fn sphere_out(&self, sphere: Sphere) -> Sphere {
        Sphere { centre: self.point_out(sphere.centre), radius: sphere.radius * self.scale }
    }

    pub(crate) fn sphere_in(&self, sphere: Sphere) -> Sphere {
        Sphere {
            centre: self.frame.to_local(sphere.centre) / self.scale,
            radius: sphere.radius / self.scale,
        }
    }

    pub(crate) fn direction_out(&self, direction: Vec3) -> Vec3 {
        self.frame.rotation * direction
    }

    pub(crate) fn direction_in(&self, direction: Vec3) -> Vec3 {
        self.frame.rotation.conjugate() * direction
    }

    pub(crate) fn plane_out(&self, plane: Plane) -> Plane {
        let nearest = self.point_out(plane.normal * -plane.offset);
        Plane::through(nearest, self.direction_out(plane.normal))
    }
}

/// A body as distances see it: an upright cylinder standing on a position.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub position: Position,
    pub radius: f32,
    pub height: f32,
}

impl Extent {
    /// The distance between the origins, less both radii.
    pub fn gap(&self, other: &Self) -> f32 {
        distance(&self.position, &other.position) - (self.radius + other.radius)
    }

    /// The distance by which servers judge reach. It drops from 0 to about minus the height as soon
    /// as the two overlap.
    pub fn edge_distance(&self, other: &Self) -> f32 {
        let rise = other.position.frame.origin.z - self.position.frame.origin.z;
        let clearance = rise.abs() - if rise >= 0.0 { self.height } else { other.height };
        let gap = self.gap(other);
        if gap * clearance > 0.0 { gap.hypot(clearance).copysign(gap) } else { gap }
    }
}

/// The unit vector along `vector`, unless it is too short to have a direction.
pub fn direction(vector: Vec3) -> Option<Vec3> {
    let length = vector.length();
    (EPSILON..f32::INFINITY).contains(&length).then(|| vector / length)
}

pub(crate) fn distance(a: &Position, b: &Position) -> f32 {
    a.offset_to(b).length()
}

/// The compass heading from one position to another; north if one is above the other.
pub fn bearing(from: &Position, to: &Position) -> f32 {
    direction(from.offset_to(to).with_z(0.0))
        .map_or(0.0, |way| way.x.atan2(way.y).to_degrees().rem_euclid(360.0))
}

/// Degrees clockwise from one heading to another, from 0 up to 360.
pub fn clockwise(from: f32, to: f32) -> f32 {
    let turn = (to - from).rem_euclid(360.0);
    if (EPSILON..=360.0 - EPSILON).contains(&turn) { turn } else { 0.0 }
}

/// `rotation` turned to a compass heading. It keeps its pitch and loses its roll.
pub fn with_heading(rotation: Quat, heading: f32) -> Quat {
    let rise = (rotation * Vec3::Y).z;
    Quat::from_rotation_z(-heading.to_radians())
        * Quat::from_rotation_x(rise.clamp(-1.0, 1.0).asin())
}

/// The rotation, without roll, that looks along the unit vector `way`.
pub(crate) fn looking_along(way: Vec3) -> Quat {
    Quat::from_rotation_z(-way.x.atan2(way.y))
        * Quat::from_rotation_x(way.z.clamp(-1.0, 1.0).asin())
}

/// `position` moved to the outdoor cell that it stands over. `None` off the map, or if its cell id
/// is one that no cell can have.
pub fn outdoors(position: &Position) -> Option<Position> {
    if !matches!(position.cell.index(), 1..=64 | CellId::FIRST_ROOM..=0xFFFD | 0xFFFF) {
        return None;
    }
    // Rounding must not carry a body over the south or west border.
    let snap = |along: f32| if along.abs() < EPSILON { 0.0 } else { along };
    let Vec3 { x, y, z } = position.frame.origin;
    let frame = Frame { origin: Vec3::new(snap(x), snap(y), z), ..position.frame };
    Position::outdoors(position.cell.landblock(), frame)
}

/// `position` with a unit rotation, unless it is nowhere that the world could hold.
pub(crate) fn sane(mut position: Position) -> Option<Position> {
    const WORLD_SIZE: f32 = 2040.0 * CELL_SIZE;
    let rotation = glam::Vec4::from(position.frame.rotation).try_normalize();
    position.frame.rotation = rotation.map_or(Quat::IDENTITY, Quat::from_vec4);
    (position.frame.origin.length() < WORLD_SIZE).then_some(position)
}
