//! Which data files are open. A worker, a library and a renderer serve one set, and go with it.

use portalspace_dat::FileKind;

use super::{App, Failure, open_view, with};
use crate::{
    data::{
        Data, Handler, LocalFile, Refusal, Source,
        sets::{Offer, SERVED, Set},
    },
    dom,
    panels::screens::files,
};

impl App {
    /// Has the worker look through files that the player has handed over.
    pub(crate) fn offer(&mut self, files: Vec<LocalFile>) {
        if self.connection.is_none() {
            self.sets.note.clear();
            self.sets.offer = Some(Offer { files: files.clone(), tie: Vec::new() });
            self.open(None, Source::Local(files));
        }
    }

    pub(crate) fn break_tie(&mut self, path: &str) {
        if let Some(offer) = self.sets.offer.take() {
            self.offer(offer.keeping(path));
        }
    }

    pub(crate) fn choose_set(&mut self, server: &str, id: &str) {
        self.sets.note.clear();
        self.settings.change(|settings| _ = settings.data_sets.insert(server.into(), id.into()));
    }

    pub(crate) fn remove_set(&mut self, id: &str) {
        if self.is_open(id) {
            self.close_data();
        }
        self.sets.remove(id);
    }

    pub(super) fn open_set(&mut self, id: String) {
        let source = match &self.relay {
            Some(relay) if id == SERVED => Some(Source::Served(relay.files.clone())),
            _ => self.sets.get(&id).and_then(Set::source),
        };
        if let Some(source) = source.filter(|_| !self.is_open(&id)) {
            self.sets.offer = None;
            self.open(Some(id), source);
        }
    }

    pub(super) fn accept_offer(&mut self, paths: &[(FileKind, String)], passed_over: &[String]) {
        /// The rest of a long list would push the panel off the screen.
        const LISTED: usize = 4;
        let Some(offer) = self.sets.offer.take() else { return };
        let id = self.sets.accept(offer, paths);
        self.choose_set(&files::server(), &id);
        self.sets.note =
            passed_over.iter().take(LISTED).map(|line| format!("Left out {line}\n")).collect();
        // By the time that the player has logged in, the quicker stored copy may be there.
        self.close_data();
    }

    pub(super) fn handle_refusal(&mut self, refusal: &Refusal) {
        if self.sets.offer.is_none() {
            return self.handle_trouble(&refusal.cause);
        }
        self.close_data();
        self.sets.refuse(refusal);
    }

    pub(super) fn handle_trouble(&mut self, cause: &str) {
        let (cause, served) =
            (format!("The game's data cannot be read: {cause}."), self.is_open(SERVED));
        self.close_data();
        self.sets.offer = None;
        match self.connection {
            None => self.sets.note = cause,
            // What the relay said of its files may be out of date.
            Some(_) if served => self.fail(Failure::of_page(cause, "")),
            Some(_) => self.fail(Failure::of_connection(
                cause,
                "If this goes on, go back, remove the set and add its files again.",
            )),
        }
    }

    /// Tells the player of a damaged file. Play goes on, since most of the world may be whole.
    pub(super) fn report_damage(&mut self) {
        if let Some((path, cause)) = self.data.as_mut().and_then(Data::take_damage) {
            let remedy = match self.is_open(SERVED) {
                true => "Tell whoever runs the relay.",
                false => "Remove its set, and add a fresh copy of the files.",
            };
            files::show_damage(&format!(
                "{path} is damaged, or of a version that cannot be read, so parts of the world are \
                 missing. {remedy} ({cause})"
            ));
        }
    }

    fn is_open(&self, id: &str) -> bool {
        self.data.as_ref().is_some_and(|data| data.set.as_deref() == Some(id))
    }

    fn open(&mut self, set: Option<String>, source: Source) {
        self.close_data();
        let handler: Handler = |replies| with(|app| replies.for_each(|it| app.handle_reply(it)));
        match Data::start(set, source, handler) {
            Ok(data) => self.data = Some(data),
            Err(error) => self.handle_trouble(&dom::describe(&error)),
        }
    }

    fn close_data(&mut self) {
        files::clear_damage();
        // A renderer keeps what it has built by record id, and awaits the jobs that it has sent.
        if self.data.take().is_some_and(|data| data.has_run_jobs.get())
            && self.view.take().is_some()
        {
            open_view();
        }
    }
}
