//! Which data files are open. A worker, a library and a renderer serve one set with one server's
//! patches, and go with it.

use portalspace_base::CellId;
use portalspace_dat::{FileKind, Key};
use portalspace_game::Game;
use wasm_bindgen_futures::spawn_local;

use super::{App, change, open_view};
use crate::{
    audio,
    connection::Failure,
    data::{
        Data, Handler, LocalFile, Refusal, Source,
        overlays::{self, OverlayId},
        sets::{self, SERVED, Set},
    },
    dom,
    notices::{self, Topic},
    settings,
};

impl App {
    /// Has the worker look through files that the player has handed over for a server.
    pub(crate) fn offer(&mut self, files: Vec<LocalFile>, server: String) {
        if self.connection.is_none() {
            let files = sets::with(|sets| sets.begin_offer(files, server));
            self.open(None, Source::Local(files));
        }
    }

    /// Has a launcher look for the game's files on its machine.
    pub(crate) fn search_for_files(&mut self) {
        let Some(relay) = self.relay.as_ref().filter(|relay| relay.is_launcher) else { return };
        let search = relay.search();
        spawn_local(async move {
            let found = search.await.unwrap_or_else(|error| {
                let note = format!("The search for files failed: {}.", dom::describe(&error));
                sets::with(|sets| sets.note = note);
                Vec::new()
            });
            change(|app| {
                if let Some(relay) = &mut app.relay {
                    relay.found = Some(found);
                }
            });
        });
    }

    pub(crate) fn break_tie(&mut self, path: &str) {
        if let Some(files) = sets::with(|sets| sets.break_tie(path)) {
            self.open(None, Source::Local(files));
        }
    }

    pub(crate) fn cancel_offer(&mut self) {
        sets::with(|sets| sets.offer = None);
        if self.data.as_ref().is_some_and(|data| data.set.is_none()) {
            self.close_data();
        }
    }

    pub(crate) fn remove_set(&mut self, id: &str) {
        if self.is_open(id) {
            self.close_data();
        }
        sets::with(|sets| sets.remove(id));
    }

    pub(crate) fn remove_overlay(&mut self, id: OverlayId) {
        if self.has_overlay(&id) {
            self.close_data();
        }
        spawn_local(async move {
            let note = overlays::remove(&id)
                .await
                .err()
                .map(|error| format!("The patches cannot be removed: {}.", dom::describe(&error)));
            sets::with(|sets| sets.note = note.unwrap_or_default());
        });
    }

    /// Hands the worker a layer that the server has sent.
    pub(super) fn pass_on_layer(&mut self) {
        if let Some(pieces) = self.game_mut().and_then(Game::poll_layer)
            && let Some(Err(error)) = self.data.as_mut().map(|data| data.add_layer(pieces))
        {
            self.handle_trouble(&dom::describe(&error));
        }
    }

    pub(super) fn handle_patched(&mut self, changed: &[Key]) {
        if changed.iter().any(|key| key.file != FileKind::Cell) {
            self.forget_what_was_built();
        } else if let Some(view) = &mut self.view {
            view.renderer.reload(&changed.iter().map(|key| CellId(key.id.0)).collect::<Vec<_>>());
        }
        match self.game_mut() {
            Some(game) => game.handle_layer_applied(),
            None => overlays::relist(),
        }
    }

    pub(super) fn open_set(&mut self, id: String, overlay: OverlayId) {
        let source = match self.relay.as_ref().and_then(|relay| sets::served(relay, &id)) {
            Some(files) => Some(Source::Served(files.to_vec())),
            None => sets::with(|sets| sets.get(&id).and_then(Set::source)),
        };
        if let Some(source) = source.filter(|_| !(self.is_open(&id) && self.has_overlay(&overlay)))
        {
            sets::with(|sets| sets.offer = None);
            self.open(Some((id, overlay)), source);
        }
    }

    pub(super) fn accept_offer(&mut self, paths: &[(FileKind, String)], passed_over: &[String]) {
        let Some((server, id)) = sets::with(|sets| sets.accept(paths, passed_over)) else { return };
        settings::change(|settings| settings.data_sets.insert(server.clone(), id.clone()));
        // By the time that the player has logged in, the quicker stored copy may be there.
        self.close_data();
    }

    pub(super) fn handle_refusal(&mut self, refusal: &Refusal) {
        if self.data.as_ref().is_some_and(|data| data.set.is_some()) {
            return self.handle_trouble(&refusal.cause);
        }
        self.close_data();
        if let Some(files) = sets::with(|sets| sets.refuse(refusal)) {
            self.open(None, Source::Local(files));
        }
    }

    pub(super) fn handle_trouble(&mut self, cause: &str) {
        let cause = format!("The game's data cannot be read: {cause}.");
        self.give_up_data(match self.reads_served_files() {
            // What the relay said of its files may be out of date.
            true => Failure::of_page(cause, ""),
            false => Failure::of_connection(
                cause,
                "If this goes on, go back, remove the set and add its files again.",
            ),
        });
    }

    /// The worker's script comes from where the page did, which is usually the relay.
    pub(super) fn handle_unfetched_worker(&mut self) {
        self.give_up_data(Failure::passing(
            "The relay does not answer, so a part of the page could not be fetched.".into(),
            "It may have stopped. Your data files are not at fault.",
        ));
    }

    /// Tells the player of a damaged file. Play goes on, since most of the world may be whole.
    pub(super) fn report_damage(&mut self) {
        if let Some((path, cause)) = self.data.as_mut().and_then(Data::take_damage) {
            let remedy = match self.reads_served_files() {
                true if self.is_open(SERVED) => "Tell whoever runs the relay.",
                true => "Put a fresh copy in its folder.",
                false => "Remove its set, and add a fresh copy of the files.",
            };
            let text = format!(
                "{path} is damaged, or of a version that cannot be read, so parts of the world are \
                 missing. {remedy} ({cause})"
            );
            notices::post(Topic::DamagedFiles, text);
        }
    }

    fn give_up_data(&mut self, failure: Failure) {
        self.close_data();
        sets::with(|sets| sets.offer = None);
        match self.connection {
            Some(_) => self.fail(failure),
            // The connection has failed already, and has said why.
            None if self.failure.is_some() => {}
            None => sets::with(|sets| sets.note = failure.cause),
        }
    }

    fn reads_served_files(&self) -> bool {
        let set = self.data.as_ref().and_then(|data| data.set.as_deref());
        self.relay.as_ref().zip(set).is_some_and(|(relay, id)| sets::served(relay, id).is_some())
    }

    fn is_open(&self, id: &str) -> bool {
        self.data.as_ref().is_some_and(|data| data.set.as_deref() == Some(id))
    }

    fn has_overlay(&self, id: &OverlayId) -> bool {
        self.data.as_ref().is_some_and(|data| data.overlay_id.as_ref() == Some(id))
    }

    fn open(&mut self, set: Option<(String, OverlayId)>, source: Source) {
        self.close_data();
        let handler: Handler = |replies| {
            change(|app| {
                for reply in replies {
                    app.handle_reply(reply);
                }
            })
        };
        match Data::start(set, source, handler) {
            Ok(data) => self.data = Some(data),
            Err(error) => self.handle_trouble(&dom::describe(&error)),
        }
    }

    fn close_data(&mut self) {
        notices::withdraw(Topic::DamagedFiles);
        // A design is made of one set's tables.
        self.kept_creation = None;
        self.forget_what_was_built();
        self.data = None;
    }

    /// The mixer and the renderer keep what they have built by record id, and a renderer awaits the
    /// jobs that it has sent.
    fn forget_what_was_built(&mut self) {
        audio::forget_sounds();
        if self.data.as_ref().is_some_and(|data| data.has_run_jobs.take())
            && self.view.take().is_some()
        {
            open_view();
        }
    }
}
