//! The set of data files, and which of them answers for a record.

use std::{fmt, io::ErrorKind::WouldBlock};

use portalspace_base::RecordId;
use serde::{Deserialize, Serialize};

use crate::{Container, Error, FileKind, container::unless_blank};

/// The game's data.
pub struct Files {
    pub portal: Container,
    pub cell: Container,
    pub high_res: Option<Container>,
    pub language: Option<Container>,
}

/// Names one record in a set of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub file: FileKind,
    pub id: RecordId,
}

/// What a set of files has for a key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Bytes(Vec<u8>),
    Absent,
    /// The file's source has sent for the bytes: ask again later.
    Pending,
    /// The file that it could not be read from, and why.
    Failed(FileKind, String),
}

impl Files {
    pub fn get(&self, kind: FileKind) -> Option<&Container> {
        match kind {
            FileKind::Portal => Some(&self.portal),
            FileKind::Cell => Some(&self.cell),
            FileKind::HighRes => self.high_res.as_ref(),
            FileKind::Language => self.language.as_ref(),
        }
    }

    /// Reads a record. Textures are looked for in the high-resolution file first.
    pub fn answer(&self, key: Key) -> Answer {
        let is_texture = <crate::Texture as crate::Record>::lives_at(key);
        let high_res = self.high_res.as_ref().filter(|_| is_texture);
        let mut answer = Answer::Absent;
        for container in high_res.into_iter().chain(self.get(key.file)) {
            match container.read(key.id).and_then(|found| found.map(unless_blank).transpose()) {
                Ok(Some(bytes)) => return Answer::Bytes(bytes),
                Ok(None) => {}
                Err(Error::Io(error)) if error.kind() == WouldBlock => return Answer::Pending,
                Err(error) => answer = Answer::Failed(container.kind(), error.to_string()),
            }
        }
        answer
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "record {} of the {} file", self.id, self.file)
    }
}
