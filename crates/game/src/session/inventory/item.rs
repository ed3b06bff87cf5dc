//! Items and containers as panels and scripts see them.

use portalspace_base::{Guid, RecordId};
use portalspace_protocol::message::IntProperty;
use serde::Serialize;

use super::Session;
use crate::{Gauge, Object, Panel};

#[derive(Clone, Debug, PartialEq, Serialize)]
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
    pub magical: bool,
    /// The server has been asked to move it, or it is listed for sale, trade or salvage.
    pub spoken_for: bool,
    /// Bottom first.
    #[serde(skip)]
    pub icons: [RecordId; 3],
}

/// What a pack, a chest or the player holds, in order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    pub guid: Guid,
    pub items: Vec<Item>,
    pub capacity: usize,
    /// Side packs and foci.
    pub packs: Vec<Item>,
    pub pack_capacity: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Load {
    pub burden: u32,
    /// Over 1 the player slows down, and at 3 can take no more.
    pub share: f32,
    pub coins: u32,
}

impl Session {
    pub fn item(&self, guid: Guid) -> Option<Item> {
        self.world.get(guid).map(|object| self.view(object))
    }

    pub fn contents(&self, container: Guid) -> Option<Contents> {
        let object = self.world.get(container)?;
        let [items, packs] = [false, true].map(|of_packs| {
            self.world.row(container, of_packs).into_iter().map(|item| self.view(item)).collect()
        });
        let [capacity, pack_capacity] = [false, true].map(|of_packs| object.capacity(of_packs));
        Some(Contents { guid: container, items, capacity, packs, pack_capacity })
    }

    /// The side pack that is being shown, or else the player.
    pub fn shown_pack(&self) -> Guid {
        self.inventory.shown_pack.filter(|&pack| self.is_carried(pack)).unwrap_or(self.player())
    }

    pub fn load(&self) -> Load {
        Load {
            burden: self.character.count(IntProperty::BURDEN),
            share: self.character.abilities(&self.world.library).burden,
            coins: self.character.count(IntProperty::COINS),
        }
    }

    pub(super) fn show_pack(&mut self, pack: Guid) {
        if pack == self.player() || self.world.get(pack).is_some_and(Object::is_pack) {
            self.inventory.shown_pack = Some(pack);
            self.open(Panel::Inventory);
        }
    }

    pub(super) fn view(&self, object: &Object) -> Item {
        let (guid, info, inventory) = (object.guid, &object.info, &self.inventory);
        let gauge = |current: usize, max: usize| Gauge { current: current as u32, max: max as u32 };
        Item {
            guid,
            name: object.full_name(),
            count: object.stack_size(),
            value: object.value(),
            burden: info.burden.unwrap_or(0).into(),
            workmanship: info.workmanship.filter(|it| it.is_finite()),
            uses: info.max_uses.map(|max| gauge(info.uses_left.unwrap_or(0).into(), max.into())),
            holds: (object.is_pack() || guid == self.player())
                .then(|| gauge(self.world.row(guid, false).len(), object.capacity(false))),
            magical: info.icon_effects.is_some_and(|effects| effects != 0),
            spoken_for: inventory.waiting.iter().any(|it| it.item == guid)
                || inventory.visit.iter().any(|visit| visit.selling.contains(&guid))
                || inventory.bench.iter().any(|bench| bench.items.contains(&guid))
                || self.is_offered(guid),
            icons: [info.icon_underlay, Some(info.icon), info.icon_overlay]
                .map(Option::unwrap_or_default),
        }
    }
}
