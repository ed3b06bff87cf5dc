//! Text files as editors really save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;

const MAX_FILE_BYTES: usize = 4 << 20;

/// Reads UTF-8, UTF-16 or Windows-1252, and gives it plain line ends and plain spaces.
pub(super) fn read(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::read(path, cause))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::read(path, "it is over 4 MiB, too large for a file of settings"));
    }
    let (text, ..) = guess_encoding(&bytes).decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.replace('\u{a0}', " ").replace('\u{feff}', ""))
}

/// For files with no byte-order mark; `decode` lets a mark overrule this.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// A name without its letter case, spaces, hyphens and underscores.
pub(super) fn plain_name(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_ascii_lowercase()
}
