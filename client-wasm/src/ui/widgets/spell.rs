//! How a spell is shown.

use leptos::prelude::*;
use portalspace_game::{SpellChoice, SpellTarget};

use super::icon::icon;

pub(crate) const LEVELS: [&str; 8] = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII"];

/// Many spells share a picture, so it carries the level and a mark for whom the spell is cast on.
pub(crate) fn emblem(spell: &SpellChoice) -> AnyView {
    let target = match spell.target {
        SpellTarget::Caster => "caster",
        SpellTarget::Fellowship => "fellowship",
        SpellTarget::Other if spell.harmful => "enemy",
        SpellTarget::Other => "other",
    };
    view! {
        <div class="emblem" aria-hidden="true" data-level=numeral(spell) data-target=target>
            {icon(&[spell.icon])}
        </div>
    }
    .into_any()
}

/// Such as "Life I, 5 mana, on yourself".
pub(crate) fn facts(spell: &SpellChoice) -> String {
    let target = match spell.target {
        SpellTarget::Caster => ", on yourself",
        SpellTarget::Fellowship => ", on your fellowship",
        SpellTarget::Other => "",
    };
    format!("{} {}, {} mana{target}", spell.school, numeral(spell).unwrap_or("magic"), spell.mana)
}

fn numeral(spell: &SpellChoice) -> Option<&'static str> {
    LEVELS.get(spell.level.wrapping_sub(1) as usize).copied()
}
