//! The cache of decoded records that the rest of the program reads from.

use std::{
    any::Any,
    collections::HashSet,
    sync::{Arc, Mutex},
};

use portalspace_base::{CellId, Landblock, RecordId};
use serde::{Deserialize, Serialize};

use crate::{
    Answer, FileKind, Files, Key, OverlaySummary, PatchLayer, Record,
    cache::{Cache, lock},
    overlay::Overlay,
};

const DEFAULT_BUDGET_BYTES: usize = 64 << 20;
/// What a slot costs by itself, so that absent records count too.
const SLOT_BYTES: usize = 128;

/// Decoded records, shared through `Arc`s.
///
/// A library either reads its own [`Files`], or is fed. To feed one, send the keys from
/// [`take_wanted`](Self::take_wanted) to whoever has the files, and pass each
/// [`answer`](Self::answer) to [`supply`](Self::supply). Do the same, with less haste, for those from
/// [`take_wanted_later`](Self::take_wanted_later).
///
/// Over its budget it drops the least recently used records that nobody else holds. Work that needs
/// several records at once should hold on to each as it arrives.
pub struct Library {
    files: Option<Files>,
    overlay: Mutex<Overlay>,
    state: Mutex<State>,
}

/// Why there is no record to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Missing {
    /// It has been asked for: try again later.
    #[error("the record has not arrived yet")]
    Pending,
    #[error("the data files have no such record")]
    Absent,
    /// The record's name, and what is wrong with it.
    #[error("{0}")]
    Broken(Arc<str>),
}

/// The first record of a file that has been found broken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Damage {
    pub file: FileKind,
    /// The record's name, and what is wrong with it.
    pub cause: String,
}

struct State {
    slots: Cache<Key, Slot>,
    /// Asked for and not yet supplied.
    awaited: HashSet<Key>,
    /// Those of `awaited` that have not been handed out, oldest first.
    wanted: Vec<Key>,
    /// The same two for records that are only being read ahead.
    awaited_later: HashSet<Key>,
    wanted_later: Vec<Key>,
    withheld: Vec<Landblock>,
    damaged_files: Vec<FileKind>,
    /// What has not yet been handed out by [`Library::take_damage`].
    damage: Vec<Damage>,
}

type Shared = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
enum Slot {
    /// Supplied, and to be decoded when next asked for.
    Stored(Arc<Vec<u8>>),
    Decoded(Shared),
    Missing(Missing),
}

impl Library {
    /// A library that reads `files` itself. A record is pending, and wanted, only while a read of it
    /// fails with [`WouldBlock`](std::io::ErrorKind::WouldBlock).
    pub fn new(files: Files) -> Self {
        Self { files: Some(files), ..Self::fed() }
    }

    /// An empty library, to be fed.
    pub fn fed() -> Self {
        let slots = Cache::new(DEFAULT_BUDGET_BYTES);
        let state = State {
            slots,
            awaited: HashSet::new(),
            wanted: Vec::new(),
            awaited_later: HashSet::new(),
            wanted_later: Vec::new(),
            withheld: Vec::new(),
            damaged_files: Vec::new(),
            damage: Vec::new(),
        };
        Self { files: None, overlay: Mutex::default(), state: Mutex::new(state) }
    }

    /// Replaces the budget of 64 MiB. Records count at their stored size.
    pub fn with_budget(self, bytes: usize) -> Self {
        lock(&self.state).slots.set_budget(bytes);
        self
    }

    pub fn files(&self) -> Option<&Files> {
        self.files.as_ref()
    }

    /// A record's bytes, from the overlay or else from the library's own files.
    pub fn answer(&self, key: Key) -> Answer {
        let patched = lock(&self.overlay).answer(key);
        patched.or_else(|| Some(self.files.as_ref()?.answer(key))).unwrap_or(Answer::Absent)
    }

    /// Puts a layer of a server's patches on top of the files. Any library that this one feeds must
    /// then [`forget`](Self::forget) the layer's keys.
    pub fn add_layer(&self, layer: PatchLayer) {
        self.forget(&layer.keys());
        lock(&self.overlay).add(layer);
    }

    pub fn overlay(&self) -> OverlaySummary {
        lock(&self.overlay).summary()
    }

    /// Drops records that have changed, so that they are read or asked for afresh.
    pub fn forget(&self, keys: &[Key]) {
        let mut state = lock(&self.state);
        keys.iter().for_each(|key| state.slots.remove(key));
    }

    /// Makes the cell records of these landblocks, and no others, pending until the next call. That
    /// is for while a server sends newer ones.
    pub fn withhold(&self, landblocks: &[Landblock]) {
        landblocks.clone_into(&mut lock(&self.state).withheld);
    }

    /// How much of the budget is in use.
    pub fn bytes(&self) -> usize {
        lock(&self.state).slots.bytes()
    }

    /// A record. Id zero, and any id that belongs to another type, is absent.
    pub fn get<T: Record>(&self, id: T::Id) -> Result<Arc<T>, Missing> {
        let key = T::key(id);
        if !T::lives_at(key) {
            return Err(Missing::Absent);
        }
        let decode = |id, bytes: &[u8]| T::decode(id, bytes).map(|record| Arc::new(record) as _);
        self.load(key, decode)?.downcast().map_err(|_| Missing::Absent)
    }

    /// The keys that have been missed since the last call, each given once.
    pub fn take_wanted(&self) -> Vec<Key> {
        std::mem::take(&mut lock(&self.state).wanted)
    }

    /// Like [`get`](Self::get), for a record that nothing waits for yet. A later `get` hurries it.
    pub fn read_ahead<T: Record>(&self, id: T::Id) -> Result<Arc<T>, Missing> {
        let key = T::key(id);
        if T::lives_at(key) && self.ask_for_later(key) {
            return Err(Missing::Pending);
        }
        self.get(id)
    }

    /// Gives whether the record has yet to be supplied.
    fn ask_for_later(&self, key: Key) -> bool {
        let mut state = lock(&self.state);
        let is_lacking = self.files.is_none() && state.slots.get(&key).is_none();
        if is_lacking && !state.awaited.contains(&key) && state.awaited_later.insert(key) {
            state.wanted_later.push(key);
        }
        is_lacking
    }

    /// The keys that [`read_ahead`](Self::read_ahead) has missed since the last call.
    pub fn take_wanted_later(&self) -> Vec<Key> {
        std::mem::take(&mut lock(&self.state).wanted_later)
    }

    /// The files that have been found damaged since the last call, each given once. Callers of
    /// [`get`](Self::get) only show a placeholder, so the library's owner must tell the player.
    pub fn take_damage(&self) -> Vec<Damage> {
        std::mem::take(&mut lock(&self.state).damage)
    }

    /// How many records [`get`](Self::get) has missed that have not been supplied.
    pub fn pending(&self) -> usize {
        lock(&self.state).awaited.len()
    }

    /// Delivers a record, which need not have been asked for.
    pub fn supply(&self, key: Key, answer: Answer) {
        let (slot, bytes) = self.slot_for(key, answer);
        let mut state = lock(&self.state);
        state.awaited.remove(&key);
        state.awaited_later.remove(&key);
        if !matches!(slot, Slot::Missing(Missing::Pending)) {
            state.store(key, slot, bytes);
        }
    }

    fn load(
        &self,
        key: Key,
        decode: fn(RecordId, &[u8]) -> portalspace_base::codec::Result<Shared>,
    ) -> Result<Shared, Missing> {
        let cached = {
            let mut state = lock(&self.state);
            if key.file == FileKind::Cell && state.withheld.contains(&CellId(key.id.0).landblock())
            {
                return Err(Missing::Pending);
            }
            state.slots.get(&key).cloned()
        };
        let slot = match (cached, &self.files) {
            (Some(Slot::Decoded(record)), _) => return Ok(record),
            (Some(Slot::Missing(missing)), _) => return Err(missing),
            (Some(stored), _) => stored,
            (None, Some(_)) => self.slot_for(key, self.answer(key)).0,
            (None, None) => {
                let mut state = lock(&self.state);
                if state.awaited.insert(key) {
                    state.wanted.push(key);
                }
                return Err(Missing::Pending);
            }
        };
        let (outcome, bytes) = match slot {
            Slot::Stored(bytes) => match decode(key.id, &bytes) {
                Ok(record) => (Ok(record), bytes.len()),
                Err(error) => (Err(self.broken(key, &crate::Error::from(error).to_string())), 0),
            },
            Slot::Decoded(record) => return Ok(record),
            Slot::Missing(Missing::Pending) => {
                let wanted = &mut lock(&self.state).wanted;
                if !wanted.contains(&key) {
                    wanted.push(key);
                }
                return Err(Missing::Pending);
            }
            Slot::Missing(missing) => (Err(missing), 0),
        };
        lock(&self.state).store(
            key,
            outcome.clone().map_or_else(Slot::Missing, Slot::Decoded),
            bytes,
        );
        outcome
    }

    /// Also gives the slot's size.
    fn slot_for(&self, key: Key, answer: Answer) -> (Slot, usize) {
        match answer {
            Answer::Bytes(bytes) => {
                let size = bytes.len();
                (Slot::Stored(Arc::new(bytes)), size)
            }
            Answer::Absent => (Slot::Missing(Missing::Absent), 0),
            Answer::Pending => (Slot::Missing(Missing::Pending), 0),
            Answer::Failed(file, cause) => {
                (Slot::Missing(self.broken(Key { file, ..key }, &cause)), 0)
            }
        }
    }

    /// Warns of a broken record and notes its file, so that callers need only show a placeholder.
    fn broken(&self, key: Key, cause: &str) -> Missing {
        let message = format!("{key}: {cause}");
        tracing::warn!("{message}");
        let mut state = lock(&self.state);
        if !state.damaged_files.contains(&key.file) {
            state.damaged_files.push(key.file);
            state.damage.push(Damage { file: key.file, cause: message.clone() });
        }
        Missing::Broken(message.into())
    }
}

impl State {
    fn store(&mut self, key: Key, slot: Slot, bytes: usize) {
        // Trimming first spares the newcomer, however large, until it has had a chance to be used.
        self.slots
            .trim(|slot| !matches!(slot, Slot::Decoded(record) if Arc::strong_count(record) > 1));
        self.slots.insert(key, slot, bytes + SLOT_BYTES);
    }
}
