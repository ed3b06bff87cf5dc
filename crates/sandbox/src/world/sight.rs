//! Who knows of what.

use portalspace_base::{Guid, Position};

use super::World;

/// How long a client is taken to remember a thing that is out of sight, in seconds.
const MEMORY: f64 = 25.0;

impl World {
    /// The same landblock or, outside dungeons, one next to it.
    fn in_sight(&self, from: Position, to: Position) -> bool {
        let (here, there) = (from.cell.landblock(), to.cell.landblock());
        let apart = self.physics.is_dungeon(here) || self.physics.is_dungeon(there);
        here.rings_to(there) <= u8::from(!apart)
    }

    /// Whether a thing stands where ACE would look for it, be it known to the client or not.
    pub(super) fn is_near(&self, who: Guid, guid: Guid) -> bool {
        self.position(who).zip(self.position(guid)).is_some_and(|(a, b)| self.in_sight(a, b))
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

    /// Introduces whatever has come into sight. What is left behind is forgotten without a word.
    pub(super) fn look_around(&mut self, who: Guid) -> Option<()> {
        let (here, now) = (self.position(who)?, self.now);
        let in_world =
            self.things.iter().filter_map(|(&guid, thing)| Some((guid, thing.position()?)));
        let seen: Vec<_> = in_world.filter(|&(_, there)| self.in_sight(here, there)).collect();
        for (guid, _) in seen {
            self.introduce(who, guid);
        }
        self.players.get_mut(&who)?.known.retain(|_, seen| now - *seen <= MEMORY);
        Some(())
    }

    pub(super) fn introduce_to_all(&mut self, guid: Guid) -> Option<()> {
        let there = self.position(guid)?;
        let sees = |who: &Guid| self.position(*who).is_some_and(|here| self.in_sight(here, there));
        for who in self.players.keys().copied().filter(sees).collect::<Vec<_>>() {
            self.introduce(who, guid);
        }
        Some(())
    }

    fn introduce(&mut self, who: Guid, guid: Guid) -> Option<()> {
        if self.players.get_mut(&who)?.known.insert(guid, self.now).is_none() {
            for object in [guid].into_iter().chain(self.held_by(guid)) {
                self.send_object(who, object);
            }
        }
        Some(())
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
