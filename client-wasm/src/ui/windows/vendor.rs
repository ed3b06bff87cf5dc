//! A vendor's shop.

use leptos::prelude::*;
use portalspace_game::{Command, Destination, ItemCommand, Panel, Priced, Session, grouped};

use crate::{
    app,
    ui::{
        carry,
        poll::watch,
        widgets::{
            cell::{Cell, grid, padded},
            field, sends,
        },
        window::Window,
    },
};

pub(super) const WINDOW: Window = Window::new("vendor", "Shop", Panel::Vendor, view)
    .size(22.4, 26.5)
    .resizable_from(21.0, 17.0)
    .titled_by(|session| Some(session.shop()?.name));

fn view() -> AnyView {
    let shop = watch(Session::shop);
    let goods = grid("goods", "Goods for sale", "rows scroll growing", move |session| {
        let row = |Priced { item, price, .. }| Cell {
            price: Some(grouped(price)),
            drop: None,
            ..Cell::of(item, session)
        };
        shop.get().into_iter().flat_map(|shop| shop.goods).map(row).collect()
    });
    let listed =
        Memo::new(move |_| shop.read().as_ref().map(|it| it.selling.clone()).unwrap_or_default());
    let selling = grid("selling", "To sell", "cells scroll strip", move |_| {
        padded(listed.get().into_iter().map(|it| Cell::listed(it.item)).collect(), 7, None)
    });
    let funds = move || {
        shop.read().as_ref().map(|shop| {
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
    let chosen = watch(|session| session.selection().map(|it| it.guid()));
    let good = Memo::new(move |_| {
        let shop = shop.read();
        let good = shop.as_ref()?.goods.iter().find(|it| Some(it.item.guid) == chosen.get())?;
        Some((good.item.guid, 1, good.stock.and_then(|it| it.try_into().ok()).unwrap_or(u16::MAX)))
    });
    let total = move || listed.read().iter().fold(0, |sum: u32, it| sum.saturating_add(it.price));
    view! {
        <div class="column growing" on:carried=carry::accepts_items(Some(Destination::Vendor))>
            {goods}
            <div class="footer">
                <p class="hint growing">{funds}</p>
                {field::amount("buy-amount", "How many to buy", good)}
                {buy()}
            </div>
            {selling}
            <div class="footer">
                <p class="hint growing">
                    {move || match listed.read().len() {
                        0 => "Drag here to sell.".into(),
                        count => format!("{count} to sell."),
                    }}
                </p>
                <button
                    id="sell"
                    disabled=move || total() == 0
                    on:click=sends(Command::Items(ItemCommand::Sell))
                >
                    {move || match total() {
                        0 => "Sell".into(),
                        total => format!("Sell for {} coins", grouped(total)),
                    }}
                </button>
            </div>
        </div>
    }
    .into_any()
}

fn buy() -> impl IntoView {
    let order = |session: &Session| {
        let item = session.selection()?.guid();
        Some((item, session.amount_of(item).unwrap_or(1)))
    };
    let price =
        watch(move |session| order(session).and_then(|(item, amount)| session.price(item, amount)));
    let buy = move |_| {
        if let Some((item, amount)) = app::read(|app| order(app.session()?)).flatten() {
            app::command(Command::Items(ItemCommand::Buy { item, amount }));
        }
    };
    view! {
        <button id="buy" class="primary" disabled=move || price.get().is_none() on:click=buy>
            {move || {
                price.get().map_or("Buy".into(), |price| format!("Buy for {}", grouped(price)))
            }}
        </button>
    }
}
