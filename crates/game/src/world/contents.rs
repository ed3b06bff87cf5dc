//! What is in each container, in the server's order.

use std::collections::{BTreeMap, BTreeSet};

use portalspace_base::{Guid, SharedSort};
use portalspace_protocol::message::{ContainedItem, ObjectDescription, Shop, SlotKind};

use super::{Object, World};

/// Several times what a player and the chests around them can hold.
const MAX_PLACES: usize = 4096;

/// Each item's place, which is often told before the item is described.
#[derive(Default)]
pub(super) struct Order(BTreeMap<Guid, Place>);

#[derive(Clone, Copy)]
struct Place {
    /// The container, and whether this is its row of packs, which is counted by itself.
    row: (Guid, bool),
    index: i32,
}

impl Order {
    pub(super) fn list(&mut self, container: Guid, items: &[ContainedItem]) {
        self.0.retain(|_, place| place.row.0 != container);
        let mut counts = [0, 0];
        for listed in items.iter().take(MAX_PLACES.saturating_sub(self.0.len())) {
            let is_pack = listed.kind != SlotKind::ITEM;
            let count = &mut counts[usize::from(is_pack)];
            self.0.insert(listed.item, Place { row: (container, is_pack), index: *count });
            *count += 1;
        }
    }

    pub(super) fn insert(&mut self, item: Guid, container: Guid, kind: SlotKind, index: i32) {
        self.remove(item);
        if self.0.len() < MAX_PLACES {
            let place = Place { row: (container, kind != SlotKind::ITEM), index };
            self.shift(place, 1);
            self.0.insert(item, place);
        }
    }

    pub(super) fn move_to_front(&mut self, item: Guid) {
        if let Some(&Place { row, .. }) = self.0.get(&item) {
            self.remove(item);
            self.shift(Place { row, index: 0 }, 1);
            self.0.insert(item, Place { row, index: 0 });
        }
    }

    pub(super) fn remove(&mut self, item: Guid) {
        if let Some(place) = self.0.remove(&item) {
            self.shift(place, -1);
        }
    }

    fn shift(&mut self, from: Place, by: i32) {
        let later = self.0.values_mut().filter(|it| it.row == from.row && it.index >= from.index);
        later.for_each(|place| place.index = place.index.saturating_add(by));
    }
}

impl World {
    /// Whether the player has it, worn or in a pack.
    pub(crate) fn is_carried(&self, guid: Guid) -> bool {
        self.owners(guid).any(|owner| owner == self.player)
    }

    /// What the player has in their packs.
    pub(crate) fn carried(&self) -> impl Iterator<Item = &Object> {
        let holders = self.objects.held_by(self.player).map(Object::guid).chain([self.player]);
        let holders: Vec<_> = holders.filter(|&it| self.objects.held_by(it).len() > 0).collect();
        self.objects().filter(move |it| {
            it.info.wielder.is_none() && it.info.container.is_some_and(|it| holders.contains(&it))
        })
    }

    pub(crate) fn equipped(&self) -> impl Iterator<Item = &Object> {
        self.objects.held_by(self.player).filter(|object| object.info.wielder.is_some())
    }

    /// All that the player has: pack by pack, then the packs themselves, and last what is worn.
    pub(crate) fn belongings(&self) -> Vec<&Object> {
        let packs = self.row(self.player, true);
        let holders = [self.player].into_iter().chain(packs.iter().map(|pack| pack.guid));
        let mut all: Vec<_> = holders.flat_map(|holder| self.row(holder, false)).collect();
        all.extend(packs.into_iter().chain(self.equipped()));
        all
    }

    /// One of a container's two rows: its packs and foci, or all the rest.
    pub(crate) fn row(&self, container: Guid, of_packs: bool) -> Vec<&Object> {
        let place = |item: &Object| self.order.0.get(&item.guid).map_or(i32::MAX, |at| at.index);
        let mut items: Vec<_> =
            self.inside(container, of_packs).map(|it| (place(it), it)).collect();
        items.shared_sort_by_key(|&(place, _)| place);
        items.into_iter().map(|(_, item)| item).collect()
    }

    /// The same in no order, which is quicker to count.
    pub(crate) fn inside(&self, container: Guid, of_packs: bool) -> impl Iterator<Item = &Object> {
        let held = self.objects.held_by(container);
        held.filter(move |item| item.info.wielder.is_none() && item.takes_pack_slot() == of_packs)
    }

    /// Makes a vendor's goods known as its contents. No ObjectCreate comes for them.
    pub(crate) fn stock(&mut self, shop: &Shop) {
        if self.objects.held_by(shop.vendor).any(|it| it.info.wielder.is_none()) {
            let listed: BTreeSet<Guid> = shop.items.iter().map(|good| good.item).collect();
            self.remove_where(|_, object| {
                object.info.container == Some(shop.vendor) && !listed.contains(&object.guid)
            });
        }
        for good in &shop.items {
            let mut info = good.info.clone();
            (info.container, info.wielder) = (Some(shop.vendor), None);
            match self.objects.get_mut(&good.item) {
                Some(known) if known.reported_position().is_some() => {}
                Some(known) => known.info = info,
                None => {
                    self.create(ObjectDescription { guid: good.item, info, ..Default::default() })
                }
            }
        }
    }

    /// Forgets items that were only shown to us. The server sends no delete for them.
    pub(crate) fn forget_shown(&mut self, items: impl IntoIterator<Item = Guid>) {
        for item in items {
            let unseen = self.get(item).is_some_and(|it| it.physics.position.is_none());
            if unseen && !self.is_carried(item) {
                self.remove(item);
            }
        }
    }
}
