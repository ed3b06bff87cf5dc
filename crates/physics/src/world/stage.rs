//! The map and the bodies on it, which are found by guid or by cell.

use portalspace_base::{CellId, Guid};
use rustc_hash::FxHashMap;

use crate::{
    Body, State,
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
    slots: Vec<Option<Box<Body>>>,
    vacant: Vec<usize>,
    by_guid: FxHashMap<Guid, usize>,
    /// The slots of the bodies that may block in each cell, longest there first.
    by_cell: FxHashMap<CellId, Vec<usize>>,
}

impl Stage {
    pub(crate) fn body(&self, guid: Guid) -> Option<&Body> {
        self.slots[self.slot(guid)?].as_deref()
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.slots.iter().flatten().map(|body| &**body)
    }

    pub(crate) fn bodies_in(&self, cell: CellId) -> impl Iterator<Item = &Body> {
        self.by_cell
            .get(&cell)
            .into_iter()
            .flatten()
            .filter_map(|&slot| self.slots[slot].as_deref())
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
            }
            self.list(slot, &mut body, &cells);
            body.listed_at = place;
        }
        self.slots[slot] = Some(body);
    }

    fn list(&mut self, slot: usize, body: &mut Body, cells: &[CellId]) {
        for cell in body.cells.iter().filter(|cell| !cells.contains(cell)) {
            if let Some(listed) = self.by_cell.get_mut(cell) {
                listed.retain(|&other| other != slot);
                if listed.is_empty() {
                    self.by_cell.remove(cell);
                }
            }
        }
        let litter = body.state.contains(State::ETHEREAL) && body.model.table.is_none();
        let limit = if litter { CELL_LIMIT_FOR_LITTER } else { CELL_LIMIT };
        for &cell in cells.iter().filter(|cell| !body.cells.contains(cell)) {
            let listed = self.by_cell.entry(cell).or_default();
            if listed.len() < limit {
                listed.push(slot);
            }
        }
        body.cells.clear();
        body.cells.extend_from_slice(cells);
    }
}
