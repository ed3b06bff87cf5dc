//! Salvaging. An item yields as many units as it has workmanship, whatever the player's skill.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use portalspace_base::Guid;
use portalspace_protocol::message::{GameEvent, Salvage, SkillId};

use super::{World, refusal, thing::Place};
use crate::world_file::{Behaviour, Kind};

/// The units in a full bag.
pub(super) const BAGFUL: u16 = 100;

impl World {
    /// Like ACE, it passes over what cannot be salvaged without a word.
    pub(super) fn salvage(&mut self, who: Guid, tool: Guid, items: Vec<Guid>) -> Option<()> {
        let tool = self.kind(tool).filter(|_| self.has(who, tool));
        let Some(Behaviour::Salvager { bag }) = tool.as_ref().map(|kind| &kind.behaviour) else {
            return self.complain(who, refusal::NOT_A_SALVAGER);
        };
        let empty = self.file.kinds.get(bag)?.clone();
        // For each material, the units, and the sum and count of the items' workmanship.
        let mut heaps: BTreeMap<u32, (u16, f32, f32)> = BTreeMap::new();
        for item in BTreeSet::from_iter(items) {
            let free = self.has_at_hand(who, item);
            let thing = self.things.get(&item).filter(|it| free && it.place != Place::WornBy(who));
            let Some((material, thing)) = thing.and_then(|it| Some((it.kind.material?, it))) else {
                continue;
            };
            let (count, workmanship) = (thing.count, thing.kind.workmanship);
            let each = match thing.kind.behaviour {
                Behaviour::Salvage { units } => units,
                _ => workmanship.round() as u16,
            };
            let (units, sum, items) = heaps.entry(material).or_default();
            *units = units.saturating_add(each.saturating_mul(count)).min(BAGFUL);
            (*sum, *items) = (*sum + workmanship, *items + 1.0);
            self.resize(who, item, -i32::from(count));
        }
        let mut results = Vec::new();
        for (material, (units, sum, items)) in heaps {
            let kind = Kind {
                name: format!("Salvage ({units})"),
                material: Some(material),
                workmanship: sum / items,
                value: units.saturating_mul(empty.value),
                behaviour: Behaviour::Salvage { units },
                ..Kind::clone(&empty)
            };
            let workmanship = kind.workmanship.into();
            results.push(Salvage { material, workmanship, units: units.into() });
            let bag = self.make(Arc::new(kind), None);
            self.receive(who, bag);
        }
        let skill = results.first().map(|_| SkillId::SALVAGING)?;
        self.event(who, GameEvent::SalvageOperationsResult { skill, results, bonus_percent: 0 })
    }
}
