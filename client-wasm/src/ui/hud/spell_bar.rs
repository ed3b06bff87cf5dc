//! The spell bars, and the spell that is built into the wielded wand.

use leptos::prelude::*;
use portalspace_base::Guid;
use portalspace_game::{Command, Control, SPELL_BARS, Session, SpellChoice, SpellCommand, Verb};
use web_sys::Event;

use crate::ui::{
    carry::{self, Cargo, Thing},
    poll::watch,
    widgets::{hint, icon::icon, key_of, sends, spell_facts, spoken},
};

pub(super) fn view() -> AnyView {
    let (showing, spells) = (watch(|it| it.spell_bar().0), watch(|it| it.spell_bar().1));
    let wand = watch(Session::wand_spell);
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
    let key = Control::SPELLS.get(place).and_then(|&control| key_of(control));
    view! {
        <button
            class="cell"
            data-spell=spell.id
            data-tip=format!("{}\n{}", spell.name, spell_facts(&spell))
            on:click=sends(Command::Cast(spell.id))
            on:carried=adds(Some(place))
            on:pointerdown=carry::drags(cargo.clone())
            on:keydown=carry::cuts(cargo)
        >
            {icon(&[spell.icon])}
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
            {icon(&[spell.icon])}
        </button>
    }
}

fn adds(place: Option<usize>) -> impl Fn(Event) {
    carry::accepts(move |thing| match thing {
        Thing::Spell(spell) => Some(Command::Spells(SpellCommand::Add { spell, place })),
        Thing::Item(_) => None,
    })
}
