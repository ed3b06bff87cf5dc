//! Writing files that are too large for memory, quickly.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufWriter},
    path::Path,
};

use portalspace_base::RecordId;
use portalspace_dat::{Container, ContainerWriter, FileKind, Iterations, Record};

/// A file that is being written, up to a number of records.
pub(super) struct Output {
    pub writer: ContainerWriter<BufWriter<File>>,
    /// How many more records it is to have.
    pub room: u32,
    /// The ids that have been copied into it.
    pub kept: HashSet<RecordId>,
}

impl Output {
    pub(super) fn create(
        folder: &Path,
        kind: FileKind,
        records: u32,
        like: Option<&Container>,
    ) -> io::Result<Self> {
        let iterations = like.map(Container::iterations).transpose().map_err(io::Error::other)?;
        let iteration = iterations.map_or(kind.last_iteration(), |iterations| iterations.count());
        let sink = BufWriter::with_capacity(1 << 20, File::create(folder.join(kind.usual_name()))?);
        let writer = ContainerWriter::with_sink(sink, kind, iteration);
        Ok(Self { writer, room: records - 1, kept: [Iterations::ID].into() })
    }

    pub(super) fn add<T: Record>(&mut self, id: T::Id, record: &T) {
        let id = T::key(id).id;
        self.add_bytes(id, &record.encode(id));
    }

    pub(super) fn add_bytes(&mut self, id: RecordId, bytes: &[u8]) {
        self.writer.add_bytes(id, bytes);
        self.room -= 1;
    }

    pub(super) fn copy(&mut self, file: &Container) -> io::Result<()> {
        for entry in file.entries() {
            let entry = entry.map_err(io::Error::other)?;
            if self.kept.insert(entry.id) {
                self.add_bytes(entry.id, &file.read_entry(&entry).map_err(io::Error::other)?);
            }
        }
        Ok(())
    }
}

/// A record that is encoded once and then copied with other ids, which is many times quicker.
pub(super) struct Stamp {
    bytes: Vec<u8>,
    /// Where each of the [`Self::BLANKS`] lies, and which it is.
    places: Vec<(usize, usize)>,
}

impl Stamp {
    /// They stand for the record's own id and for two that it names. As numbers in a mesh they would
    /// be NaN, so nothing else looks like them.
    pub(super) const BLANKS: [RecordId; 3] =
        [RecordId(0x7FC1_A2B3), RecordId(0x7FD4_E5F6), RecordId(0x7FE7_C8D9)];

    pub(super) fn of(record: &impl Record) -> Self {
        let bytes = record.encode(Self::BLANKS[0]);
        let blank = |word: &[u8]| Self::BLANKS.iter().position(|id| id.0.to_le_bytes() == word);
        let places = bytes.windows(4).enumerate().filter_map(|(at, word)| Some((at, blank(word)?)));
        Self { places: places.collect(), bytes }
    }

    /// Of a record whose bytes open with its id. It names the same records in every copy.
    pub(super) fn plain(bytes: Vec<u8>) -> Self {
        Self { bytes, places: vec![(0, 0)] }
    }

    pub(super) fn press(&mut self, output: &mut Output, ids: [RecordId; 3]) {
        for &(at, blank) in &self.places {
            self.bytes[at..at + 4].copy_from_slice(&ids[blank].0.to_le_bytes());
        }
        output.add_bytes(ids[0], &self.bytes);
    }
}
