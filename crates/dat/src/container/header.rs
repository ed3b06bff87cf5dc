//! A container's header, and the record that says how far it has been patched.

use std::{fmt, ops::RangeInclusive};

use portalspace_base::{
    RecordId,
    codec::{self, Codec, Reader, Writer},
    layout,
};
use serde::{Deserialize, Serialize};

use super::{Error, FIRST_BLOCK};
use crate::ReadAt;

pub(super) const HEADER_AT: usize = 0x140;
pub(super) const HEADER_END: usize = HEADER_AT + 80;
/// Where files from before June 2005 have their magic number.
const OLD_HEADER_AT: usize = 0x12C;
const MAGIC: u32 = 0x5442;
const HIGH_RES_SUBSET: u32 = u32::from_le_bytes(*b"HiFi");
const BLOCK_SIZES: RangeInclusive<u32> = 64..=0x1_0000;

/// Which of the game's four files a container is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum FileKind {
    Portal,
    Cell,
    HighRes,
    Language,
}

impl FileKind {
    pub const ALL: [Self; 4] = [Self::Portal, Self::Cell, Self::HighRes, Self::Language];

    pub fn usual_name(self) -> &'static str {
        match self {
            Self::Portal => "client_portal.dat",
            Self::Cell => "client_cell_1.dat",
            Self::HighRes => "client_highres.dat",
            Self::Language => "client_local_English.dat",
        }
    }

    /// The patch level of the game's last file of this kind, which most servers expect.
    pub const fn last_iteration(self) -> u32 {
        match self {
            Self::Portal => 2072,
            Self::Cell => 982,
            Self::HighRes => 497,
            Self::Language => 994,
        }
    }

    /// The high-resolution file numbers its records as the portal file does.
    pub(crate) fn id_space(self) -> Self {
        if self == Self::HighRes { Self::Portal } else { self }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Portal => "portal",
            Self::Cell => "cell",
            Self::HighRes => "high-resolution",
            Self::Language => "language",
        })
    }
}

layout! {
    #[derive(Copy, Default)]
    pub struct Header {
        pub magic: u32,
        /// Including each block's link to the next.
        pub block_size: u32,
        pub file_size: u32,
        pub data_set: u32,
        /// The cell file's region, or the language file's language (1 is English).
        pub data_subset: u32,
        pub first_free_block: u32,
        pub last_free_block: u32,
        pub free_blocks: u32,
        /// The offset of the directory's root.
        pub root: u32,
        /// The ends of a list of recently used records, and whether it is in use. It never is.
        pub recently_used: [u32; 3],
        pub master_map: RecordId,
        pub engine_version: u32,
        pub game_version: u32,
        pub version_id: [u8; 16],
        pub minor_version: u32,
    }
}

impl Header {
    /// The header of the game's own file of this kind, with no size or root yet.
    pub(super) fn new(kind: FileKind) -> Self {
        let (block_size, data_set, data_subset, engine_version) = match kind {
            FileKind::Portal => (1024, 1, 0, 110),
            FileKind::Cell => (256, 2, 1, 22),
            FileKind::HighRes => (1024, 1, HIGH_RES_SUBSET, 110),
            FileKind::Language => (1024, 3, 1, 110),
        };
        let common = Self { magic: MAGIC, minor_version: 6657, ..Self::default() };
        Self { block_size, data_set, data_subset, engine_version, ..common }
    }

    /// Reads a file's header, or says what the file is instead.
    pub(super) fn identify(source: &dyn ReadAt) -> Result<(FileKind, Self), Error> {
        let size = source.size();
        let mut start = [0; HEADER_END];
        let readable = size.min(start.len() as u64) as usize;
        if readable == 0 {
            return Err(Error::NoHeader(0));
        }
        source.read_at(0, &mut start[..readable])?;
        let has_magic = |at: usize| start[at..].starts_with(&MAGIC.to_le_bytes());
        if !has_magic(HEADER_AT) {
            return Err(match start {
                [b'P', b'K', 3, 4, ..] => Error::Archive("zip"),
                [b'7', b'z', 0xBC, 0xAF, ..] => Error::Archive("7z"),
                [b'R', b'a', b'r', b'!', ..] => Error::Archive("rar"),
                [0x1F, 0x8B, ..] => Error::Archive("gzip"),
                _ if has_magic(OLD_HEADER_AT) => Error::TooOld,
                _ if readable < HEADER_END => Error::NoHeader(size),
                _ => Error::NotData,
            });
        }
        let header = Self::from_bytes(&start[HEADER_AT..])?;
        let expected = u64::from(header.file_size.max(FIRST_BLOCK));
        if size < expected {
            return Err(Error::Truncated { size, expected });
        }
        if !BLOCK_SIZES.contains(&header.block_size) {
            return Err(Error::Damaged("the header's block size is impossible"));
        }
        let kind = match (header.data_set, header.data_subset) {
            (1, HIGH_RES_SUBSET) => FileKind::HighRes,
            (1, _) => FileKind::Portal,
            (2, _) => FileKind::Cell,
            (3, _) => FileKind::Language,
            _ => return Err(Error::Damaged("the header names no known kind of file")),
        };
        Ok((kind, header))
    }
}

/// The numbered patches that a file holds. Servers compare their count with their own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Iterations {
    /// The first of each run of consecutive patches, and the run's length.
    pub runs: Vec<(u32, u32)>,
}

impl Iterations {
    /// Its id in every file.
    pub const ID: RecordId = RecordId(0xFFFF_0001);

    pub fn count(&self) -> u32 {
        self.runs.iter().fold(0, |sum, &(_, length)| sum.saturating_add(length))
    }
}

/// The count, then single patches and runs. A run is its negated length, then its first patch.
impl Codec for Iterations {
    fn read(r: &mut Reader<'_>) -> codec::Result<Self> {
        let mut left: u32 = r.get()?;
        let mut runs = Vec::new();
        while left > 0 {
            let run = match r.get::<i32>()? {
                length @ ..0 => (r.get()?, length.unsigned_abs()),
                single => (single as u32, 1),
            };
            left = left.checked_sub(run.1).ok_or_else(|| r.invalid("run of patches", run.1))?;
            runs.push(run);
        }
        Ok(Self { runs })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.count());
        // Always as runs, because ACE reads nothing else.
        for &(first, length) in self.runs.iter().filter(|run| run.1 > 0) {
            w.put(&(length.wrapping_neg(), first));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partly_patched_file_mixes_runs_and_single_patches() {
        let read = Iterations::from_bytes(&[12, -10, 1, 14, 20i32].to_bytes()).unwrap();
        assert_eq!(read.runs, [(1, 10), (14, 1), (20, 1)]);
        assert_eq!(read.count(), 12);
    }
}
