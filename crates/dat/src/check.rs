//! Reads every record of a set of files, and reports what could not be read.

use std::{
    any::Any,
    fmt,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use portalspace_base::codec::Codec;
use serde::Serialize;

use crate::{
    Container, Entry, Error, FileKind, Files, Iterations, Key, PixelFormat, Record, Texture,
    Visitor, visit,
};

/// Records that a thread takes at a time.
const BATCH: usize = 256;
const FAILURES_KEPT: usize = 20;

/// The outcome of [`check`]. It holds no paths, so it can go into a bug report as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    pub records: usize,
    /// Bad records, and parts of a directory that could not be read.
    pub failed: usize,
    /// Records whose blocks are sound, but whose type has no parser here.
    pub unparsed: usize,
    pub files: Vec<FileReport>,
    /// The causes of the first few failures.
    pub failures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FileReport {
    pub kind: FileKind,
    pub bytes: u32,
    /// How many patches it holds, if that can be read.
    pub iteration: Option<u32>,
    pub records: usize,
    pub failed: usize,
}

/// How many records have been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// Parses every record to its exact length, on all processors. Any thread may call `progress`.
pub fn check(files: &Files, progress: impl Fn(Progress) + Sync) -> Report {
    let containers = FileKind::ALL.into_iter().filter_map(|kind| files.get(kind));
    let listings: Vec<_> = containers.map(|container| (container, list(container))).collect();
    let total = listings.iter().map(|(_, (entries, _))| entries.len()).sum();
    let done = AtomicUsize::new(0);
    let advance =
        |count| progress(Progress { done: done.fetch_add(count, Relaxed) + count, total });

    let mut report = Report { records: total, ..Report::default() };
    for (container, (entries, mut tally)) in listings {
        tally.merge(check_entries(container, &entries, &advance));
        report.failed += tally.failed;
        report.unparsed += tally.unparsed;
        report.failures.extend(tally.failures);
        report.files.push(FileReport {
            kind: container.kind(),
            bytes: container.header().file_size,
            iteration: container.iterations().ok().map(|iterations| iterations.count()),
            records: entries.len(),
            failed: tally.failed,
        });
    }
    report.failures.truncate(FAILURES_KEPT);
    report
}

/// The entries in the order of their blocks, which spares a disk from seeking.
fn list(container: &Container) -> (Vec<Entry>, Tally) {
    let (mut entries, mut tally) = (Vec::<Entry>::new(), Tally::default());
    let mut fail =
        |error: Error| tally.fail(format!("directory of the {} file: {error}", container.kind()));
    for entry in container.entries() {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(error) => fail(error),
        }
    }
    if !entries.is_sorted_by(|a, b| a.id < b.id) {
        fail(Error::Damaged("its ids are out of order"));
    }
    if !entries.iter().any(|entry| entry.id == Iterations::ID) {
        fail(Error::Damaged("it has no list of patches"));
    }
    entries.sort_unstable_by_key(|entry| entry.offset);
    (entries, tally)
}

fn check_entries(
    container: &Container,
    entries: &[Entry],
    advance: &(dyn Fn(usize) + Sync),
) -> Tally {
    let next_batch = AtomicUsize::new(0);
    let work = || {
        let mut tally = Tally::default();
        while let Some(batch) = entries.chunks(BATCH).nth(next_batch.fetch_add(1, Relaxed)) {
            for entry in batch {
                let key = Key { file: container.kind(), id: entry.id };
                let read = container.read_entry(entry).map_err(|error| error.to_string());
                match read.map(|bytes| parse(key, &bytes)) {
                    Ok(Some(Ok(()))) => {}
                    Ok(None) => tally.unparsed += 1,
                    Ok(Some(Err(cause))) | Err(cause) => tally.fail(format!("{key}: {cause}")),
                }
            }
            advance(batch.len());
        }
        tally
    };
    let threads = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let mut tally = work();
        for helper in helpers {
            tally.merge(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        tally
    })
}

fn parse(key: Key, bytes: &[u8]) -> Option<Result<(), String>> {
    if key.id == Iterations::ID {
        return Some(Iterations::from_bytes(bytes).map(drop).map_err(|error| error.to_string()));
    }
    visit(key, Parse { key, bytes })
}

struct Parse<'a> {
    key: Key,
    bytes: &'a [u8],
}

impl Visitor for Parse<'_> {
    type Output = Result<(), String>;

    fn visit<T: Record>(self) -> Self::Output {
        let record = T::decode(self.key.id, self.bytes).map_err(|e| format!("{}: {e}", T::NAME))?;
        let pixels = match (&record as &dyn Any).downcast_ref::<Texture>() {
            Some(jpeg) if jpeg.format == PixelFormat::JPEG => jpeg.to_rgba(None, false).map(drop),
            Some(texture) => texture.pixel_bytes().map(drop),
            None => Ok(()),
        };
        pixels.map_err(|error| format!("{}: {error}", T::NAME))
    }
}

#[derive(Default)]
struct Tally {
    failed: usize,
    unparsed: usize,
    /// The first few in sorted order, so that they do not depend on the threads' timing.
    failures: Vec<String>,
}

impl Tally {
    fn fail(&mut self, cause: String) {
        self.merge(Self { failed: 1, unparsed: 0, failures: vec![cause] });
    }

    fn merge(&mut self, other: Self) {
        self.failed += other.failed;
        self.unparsed += other.unparsed;
        self.failures.extend(other.failures);
        self.failures.sort();
        self.failures.truncate(FAILURES_KEPT);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for kind in FileKind::ALL {
            write!(f, "{:<16}", kind.to_string())?;
            match self.files.iter().find(|file| file.kind == kind) {
                Some(FileReport { bytes, iteration, records, failed, .. }) => {
                    let iteration =
                        iteration.map_or("unknown".to_owned(), |count| count.to_string());
                    writeln!(
                        f,
                        "{records:>7} records, {failed} failed, {bytes} bytes, iteration {iteration}"
                    )?;
                }
                None => writeln!(f, "{:>7}", "absent")?,
            }
        }
        self.failures.iter().try_for_each(|failure| writeln!(f, "  {failure}"))?;
        if self.failed > self.failures.len() {
            writeln!(f, "  and {} more", self.failed - self.failures.len())?;
        }
        write!(f, "{} records, {} failed", self.records, self.failed)?;
        if self.unparsed > 0 {
            write!(
                f,
                "; {} of types that Portalspace does not use were read but not parsed",
                self.unparsed
            )?;
        }
        Ok(())
    }
}
