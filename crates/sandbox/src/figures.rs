//! What a character has earned and has had cast on it, and what its figures come to.

use std::{cmp::Reverse, collections::BTreeSet};

use portalspace_dat::{Formula, Skill as SkillRules};
use portalspace_protocol::message::{
    Attribute, Enchantment, Enchantments, Int64Property, IntProperty, PlayerDescription, Property,
    Skill, SkillId, Table, Training,
};

/// Bits of an enchantment's effect, as the wire has them.
pub(crate) mod effect {
    pub(crate) const ATTRIBUTE: u32 = 0x1;
    pub(crate) const SKILL: u32 = 0x10;
    /// It is beneficial, and adds to a single figure.
    pub(crate) const BOOST: u32 = 0x200_9000;
    /// It multiplies every vital and skill.
    pub(crate) const VITAE: u32 = 0xA0_6012;
}

/// What [`IntProperty::JACK_OF_ALL_TRADES`] adds to each skill.
const SKILL_BONUS: f32 = 5.0;

#[derive(Default)]
pub(crate) struct Figures {
    /// Strength, endurance, quickness, coordination, focus and self.
    pub(crate) attributes: [Attribute; 6],
    /// Health, stamina and mana.
    pub(crate) vitals: [Attribute; 3],
    pub(crate) skills: Table<SkillId, Skill>,
    pub(crate) level: i32,
    pub(crate) experience: u64,
    pub(crate) unspent: u64,
    pub(crate) credits: i32,
    pub(crate) spells: BTreeSet<u32>,
    pub(crate) enchantments: Vec<Enchantment>,
    pub(crate) vitae: Option<Vitae>,
}

pub(crate) struct Vitae {
    pub(crate) percent: u32,
    /// The level at the last death, which sets the price of each point.
    pub(crate) level: i32,
    /// Experience earned towards the next point.
    pub(crate) pool: u32,
}

impl Vitae {
    pub(crate) const SPELL: u16 = 666;

    pub(crate) fn share(&self) -> f32 {
        1.0 - self.percent as f32 / 100.0
    }

    pub(crate) fn price(&self) -> u32 {
        let whole = 20.0 + 2.5 * f64::from(self.level).powf(2.5);
        (whole * f64::from(self.share()).powi(5)).round() as u32
    }

    pub(crate) fn enchantment(&self) -> Enchantment {
        let mut vitae = Enchantment { category: 204, duration: -1.0, ..Enchantment::default() };
        (vitae.spell.id, vitae.effect, vitae.amount) = (Self::SPELL, effect::VITAE, self.share());
        vitae
    }
}

impl Figures {
    /// By its number, with enchantments.
    pub(crate) fn attribute(&self, id: u32) -> u32 {
        let own = self.attributes.get(id.wrapping_sub(1) as usize);
        own.map_or(0, |own| own.start + own.ranks + self.boost(effect::ATTRIBUTE, id) as u32)
    }

    /// The most that health, stamina or mana can hold.
    pub(crate) fn most(&self, vital: usize, formula: Formula) -> u32 {
        let own = self.vitals[vital];
        self.weakened(formula, own.start + own.ranks).round() as u32
    }

    pub(crate) fn skill(&self, id: SkillId, rules: &SkillRules) -> u32 {
        let own = self.skills.get(id).copied().unwrap_or_default();
        let usable = own.training >= Training::TRAINED || rules.is_usable_untrained();
        let formula = if usable { rules.formula } else { Formula::default() };
        let base = self.weakened(formula, own.start + u32::from(own.ranks));
        (base + SKILL_BONUS + self.boost(effect::SKILL, id.0)).round() as u32
    }

    /// Fills in all but the vitals' present levels.
    pub(crate) fn describe(&self, description: &mut PlayerDescription) {
        let own = &mut description.attributes;
        own.primary = self.attributes;
        [own.health.raised, own.stamina.raised, own.mana.raised] = self.vitals;
        description.skills = self.skills.clone();
        description.spells = self.spells.iter().map(|&spell| (spell, 2.0)).collect();
        let enchantments = Enchantments {
            adding: self.enchantments.clone(),
            vitae: self.vitae.as_ref().map(Vitae::enchantment),
            ..Enchantments::default()
        };
        description.enchantments = Some(enchantments).filter(|it| *it != Enchantments::default());
        let always = [
            Property::Int(IntProperty::LEVEL, self.level),
            Property::Int(IntProperty::SKILL_CREDITS, self.credits),
            Property::Int(IntProperty::JACK_OF_ALL_TRADES, 1),
            Property::Int64(Int64Property::TOTAL_EXPERIENCE, self.experience as i64),
            Property::Int64(Int64Property::AVAILABLE_EXPERIENCE, self.unspent as i64),
        ];
        let weakened = self.vitae.iter().flat_map(|vitae| {
            [
                Property::Int(IntProperty::DEATH_LEVEL, vitae.level),
                Property::Int(IntProperty::VITAE_POOL, vitae.pool as i32),
            ]
        });
        always.into_iter().chain(weakened).for_each(|it| description.properties.set(it));
    }

    fn weakened(&self, formula: Formula, raised: u32) -> f32 {
        let total = formula.apply(|id| self.attribute(id)).saturating_add(raised);
        total as f32 * self.vitae.as_ref().map_or(1.0, Vitae::share)
    }

    /// Only the most powerful of each category counts.
    fn boost(&self, kind: u32, key: u32) -> f32 {
        let applies = |it: &&Enchantment| it.effect & kind != 0 && it.key == key;
        let mut all: Vec<_> = self.enchantments.iter().rev().filter(applies).collect();
        all.sort_by_key(|it| (it.category, Reverse(it.power)));
        all.dedup_by_key(|it| it.category);
        all.iter().map(|it| it.amount).sum()
    }
}
