//! The lag meter.

use leptos::prelude::*;
use portalspace_game::Lag;

use crate::{
    dom,
    json::name_of,
    ui::{poll::watch_app, window::Window},
};

pub(super) const WINDOW: Window =
    Window::fixture("lag", "Lag meter", view).size(10.0, 1.5).near(1.0, 0.2).weight(0.3);

fn view() -> AnyView {
    let reading = watch_app(|app| {
        let network = app.game()?.network();
        let words = match (network.lag(dom::now()), network.round_trip) {
            (Lag::Silent, _) => {
                format!("No answer for {} s", (dom::now() - network.heard_at) as u32)
            }
            (_, Some(seconds)) => format!("{} ms", (seconds * 1000.0).round() as u32),
            (_, None) => "Measuring…".into(),
        };
        Some((name_of(&network.lag(dom::now())), words))
    });
    view! {
        <p
            id="lag-meter"
            class="panel"
            data-lag=move || reading.get().map(|it| it.0)
            data-tip="The time to the server and back. /ping asks its world."
        >
            {move || reading.get().map(|it| it.1)}
        </p>
    }
    .into_any()
}
