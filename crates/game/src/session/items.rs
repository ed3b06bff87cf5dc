//! What each object allows, and the things that the player carries, wields and loots.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent, Usability};

use super::{Destination, Session, interaction::Request, magic::Casting};
use crate::{Class, Object, Panel, Verb};

impl Session {
    /// What can be done to an object. A double-click does the first.
    pub fn verbs(&self, guid: Guid) -> impl Iterator<Item = Verb> + use<> {
        let allowed = self.world.get(guid).map(|object| {
            let (usability, carried) = (object.usability(), self.is_carried(guid));
            let wielded = carried && object.info.wielder.is_some();
            let loose = self.is_loose(object);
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
                (Verb::Cast, wielded && object.own_spell().is_some()),
                (Verb::Unwield, wielded),
                (Verb::UseOn, carried && usable && takes_target),
                (
                    Verb::Use,
                    usable && !takes_target && guid != self.player() || carried && object.is_pack(),
                ),
                (Verb::Examine, true),
                (Verb::Drop, carried),
            ]
            .into_iter()
            .chain(self.dealings(object))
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
        let (name, the_name) = (object.full_name(), object.the_name());
        if !self.verbs(guid).any(|allowed| allowed == verb) {
            return self.out.toast(match verb {
                Verb::PickUp if self.is_carried(guid) => format!("You already have {the_name}"),
                Verb::PickUp => format!("{name} cannot be picked up"),
                _ => format!("You cannot do that with {the_name}"),
            });
        }
        // A spell goes to what was selected before.
        if verb != Verb::Cast {
            self.set_selection(Some(guid));
        }
        self.carry_out(verb, guid);
    }

    /// For a verb that the object allows.
    pub(super) fn carry_out(&mut self, verb: Verb, guid: Guid) {
        let Some(object) = self.world.get(guid) else { return };
        let (the_name, spell) = (object.the_name(), object.own_spell().unwrap_or(0));
        let amount = self.amount.filter(|_| self.selection == Some(guid));
        self.interaction.tool = None;
        match verb {
            Verb::Use if self.use_locally(guid) => {}
            Verb::Use if self.asks_first(&Action::Use { object: guid }) => {}
            Verb::Use => self.request(Request::Use(guid)),
            Verb::UseOn => self.start_targeting(guid, &the_name),
            Verb::Cast => self.begin_cast(Casting { spell, wand: Some(guid), target: None }),
            Verb::PickUp => self.pick_up(guid, amount),
            Verb::Attack => self.engage(),
            Verb::Wield => self.move_item(guid, Destination::Body, amount),
            Verb::Unwield => self.put_away(&[guid]).unwrap_or_else(|why| self.out.toast(why)),
            Verb::Drop => self.move_item(guid, Destination::Ground, amount),
            Verb::Buy => self.buy(guid, amount.unwrap_or(1)),
            Verb::Sell => self.move_item(guid, Destination::Vendor, amount),
            Verb::Trade => self.request(Request::Trade(guid)),
            Verb::Offer => self.move_item(guid, Destination::Trade, amount),
            Verb::Salvage => self.move_item(guid, Destination::Salvage, amount),
            Verb::Examine => self.examine_object(guid),
        }
    }

    pub(super) fn hear_items(&mut self, event: &GameEvent) {
        match *event {
            // Our own packs are listed this way too, some before they are created.
            GameEvent::ViewContents { container, .. }
                if self.world.position(container).is_some() && !self.is_carried(container) =>
            {
                self.container = Some(container);
                self.open(Panel::Container);
            }
            GameEvent::CloseGroundContainer { container } if self.container == Some(container) => {
                self.container = None;
                self.close(Panel::Container);
            }
            _ => {}
        }
    }

    pub(super) fn is_at_hand(&self, guid: Guid) -> bool {
        self.is_carried(guid) || self.is_in_open_container(guid)
    }

    pub(super) fn is_carried(&self, guid: Guid) -> bool {
        self.world.owners(guid).any(|owner| owner == self.player())
    }

    pub(super) fn is_in_open_container(&self, guid: Guid) -> bool {
        self.world.owners(guid).any(|owner| Some(owner) == self.container)
    }

    /// Whether it is there for the taking.
    pub(super) fn is_loose(&self, object: &Object) -> bool {
        let lies = object.reported_position().is_some() || self.is_in_open_container(object.guid);
        object.class() == Class::Item && lies && !self.is_carried(object.guid)
    }
}
