//! The quick bar. Its second row shows while it holds something, or an item is being carried.

use std::ops::Range;

use leptos::prelude::*;
use portalspace_game::{Control, Destination, ItemCommand};

use crate::ui::{
    carry::{self, Thing},
    widgets::{cell::Cell, grid::grid, short_key_of},
    window::Window,
};

const ROW: usize = Control::SHORTCUTS.len() / 2;

pub(super) const WINDOW: Window =
    Window::fixture("quick-bar", "Quick bar", || row("shortcuts", 0..ROW))
        .size(24.0, 3.2)
        .near(0.5, 1.0);

pub(super) const SECOND_ROW: Window =
    Window::fixture("quick-bar-2", "Second quick bar", || row("more-shortcuts", ROW..2 * ROW))
        .size(24.0, 3.2)
        .near(0.5, 0.8)
        .shown_while(|session| {
            matches!(carry::carried(), Some(Thing::Item(item)) if session.is_carried(item))
                || session.shortcuts()[ROW..].iter().any(Option::is_some)
        });

fn row(id: &'static str, places: Range<usize>) -> AnyView {
    grid(id, "Shortcuts", "panel shortcuts", move |session| {
        let mut items = session.shortcuts();
        let cell = |index: usize| Cell {
            click: items[index].as_ref().map(|_| ItemCommand::UseShortcut(index)),
            taken_off: Some(ItemCommand::ClearShortcut(index)),
            item: items[index].take(),
            key: Control::SHORTCUTS.get(index).and_then(|&control| short_key_of(control)),
            ..Cell::empty(Destination::Shortcut(index))
        };
        places.clone().map(cell).collect()
    })
}
