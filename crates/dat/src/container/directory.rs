//! The directory: a B-tree of entries, sorted by id.

use portalspace_base::{
    RecordId,
    codec::{self, Codec, Reader, Writer},
    layout,
};

pub(super) const BRANCHES: usize = 62;
pub(super) const NODE_SIZE: usize = 4 * BRANCHES + 4 + 24 * (BRANCHES - 1);
/// Far more than a file of 4 GB can need.
pub(super) const MAX_DEPTH: usize = 16;
/// One of an entry's flags.
pub(super) const COMPRESSED: u16 = 1;
/// What modding tools leave in a leaf's branches. The game has zeros.
const UNSET: u32 = 0xCDCD_CDCD;

layout! {
    /// Where one record is.
    #[derive(Copy, Default)]
    pub struct Entry {
        pub flags: u16,
        pub pack_version: u16,
        pub id: RecordId,
        /// The offset of its first block.
        pub offset: u32,
        /// As stored, so after any compression.
        pub size: u32,
        pub date: u32,
        /// The patch that last changed it.
        pub iteration: u32,
    }
}

impl Entry {
    pub fn is_compressed(&self) -> bool {
        self.flags & COMPRESSED != 0
    }
}

pub(super) struct Node {
    /// Empty in a leaf; else one more than the entries, which lie between them.
    pub(super) branches: Vec<u32>,
    pub(super) entries: Vec<Entry>,
}

impl Codec for Node {
    fn read(r: &mut Reader<'_>) -> codec::Result<Self> {
        let slots: [u32; BRANCHES] = r.get()?;
        let count: u32 = r.get()?;
        let Some(branches) = slots.get(..=count as usize) else {
            return Err(r.invalid("number of directory entries", count));
        };
        let branches = if matches!(slots[0], 0 | UNSET) { Vec::new() } else { branches.to_vec() };
        Ok(Self { branches, entries: r.repeat(count as usize, Reader::get)? })
    }

    fn write(&self, w: &mut Writer) {
        (0..BRANCHES).for_each(|slot| w.put(self.branches.get(slot).unwrap_or(&0)));
        w.put(&(self.entries.len() as u32));
        (0..BRANCHES - 1).for_each(|i| w.put(&self.entries.get(i).copied().unwrap_or_default()));
    }
}
