//! The appraisal of a creature or a player, in words.

use portalspace_protocol::message::{CreatureProfile, IntProperty, ObjectFlags, StringProperty};

use super::sheet::{Sheet, duration, marked, remark, row};
use crate::{character::ATTRIBUTE_NAMES, grouped, names};

/// Added to the armor of a part of the body that cannot be enchanted.
const UNENCHANTABLE: u32 = 9999;

/// Each society with the property that holds a member's standing in it, in the order of their bits.
const SOCIETIES: [(&str, u32); 3] =
    [("Celestial Hand", 287), ("Eldrytch Web", 288), ("Radiant Blood", 289)];
/// Each rank in a society, and the standing at which it begins.
const SOCIETY_RANKS: [(u32, &str); 5] =
    [(1001, "Master"), (601, "Lord"), (301, "Knight"), (101, "Adept"), (1, "Initiate")];

impl Sheet<'_> {
    pub(super) fn describe_creature(&mut self, creature: &CreatureProfile) {
        self.shown.summary = self.sort_of_creature();
        self.fact("Lasts another", self.count(268).map(duration));
        let gauge = |current, max| Some(format!("{} / {}", grouped(current), grouped(max)));
        let (marks, known) = (creature.highlights, creature.attributes);
        // Those who fail to assess a creature are sent its health, and are to see only the share.
        let health = match known {
            None if !self.appraisal.success => {
                let share =
                    u64::from(creature.health) * 100 / u64::from(creature.max_health.max(1));
                Some(format!("{share}%"))
            }
            _ => gauge(creature.health, creature.max_health),
        };
        let vitals = vec![
            marked("Health", health, marks, 0x40),
            marked("Stamina", known.and_then(|it| gauge(it.stamina, it.max_stamina)), marks, 0x80),
            marked("Mana", known.and_then(|it| gauge(it.mana, it.max_mana)), marks, 0x100),
        ];
        self.section("Vitals", vitals);
        let attributes = ATTRIBUTE_NAMES.into_iter().enumerate().map(|(at, name)| {
            marked(name, known.map(|it| grouped(it.primary[at])), marks, 1 << at)
        });
        self.section("Attributes", attributes.collect());
        self.standing();
        self.armor_worn();
        self.ratings();
        self.prose();
    }

    pub(super) fn sort_of_creature(&self) -> String {
        let level = self.count(IntProperty::LEVEL.0).map(|level| format!("Level {level}"));
        let heritage = self.count(IntProperty::HERITAGE.0).and_then(names::heritage);
        let sex = self.count(IntProperty::GENDER.0).and_then(|sex| names::nth("Male,Female", sex));
        let species = self.count(IntProperty::CREATURE_TYPE.0).and_then(names::species);
        let calling = self.title.clone().or(self.text(StringProperty::TEMPLATE.0));
        let words = [level.as_deref(), heritage.and(sex), heritage.or(species), calling.as_deref()];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub(super) fn standing(&mut self) {
        let status = match self.info.flags {
            flags if !flags.contains(ObjectFlags::PLAYER) => None,
            flags if flags.contains(ObjectFlags::PLAYER_KILLER) => Some("Player killer"),
            flags if flags.contains(ObjectFlags::PK_LITE) => Some("Player Killer Lite"),
            flags if flags.contains(ObjectFlags::FREE_PK) => Some("Free: anyone may attack"),
            _ => Some("Not a player killer"),
        };
        let for_killers = status.is_none() && self.count(134) == Some(0x4);
        let mut rows = vec![
            remark("Only player killers can attack it").filter(|_| for_killers),
            row("Status", status.map(Into::into)),
            row("Fellowship", self.text(StringProperty::FELLOWSHIP.0)),
            row("Allegiance", self.text(47)),
            row("Rank", self.count(IntProperty::ALLEGIANCE_RANK.0).map(grouped)),
            row("Monarch", self.text(StringProperty::MONARCH.0)),
            row("Patron", self.text(StringProperty::PATRON.0)),
            row("Followers", self.count(35).map(grouped)),
            row("Born", self.text(43)),
            row("Played for", self.count(IntProperty::AGE.0).map(duration)),
            row("Deaths", self.int(IntProperty::DEATHS.0).map(grouped)),
            row("Titles", self.count(262).map(grouped)),
            row("Chess rank", self.count(181).map(grouped)),
            row("Fishing skill", self.count(192).map(grouped)),
            row("Enlightenment", self.count(390).map(grouped)),
        ];
        let societies = self.count(281).unwrap_or(0);
        for (bit, (society, key)) in SOCIETIES.into_iter().enumerate() {
            let standing = self.count(key).unwrap_or(0);
            let rank = SOCIETY_RANKS.iter().find(|(least, _)| standing >= *least).map(|it| it.1);
            let member = (societies >> bit & 1 != 0).then_some("Member");
            rows.push(row(society, rank.or(member).map(Into::into)));
        }
        self.section("Standing", rows);
    }

    fn armor_worn(&mut self) {
        let Some(it) = self.appraisal.armor_levels else { return };
        let figure = |level: u32| match level.checked_sub(UNENCHANTABLE) {
            Some(level) => format!("{level}*"),
            None => level.to_string(),
        };
        let parts = [
            ("Head, chest, waist", [it.head, it.chest, it.abdomen]),
            ("Arm, wrist, hand", [it.upper_arms, it.lower_arms, it.hands]),
            ("Thigh, shin, foot", [it.upper_legs, it.lower_legs, it.feet]),
        ];
        let rows = parts.map(|(label, levels)| row(label, Some(levels.map(figure).join(" / "))));
        self.section("Armor", rows.into());
    }
}
