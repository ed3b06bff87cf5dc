//! Collision polygons, sorted by their BSP tree.

use std::ops::ControlFlow;

use portalspace_dat::{self as dat, Bsp};

use super::polygon::Polygon;
use crate::geometry::{EPSILON, Sphere};

#[derive(Debug)]
pub(crate) struct Mesh {
    /// Numbered as the tree knows them; `None` for those that are broken.
    faces: Vec<Option<Polygon>>,
    tree: Bsp,
    pub bounds: Sphere,
}

impl Mesh {
    /// `None` if there is nothing to collide with.
    pub(crate) fn new(
        vertices: &[dat::Vertex],
        polygons: &[dat::Polygon],
        tree: &Bsp,
    ) -> Option<Self> {
        let faces: Vec<_> =
            polygons.iter().map(|polygon| Polygon::from_record(vertices, polygon)).collect();
        let corners = faces.iter().flatten().flat_map(Polygon::edges);
        let corners: Vec<_> = corners.map(|(centre, _)| Sphere { centre, radius: 0.0 }).collect();
        (!corners.is_empty()).then(|| Self {
            faces,
            tree: tree.clone(),
            bounds: Sphere::around(&corners),
        })
    }

    pub(crate) fn faces(&self) -> impl Iterator<Item = &Polygon> {
        self.faces.iter().flatten()
    }

    pub(crate) fn touches(&self, sphere: &Sphere) -> bool {
        self.any_touching(sphere, |_| true)
    }

    /// Offers `accept` the faces that the sphere touches, until it takes one.
    pub(crate) fn any_touching(
        &self,
        sphere: &Sphere,
        mut accept: impl FnMut(&Polygon) -> bool,
    ) -> bool {
        let mut test = |face: &Polygon, sphere: &mut Sphere| {
            if face.touches(sphere) && accept(face) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.visit(&mut { *sphere }, &mut test).is_break()
    }

    /// Whether the sphere's centre lies inside the solid.
    pub(crate) fn buries(&self, sphere: &Sphere) -> bool {
        let mut node = Some(&self.tree);
        while let Some(Bsp::Split(split)) = node {
            if misses(&split.bounds, sphere) {
                return false;
            }
            let side =
                if split.plane.distance(sphere.centre) >= 0.0 { &split.front } else { &split.back };
            node = side.as_ref();
        }
        matches!(node, Some(Bsp::Leaf(leaf)) if leaf.solid && !leaf.polygons.is_empty())
    }

    /// Shows `visitor` the faces near the sphere, which it may move as it goes.
    pub(crate) fn visit<'a>(
        &'a self,
        sphere: &mut Sphere,
        visitor: &mut dyn FnMut(&'a Polygon, &mut Sphere) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.visit_node(&self.tree, sphere, visitor)
    }

    fn visit_node<'a>(
        &'a self,
        node: &Bsp,
        sphere: &mut Sphere,
        visitor: &mut dyn FnMut(&'a Polygon, &mut Sphere) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match node {
            Bsp::Leaf(leaf) if !misses(&leaf.bounds, sphere) => {
                let faces =
                    leaf.polygons.iter().filter_map(|&i| self.faces.get(usize::from(i))?.as_ref());
                for face in faces {
                    visitor(face, sphere)?;
                }
            }
            Bsp::Split(split) if !misses(&split.bounds, sphere) => {
                let height = split.plane.distance(sphere.centre);
                let reach = sphere.radius - EPSILON;
                let front = split.front.iter().filter(|_| height > -reach);
                for child in front.chain(split.back.iter().filter(|_| height < reach)) {
                    self.visit_node(child, sphere, visitor)?;
                }
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

/// A node that was stored without bounds has a radius of zero, and excludes nothing.
fn misses(bounds: &dat::Sphere, sphere: &Sphere) -> bool {
    bounds.radius > 0.0 && !sphere.overlaps(&Sphere::from(*bounds))
}
