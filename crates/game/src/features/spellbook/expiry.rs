//! Warning that helpful spells are about to end.

use portalspace_dat::SpellTable;

use crate::{ChatKind, character::Active, context::Context};

/// The seconds left at which a spell counts as ending.
pub const SPELL_ENDING: f64 = 60.0;
/// A whole set of buffs is cast within minutes, so one warning covers all that end within this time.
const COVERED: f64 = 300.0;
/// A spell that never had longer than this is not worth a warning.
const BRIEF: f64 = 120.0;
const MOST_NAMED: usize = 3;

#[derive(Default)]
pub(crate) struct ExpiryWarning {
    /// Spells that end before this have been warned of.
    warned_until: f64,
}

impl ExpiryWarning {
    pub(crate) fn update(&mut self, cx: &mut Context) {
        let ends_within = |spell: &Active, seconds| {
            let left = spell.seconds_left(cx.now).filter(|&left| left <= seconds);
            left.is_some_and(|left| left > 0.0 && cx.now + left > self.warned_until)
                && spell.is_beneficial()
                && spell.cast.duration > BRIEF
        };
        // A spell that has been cast again, or more strongly, is not missed.
        let all = &cx.character.enchantments;
        let ending = |seconds| all.in_force(move |spell| ends_within(spell, seconds));
        if ending(SPELL_ENDING).next().is_none() {
            return;
        }
        let table = cx.world.library.get::<SpellTable>(()).unwrap_or_default();
        let name = |spell: &Active| table.spells.get(&spell.cast.spell.id.into());
        let first = ending(SPELL_ENDING).filter_map(name).take(MOST_NAMED).map(|it| &*it.name);
        let first: Vec<_> = first.collect();
        let (verb, names) = match first.len() {
            0 => ("ends", "A spell".into()),
            1 => ("ends", first.concat()),
            _ => ("end", first.join(", ")),
        };
        let more = match ending(COVERED).count() - first.len().max(1) {
            0 => String::new(),
            count => format!(", and {count} more within five"),
        };
        self.warned_until = cx.now + COVERED;
        cx.out.report(ChatKind::System, format!("{names} {verb} within a minute{more}."));
    }
}
