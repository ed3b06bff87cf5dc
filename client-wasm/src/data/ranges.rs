//! Reads a file whose every read is costly, such as a blob, a page at a time, and keeps the pages last used.

use std::{cell::RefCell, collections::VecDeque, io, ops::Range};

use portalspace_dat::ReadAt;

use super::tally::count_read;

const PAGE_BYTES: u64 = 16 << 10;
const CACHE_BYTES: u64 = 8 << 20;

type Fetch = dyn Fn(Range<u64>) -> Result<Vec<u8>, String>;

pub(super) struct RangeReader {
    size: u64,
    /// By page number, most recently used first.
    pages: RefCell<VecDeque<(u64, Vec<u8>)>>,
    fetch: Box<Fetch>,
}

impl RangeReader {
    /// `fetch` must give exactly the bytes that are asked of it.
    pub(super) fn new(
        size: u64,
        fetch: impl Fn(Range<u64>) -> Result<Vec<u8>, String> + 'static,
    ) -> Self {
        Self { size, pages: RefCell::default(), fetch: Box::new(fetch) }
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
            let number = offset / PAGE_BYTES;
            let cached = |number| pages.iter().position(|page| page.0 == number);
            if let Some(page) = cached(number).and_then(|at| pages.remove(at)) {
                let from = &page.1[(offset % PAGE_BYTES) as usize..];
                let (filled, rest) = buffer.split_at_mut(from.len().min(buffer.len()));
                filled.copy_from_slice(&from[..filled.len()]);
                (offset, buffer) = (offset + filled.len() as u64, rest);
                pages.push_front(page);
            } else {
                // One request takes every missing page in a row.
                let wanted = (number..end.div_ceil(PAGE_BYTES))
                    .take_while(|&next| pages.iter().all(|page| page.0 != next));
                let range = number * PAGE_BYTES
                    ..self.size.min((number + wanted.count() as u64) * PAGE_BYTES);
                let bytes = (self.fetch)(range).map_err(io::Error::other)?;
                count_read(bytes.len());
                for page in (number..).zip(bytes.chunks(PAGE_BYTES as usize).map(<[u8]>::to_vec)) {
                    pages.push_front(page);
                }
            }
        }
        pages.truncate((CACHE_BYTES / PAGE_BYTES) as usize);
        Ok(())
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
