//! Which request moves an item to a place: putting, splitting, merging, dropping and giving.

use portalspace_base::Guid;
use portalspace_protocol::message::Action;

use super::Inventory;
use crate::{
    Class, Object,
    context::Context,
    features::{
        Refusal,
        activity::{Activity, Request},
        trade::Trade,
    },
    names::capitalised,
};

pub(super) const GONE: &str = "That is gone";

/// Some or all of an item.
#[derive(Clone, Copy)]
pub(crate) struct Lot {
    pub(crate) item: Guid,
    pub(crate) amount: u16,
    pub(crate) is_whole: bool,
}

impl Lot {
    pub(crate) fn of(object: &Object, amount: Option<u16>) -> Self {
        let all = object.stack_size().max(1);
        let amount = amount.unwrap_or(all).min(all);
        Self { item: object.guid, amount, is_whole: amount == all }
    }
}

impl Inventory {
    /// Adds the lot to a stack that has room for it, or else puts it in a pack that has.
    pub(crate) fn pick_up(
        &self,
        lot: Lot,
        trade: &Trade,
        activity: &mut Activity,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let object = cx.world.get(lot.item).ok_or(GONE)?;
        let stack = cx.world.objects().find(|stack| {
            stack.room_for(object) >= lot.amount
                && cx.world.is_carried(stack.guid)
                && !trade.lists(stack.guid)
        });
        match stack.map(Object::guid) {
            Some(to) => merge(lot, to, activity, cx),
            None if lot.is_whole => self.put_away(&[lot.item], activity, cx)?,
            None => self.put(lot, self.pack_for(object, &[], cx)?, None, activity, cx)?,
        }
        Ok(())
    }

    /// Puts each item first in a pack with room, or moves none if they do not all fit. ACE takes an
    /// item off before it finds the named pack full, and then puts it elsewhere without a word.
    pub(crate) fn put_away(
        &self,
        items: &[Guid],
        activity: &mut Activity,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let mut plan = Vec::new();
        for &item in items {
            plan.push((item, self.pack_for(cx.world.get(item).ok_or(GONE)?, &plan, cx)?));
        }
        for (item, container) in plan {
            send_move(item, Action::PutItemInContainer { item, container, place: 0 }, activity, cx);
        }
        Ok(())
    }

    /// Merges with a stack, enters a pack, takes an item's place, or is given to a creature.
    pub(crate) fn put_onto(
        &mut self,
        lot: Lot,
        guid: Guid,
        activity: &mut Activity,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let (object, target) = cx.world.get(lot.item).zip(cx.world.get(guid)).ok_or(GONE)?;
        let (room, at_hand) = (target.room_for(object), self.is_at_hand(guid, &cx.world));
        match (target.class(), target.info.container.filter(|_| at_hand)) {
            _ if guid == lot.item => {}
            _ if guid == cx.world.player || Some(guid) == self.container => {
                self.put(lot, guid, None, activity, cx)?
            }
            _ if room > 0 && at_hand => {
                merge(Lot { amount: lot.amount.min(room), ..lot }, guid, activity, cx)
            }
            (_, Some(_)) if target.is_pack() && !object.takes_pack_slot() => {
                self.put(lot, guid, None, activity, cx)?
            }
            (_, Some(container)) => self.put(lot, container, Some(guid), activity, cx)?,
            _ if at_hand => self.wield(lot, None, activity, cx)?,
            _ if !cx.world.is_carried(lot.item) => {
                return Err(format!("Pick up {} first", object.the_name()));
            }
            // A key or a lockpick.
            (Class::Container | Class::Door, _) if !object.usability().target().is_empty() => {
                activity.use_on(lot.item, guid, cx)
            }
            (Class::Container | Class::Corpse, _) => {
                return Err(format!("Open {} first", target.the_name()));
            }
            (Class::Player | Class::Npc | Class::Monster, _) => Self::give(lot, guid, activity, cx),
            _ => Self::drop(lot, activity, cx),
        }
        Ok(())
    }

    /// Puts the lot in the place of `displaced`, or else last.
    pub(crate) fn put(
        &self,
        lot: Lot,
        container: Guid,
        displaced: Option<Guid>,
        activity: &mut Activity,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let (object, holder) = cx.world.get(lot.item).zip(cx.world.get(container)).ok_or(GONE)?;
        let (item, name, of_packs) = (lot.item, object.the_name(), object.takes_pack_slot());
        let is_open = container == cx.world.player
            || Some(container) == self.container
            || holder.is_pack() && self.is_at_hand(container, &cx.world);
        if !is_open || holder.class() == Class::Corpse || holder.capacity(of_packs) == 0 {
            return Err(format!("{} cannot go in there", capitalised(name)));
        }
        holder.objection_to_hanging(object).map_or(Ok(()), Err)?;
        let stays = lot.is_whole && object.info.container == Some(container);
        if !stays && !has_room(container, object, &[], cx) {
            return Err(format!("There is no room there for {name}"));
        }
        let row = cx.world.row(container, of_packs);
        let last = row.len().saturating_sub(stays.into());
        let place = row.iter().position(|it| Some(it.guid) == displaced).unwrap_or(last) as i32;
        let (stack, amount) = (item, lot.amount.into());
        let action = match lot.is_whole {
            true => Action::PutItemInContainer { item, container, place },
            false => Action::StackableSplitToContainer { stack, container, place, amount },
        };
        send_move(item, action, activity, cx);
        Ok(())
    }

    /// Makes a new stack of the chosen amount of the selection, or else of half of it.
    pub(crate) fn split(&self, activity: &mut Activity, cx: &mut Context) -> Result<(), Refusal> {
        let stack = cx.selected().filter(|it| it.stack_size() > 1).ok_or("Select a stack first")?;
        let all = stack.stack_size();
        let amount = cx.selection.amount().filter(|amount| (1..all).contains(amount));
        let lot = Lot::of(stack, amount.or(Some(all / 2)));
        self.put(lot, self.pack_for(stack, &[], cx)?, None, activity, cx)
    }

    pub(crate) fn give(
        Lot { item, amount, .. }: Lot,
        target: Guid,
        activity: &mut Activity,
        cx: &mut Context,
    ) {
        let action = Action::GiveObjectRequest { target, item, amount: amount.into() };
        activity.request(Request::Give { item, target, action }, cx);
    }

    pub(crate) fn drop(
        Lot { item, amount, is_whole }: Lot,
        activity: &mut Activity,
        cx: &mut Context,
    ) {
        let action = match is_whole {
            true => Action::DropItem { item },
            false => Action::StackableSplitTo3D { stack: item, amount: amount.into() },
        };
        activity.halt_and_send(action, cx);
    }

    /// The pack on show, or else any with room. `planned` are items and the packs that they are for.
    fn pack_for(
        &self,
        object: &Object,
        planned: &[(Guid, Guid)],
        cx: &Context,
    ) -> Result<Guid, Refusal> {
        let sides = cx.world.row(cx.world.player, true).into_iter().map(Object::guid);
        ([self.shown_pack(&cx.world), cx.world.player].into_iter().chain(sides))
            .find(|&pack| has_room(pack, object, planned, cx))
            .ok_or_else(|| format!("You have no room for {}", object.the_name()))
    }
}

/// What is not yet the player's may have to be walked to.
pub(super) fn send_move(item: Guid, action: Action, activity: &mut Activity, cx: &mut Context) {
    if cx.world.is_carried(item) {
        cx.send(action);
    } else {
        activity.request(Request::Take { item, action }, cx);
    }
}

fn merge(lot: Lot, to: Guid, activity: &mut Activity, cx: &mut Context) {
    let action = Action::StackableMerge { from: lot.item, to, amount: lot.amount.into() };
    send_move(lot.item, action, activity, cx);
}

/// Counts what is already on its way into `container`, or `planned` to be.
fn has_room(container: Guid, object: &Object, planned: &[(Guid, Guid)], cx: &Context) -> bool {
    let of_packs = object.takes_pack_slot();
    let arriving = cx.requests.arrivals().chain(planned.iter().copied()).filter(|&(item, into)| {
        into == container
            && item != object.guid
            && cx.world.get(item).is_some_and(|it| it.takes_pack_slot() == of_packs)
    });
    let capacity = cx.world.get(container).map_or(0, |it| it.capacity(of_packs));
    cx.world.row(container, of_packs).len() + arriving.count() < capacity
}
