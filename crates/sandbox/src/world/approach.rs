//! Getting a player within reach of something before they act on it.
//!
//! The server orders one walk and then only polls the positions that the client reports.

use portalspace_base::{Frame, Guid, Position, shortest_turn};
use portalspace_protocol::message::{
    GameEvent, MoveFlags, MoveTo, MovementKind, TurnTo, WeenieError,
};

use super::{MOMENT, World, movement::RUNNING_TURN_SPEED, packs::Transfer, refusal, thing::Place};
use crate::{motion, world_file::Behaviour};

// Durations are in seconds.
const POLL_INTERVAL: f64 = 0.1;
const GIVE_UP: f64 = 15.0;
/// From this far, in metres, the player is told to run.
const RUN_FROM: f32 = 7.5;
pub(super) const USUAL_FLAGS: MoveFlags = MoveFlags::from_bits_retain(0x1_EE0F);
/// Run, and stick on arrival.
pub(super) const CHASE_FLAGS: MoveFlags = MoveFlags::from_bits_retain(0x1_EFFF);
/// The gap at which a chase ends, in metres.
pub(super) const MELEE_GAP: f32 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) target: Guid,
    errand: Errand,
    next_poll: f64,
    deadline: f64,
}

/// What to do on arrival.
#[derive(Clone, Copy)]
pub(super) enum Errand {
    Use,
    /// Use this item on the target.
    Apply(Guid),
    /// Offer the target an oath of allegiance.
    Swear,
    /// Move an item to or from the target.
    Move(Transfer),
    Give {
        item: Guid,
        amount: i32,
    },
    Trade,
}

impl World {
    pub(super) fn begin_use(&mut self, who: Guid, target: Guid) -> Option<()> {
        self.cancel_walk(who);
        let carried = self.has(who, target);
        if self.is_busy(who) {
            self.use_done(who, WeenieError::TOO_BUSY)
        } else if carried && self.is_on_table(who, target) {
            self.use_done(who, refusal::BEING_TRADED)
        } else if self.held_book(who, target).is_some() {
            self.open_book(who, target)
        } else if carried {
            self.eat(who, target)
        } else if target != who && self.knows(who, target) {
            self.approach(who, target, Errand::Use)
        } else {
            self.use_done(who, WeenieError::NONE)
        }
    }

    pub(super) fn knows(&self, who: Guid, guid: Guid) -> bool {
        self.players.get(&who).is_some_and(|player| player.known.contains_key(&guid))
    }

    pub(super) fn use_done(&mut self, who: Guid, error: WeenieError) -> Option<()> {
        self.event(who, GameEvent::UseDone { error })
    }

    pub(super) fn approach(&mut self, who: Guid, target: Guid, errand: Errand) -> Option<()> {
        self.cancel_walk(who);
        if self.in_reach(who, target)? {
            if let Errand::Move(_) = errand {
                return self.arrive(who, target, errand);
            }
            // It does not wait for the client to turn, and nothing cancels it now.
            let turn = self.turn_to(who, target)?;
            return self.after_for(who, turn, move |world| world.arrive(who, target, errand));
        }
        let mut to = move_to(self.position(target)?, USUAL_FLAGS, self.reach(target)?);
        if self.offset(who, target)?.length() >= RUN_FROM {
            to.flags |= MoveFlags::CAN_CHARGE;
            to.run_rate = self.run_rate(who);
        }
        let (next_poll, deadline) = (self.now + POLL_INTERVAL, self.now + GIVE_UP);
        self.players.get_mut(&who)?.walk = Some(Walk { target, errand, next_poll, deadline });
        match self.kind(target)?.behaviour {
            Behaviour::Portal { .. } => self.order(who, MovementKind::MoveToPosition(to)),
            _ => self.order(who, MovementKind::MoveToObject { target, to }),
        }
    }

    /// The widest gap from which `target` can be used, in metres.
    pub(super) fn reach(&self, target: Guid) -> Option<f32> {
        let kind = &self.things.get(&target)?.kind;
        Some(if let Behaviour::Portal { .. } = kind.behaviour { 0.0 } else { kind.use_radius() })
    }

    pub(super) fn in_reach(&self, who: Guid, target: Guid) -> Option<bool> {
        Some(self.gap(who, target)? <= self.reach(target)?)
    }

    pub(super) fn tick_walk(&mut self, who: Guid) -> Option<()> {
        let now = self.now;
        let walk =
            self.players.get_mut(&who)?.walk.as_mut().filter(|walk| now >= walk.next_poll)?;
        walk.next_poll = now + POLL_INTERVAL;
        let walk = *walk;
        let reached = self.in_reach(who, walk.target).filter(|_| now < walk.deadline);
        if reached != Some(false) {
            self.players.get_mut(&who)?.walk = None;
        }
        match reached {
            Some(true) => self.arrive(who, walk.target, walk.errand),
            Some(false) => None,
            // No motion tells the client to stop.
            None => self.event(who, walk.errand.abandoned()),
        }
    }

    /// The client hears of it only at the next poll: after any new order that replaces it.
    pub(super) fn cancel_walk(&mut self, who: Guid) -> Option<()> {
        let walk = self.players.get_mut(&who)?.walk.take()?;
        let delay = (walk.next_poll - self.now).max(MOMENT);
        self.after_for(who, delay, move |world| world.event(who, walk.errand.abandoned()))
    }

    fn arrive(&mut self, who: Guid, target: Guid, errand: Errand) -> Option<()> {
        if !self.players.get(&who)?.can_act() || self.position(target).is_none() {
            return self.event(who, errand.abandoned());
        }
        match errand {
            Errand::Use => self.activate(who, target),
            Errand::Swear => self.offer_oath(who, target),
            Errand::Apply(tool) => self.use_on(who, tool, target),
            Errand::Move(transfer) => {
                self.stoop(who, transfer.item, move |w| w.complete_transfer(who, transfer))
            }
            Errand::Give { item, amount } => self.give(who, target, item, amount),
            Errand::Trade => self.open_trade(who, target),
        }
    }

    /// Orders a thing to face another, and gives the time that the turn should take.
    pub(super) fn turn_to(&mut self, guid: Guid, target: Guid) -> Option<f64> {
        let (offset, position) = (self.offset(guid, target)?, self.position(guid)?);
        let heading = offset.x.atan2(offset.y).to_degrees();
        let angle = shortest_turn(heading - position.frame.heading()).abs();
        let thing = self.things.get_mut(&guid)?;
        let frame = Frame::facing(position.frame.origin, heading);
        thing.place = Place::World(Position { frame, ..position });
        let hurry = if guid.is_player() { RUNNING_TURN_SPEED } else { 1.0 };
        let speed = motion::turn_speed(&self.library, thing.kind.motion_table).map(|s| s * hurry);
        let turn = TurnTo { flags: USUAL_FLAGS, speed: 1.0, heading: 0.0 };
        self.order(guid, MovementKind::TurnToObject { target, heading: 0.0, turn });
        Some(speed.map_or(0.0, |speed| f64::from(angle.to_radians() / speed)).max(MOMENT))
    }
}

impl Errand {
    /// What the client is told when it comes to nothing.
    fn abandoned(self) -> GameEvent {
        match self {
            Self::Swear => GameEvent::WeenieError { error: WeenieError::ACTION_CANCELLED },
            Self::Use | Self::Apply(_) => GameEvent::UseDone { error: WeenieError::NONE },
            Self::Trade => GameEvent::WeenieError { error: refusal::TOO_FAR_TO_TRADE },
            Self::Move(Transfer { item, .. }) | Self::Give { item, .. } => {
                GameEvent::InventoryServerSaveFailed { item, error: WeenieError::ACTION_CANCELLED }
            }
        }
    }
}

/// An order to go within `distance` of a place, with ACE's usual figures and a run rate of 0.
pub(super) fn move_to(goal: Position, flags: MoveFlags, distance: f32) -> MoveTo {
    MoveTo {
        cell: goal.cell,
        point: goal.frame.origin,
        flags,
        distance,
        fail_distance: f32::MAX,
        speed: 1.0,
        walk_run_threshold: 2.0 * RUN_FROM,
        ..MoveTo::default()
    }
}
