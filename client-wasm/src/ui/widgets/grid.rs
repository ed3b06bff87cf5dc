//! Grids of cells. A grid hears the events of all its cells, which are then cheap to make.

use std::sync::Arc;

use leptos::prelude::*;
use portalspace_base::Guid;
use portalspace_game::{BulkCommand, Command, ItemCommand, Session};
use web_sys::{Event, KeyboardEvent, MouseEvent, PointerEvent};

use super::{
    cell::Cell,
    long_list::{Pitch, keyed, long_list},
};
use crate::{
    app, clicks, dom,
    ui::{
        carry,
        device::{self, Device},
        pace::paced,
        poll::watch_changes,
    },
};

/// The place of the first cell that is in the page, and those cells.
type Shown = Signal<(usize, Vec<Cell>)>;

/// `class` lays the cells out: `cells` for squares, or `rows`.
pub(crate) fn grid(
    id: &'static str,
    label: &'static str,
    class: &'static str,
    read: impl Fn(&Session) -> Vec<Cell> + 'static,
) -> AnyView {
    short_grid([id, label, class], Box::new(read))
}

type Reader = Box<dyn Fn(&Session) -> Vec<Cell>>;

fn short_grid([id, label, class]: [&'static str; 3], read: Reader) -> AnyView {
    let shown: Shown = watch_changes(move |session| (0, read(session))).into();
    let all = Signal::derive(move || {
        shown.read().1.iter().filter_map(|cell| Some(cell.item.as_ref()?.guid)).collect()
    });
    let grid = view! {
        <div id=id class=class role="group" aria-label=label data-list>
            {cells(shown)}
        </div>
    };
    listening(shown, all, grid.into_any())
}

/// Any number of `items`, and after them empty cells up to `places`.
pub(crate) fn long_grid(
    names: [&'static str; 2],
    pitch: Pitch,
    items: ReadSignal<Vec<Guid>>,
    places: Signal<usize>,
    cell: fn(Option<Guid>, &Session) -> Cell,
) -> AnyView {
    let count = Memo::new(move |_| items.read().len().max(places.get()));
    let shown = RwSignal::new((0, Vec::new()));
    let list = long_list(names, pitch, count, &|in_view| {
        let read = watch_changes(move |session| {
            let items = items.read();
            let cells = in_view.get().map(|place| cell(items.get(place).copied(), session));
            (in_view.get().start, cells.collect())
        });
        Effect::new(move || shown.set(read.get()));
        cells(shown.into())
    });
    listening(shown.into(), items.into(), list)
}

fn cells(shown: Shown) -> AnyView {
    let places = Memo::new(move |_| shown.with(|(first, cells)| *first..first + cells.len()));
    keyed(
        places,
        Arc::new(move |place| paced(move || cell_at(shown, place), move |it| it.view(place))),
    )
}

fn cell_at(shown: Shown, place: usize) -> Option<Cell> {
    shown.with(|(first, cells)| cells.get(place.checked_sub(*first)?).cloned())
}

/// `all` is every item of the grid, in view or not.
fn listening(shown: Shown, all: Signal<Vec<Guid>>, grid: AnyView) -> AnyView {
    let cell_of = move |event: &Event| {
        let place = dom::around(event, "[data-place]")?.get_attribute("data-place")?;
        untrack(|| cell_at(shown, place.parse().ok()?))
    };
    // Where a run of marks starts.
    let anchor = StoredValue::new(Guid::NONE);
    let press = move |event: MouseEvent| {
        let Some(Cell { item: Some(item), click, marked, .. }) = cell_of(&event) else { return };
        let (guid, from) = (item.guid, anchor.get_value());
        anchor.set_value(guid);
        app::command(match (click, marked) {
            // The second half of a double-click would take the next item off a list.
            (Some(ItemCommand::Withdraw(_)), _) if event.detail() > 1 => return,
            (Some(click), _) => Command::Items(click),
            (None, Some(_)) if event.shift_key() => {
                Command::Bulk(BulkCommand::Mark(run(&all.read_untracked(), from, guid)))
            }
            (None, Some(marked)) if event.ctrl_key() || event.meta_key() || is_marking() => {
                Command::Bulk(match marked {
                    true => BulkCommand::Unmark(guid),
                    false => BulkCommand::Mark(vec![guid]),
                })
            }
            (None, _) if clicks::is_double(&event, guid.0) => Command::Activate(guid),
            (None, _) => Command::Select(Some(guid)),
        });
    };
    let keys = move |event: KeyboardEvent| match cell_of(&event) {
        Some(Cell { item: Some(item), click: None, .. }) if event.key() == "Enter" => {
            event.prevent_default();
            if !event.repeat() {
                app::command(Command::Activate(item.guid));
            }
        }
        cell => carry::cuts(cell.and_then(|it| it.cargo()))(event),
    };
    let menu = move |event: MouseEvent| {
        if let Some(item) = cell_of(&event).and_then(|cell| cell.item) {
            app::command(Command::OpenMenu(item.guid, dom::place(&event)));
        }
    };
    let lift = move |event: PointerEvent| {
        carry::drags(cell_of(&event).and_then(|cell| cell.cargo()))(event)
    };
    let take =
        move |event: Event| carry::accepts_items(cell_of(&event).and_then(|cell| cell.drop))(event);
    view! {
        <div
            class="contents"
            on:click=press
            on:keydown=keys
            on:contextmenu=menu
            on:pointerdown=lift
            on:carried=take
        >
            {grid}
        </div>
    }
    .into_any()
}

/// With no Ctrl key, the menu makes the first mark, and each tap after it makes another.
fn is_marking() -> bool {
    untrack(device::in_hand) != Device::Mouse
        && app::read(|app| app.session().is_some_and(|it| !it.marked().is_empty())) == Some(true)
}

/// The items from one to another, or the second alone if the first is not there.
fn run(all: &[Guid], from: Guid, to: Guid) -> Vec<Guid> {
    match [from, to].map(|end| all.iter().position(|&it| it == end)) {
        [Some(from), Some(to)] => all[from.min(to)..=from.max(to)].to_vec(),
        _ => vec![to],
    }
}
