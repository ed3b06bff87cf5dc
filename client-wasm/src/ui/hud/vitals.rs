//! The player's name, health, stamina and mana. A click on them is a click on the player.

use leptos::prelude::*;
use portalspace_game::{Command, Session};

use crate::{
    app,
    ui::{poll::watch, widgets::gauge, window::Window},
};

pub(super) const WINDOW: Window =
    Window::fixture("vitals", "Vitals", view).size(15.0, 7.2).near(0.0, 0.0);

/// A name of more letters than this is set smaller, so that all of it shows.
const LONG_NAME: usize = 20;

fn view() -> AnyView {
    let name =
        watch(|it| it.object(it.player()).map(|it| it.name().to_owned()).unwrap_or_default());
    let (gauges, inviting) = (watch(Session::gauges), watch(Session::is_targeting_self));
    let select = |_| {
        app::command(Command::Select(app::read(|app| app.session().map(Session::player)).flatten()))
    };
    let bar = move |index: usize, id, label| {
        view! { <div id=id>{move || gauge(id, label, gauges.get()[index])}</div> }
    };
    view! {
        <div class="panel" class:inviting=inviting on:click=select>
            <button
                id="player-name"
                class="name"
                data-grip
                class:long=move || { name.read().len() > LONG_NAME }
            >
                {name}
            </button>
            {bar(0, "health", "Health ")}
            {bar(1, "stamina", "Stamina ")}
            {bar(2, "mana", "Mana ")}
        </div>
    }
    .into_any()
}
