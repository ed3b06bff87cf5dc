//! The map and the bodies on it, which are found by guid or by cell.

use portalspace_base::{CellId, Guid, Landblock};
use rustc_hash::FxHashMap;

use crate::{
    Body, Kind, State,
    collision::Barriers,
    geometry::Sphere,
    map::{Cells, Map},
};

/// A body that enters a cell with this many in it is met by nobody there, so that a flood of bodies
/// costs no more for each than a crowd does. Loose items make way sooner, for what can block.
const CELL_LIMIT: usize = 256;
const CELL_LIMIT_FOR_LITTER: usize = 32;

/// A body is taken off the stage while it acts, so that it can change while it looks at the rest.
#[derive(Default)]
pub(crate) struct Stage {
    pub map: Map,
    pub barriers: Barriers,
    slots: Vec<Option<Box<Body>>>,
    vacant: Vec<usize>,
    by_guid: FxHashMap<Guid, usize>,
    by_cell: FxHashMap<CellId, Occupants>,
    /// By slot, a sphere round what the body blocks with, and whose coordinates that is in. Kept
    /// apart from the bodies, so that looking through a throng is quick.
    bounds: Vec<(Landblock, Sphere)>,
}

/// The slots of the bodies that may block in a cell, longest there first.
#[derive(Default)]
struct Occupants {
    all: Vec<usize>,
    /// All that a peaceful player can meet.
    but_players: Vec<usize>,
}

impl Stage {
    pub(crate) fn body(&self, guid: Guid) -> Option<&Body> {
        self.slots[self.slot(guid)?].as_deref()
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.slots.iter().flatten().map(|body| &**body)
    }

    pub(crate) fn bodies_in(&self, cell: CellId) -> impl Iterator<Item = &Body> {
        let slots = self.by_cell.get(&cell).into_iter().flat_map(|occupants| &occupants.all);
        slots.filter_map(|&slot| self.slots[slot].as_deref())
    }

    /// The bodies in a cell that `mover` might meet, each with its bounds in `home`'s coordinates.
    pub(crate) fn in_way_of(
        &self,
        mover: &Body,
        home: Landblock,
        cell: CellId,
    ) -> impl Iterator<Item = (&Body, Sphere)> {
        let slots = match self.by_cell.get(&cell) {
            Some(occupants) if mover.kind == Kind::Player && !mover.pk => &occupants.but_players,
            Some(occupants) => &occupants.all,
            None => &[][..],
        };
        slots.iter().filter_map(move |&slot| {
            let (landblock, mut bounds) = self.bounds[slot];
            if landblock != home {
                bounds = bounds.shifted(home.offset_to(landblock));
            }
            Some((self.slots[slot].as_deref()?, bounds))
        })
    }

    pub(crate) fn slot(&self, guid: Guid) -> Option<usize> {
        self.by_guid.get(&guid).copied()
    }

    pub(super) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn at(&mut self, slot: usize) -> Option<&mut Body> {
        self.slots[slot].as_deref_mut()
    }

    /// The guid must be new.
    pub(super) fn add(&mut self, body: Body) {
        let slot = self.vacant.pop().unwrap_or(self.slots.len());
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        self.bounds.resize(self.slots.len(), Default::default());
        self.by_guid.insert(body.guid, slot);
        self.slots[slot] = Some(Box::new(body));
    }

    pub(super) fn remove(&mut self, guid: Guid) -> Option<Box<Body>> {
        let slot = self.by_guid.remove(&guid)?;
        let mut body = self.take(slot)?;
        self.list(slot, &mut body, &[]);
        self.vacant.push(slot);
        Some(body)
    }

    pub(super) fn take(&mut self, slot: usize) -> Option<Box<Body>> {
        self.slots[slot].take()
    }

    /// Puts a body back, in the cells that it now reaches.
    pub(super) fn restore(&mut self, slot: usize, mut body: Box<Body>) {
        let place = body.settled.then_some(body.position);
        if body.listed_at != place || place.is_none() && !body.cells.is_empty() {
            let mut cells = Cells::new();
            if let Some(place) = place {
                self.map.cells_reached(
                    place.cell.landblock(),
                    place.cell,
                    &body.hull(),
                    &mut cells,
                );
                self.bounds[slot] = (place.cell.landblock(), body.outer_bounds());
            }
            self.list(slot, &mut body, &cells);
            body.listed_at = place;
        }
        self.slots[slot] = Some(body);
    }

    fn list(&mut self, slot: usize, body: &mut Body, cells: &[CellId]) {
        if body.cells == cells {
            return;
        }
        for cell in body.cells.iter().filter(|cell| !cells.contains(cell)) {
            if let Some(listed) = self.by_cell.get_mut(cell) {
                listed.all.retain(|&other| other != slot);
                listed.but_players.retain(|&other| other != slot);
                if listed.all.is_empty() {
                    self.by_cell.remove(cell);
                }
            }
        }
        let litter = body.state.contains(State::ETHEREAL) && body.model.table.is_none();
        let limit = if litter { CELL_LIMIT_FOR_LITTER } else { CELL_LIMIT };
        for &cell in cells.iter().filter(|cell| !body.cells.contains(cell)) {
            let listed = self.by_cell.entry(cell).or_default();
            if listed.all.len() < limit {
                listed.all.push(slot);
                listed.but_players.extend((body.kind != Kind::Player).then_some(slot));
            }
        }
        body.cells.clear();
        body.cells.extend_from_slice(cells);
    }
}
