//! One move of one body, cut into pieces no longer than its radius.

use std::mem;

use glam::Vec3;
use portalspace_base::{CellId, Frame, Guid, Landblock, Position};

use super::{WALKABLE_Z, polygon::Polygon};
use crate::{
    Body, State,
    body::Spheres,
    geometry::{self, EPSILON, Plane, Space, Sphere},
    map::Cells,
    world::Stage,
};

/// How often a place may be adjusted before it is given up.
pub(super) const TRIES: usize = 3;
const MAX_PIECES: f32 = 1000.0;
/// A falling body that is blocked this many steps running is wedged, and gets a floor to stand on.
const WEDGED_AFTER: u8 = 3;

/// What a body rests on or against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub plane: Plane,
    pub surface: Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    Flat,
    /// The plane is the water's surface, and the body wades below it.
    Water,
    /// The plane only holds at this point of a ball or cylinder.
    Round,
}

impl Contact {
    pub(crate) fn is_walkable(&self) -> bool {
        self.plane.normal.z >= WALKABLE_Z
    }
}

/// How a move ended.
pub(crate) struct Swept {
    pub position: Position,
    pub contact: Option<Contact>,
    /// The normal of the last thing that pushed back.
    pub impact: Option<Vec3>,
    /// The level normal of the wall that the next move should slide along.
    pub wall: Option<Vec3>,
    /// It ran into something while on the ground, and loses any free velocity.
    pub halted: bool,
    pub stalls: u8,
}

/// Lists that sweeps reuse, so that a steady step allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    pub cells: Cells,
    /// The bodies that the last sweep touched.
    pub touched: Vec<Guid>,
}

/// A place under trial. It is in the sweep's starting landblock's coordinates, whatever its cell.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub cell: CellId,
    pub frame: Frame,
}

/// What is being asked of the things at a spot.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Probe {
    /// May the body move here? A walker steps up or slides; a flier starts a landing.
    Move,
    /// A flier has struck something with this normal: back it up to where it first met ground.
    Land(Vec3),
    /// Lift the body onto ground no more than this far above.
    Lift(f32),
    /// Is there ground under the body's middle? `Blocked` means yes.
    Support,
    /// Does the body fit?
    Fit,
    /// Push the body out of the walls and the ground.
    PushOut,
}

/// The answer to a [`Probe`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Clear,
    Blocked,
    /// The spot was moved, or the probe changed: ask again.
    Retry,
}

/// What the body stood on when the current piece began.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Footing {
    Air,
    Steep,
    Walkable,
}

/// A face that the body overlaps while moving away from it, as when it comes round a corner.
#[derive(Clone, Copy)]
pub(super) struct Graze {
    pub normal: Vec3,
    pub with_feet: bool,
}

pub(crate) struct Sweep<'a> {
    pub(super) stage: &'a Stage,
    pub(super) body: &'a Body,
    pub(super) scratch: &'a mut Scratch,
    pub(super) home: Landblock,
    /// The last spot known to be good.
    pub(super) from: Spot,
    pub(super) spot: Spot,
    pub(super) footing: Footing,
    /// Whether the body refuses to walk off a drop.
    pub(super) wary: bool,
    pub(super) meets_creatures: bool,
    pub(super) probe: Probe,
    /// The least upward normal that counts as ground for the probe.
    pub(super) least_z: f32,
    /// The share of a lift's or landing's travel not yet given back.
    pub(super) slack: f32,
    pub(super) contact: Option<Contact>,
    pub(super) last_contact: Option<Contact>,
    /// The face that the body was last lifted onto.
    pub(super) floor: Option<(&'a Polygon, Space)>,
    pub(super) graze: Option<Graze>,
    pub(super) impact: Option<Vec3>,
    pub(super) halted: bool,
    wall: Option<Vec3>,
    stalls: u8,
}

impl<'a> Sweep<'a> {
    /// A sweep from `start` that knows nothing of how the body stands.
    pub(crate) fn new(
        stage: &'a Stage,
        scratch: &'a mut Scratch,
        body: &'a Body,
        start: Position,
    ) -> Self {
        scratch.touched.clear();
        let spot = Spot { cell: start.cell, frame: start.frame };
        Self {
            stage,
            body,
            scratch,
            home: start.cell.landblock(),
            from: spot,
            spot,
            footing: Footing::Air,
            wary: false,
            meets_creatures: true,
            probe: Probe::Move,
            least_z: WALKABLE_Z,
            slack: 1.0,
            contact: None,
            last_contact: None,
            floor: None,
            graze: None,
            impact: None,
            halted: false,
            wall: None,
            stalls: 0,
        }
    }

    /// Moves the body towards `goal`. `None` if the wall that it leans on leaves it nowhere to go.
    pub(crate) fn travel(mut self, goal: Frame) -> Option<Swept> {
        self.take_stance();
        let start = self.from.frame;
        let whole = goal.origin - start.origin;
        let pieces = (whole.length() / self.feet().radius).ceil().clamp(1.0, MAX_PIECES);
        let turns_freely = self.body.model.setup.free_heading;
        if turns_freely {
            self.from.frame.rotation = goal.rotation;
            self.spot = self.from;
        }
        for piece in 1..=pieces as u32 {
            let stride = self.along_surfaces(whole / pieces);
            if stride.length() < EPSILON {
                if piece == 1 {
                    return None;
                }
                break;
            }
            if !turns_freely {
                self.spot.frame.rotation =
                    start.rotation.lerp(goal.rotation, piece as f32 / pieces);
            }
            self.nudge(stride);
            self.contact = None;
            let verdict = self.resolve_move();
            self.finish_piece(verdict);
            let spent = self.impact.is_some() && self.body.state.contains(State::MISSILE);
            if spent || self.stalls > 0 {
                break;
            }
        }
        Some(self.result())
    }

    fn take_stance(&mut self) {
        let body = self.body;
        self.wary = body.state.contains(State::EDGE_SLIDE);
        self.wall = body.wall;
        self.stalls = body.stalls % WEDGED_AFTER;
        self.last_contact = body.contact;
        self.contact = body.contact.filter(|on| body.velocity.dot(on.plane.normal) <= EPSILON);
        self.footing = match self.contact {
            None => Footing::Air,
            Some(_) if body.on_ground => Footing::Walkable,
            Some(_) => Footing::Steep,
        };
    }

    /// Bends a stride to follow the ground and the wall.
    fn along_surfaces(&mut self, stride: Vec3) -> Vec3 {
        let wall = self.wall.take().filter(|wall| wall.dot(stride) < 0.0);
        let Some(Contact { plane, surface }) = self.contact else {
            return wall.map_or(stride, |wall| stride.reject_from_normalized(wall));
        };
        // Terrain carries a sphere by its lowest point, so on a slope the uphill side is sunk in.
        // Start clear of it; the walker is lowered again afterwards.
        let feet = self.feet();
        let sunk = feet.radius - plane.distance(feet.centre);
        if surface == Surface::Flat && sunk > EPSILON && sunk / plane.normal.z < feet.radius {
            self.nudge(Vec3::Z * (sunk / plane.normal.z));
        }
        let away = stride.dot(plane.normal);
        match wall {
            Some(wall) => geometry::direction(plane.normal.cross(wall))
                .map_or(Vec3::ZERO, |crease| stride.project_onto_normalized(crease)),
            None if away <= 0.0 => stride - plane.normal * away,
            // Downhill keeps its pace over the map, where uphill loses some.
            None => stride - Vec3::Z * (away / plane.normal.z),
        }
    }

    /// Works the spot into one where the body may be.
    fn resolve_move(&mut self) -> Verdict {
        self.probe = Probe::Move;
        self.graze = None;
        let asked = self.spot;
        let mut verdict = Verdict::Blocked;
        for _ in 0..TRIES {
            verdict = self.ask_cells(TRIES);
            match (verdict, self.graze.take(), self.probe) {
                (Verdict::Blocked, ..) => break,
                (Verdict::Retry, ..) => continue,
                (_, _, Probe::Land(normal)) => return self.finish_landing(normal, asked),
                (_, Some(Graze { normal, with_feet: true }), _) => verdict = self.step_up(normal),
                (_, Some(Graze { normal, .. }), _) => verdict = self.slide(normal),
                _ if self.contact.is_some() || !self.follows_ground() => break,
                _ => match self.step_down() {
                    Verdict::Retry => verdict = Verdict::Retry,
                    settled => return settled,
                },
            }
        }
        verdict
    }

    /// Accepts the spot or falls back to the last good one, and notes what the body now stands on.
    fn finish_piece(&mut self, verdict: Verdict) {
        let mut stalled = true;
        if verdict == Verdict::Clear {
            stalled = self.spot.frame.origin.abs_diff_eq(self.from.frame.origin, EPSILON);
            self.from = self.spot;
        } else {
            self.spot = self.from;
            self.impact.get_or_insert(Vec3::Z);
            if let Some(last) = self.last_contact {
                self.halted = true;
                let feet = self.feet();
                if last.plane.distance(feet.centre).abs() < feet.radius + EPSILON {
                    self.contact = Some(last);
                    stalled = self.footing != Footing::Walkable;
                }
            }
        }
        self.wall = self.impact.and_then(|normal| geometry::direction(normal.with_z(0.0)));

        if self.body.state.contains(State::GRAVITY) {
            self.stalls = if stalled { self.stalls + 1 } else { 0 };
        }
        if self.stalls == WEDGED_AFTER {
            let plane = Plane::through(self.lowest_point(), Vec3::Z);
            self.contact = Some(Contact { plane, surface: Surface::Flat });
        }
        self.last_contact = self.contact;
        self.footing = match self.contact {
            None => Footing::Air,
            Some(contact) if contact.is_walkable() => Footing::Walkable,
            Some(_) => Footing::Steep,
        };
    }

    pub(super) fn result(&self) -> Swept {
        let Spot { cell, mut frame } = self.from;
        let shift = cell.landblock().offset_to(self.home);
        frame.origin += shift;
        Swept {
            position: Position { cell, frame },
            contact: self.contact.map(|on| Contact { plane: on.plane.shifted(shift), ..on }),
            impact: self.impact,
            wall: self.wall,
            halted: self.halted,
            stalls: self.stalls,
        }
    }

    /// Asks `probe` until the spot stops moving, then goes back to the probe that was in hand.
    pub(super) fn ask(&mut self, probe: Probe, tries: usize) -> Verdict {
        let outer = mem::replace(&mut self.probe, probe);
        let mut answers = (0..tries).map(|_| self.ask_cells(tries));
        let verdict = answers.find(|&verdict| verdict != Verdict::Retry).unwrap_or(Verdict::Retry);
        self.probe = outer;
        verdict
    }

    /// Asks the body's own cell, then every other that it reaches into. If all are clear, the spot
    /// passes to the cell that now holds it.
    fn ask_cells(&mut self, tries: usize) -> Verdict {
        let own = self.spot.cell;
        if self.probe == Probe::Fit {
            self.gather_cells();
        }
        let mut answers = (0..tries).map(|_| self.ask_cell(own));
        match answers.find(|&verdict| verdict != Verdict::Retry) {
            Some(Verdict::Clear) => {}
            other => return other.unwrap_or(Verdict::Retry),
        }
        self.gather_cells();
        let holder = self.stage.map.holder(self.home, &self.scratch.cells, self.feet().centre);
        let before = self.spot.cell;
        // By index, because a step up in one cell gathers the list afresh.
        let mut index = 0;
        while let Some(&cell) = self.scratch.cells.get(index) {
            index += 1;
            match if cell == own { Verdict::Clear } else { self.ask_cell(cell) } {
                Verdict::Clear => {}
                objection => return objection,
            }
        }
        match holder {
            Some(_) if self.spot.cell != before => {}
            Some(cell) => self.spot.cell = cell,
            None if self.probe == Probe::Support => {}
            None => return self.turn_back(),
        }
        Verdict::Clear
    }

    /// Lists the cells that the body reaches into.
    fn gather_cells(&mut self) {
        let spheres = self.spheres();
        let cells = &mut self.scratch.cells;
        self.stage.map.cells_reached(self.home, self.spot.cell, &spheres, cells);
    }

    /// Treats the spot as the far side of a wall: it is in no loaded cell, or out at sea.
    pub(super) fn turn_back(&mut self) -> Verdict {
        if matches!(self.probe, Probe::Move | Probe::Land(_)) {
            self.impact = geometry::direction(-self.motion().with_z(0.0)).or(self.impact);
        }
        Verdict::Blocked
    }

    /// Turns the move so far along a surface, and along the ground too if the two form a crease.
    pub(super) fn slide(&mut self, normal: Vec3) -> Verdict {
        let motion = self.motion();
        let ground =
            self.contact.take().or(self.last_contact).map_or(Vec3::ZERO, |on| on.plane.normal);
        let crease = normal.cross(ground);
        self.impact = Some(normal);
        let slid = if crease.length_squared() >= EPSILON {
            Some(motion.project_onto(crease)).filter(|slid| slid.length_squared() >= EPSILON)
        } else {
            (normal.dot(ground) >= 0.0).then(|| motion.reject_from_normalized(normal))
        };
        slid.map_or(Verdict::Blocked, |slid| {
            self.nudge(slid - motion);
            Verdict::Retry
        })
    }

    fn follows_ground(&self) -> bool {
        self.footing != Footing::Air && !self.body.state.contains(State::MISSILE)
    }

    pub(super) fn nudge(&mut self, by: Vec3) {
        self.spot.frame.origin += by;
    }

    /// How far the feet are from the last good spot.
    pub(super) fn motion(&self) -> Vec3 {
        self.feet().centre - self.body.feet_at(self.from.frame).centre
    }

    pub(super) fn spheres(&self) -> Spheres {
        self.body.spheres_at(self.spot.frame)
    }

    pub(super) fn feet(&self) -> Sphere {
        self.body.feet_at(self.spot.frame)
    }

    pub(super) fn lowest_point(&self) -> Vec3 {
        let feet = self.feet();
        feet.centre - Vec3::Z * feet.radius
    }
}
