//! A square that shows an item, and grids of them.

use leptos::prelude::*;
use portalspace_game::{Command, Destination, Gauge, Item, ItemCommand, Session, grouped};
use web_sys::{KeyboardEvent, MouseEvent};

use super::{icon::icon, spoken};
use crate::{
    app, clicks, dom,
    ui::{
        carry::{self, Cargo, Thing},
        poll::watch,
    },
};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Cell {
    pub(crate) item: Option<Item>,
    /// Where an item that is dropped here goes. With none, the window around it decides.
    pub(crate) drop: Option<Destination>,
    /// It is sent instead of selecting the item.
    pub(crate) click: Option<ItemCommand>,
    /// It is sent instead of moving the item, when that is dragged out of its grid.
    pub(crate) taken_off: Option<ItemCommand>,
    pub(crate) chosen: bool,
    /// What is being carried would go here.
    pub(crate) inviting: bool,
    /// It shows while the cell is empty.
    pub(crate) caption: &'static str,
    pub(crate) key: Option<String>,
    /// It makes the cell a row, with the item's name and this beside the icon.
    pub(crate) price: Option<String>,
    /// Its CSS grid area.
    pub(crate) area: Option<String>,
}

/// `class` lays the cells out: `cells` for squares, or `rows`.
pub(crate) fn grid(
    id: &'static str,
    label: &'static str,
    class: &'static str,
    read: impl Fn(&Session) -> Vec<Cell> + 'static,
) -> impl IntoView {
    grid_of(id, label, class, watch(read))
}

fn grid_of(
    id: &'static str,
    label: &'static str,
    class: &'static str,
    cells: ReadSignal<Vec<Cell>>,
) -> AnyView {
    let cells = move || cells.get().into_iter().map(Cell::view).collect_view();
    view! {
        <div id=id class=class role="group" aria-label=label data-list>
            {cells}
        </div>
    }
    .into_any()
}

/// Adds empty cells, so that there are at least `least` and one is free.
pub(crate) fn padded(mut cells: Vec<Cell>, least: usize, drop: Option<Destination>) -> Vec<Cell> {
    cells.resize(least.max(cells.len() + 1), Cell { drop, ..Cell::default() });
    cells
}

impl Cell {
    pub(crate) fn empty(drop: Destination) -> Self {
        Self { drop: Some(drop), ..Self::default() }
    }

    pub(crate) fn of(item: Item, session: &Session) -> Self {
        let chosen = session.selection().is_some_and(|it| it.guid() == item.guid);
        Self { chosen, item: Some(item.clone()), ..Self::empty(Destination::Onto(item.guid)) }
    }

    /// An item on a list for sale or salvage, which a click or a drag takes off it again.
    pub(crate) fn listed(item: Item) -> Self {
        let withdraw = Some(ItemCommand::Withdraw(item.guid));
        let item = Some(Item { spoken_for: false, ..item });
        Self { item, click: withdraw, taken_off: withdraw, ..Self::default() }
    }

    fn view(self) -> impl IntoView {
        let Self { item, click, .. } = self;
        let guid = item.as_ref().map(|item| item.guid);
        // The main pack's tab stands for the player, who cannot be carried.
        let cargo = item.as_ref().filter(|it| !it.guid.is_player()).map(|item| Cargo {
            thing: Thing::Item(item.guid),
            icons: item.icons.into(),
            taken_off: self.taken_off.map(Command::Items),
        });
        let press = move |event: MouseEvent| match (click, guid) {
            // The second half of a double-click would take the next item off a list.
            (Some(ItemCommand::Withdraw(_)), _) if event.detail() > 1 => {}
            (Some(click), _) => app::command(Command::Items(click)),
            (None, Some(guid)) if clicks::is_double(&event, guid.0) => {
                app::command(Command::Activate(guid))
            }
            (None, Some(guid)) => app::command(Command::Select(Some(guid))),
            (None, None) => {}
        };
        let cut = carry::cuts(cargo.clone());
        let keys = move |event: KeyboardEvent| match guid.filter(|_| click.is_none()) {
            Some(guid) if event.key() == "Enter" => {
                event.prevent_default();
                if !event.repeat() {
                    app::command(Command::Activate(guid));
                }
            }
            _ => cut(event),
        };
        let menu = move |event: MouseEvent| {
            if let Some(guid) = guid {
                app::command(Command::OpenMenu(guid, dom::place(&event)));
            }
        };
        let label = match (&item, self.caption) {
            (Some(item), _) => item.name.clone(),
            (None, "") => "Empty".into(),
            (None, _) => ": empty".into(),
        };
        let (label, tip) = (self.price.is_none().then_some(label), item.as_ref().map(describe));
        let (magical, spoken_for) =
            item.as_ref().map_or_else(Default::default, |it| (it.magical, it.spoken_for));
        view! {
            <button
                class="cell"
                class:chosen=self.chosen
                class:inviting=self.inviting
                class:magical=magical
                class:spoken-for=spoken_for
                style:grid-area=self.area
                data-item=guid.map(|guid| guid.0)
                data-tip=tip
                on:click=press
                on:keydown=keys
                on:contextmenu=menu
                on:pointerdown=carry::drags(cargo)
                on:carried=carry::accepts_items(self.drop)
            >
                {item.is_none().then(|| view! { <small>{self.caption}</small> })}
                {label.map(spoken)}
                {item.map(|item| contents(item, self.price))}
                {self.key.map(|key| view! { <kbd>{key}</kbd> })}
            </button>
        }
    }
}

fn contents(item: Item, price: Option<String>) -> impl IntoView {
    let count = match item.count {
        ..=1 => None,
        count @ ..10_000 => Some(count.to_string()),
        count => Some(format!("{}k", count / 1000)),
    };
    let share = |Gauge { current, max }| (current as f32 / max.max(1) as f32).min(1.0).to_string();
    view! {
        {icon(&item.icons)}
        {count.map(|count| view! { <b>{count}</b> })}
        {item.holds.or(item.uses).map(|it| view! { <i style=("--share", share(it))></i> })}
        {price
            .map(|price| {
                view! {
                    <span>{item.name}</span>
                    <em class="money">{price}</em>
                }
            })}
    }
}

fn describe(item: &Item) -> String {
    // The server does not say when a pack's totals change with its contents. Examining asks for them.
    let amount = |label: &str, amount: u32| {
        (amount > 0 && item.holds.is_none()).then(|| format!("{label} {}", grouped(amount)))
    };
    let count = (item.count > 1).then(|| format!(" × {}", grouped(item.count)));
    let lines = [
        Some(item.name.clone() + &count.unwrap_or_default()),
        item.holds.map(|it| format!("Holds {} of {}", it.current, it.max)),
        item.uses.map(|it| format!("{} of {} left", it.current, it.max)),
        item.workmanship.map(|it| format!("Workmanship {}", (it * 100.0).round() / 100.0)),
        amount("Value", item.value),
        amount("Burden", item.burden),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
