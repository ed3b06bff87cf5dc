//! Goes through a whole directory.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Container, Entry, Error,
    directory::{MAX_DEPTH, Node},
};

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
