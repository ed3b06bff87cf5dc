//! An examination being written, and what is said alike of creatures and of things.
//!
//! Properties go by ACE's numbers, each beside the words that explain it.

use std::sync::Arc;

use portalspace_dat::{Library, Missing, SkillTable, SpellTable};
use portalspace_protocol::message::{
    Appraisal, BoolProperty, FloatProperty, Highlights, Int64Property, IntProperty, ObjectInfo,
    RecordProperty, StringProperty,
};

use super::{Examination, Row, Section};
use crate::{grouped, names};

/// Each rating's property on a creature, and on what it wears.
const RATINGS: [(&str, [u32; 2]); 15] = [
    ("Damage", [307, 370]),
    ("Damage resistance", [308, 371]),
    ("Critical chance", [313, 372]),
    ("Critical resistance", [315, 373]),
    ("Critical damage", [314, 374]),
    ("Critical damage resistance", [316, 375]),
    ("Healing", [323, 376]),
    ("Drain resistance", [351, 378]),
    ("Nether resistance", [331, 377]),
    ("Damage-over-time resistance", [350, 350]),
    ("Overpower", [386, 388]),
    ("Overpower resistance", [387, 389]),
    ("Vitality", [379, 379]),
    ("Player-killer damage", [381, 383]),
    ("Player-killer resistance", [382, 384]),
];

pub(super) struct Sheet<'a> {
    pub(super) shown: Examination,
    pub(super) info: &'a ObjectInfo,
    pub(super) appraisal: &'a Appraisal,
    pub(super) skills: Arc<SkillTable>,
    pub(super) spells: Arc<SpellTable>,
    /// The title that a character has chosen to show.
    pub(super) title: Option<String>,
}

/// The words for the title in an appraisal.
pub(super) fn title(appraisal: &Appraisal, library: &Library) -> Result<String, Missing> {
    let number = appraisal.ints.get(IntProperty(261)).ok_or(Missing::Absent)?.cast_unsigned();
    names::title(number, library)
}

impl Sheet<'_> {
    pub(super) fn int(&self, key: u32) -> Option<i32> {
        self.appraisal.ints.get(IntProperty(key)).copied()
    }

    /// A property that is there and above zero.
    pub(super) fn count(&self, key: u32) -> Option<u32> {
        self.int(key)?.try_into().ok().filter(|&count| count > 0)
    }

    pub(super) fn large(&self, key: u32) -> Option<u64> {
        (*self.appraisal.int64s.get(Int64Property(key))?).try_into().ok()
    }

    /// A number that travels as the id of a record, though it is a skill's or a spell's.
    pub(super) fn id(&self, key: u32) -> Option<u32> {
        self.appraisal.records.get(RecordProperty(key)).map(|id| id.0).filter(|&id| id != 0)
    }

    pub(super) fn float(&self, key: u32) -> Option<f64> {
        self.appraisal.floats.get(FloatProperty(key)).copied()
    }

    pub(super) fn flag(&self, key: u32) -> Option<bool> {
        self.appraisal.bools.get(BoolProperty(key)).copied()
    }

    pub(super) fn text(&self, key: u32) -> Option<String> {
        let text = self.appraisal.strings.get(StringProperty(key))?.trim();
        (!text.is_empty()).then(|| text.to_owned())
    }

    pub(super) fn skill(&self, id: u32) -> String {
        self.skills.skills.get(&id).map_or_else(|| format!("Skill {id}"), |it| it.name.clone())
    }

    /// Its name, with what it does as the note.
    pub(super) fn spell(&self, id: u32) -> Row {
        let (label, note) = match self.spells.spells.get(&id) {
            Some(spell) => (spell.name.clone(), spell.description.clone()),
            None => (format!("Spell {id}"), String::new()),
        };
        Row { label, note, ..Row::default() }
    }

    pub(super) fn fact(&mut self, label: &'static str, value: Option<String>) {
        self.shown.facts.extend(value.map(|value| (label, value)));
    }

    /// Left out if it has no rows.
    pub(super) fn section(&mut self, title: &'static str, rows: Vec<Option<Row>>) {
        let rows: Vec<Row> = rows.into_iter().flatten().collect();
        if !rows.is_empty() {
            self.shown.sections.push(Section { title, rows });
        }
    }

    pub(super) fn ratings(&mut self) {
        let rating = |(label, keys): &(&str, [u32; 2])| {
            row(
                label,
                keys.iter().find_map(|&key| self.int(key).filter(|&it| it != 0)).map(grouped),
            )
        };
        self.section(super::RATINGS, RATINGS.iter().map(rating).collect());
    }

    pub(super) fn prose(&mut self) {
        use StringProperty as Key;
        let description =
            self.text(Key::LONG_DESCRIPTION.0).or(self.text(Key::SHORT_DESCRIPTION.0));
        let all = [description, self.text(Key::USE.0), self.text(Key::PORTAL_DESTINATION.0)];
        self.shown.paragraphs = all.into_iter().flatten().collect();
    }
}

pub(super) fn row(label: &str, value: Option<String>) -> Option<Row> {
    Some(Row { label: label.into(), value: value?, ..Row::default() })
}

/// A row whose figure has `bit` in `highlights`.
pub(super) fn marked(
    label: &str,
    value: Option<String>,
    highlights: Option<Highlights>,
    bit: u16,
) -> Option<Row> {
    let changed = highlights.filter(|all| all.enchanted & bit != 0);
    Some(Row { improved: changed.map(|all| all.improved & bit != 0), ..row(label, value)? })
}

/// A row that is a statement, with no figure.
pub(super) fn remark(text: &str) -> Option<Row> {
    row(text, Some(String::new()))
}

/// The names of the bits that are set. `names` has one for each bit from the lowest, with commas.
pub(super) fn named_bits(names: &'static str, bits: u32) -> impl Iterator<Item = &'static str> {
    let set = names.split(',').zip(0..u32::BITS).filter(move |(_, bit)| bits >> bit & 1 != 0);
    set.map(|(name, _)| name).filter(|name| !name.is_empty())
}

/// Each once, with commas; `None` if there are none.
pub(super) fn listed(names: impl Iterator<Item = &'static str>) -> Option<String> {
    let mut once = Vec::new();
    for name in names {
        if !once.contains(&name) {
            once.push(name);
        }
    }
    (!once.is_empty()).then(|| once.join(", "))
}

/// To at most two places.
pub(super) fn decimal(number: f64) -> String {
    format!("{number:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub(super) fn percent(share: f64) -> String {
    decimal(share * 100.0) + "%"
}

/// Its two largest units.
pub(super) fn duration(seconds: u32) -> String {
    match (seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60) {
        (0, 0, 0) => format!("{seconds} s"),
        (0, 0, minutes) => format!("{minutes} min {} s", seconds % 60),
        (0, hours, minutes) => format!("{hours} h {minutes} min"),
        (days, hours, _) => format!("{days} d {hours} h"),
    }
}
