//! The paper doll, and the burden and coins under it.

use leptos::prelude::*;
use portalspace_game::{Command, Destination, Load, Session, WornSlot, grouped};
use web_sys::MouseEvent;

use crate::{
    app, dom,
    json::name_of,
    ui::{
        carry::{self, Thing},
        poll::watch,
        widgets::{bar, cell::Cell, grid::grid},
    },
};

const FIGURE: &str = "M50 1a9 9 0 1 0 .01 0zM45 19h10v2l15 4 9 22 4 22-7 2-7-22-4-11-1 24 1 26-2 24 5 6H54l-1-30-3-18-3 18-1 30H32l5-6-2-24 1-26-1-24-4 11-7 22-7-2 4-22 9-22 15-4z";

pub(super) fn view() -> AnyView {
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
    }
    .into_any()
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
