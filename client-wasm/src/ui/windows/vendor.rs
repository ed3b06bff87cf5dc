//! A vendor's shop: the goods, the basket, and what is listed for sale.

use leptos::prelude::*;
use portalspace_base::Guid;
use portalspace_game::{
    Category, Command, Destination, ItemCommand, ItemOrder, ItemQuery, Panel, Priced, Session,
    Shop, grouped,
};
use web_sys::Event;

use crate::{
    app,
    ui::{
        carry::{self, Thing},
        device,
        poll::{watch, watch_changes},
        widgets::{
            button,
            cell::{Cell, padded},
            field,
            grid::{grid, long_grid},
            long_list::Pitch,
            search::{column_heads, rewind, search_box},
            sends,
        },
        window::Window,
    },
};

pub(super) const WINDOW: Window = Window::new("vendor", "Shop", Panel::Vendor, view)
    .size(34.0, 26.5)
    .resizable_from(33.0, 20.0)
    .built_ahead()
    .titled_by(|session| Some(session.object(session.vendor()?)?.name().into()));

const COLUMNS: &[(ItemOrder, &str)] = &[(ItemOrder::Name, "Name"), (ItemOrder::Value, "Price")];

fn view() -> AnyView {
    let (vendor, till) = (watch(Session::vendor), watch_changes(Session::till));
    // A search that suited one shop would hide the goods of the next.
    let visits = Memo::new(move |before: Option<&(u32, Option<Guid>)>| {
        let (count, last) = before.copied().unwrap_or_default();
        (count + u32::from(last.is_some()), vendor.get())
    });
    let shops_left = Memo::new(move |_| visits.get().0);
    let shelves = move || {
        shops_left.track();
        shelves(till)
    };
    view! {
        <div class="beside" on:carried=carry::accepts_items(Some(Destination::Vendor))>
            <div class="column growing">{shelves}</div>
            <div id="till" class="column">{basket(till)}{selling(till)}</div>
        </div>
    }
    .into_any()
}

fn shelves(till: ReadSignal<Option<Shop>>) -> AnyView {
    let query = RwSignal::new(ItemQuery::default());
    let goods = watch_changes(move |session| session.find_goods(&query.read()));
    let categories = watch_changes(Session::shop_categories);
    let row = |guid: Option<Guid>, session: &Session| match guid.and_then(|it| session.good(it)) {
        Some(Priced { item, price, .. }) => {
            Cell { columns: vec![grouped(price)], drop: None, ..Cell::of(item, session) }
        }
        None => Cell::default(),
    };
    let choose = move |event: Event| {
        let label = event_target_value(&event);
        query.write().category = Category::ALL.iter().copied().find(|it| it.label() == label);
        rewind(&event);
    };
    let option = move |it: Category| {
        view! { <option prop:selected=query.read_untracked().category == Some(it)>{it.label()}</option> }
    };
    let funds = move || {
        till.read().as_ref().map(|shop| {
            let currency = shop.currency.clone().unwrap_or("Coins".into());
            view! {
                <span id="currency">{currency}</span>
                " "
                <span id="funds" class="money">
                    {grouped(shop.funds)}
                </span>
            }
        })
    };
    let set_search = Callback::new(move |search| query.write().search = search);
    view! {
        <div class="line compact">
            {search_box(["goods-search", "Search the goods"], None, set_search)}
            <select id="goods-category" aria-label="Kind of goods" on:change=choose>
                <option>"Everything"</option>
                {move || categories.get().into_iter().map(option).collect_view()}
            </select>
        </div>
        {column_heads(query, COLUMNS)}
        {long_grid(["goods", "Goods for sale"], Pitch::ROWS, goods, 0.into(), row)}
        <div class="footer">
            <p class="hint growing">{funds}</p>
            {order()}
        </div>
    }
    .into_any()
}

/// The amount of the selected good, and the buttons that buy it or put it in the basket.
fn order() -> impl IntoView {
    let read = |session: &Session| {
        let item = session.selection()?.guid();
        Some((item, session.amount_of(item).unwrap_or(1)))
    };
    let price =
        watch(move |session| read(session).and_then(|(item, amount)| session.price(item, amount)));
    let chosen = watch_changes(|session| {
        let Priced { item, stock, .. } = session.good(session.selection()?.guid())?;
        Some((item.guid, 1, stock.and_then(|it| it.try_into().ok()).unwrap_or(u16::MAX)))
    });
    let send = move |command: fn(Guid, u16) -> ItemCommand| {
        move |_| {
            if let Some((item, amount)) = app::read(|app| read(app.session()?)).flatten() {
                app::command(Command::Items(command(item, amount)));
            }
        }
    };
    view! {
        {field::amount("buy-amount", "How many to buy", Memo::new(move |_| chosen.get()))}
        <button
            id="to-basket"
            data-tip="Puts them in the basket, as a double-click does"
            disabled=move || price.get().is_none()
            on:click=send(|item, amount| ItemCommand::AddToBasket { item, amount })
        >
            "Add"
        </button>
        <button
            id="buy"
            disabled=move || price.get().is_none()
            on:click=send(|item, amount| ItemCommand::Buy { item, amount })
        >
            {move || {
                price.get().map_or("Buy".into(), |price| format!("Buy for {}", grouped(price)))
            }}
        </button>
    }
}

fn basket(till: ReadSignal<Option<Shop>>) -> impl IntoView {
    let lines = grid("basket", "Basket", "rows scroll growing", move |_| {
        let line = |Priced { item, price, .. }| Cell {
            columns: vec![grouped(price)],
            ..Cell::listed(item)
        };
        till.get().into_iter().flat_map(|shop| shop.basket).map(line).collect()
    });
    // The price, the burden, and whether the player can pay.
    let sums = Memo::new(move |_| {
        let till = till.read();
        let Shop { basket, funds, .. } = till.as_ref()?;
        let burden: u64 = basket.iter().map(|it| u64::from(it.item.burden)).sum();
        (!basket.is_empty()).then(|| (total(basket), burden, total(basket) <= u64::from(*funds)))
    });
    let share = watch(move |session| Some(session.load_with(sums.get()?.1)));
    let add = carry::accepts(|thing| {
        let Thing::Item(item) = thing else { return None };
        let amount = app::read(|app| {
            let session = app.session()?;
            session.good(item).map(|_| session.amount_of(item).unwrap_or(1))
        })??;
        Some(Command::Items(ItemCommand::AddToBasket { item, amount }))
    });
    let weight = move || match sums.get().zip(share.get()) {
        Some(((_, burden, _), share)) => {
            format!("Burden +{}, to {:.0}%", grouped(burden), share * 100.0)
        }
        None => device::words([
            "Double-click goods to add.",
            "Double-tap goods to add.",
            "Press A twice to add goods.",
        ])
        .into(),
    };
    let restock = "Adds the spell components that you are short of, as /fillcomps does.\nThe spellbook has the amounts.";
    view! {
        <div class="line compact">
            <h3 class="growing">"Basket"</h3>
            {button("fill-components".into(), "Restock", restock, Command::Items(ItemCommand::FillComponents))}
            {button("empty-basket".into(), "Empty", "", Command::Items(ItemCommand::EmptyBasket))}
        </div>
        <div class="column growing" on:carried=add>{lines}</div>
        <p id="basket-burden" class="hint" class:lowered=move || { share.get() > Some(1.0) }>
            {weight}
        </p>
        <button
            id="buy-basket"
            class="primary compact"
            disabled=move || sums.get().is_none()
            aria-disabled=move || sums.get().map(|(.., affordable)| (!affordable).to_string())
            on:click=sends(Command::Items(ItemCommand::BuyBasket))
        >
            {move || sums.get().map_or("Buy all".into(), |it| format!("Buy all for {}", grouped(it.0)))}
        </button>
    }
}

fn selling(till: ReadSignal<Option<Shop>>) -> impl IntoView {
    let listed =
        Memo::new(move |_| till.read().as_ref().map(|it| it.selling.clone()).unwrap_or_default());
    let cells = grid("selling", "To sell", "cells scroll strip", move |_| {
        padded(listed.get().into_iter().map(|it| Cell::listed(it.item)).collect(), 4, None)
    });
    view! {
        <h3>
            {move || match listed.read().len() {
                0 => "Drag here to sell".into(),
                count => format!("{count} to sell"),
            }}
        </h3>
        {cells}
        <button
            id="sell"
            class="compact"
            disabled=move || listed.read().is_empty()
            on:click=sends(Command::Items(ItemCommand::Sell))
        >
            {move || match total(&listed.read()) {
                0 => "Sell".into(),
                total => format!("Sell for {} coins", grouped(total)),
            }}
        </button>
    }
}

fn total(lines: &[Priced]) -> u64 {
    lines.iter().map(|it| u64::from(it.price)).sum()
}
