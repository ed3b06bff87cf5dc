//! Why play cannot go on.

use leptos::{html::Button, prelude::*};

use super::shell::shell;
use crate::{
    app::{self, App},
    connection::{Failure, Remedy},
    ui::{focus, poll::watch_app},
};

pub(super) fn view() -> AnyView {
    let (failure, retry) = (watch_app(|app| app.failure.clone()), NodeRef::<Button>::new());
    let keeps_design = watch_app(App::keeps_creation);
    focus::take(retry);
    let words = |Failure { cause, advice, .. }| {
        view! {
            <p id="failure-cause" class="error">
                {cause}
            </p>
            <p id="failure-advice" class="hint">
                {advice}
            </p>
        }
    };
    let card = view! {
        <h2>"Play cannot go on"</h2>
        <div class="column" role="alert">
            {move || failure.get().map(words)}
        </div>
        <p class="hint" hidden=move || !keeps_design.get()>
            "Your design is kept, and opens when you log in again."
        </p>
        <div class="row">
            <button id="retry" class="primary" node_ref=retry on:click=|_| app::change(App::retry)>
                "Try again"
            </button>
            <button
                id="give-up"
                on:click=|_| app::change(App::leave)
                hidden=move || failure.get().is_some_and(|it| it.remedy == Remedy::Reload)
            >
                "Back"
            </button>
        </div>
    };
    shell("failure", (), card)
}
