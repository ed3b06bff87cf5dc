//! The mana in gear, and the stones that move it. As in ACE, the server asks no question before an
//! empty stone destroys an item: that is the client's duty.

use portalspace_base::Guid;
use portalspace_protocol::message::{GameEvent, IntProperty, WeenieError};

use super::{World, refusal};

impl World {
    /// Only an item that the player has gets an answer.
    pub(super) fn report_mana(&mut self, who: Guid, item: Guid) -> Option<()> {
        let thing = self.things.get(&item).filter(|_| self.has(who, item))?;
        let share = thing.kind.mana.map(|mana| f32::from(thing.mana) / f32::from(mana.holds));
        let (mana, success) = (share.unwrap_or(0.0), share.is_some().into());
        self.event(who, GameEvent::QueryItemManaResponse { item, mana, success })
    }

    pub(super) fn use_stone(
        &mut self,
        who: Guid,
        stone: Guid,
        efficiency: u16,
        target: Guid,
    ) -> Option<()> {
        let charged = self.things.get(&stone)?.mana > 0;
        let error = match (charged, target == who) {
            (_, false) if !self.has(who, target) => refusal::NOT_YOURS,
            (false, true) => WeenieError::ACTION_CANCELLED,
            (false, false) => self.drain(who, stone, efficiency, target)?,
            (true, true) => self.refill_worn(who, stone)?,
            (true, false) => self.refill(who, stone, target)?,
        };
        self.use_done(who, error)
    }

    fn drain(
        &mut self,
        who: Guid,
        stone: Guid,
        efficiency: u16,
        item: Guid,
    ) -> Option<WeenieError> {
        let (mana, name) = (self.things.get(&item)?.mana, self.name(item)?);
        if mana == 0 {
            return Some(refusal::TOO_LITTLE_MANA);
        }
        self.consume(who, item);
        let charge = (u32::from(mana) * u32::from(efficiency)).div_ceil(100) as u16;
        let stone_name = self.name(stone)?;
        self.notice(
            who,
            format!(
                "The {stone_name} takes {charge} mana from the {name}.\nThe {name} is destroyed."
            ),
        );
        self.set_charge(who, stone, charge);
        Some(WeenieError::NONE)
    }

    fn refill(&mut self, who: Guid, stone: Guid, item: Guid) -> Option<WeenieError> {
        let name = self.name(item)?;
        match self.room_for_mana(item) {
            None => return Some(WeenieError::ACTION_CANCELLED),
            Some(0) => self.notice(who, format!("The {name} is already full of mana.")),
            Some(_) => self.discharge(who, stone, vec![item]),
        };
        Some(WeenieError::NONE)
    }

    fn refill_worn(&mut self, who: Guid, stone: Guid) -> Option<WeenieError> {
        let worn = self.worn_by(who).map(|(item, _)| item);
        let wanting: Vec<_> = worn.filter(|&item| self.room_for_mana(item) > Some(0)).collect();
        if wanting.is_empty() {
            self.notice(who, "Nothing that you wear or hold needs mana.".into());
            return Some(WeenieError::ACTION_CANCELLED);
        }
        self.discharge(who, stone, wanting);
        Some(WeenieError::NONE)
    }

    /// Shares a stone's charge evenly among `items`. Whatever they cannot take is lost.
    fn discharge(&mut self, who: Guid, stone: Guid, mut items: Vec<Guid>) -> Option<()> {
        let names: Vec<_> = items.iter().filter_map(|&item| self.name(item)).collect();
        // The fullest go first, so that what they leave of their shares passes to the others.
        items.sort_by_key(|&item| self.room_for_mana(item));
        let (charge, mut given) = (self.things.get(&stone)?.mana, 0);
        for (served, &item) in items.iter().enumerate() {
            let share = (charge - given) / (items.len() - served) as u16;
            let gain = share.min(self.room_for_mana(item)?);
            self.things.get_mut(&item)?.mana += gain;
            given += gain;
        }
        let (stone_name, names) = (self.name(stone)?, names.join(" and the "));
        self.notice(who, format!("The {stone_name} gives {given} mana to the {names}."));
        self.set_charge(who, stone, 0)
    }

    /// The client is told of the icon's effect, and never of the charge or of the items' mana.
    fn set_charge(&mut self, who: Guid, stone: Guid, charge: u16) -> Option<()> {
        let thing = self.things.get_mut(&stone)?;
        thing.mana = charge;
        let effects = thing.icon_effects().cast_signed();
        self.send_int(who, stone, IntProperty::ICON_EFFECTS, effects)
    }

    /// How much more mana an item can take, or `None` if it is not of a kind that holds any.
    fn room_for_mana(&self, item: Guid) -> Option<u16> {
        let thing = self.things.get(&item)?;
        Some(thing.kind.mana?.holds - thing.mana)
    }
}
