//! What is typed into a search box.

/// Words that must all be there, in any case and order. `"two words"` must stand together, `-word`
/// must not be there, and `value>500` compares a figure.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
enum Term {
    With(String),
    Without(String),
    /// The start of the figure's name, and the least and the most that it may be.
    Between(String, f64, f64),
}

impl Search {
    pub fn new(typed: &str) -> Self {
        let mut terms = Vec::new();
        let mut negated = false;
        for (index, piece) in typed.to_lowercase().split(['"', '“', '”']).enumerate() {
            if index % 2 == 0 {
                negated = piece.ends_with('-');
                terms.extend(piece.split_whitespace().filter_map(Term::of_word));
            } else if !piece.is_empty() {
                terms.push(if negated { Term::Without } else { Term::With }(piece.into()));
            }
        }
        Self { terms }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.is_empty() || self.matches_any(&[&text.to_lowercase()], &[])
    }

    /// `texts` are in lower case. A thing that lacks a figure fails every comparison with it.
    pub fn matches_any(&self, texts: &[&str], figures: &[(&str, Option<f64>)]) -> bool {
        let has = |words: &str| texts.iter().any(|text| contains(text, words));
        self.terms.iter().all(|term| match term {
            Term::With(words) => has(words),
            Term::Without(words) => !has(words),
            Term::Between(name, least, most) => figures.iter().any(|(known, figure)| {
                known.starts_with(name) && figure.is_some_and(|it| (*least..=*most).contains(&it))
            }),
        })
    }
}

/// In texts this short, `str::contains` takes longer to prepare than this takes to look.
pub(crate) fn contains(text: &str, words: &str) -> bool {
    let Some((first, rest)) = words.as_bytes().split_first() else { return true };
    let text = text.as_bytes();
    text.iter().enumerate().any(|(at, byte)| byte == first && text[at + 1..].starts_with(rest))
}

impl Term {
    /// `None` for a term that is only half typed.
    fn of_word(word: &str) -> Option<Self> {
        if let Some(rest) = word.strip_prefix('-') {
            return (!rest.is_empty()).then(|| Self::Without(rest.into()));
        }
        let is_comparison = |at: usize| at > 0 && word[..at].chars().all(char::is_alphabetic);
        let Some(at) = word.find(['<', '>', '=']).filter(|&at| is_comparison(at)) else {
            return Some(Self::With(word.into()));
        };
        let (name, rest) = word.split_at(at);
        let digits = rest.trim_start_matches(['<', '>', '=']);
        let Ok(number) = digits.replace(',', "").parse::<f64>() else {
            return (!digits.is_empty()).then(|| Self::With(word.into()));
        };
        let (least, most) = match &rest[..rest.len() - digits.len()] {
            "<" => (f64::MIN, number.next_down()),
            "<=" => (f64::MIN, number),
            ">" => (number.next_up(), f64::MAX),
            ">=" => (number, f64::MAX),
            _ => (number, number),
        };
        Some(Self::Between(name.into(), least, most))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_phrases_exclusions_and_figures_all_have_to_hold() {
        let figures = [("value", Some(1200.0)), ("workmanship", Some(7.0)), ("armor", None)];
        let texts = ["iron long sword", "major strength\nminor focus"];
        for (typed, found) in [
            ("", true),
            ("SWORD  iron", true),
            ("sword steel", false),
            ("major focus", true),
            ("\"major focus\"", false),
            ("sword \"major str", true),
            ("-minor", false),
            ("-\"major focus\" -", true),
            ("work>=7 value<1,201", true),
            ("work>7", false),
            ("work=7 value>", true),
            ("armor<999", false),
            ("<3", false),
        ] {
            assert_eq!(Search::new(typed).matches_any(&texts, &figures), found, "{typed}");
        }
        assert!(Search::new("ÉPÉE").matches("Une Épée"));
    }
}
