//! Spending experience and skill credits. ACE ignores what cannot be paid for, so the refusals are ours.

use portalspace_dat::ExperienceTable;
use portalspace_protocol::message::{Action, AttributeId, SkillId, VitalId};

use super::Session;
use crate::{Sheet, SheetLine, Stat};

impl Session {
    /// `None` until the data files' tables have arrived.
    pub fn sheet(&self) -> Option<Sheet> {
        self.character.sheet(&self.world.library)
    }

    pub(super) fn raise(&mut self, stat: Stat, points: u32) {
        let request = self.line_for(stat).and_then(|(sheet, SheetLine { name, .. })| {
            let curves = self.world.library.get::<ExperienceTable>(()).unwrap_or_default();
            let cost = self.character.cost(&curves, stat, points);
            let experience = cost.ok_or_else(|| format!("{name} cannot be raised"))?;
            if u64::from(experience) > sheet.unspent {
                return Err(format!(
                    "That takes {experience} experience; you have {}",
                    sheet.unspent
                ));
            }
            Ok(match stat {
                Stat::Attribute(id) => {
                    Action::RaiseAttribute { attribute: AttributeId(id), experience }
                }
                Stat::Vital(id) => Action::RaiseVital { vital: VitalId(id), experience },
                Stat::Skill(id) => Action::RaiseSkill { skill: SkillId(id), experience },
            })
        });
        self.spend(request);
    }

    pub(super) fn train(&mut self, skill: u32) {
        let request = self.line_for(Stat::Skill(skill)).and_then(|(sheet, line)| {
            let cost = line.credits.ok_or_else(|| format!("{} cannot be trained", line.name))?;
            if cost > sheet.credits {
                return Err(format!("That takes {cost} skill credits; you have {}", sheet.credits));
            }
            Ok(Action::TrainSkill { skill: SkillId(skill), credits: cost.cast_signed() })
        });
        self.spend(request);
    }

    fn line_for(&self, stat: Stat) -> Result<(Sheet, SheetLine), String> {
        let sheet = self.sheet().ok_or("The character sheet has not loaded")?;
        let line = sheet.lines.iter().find(|line| line.stat == stat).cloned();
        Ok((sheet, line.ok_or("You have no such attribute or skill")?))
    }

    fn spend(&mut self, request: Result<Action, String>) {
        match request {
            Ok(action) => self.out.act(action),
            Err(refusal) => self.out.toast(refusal),
        }
    }
}
