//! The controls that narrow and sort a list.

use leptos::prelude::*;
use portalspace_game::{ItemOrder, ItemQuery, Search};
use web_sys::{Event, KeyboardEvent};

use crate::{dom, json::name_of, ui::focus};

const TIP: &str = "Words in any order. \"Two words\" stand together, and -word leaves out.";
pub(crate) const ITEM_TIP: &str = "By name, kind, spell or property. \"Two words\" stand together, and -word \
                                   leaves out.\nCompare with value>500, burden<50, work>=7, armor>200 or damage>30.";

/// Enter gives the keys back to the game, and Esc also empties it.
pub(crate) fn search_box(
    [id, label]: [&'static str; 2],
    tip: Option<&'static str>,
    set: Callback<Search>,
) -> AnyView {
    let read = move |event: Event| {
        set.run(Search::new(&event_target_value(&event)));
        rewind(&event);
    };
    let leave = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            event_target::<web_sys::HtmlInputElement>(&event).set_value("");
            set.run(Search::default());
        } else if event.key() != "Enter" {
            return;
        }
        event.prevent_default();
        event.stop_propagation();
        focus::world();
    };
    view! {
        <input
            id=id
            type="search"
            maxlength="200"
            autocomplete="off"
            spellcheck="false"
            aria-label=label
            placeholder=label
            data-tip=tip.unwrap_or(TIP)
            on:input=read
            on:keydown=leave
        />
    }
    .into_any()
}

/// The heads of a list's columns. A click sorts by one, and a second click the other way round.
pub(crate) fn column_heads(
    query: RwSignal<ItemQuery>,
    columns: &'static [(ItemOrder, &'static str)],
) -> AnyView {
    let head = move |&(order, label): &(ItemOrder, &'static str)| {
        let sort = move |event: web_sys::MouseEvent| {
            query.update(|it| (it.reversed, it.order) = (it.order == order && !it.reversed, order));
            rewind(&event);
        };
        view! {
            <button
                data-order=name_of(&order)
                aria-label=format!("Sort by {label}")
                aria-pressed=move || (query.read().order == order).to_string()
                class:reversed=move || query.read().reversed
                on:click=sort
            >
                {label}
            </button>
        }
    };
    view! { <div class="heads" data-list>{columns.iter().map(head).collect_view()}</div> }
        .into_any()
}

/// Takes the long list of the event's window back to its top.
pub(crate) fn rewind(event: &Event) {
    for list in dom::around(event, ".window").iter().flat_map(|it| dom::showing(it, ".long")) {
        list.set_scroll_top(0);
    }
}
