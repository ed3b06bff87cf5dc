//! The page of the Keys window on which a gamepad's buttons are rebound.

use leptos::prelude::*;
use portalspace_game::Control;

use crate::{
    dom,
    json::name_of,
    settings,
    ui::{
        gamepad,
        poll::{self, each_tick},
    },
};

const USUAL_NOTE: &str =
    "The left stick moves, and the right one looks. Choose a button to change it.";
/// A gamepad has no button to spare for cancelling, so a slot gives up after this many seconds.
const PATIENCE: f64 = 6.0;

/// The control whose slot takes the next button, and since when.
type Listening = RwSignal<Option<(Control, f64)>>;

pub(super) fn view() -> AnyView {
    let (listening, note): (Listening, _) =
        (RwSignal::new(None), RwSignal::new(USUAL_NOTE.to_owned()));
    let bind =
        Callback::new(move |button: String| {
            let Some((control, _)) = listening.write().take() else { return };
            let loser = settings::change(|settings| settings.gamepad.toggle(control, &button));
            note.set(loser.map_or(USUAL_NOTE.into(), |it| {
                format!("{button} was taken from “{}”.", it.label())
            }));
        });
    each_tick(move || {
        let has_left = dom::find("#key-table:focus-within").is_none();
        if listening.get().is_some_and(|(_, since)| has_left || dom::now() - since > PATIENCE) {
            listening.set(None);
        }
    });
    let is_showing = poll::follow_showing();
    Effect::new(move || gamepad::capture(listening.get().filter(|_| is_showing()).map(|_| bind)));
    on_cleanup(|| gamepad::capture(None));
    let words = move || match listening.get() {
        Some(_) => {
            "Press a button, alone or with a trigger held. Its present button clears it.".into()
        }
        None => note.get(),
    };
    view! {
        {super::table(&|control| slot(control, listening))}
        <p id="keys-note" class="hint" role="status">{words}</p>
    }
    .into_any()
}

fn slot(control: Control, listening: Listening) -> AnyView {
    let is_listening = move || listening.get().is_some_and(|it| it.0 == control);
    let button = move || poll::settings().gamepad.button(control).map(str::to_owned);
    let listen = move |event: web_sys::MouseEvent| {
        // Some browsers give a clicked button no focus.
        let _ = dom::around(&event, "button").map(|button| button.focus());
        listening.set(Some((control, dom::now())));
    };
    view! {
        <button
            data-button=name_of(&control)
            data-keeps-focus
            aria-label=move || format!("{}: {}", control.label(), button().unwrap_or("none".into()))
            aria-pressed=move || is_listening().to_string()
            on:click=listen
        >
            {move || if is_listening() { Some("…".into()) } else { button() }}
        </button>
    }
    .into_any()
}
