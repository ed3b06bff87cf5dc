//! What each object allows, and the things that the player carries, wields and loots.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, EquipSlots, GameEvent, ItemType, Usability};

use super::{Session, interaction::Request};
use crate::{Class, Object, Panel, Verb};

/// The hands can hold one of these at a time.
const WEAPONS: EquipSlots = EquipSlots::MELEE_WEAPON
    .union(EquipSlots::MISSILE_WEAPON)
    .union(EquipSlots::HELD)
    .union(EquipSlots::TWO_HANDED);
/// Slots that a single item fills several of. Any other item takes one of its possible slots.
const BODY: EquipSlots = EquipSlots::from_bits_retain(0x7FFF);

/// Seconds to wait for what is in an item's way to be put in the pack.
const STOWING_LIMIT: f64 = 6.0;

/// An item to wield once others have been put away, which in a combat stance takes a while.
pub(super) struct Swap {
    item: Guid,
    slots: EquipSlots,
    in_the_way: Vec<Guid>,
    since: f64,
}

impl Session {
    /// What can be done to an object. A double-click does the first.
    pub fn verbs(&self, guid: Guid) -> impl Iterator<Item = Verb> + use<> {
        let allowed = self.world.get(guid).map(|object| {
            let (usability, carried) = (object.usability(), self.is_carried(guid));
            let wielded = carried && object.info.wielder.is_some();
            let loose = object.class() == Class::Item && !carried;
            let usable = if carried {
                usability.intersects(Usability::CONTAINED)
                    || wielded && usability.contains(Usability::WIELDED)
            } else {
                // With no word on it, a fixed thing may well be usable; the server will say.
                let unsaid =
                    object.info.usability.is_none() && !loose && !object.is_living_monster();
                (usability.contains(Usability::REMOTE) || unsaid)
                    && object.reported_position().is_some()
            };
            let takes_target = !usability.target().is_empty();
            [
                (Verb::Attack, object.is_living_monster()),
                (Verb::PickUp, loose),
                (
                    Verb::Wield,
                    carried
                        && !wielded
                        && object.info.valid_slots.is_some_and(|slots| !slots.is_empty()),
                ),
                (Verb::Unwield, wielded),
                (Verb::UseOn, carried && usable && takes_target),
                (Verb::Use, usable && !takes_target && guid != self.player()),
                (Verb::Examine, true),
                (Verb::Drop, carried),
            ]
        });
        allowed.into_iter().flatten().filter_map(|(verb, allowed)| allowed.then_some(verb))
    }

    /// What the player has in their packs.
    pub fn carried(&self) -> impl Iterator<Item = &Object> {
        self.objects()
            .filter(|object| object.info.wielder.is_none() && self.is_carried(object.guid))
    }

    pub fn equipped(&self) -> impl Iterator<Item = &Object> {
        self.objects().filter(|object| object.info.wielder == Some(self.player()))
    }

    /// The open chest or corpse, and what is in it.
    pub fn container(&self) -> Option<(&Object, impl Iterator<Item = &Object>)> {
        let container = self.world.get(self.container?)?;
        Some((
            container,
            self.objects().filter(|object| object.info.container == Some(container.guid)),
        ))
    }

    pub(super) fn perform(&mut self, verb: Verb, guid: Guid) {
        self.close(Panel::Menu);
        let Some(object) = self.world.get(guid) else { return self.out.toast("Nothing selected") };
        let name = object.name().to_owned();
        if !self.verbs(guid).any(|allowed| allowed == verb) {
            return self.out.toast(match verb {
                Verb::PickUp if self.is_carried(guid) => format!("You already have the {name}"),
                Verb::PickUp => format!("{name} cannot be picked up"),
                _ => format!("You cannot do that with {name}"),
            });
        }
        self.set_selection(Some(guid));
        match verb {
            Verb::Use => self.request(Request::Use(guid)),
            Verb::UseOn => self.start_targeting(guid, &name),
            Verb::PickUp => self.request(Request::PickUp(guid)),
            Verb::Attack => self.engage(),
            Verb::Wield => self.wield(guid),
            Verb::Unwield => self.stow(guid),
            Verb::Drop => self.stop_and_send(Action::DropItem { item: guid }),
            Verb::Examine => self.examine_object(guid),
        }
    }

    pub(super) fn hear_items(&mut self, event: &GameEvent) {
        match event {
            // Our own packs are listed this way too, some before they are created.
            &GameEvent::ViewContents { container, .. }
                if self.world.position(container).is_some() =>
            {
                self.container = Some(container);
                self.open(Panel::Container);
            }
            &GameEvent::CloseGroundContainer { container } if self.container == Some(container) => {
                self.container = None;
                self.close(Panel::Container);
            }
            _ => {}
        }
    }

    /// Carried, or in the open container.
    pub(super) fn is_at_hand(&self, guid: Guid) -> bool {
        self.world.owners(guid).any(|owner| owner == self.player() || Some(owner) == self.container)
    }

    fn is_carried(&self, guid: Guid) -> bool {
        self.world.owners(guid).any(|owner| owner == self.player())
    }

    /// ACE does not swap, so whatever is in the way goes into the pack first.
    fn wield(&mut self, item: Guid) {
        let Some(object) = self.world.get(item) else { return };
        let possible = object.info.valid_slots.unwrap_or_default();
        let taken = self
            .equipped()
            .fold(EquipSlots::empty(), |all, worn| all | worn.info.wielded_in.unwrap_or_default());
        let slots = match possible.intersects(BODY) {
            true => possible,
            false => (possible - taken).iter().chain(possible.iter()).next().unwrap_or(possible),
        };
        let needs_both_hands =
            |slots: EquipSlots| slots.intersects(WEAPONS - EquipSlots::MELEE_WEAPON);
        let in_the_way = self.equipped().filter(|worn| {
            let theirs = worn.info.wielded_in.unwrap_or_default();
            match object.info.item_type.intersects(ItemType::CLOTHING | ItemType::ARMOR)
                && slots.intersects(BODY)
            {
                // Clothes share slots, and clash only where they cover the same layer.
                true => worn.info.coverage.unwrap_or(0) & object.info.coverage.unwrap_or(0) != 0,
                false => {
                    theirs.intersects(slots)
                        || theirs.intersects(WEAPONS) && slots.intersects(WEAPONS)
                        || theirs == EquipSlots::SHIELD && needs_both_hands(slots)
                        || slots == EquipSlots::SHIELD && needs_both_hands(theirs)
                        || theirs == EquipSlots::AMMUNITION
                            && object
                                .info
                                .ammo_type
                                .is_some_and(|kind| Some(kind) != worn.info.ammo_type)
                }
            }
        });
        let in_the_way: Vec<Guid> = in_the_way.map(Object::guid).collect();
        in_the_way.iter().for_each(|&worn| self.stow(worn));
        self.swap = Some(Swap { item, slots, in_the_way, since: self.now });
        self.finish_swap();
    }

    pub(super) fn finish_swap(&mut self) {
        let worn = |&guid: &Guid| self.world.get(guid).is_some_and(|it| it.info.wielder.is_some());
        self.swap.take_if(|swap| self.now - swap.since > STOWING_LIMIT);
        let Some(Swap { item, slots, .. }) =
            self.swap.take_if(|swap| !swap.in_the_way.iter().any(worn))
        else {
            return;
        };
        self.out.act(Action::GetAndWieldItem { item, slots });
        if slots == EquipSlots::MISSILE_WEAPON {
            self.load(item);
        }
    }

    /// Wields ammunition that fits a launcher, unless some is wielded already.
    fn load(&mut self, launcher: Guid) {
        let kind = self.world.get(launcher).and_then(|launcher| launcher.info.ammo_type);
        let fits = |item: &&Object| {
            item.info.valid_slots == Some(EquipSlots::AMMUNITION) && item.info.ammo_type == kind
        };
        let spare = self.carried().find(fits).filter(|_| self.equipped().find(fits).is_none());
        spare.map(Object::guid).into_iter().for_each(|ammunition| self.wield(ammunition));
    }

    fn stow(&mut self, item: Guid) {
        self.out.act(Action::PutItemInContainer { item, container: self.player(), place: 0 });
    }
}
