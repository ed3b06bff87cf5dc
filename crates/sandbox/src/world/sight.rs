//! Who knows of what, by ACE's rule.
//!
//! The server tells a client of a thing once, and never that it has gone out of view. After
//! [`MEMORY`] out of view it takes the client to have forgotten the thing: it sends no more about
//! it, not even its deletion, and describes it afresh if it comes back into view. What is in view
//! is worked out only when the player or the thing changes cell.

use portalspace_base::{CellId, Guid, Position};
use portalspace_dat::Room;

use super::{World, thing::Place};

/// How long a client is taken to remember a thing that is out of view, in seconds.
const MEMORY: f64 = 25.0;
/// A client is first told of a thing only within this many metres, measured on the level.
const INTRODUCTION_RANGE: f32 = 112.5;

/// What the server believes of a thing that a client has been told of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    InView,
    OutOfView { forgotten_at: f64 },
}

impl World {
    /// Whether what stands in `there` is in view from `here`.
    fn is_in_view(&self, here: CellId, there: CellId) -> bool {
        let room = |cell: CellId| self.library.get::<Room>(cell).ok();
        let is_open =
            |cell: CellId| cell.is_outdoors() || room(cell).is_some_and(|it| it.seen_outside);
        let is_listed = |room: &Room| {
            room.visible_rooms.iter().any(|&number| here.landblock().cell(number) == there)
        };
        here == there
            || room(here).is_some_and(|room| is_listed(&room))
            || is_open(here) && is_open(there) && self.are_neighbours(here, there)
    }

    /// Whether two cells are in one landblock or, outside dungeons, in two that touch.
    fn are_neighbours(&self, here: CellId, there: CellId) -> bool {
        let (here, there) = (here.landblock(), there.landblock());
        let apart = self.physics.is_dungeon(here) || self.physics.is_dungeon(there);
        here.rings_to(there) <= u8::from(!apart)
    }

    /// Whether a thing stands where ACE would look for it, be it known to the client or not.
    pub(super) fn is_near(&self, who: Guid, guid: Guid) -> bool {
        let places = self.position(who).zip(self.position(guid));
        places.is_some_and(|(here, there)| self.are_neighbours(here.cell, there.cell))
    }

    /// Moves a thing that is in the world. If it changes cell, who has it in view may change, and
    /// so may what it has in view itself.
    pub(super) fn move_thing(&mut self, guid: Guid, to: Position) -> Option<()> {
        let from = self.position(guid)?;
        self.things.get_mut(&guid)?.place = Place::World(to);
        if from.cell == to.cell {
            return None;
        }
        self.show_to_all(guid);
        for object in self.look_around(guid)? {
            self.introduce(guid, object);
        }
        Some(())
    }

    /// Brings what a player has in view up to date, and gives the things that are new to them.
    pub(super) fn look_around(&mut self, who: Guid) -> Option<Vec<Guid>> {
        self.forget_what_is_due(who)?;
        let standing = self.things.iter().filter(|(_, thing)| thing.position().is_some());
        let mut things: Vec<_> = standing.map(|(&guid, _)| guid).collect();
        things.retain(|&guid| self.review(who, guid).is_some());
        Some(things)
    }

    /// Brings every player's view of one thing up to date.
    pub(super) fn show_to_all(&mut self, guid: Guid) {
        for who in self.players.keys().copied().collect::<Vec<_>>() {
            if self.review(who, guid).is_some() {
                self.introduce(who, guid);
            }
        }
    }

    /// Notes whether a player has a thing in view. Gives `Some` if the thing is new to them.
    fn review(&mut self, who: Guid, guid: Guid) -> Option<()> {
        let (here, there, now) = (self.position(who)?, self.position(guid)?, self.now);
        let in_view = self.is_in_view(here.cell, there.cell);
        let known = &mut self.players.get_mut(&who)?.known;
        let before = known.get(&guid).copied();
        let after = match (before, in_view) {
            (None, true) if here.offset_to(&there).truncate().length() <= INTRODUCTION_RANGE => {
                Known::InView
            }
            (Some(Known::InView), false) => Known::OutOfView { forgotten_at: now + MEMORY },
            (Some(Known::OutOfView { forgotten_at }), true) if now < forgotten_at => Known::InView,
            _ => return None,
        };
        known.insert(guid, after);
        before.is_none().then_some(())
    }

    /// Drops whatever a player has had out of view for too long. The client is told nothing.
    pub(super) fn forget_what_is_due(&mut self, who: Guid) -> Option<()> {
        let now = self.now;
        self.players.get_mut(&who)?.known.retain(|_, known| match *known {
            Known::InView => true,
            Known::OutOfView { forgotten_at } => now < forgotten_at,
        });
        Some(())
    }

    /// Describes a thing and what it holds, unless it has left the world since it came into view.
    pub(super) fn introduce(&mut self, who: Guid, guid: Guid) {
        if self.knows(who, guid) {
            for object in [guid].into_iter().chain(self.held_by(guid)) {
                self.send_object(who, object);
            }
        }
    }

    /// Answers ForceObjectDescSend. Like ACE it sends only the object's appearance, which is of no
    /// use to a client that lacks the object.
    pub(crate) fn describe_again(&mut self, who: Guid, object: Guid) -> Option<()> {
        let holder = self.outermost(object);
        let on_show = holder == object
            || self.viewed_by(who) == Some(holder)
            || self.held_by(holder).contains(&object)
            || self.is_on_table(holder, object);
        if holder != who && !(on_show && (self.knows(who, holder) || self.is_near(who, holder))) {
            return None;
        }
        let event = self.appearance_event(object)?;
        self.send(who, &event)
    }

    pub(super) fn forget(&mut self, guid: Guid) {
        self.physics.remove(guid);
        for player in self.players.values_mut() {
            player.known.remove(&guid);
        }
    }

    /// The players who know of `guid`.
    pub(super) fn audience(&self, guid: Guid) -> Vec<Guid> {
        let knowing = self.players.iter().filter(|(_, player)| player.known.contains_key(&guid));
        knowing.map(|(&who, _)| who).collect()
    }
}
