//! What the page and the data worker say to each other.

use portalspace_dat::{Answer, Damage, FileKind, Key, OverlaySummary};
use portalspace_game::DataIterations;
use portalspace_render::{Built, Job};
use serde::{Deserialize, Serialize};

use super::local::LocalFile;

/// Where a worker finds its files.
#[derive(Serialize, Deserialize)]
pub(crate) enum Source {
    Served(Vec<RemoteFile>),
    Local(Vec<LocalFile>),
    /// The id of a set in the store.
    Stored(String),
}

/// A data file that a relay serves.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RemoteFile {
    pub(crate) name: String,
    /// The relay does not list it, so the page fills it in.
    #[serde(default)]
    pub(crate) url: String,
    pub(crate) size: u64,
    pub(crate) etag: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// They are fetched like a job's records at `distance` metres.
    Records { keys: Vec<Key>, distance: f32 },
    /// `renderer` tells one renderer's jobs from its successor's.
    Jobs { renderer: u32, jobs: Vec<Job> },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Started,
    Opened {
        /// Of the files themselves.
        iterations: DataIterations,
        overlay: OverlaySummary,
        /// The files that were chosen, the portal file first.
        paths: Vec<(FileKind, String)>,
        /// A line for each file that looked like game data but was left out.
        passed_over: Vec<String>,
    },
    Refused(Refusal),
    /// A layer is in effect. No reply after this one has what it replaced.
    Patched {
        overlay: OverlaySummary,
        changed: Vec<Key>,
    },
    /// A stored layer is unusable, or a new one could not be stored. Play goes on.
    OverlayWarning(String),
    Records(Vec<(Key, Answer)>),
    Built {
        renderer: u32,
        built: Built,
    },
    /// A worker's timers keep running in a hidden tab, where the page's do not.
    Tick {
        memory_bytes: u32,
        bytes_read: u64,
        delay: Option<Delay>,
    },
    /// A job has met a broken record. Play goes on without it.
    Damaged(Damage),
    /// The files can no longer be read.
    Trouble(String),
    /// The browser could not fetch the worker's script.
    Unfetched,
}

/// How late some of the served data is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Delay {
    pub(crate) seconds: u32,
    /// Of the last request for it: 0 if that could not be made, and `None` if it has had no answer.
    pub(crate) status: Option<u16>,
}

/// Why files cannot be opened.
#[derive(Serialize, Deserialize)]
pub(crate) struct Refusal {
    pub(crate) cause: String,
    /// Paths that are equally likely to be the one meant, if that is the cause.
    pub(super) tie: Vec<String>,
    /// The sound files, if the only cause is that they are too few.
    pub(super) found: Vec<(FileKind, String)>,
}
