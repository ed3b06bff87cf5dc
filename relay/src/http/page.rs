//! The page's files, held in memory both plain and compressed.

use std::collections::HashMap;
use std::io::Read;

use bytes::Bytes;
use flate2::{Compression, read::GzEncoder};
use hyper::{HeaderMap, StatusCode, header};

use super::reply::{self, Reply, With};

/// Bundlers put a hash of this many digits, or more, in a file's name.
const HASH_DIGITS: usize = 16;

/// One file of the page.
pub struct PageFile {
    /// The path under `/`, such as `index.html` or `icons/sword.svg`.
    pub name: String,
    pub bytes: Bytes,
    /// The same in gzip. Without it the file is always sent plain.
    pub gzip: Option<Bytes>,
}

impl PageFile {
    /// Makes the gzip form, which takes seconds for a large file.
    pub fn compressed(name: String, bytes: Bytes) -> Self {
        Self { name, gzip: compress(&bytes), bytes }
    }
}

pub(crate) struct Page(HashMap<String, Entry>);

struct Entry {
    plain: Form,
    gzip: Option<Form>,
}

struct Form {
    bytes: Bytes,
    etag: String,
}

impl Page {
    pub(crate) fn new(files: Vec<PageFile>) -> Self {
        let form = |bytes: Bytes| Form { etag: reply::etag_of(&bytes), bytes };
        let entries = files.into_iter().map(|PageFile { name, bytes, gzip }| {
            let gzip = gzip.filter(|gzip| gzip.len() < bytes.len());
            (name, Entry { plain: form(bytes), gzip: gzip.map(form) })
        });
        Self(entries.collect())
    }

    pub(super) fn serve(&self, name: &str, headers: &HeaderMap) -> Option<Reply> {
        let name = if name.is_empty() { "index.html" } else { name };
        let entry = self.0.get(name)?;
        let gzip = entry.gzip.as_ref().filter(|_| accepts_gzip(headers));
        let Form { bytes, etag } = gzip.unwrap_or(&entry.plain);
        let reply = if reply::is_cached(headers, etag) {
            reply::empty(StatusCode::NOT_MODIFIED)
        } else {
            let reply = reply::whole(StatusCode::OK, content_type(name), bytes.clone());
            if gzip.is_some() { reply.with(header::CONTENT_ENCODING, "gzip") } else { reply }
        };
        let reply = reply.with(header::ETAG, etag).with(header::VARY, "Accept-Encoding");
        Some(reply.with(header::CACHE_CONTROL, cache_control(name)))
    }
}

fn compress(bytes: &[u8]) -> Option<Bytes> {
    let mut gzip = Vec::new();
    GzEncoder::new(bytes, Compression::best()).read_to_end(&mut gzip).ok()?;
    Some(gzip.into())
}

fn accepts_gzip(headers: &HeaderMap) -> bool {
    reply::list(headers, header::ACCEPT_ENCODING).any(|item| {
        let (coding, weight) = item.split_once(';').unwrap_or((item, ""));
        let refused = weight.trim().trim_start_matches("q=").parse() == Ok(0.0);
        coding.trim().eq_ignore_ascii_case("gzip") && !refused
    })
}

fn cache_control(name: &str) -> &'static str {
    // The hash in a folder's name need not cover what is in it.
    let file = name.rsplit('/').next().unwrap_or(name);
    let hashed = file.split(|c: char| !c.is_ascii_hexdigit()).any(|run| run.len() >= HASH_DIGITS);
    if hashed { "public, max-age=31536000, immutable" } else { "no-cache" }
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "html" => "text/html; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "wasm" => "application/wasm",
        "json" | "map" => "application/json",
        "webmanifest" => "application/manifest+json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "webp" => "image/webp",
        "ico" => "image/x-icon",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}
