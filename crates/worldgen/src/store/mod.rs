//! Turns what the kit makes into the game's records, and keeps them until the files are written.

mod animation;
mod bands;
mod bsp;
mod geometry;
mod materials;
mod rooms;

use std::collections::{BTreeMap, HashMap};

use portalspace_base::RecordId;
use portalspace_dat::{ContainerWriter, FileKind, Key, Record};

pub(crate) use self::{
    bands::Band,
    geometry::extent,
    rooms::{Chamber, Span},
};

/// Ids are handed out from here up, clear of the well-known ones.
const FIRST_NUMBER: u32 = 0x1000;

pub(crate) struct Store {
    /// Records with well-known ids go straight into their file.
    pub portal: ContainerWriter,
    pub cell: ContainerWriter,
    pub language: ContainerWriter,
    /// By type byte and content.
    known: HashMap<(u32, Vec<u8>), RecordId>,
    counts: BTreeMap<u32, u32>,
    /// Surface textures by the name of their picture, so that each is drawn once.
    pictures: HashMap<&'static str, RecordId>,
    surfaces: HashMap<materials::PaintKey, RecordId>,
    /// By surface and size.
    sprites: HashMap<(RecordId, u32), RecordId>,
}

impl Store {
    pub(crate) fn new() -> Self {
        Self {
            portal: ContainerWriter::compact(FileKind::Portal, FileKind::Portal.last_iteration()),
            cell: ContainerWriter::new(FileKind::Cell, FileKind::Cell.last_iteration()),
            language: ContainerWriter::new(FileKind::Language, FileKind::Language.last_iteration()),
            known: HashMap::new(),
            counts: BTreeMap::new(),
            pictures: HashMap::new(),
            surfaces: HashMap::new(),
            sprites: HashMap::new(),
        }
    }

    /// The name and bytes of each file.
    pub(crate) fn into_files(self) -> [(&'static str, Vec<u8>); 3] {
        let files = [
            (FileKind::Portal, self.portal),
            (FileKind::Cell, self.cell),
            (FileKind::Language, self.language),
        ];
        files.map(|(kind, file)| {
            (kind.usual_name(), file.into_bytes().expect("each record is written once, to memory"))
        })
    }

    /// The id that the next new record of type `T` will get.
    pub(crate) fn next_id<T: Record<Id = RecordId>>(&self) -> RecordId {
        let kind = type_byte::<T>();
        RecordId(kind << 24 | (FIRST_NUMBER + self.counts.get(&kind).unwrap_or(&0)))
    }

    /// Gives a record an id in the portal file. Equal records share one.
    pub(crate) fn add<T: Record<Id = RecordId>>(&mut self, record: &T) -> RecordId {
        let (kind, id) = (type_byte::<T>(), self.next_id::<T>());
        *self.known.entry((kind, record.to_bytes())).or_insert_with(|| {
            *self.counts.entry(kind).or_default() += 1;
            self.portal.add(id, record);
            id
        })
    }
}

fn type_byte<T: Record>() -> u32 {
    let holds = |kind: &u32| {
        T::lives_at(Key { file: FileKind::Portal, id: RecordId(kind << 24 | FIRST_NUMBER) })
    };
    (1..=0xFF).find(holds).expect("every record with a free id lives in the portal file")
}
