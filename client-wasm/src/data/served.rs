//! Reads the files that a relay serves, without ever waiting. A read of pages that have not come
//! fails with `WouldBlock` and sends for them, and the caller tries again when they are here.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    io,
    ops::Range,
    rc::Rc,
};

use gloo_events::EventListener;
use js_sys::Uint8Array;
use portalspace_dat::ReadAt;
use wasm_bindgen::JsValue;
use web_sys::{XmlHttpRequest, XmlHttpRequestResponseType};

use super::{
    messages::{Delay, RemoteFile},
    tally::count_read,
};
use crate::dom::calendar as now;

/// A small file will mostly be read anyway, so round trips cost it more than bytes do.
const SMALL_FILE_BYTES: u64 = 16 << 20;
const PAGE_BYTES: u64 = 16 << 10;
/// The most that one request asks for, and a small file's page.
const REQUEST_BYTES: u64 = 256 << 10;
const CACHE_BYTES: u64 = 16 << 20;
/// Work that is waiting may need any of the pages, so meanwhile the cache grows as far as this.
const BUSY_CACHE_BYTES: u64 = 128 << 20;
/// Browsers open six connections to a host, and a request in their queue would run out of time there.
const MAX_REQUESTS: usize = 6;
/// Seconds for which a request may bring nothing. Running out of time doubles that, twice at most.
const TIME_LIMIT: f64 = 8.0;
/// Seconds before a request is repeated. Each failure doubles that, up to the longest.
const FIRST_PAUSE: f64 = 0.25;
const LONGEST_PAUSE: f64 = 4.0;
/// Seconds after which the player is told.
const LATE: f64 = 3.0;

thread_local! {
    static SERVED: RefCell<Served> = RefCell::default();
}

/// One of the worker's served files.
pub(super) struct ServedFile {
    index: usize,
    size: u64,
}

/// The pages that some reads lacked, each after the index of its file.
#[derive(Default)]
pub(super) struct Misses(Vec<(usize, usize)>);

#[derive(Default)]
struct Served {
    files: Vec<PagedFile>,
    downloads: Vec<Download>,
    /// The pages that are here, oldest first.
    held: VecDeque<(usize, usize)>,
    held_bytes: u64,
    misses: Misses,
    /// That of the work which is reading now.
    distance: f32,
}

struct PagedFile {
    remote: RemoteFile,
    page_bytes: u64,
    /// As far as the last that has been read. Files have 32-bit offsets, which bounds that.
    pages: Vec<Page>,
}

#[derive(Clone)]
enum Page {
    Missing,
    Awaited,
    /// Outside the wasm memory, which never shrinks.
    Held(Uint8Array),
}

/// A run of pages, from the first read of them until they have come.
struct Download {
    file: usize,
    pages: Range<usize>,
    /// In metres, of the nearest thing that waits for it.
    distance: f32,
    request: Option<Request>,
    failures: u32,
    timeouts: u32,
    /// When the first request that failed fell silent, and the last one's HTTP status.
    failed: Option<(f64, Option<u16>)>,
    not_before: f64,
}

struct Request {
    xhr: XmlHttpRequest,
    heard_at: Rc<Cell<f64>>,
    _listeners: [EventListener; 2],
}

impl ServedFile {
    pub(super) fn open(remote: RemoteFile) -> Self {
        let size = remote.size;
        let page_bytes = if size <= SMALL_FILE_BYTES { REQUEST_BYTES } else { PAGE_BYTES };
        SERVED.with_borrow_mut(|served| {
            served.files.push(PagedFile { remote, page_bytes, pages: Vec::new() });
            Self { index: served.files.len() - 1, size }
        })
    }
}

impl ReadAt for ServedFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        SERVED.with_borrow_mut(|served| served.read(self.index, offset, buffer))
    }
}

impl Misses {
    /// Those since the last call.
    pub(super) fn take() -> Self {
        SERVED.with_borrow_mut(|served| std::mem::take(&mut served.misses))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn have_come(&self) -> bool {
        SERVED.with_borrow(|Served { files, .. }| {
            self.0.iter().all(|&(file, page)| !matches!(files[file].pages[page], Page::Awaited))
        })
    }
}

/// Says for how far a thing the next reads are. What the nearest things miss is asked for first.
pub(super) fn set_distance(metres: f32) {
    SERVED.with_borrow_mut(|served| served.distance = metres);
}

/// Takes the answers that have come, gives up requests that are overdue, and makes those that are
/// due. Each calls `wake` when it ends. The error is one that trying again cannot mend.
pub(super) fn advance(wake: fn()) -> Result<(), String> {
    SERVED.with_borrow_mut(|served| {
        served.collect()?;
        served.send(wake);
        Ok(())
    })
}

/// Drops the oldest pages. `is_idle` says that no work is waiting.
pub(super) fn trim(is_idle: bool) {
    SERVED.with_borrow_mut(|served| {
        while served.held_bytes > if is_idle { CACHE_BYTES } else { BUSY_CACHE_BYTES }
            && let Some((file, page)) = served.held.pop_front()
        {
            served.files[file].pages[page] = Page::Missing;
            served.held_bytes -= served.files[file].page_bytes;
        }
    });
}

/// That of the download which is latest, if any is late.
pub(super) fn delay() -> Option<Delay> {
    SERVED.with_borrow(|served| {
        let troubles = served.downloads.iter().filter_map(|download| {
            download.failed.or_else(|| Some((download.request.as_ref()?.heard_at.get(), None)))
        });
        let (since, status) = troubles.reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        (now() - since > LATE).then(|| Delay { seconds: (now() - since) as u32, status })
    })
}

impl Served {
    fn read(&mut self, index: usize, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let mut outcome = Ok(());
        while !buffer.is_empty() {
            let PagedFile { page_bytes, pages, .. } = &mut self.files[index];
            let (number, start) = ((offset / *page_bytes) as usize, (offset % *page_bytes) as u32);
            let length = buffer.len().min(*page_bytes as usize - start as usize);
            let (part, rest) = buffer.split_at_mut(length);
            pages.resize(pages.len().max(number + 1), Page::Missing);
            if let Page::Held(page) = &pages[number] {
                page.subarray(start, start + length as u32).copy_to(part);
            } else {
                self.miss(index, number);
                outcome = Err(io::ErrorKind::WouldBlock.into());
            }
            (offset, buffer) = (offset + length as u64, rest);
        }
        outcome
    }

    fn miss(&mut self, file: usize, page: usize) {
        self.misses.0.push((file, page));
        let PagedFile { page_bytes, pages, .. } = &mut self.files[file];
        let is_new = matches!(std::mem::replace(&mut pages[page], Page::Awaited), Page::Missing);
        let takes_it = |Download { pages, request, .. }: &Download| match is_new {
            true => {
                (pages.end == page || pages.start == page + 1)
                    && request.is_none()
                    && (pages.len() as u64) * *page_bytes < REQUEST_BYTES
            }
            false => pages.contains(&page),
        };
        match self.downloads.iter_mut().find(|it| it.file == file && takes_it(it)) {
            Some(Download { pages, distance, .. }) => {
                *pages = pages.start.min(page)..pages.end.max(page + 1);
                *distance = distance.min(self.distance);
            }
            None => self.downloads.push(Download {
                file,
                pages: page..page + 1,
                distance: self.distance,
                request: None,
                failures: 0,
                timeouts: 0,
                failed: None,
                not_before: 0.0,
            }),
        }
    }

    fn collect(&mut self) -> Result<(), String> {
        for at in (0..self.downloads.len()).rev() {
            let download = &mut self.downloads[at];
            let file = &mut self.files[download.file];
            let Some(bytes) = download.outcome(file)? else { continue };
            count_read(bytes.length() as usize);
            let size = file.page_bytes as u32;
            for (place, page) in (0..).zip(download.pages.clone()) {
                file.pages[page] = Page::Held(bytes.subarray(place * size, (place + 1) * size));
                self.held.push_back((download.file, page));
                self.held_bytes += file.page_bytes;
            }
            self.downloads.remove(at);
        }
        Ok(())
    }

    fn send(&mut self, wake: fn()) {
        let under_way = self.downloads.iter().filter(|it| it.request.is_some()).count();
        let now = now();
        for _ in under_way..MAX_REQUESTS {
            let is_due = |it: &&mut Download| it.request.is_none() && it.not_before <= now;
            let due = self.downloads.iter_mut().filter(is_due);
            let Some(download) = due.min_by(|a, b| a.distance.total_cmp(&b.distance)) else {
                break;
            };
            match self.files[download.file].request(&download.pages, wake) {
                Ok(request) => download.request = Some(request),
                Err(_) => download.fail(Some(0)),
            }
        }
    }
}

impl PagedFile {
    fn span(&self, pages: &Range<usize>) -> Range<u64> {
        let [start, end] = [pages.start, pages.end].map(|page| page as u64 * self.page_bytes);
        start..end.min(self.remote.size)
    }

    fn request(&self, pages: &Range<usize>, wake: fn()) -> Result<Request, JsValue> {
        let (xhr, Range { start, end }) = (XmlHttpRequest::new()?, self.span(pages));
        // A browser's cache makes requests for one URL wait for each other.
        xhr.open("GET", &format!("{}&at={start}", self.remote.url))?;
        xhr.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
        xhr.set_request_header("Range", &format!("bytes={start}-{}", end - 1))?;
        xhr.send()?;
        let heard_at = Rc::new(Cell::new(now()));
        let heard = heard_at.clone();
        let listeners = [
            EventListener::new(&xhr, "progress", move |_| heard.set(now())),
            EventListener::new(&xhr, "loadend", move |_| wake()),
        ];
        Ok(Request { xhr, heard_at, _listeners: listeners })
    }
}

impl Download {
    /// The bytes, once they have come.
    fn outcome(&mut self, file: &PagedFile) -> Result<Option<Uint8Array>, String> {
        let Some(Request { xhr, heard_at, .. }) = &self.request else { return Ok(None) };
        if xhr.ready_state() != XmlHttpRequest::DONE {
            if now() - heard_at.get() > TIME_LIMIT * f64::from(1 << self.timeouts.min(2)) {
                self.timeouts += 1;
                self.fail(None);
            }
            return Ok(None);
        }
        let (RemoteFile { name, etag, .. }, span) = (&file.remote, file.span(&self.pages));
        let bytes = Uint8Array::new(&xhr.response().unwrap_or_default());
        let has_changed =
            xhr.get_response_header("ETag").is_ok_and(|it| it.is_some_and(|it| it != *etag));
        match xhr.status().unwrap_or(0) {
            200 | 206 if has_changed => {
                Err(format!("{name}: the relay's copy has changed since the page was opened"))
            }
            200 | 206 if u64::from(bytes.length()) == span.end - span.start => Ok(Some(bytes)),
            status @ (0 | 206 | 408 | 429 | 500..) => {
                self.fail(Some(status));
                Ok(None)
            }
            status => {
                Err(format!("{name}: the relay answered a range request with HTTP status {status}"))
            }
        }
    }

    fn fail(&mut self, status: Option<u16>) {
        let mut since = now();
        if let Some(Request { xhr, heard_at, _listeners: listeners }) = self.request.take() {
            // Aborting would call them at once, in the middle of this.
            drop(listeners);
            let _ = xhr.abort();
            since = heard_at.get();
        }
        self.failed = Some((self.failed.map_or(since, |first| first.0), status));
        self.not_before =
            now() + LONGEST_PAUSE.min(FIRST_PAUSE * f64::from(1 << self.failures.min(8)));
        self.failures += 1;
    }
}
