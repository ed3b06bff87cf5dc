//! What opens and shuts: doors, chests and corpses, and their locks.

use portalspace_base::Guid;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::{GameEvent, PhysicsState, SlotKind, WeenieError};

use super::{World, announce::Sound, refusal};
use crate::{
    motion::USUAL_DURATION,
    world_file::{Behaviour, Lot},
};

/// How far beyond its use radius a player can go before a container shuts, in metres.
const VIEWING_SLACK: f32 = 1.0;
/// A shutting door stays passable while a creature is this near its middle, in metres.
const DOORWAY: f32 = 0.6;

/// The state of a door, chest or corpse.
pub(super) struct Latch {
    pub(super) locked: bool,
    /// Who opened it, while it is open.
    pub(super) opener: Option<Guid>,
    /// The end of its swing.
    still_at: f64,
    /// When it shuts, refills and locks by itself.
    reset_at: Option<f64>,
}

impl Latch {
    pub(super) fn new(locked: bool) -> Self {
        Self { locked, opener: None, still_at: 0.0, reset_at: None }
    }
}

impl World {
    pub(super) fn use_door(&mut self, who: Guid, door: Guid, closes_after: f32) -> Option<()> {
        // A lock holds only against those in front, so that nobody is shut in.
        let frame = self.position(door)?.frame;
        let behind = (frame.rotation.conjugate() * self.offset(door, who)?).y < 0.0;
        let latch = self.latches.get_mut(&door).filter(|latch| self.now >= latch.still_at)?;
        if latch.opener.is_some() {
            return self.swing(door, None);
        }
        if latch.locked && !behind {
            self.hint(who, "The door is locked!".into());
            return self.sound(door, Sound::Locked);
        }
        latch.reset_at = Some(self.now + f64::from(closes_after));
        self.swing(door, Some(who));
        self.set_state(door, self.things.get(&door)?.state | PhysicsState::ETHEREAL)
    }

    /// Opens for `opener`, or shuts.
    fn swing(&mut self, guid: Guid, opener: Option<Guid>) -> Option<()> {
        if matches!(self.kind(guid)?.behaviour, Behaviour::Corpse) {
            return self.latches.get_mut(&guid).map(|latch| latch.opener = opener);
        }
        let command = if opener.is_some() { MotionCommand::ON } else { MotionCommand::OFF };
        let length = self.duration(guid, MotionCommand::ON).unwrap_or(USUAL_DURATION);
        let latch = self.latches.get_mut(&guid)?;
        (latch.opener, latch.still_at) = (opener, self.now + length);
        self.set_pose(guid, MotionCommand::NON_COMBAT, command)
    }

    pub(super) fn use_container(&mut self, who: Guid, container: Guid) -> Option<()> {
        let (latch, name) = (self.latches.get(&container)?, self.name(container)?);
        match latch.opener {
            Some(opener) if opener == who => return self.stop_viewing(who, container),
            Some(_) => {
                return self.hint(who, format!("The {name} is already in use by someone else!"));
            }
            None if latch.locked => {
                self.hint(who, format!("The {name} is locked"));
                return self.sound(container, Sound::Locked);
            }
            None => {}
        }
        if let Some(other) = self.viewed_by(who) {
            self.stop_viewing(who, other);
        }
        self.swing(container, Some(who));
        self.schedule_refill(container);
        self.show_contents(who, container)
    }

    fn schedule_refill(&mut self, chest: Guid) -> Option<()> {
        let Behaviour::Chest { refills_after, .. } = self.kind(chest)?.behaviour else {
            return None;
        };
        self.latches.get_mut(&chest)?.reset_at.get_or_insert(self.now + f64::from(refills_after));
        Some(())
    }

    /// The chest or corpse that a player has open.
    pub(super) fn viewed_by(&self, who: Guid) -> Option<Guid> {
        let is_door =
            |guid| self.kind(guid).is_some_and(|k| matches!(k.behaviour, Behaviour::Door { .. }));
        let mut opened = self.latches.iter().filter(|(_, latch)| latch.opener == Some(who));
        opened.find(|(guid, _)| !is_door(**guid)).map(|(&guid, _)| guid)
    }

    pub(super) fn stop_viewing(&mut self, who: Guid, container: Guid) -> Option<()> {
        self.viewed_by(who).filter(|&viewed| viewed == container)?;
        self.swing(container, None);
        self.event(who, GameEvent::CloseGroundContainer { container });
        self.rot_if_empty(container)
    }

    pub(super) fn tick_latch(&mut self, guid: Guid) -> Option<()> {
        let (kind, latch) = (self.kind(guid)?, self.latches.get(&guid)?);
        let (opener, still) = (latch.opener, self.now >= latch.still_at);
        let is_door = matches!(kind.behaviour, Behaviour::Door { .. });
        if let Some(viewer) = opener.filter(|_| !is_door) {
            if self.gap(viewer, guid).is_none_or(|gap| gap > kind.use_radius() + VIEWING_SLACK) {
                self.stop_viewing(viewer, guid);
                // ACE says so twice to a player on the way to something else.
                self.players.get(&viewer)?.walk?;
                self.event(viewer, GameEvent::CloseGroundContainer { container: guid });
            }
            return None;
        }
        if still && latch.reset_at.is_some_and(|at| self.now >= at) {
            return self.reset(guid);
        }
        let state = self.things.get(&guid)?.state;
        let shut_but_passable = still && opener.is_none() && state.contains(PhysicsState::ETHEREAL);
        let in_doorway =
            |&other: &Guid| self.offset(guid, other).is_some_and(|o| o.length() < DOORWAY);
        if is_door
            && shut_but_passable
            && !self.players.keys().chain(self.monsters.keys()).any(in_doorway)
        {
            self.set_state(guid, state - PhysicsState::ETHEREAL);
        }
        Some(())
    }

    fn reset(&mut self, guid: Guid) -> Option<()> {
        let (kind, latch) = (self.kind(guid)?, self.latches.get_mut(&guid)?);
        (latch.reset_at, latch.locked) = (None, kind.behaviour.lock().is_some());
        if latch.opener.is_some() {
            self.swing(guid, None);
        }
        let Behaviour::Chest { contents, .. } = &kind.behaviour else { return None };
        self.restock(guid, contents)
    }

    /// Replaces a chest's own stock, as far as there is room. What players have put in it stays.
    pub(super) fn restock(&mut self, chest: Guid, stock: &[Lot]) -> Option<()> {
        for item in self.things.get(&chest)?.contents.clone() {
            if self.things.get(&item)?.is_stock {
                self.destroy(item);
            }
        }
        let stored = self.things.get(&chest)?.contents.len();
        self.fill(chest, &stock[..stock.len().min(self.free_places(chest, SlotKind::ITEM))]);
        for item in self.things.get(&chest)?.contents.clone().into_iter().skip(stored) {
            self.things.get_mut(&item)?.is_stock = true;
        }
        Some(())
    }

    /// Tries a key that fits the locks whose word is `opens`.
    pub(super) fn try_key(&mut self, who: Guid, opens: &str, target: Guid) -> Option<()> {
        let (kind, name) = (self.kind(target)?, self.name(target)?);
        let error = match kind.behaviour.lock().zip(self.latches.get_mut(&target)) {
            None => refusal::CANNOT_UNLOCK,
            Some((_, Latch { opener: Some(_), .. })) => refusal::LOCK_IS_OPEN,
            Some((lock, _)) if lock != opens => refusal::WRONG_KEY,
            Some((_, Latch { locked: false, .. })) => refusal::ALREADY_UNLOCKED,
            Some((_, Latch { locked, .. })) => {
                *locked = false;
                self.sound(target, Sound::Unlock);
                self.notice(who, format!("The {name} has been unlocked.\n"));
                WeenieError::NONE
            }
        };
        self.use_done(who, error)
    }
}
