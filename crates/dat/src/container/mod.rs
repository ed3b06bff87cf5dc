//! The container that all four data files share.
//!
//! ```text
//! 0x140  header
//! 0x400  blocks: the offset of the next block in the chain (0: none), then data
//! ```
//!
//! Every record, and every node of the directory, is a chain of blocks.

mod directory;
mod header;
#[cfg(not(target_arch = "wasm32"))]
mod walk;
mod writer;

use std::{
    collections::BTreeSet,
    io,
    sync::{Arc, Mutex},
};

pub use directory::Entry;
use directory::{MAX_DEPTH, NODE_SIZE, Node};
use header::HEADER_END;
pub use header::{FileKind, Header, Iterations};
use portalspace_base::{
    RecordId,
    codec::{self, Codec, Reader},
};
pub use writer::ContainerWriter;

use crate::{
    ReadAt,
    cache::{Cache, lock},
};

/// In the game's files and ours. Modding tools may start sooner.
const FIRST_BLOCK: u32 = 0x400;
const LINK_SIZE: usize = 4;
const FREE_BLOCK: u32 = 1 << 31;
/// Four times an uncompressed texture of 2,048 x 2,048 pixels.
const MAX_RECORD_SIZE: usize = 64 << 20;
const MAX_READ_SIZE: usize = 256 << 10;
const NODE_CACHE_BYTES: usize = 1 << 20;
/// How many records a spot check reads.
const SPOT_CHECKS: u32 = 128;

/// One open data file. Opening reads the header and the directory's root; a look-up reads only the
/// nodes on its way.
pub struct Container {
    source: Box<dyn ReadAt>,
    size: u64,
    kind: FileKind,
    header: Header,
    nodes: Mutex<Cache<u32, Arc<Node>>>,
}

/// What is wrong with a data file, or with one record in it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it could not be read: {0}")]
    Io(#[from] io::Error),
    #[error("it is cut short, with only {0} bytes and no header; copy or download it again")]
    NoHeader(u64),
    #[error("it is not an Asheron's Call data file")]
    NotData,
    #[error("it is really the {0} file")]
    OtherKind(FileKind),
    #[error("it is a {0} archive; unpack it first")]
    Archive(&'static str),
    #[error("it is from before Throne of Destiny (2005), and servers need the later files")]
    TooOld,
    #[error("it is cut short, at {size} of {expected} bytes; copy or download it again")]
    Truncated { size: u64, expected: u64 },
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it is damaged: a block at {0:#x} would lie outside the file")]
    BadOffset(u32),
    #[error("it is malformed: {0}")]
    Malformed(#[from] codec::Error),
}

impl Container {
    pub fn open(source: impl ReadAt + 'static) -> Result<Self, Error> {
        let (kind, header) = Header::identify(&source)?;
        let nodes = Mutex::new(Cache::new(NODE_CACHE_BYTES));
        let container = Self { size: source.size(), source: Box::new(source), kind, header, nodes };
        container.node(header.root)?;
        Ok(container)
    }

    pub fn kind(&self) -> FileKind {
        self.kind
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn iterations(&self) -> Result<Iterations, Error> {
        let bytes =
            self.read(Iterations::ID)?.ok_or(Error::Damaged("it has no list of patches"))?;
        Ok(Iterations::from_bytes(&bytes)?)
    }

    /// A record's bytes, if the file has it.
    pub fn read(&self, id: RecordId) -> Result<Option<Vec<u8>>, Error> {
        self.find(id)?.map(|entry| self.read_entry(&entry)).transpose()
    }

    pub fn find(&self, id: RecordId) -> Result<Option<Entry>, Error> {
        let mut offset = self.header.root;
        for _ in 0..MAX_DEPTH {
            let node = self.node(offset)?;
            match node.entries.binary_search_by_key(&id, |entry| entry.id) {
                Ok(index) => return Ok(Some(node.entries[index])),
                Err(_) if node.branches.is_empty() => return Ok(None),
                Err(index) => offset = node.branches[index],
            }
        }
        Err(Error::Damaged("the directory loops"))
    }

    /// Every entry, in order of id. A part of the directory that cannot be read is one error.
    ///
    /// The browser has no such method: the real cell file's directory is over 20 MB.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn entries(&self) -> impl Iterator<Item = Result<Entry, Error>> {
        walk::Entries::new(self)
    }

    pub fn read_entry(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        let stored = self.read_chain(entry.offset, entry.size as usize)?;
        if entry.is_compressed() { inflate(&stored) } else { Ok(stored) }
    }

    /// Reads records from all over the directory, to find out at once if much of the file has been
    /// lost, as happens when a download or a copy leaves a stretch of it unwritten.
    pub fn spot_check(&self) -> Result<(), Error> {
        for spot in 0..SPOT_CHECKS {
            let share = (f64::from(spot) + 0.5) / f64::from(SPOT_CHECKS);
            if let Some(entry) = self.entry_at(share)?.filter(|it| it.id != Iterations::ID) {
                unless_blank(self.read_entry(&entry)?)?;
            }
        }
        Ok(())
    }

    /// An entry that lies about this share of the way through the directory.
    fn entry_at(&self, mut share: f64) -> Result<Option<Entry>, Error> {
        let mut offset = self.header.root;
        for _ in 0..MAX_DEPTH {
            let node = self.node(offset)?;
            let place = share * node.branches.len().max(node.entries.len()) as f64;
            match node.branches.get(place as usize) {
                Some(&branch) => (offset, share) = (branch, place.fract()),
                None => return Ok(node.entries.get(place as usize).copied()),
            }
        }
        Err(Error::Damaged("the directory loops"))
    }

    fn node(&self, offset: u32) -> Result<Arc<Node>, Error> {
        if let Some(node) = lock(&self.nodes).get(&offset) {
            return Ok(node.clone());
        }
        let node = Arc::new(Node::read(&mut Reader::new(&self.read_chain(offset, NODE_SIZE)?))?);
        let mut nodes = lock(&self.nodes);
        nodes.insert(offset, node.clone(), NODE_SIZE);
        nodes.trim(|_| true);
        Ok(node)
    }

    /// Chains mostly run straight on, so this reads ahead; after a jump it reads less far.
    fn read_chain(&self, mut offset: u32, size: usize) -> Result<Vec<u8>, Error> {
        if size > MAX_RECORD_SIZE || size as u64 > self.size {
            return Err(Error::Damaged("a record's size is impossible"));
        }
        let block_size = self.header.block_size as usize;
        let mut bytes = Vec::with_capacity(size);
        let mut buffer = Vec::new();
        let mut visited = BTreeSet::new();
        let mut blocks_ahead = MAX_READ_SIZE / block_size;
        while bytes.len() < size {
            let wanted = size - bytes.len();
            let stored = wanted + LINK_SIZE * wanted.div_ceil(block_size - LINK_SIZE);
            let in_file = self.size.saturating_sub(offset.into());
            if (offset as usize) < HEADER_END || in_file < stored.min(block_size) as u64 {
                return Err(Error::BadOffset(offset));
            }
            let whole_blocks = (in_file / block_size as u64).clamp(1, blocks_ahead as u64);
            buffer.resize(stored.min(whole_blocks as usize * block_size), 0);
            self.source.read_at(offset.into(), &mut buffer)?;

            blocks_ahead = 0;
            for block in buffer.chunks(block_size) {
                let next: u32 = Reader::new(block).get()?;
                bytes.extend_from_slice(&block[LINK_SIZE..]);
                if next & FREE_BLOCK != 0 {
                    return Err(Error::Damaged("a chain of blocks runs into free space"));
                }
                if next == 0 && bytes.len() < size {
                    return Err(Error::Damaged("a chain of blocks ends early"));
                }
                if next != 0 && (!visited.insert(offset) || visited.contains(&next)) {
                    return Err(Error::Damaged("a chain of blocks loops"));
                }
                blocks_ahead = (blocks_ahead + 2).min(MAX_READ_SIZE / block_size);
                let jumps = next.wrapping_sub(offset) != self.header.block_size;
                offset = next;
                if jumps {
                    break;
                }
            }
        }
        Ok(bytes)
    }
}

/// No record of the game is all zeros, but one that fits in a wiped block is read so without error.
pub(crate) fn unless_blank(record: Vec<u8>) -> Result<Vec<u8>, Error> {
    let is_blank = !record.is_empty() && record.iter().all(|&byte| byte == 0);
    if is_blank { Err(Error::Damaged("a record is blank")) } else { Ok(record) }
}

/// A compressed record is its plain size, then a zlib stream.
pub(crate) fn inflate(stored: &[u8]) -> Result<Vec<u8>, Error> {
    let mut r = Reader::new(stored);
    let size = r.get::<u32>()? as usize;
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(r.rest(), size.min(MAX_RECORD_SIZE))
        .ok()
        .filter(|plain| plain.len() == size)
        .ok_or(Error::Damaged("a compressed record does not unpack"))
}
