//! What only the veteran has: thousands of spells, in sixty families of eight levels.

use std::fmt::Write;

use portalspace_base::RecordId;
use portalspace_dat::{Spell, SpellFlags};

use crate::{magic::SCARABS, tables};

/// The game's own spells have lower numbers.
const FIRST_SPELL: u32 = 10_000;
const FIRST_CATEGORY: u32 = 1000;
const FAMILIES: u32 = 60;
const LEVELS: [&str; 8] = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII"];
/// The level of the spells on the second bar, from 0.
const BAR_LEVEL: usize = 6;
/// Each has a spell for the caster and one for others, of every family and level.
const SCHOOLS_OF_THOUGHT: [&str; 7] = ["Hill", "Dale", "Fen", "Moor", "Lake", "Wood", "Cliff"];
const ATTRIBUTES: [&str; 6] =
    ["Strength", "Endurance", "Quickness", "Coordination", "Focus", "Self"];

/// How much the veteran has, and how many goods the quartermaster has besides the everyday ones.
#[derive(Clone, Copy)]
pub struct Scale {
    pub items: u16,
    /// In all, with those that every character knows.
    pub spells: u32,
    pub goods: u16,
}

impl Scale {
    pub const USUAL: Self = Self { items: 266, spells: 2888, goods: 300 };
    /// For benchmarks. The spells are as many as the game has.
    pub const TENFOLD: Self = Self { items: 2700, spells: 6266, goods: 2000 };
}

/// Makes `count` spells like those `for_self` and `for_others`, and their entries in the world file.
pub(crate) fn spells(
    count: u32,
    [for_self, for_others]: [&Spell; 2],
    icons: &[RecordId],
) -> (Vec<Spell>, String) {
    let attributes = (1..).zip(ATTRIBUTES).map(|(id, name)| ("attribute", id, name));
    let figures: Vec<_> =
        attributes.chain(tables::skill_names().map(|(id, it)| ("skill", id, it))).collect();
    let (mut spells, mut entries, runs) =
        (Vec::new(), String::new(), FAMILIES * LEVELS.len() as u32);
    for run in 0..runs {
        let (family, level) = (run as usize / LEVELS.len(), run as usize % LEVELS.len());
        let (kind, figure, figure_name) = figures[family % figures.len()];
        // The figures run out before the families do, so some have a lesser family as well.
        let (title, school, step) =
            if family < figures.len() { ("", 4, 5) } else { (" Aura", 2, 1) };
        let (first, by) = (FIRST_SPELL + spells.len() as u32, step * (level + 1));
        let length = count * (run + 1) / runs - count * run / runs;
        for (id, variant) in (first..first + length).zip(0..) {
            let like = if variant % 2 == 0 { for_self } else { for_others };
            let whom =
                if like.flags.contains(SpellFlags::SELF_TARGETED) { "Self" } else { "Other" };
            let stem = if figure_name == "Self" { "Willpower" } else { figure_name };
            let origin = SCHOOLS_OF_THOUGHT[variant / 2];
            let mut spell = Spell {
                id,
                name: format!("{origin} {stem}{title} {whom} {}", LEVELS[level]),
                description: format!("Adds {by} to {figure_name}."),
                school,
                icon: icons[family % icons.len()],
                category: FIRST_CATEGORY + family as u32,
                power: 50 * level as u32,
                display_order: id,
                ..like.clone()
            };
            spell.components[0] = SCARABS[level].0;
            spells.push(spell);
        }
        let bar = if level == BAR_LEVEL { "bar = 2\n" } else { "" };
        let effect = format!("{{ raises.{kind} = {figure}, by = {by} }}");
        write!(entries, "\n[[spells]]\nid = {first}\ncount = {length}\nveteran = true\n{bar}effect.enchant = {effect}\n")
            .expect("a string takes any text");
    }
    (spells, entries)
}
