//! Reads an operator's text file, and finds places and names in it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Error;

/// The size of the largest file of settings or list of servers.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// How much of each end of a long line of an error is shown.
const KEPT_BYTES: usize = 250;

/// Reads up to 4 MiB.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::read(path, cause))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::read(path, "it is over 4 MiB, too large for a file of settings"));
    }
    Ok(bytes)
}

/// Reads up to 4 MiB of UTF-8, or of UTF-16 that starts with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, Error> {
    decode(path, &read_bytes(path)?)
}

/// `path` is only for the error.
pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // Zero bytes are valid UTF-8, but no text has them: they are what unmarked UTF-16 reads as.
    match text.find(|c| c == '\0' || is_malformed && c == char::REPLACEMENT_CHARACTER) {
        None => Ok(text.into_owned()),
        Some(offset) => Err(Error::Line {
            path: path.into(),
            line: line_at(&text, offset),
            cause: format!("this is not {} text; save the file as UTF-8", encoding.name()),
        }),
    }
}

/// Cuts the middle out of each long line of an error, which may quote anything that a file holds.
pub fn abridge(error: &str) -> String {
    let shorten = |line: &str| {
        if line.len() <= 2 * KEPT_BYTES {
            return line.to_owned();
        }
        let boundary = |from| (from..line.len()).find(|&at| line.is_char_boundary(at));
        let [head, tail] =
            [KEPT_BYTES, line.len() - KEPT_BYTES].map(|at| boundary(at).unwrap_or(0));
        format!("{}…{}", &line[..head], &line[tail..])
    };
    error.lines().map(shorten).collect::<Vec<_>>().join("\n")
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// A name without its letter case, spaces, hyphens and underscores.
pub(super) fn plain_name(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_ascii_lowercase()
}
