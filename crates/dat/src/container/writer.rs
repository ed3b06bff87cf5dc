//! Writes a container. The same records in the same order give the same bytes.

use std::io::{self, Cursor, Seek, SeekFrom, Write};

use portalspace_base::{RecordId, codec::Codec};

use super::{
    Entry, FIRST_BLOCK, FREE_BLOCK, FileKind, Header, Iterations, LINK_SIZE,
    directory::{BRANCHES, COMPRESSED, Node},
    header::HEADER_AT,
};
use crate::{Key, Record};

/// The journal's entry for "no change was under way".
const IDLE_JOURNAL: [u8; 3] = [0, 0x50, 0x4C];
const JOURNAL_AT: usize = 0x100;
/// Of zlib's nine. Higher ones take much longer, and save little more.
const COMPRESSION_LEVEL: u8 = 4;

/// Writes records as they are added, and the directory at the end. The first failure is kept for
/// [`finish`](Self::finish).
pub struct ContainerWriter<W = Cursor<Vec<u8>>> {
    sink: W,
    kind: FileKind,
    header: Header,
    iteration: u32,
    entries: Vec<Entry>,
    outcome: io::Result<()>,
}

impl ContainerWriter {
    /// A file in memory that claims the patches from 1 to `iteration`.
    pub fn new(kind: FileKind, iteration: u32) -> Self {
        Self::with_sink(Cursor::default(), kind, iteration)
    }

    /// With the cell file's small blocks, whatever the kind. Each record wastes half a block.
    pub fn compact(kind: FileKind, iteration: u32) -> Self {
        let block_size = Header::new(FileKind::Cell).block_size;
        Self::with_header(
            Cursor::default(),
            kind,
            iteration,
            Header { block_size, ..Header::new(kind) },
        )
    }

    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        self.finish().map(Cursor::into_inner)
    }
}

impl<W: Write + Seek> ContainerWriter<W> {
    /// Like [`ContainerWriter::new`], for files too large for memory. `sink` must be empty.
    pub fn with_sink(sink: W, kind: FileKind, iteration: u32) -> Self {
        Self::with_header(sink, kind, iteration, Header::new(kind))
    }

    fn with_header(mut sink: W, kind: FileKind, iteration: u32, header: Header) -> Self {
        let mut start = [0; FIRST_BLOCK as usize];
        start[JOURNAL_AT..][..IDLE_JOURNAL.len()].copy_from_slice(&IDLE_JOURNAL);
        let outcome = sink.write_all(&start);
        let header = Header { file_size: FIRST_BLOCK, ..header };
        let mut writer = Self { sink, kind, header, iteration, entries: Vec::new(), outcome };
        writer.add_bytes(Iterations::ID, &Iterations { runs: vec![(1, iteration)] }.to_bytes());
        writer
    }

    pub fn add<T: Record>(&mut self, id: T::Id, record: &T) {
        let key = Key { file: self.kind, ..T::key(id) };
        if !T::lives_at(key) {
            self.fail(format!("{key} is no place for a {}", T::NAME));
        }
        self.add_bytes(key.id, &record.encode(key.id));
    }

    pub fn add_bytes(&mut self, id: RecordId, bytes: &[u8]) {
        self.add_stored(id, bytes, 0);
    }

    /// Compresses the record if that saves a block. ACE cannot read such a record.
    pub fn add_compressed(&mut self, id: RecordId, bytes: &[u8]) {
        let block_size = self.header.block_size as usize;
        if bytes.len() > 2 * block_size {
            let stream = miniz_oxide::deflate::compress_to_vec_zlib(bytes, COMPRESSION_LEVEL);
            let stored = [(bytes.len() as u32).to_bytes(), stream].concat();
            if stored.len() + block_size < bytes.len() {
                return self.add_stored(id, &stored, COMPRESSED);
            }
        }
        self.add_bytes(id, bytes);
    }

    fn add_stored(&mut self, id: RecordId, bytes: &[u8], flags: u16) {
        let offset = self.write_chain(bytes);
        let pack_version = if id == Iterations::ID { 1 } else { 2 };
        let (size, iteration) = (bytes.len() as u32, self.iteration);
        self.entries.push(Entry { flags, pack_version, id, offset, size, date: 0, iteration });
    }

    pub fn finish(mut self) -> io::Result<W> {
        let mut entries = std::mem::take(&mut self.entries);
        entries.sort_by_key(|entry| entry.id);
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].id == pair[1].id) {
            self.fail(format!("{} was added twice", pair[0].id));
        }
        let mut level = Node { branches: Vec::new(), entries };
        while level.entries.len() >= BRANCHES {
            level = self.split(&level);
        }
        self.header.root = self.write_chain(&level.to_bytes());
        self.outcome?;
        self.sink.seek(SeekFrom::Start(HEADER_AT as u64))?;
        self.sink.write_all(&self.header.to_bytes())?;
        self.sink.flush()?;
        Ok(self.sink)
    }

    /// Writes an oversized node as several of nearly equal size, and gives their parent.
    fn split(&mut self, level: &Node) -> Node {
        let slots = level.entries.len() + 1;
        let mut parent = Node { branches: Vec::new(), entries: Vec::new() };
        let mut start = 0;
        for nodes_left in (1..=slots.div_ceil(BRANCHES)).rev() {
            let end = start + (slots - start) / nodes_left;
            let node = Node {
                branches: level.branches.get(start..end).unwrap_or_default().to_vec(),
                entries: level.entries[start..end - 1].to_vec(),
            };
            parent.branches.push(self.write_chain(&node.to_bytes()));
            parent.entries.extend(level.entries.get(end - 1));
            start = end;
        }
        parent
    }

    /// Gives the offset of the first block.
    fn write_chain(&mut self, bytes: &[u8]) -> u32 {
        let first = self.header.file_size;
        let block_size = self.header.block_size as usize;
        let count = bytes.len().div_ceil(block_size - LINK_SIZE).max(1);
        if count * block_size >= (FREE_BLOCK - first) as usize {
            self.fail("a data file cannot reach 2 GB".to_owned());
        }
        if self.outcome.is_err() {
            return first;
        }
        let mut blocks = vec![0; count * block_size];
        let pieces = blocks.chunks_mut(block_size).zip(bytes.chunks(block_size - LINK_SIZE));
        for (next, (block, piece)) in (1..).zip(pieces) {
            let link = if next == count { 0 } else { first + (next * block_size) as u32 };
            block[..LINK_SIZE].copy_from_slice(&link.to_le_bytes());
            block[LINK_SIZE..][..piece.len()].copy_from_slice(piece);
        }
        self.header.file_size += blocks.len() as u32;
        self.outcome = self.sink.write_all(&blocks);
        first
    }

    fn fail(&mut self, cause: String) {
        if self.outcome.is_ok() {
            self.outcome = Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
    }
}
