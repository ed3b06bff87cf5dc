//! Steps up and down, the brinks of drops, and landings.

use glam::Vec3;

use super::{
    LANDING_Z, WALKABLE_Z,
    sweep::{Footing, Probe, Spot, Sweep, TRIES, Verdict},
};
use crate::geometry;

/// How far, in metres, a body on a steep slope steps up or down to stay on it.
const SLIDING_STEP: f32 = 0.04;
const LIFT_TRIES: usize = 5;

impl Sweep<'_> {
    /// Climbs onto what the feet have met, or slides along it if that is too high.
    pub(super) fn step_up(&mut self, normal: Vec3) -> Verdict {
        let (height, least_z) = self.step_limits(self.body.model.setup.step_up);
        let asked = self.spot;
        self.contact = None;
        let climbed = self.lift(height, least_z) && self.fits();
        self.floor = None;
        if climbed {
            return Verdict::Clear;
        }
        self.spot = asked;
        self.contact = None;
        self.slide(normal)
    }

    /// Lowers a walker whose stride ended in the air. With no ground in reach it falls, or if it is
    /// wary it keeps to the brink.
    pub(super) fn step_down(&mut self) -> Verdict {
        let (depth, least_z) = self.step_limits(self.body.model.setup.step_down);
        let asked = self.spot;
        if self.descend(depth, least_z) {
            self.floor = None;
            return Verdict::Clear;
        }
        self.spot = asked;
        let below = self.contact.take();
        let keeps_to_brink = self.wary && self.footing == Footing::Walkable;
        let barrier = match below.map(|below| below.plane.normal) {
            _ if !keeps_to_brink => None,
            Some(slope) if slope.z < least_z => Some(self.foot_of(slope)),
            _ if self.floor.is_some() => Some(self.brink()),
            None => return self.return_to_brink(depth, least_z),
            Some(_) => None,
        };
        self.floor = None;
        // This piece is lost and the next slides along the barrier, which halves the pace there.
        barrier.map_or(Verdict::Clear, |normal| {
            self.impact = normal.or(self.impact);
            Verdict::Blocked
        })
    }

    /// Keeps a landing only if it left the body on something and clear of everything else.
    pub(super) fn finish_landing(&mut self, struck: Vec3, asked: Spot) -> Verdict {
        let landed = self.contact.is_some() && self.ask(Probe::Fit, TRIES) == Verdict::Clear;
        self.floor = None;
        if landed {
            return Verdict::Clear;
        }
        self.spot = asked;
        self.contact = None;
        match self.last_contact.take() {
            Some(_) => self.halted = true,
            None => self.impact = Some(struck),
        }
        Verdict::Blocked
    }

    /// Looks for ground down to `depth`, and leaves the body wherever the search ended.
    pub(super) fn descend(&mut self, depth: f32, least_z: f32) -> bool {
        let (drop, drops) = self.drops(depth);
        (0..drops).any(|_| self.drop_by(drop, least_z))
    }

    /// Splits a descent, or cuts it short, so that the body cannot pass right through a floor.
    fn drops(&self, depth: f32) -> (f32, usize) {
        let spheres = self.spheres();
        match spheres.len() {
            _ if depth <= spheres[0].radius * 2.0 => (depth, 1),
            1 => (spheres[0].radius * 0.5, 1),
            _ => (depth * 0.5, 2),
        }
    }

    fn drop_by(&mut self, drop: f32, least_z: f32) -> bool {
        self.nudge(Vec3::NEG_Z * drop);
        self.lift(drop, least_z) && (!self.wary || self.is_supported()) && self.fits()
    }

    /// Raises the body out of the ground by about `height` at most. True if it then stands on some.
    fn lift(&mut self, height: f32, least_z: f32) -> bool {
        self.graze = None;
        self.least_z = least_z;
        self.slack = 1.0;
        self.ask(Probe::Lift(height), LIFT_TRIES) == Verdict::Clear
            && self.contact.is_some_and(|on| on.plane.normal.z >= least_z)
    }

    fn fits(&mut self) -> bool {
        self.ask(Probe::Fit, 1) == Verdict::Clear
    }

    /// False when the body hangs on by the rim of its sphere with nothing below.
    fn is_supported(&mut self) -> bool {
        let feet = self.feet();
        let on_floor = self.floor.is_none_or(|(face, space)| {
            face.supports(&space.sphere_in(feet), space.direction_in(Vec3::Z))
        });
        if on_floor || self.footing != Footing::Walkable {
            return true;
        }
        let standing = self.spot;
        let (drop, _) = self.drops(self.body.model.setup.step_down * self.body.scale);
        self.nudge(Vec3::NEG_Z * drop);
        let found = self.ask(Probe::Support, 1) != Verdict::Clear;
        self.spot = standing;
        found
    }

    /// The stride cleared the floor altogether: finds it again where the stride began, and slides
    /// along its edge.
    fn return_to_brink(&mut self, depth: f32, least_z: f32) -> Verdict {
        let asked = self.spot;
        self.nudge(-self.motion());
        self.drop_by(self.drops(depth).0, least_z);
        self.spot = asked;
        self.contact = None;
        self.brink().map_or(Verdict::Blocked, |normal| self.slide(normal))
    }

    /// The normal, facing the move, of the edge of the floor that the feet have passed.
    fn brink(&mut self) -> Option<Vec3> {
        let (face, space) = self.floor.take()?;
        let inward =
            face.edge_passed(space.sphere_in(self.feet()).centre, space.direction_in(Vec3::Z))?;
        Some(self.opposing(space.direction_out(inward)))
    }

    /// The level normal, facing the move, of the line where the ground meets a steep slope.
    fn foot_of(&self, slope: Vec3) -> Option<Vec3> {
        let ground = self.last_contact.map_or(Vec3::Z, |on| on.plane.normal);
        let across = geometry::direction(slope.cross(ground).truncate().perp().extend(0.0))?;
        Some(self.opposing(across))
    }

    /// `normal` or its opposite, whichever faces the move.
    fn opposing(&self, normal: Vec3) -> Vec3 {
        if normal.dot(self.motion()) > 0.0 { -normal } else { normal }
    }

    /// How far a step may go, and the least upward normal that it may end on.
    fn step_limits(&self, walking: f32) -> (f32, f32) {
        match self.footing {
            Footing::Walkable => (walking * self.body.scale, WALKABLE_Z),
            _ => (SLIDING_STEP, LANDING_Z),
        }
    }
}
