//! Spending experience and skill credits. ACE ignores what cannot be paid for, so the refusals are ours.

use std::collections::VecDeque;

use portalspace_dat::ExperienceTable;
use portalspace_protocol::message::{Action, AttributeId, ServerMessage, SkillId, VitalId};

use super::Refusal;
use crate::{Sheet, SheetLine, Stat, context::Context};

/// Seconds after which a raise is taken to have been ignored.
const ANSWER_LIMIT: f64 = 5.0;
/// Far more clicks than fit in a round trip.
const MAX_QUEUED: usize = 64;

/// A request names a sum of experience, and ACE spends it whatever it buys. So each is priced only
/// when the one before it has been answered.
#[derive(Default)]
pub(crate) struct Advancement {
    /// What is being raised, and since when.
    awaited: Option<(Stat, f64)>,
    /// Each with its number of points.
    queued: VecDeque<(Stat, u32)>,
}

impl Advancement {
    pub(crate) fn raise(&mut self, stat: Stat, points: u32, cx: &mut Context) {
        if self.queued.len() < MAX_QUEUED {
            self.queued.push_back((stat, points));
        }
        self.update(cx);
    }

    pub(crate) fn train(skill: u32, cx: &mut Context) -> Result<(), Refusal> {
        let (sheet, line) = line_for(Stat::Skill(skill), cx)?;
        let cost = line.credits.ok_or_else(|| format!("{} cannot be trained", line.name))?;
        if cost > sheet.credits {
            return Err(format!("That takes {cost} skill credits; you have {}", sheet.credits));
        }
        cx.send(Action::TrainSkill { skill: SkillId(skill), credits: cost.cast_signed() });
        Ok(())
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage) {
        let raised = match *message {
            ServerMessage::PrivateUpdateAttribute { id, .. } => Stat::Attribute(id.0),
            ServerMessage::PrivateUpdateVital { id, .. } => Stat::Vital(id.0),
            ServerMessage::PrivateUpdateSkill { id, .. } => Stat::Skill(id.0),
            _ => return,
        };
        self.awaited.take_if(|(stat, _)| *stat == raised);
    }

    pub(crate) fn update(&mut self, cx: &mut Context) {
        self.awaited.take_if(|(_, since)| cx.now - *since > ANSWER_LIMIT);
        if self.awaited.is_none()
            && let Some((stat, points)) = self.queued.pop_front()
        {
            match raising(stat, points, cx) {
                Ok(action) => {
                    self.awaited = Some((stat, cx.now));
                    cx.send(action);
                }
                Err(refusal) => cx.out.refuse(refusal),
            }
        }
    }
}

fn raising(stat: Stat, points: u32, cx: &Context) -> Result<Action, Refusal> {
    let (sheet, SheetLine { name, .. }) = line_for(stat, cx)?;
    let curves = cx.world.library.get::<ExperienceTable>(()).unwrap_or_default();
    let cost = cx.character.cost(&curves, stat, points);
    let experience = cost.ok_or_else(|| format!("{name} cannot be raised"))?;
    if u64::from(experience) > sheet.unspent {
        return Err(format!("That takes {experience} experience; you have {}", sheet.unspent));
    }
    Ok(match stat {
        Stat::Attribute(id) => Action::RaiseAttribute { attribute: AttributeId(id), experience },
        Stat::Vital(id) => Action::RaiseVital { vital: VitalId(id), experience },
        Stat::Skill(id) => Action::RaiseSkill { skill: SkillId(id), experience },
    })
}

fn line_for(stat: Stat, cx: &Context) -> Result<(Sheet, SheetLine), Refusal> {
    let sheet =
        cx.character.sheet(&cx.world.library).ok_or("The character sheet has not loaded")?;
    let line = sheet.lines.iter().find(|line| line.stat == stat).cloned();
    Ok((sheet, line.ok_or("You have no such attribute or skill")?))
}
