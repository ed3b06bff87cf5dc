//! One layer of an overlay, as it is stored.
//!
//! ```text
//! "PSPL", u32 version, u64 checksum of all after these 20 bytes, u32 size of the table
//! table:    the versions before, the versions after, u32 count, rows
//! row:      u8 file, u32 id, u8 form, u32 size
//! records:  in the rows' order, as the server sent them
//! ```

use std::io;

use portalspace_base::{
    RecordId,
    codec::{self, Codec, List, Reader, Writer},
    layout,
};

use super::Versions;
use crate::{Error, FileKind, Key, ReadAt, container::inflate};

pub(super) const MAGIC: [u8; 4] = *b"PSPL";
pub(super) const VERSION: u32 = 1;
pub(super) const HEAD_BYTES: u64 = 20;
pub(super) const ROW_BYTES: u64 = 10;
/// How much is read at once for the checksum.
const PIECE_BYTES: u64 = 1 << 20;
/// A file's and a form's place in these lists is what is stored.
const FILES: [FileKind; 3] = [FileKind::Portal, FileKind::Cell, FileKind::Language];
const FORMS: [Form; 3] = [Form::Discarded, Form::Plain, Form::Compressed];

/// A patch, or some records that a server has sent in play. Opening one checks every byte.
pub struct PatchLayer {
    source: Box<dyn ReadAt>,
    checksum: u64,
    pub(super) table: Table,
    /// Where each row's record starts.
    offsets: Vec<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum LayerError {
    #[error("it could not be read: {0}")]
    Io(#[from] io::Error),
    #[error("a later release stored it")]
    Later,
    #[error("it is damaged")]
    Damaged,
}

layout! {
    pub(super) struct Head {
        pub magic: [u8; 4],
        pub version: u32,
        pub checksum: u64,
        pub table_bytes: u32,
    }

    pub(super) struct Table {
        pub from: Versions,
        pub to: Versions,
        pub rows: Vec<Row> as List<u32>,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Row {
    pub key: Key,
    pub form: Form,
    pub size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Discarded,
    Plain,
    Compressed,
}

impl PatchLayer {
    pub fn open(source: impl ReadAt + 'static) -> Result<Self, LayerError> {
        let size = source.size();
        let read = |at: u64, length: u64| {
            if at + length > size {
                return Err(LayerError::Damaged);
            }
            let mut bytes = vec![0; length as usize];
            source.read_at(at, &mut bytes)?;
            Ok(bytes)
        };
        let head = Head::from_bytes(&read(0, HEAD_BYTES)?).map_err(|_| LayerError::Damaged)?;
        match (head.magic, head.version) {
            (MAGIC, VERSION) => {}
            (MAGIC, VERSION..) => return Err(LayerError::Later),
            _ => return Err(LayerError::Damaged),
        }
        let mut checksum = Checksum::default();
        for at in (HEAD_BYTES..size).step_by(PIECE_BYTES as usize) {
            checksum.add(&read(at, PIECE_BYTES.min(size - at))?);
        }
        if checksum.0 != head.checksum {
            return Err(LayerError::Damaged);
        }
        let table = Table::from_bytes(&read(HEAD_BYTES, head.table_bytes.into())?);
        let table = table.map_err(|_| LayerError::Damaged)?;
        let (mut offsets, mut end) = (Vec::new(), HEAD_BYTES + u64::from(head.table_bytes));
        for row in &table.rows {
            offsets.push(end);
            end += u64::from(row.size);
        }
        if end != size {
            return Err(LayerError::Damaged);
        }
        Ok(Self { source: Box::new(source), checksum: head.checksum, table, offsets })
    }

    /// The same for layers that hold the same.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    pub fn size(&self) -> u64 {
        self.source.size()
    }

    /// The records that it changes.
    pub fn keys(&self) -> Vec<Key> {
        self.table.rows.iter().map(|row| row.key).collect()
    }

    /// `None` for a record that has been discarded.
    pub(super) fn read(&self, row: usize) -> Result<Option<Vec<u8>>, Error> {
        let Row { form, size, .. } = self.table.rows[row];
        if form == Form::Discarded {
            return Ok(None);
        }
        let mut bytes = vec![0; size as usize];
        self.source.read_at(self.offsets[row], &mut bytes)?;
        Ok(Some(if form == Form::Compressed { inflate(&bytes)? } else { bytes }))
    }
}

impl Codec for Row {
    fn read(r: &mut Reader<'_>) -> codec::Result<Self> {
        let (file, id): (u8, RecordId) = r.get()?;
        let (form, size): (u8, u32) = r.get()?;
        let file = *FILES.get(usize::from(file)).ok_or_else(|| r.invalid("file", file))?;
        let form = *FORMS.get(usize::from(form)).ok_or_else(|| r.invalid("form", form))?;
        Ok(Self { key: Key { file, id }, form, size })
    }

    fn write(&self, w: &mut Writer) {
        let file = FILES.iter().position(|&file| file == self.key.file).unwrap_or_default();
        w.put(&(file as u8, self.key.id));
        w.put(&(self.form as u8, self.size));
    }
}

/// FNV-1a. It also names a layer, for which the 32 bits of zlib's own checksum are too few.
pub(super) struct Checksum(pub u64);

impl Default for Checksum {
    fn default() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }
}

impl Checksum {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    }
}
