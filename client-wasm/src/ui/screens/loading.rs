//! Waiting: for the relay, the server, the next attempt to log in, or the far side of a portal.

use leptos::prelude::*;
use portalspace_game::{Command, Game, PatchProgress, Phase, Session};
use web_sys::MouseEvent;

use super::shell::logo;
use crate::{
    app::{self, App},
    dom,
    ui::{
        poll::watch_app,
        widgets::{bar, file_size, sends},
    },
};

pub(super) fn view() -> AnyView {
    let step = watch_app(progress);
    let read = watch_app(amount);
    // Nothing comes or goes between one attempt and the next, so that Cancel stays under the pointer.
    let is_usual = watch_app(|app| app.reconnection.is_none());
    let heading = move || if is_usual.get() { "Portalspace" } else { "Reconnecting" };
    let cause =
        watch_app(|app| app.failure.as_ref().map(|it| it.cause.clone()).unwrap_or_default());
    let is_connecting = watch_app(|app| {
        (app.connection.is_some() || app.reconnection.is_some()) && app.session().is_none()
    });
    let is_in_portal_space = watch_app(|app| app.session().is_some());
    // The second half of a double-click on Play or on a character may land here.
    let cancel = |event: MouseEvent| {
        if event.detail() <= 1 {
            app::change(App::cancel);
        }
    };
    let hurry = |_| {
        app::change(|app| {
            if let Some(reconnection) = &mut app.reconnection {
                reconnection.hurry();
            }
        })
    };
    view! {
        <main id="screens">
            <div id="loading" class="waiting">
                {logo()}
                <h1>{heading}</h1>
                <div id="progress">{move || bar("mana", step.get().0, read.get())}</div>
                <p id="loading-step" role="status">
                    {move || step.get().1}
                </p>
                <p id="loading-cause" class="hint" style:min-height="3lh" hidden=is_usual>{cause}</p>
                <div class="row">
                    <button id="loading-retry" hidden=is_usual disabled=move || cause.read().is_empty() on:click=hurry>
                        "Try now"
                    </button>
                    <button id="loading-cancel" hidden=move || !is_connecting.get() on:click=cancel>
                        "Cancel"
                    </button>
                    <button
                        id="loading-log-off"
                        hidden=move || !is_in_portal_space.get()
                        on:click=sends(Command::LogOff)
                    >
                        "Log off"
                    </button>
                </div>
            </div>
        </main>
    }
    .into_any()
}

/// The bar's caption.
fn amount(app: &App) -> String {
    if let Some(seconds) = app.reconnection.as_ref().and_then(|it| it.seconds_left(dom::calendar()))
    {
        return format!("Next try in {seconds} s");
    }
    let read = app.data.as_ref().map_or(0, |data| data.bytes_read);
    match (app.game().and_then(Game::patch_progress), app.game().map_or(0, Game::cells_awaited)) {
        (Some(PatchProgress { records, total_records, total_bytes, .. }), _) => {
            format!("{records} of {total_records} records, {} in all", file_size(total_bytes))
        }
        (None, left @ 1..) => format!("{left} to go"),
        _ if read > 0 => format!("{} read", file_size(read)),
        _ => String::new(),
    }
}

fn progress(app: &App) -> (f32, &'static str) {
    if let Some(patch) = app.game().and_then(Game::patch_progress) {
        // ACE paces a patch by its records, whatever their sizes.
        let share = patch.records as f32 / patch.total_records.max(1) as f32;
        return (share, "Downloading the server's patch…");
    }
    let opened = app.data.as_ref().is_some_and(|data| data.iterations.is_some());
    match app.game() {
        _ if app.relay.is_none() => (0.05, "Finding the relay…"),
        _ if app.failure.is_some() => (0.0, "The connection was lost."),
        _ if !opened => (0.1, "Opening the data files…"),
        None => (0.15, "Connecting to the relay…"),
        Some(game) if game.awaits_log_off() => (0.25, "Waiting for your last session to end…"),
        Some(game) if game.phase() == Phase::Connecting => (0.2, "Waiting for the server…"),
        Some(game) if game.session().and_then(Session::scene).is_none() => {
            (0.3, "Entering the world…")
        }
        Some(game) if game.cells_awaited() > 0 => (0.35, "Fetching the server's map…"),
        Some(_) => (
            0.35 + 0.65 * app.view.as_ref().map_or(0.0, |view| view.renderer.progress().fraction()),
            "In portal space…",
        ),
    }
}
