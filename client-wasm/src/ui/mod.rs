//! The interface: real DOM over the canvas, declared with Leptos. It reads the game's state and
//! sends it commands.

mod ask;
mod carry;
mod device;
mod dialogs;
mod drag;
mod focus;
mod gamepad;
mod hud;
mod menu;
mod notices;
mod pace;
mod poll;
mod screens;
mod tell;
mod title;
mod tooltip;
mod touch;
mod widgets;
mod window;
mod windows;

use leptos::prelude::*;
use portalspace_game::{Game, Phase};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Event;

pub(crate) use self::{hud::toolbar::set_extra_rows, poll::handle_event, window::reshape};
use self::{poll::watch_app, window::WindowManager};
use crate::{app, dom};

pub(crate) fn install() {
    poll::install();
    device::install();
    drag::install();
    touch::install();
    gamepad::install();
    focus::install();
    // The browser asks before Back, a reload or closing the tab takes the player away.
    dom::listen(&dom::window(), "beforeunload", |event: &Event| {
        let is_busy = |game: &Game| game.session().is_some() || game.creation().is_some();
        if app::read(|app| app.game().is_some_and(is_busy)) == Some(true) {
            event.prevent_default();
        }
    });
    let document = dom::document();
    if let Some(boot) = document.get_element_by_id("boot") {
        boot.remove();
    }
    leptos::mount::mount_to(document.body().unwrap_throw(), page).forget();
}

/// Brings the page up to date. `stirred` says that something has happened which should show at once.
pub(crate) fn draw(stirred: bool) {
    touch::poll();
    gamepad::poll();
    poll::draw(stirred);
    app::read(widgets::icon::paint_arrivals);
}

/// Whether the player is in the world, for the parts that show over it.
#[derive(Clone, Copy, Default, PartialEq)]
enum Presence {
    #[default]
    Outside,
    Playing,
    /// Only the chat stays, so that a sentence can be finished. That is also so while logging in again.
    Teleporting,
}

fn page() -> impl IntoView {
    let manager = WindowManager::new(
        hud::FIXTURES.iter().chain(windows::WINDOWS).chain(&windows::FOR_ADD_ONS),
    );
    title::follow();
    let phase = watch_app(|app| app.game().filter(|it| it.session().is_some()).map(Game::phase));
    let is_reconnecting = watch_app(|app| app.reconnection.is_some());
    let presence = Memo::new(move |before| match (phase.get(), before) {
        (Some(Phase::World), _) => Presence::Playing,
        (phase, Some(Presence::Playing | Presence::Teleporting))
            if phase.is_some() || is_reconnecting.get() =>
        {
            Presence::Teleporting
        }
        _ => Presence::Outside,
    });
    view! {
        {screens::view()}
        <div
            id="hud"
            hidden=move || presence.get() == Presence::Outside
            class:teleporting=move || presence.get() == Presence::Teleporting
        >
            {hud::names::view()}
            {manager.frames()}
            {hud::thumbs::view()}
            {touch::stick()}
            {gamepad::legend()}
            {hud::hover::view()}
            {menu::view()}
            {carry::ghost()}
        </div>
        {manager.overlays()}
        {notices::view()}
        {dialogs::view()}
        {tooltip::view()}
    }
}
