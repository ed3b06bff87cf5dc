//! Secure trade. Several changes void an acceptance on the server with no word of that.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent};
use serde::Serialize;

use super::{Item, Session, moves::Refusal};
use crate::Panel;

const OWN_SIDE: u32 = 1;
/// More than a player can carry.
const MAX_OFFER: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trade {
    pub partner: Guid,
    pub name: String,
    pub own: Offer,
    pub theirs: Offer,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Offer {
    pub items: Vec<Item>,
    /// The player on this side has accepted the trade as it stands.
    pub accepted: bool,
}

pub(super) struct Table {
    partner: Guid,
    initiator: Guid,
    /// The player's and the partner's, like `accepted`.
    sides: [Vec<Guid>; 2],
    accepted: [bool; 2],
}

impl Session {
    pub fn trade(&self) -> Option<Trade> {
        let table = self.inventory.table.as_ref()?;
        let [own, theirs] = [0, 1].map(|side| Offer {
            items: table.sides[side].iter().filter_map(|&item| self.item(item)).collect(),
            accepted: table.accepted[side],
        });
        let name = self.world.get(table.partner).map_or("somebody", |it| it.name()).to_owned();
        Some(Trade { partner: table.partner, name, own, theirs })
    }

    pub(super) fn trade_partner(&self) -> Option<Guid> {
        self.inventory.table.as_ref().map(|table| table.partner)
    }

    pub(super) fn is_trading(&self) -> bool {
        self.inventory.table.is_some()
    }

    pub(super) fn is_offered(&self, item: Guid) -> bool {
        self.inventory.table.iter().flat_map(|table| &table.sides).any(|side| side.contains(&item))
    }

    pub(super) fn offer(&mut self, item: Guid) -> Result<(), Refusal> {
        let table = self.inventory.table.as_mut().ok_or("You are not trading")?;
        if !table.sides[0].contains(&item) {
            // Even if the item is then refused.
            table.accepted = [false; 2];
            let place = table.sides[0].len() as u32;
            self.ask_to_move(item, Action::AddToTrade { item, place });
        }
        Ok(())
    }

    pub(super) fn accept_trade(&mut self) {
        let Some(table) = &self.inventory.table else {
            return self.out.toast("You are not trading");
        };
        let Table { partner, initiator, accepted: [_, theirs], .. } = *table;
        let began_it = initiator == self.player();
        self.out.act(Action::AcceptTrade {
            partner,
            stamp: 0.0,
            status: 0,
            initiator,
            initiator_accepts: began_it || theirs,
            partner_accepts: !began_it || theirs,
        });
    }

    pub(super) fn tell_table(&mut self, action: Action) {
        if self.is_trading() { self.out.act(action) } else { self.out.toast("You are not trading") }
    }

    pub(super) fn leave_table(&mut self) {
        if self.is_trading() {
            self.out.act(Action::CloseTradeNegotiations);
            self.end_trade();
        }
    }

    pub(super) fn hear_trade(&mut self, event: &GameEvent) {
        let player = self.player();
        match (event, &mut self.inventory.table) {
            // To the one who is asked, ACE names the asker twice.
            (&GameEvent::RegisterTrade { initiator, partner, .. }, _) => {
                self.end_trade();
                let partner = if initiator == player { partner } else { initiator };
                let (sides, accepted) = Default::default();
                self.inventory.table = Some(Table { partner, initiator, sides, accepted });
                self.open(Panel::Inventory);
                self.open(Panel::Trade);
            }
            (&GameEvent::AddToTrade { item, side, .. }, Some(table)) => {
                table.accepted = [false; 2];
                let items = &mut table.sides[usize::from(side != OWN_SIDE)];
                if !items.contains(&item) && items.len() < MAX_OFFER {
                    items.push(item);
                }
                self.settle(item, false);
            }
            (&GameEvent::AcceptTrade { player: who }, Some(table)) => {
                table.accepted[usize::from(who != player)] = true
            }
            (&GameEvent::DeclineTrade { player: who }, Some(table)) => {
                table.accepted[usize::from(who != player)] = false
            }
            // Despite its name, the second also empties ACE's table.
            (GameEvent::ResetTrade { .. } | GameEvent::ClearTradeAcceptance, _) => {
                self.clear_table()
            }
            (GameEvent::CloseTrade { .. }, _) => {
                self.end_trade();
                self.close(Panel::Trade);
            }
            _ => {}
        }
    }

    fn clear_table(&mut self) {
        if let Some(table) = &mut self.inventory.table {
            table.accepted = [false; 2];
            let [_, theirs] = std::mem::take(&mut table.sides);
            self.world.forget_shown(theirs);
        }
    }

    fn end_trade(&mut self) {
        self.clear_table();
        self.inventory.table = None;
    }
}
