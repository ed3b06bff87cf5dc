//! The spell bars, and the spell that is built into the wielded wand.

use leptos::prelude::*;
use portalspace_base::Guid;
use portalspace_game::{Command, Control, SPELL_BARS, Session, SpellChoice, SpellCommand, Verb};
use web_sys::Event;

use crate::ui::{
    carry::{self, Cargo, Thing},
    poll::watch,
    widgets::{hint, key_of, sends, short_key_of, spell, spoken, taps},
};

pub(super) fn view() -> AnyView {
    let (showing, spells) = (watch(|it| it.spell_bar().0), watch(|it| it.spell_bar().1));
    let wand = watch(Session::wand_spell);
    let cast_all = || {
        let key = key_of(Control::CastBar).map(|key| format!(" ({key})")).unwrap_or_default();
        format!("Casts each helpful spell of this bar in turn{key}. Moving stops it.")
    };
    let tab = move |bar: usize| {
        view! {
            <button
                aria-label=format!("Spell bar {}", bar + 1)
                aria-pressed=move || (showing.get() == bar).to_string()
                on:click=sends(Command::Spells(SpellCommand::ShowBar(bar)))
            >
                {bar + 1}
            </button>
        }
    };
    view! {
        <div id="spell-bar" class="panel filling" data-list on:carried=adds(None)>
            <div id="spell-tabs" class="tabs">
                {(0..SPELL_BARS).map(tab).collect_view()}
                <button id="cast-bar" data-tip=cast_all on:click=taps(Control::CastBar)>
                    "Cast all"
                </button>
            </div>
            <div id="spells" class="cells scroll">
                {move || wand.get().map(wand_slot)}
                {move || spells.get().into_iter().enumerate().map(slot).collect_view()}
                {move || {
                    spells.read().is_empty().then(|| hint("Drag spells here from the spellbook."))
                }}
            </div>
        </div>
    }
    .into_any()
}

fn slot((place, spell): (usize, SpellChoice)) -> impl IntoView {
    let taken_off = Some(Command::Spells(SpellCommand::Remove(spell.id)));
    let cargo = Some(Cargo { thing: Thing::Spell(spell.id), icons: vec![spell.icon], taken_off });
    let key_in = |controls: &[Control]| short_key_of(*controls.get(place)?);
    let key = key_in(Control::ATTACKS).or_else(|| key_in(Control::SPELLS));
    view! {
        <button
            class="cell"
            data-spell=spell.id
            data-tip=format!("{}\n{}", spell.name, spell::facts(&spell))
            on:click=sends(Command::Cast(spell.id))
            on:carried=adds(Some(place))
            on:pointerdown=carry::drags(cargo.clone())
            on:keydown=carry::cuts(cargo)
        >
            {spell::emblem(&spell)}
            {spoken(spell.name.clone())}
            {key.map(|key| view! { <kbd>{key}</kbd> })}
        </button>
    }
}

fn wand_slot((wand, spell): (Guid, SpellChoice)) -> impl IntoView {
    view! {
        <button
            id="wand-spell"
            class="cell magical"
            aria-label=spell.name.clone()
            data-spell=spell.id
            data-tip=format!("{}\nYour wand's own spell", spell.name)
            on:click=sends(Command::Do(Verb::Cast, wand))
        >
            {spell::emblem(&spell)}
            {short_key_of(Control::WandSpell).map(|key| view! { <kbd>{key}</kbd> })}
        </button>
    }
}

fn adds(place: Option<usize>) -> impl Fn(Event) {
    carry::accepts(move |thing| match thing {
        Thing::Spell(spell) => Some(Command::Spells(SpellCommand::Add { spell, place })),
        Thing::Item(_) => None,
    })
}
