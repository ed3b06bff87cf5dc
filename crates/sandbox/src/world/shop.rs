//! Vendors. A vendor holds one of each of its own goods, and after those what it has bought.

use std::{collections::BTreeSet, sync::Arc};

use portalspace_base::Guid;
use portalspace_protocol::message::{self, GameEvent, ItemAmount, ItemType, ShopItem, WeenieError};

use super::{World, announce::Sound, refusal, thing::Place};
use crate::world_file::{Behaviour, Kind, Shop};

/// How many bought items a vendor keeps for resale.
const SHELF: usize = 24;
/// More than all of a player's packs hold.
const MOST_STACKS: usize = 1024;

impl World {
    /// A refusal names the player, and has no words unless there was no room.
    pub(super) fn buy(&mut self, who: Guid, vendor: Guid, wanted: &[ItemAmount]) -> Option<()> {
        let trading = self.players.get(&who)?.table.is_some();
        if trading || self.purchase(who, vendor, wanted).is_none() {
            self.item_failed(who, who, WeenieError::NONE);
        }
        self.use_done(who, if trading { refusal::MID_TRADE } else { WeenieError::NONE })
    }

    pub(super) fn sell(&mut self, who: Guid, vendor: Guid, offered: &[ItemAmount]) -> Option<()> {
        if self.sale(who, vendor, offered).is_none() {
            self.item_failed(who, who, WeenieError::NONE);
        }
        self.use_done(who, WeenieError::NONE)
    }

    fn purchase(&mut self, who: Guid, vendor: Guid, wanted: &[ItemAmount]) -> Option<()> {
        let (shop, shelf) = (self.terms(vendor)?, self.things.get(&vendor)?.contents.clone());
        let (mut made, mut resold) = (Vec::new(), BTreeSet::new());
        for &ItemAmount { item, amount } in wanted.iter().filter(|it| it.amount > 0) {
            match shelf.iter().position(|&good| good == item) {
                Some(at) if at < shop.goods.len() => {
                    let most = MOST_STACKS.saturating_sub(made.len());
                    made.extend(self.make_stacks(&self.kind(item)?, amount.unsigned_abs(), most));
                }
                Some(_) => _ = resold.insert(item),
                None => {}
            }
        }
        let all: Vec<Guid> = made.iter().copied().chain(resold).collect();
        let asked = |item: &Guid| {
            let value = self.things.get(item).map_or(0, |thing| thing.value());
            (f64::from(shop.asks * value as f32) - 0.1).ceil().max(1.0)
        };
        let price = all.iter().map(asked).sum::<f64>() as u32;
        let (purse, roomy) = (self.purse(who, &shop), self.has_room_for(who, &all));
        if !roomy {
            self.hint(who, "You have no room for that.".into());
        }
        if !roomy || all.is_empty() || purse.iter().map(|it| it.1).sum::<u32>() < price {
            made.into_iter().for_each(|item| _ = self.destroy(item));
            return None;
        }
        let mut owed = price;
        for (stack, count) in purse {
            let part = count.min(owed);
            if part > 0 {
                self.resize(who, stack, -(part as i32));
                self.send_load(who);
            }
            owed -= part;
        }
        all.into_iter().for_each(|item| _ = self.receive(who, item));
        self.sound(who, Sound::PickUp);
        self.show_goods(who, vendor, price);
        Some(())
    }

    /// Like ACE, it takes a whole stack whatever amount is named, and resells only what does not stack.
    fn sale(&mut self, who: Guid, vendor: Guid, offered: &[ItemAmount]) -> Option<()> {
        let shop = self.terms(vendor)?;
        let money = self.file.kinds.values().find(|it| it.behaviour.is_money())?.clone();
        let (mut sold, mut payment) = (Vec::new(), 0.0);
        for item in offered.iter().map(|it| it.item).collect::<BTreeSet<_>>() {
            let Some(thing) = self.things.get(&item).filter(|_| self.has(who, item)) else {
                continue;
            };
            let unwanted = thing.kind.behaviour.is_money() || thing.value() == 0;
            if unwanted || !thing.contents.is_empty() || self.is_on_table(who, item) {
                self.hint(who, format!("The {} cannot be sold.", thing.name));
            } else {
                payment += (f64::from(shop.pays * thing.value() as f32) + 0.1).floor().max(1.0);
                sold.push(item);
            }
        }
        let coins = self.make_stacks(&money, payment as u32, MOST_STACKS);
        if sold.is_empty() || !self.has_room_for(who, &coins) {
            coins.into_iter().for_each(|stack| _ = self.destroy(stack));
            return None;
        }
        for item in sold {
            self.withdraw(who, item);
            self.confirm_inside(who, item, vendor, 0);
            match self.kind(item)?.stack_limit() {
                1 => self.relocate(item, Place::Inside(vendor)),
                _ => self.destroy(item),
            };
        }
        let bought = self.things.get(&vendor)?.contents.get(shop.goods.len()..)?.to_vec();
        bought.into_iter().rev().skip(SHELF).for_each(|oldest| _ = self.destroy(oldest));
        self.show_goods(who, vendor, 0);
        coins.into_iter().for_each(|stack| _ = self.receive(who, stack));
        self.sound(who, Sound::PickUp);
        Some(())
    }

    /// ACE counts what has just been `spent` as still held.
    pub(super) fn show_goods(&mut self, who: Guid, vendor: Guid, spent: u32) -> Option<()> {
        let shop = self.terms(vendor)?;
        let shelf = self.things.get(&vendor)?.contents.iter().enumerate();
        let items = shelf.filter_map(|(at, &item)| {
            let stock = if at < shop.goods.len() { -1 } else { 1 };
            Some(ShopItem { stock, item, info: self.describe(item)?.info })
        });
        let mut terms = message::Shop {
            vendor,
            item_types: ItemType::all() - ItemType::MONEY,
            max_value: 1_000_000,
            deals_in_magic: true,
            buy_rate: shop.pays,
            sell_rate: shop.asks,
            items: items.collect(),
            ..message::Shop::default()
        };
        if let Some(token) = shop.currency.as_ref().and_then(|key| self.file.kinds.get(key)) {
            (terms.currency, terms.currency_name) = (self.class_of(token), token.name.clone());
            terms.currency_held = self.purse(who, &shop).iter().map(|it| it.1).sum::<u32>() + spent;
        }
        self.event(who, GameEvent::ApproachVendor(terms));
        self.turn_to(vendor, who).map(drop)
    }

    fn terms(&self, vendor: Guid) -> Option<Shop> {
        match &self.things.get(&vendor)?.kind.behaviour {
            Behaviour::Npc { shop, .. } => shop.clone(),
            _ => None,
        }
    }

    /// The stacks that a player can pay with, and their sizes.
    fn purse(&self, who: Guid, shop: &Shop) -> Vec<(Guid, u32)> {
        let token = shop.currency.as_ref().and_then(|key| self.file.kinds.get(key));
        let stacks = self.possessions(who).into_iter().filter_map(|item| {
            let thing = self.things.get(&item).filter(|it| it.place != Place::WornBy(who))?;
            let valid =
                token.map_or(thing.kind.behaviour.is_money(), |it| Arc::ptr_eq(it, &thing.kind));
            valid.then_some((item, thing.count.into()))
        });
        stacks.collect()
    }

    fn make_stacks(&mut self, kind: &Arc<Kind>, amount: u32, most: usize) -> Vec<Guid> {
        let full = u32::from(kind.stack_limit());
        let sizes = (0..amount).step_by(full as usize).map(|done| (amount - done).min(full));
        let make = |size| {
            let stack = self.make(kind.clone(), None);
            self.things.entry(stack).and_modify(|thing| thing.count = size as u16);
            stack
        };
        sizes.take(most).map(make).collect()
    }
}
