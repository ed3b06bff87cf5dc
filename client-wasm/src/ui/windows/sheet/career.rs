//! The character sheet's pages of what has been earned besides levels.

use leptos::prelude::*;
use portalspace_game::{CareerView, Command, Search, Session, Title, grouped};

use crate::ui::{
    poll::{watch, watch_changes},
    widgets::{button, hint, search::search_box, sends},
};

pub(super) fn view() -> AnyView {
    let career = watch(|session| Some(session.career()));
    let restart = button("restart-count".into(), "Count from now", "", Command::RestartCount);
    view! {
        <div id="sheet-career" class="scroll growing" tabindex="0" role="group" aria-label="Career">
            {move || career.get().map(figures)}
        </div>
        <div class="footer">
            <p class="hint growing">
                {move || career.read().as_ref().map(|it| format!("Counted over {} min.", it.minutes))}
            </p>
            {restart}
        </div>
    }
    .into_any()
}

fn figures(career: CareerView) -> impl IntoView {
    let mut earnings = vec![
        ("Experience an hour".to_owned(), grouped(career.experience_an_hour)),
        ("Experience earned".into(), grouped(career.experience_earned)),
    ];
    if let Some([held, most]) = career.luminance {
        earnings.push(("Luminance".into(), format!("{} / {}", grouped(held), grouped(most))));
        earnings.push(("Luminance an hour".into(), grouped(career.luminance_an_hour)));
    }
    let ratings = career.ratings.into_iter().map(|row| (row.label, row.value));
    let augmentations =
        career.augmentations.into_iter().map(|(name, times)| (name.into(), format!("× {times}")));
    let groups = [
        ("Earnings", earnings),
        ("Ratings", ratings.collect()),
        ("Augmentations", augmentations.collect()),
    ];
    let line = |(label, value): (String, String)| {
        view! { <div class="stat" data-stat=label.clone()><span>{label.clone()}</span><b>{value}</b></div> }
    };
    let group = |(title, lines): (&'static str, Vec<_>)| {
        view! {
            <h3>{title}</h3>
            {lines.is_empty().then(|| hint("None yet."))}
            {lines.into_iter().map(line).collect_view()}
        }
    };
    groups.into_iter().map(group).collect_view()
}

pub(super) fn titles() -> AnyView {
    let search = RwSignal::new(Search::default());
    let titles = watch_changes(move |session: &Session| {
        let mut titles = session.titles();
        titles.retain(|title| search.read().matches(&title.name));
        titles
    });
    let row = |Title { id, name, shown }| {
        view! {
            <button class="wrapping" aria-pressed=shown.to_string() on:click=sends(Command::SetTitle(id))>
                {name}
            </button>
        }
    };
    view! {
        <div class="line compact">
            {search_box(["title-search", "Search your titles"], None, Callback::new(move |it| search.set(it)))}
        </div>
        <div id="sheet-titles" class="column scroll growing compact" data-list>
            {move || titles.get().into_iter().map(row).collect_view()}
        </div>
        {hint("Others see the one that you choose when they examine you.")}
    }
    .into_any()
}
