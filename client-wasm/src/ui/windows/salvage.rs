//! What is listed to be salvaged.

use leptos::prelude::*;
use portalspace_game::{Command, Destination, ItemCommand, Panel};

use crate::ui::{
    carry,
    poll::watch,
    widgets::{
        cell::{Cell, padded},
        grid::grid,
        sends,
    },
    window::Window,
};

pub(super) const WINDOW: Window = Window::new("salvage", "Salvage", Panel::Salvage, view)
    .size(19.4, 14.4)
    .resizable_from(19.0, 9.0);

fn view() -> AnyView {
    let is_empty = watch(|session| session.salvage().is_none_or(|items| items.is_empty()));
    let items = grid("salvage-items", "To salvage", "cells scroll growing", |session| {
        padded(session.salvage().into_iter().flatten().map(Cell::listed).collect(), 18, None)
    });
    view! {
        <div class="column growing" on:carried=carry::accepts_items(Some(Destination::Salvage))>
            {items}
            <div class="footer">
                <p class="hint growing">"Drag here to break up."</p>
                <button
                    id="salvage-all"
                    class="primary"
                    disabled=is_empty
                    on:click=sends(Command::Items(ItemCommand::Salvage))
                >
                    "Salvage"
                </button>
            </div>
        </div>
    }
    .into_any()
}
