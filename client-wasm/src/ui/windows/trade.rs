//! A secure trade with another player.

use leptos::prelude::*;
use portalspace_game::{Command, Destination, Item, ItemCommand, Offer, Panel, TradeView};
use web_sys::MouseEvent;

use crate::{
    app,
    ui::{
        carry,
        poll::watch,
        widgets::{
            cell::{Cell, padded},
            grid::grid,
            sends,
        },
        window::Window,
    },
};

pub(super) const WINDOW: Window = Window::new("trade", "Trade", Panel::Trade, view)
    .size(19.4, 21.0)
    .resizable_from(17.0, 16.0)
    .titled_by(|session| Some(format!("Trade with {}", session.trade()?.name)));

fn view() -> AnyView {
    let accepted = watch(|session| session.trade().is_some_and(|trade| trade.own.accepted));
    let decide = move |event: MouseEvent| match accepted.get_untracked() {
        _ if event.detail() > 1 => {}
        true => app::command(Command::Items(ItemCommand::DeclineTrade)),
        false => app::command(Command::Items(ItemCommand::AcceptTrade)),
    };
    view! {
        <div class="column growing" on:carried=carry::accepts_items(Some(Destination::Trade))>
            {side(
                ["their-offer", "their-accepted"],
                ["You get", "They accept"],
                |trade| trade.theirs,
            )}
            {side(["own-offer", "own-accepted"], ["You give", "You accept"], |trade| trade.own)}
            <div class="footer">
                <button
                    id="trade-reset"
                    data-tip="Empties both sides"
                    on:click=sends(Command::Items(ItemCommand::ResetTrade))
                >
                    "Clear"
                </button>
                <button id="trade-accept" class:primary=move || !accepted.get() on:click=decide>
                    {move || if accepted.get() { "Take back" } else { "Accept" }}
                </button>
            </div>
        </div>
    }
    .into_any()
}

fn side(
    [id, accepted_id]: [&'static str; 2],
    [heading, acceptance]: [&'static str; 2],
    offer: fn(TradeView) -> Offer,
) -> impl IntoView {
    let accepted = watch(move |session| session.trade().is_some_and(|it| offer(it).accepted));
    let items = grid(id, heading, "cells scroll growing", move |session| {
        let items = session.trade().into_iter().flat_map(|it| offer(it).items);
        let cell =
            |item| Cell { drop: None, ..Cell::of(Item { spoken_for: false, ..item }, session) };
        padded(items.map(cell).collect(), 12, None)
    });
    view! {
        <div class="line">
            <h3 class="growing">{heading}</h3>
            <span id=accepted_id class="raised" hidden=move || !accepted.get()>
                {acceptance}
            </span>
        </div>
        {items}
    }
}
