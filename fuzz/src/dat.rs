//! Data files: the container, its records, their pixels, and the land built from them.

use std::any::Any;

use portalspace_base::{Landblock, RecordId, codec::Reader};
use portalspace_dat::{
    Answer, Container, FileKind, Key, Library, Missing, Palette, PixelFormat, Record, Region,
    SpellTable, Terrain, Texture, Visitor, land, visit,
};

use crate::{
    check::{round_trip, within_memory},
    script,
};

// Bytes of memory for each byte of input.
const CONTAINER_MEMORY: usize = 4;
/// Deflate packs up to 1,032 bytes into one, and the output grows by doubling.
const COMPRESSED_MEMORY: usize = 3 * 1032;
const RECORD_MEMORY: usize = 64;
const PIXEL_MEMORY: usize = 16;
/// A JPEG can give 512 pixels for a byte, and decoding holds each in several forms.
const JPEG_MEMORY: usize = 512 * 32;

/// A place in the reference pack that has scenery.
pub(crate) const LANDBLOCK: Landblock = Landblock(0xA8B3);

/// The input is a whole file. True if all of it could be read.
pub fn dat_container(input: &[u8]) -> bool {
    let file = input.to_vec();
    let opened = within_memory(input, CONTAINER_MEMORY, || {
        let container = Container::open(file).ok()?;
        let entries: Vec<_> = container.entries().map(Result::ok).collect();
        Some((container, entries))
    });
    let Some((container, entries)) = opened else { return false };
    let in_order = entries.iter().all(Option::is_some)
        && entries.iter().flatten().is_sorted_by(|a, b| a.id < b.id);
    let mut sound = in_order;
    for entry in entries.iter().flatten() {
        let found = container.find(entry.id).ok().flatten();
        assert!(!in_order || found == Some(*entry), "{} is listed but not found", entry.id);
        let memory = if entry.is_compressed() { COMPRESSED_MEMORY } else { CONTAINER_MEMORY };
        match within_memory(input, memory, || container.read_entry(entry)) {
            Ok(bytes) => assert!(entry.is_compressed() || bytes.len() == entry.size as usize),
            Err(_) => sound = false,
        }
    }
    within_memory(input, COMPRESSED_MEMORY, || container.iterations()).is_ok() && sound
}

/// The input is a record behind its key: see [`with_key`].
pub fn dat_record(input: &[u8]) -> bool {
    split_key(input).is_some_and(|(key, bytes)| visit(key, Decode(key.id, bytes)) == Some(true))
}

struct Decode<'a>(RecordId, &'a [u8]);

impl Visitor for Decode<'_> {
    type Output = bool;

    fn visit<T: Record>(self) -> bool {
        let Self(id, bytes) = self;
        let Ok(record) = within_memory(bytes, RECORD_MEMORY, || T::decode(id, bytes)) else {
            return false;
        };
        round_trip(&record, |record| record.encode(id), |bytes| T::decode(id, bytes));
        if let Some(table) = (&record as &dyn Any).downcast_ref::<SpellTable>() {
            assert!(table.spells.values().all(|spell| spell.formula("tester").len() <= 8));
        }
        true
    }
}

/// The input is a texture's format, width and height, then its data.
pub fn dat_pixels(input: &[u8]) -> bool {
    let mut r = Reader::new(input);
    let Ok([format, width, height]) = r.get::<[u32; 3]>() else { return false };
    let (format, data) = (PixelFormat(format), r.rest().to_vec());
    let texture = Texture { format, width, height, data, ..Texture::default() };
    let is_jpeg = format == PixelFormat::JPEG;
    let memory = if is_jpeg { JPEG_MEMORY } else { PIXEL_MEMORY };
    let image = within_memory(input, memory, || texture.to_rgba(Some(&Palette::default()), true));
    let Ok(image) = image else { return false };
    assert_eq!(image.rgba.len(), 4 * image.width as usize * image.height as usize);
    assert!(is_jpeg || (image.width, image.height) == (width, height));
    true
}

/// The input is a script of records behind their keys. True if they gave [`LANDBLOCK`] a ground.
pub fn dat_land(input: &[u8]) -> bool {
    let records: Vec<_> = script::split(input).filter_map(split_key).collect();
    let library = load_land(|wanted| match records.iter().find(|(key, _)| *key == wanted) {
        Some((_, bytes)) => Answer::Bytes(bytes.to_vec()),
        None => Answer::Absent,
    });
    let (Ok(terrain), Ok(region)) = (library.get::<Terrain>(LANDBLOCK), library.get::<Region>(()))
    else {
        return false;
    };
    let ground = land::Ground::new(LANDBLOCK, &terrain, &region);
    assert!((0..64).all(|i| ground.blend(i / 8, i % 8, &region.ground).overlays.len() <= 3));
    true
}

/// Places the scenery of [`LANDBLOCK`], with whatever records `answer` gives.
pub(crate) fn load_land(mut answer: impl FnMut(Key) -> Answer) -> Library {
    let library = Library::fed();
    while land::scenery(&library, LANDBLOCK) == Err(Missing::Pending) {
        let wanted = library.take_wanted();
        assert!(!wanted.is_empty(), "the scenery waits for nothing");
        wanted.into_iter().for_each(|key| library.supply(key, answer(key)));
    }
    library
}

/// A byte that picks the file, the record's id, and the record.
pub(crate) fn with_key(key: Key, record: &[u8]) -> Vec<u8> {
    [&[key.file as u8][..], &key.id.0.to_le_bytes(), record].concat()
}

fn split_key(input: &[u8]) -> Option<(Key, &[u8])> {
    let mut r = Reader::new(input);
    let (file, id): (u8, RecordId) = r.get().ok()?;
    Some((Key { file: *FileKind::ALL.get(usize::from(file))?, id }, r.rest()))
}
