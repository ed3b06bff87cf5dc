//! The check of the client's data files at login, and the patches that may follow it.

use portalspace_base::{
    RecordId,
    codec::{Codec, Format, List, Reader, Result, Trailing, Writer},
    layout,
};

use super::format::Prefixed;

layout! {
    /// The server's question.
    pub struct Interrogation {
        pub region: u32,
        pub name_language: u32,
        /// Bit 0x4: the high-resolution file may be used.
        pub product: u32,
        pub languages: Vec<u32> as List<u32>,
    }

    /// The client's answer.
    pub struct DataVersions {
        pub language: u32,
        pub files: Vec<Iterations> as List<u32>,
        /// Sent by the original client, and not read by ACE.
        pub more_files: Option<Vec<Iterations>> as Trailing<List<u32>>,
        pub flags: Option<u32> as Trailing,
    }

    #[derive(Copy, Eq)]
    pub struct DataFile {
        pub kind: u32,
        pub id: u32,
    }

    /// One revision that the client lacks.
    pub struct Patch {
        pub file: DataFile,
        pub iteration: u32,
        pub download: Vec<RecordId> as List<u32>,
        pub discard: Vec<RecordId> as List<u32>,
    }

    pub struct PatchRecord {
        pub file: DataFile,
        pub record_type: u32,
        pub record: RecordId,
        pub iteration: u32,
        pub compressed: bool as u8,
        /// If compressed: the record's 32-bit size, then a zlib stream.
        pub bytes: Vec<u8> as Prefixed<3, List<SizeWithItself>>,
    }
}

/// The revisions that one of the client's files holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Iterations {
    pub file: DataFile,
    /// ACE compares only this.
    pub count: u32,
    /// Their numbers. `-n` before a number stands for a run of n that starts there.
    pub runs: Vec<i32>,
}

const ENGLISH: u32 = 1;

impl Default for Interrogation {
    /// What ACE asks with its default settings.
    fn default() -> Self {
        Self { region: 1, name_language: ENGLISH, product: 1, languages: vec![0, ENGLISH] }
    }
}

impl DataVersions {
    /// The answer of a client with each file complete up to the given iteration.
    pub fn new(files: impl IntoIterator<Item = (DataFile, u32)>) -> Self {
        let complete = |(file, count): (_, u32)| {
            let runs =
                if count == 0 { vec![] } else { vec![count.wrapping_neg().cast_signed(), 1] };
            Iterations { file, count, runs }
        };
        let files = files.into_iter().map(complete).collect();
        Self { language: ENGLISH, files, more_files: Some(Vec::new()), flags: Some(0) }
    }

    pub fn iteration(&self, file: DataFile) -> Option<u32> {
        self.files.iter().find(|listed| listed.file == file).map(|listed| listed.count)
    }
}

impl DataFile {
    pub const PORTAL: Self = Self { kind: 0, id: 1 };
    pub const CELL: Self = Self { kind: 1, id: 2 };
    pub const LANGUAGE: Self = Self { kind: 1, id: 3 };
    pub const HIGH_RES: Self = Self { kind: u32::from_le_bytes(*b"HiFi"), id: 1 };
}

impl Codec for Iterations {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let (file, count): (_, u32) = r.get()?;
        let (mut runs, mut left) = (Vec::new(), count);
        while left > 0 {
            let run: i32 = r.get()?;
            let covered = if run < 0 { run.unsigned_abs() - 1 } else { 1 };
            left =
                left.checked_sub(covered).ok_or_else(|| r.invalid("run of iterations", covered))?;
            runs.push(run);
        }
        Ok(Self { file, count, runs })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&(self.file, self.count));
        self.runs.iter().for_each(|run| w.put(run));
    }
}

/// A count of bytes that includes its own four.
struct SizeWithItself;

impl Format<usize> for SizeWithItself {
    fn read(r: &mut Reader<'_>) -> Result<usize> {
        let size: u32 = r.get()?;
        (size as usize).checked_sub(4).ok_or_else(|| r.invalid("record size", size))
    }

    fn write(count: &usize, w: &mut Writer) {
        w.put(&(*count as u32 + 4));
    }
}
