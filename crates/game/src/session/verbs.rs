//! What each object allows, and which feature does it.

use portalspace_base::Guid;
use portalspace_protocol::message::Usability;

use super::Session;
use crate::{
    Destination, Object, Panel, Verb,
    features::{
        Refusal,
        activity::{Cast, Request},
        inventory::Lot,
    },
};

impl Session {
    /// What can be done to an object. A double-click does the first.
    pub fn verbs(&self, guid: Guid) -> impl Iterator<Item = Verb> + use<> {
        let all = self.cx.world.get(guid).map(|object| self.allows(object));
        all.into_iter().flatten().filter_map(|(verb, allowed)| allowed.then_some(verb))
    }

    fn allows(&self, object: &Object) -> [(Verb, bool); 16] {
        let (cx, guid, usability) = (&self.cx, object.guid, object.usability());
        let (carried, is_player) = (cx.world.is_carried(guid), guid == cx.world.player);
        let wielded = carried && object.info.wielder.is_some();
        let wieldable = object.info.valid_slots.is_some_and(|slots| !slots.is_empty());
        let loose = self.inventory.is_loose(object, &cx.world);
        let is_pack_at_hand = object.is_pack() && self.inventory.is_at_hand(guid, &cx.world);
        let usable = if carried {
            usability.intersects(Usability::CONTAINED)
                || wielded && usability.contains(Usability::WIELDED)
        } else {
            // With no word on it, a fixed thing may well be usable; the server will say.
            let unsaid = object.info.usability.is_none() && !loose && !object.is_living_monster();
            (usability.contains(Usability::REMOTE) || unsaid)
                && object.reported_position().is_some()
        };
        let (takes_target, trading) =
            (!usability.target().is_empty(), self.trade.partner().is_some());
        [
            (Verb::Attack, object.is_living_monster()),
            (Verb::PickUp, loose),
            (Verb::Wield, carried && !wielded && wieldable),
            (Verb::Cast, wielded && object.own_spell().is_some()),
            (Verb::Unwield, wielded),
            (Verb::UseOn, carried && usable && takes_target),
            (Verb::Use, usable && !takes_target && !is_player || is_pack_at_hand),
            (Verb::AddToBasket, self.vendor.sells(object)),
            (Verb::Examine, true),
            // A double-click on a player is never an attack.
            (Verb::Attack, guid.is_player() && cx.world.is_hostile(object)),
            (Verb::Drop, carried),
            (Verb::Buy, self.vendor.sells(object)),
            (Verb::Sell, self.vendor.objection(object, cx).is_none()),
            (Verb::Trade, guid.is_player() && !is_player && !trading),
            (Verb::Offer, trading && carried && !self.trade.lists(guid)),
            (Verb::Salvage, self.salvage.objection(object, cx).is_none()),
        ]
    }

    /// Selects an object and does something to it, if it allows that.
    pub(super) fn perform(&mut self, verb: Verb, guid: Guid) -> Result<(), Refusal> {
        self.cx.panels.close(Panel::Menu);
        let object = self.cx.world.get(guid).ok_or("Nothing selected")?;
        if !self.verbs(guid).any(|allowed| allowed == verb) {
            return Err(match verb {
                Verb::PickUp if self.cx.world.is_carried(guid) => {
                    format!("You already have {}", object.the_name())
                }
                Verb::PickUp => format!("{} cannot be picked up", object.full_name()),
                _ => format!("You cannot do that with {}", object.the_name()),
            });
        }
        // A wand's spell goes to what was selected before.
        if verb != Verb::Cast {
            self.cx.select(Some(guid));
        }
        self.carry_out(verb, guid)
    }

    /// Does a verb that the object allows.
    pub(super) fn carry_out(&mut self, verb: Verb, guid: Guid) -> Result<(), Refusal> {
        let amount = self.amount_of(guid);
        let Self { cx, activity, inventory, .. } = self;
        let object = cx.world.get(guid).ok_or("That is gone")?;
        let carried = cx.world.is_carried(guid);
        activity.disarm();
        match verb {
            // These uses are the client's own business.
            Verb::Use if object.is_pack() && inventory.is_at_hand(guid, &cx.world) => {
                inventory.show_pack(guid, cx)
            }
            Verb::Use if carried && object.is_salvage_tool() => self.salvage.open(guid, cx),
            Verb::Use if self.chess.would_join_twice(object) => cx.panels.open(Panel::Chess),
            Verb::Use => activity.use_object(guid, cx),
            Verb::UseOn => activity.arm(guid, cx),
            Verb::Cast => {
                let spell = object.own_spell().ok_or("That holds no spell")?;
                activity.cast(Cast { spell, wand: Some(guid), target: None, of_bar: false }, cx)
            }
            Verb::PickUp => {
                inventory.pick_up(Lot::of(object, amount), &self.trade, activity, cx)?
            }
            Verb::Attack => self.attack(None, 0)?,
            Verb::Wield => self.move_item(guid, Destination::Body, amount)?,
            Verb::Unwield => inventory.put_away(&[guid], activity, cx)?,
            Verb::Drop => self.move_item(guid, Destination::Ground, amount)?,
            Verb::Examine => self.examine.begin(guid, cx),
            Verb::Buy => {
                let pack = inventory.shown_pack(&cx.world);
                self.buy(guid, amount.unwrap_or(1), pack)?
            }
            Verb::AddToBasket => self.vendor.add_to_basket(guid, amount.unwrap_or(1))?,
            Verb::Sell => self.move_item(guid, Destination::Vendor, amount)?,
            Verb::Trade => activity.request(Request::Trade(guid), cx),
            Verb::Offer => self.move_item(guid, Destination::Trade, amount)?,
            Verb::Salvage => self.move_item(guid, Destination::Salvage, amount)?,
        }
        Ok(())
    }
}
