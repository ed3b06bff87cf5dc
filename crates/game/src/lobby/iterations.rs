//! The versions of the player's data files, and what to say when a server's are different.

use portalspace_dat::{Container, FileKind, Files, Versions};
use portalspace_protocol::message::{DataFile, DataVersions};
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

    /// Counts a patch. No server is told of the high-resolution file.
    pub(crate) fn raise(&mut self, file: FileKind, iteration: u32) {
        let version = match file {
            FileKind::Portal => &mut self.portal,
            FileKind::Cell => &mut self.cell,
            FileKind::Language => &mut self.language,
            FileKind::HighRes => return,
        };
        *version = iteration.max(*version);
    }
}

impl From<Versions> for DataIterations {
    fn from([portal, cell, language]: Versions) -> Self {
        Self { portal, cell, language }
    }
}

impl From<DataIterations> for Versions {
    fn from(DataIterations { portal, cell, language }: DataIterations) -> Self {
        [portal, cell, language]
    }
}
