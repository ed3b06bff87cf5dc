//! How the terrain, meshes, balls and cylinders in a cell answer a sweep's probe.

use std::ops::ControlFlow;

use glam::Vec3;
use portalspace_base::CellId;

use super::{
    LANDING_Z, WALKABLE_Z,
    mesh::Mesh,
    round::Round,
    shape::{Obstacle, Solid},
    sweep::{Contact, Footing, Graze, Probe, Surface, Sweep, Verdict},
};
use crate::{
    Body, Kind, State,
    body::Spheres,
    geometry::{EPSILON, Plane, Space, Sphere},
    map::Ground,
};

/// How far past its starting point, as a share of its travel, a lift or a landing may back up.
const OVERSHOOT: f32 = 0.1;
/// The same onto a polygon, which makes the highest step half as high again as the model says.
const POLYGON_OVERSHOOT: f32 = 0.5;
const PUSH_OUT_TRIES: usize = 8;

impl<'a> Sweep<'a> {
    /// The first objection from a cell's barrier, ground, walls, fixtures and bodies, in that order.
    pub(super) fn ask_cell(&mut self, cell: CellId) -> Verdict {
        match self.objection_in(cell) {
            ControlFlow::Break(verdict) => verdict,
            ControlFlow::Continue(()) => Verdict::Clear,
        }
    }

    fn objection_in(&mut self, cell: CellId) -> ControlFlow<Verdict> {
        heed(self.meet_barrier(cell))?;
        let stage = self.stage;
        let shift = self.home.offset_to(cell.landblock());
        if let Some(ground) = stage.map.ground(cell, self.lowest_point() - shift) {
            heed(self.meet_ground(Ground { plane: ground.plane.shifted(shift), ..ground }))?;
        }
        for (walls, space) in stage.map.walls(cell) {
            // A building is solid right through, but for the rooms that are carved out of it.
            let hollow =
                cell.is_outdoors() && self.scratch.cells.iter().any(|cell| !cell.is_outdoors());
            heed(self.meet_mesh(walls, space.shifted(shift), hollow))?;
        }
        if self.probe == Probe::PushOut {
            return ControlFlow::Continue(());
        }
        // Stepping up onto one thing moves the spot, so the spheres are found again after each.
        let mut spheres = self.spheres();
        for fixture in stage.map.fixtures(cell) {
            if may_reach(&spheres, &fixture.bounds_in(self.home)) {
                heed(self.meet_obstacle(fixture.obstacle_in(self.home)))?;
                spheres = self.spheres();
            }
        }
        for (other, bounds) in stage.in_way_of(self.body, self.home, cell) {
            if may_reach(&spheres, &bounds) {
                heed(self.meet_body(other))?;
                spheres = self.spheres();
            }
        }
        ControlFlow::Continue(())
    }

    fn meet_ground(&mut self, ground: Ground) -> Verdict {
        if ground.is_sea && !self.body.state.contains(State::MISSILE) {
            return self.turn_back();
        }
        let Ground { plane, depth, .. } = ground;
        let clearance = plane.distance(self.lowest_point()) + depth;
        let sunk = clearance < -EPSILON;
        if clearance > EPSILON {
            return Verdict::Clear;
        }
        if sunk && self.probe == Probe::Support {
            return Verdict::Blocked;
        }
        let lift = if let Probe::Lift(height) = self.probe { Some(height) } else { None };
        if lift.is_none() && self.footing == Footing::Walkable && plane.normal.z < WALKABLE_Z {
            // A walker gets no footing on a cliff; the step down that follows turns it away.
            return Verdict::Clear;
        }
        if lift.is_none() && self.footing == Footing::Air {
            self.impact = Some(plane.normal);
        }
        let surface = if depth > 0.0 { Surface::Water } else { Surface::Flat };
        self.contact = Some(Contact { plane, surface });
        if !sunk {
            return Verdict::Clear;
        }
        let rise = -clearance / plane.normal.z;
        if lift.is_some_and(|height| !self.give_back(rise / (height * self.slack), OVERSHOOT)) {
            return Verdict::Blocked;
        }
        self.nudge(Vec3::Z * rise);
        Verdict::Retry
    }

    fn meet_body(&mut self, other: &'a Body) -> Verdict {
        let me = self.body;
        let friends = me.kind == Kind::Player && other.kind == Kind::Player && !(me.pk && other.pk);
        let unseen = !self.meets_creatures && other.kind != Kind::Item;
        if friends || unseen || other.state.intersects(State::MISSILE | State::HIDDEN) {
            return Verdict::Clear;
        }
        let obstacle =
            other.obstacle().shifted(self.home.offset_to(other.position.cell.landblock()));
        let passes = other.state.contains(State::ETHEREAL)
            || me.state.contains(State::ETHEREAL) && !other.state.contains(State::STATIC);
        let (verdict, touched) = match self.probe {
            Probe::Move if passes => (Verdict::Clear, obstacle.overlaps(&self.spheres())),
            _ if passes => (Verdict::Clear, false),
            // Nobody stands on a creature's head.
            Probe::Lift(_) | Probe::Land(_) if other.kind != Kind::Item && obstacle.is_balls() => {
                (Verdict::Clear, false)
            }
            _ if self.is_escaping(other, obstacle) || self.is_tangled(other, obstacle) => {
                (Verdict::Clear, false)
            }
            probe => {
                let verdict = self.meet_obstacle(obstacle);
                (verdict, verdict != Verdict::Clear && probe == Probe::Move)
            }
        };
        if touched && !self.scratch.touched.contains(&other.guid) {
            self.scratch.touched.push(other.guid);
        }
        verdict
    }

    /// Whether the body began inside another and is leaving it. A server can put a monster on top
    /// of anyone, and sliding alone would never part them.
    fn is_escaping(&self, other: &Body, obstacle: Obstacle<'_>) -> bool {
        let outward = self.from.frame.origin - obstacle.space.frame.origin;
        let motion = self.motion().truncate();
        if obstacle.uses_meshes || motion.length() < EPSILON || motion.dot(outward.truncate()) < 0.0
        {
            return false;
        }
        let mut core = self.body.spheres_at(self.from.frame);
        if self.body.targets.is_watching(other.guid) {
            // A stick clears a shallow overlap in one piece, and needs no help with that.
            core.iter_mut().for_each(|sphere| sphere.radius *= 0.5);
        }
        obstacle.overlaps(&core)
    }

    /// Whether two creatures began well inside each other. The server would not have let them, so
    /// one of them is misplaced, and if each blocked the other neither could follow its orders.
    fn is_tangled(&self, other: &Body, obstacle: Obstacle<'_>) -> bool {
        const DEPTH: f32 = 0.05;
        let creatures = self.body.kind == Kind::Creature && other.kind == Kind::Creature;
        creatures && !self.body.targets.is_watching(other.guid) && {
            let mut core = self.body.spheres_at(self.from.frame);
            core.iter_mut().for_each(|sphere| sphere.radius -= DEPTH);
            obstacle.overlaps(&core)
        }
    }

    fn meet_obstacle(&mut self, obstacle: Obstacle<'a>) -> Verdict {
        if !may_reach(&self.spheres(), &obstacle.bounds()) {
            return Verdict::Clear;
        }
        let mut verdicts = obstacle.solids().map(|solid| match solid {
            Solid::Mesh(mesh, space) => self.meet_mesh(mesh, space, false),
            Solid::Round(round) => self.meet_round(round),
        });
        verdicts.find(|&verdict| verdict != Verdict::Clear).unwrap_or(Verdict::Clear)
    }

    fn meet_mesh(&mut self, mesh: &'a Mesh, space: Space, hollow: bool) -> Verdict {
        let spheres: Spheres = self.spheres().iter().map(|&s| space.sphere_in(s)).collect();
        let up = space.direction_in(Vec3::Z);
        let blocked = match self.probe {
            Probe::Move => return self.bump_mesh(mesh, space, &spheres),
            Probe::Land(_) => return self.rest_on_mesh(mesh, space, self.motion()),
            Probe::Lift(height) => {
                return self.rest_on_mesh(mesh, space, Vec3::NEG_Z * height * self.slack);
            }
            Probe::PushOut => return self.push_out_of(mesh, space),
            Probe::Support => mesh.any_touching(&spheres[0], |face| {
                face.plane.normal.dot(up) > self.least_z && face.supports(&spheres[0], up)
            }),
            Probe::Fit => spheres.iter().any(|s| mesh.touches(s) || !hollow && mesh.buries(s)),
        };
        if blocked { Verdict::Blocked } else { Verdict::Clear }
    }

    fn bump_mesh(&mut self, mesh: &Mesh, space: Space, spheres: &[Sphere]) -> Verdict {
        let motion = space.direction_in(self.motion());
        let mut graze = None;
        for (index, sphere) in spheres.iter().enumerate() {
            let mut last = None;
            let head_on = mesh.any_touching(sphere, |face| {
                last = Some(face.plane.normal);
                face.plane.normal.dot(motion) < 0.0
            });
            let Some(normal) = last.map(|normal| space.direction_out(normal)) else { continue };
            let with_feet = index == 0;
            match self.footing {
                Footing::Air => return self.strike(normal, with_feet),
                _ if head_on && with_feet => return self.step_up(normal),
                _ if head_on => return self.slide(normal),
                _ => graze = Some(Graze { normal: -normal, with_feet }),
            }
        }
        self.graze = graze.filter(|_| spheres.len() > 1).or(self.graze);
        Verdict::Clear
    }

    /// A flier has hit something. With its feet it may yet land there.
    fn strike(&mut self, normal: Vec3, with_feet: bool) -> Verdict {
        if with_feet && !self.body.state.contains(State::MISSILE) {
            self.probe = Probe::Land(normal);
            self.least_z = LANDING_Z;
            self.slack = 1.0;
            return Verdict::Retry;
        }
        self.impact = Some(normal);
        Verdict::Blocked
    }

    /// Backs the feet up along `travel` until they rest on the floors that they have sunk into.
    fn rest_on_mesh(&mut self, mesh: &'a Mesh, space: Space, travel: Vec3) -> Verdict {
        let up = space.direction_in(Vec3::Z);
        let travel = space.direction_in(travel) / space.scale;
        let sunk = space.sphere_in(self.feet());
        let mut feet = sunk;
        let mut floor = None;
        let _ = mesh.visit(&mut feet, &mut |face, feet| {
            let closing = -travel.dot(face.plane.normal);
            if face.plane.normal.dot(up) > self.least_z && closing > EPSILON && face.touches(feet) {
                let share = (feet.radius - face.plane.distance(feet.centre)) / closing;
                if self.give_back(share, POLYGON_OVERSHOOT) {
                    feet.centre -= travel * share;
                    floor = Some(face);
                }
            }
            ControlFlow::Continue(())
        });
        let Some(face) = floor else { return Verdict::Clear };
        self.nudge(space.direction_out(feet.centre - sunk.centre) * space.scale);
        self.contact = Some(Contact { plane: space.plane_out(face.plane), surface: Surface::Flat });
        self.floor = Some((face, space));
        Verdict::Retry
    }

    fn push_out_of(&mut self, mesh: &Mesh, space: Space) -> Verdict {
        for pushes in 0..PUSH_OUT_TRIES {
            let mut push = Vec3::ZERO;
            let overlapping = self.spheres().iter().any(|&sphere| {
                let local = space.sphere_in(sphere);
                mesh.any_touching(&local, |face| {
                    push = face.plane.normal * (local.radius - face.plane.distance(local.centre));
                    true
                })
            });
            if !overlapping {
                return if pushes == 0 { Verdict::Clear } else { Verdict::Retry };
            }
            self.nudge(space.direction_out(push) * space.scale);
        }
        Verdict::Blocked
    }

    fn meet_round(&mut self, round: Round) -> Verdict {
        let feet = self.feet();
        // Against round things the head counts as wide as the feet, as in the original.
        let hits = |sphere: &Sphere| round.overlaps(&Sphere { centre: sphere.centre, ..feet });
        let Some(index) = self.spheres().iter().position(hits) else { return Verdict::Clear };
        match self.probe {
            Probe::Fit | Probe::Support | Probe::PushOut => Verdict::Blocked,
            Probe::Land(_) => self.rest_on_round(round, self.motion()),
            Probe::Lift(height) => self.rest_on_round(round, Vec3::NEG_Z * height * self.slack),
            Probe::Move => {
                let before = self.body.spheres_at(self.from.frame)[index].centre;
                let normal = round.normal(Sphere { centre: before, ..feet }, self.motion());
                let rise = round.top() + feet.radius - feet.centre.z;
                let low = rise <= self.body.model.setup.step_up * self.body.scale;
                match normal {
                    None => Verdict::Blocked,
                    Some(normal) if self.footing == Footing::Air => self.strike(normal, index == 0),
                    Some(normal) if index == 0 && low => self.step_up(normal),
                    Some(normal) => self.slide(normal),
                }
            }
        }
    }

    /// Backs the feet up along `travel` until they rest on top of a ball or cylinder.
    fn rest_on_round(&mut self, round: Round, travel: Vec3) -> Verdict {
        let feet = self.feet();
        let Some(share) = round.backing_out(feet, travel) else { return Verdict::Blocked };
        let rested = feet.shifted(-travel * share);
        let normal = match round {
            Round::Ball(ball) => (rested.centre - ball.centre).normalize_or_zero(),
            Round::Cylinder(cylinder) if cylinder.surrounds(&rested) => Vec3::Z,
            Round::Cylinder(_) => return Verdict::Clear,
        };
        let slack = self.slack;
        if !self.give_back(share, OVERSHOOT) {
            return Verdict::Blocked;
        }
        if normal.z <= self.least_z {
            self.slack = slack;
            return Verdict::Clear;
        }
        let plane = Plane::through(rested.centre - normal * feet.radius, normal);
        self.contact = Some(Contact { plane, surface: Surface::Round });
        self.nudge(-travel * share);
        Verdict::Retry
    }

    /// Gives back a share of the probe's remaining travel, if there is that much left.
    fn give_back(&mut self, share: f32, overshoot: f32) -> bool {
        let left = self.slack * (1.0 - share);
        let allowed = (-overshoot..self.slack).contains(&left);
        if allowed {
            self.slack = left;
        }
        allowed
    }
}

/// Twice the radius covers a cylinder's square corners.
#[inline]
fn may_reach(spheres: &[Sphere], bounds: &Sphere) -> bool {
    spheres.iter().any(|sphere| bounds.overlaps(&Sphere { radius: sphere.radius * 2.0, ..*sphere }))
}

fn heed(verdict: Verdict) -> ControlFlow<Verdict> {
    match verdict {
        Verdict::Clear => ControlFlow::Continue(()),
        objection => ControlFlow::Break(objection),
    }
}
