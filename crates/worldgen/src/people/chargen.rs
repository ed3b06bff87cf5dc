//! The choices that a new character is made from.

use glam::vec3;
use portalspace_base::{
    Position, RecordId,
    scene::{Appearance, PartSwap, TextureSwap},
};
use portalspace_dat::{
    self as dat, CharGen, Eyes, FacePart, Garment, HairStyle, Heritage, PaletteSet, Profession,
    Record, SkillCost, StartArea,
};

use super::{
    BASE_PALETTE, COMBAT_TABLE, MOTION_TABLE, Sex,
    dyes::*,
    head,
    wardrobe::{Slot, on_nobody},
};
use crate::{
    effects::SCRIPT_TABLE,
    kit::{Art, Model},
    land::{HOME, KNOLL_LEVEL},
    motion::part::HEAD,
    places,
    sounds::SOUND_TABLE,
    store::Store,
    tables::skill,
};

pub(super) fn write(store: &mut Store, wardrobe: &[(Slot, Garment)]) {
    let sexes = Sex::BOTH.map(|sex| (sex as u32, looks(store, sex, wardrobe)));
    let icon = sexes[0].1.icon;
    let profession = |name: &str, attributes, trained: &[u32], specialised: &[u32]| Profession {
        name: name.to_owned(),
        icon,
        title: 1,
        attributes,
        trained_skills: trained.to_vec(),
        specialised_skills: specialised.to_vec(),
    };
    let heritage = Heritage {
        name: "Valefolk".to_owned(),
        icon,
        setup: Sex::Male.setup(),
        attribute_credits: 330,
        skill_credits: 52,
        primary_start_areas: vec![0],
        secondary_start_areas: vec![1],
        professions: vec![
            // The game's first profession is the blank one that players fill in.
            profession("Adventurer", [10; 6], &[], &[]),
            profession(
                "Soldier",
                [100, 70, 80, 60, 10, 10],
                &[skill::HEALING],
                &[skill::HEAVY_WEAPONS, skill::MELEE_DEFENCE],
            ),
            profession(
                "Archer",
                [50, 60, 100, 100, 10, 10],
                &[skill::HEALING, skill::MELEE_DEFENCE],
                &[skill::MISSILE_WEAPONS],
            ),
            profession(
                "Mage",
                [30, 50, 10, 40, 100, 100],
                &[skill::LIFE_MAGIC],
                &[skill::WAR_MAGIC],
            ),
        ],
        sexes: sexes.into(),
        ..Heritage::default()
    };
    let short = |(id, sex): &(u32, dat::Sex)| (*id, dat::Sex { scale_percent: 88, ..sex.clone() });
    let hillfolk = Heritage {
        name: "Hillfolk".to_owned(),
        primary_start_areas: vec![1],
        secondary_start_areas: vec![0],
        skill_costs: vec![SkillCost { skill: skill::MISSILE_WEAPONS, trained: 0, specialised: 6 }],
        sexes: heritage.sexes.iter().map(short).collect(),
        ..heritage.clone()
    };
    let knoll = Position::new(HOME.cell(0x2E), vec3(124.0, 123.0, KNOLL_LEVEL + 0.005), 40.0);
    let start_areas = [("Amberdale", places::start()), ("Barrow Knoll", knoll)]
        .map(|(name, start)| StartArea { name: name.to_owned(), positions: vec![start] })
        .into();
    store.portal.add(
        (),
        &CharGen {
            second_id: CharGen::key(()).id,
            start_areas,
            heritages: [(1, heritage), (2, hillfolk)].into(),
        },
    );
}

fn looks(store: &mut Store, sex: Sex, wardrobe: &[(Slot, Garment)]) -> dat::Sex {
    let (name, heads, eyes) = match sex {
        Sex::Male => ("Male", [head::cropped(), head::bearded(), head::ponytail()], [0, 1]),
        Sex::Female => ("Female", [head::long(), head::ponytail(), head::bun()], [2, 0]),
    };
    let hair_styles = heads.map(|head| hair_style(store, head)).to_vec();
    let icon = hair_styles[0].icon;
    let eyes = eyes.map(|choice| strip(store, &head::EYES, choice));
    let [noses, mouths] = [&head::NOSES[..], &head::MOUTHS].map(|strips| {
        (0..strips.len())
            .map(|choice| FacePart { icon, appearance: strip(store, strips, choice) })
            .collect()
    });
    let skins = SKINS.map(|colour| store.add(&Colours::base().with_skin(colour).record()));
    let hair_colours = HAIRS.map(|colour| {
        let palettes = vec![store.add(&Colours::base().with(HAIR, colour).record())];
        store.add(&PaletteSet { palettes })
    });
    let garments = |slot| {
        wardrobe
            .iter()
            .filter(|garment| garment.0 == slot)
            .map(|garment| garment.1.clone())
            .collect()
    };
    dat::Sex {
        name: name.to_owned(),
        scale_percent: 100,
        setup: sex.setup(),
        sound_table: SOUND_TABLE,
        icon,
        base_palette: BASE_PALETTE,
        skin: store.add(&PaletteSet { palettes: skins.to_vec() }),
        script_table: SCRIPT_TABLE,
        motion_table: MOTION_TABLE,
        combat_table: COMBAT_TABLE,
        appearance: Appearance::default(),
        hair_colours: hair_colours.to_vec(),
        hair_styles,
        eye_colours: IRISES
            .map(|colour| store.add(&Colours::base().with(IRIS, colour).record()))
            .to_vec(),
        eyes: eyes
            .map(|look| Eyes {
                icon,
                bald_icon: icon,
                appearance: look.clone(),
                bald_appearance: look,
            })
            .to_vec(),
        noses,
        mouths,
        headgear: garments(Slot::Head),
        shirts: garments(Slot::Shirt),
        trousers: garments(Slot::Trousers),
        footwear: garments(Slot::Feet),
        clothing_colours: Cloth::ALL.map(|cloth| cloth as u32).to_vec(),
    }
}

fn hair_style(store: &mut Store, head: Model) -> HairStyle {
    // ACE expects each style to name its hair's texture.
    let hair = store.picture(HAIR);
    let appearance = Appearance {
        parts: vec![PartSwap { part: HEAD as u8, mesh: store.mesh(&head) }],
        textures: vec![TextureSwap { part: HEAD as u8, old: hair, new: hair }],
        ..Appearance::default()
    };
    let icon = store.icon(&on_nobody(vec![(HEAD, head)]), &Colours::base().0);
    HairStyle { icon, bald: false, setup: RecordId::NONE, appearance }
}

/// Swaps one strip of the face. Heads are modelled with the first of each.
fn strip(store: &mut Store, strips: &[Art], choice: usize) -> Appearance {
    let swap = TextureSwap {
        part: HEAD as u8,
        old: store.art(&strips[0]),
        new: store.art(&strips[choice]),
    };
    Appearance { textures: vec![swap], ..Appearance::default() }
}
