//! Tells scripts what has changed, by comparing the game with how it was a moment ago. It does
//! nothing while no script listens.

use portalspace_base::SharedSort;
use serde::Serialize;
use ts_rs::TS;

use super::inventory::Inventory;
use crate::{Event, Gauge, Object, context::Context};

/// Seconds between comparisons. A bulk sale changes a hundred items in a few messages.
const INTERVAL: f64 = 0.1;

/// What has come, changed and gone since the last such event.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Delta {
    pub added: Vec<u32>,
    pub changed: Vec<u32>,
    pub removed: Vec<u32>,
}

#[derive(Debug, PartialEq)]
pub enum Change {
    /// By guid: what stands in the world. To move is no change.
    Objects(Delta),
    /// By guid: belongings, and the open container with what is in it.
    Items(Delta),
    /// By spell.
    Enchantments(Delta),
    Vitals([Gauge; 3]),
}

#[derive(Default)]
pub(crate) struct Changes(Option<Snapshot>);

struct Snapshot {
    at: f64,
    revision: u32,
    objects: Digests,
    items: Digests,
    enchantments: Digests,
    vitals: [Gauge; 3],
}

/// Ids in order, each with a digest of what can change about it.
type Digests = Vec<(u32, u32)>;

impl Changes {
    pub(crate) fn update(&mut self, is_wanted: bool, inventory: &Inventory, cx: &mut Context) {
        if !is_wanted {
            return self.0 = None;
        }
        if self.0.as_ref().is_some_and(|it| it.revision == cx.revision || cx.now < it.at + INTERVAL)
        {
            return;
        }
        let (Some(old), Some(new)) = (self.0.replace(Snapshot::of(inventory, cx)), &self.0) else {
            return;
        };
        let changes = [
            delta(&old.objects, &new.objects).map(Change::Objects),
            delta(&old.items, &new.items).map(Change::Items),
            delta(&old.enchantments, &new.enchantments).map(Change::Enchantments),
            (old.vitals != new.vitals).then_some(Change::Vitals(new.vitals)),
        ];
        for change in changes.into_iter().flatten() {
            cx.out.events.push_back(Event::Changed(change));
        }
    }
}

impl Snapshot {
    fn of(inventory: &Inventory, cx: &Context) -> Self {
        let (mut objects, mut items, mut enchantments) = (Vec::new(), Vec::new(), Vec::new());
        for object @ &Object { guid, .. } in cx.world.objects() {
            if object.reported_position().is_some() {
                let health = object.health().map_or(u32::MAX, f32::to_bits);
                let figures = [object.physics_state(), object.class() as u32, health];
                objects.push((guid.0, digest(object.name(), &figures)));
            }
            if inventory.is_at_hand(guid, &cx.world) || inventory.container() == Some(guid) {
                let figures = [
                    object.owner().unwrap_or_default().0,
                    object.info.wielded_in.unwrap_or_default().bits(),
                    object.stack_size().into(),
                    object.info.uses_left.unwrap_or(0).into(),
                    object.value(),
                ];
                items.push((guid.0, digest(object.name(), &figures)));
            }
        }
        for (active, _) in cx.character.enchantments.all() {
            enchantments.push((active.cast.spell.id.into(), (active.began as f32).to_bits()));
        }
        // Of several layers of one spell, the newest stands for all.
        enchantments.shared_sort_by_key(|&it: &(u32, u32)| it);
        enchantments.dedup_by(|later: &mut (u32, u32), kept| {
            kept.1 = if later.0 == kept.0 { later.1 } else { kept.1 };
            later.0 == kept.0
        });
        let vitals = cx.character.gauges(&cx.world.library);
        Self { at: cx.now, revision: cx.revision, objects, items, enchantments, vitals }
    }
}

/// FNV-1a.
fn digest(name: &str, figures: &[u32]) -> u32 {
    let bytes = name.bytes().chain(figures.iter().flat_map(|figure| figure.to_le_bytes()));
    bytes.fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn delta(old: &Digests, new: &Digests) -> Option<Delta> {
    let find = |all: &Digests, id| Some(all[all.binary_search_by_key(&id, |it| it.0).ok()?].1);
    let mut delta = Delta::default();
    for &(id, digest) in new {
        match find(old, id) {
            None => delta.added.push(id),
            Some(before) if before != digest => delta.changed.push(id),
            Some(_) => {}
        }
    }
    delta.removed = old.iter().map(|it| it.0).filter(|&id| find(new, id).is_none()).collect();
    (delta != Delta::default()).then_some(delta)
}
