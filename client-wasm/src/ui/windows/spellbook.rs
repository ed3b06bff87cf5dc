//! The spellbook: the spells known, what the chosen one takes, the components carried, and the
//! spells in force.

use leptos::prelude::*;
use portalspace_game::{
    ActiveSpell, Command, Component, Control, Panel, Session, SpellChoice, SpellCommand,
};
use web_sys::MouseEvent;

use crate::{
    app, clicks,
    ui::{
        carry::{self, Cargo, Thing},
        poll::watch,
        widgets::{SPELL_LEVELS, hint, icon::icon, sends, spell_facts, tabs, time_left},
        window::Window,
    },
};

const BOOK: &str =
    "M5 19V5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0 0 4h12v-4M12.3 6l1 3 3 1-3 1-1 3-1-3-3-1 3-1z";

pub(super) const WINDOW: Window = Window::new("spellbook", "Spellbook", Panel::Spellbook, view)
    .size(33.0, 23.4)
    .resizable_from(30.0, 17.0)
    .on_toolbar(Control::Spellbook, BOOK);

/// An old mage knows thousands. More than this are found by searching.
const MOST_LISTED: usize = 150;
const SCHOOLS: [&str; 5] = ["Creature", "Item", "Life", "War", "Void"];
const TABS: &[(&str, &str)] =
    &[("spells", "Spells"), ("components", "Components"), ("enchantments", "In force")];

#[derive(Clone, Default)]
struct Filter {
    /// In lower case.
    search: String,
    school: String,
    level: Option<u32>,
}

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
        "components" => components(),
        "enchantments" => enchantments(),
        _ => spells(),
    };
    view! {
        {tabs(tab, TABS)}
        {page}
    }
    .into_any()
}

fn spells() -> AnyView {
    let (filter, wanted) = (RwSignal::new(Filter::default()), RwSignal::new(None));
    let listed = watch(move |session| filter.read().apply(session.spells()));
    let chosen = Memo::new(move |_| {
        let spells = &listed.read().0;
        spells.iter().find(|spell| Some(spell.id) == wanted.get()).or(spells.first()).cloned()
    });
    let detail = watch(move |session| chosen.get().map(|spell| Detail::of(spell, session)));
    let rows = move || {
        let ((spells, footnote), chosen) = (listed.get(), chosen.get().map(|spell| spell.id));
        let row = |spell: SpellChoice| row(Some(spell.id) == chosen, spell, wanted);
        (spells.into_iter().map(row).collect_view(), hint(footnote))
    };
    let level = |(number, numeral): (u32, &str)| view! { <option value=number>{format!("Level {numeral}")}</option> };
    view! {
        <div id="spell-filter" class="line compact">
            <input
                id="spell-search"
                type="text"
                autocomplete="off"
                aria-label="Search the spellbook"
                placeholder="Search"
                on:input=move |event| {
                    filter.write().search = event_target_value(&event).trim().to_lowercase();
                }
            />
            <select
                id="spell-school"
                aria-label="School"
                on:change=move |event| filter.write().school = event_target_value(&event)
            >
                <option value="">"All schools"</option>
                {SCHOOLS.map(|school| view! { <option>{school}</option> })}
            </select>
            <select
                id="spell-level"
                aria-label="Level"
                on:change=move |event| {
                    filter.write().level = event_target_value(&event).parse().ok();
                }
            >
                <option value="">"All levels"</option>
                {(1..).zip(SPELL_LEVELS).map(level).collect_view()}
            </select>
        </div>
        <div class="beside">
            <div id="spell-list" class="rows scroll growing" data-list>
                {rows}
            </div>
            {move || detail.get().map(Detail::view)}
        </div>
    }
    .into_any()
}

fn row(is_chosen: bool, spell: SpellChoice, wanted: RwSignal<Option<u32>>) -> impl IntoView {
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
            {icon(&[picture])}
            <span>{name.clone()}</span>
        </button>
    }
}

impl Filter {
    /// Gives the spells to list, and a line to go under them.
    fn apply(&self, mut spells: Vec<SpellChoice>) -> (Vec<SpellChoice>, String) {
        let knows_any = !spells.is_empty();
        spells.retain(|spell| {
            spell.school.starts_with(&self.school)
                && self.level.is_none_or(|level| spell.level == level)
                && spell.name.to_lowercase().contains(&self.search)
        });
        let footnote = match spells.len() {
            0 if knows_any => "No spell matches.".into(),
            0 => "You know no spells.".into(),
            1..=MOST_LISTED => "Drag to the bar; double-click to cast.".into(),
            count => format!("{} more. Search to find them.", count - MOST_LISTED),
        };
        spells.truncate(MOST_LISTED);
        (spells, footnote)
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
                        {spell_facts(&self.spell)}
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

fn components() -> AnyView {
    let carried = watch(Session::components);
    let row = |it: Component| view! { <div class="stat">{icon(&[it.icon])}<span>{it.name}</span><b>{it.carried}</b></div> };
    view! {
        <div
            id="component-list"
            class="scroll growing"
            tabindex="0"
            role="group"
            aria-label="Components"
        >
            {move || carried.get().into_iter().map(row).collect_view()}
            {move || carried.read().is_empty().then(|| hint("You carry no spell components."))}
        </div>
    }
    .into_any()
}

fn enchantments() -> AnyView {
    let spells = watch(|session| {
        let described = session.enchantments().into_iter().map(|mut spell| {
            let left = time_left(spell.seconds_left.take().map(|left| left.ceil() as u32));
            (session.spell_description(spell.id), spell, left)
        });
        described.collect::<Vec<_>>()
    });
    let row = |(about, spell, left): (Option<String>, ActiveSpell, String)| {
        view! {
            <div class="stat" class:surpassed=spell.surpassed data-tip=about>
                {icon(&[spell.icon])}
                <span class:lowered=!spell
                    .beneficial>{spell.name}{spell.surpassed.then_some(" (surpassed)")}</span>
                <b>{left}</b>
            </div>
        }
    };
    view! {
        <div
            id="enchantment-list"
            class="scroll growing"
            tabindex="0"
            role="group"
            aria-label="Spells in force"
        >
            {move || spells.get().into_iter().map(row).collect_view()}
            {move || spells.read().is_empty().then(|| hint("No spell is in force on you."))}
        </div>
    }
    .into_any()
}
