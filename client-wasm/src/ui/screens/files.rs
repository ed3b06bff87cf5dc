//! The login screen's section for data files.

use leptos::{html::Details, prelude::*};
use portalspace_dat::FileKind;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DragEvent, Event, HtmlInputElement};

use super::patches;
use crate::{
    app::{self, App},
    data::{
        LocalFile, OfferState,
        sets::{self, SERVED, Sets, State},
    },
    dom,
    relay::FoundSet,
    settings,
    ui::{
        ask::ask,
        poll::{after_draw, watch_app},
        widgets::file_size,
    },
};

#[derive(Clone, Default, PartialEq)]
struct Files {
    purpose: String,
    rows: Vec<Row>,
    /// The server has no set.
    is_lacking: bool,
    stored_bytes: u64,
    offer: Option<OfferState>,
    note: String,
}

#[derive(Clone, Default, PartialEq)]
struct Row {
    id: String,
    name: String,
    detail: String,
    is_troubled: bool,
    is_selectable: bool,
    /// It is the browser's own copy.
    is_removable: bool,
    is_chosen: bool,
}

/// On any screen, the browser would leave the game to open a file that is dropped on it.
pub(super) fn refuse_drops() {
    for name in ["dragover", "drop"] {
        dom::listen(&dom::window(), name, |event: &DragEvent| {
            if carries_files(event) {
                event.prevent_default();
            }
        });
    }
}

/// `server` is the name of the one that the login form shows.
pub(super) fn view(server: Memo<String>) -> impl IntoView {
    let files = watch_app(move |app| sets::with(|sets| Files::of(app, sets, &server.read())));
    let (section, is_dropping) = (NodeRef::<Details>::new(), RwSignal::new(false));
    let trouble =
        Memo::new(move |_| files.with(|it| (it.is_lacking, it.offer.clone(), it.note.clone())));
    Effect::new(move || {
        if let Some(section) = section.get().filter(|_| trouble.get() != Default::default()) {
            section.set_open(true);
            after_draw(move || section.scroll_into_view_with_bool(false));
        }
    });
    let offer = move |files| {
        if let Some(server) = server.try_get_untracked() {
            app::change(|app| app.offer(files, server));
        }
    };
    let choose = move |event: Event| {
        let picker = event_target::<HtmlInputElement>(&event);
        let chosen = picker.files().map(|list| LocalFile::chosen(&list)).unwrap_or_default();
        // So that choosing the same again is a change.
        picker.set_value("");
        if !chosen.is_empty() {
            offer(chosen);
        }
    };
    let listeners = [
        window_event_listener(leptos::ev::dragover, move |event| {
            is_dropping.set(carries_files(&event))
        }),
        window_event_listener(leptos::ev::dragleave, move |_| is_dropping.set(false)),
        window_event_listener(leptos::ev::drop, move |event| {
            is_dropping.set(false);
            if let Some(drop) = event.data_transfer().filter(|_| carries_files(&event)) {
                let dropped = LocalFile::dropped(&drop);
                spawn_local(async move { offer(dropped.await) });
            }
        }),
    ];
    on_cleanup(move || _ = listeners.map(WindowListenerHandle::remove));
    view! {
        <details id="data" node_ref=section>
            <summary>"Game data files"</summary>
            <div class="column">
                {move || files.get().view(server.get())}
                {patches::view()}
                <div id="data-drop" class="column" class:inviting=is_dropping>
                    <p>"Drop the game's folder here, or its .dat files."</p>
                    <div class="row">
                        <label class="button file">
                            "Choose a folder"
                            <input
                                id="data-folder"
                                type="file"
                                prop:webkitdirectory=true
                                on:change=choose
                            />
                        </label>
                        <label class="button file">
                            "Choose files"
                            <input id="data-files" type="file" multiple on:change=choose />
                        </label>
                    </div>
                    <p class="hint">"They stay on this computer. Nothing is uploaded."</p>
                </div>
            </div>
        </details>
    }
}

impl Files {
    fn of(app: &App, sets: &Sets, server: &str) -> Self {
        let Some(relay) = &app.relay else { return Self::default() };
        let (choice, is_fixed) =
            (sets.choice(relay, server, &settings::current()), relay.dictates_files(server));
        let purpose = match choice {
            _ if is_fixed => {
                "The practice world has its own files. Yours are for real servers.".into()
            }
            Some(_) => format!("{server} is played with:"),
            None if relay.is_launcher && relay.found.is_none() => {
                "Looking for the game's files on this computer…".into()
            }
            None if sets.list.is_empty() && relay.found.iter().all(Vec::is_empty) => {
                format!("{server} needs the game's data files.")
            }
            None => format!("Choose the files to play {server} with."),
        };
        let (name, detail) = match relay.files_are_for_practice {
            true => ("The practice world's files", "They suit no real server"),
            false => ("The relay's files", "Read over the network"),
        };
        let served = (!relay.files.is_empty()).then(|| Row {
            id: SERVED.into(),
            name: name.into(),
            detail: detail.into(),
            is_selectable: true,
            ..Row::default()
        });
        let mut rows: Vec<_> = sets.list.iter().map(|set| Row::of(set, !is_fixed)).collect();
        rows.extend(relay.found.iter().flatten().map(|set| Row::of_found(set, !is_fixed)));
        if let Some(served) = served {
            let is_last_resort = relay.files_are_for_practice && !is_fixed;
            rows.insert(if is_last_resort { rows.len() } else { 0 }, served);
        }
        for row in &mut rows {
            row.is_chosen = choice.as_ref() == Some(&row.id);
        }
        Self {
            purpose,
            rows,
            is_lacking: choice.is_none(),
            stored_bytes: sets
                .list
                .iter()
                .filter(|it| it.state == State::Stored)
                .map(|it| it.bytes)
                .sum(),
            offer: sets.offer.as_ref().map(|offer| offer.state.clone()),
            note: sets.note.clone(),
        }
    }

    fn view(self, server: String) -> impl IntoView {
        view! {
            <p id="data-purpose">{self.purpose}</p>
            <div
                id="data-sets"
                class="column"
                role="radiogroup"
                aria-labelledby="data-purpose"
                hidden=self.rows.is_empty()
            >
                {self.rows.iter().map(|row| row.clone().view(server.clone())).collect_view()}
            </div>
            <p id="data-space" class="hint" hidden=self.stored_bytes == 0>
                {file_size(self.stored_bytes)}
                " kept in this browser"
            </p>
            <p id="data-note" class="error" role="alert" hidden=self.note.is_empty()>
                {self.note.clone()}
            </p>
            {self.offer.map(offer)}
        }
    }
}

fn offer(state: OfferState) -> impl IntoView {
    let names = |kinds: Vec<FileKind>| {
        kinds.iter().map(|it| it.usual_name()).collect::<Vec<_>>().join(" and ")
    };
    let (id, words, paths) = match state {
        OfferState::Reading => ("data-busy", "Looking through the files…".into(), Vec::new()),
        OfferState::Tie(paths) => {
            ("data-tie", "More than one file would do. Which do you mean?".into(), paths)
        }
        OfferState::Incomplete(given) => {
            let needed =
                [FileKind::Portal, FileKind::Cell].into_iter().filter(|it| !given.contains(it));
            let needed = names(needed.collect());
            (
                "data-waiting",
                format!("You have given {}. Now add {needed}.", names(given)),
                Vec::new(),
            )
        }
    };
    let path = |path: String| {
        let chosen = path.clone();
        let choose = move |_| {
            let path = chosen.clone();
            app::change(move |app| app.break_tie(&path))
        };
        view! {
            <button class="wrapping" data-path=path.clone() on:click=choose>
                {path.clone()}
            </button>
        }
    };
    view! {
        <div id=id class="column">
            <div class="line">
                <p class="growing" role="status">
                    {words}
                </p>
                <button id="data-cancel" on:click=|_| app::change(App::cancel_offer)>
                    "Cancel"
                </button>
            </div>
            {paths.into_iter().map(path).collect_view()}
        </div>
    }
}

impl Row {
    fn of(set: &sets::Set, is_selectable: bool) -> Self {
        let size = file_size(set.bytes);
        let (detail, is_troubled) = match &set.state {
            State::Stored => (size, false),
            State::Copying { .. } => (format!("{size}. Ready to play, and being copied"), false),
            State::Unsaved { cause, .. } => (format!("{size}. For this visit only: {cause}"), true),
            State::Unreadable(cause) => (format!("Unusable: {cause}"), true),
        };
        let is_selectable = is_selectable && !matches!(set.state, State::Unreadable(_));
        Self {
            id: set.id.clone(),
            name: set.name.clone(),
            detail,
            is_troubled,
            is_selectable,
            is_removable: true,
            is_chosen: false,
        }
    }

    fn of_found(set: &FoundSet, is_selectable: bool) -> Self {
        let (size, is_troubled) = (set.files.iter().map(|it| it.size).sum(), set.files.is_empty());
        Self {
            id: set.id.clone(),
            name: set.folder.clone(),
            detail: match is_troubled {
                true => format!("Unusable: {}", set.trouble),
                false => format!("{}. Found on this computer, and only read", file_size(size)),
            },
            is_troubled,
            is_selectable: is_selectable && !is_troubled,
            ..Self::default()
        }
    }

    fn view(self, server: String) -> impl IntoView {
        let Self { id, name, .. } = self.clone();
        let choose = move |_| {
            sets::with(|sets| sets.note.clear());
            settings::change(|settings| settings.data_sets.insert(server.clone(), id.clone()));
        };
        let id = self.id.clone();
        let remove = move |_| {
            let id = id.clone();
            ask(
                format!(
                    "Remove the browser's copy of “{name}”? Your own files stay where they are."
                ),
                move || {
                    let id = id.clone();
                    app::change(move |app| app.remove_set(&id))
                },
            )
        };
        view! {
            <div class="line data-set">
                <label class="growing">
                    <input
                        type="radio"
                        name="set"
                        data-set=self.id.clone()
                        disabled=!self.is_selectable
                        prop:checked=self.is_chosen
                        on:change=choose
                    />
                    <b>{self.name.clone()}</b>
                    <span class="hint" class:error=self.is_troubled>
                        {self.detail}
                    </span>
                </label>
                {self.is_removable
                    .then(|| {
                        view! {
                            <button
                                data-remove=self.id.clone()
                                aria-label=format!("Remove {}", self.name)
                                on:click=remove
                            >
                                "Remove"
                            </button>
                        }
                    })}
            </div>
        }
    }
}

fn carries_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|drag| drag.types().includes(&"Files".into(), 0))
}
