//! The data files, by byte range. A request chooses among files opened at the start; it never
//! names a path.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::UNIX_EPOCH;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use hyper::{HeaderMap, StatusCode, header};
use serde_json::{Value, json};

use super::reply::{self, CHUNK_BYTES, Reply, With};
use crate::{Error, lock};

const CONTENT_TYPE: &str = "application/octet-stream";

/// A file to serve as `/data/NAME`.
pub struct DataFile {
    pub name: String,
    pub content: Content,
}

/// Where a data file's bytes are.
pub enum Content {
    /// On disk. It is opened once, and must not be changed in place while the relay runs.
    Path(PathBuf),
    Bytes(Bytes),
}

impl DataFile {
    /// Its name, size and ETag, as the page is told them.
    pub fn listing(self) -> Result<Value, Error> {
        OpenFile::new(self).map(|file| file.listing())
    }
}

pub(crate) struct Data(Vec<OpenFile>);

pub(crate) struct OpenFile {
    name: String,
    size: u64,
    etag: String,
    store: Store,
}

enum Store {
    Disk(Arc<Mutex<File>>),
    Memory(Bytes),
}

impl Data {
    pub(crate) fn open(files: Vec<DataFile>) -> Result<Self, Error> {
        files.into_iter().map(OpenFile::new).collect::<Result<_, _>>().map(Self)
    }

    pub(crate) fn files(&self) -> &[OpenFile] {
        &self.0
    }

    pub(super) fn serve(
        &self,
        name: &str,
        query: Option<&str>,
        headers: &HeaderMap,
    ) -> Option<Reply> {
        let file = self.0.iter().find(|file| file.name.eq_ignore_ascii_case(name))?;
        let OpenFile { size, etag, .. } = file;
        let unchanged = headers.get(header::IF_RANGE).is_none_or(|held| held == etag);
        let range = headers.get(header::RANGE).filter(|_| unchanged);
        let reply = match range.and_then(|range| parse_range(range.to_str().ok()?, *size)) {
            _ if reply::is_cached(headers, etag) => reply::empty(StatusCode::NOT_MODIFIED),
            None => file.send(StatusCode::OK, 0..*size),
            Some(range) if range.is_empty() => reply::empty(StatusCode::RANGE_NOT_SATISFIABLE)
                .with(header::CONTENT_RANGE, format!("bytes */{size}")),
            Some(Range { start, end }) => file
                .send(StatusCode::PARTIAL_CONTENT, start..end)
                .with(header::CONTENT_RANGE, format!("bytes {start}-{}/{size}", end - 1)),
        };
        let reply = reply.with(header::ETAG, etag).with(header::ACCEPT_RANGES, "bytes");
        // A URL that names the version never changes, which saves a round trip for each range.
        let version = query.and_then(|query| query.split('&').find_map(|it| it.strip_prefix("v=")));
        let caching =
            if version == Some(etag.trim_matches('"')) && !reply.status().is_client_error() {
                "private, max-age=31536000, immutable, no-transform"
            } else {
                "no-cache, no-transform"
            };
        Some(reply.with(header::CACHE_CONTROL, caching))
    }
}

impl OpenFile {
    fn new(DataFile { name, content }: DataFile) -> Result<Self, Error> {
        match content {
            Content::Path(path) => {
                Self::on_disk(name, &path).map_err(|cause| Error::read(&path, cause))
            }
            Content::Bytes(bytes) => {
                let (size, etag) = (bytes.len() as u64, reply::etag_of(&bytes));
                Ok(Self { name, size, etag, store: Store::Memory(bytes) })
            }
        }
    }

    pub(super) fn listing(&self) -> Value {
        json!({ "name": self.name, "size": self.size, "etag": self.etag })
    }

    fn on_disk(name: String, path: &Path) -> io::Result<Self> {
        let facts = path.metadata()?;
        if !facts.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let modified = facts.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        let etag = format!("\"{:x}-{:x}\"", facts.len(), modified.as_millis());
        let store = Store::Disk(Arc::new(File::open(path)?.into()));
        Ok(Self { name, size: facts.len(), etag, store })
    }

    fn send(&self, status: StatusCode, Range { start, end }: Range<u64>) -> Reply {
        let file = match &self.store {
            Store::Disk(file) => file.clone(),
            Store::Memory(bytes) => {
                return reply::whole(
                    status,
                    CONTENT_TYPE,
                    bytes.slice(start as usize..end as usize),
                );
            }
        };
        let chunks = stream::iter((start..end).step_by(CHUNK_BYTES)).then(move |offset| {
            let (file, length) = (file.clone(), (end - offset).min(CHUNK_BYTES as u64) as usize);
            async move { tokio::task::spawn_blocking(move || read_at(&file, offset, length)).await? }
        });
        reply::streamed(status, CONTENT_TYPE, end - start, chunks)
    }
}

fn read_at(file: &Mutex<File>, offset: u64, length: usize) -> io::Result<Bytes> {
    let mut chunk = vec![0; length];
    let mut file = lock(file);
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut chunk)?;
    Ok(chunk.into())
}

/// Empty if it lies outside the file. `None` for anything but one range, which HTTP lets a server
/// answer with the whole file.
fn parse_range(header: &str, size: u64) -> Option<Range<u64>> {
    match header.strip_prefix("bytes=")?.trim().split_once('-')? {
        ("", suffix) => Some(size.saturating_sub(suffix.parse().ok()?)..size),
        (first, "") => Some(first.parse().ok()?..size),
        (first, last) => {
            let (first, last): (u64, u64) = (first.parse().ok()?, last.parse().ok()?);
            (first <= last).then(|| first..size.min(last.saturating_add(1)))
        }
    }
}
