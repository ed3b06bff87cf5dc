//! The open chest, corpse or hook.

use leptos::prelude::*;
use portalspace_game::{Command, Destination, ItemCommand, Panel, Session};

use crate::ui::{
    poll::watch,
    widgets::{
        cell::{Cell, grid, padded},
        sends,
    },
    window::Window,
};

pub(super) const WINDOW: Window = Window::new("container", "Container", Panel::Container, view)
    .size(19.4, 14.4)
    .resizable_from(17.0, 9.0)
    .near(0.7, 0.4)
    .titled_by(|session| Some(session.container()?.0.name().into()));

fn is_hook(session: &Session) -> bool {
    session.container().is_some_and(|(it, _)| it.is_hook())
}

fn view() -> AnyView {
    let is_empty = watch(|it| it.container().is_none_or(|(_, mut items)| items.next().is_none()));
    let items = grid("container-items", "Contents", "cells scroll growing", |session| {
        let Some(it) = session.container().and_then(|(it, _)| session.contents(it.guid())) else {
            return Vec::new();
        };
        let cells = it.packs.into_iter().chain(it.items).map(|item| Cell::of(item, session));
        let mut cells = padded(cells.collect(), 18, Some(Destination::Into(it.guid)));
        if is_hook(session) {
            cells.truncate(1);
        }
        cells
    });
    let is_hook = watch(is_hook);
    let hint = move || match is_hook.get() && is_empty.get() {
        true => "Drag here to hang up.",
        false => "Double-click to take.",
    };
    view! {
        {items}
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
