//! The patch that a server sends at login. It counts only once all of it has come.

use std::collections::BTreeSet;

use portalspace_base::{CellId, RecordId};
use portalspace_dat::{FileKind, Iterations, Key, LayerWriter};
use portalspace_protocol::message::{Patch, PatchRecord};

use super::{MAX_OVERLAY_BYTES, key_of, kind_of};
use crate::DataIterations;

/// Seconds to wait for the next record. ACE sends a thousand a minute among all its players, so one
/// may have to wait for another's patch.
const PATIENCE: f64 = 120.0;

pub(super) struct Download {
    pub(super) writer: LayerWriter,
    /// Those that the files have with it.
    pub(super) versions: DataIterations,
    pub(super) outdated: Vec<CellId>,
    awaited: BTreeSet<Key>,
    progress: PatchProgress,
    heard_at: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PatchProgress {
    pub bytes: u64,
    pub total_bytes: u64,
    pub records: usize,
    pub total_records: usize,
}

/// Why a patch is not taken.
#[derive(Debug, thiserror::Error)]
pub enum PatchFault {
    #[error("it was cut off after {} of {} records ({cause})", at.records, at.total_records)]
    CutOff { at: PatchProgress, cause: String },
    #[error("{0} cannot be used, because {1}")]
    Corrupt(Key, portalspace_dat::Error),
    #[error("it is larger than the {0} bytes that the server announced")]
    Overlong(u64),
    #[error(
        "it is {} MB, and one server's patches may take only {} MB in all",
        .0.div_ceil(1_000_000), MAX_OVERLAY_BYTES / 1_000_000
    )]
    TooLarge(u64),
    #[error("it is for a data file that this client does not know")]
    UnknownFile,
}

impl Download {
    /// `room` is how many more bytes the overlay may hold.
    pub(super) fn new(
        now: f64,
        total_bytes: u32,
        patches: &[Patch],
        mut versions: DataIterations,
        room: u64,
    ) -> Result<Self, PatchFault> {
        let (mut writer, mut outdated) = (LayerWriter::default(), Vec::new());
        let mut awaited = BTreeSet::new();
        for patch in patches {
            let file = kind_of(patch.file).ok_or(PatchFault::UnknownFile)?;
            versions.raise(file, patch.iteration);
            // ACE may list a file's own list of patches, but cannot send it.
            for &id in patch.discard.iter().filter(|&&id| id != Iterations::ID) {
                writer.discard(Key { file, id });
                outdated.extend((file == FileKind::Cell).then_some(CellId(id.0)));
            }
            for &id in patch.download.iter().filter(|&&id| id != Iterations::ID) {
                awaited.insert(Key { file, id });
            }
        }
        let total_bytes = u64::from(total_bytes);
        if total_bytes + writer.size() > room {
            return Err(PatchFault::TooLarge(total_bytes + writer.size()));
        }
        outdated
            .retain(|cell| !awaited.contains(&Key { file: FileKind::Cell, id: RecordId(cell.0) }));
        let progress =
            PatchProgress { total_bytes, total_records: awaited.len(), ..Default::default() };
        Ok(Self { writer, versions, outdated, awaited, progress, heard_at: now })
    }

    /// A record that was not announced, or has come already, is passed over.
    pub(super) fn add(&mut self, now: f64, record: PatchRecord) -> Result<(), PatchFault> {
        let Some(key) = key_of(&record).filter(|key| self.awaited.contains(key)) else {
            return Ok(());
        };
        let bytes = self.progress.bytes + record.bytes.len() as u64;
        if bytes > self.progress.total_bytes {
            return Err(PatchFault::Overlong(self.progress.total_bytes));
        }
        let added = self.writer.add(key, record.compressed, record.bytes);
        added.map_err(|cause| PatchFault::Corrupt(key, cause))?;
        self.awaited.remove(&key);
        (self.progress.bytes, self.heard_at) = (bytes, now);
        self.progress.records += 1;
        Ok(())
    }

    pub(super) fn progress(&self) -> PatchProgress {
        self.progress
    }

    pub(super) fn is_complete(&self) -> bool {
        self.awaited.is_empty()
    }

    /// `None` if it is complete.
    pub(super) fn cut_off(&self, cause: String) -> Option<PatchFault> {
        (!self.is_complete()).then_some(PatchFault::CutOff { at: self.progress, cause })
    }

    pub(super) fn check_pace(&self, now: f64) -> Result<(), PatchFault> {
        if now - self.heard_at <= PATIENCE {
            return Ok(());
        }
        self.cut_off("no more came for two minutes".into()).map_or(Ok(()), Err)
    }
}
