//! The pack: one whole pack or all of them, as squares or as a list, beside the paper doll.

mod doll;

use leptos::prelude::*;
use portalspace_base::Guid;
use portalspace_game::{
    BulkCommand, Command, Control, Destination, Item, ItemCommand, ItemOrder, ItemQuery, Panel,
    Session, grouped,
};
use web_sys::Event;

use crate::{
    app, dom, settings,
    ui::{
        poll::{self, watch, watch_changes},
        widgets::{
            button,
            cell::{Cell, workmanship},
            field,
            grid::{grid, long_grid},
            long_list::Pitch,
            marked,
            search::{ITEM_TIP, column_heads, rewind, search_box},
            toggle,
        },
        window::Window,
    },
};

const SACK: &str = "M9 3h6l-1.5 4h-3zM10.5 7C6.5 9.5 4 13.5 4 17c0 3 3 4 8 4s8-1 8-4c0-3.5-2.5-7.5-6.5-10M9.5 15h5";

/// The main pack's 102 places all show at this size.
pub(super) const WINDOW: Window = Window::new("inventory", "Pack", Panel::Inventory, view)
    .size(45.8, 26.8)
    .resizable_from(40.0, 26.0)
    .built_ahead()
    .on_toolbar(Control::Inventory, SACK);

/// The first is no column, and the rest are those of the list.
const ORDERS: &[(ItemOrder, &str)] = &[
    (ItemOrder::Place, "Unsorted"),
    (ItemOrder::Name, "Name"),
    (ItemOrder::Category, "Kind"),
    (ItemOrder::Strength, "AL/Dmg"),
    (ItemOrder::Workmanship, "Work."),
    (ItemOrder::Value, "Value"),
    (ItemOrder::Burden, "Burden"),
];

/// What the window lists.
#[derive(Clone, Copy)]
struct Listing {
    query: RwSignal<ItemQuery>,
    of_all_packs: Memo<bool>,
    items: ReadSignal<Vec<Guid>>,
}

fn view() -> AnyView {
    let (query, wants_all) = (RwSignal::new(ItemQuery::default()), RwSignal::new(false));
    let of_all_packs = Memo::new(move |_| wants_all.get() || !query.read().search.is_empty());
    let items = watch_changes(move |session| {
        session.find_items(&query.read(), (!of_all_packs.get()).then(|| session.shown_pack()))
    });
    let listing = Listing { query, of_all_packs, items };
    provide_context(listing);
    let as_list = Memo::new(|_| poll::settings().pack_as_list);
    let is_open = watch(|session| session.is_open(Panel::Inventory));
    let needs_appraisals = Memo::new(move |_| {
        as_list.get() || query.with(|it| !it.search.is_empty() || it.order == ItemOrder::Strength)
    });
    // The game stops asking when the window closes.
    let asking = watch(Session::is_appraising);
    Effect::new(move || {
        if needs_appraisals.get() && is_open.get() && !asking.get() {
            app::command(Command::Items(ItemCommand::AppraiseAll));
        }
    });
    let choose_pack = move |event: web_sys::MouseEvent| {
        if dom::around(&event, "[data-item]").is_some() {
            wants_all.set(false);
        }
    };
    let set_search = Callback::new(move |search| query.write().search = search);
    let show_all = Callback::new(move |on| wants_all.set(on));
    let show_list = Callback::new(|on| settings::change(|it| it.pack_as_list = on));
    view! {
        <div class="beside">
            <div id="pack-side" class="column" class:narrow=as_list>
                {doll::view()}
                <div on:click=choose_pack>{grid("packs", "Packs", "packs", pack_tabs)}</div>
            </div>
            <div class="column growing">
                <div class="line compact">
                    {search_box(["pack-search", "Search all packs"], Some(ITEM_TIP), set_search)}
                    {order(query)}
                    {toggle("pack-all", "All packs", of_all_packs.into(), show_all)}
                    {toggle("pack-list", "List", as_list.into(), show_list)}
                </div>
                {move || if as_list.get() { listing.rows() } else { listing.squares() }}
                {marked::footer(true, footer)}
            </div>
        </div>
    }
    .into_any()
}

impl Listing {
    fn squares(self) -> AnyView {
        let places = watch_changes(move |session| {
            let holds = session.item(session.shown_pack()).and_then(|it| it.holds);
            holds.filter(|_| !self.of_all_packs.get()).map_or(0, |it| it.max as usize)
        });
        long_grid(
            ["pack-items", "Contents of the pack"],
            Pitch::CELLS,
            self.items,
            places.into(),
            square,
        )
    }

    fn rows(self) -> AnyView {
        let row = |guid, session: &Session| {
            let cell = square(guid, session);
            Cell { columns: cell.item.as_ref().map(columns).unwrap_or_default(), ..cell }
        };
        view! {
            {column_heads(self.query, &ORDERS[1..])}
            {long_grid(["pack-items", "Contents of the pack"], Pitch::ROWS, self.items, 0.into(), row)}
        }
        .into_any()
    }
}

fn square(guid: Option<Guid>, session: &Session) -> Cell {
    match guid.and_then(|guid| session.item(guid)) {
        Some(item) => Cell::markable(item, session),
        None => Cell::empty(Destination::Into(session.shown_pack())),
    }
}

fn columns(item: &Item) -> Vec<String> {
    vec![
        if item.worn { "Worn" } else { item.category.label() }.into(),
        item.armor.or(item.damage).map(grouped).unwrap_or_default(),
        item.workmanship.map(workmanship).unwrap_or_default(),
        grouped(item.value),
        grouped(item.burden),
    ]
}

fn order(query: RwSignal<ItemQuery>) -> impl IntoView {
    let sort = move |event: Event| {
        if let Some(&(order, _)) = ORDERS.iter().find(|it| it.1 == event_target_value(&event)) {
            query.update(|it| (it.order, it.reversed) = (order, false));
            rewind(&event);
        }
    };
    let option = move |&(order, label): &(ItemOrder, &'static str)| {
        view! { <option prop:selected=move || query.read().order == order>{label}</option> }
    };
    view! {
        <select id="pack-order" aria-label="Sort by" on:change=sort>
            {ORDERS.iter().map(option).collect_view()}
        </select>
    }
}

fn pack_tabs(session: &Session) -> Vec<Cell> {
    let player = session.player();
    let main = session.item(player).map(|item| Item {
        name: "Main pack".into(),
        icons: Default::default(),
        ..item
    });
    let tab = |item: Item| Cell {
        click: item.holds.map(|_| ItemCommand::ShowPack(item.guid)),
        chosen: item.guid == session.shown_pack(),
        ..Cell::of(item, session)
    };
    let (packs, capacity) = session.packs(player);
    let mut tabs: Vec<_> = main.into_iter().chain(packs).map(tab).collect();
    tabs.resize((capacity + 1).max(tabs.len()), Cell::empty(Destination::Into(player)));
    tabs
}

fn footer() -> AnyView {
    let Listing { of_all_packs, items, .. } = expect_context();
    let heading = watch_changes(move |session| {
        let shown = session.item(session.shown_pack()).filter(|_| !of_all_packs.get());
        match shown.and_then(|it| Some((it.holds?, it))) {
            Some((holds, it)) => {
                let name = if it.guid == session.player() { "Main pack".into() } else { it.name };
                (name, format!("{} / {}", holds.current, holds.max))
            }
            None => (
                "All packs".into(),
                match session.appraisals_awaited() {
                    0 => format!("{} found", items.read().len()),
                    left => format!("{} found; examining {left} more…", items.read().len()),
                },
            ),
        }
    });
    let selected = watch(|session| {
        let stack = session.item(session.selection()?.guid()).filter(|it| it.count > 1)?;
        session.price(stack.guid, 1).is_none().then_some((stack.guid, stack.count, stack.count))
    });
    let stack = Memo::new(move |_| selected.get());
    let split = Command::Items(ItemCommand::Split);
    view! {
        <div class="footer">
            <h3 id="pack-name">{move || heading.get().0}</h3>
            <span id="pack-count" class="hint growing">
                {move || heading.get().1}
            </span>
            <div id="stack" class="line compact" hidden=move || stack.read().is_none()>
                <span>"Take"</span>
                {field::amount("stack-amount", "How many a drag or Drop takes", stack)}
                <span id="stack-size">
                    {move || stack.get().map(|it| format!("of {}", grouped(it.1)))}
                </span>
                {button("split".into(), "Split", "Makes a new stack of that many, or else of half", split)}
            </div>
            <button
                id="mark-all"
                data-tip="Marks all that are listed, to be moved, sold or salvaged together.\nCtrl+click marks one, and Shift+click a run."
                on:click=move |_| app::command(Command::Bulk(BulkCommand::Mark(items.get_untracked())))
            >
                "Mark all"
            </button>
        </div>
    }
    .into_any()
}
