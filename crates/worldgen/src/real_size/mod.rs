//! A set of data files as large as the game's own, for measuring how they stream. It is the practice
//! world with the rest of the map filled in, and every added record parses.

mod map;
mod props;
mod tour;
mod town;

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufWriter},
    path::Path,
};

use portalspace_base::RecordId;
use portalspace_dat::{Container, ContainerWriter, FileKind, Iterations, Library, Record, choose};

pub use self::town::write_town;

/// Writes four data files (1.3 GB) and `world.toml`, with the record counts of the game's last files
/// and about their sizes.
///
/// "Waygate 0", beside the start, leads to the south end of a level road that runs 50 landblocks
/// north. From there "Waygate 1" to "Waygate 20" lead one to the next across the map, and back to the
/// start. So that the road takes a minute instead of half an hour, everyone runs 30 times too fast.
pub fn write_real_size(folder: &Path) -> io::Result<()> {
    let (practice, world_file) = practice_world()?;
    let files = practice.files().expect("the library was made from files");
    fs::create_dir_all(folder)?;
    let create = |kind, records| Output::create(folder, kind, records, files.get(kind));

    let mut portal = create(FileKind::Portal, 79_694)?;
    let mut high_res = create(FileKind::HighRes, 2_295)?;
    tour::hurry(&practice, &mut portal)?;
    portal.copy(&files.portal)?;
    let props = props::write(&practice, &mut portal, &mut high_res)?;

    let mut cell = create(FileKind::Cell, 805_003)?;
    cell.copy(&files.cell)?;
    map::write(&practice, &props, &mut cell)?;

    let mut language = create(FileKind::Language, 118)?;
    files.language.iter().try_for_each(|file| language.copy(file))?;
    props::write_text(&mut language);

    for output in [portal, high_res, cell, language] {
        output.writer.finish()?;
    }
    fs::write(folder.join("world.toml"), tour::add_waygates(world_file))
}

/// Its records and its world file.
fn practice_world() -> io::Result<(Library, String)> {
    let world = crate::generate();
    let chosen = choose(world.files.map(|(name, bytes)| (name.to_owned(), bytes)));
    Ok((Library::new(chosen.map_err(io::Error::other)?.files), world.world_file))
}

/// A file that is being written, up to a number of records.
struct Output {
    writer: ContainerWriter<BufWriter<File>>,
    /// How many more records it is to have.
    room: u32,
    /// The ids that [`Self::keep`] has been given.
    kept: HashSet<RecordId>,
}

impl Output {
    fn create(
        folder: &Path,
        kind: FileKind,
        records: u32,
        like: Option<&Container>,
    ) -> io::Result<Self> {
        let iterations = like.map(Container::iterations).transpose().map_err(io::Error::other)?;
        let iteration = iterations.map_or(kind.last_iteration(), |iterations| iterations.count());
        let sink = BufWriter::with_capacity(1 << 20, File::create(folder.join(kind.usual_name()))?);
        let writer = ContainerWriter::with_sink(sink, kind, iteration);
        Ok(Self { writer, room: records - 1, kept: [Iterations::ID].into() })
    }

    fn add<T: Record>(&mut self, id: T::Id, record: &T) {
        let id = T::key(id).id;
        self.add_bytes(id, &record.encode(id));
    }

    fn add_bytes(&mut self, id: RecordId, bytes: &[u8]) {
        self.writer.add_bytes(id, bytes);
        self.room -= 1;
    }

    /// Adds a record, unless one with its id has been kept already.
    fn keep(&mut self, id: RecordId, bytes: &[u8]) {
        if self.kept.insert(id) {
            self.add_bytes(id, bytes);
        }
    }

    fn copy(&mut self, file: &Container) -> io::Result<()> {
        for entry in file.entries() {
            let entry = entry.map_err(io::Error::other)?;
            self.keep(entry.id, &file.read_entry(&entry).map_err(io::Error::other)?);
        }
        Ok(())
    }
}

/// A record that is encoded once and then copied with other ids, which is many times quicker.
struct Stamp {
    bytes: Vec<u8>,
    /// Where each of the [`Self::BLANKS`] lies, and which it is.
    places: Vec<(usize, usize)>,
}

impl Stamp {
    /// They stand for the record's own id and for one that it names. As numbers in a mesh they would
    /// be NaN, so nothing else looks like them.
    const BLANKS: [RecordId; 2] = [RecordId(0x7FC1_A2B3), RecordId(0x7FD4_E5F6)];

    fn of(record: &impl Record) -> Self {
        let bytes = record.encode(Self::BLANKS[0]);
        let blank = |word: &[u8]| Self::BLANKS.iter().position(|id| id.0.to_le_bytes() == word);
        let places = bytes.windows(4).enumerate().filter_map(|(at, word)| Some((at, blank(word)?)));
        Self { places: places.collect(), bytes }
    }

    fn press(&mut self, output: &mut Output, ids: [RecordId; 2]) {
        for &(at, blank) in &self.places {
            self.bytes[at..at + 4].copy_from_slice(&ids[blank].0.to_le_bytes());
        }
        output.add_bytes(ids[0], &self.bytes);
    }
}
