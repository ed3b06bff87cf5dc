//! Keeps the ground round the player loaded.

use portalspace_base::{LANDBLOCK_SIZE, Landblock, Position};

use super::{Fault, World};

/// Landblocks stay loaded out to this ring, so that pacing along a border loads nothing twice.
const KEEP_RINGS: u8 = 2;

/// In metres: a few seconds of running.
const UNDERFOOT: f32 = 24.0;

/// How much of the ground round the player is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ground {
    /// Their landblock, and any whose border is near.
    Underfoot,
    /// Their landblock and all its neighbours, so that wherever they run has been read ahead.
    Around,
}

impl World {
    /// Whether the player has a body, and that much ground is there.
    pub(crate) fn is_ready(&self, ground: Ground) -> bool {
        self.player_body().is_some_and(|body| {
            self.wanted_landblocks(body.position(), ground).all(|it| self.physics.is_loaded(it))
        })
    }

    pub(super) fn stream_landblocks(&mut self, ground: Ground) {
        let Some(position @ Position { cell, .. }) = self.position(self.player) else { return };
        let home = cell.landblock();
        let was_loaded = self.physics.is_loaded(home);
        if self.physics.load_cell(&self.library, cell).is_err() || !was_loaded {
            return;
        }
        for landblock in self.wanted_landblocks(position, ground) {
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

    fn wanted_landblocks(
        &self,
        player: Position,
        ground: Ground,
    ) -> impl Iterator<Item = Landblock> + use<> {
        let (home, at) = (player.cell.landblock(), player.frame.origin);
        let is_within = move |step: i32, along: f32| match step {
            _ if ground == Ground::Around => true,
            -1 => along < UNDERFOOT,
            1 => along > LANDBLOCK_SIZE - UNDERFOOT,
            _ => true,
        };
        let alone = !self.physics.is_loaded(home) || self.physics.is_dungeon(home);
        let steps = [0, -1, 1].into_iter().flat_map(|east| [0, -1, 1].map(|north| (east, north)));
        steps
            .take(if alone { 1 } else { 9 })
            .filter(move |&(east, north)| is_within(east, at.x) && is_within(north, at.y))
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
