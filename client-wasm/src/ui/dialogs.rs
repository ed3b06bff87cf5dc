//! The dialogs in the middle of the screen: a yes-or-no question, and a server's pop-up.

use leptos::{html::Section, prelude::*};
use portalspace_game::{Command, Panel, Question};
use web_sys::{KeyboardEvent, MouseEvent};

use super::{
    ask, focus,
    poll::{each_tick, watch_app},
};
use crate::{app, dom};

#[derive(Clone, PartialEq)]
struct Shown {
    /// The game's id for it, or none for the page's own.
    id: Option<u32>,
    title: &'static str,
    text: String,
}

pub(super) fn view() -> impl IntoView {
    let asked = watch_app(|app| match ask::current() {
        Some(ask::Asked { text, since, .. }) => {
            let ready = dom::now() - since >= Question::READING_TIME;
            Some((Shown { id: None, title: "Are you sure?", text }, ready))
        }
        None => {
            let Question { id, title, text, ready, .. } = app.game()?.question()?.clone();
            Some((Shown { id: Some(id), title, text }, ready))
        }
    });
    let shown = Memo::new(move |_| asked.get().map(|(shown, _)| shown));
    let ready = Memo::new(move |_| asked.get().is_some_and(|(_, ready)| ready));
    let message = watch_app(|app| app.session()?.popup().map(str::to_owned));
    move || match shown.get() {
        Some(shown) => Some(question(shown, ready).into_any()),
        None => message.get().map(|text| popup(text).into_any()),
    }
}

fn question(Shown { id, title, text }: Shown, ready: Memo<bool>) -> impl IntoView {
    let answer = move |yes| match id {
        Some(id) => app::command(Command::Answer(id, yes)),
        None => ask::answer(yes),
    };
    // Neither half of a double-click, nor a key that is being held, answers.
    let agree = move |event: MouseEvent| {
        if ready.get_untracked() && event.detail() <= 1 {
            answer(true);
        }
    };
    let refuse = move |event: MouseEvent| {
        if event.detail() <= 1 {
            answer(false);
        }
    };
    let buttons = view! {
        <button
            id="question-yes"
            class="primary"
            aria-disabled=move || (!ready.get()).to_string()
            on:click=agree
        >
            "Yes"
        </button>
        <button id="question-no" on:click=refuse>
            "No"
            <kbd aria-hidden="true">"Esc"</kbd>
        </button>
    };
    dialog("question", title, text, buttons.into_any(), move || answer(false))
}

fn popup(text: String) -> impl IntoView {
    let close = || app::command(Command::Close(Panel::Popup));
    let button = view! {
        <button
            id="popup-close"
            class="primary"
            on:click=move |event| {
                if event.detail() <= 1 {
                    close()
                }
            }
        >
            "Close"
        </button>
    };
    dialog("popup", "A message", text, button.into_any(), close)
}

/// The dialog itself takes the focus, and none of its buttons does. One can come in the middle of a
/// fight, when the next Space is meant as a jump.
fn dialog(
    id: &'static str,
    title: &'static str,
    text: String,
    buttons: AnyView,
    dismiss: impl Fn() + 'static,
) -> impl IntoView {
    let (node, mut waiting) = (NodeRef::<Section>::new(), true);
    focus::return_afterwards();
    each_tick(move || {
        // It waits for the end of a sentence, whose rest would otherwise run as keys of the game.
        let typing = "#hud :is(textarea, input:not([type=checkbox], [type=range]))";
        if waiting && !focus::current().is_some_and(|it| dom::matches(&it, typing)) {
            waiting = false;
            focus::take(node);
        }
    });
    let keys = move |event: KeyboardEvent| {
        let Some(dialog) = node.get_untracked() else { return };
        match &*event.code() {
            "Escape" => dismiss(),
            "Enter" | "Space" if event.repeat() => {}
            "Tab" => {
                let mut stops = dom::showing(&dialog, "button");
                if event.shift_key() {
                    stops.reverse();
                }
                let at = stops.iter().position(|it| Some(it) == focus::current().as_ref());
                let _ = stops[at.map_or(0, |at| (at + 1) % stops.len())].focus();
            }
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <section
            id=id
            class="panel dialog"
            role="alertdialog"
            aria-labelledby="dialog-title"
            aria-describedby=format!("{id}-text")
            tabindex="-1"
            node_ref=node
            on:keydown=keys
        >
            <h2 id="dialog-title">{title}</h2>
            <p id=format!("{id}-text") class="scroll selectable" tabindex="0">
                {text}
            </p>
            <div class="row">{buttons}</div>
        </section>
    }
}
