//! Fetches the outdated records of the cell file as the player comes near them.
//!
//! ACE's patch only names these, and it sends one only to a player in the world who asks. Nothing else
//! is asked for, because a server that does not patch may boot a client that asks at all.

use std::collections::BTreeSet;

use portalspace_base::{CellId, Landblock, RecordId};
use portalspace_dat::{FileKind, LayerWriter, Library};
use portalspace_protocol::message::{ClientMessage, PatchRecord};

use super::key_of;
use crate::{ChatKind, event::Outbox, world::World};

/// Rings of landblocks round the player. The ground is fetched as far as it is ever drawn, and rooms
/// one ring before the physics wants them.
const GROUND_RINGS: i32 = 11;
const ROOM_RINGS: i32 = 2;
/// Unanswered requests. ACE sends about this many records a second, in the order of asking, so more
/// would only stand in the way of what a teleport needs.
const MAX_ASKED: usize = 16;
/// Seconds of silence after which play goes on with the older records.
const PATIENCE: f64 = 20.0;
/// Seconds for which records are gathered into one layer.
const BATCH_SECONDS: f64 = 2.0;
/// The low halves of the ids of a landblock's own two records.
const TERRAIN: u16 = 0xFFFF;
const INFO: u16 = 0xFFFE;

#[derive(Default)]
pub(super) struct Cells {
    /// Those whose newer record is not yet in effect. The three lists below are parts of it.
    outdated: BTreeSet<CellId>,
    unasked: BTreeSet<CellId>,
    asked: Vec<CellId>,
    arrived: Vec<CellId>,
    batch: LayerWriter,
    batch_began: f64,
    /// When the last record came, or the wait for one began.
    heard_at: f64,
    /// Whether the server has stopped answering, so that nothing is waited for.
    is_silent: bool,
    has_warned: bool,
    /// The landblock and the reach for which all has been asked.
    covered: Option<(Landblock, i32)>,
    withheld: Vec<Landblock>,
}

impl Cells {
    pub(super) fn outdate(&mut self, cell: CellId) {
        self.outdated.insert(cell);
        self.unasked.insert(cell);
        self.covered = None;
    }

    pub(super) fn awaited(&self) -> usize {
        self.withheld.iter().map(|&block| within(&self.outdated, block, 0).count()).sum()
    }

    /// A server may also send a record unasked. `room` is how many more bytes the overlay may hold.
    pub(super) fn add(&mut self, now: f64, record: PatchRecord, room: u64, out: &mut Outbox) {
        let Some(key) = key_of(&record).filter(|key| key.file == FileKind::Cell) else { return };
        let cell = CellId(key.id.0);
        (self.heard_at, self.is_silent) = (now, false);
        if self.batch.size() + record.bytes.len() as u64 > room {
            return self.give_up(cell, "its patches have reached their limit of size", out);
        }
        if let Err(cause) = self.batch.add(key, record.compressed, record.bytes) {
            return self.give_up(cell, &format!("{key} cannot be used, because {cause}"), out);
        }
        if self.arrived.is_empty() {
            self.batch_began = now;
        }
        self.arrived.push(cell);
        self.stop_asking(cell);
    }

    pub(super) fn handle_refusal(&mut self, cell: CellId, out: &mut Outbox) {
        if self.asked.contains(&cell) {
            self.give_up(cell, "the server refuses", out);
        }
    }

    /// Asks for what is near, and keeps the physics from building on what is about to change.
    pub(super) fn update(
        &mut self,
        now: f64,
        world: Option<&World>,
        library: &Library,
        out: &mut Outbox,
    ) {
        if self.asked.is_empty() {
            self.heard_at = now;
        } else if now - self.heard_at > PATIENCE {
            self.is_silent = true;
            for cell in self.asked.clone() {
                self.give_up(cell, "the server does not answer", out);
            }
            self.heard_at = now;
        }
        self.withheld.clear();
        if let Some(world) = world.filter(|_| !self.outdated.is_empty())
            && let Some(position) = world.position(world.player)
        {
            let home = position.cell.landblock();
            self.ask_round(
                home,
                if world.physics.is_dungeon(home) { 0 } else { GROUND_RINGS },
                out,
            );
            let is_outdated = |&block: &_| within(&self.outdated, block, 0).next().is_some();
            let near = home.with_neighbours().filter(|_| !self.is_silent).filter(is_outdated);
            self.withheld.extend(near);
        }
        library.withhold(&self.withheld);
    }

    /// The records that have come, once it is time to put them into effect.
    pub(super) fn take_batch(&mut self, now: f64) -> Option<(LayerWriter, Vec<CellId>)> {
        let is_due = self.asked.is_empty() || now - self.batch_began > BATCH_SECONDS;
        (is_due && !self.arrived.is_empty())
            .then(|| (std::mem::take(&mut self.batch), std::mem::take(&mut self.arrived)))
    }

    pub(super) fn handle_applied(&mut self, cells: &[CellId], mut world: Option<&mut World>) {
        for cell in cells {
            self.outdated.remove(cell);
            // One that came late or unasked may have been built on already.
            if let Some(world) = world.as_deref_mut()
                && world.physics.is_loaded(cell.landblock())
            {
                world.physics.unload_landblock(cell.landblock());
            }
        }
    }

    /// Nearest first.
    fn ask_round(&mut self, home: Landblock, rings: i32, out: &mut Outbox) {
        if self.covered == Some((home, rings)) {
            return;
        }
        for ring in 0..=rings {
            let square =
                (-ring..=ring).flat_map(|east| (-ring..=ring).map(move |north| (east, north)));
            for (east, north) in square.filter(|(x, y)| x.abs().max(y.abs()) == ring) {
                let Some(block) = home.neighbour(east, north) else { continue };
                let first = if ring <= ROOM_RINGS { 0 } else { INFO };
                loop {
                    let Some(&cell) = within(&self.unasked, block, first).next_back() else {
                        break;
                    };
                    if self.asked.len() >= MAX_ASKED {
                        return;
                    }
                    self.ask(cell, out);
                }
            }
        }
        self.covered = Some((home, rings));
    }

    fn ask(&mut self, cell: CellId, out: &mut Outbox) {
        let info = cell.landblock().cell(INFO);
        // ACE sends a landblock's other record along with its terrain.
        if cell.index() == TERRAIN && self.unasked.remove(&info) {
            self.asked.push(info);
        }
        self.unasked.remove(&cell);
        self.asked.push(cell);
        let record_type = match cell.index() {
            TERRAIN => 1,
            INFO => 2,
            _ => 3,
        };
        out.messages.push(ClientMessage::DddRequestData { record_type, record: RecordId(cell.0) });
    }

    fn stop_asking(&mut self, cell: CellId) {
        self.unasked.remove(&cell);
        self.asked.retain(|&asked| asked != cell);
    }

    /// The overlay still has the record as outdated, so the next login asks again.
    fn give_up(&mut self, cell: CellId, cause: &str, out: &mut Outbox) {
        self.stop_asking(cell);
        self.outdated.remove(&cell);
        if !std::mem::replace(&mut self.has_warned, true) {
            let text = format!(
                "A part of the map that the server has changed could not be fetched: {cause}. You see \
                 the older one, which may not match where the server lets you go."
            );
            out.log(ChatKind::Error, text);
        }
    }
}

/// A landblock's cells, from the one with the low half `first`.
fn within(
    cells: &BTreeSet<CellId>,
    block: Landblock,
    first: u16,
) -> impl DoubleEndedIterator<Item = &CellId> {
    cells.range(block.cell(first)..=block.cell(TERRAIN))
}
