//! Moving items between packs, chests and the ground; splitting and merging stacks; giving.

use std::sync::Arc;

use portalspace_base::Guid;
use portalspace_protocol::message::{
    ContainedItem, GameEvent, ObjectProperty, ServerMessage, Shortcut, SlotKind, WeenieError,
};

use super::{
    World,
    announce::{Counter, Sound},
    approach::Errand,
    describe::capacities,
    refusal,
    society::option,
    thing::Place,
};
use crate::world_file::Behaviour;

/// In seconds.
const STANCE_CHANGE: f64 = 0.5;
const SHORTCUTS: u32 = 18;

#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) item: Guid,
    to: Target,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    /// With an amount, that many are split off.
    Container {
        container: Guid,
        place: i32,
        amount: Option<i32>,
    },
    Stack {
        stack: Guid,
        amount: i32,
    },
    Body,
}

/// ACE explains most refusals in a line of their own, and gives the refusal itself no code.
enum Objection {
    Words(&'static str),
    Code(WeenieError),
}

/// Requests.
impl World {
    pub(super) fn transfer(&mut self, who: Guid, item: Guid, to: Target) -> Option<()> {
        let transfer = Transfer { item, to };
        match self.check_transfer(who, transfer) {
            Err(objection) => self.object_to(who, item, objection),
            Ok((from, to)) if from != to => {
                self.approach(who, if from == who { to } else { from }, Errand::Move(transfer))
            }
            // ACE first changes to bare hands, and until then the hand is not free.
            Ok(_) if self.is_fighting_with(who, item) => {
                self.after_for(who, STANCE_CHANGE, move |world| {
                    let done = world.complete_transfer(who, transfer);
                    done.or_else(|| world.item_failed(who, item, WeenieError::NONE))
                })
            }
            Ok(_) => self.complete_transfer(who, transfer),
        }
    }

    /// Gives the outermost holders of the item and of its target.
    fn check_transfer(&self, who: Guid, transfer: Transfer) -> Result<(Guid, Guid), Objection> {
        use Objection::{Code, Words};
        let Transfer { item, to: target } = transfer;
        let found = self.things.get(&item).zip(self.source_of(who, item));
        let (thing, from) = found.ok_or(Words("Source item not found!"))?;
        let goal = match target {
            Target::Container { container: goal, .. } | Target::Stack { stack: goal, .. } => goal,
            Target::Body => who,
        };
        let to = self.source_of(who, goal).ok_or(Words("There is nowhere to put that."))?;
        let into_corpse = self.kind(to).is_some_and(|it| matches!(it.behaviour, Behaviour::Corpse));
        let count = i32::from(thing.count);
        match target {
            _ if !thing.kind.behaviour.is_item() => Err(Code(WeenieError::STUCK)),
            _ if self.is_on_table(who, item) => Err(Code(refusal::BEING_TRADED)),
            Target::Stack { stack, .. } if self.is_on_table(who, stack) => {
                Err(Code(refusal::BEING_TRADED))
            }
            _ if into_corpse => Err(Words("Nothing can be put in a corpse.")),
            _ if to != who && self.viewed_by(who) != Some(to) => Err(Code(refusal::SHUT)),
            _ if from != who && to != who && from != to => Err(Words("Pick that up first.")),
            Target::Container { amount: Some(amount), .. } if !(1..count).contains(&amount) => {
                Err(Words("That many cannot be split off."))
            }
            Target::Container { container, amount, .. } => {
                let kind = self.slot_kind(item);
                let is_allowed = match amount {
                    Some(_) => self.free_places(container, kind) > 0,
                    // ACE finds out too late that a player's own pack is full: see `misplace`.
                    None if (from, to) == (who, who) => self.capacity(container, kind) > 0,
                    None => self.fits(item, container),
                };
                is_allowed.then_some((from, to)).ok_or(Words("There is no room for that."))
            }
            Target::Stack { stack, amount } => {
                let alike = |other: &&super::Thing| Arc::ptr_eq(&other.kind, &thing.kind);
                let other = self.things.get(&stack).filter(alike).filter(|_| stack != item);
                let other = other.ok_or(Code(refusal::UNLIKE_STACKS))?;
                let room = i32::from(other.kind.stack_limit()) - i32::from(other.count);
                let fits = (1..=count.min(room)).contains(&amount);
                fits.then_some((from, to)).ok_or(Words("That many cannot be merged."))
            }
            Target::Body => Ok((from, to)),
        }
    }

    fn object_to(&mut self, who: Guid, item: Guid, objection: Objection) -> Option<()> {
        match objection {
            Objection::Code(error) => self.item_failed(who, item, error),
            Objection::Words(words) => {
                self.hint(who, words.into());
                self.item_failed(who, item, WeenieError::NONE)
            }
        }
    }

    /// What a player must go to for something: themselves, their open container, or the thing itself.
    fn source_of(&self, who: Guid, guid: Guid) -> Option<Guid> {
        let top = self.outermost(guid);
        let in_sight = top == guid && self.knows(who, top);
        (top == who || in_sight || self.viewed_by(who) == Some(top)).then_some(top)
    }

    /// Gives the amount if the player may part with that many, and refuses them if not.
    pub(super) fn check_parting(&mut self, who: Guid, item: Guid, amount: i32) -> Option<u16> {
        let count = self.things.get(&item).filter(|_| self.has(who, item)).map(|it| it.count);
        let amount = u16::try_from(amount).ok().filter(|it| (1..=count.unwrap_or(0)).contains(it));
        let traded = self.is_on_table(who, item);
        if amount.is_none() || traded {
            let error = if traded { refusal::BEING_TRADED } else { WeenieError::NONE };
            self.item_failed(who, item, error);
        }
        amount.filter(|_| !traded)
    }

    pub(super) fn begin_giving(
        &mut self,
        who: Guid,
        target: Guid,
        item: Guid,
        amount: i32,
    ) -> Option<()> {
        self.check_parting(who, item, amount)?;
        if target == who || !self.knows(who, target) {
            return self.item_failed(who, item, WeenieError::NONE);
        }
        self.approach(who, target, Errand::Give { item, amount })
    }

    pub(super) fn set_shortcut(
        &mut self,
        who: Guid,
        index: u32,
        new: Option<Shortcut>,
    ) -> Option<()> {
        let shortcuts = self.characters.get_mut(&who)?.options.shortcuts.get_or_insert_default();
        shortcuts.retain(|old| old.index != index);
        shortcuts.extend(new.filter(|_| index < SHORTCUTS));
        Some(())
    }
}

/// Changes.
impl World {
    /// Gives `None` if it is no longer possible.
    pub(super) fn complete_transfer(&mut self, who: Guid, transfer: Transfer) -> Option<()> {
        let (from, to) = self.check_transfer(who, transfer).ok()?;
        let item = transfer.item;
        let moved = match transfer.to {
            Target::Body if from == who => item,
            Target::Body => self.put_in(who, item, who, 0)?,
            Target::Container { container, amount: None, .. } if !self.fits(item, container) => {
                return self.misplace(who, item);
            }
            Target::Container { container, place, amount: None } => {
                self.put_in(who, item, container, place)?
            }
            Target::Container { container, place, amount: Some(amount) } => {
                let part = self.split_off(who, item, amount as u16)?;
                self.insert(part, container, place);
                self.send_object(who, part);
                self.confirm_inside(who, part, container, place);
                part
            }
            Target::Stack { stack, amount } => {
                self.resize(who, item, -amount);
                self.resize(who, stack, amount);
                stack
            }
        };
        if from != to {
            self.send_load(who);
            if to == who {
                self.show_inside(who, moved);
            }
            self.sound(who, if to == who { Sound::PickUp } else { Sound::Drop });
            self.stand_ready(who);
        }
        if from == moved {
            // No ObjectDelete follows.
            let pickup = self.pickup_event(item)?;
            self.broadcast(item, &pickup);
            self.forget(item);
        }
        if let Target::Body = transfer.to {
            self.wield(who, item);
        }
        Some(())
    }

    fn put_in(&mut self, who: Guid, item: Guid, container: Guid, place: i32) -> Option<Guid> {
        let was_worn = self.things.get(&item)?.place == Place::WornBy(who);
        self.vacate(item);
        self.insert(item, container, place);
        if was_worn {
            self.take_off(who, item);
        }
        self.send_link(who, item, ObjectProperty::CONTAINER, container);
        self.confirm_inside(who, item, container, place);
        Some(item)
    }

    /// Deals with a player's item that does not fit the pack that was named. Like ACE, this takes
    /// it off and puts it in the first pack with room without saying which, so the client loses
    /// sight of it until the next login. Counting the room first is the client's duty.
    fn misplace(&mut self, who: Guid, item: Guid) -> Option<()> {
        let was_worn = self.things.get(&item)?.place == Place::WornBy(who);
        self.relocate(item, Place::Nowhere);
        self.insert(item, self.roomy_pack(who, item), 0);
        if was_worn {
            self.take_off(who, item);
        }
        self.hint(who, format!("The {} does not fit in there.", self.name(item)?));
        self.item_failed(who, item, WeenieError::NONE)
    }

    /// The first of a player's packs that has room for an item, or else the main pack.
    fn roomy_pack(&self, who: Guid, item: Guid) -> Guid {
        let mut packs = [who].into_iter().chain(self.row(who, SlotKind::PACK));
        packs.find(|&pack| self.free_places(pack, self.slot_kind(item)) > 0).unwrap_or(who)
    }

    /// Packs and other items are counted apart.
    fn insert(&mut self, item: Guid, container: Guid, place: i32) -> Option<()> {
        self.things.get_mut(&item)?.is_stock = false;
        self.relocate(item, Place::Nowhere);
        let later = self.row(container, self.slot_kind(item)).nth(place.max(0) as usize);
        self.relocate(item, Place::Inside(container));
        let contents = &mut self.things.get_mut(&container)?.contents;
        let at = contents.iter().position(|&other| Some(other) == later)?;
        contents[at..].rotate_right(1);
        Some(())
    }

    /// A new stack that is nowhere yet.
    pub(super) fn split_off(&mut self, who: Guid, stack: Guid, amount: u16) -> Option<Guid> {
        let part = self.make(self.kind(stack)?, None);
        self.things.get_mut(&part)?.count = amount;
        self.resize(who, stack, -i32::from(amount));
        Some(part)
    }

    /// A stack that is left with nothing is destroyed.
    pub(super) fn resize(&mut self, who: Guid, object: Guid, by: i32) -> Option<()> {
        let thing = self.things.get_mut(&object)?;
        // A stack that a player has added to is no longer only the chest's.
        thing.is_stock &= by <= 0;
        thing.count = u16::try_from(i32::from(thing.count) + by).unwrap_or(0);
        let (size, value) = (thing.count.into(), thing.value().unsigned_abs());
        if size == 0 {
            self.send(who, &ServerMessage::InventoryRemoveObject { object });
            self.vacate(object);
            return self.destroy(object);
        }
        let sequence = self.count(object, Counter::Stack)?;
        let message = ServerMessage::SetStackSize { sequence, object, size, value };
        if self.knows(who, object) {
            self.broadcast(object, &message)
        } else {
            self.send(who, &message)
        }
    }

    /// Takes an item from a player, who is told only of what they no longer wear or carry.
    pub(super) fn withdraw(&mut self, who: Guid, item: Guid) -> Option<()> {
        let was_worn = self.things.get(&item)?.place == Place::WornBy(who);
        self.relocate(item, Place::Nowhere);
        if was_worn {
            self.take_off(who, item);
        }
        self.send_load(who)
    }

    /// Uses up a whole item that a player carries or wears.
    pub(super) fn consume(&mut self, who: Guid, object: Guid) -> Option<()> {
        let thing = self.things.get(&object)?;
        if thing.place == Place::WornBy(who) {
            let instance = thing.sequences.instance;
            self.withdraw(who, object);
            self.send(who, &ServerMessage::ObjectDelete { object, instance });
            return self.destroy(object);
        }
        self.resize(who, object, -i32::from(thing.count));
        self.send_load(who)
    }

    /// Puts an item that a player's client does not know in the first pack with room.
    pub(super) fn receive(&mut self, who: Guid, item: Guid) -> Option<()> {
        let container = self.roomy_pack(who, item);
        self.insert(item, container, 0);
        self.send_object(who, item);
        self.show_inside(who, item);
        self.confirm_inside(who, item, container, 0);
        self.send_load(who)
    }

    pub(super) fn give(&mut self, who: Guid, target: Guid, item: Guid, amount: i32) -> Option<()> {
        let amount = self.check_parting(who, item, amount)?;
        let (kind, name) = (self.kind(item)?, self.name(target)?);
        let thanks = match &self.kind(target)?.behaviour {
            Behaviour::Npc { thanks, .. } => thanks.iter().find_map(|(key, line)| {
                self.file.kinds.get(key).filter(|it| Arc::ptr_eq(it, &kind)).map(|_| line.clone())
            }),
            _ => None,
        };
        if target.is_player() && !self.has_option(target, option::ACCEPT_GIFTS) {
            self.complain_of(who, refusal::NO_GIFTS, name);
            self.item_failed(who, item, WeenieError::NONE);
            let text = format!("{} tries to give you the {}.", self.name(who)?, kind.name);
            return self.notice(target, text);
        }
        if thanks.is_none() && !(target.is_player() && self.has_room_for(target, &[item])) {
            let error = if target.is_player() { refusal::OVERLOADED } else { refusal::NO_GIFTS };
            self.item_failed(who, item, WeenieError::NONE);
            return self.complain_of(who, error, name);
        }
        let gift = if amount < self.things.get(&item)?.count {
            let part = self.split_off(who, item, amount)?;
            self.send_load(who);
            part
        } else {
            self.withdraw(who, item);
            self.send(who, &ServerMessage::InventoryRemoveObject { object: item });
            self.confirm_inside(who, item, target, 0);
            item
        };
        let what = if amount > 1 { format!("{amount} {}", kind.name) } else { kind.name.clone() };
        self.notice(who, format!("You give {name} {what}."));
        if let Some(line) = thanks {
            self.destroy(gift);
            return self.tell(target, who, line);
        }
        self.receive(target, gift);
        self.notice(target, format!("{} gives you {what}.", self.name(who)?))
    }
}

/// Reports and queries.
impl World {
    pub(super) fn confirm_inside(
        &mut self,
        who: Guid,
        item: Guid,
        container: Guid,
        place: i32,
    ) -> Option<()> {
        let kind = self.slot_kind(item);
        self.event(who, GameEvent::InventoryPutObjInContainer { item, container, place, kind })
    }

    /// Tells a player what a pack holds.
    pub(super) fn show_inside(&mut self, who: Guid, pack: Guid) -> Option<()> {
        (self.slot_kind(pack) == SlotKind::PACK).then(|| self.show_contents(who, pack))?
    }

    pub(super) fn show_contents(&mut self, who: Guid, container: Guid) -> Option<()> {
        let contents = self.things.get(&container)?.contents.clone();
        let listed = |&item: &Guid| ContainedItem { item, kind: self.slot_kind(item) };
        let items = contents.iter().map(listed).collect();
        self.event(who, GameEvent::ViewContents { container, items });
        contents.into_iter().try_for_each(|item| self.send_object(who, item))
    }

    pub(super) fn slot_kind(&self, item: Guid) -> SlotKind {
        match self.things.get(&item).map(|thing| &thing.kind.behaviour) {
            Some(Behaviour::Pack { .. }) => SlotKind::PACK,
            _ => SlotKind::ITEM,
        }
    }

    pub(super) fn outermost(&self, guid: Guid) -> Guid {
        let holders = std::iter::successors(Some(guid), |inner| self.things.get(inner)?.holder());
        holders.last().unwrap_or(guid)
    }

    /// Worn, or in any pack.
    pub(super) fn has(&self, who: Guid, item: Guid) -> bool {
        item != who && self.outermost(item) == who
    }

    /// All that something holds or wears, and all that is in those.
    pub(super) fn possessions(&self, of: Guid) -> Vec<Guid> {
        let inside = |guid: &Guid| self.things.get(guid).map_or(&[][..], |thing| &thing.contents);
        inside(&of).iter().chain(inside(&of).iter().flat_map(inside)).copied().collect()
    }

    pub(super) fn has_room_for(&self, who: Guid, items: &[Guid]) -> bool {
        let packs = items.iter().filter(|&&item| self.slot_kind(item) == SlotKind::PACK).count();
        let sides = self.row(who, SlotKind::PACK);
        let free: usize = sides.chain([who]).map(|it| self.free_places(it, SlotKind::ITEM)).sum();
        packs <= self.free_places(who, SlotKind::PACK) && items.len() - packs <= free
    }

    fn row(&self, container: Guid, kind: SlotKind) -> impl Iterator<Item = Guid> {
        let contents = self.things.get(&container).into_iter().flat_map(|thing| &thing.contents);
        contents.copied().filter(move |&item| {
            self.things.get(&item).is_some_and(|it| it.place == Place::Inside(container))
                && self.slot_kind(item) == kind
        })
    }

    fn fits(&self, item: Guid, container: Guid) -> bool {
        self.things.get(&item).is_some_and(|it| it.place == Place::Inside(container))
            || self.free_places(container, self.slot_kind(item)) > 0
    }

    pub(super) fn free_places(&self, container: Guid, kind: SlotKind) -> usize {
        self.capacity(container, kind).saturating_sub(self.row(container, kind).count())
    }

    fn capacity(&self, container: Guid, kind: SlotKind) -> usize {
        let limits = self.things.get(&container).and_then(|it| capacities(&it.kind.behaviour));
        limits.map_or(0, |(items, packs)| if kind == SlotKind::PACK { packs } else { items }).into()
    }
}
