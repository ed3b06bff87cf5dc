//! A server's patches to the data files: the download at login, and the cell records that it leaves
//! to be asked for in play. Each ends as a layer, which the host keeps and puts into effect.

mod cells;
mod download;

use portalspace_base::CellId;
use portalspace_dat::{FileKind, Key, Library, OverlaySummary};
use portalspace_protocol::message::{ClientMessage, DataFile, PatchRecord, ServerMessage};

pub use self::download::{PatchFault, PatchProgress};
use self::{cells::Cells, download::Download};
use crate::{DataIterations, event::Outbox, world::World};

/// The most that one server's overlay may hold.
pub const MAX_OVERLAY_BYTES: u64 = 256_000_000;

pub(crate) struct Patcher {
    versions: DataIterations,
    /// How many more bytes the overlay may hold.
    room: u64,
    download: Option<Download>,
    cells: Cells,
    /// A layer that the host has yet to take.
    layer: Option<Vec<Vec<u8>>>,
    /// What the host is putting into effect. It has one layer at a time.
    applying: Option<Applying>,
}

enum Applying {
    Patch(PatchProgress),
    Cells(Vec<CellId>),
}

impl Patcher {
    /// `versions` count the overlay.
    pub(crate) fn new(versions: DataIterations, overlay: &OverlaySummary) -> Self {
        let mut cells = Cells::default();
        overlay.outdated.iter().for_each(|&cell| cells.outdate(cell));
        let room = MAX_OVERLAY_BYTES.saturating_sub(overlay.bytes);
        Self { versions, room, download: None, cells, layer: None, applying: None }
    }

    pub(crate) fn versions(&self) -> DataIterations {
        self.versions
    }

    /// `Some` from the server's offer of a patch until that is in effect.
    pub(crate) fn progress(&self) -> Option<PatchProgress> {
        match self.applying {
            Some(Applying::Patch(progress)) => Some(progress),
            _ => self.download.as_ref().map(Download::progress),
        }
    }

    /// How many cell records the ground round the player waits for.
    pub(crate) fn cells_awaited(&self) -> usize {
        self.cells.awaited()
    }

    /// What the end of the connection would do to a download.
    pub(crate) fn interruption(&self, cause: String) -> Option<PatchFault> {
        self.download.as_ref().and_then(|download| download.cut_off(cause))
    }

    /// Takes the messages that are about patches, and gives back the others.
    pub(crate) fn handle_message(
        &mut self,
        now: f64,
        message: ServerMessage,
        out: &mut Outbox,
    ) -> Result<Option<ServerMessage>, PatchFault> {
        let fault = match (message, &mut self.download) {
            (ServerMessage::DddData(Some(record)), Some(download)) => {
                return download.add(now, record).map(|()| None);
            }
            (ServerMessage::DddData(Some(record)), None) => {
                self.cells.add(now, record, self.room, out);
                None
            }
            (ServerMessage::DddData(None) | ServerMessage::DddError { .. }, Some(download)) => {
                download.cut_off("the server cannot find one".into())
            }
            (ServerMessage::DddError { record, .. }, None) => {
                self.cells.handle_refusal(CellId(record.0), out);
                None
            }
            (message, download) => {
                if let ServerMessage::DddBegin { total_bytes, patches } = &message {
                    let begun = Download::new(now, *total_bytes, patches, self.versions, self.room);
                    *download = Some(begun?);
                } else if let (ServerMessage::DddEnd, Some(download)) = (&message, download)
                    && let Some(fault) = download.cut_off("the server ended it".into())
                {
                    return Err(fault);
                }
                return Ok(Some(message));
            }
        };
        fault.map_or(Ok(None), Err)
    }

    /// Runs once a frame, before the world loads any ground.
    pub(crate) fn update(
        &mut self,
        now: f64,
        world: Option<&World>,
        library: &Library,
        out: &mut Outbox,
    ) -> Result<(), PatchFault> {
        self.cells.update(now, world, library, out);
        if let Some(download) = &self.download {
            download.check_pace(now)?;
        }
        if self.applying.is_some() {
            return Ok(());
        }
        let before = self.versions;
        let (writer, applying) = if let Some((writer, cells)) = self.cells.take_batch(now) {
            (writer, Applying::Cells(cells))
        } else if let Some(download) = self.download.take_if(|it| it.is_complete()) {
            let progress = download.progress();
            let Download { writer, versions, outdated, .. } = download;
            if writer.is_empty() && versions == before {
                out.messages.push(ClientMessage::DddEnd);
                return Ok(());
            }
            outdated.into_iter().for_each(|cell| self.cells.outdate(cell));
            self.versions = versions;
            (writer, Applying::Patch(progress))
        } else {
            return Ok(());
        };
        self.room = self.room.saturating_sub(writer.size());
        self.layer = Some(writer.finish(before.into(), self.versions.into()));
        self.applying = Some(applying);
        Ok(())
    }

    pub(crate) fn poll_layer(&mut self) -> Option<Vec<Vec<u8>>> {
        self.layer.take()
    }

    pub(crate) fn handle_applied(&mut self, world: Option<&mut World>, out: &mut Outbox) {
        match self.applying.take() {
            Some(Applying::Patch(_)) => out.messages.push(ClientMessage::DddEnd),
            Some(Applying::Cells(cells)) => self.cells.handle_applied(&cells, world),
            None => {}
        }
    }
}

/// `None` for a file that the game does not have.
fn kind_of(file: DataFile) -> Option<FileKind> {
    match file {
        DataFile::PORTAL => Some(FileKind::Portal),
        DataFile::CELL => Some(FileKind::Cell),
        DataFile::LANGUAGE => Some(FileKind::Language),
        DataFile::HIGH_RES => Some(FileKind::HighRes),
        _ => None,
    }
}

fn key_of(record: &PatchRecord) -> Option<Key> {
    Some(Key { file: kind_of(record.file)?, id: record.record })
}
