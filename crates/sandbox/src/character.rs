//! A character's sheet, and the checks on a request for a new one.

use portalspace_base::{Position, scene::Appearance};
use portalspace_dat::{CharGen, ClothingTable, Heritage, Library, Sex, SkillTable, TabooTable};
use portalspace_physics::{Abilities, burden};
use portalspace_protocol::message::{
    Attribute, BoolProperty, CharacterOptions, CreateResult, IntProperty, NewCharacter, NewLooks,
    PlayerDescription, PositionProperty, Property, Skill, SkillId, StringProperty, Table, Training,
};

use crate::{
    WorldFile,
    figures::Figures,
    world::Pool,
    world_file::{Behaviour, Clothing, Kind, Slot},
};

const ATTRIBUTE_RANGE: std::ops::RangeInclusive<u32> = 10..=100;
/// In characters.
const MAX_NAME: usize = 32;
/// ACE's two words of options for a new character.
const FIRST_OPTIONS: [u32; 2] = [0x50C4_A54A, 0x0294_8700];
const ORDINARY_PLAYER: u32 = 10;

/// What lasts from one visit to the next, apart from the body and its belongings.
pub(crate) struct Character {
    pub(crate) position: Position,
    /// Where the character recalls to, and comes back to life.
    pub(crate) home: Position,
    /// Where the character last left a corpse out of doors.
    pub(crate) last_corpse: Option<Position>,
    /// How the character looks with nothing on.
    pub(crate) bare: Appearance,
    pub(crate) account: String,
    pub(crate) figures: Figures,
    /// What `figures` come to: strength, endurance, quickness, coordination, focus and self.
    pub(crate) attributes: [u32; 6],
    pub(crate) stamina: Pool,
    pub(crate) mana: Pool,
    pub(crate) options: CharacterOptions,
    /// When the character was made, by the server's clock.
    pub(crate) born: f64,
    /// Seconds played.
    pub(crate) age: i32,
    pub(crate) deaths: i32,
    pub(crate) run_skill: u32,
    /// The properties that never change.
    origins: Vec<Property>,
}

/// An approved request for a character.
pub(crate) struct Newborn {
    pub(crate) character: Character,
    pub(crate) body: Kind,
    pub(crate) clothes: Vec<Kind>,
    /// Where it starts, if not where the world file says.
    pub(crate) town: Option<Position>,
}

impl Newborn {
    pub(crate) fn new(
        library: &Library,
        file: &WorldFile,
        new: &NewCharacter,
    ) -> Result<Self, CreateResult> {
        let name = new.name.trim();
        let is_letter = |c: char| c.is_alphanumeric() || " '-".contains(c);
        let taboo = library.get::<TabooTable>(()).is_ok_and(|table| table.forbids(name));
        if taboo || !(1..=MAX_NAME).contains(&name.chars().count()) || !name.chars().all(is_letter)
        {
            return Err(CreateResult::NAME_BANNED);
        }
        let no_table = |missing| {
            tracing::warn!("no character can be made without the data's tables: {missing}");
            CreateResult::DATABASE_DOWN
        };
        let choices = library.get::<CharGen>(()).map_err(no_table)?;
        let skill_table = library.get::<SkillTable>(()).map_err(no_table)?;

        let invalid = CreateResult::INVALID;
        let heritage = choices.heritages.get(&new.heritage).ok_or(invalid)?;
        let sex = heritage.sexes.get(&new.gender).ok_or(invalid)?;
        let profession = heritage.professions.get(new.template as usize).ok_or(invalid)?;
        let attributes = [
            new.strength,
            new.endurance,
            new.quickness,
            new.coordination,
            new.focus,
            new.willpower,
        ];
        if !attributes.iter().all(|value| ATTRIBUTE_RANGE.contains(value))
            || attributes.iter().sum::<u32>() > heritage.attribute_credits
        {
            return Err(invalid);
        }
        let (skills, credits) = buy_skills(heritage, &skill_table, &new.skills).ok_or(invalid)?;
        let starting = |start| Attribute { start, ..Attribute::default() };
        let figures = Figures {
            attributes: attributes.map(starting),
            vitals: [file.player.extra_health, 0, file.player.extra_mana]
                .map(u32::from)
                .map(starting),
            skills,
            level: 1,
            credits,
            spells: file.spells.iter().filter(|it| !it.veteran).flat_map(|it| it.ids()).collect(),
            ..Figures::default()
        };
        let on_bar = |bar| {
            file.spells
                .iter()
                .filter(move |spell| spell.bar == Some(bar) && !spell.veteran)
                .map(|spell| spell.id.into())
        };
        // The game's own towns start indoors, in a school that only a real server can let one out of.
        let town =
            choices.start_areas.get(new.start_area as usize).ok_or(invalid)?.positions.first();
        let town = town.copied().filter(|at| new.start_area != 0 && at.cell.is_outdoors());
        let look = sex.look(library, &new.looks.features()).map_err(no_table)?;

        let character = Character {
            bare: look.appearance,
            account: new.account.clone(),
            figures,
            // The world fills these in.
            position: Position::default(),
            home: Position::default(),
            attributes,
            stamina: Pool::default(),
            mana: Pool::default(),
            run_skill: 0,
            born: 0.0,
            options: CharacterOptions {
                options: FIRST_OPTIONS[0],
                more_options: Some(FIRST_OPTIONS[1]),
                spellbook_filters: Some(0),
                spell_bars: (1..=8).map(|bar| on_bar(bar).collect()).collect(),
                ..CharacterOptions::default()
            },
            age: 1,
            deaths: 0,
            last_corpse: None,
            origins: vec![
                Property::Int(IntProperty::HERITAGE, new.heritage as i32),
                Property::Int(IntProperty::GENDER, new.gender as i32),
                Property::Bool(BoolProperty::COMPONENTS_REQUIRED, file.player.needs_components),
                Property::String(StringProperty::TEMPLATE, profession.name.clone()),
            ],
        };
        let body = Kind {
            name: name.into(),
            setup: look.setup,
            motion_table: sex.motion_table,
            sound_table: sex.sound_table,
            script_table: sex.script_table,
            icon: sex.icon,
            scale: (![0, 100].contains(&sex.scale_percent))
                .then(|| sex.scale_percent as f32 / 100.0),
            behaviour: Behaviour::Player,
            ..Kind::default()
        };
        Ok(Self { character, body, clothes: clothes(library, file, sex, &new.looks), town })
    }
}

/// The skills asked for and the credits left, unless one is unknown or they cost too much.
fn buy_skills(
    heritage: &Heritage,
    table: &SkillTable,
    asked: &[Training],
) -> Option<(Table<SkillId, Skill>, i32)> {
    let (mut skills, mut credits) = (Table::default(), i64::from(heritage.skill_credits));
    for (id, &training) in (0..).zip(asked).filter(|&(_, &training)| training != Training::INACTIVE)
    {
        let (trained, specialised) = heritage.costs_of(id, table.skills.get(&id)?);
        let skill = Skill { training, ..Skill::default() };
        let (cost, skill) = match training {
            Training::UNTRAINED => (0, skill),
            Training::TRAINED => (trained, Skill { ranks: 5, experience: 526, ..skill }),
            Training::SPECIALIZED => (specialised, Skill { start: 10, ..skill }),
            _ => return None,
        };
        credits -= i64::from(cost);
        skills.insert(SkillId(id), skill);
    }
    Some((skills, i32::try_from(credits).ok().filter(|&credits| credits >= 0)?))
}

fn clothes(library: &Library, file: &WorldFile, sex: &Sex, looks: &NewLooks) -> Vec<Kind> {
    let chosen = [
        (Slot::Head, &sex.headgear, looks.headgear, looks.headgear_shade),
        (Slot::Shirt, &sex.shirts, looks.shirt, looks.shirt_shade),
        (Slot::Trousers, &sex.trousers, looks.trousers, looks.trousers_shade),
        (Slot::Feet, &sex.footwear, looks.footwear, looks.footwear_shade),
    ];
    let garments = chosen.into_iter().filter_map(|(slot, styles, choice, shade)| {
        let (style, template) = (styles.get(choice.style as usize)?, choice.color);
        let table = library.get::<ClothingTable>(style.clothing_table).ok()?;
        let dye = table.dyes.get(&template).or(table.dyes.values().next());
        Some(Kind {
            name: style.name.clone(),
            setup: file.player.garment_setup,
            icon: dye.map(|dye| dye.icon).unwrap_or_default(),
            value: 15,
            burden: 75,
            clothing: vec![Clothing { table: style.clothing_table, template, shade }],
            behaviour: Behaviour::Garment { slot },
            ..Kind::default()
        })
    });
    garments.collect()
}

impl Character {
    /// All of it but the name and the belongings.
    pub(crate) fn description(&self, health: Pool) -> PlayerDescription {
        let mut description = PlayerDescription {
            weenie_type: ORDINARY_PLAYER,
            options: self.options.clone(),
            ..PlayerDescription::default()
        };
        self.figures.describe(&mut description);
        let own = &mut description.attributes;
        [own.health.current, own.stamina.current, own.mana.current] =
            [health, self.stamina, self.mana].map(|pool| pool.current);
        for property in &self.origins {
            description.properties.set(property.clone());
        }
        if let Some(corpse) = self.last_corpse {
            description.properties.positions.insert(PositionProperty::LAST_OUTDOOR_DEATH, corpse);
        }
        description
    }

    pub(crate) fn run_rate(&self, carried: u32) -> f32 {
        let burden = burden(self.attributes[0], 0, carried);
        let exhausted = self.stamina.current == 0;
        Abilities { run_skill: self.run_skill, burden, exhausted, ..Abilities::default() }
            .run_rate()
    }

    pub(crate) fn repeats_attacks(&self) -> bool {
        self.options.is_on(CharacterOptions::REPEAT_ATTACKS)
    }
}
