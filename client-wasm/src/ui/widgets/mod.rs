//! The small pieces that windows are made of. Those that take plain values are patched in place when
//! their window's view is built again, so a button keeps its focus and its press.

pub(super) mod cell;
pub(super) mod field;
pub(super) mod grid;
pub(super) mod icon;
pub(super) mod long_list;
pub(super) mod looks;
pub(super) mod marked;
pub(super) mod marks;
pub(super) mod search;
pub(super) mod spell;
pub(super) mod switches;
pub(super) mod verbs;

use leptos::prelude::*;
use portalspace_game::{Command, Control, Gauge};
use portalspace_page::keys;
use web_sys::MouseEvent;

use super::{
    device::{self, Device},
    poll,
};
use crate::{app, dom, settings};

/// A button that sends a command. Its `tip` may be empty.
pub(super) fn button(
    id: String,
    label: &'static str,
    tip: &'static str,
    command: Command,
) -> AnyView {
    view! {
        <button id=id.replace(' ', "-") data-tip=tip on:click=sends(command)>
            {label}
        </button>
    }
    .into_any()
}

/// A button that stays pressed.
pub(super) fn toggle(
    id: &'static str,
    label: &'static str,
    is_on: Signal<bool>,
    set: Callback<bool>,
) -> AnyView {
    view! {
        <button
            id=id
            aria-pressed=move || is_on.get().to_string()
            on:click=move |_| set.run(!is_on.get_untracked())
        >
            {label}
        </button>
    }
    .into_any()
}

/// A click handler that sends a command.
pub(super) fn sends(command: Command) -> impl Fn(MouseEvent) {
    move |_| app::command(command.clone())
}

/// A click handler that does what a control's key does.
pub(super) fn taps(control: Control) -> impl Fn(MouseEvent) {
    move |_| {
        app::command(Command::Press(control));
        app::command(Command::Release(control));
    }
}

/// `colour` is a class: `health`, `stamina`, `mana` or `power`.
pub(super) fn bar(colour: &'static str, share: f32, caption: String) -> impl IntoView {
    let fill = format!("{:.3} 1", share.clamp(0.0, 1.0));
    view! {
        <div class=format!("bar {colour}")>
            <i style:scale=fill></i>
            <span>{caption}</span>
        </div>
    }
}

pub(super) fn gauge(
    colour: &'static str,
    label: &str,
    Gauge { current, max }: Gauge,
) -> impl IntoView + use<> {
    bar(colour, current as f32 / max.max(1) as f32, format!("{label}{current} / {max}"))
}

/// A row of tabs, each an id and a label.
pub(super) fn tabs(
    chosen: RwSignal<&'static str>,
    all: &'static [(&'static str, &'static str)],
) -> impl IntoView {
    let tab = move |&(id, label): &(&'static str, &'static str)| {
        let is_chosen = move || (chosen.get() == id).to_string();
        view! {
            <button data-tab=id aria-pressed=is_chosen on:click=move |_| chosen.set(id)>
                {label}
            </button>
        }
    };
    view! {
        <div class="tabs" data-list>
            {all.iter().map(tab).collect_view()}
        </div>
    }
}

pub(super) fn hint(words: impl Into<String>) -> impl IntoView {
    view! { <p class="hint">{words.into()}</p> }
}

/// Words for screen readers alone.
pub(super) fn spoken(words: String) -> impl IntoView {
    view! { <span class="spoken">{words}</span> }
}

/// The label of a control's first key or its button, on the device in hand. A closure that calls
/// this runs again when that changes.
pub(super) fn key_of(control: Control) -> Option<String> {
    let settings = poll::settings();
    match device::in_hand() {
        Device::Mouse => settings.bindings.keys(control).first().map(|key| keys::label(key)),
        Device::Touch => None,
        Device::Gamepad => settings.gamepad.button(control).map(str::to_owned),
    }
}

pub(super) fn key_cap(control: Control) -> impl IntoView {
    move || key_of(control).map(|key| view! { <kbd>{key}</kbd> })
}

/// Like [`key_of`], short enough for the corner of a cell.
pub(super) fn short_key_of(control: Control) -> Option<String> {
    const SHORT: [(&str, &str); 9] = [
        ("Shift+", "⇧"),
        ("Alt+", "A·"),
        ("Ctrl+", "^"),
        ("T+Up", "T↑"),
        ("T+Down", "T↓"),
        ("T+Left", "T←"),
        ("T+Right", "T→"),
        ("LT+", "LT·"),
        ("RT+", "RT·"),
    ];
    key_of(control)
        .map(|label| SHORT.iter().fold(label, |it, (long, short)| it.replace(long, short)))
}

/// Such as "1:05", from seconds.
pub(super) fn time_left(seconds: Option<u32>) -> String {
    match seconds {
        None => "∞".into(),
        Some(left @ ..3600) => format!("{}:{:02}", left / 60, left % 60),
        Some(left) => format!("{}h{:02}", left / 3600, left / 60 % 60),
    }
}

/// In decimal units, as browsers show storage.
pub(super) fn file_size(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        ..0.0995 => format!("{} kB", bytes.div_ceil(1000)),
        megabytes @ ..9.95 => format!("{megabytes:.1} MB"),
        megabytes @ ..999.5 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.2} GB", megabytes / 1e3),
    }
}

/// A button that saves the stored settings which could not be read, if there are any.
pub(super) fn save_unreadable_settings() -> impl IntoView {
    settings::unreadable_copy().map(|copy| {
        let save = move |_| dom::download("portalspace-options-unreadable.json", &copy);
        view! {
            <button
                class="save-unreadable"
                on:click=save
                data-tip="Saves the settings that could not be read. You can mend the file and import it."
            >
                "Save the old copy"
            </button>
        }
    })
}
