//! The character list: entering, deleting, restoring, and making a character in one step.

use leptos::{
    html::{Div, Input},
    prelude::*,
};
use portalspace_game::{CharacterSummary, Command, CreationCommand, Sex};
use web_sys::{MouseEvent, SubmitEvent};

use super::shell::shell;
use crate::{
    app, dom,
    ui::{
        poll::{after_draw, watch_app},
        widgets::sends,
    },
};

pub(super) fn view() -> AnyView {
    let server = watch_app(|app| app.game().map(|game| game.server_name().to_owned()));
    let characters =
        watch_app(|app| app.game().map(|it| it.characters().to_vec()).unwrap_or_default());
    let slots = watch_app(|app| app.game().map(|game| game.character_slots()));
    let refusal = watch_app(|app| app.game()?.refusal().map(str::to_owned));
    let is_waiting = watch_app(|app| app.game().is_some_and(|game| game.awaits_server()));
    let card = NodeRef::<Div>::new();
    after_draw(move || {
        let buttons =
            card.try_get_untracked().flatten().map(|it| dom::showing(&it, "button:enabled"));
        let _ = buttons.and_then(|buttons| Some(buttons.first()?.focus()));
    });
    let count = move || {
        let all = characters.read();
        let deleted =
            if all.iter().any(|it| it.deletion_seconds != 0) { ", deleted ones too" } else { "" };
        slots.get().map(|slots| format!("{} of {slots}{deleted}", all.len()))
    };
    let card = view! {
        <div class="column shrinking" node_ref=card>
            <div class="line">
                <h2 id="server-name" class="growing">
                    {server}
                </h2>
                <span id="character-count" class="hint">
                    {count}
                </span>
            </div>
            <div id="character-list" class="column scroll" data-list>
                {move || characters.get().into_iter().map(row).collect_view()}
            </div>
            <p id="no-characters" class="hint" hidden=move || !characters.read().is_empty()>
                "This account has no characters. Most servers make a new account for an unknown name, so check its spelling."
            </p>
            <button
                id="design"
                class:primary=move || characters.read().is_empty()
                on:click=sends(Command::Creation(CreationCommand::Begin))
            >
                "Design a character"
            </button>
            <p class="hint">"Or take a ready-made one, with looks picked by chance:"</p>
            {ready_made(Memo::new(move |_| characters.read().len()))}
            <p id="characters-error" class="error" role="alert">
                {refusal}
            </p>
            <div class="line">
                <button id="leave" on:click=sends(Command::Disconnect)>
                    "Back"
                </button>
                <p class="hint" role="status">
                    {move || is_waiting.get().then_some("Waiting for the server…")}
                </p>
            </div>
        </div>
    };
    shell("characters", (), card)
}

fn row(CharacterSummary { guid, name, deletion_seconds }: CharacterSummary) -> impl IntoView {
    let is_deleted = deletion_seconds != 0;
    let (verb, amend) = match is_deleted {
        true => ("Restore", sends(Command::Restore(guid))),
        false => ("Delete", sends(Command::Delete(guid))),
    };
    view! {
        <div class="line">
            <button
                class="character growing"
                disabled=is_deleted
                on:click=sends(Command::Enter(guid))
            >
                {name.clone()}
                {is_deleted.then_some(" (deleted)")}
            </button>
            <button
                class=format!("amend {}", verb.to_lowercase())
                aria-label=format!("{verb} {name}")
                on:click=move |event: MouseEvent| {
                    if event.detail() <= 1 {
                        amend(event)
                    }
                }
            >
                {verb}
            </button>
        </div>
    }
}

fn ready_made(count: Memo<usize>) -> impl IntoView {
    let (name, sex) = (NodeRef::<Input>::new(), RwSignal::new(Sex::Female));
    Effect::watch(
        move || count.get(),
        move |_, _, _| _ = name.get_untracked().map(|it| it.set_value("")),
        false,
    );
    let create = move |event: SubmitEvent| {
        event.prevent_default();
        let name = name.get_untracked().map(|it| it.value()).unwrap_or_default();
        app::command(Command::CreateCharacter { name, sex: sex.get_untracked() });
    };
    let choose = move |event| {
        sex.set(if event_target_value(&event) == "male" { Sex::Male } else { Sex::Female })
    };
    view! {
        <form id="create-form" class="line" on:submit=create>
            <input
                id="new-name"
                type="text"
                required
                maxlength="32"
                autocomplete="off"
                aria-label="New character's name"
                placeholder="A name"
                node_ref=name
            />
            <select id="new-sex" aria-label="Sex" on:change=choose>
                <option value="female">"Female"</option>
                <option value="male">"Male"</option>
            </select>
            <button id="create" type="submit">
                "Create"
            </button>
        </form>
    }
}
