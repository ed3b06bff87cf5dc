//! The player's own figures: attributes, vitals, skills and spells, with enchantments applied.

use std::collections::BTreeMap;

use portalspace_dat::{Formula, Library, SkillTable, VitalTable};
use portalspace_physics::Abilities;
use portalspace_protocol::message::{
    AttributeId, Enchantment, GameEvent, IntProperty, LayeredSpell, PlayerDescription,
    PropertyUpdate, ServerMessage, SkillId, Vital, VitalId,
};

/// Bits of an enchantment's effect.
const ON_ATTRIBUTE: u32 = 0x1;
const ON_VITAL: u32 = 0x2;
const ON_SKILL: u32 = 0x10;
const ON_EVERY_ONE: u32 = 0x2000;
const MULTIPLIES: u32 = 0x4000;
const VITAE: u32 = 0x80_0000;

const CARRYING_AUGMENTATIONS: IntProperty = IntProperty(230);
/// Adds 5 to every skill, after enchantments. ACE gives it to every new human.
const JACK_OF_ALL_TRADES: IntProperty = IntProperty(326);
/// Adds its value to every skill, before enchantments.
const ALL_SKILLS_AURA: IntProperty = IntProperty(365);
/// The bit of the character's options that makes the server repeat attacks.
const REPEAT_ATTACKS: u32 = 0x2;

/// Health, stamina or mana.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Gauge {
    pub current: u32,
    pub max: u32,
}

#[derive(Default)]
pub(crate) struct Character {
    sheet: PlayerDescription,
    enchantments: Vec<Enchantment>,
}

impl Character {
    pub(crate) fn handle_message(&mut self, message: &ServerMessage) {
        match message {
            ServerMessage::Event { event, .. } => self.handle_event(event),
            ServerMessage::UpdateProperty(PropertyUpdate { object: None, property, .. }) => {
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
                self.vital(*id).into_iter().for_each(|own| *own = *vital)
            }
            ServerMessage::CurrentVital { id, current, .. } => {
                self.vital(*id).into_iter().for_each(|own| own.current = *current);
            }
            _ => {}
        }
    }

    fn handle_event(&mut self, event: &GameEvent) {
        match event {
            GameEvent::PlayerDescription(sheet) => {
                self.sheet = (**sheet).clone();
                let all = self.sheet.enchantments.take().unwrap_or_default();
                self.enchantments =
                    all.multiplying.into_iter().chain(all.adding).chain(all.vitae).collect();
            }
            GameEvent::MagicUpdateEnchantment(one) => self.enchant(std::slice::from_ref(one)),
            GameEvent::MagicUpdateMultipleEnchantments(several) => self.enchant(several),
            GameEvent::MagicRemoveEnchantment(one) | GameEvent::MagicDispelEnchantment(one) => {
                self.dispel(&[*one])
            }
            GameEvent::MagicRemoveMultipleEnchantments(several)
            | GameEvent::MagicDispelMultipleEnchantments(several) => {
                self.dispel(several);
            }
            // Death ends what was cast, but not what is worn, nor the vitae.
            GameEvent::MagicPurgeEnchantments => {
                self.enchantments.retain(|enchantment| enchantment.duration < 0.0)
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
        let (table, own) =
            (library.get::<VitalTable>(()).unwrap_or_default(), &self.sheet.attributes);
        [
            (VitalId::MAX_HEALTH, own.health, table.health),
            (VitalId::MAX_STAMINA, own.stamina, table.stamina),
            (VitalId::MAX_MANA, own.mana, table.mana),
        ]
        .map(|(id, Vital { raised, current }, formula)| {
            let base =
                self.derive(&formula).saturating_add(raised.start).saturating_add(raised.ranks);
            Gauge { current, max: self.enchanted(base, ON_VITAL, id.0).max(current) }
        })
    }

    /// What decides how fast the player runs and how high they jump.
    pub(crate) fn abilities(&self, library: &Library) -> Abilities {
        let table = library.get::<SkillTable>(()).unwrap_or_default();
        let number = |property| {
            self.sheet
                .properties
                .ints
                .get(property)
                .map_or(0, |&value| value.max(0).cast_unsigned())
        };
        let skill = |id: SkillId| {
            let derived = table.skills.get(&id.0).map_or(0, |skill| self.derive(&skill.formula));
            let own = self
                .sheet
                .skills
                .get(id)
                .map_or(0, |skill| skill.start.saturating_add(skill.ranks.into()));
            let base = derived.saturating_add(own).saturating_add(number(ALL_SKILLS_AURA));
            self.enchanted(base, ON_SKILL, id.0)
                .saturating_add(number(JACK_OF_ALL_TRADES).saturating_mul(5))
        };
        let strength = self.attribute(AttributeId::STRENGTH.0);
        Abilities {
            run_skill: skill(SkillId::RUN),
            jump_skill: skill(SkillId::JUMP),
            burden: portalspace_physics::burden(
                strength,
                number(CARRYING_AUGMENTATIONS),
                number(IntProperty::BURDEN),
            ),
            exhausted: self.sheet.attributes.stamina.current == 0,
        }
    }

    /// The spells on the first bar, or with that empty, all that are known.
    pub(crate) fn ready_spells(&self) -> Vec<u32> {
        let bar = self.sheet.options.spell_bars.first().filter(|bar| !bar.is_empty());
        bar.cloned()
            .unwrap_or_else(|| self.sheet.spells.entries().iter().map(|known| known.0).collect())
    }

    pub(crate) fn repeats_attacks(&self) -> bool {
        self.sheet.options.options & REPEAT_ATTACKS != 0
    }

    pub(crate) fn set_repeats_attacks(&mut self, on: bool) {
        self.sheet.options.options =
            self.sheet.options.options & !REPEAT_ATTACKS | if on { REPEAT_ATTACKS } else { 0 };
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

    fn attribute(&self, id: u32) -> u32 {
        let own = self.sheet.attributes.primary.get(id.wrapping_sub(1) as usize);
        own.map_or(0, |own| self.enchanted(own.start.saturating_add(own.ranks), ON_ATTRIBUTE, id))
    }

    fn derive(&self, formula: &Formula) -> u32 {
        formula.apply(|id| self.attribute(id))
    }

    /// Multiplies and then adds, taking only the most powerful spell of each category.
    fn enchanted(&self, base: u32, kind: u32, key: u32) -> u32 {
        let applying = self.enchantments.iter().filter(|enchantment| {
            let vitae = enchantment.effect & VITAE != 0 && kind != ON_ATTRIBUTE;
            vitae
                || enchantment.effect & kind != 0
                    && (enchantment.key == key || enchantment.effect & ON_EVERY_ONE != 0)
        });
        let mut strongest = BTreeMap::new();
        for enchantment in applying {
            let best = strongest.entry(enchantment.category).or_insert(enchantment);
            if enchantment.power >= best.power {
                *best = enchantment;
            }
        }
        let (factor, bonus) =
            strongest.values().fold((1.0, 0.0), |(factor, bonus), enchantment| {
                match enchantment.effect & (MULTIPLIES | VITAE) {
                    0 => (factor, bonus + enchantment.amount),
                    _ => (factor * enchantment.amount, bonus),
                }
            });
        (base as f32 * factor + bonus).round() as u32
    }

    fn enchant(&mut self, new: &[Enchantment]) {
        self.enchantments.retain(|old| new.iter().all(|new| new.spell != old.spell));
        self.enchantments.extend_from_slice(new);
    }

    fn dispel(&mut self, spells: &[LayeredSpell]) {
        self.enchantments.retain(|enchantment| !spells.contains(&enchantment.spell));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spell(id: u16, category: u16, power: u32, effect: u32, amount: f32) -> Enchantment {
        let spell = LayeredSpell { id, layer: 1 };
        Enchantment {
            spell,
            category,
            power,
            effect,
            key: SkillId::RUN.0,
            amount,
            ..Enchantment::default()
        }
    }

    #[test]
    fn only_the_strongest_of_a_category_counts_and_vitae_comes_first() {
        let mut character = Character::default();
        let run = |character: &Character| character.enchanted(100, ON_SKILL, SkillId::RUN.0);
        character.enchant(&[
            spell(1, 7, 50, ON_SKILL, 10.0),
            spell(2, 7, 100, ON_SKILL, 20.0),
            spell(3, 8, 1, ON_SKILL, -5.0),
        ]);
        assert_eq!(run(&character), 115);
        character.enchant(&[spell(666, 204, 30, VITAE, 0.9)]);
        assert_eq!(run(&character), 105);
        assert_eq!(character.enchanted(100, ON_ATTRIBUTE, 1), 100);
        character.dispel(&[LayeredSpell { id: 2, layer: 1 }]);
        assert_eq!(run(&character), 95);
    }
}
