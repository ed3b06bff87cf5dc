//! The buttons that stand in for keys on a touch screen.

use leptos::prelude::*;
use portalspace_game::{Control, Stance};
use web_sys::Event;

use super::toolbar::{self, SWORD};
use crate::{
    dom, input,
    json::name_of,
    ui::{
        poll::watch,
        widgets::{icon::glyph, taps},
    },
};

const JUMP_KEY: &str = "Thumb jump";
const BARS: &str = "M5 7h14M5 12h14M5 17h14";
const BUBBLE: &str = "M4 5h16v11h-9l-4 4v-4H4z";
const SIGHTS: &str = "M12 5a7 7 0 1 0 .01 0M12 2v6m0 8v6M2 12h6m8 0h6";
const CROSS: &str = "M6 6l12 12M18 6 6 18";
const UPWARDS: &str = "M6 11l6-6 6 6M12 5v12M7 20h10";

pub(crate) fn view() -> impl IntoView {
    let is_fighting = watch(|session| session.combat_bar().stance != Stance::Peace);
    // On a phone the toolbar shows from this button's tap until the next tap anywhere.
    let shows_tools = RwSignal::new(false);
    dom::flag_page("data-tools", move || shows_tools.get());
    for name in ["click", "pointerdown"] {
        dom::listen(&dom::window(), name, move |event: &Event| {
            let spared = if name == "click" { "#show-tools" } else { "#show-tools, #tools" };
            if shows_tools.get_untracked() && dom::around(event, spared).is_none() {
                shows_tools.set(false);
            }
        });
    }
    let button = move |control: Control, icon: &'static str| {
        let is_on =
            move || (control == Control::ToggleCombat).then(|| is_fighting.get().to_string());
        view! {
            <button
                data-thumb=name_of(&control)
                aria-label=control.label()
                aria-pressed=is_on
                on:click=taps(control)
            >
                {glyph(icon)}
            </button>
        }
    };
    let let_go = |_| _ = input::release(JUMP_KEY);
    view! {
        <div id="openers" class="thumbs">
            <button
                id="show-tools"
                aria-label=toolbar::WINDOW.name
                aria-pressed=move || shows_tools.get().to_string()
                on:click=move |_| shows_tools.set(!shows_tools.get_untracked())
            >
                {glyph(BARS)}
            </button>
            {button(Control::Chat, BUBBLE)}
        </div>
        <div id="thumbs" class="thumbs">
            {button(Control::Cancel, CROSS)}
            {button(Control::ToggleCombat, SWORD)}
            {button(Control::NextMonster, SIGHTS)}
            <button
                data-thumb="jump"
                aria-label=Control::Jump.label()
                on:pointerdown=|_| _ = input::hold(JUMP_KEY, Control::Jump, false)
                on:pointerup=let_go
                on:pointercancel=let_go
            >
                {glyph(UPWARDS)}
            </button>
        </div>
    }
}
