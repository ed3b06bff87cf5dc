//! The versions of the player's data files, and what to say when a server's are different.

use portalspace_dat::{Container, FileKind, Files};
use portalspace_protocol::message::{DataFile, DataVersions, Patch};
use serde::{Deserialize, Serialize};

/// The versions of the data files, which a server compares with its own. Zero for a missing file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataIterations {
    pub portal: u32,
    pub cell: u32,
    pub language: u32,
}

impl DataIterations {
    pub fn of(files: &Files) -> Result<Self, portalspace_dat::Error> {
        let count = |file: &Container| file.iterations().map(|iterations| iterations.count());
        let language = files.language.as_ref().map_or(Ok(0), count)?;
        Ok(Self { portal: count(&files.portal)?, cell: count(&files.cell)?, language })
    }

    /// As a server is told them.
    pub(super) fn versions(self) -> DataVersions {
        // ACE refuses a language file of version 0, but not a list that has none.
        let held = self.files().into_iter().filter(|&(.., version)| version != 0);
        DataVersions::new(held.map(|(file, _, version)| (file, version)))
    }

    fn files(self) -> [(DataFile, FileKind, u32); 3] {
        [
            (DataFile::PORTAL, FileKind::Portal, self.portal),
            (DataFile::CELL, FileKind::Cell, self.cell),
            (DataFile::LANGUAGE, FileKind::Language, self.language),
        ]
    }

    /// ACE's plain refusal names no file and no version, but ACE itself expects the game's last.
    pub(super) fn likely_fault(self) -> String {
        let name = |(_, kind, ours): (_, FileKind, u32)| {
            let (name, last) = (kind.usual_name(), kind.last_iteration());
            (ours != 0 && ours != last).then(|| {
                format!(" {name} is at version {ours}; most servers have the last, {last}.")
            })
        };
        let named: String = self.files().into_iter().filter_map(name).collect();
        if named.is_empty() {
            return " Yours are the game's last, so ask its operator for the server's own.".into();
        }
        named
    }

    /// Names each file that the server wants to patch, with both versions.
    pub(super) fn shortfall(self, patches: &[Patch]) -> String {
        let behind = self.files().into_iter().filter_map(|(file, kind, ours)| {
            let for_it = patches.iter().filter(|patch| patch.file == file);
            let theirs = for_it.map(|patch| patch.iteration).max()?;
            Some(format!(" {} is at version {ours}; the server has {theirs}.", kind.usual_name()))
        });
        behind.chain([" It offers a patch, which this client cannot apply.".into()]).collect()
    }
}
