//! The toolbar. Scripts may append buttons of their own to `#toolbar`.

use glam::Vec2;
use leptos::prelude::*;
use portalspace_game::{Command, Control, Session, Stance};

use crate::{
    json::name_of,
    ui::{
        poll::watch,
        widgets::{icon::glyph, key_of, sends, taps},
        window::{Window, reshape},
        windows::WINDOWS,
    },
};

const ID: &str = "tools";
/// In rem, each with the gap after it.
const BUTTON: f32 = 2.16;
const ROW: f32 = 2.63;
const SIZE: Vec2 = Vec2::new(BUTTON * buttons() as f32 + 0.5, 3.2);
pub(super) const SWORD: &str = "M20 4h-4.5L7 13l4 4 9-8.5zM5 11l8 8M8.5 15.5 4 20M16.5 7.5 9 15";
const LIFESTONE: &str = "M12 2l5.5 7L12 18 6.5 9zM6.5 9h11M12 2v16M6 21.5h12";
const DOOR: &str = "M13 4H5v16h8M10 12h11m-4-4 4 4-4 4";

pub(super) const WINDOW: Window = Window::fixture(ID, "Toolbar", view)
    .size(SIZE.x, SIZE.y)
    .near(1.0, 1.0)
    .weight(4.0)
    .outlasting_accounts();

/// Makes room for add-ons' buttons.
pub(crate) fn set_extra_rows(rows: u8) {
    reshape(ID, ID, SIZE + Vec2::Y * ROW * f32::from(rows));
}

/// One for each window that asks for it, and three more.
const fn buttons() -> usize {
    let (mut count, mut rest) = (3, WINDOWS);
    while let [window, others @ ..] = rest {
        (count, rest) = (count + window.button.is_some() as usize, others);
    }
    count
}

fn view() -> AnyView {
    let of_window = |window: &'static Window| {
        let (control, icon) = window.button?;
        Some(switch(window.name, control, icon, move |session| window.is_shown(Some(session))))
    };
    let is_fighting = |session: &Session| session.combat_bar().stance != Stance::Peace;
    view! {
        <nav id="toolbar" class="panel" aria-label="Windows and actions" data-list>
            {switch("Combat mode", Control::ToggleCombat, SWORD, is_fighting)}
            {WINDOWS.iter().filter_map(of_window).collect_view()}
            <button
                id="recall"
                class="tool"
                aria-label="Recall"
                data-tip="Recall to your lifestone"
                on:click=sends(Command::Recall)
            >
                {glyph(LIFESTONE)}
            </button>
            <button
                id="log-off"
                class="tool"
                aria-label="Log off"
                data-tip="Log off"
                on:click=sends(Command::LogOff)
            >
                {glyph(DOOR)}
            </button>
        </nav>
    }
    .into_any()
}

fn switch(
    name: &'static str,
    control: Control,
    icon: &'static str,
    is_on: impl Fn(&Session) -> bool + 'static,
) -> impl IntoView {
    let is_on = watch(is_on);
    let tip = move || key_of(control).map_or(name.into(), |key| format!("{name} ({key})"));
    view! {
        <button
            class="tool"
            data-control=name_of(&control)
            aria-label=name
            data-tip=tip
            aria-pressed=move || is_on.get().to_string()
            on:click=taps(control)
        >
            {glyph(icon)}
        </button>
    }
}
