//! The icons of the spells that are in force on the player.

use leptos::prelude::*;
use portalspace_game::{ActiveSpell, SPELL_ENDING};

use crate::ui::{
    poll::watch,
    widgets::{icon::icon, time_left},
    window::Window,
};

pub(super) const WINDOW: Window = Window::fixture("enchantments", "Spells in force", view)
    .size(15.0, 6.0)
    .near(0.0, 0.1)
    .shown_while(|session| session.is_enchanted());

/// A fully enchanted character has dozens, so the icons stop at those that end soonest.
const MOST_ICONS: usize = 12;

fn view() -> AnyView {
    let spells = watch(|session| {
        let in_force = session.enchantments().into_iter().filter(|spell| !spell.surpassed);
        let described = in_force.take(MOST_ICONS).map(|mut spell| {
            let seconds = spell.seconds_left.take().map(|left| left.ceil() as u32);
            (session.spell_description(spell.id).unwrap_or_default(), spell, seconds)
        });
        described.collect::<Vec<_>>()
    });
    view! { <div class="chips">{move || spells.get().into_iter().map(chip).collect_view()}</div> }
        .into_any()
}

fn chip((about, spell, seconds): (String, ActiveSpell, Option<u32>)) -> impl IntoView {
    let is_ending = seconds.is_some_and(|left| f64::from(left) <= SPELL_ENDING);
    view! {
        <div
            class="chip"
            class:harmful=!spell.beneficial
            role="img"
            aria-label=spell.name.clone()
            data-tip=format!("{}\n{about}", spell.name)
        >
            {icon(&[spell.icon])}
            <small class:lowered=is_ending>{time_left(seconds)}</small>
        </div>
    }
}
