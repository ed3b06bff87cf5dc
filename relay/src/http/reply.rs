//! Building responses.

use std::fmt::Display;
use std::io;

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Empty, StreamBody};
use hyper::body::Frame;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{HeaderMap, Response, StatusCode};
use ring::digest::{SHA256, digest};

/// Bodies leave in pieces, so that a slow download can be told from a stalled one.
pub(super) const CHUNK_BYTES: usize = 64 << 10;

pub(super) type Reply = Response<UnsyncBoxBody<Bytes, io::Error>>;

pub(super) trait With {
    fn with(self, name: HeaderName, value: impl Display) -> Self;
}

impl With for Reply {
    fn with(mut self, name: HeaderName, value: impl Display) -> Self {
        if let Ok(value) = HeaderValue::try_from(value.to_string()) {
            self.headers_mut().append(name, value);
        }
        self
    }
}

pub(super) fn empty(status: StatusCode) -> Reply {
    let mut reply = Response::new(Empty::new().map_err(|never| match never {}).boxed_unsync());
    *reply.status_mut() = status;
    reply
}

pub(super) fn streamed(
    status: StatusCode,
    content_type: &str,
    length: u64,
    chunks: impl Stream<Item = io::Result<Bytes>> + Send + 'static,
) -> Reply {
    empty(status)
        .map(|_| StreamBody::new(chunks.map_ok(Frame::data)).boxed_unsync())
        .with(header::CONTENT_TYPE, content_type)
        .with(header::CONTENT_LENGTH, length)
}

pub(super) fn whole(status: StatusCode, content_type: &str, bytes: Bytes) -> Reply {
    let length = bytes.len();
    let starts = (0..length).step_by(CHUNK_BYTES);
    let chunks = starts.map(move |start| Ok(bytes.slice(start..length.min(start + CHUNK_BYTES))));
    streamed(status, content_type, length as u64, stream::iter(chunks))
}

pub(super) fn text(status: StatusCode, text: impl Display) -> Reply {
    whole(status, "text/plain; charset=utf-8", format!("{text}\n").into())
        .with(header::CACHE_CONTROL, "no-store")
}

pub(super) fn json(value: &serde_json::Value) -> Reply {
    whole(StatusCode::OK, "application/json", value.to_string().into())
        .with(header::CACHE_CONTROL, "no-store")
}

/// The items of a header that is a comma-separated list.
pub(super) fn list(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

pub(super) fn etag_of(bytes: &[u8]) -> String {
    let hash = digest(&SHA256, bytes);
    let hex: String = hash.as_ref()[..12].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("\"{hex}\"")
}

pub(super) fn is_cached(headers: &HeaderMap, etag: &str) -> bool {
    list(headers, header::IF_NONE_MATCH)
        .any(|held| held == "*" || held.trim_start_matches("W/") == etag)
}
