//! The patches that servers have sent, as a part of the login screen's section for data files.

use leptos::prelude::*;

use crate::{
    app,
    data::overlays::{self, OverlayId},
    ui::{ask::ask, poll::watch_app, widgets::file_size},
};

pub(super) fn view() -> AnyView {
    overlays::relist();
    let list = watch_app(|_| overlays::list());
    (move || list.get().into_iter().map(row).collect_view()).into_any()
}

fn row((id, bytes): (OverlayId, u64)) -> AnyView {
    let (server, size) = (id.server(), file_size(bytes));
    let (name, label) =
        (format!("Patches from {server}"), format!("Remove the patches from {server}"));
    let question = format!("{label}? It sends them again when you next log in there.");
    let remove = move |_| {
        let id = id.clone();
        ask(question.clone(), move || {
            let id = id.clone();
            app::change(move |app| app.remove_overlay(id))
        })
    };
    view! {
        <div class="line data-set data-patches">
            <p class="growing">
                <b>{name}</b>
                <span class="hint">{format!("{size}. Used on that server only")}</span>
            </p>
            <button aria-label=label on:click=remove>
                "Remove"
            </button>
        </div>
    }
    .into_any()
}
