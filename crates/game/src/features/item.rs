//! Items and containers as panels and scripts see them.

use portalspace_base::{Guid, RecordId};
use portalspace_protocol::message::IntProperty;
use serde::Serialize;
use ts_rs::TS;

use crate::{Category, Gauge, Object, context::Context};

/// What each bit of an icon's effects stands for, from the lowest.
const EFFECTS: &str = "magic,poison,health,mana,stamina,fire,lightning,frost,acid,bludgeoning,slashing,piercing,nether";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub guid: Guid,
    /// With its material, as in "Iron Sword".
    pub name: String,
    pub count: u16,
    /// Of the whole stack, like `burden`.
    pub value: u32,
    pub burden: u32,
    pub workmanship: Option<f32>,
    /// A kit's uses, or a salvage bag's units.
    pub uses: Option<Gauge>,
    /// How full a pack is.
    pub holds: Option<Gauge>,
    pub category: Category,
    pub magical: bool,
    /// What its icon glows with, such as "fire" or "health".
    pub effect: Option<&'static str>,
    /// The seconds until it can be used again, and the whole wait.
    pub cooldown: Option<Gauge>,
    /// These two are known once the pack's window has had the item appraised.
    pub armor: Option<u32>,
    pub damage: Option<u32>,
    /// The player wears or wields it.
    pub worn: bool,
    /// The server has been asked to move it, or it is listed for sale, trade or salvage.
    pub spoken_for: bool,
    /// Bottom first.
    #[serde(skip)]
    pub icons: [RecordId; 3],
}

/// What a pack, a chest or the player holds, in order.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    pub guid: Guid,
    pub items: Vec<Item>,
    pub capacity: usize,
    /// Side packs and foci.
    pub packs: Vec<Item>,
    pub pack_capacity: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Load {
    pub burden: u32,
    /// Over 1 the player slows down, and at 3 can take no more.
    pub share: f32,
    pub coins: u32,
}

impl Item {
    /// `listed` says that it is listed for sale, trade or salvage.
    pub(crate) fn of(object: &Object, listed: bool, cx: &Context) -> Self {
        let (guid, info) = (object.guid, &object.info);
        let gauge = |current: usize, max: usize| Gauge { current: current as u32, max: max as u32 };
        Self {
            guid,
            name: object.full_name(),
            count: object.stack_size(),
            value: object.value(),
            burden: info.burden.unwrap_or(0).into(),
            workmanship: info.workmanship.filter(|it| it.is_finite()),
            uses: info.max_uses.map(|max| gauge(info.uses_left.unwrap_or(0).into(), max.into())),
            holds: (object.is_pack() || guid == cx.world.player)
                .then(|| gauge(cx.world.inside(guid, false).count(), object.capacity(false))),
            magical: info.icon_effects.is_some_and(|effects| effects != 0),
            category: Category::of(object),
            // Any other effect says more than that it is magical.
            effect: (info.icon_effects.and_then(u32::checked_ilog2))
                .and_then(|bit| EFFECTS.split(',').nth(bit as usize)),
            cooldown: info.cooldown.and_then(|it| cx.character.enchantments.cooldown(it, cx.now)),
            armor: None,
            damage: None,
            worn: info.wielder == Some(cx.world.player),
            spoken_for: listed || cx.requests.is_moving(guid),
            icons: [info.icon_underlay, Some(info.icon), info.icon_overlay]
                .map(Option::unwrap_or_default),
        }
    }

    /// The items of a list for sale, trade or salvage.
    pub(crate) fn listed(guids: &[Guid], cx: &Context) -> Vec<Self> {
        guids.iter().filter_map(|&guid| Some(Self::of(cx.world.get(guid)?, true, cx))).collect()
    }
}

impl Contents {
    pub(crate) fn of(container: &Object, view: impl Fn(&Object) -> Item, cx: &Context) -> Self {
        let [items, packs] = [false, true].map(|of_packs| {
            cx.world.row(container.guid, of_packs).into_iter().map(&view).collect()
        });
        let [capacity, pack_capacity] = [false, true].map(|of_packs| container.capacity(of_packs));
        Self { guid: container.guid, items, capacity, packs, pack_capacity }
    }
}

impl Load {
    pub(crate) fn of(cx: &Context) -> Self {
        Self {
            burden: cx.character.count(IntProperty::BURDEN),
            share: cx.character.abilities(&cx.world.library).burden,
            coins: cx.character.count(IntProperty::COINS),
        }
    }
}
