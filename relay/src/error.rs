//! Why a relay cannot start.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

/// Why a relay cannot start. Each displays as one line that includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: String },
    #[error("{}, line {line}: {cause}", path.display())]
    Line { path: PathBuf, line: usize, cause: String },
    #[error("{0}")]
    Setting(String),
    #[error("cannot listen on {address}: {cause}; choose another address with --listen")]
    Listen { address: SocketAddr, cause: io::Error },
}

impl Error {
    pub(crate) fn read(path: &Path, cause: impl ToString) -> Self {
        Self::Read { path: path.into(), cause: cause.to_string() }
    }
}
