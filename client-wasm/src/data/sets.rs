//! The player's sets of data files: adding, copying and removing them, and which a server uses.

use gloo_events::EventListener;
use portalspace_dat::FileKind;
use portalspace_game::Event;
use wasm_bindgen_futures::spawn_local;
use web_sys::BroadcastChannel;

use super::{
    LocalFile, Refusal, Source,
    store::{self, Found, Manifest},
};
use crate::{app, dom, relay::Relay, settings::Settings};

/// Stands for the relay's files where a set's id might be.
pub(crate) const SERVED: &str = "relay";

thread_local! {
    /// Tells other tabs that the store has changed.
    static NEWS: Option<BroadcastChannel> = BroadcastChannel::new("portalspace-sets").ok();
}

#[derive(Default)]
pub(crate) struct Sets {
    pub(crate) list: Vec<Set>,
    /// The store has been looked through at least once.
    pub(crate) listed: bool,
    /// Files that the player has handed over, and that are not yet a set.
    pub(crate) offer: Option<Offer>,
    /// The last thing to go wrong.
    pub(crate) note: String,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Set {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) bytes: u64,
    pub(crate) state: State,
}

#[derive(Clone, PartialEq)]
pub(crate) enum State {
    Stored,
    /// Playable meanwhile, from `files`.
    Copying {
        files: Vec<LocalFile>,
        done: u64,
    },
    /// Playable for this visit only.
    Unsaved {
        files: Vec<LocalFile>,
        cause: String,
    },
    Unreadable(&'static str),
}

pub(crate) struct Offer {
    pub(crate) files: Vec<LocalFile>,
    /// Paths that the player must choose between. With none, the worker is looking at the files.
    pub(crate) tie: Vec<String>,
}

impl Offer {
    /// The files, without the others that tied with `path`.
    pub(crate) fn keeping(mut self, path: &str) -> Vec<LocalFile> {
        self.files.retain(|file| file.path == path || !self.tie.contains(&file.path));
        self.files
    }
}

/// Lists the store now and whenever another tab changes it, and clears away interrupted copies.
pub(crate) fn start() {
    NEWS.with(|news| {
        if let Some(news) = news {
            EventListener::new(news, "message", |_| spawn_local(async { _ = relist().await }))
                .forget();
        }
    });
    spawn_local(async {
        for id in relist().await {
            let note = if store::sweep(&id).await {
                "A copy was interrupted, and has been cleared away. Add those files again."
            } else {
                "Another tab is copying files. They will show here when it has finished."
            };
            app::with(|app| {
                if app.sets.get(&id).is_none() {
                    app.sets.note = note.into();
                }
            });
        }
    });
}

/// Gives the ids of unfinished copies.
async fn relist() -> Vec<String> {
    // With no store there are no sets, and a copy will say why.
    let (found, mut unfinished) = (store::list().await.unwrap_or_default(), Vec::new());
    app::with(|app| {
        let sets = &mut app.sets;
        sets.list.retain(|set| matches!(set.state, State::Copying { .. } | State::Unsaved { .. }));
        for (id, found) in found {
            let (name, bytes, state) = match found {
                Found::Whole(Manifest { name, bytes, .. }) => (name, bytes, State::Stored),
                Found::Unreadable(cause) => ("Unknown files".into(), 0, State::Unreadable(cause)),
                Found::Unfinished => {
                    unfinished.push(id);
                    continue;
                }
            };
            sets.put(Set { id, name, bytes, state });
        }
        if std::mem::replace(&mut sets.listed, true) {
            sets.note.clear();
        }
    });
    unfinished
}

impl Sets {
    /// The id of the set that a server is played with. `None` if the player has to say.
    pub(crate) fn choice(&self, relay: &Relay, server: &str, settings: &Settings) -> Option<&str> {
        let served = (!relay.files.is_empty()).then_some(SERVED);
        let mut usable = self.list.iter().filter(|set| set.source().is_some());
        match settings.data_sets.get(server) {
            _ if relay.dictates_files(server) => served,
            Some(id) if id == SERVED => served,
            // No other stands in for one that has gone, since servers' files differ.
            Some(id) => usable.find(|set| set.id == *id).map(|set| &*set.id),
            None => {
                served.or(usable.next().filter(|_| usable.next().is_none()).map(|set| &*set.id))
            }
        }
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Set> {
        self.list.iter().find(|set| set.id == id)
    }

    /// Makes a set of the offered files that the worker chose, and starts to copy it. Gives its id.
    pub(crate) fn accept(&mut self, offer: Offer, paths: &[(FileKind, String)]) -> String {
        let chosen = |(kind, path): &(FileKind, String)| {
            let file = offer.files.iter().find(|file| file.path == *path)?.file.clone();
            Some(LocalFile { path: kind.usual_name().into(), file })
        };
        let files: Vec<_> = paths.iter().filter_map(chosen).collect();
        let id = identify(&files);
        let name = match self.get(&id) {
            Some(Set { state: State::Stored | State::Copying { .. }, .. }) => return id,
            Some(Set { state: State::Unsaved { .. }, name, .. }) => name.clone(),
            _ => self.free_name(paths.first().and_then(|(_, portal)| portal.rsplit('/').nth(1))),
        };
        let manifest = Manifest::new(name.clone(), &files);
        let state = State::Copying { files: files.clone(), done: 0 };
        self.put(Set { id: id.clone(), name, bytes: manifest.bytes, state });
        spawn_local(copy(id.clone(), manifest, files));
        id
    }

    pub(crate) fn refuse(&mut self, Refusal { cause, tie }: &Refusal) {
        self.offer = self.offer.take().filter(|_| !tie.is_empty());
        match &mut self.offer {
            Some(offer) => offer.tie.clone_from(tie),
            None => self.note = format!("These files cannot be used: {cause}"),
        }
    }

    /// The caller must have stopped reading it.
    pub(crate) fn remove(&mut self, id: &str) {
        self.note.clear();
        let Some(set) = self.list.extract_if(.., |set| set.id == id).next() else { return };
        // A copy that is under way notices, and clears up after itself.
        if matches!(set.state, State::Stored | State::Unreadable(_)) {
            spawn_local(async move {
                let removed = store::remove(&set.id).await;
                tell_other_tabs();
                if let Err(error) = removed {
                    relist().await;
                    let note =
                        format!("{} cannot be removed: {}.", set.name, dom::describe(&error));
                    app::with(|app| app.sets.note = note);
                }
            });
        }
    }

    fn put(&mut self, set: Set) {
        self.list.retain(|known| known.id != set.id);
        let at = self.list.partition_point(|known| known.name <= set.name);
        self.list.insert(at, set);
    }

    fn free_name(&self, folder: Option<&str>) -> String {
        let stem = folder.unwrap_or("My files");
        let mut names = [stem.to_owned()].into_iter().chain((2..).map(|n| format!("{stem} ({n})")));
        names.find(|name| self.list.iter().all(|set| set.name != *name)).unwrap_or_default()
    }
}

impl Set {
    pub(crate) fn source(&self) -> Option<Source> {
        match &self.state {
            State::Stored => Some(Source::Stored(self.id.clone())),
            State::Copying { files, .. } | State::Unsaved { files, .. } => {
                Some(Source::Local(files.clone()))
            }
            State::Unreadable(_) => None,
        }
    }
}

async fn copy(id: String, manifest: Manifest, files: Vec<LocalFile>) {
    let progress = |bytes| {
        app::with(|app| match app.sets.list.iter_mut().find(|set| set.id == id) {
            Some(Set { state: State::Copying { done, .. }, .. }) => {
                *done = bytes;
                Ok(())
            }
            _ => Err("it was stopped".into()),
        })
    };
    let saved = store::save(&id, &manifest, &files, progress).await;
    tell_other_tabs();
    app::with(|app| {
        let Some(set) = app.sets.list.iter_mut().find(|set| set.id == id) else { return };
        set.state = match saved.map_err(|error| store::describe(&error)) {
            Ok(()) => State::Stored,
            Err(cause) => {
                let warning = format!("Your data files are not kept for next time: {cause}.");
                if app.connection.is_some() {
                    app.panels.handle_event(&Event::Toast(warning));
                }
                State::Unsaved { files, cause }
            }
        };
    });
}

fn tell_other_tabs() {
    NEWS.with(|news| news.iter().for_each(|news| _ = news.post_message(&true.into())));
}

/// The same for the same files, so that adding them twice makes one set. It is FNV-1a over their
/// kinds, sizes and dates, since hashing their contents would keep the player waiting.
fn identify(files: &[LocalFile]) -> String {
    let facts = |file: &LocalFile| {
        format!("{} {} {};", file.path, file.size(), file.file.last_modified() as i64).into_bytes()
    };
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    format!("{:016x}", files.iter().flat_map(facts).fold(0xCBF2_9CE4_8422_2325, step))
}
