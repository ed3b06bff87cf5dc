//! The spellbook: the spells known, and what the chosen one takes. Its other tabs have files of their own.

mod components;
mod in_force;

use std::sync::Arc;

use leptos::prelude::*;
use portalspace_game::{
    Command, Component, Control, Panel, Search, Session, SpellChoice, SpellCommand, SpellGroup,
};
use web_sys::MouseEvent;

use crate::{
    app, clicks,
    ui::{
        carry::{self, Cargo, Thing},
        pace::paced,
        poll::{watch, watch_changes},
        widgets::{
            icon::icon,
            long_list::{Pitch, keyed, long_list},
            search::{rewind, search_box},
            sends, spell, tabs,
        },
        window::Window,
    },
};

const BOOK: &str =
    "M5 19V5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0 0 4h12v-4M12.3 6l1 3 3 1-3 1-1 3-1-3-3-1 3-1z";

pub(super) const WINDOW: Window = Window::new("spellbook", "Spellbook", Panel::Spellbook, view)
    .size(38.0, 26.5)
    .resizable_from(36.0, 18.0)
    .built_ahead()
    .on_toolbar(Control::Spellbook, BOOK);

/// Each with the game's number for it.
const SCHOOLS: [(u32, &str); 5] =
    [(4, "Creature"), (3, "Item"), (2, "Life"), (1, "War"), (5, "Void")];
const TABS: &[(&str, &str)] =
    &[("spells", "Spells"), ("components", "Components"), ("enchantments", "In force")];

#[derive(Clone, PartialEq)]
struct Detail {
    spell: SpellChoice,
    description: String,
    needs: Vec<Component>,
    bar: usize,
    is_on_bar: bool,
}

fn view() -> AnyView {
    let tab = RwSignal::new("spells");
    let page = move || match tab.get() {
        "components" => components::view(),
        "enchantments" => in_force::view(),
        _ => spells(),
    };
    view! {
        {tabs(tab, TABS)}
        {page}
    }
    .into_any()
}

fn spells() -> AnyView {
    let (search, wanted) = (RwSignal::new(Search::default()), RwSignal::new(None));
    let listed = watch_changes(move |session| session.find_spells(&search.read()));
    let chosen = Memo::new(move |_| {
        let (listed, wanted) = (listed.read(), wanted.get());
        wanted.filter(|id| listed.contains(id)).or(listed.first().copied())
    });
    let detail = watch_changes(move |it| Some(Detail::of(it.spell(chosen.get()?)?, it)));
    let count = Memo::new(move |_| listed.read().len());
    let list = long_list(["spell-list", "Spells"], Pitch::ROWS, count, &|in_view| {
        let entry = move |place: usize| {
            let spell = watch(move |session| session.spell(*listed.read().get(place)?));
            let view =
                move |it: SpellChoice| row(Some(it.id) == chosen.get(), it, wanted).into_any();
            paced(move || spell.get(), view)
        };
        keyed(in_view, Arc::new(entry))
    });
    let filter = watch(Session::spell_filter);
    let group = move |(group, label): (SpellGroup, &'static str)| {
        let toggle = move |event: MouseEvent| {
            app::command(Command::Spells(SpellCommand::Filter(group)));
            rewind(&event);
        };
        view! {
            <button data-group=label aria-pressed=move || filter.get().picks(group).to_string() on:click=toggle>
                {label}
            </button>
        }
    };
    let schools = SCHOOLS.map(|(school, label)| (SpellGroup::School(school), label));
    let levels = (1..).map(SpellGroup::Level).zip(spell::LEVELS);
    let footnote = move || match count.get() {
        0 => "No spell matches.".into(),
        1 => "One spell. Drag it to the bar.".into(),
        count => format!("{count} spells. Drag to the bar."),
    };
    view! {
        <div id="spell-filter" class="line compact" role="group" aria-label="Schools and levels" data-list>
            {schools.into_iter().chain(levels).map(group).collect_view()}
        </div>
        <div class="beside">
            <div class="column growing">
                <div class="line compact">
                    {search_box(["spell-search", "Search the spellbook"], None, Callback::new(move |it| search.set(it)))}
                </div>
                {list}
                <p id="spell-count" class="hint">{footnote}</p>
            </div>
            {move || detail.get().map(Detail::view)}
        </div>
    }
    .into_any()
}

fn row(is_chosen: bool, spell: SpellChoice, wanted: RwSignal<Option<u32>>) -> impl IntoView {
    let emblem = spell::emblem(&spell);
    let SpellChoice { id, name, icon: picture, .. } = spell;
    let cargo = Some(Cargo { thing: Thing::Spell(id), icons: vec![picture], taken_off: None });
    let choose = move |event: MouseEvent| {
        wanted.set(Some(id));
        if clicks::is_double(&event, id) {
            app::command(Command::Cast(id));
        }
    };
    view! {
        <button
            class="cell"
            class:chosen=is_chosen
            data-spell=id
            data-spell-name=name.clone()
            on:click=choose
            on:pointerdown=carry::drags(cargo.clone())
            on:keydown=carry::cuts(cargo)
        >
            {emblem}
            <span>{name.clone()}</span>
        </button>
    }
}

impl Detail {
    fn of(spell: SpellChoice, session: &Session) -> Self {
        let (id, (bar, on_bar)) = (spell.id, session.spell_bar());
        let needs =
            if session.needs_components() { session.components_for(id) } else { Vec::new() };
        let description = session.spell_description(id).unwrap_or_default();
        Self {
            spell,
            description,
            needs,
            bar,
            is_on_bar: on_bar.iter().any(|other| other.id == id),
        }
    }

    fn view(self) -> impl IntoView {
        let id = self.spell.id;
        let (verb, to_bar) = match self.is_on_bar {
            true => ("Take off", SpellCommand::Remove(id)),
            false => ("Add to", SpellCommand::Add { spell: id, place: None }),
        };
        let lacking: Vec<_> =
            self.needs.iter().filter(|it| it.carried < it.needed).map(|it| &*it.name).collect();
        let note = match &lacking[..] {
            [] if self.needs.is_empty() => "It takes no components here.".into(),
            [] => String::new(),
            names => format!("You lack {}.", names.join(", ")),
        };
        let chip = |Component { name, icon: picture, needed, carried, .. }: &Component| {
            view! {
                <div
                    class="chip"
                    class:harmful=carried.lt(needed)
                    role="img"
                    aria-label=format!("{name}: {carried}")
                    data-tip=format!("{name}\nTakes {needed}; you carry {carried}")
                >
                    {icon(&[*picture])}
                    <small>{*carried}</small>
                </div>
            }
        };
        view! {
            <div id="spell-detail" class="column">
                <div
                    class="column scroll growing"
                    tabindex="0"
                    role="group"
                    aria-labelledby="spell-name"
                >
                    <h3 id="spell-name" class="name">
                        {self.spell.name.clone()}
                    </h3>
                    <p id="spell-facts" class="hint">
                        {spell::facts(&self.spell)}
                    </p>
                    <p id="spell-description">{self.description.clone()}</p>
                    <div id="spell-needs" class="chips">
                        {self.needs.iter().map(chip).collect_view()}
                    </div>
                    <p id="spell-needs-note" class="hint" class:lowered=!lacking.is_empty()>
                        {note}
                    </p>
                </div>
                <div class="footer">
                    <button id="spell-cast" class="primary" on:click=sends(Command::Cast(id))>
                        "Cast"
                    </button>
                    <button id="spell-to-bar" on:click=sends(Command::Spells(to_bar))>
                        {format!("{verb} bar {}", self.bar + 1)}
                    </button>
                    <button
                        id="spell-forget"
                        on:click=sends(Command::Spells(SpellCommand::Forget(id)))
                    >
                        "Forget"
                    </button>
                </div>
            </div>
        }
    }
}
