//! A newcomer's checklist.

use leptos::prelude::*;
use portalspace_game::{Control, Event, Milestone};

use crate::{
    json::name_of,
    settings,
    ui::{
        poll::{self, on_event},
        widgets::{key_cap, key_of},
        window::Window,
    },
};

pub(super) const WINDOW: Window = Window::fixture("hints", "First steps", view)
    .size(19.0, 13.0)
    .near(0.0, 0.4)
    .weight(0.1)
    // The fellows' vitals take its place.
    .shown_while(|it| {
        !settings::current().hints_dismissed && !super::fellows::WINDOW.is_shown(Some(it))
    });

const STEPS: [(Milestone, &str, &[Control]); 6] = [
    (
        Milestone::Run,
        "Run; right-drag to steer",
        &[Control::Forward, Control::SidestepLeft, Control::Backward, Control::SidestepRight],
    ),
    (Milestone::OpenDoor, "Double-click a door to open it", &[]),
    (Milestone::Talk, "Double-click someone to talk", &[]),
    (Milestone::PickUp, "Click an item and pick it up", &[Control::PickUp]),
    (Milestone::Kill, "Find a monster and kill it", &[Control::NextMonster, Control::AttackMedium]),
    (Milestone::Portal, "Go through a portal", &[]),
];

fn view() -> AnyView {
    on_event(|event| match *event {
        Event::Milestone(step) if !settings::current().first_steps.contains(&step) => {
            settings::change(|settings| settings.first_steps.insert(step));
        }
        _ => {}
    });
    let is_complete = Memo::new(|_| poll::settings().first_steps.len() >= STEPS.len());
    let step = |(milestone, words, controls): (Milestone, &'static str, &'static [Control])| {
        view! {
            <li
                data-step=name_of(&milestone)
                class:done=move || poll::settings().first_steps.contains(&milestone)
            >
                <span>{words}</span>
                {controls.iter().map(|&control| key_cap(control)).collect_view()}
            </li>
        }
    };
    let farewell = || {
        let keys = key_of(Control::Keys).map_or("Options".into(), |key| format!("The {key} key"));
        view! {
            <p id="hints-end">
                "Well done: you have the basics. "{keys}" shows every key, and /help every command."
            </p>
        }
    };
    view! {
        <div class="panel">
            <div class="line">
                <h2>"First steps"</h2>
                <button
                    id="hints-close"
                    class="compact"
                    on:click=|_| settings::change(|settings| settings.hints_dismissed = true)
                >
                    {move || if is_complete.get() { "Close" } else { "Dismiss" }}
                </button>
            </div>
            <ul id="hints-list" hidden=is_complete>
                {STEPS.map(step)}
            </ul>
            {move || is_complete.get().then(farewell)}
        </div>
    }
    .into_any()
}
