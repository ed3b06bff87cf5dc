//! How much of the data files the worker has read.

use std::cell::Cell;

thread_local! {
    static BYTES_READ: Cell<u64> = const { Cell::new(0) };
}

/// From every file so far, not counting what the worker's own caches answered.
pub(super) fn bytes_read() -> u64 {
    BYTES_READ.get()
}

pub(super) fn count_read(bytes: usize) {
    BYTES_READ.set(BYTES_READ.get() + bytes as u64);
}
