//! Passing remarks, what the player is doing, and the charge of a jump.

use leptos::prelude::*;
use portalspace_game::Event;

use crate::{
    dom,
    ui::{
        poll::{each_frame, on_event, watch_app},
        widgets::bar,
        window::Window,
    },
};

pub(super) const WINDOW: Window =
    Window::overlay("messages", "Messages", view).size(24.0, 6.9).near(0.5, 0.0);

/// A remark stays for this many seconds, and for this many more for each of its characters.
const LEAST_SECONDS: f64 = 2.0;
const SECONDS_A_CHARACTER: f64 = 0.04;

fn view() -> AnyView {
    let (toast, until) = (RwSignal::new(String::new()), RwSignal::new(0.0));
    on_event(move |event| {
        if let Event::Toast(text) = event {
            until.set(dom::now() + LEAST_SECONDS + SECONDS_A_CHARACTER * text.len() as f64);
            toast.set(text.clone());
        }
    });
    let visit = watch_app(|app| app.visit);
    Effect::watch(move || visit.get(), move |_, _, _| toast.write().clear(), false);
    let faded = watch_app(move |_| dom::now() > until.get());
    let status = watch_app(|app| app.session()?.status().map(str::to_owned));
    let (jump, playing) = (RwSignal::new(None), watch_app(|app| app.session().is_some()));
    each_frame(move |_, session| {
        if session.jump_charge() != jump.get_untracked() {
            jump.set(session.jump_charge());
        }
    });
    let charge = move || jump.get().filter(|_| playing.get());
    view! {
        <p id="activity" role="status">
            {status}
        </p>
        <p id="toast" role="status" class:faded=faded>
            {move || Some(toast.get()).filter(|it| !it.is_empty())}
        </p>
        {move || {
            charge()
                .map(|charge| view! { <div id="jump">{bar("power", charge, "Jump".into())}</div> })
        }}
    }
    .into_any()
}
