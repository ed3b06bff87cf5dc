//! Keeps the ground round the player loaded.

use portalspace_base::Landblock;

use super::{Fault, World};

/// Landblocks stay loaded out to this ring, so that pacing along a border loads nothing twice.
const KEEP_RINGS: u8 = 2;

impl World {
    /// Whether the player has a body, and all the ground that they could walk onto is there.
    pub(crate) fn is_ready(&self) -> bool {
        self.player_body().is_some_and(|body| {
            let home = body.position().cell.landblock();
            self.wanted_landblocks(home).all(|landblock| self.physics.is_loaded(landblock))
        })
    }

    pub(super) fn stream_landblocks(&mut self) {
        let Some(cell) = self.position(self.player).map(|position| position.cell) else { return };
        let home = cell.landblock();
        let was_loaded = self.physics.is_loaded(home);
        if self.physics.load_cell(&self.library, cell).is_err() || !was_loaded {
            return;
        }
        for landblock in self.wanted_landblocks(home) {
            // Those that are pending have now been asked for. Building one a frame is enough.
            if !self.physics.is_loaded(landblock)
                && self.physics.load_landblock(&self.library, landblock).is_ok()
            {
                break;
            }
        }
        let distant =
            self.physics.landblocks().find(|landblock| landblock.rings_to(home) > KEEP_RINGS);
        if let Some(landblock) = distant {
            self.physics.unload_landblock(landblock);
        }
    }

    fn wanted_landblocks(&self, home: Landblock) -> impl Iterator<Item = Landblock> + use<> {
        let alone = !self.physics.is_loaded(home) || self.physics.is_dungeon(home);
        let steps = [0, -1, 1].into_iter().flat_map(|east| [0, -1, 1].map(|north| (east, north)));
        steps
            .take(if alone { 1 } else { 9 })
            .filter_map(move |(east, north)| home.neighbour(east, north))
    }

    pub(super) fn warn_of_unknown_cells(&mut self) {
        for body in self.physics.bodies().filter(|body| !body.is_settled()) {
            if self.physics.is_loaded(body.position().cell.landblock()) {
                self.faults.warn(body.guid(), Fault::UnknownCell);
            }
        }
    }
}
