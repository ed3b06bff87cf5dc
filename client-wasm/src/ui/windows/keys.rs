//! The window in which keys are rebound. A slot listens only while it has the focus.

mod gamepad;

use leptos::prelude::*;
use portalspace_game::{Control, Panel, Preset, Rebinds, SLOTS};
use portalspace_page::keys::{self, MOUSE_ACTIONS};
use web_sys::{KeyboardEvent, MouseEvent};

use crate::{
    dom,
    json::name_of,
    settings,
    ui::{
        ask::ask,
        device::{self, Device},
        focus, poll,
        window::Window,
    },
};

pub(super) const WINDOW: Window =
    Window::new("keys", "Keys", Panel::Keys, view).size(33.0, 26.5).resizable_from(31.0, 16.0);

const USUAL_NOTE: &str = "Click a key to change it.";

#[derive(Clone, Copy)]
struct Editor {
    /// The slot that takes the next key.
    listening: RwSignal<Option<(Control, usize)>>,
    note: RwSignal<String>,
}

fn view() -> AnyView {
    let of_gamepad = RwSignal::new(untrack(device::in_hand) == Device::Gamepad);
    let preset = |preset: Preset, label| {
        let is_shown = move || !of_gamepad.get() && poll::settings().bindings.preset() == preset;
        let show = move |_| {
            of_gamepad.set(false);
            settings::change(|it| it.bindings.switch_to(preset))
        };
        view! {
            <button
                id=format!("preset-{}", name_of(&preset))
                aria-pressed=move || is_shown().to_string()
                on:click=show
            >
                {label}
            </button>
        }
    };
    let reset = move |_| {
        let preset = settings::current().bindings.preset();
        match of_gamepad.get_untracked() {
            true => ask("Undo all your changes to the gamepad's buttons?".into(), || {
                settings::change(|it| it.gamepad.0.clear())
            }),
            false => ask("Undo all your changes to this preset's keys?".into(), move || {
                settings::change(|it| it.bindings.set_rebinds(preset, Rebinds::new()))
            }),
        }
    };
    let is_usual = move || match of_gamepad.get() {
        true => poll::settings().gamepad.0.is_empty(),
        false => !poll::settings().bindings.is_changed(),
    };
    let page = Memo::new(move |_| of_gamepad.get());
    view! {
        <div class="line">
            {preset(Preset::Modern, "Modern")} {preset(Preset::Classic, "Classic")}
            <button
                id="preset-gamepad"
                aria-pressed=move || of_gamepad.get().to_string()
                on:click=move |_| of_gamepad.set(true)
            >
                "Gamepad"
            </button>
            <span class="hint growing">"Each keeps your changes."</span>
            <button id="keys-reset" disabled=is_usual on:click=reset>
                "Reset"
            </button>
        </div>
        {move || if page.get() { gamepad::view() } else { keyboard() }}
    }
    .into_any()
}

/// Every control under its heading, each with the `slots` that hold its keys.
fn table(slots: &dyn Fn(Control) -> AnyView) -> AnyView {
    let row = |&control: &Control| {
        view! {
            <div class="binding compact" data-bind=name_of(&control)>
                <span>{control.label()}</span>
                {slots(control)}
            </div>
        }
    };
    let group = |controls: &'static [Control]| {
        view! {
            <h3>{controls[0].group()}</h3>
            {controls.iter().map(row).collect_view()}
        }
    };
    view! {
        <div id="key-table" class="scroll growing" data-list>
            {Control::ALL.chunk_by(|a, b| a.group() == b.group()).map(group).collect_view()}
        </div>
    }
    .into_any()
}

fn keyboard() -> AnyView {
    let editor = Editor { listening: RwSignal::new(None), note: RwSignal::new(USUAL_NOTE.into()) };
    let slots =
        |control| (0..SLOTS).map(|slot| editor.slot(control, slot)).collect_view().into_any();
    // These must not take the focus from the slot.
    let mouse = move |(action, label): (&'static str, &'static str)| {
        view! {
            <button
                tabindex="-1"
                data-action=action
                on:mousedown=|event| event.prevent_default()
                on:click=move |_| editor.bind(Some(action))
            >
                {label}
            </button>
        }
    };
    view! {
        {table(&slots)}
        <p id="keys-note" class="hint" role="status">
            {editor.note}
        </p>
        <div
            id="mouse-actions"
            class="compact"
            class:unused=move || editor.listening.read().is_none()
        >
            {MOUSE_ACTIONS.map(mouse)}
        </div>
    }
    .into_any()
}

impl Editor {
    fn slot(self, control: Control, slot: usize) -> impl IntoView {
        let is_listening = move || self.listening.get() == Some((control, slot));
        let label =
            move || poll::settings().bindings.keys(control).get(slot).map(|key| keys::label(key));
        let listen = move |event: MouseEvent| {
            // Some browsers give a clicked button no focus.
            let _ = dom::around(&event, "button").map(|button| button.focus());
            self.listening.set(Some((control, slot)));
            self.note.set(
                "Press a key, alone or with Shift, Alt or Ctrl. Backspace clears, and Esc cancels."
                    .into(),
            );
        };
        let take_key = move |event: KeyboardEvent| {
            if untrack(is_listening) {
                event.prevent_default();
                event.stop_propagation();
                match &*event.code() {
                    _ if event.repeat() => {}
                    "Escape" if control != Control::Cancel => self.finish(USUAL_NOTE.into()),
                    "Backspace" => self.bind(None),
                    // It is bound when it comes up, unless another key has joined it by then.
                    key if keys::is_modifier(key) => {}
                    key if keys::exists(key) => self.bind(Some(&dom::chord(&event))),
                    _ => self.finish("The browser has no name for that key.".into()),
                }
            }
        };
        let take_modifier = move |event: KeyboardEvent| {
            if untrack(is_listening) && keys::is_modifier(&event.code()) {
                event.prevent_default();
                self.bind(Some(&event.code()));
            }
        };
        let give_up = move |_| {
            if self.listening.try_write().is_some_and(|mut it| it.take().is_some()) {
                self.note.set(USUAL_NOTE.into());
            }
        };
        let spoken = move || {
            format!("{}, key {}: {}", control.label(), slot + 1, label().unwrap_or("none".into()))
        };
        view! {
            <button
                data-slot=slot
                data-keeps-focus
                aria-label=spoken
                aria-pressed=move || is_listening().to_string()
                on:click=listen
                on:keydown=take_key
                on:keyup=take_modifier
                on:blur=give_up
            >
                {move || if is_listening() { Some("…".into()) } else { label() }}
            </button>
        }
    }

    fn bind(self, key: Option<&str>) {
        let Some((control, slot)) = self.listening.get_untracked() else { return };
        let loser = settings::change(|settings| settings.bindings.bind(control, slot, key));
        self.finish(match (key, loser) {
            (Some(key), Some(loser)) => {
                format!("{} was taken from “{}”.", keys::label(key), loser.label())
            }
            (Some(key), None) if keys::starts_shortcuts(key) => {
                "The browser keeps a few of its shortcuts, such as the one that closes a tab."
                    .into()
            }
            _ => USUAL_NOTE.into(),
        });
    }

    fn finish(self, note: String) {
        self.listening.set(None);
        self.note.set(note);
        if !focus::is_by_keyboard() {
            focus::world();
        }
    }
}
