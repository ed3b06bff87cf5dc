//! An appraisal in words.

use portalspace_base::Guid;
use portalspace_protocol::message::{Appraisal, BoolProperty, IntProperty, StringProperty};

use crate::chat::damage_name;

const NUMBERS: [(IntProperty, &str); 7] = [
    (IntProperty::LEVEL, "Level"),
    (IntProperty::VALUE, "Value"),
    (IntProperty::BURDEN, "Burden"),
    (IntProperty::ARMOR_LEVEL, "Armor level"),
    (IntProperty::WORKMANSHIP, "Workmanship"),
    (IntProperty::USES_LEFT, "Uses left"),
    (IntProperty::MANA, "Mana"),
];
const ATTRIBUTES: [&str; 6] =
    ["Strength", "Endurance", "Quickness", "Coordination", "Focus", "Self"];

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Examination {
    pub guid: Guid,
    pub name: String,
    /// Labels and values.
    pub facts: Vec<(&'static str, String)>,
    pub paragraphs: Vec<String>,
}

impl Examination {
    pub(super) fn awaited(guid: Guid, name: String) -> Self {
        Self { guid, name, facts: Vec::new(), paragraphs: vec!["Examining…".into()] }
    }

    pub(super) fn fill(&mut self, appraisal: &Appraisal) {
        let numbers = NUMBERS
            .iter()
            .filter_map(|&(key, label)| Some((label, appraisal.ints.get(key)?.to_string())));
        self.facts = numbers.collect();
        if let Some(creature) = &appraisal.creature {
            self.facts.push(("Health", format!("{} / {}", creature.health, creature.max_health)));
            let values = creature.attributes.iter().flat_map(|attributes| attributes.primary);
            self.facts.extend(ATTRIBUTES.into_iter().zip(values.map(|value| value.to_string())));
        }
        if let Some(weapon) = &appraisal.weapon {
            let least = (f64::from(weapon.damage) * (1.0 - weapon.variance)).round() as u32;
            self.facts.push((
                "Damage",
                format!("{least} to {}, {}", weapon.damage, damage_name(weapon.damage_type)),
            ));
            self.facts.push(("Speed", weapon.speed.to_string()));
        }
        if let Some(&locked) = appraisal.bools.get(BoolProperty::LOCKED) {
            self.facts.push(("Lock", if locked { "Locked" } else { "Unlocked" }.into()));
        }
        let text = |key| appraisal.strings.get(key).filter(|text| !text.is_empty()).cloned();
        let description = text(StringProperty::LONG_DESCRIPTION)
            .or_else(|| text(StringProperty::SHORT_DESCRIPTION));
        let more =
            [StringProperty::USE, StringProperty::PORTAL_DESTINATION, StringProperty::INSCRIPTION]
                .map(text);
        self.paragraphs = [description].into_iter().chain(more).flatten().collect();
        if self.facts.is_empty() && self.paragraphs.is_empty() {
            let outcome = if appraisal.success {
                "There is nothing remarkable about it."
            } else {
                "You cannot make it out."
            };
            self.paragraphs.push(outcome.into());
        }
    }
}
