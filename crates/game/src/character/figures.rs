//! What attributes, vitals and skills come to, worked out in ACE's order and with its rounding.

use portalspace_dat::{Formula, Skill};
use portalspace_protocol::message::{IntProperty, SkillId, Training, Vital, VitalId};

use super::{
    Character, Stat,
    enchantments::{ON_ATTACK_SKILLS, ON_ATTRIBUTE, ON_DEFENCE_SKILLS, ON_SKILL, ON_VITAL},
};

/// Adds twice its value to specialised skills, after vitae.
const SPECIALISTS_AURA: IntProperty = IntProperty(344);
const ALL_SKILLS_AURA: IntProperty = IntProperty(365);
const HEALTH_FROM_GEAR: IntProperty = IntProperty(379);
/// Each adds 1 to trained skills and 2 to health.
const ENLIGHTENMENTS: IntProperty = IntProperty(390);
/// The augmentations that add 10 to melee, missile and magic skills.
const MASTERIES: [(IntProperty, &[u32]); 3] = [
    (IntProperty(300), &[41, 44, 45, 46, 49]),
    (IntProperty(301), &[47]),
    (IntProperty(302), &[31, 32, 33, 34, 43]),
];
/// The skills that one enchantment can change together.
const GROUPS: [(u32, &[u32]); 2] = [
    (ON_ATTACK_SKILLS, &[33, 34, 41, 43, 44, 45, 46, 47, 49]),
    (ON_DEFENCE_SKILLS, &[6, 7, 15, 48]),
];
/// No enchantment takes a figure lower, unless it was lower to begin with.
const LEAST_ATTRIBUTE: u32 = 10;
const LEAST_VITAL: u32 = 5;

/// A figure by itself, and with all that bears on it now.
#[derive(Clone, Copy, Default)]
pub(crate) struct Figure {
    pub(crate) base: u32,
    pub(crate) current: u32,
}

impl Character {
    pub(crate) fn attribute_figure(&self, id: u32) -> Figure {
        let Some(own) = self.sheet.attributes.primary.get(id.wrapping_sub(1) as usize) else {
            return Figure::default();
        };
        let base = own.start.saturating_add(own.ranks);
        let bonus: f32 = self.enchantments.bonuses(ON_ATTRIBUTE, id).map(f32::trunc).sum();
        let total = base as f32 * self.enchantments.factor(ON_ATTRIBUTE, id) + bonus;
        Figure { base, current: (total.round() as u32).max(floor(base, LEAST_ATTRIBUTE)) }
    }

    /// The most that a vital can hold.
    pub(super) fn vital_figure(&self, id: VitalId, own: &Vital, formula: &Formula) -> Figure {
        let extra = match id {
            VitalId::MAX_HEALTH => {
                [self.count(ENLIGHTENMENTS).saturating_mul(2), self.count(HEALTH_FROM_GEAR)]
            }
            _ => [0; 2],
        };
        let Figure { base, current } =
            self.derive(formula, &[own.raised.start, own.raised.ranks, extra[0], extra[1]]);
        let spells = &self.enchantments;
        let total = current as f32 * spells.factor(ON_VITAL, id.0) * spells.vitae()
            + spells.bonuses(ON_VITAL, id.0).sum::<f32>();
        Figure { base, current: (total.round() as u32).max(floor(current, LEAST_VITAL)) }
    }

    pub(super) fn skill_figure(&self, id: SkillId, rules: Option<&Skill>) -> Figure {
        let own = self.sheet.skills.get(id).copied().unwrap_or_default();
        let specialised = own.training == Training::SPECIALIZED;
        let trained = specialised || own.training == Training::TRAINED;
        let usable = |rules: &&Skill| {
            trained || own.training == Training::UNTRAINED && rules.is_usable_untrained()
        };
        let formula = rules.filter(usable).map(|rules| rules.formula).unwrap_or_default();
        let mastery = MASTERIES.iter().find(|(_, skills)| skills.contains(&id.0));
        let Figure { base, current } = self.derive(
            &formula,
            &[
                own.start,
                own.ranks.into(),
                self.count(ALL_SKILLS_AURA),
                mastery.map_or(0, |&(property, _)| self.count(property).saturating_mul(10)),
                if trained { self.count(ENLIGHTENMENTS) } else { 0 },
            ],
        );

        let spells = &self.enchantments;
        let late: f32 = self.augmentations(id).iter().map(|&(_, points)| points as f32).sum();
        let groups = GROUPS.iter().filter(|(_, skills)| skills.contains(&id.0));
        let bonus: f32 = (spells.bonuses(ON_SKILL, id.0).map(f32::trunc))
            .chain(groups.map(|&(group, _)| spells.group_bonus(group).round_ties_even()))
            .sum();
        let total = current as f32 * spells.factor(ON_SKILL, id.0) * spells.vitae() + late + bonus;
        Figure { base, current: total.round() as u32 }
    }

    /// The names of what moves a figure from its base.
    pub(super) fn causes(&self, stat: Stat, base: u32, current: u32) -> Vec<&'static str> {
        let augmentations = match stat {
            Stat::Skill(id) => self.augmentations(SkillId(id)),
            _ => Vec::new(),
        };
        let added = augmentations.iter().fold(base, |sum, it| sum.saturating_add(it.1));
        let weakened = self.enchantments.vitae() < 1.0 && !matches!(stat, Stat::Attribute(_));
        let rest = match (current == added, weakened) {
            (true, _) => None,
            (false, true) => Some("vitae and any spells in force"),
            (false, false) => Some("spells in force"),
        };
        augmentations.into_iter().map(|(name, _)| name).chain(rest).collect()
    }

    /// What is added to a skill after vitae, by name.
    fn augmentations(&self, id: SkillId) -> Vec<(&'static str, u32)> {
        let training = self.sheet.skills.get(id).map(|it| it.training);
        let aura = if training == Some(Training::SPECIALIZED) { 2 } else { 0 };
        let all = [
            ("the augmentation Jack of All Trades", IntProperty::JACK_OF_ALL_TRADES, 5),
            ("the Aura of Specialization", SPECIALISTS_AURA, aura),
        ];
        let points = all.map(|(name, it, each)| (name, self.count(it).saturating_mul(each)));
        points.into_iter().filter(|&(_, points)| points > 0).collect()
    }

    /// A property that cannot be negative; 0 if the character lacks it.
    pub(crate) fn count(&self, property: IntProperty) -> u32 {
        self.sheet.properties.ints.get(property).map_or(0, |&value| value.max(0).cast_unsigned())
    }

    fn derive(&self, formula: &Formula, extras: &[u32]) -> Figure {
        let total = |pick: fn(Figure) -> u32| {
            let derived = formula.apply(|id| pick(self.attribute_figure(id)));
            extras.iter().fold(derived, |sum, &extra| sum.saturating_add(extra))
        };
        Figure { base: total(|it| it.base), current: total(|it| it.current) }
    }
}

fn floor(unenchanted: u32, usual: u32) -> u32 {
    if unenchanted >= usual { usual } else { 1 }
}
