//! An appraisal as scripts get it: every figure under ACE's number for it, whether it came in the
//! appraisal's tables, in one of its profiles, or in the object's description.

use portalspace_base::Guid;
use portalspace_dat::SpellTable;
use portalspace_protocol::message::Appraisal;
use serde::{Serialize, Serializer};
use ts_rs::TS;

use super::examine::CAST_ON_IT;
use crate::{Object, SpellChoice, context::Context};

/// All that the server says of an object. The tables go by ACE's numbers, those of `PropertyInt` and
/// its like, and lack what the object lacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Properties {
    pub guid: Guid,
    /// The weenie class id, which is the same for all objects made from one template.
    pub wcid: u32,
    /// ACE's `ObjectDescriptionFlag`.
    pub flags: u32,
    /// It is false if the character's skill was too low to make out everything.
    pub complete: bool,
    #[ts(type = "Partial<Record<number, number>>")]
    pub ints: PropertyTable<f64>,
    #[ts(type = "Partial<Record<number, number>>")]
    pub int64s: PropertyTable<f64>,
    #[ts(type = "Partial<Record<number, number>>")]
    pub floats: PropertyTable<f64>,
    #[ts(type = "Partial<Record<number, number>>")]
    pub dids: PropertyTable<f64>,
    #[ts(type = "Partial<Record<number, boolean>>")]
    pub bools: PropertyTable<bool>,
    #[ts(type = "Partial<Record<number, string>>")]
    pub strings: PropertyTable<String>,
    /// Its own spells. One that the data files lack has an empty name.
    pub spells: Vec<SpellChoice>,
    /// The spells that have been cast on it.
    pub enchantments: Vec<SpellChoice>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropertyTable<T>(Vec<(u32, T)>);

impl<T> PropertyTable<T> {
    pub fn get(&self, key: u32) -> Option<&T> {
        self.0.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// The first value for a key stands.
    fn add(&mut self, key: u32, value: T) {
        if self.get(key).is_none() {
            self.0.push((key, value));
        }
    }
}

impl PropertyTable<f64> {
    fn add_all(&mut self, figures: &[(u32, Option<f64>)]) {
        for &(key, figure) in figures {
            if let Some(figure) = figure {
                self.add(key, figure);
            }
        }
    }
}

impl<T: Serialize> Serialize for PropertyTable<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key.to_string(), value)))
    }
}

impl Properties {
    pub(crate) fn of(object: &Object, appraisal: &Appraisal, cx: &Context) -> Self {
        let mut all = Self {
            guid: object.guid,
            wcid: object.info.class,
            flags: object.info.flags.bits(),
            complete: appraisal.success,
            ..Self::default()
        };
        all.add_tables(appraisal);
        all.add_profiles(appraisal);
        all.add_description(object);
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        for &id in &appraisal.spells {
            let list = if id & CAST_ON_IT == 0 { &mut all.spells } else { &mut all.enchantments };
            list.push(SpellChoice::of(id & !CAST_ON_IT, &table));
        }
        all
    }

    fn add_tables(&mut self, appraisal: &Appraisal) {
        for &(key, value) in appraisal.ints.entries() {
            self.ints.add(key.0, value.into());
        }
        for &(key, value) in appraisal.int64s.entries() {
            self.int64s.add(key.0, value as f64);
        }
        for &(key, value) in appraisal.floats.entries() {
            self.floats.add(key.0, value);
        }
        for &(key, value) in appraisal.records.entries() {
            self.dids.add(key.0, value.0.into());
        }
        for &(key, value) in appraisal.bools.entries() {
            self.bools.add(key.0, value);
        }
        for (key, value) in appraisal.strings.entries() {
            self.strings.add(key.0, value.clone());
        }
    }

    fn add_profiles(&mut self, appraisal: &Appraisal) {
        if let Some(it) = appraisal.weapon {
            let ints =
                [(44, it.damage), (45, it.damage_type.bits()), (48, it.skill.0), (49, it.speed)];
            for (key, value) in ints {
                self.ints.add(key, value.into());
            }
            let floats = [
                (22, it.variance),
                (26, it.max_velocity),
                (62, it.offense),
                (63, it.damage_factor),
            ];
            for (key, value) in floats {
                self.floats.add(key, value);
            }
        }
        if let Some(it) = appraisal.armor {
            let factors =
                [it.slash, it.pierce, it.bludgeon, it.cold, it.fire, it.acid, it.electric];
            for (key, factor) in (13..).zip(factors) {
                self.floats.add(key, factor.into());
            }
            self.floats.add(165, it.nether.into());
        }
    }

    fn add_description(&mut self, object: &Object) {
        let it = &object.info;
        self.strings.add(1, it.name.clone());
        self.ints.add_all(&[
            (1, Some(it.item_type.bits().into())),
            (4, it.coverage.map(f64::from)),
            (5, it.burden.map(f64::from)),
            (6, it.item_capacity.map(f64::from)),
            (7, it.container_capacity.map(f64::from)),
            (9, it.valid_slots.map(|slots| slots.bits().into())),
            (10, it.wielded_in.map(|slots| slots.bits().into())),
            (11, it.max_stack_size.map(f64::from)),
            (12, it.stack_size.map(f64::from)),
            (16, it.usability.map(|usability| usability.bits().into())),
            (18, it.icon_effects.map(f64::from)),
            (19, it.value.map(f64::from)),
            (50, it.ammo_type.map(f64::from)),
            (51, it.combat_use.map(f64::from)),
            (91, it.max_uses.map(f64::from)),
            (92, it.uses_left.map(f64::from)),
            (94, it.target_type.map(|types| types.bits().into())),
            (131, it.material.map(f64::from)),
            (151, it.hook_type.map(f64::from)),
        ]);
        self.dids.add_all(&[
            (8, Some(it.icon.0.into())),
            (28, it.spell.map(f64::from)),
            (50, it.icon_overlay.map(|icon| icon.0.into())),
            (52, it.icon_underlay.map(|icon| icon.0.into())),
        ]);
    }
}
