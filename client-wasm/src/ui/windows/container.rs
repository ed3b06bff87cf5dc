//! The open chest, corpse or hook, and the packs inside it.

use leptos::prelude::*;
use portalspace_game::{Command, Destination, Item, ItemCommand, ItemQuery, Panel, Session};

use crate::ui::{
    carry, device,
    poll::{watch, watch_changes},
    widgets::{
        cell::Cell,
        grid::{grid, long_grid},
        long_list::Pitch,
        marked, sends,
    },
    window::Window,
};

pub(super) const WINDOW: Window = Window::new("container", "Container", Panel::Container, view)
    .size(21.0, 16.4)
    .resizable_from(18.0, 10.0)
    .near(0.7, 0.4)
    .titled_by(|session| Some(session.container()?.0.name().into()));

/// Empty cells make up at least this many.
const LEAST_CELLS: usize = 24;

fn is_hook(session: &Session) -> bool {
    session.container().is_some_and(|(it, _)| it.is_hook())
}

fn view() -> AnyView {
    let items = watch_changes(|session| {
        let Some(shown) = session.shown_container() else { return Vec::new() };
        let packs = session.packs(shown).0.into_iter().map(|pack| pack.guid);
        packs.chain(session.find_items(&ItemQuery::default(), Some(shown))).collect()
    });
    let places = watch_changes(move |session| match is_hook(session) {
        true => 1,
        false => LEAST_CELLS.max(items.read().len() + 1),
    });
    let cell = |guid: Option<_>, session: &Session| match guid.and_then(|it| session.item(it)) {
        Some(item) => Cell::markable(item, session),
        None => Cell { drop: session.shown_container().map(Destination::Into), ..Cell::default() },
    };
    // A hook has one cell, which is too little to aim at.
    let hook = watch(|session| session.shown_container().filter(|_| is_hook(session)));
    let hang =
        move |event| carry::accepts_items(hook.get_untracked().map(Destination::Into))(event);
    view! {
        <div class="contents" on:carried=hang>
            {grid("container-packs", "Packs inside", "packs", pack_tabs)}
            {long_grid(["container-items", "Contents"], Pitch::CELLS, items, places.into(), cell)}
            {marked::footer(false, footer)}
        </div>
    }
    .into_any()
}

/// The container itself, and each pack in it. With no pack, there are no tabs.
fn pack_tabs(session: &Session) -> Vec<Cell> {
    let Some(whole) = session.container().and_then(|(it, _)| session.item(it.guid())) else {
        return Vec::new();
    };
    let mut packs = session.packs(whole.guid).0;
    packs.retain(|pack| pack.holds.is_some());
    let tab = |item: Item| Cell {
        click: Some(ItemCommand::ShowPack(item.guid)),
        chosen: Some(item.guid) == session.shown_container(),
        ..Cell::of(item, session)
    };
    (!packs.is_empty()).then_some(whole).into_iter().chain(packs).map(tab).collect()
}

fn footer() -> AnyView {
    let is_empty =
        watch_changes(|it| it.container().is_none_or(|(_, mut items)| items.next().is_none()));
    let is_hook = watch(is_hook);
    let hint = move || match is_hook.get() && is_empty.get() {
        true => "Drag here to hang up.",
        false => device::words([
            "Double-click to take.",
            "Double-tap to take.",
            "Press A twice to take.",
        ]),
    };
    view! {
        <div class="footer">
            <p class="hint growing">{hint}</p>
            <button
                id="take-all"
                class="primary"
                disabled=is_empty
                on:click=sends(Command::Items(ItemCommand::TakeAll))
            >
                "Take all"
            </button>
        </div>
    }
    .into_any()
}
