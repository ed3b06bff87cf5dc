//! The combat bar: power and attack heights with a weapon, and the spell bar with a wand.

use leptos::{html::Input, prelude::*};
use portalspace_game::{Command, Control, Panel, Session, Stance};

use super::spell_bar;
use crate::{
    app,
    json::name_of,
    ui::{
        poll::{each_frame, watch},
        widgets::{bar, key_cap, taps},
        window::Window,
    },
};

pub(super) const WINDOW: Window = Window::fixture("combat", "Combat", view)
    .size(24.0, 6.0)
    .resizable_from(24.0, 6.0)
    .near(0.5, 0.96)
    .shown_while(|session| session.combat_bar().stance != Stance::Peace || shows_spells(session));

const HEIGHTS: [(Control, &str); 3] =
    [(Control::AttackLow, "Low"), (Control::AttackMedium, "Medium"), (Control::AttackHigh, "High")];

/// The spellbook needs the bar, to have spells dragged to it.
fn shows_spells(session: &Session) -> bool {
    session.combat_bar().stance == Stance::Magic || session.is_open(Panel::Spellbook)
}

fn view() -> AnyView {
    let spells = watch(shows_spells);
    (move || if spells.get() { spell_bar::view() } else { weapon_bar() }).into_any()
}

fn weapon_bar() -> AnyView {
    let is_missile = watch(|session| session.combat_bar().stance == Stance::Missile);
    let percent = watch(|session| (session.combat_bar().power * 100.0).round());
    let height = watch(|session| session.combat_bar().height);
    let repeat = watch(|session| session.combat_bar().repeat);
    let charge = RwSignal::new(0.0);
    each_frame(move |_, session| {
        if session.combat_bar().charge != charge.get_untracked() {
            charge.set(session.combat_bar().charge);
        }
    });
    let caption = move || {
        format!("{} {}%", if is_missile.get() { "Accuracy" } else { "Power" }, percent.get())
    };
    let slider = NodeRef::<Input>::new();
    let set_power = move |_| {
        if let Some(slider) = slider.get_untracked() {
            app::command(Command::SetPower(slider.value_as_number() as f32 / 100.0));
        }
    };
    let attack = move |(index, (control, label)): (usize, (Control, &'static str))| {
        let is_on = move || (height.get() == Some(index)).to_string();
        view! {
            <button data-control=name_of(&control) aria-pressed=is_on on:click=taps(control)>
                {label}
                {key_cap(control)}
            </button>
        }
    };
    view! {
        <div id="weapon-bar" class="panel filling">
            <div id="power">{move || bar("power", charge.get(), caption())}</div>
            <input
                id="power-level"
                type="range"
                min="0"
                max="100"
                step="5"
                aria-label="Power or accuracy"
                node_ref=slider
                prop:value=percent
                on:input=set_power
            />
            <div class="row compact">
                {HEIGHTS.into_iter().enumerate().map(attack).collect_view()} <label class="check">
                    <input
                        id="repeat"
                        type="checkbox"
                        prop:checked=repeat
                        on:change=|event| app::command(
                            Command::SetRepeat(event_target_checked(&event)),
                        )
                    />
                    "Repeat"
                </label>
            </div>
        </div>
    }
    .into_any()
}
