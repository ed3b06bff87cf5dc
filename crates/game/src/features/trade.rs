//! Secure trade. Several changes void an acceptance on the server with no word of that.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent};
use serde::Serialize;
use ts_rs::TS;

use super::Refusal;
use crate::{Item, Object, Panel, context::Context};

const NOT_TRADING: &str = "You are not trading";
const OWN_SIDE: u32 = 1;
/// More than a player can carry.
const MAX_OFFER: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "Trade")]
pub struct TradeView {
    pub partner: Guid,
    pub name: String,
    pub own: Offer,
    pub theirs: Offer,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Offer {
    pub items: Vec<Item>,
    /// The player on this side has accepted the trade as it stands.
    pub accepted: bool,
}

#[derive(Default)]
pub(crate) struct Trade(Option<OpenTrade>);

struct OpenTrade {
    partner: Guid,
    initiator: Guid,
    /// The player's and the partner's, like `accepted`.
    sides: [Vec<Guid>; 2],
    accepted: [bool; 2],
}

impl Trade {
    pub(crate) fn view(&self, cx: &Context) -> Option<TradeView> {
        let open = self.0.as_ref()?;
        let [own, mut theirs] = [0, 1].map(|side| Offer {
            items: Item::listed(&open.sides[side], cx),
            accepted: open.accepted[side],
        });
        for pack in theirs.items.iter_mut().filter(|item| item.holds.is_some()) {
            (pack.name, pack.holds) = (format!("{} (contents unknown)", pack.name), None);
        }
        let name = cx.world.get(open.partner).map_or("somebody", |it| it.name()).to_owned();
        Some(TradeView { partner: open.partner, name, own, theirs })
    }

    /// `None` unless a trade is open.
    pub(crate) fn partner(&self) -> Option<Guid> {
        self.0.as_ref().map(|open| open.partner)
    }

    /// Whether either side has offered the item.
    pub(crate) fn lists(&self, item: Guid) -> bool {
        self.0.iter().flat_map(|open| &open.sides).any(|side| side.contains(&item))
    }

    /// A pack that holds anything is offered as its contents, since the partner cannot see into it.
    pub(crate) fn offer(&mut self, item: Guid, cx: &mut Context) -> Result<(), Refusal> {
        let open = self.0.as_mut().ok_or(NOT_TRADING)?;
        let mut items: Vec<_> = cx.world.row(item, false).into_iter().map(Object::guid).collect();
        if items.is_empty() {
            items.push(item);
        }
        items.retain(|item| !open.sides[0].contains(item));
        for (place, item) in (open.sides[0].len() as u32..).zip(items) {
            // ACE voids both acceptances even if it then refuses the item.
            open.accepted = [false; 2];
            cx.send(Action::AddToTrade { item, place });
        }
        Ok(())
    }

    /// ACE lets what is on offer change after the partner has accepted it.
    pub(crate) fn forbid_change(&self, item: Guid, cx: &Context) -> Result<(), Refusal> {
        match cx.world.get(item).filter(|_| self.lists(item)) {
            Some(it) => Err(format!("You cannot change {} during the trade", it.the_name())),
            None => Ok(()),
        }
    }

    pub(crate) fn accept(&self, cx: &mut Context) -> Result<(), Refusal> {
        let &OpenTrade { partner, initiator, accepted: [_, theirs], sides: [_, ref offered] } =
            self.0.as_ref().ok_or(NOT_TRADING)?;
        let began_it = initiator == cx.world.player;
        let acceptance = Action::AcceptTrade {
            partner,
            stamp: 0.0,
            status: 0,
            initiator,
            initiator_accepts: began_it || theirs,
            partner_accepts: !began_it || theirs,
        };
        let mut offered = offered.iter().filter_map(|&guid| cx.world.get(guid));
        match offered.find(|it| it.is_pack()).map(Object::the_name) {
            Some(pack) => cx.confirm(
                format!("You cannot see what is in {pack}, and it may be empty. Accept the trade?"),
                acceptance,
            ),
            None => cx.send(acceptance),
        }
        Ok(())
    }

    pub(crate) fn decline(&self, cx: &mut Context) -> Result<(), Refusal> {
        self.0.as_ref().map(|_| cx.send(Action::DeclineTrade)).ok_or(NOT_TRADING.into())
    }

    /// Empties both sides.
    pub(crate) fn reset(&self, cx: &mut Context) -> Result<(), Refusal> {
        self.0.as_ref().map(|_| cx.send(Action::ResetTrade)).ok_or(NOT_TRADING.into())
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        let player = cx.world.player;
        match (event, &mut self.0) {
            // To the one who is asked, ACE names the asker twice.
            (&GameEvent::RegisterTrade { initiator, partner, .. }, _) => {
                self.end(cx);
                let partner = if initiator == player { partner } else { initiator };
                let (sides, accepted) = Default::default();
                self.0 = Some(OpenTrade { partner, initiator, sides, accepted });
                cx.panels.open(Panel::Inventory);
                cx.panels.open(Panel::Trade);
            }
            (&GameEvent::AddToTrade { item, side, .. }, Some(open)) => {
                // A question about accepting was about the trade as it stood.
                cx.questions.withdraw_own();
                open.accepted = [false; 2];
                let items = &mut open.sides[usize::from(side != OWN_SIDE)];
                if !items.contains(&item) && items.len() < MAX_OFFER {
                    items.push(item);
                }
            }
            (&GameEvent::AcceptTrade { player: who }, Some(open)) => {
                open.accepted[usize::from(who != player)] = true
            }
            (&GameEvent::DeclineTrade { player: who }, Some(open)) => {
                open.accepted[usize::from(who != player)] = false
            }
            // Despite its name, the second also empties both sides on ACE.
            (GameEvent::ResetTrade { .. } | GameEvent::ClearTradeAcceptance, Some(open)) => {
                open.clear(cx)
            }
            (GameEvent::CloseTrade { .. }, _) => {
                self.end(cx);
                cx.panels.close(Panel::Trade);
            }
            _ => {}
        }
    }

    pub(crate) fn update(&mut self, cx: &mut Context) {
        if self.0.is_some() && !cx.panels.is_open(Panel::Trade) {
            cx.send(Action::CloseTradeNegotiations);
            self.end(cx);
        }
        // What is picked up, bought or given can still land in a pack that is on offer.
        let is_filled = |&item: &Guid| !cx.world.row(item, false).is_empty();
        if let Some(open) = self.0.as_mut().filter(|open| open.sides[0].iter().any(is_filled)) {
            open.clear(cx);
            cx.send(Action::ResetTrade);
            cx.out.toast("Something went into a pack that was on offer, so the trade is cleared");
        }
    }

    fn end(&mut self, cx: &mut Context) {
        if let Some(mut open) = self.0.take() {
            open.clear(cx);
        }
    }
}

impl OpenTrade {
    fn clear(&mut self, cx: &mut Context) {
        self.accepted = [false; 2];
        let [_, theirs] = std::mem::take(&mut self.sides);
        cx.questions.withdraw_own();
        cx.world.forget_shown(theirs);
    }
}
