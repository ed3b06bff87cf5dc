//! The character sheet as the player reads it, and what it costs to raise each line.

use portalspace_base::{RecordId, SharedSort};
use portalspace_dat::{ExperienceTable, Formula, Library, Skill, SkillTable, VitalTable};
use portalspace_protocol::message::{Int64Property, IntProperty, SkillId, Training};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Character, figures::Figure};

/// In the order of their numbers, from 1.
pub(crate) const ATTRIBUTE_NAMES: [&str; 6] =
    ["Strength", "Endurance", "Quickness", "Coordination", "Focus", "Self"];
pub(crate) const VITAL_NAMES: [&str; 3] = ["Health", "Stamina", "Mana"];
/// The game lists coordination before quickness, though it numbers them the other way round.
pub(crate) const LISTED_ATTRIBUTES: [u32; 6] = [1, 2, 4, 3, 5, 6];

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Sheet {
    pub level: u32,
    pub experience: u64,
    /// The totals at which this level began and the next will; `None` at the last level.
    pub level_span: Option<[u64; 2]>,
    pub unspent: u64,
    pub credits: u32,
    pub vitae: Option<Vitae>,
    /// Attributes, vitals, and then skills by training and name.
    pub lines: Vec<SheetLine>,
}

/// The weakness that follows a death.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Vitae {
    pub percent: u32,
    /// The experience still to earn before it falls by one.
    pub next_point: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SheetLine {
    pub stat: Stat,
    pub name: String,
    /// Its description and formula.
    pub about: String,
    pub icon: RecordId,
    /// Only skills have this.
    pub expertise: Option<Expertise>,
    pub base: u32,
    pub current: u32,
    /// Why `current` differs from `base`, such as "Jack of All Trades".
    pub causes: Vec<&'static str>,
    /// The experience for one more point, and for ten or as many as are left.
    pub costs: Option<[u32; 2]>,
    /// The credits that would train it.
    pub credits: Option<u32>,
}

/// Something that experience raises, by the game's number for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Stat {
    Attribute(u32),
    /// 1 is health, 3 stamina and 5 mana.
    Vital(u32),
    Skill(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Expertise {
    Specialised,
    Trained,
    Untrained,
}

impl Character {
    /// `None` until the tables have arrived.
    pub(crate) fn sheet(&self, library: &Library) -> Option<Sheet> {
        let tables = (
            library.get::<ExperienceTable>(()),
            library.get::<VitalTable>(()),
            library.get::<SkillTable>(()),
        );
        let (Ok(curves), Ok(vitals), Ok(skills)) = tables else { return None };
        let line = |stat, name: &str, about, Figure { base, current }| SheetLine {
            stat,
            name: name.into(),
            about,
            icon: RecordId::NONE,
            expertise: None,
            base,
            current,
            causes: if base == current { Vec::new() } else { self.causes(stat, base, current) },
            costs: self.cost(&curves, stat, 1).zip(self.cost(&curves, stat, 10)).map(Into::into),
            credits: None,
        };
        let attributes = LISTED_ATTRIBUTES.map(|id| {
            let name = ATTRIBUTE_NAMES[id as usize - 1];
            line(Stat::Attribute(id), name, String::new(), self.attribute_figure(id))
        });
        let vitals =
            self.vitals(&vitals).into_iter().zip(VITAL_NAMES).map(|((id, own, rule), name)| {
                line(Stat::Vital(id.0), name, in_words(&rule), self.vital_figure(id, &own, &rule))
            });
        // Old characters can have retired skills, which the table no longer lists.
        let skills = self.sheet.skills.entries().iter().filter_map(|&(id, own)| {
            let rules = skills.skills.get(&id.0)?;
            let expertise = match own.training {
                Training::SPECIALIZED => Expertise::Specialised,
                Training::TRAINED => Expertise::Trained,
                _ => Expertise::Untrained,
            };
            let about = about_skill(rules);
            let for_sale =
                expertise == Expertise::Untrained && rules.trained_cost < Skill::NOT_FOR_SALE;
            Some(SheetLine {
                icon: rules.icon,
                expertise: Some(expertise),
                credits: rules.trained_cost.try_into().ok().filter(|_| for_sale),
                ..line(Stat::Skill(id.0), &rules.name, about, self.skill_figure(id, Some(rules)))
            })
        });
        let mut skills: Vec<_> = skills.collect();
        skills.shared_sort_by(|a, b| (a.expertise, &a.name).cmp(&(b.expertise, &b.name)));

        let level = self.count(IntProperty::LEVEL);
        Some(Sheet {
            level,
            experience: self.amount(Int64Property::TOTAL_EXPERIENCE),
            level_span: curves.levels.get(level as usize..).and_then(<[u64]>::first_chunk).copied(),
            unspent: self.amount(Int64Property::AVAILABLE_EXPERIENCE),
            credits: self.count(IntProperty::SKILL_CREDITS),
            vitae: self.vitae(),
            lines: attributes.into_iter().chain(vitals).chain(skills).collect(),
        })
    }

    /// The experience that buys `points` more, or as many as there are left to buy.
    pub(crate) fn cost(&self, curves: &ExperienceTable, stat: Stat, points: u32) -> Option<u32> {
        let own = &self.sheet.attributes;
        let (curve, ranks, spent) = match stat {
            Stat::Attribute(id) => {
                let own = own.primary.get(id.wrapping_sub(1) as usize)?;
                (&curves.attributes, own.ranks, own.experience)
            }
            Stat::Vital(id) => {
                let vitals = self.vitals(&VitalTable::default());
                let own = vitals.into_iter().find(|vital| vital.0.0 == id)?.1.raised;
                (&curves.vitals, own.ranks, own.experience)
            }
            Stat::Skill(id) => {
                let own = self.sheet.skills.get(SkillId(id))?;
                let curve = match own.training {
                    Training::SPECIALIZED => &curves.specialised_skills,
                    Training::TRAINED => &curves.trained_skills,
                    _ => return None,
                };
                (curve, own.ranks.into(), own.experience)
            }
        };
        let goal = curve.iter().skip(ranks as usize).skip(1).take(points as usize).next_back()?;
        goal.checked_sub(spent).filter(|&cost| cost > 0)
    }

    pub(crate) fn vitae(&self) -> Option<Vitae> {
        let (share, level) =
            (f64::from(self.enchantments.vitae()), self.count(IntProperty::DEATH_LEVEL));
        let percent = ((1.0 - share) * 100.0).round() as u32;
        let needed = ((f64::from(level).powf(2.5) * 2.5 + 20.0) * share.powi(5)).round() as u32;
        let next_point = needed.saturating_sub(self.count(IntProperty::VITAE_POOL));
        (percent > 0).then_some(Vitae { percent, next_point })
    }
}

pub(crate) fn attribute_name(number: u32) -> Option<&'static str> {
    ATTRIBUTE_NAMES.get(number.checked_sub(1)? as usize).copied()
}

/// Its description, and its formula on a second line.
pub(crate) fn about_skill(rules: &Skill) -> String {
    format!("{}\n{}", rules.description, in_words(&rules.formula))
}

/// Such as "(Focus + Self) / 4".
fn in_words(formula: &Formula) -> String {
    let term = |(id, weight): (u32, u32)| {
        let name = ATTRIBUTE_NAMES.get(id.wrapping_sub(1) as usize).filter(|_| weight != 0)?;
        Some(if weight == 1 { (*name).to_owned() } else { format!("{weight} × {name}") })
    };
    let terms: Vec<_> =
        formula.attributes.into_iter().zip(formula.weights).filter_map(term).collect();
    match (&terms[..], formula.divisor) {
        ([], _) | (_, 0) => "No attribute adds to it.".into(),
        (_, 1) => terms.join(" + "),
        ([only], divisor) => format!("{only} / {divisor}"),
        (_, divisor) => format!("({}) / {divisor}", terms.join(" + ")),
    }
}
