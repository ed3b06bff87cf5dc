//! Ids, positions, byte layouts and the scene: the few types that several crates must agree on.

pub mod codec;
mod features;
mod id;
mod position;
pub mod scene;
mod sort;
pub mod windows_1252;

pub use features::Features;
pub use id::{CellId, Guid, Landblock, RecordId};
pub use position::{CELL_SIZE, Frame, LANDBLOCK_SIZE, Position, shortest_turn};
pub use sort::{SharedSort, sorted_indices};
