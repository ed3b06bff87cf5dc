//! The player's belongings and all that can be done with them.
//!
//! Nothing moves until the server says so. An item is only marked as waiting, so a refusal leaves
//! it where it was.

mod equipment;
mod item;
mod moves;
mod salvage;
mod shop;
mod shortcuts;
mod trade;

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent, ServerMessage, Severity, WeenieError};
use serde::{Deserialize, Serialize};

pub use self::{
    equipment::WornSlot,
    item::{Contents, Item, Load},
    shop::{Priced, Shop},
    trade::{Offer, Trade},
};
use super::Session;
use crate::{Object, Panel, Verb, names::capitalised};

/// All in seconds. After this, an answer is not coming.
const ANSWER_LIMIT: f64 = 20.0;
/// ACE gives its reason in a message of its own, just before the refusal or just after.
const REASON_GAP: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ItemCommand {
    /// What dragging an item does. With no `amount`, a whole stack goes.
    Move {
        item: Guid,
        to: Destination,
        amount: Option<u16>,
    },
    /// Shows a side pack, or with the player's guid the main pack. What is picked up goes there.
    ShowPack(Guid),
    /// How much of the selected stack the verbs move, or with `None` all of it.
    SetAmount(Option<u16>),
    /// Empties the open container into the packs.
    TakeAll,
    UseShortcut(usize),
    ClearShortcut(usize),
    Buy {
        item: Guid,
        amount: u16,
    },
    /// Sells what has been moved to the vendor.
    Sell,
    /// Salvages what has been moved to the salvage tool.
    Salvage,
    /// Takes an item off the list for selling or salvaging.
    Withdraw(Guid),
    AcceptTrade,
    DeclineTrade,
    /// Empties both sides of the trade.
    ResetTrade,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Destination {
    /// The end of a pack or of the open container. The main pack has the player's guid.
    Into(Guid),
    /// Merges with a stack, enters a pack, takes an item's place, or is given to a creature.
    Onto(Guid),
    Slot(WornSlot),
    /// Whichever slot suits it.
    Body,
    Ground,
    Shortcut(usize),
    Vendor,
    Trade,
    Salvage,
}

/// An item that the server has been asked to move.
struct PendingMove {
    item: Guid,
    /// The container in which it will take up a new place.
    into: Option<Guid>,
    since: f64,
}

#[derive(Default)]
pub(super) struct Inventory {
    waiting: Vec<PendingMove>,
    /// What to say of a refusal if the server gives no reason, and when it came.
    refusal: Option<(String, f64)>,
    /// The server's last complaint, and when it came.
    reason: Option<(String, f64)>,
    shown_pack: Option<Guid>,
    /// What is still to be taken from the open container, last first.
    loot: Vec<Guid>,
    swap: Option<equipment::Swap>,
    shortcuts: [Option<Guid>; shortcuts::COUNT],
    visit: Option<shop::Visit>,
    table: Option<trade::Table>,
    bench: Option<salvage::Bench>,
}

impl Session {
    pub(super) fn command_items(&mut self, command: ItemCommand) {
        match command {
            ItemCommand::Move { item, to, amount } => self.move_item(item, to, amount),
            // The main pack's tab stands for the player.
            ItemCommand::ShowPack(pack) if pack == self.player() && self.is_targeting_self() => {
                self.choose(pack)
            }
            ItemCommand::ShowPack(pack) => self.show_pack(pack),
            ItemCommand::SetAmount(amount) => self.amount = amount,
            ItemCommand::TakeAll => self.take_all(),
            ItemCommand::UseShortcut(index) => self.use_shortcut(index),
            ItemCommand::ClearShortcut(index) => self.clear_shortcut(index),
            ItemCommand::Buy { item, amount } => self.buy(item, amount),
            ItemCommand::Sell => self.sell(),
            ItemCommand::Salvage => self.break_down(),
            ItemCommand::Withdraw(item) => self.withdraw(item),
            ItemCommand::AcceptTrade => self.accept_trade(),
            ItemCommand::DeclineTrade => self.tell_table(Action::DeclineTrade),
            ItemCommand::ResetTrade => self.tell_table(Action::ResetTrade),
        }
    }

    /// The verbs of buying, selling, trading and salvaging, and whether the object allows each.
    pub(super) fn dealings(&self, object: &Object) -> [(Verb, bool); 5] {
        let guid = object.guid;
        [
            (Verb::Buy, self.is_for_sale(guid)),
            (Verb::Sell, self.objection_to_selling(object).is_none()),
            (Verb::Trade, guid.is_player() && guid != self.player() && !self.is_trading()),
            (Verb::Offer, self.is_trading() && self.is_carried(guid) && !self.is_offered(guid)),
            (Verb::Salvage, self.objection_to_salvaging(object).is_none()),
        ]
    }

    /// In a shop or on a trade's table.
    pub(super) fn is_on_show(&self, guid: Guid) -> bool {
        self.is_for_sale(guid) || self.is_offered(guid)
    }

    /// Does the uses that are the client's own business, and says whether this was one.
    pub(super) fn use_locally(&mut self, guid: Guid) -> bool {
        match self.world.get(guid).filter(|_| self.is_carried(guid)) {
            Some(object) if object.is_pack() => self.show_pack(guid),
            Some(object) if object.is_salvage_tool() => self.open_bench(guid),
            _ => return false,
        }
        true
    }

    pub(super) fn end_dealing(&mut self, panel: Panel) {
        match panel {
            Panel::Vendor => self.leave_shop(),
            Panel::Trade => self.leave_table(),
            _ => self.inventory.bench = None,
        }
    }

    pub(super) fn hear_inventory(&mut self, message: &ServerMessage) {
        let event = match *message {
            ServerMessage::Event { ref event, .. } => event,
            ServerMessage::SetStackSize { object, .. }
            | ServerMessage::InventoryRemoveObject { object } => return self.settle(object, false),
            _ => return,
        };
        match *event {
            GameEvent::PlayerDescription(ref sheet) => self.adopt_shortcuts(&sheet.options),
            GameEvent::InventoryPutObjInContainer { item, .. }
            | GameEvent::WieldObject { item, .. }
            | GameEvent::InventoryPutObjectIn3D { item } => self.settle(item, false),
            GameEvent::InventoryServerSaveFailed { item, error }
            | GameEvent::TradeFailure { item, error } => self.refused(item, error),
            GameEvent::WeenieError { error } => self.note_error(error, ""),
            GameEvent::UseDone { error } => {
                self.note_error(error, "");
                if let Some(visit) = &mut self.inventory.visit {
                    visit.offered_at = None;
                }
            }
            GameEvent::WeenieErrorWithString { error, ref text } => self.note_error(error, text),
            GameEvent::CommunicationTransientString { ref text } => {
                self.inventory.reason = Some((text.clone(), self.now))
            }
            GameEvent::ApproachVendor(ref shop) => self.enter_shop(shop),
            GameEvent::SalvageOperationsResult { ref results, .. } => self.tell_yield(results),
            _ => self.hear_trade(event),
        }
    }

    pub(super) fn tend_inventory(&mut self) {
        let (now, inventory) = (self.now, &mut self.inventory);
        inventory.waiting.retain(|it| now - it.since < ANSWER_LIMIT);
        if let Some((words, at)) = inventory.refusal.take_if(|(_, at)| now - *at > REASON_GAP) {
            let reason = inventory.reason.take().filter(|(_, given)| at - given < REASON_GAP);
            self.out.toast(reason.map_or(words, |(reason, _)| reason));
        }
        self.finish_swap();
        self.take_next();
        self.tend_shop();
        self.tend_bench();
    }

    /// Sends a request that the server answers by moving `item`, or by refusing to.
    pub(super) fn ask_to_move(&mut self, item: Guid, action: Action) {
        let now_in = self.world.get(item).and_then(|it| it.info.container);
        let into = match action {
            Action::PutItemInContainer { container, .. } if now_in != Some(container) => {
                Some(container)
            }
            Action::StackableSplitToContainer { container, .. } => Some(container),
            _ => None,
        };
        self.inventory.waiting.retain(|it| it.item != item);
        self.inventory.waiting.push(PendingMove { item, into, since: self.now });
        self.out.act(action);
    }

    fn settle(&mut self, item: Guid, refused: bool) {
        self.inventory.waiting.retain(|it| it.item != item);
        self.hear_move(item, refused);
    }

    fn refused(&mut self, named: Guid, error: WeenieError) {
        // A refused merge can name the other stack, and a refused purchase names the player.
        let waiting = || self.inventory.waiting.iter().map(|it| it.item);
        let asked = waiting().find(|&item| item == named).or(waiting().next());
        let item = asked.filter(|_| named != self.player()).unwrap_or(named);
        self.settle(item, true);
        self.inventory.loot.clear();
        self.inventory.swap.take_if(|swap| swap.is_held_up_by(item));
        if error.severity() == Severity::Silent && error != WeenieError::NONE {
            return;
        }
        self.note_error(error, "");
        let words = match self.world.get(item).filter(|_| item != self.player()) {
            Some(object) => format!("{} cannot go there", capitalised(object.the_name())),
            None => "The deal fell through".into(),
        };
        self.inventory.refusal = Some((words, self.now));
    }

    fn note_error(&mut self, error: WeenieError, detail: &str) {
        if error.severity() == Severity::Error {
            self.inventory.reason = Some((error.text(detail), self.now));
        }
    }

    fn withdraw(&mut self, item: Guid) {
        let Inventory { visit, bench, .. } = &mut self.inventory;
        visit.iter_mut().for_each(|visit| visit.selling.retain(|&other| other != item));
        bench.iter_mut().for_each(|bench| bench.items.retain(|&other| other != item));
    }
}
