//! A newcomer's checklist.

use leptos::prelude::*;
use portalspace_game::{Control, Event, Milestone};

use crate::{
    json::name_of,
    settings,
    ui::{
        device::{self, Device},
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

/// Each has its words and controls for a mouse, a touch screen and a gamepad.
type Step = (Milestone, [&'static str; 3], [&'static [Control]; 3]);

const MOVING: &[Control] =
    &[Control::Forward, Control::SidestepLeft, Control::Backward, Control::SidestepRight];
const USING: &[Control] = &[Control::NextInView, Control::Use];
const FIGHTING: &[Control] = &[Control::NextMonster, Control::AttackMedium];

const STEPS: [Step; 6] = [
    (
        Milestone::Run,
        [
            "Run; right-drag to steer",
            "Drag in the lower left to run, and elsewhere to look",
            "Left stick runs; right stick looks",
        ],
        [MOVING, &[], &[]],
    ),
    (
        Milestone::OpenDoor,
        [
            "Double-click a door to open it",
            "Double-tap a door to open it",
            "Choose a door and open it",
        ],
        [&[], &[], USING],
    ),
    (
        Milestone::Talk,
        ["Double-click someone to talk", "Double-tap someone to talk", "Choose someone and talk"],
        [&[], &[], USING],
    ),
    (
        Milestone::PickUp,
        [
            "Click an item and pick it up",
            "Hold a finger on an item, and pick it up",
            "Choose an item and take it",
        ],
        [&[Control::PickUp], &[], USING],
    ),
    (
        Milestone::Kill,
        [
            "Find a monster and kill it",
            "Find a monster and double-tap it to fight",
            "Find a monster and kill it",
        ],
        [FIGHTING, &[], FIGHTING],
    ),
    (Milestone::Portal, ["Go through a portal"; 3], [&[]; 3]),
];

fn view() -> AnyView {
    on_event(|event| match *event {
        Event::Milestone(step) if !settings::current().first_steps.contains(&step) => {
            settings::change(|settings| settings.first_steps.insert(step));
        }
        _ => {}
    });
    let is_complete = Memo::new(|_| poll::settings().first_steps.len() >= STEPS.len());
    let step = |(milestone, words, controls): Step| {
        let caps = move || {
            controls[device::in_hand() as usize].iter().copied().map(key_cap).collect_view()
        };
        view! {
            <li
                data-step=name_of(&milestone)
                class:done=move || poll::settings().first_steps.contains(&milestone)
            >
                <span>{move || device::words(words)}</span>
                {caps}
            </li>
        }
    };
    let farewell = || {
        let keys = key_of(Control::Keys).map_or("Options".into(), |key| format!("The {key} key"));
        let rest = match device::in_hand() {
            Device::Mouse => format!("{keys} shows every key, and /help every command."),
            Device::Touch => "A long press explains most things, and ☰ opens the windows.".into(),
            Device::Gamepad => "Options, then Keys, shows every button.".into(),
        };
        view! { <p id="hints-end">"Well done: you have the basics. "{rest}</p> }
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
