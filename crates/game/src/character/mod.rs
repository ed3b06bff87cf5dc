//! The player's own figures: attributes, vitals, skills and spells, with enchantments applied.

mod enchantments;
mod figures;
mod sheet;

use portalspace_base::{Guid, Position};
use portalspace_dat::{Formula, Library, SkillTable, VitalTable};
use portalspace_physics::Abilities;
use portalspace_protocol::message::{
    AttributeId, BoolProperty, CombatMode, GameEvent, Int64Property, IntProperty,
    PlayerDescription, PositionProperty, PropertyUpdate, ServerMessage, SkillId, Vital, VitalId,
};
use serde::Serialize;
use ts_rs::TS;

use self::enchantments::Enchantments;
pub use self::sheet::{Expertise, Sheet, SheetLine, Stat, Vitae};
pub(crate) use self::{
    enchantments::Active,
    sheet::{ATTRIBUTE_NAMES, LISTED_ATTRIBUTES, VITAL_NAMES, about_skill, attribute_name},
};

use crate::{Preference, SpellFilter, Stance};

const CARRYING_AUGMENTATIONS: IntProperty = IntProperty(230);

/// Health, stamina or mana.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Gauge {
    pub current: u32,
    pub max: u32,
}

#[derive(Default)]
pub(crate) struct Character {
    sheet: PlayerDescription,
    pub(crate) enchantments: Enchantments,
}

impl Character {
    pub(crate) fn handle_message(&mut self, now: f64, player: Guid, message: &ServerMessage) {
        match message {
            ServerMessage::Event { event, .. } => self.handle_event(now, event),
            // ACE tells the player of some of their own changes as it tells everybody else.
            ServerMessage::UpdateProperty(PropertyUpdate { object, property, .. })
                if object.is_none_or(|object| object == player) =>
            {
                self.sheet.properties.set(property.clone());
            }
            ServerMessage::PrivateUpdateSkill { id, skill, .. } => {
                self.sheet.skills.insert(*id, *skill)
            }
            ServerMessage::PrivateUpdateAttribute { id, attribute, .. } => {
                if let Some(own) =
                    self.sheet.attributes.primary.get_mut(id.0.wrapping_sub(1) as usize)
                {
                    *own = *attribute;
                }
            }
            ServerMessage::PrivateUpdateVital { id, vital, .. } => {
                if let Some(own) = self.vital(*id) {
                    *own = *vital;
                }
            }
            ServerMessage::CurrentVital { id, current, .. } => {
                if let Some(own) = self.vital(*id) {
                    own.current = *current;
                }
            }
            _ => {}
        }
    }

    fn handle_event(&mut self, now: f64, event: &GameEvent) {
        self.enchantments.handle_event(now, event);
        match event {
            GameEvent::PlayerDescription(sheet) => {
                self.sheet = (**sheet).clone();
            }
            GameEvent::MagicUpdateSpell(spell) => self.sheet.spells.insert(spell.id.into(), 2.0),
            GameEvent::MagicRemoveSpell(spell) => {
                let kept = self
                    .sheet
                    .spells
                    .entries()
                    .iter()
                    .filter(|known| known.0 != u32::from(spell.id));
                self.sheet.spells = kept.copied().collect();
            }
            _ => {}
        }
    }

    /// Health, stamina and mana.
    pub(crate) fn gauges(&self, library: &Library) -> [Gauge; 3] {
        let table = library.get::<VitalTable>(()).unwrap_or_default();
        self.vitals(&table).map(|(id, own, formula)| Gauge {
            current: own.current,
            max: self.vital_figure(id, &own, &formula).current.max(own.current),
        })
    }

    /// What decides how fast the player runs and how high they jump.
    pub(crate) fn abilities(&self, library: &Library) -> Abilities {
        let table = library.get::<SkillTable>(()).unwrap_or_default();
        let skill = |id: SkillId| self.skill_figure(id, table.skills.get(&id.0)).current;
        Abilities {
            run_skill: skill(SkillId::RUN),
            jump_skill: skill(SkillId::JUMP),
            burden: self.burden_with(0),
            exhausted: self.sheet.attributes.stamina.current == 0,
        }
    }

    pub(crate) fn known_spells(&self) -> impl Iterator<Item = u32> {
        self.sheet.spells.entries().iter().map(|known| known.0)
    }

    pub(crate) fn knows(&self, spell: u32) -> bool {
        self.known_spells().any(|known| known == spell)
    }

    pub(crate) fn spell_bar(&self, bar: usize) -> &[u32] {
        self.sheet.options.spell_bars.get(bar).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn spell_bar_mut(&mut self, bar: usize) -> &mut Vec<u32> {
        let bars = &mut self.sheet.options.spell_bars;
        bars.resize(bars.len().max(bar + 1), Vec::new());
        &mut bars[bar]
    }

    pub(crate) fn spell_filter(&self) -> SpellFilter {
        SpellFilter(self.sheet.options.spellbook_filters.unwrap_or(0))
    }

    pub(crate) fn set_spell_filter(&mut self, filter: SpellFilter) {
        self.sheet.options.spellbook_filters = Some(filter.0);
    }

    /// How many of a component, by its class, the player wants to be restocked to.
    pub(crate) fn desired(&self, class: u32) -> u32 {
        let all = self.sheet.options.desired_components.as_ref();
        all.and_then(|all| all.get(class)).map_or(0, |&amount| amount.max(0).cast_unsigned())
    }

    /// Each class of component that is restocked, and the amount.
    pub(crate) fn desired_classes(&self) -> impl Iterator<Item = (u32, u32)> {
        let all = self.sheet.options.desired_components.iter().flat_map(|all| all.entries());
        all.filter(|entry| entry.1 > 0).map(|&(class, amount)| (class, amount.cast_unsigned()))
    }

    pub(crate) fn set_desired(&mut self, class: u32, amount: u32) {
        let all = self.sheet.options.desired_components.get_or_insert_default();
        all.insert(class, amount.cast_signed());
    }

    /// A large figure, such as experience; 0 if the character has none.
    pub(crate) fn amount(&self, property: Int64Property) -> u64 {
        self.sheet.properties.int64s.get(property).map_or(0, |&it| it.max(0).cast_unsigned())
    }

    /// The share of what the player can carry that they would have with so much more.
    pub(crate) fn burden_with(&self, more: u32) -> f32 {
        portalspace_physics::burden(
            self.attribute_figure(AttributeId::STRENGTH.0).current,
            self.count(CARRYING_AUGMENTATIONS),
            self.count(IntProperty::BURDEN).saturating_add(more),
        )
    }

    pub(crate) fn flag(&self, property: BoolProperty) -> Option<bool> {
        self.sheet.properties.bools.get(property).copied()
    }

    pub(crate) fn set_flag(&mut self, property: BoolProperty, on: bool) {
        self.sheet.properties.bools.insert(property, on);
    }

    pub(crate) fn last_outdoor_death(&self) -> Option<Position> {
        self.sheet.properties.positions.get(PositionProperty::LAST_OUTDOOR_DEATH).copied()
    }

    pub(crate) fn prefers(&self, preference: Preference) -> bool {
        self.sheet.options.is_on(preference as u32)
    }

    pub(crate) fn set_preference(&mut self, preference: Preference, on: bool) {
        self.sheet.options.set(preference as u32, on);
    }

    /// The combat mode that the server last set.
    pub(crate) fn stance(&self) -> Stance {
        match CombatMode(self.count(IntProperty::COMBAT_MODE)) {
            CombatMode::MELEE => Stance::Melee,
            CombatMode::MISSILE => Stance::Missile,
            CombatMode::MAGIC => Stance::Magic,
            _ => Stance::Peace,
        }
    }

    fn vital(&mut self, id: VitalId) -> Option<&mut Vital> {
        let own = &mut self.sheet.attributes;
        match id {
            VitalId::MAX_HEALTH | VitalId::HEALTH => Some(&mut own.health),
            VitalId::MAX_STAMINA | VitalId::STAMINA => Some(&mut own.stamina),
            VitalId::MAX_MANA | VitalId::MANA => Some(&mut own.mana),
            _ => None,
        }
    }

    fn vitals(&self, table: &VitalTable) -> [(VitalId, Vital, Formula); 3] {
        let own = &self.sheet.attributes;
        [
            (VitalId::MAX_HEALTH, own.health, table.health),
            (VitalId::MAX_STAMINA, own.stamina, table.stamina),
            (VitalId::MAX_MANA, own.mana, table.mana),
        ]
    }
}
