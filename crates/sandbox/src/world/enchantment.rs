//! Spells in force on players, and the vitae that a death leaves.

use portalspace_base::Guid;
use portalspace_dat::SpellTable;
use portalspace_protocol::message::{Enchantment, GameEvent, IntProperty, LayeredSpell};

use super::World;
use crate::{
    figures::{Vitae, effect},
    world_file::{Boost, Raises},
};

/// In percent: what a death adds, the most there can be, and the most for each level after the first.
const VITAE_PER_DEATH: u32 = 5;
const MOST_VITAE: u32 = 40;
const VITAE_PER_LEVEL: u32 = 3;

impl World {
    /// Its category and power are the data's. Cast again by the same player, it starts afresh.
    pub(super) fn enchant(
        &mut self,
        caster: Guid,
        target: Guid,
        id: u16,
        boost: Boost,
    ) -> Option<()> {
        let table = self.library.get::<SpellTable>(()).ok()?;
        let spell = table.spells.get(&id.into())?;
        let (category, lasting) = (spell.category as u16, spell.enchantment?);
        let all = &mut self.figures(target)?.enchantments;
        let top = all.iter().filter(|it| it.category == category).map(|it| it.spell.layer).max();
        let same = all.iter().position(|it| it.spell.id == id && it.caster == caster);
        let layer = same.map_or(top.unwrap_or(0).wrapping_add(1), |at| all.remove(at).spell.layer);
        let (kind, key) = match boost.raises {
            Raises::Attribute(id) => (effect::ATTRIBUTE, id),
            Raises::Skill(id) => (effect::SKILL, id),
        };
        let enchantment = Enchantment {
            spell: LayeredSpell { id, layer },
            category,
            power: spell.power,
            duration: boost.seconds.map_or(lasting.duration, f64::from),
            caster,
            degrade_limit: lasting.degrade_limit,
            effect: kind | effect::BOOST,
            key,
            amount: boost.by.into(),
            spell_set: Some(0),
            ..Enchantment::default()
        };
        all.push(enchantment.clone());
        self.report_cast(caster, target, &spell.name);
        self.event(target, GameEvent::MagicUpdateEnchantment(enchantment));
        self.play(target, spell.target_effect);
        self.refigure(target)
    }

    /// As on ACE, they age in steps, and only while their bearer is in the world.
    pub(super) fn age_enchantments(&mut self, who: Guid, seconds: f64) -> Option<()> {
        let all = &mut self.figures(who)?.enchantments;
        all.iter_mut().for_each(|it| it.start -= seconds);
        let is_over = |it: &mut Enchantment| (0.0..=-it.start).contains(&it.duration);
        for ended in all.extract_if(.., is_over).collect::<Vec<_>>() {
            self.event(who, GameEvent::MagicRemoveEnchantment(ended.spell));
            self.refigure(who);
        }
        Some(())
    }

    pub(super) fn weaken_by_death(&mut self, who: Guid) -> Option<()> {
        let figures = self.figures(who)?;
        let level = figures.level;
        let most = (VITAE_PER_LEVEL * (level.unsigned_abs() - 1)).clamp(1, MOST_VITAE);
        let percent = figures.vitae.as_ref().map_or(0, |old| old.percent) + VITAE_PER_DEATH;
        let vitae = figures.vitae.insert(Vitae { percent: percent.min(most), level, pool: 0 });
        let enchantment = vitae.enchantment();
        figures.enchantments.clear();
        self.send_int(who, who, IntProperty::DEATH_LEVEL, level);
        self.send_int(who, who, IntProperty::VITAE_POOL, 0);
        self.event(who, GameEvent::MagicUpdateEnchantment(enchantment));
        self.event(who, GameEvent::MagicPurgeEnchantments);
        self.refigure(who)
    }

    pub(super) fn work_off_vitae(&mut self, who: Guid, experience: u32) -> Option<()> {
        let figures = self.figures(who)?;
        let vitae = figures.vitae.as_mut()?;
        vitae.pool = vitae.pool.saturating_add(experience);
        while vitae.percent > 0 && vitae.pool >= vitae.price() {
            (vitae.pool, vitae.percent) = (vitae.pool - vitae.price(), vitae.percent - 1);
        }
        let (pool, enchantment) = (vitae.pool as i32, vitae.enchantment());
        let event = match figures.vitae.take_if(|vitae| vitae.percent == 0) {
            Some(_) => GameEvent::MagicRemoveEnchantment(enchantment.spell),
            None => GameEvent::MagicUpdateEnchantment(enchantment),
        };
        self.send_int(who, who, IntProperty::VITAE_POOL, pool);
        self.event(who, event);
        self.refigure(who)
    }
}
