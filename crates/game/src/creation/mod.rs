//! Designs a new character from the data files' own tables.

mod form;
mod names;
mod preview;
mod restyle;
mod talents;
mod wardrobe;

use std::{collections::BTreeMap, sync::Arc};

use fastrand::Rng;
use portalspace_base::SharedSort;
use portalspace_dat::{self as dat, CharGen, Heritage, Library, Missing, SkillTable, VitalTable};
use portalspace_protocol::message::{Garment, NewCharacter, NewLooks};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::form::{AttributeField, ChoiceField, CreationForm, SkillField};
use self::wardrobe::Wardrobe;
pub(crate) use self::{
    names::{invent_name, tidy_name},
    preview::Preview,
    restyle::Restyle,
};
use crate::{Expertise, Sex};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DesignCommand")]
pub enum CreationCommand {
    /// Starts a design, at the character list.
    Begin,
    Cancel,
    /// Takes one of a choice's options, counting from 0.
    Choose(Choice, usize),
    /// From 0 to 1.
    Shade(Shade, f64),
    /// By the game's number. It goes as near the value as the credits allow.
    Attribute(u32, u32),
    Skill(u32, Expertise),
    /// Picks new looks by chance.
    Shuffle,
    /// Turns the preview by degrees.
    Turn(f32),
    /// Shows the face, or the whole figure.
    CloseUp(bool),
    /// Keeps the name as far as it has been typed.
    Name(String),
    /// Asks the server for the character, under this name.
    Finish(String),
}

/// Declares enums, each with a constant `ALL` of its variants in order.
macro_rules! listed {
    ($($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident,)* })*) => {$(
        $(#[$meta])*
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            const ALL: [Self; [$(stringify!($variant)),*].len()] = [$(Self::$variant),*];
        }
    )*};
}

listed! {
    /// Something that is picked from a list.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
    #[serde(rename_all = "camelCase")]
    pub enum Choice {
        Heritage,
        Sex,
        Profession,
        Town,
        Hair,
        HairColour,
        Eyes,
        EyeColour,
        Nose,
        Mouth,
        /// The first option is none.
        Headgear,
        HeadgearColour,
        Shirt,
        ShirtColour,
        Trousers,
        TrousersColour,
        Footwear,
        FootwearColour,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
    #[serde(rename_all = "camelCase")]
    pub enum Shade {
        Skin,
        Hair,
        Headgear,
        Shirt,
        Trousers,
        Footwear,
    }
}

/// A character in the making. Every pick is within its list, and no more credits are spent than there are.
pub struct Creation {
    /// As it was typed.
    pub(crate) name: String,
    tables: Arc<CharGen>,
    skill_table: Arc<SkillTable>,
    vital_table: Arc<VitalTable>,
    wardrobe: Wardrobe,
    /// The heritages that can be played, in order of number.
    heritages: Vec<u32>,
    picks: [usize; Choice::ALL.len()],
    shades: [f64; Shade::ALL.len()],
    /// In the order of their numbers.
    attributes: [u32; 6],
    skills: BTreeMap<u32, Expertise>,
}

impl Creation {
    /// Of the first heritage, with random looks and the first template that is ready-made.
    pub(crate) fn new(library: &Library, sex: Sex, random: &mut Rng) -> Result<Self, Missing> {
        let (tables, skills, vitals) =
            (library.get::<CharGen>(()), library.get(()), library.get(()));
        let tables = tables?;
        let has_body = |id: &u32| {
            tables.heritages.get(id).is_some_and(|it| it.sexes.values().next().is_some())
        };
        let mut heritages: Vec<u32> =
            tables.heritages.iter().map(|&(id, _)| id).filter(has_body).collect();
        heritages.shared_sort_by(Ord::cmp);
        if heritages.is_empty() {
            return Err(Missing::Absent);
        }
        let mut creation = Self {
            name: String::new(),
            wardrobe: Wardrobe::load(&tables, library)?,
            tables,
            skill_table: skills?,
            vital_table: vitals?,
            heritages,
            picks: Default::default(),
            shades: Default::default(),
            attributes: Default::default(),
            skills: BTreeMap::new(),
        };
        let gender = if sex == Sex::Male { 1 } else { 2 };
        creation.picks[Choice::Sex as usize] =
            creation.sexes().iter().position(|&(id, _)| id == gender).unwrap_or(0);
        creation.take_first_profession();
        creation.shuffle(random);
        Ok(creation)
    }

    pub(crate) fn choose(&mut self, choice: Choice, option: usize) -> Result<(), String> {
        if option >= self.options(choice).len() {
            return Err("There is no such choice.".into());
        }
        let credits_before = self.heritage().attribute_credits;
        self.picks[choice as usize] = option;
        // In this order, each list depends only on picks that are already in range.
        for other in Choice::ALL {
            if self.pick(other) >= self.options(other).len() {
                self.picks[other as usize] = 0;
            }
        }
        match choice {
            Choice::Heritage => {
                self.picks[Choice::Town as usize] = 0;
                self.keep_talents(credits_before)?;
            }
            Choice::Profession => self.take_profession(),
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn shade(&mut self, shade: Shade, value: f64) {
        if !value.is_nan() {
            self.shades[shade as usize] = value.clamp(0.0, 1.0);
        }
    }

    /// Leaves the head bare, since a hat would hide what was picked.
    pub(crate) fn shuffle(&mut self, random: &mut Rng) {
        for choice in Choice::ALL.into_iter().filter(|&choice| choice >= Choice::Hair) {
            let count = if choice == Choice::Headgear { 1 } else { self.options(choice).len() };
            self.picks[choice as usize] = random.u32(..count.max(1) as u32) as usize;
        }
        self.shades = self.shades.map(|_| random.f64());
    }

    pub(crate) fn request(&self, name: &str) -> NewCharacter {
        let [strength, endurance, quickness, coordination, focus, willpower] = self.attributes;
        NewCharacter {
            heritage: self.heritages[self.pick(Choice::Heritage)],
            gender: self.sexes()[self.pick(Choice::Sex)].0,
            looks: self.looks(),
            template: self.pick(Choice::Profession) as i32,
            strength,
            endurance,
            coordination,
            quickness,
            focus,
            willpower,
            class: 1,
            skills: self.trainings(),
            name: name.to_owned(),
            start_area: self.town().map_or(0, |(index, _)| index),
            ..NewCharacter::default()
        }
    }

    fn looks(&self) -> NewLooks {
        let pick = |choice| self.pick(choice) as u32;
        let garment = |style, colour| Garment { style, color: self.dye(colour) };
        let [skin_shade, hair_shade, headgear_shade, shirt_shade, trousers_shade, footwear_shade] =
            self.shades;
        NewLooks {
            eyes: pick(Choice::Eyes),
            nose: pick(Choice::Nose),
            mouth: pick(Choice::Mouth),
            hair_color: pick(Choice::HairColour),
            eye_color: pick(Choice::EyeColour),
            hair_style: pick(Choice::Hair),
            // None is the highest number on the wire.
            headgear: garment(pick(Choice::Headgear).wrapping_sub(1), Choice::HeadgearColour),
            shirt: garment(pick(Choice::Shirt), Choice::ShirtColour),
            trousers: garment(pick(Choice::Trousers), Choice::TrousersColour),
            footwear: garment(pick(Choice::Footwear), Choice::FootwearColour),
            skin_shade,
            hair_shade,
            headgear_shade,
            shirt_shade,
            trousers_shade,
            footwear_shade,
        }
    }

    fn pick(&self, choice: Choice) -> usize {
        self.picks[choice as usize]
    }

    fn heritage(&self) -> &Heritage {
        let id = &self.heritages[self.pick(Choice::Heritage)];
        self.tables.heritages.get(id).expect("the list was made from this table")
    }

    fn sexes(&self) -> Vec<(u32, &dat::Sex)> {
        let mut sexes: Vec<_> = self.heritage().sexes.iter().map(|(id, sex)| (*id, sex)).collect();
        sexes.shared_sort_by_key(|sex| sex.0);
        sexes
    }

    fn body(&self) -> &dat::Sex {
        self.sexes()[self.pick(Choice::Sex)].1
    }

    /// The heritage's own first, each with its index among all the start areas.
    fn towns(&self) -> impl Iterator<Item = (u32, &dat::StartArea)> {
        let heritage = self.heritage();
        (heritage.primary_start_areas.iter().chain(&heritage.secondary_start_areas))
            .filter_map(|&index| Some((index, self.tables.start_areas.get(index as usize)?)))
    }

    fn town(&self) -> Option<(u32, &dat::StartArea)> {
        self.towns().nth(self.pick(Choice::Town))
    }
}
