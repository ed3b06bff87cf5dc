//! Earning experience and spending it. As on ACE, a request that cannot be paid for gets no answer.

use portalspace_base::Guid;
use portalspace_dat::{ExperienceTable, SkillTable, VitalTable};
use portalspace_protocol::message::{
    Attribute, AttributeId, ChatType, Int64Property, IntProperty, Property, ServerMessage, Skill,
    SkillId, Training, Vital, VitalId,
};

use super::{World, announce::Counter};
use crate::figures::Figures;

const VITALS: [(VitalId, &str); 3] =
    [(VitalId::HEALTH, "Health"), (VitalId::STAMINA, "Stamina"), (VitalId::MANA, "Mana")];
const ATTRIBUTES: [&str; 6] =
    ["Strength", "Endurance", "Quickness", "Coordination", "Focus", "Self"];
const LEVEL_UP_SCRIPT: u32 = 0x8A;
const RAISE_SOUND: u32 = 0x8B;

impl World {
    pub(super) fn figures(&mut self, who: Guid) -> Option<&mut Figures> {
        Some(&mut self.characters.get_mut(&who)?.figures)
    }

    /// Brings all that follows from a character's figures up to date. A client works out its own.
    pub(super) fn refigure(&mut self, who: Guid) -> Option<()> {
        let vitals = self.library.get::<VitalTable>(()).ok()?;
        let skills = self.library.get::<SkillTable>(()).ok()?;
        let character = self.characters.get_mut(&who)?;
        let figures = &character.figures;
        character.attributes = [1, 2, 3, 4, 5, 6].map(|id| figures.attribute(id));
        character.run_skill =
            skills.skills.get(&SkillId::RUN.0).map_or(0, |run| figures.skill(SkillId::RUN, run));
        for (index, formula) in [vitals.health, vitals.stamina, vitals.mana].into_iter().enumerate()
        {
            self.vital(who, VITALS[index].0)?.max = self.figures(who)?.most(index, formula);
            self.change_vital(who, VITALS[index].0, 0);
        }
        Some(())
    }

    pub(super) fn fill_vitals(&mut self, who: Guid) -> Option<()> {
        VITALS.into_iter().try_for_each(|(id, _)| self.change_vital(who, id, i32::MAX).map(drop))
    }

    pub(super) fn earn(&mut self, who: Guid, amount: u32) -> Option<()> {
        let table = self.library.get::<ExperienceTable>(()).ok().filter(|_| amount > 0)?;
        let figures = self.figures(who)?;
        let gain = table.levels.last()?.saturating_sub(figures.experience).min(amount.into());
        (figures.experience, figures.unspent) = (figures.experience + gain, figures.unspent + gain);
        let before = figures.level;
        for (&total, &credits) in
            table.levels.iter().zip(&table.skill_credits).skip(before as usize + 1)
        {
            if total <= figures.experience {
                figures.level += 1;
                figures.credits = figures.credits.saturating_add_unsigned(credits);
            }
        }
        let Figures { experience, unspent, level, credits, .. } = *figures;
        self.send_amount(who, Int64Property::TOTAL_EXPERIENCE, experience);
        self.send_amount(who, Int64Property::AVAILABLE_EXPERIENCE, unspent);
        if level > before {
            self.send_int(who, who, IntProperty::LEVEL, level);
            self.fill_vitals(who);
            self.play(who, LEVEL_UP_SCRIPT);
            self.advise(who, format!("You have reached level {level}!"));
            self.send_int(who, who, IntProperty::SKILL_CREDITS, credits);
        }
        self.work_off_vitae(who, amount)
    }

    pub(super) fn raise_attribute(
        &mut self,
        who: Guid,
        id: AttributeId,
        amount: u32,
    ) -> Option<()> {
        let (table, index) =
            (self.library.get::<ExperienceTable>(()).ok()?, id.0.wrapping_sub(1) as usize);
        let own = *self.figures(who)?.attributes.get(index)?;
        let attribute = self.buy_ranks(who, own, &table.attributes, amount)?;
        self.figures(who)?.attributes[index] = attribute;
        let sequence = self.count(who, Counter::Attribute(id.0))?;
        self.send(who, &ServerMessage::PrivateUpdateAttribute { sequence, id, attribute });
        self.raised(who, ATTRIBUTES[index], attribute.ranks - own.ranks)
    }

    /// `id` is that of the vital's maximum.
    pub(super) fn raise_vital(&mut self, who: Guid, id: VitalId, amount: u32) -> Option<()> {
        let table = self.library.get::<ExperienceTable>(()).ok()?;
        let index = VITALS.iter().position(|(level, _)| level.0 - 1 == id.0)?;
        let own = self.figures(who)?.vitals[index];
        let raised = self.buy_ranks(who, own, &table.vitals, amount)?;
        self.figures(who)?.vitals[index] = raised;
        let vital = Vital { raised, current: self.vital(who, VITALS[index].0)?.current };
        let sequence = self.count(who, Counter::Vital(id.0))?;
        self.send(who, &ServerMessage::PrivateUpdateVital { sequence, id, vital });
        self.raised(who, VITALS[index].1, raised.ranks - own.ranks)
    }

    pub(super) fn raise_skill(&mut self, who: Guid, id: SkillId, amount: u32) -> Option<()> {
        let table = self.library.get::<ExperienceTable>(()).ok()?;
        let name = self.library.get::<SkillTable>(()).ok()?.skills.get(&id.0)?.name.clone();
        let skill = *self.figures(who)?.skills.get(id)?;
        let curve = match skill.training {
            Training::TRAINED => &table.trained_skills,
            Training::SPECIALIZED => &table.specialised_skills,
            _ => return None,
        };
        let own = Attribute { ranks: skill.ranks.into(), start: 0, experience: skill.experience };
        let Attribute { ranks, experience, .. } = self.buy_ranks(who, own, curve, amount)?;
        self.set_skill(who, id, Skill { ranks: ranks.try_into().ok()?, experience, ..skill });
        self.raised(who, &name, ranks - own.ranks)
    }

    /// The client must name the very cost that the table has.
    pub(super) fn train_skill(&mut self, who: Guid, id: SkillId, cost: i32) -> Option<()> {
        let table = self.library.get::<SkillTable>(()).ok()?;
        let rules = table.skills.get(&id.0).filter(|rules| rules.trained_cost == cost)?;
        let figures = self.figures(who).filter(|figures| (0..=figures.credits).contains(&cost))?;
        if figures.skills.get(id).is_some_and(|own| own.training >= Training::TRAINED) {
            return self.advise(who, format!("You are already trained in {}.", rules.name));
        }
        figures.credits -= cost;
        let credits = figures.credits;
        self.set_skill(who, id, Skill { training: Training::TRAINED, ..Skill::default() });
        self.send_int(who, who, IntProperty::SKILL_CREDITS, credits);
        self.advise(who, format!("You are now trained in {}.", rules.name))
    }

    /// Takes the experience, unless there is too little or it would pass the end of `curve`.
    fn buy_ranks(
        &mut self,
        who: Guid,
        own: Attribute,
        curve: &[u32],
        amount: u32,
    ) -> Option<Attribute> {
        let experience =
            own.experience.checked_add(amount).filter(|sum| Some(sum) <= curve.last())?;
        let figures = self.figures(who)?;
        let unspent = figures.unspent.checked_sub(amount.into())?;
        figures.unspent = unspent;
        self.send_amount(who, Int64Property::AVAILABLE_EXPERIENCE, unspent);
        let ranks = curve.iter().rposition(|&total| total <= experience).unwrap_or(0) as u32;
        Some(Attribute { ranks: ranks.max(own.ranks), experience, ..own })
    }

    fn set_skill(&mut self, who: Guid, id: SkillId, skill: Skill) -> Option<()> {
        self.figures(who)?.skills.insert(id, skill);
        let sequence = self.count(who, Counter::Skill(id.0))?;
        self.send(who, &ServerMessage::PrivateUpdateSkill { sequence, id, skill })
    }

    fn raised(&mut self, who: Guid, name: &str, by: u32) -> Option<()> {
        self.refigure(who).filter(|()| by > 0)?;
        self.send(who, &ServerMessage::Sound { object: who, sound: RAISE_SOUND, volume: 1.0 });
        self.advise(who, format!("Your {name} rises by {by}."))
    }

    fn send_amount(&mut self, who: Guid, key: Int64Property, amount: u64) -> Option<()> {
        self.send_property(who, who, Counter::Int64(key.0), Property::Int64(key, amount as i64))
    }

    fn advise(&mut self, who: Guid, text: String) -> Option<()> {
        self.log(who, ChatType::ADVANCEMENT, text)
    }
}
