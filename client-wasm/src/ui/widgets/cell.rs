//! A square or a row that shows an item.

use leptos::prelude::*;
use portalspace_game::{Command, Destination, Gauge, Item, ItemCommand, Session, grouped};

use super::{icon::icon, spoken, time_left};
use crate::{
    json::name_of,
    ui::carry::{Cargo, Thing},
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
    /// Whether it is marked to be moved with others, if it can be.
    pub(crate) marked: Option<bool>,
    /// What is being carried would go here.
    pub(crate) inviting: bool,
    /// It shows while the cell is empty.
    pub(crate) caption: &'static str,
    pub(crate) key: Option<String>,
    /// Any make the cell a row, with the item's name and these beside the icon.
    pub(crate) columns: Vec<String>,
    /// Its CSS grid area.
    pub(crate) area: Option<String>,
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
        let (guid, chosen) =
            (item.guid, session.selection().is_some_and(|it| it.guid() == item.guid));
        Self { chosen, item: Some(item), ..Self::empty(Destination::Onto(guid)) }
    }

    /// An item of a pack or a chest.
    pub(crate) fn markable(item: Item, session: &Session) -> Self {
        Self { marked: Some(session.marked().contains(&item.guid)), ..Self::of(item, session) }
    }

    /// An item on a list for buying, sale or salvage, which a click or a drag takes off it again.
    pub(crate) fn listed(item: Item) -> Self {
        let withdraw = Some(ItemCommand::Withdraw(item.guid));
        let item = Some(Item { spoken_for: false, ..item });
        Self { item, click: withdraw, taken_off: withdraw, ..Self::default() }
    }

    pub(super) fn cargo(&self) -> Option<Cargo> {
        // The main pack's tab stands for the player, who cannot be carried.
        self.item.as_ref().filter(|it| !it.guid.is_player()).map(|item| Cargo {
            thing: Thing::Item(item.guid),
            icons: item.icons.into(),
            taken_off: self.taken_off.map(Command::Items),
        })
    }

    pub(super) fn view(self, place: usize) -> AnyView {
        let Self { item, columns, .. } = self;
        let states = [
            (" chosen", self.chosen),
            (" marked", self.marked == Some(true)),
            (" inviting", self.inviting),
            (" magical", item.as_ref().is_some_and(|it| it.magical)),
            (" spoken-for", item.as_ref().is_some_and(|it| it.spoken_for)),
        ];
        let states: String = states.iter().filter(|it| it.1).map(|it| it.0).collect();
        let mark = if self.marked == Some(true) { ", marked" } else { "" };
        let label = match (&item, self.caption) {
            (Some(item), _) if columns.is_empty() => format!("{}{mark}", item.name),
            (Some(_), _) => mark.into(),
            (None, "") => "Empty".into(),
            (None, _) => ": empty".into(),
        };
        let inside = item.clone().map(|item| contents(item, columns));
        let caption = Some(self.caption).filter(|it| item.is_none() && !it.is_empty());
        view! {
            <button
                class=format!("cell{states}")
                style:grid-area=self.area
                data-place=place
                data-item=item.as_ref().map(|item| item.guid.0)
                data-category=item.as_ref().map(|item| name_of(&item.category))
                data-effect=item.as_ref().and_then(|item| item.effect)
                data-tip=item.as_ref().map(describe)
            >
                {caption.map(|caption| view! { <small>{caption}</small> })}
                {inside}
                {spoken(label)}
                {self.key.map(|key| view! { <kbd>{key}</kbd> })}
            </button>
        }
        .into_any()
    }
}

fn contents(item: Item, columns: Vec<String>) -> impl IntoView {
    let count = match item.count {
        ..=1 => None,
        count @ ..10_000 => Some(count.to_string()),
        count => Some(format!("{}k", count / 1000)),
    };
    let share = |Gauge { current, max }| (current as f32 / max.max(1) as f32).min(1.0).to_string();
    let waiting = |left: Gauge| {
        let seconds = if left.current < 60 {
            left.current.to_string()
        } else {
            time_left(Some(left.current))
        };
        view! { <time style=("--share", share(left))>{seconds}</time> }
    };
    view! {
        {icon(&item.icons)}
        {count.map(|count| view! { <b>{count}</b> })}
        {item.holds.or(item.uses).map(|it| view! { <i style=("--share", share(it))></i> })}
        {item.cooldown.map(waiting)}
        {(!columns.is_empty()).then(|| view! { <span>{item.name}</span> })}
        {columns.into_iter().map(|words| view! { <em>{words}</em> }).collect_view()}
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
        item.effect.map(|effect| format!("Effect: {effect}")),
        item.cooldown.map(|left| format!("Ready in {}", time_left(Some(left.current)))),
        item.holds.map(|it| format!("Holds {} of {}", it.current, it.max)),
        item.uses.map(|it| format!("{} of {} left", it.current, it.max)),
        item.armor.map(|it| format!("Armor level {it}")),
        item.damage.map(|it| format!("Damage up to {it}")),
        item.workmanship.map(|it| format!("Workmanship {}", workmanship(it))),
        amount("Value", item.value),
        amount("Burden", item.burden),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub(crate) fn workmanship(figure: f32) -> String {
    ((figure * 100.0).round() / 100.0).to_string()
}
