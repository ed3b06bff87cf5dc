//! What a model blocks with, and that shape standing somewhere.

use std::sync::Arc;

use glam::Vec3;
use portalspace_base::Frame;

use super::{
    mesh::Mesh,
    round::{Cylinder, Round},
};
use crate::geometry::{Space, Sphere};

/// A model blocks with its parts' meshes if it has any, else with its cylinders, else with its
/// spheres. It always moves as its first two spheres.
#[derive(Debug, Default)]
pub(crate) struct Shape {
    pub spheres: Vec<Sphere>,
    pub cylinders: Vec<Cylinder>,
    pub parts: Vec<SolidPart>,
    /// The parts' frames when the model stands at rest.
    pub rest: Vec<Frame>,
    /// Holds all of the above, however the parts turn.
    pub bounds: Sphere,
}

#[derive(Debug)]
pub(crate) struct SolidPart {
    pub index: usize,
    pub scale: f32,
    pub mesh: Arc<Mesh>,
}

impl Shape {
    pub(crate) fn new(
        spheres: Vec<Sphere>,
        cylinders: Vec<Cylinder>,
        parts: Vec<SolidPart>,
        rest: Vec<Frame>,
    ) -> Self {
        let mut pieces = spheres.clone();
        pieces.extend(cylinders.iter().map(|cylinder| Sphere {
            centre: cylinder.base + Vec3::Z * cylinder.height * 0.5,
            radius: cylinder.radius.hypot(cylinder.height * 0.5),
        }));
        pieces.extend(parts.iter().map(|part| Sphere {
            centre: rest.get(part.index).map_or(Vec3::ZERO, |frame| frame.origin),
            radius: (part.mesh.bounds.centre.length() + part.mesh.bounds.radius) * part.scale,
        }));
        Self { spheres, cylinders, parts, rest, bounds: Sphere::around(&pieces) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spheres.is_empty() && self.cylinders.is_empty() && self.parts.is_empty()
    }
}

/// A shape in a place and a pose.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    pub shape: &'a Shape,
    pub space: Space,
    pub pose: &'a [Frame],
    pub uses_meshes: bool,
}

/// One piece of an [`Obstacle`], in its landblock's coordinates.
#[derive(Clone, Copy)]
pub(crate) enum Solid<'a> {
    Mesh(&'a Mesh, Space),
    Round(Round),
}

impl<'a> Obstacle<'a> {
    pub(crate) fn bounds(&self) -> Sphere {
        self.space.sphere_out(self.shape.bounds)
    }

    pub(crate) fn is_balls(&self) -> bool {
        !self.uses_meshes && self.shape.cylinders.is_empty()
    }

    pub(crate) fn shifted(self, by: Vec3) -> Self {
        Self { space: self.space.shifted(by), ..self }
    }

    pub(crate) fn solids(self) -> impl Iterator<Item = Solid<'a>> {
        let Self { shape, space, pose, uses_meshes } = self;
        let (parts, cylinders, balls): (&[_], &[_], &[_]) = if uses_meshes {
            (&shape.parts, &[], &[])
        } else if shape.cylinders.is_empty() {
            (&[], &[], &shape.spheres)
        } else {
            (&[], &shape.cylinders, &[])
        };
        let meshes = parts.iter().map(move |part: &SolidPart| {
            let posed = pose.get(part.index).copied().unwrap_or(Frame::IDENTITY);
            let frame = space.frame.then(&Frame { origin: posed.origin * space.scale, ..posed });
            Solid::Mesh(&part.mesh, Space { frame, scale: space.scale * part.scale })
        });
        let cylinders = cylinders.iter().map(move |cylinder: &Cylinder| {
            Round::Cylinder(Cylinder {
                base: space.point_out(cylinder.base),
                radius: cylinder.radius * space.scale,
                height: cylinder.height * space.scale,
            })
        });
        let balls = balls.iter().map(move |&ball| Round::Ball(space.sphere_out(ball)));
        meshes.chain(cylinders.chain(balls).map(Solid::Round))
    }

    pub(crate) fn overlaps(self, spheres: &[Sphere]) -> bool {
        self.solids().any(|solid| spheres.iter().any(|sphere| solid.overlaps(sphere)))
    }
}

impl Solid<'_> {
    fn overlaps(&self, sphere: &Sphere) -> bool {
        match self {
            Self::Mesh(mesh, space) => {
                let local = space.sphere_in(*sphere);
                mesh.touches(&local) || mesh.buries(&local)
            }
            Self::Round(round) => round.overlaps(sphere),
        }
    }
}
