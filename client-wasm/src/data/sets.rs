//! The player's sets of data files: adding, copying and removing them, and which a server uses.

use std::cell::RefCell;

use portalspace_dat::FileKind;
use portalspace_page::settings::Settings;
use wasm_bindgen_futures::spawn_local;
use web_sys::{BroadcastChannel, Event};

use super::{
    local::LocalFile,
    messages::{Refusal, RemoteFile, Source},
    offer::Offer,
    store::{self, Found, Manifest},
};
use crate::{
    dom,
    notices::{self, Topic},
    relay::Relay,
};

/// Stands for the relay's files where a set's id might be.
pub(crate) const SERVED: &str = "relay";
/// How many of the files that were left out are named.
const LISTED: usize = 4;

thread_local! {
    static SETS: RefCell<Sets> = RefCell::default();
    /// Tells other tabs that the store has changed.
    static NEWS: Option<BroadcastChannel> = BroadcastChannel::new("portalspace-sets").ok();
}

#[derive(Default)]
pub(crate) struct Sets {
    pub(crate) list: Vec<Set>,
    /// The store has been looked through at least once.
    pub(crate) listed: bool,
    pub(crate) offer: Option<Offer>,
    /// The last thing to go wrong.
    pub(crate) note: String,
    /// The set that was last added in this visit, which a language or high-resolution file can join.
    newest: Option<(String, Vec<LocalFile>)>,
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

pub(crate) fn with<R>(act: impl FnOnce(&mut Sets) -> R) -> R {
    SETS.with_borrow_mut(act)
}

/// The files of a set that is read through the relay: its own, or one that it has found.
pub(crate) fn served<'a>(relay: &'a Relay, id: &str) -> Option<&'a [RemoteFile]> {
    let found = relay.found.iter().flatten().find(|set| set.id == id).map(|set| &set.files);
    let files = if id == SERVED { &relay.files } else { found? };
    (!files.is_empty()).then_some(files)
}

/// Lists the store now and whenever another tab changes it, and clears away interrupted copies.
pub(crate) fn start() {
    if let Some(news) = NEWS.with(Option::clone) {
        dom::listen(&news, "message", |_: &Event| spawn_local(async { _ = relist().await }));
    }
    spawn_local(async {
        for id in relist().await {
            let note = if store::sweep(&id).await {
                "A copy was interrupted, and has been cleared away. Add those files again."
            } else {
                "Another tab is copying files. They will show here when it has finished."
            };
            with(|sets| {
                if sets.get(&id).is_none() {
                    sets.note = note.into();
                }
            });
        }
    });
}

/// Gives the ids of unfinished copies.
async fn relist() -> Vec<String> {
    // With no store there are no sets, and a copy will say why.
    let (found, mut unfinished) = (store::list().await.unwrap_or_default(), Vec::new());
    with(|sets| {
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
    pub(crate) fn choice(
        &self,
        relay: &Relay,
        server: &str,
        settings: &Settings,
    ) -> Option<String> {
        let served = (!relay.files.is_empty()).then_some(SERVED);
        let stored = self.list.iter().filter(|set| set.source().is_some()).map(|set| &*set.id);
        let found = relay.found.iter().flatten().filter(|set| !set.files.is_empty());
        let mut usable = stored.chain(found.map(|set| &*set.id));
        let id = match settings.data_sets.get(server) {
            _ if relay.dictates_files(server) => served,
            Some(id) if id == SERVED => served,
            // No other stands in for one that has gone, since servers' files differ.
            Some(id) => usable.find(|usable| usable == id),
            None => (served.filter(|_| !relay.files_are_for_practice))
                .or(usable.next().filter(|_| usable.next().is_none())),
        };
        id.map(str::to_owned)
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Set> {
        self.list.iter().find(|set| set.id == id)
    }

    /// Gives the files for the worker to look through: these, and any that were waiting for them.
    pub(crate) fn begin_offer(&mut self, files: Vec<LocalFile>, server: String) -> Vec<LocalFile> {
        self.note.clear();
        let offer = Offer::new(files, server, self.offer.take());
        self.offer.insert(offer).files()
    }

    /// Gives the files to look through again, without those that tied with `path`.
    pub(crate) fn break_tie(&mut self, path: &str) -> Option<Vec<LocalFile>> {
        Some(self.offer.as_mut()?.break_tie(path))
    }

    /// Makes a set of the offered files that the worker chose, and starts to copy it. It gives the
    /// server that they were offered for, and the set's id.
    pub(crate) fn accept(
        &mut self,
        paths: &[(FileKind, String)],
        passed_over: &[String],
    ) -> Option<(String, String)> {
        let offer = self.offer.take()?;
        let files = offer.under_usual_names(paths);
        let id = identify(&files);
        let lesser = offer.extends.filter(|lesser| *lesser != id);
        let inherited = lesser.as_ref().and_then(|id| self.get(id)).map(|set| set.name.clone());
        if let Some(lesser) = lesser {
            self.remove(&lesser);
        }
        self.note = passed_over.iter().take(LISTED).map(|it| format!("Left out {it}\n")).collect();
        let name = match self.get(&id) {
            Some(Set { state: State::Stored | State::Copying { .. }, .. }) => {
                self.newest = None;
                return Some((offer.server, id));
            }
            Some(Set { state: State::Unsaved { .. }, name, .. }) => name.clone(),
            _ => inherited.unwrap_or_else(|| {
                self.free_name(paths.first().and_then(|(_, portal)| portal.rsplit('/').nth(1)))
            }),
        };
        let manifest = Manifest::new(name.clone(), &files);
        let state = State::Copying { files: files.clone(), done: 0 };
        self.put(Set { id: id.clone(), name, bytes: manifest.bytes, state });
        self.newest = Some((id.clone(), files.clone()));
        spawn_local(copy(id.clone(), manifest, files));
        Some((offer.server, id))
    }

    /// Gives the files to look through next, if those that were refused can join the newest set.
    pub(crate) fn refuse(&mut self, refusal: &Refusal) -> Option<Vec<LocalFile>> {
        let offer = self.offer.as_mut()?;
        if !offer.wait_for_player(refusal) {
            self.offer = None;
            self.note = format!("These files cannot be used: {}", refusal.cause);
            return None;
        }
        let (id, files) = self.newest.as_ref().filter(|_| offer.holds_only_extras())?;
        Some(offer.extend(id, files))
    }

    /// The caller must have stopped reading it.
    pub(crate) fn remove(&mut self, id: &str) {
        self.note.clear();
        self.newest.take_if(|(newest, _)| newest == id);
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
                    with(|sets| sets.note = note);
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
        with(|sets| match sets.list.iter_mut().find(|set| set.id == id) {
            Some(Set { state: State::Copying { done, .. }, .. }) => {
                *done = bytes;
                Ok(())
            }
            _ => Err("it was stopped".into()),
        })
    };
    let saved = store::save(&id, &manifest, &files, progress).await;
    // It may have been removed as its last bytes were written.
    if saved.is_ok() && with(|sets| sets.get(&id).is_none()) {
        let _ = store::remove(&id).await;
    }
    tell_other_tabs();
    with(|sets| {
        let Some(set) = sets.list.iter_mut().find(|set| set.id == id) else { return };
        set.state = match saved.map_err(|error| store::describe(&error)) {
            Ok(()) => State::Stored,
            Err(cause) => {
                let text = format!("Your data files are not kept for next time: {cause}.");
                notices::post(Topic::UnsavedFiles, text);
                State::Unsaved { files, cause }
            }
        };
    });
}

fn tell_other_tabs() {
    if let Some(news) = NEWS.with(Option::clone) {
        let _ = news.post_message(&true.into());
    }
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
