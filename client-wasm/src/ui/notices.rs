//! What shows at the top of every screen: troubles that wait to be read, what is late, and a copy's progress.

use leptos::prelude::*;

use super::{
    poll::watch_app,
    widgets::{bar, file_size, save_unreadable_settings},
};
use crate::{
    data::sets::{self, State},
    notices::{self, Notice, Topic},
};

pub(super) fn view() -> impl IntoView {
    let all = watch_app(|_| notices::all());
    let delay = watch_app(|app| app.delay().unwrap_or_default());
    let copying = watch_app(|_| {
        sets::with(|sets| {
            let copies = sets.list.iter().filter_map(|set| match set.state {
                State::Copying { done, .. } => Some((done, set.bytes)),
                _ => None,
            });
            copies.reduce(|sum, copy| (sum.0 + copy.0, sum.1 + copy.1))
        })
    });
    let progress = move |(done, total): (u64, u64)| {
        let words = format!(
            "Keeping your files for next time: {} of {}",
            file_size(done),
            file_size(total)
        );
        view! { <div id="copying">{bar("mana", done as f32 / total as f32, words)}</div> }
    };
    view! {
        <aside id="notices" aria-label="Notices">
            <p id="delay" class="panel notice" hidden=move || delay.read().is_empty()>{delay}</p>
            {move || copying.get().map(progress)}
            {move || all.get().into_iter().map(notice).collect_view()}
        </aside>
    }
}

fn notice(Notice { topic, text }: Notice) -> impl IntoView {
    view! {
        <div class="panel notice" role="alert">
            <p class="selectable">{text}</p>
            <div class="row">
                {(topic == Topic::UnreadableSettings).then(save_unreadable_settings)}
                <button class="close-notice" on:click=move |_| notices::withdraw(topic)>
                    "Close"
                </button>
            </div>
        </div>
    }
}
