//! Which objects the server still takes us to know.
//!
//! ACE sends no delete for what the player leaves behind. It looks round whenever the player or an
//! object changes cell, and forgets whatever has been out of view for 25 s. What it has forgotten it
//! describes afresh when it is next in view; what it has not, it never describes again.

use portalspace_base::{CellId, Guid};
use portalspace_dat::{Library, Missing, Room};
use portalspace_protocol::message::ClientMessage;

use super::World;
use crate::event::Outbox;

/// All in seconds. ACE's 25, less a margin for the network's jitter: an object that comes back into
/// view sooner is surely still known.
const SURELY_KNOWN: f64 = 24.0;
/// ACE stops sending deletes at the first of its 5 s heartbeats after the 25 s.
const SURELY_FORGOTTEN: f64 = 30.0;
/// How long the server has to vouch for an object that it may have forgotten.
const ANSWER_LIMIT: f64 = 5.0;
/// Updates can come this long before their object's description, most of all after a teleport.
const DESCRIPTION_DELAY: f64 = 3.0;
/// How long after asking for an object we may ask for it again.
const ASKING_INTERVAL: f64 = 20.0;
/// How many unknown objects are asked for in that time.
const MAX_STRANGERS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sight {
    InView,
    OutOfView {
        since: f64,
    },
    /// It came back into view at about the moment at which the server forgets. If it is still
    /// there, the server either describes it afresh or answers when asked about it.
    Doubtful {
        since: f64,
        asked: bool,
    },
}

#[derive(Default)]
pub(super) struct Visibility {
    /// The cell that the server has the player in.
    viewpoint: Option<CellId>,
    /// When the viewpoint changed, until every room that bears on it has been read.
    moved_at: Option<f64>,
    /// The objects that the server has spoken of but not described.
    strangers: Vec<Stranger>,
}

struct Stranger {
    guid: Guid,
    since: f64,
    asked: bool,
}

impl Sight {
    fn update(&mut self, in_view: bool, now: f64) {
        *self = match (*self, in_view) {
            (Self::OutOfView { since }, true) if now - since < SURELY_KNOWN => Self::InView,
            (Self::OutOfView { .. }, true) => Self::Doubtful { since: now, asked: false },
            (Self::InView, false) => Self::OutOfView { since: now },
            (unchanged, _) => unchanged,
        };
    }
}

impl World {
    /// The server now has the player in `cell`, by our report or its own order.
    pub(crate) fn look_from(&mut self, cell: CellId, now: f64) {
        if self.visibility.viewpoint.replace(cell) != Some(cell) {
            self.visibility.moved_at = Some(now);
            self.look_round();
        }
    }

    /// The server has described an object, or told of its entering another cell.
    pub(super) fn look_at(&mut self, guid: Guid, now: f64) {
        let Some(object) = self.objects.get_mut(&guid).filter(|_| guid != self.player) else {
            return;
        };
        if let Some((from, at)) = self.visibility.viewpoint.zip(object.reported_position()) {
            // Here ACE lets a room that opens onto the land see into every other room as well.
            let open_room = !from.is_outdoors() && is_open_air(&self.library, from) == Ok(true);
            let near = from.landblock().rings_to(at.cell.landblock()) <= 1;
            let in_view = open_room && near || sees(&self.library, from, at.cell) != Ok(false);
            object.sight.update(in_view, now);
        }
    }

    /// The server has spoken of an object as of one that we know.
    pub(super) fn vouch_for(&mut self, guid: Guid, now: f64) {
        let strangers = &mut self.visibility.strangers;
        match self.objects.get_mut(&guid).map(|object| &mut object.sight) {
            Some(sight @ Sight::Doubtful { .. }) => *sight = Sight::InView,
            None if strangers.len() < MAX_STRANGERS
                && strangers.iter().all(|stranger| stranger.guid != guid) =>
            {
                strangers.push(Stranger { guid, since: now, asked: false });
            }
            _ => {}
        }
    }

    /// There is no use in asking for an object that the server has deleted.
    pub(super) fn stop_asking_for(&mut self, guid: Guid) {
        self.visibility.strangers.retain(|stranger| stranger.guid != guid);
    }

    /// Forgets what the server has forgotten, and asks about what is in doubt.
    pub(super) fn forget_unseen(&mut self, now: f64, out: &mut Outbox) {
        self.look_round();
        let mut ask = |object, asked: &mut bool| {
            if !std::mem::replace(asked, true) {
                out.messages.push(ClientMessage::ForceObjectDescSend { object });
            }
        };
        for object in self.objects.values_mut().filter(|object| object.guid != self.player) {
            if object.reported_position().is_none() {
                // One that is nowhere and nobody's is gone, though ACE may never say so.
                match object.owner().is_some() || object.physics.parent.is_some() {
                    true => object.sight = Sight::InView,
                    false => object.sight.update(false, now),
                }
            } else if let Sight::Doubtful { asked, .. } = &mut object.sight {
                ask(object.guid, asked);
            }
        }
        let strangers = &mut self.visibility.strangers;
        strangers
            .retain(|it| self.objects.get(&it.guid).is_none() && now - it.since < ASKING_INTERVAL);
        for stranger in strangers.iter_mut().filter(|it| now - it.since > DESCRIPTION_DELAY) {
            ask(stranger.guid, &mut stranger.asked);
        }
        self.remove_where(|_, object| match object.sight {
            Sight::InView => false,
            Sight::OutOfView { since } => now - since > SURELY_FORGOTTEN,
            Sight::Doubtful { since, .. } => now - since > ANSWER_LIMIT,
        });
    }

    fn look_round(&mut self) {
        let Visibility { viewpoint: Some(from), moved_at, .. } = &mut self.visibility else {
            return;
        };
        let Some(now) = moved_at.take() else { return };
        for object in self.objects.values_mut().filter(|object| object.guid != self.player) {
            match object.reported_position().map(|at| sees(&self.library, *from, at.cell)) {
                Some(Ok(in_view)) => object.sight.update(in_view, now),
                Some(Err(Pending)) => *moved_at = Some(now),
                None => {}
            }
        }
    }
}

/// A room's record has yet to arrive.
#[derive(PartialEq)]
struct Pending;

/// Whether ACE counts what is in `cell` as in view of a player who enters `from`.
fn sees(library: &Library, from: CellId, cell: CellId) -> Result<bool, Pending> {
    let rings = from.landblock().rings_to(cell.landblock());
    let lists = |room: &Room| rings == 0 && room.visible_rooms.contains(&cell.index());
    if from == cell || library.get::<Room>(from).is_ok_and(|room| lists(&room)) {
        return Ok(true);
    }
    Ok(rings <= 1 && is_open_air(library, from)? && is_open_air(library, cell)?)
}

/// Whether a cell is out of doors, or a room that is seen from there. One that the data files lack
/// counts as such, so that what stands in it is not forgotten too soon.
fn is_open_air(library: &Library, cell: CellId) -> Result<bool, Pending> {
    match library.get::<Room>(cell) {
        _ if cell.is_outdoors() => Ok(true),
        Ok(room) => Ok(room.seen_outside),
        Err(Missing::Pending) => Err(Pending),
        Err(_) => Ok(true),
    }
}
