//! The pack, with the paper doll.

use leptos::prelude::*;
use portalspace_game::{
    Command, Control, Destination, Item, ItemCommand, Load, Panel, Session, WornSlot, grouped,
};
use web_sys::MouseEvent;

use crate::{
    app, dom,
    json::name_of,
    ui::{
        carry::{self, Thing},
        poll::watch,
        widgets::{
            bar,
            cell::{Cell, grid},
            field, sends,
        },
        window::Window,
    },
};

const SACK: &str = "M9 3h6l-1.5 4h-3zM10.5 7C6.5 9.5 4 13.5 4 17c0 3 3 4 8 4s8-1 8-4c0-3.5-2.5-7.5-6.5-10M9.5 15h5";
const FIGURE: &str = "M50 1a9 9 0 1 0 .01 0zM45 19h10v2l15 4 9 22 4 22-7 2-7-22-4-11-1 24 1 26-2 24 5 6H54l-1-30-3-18-3 18-1 30H32l5-6-2-24 1-26-1-24-4 11-7 22-7-2 4-22 9-22 15-4z";

pub(super) const WINDOW: Window = Window::new("inventory", "Pack", Panel::Inventory, view)
    .size(36.6, 23.4)
    .resizable_from(34.0, 23.4)
    .on_toolbar(Control::Inventory, SACK);

fn view() -> AnyView {
    view! { <div class="beside">{doll()}{pack()}</div> }.into_any()
}

fn doll() -> impl IntoView {
    let (load, inviting) =
        (watch(|session| Some(session.load())), watch(Session::is_targeting_self));
    let slots = grid("slots", "Worn and wielded", "slots", |session| {
        let cell = |&slot: &WornSlot| Cell {
            drop: Some(Destination::Slot(slot)),
            caption: slot.label(),
            area: Some(name_of(&slot)),
            inviting: matches!(carry::carried(), Some(Thing::Item(it)) if session.fits(it, slot)),
            ..session.worn(slot).map(|item| Cell::of(item, session)).unwrap_or_default()
        };
        WornSlot::ALL.iter().map(cell).collect()
    });
    // The doll stands for the player, to a tool that can be used on them.
    let treat = move |event: MouseEvent| {
        if inviting.get_untracked() && dom::around(&event, "[data-item]").is_none() {
            app::command(Command::Select(
                app::read(|app| app.session().map(Session::player)).flatten(),
            ));
        }
    };
    view! {
        <div class="column">
            <div
                id="doll"
                class:inviting=inviting
                on:click=treat
                on:carried=carry::accepts_items(Some(Destination::Body))
            >
                <svg viewBox="0 0 100 120" aria-hidden="true">
                    <path d=FIGURE />
                </svg>
                {slots}
            </div>
            {move || load.get().map(burden)}
        </div>
    }
}

fn burden(Load { burden, share, coins }: Load) -> impl IntoView {
    let tip = format!(
        "{} burden. Over 100% you slow down, and at 300% you can carry no more.",
        grouped(burden)
    );
    let colour = if share > 1.0 { "health" } else { "stamina" };
    view! {
        <div class="line">
            <div id="burden" class="growing" data-tip=tip>
                {bar(colour, share, format!("Burden {:.0}%", (share * 100.0).floor()))}
            </div>
            <p id="coins" class="money coins" data-tip="Coins">
                {grouped(coins)}
            </p>
        </div>
    }
}

fn pack() -> impl IntoView {
    let heading = watch(|session| {
        let shown = session.item(session.shown_pack())?;
        let holds = shown.holds?;
        let name = if shown.guid == session.player() { "Main pack".into() } else { shown.name };
        Some((name, format!("{} / {}", holds.current, holds.max)))
    });
    let items = grid("pack-items", "Contents of the pack", "cells scroll growing", |session| {
        let Some(shown) = session.contents(session.shown_pack()) else { return Vec::new() };
        let mut cells: Vec<_> = shown.items.into_iter().map(|it| Cell::of(it, session)).collect();
        cells.resize(shown.capacity.max(cells.len()), Cell::empty(Destination::Into(shown.guid)));
        cells
    });
    view! {
        <div class="column growing">
            {grid("packs", "Packs", "packs", pack_tabs)} <div class="line">
                <h3 id="pack-name" class="growing">
                    {move || heading.get().map(|(name, _)| name)}
                </h3>
                <span id="pack-count" class="hint">
                    {move || heading.get().map(|(_, count)| count)}
                </span>
            </div> {items} {stack()}
        </div>
    }
}

fn pack_tabs(session: &Session) -> Vec<Cell> {
    let Some(own) = session.contents(session.player()) else { return Vec::new() };
    let main = session.item(own.guid).map(|item| Item {
        name: "Main pack".into(),
        icons: Default::default(),
        ..item
    });
    let tab = |item: Item| Cell {
        click: item.holds.map(|_| ItemCommand::ShowPack(item.guid)),
        chosen: item.guid == session.shown_pack(),
        ..Cell::of(item, session)
    };
    let mut tabs: Vec<_> = main.into_iter().chain(own.packs).map(tab).collect();
    tabs.resize((own.pack_capacity + 1).max(tabs.len()), Cell::empty(Destination::Into(own.guid)));
    tabs
}

fn stack() -> impl IntoView {
    let selected = watch(|session| {
        let stack = session.item(session.selection()?.guid()).filter(|it| it.count > 1)?;
        session.price(stack.guid, 1).is_none().then_some((stack.guid, stack.count, stack.count))
    });
    let stack = Memo::new(move |_| selected.get());
    view! {
        <div class="footer">
            <p id="pack-hint" class="hint" hidden=move || stack.read().is_some()>
                "Drag to move; right-click for more."
            </p>
            <div id="stack" class="line compact growing" hidden=move || stack.read().is_none()>
                <span>"Take"</span>
                {field::amount("stack-amount", "How many a drag or Drop takes", stack)}
                <span id="stack-size" class="growing">
                    {move || stack.get().map(|it| format!("of {}", grouped(it.1)))}
                </span>
                <button
                    id="split"
                    data-tip="Makes a new stack of that many, or else of half"
                    on:click=sends(Command::Items(ItemCommand::Split))
                >
                    "Split"
                </button>
            </div>
        </div>
    }
}
