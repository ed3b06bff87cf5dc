//! The triangles and bounds by which an object is picked.

use std::{collections::HashMap, f32::consts::SQRT_2, rc::Rc};

use glam::Vec3;
use portalspace_base::{Frame, RecordId, scene::Look};
use portalspace_dat::{Library, Mesh, Missing, Setup};

use super::{Ball, Ray};

/// One look's shape, part by part.
#[derive(Default)]
pub(crate) struct Outline {
    /// Each with the scale that the setup gives it.
    pub(super) parts: Vec<(Rc<Solid>, Vec3)>,
    /// What the setup says a click should take, which matters for things that are mostly particles.
    pub(super) selection: Ball,
    /// How far any part's bounds reach from its own origin.
    reach: f32,
}

/// One mesh's triangles.
#[derive(Default)]
pub(super) struct Solid {
    triangles: Vec<[Vec3; 3]>,
    bounds: Ball,
}

/// The solids in use, shared between objects.
#[derive(Default)]
pub(crate) struct Outlines(HashMap<RecordId, Rc<Solid>>);

impl Outlines {
    /// `None` while records are pending. What is absent or broken has no triangles.
    pub(crate) fn load(&mut self, library: &Library, look: &Look) -> Option<Outline> {
        let setup = match library.get::<Setup>(look.setup) {
            Err(Missing::Pending) => return None,
            setup => setup.unwrap_or_default(),
        };
        // Collected first, so that every mesh is asked for at once.
        let parts: Vec<_> = (setup.parts.iter().enumerate())
            .map(|(index, &own)| {
                let swap =
                    look.appearance.parts.iter().rfind(|swap| usize::from(swap.part) == index);
                Some((
                    self.solid(library, swap.map_or(own, |swap| swap.mesh))?,
                    setup.scale_of(index),
                ))
            })
            .collect();
        let selection =
            Ball { centre: setup.selection_sphere.centre, radius: setup.selection_sphere.radius };
        Some(Outline::new(parts.into_iter().collect::<Option<_>>()?, selection))
    }

    pub(crate) fn drop_unused(&mut self) {
        self.0.retain(|_, solid| Rc::strong_count(solid) > 1);
    }

    fn solid(&mut self, library: &Library, id: RecordId) -> Option<Rc<Solid>> {
        if let Some(solid) = self.0.get(&id) {
            return Some(solid.clone());
        }
        let mesh = match library.get::<Mesh>(id) {
            Err(Missing::Pending) => return None,
            mesh => mesh.unwrap_or_default(),
        };
        let corner =
            |index: u16| mesh.vertices.get(usize::from(index)).map(|vertex| vertex.position);
        let fans = mesh.drawing.iter().flat_map(|shape| &shape.polygons).flat_map(|polygon| {
            let ids = &polygon.vertices;
            (2..ids.len()).filter_map(|last| {
                Some([corner(ids[0])?, corner(ids[last - 1])?, corner(ids[last])?])
            })
        });
        Some(self.0.entry(id).or_insert(Rc::new(Solid::new(fans.collect()))).clone())
    }
}

impl Solid {
    pub(super) fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        let corners = triangles.iter().flatten().map(|&centre| Ball { centre, radius: 0.0 });
        Self { bounds: Ball::around(corners).unwrap_or_default(), triangles }
    }
}

impl Outline {
    pub(super) fn new(parts: Vec<(Rc<Solid>, Vec3)>, selection: Ball) -> Self {
        let reaches = parts.iter().map(|(solid, scale)| {
            (solid.bounds.centre.length() + solid.bounds.radius) * scale.abs().max_element()
        });
        Self { reach: reaches.fold(0.0, f32::max), parts, selection }
    }

    /// Holds the ball round [`Self::part_bounds`]. That is centred in their box and ends within its
    /// corners, so it stays within √2 half-diagonals of the middle of any larger box.
    pub(super) fn loose_bounds(&self, pose: &[Frame]) -> Ball {
        let corners = pose.iter().map(|frame| (frame.origin, frame.origin));
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let half_diagonal = ((high - low) / 2.0 + self.reach).length();
        Ball { centre: low.midpoint(high), radius: half_diagonal * SQRT_2 }
    }

    /// Each posed part's bounds, in the object's own unscaled coordinates.
    pub(super) fn part_bounds(&self, pose: &[Frame]) -> impl Iterator<Item = Ball> + Clone {
        let solid_parts =
            self.parts.iter().zip(pose).filter(|((solid, _), _)| !solid.triangles.is_empty());
        solid_parts.map(|((solid, scale), frame)| Ball {
            centre: frame.to_parent(solid.bounds.centre * *scale),
            radius: solid.bounds.radius * scale.abs().max_element(),
        })
    }

    /// How far along `ray`, which is in the object's own unscaled coordinates, the nearest triangle is.
    pub(super) fn hit(&self, ray: &Ray, pose: &[Frame]) -> Option<f32> {
        let hits = self.parts.iter().zip(pose).flat_map(|((solid, scale), frame)| {
            let local = ray.into_frame(frame, *scale);
            let line = Ray { direction: local.direction.normalize(), ..local };
            let triangles = line.enter(&solid.bounds).map_or(&[][..], |_| &solid.triangles);
            triangles.iter().filter_map(move |triangle| local.hit_triangle(triangle))
        });
        hits.min_by(f32::total_cmp)
    }
}
