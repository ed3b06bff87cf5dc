//! The log. A thread of its own writes it, so that a reader who stops reading stops no player.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::config::{LogFormat, Operation};

/// Two lines for each of the default number of players, which is about a megabyte.
const MAX_WAITING_LINES: usize = 8192;
/// How long starting and stopping wait for the log's reader.
const FLUSH_LIMIT: Duration = Duration::from_secs(1);

static QUEUE: OnceLock<SyncSender<Vec<u8>>> = OnceLock::new();
static QUEUED: AtomicU64 = AtomicU64::new(0);
static WRITTEN: AtomicU64 = AtomicU64::new(0);
static DROPPED: AtomicU64 = AtomicU64::new(0);

/// Dropping it waits a moment for the last lines to be written, so keep it until the program ends.
#[must_use]
pub struct LogGuard(());

impl Drop for LogGuard {
    fn drop(&mut self) {
        flush();
    }
}

pub(crate) fn start(&Operation { log_level, log_format, .. }: &Operation) -> LogGuard {
    QUEUE.get_or_init(|| {
        let (queue, lines) = sync_channel(MAX_WAITING_LINES);
        thread::spawn(move || write_lines(&lines));
        queue
    });
    let log = tracing_subscriber::fmt()
        .with_writer(|| QueueWriter)
        .log_internal_errors(false)
        .with_target(false)
        .with_max_level(log_level);
    let _ = match log_format {
        LogFormat::Text => log.try_init(),
        LogFormat::Json => log.json().flatten_event(true).try_init(),
    };
    LogGuard(())
}

/// How many lines have been lost because the log was not being read.
pub(crate) fn dropped() -> u64 {
    DROPPED.load(Relaxed)
}

/// It blocks, so it is only for while nobody is playing.
pub(crate) fn flush() {
    let began = Instant::now();
    while WRITTEN.load(Relaxed) < QUEUED.load(Relaxed) && began.elapsed() < FLUSH_LIMIT {
        thread::sleep(Duration::from_millis(1));
    }
}

fn write_lines(lines: &Receiver<Vec<u8>>) {
    let mut reported = 0;
    for line in lines {
        let _ = io::stderr().write_all(&line);
        let has_caught_up = WRITTEN.fetch_add(1, Relaxed) + 1 >= QUEUED.load(Relaxed);
        if has_caught_up && dropped() > reported {
            let lines = dropped() - reported;
            reported += lines;
            tracing::warn!(lines, "the log was not being read, so lines were dropped");
        }
    }
}

/// The subscriber writes each line whole, in one call.
struct QueueWriter;

impl Write for QueueWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let is_queued = QUEUE.get().is_some_and(|queue| queue.try_send(line.to_vec()).is_ok());
        (if is_queued { &QUEUED } else { &DROPPED }).fetch_add(1, Relaxed);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
