//! A new character's attributes and skills, and the credits that buy them.

use std::ops::RangeInclusive;

use portalspace_base::SharedSort;
use portalspace_dat::{Profession, Skill};
use portalspace_protocol::message::{NewCharacter, Training};

use super::{Choice, Creation};
use crate::{Expertise, character::LISTED_ATTRIBUTES};

pub(super) const ATTRIBUTE_RANGE: RangeInclusive<u32> = 10..=100;

impl Creation {
    pub(crate) fn set_attribute(&mut self, id: u32, value: u32) -> Result<(), String> {
        let spare = self.attribute_credits();
        let own = self.attributes.get_mut(id.wrapping_sub(1) as usize);
        let own = own.ok_or("There is no such attribute.")?;
        let (least, most) = ATTRIBUTE_RANGE.into_inner();
        *own = value.min(own.saturating_add(spare)).clamp(least, most);
        Ok(())
    }

    pub(crate) fn set_skill(&mut self, id: u32, expertise: Expertise) -> Result<(), String> {
        let (now, name) = match (self.skills.get(&id), self.skill_table.skills.get(&id)) {
            (Some(&now), Some(skill)) => (now, &skill.name),
            _ => return Err("There is no such skill.".into()),
        };
        let cost = self.price(id, expertise).ok_or_else(|| match expertise {
            Expertise::Untrained => format!("Everybody is trained in {name}."),
            _ => format!("Credits cannot buy that much {name}."),
        })?;
        let spare = self.skill_credits() + self.price(id, now).unwrap_or(0);
        if cost > spare {
            return Err(format!(
                "That takes {cost} skill credits, and there are {spare} to spend."
            ));
        }
        self.skills.insert(id, expertise);
        Ok(())
    }

    /// ACE gives the two kinds of Olthoi attributes and skills of its own, whatever is asked for.
    pub(crate) fn has_talents(&self) -> bool {
        !matches!(self.heritages[self.pick(Choice::Heritage)], 12 | 13)
    }

    pub(crate) fn attribute_credits(&self) -> u32 {
        self.heritage().attribute_credits.saturating_sub(self.attributes.iter().sum())
    }

    pub(super) fn skill_credits(&self) -> u32 {
        let spent = self.skills.iter().filter_map(|(&id, &expertise)| self.price(id, expertise));
        self.heritage().skill_credits.saturating_sub(spent.sum())
    }

    /// In credits, all told. `None` if it cannot be had: what is free to train is always trained.
    pub(super) fn price(&self, id: u32, expertise: Expertise) -> Option<u32> {
        let (trained, specialised) =
            self.heritage().costs_of(id, self.skill_table.skills.get(&id)?);
        let cost = match expertise {
            Expertise::Untrained => return (trained != 0).then_some(0),
            Expertise::Trained => trained,
            Expertise::Specialised => specialised,
        };
        cost.try_into().ok().filter(|_| cost < Skill::NOT_FOR_SALE)
    }

    /// The game's own first template is a blank one, for players to fill in.
    pub(super) fn take_first_profession(&mut self) {
        let heritage = self.heritage();
        let spends_all = |template: &Profession| {
            template.attributes.iter().map(|&it| u64::from(it)).sum::<u64>()
                == u64::from(heritage.attribute_credits)
        };
        self.picks[Choice::Profession as usize] =
            heritage.professions.iter().position(spends_all).unwrap_or(0);
        self.take_profession();
    }

    /// Buys what the template lists, as far as the credits go.
    pub(super) fn take_profession(&mut self) {
        let template = self.heritage().professions.get(self.pick(Choice::Profession));
        let template = template.cloned().unwrap_or_default();
        let trained = template.trained_skills.into_iter().map(|id| (id, Expertise::Trained));
        let specialised = template.specialised_skills.into_iter();
        let skills = trained.chain(specialised.map(|id| (id, Expertise::Specialised)));
        self.buy(LISTED_ATTRIBUTES.into_iter().zip(template.attributes), skills);
    }

    /// Buys the same attributes and skills again after a change of heritage, since prices differ.
    /// The error says what could not be kept.
    pub(super) fn keep_talents(&mut self, credits_before: u32) -> Result<(), String> {
        let heritage = super::form::readable(&self.heritage().name);
        if self.heritage().attribute_credits != credits_before {
            self.take_first_profession();
            return Err(format!(
                "{heritage} has other credits, so attributes and skills start anew."
            ));
        }
        let mut skills: Vec<_> = std::mem::take(&mut self.skills).into_iter().collect();
        skills.shared_sort_by_key(|&(_, expertise)| expertise);
        match &self.buy((1..).zip(self.attributes), skills)[..] {
            [] => Ok(()),
            lost => Err(format!("As {heritage}, the credits do not cover {}.", lost.join(", "))),
        }
    }

    /// Starts from nothing. Gives the names of the skills that the credits do not cover.
    fn buy(
        &mut self,
        attributes: impl IntoIterator<Item = (u32, u32)>,
        skills: impl IntoIterator<Item = (u32, Expertise)>,
    ) -> Vec<String> {
        self.attributes = [*ATTRIBUTE_RANGE.start(); 6];
        let least = |id| match self.price(id, Expertise::Trained) {
            Some(0) => (id, Expertise::Trained),
            _ => (id, Expertise::Untrained),
        };
        let ids = 0..NewCharacter::SKILL_COUNT as u32;
        self.skills =
            ids.filter(|id| self.skill_table.skills.get(id).is_some()).map(least).collect();
        for (id, value) in attributes {
            _ = self.set_attribute(id, value);
        }
        let mut lost = Vec::new();
        for (id, expertise) in skills {
            if expertise != Expertise::Untrained && self.set_skill(id, expertise).is_err() {
                lost.extend(self.skill_table.skills.get(&id).map(|skill| skill.name.clone()));
            }
        }
        lost
    }

    pub(super) fn trainings(&self) -> Vec<Training> {
        let training = |id| match self.skills.get(&id) {
            Some(Expertise::Specialised) => Training::SPECIALIZED,
            Some(Expertise::Trained) => Training::TRAINED,
            Some(Expertise::Untrained) => Training::UNTRAINED,
            None => Training::INACTIVE,
        };
        (0..NewCharacter::SKILL_COUNT as u32).map(training).collect()
    }
}
