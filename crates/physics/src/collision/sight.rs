//! Lines of sight: the ray for picking, and the sphere that keeps the camera out of walls.

use std::ops::ControlFlow;

use glam::Vec3;
use portalspace_base::{CellId, Frame, Landblock, Position};

use super::shape::Solid;
use crate::{
    State, World,
    geometry::{self, EPSILON, Sphere},
    map::{Cells, Map},
};

/// A ray is followed from cell to cell in stretches of this many metres.
const RAY_STRETCH: f32 = 1.0;
const LONGEST_RAY: f32 = 1000.0;
const LONGEST_BOOM: f32 = 100.0;
/// The camera's last stretch is halved this often, so that it glides along walls.
const REFINEMENTS: usize = 8;

impl World {
    /// The distance along `direction` to the nearest terrain, building, room wall or fixture, if that
    /// is within `max`. Bodies are not seen.
    pub fn ray(&self, from: &Position, direction: Vec3, max: f32) -> Option<f32> {
        let way = direction.try_normalize()?;
        let start = geometry::sane(*from)?.frame.origin;
        let mut trail = Trail::new(&self.stage.map, from.cell);
        for stretch in 0..(max.min(LONGEST_RAY) / RAY_STRETCH).ceil() as u32 {
            let far = (stretch + 1) as f32 * RAY_STRETCH;
            let end = start + way * far;
            // A little over half, so that a wall at the very end of a stretch is still met.
            let around =
                Sphere { centre: end - way * RAY_STRETCH * 0.5, radius: RAY_STRETCH * 0.51 };
            trail.reach(around);
            let entered = trail.holder(end);
            let ground = trail.clearance(entered, end).filter(|&(below, _)| below < 0.0);
            let ground = ground.map(|(below, up)| {
                (far - below / up.dot(way).min(-EPSILON)).max(far - RAY_STRETCH)
            });
            let hits = trail.solids().filter_map(|solid| struck(solid, start, way, around));
            if let Some(hit) = hits.filter(|&hit| hit <= far).chain(ground).reduce(f32::min) {
                return (hit <= max).then_some(hit);
            }
            trail.cell = entered.unwrap_or(trail.cell);
        }
        None
    }

    /// Carries a sphere from `from` towards `to`, in the same landblock's coordinates, until it meets
    /// the map or a shut door. Gives the place reached, in the cell that holds it.
    pub fn sweep_camera(&self, from: &Position, to: Vec3, radius: f32) -> Position {
        let start = from.frame.origin;
        let Some(way) = geometry::direction(to - start) else { return *from };
        let length = start.distance(to).min(LONGEST_BOOM);
        let radius = if radius.is_finite() { radius.clamp(0.05, 2.0) } else { 0.05 };
        let mut trail = Trail::new(&self.stage.map, from.cell);
        let (mut reached, mut stride, mut refinements) = (0.0, radius, 0);
        while reached < length && refinements <= REFINEMENTS {
            let next = (reached + stride).min(length);
            let sphere = Sphere { centre: start + way * next, radius };
            trail.reach(sphere);
            let holder = trail.holder(sphere.centre);
            let free = holder.filter(|_| !self.stops_camera(&trail, holder, sphere, way));
            if let Some(cell) = free {
                (reached, trail.cell) = (next, cell);
            }
            if free.is_none() || refinements > 0 {
                stride *= 0.5;
                refinements += 1;
            }
        }
        let stop =
            Position { frame: Frame { origin: start + way * reached, ..from.frame }, ..*from };
        Position { cell: trail.cell, frame: stop.frame_in(trail.cell.landblock()) }
    }

    /// Only what the camera moves into stops it, so that it can leave a pivot that grazes a wall.
    fn stops_camera(
        &self,
        trail: &Trail<'_>,
        cell: Option<CellId>,
        sphere: Sphere,
        way: Vec3,
    ) -> bool {
        let bodies = trail.cells.iter().flat_map(|&cell| self.stage.bodies_in(cell));
        let doors = bodies
            .filter(|body| !body.state.intersects(State::ETHEREAL | State::HIDDEN))
            .map(|body| {
                body.obstacle().shifted(trail.home.offset_to(body.position.cell.landblock()))
            })
            .filter(|obstacle| obstacle.uses_meshes);
        let grounded = trail.clearance(cell, sphere.centre);
        grounded.is_some_and(|(height, up)| height < sphere.radius && up.dot(way) < 0.0)
            || trail.solids().chain(doors.flat_map(|door| door.solids())).any(|solid| match solid {
                Solid::Mesh(mesh, space) => {
                    let way = space.direction_in(way);
                    mesh.any_touching(&space.sphere_in(sphere), |face| {
                        face.plane.normal.dot(way) < 0.0
                    })
                }
                Solid::Round(round) => {
                    round.overlaps(&sphere)
                        && round.normal(sphere, way).is_none_or(|n| n.dot(way) < 0.0)
                }
            })
    }
}

/// The cells that something passing through the map is among.
struct Trail<'a> {
    map: &'a Map,
    home: Landblock,
    cell: CellId,
    cells: Cells,
}

impl<'a> Trail<'a> {
    fn new(map: &'a Map, cell: CellId) -> Self {
        Self { map, home: cell.landblock(), cell, cells: Cells::new() }
    }

    fn reach(&mut self, sphere: Sphere) {
        self.map.cells_reached(self.home, self.cell, &[sphere], &mut self.cells);
    }

    fn holder(&self, point: Vec3) -> Option<CellId> {
        self.map.holder(self.home, &self.cells, point)
    }

    /// How far a point in an outdoor cell is above the terrain, and the terrain's normal.
    fn clearance(&self, cell: Option<CellId>, point: Vec3) -> Option<(f32, Vec3)> {
        let cell = cell?;
        let point = point - self.home.offset_to(cell.landblock());
        let plane = self.map.ground(cell, point)?.plane;
        Some((plane.distance(point), plane.normal))
    }

    fn solids(&self) -> impl Iterator<Item = Solid<'a>> {
        self.cells.iter().flat_map(|&cell| self.map.solids(self.home, cell))
    }
}

/// Where a ray strikes the part of a solid that lies `around` one stretch of it.
fn struck(solid: Solid<'_>, start: Vec3, way: Vec3, around: Sphere) -> Option<f32> {
    match solid {
        Solid::Round(round) => round.struck(start, way),
        Solid::Mesh(mesh, space) => {
            let start = space.frame.to_local(start) / space.scale;
            let way = space.direction_in(way);
            let mut nearest = None;
            let _ = mesh.visit(&mut space.sphere_in(around), &mut |face, _| {
                nearest = face.struck(start, way).into_iter().chain(nearest).reduce(f32::min);
                ControlFlow::Continue(())
            });
            nearest.map(|along| along * space.scale)
        }
    }
}
