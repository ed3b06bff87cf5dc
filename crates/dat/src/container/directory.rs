//! The directory: a B-tree of entries, sorted by id.

use std::{collections::BTreeSet, sync::Arc};

use portalspace_base::{
    RecordId,
    codec::{self, Codec, Reader, Writer},
    layout,
};

use super::{Container, Error};

pub(super) const BRANCHES: usize = 62;
pub(super) const NODE_SIZE: usize = 4 * BRANCHES + 4 + 24 * (BRANCHES - 1);
/// Far more than a file of 4 GB can need.
pub(super) const MAX_DEPTH: usize = 16;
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
        self.flags & 1 != 0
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

/// Walks a directory in order. A part that cannot be read is one error, and the walk goes on.
pub(super) struct Entries<'a> {
    container: &'a Container,
    /// The nodes from the root down, each with the index of its next entry.
    path: Vec<(Arc<Node>, usize)>,
    next_node: Option<u32>,
    seen: BTreeSet<u32>,
}

impl<'a> Entries<'a> {
    pub(super) fn new(container: &'a Container) -> Self {
        let next_node = Some(container.header.root);
        Self { container, path: Vec::new(), next_node, seen: BTreeSet::new() }
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(offset) = self.next_node.take() {
            if self.path.len() >= MAX_DEPTH || !self.seen.insert(offset) {
                return Some(Err(Error::Damaged("the directory loops")));
            }
            match self.container.node(offset) {
                Ok(node) => {
                    self.next_node = node.branches.first().copied();
                    self.path.push((node, 0));
                }
                Err(error) => return Some(Err(error)),
            }
        }
        loop {
            let (node, index) = self.path.last_mut()?;
            if let Some(&entry) = node.entries.get(*index) {
                *index += 1;
                self.next_node = node.branches.get(*index).copied();
                return Some(Ok(entry));
            }
            self.path.pop();
        }
    }
}
