//! Buying and selling. The server sends a vendor's rates, and leaves the prices to the client.

use portalspace_base::Guid;
use portalspace_protocol::message::{self, Action, ItemAmount, ItemType, ObjectFlags};
use serde::Serialize;

use super::{Item, Session, moves::Refusal};
use crate::{Object, Panel};

/// Metres that the player can back away from a vendor. The server never closes a shop.
const BROWSING_ROOM: f32 = 3.0;
/// Every vendor asks this share of a trade note's value, and pays all of it.
const NOTE_RATE: f32 = 1.15;
/// How far the server lets a price stray past a whole number before it rounds the other way.
const LEEWAY: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shop {
    pub vendor: Guid,
    pub name: String,
    /// What goods are paid for with, if not coins. A vendor always pays in coins.
    pub currency: Option<String>,
    /// How much of that the player has.
    pub funds: u32,
    /// With the price of one.
    pub goods: Vec<Priced>,
    /// What the player has listed for sale, with what the vendor will pay.
    pub selling: Vec<Priced>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Priced {
    #[serde(flatten)]
    pub item: Item,
    pub price: u32,
    /// How many can be had, if there is a limit.
    pub stock: Option<u32>,
}

pub(super) struct Visit {
    terms: message::Shop,
    pub(super) selling: Vec<Guid>,
    /// When the list was offered, until the server answers.
    pub(super) offered_at: Option<f64>,
    /// The distance at which the player has left.
    range: f32,
}

impl Session {
    pub fn shop(&self) -> Option<Shop> {
        let Visit { terms, selling, .. } = self.inventory.visit.as_ref()?;
        let goods = terms.items.iter().filter(|good| self.is_for_sale(good.item));
        let goods = goods.filter_map(|good| {
            let item = Item { count: 1, ..self.item(good.item)? };
            Some(Priced { item, price: self.price(good.item, 1)?, stock: limit(good) })
        });
        let selling = selling.iter().filter_map(|&guid| self.world.get(guid)).map(|object| {
            Priced { item: self.view(object), price: payment(terms.buy_rate, object), stock: None }
        });
        Some(Shop {
            vendor: terms.vendor,
            name: self.world.get(terms.vendor)?.name().to_owned(),
            currency: (terms.currency != 0).then(|| terms.currency_name.clone()),
            funds: self.funds(terms),
            goods: goods.collect(),
            selling: selling.collect(),
        })
    }

    /// What the open shop asks for `amount` of one of its goods.
    pub fn price(&self, item: Guid, amount: u16) -> Option<u32> {
        let rate = self.inventory.visit.as_ref()?.terms.sell_rate;
        self.world.get(item).filter(|_| self.is_for_sale(item)).map(|it| cost(rate, it, amount))
    }

    /// Also follows every purchase and sale.
    pub(super) fn enter_shop(&mut self, terms: &message::Shop) {
        let Some(vendor) = self.world.get(terms.vendor) else { return };
        let here = self.world.distance(terms.vendor).unwrap_or(0.0);
        let range = here.max(vendor.use_radius()) + BROWSING_ROOM;
        let same = self.inventory.visit.take_if(|visit| visit.terms.vendor == terms.vendor);
        if same.is_none() {
            self.close(Panel::Vendor);
            self.open(Panel::Inventory);
            self.open(Panel::Vendor);
        }
        self.world.stock(terms);
        let selling = same.map(|visit| visit.selling).unwrap_or_default();
        self.inventory.visit =
            Some(Visit { terms: terms.clone(), selling, offered_at: None, range });
    }

    pub(super) fn leave_shop(&mut self) {
        let goods = self.inventory.visit.take().into_iter().flat_map(|visit| visit.terms.items);
        self.world.forget_shown(goods.map(|good| good.item));
    }

    pub(super) fn tend_shop(&mut self) {
        let Some(mut visit) = self.inventory.visit.take() else { return };
        visit.selling.retain(|&item| self.is_carried(item));
        let near = self.world.distance(visit.terms.vendor).is_some_and(|it| it <= visit.range);
        self.inventory.visit = Some(visit);
        if !near {
            self.close(Panel::Vendor);
        }
    }

    pub(super) fn is_for_sale(&self, item: Guid) -> bool {
        let container = self.world.get(item).and_then(|object| object.info.container);
        self.inventory.visit.as_ref().is_some_and(|visit| container == Some(visit.terms.vendor))
    }

    pub(in crate::session) fn buy(&mut self, item: Guid, amount: u16) {
        match self.purchase(item, amount) {
            Ok(action) => self.deal(action),
            Err(refusal) => self.out.toast(refusal),
        }
    }

    /// ACE gives no reason for refusing a player who cannot pay.
    fn purchase(&self, item: Guid, amount: u16) -> Result<Action, Refusal> {
        let terms = &self.inventory.visit.as_ref().ok_or("You are not at a shop")?.terms;
        let good = terms.items.iter().find(|good| good.item == item);
        let (good, price) = good.zip(self.price(item, amount)).ok_or("That is not for sale")?;
        let funds = self.funds(terms);
        match limit(good) {
            _ if amount == 0 => Err("Choose an amount of at least 1".into()),
            Some(stock) if stock < u32::from(amount) => Err(format!("The shop has only {stock}")),
            _ if funds < price => Err(format!("That costs {price}, and you have {funds}")),
            _ => Ok(Action::Buy {
                vendor: terms.vendor,
                items: vec![ItemAmount { item, amount: amount.into() }],
                currency: Some(terms.currency),
            }),
        }
    }

    pub(super) fn objection_to_selling(&self, object: &Object) -> Option<Refusal> {
        let Some(Visit { terms, .. }) = &self.inventory.visit else {
            return Some("You are not at a shop".into());
        };
        let (name, each) = (object.the_name(), object.value_of_one());
        Some(if !self.is_carried(object.guid) {
            format!("You are not carrying {name}")
        } else if !terms.item_types.intersects(object.info.item_type) {
            format!("This shop does not buy things like {name}")
        } else if object.info.flags.contains(ObjectFlags::RETAINED) {
            format!("You cannot sell {name}: retained")
        } else if object.value() == 0 || each < terms.min_value {
            format!("This shop buys nothing as cheap as {name}")
        } else if each > terms.max_value && object.info.item_type != ItemType::TRADE_NOTE {
            format!("This shop buys nothing as dear as {name}")
        } else if object.is_pack() && !self.world.row(object.guid, false).is_empty() {
            format!("Empty {name} first")
        } else {
            return None;
        })
    }

    pub(super) fn list_for_sale(&mut self, item: Guid) -> Result<(), Refusal> {
        self.world.get(item).and_then(|it| self.objection_to_selling(it)).map_or(Ok(()), Err)?;
        self.withdraw(item);
        self.inventory.visit.iter_mut().for_each(|visit| visit.selling.push(item));
        Ok(())
    }

    /// Each item leaves the list when the server takes it, so a refusal leaves the list as it was.
    pub(super) fn sell(&mut self) {
        let Some(visit) = self.inventory.visit.as_mut().filter(|it| !it.selling.is_empty()) else {
            return self.out.toast("Nothing is listed for sale");
        };
        if visit.offered_at.is_some_and(|at| self.now - at < super::ANSWER_LIMIT) {
            return;
        }
        visit.offered_at = Some(self.now);
        let (vendor, listed) = (visit.terms.vendor, visit.selling.clone());
        let items = (listed.into_iter().filter_map(|item| self.world.get(item)))
            .map(|it| ItemAmount { item: it.guid, amount: it.stack_size().max(1).into() });
        self.deal(Action::Sell { vendor, items: items.collect() });
    }

    fn deal(&mut self, action: Action) {
        self.interaction.expect_answer(self.now);
        self.out.act(action);
    }

    /// After a purchase the vendor's own count is of what the player had before it.
    fn funds(&self, terms: &message::Shop) -> u32 {
        if terms.currency == 0 {
            return self.load().coins;
        }
        let tokens = self.carried().filter(|item| item.info.class == terms.currency);
        tokens.map(|item| u32::from(item.stack_size())).sum()
    }
}

fn limit(good: &message::ShopItem) -> Option<u32> {
    u32::try_from(good.stock).ok().filter(|&stock| stock > 0)
}

/// Goods are made up in full stacks, and each stack's price is rounded up by itself.
fn cost(rate: f32, good: &Object, amount: u16) -> u32 {
    let rate = if good.info.item_type == ItemType::TRADE_NOTE { NOTE_RATE } else { rate };
    let each = good.value_of_one();
    let of_stack = |size: u16| {
        let asked = rate * each.saturating_mul(size.into()) as f32;
        ((f64::from(asked) - LEEWAY).ceil() as u32).max(size.min(1).into())
    };
    let full = good.info.max_stack_size.unwrap_or(1).max(1);
    of_stack(full).saturating_mul((amount / full).into()).saturating_add(of_stack(amount % full))
}

fn payment(rate: f32, item: &Object) -> u32 {
    let rate = if item.info.item_type == ItemType::TRADE_NOTE { 1.0 } else { rate };
    ((f64::from(rate * item.value() as f32) + LEEWAY).floor() as u32).max(1)
}

#[cfg(test)]
mod tests {
    use portalspace_protocol::message::{ObjectDescription, ObjectInfo};

    use super::*;

    fn good(item_type: ItemType, value: i32, max_stack_size: Option<u16>) -> Object {
        let info =
            ObjectInfo { item_type, value: Some(value), max_stack_size, ..Default::default() };
        Object::new(ObjectDescription { info, ..Default::default() })
    }

    #[test]
    fn each_stack_is_rounded_by_itself() {
        assert_eq!(cost(1.5, &good(ItemType::FOOD, 1, None), 5), 10);
        assert_eq!(cost(1.5, &good(ItemType::FOOD, 1, Some(100)), 5), 8);
        assert_eq!(cost(1.5, &good(ItemType::FOOD, 1, Some(3)), 7), 5 + 5 + 2);
        assert_eq!(cost(1.005, &good(ItemType::FOOD, 10, None), 1), 10);
    }

    #[test]
    fn nothing_is_free_and_trade_notes_have_their_own_rates() {
        assert_eq!(cost(2.0, &good(ItemType::MISC, 0, None), 1), 1);
        assert_eq!(payment(0.1, &good(ItemType::MISC, 1, None)), 1);
        let note = good(ItemType::TRADE_NOTE, 250_000, Some(250));
        assert_eq!((cost(2.0, &note, 1), payment(0.5, &note)), (287_500, 250_000));
    }
}
