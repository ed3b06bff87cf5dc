//! The appraisal of an item or a fixture, in words.

use portalspace_protocol::message::{BoolProperty, FloatProperty, IntProperty, ItemType};

use super::{
    Row,
    sheet::{Sheet, decimal, duration, listed, marked, named_bits, percent, remark, row},
};
use crate::{character::attribute_name, grouped, names, world::hook_kinds};

/// On a spell that has been cast on the item, and is not its own.
pub(crate) const CAST_ON_IT: u32 = 0x8000_0000;
/// Each is followed by two more properties: what is measured, and how much it takes.
const WIELD_REQUIREMENTS: [u32; 4] = [158, 270, 273, 276];
/// The game's highest is 50. The limit keeps a server's figure from being counted up to.
const MAX_ITEM_LEVEL: u32 = 1000;
/// The server numbers each vital twice: its maximum, and what is left of it.
const VITALS: &str = "Health,Health,Stamina,Stamina,Mana,Mana";

// The meaning of each bit of a word, from the lowest.
const IMBUED: &str = "Critical strike,Crippling blow,Armor rending,Slash rending,Pierce rending,\
                      Bludgeon rending,Acid rending,Cold rending,Lightning rending,Fire rending,\
                      Melee defense +1,Missile defense +1,Magic defense +1,,Nether rending,\
                      ,,,,,,,,,,,,,,Absorbs some spell damage,Always critical,Ignores armor";
const COVERED: &str = ",thighs,shins,chest,waist,upper arms,forearms,,thighs,shins,chest,waist,\
                       upper arms,forearms,head,hands,feet";
const PORTAL_RULES: &str = ",No player killers,No Player Killers Lite,Player killers only,\
                            Cannot be summoned,Cannot be recalled to,Olthoi only,No Olthoi,\
                            Not with vitae,No new accounts";

impl Sheet<'_> {
    pub(super) fn describe_item(&mut self) {
        let material = self.count(IntProperty::MATERIAL.0).or(self.info.material);
        // Some statues, levers and doors are creatures underneath, and ACE sends no profile of those.
        let is_creature = self.info.item_type.contains(ItemType::CREATURE);
        self.shown.summary = match material.and_then(names::material) {
            Some(material) => material.into(),
            None if is_creature => self.sort_of_creature(),
            None => String::new(),
        };
        self.basics();
        self.growth();
        self.weapon();
        self.armor();
        self.requirements();
        self.magic();
        self.spell_list("Spells", 0);
        self.spell_list("Enchantments", CAST_ON_IT);
        self.ratings();
        self.standing();
        self.qualities();
        self.prose();
    }

    fn basics(&mut self) {
        self.fact("Value", self.count(IntProperty::VALUE.0).map(grouped));
        self.fact("Burden", self.count(IntProperty::BURDEN.0).map(grouped));
        // A bag of salvage has the sum over all that went into it.
        let workmanship = self.count(IntProperty::WORKMANSHIP.0).map(|sum| match self.count(170) {
            Some(items) => decimal(f64::from(sum) / f64::from(items)),
            None => sum.to_string(),
        });
        self.fact("Workmanship", workmanship);
        self.fact("Times tinkered", self.count(171).map(grouped));
        let unlimited = self.flag(63).filter(|&it| it).map(|_| "Unlimited".to_owned());
        self.fact(
            "Uses left",
            unlimited.or(self.share(IntProperty::USES_LEFT.0, IntProperty::MAX_USES.0)),
        );
        let vital = self.count(89).and_then(|vital| names::nth(VITALS, vital));
        let boost = self.int(90).filter(|&points| points != 0);
        match self.float(100) {
            Some(factor) => {
                self.fact("Healing skill", boost.map(|points| format!("{points:+}")));
                self.fact("Restoration", Some(percent(factor)));
            }
            None => {
                self.fact("Restores", boost.zip(vital).map(|(points, of)| format!("{points} {of}")))
            }
        }
        self.fact("Pages", self.share(174, 175));
        self.fact("Keys", self.count(193).map(grouped));
        // The database has -1 for what holds nothing.
        let capacity = self.info.item_capacity.filter(|it| (1..u8::MAX).contains(it));
        self.fact("Holds", capacity.map(|it| format!("{it} items")));
        self.fact("Fits a hook", hook_kinds(self.info).map(names::capitalised));
        self.fact("Rare", self.count(17).map(|number| format!("No. {number}")));
        self.fact("Costs", self.large(3).map(|cost| format!("{} experience", grouped(cost))));
        self.fact("Lasts another", self.count(268).map(duration));
        self.fact("Cooldown", self.float(167).map(|seconds| duration(seconds as u32)));
        let open = self.flag(BoolProperty::OPEN.0);
        self.fact("Stands", open.map(|open| if open { "Open" } else { "Shut" }.into()));
        let locked = self.flag(BoolProperty::LOCKED.0);
        self.fact("Lock", locked.map(|locked| if locked { "Locked" } else { "Unlocked" }.into()));
        self.fact("Lock's difficulty", self.count(38).map(grouped));
        self.fact("Chance to pick", self.int(173).map(|chance| format!("{chance}%")));
    }

    /// The set that it belongs to, and the levels that it gains with experience.
    fn growth(&mut self) {
        let set = self.count(265).map(|it| names::equipment_set(it).unwrap_or(format!("No. {it}")));
        self.fact("Set", set);
        let earned = self.large(4).unwrap_or(0);
        let (Some(base), Some(most)) = (self.large(5), self.count(319)) else { return };
        let total_for = |level: u32| match self.count(320) {
            Some(1) => base.saturating_mul(level.into()),
            Some(3) if level > 1 => base.saturating_mul(u64::from(level) + 1),
            _ => base.saturating_mul(2_u64.saturating_pow(level) - 1),
        };
        let level =
            (1..=most.min(MAX_ITEM_LEVEL)).take_while(|&it| total_for(it) <= earned).count();
        let next = total_for(most.min(level as u32 + 1));
        self.fact("Item level", Some(format!("{level} / {most}")));
        self.fact("Item experience", Some(format!("{} / {}", grouped(earned), grouped(next))));
    }

    fn armor(&mut self) {
        let (level, marks) =
            (self.int(IntProperty::ARMOR_LEVEL.0), self.appraisal.armor_highlights);
        let mut rows = vec![
            marked("Armor level", level.map(grouped), marks, 0x1),
            row("Covers", listed(named_bits(COVERED, self.info.coverage.unwrap_or(0)))),
        ];
        if let Some((it, level)) = self.appraisal.armor.zip(level.filter(|&level| level > 0)) {
            let against = [
                ("Slashing", it.slash, 0x2),
                ("Piercing", it.pierce, 0x4),
                ("Bludgeoning", it.bludgeon, 0x8),
                ("Fire", it.fire, 0x20),
                ("Cold", it.cold, 0x10),
                ("Acid", it.acid, 0x40),
                ("Electric", it.electric, 0x80),
                ("Nether", it.nether, 0),
            ];
            rows.extend(against.map(|(label, factor, bit)| {
                let effective = (level as f32 * factor).round() as i32;
                marked(
                    label,
                    Some(format!("{effective} (×{})", decimal(factor.into()))),
                    marks,
                    bit,
                )
            }));
        }
        self.section("Armor", rows);
    }

    fn requirements(&mut self) {
        let mut rows: Vec<_> =
            WIELD_REQUIREMENTS.map(|key| row("To wield", self.to_wield(key))).into();
        let at_least = |what: Option<&str>, key| Some(format!("{} {}", what?, self.count(key)?));
        let skill = |key| self.count(key).map(|id| self.skill(id));
        let heritage = |key| self.count(key).and_then(names::heritage).map(String::from);
        rows.push(row("To wield", heritage(324)));
        let owner = |key| {
            let name = self.text(25).unwrap_or_else(|| "its first owner".into());
            (self.flag(key) == Some(true)).then(|| format!("Be {name}"))
        };
        rows.push(row("To wield", owner(85)));
        let to_activate = [
            at_least(Some("Arcane Lore"), 109),
            at_least(skill(176).as_deref(), 115),
            at_least(self.count(257).and_then(attribute_name), 258),
            at_least(self.count(259).and_then(|vital| names::nth(VITALS, vital)), 260),
            at_least(Some("Allegiance rank"), 110),
            heritage(IntProperty::HERITAGE.0)
                .filter(|_| !self.info.item_type.contains(ItemType::CREATURE)),
            self.id(41).map(|skill| format!("Specialized {}", self.skill(skill))),
            owner(94),
        ];
        rows.extend(to_activate.map(|need| row("For its magic", need)));
        let to_use = [
            at_least(Some("Level"), 369),
            at_least(skill(366).as_deref(), 367),
            skill(368).map(|skill| format!("Specialized {skill}")),
            at_least(Some("Level"), 86),
            at_least(Some("At most level"), 87),
        ];
        rows.extend(to_use.map(|need| row("To use", need)));
        let rules = named_bits(PORTAL_RULES, self.count(111).unwrap_or(0));
        rows.extend(rules.map(remark));
        self.section("Requirements", rows);
    }

    fn to_wield(&self, key: u32) -> Option<String> {
        let (kind, what, amount) =
            (self.count(key)?, self.count(key + 1).unwrap_or(0), self.count(key + 2)?);
        // Of each pair, the second does not count enchantments.
        let base = if kind % 2 == 0 { "Base " } else { "" };
        Some(match kind {
            1 | 2 => format!("{base}{} {amount}", self.skill(what)),
            3 | 4 => format!("{base}{} {amount}", attribute_name(what)?),
            5 | 6 => format!("{base}{} {amount}", names::nth(VITALS, what)?),
            7 => format!("Level {amount}"),
            8 => format!(
                "{} {}",
                if amount > 2 { "Specialized" } else { "Trained" },
                self.skill(what)
            ),
            11 => names::species(amount)?.into(),
            12 => names::heritage(amount)?.into(),
            9 if (287..=289).contains(&what) => {
                let society = names::nth("Celestial Hand,Eldrytch Web,Radiant Blood", what - 286)?;
                format!("{society} standing {amount}")
            }
            _ => "A certain standing".into(),
        })
    }

    fn magic(&mut self) {
        let drain = self.float(FloatProperty::MANA_RATE.0).filter(|&rate| rate < 0.0);
        let rows = vec![
            row("Spellcraft", self.count(IntProperty::SPELLCRAFT.0).map(grouped)),
            row("Mana", self.share(IntProperty::MANA.0, IntProperty::MAX_MANA.0)),
            row("Burns", drain.map(|rate| format!("1 mana in {} s", (-1.0 / rate).round() as u32))),
            row("Mana cost", self.count(117).map(grouped)),
            self.id(55).map(|id| self.spell(id)).map(|spell| Row {
                label: "May cast".into(),
                value: spell.label.clone(),
                ..spell
            }),
            row("When you are hit", self.count(352).and_then(cloak_effect)),
            row("Efficiency", self.float(87).map(percent)),
            row("Chance to break", self.float(137).map(percent)),
        ];
        self.section("Magic", rows);
    }

    fn spell_list(&mut self, title: &'static str, mark: u32) {
        let ids = self.appraisal.spells.iter().filter(|&id| id & CAST_ON_IT == mark);
        let rows = ids.map(|id| Some(self.spell(id & !CAST_ON_IT)));
        self.section(title, rows.collect());
    }

    fn qualities(&mut self) {
        let imbued = [179, 303, 304, 305, 306].into_iter().filter_map(|key| self.int(key));
        let imbued = named_bits(IMBUED, imbued.fold(0, |all, bits| all | bits.cast_unsigned()));
        let bonded = self.int(IntProperty::BONDED.0).unwrap_or(0);
        let others = [
            (self.count(IntProperty::ATTUNED.0).is_some(), "Attuned: cannot be given or dropped"),
            (bonded > 0, "Bonded: kept on death"),
            (bonded == -1, "Dropped on death"),
            (bonded == -2, "Destroyed on death"),
            (self.flag(91) == Some(true), "Retained"),
            (self.flag(69) == Some(false), "Cannot be sold"),
            (self.flag(100) == Some(true), "Can be dyed"),
            (self.flag(99) == Some(true), "Can be ivoried"),
            (self.count(36).is_some_and(|resistance| resistance >= 9999), "Cannot be enchanted"),
            (self.flag(108) == Some(true), "Stops other timed rares for 3 minutes"),
            (self.flag(130) == Some(true), "Goes in the left hand"),
            (self.float(159).is_some(), "Absorbs magic"),
        ];
        let held = imbued.chain(others.into_iter().filter(|it| it.0).map(|it| it.1));
        let mut rows: Vec<_> = held.map(remark).collect();
        let gems = self.count(177).zip(self.count(178).and_then(names::material));
        rows.extend([
            row("Set with", gems.map(|(count, gem)| format!("{count} × {gem}"))),
            row("Unique", self.count(279).map(|most| format!("You can carry {most}"))),
            row("Plated as", self.text(52)),
            row("Made by", self.text(25)),
            row("Tinkered by", self.text(39)),
            row("Imbued by", self.text(40)),
        ]);
        self.section("Qualities", rows);
    }

    /// A figure, and its maximum if it has one.
    fn share(&self, key: u32, max_key: u32) -> Option<String> {
        let most = self.count(max_key).map(|max| format!(" / {}", grouped(max)));
        Some(grouped(self.int(key)?) + &most.unwrap_or_default())
    }
}

fn cloak_effect(number: u32) -> Option<String> {
    names::nth("May cast its spell,May absorb 200 damage", number).map(Into::into)
}
