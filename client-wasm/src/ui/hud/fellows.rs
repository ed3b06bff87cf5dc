//! The fellows' vitals. A click on one selects them.

use leptos::prelude::*;
use portalspace_game::{Command, Fellow, Session};

use crate::ui::{
    poll::watch,
    widgets::{bar, sends},
    window::Window,
};

/// A fellowship has up to nine.
pub(super) const WINDOW: Window = Window::fixture("fellows-vitals", "Fellows", view)
    .size(11.0, 15.0)
    .near(0.0, 0.4)
    .weight(0.5)
    .shown_while(|session| others(session).next().is_some());

fn others(session: &Session) -> impl Iterator<Item = &Fellow> {
    let all = session.social().fellowship.iter().flat_map(|it| &it.fellows);
    all.filter(|fellow| fellow.guid != session.player())
}

fn view() -> AnyView {
    let fellows = watch(|session| {
        let is_chosen = |it: &Fellow| session.selection().is_some_and(|own| own.guid() == it.guid);
        let is_far = |it: &Fellow| session.position(it.guid).is_none();
        others(session).map(|it| (it.clone(), is_chosen(it), is_far(it))).collect::<Vec<_>>()
    });
    let row = |(Fellow { guid, name, vitals, .. }, is_chosen, is_far): (Fellow, bool, bool)| {
        let [health, stamina, mana] = vitals.map(|it| it.current as f32 / it.max.max(1) as f32);
        let [a, b, c] = vitals.map(|it| format!("{} / {}", it.current, it.max));
        view! {
            <button
                class="fellow"
                class:far=is_far
                aria-pressed=is_chosen.to_string()
                data-tip=format!("Health {a}\nStamina {b}\nMana {c}")
                on:click=sends(Command::Select(Some(guid)))
            >
                {bar("health", health, name)}
                {bar("stamina", stamina, String::new())}
                {bar("mana", mana, String::new())}
            </button>
        }
    };
    view! { <div class="panel" data-list>{move || fellows.get().into_iter().map(row).collect_view()}</div> }
        .into_any()
}
