//! Designs a new character from the data files' own tables.

use fastrand::Rng;
use portalspace_dat::{CharGen, Heritage, Library, Missing, Profession, SkillTable};
use portalspace_protocol::message::{Garment, NewCharacter, NewLooks, Training};

use crate::Sex;

const NAME_LENGTHS: std::ops::RangeInclusive<usize> = 2..=32;
const NO_HEADGEAR: Garment = Garment { style: u32::MAX, color: 0 };

/// A character of the first heritage, with random looks and the first template that is ready-made.
pub(crate) fn design(
    library: &Library,
    name: &str,
    sex: Sex,
    random: &mut Rng,
) -> Result<NewCharacter, Missing> {
    let (tables, skills) = (library.get::<CharGen>(()), library.get::<SkillTable>(()));
    let (tables, skills) = (tables?, skills?);
    let (heritage_id, heritage) =
        tables.heritages.iter().min_by_key(|entry| entry.0).ok_or(Missing::Absent)?;
    let gender = match sex {
        Sex::Male => 1,
        Sex::Female => 2,
    };
    let body = heritage.sexes.get(&gender).ok_or(Missing::Absent)?;
    // The game's own first template is a blank one, for players to fill in.
    let spends_all = |template: &Profession| {
        template.attributes.iter().sum::<u32>() == heritage.attribute_credits
    };
    let template = heritage.professions.iter().position(spends_all).unwrap_or(0);
    let profession = heritage.professions.get(template).ok_or(Missing::Absent)?;

    let [skin_shade, hair_shade, shirt_shade, trousers_shade, footwear_shade] =
        std::array::from_fn(|_| random.f64());
    let mut any = |count: usize| random.u32(..count.max(1) as u32);
    let [shirt, trousers, footwear] =
        [&body.shirts, &body.trousers, &body.footwear].map(|styles| Garment {
            style: any(styles.len()),
            color: body
                .clothing_colours
                .get(any(body.clothing_colours.len()) as usize)
                .copied()
                .unwrap_or_default(),
        });
    let looks = NewLooks {
        eyes: any(body.eyes.len()),
        nose: any(body.noses.len()),
        mouth: any(body.mouths.len()),
        hair_color: any(body.hair_colours.len()),
        eye_color: any(body.eye_colours.len()),
        hair_style: any(body.hair_styles.len()),
        headgear: NO_HEADGEAR,
        headgear_shade: 0.0,
        shirt,
        trousers,
        footwear,
        skin_shade,
        hair_shade,
        shirt_shade,
        trousers_shade,
        footwear_shade,
    };
    let [strength, endurance, coordination, quickness, focus, willpower] = profession.attributes;
    Ok(NewCharacter {
        heritage: *heritage_id,
        gender,
        looks,
        template: template as i32,
        strength,
        endurance,
        coordination,
        quickness,
        focus,
        willpower,
        class: 1,
        skills: (0..NewCharacter::SKILL_COUNT as u32)
            .map(|id| training(id, &skills, heritage, profession))
            .collect(),
        name: name.to_owned(),
        start_area: heritage.primary_start_areas.first().copied().unwrap_or_default(),
        ..NewCharacter::default()
    })
}

/// The template's skills, and those that cost nothing to train.
fn training(id: u32, table: &SkillTable, heritage: &Heritage, profession: &Profession) -> Training {
    let Some(skill) = table.skills.get(&id) else { return Training::INACTIVE };
    let cost = heritage
        .skill_costs
        .iter()
        .find(|cost| cost.skill == id)
        .map_or(skill.trained_cost, |cost| cost.trained);
    if profession.specialised_skills.contains(&id) {
        Training::SPECIALIZED
    } else if profession.trained_skills.contains(&id) || cost == 0 {
        Training::TRAINED
    } else {
        Training::UNTRAINED
    }
}

/// A typed name as the game would spell it. ACE leaves these rules to the client.
pub(crate) fn tidy_name(typed: &str) -> Result<String, String> {
    let mut name = typed.replace('’', "'").split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some(bad) = name.chars().find(|&c| !c.is_ascii_alphabetic() && !" '-".contains(c)) {
        return Err(format!(
            "A name can hold only the letters A to Z, spaces, hyphens and apostrophes, not {bad:?}."
        ));
    }
    if !NAME_LENGTHS.contains(&name.len()) || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let (shortest, longest) = NAME_LENGTHS.into_inner();
        return Err(format!(
            "A name must start with a letter and be {shortest} to {longest} characters long."
        ));
    }
    name[..1].make_ascii_uppercase();
    Ok(name)
}

pub(crate) fn invent_name(sex: Sex, random: &mut Rng) -> String {
    let endings = match sex {
        Sex::Male => "an ric mund wen dor vin",
        Sex::Female => "a wyn ith ina elle ys",
    };
    let pieces = [
        "Al Bren Cor Dal Ed Fen Gal Hal Is Jor Kel Lor Mar Nor Os Per Ran Sel Tam Wil",
        endings,
        "Ash Birch Black Bram Cold Elder Fair Green Haw High Long Mill Oak Red Stone Thorn",
        "brook by combe dale field ford hill ley mere ridge well wood",
    ];
    let [first, ending, family, place] = pieces
        .map(|choices| random.choice(choices.split(' ').collect::<Vec<_>>()).unwrap_or_default());
    format!("{first}{ending} {family}{place}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_name_is_tidied_or_refused_with_its_cause() {
        assert_eq!(tidy_name("  o’neil   the-Bold ").as_deref(), Ok("O'neil the-Bold"));
        assert!(tidy_name("<b>").unwrap_err().contains("'<'"));
        assert!(tidy_name(" ").unwrap_err().contains("2 to 32"));
    }
}
