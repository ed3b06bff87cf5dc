//! The selected object: its name, its health or mana, and what can be done with it.

use leptos::prelude::*;
use portalspace_game::Object;

use crate::ui::{
    poll::watch,
    widgets::{bar, verbs::Verbs},
    window::Window,
};

pub(super) const WINDOW: Window = Window::fixture("target", "Target", view)
    .size(22.0, 7.2)
    .near(0.2, 0.0)
    .weight(6.0)
    .shown_while(|session| session.selection().is_some());

fn view() -> AnyView {
    let name = watch(|session| session.selection().map(Object::full_name));
    let health = watch(|session| session.selection()?.health());
    let mana = watch(|session| session.selection()?.mana());
    let verbs = watch(|session| Verbs::of(session.selection()?.guid(), session));
    let share = |id, colour, label, share: f32| {
        view! { <div id=id>{bar(colour, share, format!("{label}{}%", (share * 100.0).ceil()))}</div> }
    };
    view! {
        <div class="panel">
            <p id="target-name" class="name">
                {name}
            </p>
            <div id="target-verbs" class="row compact" data-list>
                {move || verbs.get().map(|verbs| verbs.buttons("button"))}
            </div>
            // These come a round trip later, and must not push the buttons from under a click.
            {move || health.get().map(|it| share("target-health", "health", "", it))}
            {move || mana.get().map(|it| share("target-mana", "mana", "Mana ", it))}
        </div>
    }
    .into_any()
}
