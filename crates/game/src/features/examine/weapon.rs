//! The appraisal of a weapon, a launcher or a caster, in words.

use portalspace_protocol::message::{
    DamageType, EquipSlots, FloatProperty, IntProperty, WeaponProfile,
};

use super::{
    Row,
    sheet::{Sheet, decimal, listed, marked, named_bits, percent, row},
};
use crate::{chat::damage_name, names};

const WEAPON_TYPES: &str =
    "Unarmed,Sword,Axe,Mace,Spear,Dagger,Staff,Bow,Crossbow,Thrown,Two-handed,Caster";
// The meaning of each bit of a word, from the lowest. The second half of the attacks are the left hand's.
const ATTACKS: &str = "punch,thrust,slash,kick,punch,double slash,triple slash,double thrust,\
                       triple thrust,thrust,slash,double slash,triple slash,double thrust,triple thrust";
const AMMUNITION: &str = "arrows,bolts,darts,crystal arrows,crystal bolts,crystal darts,\
                          chorizite arrows,chorizite bolts,chorizite darts";
const GRAVITY: f64 = 9.8;
/// Metres. The server lets no missile carry further than 85 yards.
const LONGEST_RANGE: f64 = 77.7;

impl Sheet<'_> {
    /// ACE sends no profile for a caster, whose figures are all plain properties.
    pub(super) fn weapon(&mut self) {
        let (marks, more) =
            (self.appraisal.weapon_highlights, self.appraisal.resistance_highlights);
        let kind = self.count(353).and_then(|kind| names::nth(WEAPON_TYPES, kind));
        let mut rows = vec![row("Type", kind.map(Into::into))];
        rows.extend(self.appraisal.weapon.iter().flat_map(|profile| self.profile(profile)));
        let has_range = self.appraisal.weapon.is_some_and(|it| it.damage > 0);
        let element = self.count(IntProperty::DAMAGE_TYPE.0).filter(|_| !has_range);
        let ammunition = named_bits(AMMUNITION, self.info.ammo_type.unwrap_or(0).into());
        let is_ammunition = self.info.valid_slots == Some(EquipSlots::AMMUNITION);
        let conversion = self.float(144).filter(|&share| share != 0.0);
        rows.extend([
            row("Element", element.map(DamageType::from_bits_retain).and_then(damage_names)),
            row("Elemental damage", self.count(204).map(|points| format!("+{points}"))),
            row("Strikes", self.count(47).and_then(|bits| listed(named_bits(ATTACKS, bits)))),
            row(if is_ammunition { "Counts as" } else { "Shoots" }, listed(ammunition)),
            marked("Melee defense", self.bonus(FloatProperty::WEAPON_DEFENSE.0), marks, 0x2),
            row("Missile defense", self.bonus(149)),
            row("Magic defense", self.bonus(150)),
            marked("Mana conversion", conversion.map(change), more, 0x1000),
            marked("Spell damage", self.bonus(152), more, 0x2000),
            row("Slays", self.count(166).and_then(names::species).map(Into::into)),
            row("Cleaves", self.count(292).map(|most| format!("{most} enemies"))),
            row("Biting strike", self.float(147).map(|share| percent(share) + " critical")),
            row("Crushing blow", self.float(136).map(|factor| format!("×{}", decimal(factor)))),
            row("Armor cleaving", self.float(155).map(|_| String::new())),
            row("Resistance cleaving", self.resistance_cleaving()),
        ]);
        self.section("Weapon", rows);
    }

    fn profile(&self, it: &WeaponProfile) -> Vec<Option<Row>> {
        let marks = self.appraisal.weapon_highlights;
        let least = decimal(f64::from(it.damage) * (1.0 - it.variance));
        let damage = match damage_names(it.damage_type) {
            Some(kinds) => format!("{least} to {}, {kinds}", it.damage),
            None if it.damage_type.is_empty() => format!("+{}", it.damage),
            // Prismatic ammunition has a type of its own, which stands for its launcher's.
            None => format!("{least} to {}, of the launcher's element", it.damage),
        };
        let flies = self.info.valid_slots == Some(EquipSlots::MISSILE_WEAPON);
        let range = (it.max_velocity.powi(2) / GRAVITY).min(LONGEST_RANGE);
        vec![
            row("Skill", (it.skill.0 != 0).then(|| self.skill(it.skill.0))),
            marked("Damage", (it.damage > 0).then_some(damage), marks, 0x8),
            marked("Damage modifier", bonus(it.damage_factor), marks, 0x20),
            marked("Speed", Some(it.speed.to_string()), marks, 0x4),
            row("Range", flies.then(|| format!("{range:.0} m"))),
            marked("Attack", bonus(it.offense), marks, 0x1),
        ]
    }

    fn bonus(&self, key: u32) -> Option<String> {
        self.float(key).and_then(bonus)
    }

    fn resistance_cleaving(&self) -> Option<String> {
        let against = self.count(263).map(DamageType::from_bits_retain).and_then(damage_names);
        against.or(self.float(157).map(|_| String::new()))
    }
}

fn damage_names(kinds: DamageType) -> Option<String> {
    let names: Vec<_> = (kinds & DamageType::all()).iter().map(damage_name).collect();
    (!names.is_empty()).then(|| names.join(" or "))
}

/// A factor as a change in percent. The database has both 0 and 1 for "no change".
fn bonus(factor: f64) -> Option<String> {
    (factor != 0.0 && (factor - 1.0).abs() > 0.0005).then(|| change(factor - 1.0))
}

fn change(share: f64) -> String {
    format!("{}{}", if share < 0.0 { "" } else { "+" }, percent(share))
}
