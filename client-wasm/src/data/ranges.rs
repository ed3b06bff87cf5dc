//! Reads a file whose every read is costly, such as a served one, a page at a time, and keeps the pages last used.

use std::{cell::RefCell, collections::VecDeque, io, ops::Range};

use js_sys::Uint8Array;
use portalspace_dat::ReadAt;
use wasm_bindgen::JsValue;
use web_sys::{XmlHttpRequest, XmlHttpRequestResponseType};

use super::{messages::RemoteFile, tally::count_read};
use crate::dom;

/// A small file will mostly be read anyway, so round trips cost it more than bytes do.
const SMALL_FILE_BYTES: u64 = 16 << 20;
const PAGE_BYTES_SMALL_FILE: u64 = 256 << 10;
const PAGE_BYTES: u64 = 16 << 10;
const CACHE_BYTES: u64 = 8 << 20;
const ATTEMPTS: usize = 3;

type Fetch = dyn Fn(Range<u64>) -> Result<Vec<u8>, String>;

pub(super) struct RangeReader {
    size: u64,
    page_bytes: u64,
    /// By page number, most recently used first.
    pages: RefCell<VecDeque<(u64, Vec<u8>)>>,
    fetch: Box<Fetch>,
}

impl RangeReader {
    /// Only a worker may wait for a request. `trouble` hears of a read that has failed for good.
    pub(super) fn over_http(file: RemoteFile, trouble: fn(&str)) -> Self {
        let small = file.size <= SMALL_FILE_BYTES;
        let reader = Self::new(file.size, move |range| {
            let attempt = || {
                request(&file, &range)
                    .map_err(|error| format!("{}: {}", file.name, dom::describe(&error)))
            };
            (1..ATTEMPTS)
                .find_map(|_| attempt().ok())
                .map_or_else(attempt, Ok)
                .inspect_err(|cause| trouble(cause))
        });
        if small { Self { page_bytes: PAGE_BYTES_SMALL_FILE, ..reader } } else { reader }
    }

    /// `fetch` must give exactly the bytes that are asked of it.
    pub(super) fn new(
        size: u64,
        fetch: impl Fn(Range<u64>) -> Result<Vec<u8>, String> + 'static,
    ) -> Self {
        Self { size, page_bytes: PAGE_BYTES, pages: RefCell::default(), fetch: Box::new(fetch) }
    }
}

impl ReadAt for RangeReader {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let end = offset
            .checked_add(buffer.len() as u64)
            .filter(|&end| end <= self.size)
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        let mut pages = self.pages.borrow_mut();
        while !buffer.is_empty() {
            let number = offset / self.page_bytes;
            let cached = |number| pages.iter().position(|page| page.0 == number);
            if let Some(page) = cached(number).and_then(|at| pages.remove(at)) {
                let from = &page.1[(offset % self.page_bytes) as usize..];
                let (filled, rest) = buffer.split_at_mut(from.len().min(buffer.len()));
                filled.copy_from_slice(&from[..filled.len()]);
                (offset, buffer) = (offset + filled.len() as u64, rest);
                pages.push_front(page);
            } else {
                // One request takes every missing page in a row.
                let wanted = (number..end.div_ceil(self.page_bytes))
                    .take_while(|&next| pages.iter().all(|page| page.0 != next));
                let range = number * self.page_bytes
                    ..self.size.min((number + wanted.count() as u64) * self.page_bytes);
                let bytes = (self.fetch)(range).map_err(io::Error::other)?;
                count_read(bytes.len());
                for page in
                    (number..).zip(bytes.chunks(self.page_bytes as usize).map(<[u8]>::to_vec))
                {
                    pages.push_front(page);
                }
            }
        }
        pages.truncate((CACHE_BYTES / self.page_bytes) as usize);
        Ok(())
    }
}

fn request(file: &RemoteFile, range: &Range<u64>) -> Result<Vec<u8>, JsValue> {
    let request = XmlHttpRequest::new()?;
    request.open_with_async("GET", &file.url, false)?;
    request.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
    request.set_request_header("Range", &format!("bytes={}-{}", range.start, range.end - 1))?;
    request.send().map_err(|_| "the relay does not answer")?;
    let bytes = Uint8Array::new(&request.response()?);
    match request.status()? {
        200 | 206 if request.get_response_header("ETag")?.is_some_and(|etag| etag != file.etag) => {
            Err("the relay's copy has changed since the page was opened".into())
        }
        200 | 206 if u64::from(bytes.length()) == range.end - range.start => Ok(bytes.to_vec()),
        status => {
            Err(format!("the relay answered a range request with HTTP status {status}").into())
        }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    const SIZE: u64 = (100 << 20) + 5;

    /// A file in which each byte is its offset modulo 251, and the ranges asked of it.
    fn counted() -> (RangeReader, Rc<RefCell<Vec<Range<u64>>>>) {
        let asked = Rc::new(RefCell::new(Vec::new()));
        let log = asked.clone();
        let fetch = move |range: Range<u64>| {
            log.borrow_mut().push(range.clone());
            Ok(range.map(|at| (at % 251) as u8).collect())
        };
        (RangeReader::new(SIZE, fetch), asked)
    }

    fn read(file: &RangeReader, range: Range<u64>) {
        let mut buffer = vec![0; (range.end - range.start) as usize];
        file.read_at(range.start, &mut buffer).unwrap();
        assert!(buffer.into_iter().eq(range.map(|at| (at % 251) as u8)));
    }

    #[wasm_bindgen_test]
    fn neighbouring_pages_come_in_one_request_and_only_once() {
        let (file, asked) = counted();
        read(&file, 3 * PAGE_BYTES + 9..3 * PAGE_BYTES + 20);
        read(&file, 100..5 * PAGE_BYTES - 1);
        read(&file, 7..PAGE_BYTES * 4);
        let pages: Vec<_> = asked
            .borrow()
            .iter()
            .map(|range| range.start / PAGE_BYTES..range.end / PAGE_BYTES)
            .collect();
        assert_eq!(pages, [3..4, 0..3, 4..5]);
    }

    #[wasm_bindgen_test]
    fn the_end_of_the_file_can_be_read_but_not_passed() {
        let (file, _) = counted();
        read(&file, SIZE - 9..SIZE);
        assert!(file.read_at(SIZE - 1, &mut [0; 2]).is_err());
    }

    #[wasm_bindgen_test]
    fn the_cache_keeps_to_its_budget() {
        let (file, _) = counted();
        (0..600).for_each(|page| read(&file, page * PAGE_BYTES..page * PAGE_BYTES + 1));
        assert_eq!(file.pages.borrow().len() as u64 * PAGE_BYTES, CACHE_BYTES);
    }
}
