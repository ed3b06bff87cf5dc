//! House barriers: cells that the data files give to a house, and that the local player may not enter.

use portalspace_base::{CellId, Guid, Position};

use super::sweep::{Footing, Probe, Sweep, Verdict};
use crate::{Body, map::Map};

/// In metres. A move that has just been turned along a barrier closes on it by less than this.
const ROUNDING: f32 = 1e-4;

/// A house that keeps the local player out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    /// The object that the data files name for the cells. A mansion has several.
    pub house: Guid,
    pub owner: Guid,
}

#[derive(Default)]
pub(crate) struct Barriers(pub Vec<Barrier>);

impl Barriers {
    /// The barrier that keeps `body` out of `cell`. One who is caught on an owner's land has the run
    /// of it until they have left, since the way out may lead through any of it.
    fn against(&self, body: &Body, cell: CellId, map: &Map) -> Option<Barrier> {
        let round = |cell| {
            let house = map.house(cell)?;
            self.0.iter().copied().find(|barrier| barrier.house == house)
        };
        let barrier = round(cell)?;
        let Position { cell: own, frame } = body.position;
        let plot = Position::outdoors(own.landblock(), frame).map(|outside| outside.cell);
        let caught = round(own).or_else(|| round(plot?));
        caught.is_none_or(|caught| caught.owner != barrier.owner).then_some(barrier)
    }
}

impl Sweep<'_> {
    /// Treats the side of a closed cell as a wall of any height.
    pub(super) fn meet_barrier(&mut self, cell: CellId) -> Verdict {
        let (barriers, map) = (&self.stage.barriers, &self.stage.map);
        let moves = self.body.local && matches!(self.probe, Probe::Move | Probe::Land(_));
        if !moves || barriers.0.is_empty() {
            return Verdict::Clear;
        }
        let Some(barrier) = barriers.against(self.body, cell, map) else { return Verdict::Clear };
        let before = self.body.feet_at(self.from.frame).centre;
        let outward = map.outward(cell, before - self.home.offset_to(cell.landblock()));
        let Some(normal) = outward.filter(|normal| normal.dot(self.motion()) < -ROUNDING) else {
            return Verdict::Clear;
        };
        if !self.scratch.touched.contains(&barrier.house) {
            self.scratch.touched.push(barrier.house);
        }
        if self.footing == Footing::Air {
            self.impact = Some(normal);
            return Verdict::Blocked;
        }
        self.slide(normal)
    }
}
