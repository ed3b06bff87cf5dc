//! Which request moves an item to a place: putting, splitting, merging, dropping and giving.

use portalspace_base::Guid;
use portalspace_protocol::message::Action;

use super::{Destination, Session};
use crate::{Class, Object, names::capitalised, session::interaction::Request};

/// Why not, in words.
pub(super) type Refusal = String;

/// Some or all of an item.
#[derive(Clone, Copy)]
pub(super) struct Lot {
    pub(super) item: Guid,
    pub(super) amount: u16,
    pub(super) is_whole: bool,
}

impl Lot {
    pub(super) fn of(object: &Object, amount: Option<u16>) -> Self {
        let all = object.stack_size().max(1);
        let amount = amount.unwrap_or(all).min(all);
        Self { item: object.guid, amount, is_whole: amount == all }
    }
}

impl Session {
    pub(in crate::session) fn move_item(
        &mut self,
        item: Guid,
        to: Destination,
        amount: Option<u16>,
    ) {
        if let Err(refusal) = self.try_move(item, to, amount) {
            self.out.toast(refusal);
        }
    }

    /// Adds the item to a stack that has room for it, or else puts it in a pack that has.
    pub(in crate::session) fn pick_up(&mut self, item: Guid, amount: Option<u16>) {
        let Some(object) = self.world.get(item) else { return };
        let lot = Lot::of(object, amount);
        let stack = self.objects().find(|stack| {
            stack.room_for(object) >= lot.amount
                && self.is_carried(stack.guid)
                && !self.is_offered(stack.guid)
        });
        match stack.map(Object::guid) {
            Some(to) => self.send_move(item, merging(item, to, lot.amount)),
            None if lot.is_whole => {
                self.put_away(&[item]).unwrap_or_else(|why| self.out.toast(why))
            }
            None => (self.pack_for(object, &[]))
                .and_then(|pack| self.put(lot, pack, None))
                .unwrap_or_else(|why| self.out.toast(why)),
        }
    }

    /// Puts each item first in a pack with room, or moves none if they do not all fit. ACE takes an
    /// item off before it finds the named pack full, and then puts it elsewhere without a word.
    pub(in crate::session) fn put_away(&mut self, items: &[Guid]) -> Result<(), Refusal> {
        let mut plan = Vec::new();
        for &item in items {
            let object = self.world.get(item).ok_or("That is gone")?;
            plan.push((item, self.pack_for(object, &plan)?));
        }
        for (item, container) in plan {
            self.send_move(item, Action::PutItemInContainer { item, container, place: 0 });
        }
        Ok(())
    }

    /// The pack on show, or else any with room. `planned` are items and the packs that they are for.
    fn pack_for(&self, object: &Object, planned: &[(Guid, Guid)]) -> Result<Guid, Refusal> {
        let sides = self.world.row(self.player(), true).into_iter().map(Object::guid);
        ([self.shown_pack(), self.player()].into_iter().chain(sides))
            .find(|&pack| self.has_room(pack, object, planned))
            .ok_or_else(|| format!("You have no room for {}", object.the_name()))
    }

    pub(super) fn take_all(&mut self) {
        let Some(container) = self.container else { return self.out.toast("Nothing is open") };
        let rows = [true, false].map(|of_packs| self.world.row(container, of_packs));
        self.inventory.loot =
            rows.iter().flat_map(|row| row.iter().rev()).map(|it| it.guid).collect();
    }

    /// One at a time, since ACE refuses a second request while the player stoops.
    pub(super) fn take_next(&mut self) {
        if self.inventory.waiting.is_empty()
            && let Some(item) = self.inventory.loot.pop()
            && self.is_in_open_container(item)
        {
            self.pick_up(item, None);
        }
    }

    /// What is not yet the player's may have to be walked to.
    pub(super) fn send_move(&mut self, item: Guid, action: Action) {
        if self.is_carried(item) {
            self.ask_to_move(item, action);
        } else {
            self.request(Request::Take { item, action });
        }
    }

    fn try_move(
        &mut self,
        item: Guid,
        to: Destination,
        amount: Option<u16>,
    ) -> Result<(), Refusal> {
        use Destination as To;
        let object = self.world.get(item).ok_or("That is gone")?;
        let (lot, name) = (Lot::of(object, amount), object.the_name());
        if lot.amount == 0 {
            return Err("Choose an amount of at least 1".into());
        }
        if self.is_for_sale(item) {
            let own = |guid| guid == self.player() || self.is_carried(guid);
            if matches!(to, To::Into(guid) | To::Onto(guid) if own(guid)) {
                self.buy(item, amount.unwrap_or(1));
            }
            return Ok(());
        }
        let carried = self.is_carried(item);
        if !carried && !self.is_loose(object) {
            return Err(format!("You cannot move {name}"));
        }
        match to {
            To::Into(container) => self.put(lot, container, None),
            To::Onto(target) => self.put_onto(lot, target),
            To::Slot(slot) => self.wield(lot, Some(slot)),
            To::Body => self.wield(lot, None),
            _ if !carried => Err(format!("Pick up {name} first")),
            To::Ground => self.let_fall(lot),
            To::Shortcut(index) => self.set_shortcut(index, item),
            // ACE would take the whole stack.
            _ if !lot.is_whole => Err("Split the stack first".into()),
            To::Vendor => self.list_for_sale(item),
            To::Trade => self.offer(item),
            To::Salvage => self.list_for_salvage(item),
        }
    }

    fn put_onto(&mut self, lot: Lot, guid: Guid) -> Result<(), Refusal> {
        let (Some(object), Some(target)) = (self.world.get(lot.item), self.world.get(guid)) else {
            return Err("That is gone".into());
        };
        let (room, at_hand) = (target.room_for(object), self.is_at_hand(guid));
        match (target.class(), target.info.container.filter(|_| at_hand)) {
            _ if guid == lot.item => Ok(()),
            _ if guid == self.player() || Some(guid) == self.container => self.put(lot, guid, None),
            _ if room > 0 && at_hand => {
                self.send_move(lot.item, merging(lot.item, guid, lot.amount.min(room)));
                Ok(())
            }
            (_, Some(_)) if target.is_pack() && !object.takes_pack_slot() => {
                self.put(lot, guid, None)
            }
            (_, Some(container)) => self.put(lot, container, Some(guid)),
            _ if at_hand => self.wield(lot, None),
            _ if !self.is_carried(lot.item) => Err(format!("Pick up {} first", object.the_name())),
            (Class::Container | Class::Corpse, _) => {
                Err(format!("Open {} first", target.the_name()))
            }
            _ if self.trade_partner() == Some(guid) => {
                self.try_move(lot.item, Destination::Trade, Some(lot.amount))
            }
            (Class::Player | Class::Npc | Class::Monster, _) => {
                let (item, amount) = (lot.item, lot.amount.into());
                let action = Action::GiveObjectRequest { target: guid, item, amount };
                self.request(Request::Give { item, target: guid, action });
                Ok(())
            }
            _ => self.let_fall(lot),
        }
    }

    /// In the place of `displaced`, or else last.
    fn put(&mut self, lot: Lot, container: Guid, displaced: Option<Guid>) -> Result<(), Refusal> {
        let (Some(object), Some(holder)) = (self.world.get(lot.item), self.world.get(container))
        else {
            return Err("That is gone".into());
        };
        let (item, name, of_packs) = (lot.item, object.the_name(), object.takes_pack_slot());
        let is_open = container == self.player()
            || Some(container) == self.container
            || holder.is_pack() && self.is_at_hand(container);
        if !is_open || holder.class() == Class::Corpse || holder.capacity(of_packs) == 0 {
            return Err(format!("{} cannot go in there", capitalised(name)));
        }
        let stays = lot.is_whole && object.info.container == Some(container);
        if !stays && !self.has_room(container, object, &[]) {
            return Err(format!("There is no room there for {name}"));
        }
        let row = self.world.row(container, of_packs);
        let last = row.len().saturating_sub(stays.into());
        let place = row.iter().position(|it| Some(it.guid) == displaced).unwrap_or(last) as i32;
        let (stack, amount) = (item, lot.amount.into());
        let action = match lot.is_whole {
            true => Action::PutItemInContainer { item, container, place },
            false => Action::StackableSplitToContainer { stack, container, place, amount },
        };
        self.send_move(item, action);
        Ok(())
    }

    fn let_fall(&mut self, Lot { item, amount, is_whole }: Lot) -> Result<(), Refusal> {
        let action = match is_whole {
            true => Action::DropItem { item },
            false => Action::StackableSplitTo3D { stack: item, amount: amount.into() },
        };
        self.halt();
        self.ask_to_move(item, action);
        Ok(())
    }

    /// Counts what is already on its way there, or `planned` to be.
    fn has_room(&self, container: Guid, object: &Object, planned: &[(Guid, Guid)]) -> bool {
        let of_packs = object.takes_pack_slot();
        let under_way = self.inventory.waiting.iter().filter_map(|it| Some((it.item, it.into?)));
        let arriving = under_way.chain(planned.iter().copied()).filter(|&(item, into)| {
            into == container
                && item != object.guid
                && self.world.get(item).is_some_and(|it| it.takes_pack_slot() == of_packs)
        });
        let capacity = self.world.get(container).map_or(0, |it| it.capacity(of_packs));
        self.world.row(container, of_packs).len() + arriving.count() < capacity
    }
}

fn merging(from: Guid, to: Guid, amount: u16) -> Action {
    Action::StackableMerge { from, to, amount: amount.into() }
}
