//! A model under construction: painted faces, a collision hull, lamps and particle sources.
//! Models are moved with chained calls and joined with `+`.

use std::{
    collections::BTreeMap,
    iter::Sum,
    ops::{Add, AddAssign},
};

use glam::{Affine3A, Quat, Vec2, Vec3};
use portalspace_base::Frame;

use super::paint::Paint;

#[derive(Clone, Default)]
pub(crate) struct Model {
    pub faces: Vec<Face>,
    /// The outlines of the faces of closed solids.
    pub hull: Vec<Vec<Vec3>>,
    pub lamps: Vec<Lamp>,
    pub fumes: Vec<(Fume, Vec3)>,
}

/// A flat, convex polygon, counter-clockwise seen from the front.
#[derive(Clone)]
pub(crate) struct Face {
    pub corners: Vec<Corner>,
    pub paint: Paint,
    pub two_sided: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub at: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

#[derive(Clone, Copy)]
pub(crate) struct Lamp {
    pub at: Vec3,
    pub colour: u32,
    /// In metres.
    pub reach: f32,
}

/// Particles that a model gives off for ever.
#[derive(Clone, Copy)]
pub(crate) enum Fume {
    Smoke,
    Fire,
    Candle,
    /// Sparks of a colour that rise all round.
    Motes(u32),
    /// A streak of a colour, left behind in flight.
    Trail(u32),
}

impl Face {
    pub(crate) fn outline(&self) -> Vec<Vec3> {
        self.corners.iter().map(|corner| corner.at).collect()
    }
}

/// The unit normal of a counter-clockwise outline; zero if it has no area.
pub(crate) fn normal_of(outline: &[Vec3]) -> Vec3 {
    let fan =
        outline[1..].windows(2).map(|pair| (pair[0] - outline[0]).cross(pair[1] - outline[0]));
    fan.sum::<Vec3>().normalize_or_zero()
}

/// The least and greatest coordinates.
pub(crate) fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.into_iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), p| (min.min(p), max.max(p)))
}

impl Model {
    pub(crate) fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(Vec3::new(x, y, z))
    }

    pub(crate) fn moved(self, by: Vec3) -> Self {
        self.transformed(Affine3A::from_translation(by))
    }

    /// Turns +Y to a compass heading, in degrees.
    pub(crate) fn facing(self, heading: f32) -> Self {
        self.rotated(Quat::from_rotation_z(-heading.to_radians()))
    }

    /// Tips the top forwards (towards +Y), in degrees.
    pub(crate) fn tipped(self, degrees: f32) -> Self {
        self.rotated(Quat::from_rotation_x(-degrees.to_radians()))
    }

    /// Leans the top to the right (towards +X), in degrees.
    pub(crate) fn leaned(self, degrees: f32) -> Self {
        self.rotated(Quat::from_rotation_y(degrees.to_radians()))
    }

    pub(crate) fn rotated(self, rotation: Quat) -> Self {
        self.transformed(Affine3A::from_quat(rotation))
    }

    pub(crate) fn placed(self, frame: Frame) -> Self {
        self.rotated(frame.rotation).moved(frame.origin)
    }

    pub(crate) fn scaled(self, by: f32) -> Self {
        self.stretched(by, by, by)
    }

    pub(crate) fn stretched(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3A::from_scale(Vec3::new(x, y, z)))
    }

    /// The mirror image, left for right.
    pub(crate) fn mirrored(self) -> Self {
        self.stretched(-1.0, 1.0, 1.0)
    }

    /// The model and its mirror image.
    pub(crate) fn paired(self) -> Self {
        self.clone().mirrored() + self
    }

    /// `count` copies spread evenly round the Z axis.
    pub(crate) fn ringed(self, count: u8) -> Self {
        (0..count).map(|i| self.clone().facing(360.0 * f32::from(i) / f32::from(count))).sum()
    }

    fn transformed(mut self, by: Affine3A) -> Self {
        let for_normals = by.matrix3.inverse().transpose();
        for corner in self.corners_mut() {
            corner.at = by.transform_point3(corner.at);
            corner.normal = (for_normals * corner.normal).normalize();
        }
        let lamps = self.lamps.iter_mut().map(|lamp| &mut lamp.at);
        let fumes = self.fumes.iter_mut().map(|(_, at)| at);
        for point in self.hull.iter_mut().flatten().chain(lamps).chain(fumes) {
            *point = by.transform_point3(*point);
        }
        if by.matrix3.determinant() < 0.0 {
            self.faces.iter_mut().for_each(|face| face.corners.reverse());
            self.hull.iter_mut().for_each(|outline| outline.reverse());
        }
        self
    }

    /// Shades the faces as one curved surface.
    pub(crate) fn smooth(mut self) -> Self {
        let key = |corner: &Corner| (corner.at * 1000.0).round().as_ivec3().to_array();
        let mut normals = BTreeMap::<_, Vec3>::new();
        for corner in self.corners_mut() {
            *normals.entry(key(corner)).or_default() += corner.normal;
        }
        for corner in self.corners_mut() {
            corner.normal = normals[&key(corner)].normalize_or(corner.normal);
        }
        self
    }

    /// Bends every normal towards the sky, so that thin leaves are lit like the ground.
    pub(crate) fn sunlit(mut self, share: f32) -> Self {
        self.corners_mut()
            .for_each(|c| c.normal = c.normal.lerp(Vec3::Z, share).normalize_or(Vec3::Z));
        self
    }

    pub(crate) fn two_sided(mut self) -> Self {
        self.faces.iter_mut().for_each(|face| face.two_sided = true);
        self
    }

    /// Turns the faces to be seen from behind.
    pub(crate) fn inside_out(mut self) -> Self {
        self.faces.iter_mut().for_each(|face| face.corners.reverse());
        self.corners_mut().for_each(|corner| corner.normal = -corner.normal);
        self
    }

    /// Drops the faces that look along `direction`, which nobody will see.
    pub(crate) fn without_side(mut self, direction: Vec3) -> Self {
        self.faces.retain(|face| normal_of(&face.outline()).dot(direction) < 0.99);
        self
    }

    /// Sets every corner's texture coordinates from its place.
    pub(crate) fn mapped(mut self, uv: impl Fn(Vec3) -> Vec2) -> Self {
        self.corners_mut().for_each(|corner| corner.uv = uv(corner.at));
        self
    }

    /// Runs one gradient over all the graded paints, from `dark` to `light` (heights in metres).
    pub(crate) fn graded(mut self, dark: f32, light: f32) -> Self {
        for face in self.faces.iter_mut().filter(|face| face.paint.is_graded()) {
            for corner in &mut face.corners {
                corner.uv = Paint::shade((corner.at.z - dark) / (light - dark));
            }
        }
        self
    }

    /// Collides as drawn. The faces must make closed solids.
    pub(crate) fn solid(mut self) -> Self {
        self.hull.extend(self.faces.iter().map(Face::outline));
        self
    }

    /// Collides as drawn but is not drawn.
    pub(crate) fn unseen(self) -> Self {
        Self { faces: Vec::new(), ..self.solid() }
    }

    /// Collides as its bounding box.
    pub(crate) fn boxed(self) -> Self {
        let (min, max) = self.bounds();
        self + super::block(min, max, Paint::Tint(0)).unseen()
    }

    pub(crate) fn shining(mut self, at: impl Into<Vec3>, colour: u32, reach: f32) -> Self {
        self.lamps.push(Lamp { at: at.into(), colour, reach });
        self
    }

    pub(crate) fn giving(mut self, fume: Fume, at: impl Into<Vec3>) -> Self {
        self.fumes.push((fume, at.into()));
        self
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3> {
        self.faces.iter().flat_map(|face| face.corners.iter().map(|corner| corner.at))
    }

    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        bounds_of(self.points())
    }

    fn corners_mut(&mut self) -> impl Iterator<Item = &mut Corner> {
        self.faces.iter_mut().flat_map(|face| &mut face.corners)
    }
}

impl AddAssign for Model {
    fn add_assign(&mut self, other: Self) {
        self.faces.extend(other.faces);
        self.hull.extend(other.hull);
        self.lamps.extend(other.lamps);
        self.fumes.extend(other.fumes);
    }
}

impl Add for Model {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for Model {
    fn sum<I: Iterator<Item = Self>>(models: I) -> Self {
        models.fold(Self::default(), Add::add)
    }
}
