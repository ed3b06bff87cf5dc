//! Fields whose text goes to the game. What the player types is never replaced under their hands.

use leptos::{html, prelude::*};
use portalspace_base::Guid;
use portalspace_game::{Command, ItemCommand};
use web_sys::{Event, SubmitEvent};

use crate::{app, ui::focus};

/// Sends a command unless the server could not store its text. In that case the game says why, and
/// the field should keep the text.
pub(crate) fn submit(command: Command) -> bool {
    let is_fit = command.objection().is_none();
    app::command(command);
    is_fit
}

/// A page or an inscription, which is saved when the focus leaves it. `stored` is what the server
/// has, with something that tells one subject from the next.
pub(crate) fn writing(
    id: &'static str,
    label: &'static str,
    stored: Memo<((Guid, usize), String)>,
    max_length: impl Fn() -> usize + Send + 'static,
    command: fn(String) -> Command,
) -> impl IntoView {
    let (node, objection) = (NodeRef::<html::Textarea>::new(), RwSignal::new(None));
    Effect::new(move || {
        if let (Some(field), (_, text)) = (node.get(), stored.get()) {
            field.set_value(&text);
            objection.set(None);
        }
    });
    view! {
        <textarea
            id=id
            class="paper"
            aria-label=label
            maxlength=max_length
            node_ref=node
            placeholder=format!("{label}: write here. It is saved when you leave it.")
            on:input=move |event| objection.set(command(event_target_value(&event)).objection())
            on:change=move |event| app::command(command(event_target_value(&event)))
        ></textarea>
        <p class="error" role="alert">
            {objection}
        </p>
    }
}

/// A one-line form that sends a name. `suggestion` fills it in whenever that changes to something.
pub(crate) fn name_form(
    id: &'static str,
    [label, action]: [&'static str; 2],
    suggestion: Signal<Option<String>>,
    command: fn(String) -> Command,
) -> impl IntoView {
    let node = NodeRef::<html::Input>::new();
    Effect::new(move || {
        if let (Some(field), Some(name)) = (node.get(), suggestion.get()) {
            field.set_value(&name);
        }
    });
    let send = move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(field) = node.get_untracked().filter(|it| submit(command(it.value()))) {
            field.set_value("");
            focus::world();
        }
    };
    view! {
        <form class="line" on:submit=send>
            <input
                id=format!("{id}-name")
                type="text"
                required
                maxlength="40"
                autocomplete="off"
                aria-label=label
                placeholder=label
                node_ref=node
            />
            <button id=id type="submit">
                {action}
            </button>
        </form>
    }
}

/// How much of the selection a drag or a button moves. `subject` is that item, with the amount to
/// start from and the most that there is.
pub(crate) fn amount(
    id: &'static str,
    label: &'static str,
    subject: Memo<Option<(Guid, u16, u16)>>,
) -> impl IntoView {
    let node = NodeRef::<html::Input>::new();
    Effect::new(move || {
        if let (Some(field), Some((item, usual, _))) = (node.get(), subject.get()) {
            let chosen = app::read(|app| app.session()?.amount_of(item)).flatten();
            field.set_value(&chosen.unwrap_or(usual).to_string());
        }
    });
    // What is not a number counts as none, which the game refuses to move.
    let set = |event: Event| {
        let amount = event_target_value(&event).parse::<f64>().unwrap_or(0.0) as u16;
        app::command(Command::Items(ItemCommand::SetAmount(Some(amount))));
    };
    view! {
        <input
            id=id
            type="number"
            min="1"
            aria-label=label
            node_ref=node
            on:input=set
            max=move || subject.get().map(|(.., most)| most)
            disabled=move || subject.get().is_none_or(|(.., most)| most <= 1)
        />
    }
}
