//! Keeps the ground round the player loaded, and forgets the objects that the server has forgotten.

use portalspace_base::{CellId, Landblock};
use portalspace_dat::Room;

use super::{Fault, World};

/// ACE sends no delete for what is left behind. It forgets it after 25 s and then describes it
/// afresh on our return; before that it does not, so the object must be kept a little longer.
const FORGET_SECONDS: f64 = 30.0;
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
        let Some(home) = self.position(self.player).map(|position| position.cell.landblock())
        else {
            return;
        };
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

    pub(super) fn forget_unseen(&mut self, now: f64) {
        let Some(here) = self.position(self.player).map(|position| position.cell) else { return };
        let sealed_room = self.library.get::<Room>(here).ok().filter(|room| !room.seen_outside);
        let in_view = |cell: CellId| match &sealed_room {
            Some(room) => {
                cell == here
                    || cell.landblock() == here.landblock()
                        && room.visible_rooms.contains(&cell.index())
            }
            None => cell.landblock().rings_to(here.landblock()) <= 1,
        };
        for object in self.objects.values_mut() {
            // One that is nowhere and nobody's is gone, though ACE may never say so.
            let held = object.owner().is_some() || object.physics.parent.is_some();
            let seen = object.guid == self.player
                || object.reported_position().map_or(held, |at| in_view(at.cell));
            object.unseen_since = (!seen).then(|| object.unseen_since.unwrap_or(now));
        }
        self.remove_where(|_, object| {
            object.unseen_since.is_some_and(|since| now - since > FORGET_SECONDS)
        });
    }

    pub(super) fn warn_of_unknown_cells(&mut self) {
        for body in self.physics.bodies().filter(|body| !body.is_settled()) {
            if self.physics.is_loaded(body.position().cell.landblock()) {
                self.faults.warn(body.guid(), Fault::UnknownCell);
            }
        }
    }
}
