//! Spending experience and skill credits. ACE ignores what cannot be paid for, so the refusals are ours.

use std::collections::VecDeque;

use portalspace_dat::ExperienceTable;
use portalspace_protocol::message::{Action, AttributeId, ServerMessage, SkillId, VitalId};

use super::Session;
use crate::{Sheet, SheetLine, Stat};

/// Seconds after which a raise is taken to have been ignored.
const ANSWER_LIMIT: f64 = 5.0;
/// Far more clicks than fit in a round trip.
const MAX_QUEUED: usize = 64;

/// A request names a sum of experience, and ACE spends it whatever it buys. So each is priced only
/// when the one before it has been answered.
#[derive(Default)]
pub(super) struct Advancement {
    /// What is being raised, and since when.
    awaited: Option<(Stat, f64)>,
    /// Each with its number of points.
    queued: VecDeque<(Stat, u32)>,
}

impl Session {
    /// `None` until the data files' tables have arrived.
    pub fn sheet(&self) -> Option<Sheet> {
        self.character.sheet(&self.world.library)
    }

    pub(super) fn raise(&mut self, stat: Stat, points: u32) {
        if self.advancement.queued.len() < MAX_QUEUED {
            self.advancement.queued.push_back((stat, points));
        }
        self.tend_advancement();
    }

    pub(super) fn hear_advancement(&mut self, message: &ServerMessage) {
        let raised = match *message {
            ServerMessage::PrivateUpdateAttribute { id, .. } => Stat::Attribute(id.0),
            ServerMessage::PrivateUpdateVital { id, .. } => Stat::Vital(id.0),
            ServerMessage::PrivateUpdateSkill { id, .. } => Stat::Skill(id.0),
            _ => return,
        };
        self.advancement.awaited.take_if(|(stat, _)| *stat == raised);
    }

    pub(super) fn tend_advancement(&mut self) {
        self.advancement.awaited.take_if(|(_, since)| self.now - *since > ANSWER_LIMIT);
        if self.advancement.awaited.is_none()
            && let Some((stat, points)) = self.advancement.queued.pop_front()
        {
            match self.raising(stat, points) {
                Ok(action) => {
                    self.advancement.awaited = Some((stat, self.now));
                    self.out.act(action);
                }
                Err(refusal) => self.out.toast(refusal),
            }
        }
    }

    pub(super) fn train(&mut self, skill: u32) {
        let request = self.line_for(Stat::Skill(skill)).and_then(|(sheet, line)| {
            let cost = line.credits.ok_or_else(|| format!("{} cannot be trained", line.name))?;
            if cost > sheet.credits {
                return Err(format!("That takes {cost} skill credits; you have {}", sheet.credits));
            }
            Ok(Action::TrainSkill { skill: SkillId(skill), credits: cost.cast_signed() })
        });
        match request {
            Ok(action) => self.send(action),
            Err(refusal) => self.out.toast(refusal),
        }
    }

    fn raising(&self, stat: Stat, points: u32) -> Result<Action, String> {
        let (sheet, SheetLine { name, .. }) = self.line_for(stat)?;
        let curves = self.world.library.get::<ExperienceTable>(()).unwrap_or_default();
        let cost = self.character.cost(&curves, stat, points);
        let experience = cost.ok_or_else(|| format!("{name} cannot be raised"))?;
        if u64::from(experience) > sheet.unspent {
            return Err(format!("That takes {experience} experience; you have {}", sheet.unspent));
        }
        Ok(match stat {
            Stat::Attribute(id) => {
                Action::RaiseAttribute { attribute: AttributeId(id), experience }
            }
            Stat::Vital(id) => Action::RaiseVital { vital: VitalId(id), experience },
            Stat::Skill(id) => Action::RaiseSkill { skill: SkillId(id), experience },
        })
    }

    fn line_for(&self, stat: Stat) -> Result<(Sheet, SheetLine), String> {
        let sheet = self.sheet().ok_or("The character sheet has not loaded")?;
        let line = sheet.lines.iter().find(|line| line.stat == stat).cloned();
        Ok((sheet, line.ok_or("You have no such attribute or skill")?))
    }
}
