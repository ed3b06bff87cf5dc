//! Secure trade between two players.
//!
//! As in ACE, only the offered item itself is held fast and shown. A pack goes with whatever is in it
//! at the end, and neither that nor a new inscription undoes an acceptance. Keeping a trade honest
//! is the client's duty.

use portalspace_base::Guid;
use portalspace_protocol::message::{CombatMode, GameEvent, ServerMessage};

use super::{World, approach::Errand, refusal, society::option};

/// Between the items leaving and arriving, in seconds.
const ESCROW: f64 = 0.5;
/// Why a trade closed.
const BY_CHOICE: u32 = 1;
const BY_COMBAT: u32 = 2;

/// One player's side.
pub(super) struct Table {
    partner: Guid,
    items: Vec<Guid>,
    accepted: bool,
}

impl World {
    pub(super) fn propose_trade(&mut self, who: Guid, partner: Guid) -> Option<()> {
        if self.is_present(partner) && self.has_option(partner, option::IGNORE_TRADE) {
            return self.complain(who, refusal::IGNORES_TRADES);
        }
        self.check_traders(who, partner)?;
        self.approach(who, partner, Errand::Trade)
    }

    pub(super) fn open_trade(&mut self, who: Guid, other: Guid) -> Option<()> {
        self.check_traders(who, other)?;
        // ACE names the one who asked twice to the other.
        self.event(who, GameEvent::RegisterTrade { initiator: who, partner: other, stamp: 0 });
        self.event(other, GameEvent::RegisterTrade { initiator: who, partner: who, stamp: 0 });
        for (player, partner) in [(who, other), (other, who)] {
            let table = Table { partner, items: Vec::new(), accepted: false };
            self.players.get_mut(&player)?.table = Some(table);
        }
        Some(())
    }

    fn check_traders(&mut self, who: Guid, partner: Guid) -> Option<()> {
        let other =
            self.players.get(&partner).filter(|_| partner != who && self.knows(who, partner));
        let both = [self.players.get(&who)?, other?];
        let error = if both.iter().any(|player| player.table.is_some()) {
            refusal::ALREADY_TRADING
        } else if both.iter().any(|player| player.mode != CombatMode::PEACE) {
            refusal::TRADE_IN_COMBAT
        } else {
            return Some(());
        };
        self.complain(who, error).and(None)
    }

    /// Both acceptances lapse, and neither player is told.
    pub(super) fn add_to_trade(&mut self, who: Guid, item: Guid) -> Option<()> {
        let partner = self.table(who)?.partner;
        (self.table(who)?.accepted, self.table(partner)?.accepted) = (false, false);
        if !self.has(who, item) || self.table(who)?.items.contains(&item) {
            return None;
        }
        self.table(who)?.items.push(item);
        self.event(who, GameEvent::AddToTrade { item, side: 1, place: 0 });
        self.send_object(partner, item);
        self.event(partner, GameEvent::AddToTrade { item, side: 2, place: 0 })
    }

    pub(super) fn answer_trade(&mut self, who: Guid, accepts: bool) -> Option<()> {
        let table = self.table(who)?;
        table.accepted = accepts;
        let (partner, player) = (table.partner, who);
        let answer = if accepts {
            GameEvent::AcceptTrade { player }
        } else {
            GameEvent::DeclineTrade { player }
        };
        self.tell_both(who, partner, &answer);
        (accepts && self.table(partner)?.accepted).then(|| self.exchange(who, partner))?
    }

    pub(super) fn reset_trade(&mut self, player: Guid) -> Option<()> {
        let partner = self.table(player)?.partner;
        self.empty_table(player);
        self.empty_table(partner);
        self.tell_both(player, partner, &GameEvent::ResetTrade { player })
    }

    pub(super) fn close_trade(&mut self, who: Guid) -> Option<()> {
        self.end_trade(who, BY_CHOICE)
    }

    pub(super) fn tick_trade(&mut self, who: Guid) -> Option<()> {
        let partner = self.table(who)?.partner;
        if self.players.get(&who)?.mode != CombatMode::PEACE {
            self.tell_both(
                who,
                partner,
                &GameEvent::WeenieError { error: refusal::TRADE_IN_COMBAT },
            );
            return self.end_trade(who, BY_COMBAT);
        }
        self.players.get(&partner).is_none_or(|it| !it.can_act()).then(|| self.close_trade(who))?
    }

    /// The item itself, or something in it.
    pub(super) fn is_on_table(&self, who: Guid, item: Guid) -> bool {
        let table = self.players.get(&who).and_then(|player| player.table.as_ref());
        table.is_some_and(|table| {
            table.items.contains(&item)
                || self.possessions(item).iter().any(|it| table.items.contains(it))
        })
    }

    /// The player has it, and has not offered it.
    pub(super) fn has_at_hand(&self, who: Guid, item: Guid) -> bool {
        self.has(who, item) && !self.is_on_table(who, item)
    }

    fn exchange(&mut self, who: Guid, partner: Guid) -> Option<()> {
        let sides = [(who, partner), (partner, who)]
            .map(|(from, to)| (from, to, self.empty_table(from).unwrap_or_default()));
        let possible = sides.iter().all(|(from, to, items)| {
            items.iter().all(|&item| self.has(*from, item)) && self.has_room_for(*to, items)
        });
        if !possible {
            let text = "One of you has no room for that trade.".into();
            self.tell_both(who, partner, &GameEvent::CommunicationTransientString { text });
            return self.tell_both(who, partner, &GameEvent::ClearTradeAcceptance);
        }
        for (from, to, items) in sides {
            for &object in &items {
                self.withdraw(from, object);
                let instance = self.things.get(&object)?.sequences.instance;
                self.send(from, &ServerMessage::ObjectDelete { object, instance });
            }
            self.after(ESCROW, move |world| {
                for item in items {
                    world.receive(to, item);
                }
                world.empty_table(to);
                world.complain(to, refusal::TRADE_COMPLETE);
                world.event(to, GameEvent::ResetTrade { player: to })
            });
        }
        Some(())
    }

    fn end_trade(&mut self, who: Guid, reason: u32) -> Option<()> {
        let partner = self.players.get_mut(&who)?.table.take()?.partner;
        self.players
            .entry(partner)
            .and_modify(|other| _ = other.table.take_if(|it| it.partner == who));
        self.tell_both(who, partner, &GameEvent::CloseTrade { reason });
        self.tell_both(who, partner, &GameEvent::WeenieError { error: refusal::TRADE_CLOSED })
    }

    fn table(&mut self, who: Guid) -> Option<&mut Table> {
        self.players.get_mut(&who)?.table.as_mut()
    }

    fn empty_table(&mut self, who: Guid) -> Option<Vec<Guid>> {
        let table = self.table(who)?;
        table.accepted = false;
        Some(std::mem::take(&mut table.items))
    }

    fn tell_both(&mut self, who: Guid, partner: Guid, event: &GameEvent) -> Option<()> {
        self.event(who, event.clone());
        self.event(partner, event.clone())
    }
}
