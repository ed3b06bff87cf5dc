//! Asheron's Call data files, read and written.
//!
//! A [`Container`] is one file, over anything that is [`ReadAt`]; [`Files`] is the game's set of
//! them, which [`choose`] picks out of a folder. A [`Library`] hands out their [`Record`]s, decoded.
//! A [`ContainerWriter`] makes new files, and a [`PatchLayer`] holds what a server has changed in them.

#[macro_use]
mod format;

mod cache;
#[cfg(feature = "fs")]
mod check;
mod choose;
mod container;
mod dress;
mod files;
#[cfg(feature = "fs")]
mod folder;
pub mod land;
mod library;
mod overlay;
mod pixels;
mod record;
mod source;

#[cfg(feature = "fs")]
pub use check::{FileReport, Progress, Report, check};
pub use choose::{ChooseError, Chosen, Rejected, choose};
pub use container::{Container, ContainerWriter, Entry, Error, FileKind, Header, Iterations};
pub use files::{Answer, Files, Key};
#[cfg(feature = "fs")]
pub use folder::open_folder;
pub use format::Table;
pub use library::{Damage, Library, Missing};
pub use overlay::{LayerError, LayerWriter, OverlaySummary, PatchLayer, Versions, stack};
pub use pixels::{Image, PixelError};
pub use portalspace_base::Features;
pub use record::*;
pub use source::{ReadAt, Shareable};
