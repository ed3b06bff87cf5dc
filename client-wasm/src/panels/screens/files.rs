//! The login screen's panel of data files, and the bar that follows a copy on every screen.

use web_sys::{DragEvent, Event};

use crate::{
    app::{self, App},
    data::{
        LocalFile,
        sets::{SERVED, Set, State},
    },
    dom::{self, Node, by_id},
    panels::Shown,
};

#[derive(Default)]
pub(super) struct FilesPanel {
    rows: Shown<Vec<Row>>,
    tie: Shown<Vec<String>>,
    /// The note, and whether the server lacks a set. Either opens the panel when it changes.
    trouble: Shown<(String, bool)>,
}

#[derive(PartialEq)]
struct Row {
    id: String,
    name: String,
    detail: String,
    troubled: bool,
    selectable: bool,
}

pub(super) fn install() {
    for id in ["data-files", "data-folder"] {
        by_id(id).on("change", move |_: &Event| {
            let files = by_id(id).field().files().map(|list| LocalFile::chosen(&list));
            // So that choosing the same again is a change.
            by_id(id).field().set_value("");
            files.into_iter().filter(|files| !files.is_empty()).for_each(offer);
        });
    }
    by_id("close-damage").on("click", |_: &Event| clear_damage());
    // On every screen, or the browser would leave the game to open the file.
    dom::listen(&dom::window(), "dragover", |event: &DragEvent| {
        if carries_files(event) {
            event.prevent_default();
            by_id("screens").class("dropping", !by_id("login").0.hidden());
        }
    });
    dom::listen(&dom::window(), "dragleave", |_: &Event| {
        by_id("screens").class("dropping", false);
    });
    dom::listen(&dom::window(), "drop", |event: &DragEvent| {
        by_id("screens").class("dropping", false);
        if let Some(drop) = event.data_transfer().filter(|_| carries_files(event)) {
            event.prevent_default();
            if !by_id("login").0.hidden() {
                let files = LocalFile::dropped(&drop);
                wasm_bindgen_futures::spawn_local(async { offer(files.await) });
            }
        }
    });
    by_id("data-sets").on("change", |event: &Event| {
        if let Some(id) = dom::data_at(event, "set") {
            app::with(|app| app.choose_set(&server(), &id));
        }
    });
    by_id("data").on("click", |event: &Event| {
        if let Some(id) = dom::data_at(event, "remove") {
            app::with(|app| app.remove_set(&id));
        } else if let Some(path) = dom::data_at(event, "path") {
            app::with(|app| app.break_tie(&path));
        }
    });
}

/// The name of the server that the login form shows.
pub(crate) fn server() -> String {
    by_id("server").field().value()
}

fn carries_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|drag| drag.types().includes(&"Files".into(), 0))
}

fn offer(files: Vec<LocalFile>) {
    by_id("data").attribute("open", "");
    app::with(|app| app.offer(files));
}

impl FilesPanel {
    pub(super) fn refresh(&mut self, app: &App) {
        let (Some(relay), sets, server) = (&app.relay, &app.sets, server()) else { return };
        let (choice, fixed) =
            (sets.choice(relay, &server, &app.settings), relay.dictates_files(&server));
        by_id("data-purpose").text(&match choice {
            _ if fixed => {
                "The practice world has its own files. Yours are for real servers.".into()
            }
            Some(_) => format!("{server} is played with:"),
            None if sets.list.is_empty() => format!("{server} needs the game's data files."),
            None => format!("Choose the files to play {server} with."),
        });

        let served = (!relay.files.is_empty()).then(|| Row {
            id: SERVED.into(),
            name: "The relay's files".into(),
            detail: "Read over the network".into(),
            troubled: false,
            selectable: true,
        });
        let rows = served.into_iter().chain(sets.list.iter().map(|set| Row::of(set, !fixed)));
        if let Some(rows) = self.rows.changed(rows.collect()) {
            let list = by_id("data-sets");
            list.clear();
            rows.iter().for_each(|row| row.build(&list));
        }
        for radio in dom::all("#data-sets input") {
            radio.field().set_checked(radio.0.get_attribute("data-set").as_deref() == choice);
        }
        let stored = sets.list.iter().filter(|set| set.state == State::Stored);
        let used = stored.map(|set| set.bytes).sum();
        by_id("data-space").show(used > 0).text(&format!("{} kept in this browser", size(used)));

        let tie = sets.offer.as_ref().map(|offer| offer.tie.clone());
        by_id("data-busy").show(tie.as_ref().is_some_and(Vec::is_empty));
        if let Some(paths) = self.tie.changed(tie.unwrap_or_default()) {
            by_id("data-tie").show(!paths.is_empty());
            let list = by_id("data-paths");
            list.clear();
            paths.iter().for_each(|path| _ = list.add_button(path).attribute("data-path", path));
            list.0.scroll_into_view_with_bool(false);
        }
        if let Some((note, lacking)) = self.trouble.changed((sets.note.clone(), choice.is_none())) {
            by_id("data-note").show(!note.is_empty()).text(note);
            if *lacking || !note.is_empty() {
                by_id("data").attribute("open", "");
            }
            by_id("data-note").0.scroll_into_view_with_bool(false);
        }
    }
}

/// Adds a line to the notice of damaged files, which stays on every screen until it is closed.
pub(crate) fn show_damage(line: &str) {
    by_id("damaged-files").add("p").text(line);
    by_id("damage").show(true);
}

pub(crate) fn clear_damage() {
    by_id("damaged-files").clear();
    by_id("damage").show(false);
}

pub(super) fn refresh_copy_bar(sets: &[Set]) {
    let copies = sets.iter().filter_map(|set| match set.state {
        State::Copying { done, .. } => Some((done, set.bytes)),
        _ => None,
    });
    let bar = by_id("copying");
    let sum = copies.reduce(|sum, copy| (sum.0 + copy.0, sum.1 + copy.1));
    bar.show(sum.is_some());
    if let Some((done, total)) = sum {
        let caption =
            format!("Keeping your files for next time: {} of {}", size(done), size(total));
        bar.fill(done as f32 / total as f32, &caption);
    }
}

impl Row {
    fn of(set: &Set, selectable: bool) -> Self {
        let size = size(set.bytes);
        let (detail, troubled) = match &set.state {
            State::Stored => (size, false),
            State::Copying { .. } => (format!("{size}. Ready to play, and being copied"), false),
            State::Unsaved { cause, .. } => (format!("{size}. For this visit only: {cause}"), true),
            State::Unreadable(cause) => (format!("Unusable: {cause}"), true),
        };
        let selectable = selectable && !matches!(set.state, State::Unreadable(_));
        Self { id: set.id.clone(), name: set.name.clone(), detail, troubled, selectable }
    }

    fn build(&self, list: &Node) {
        let row = list.add("div");
        let label = row.add("label");
        let radio = label.add("input");
        radio.attribute("type", "radio").attribute("name", "set").attribute("data-set", &self.id);
        radio.field().set_disabled(!self.selectable);
        label.add("b").text(&self.name);
        label.add("span").class("hint", true).class("error", self.troubled).text(&self.detail);
        if self.id != SERVED {
            let button = row.add_button("Remove");
            button.attribute("data-remove", &self.id);
            button.attribute("aria-label", &format!("Remove {}", self.name));
        }
    }
}

/// In decimal units, as browsers show storage.
pub(super) fn size(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes @ ..9.95 => format!("{megabytes:.1} MB"),
        megabytes @ ..999.5 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.2} GB", megabytes / 1e3),
    }
}
