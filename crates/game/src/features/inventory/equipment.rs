//! The paper doll, and wielding. ACE does not swap, so whatever is in the way goes in a pack first.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, EquipSlots, ObjectFlags};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Inventory,
    moves::{GONE, Lot, send_move},
};
use crate::{
    Object,
    context::Context,
    features::{Refusal, activity::Activity},
    names::capitalised,
    world::World,
};

/// The main hand can hold one of these at a time.
const WEAPONS: EquipSlots = EquipSlots::MELEE_WEAPON
    .union(EquipSlots::MISSILE_WEAPON)
    .union(EquipSlots::HELD)
    .union(EquipSlots::TWO_HANDED);
/// Slots that a single item fills several of. Any other item takes one of its possible slots.
const BODY: EquipSlots = EquipSlots::from_bits_retain(0x7FFF);

/// Seconds to wait for what is in an item's way to be put in the pack.
const STOWING_LIMIT: f64 = 6.0;

macro_rules! worn_slots {
    ($($slot:ident $label:literal $bits:expr;)*) => {
        /// A place on the paper doll.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
        #[serde(rename_all = "camelCase")]
        pub enum WornSlot { $($slot,)* }

        impl WornSlot {
            pub const ALL: &[Self] = &[$(Self::$slot,)*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$slot => $label,)* }
            }

            fn bits(self) -> EquipSlots {
                use EquipSlots as E;
                match self { $(Self::$slot => $bits,)* }
            }
        }
    };
}

worn_slots! {
    Weapon "Hand" WEAPONS;
    Shield "Shield" E::SHIELD;
    Ammunition "Ammo" E::AMMUNITION;
    Head "Head" E::HEAD;
    Chest "Chest" E::CHEST_ARMOR;
    Abdomen "Waist" E::ABDOMEN_ARMOR;
    UpperArms "Arms" E::UPPER_ARM_ARMOR;
    LowerArms "Bracers" E::LOWER_ARM_ARMOR;
    Hands "Gloves" E::HANDS;
    UpperLegs "Thighs" E::UPPER_LEG_ARMOR;
    LowerLegs "Shins" E::LOWER_LEG_ARMOR;
    Feet "Feet" E::FEET;
    Shirt "Shirt" E::CHEST | E::UPPER_ARMS | E::LOWER_ARMS;
    Trousers "Legs" E::UPPER_LEGS;
    Cloak "Cloak" E::CLOAK;
    Neck "Neck" E::NECK;
    Trinket "Trinket" E::TRINKET;
    LeftWrist "Wrist" E::LEFT_WRIST;
    RightWrist "Wrist" E::RIGHT_WRIST;
    LeftFinger "Ring" E::LEFT_FINGER;
    RightFinger "Ring" E::RIGHT_FINGER;
    BlueSigil "Sigil" E::SIGIL_1;
    YellowSigil "Sigil" E::SIGIL_2;
    RedSigil "Sigil" E::SIGIL_3;
}

/// An item to wield once others have been put away, which in a combat stance takes a while.
pub(super) struct Swap {
    lot: Lot,
    slots: EquipSlots,
    in_the_way: Vec<Guid>,
    since: f64,
}

impl Swap {
    pub(super) fn is_held_up_by(&self, item: Guid) -> bool {
        self.in_the_way.contains(&item)
    }
}

impl WornSlot {
    /// What the player has here. One item can fill several slots.
    pub(crate) fn occupant(self, world: &World) -> Option<&Object> {
        world.equipped().find(|it| it.info.wielded_in.is_some_and(|it| it.intersects(self.bits())))
    }

    pub(crate) fn takes(self, item: &Object) -> bool {
        !choices(item, Some(self)).is_empty()
    }
}

/// The worn or wielded piece that has most of its places in common with an item that is not worn.
pub(crate) fn worn_in_place_of(item: Guid, world: &World) -> Option<Guid> {
    let item = world.get(item).filter(|it| it.info.wielder != Some(world.player))?;
    let slots =
        item.info.valid_slots.map(|it| if it.intersects(WEAPONS) { WEAPONS } else { it })?;
    let shared =
        |worn: &Object| (worn.info.wielded_in.unwrap_or_default() & slots).bits().count_ones();
    world.equipped().filter(|it| shared(it) > 0).max_by_key(|it| shared(it)).map(Object::guid)
}

impl Inventory {
    /// With no `slot`, the item goes wherever suits it.
    pub(crate) fn wield(
        &mut self,
        lot: Lot,
        slot: Option<WornSlot>,
        activity: &mut Activity,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        let object = cx.world.get(lot.item).ok_or(GONE)?;
        let possible = choices(object, slot);
        if possible.is_empty() {
            let place = if slot.is_some() { "go there" } else { "be worn or held" };
            return Err(format!("{} cannot {place}", capitalised(object.the_name())));
        }
        if object.info.wielded_in.is_some_and(|now| now.intersects(possible)) {
            return Ok(());
        }
        let others = || cx.world.equipped().filter(|worn| worn.guid != lot.item);
        let taken: EquipSlots = others().filter_map(|worn| worn.info.wielded_in).collect();
        let slots = match possible.intersects(BODY) {
            true => possible,
            false => (possible - taken).iter().chain(possible.iter()).next().unwrap_or(possible),
        };
        let in_the_way: Vec<Guid> =
            others().filter(|worn| clashes(object, slots, worn)).map(Object::guid).collect();
        self.put_away(&in_the_way, activity, cx)?;
        self.swap = Some(Swap { lot, slots, in_the_way, since: cx.now });
        self.finish_swap(activity, cx);
        Ok(())
    }

    pub(super) fn finish_swap(&mut self, activity: &mut Activity, cx: &mut Context) {
        let worn = |&guid: &Guid| cx.world.get(guid).is_some_and(|it| it.info.wielder.is_some());
        self.swap.take_if(|swap| cx.now - swap.since > STOWING_LIMIT);
        let Some(Swap { lot: Lot { item, amount, is_whole }, slots, .. }) =
            self.swap.take_if(|swap| !swap.in_the_way.iter().any(worn))
        else {
            return;
        };
        let action = match is_whole {
            true => Action::GetAndWieldItem { item, slots },
            false => Action::StackableSplitToWield { stack: item, slots, amount: amount.into() },
        };
        // In a combat stance, ACE puts a player who takes up a bow without arrows out of combat.
        if slots == EquipSlots::MISSILE_WEAPON
            && let Some(ammunition) = spare_ammunition(item, &cx.world)
            && let Err(refusal) = self.wield(ammunition, None, activity, cx)
        {
            cx.out.toast(refusal);
        }
        send_move(item, action, activity, cx);
    }
}

/// Ammunition from the packs that fits a launcher, unless some is wielded already.
fn spare_ammunition(launcher: Guid, world: &World) -> Option<Lot> {
    let kind = world.get(launcher)?.info.ammo_type;
    let fits = |item: &&Object| {
        item.info.valid_slots == Some(EquipSlots::AMMUNITION) && item.info.ammo_type == kind
    };
    let spare = world.carried().find(fits).filter(|_| world.equipped().find(fits).is_none());
    spare.map(|stack| Lot::of(stack, None))
}

/// The slots that an item could be asked into when it is put on `slot`.
fn choices(item: &Object, slot: Option<WornSlot>) -> EquipSlots {
    let valid = item.info.valid_slots.unwrap_or_default();
    match slot {
        None if item.info.flags.contains(ObjectFlags::WIELD_LEFT) => {
            choices(item, Some(WornSlot::Shield)).iter().next().unwrap_or(valid)
        }
        None => valid,
        Some(WornSlot::Shield) if valid == EquipSlots::MELEE_WEAPON => EquipSlots::SHIELD,
        Some(slot) if (valid & BODY).intersects(slot.bits()) => valid,
        Some(slot) => valid & slot.bits(),
    }
}

fn clashes(item: &Object, slots: EquipSlots, worn: &Object) -> bool {
    let theirs = worn.info.wielded_in.unwrap_or_default();
    if slots.intersects(BODY) {
        // Clothes share slots, and clash only where they cover the same layer.
        return worn.info.coverage.unwrap_or(0) & item.info.coverage.unwrap_or(0) != 0;
    }
    let blocks_off_hand = |main: &Object, held: EquipSlots, off: &Object| {
        let is_thrown = held == EquipSlots::MISSILE_WEAPON && main.info.max_stack_size > Some(1);
        let is_shield = off.info.valid_slots == Some(EquipSlots::SHIELD);
        held.intersects(WEAPONS - EquipSlots::MELEE_WEAPON) && !(is_thrown && is_shield)
    };
    let (kind, their_kind) = (item.info.ammo_type, worn.info.ammo_type);
    theirs.intersects(slots)
        || theirs.intersects(WEAPONS) && slots.intersects(WEAPONS)
        || theirs == EquipSlots::SHIELD && blocks_off_hand(item, slots, worn)
        || slots == EquipSlots::SHIELD && blocks_off_hand(worn, theirs, item)
        || (theirs | slots) == EquipSlots::AMMUNITION | EquipSlots::MISSILE_WEAPON
            && kind.zip(their_kind).is_some_and(|(ours, theirs)| ours != theirs)
}
