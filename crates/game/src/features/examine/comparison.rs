//! An item beside the one that it would replace.

use serde::Serialize;
use ts_rs::TS;

use super::{Examination, RATINGS, Row};

/// The sections in which a higher figure is the better one, but for [`LESS_IS_BETTER`].
const MEASURED: [&str; 3] = ["Armor", "Weapon", RATINGS];
const LESS_IS_BETTER: [&str; 2] = ["Burden", "Speed"];
/// These say nothing of how good a thing is in use.
const PASSED_OVER: [&str; 4] = ["Value", "Mana", "Burns", "Spellcraft"];

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Comparison {
    /// The name of what is worn.
    pub worn: String,
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Difference {
    pub label: String,
    /// Null where an item lacks the property, and empty where that has no figure, as a spell has not.
    pub this: Option<String>,
    pub worn: Option<String>,
    /// Whether this item is the better in it, if that can be said.
    pub better: Option<bool>,
    /// A spell has changed one of the figures, so they say nothing of which item is the better.
    pub enchanted: bool,
}

impl Comparison {
    pub(super) fn of(this: &Examination, worn: &Examination) -> Self {
        let mut pairs: Vec<_> = lines(this).map(|(key, value)| (key, Some(value), None)).collect();
        for (key, value) in lines(worn) {
            match pairs.iter_mut().find(|pair| pair.0 == key && pair.2.is_none()) {
                Some(pair) => pair.2 = Some(value),
                None => pairs.push((key, None, Some(value))),
            }
        }
        let rows = own_rows(this).chain(own_rows(worn));
        let differing = pairs.into_iter().filter(|(_, this, worn)| this != worn);
        let differences = differing.map(|((section, label), this, worn)| {
            let is_cost = LESS_IS_BETTER.contains(&label);
            let order = figure(this).partial_cmp(&figure(worn)).filter(|it| it.is_ne());
            let enchanted =
                rows.clone().any(|(key, row)| key == (section, label) && row.improved.is_some());
            let better = match section {
                _ if enchanted => None,
                "Spells" => Some(this.is_some()),
                _ if is_cost => order.filter(|_| this.and(worn).is_some()).map(|it| it.is_lt()),
                _ => order.filter(|_| MEASURED.contains(&section)).map(|it| it.is_gt()),
            };
            let label = if section == RATINGS { format!("{label} rating") } else { label.into() };
            let [this, worn] = [this, worn].map(|value| value.map(Into::into));
            Difference { label, this, worn, better, enchanted }
        });
        Self { worn: worn.name.clone(), differences: differences.collect() }
    }
}

/// Each row with its section and label. What has been cast on an item is not its own.
fn own_rows(it: &Examination) -> impl Iterator<Item = ((&str, &str), &Row)> + Clone {
    let own = it.sections.iter().filter(|section| section.title != "Enchantments");
    own.flat_map(|it| it.rows.iter().map(|row| ((it.title, &*row.label), row)))
}

/// Each line's section and label, and its value.
fn lines(it: &Examination) -> impl Iterator<Item = ((&str, &str), &str)> {
    let facts = it.facts.iter().map(|(label, value)| (("", *label), &**value));
    let rows = own_rows(it).map(|(key, row)| (key, &*row.value));
    facts.chain(rows).filter(|((_, label), _)| !PASSED_OVER.contains(label))
}

/// The sum of a value's numbers before any bracket, so that "4 to 9" counts as both its ends.
fn figure(value: Option<&str>) -> f64 {
    let words = value.and_then(|it| it.split('(').next()).unwrap_or_default().split(' ');
    words.filter_map(|word| word.replace([',', '%', '×'], "").parse::<f64>().ok()).sum()
}
