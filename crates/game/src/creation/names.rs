//! Characters' names: tidying a typed one, and inventing one.

use fastrand::Rng;

use crate::Sex;

const NAME_LENGTHS: std::ops::RangeInclusive<usize> = 2..=32;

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
