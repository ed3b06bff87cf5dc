//! A design as the page shows it: every choice, what is picked, and what the figures come to.

use portalspace_base::SharedSort;
use portalspace_dat::Formula;
use serde::Serialize;
use ts_rs::TS;

use super::{Choice, Creation, Shade, talents::ATTRIBUTE_RANGE};
use crate::{
    Expertise,
    character::{ATTRIBUTE_NAMES, LISTED_ATTRIBUTES, VITAL_NAMES, about_skill},
};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Design")]
pub struct CreationForm {
    /// As far as it has been typed.
    pub name: String,
    pub choices: Vec<ChoiceField>,
    pub shades: Vec<(Shade, f64)>,
    /// Like the vitals and the skills, it is empty for a heritage whose figures the server decides.
    pub attributes: Vec<AttributeField>,
    pub attribute_range: [u32; 2],
    pub attribute_credits: u32,
    /// Health, stamina and mana, by name.
    pub vitals: Vec<(&'static str, u32)>,
    /// By name.
    pub skills: Vec<SkillField>,
    pub skill_credits: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ChoiceField {
    pub choice: Choice,
    /// Those that the data does not name are numbered.
    pub options: Vec<String>,
    pub chosen: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct AttributeField {
    pub id: u32,
    pub name: &'static str,
    pub value: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct SkillField {
    pub id: u32,
    pub name: String,
    pub about: String,
    pub expertise: Expertise,
    /// What can be had, with its cost in credits.
    pub prices: Vec<(Expertise, u32)>,
    pub value: u32,
}

/// The game's files hold a few names that were never meant to be shown.
pub(super) fn readable(name: &str) -> String {
    match name {
        "Gear" => "Gear Knight",
        "OlthoiAcid" => "Olthoi Spitter",
        "OlthoiLair" => "Olthoi Lair",
        name => name,
    }
    .into()
}

impl Creation {
    pub(crate) fn form(&self) -> CreationForm {
        let attribute =
            |id: u32| self.attributes.get(id.wrapping_sub(1) as usize).map_or(0, |&it| it);
        let derive = |formula: Formula| formula.apply(attribute);
        let skills =
            self.skills.iter().filter(|_| self.has_talents()).filter_map(|(&id, &expertise)| {
                let rules = self.skill_table.skills.get(&id).filter(|it| it.offered_at_creation)?;
                let all = [Expertise::Untrained, Expertise::Trained, Expertise::Specialised];
                Some(SkillField {
                    id,
                    name: rules.name.clone(),
                    about: about_skill(rules),
                    expertise,
                    prices: all
                        .into_iter()
                        .filter_map(|it| Some((it, self.price(id, it)?)))
                        .collect(),
                    value: match expertise {
                        Expertise::Specialised => derive(rules.formula).saturating_add(10),
                        Expertise::Trained => derive(rules.formula).saturating_add(5),
                        Expertise::Untrained if rules.is_usable_untrained() => {
                            derive(rules.formula)
                        }
                        Expertise::Untrained => 0,
                    },
                })
            });
        let mut skills: Vec<_> = skills.collect();
        skills.shared_sort_by(|a, b| a.name.cmp(&b.name));
        let listed = |id| AttributeField {
            id,
            name: ATTRIBUTE_NAMES[id as usize - 1],
            value: attribute(id),
        };
        let vitals = [self.vital_table.health, self.vital_table.stamina, self.vital_table.mana];
        CreationForm {
            name: self.name.clone(),
            choices: Choice::ALL.map(|choice| self.field(choice)).into(),
            shades: Shade::ALL.into_iter().zip(self.shades).collect(),
            attributes: LISTED_ATTRIBUTES
                .into_iter()
                .filter(|_| self.has_talents())
                .map(listed)
                .collect(),
            attribute_range: ATTRIBUTE_RANGE.into_inner().into(),
            attribute_credits: self.attribute_credits(),
            vitals: VITAL_NAMES
                .into_iter()
                .zip(vitals.map(derive))
                .filter(|_| self.has_talents())
                .collect(),
            skills,
            skill_credits: self.skill_credits(),
        }
    }

    pub(super) fn field(&self, choice: Choice) -> ChoiceField {
        ChoiceField { choice, options: self.options(choice), chosen: self.pick(choice) }
    }

    pub(super) fn options(&self, choice: Choice) -> Vec<String> {
        let numbered = |count: usize| (1..=count).map(|number| number.to_string()).collect();
        let named = || self.garments(choice).iter().map(|it| it.name.clone());
        match choice {
            Choice::Heritage => {
                let all = self.heritages.iter().filter_map(|id| self.tables.heritages.get(id));
                all.map(|heritage| readable(&heritage.name)).collect()
            }
            Choice::Sex => self.sexes().iter().map(|(_, sex)| sex.name.clone()).collect(),
            Choice::Profession => {
                self.heritage().professions.iter().map(|it| it.name.clone()).collect()
            }
            Choice::Town => self.towns().map(|(_, town)| readable(&town.name)).collect(),
            Choice::Hair => numbered(self.body().hair_styles.len()),
            Choice::HairColour => numbered(self.body().hair_colours.len()),
            Choice::Eyes => numbered(self.body().eyes.len()),
            Choice::EyeColour => numbered(self.body().eye_colours.len()),
            Choice::Nose => numbered(self.body().noses.len()),
            Choice::Mouth => numbered(self.body().mouths.len()),
            Choice::Headgear => ["None".into()].into_iter().chain(named()).collect(),
            Choice::Shirt | Choice::Trousers | Choice::Footwear => named().collect(),
            Choice::HeadgearColour
            | Choice::ShirtColour
            | Choice::TrousersColour
            | Choice::FootwearColour => numbered(self.dyes(choice).count()),
        }
    }
}
