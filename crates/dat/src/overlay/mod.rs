//! What one server has changed in the player's data files, which themselves never change.
//!
//! An overlay is a stack of [`PatchLayer`]s. Each is written once, whole, and says which versions of the
//! files it goes on top of. So a layer that is lost, or that was made for other files, only ends the
//! stack early, and the server then sends the rest again.

mod layer;
mod writer;

use std::collections::{BTreeMap, BTreeSet};

use portalspace_base::CellId;
use serde::{Deserialize, Serialize};

use self::layer::Form;
pub use self::{
    layer::{LayerError, PatchLayer},
    writer::LayerWriter,
};
use crate::{Answer, FileKind, Key};

/// The iterations of the portal, cell and language files.
pub type Versions = [u32; 3];

/// The records that take the place of the files' own. See [`Library::add_layer`](crate::Library).
#[derive(Default)]
pub(crate) struct Overlay {
    layers: Vec<PatchLayer>,
    /// A record's layer, and its row there.
    index: BTreeMap<Key, (usize, usize)>,
    outdated: BTreeSet<CellId>,
}

/// What a client must know of its overlay when it logs in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OverlaySummary {
    /// `None` while there is no layer.
    pub versions: Option<Versions>,
    /// The records of the cell file that the server has changed, and sends only when asked. Until
    /// then the older ones are read.
    pub outdated: Vec<CellId>,
    pub bytes: u64,
}

/// Those of `layers` that go on top of files of these versions, bottom first.
pub fn stack(mut versions: Versions, mut layers: Vec<PatchLayer>) -> Vec<PatchLayer> {
    let mut stacked = Vec::new();
    loop {
        // What was sent in play leaves the versions alone, and so comes before the next patch. Two
        // tabs may have taken two patches from the same versions, and the later has both.
        let fitting = layers.iter().enumerate().filter(|(_, it)| it.table.from == versions);
        let next = fitting.max_by_key(|(_, it)| (it.table.to == versions, it.table.to));
        let Some((index, _)) = next else { return stacked };
        let layer = layers.swap_remove(index);
        versions = layer.table.to;
        stacked.push(layer);
    }
}

impl Overlay {
    pub(crate) fn add(&mut self, layer: PatchLayer) {
        for (number, row) in layer.table.rows.iter().enumerate() {
            let (key, cell) = (row.key, CellId(row.key.id.0));
            if key.file == FileKind::Cell {
                if row.form == Form::Discarded {
                    self.outdated.insert(cell);
                    continue;
                }
                self.outdated.remove(&cell);
            }
            self.index.insert(key, (self.layers.len(), number));
        }
        self.layers.push(layer);
    }

    /// `None` for a record that the server has left alone.
    pub(crate) fn answer(&self, key: Key) -> Option<Answer> {
        let &(layer, row) = self.index.get(&key)?;
        Some(match self.layers[layer].read(row) {
            Ok(bytes) => bytes.map_or(Answer::Absent, Answer::Bytes),
            Err(error) => Answer::Failed(key.file, format!("in the server's patch, {error}")),
        })
    }

    pub(crate) fn summary(&self) -> OverlaySummary {
        OverlaySummary {
            versions: self.layers.last().map(|layer| layer.table.to),
            outdated: self.outdated.iter().copied().collect(),
            bytes: self.layers.iter().map(PatchLayer::size).sum(),
        }
    }
}
