//! A set of data files of the size and the shape of the game's own, for measuring. It is our own art,
//! made to the counts and oddities that others have published. Every record parses.
//!
//! | Module | Makes |
//! |---|---|
//! | `bodies`, `region` | the practice world's people, ground and sky over again, as the game has them |
//! | `street`, `town`, `mazes` | trees, lamps and houses; a town of them; a large dungeon and an Academy |
//! | `images`, `filler`, `map` | the records that bring each file up to its counts |
//! | `tour`, `visit` | the two world files |

mod bodies;
mod filler;
mod images;
mod map;
mod mazes;
mod output;
mod region;
mod street;
mod tour;
mod town;
mod visit;

use std::{collections::BTreeMap, fs, io, path::Path};

use portalspace_base::{Position, RecordId};
use portalspace_dat::{FileKind, Iterations, Library, Record, choose};

use self::{output::Output, street::Street};
use crate::Scale;

/// Writes four data files (1.4 GB), and a `world.toml` for a tour of them.
///
/// "Waygate 0", beside the start in the town, leads to the south end of a level road that runs 50
/// landblocks north. From there "Waygate 1" to "Waygate 20" lead one to the next across the map, and back
/// to the start. So that the road takes a minute instead of half an hour, people run 30 times too fast.
pub fn write_real_size(folder: &Path) -> io::Result<()> {
    let practice = write_files(folder, tour::HURRY)?;
    fs::write(folder.join("world.toml"), tour::world_file(&practice))
}

/// Writes the same files with people at their usual pace, and a `world.toml` for measuring frames.
/// Gives the start, which faces north over the town's plaza.
///
/// "North Gate" leads to the town's edge, where a few steps north a suburb begins to load. From there
/// "Dungeon Gate" and then "Academy Gate" lead into the two mazes, and "Arena Gate" into a ring of 100
/// monsters who do little harm.
pub fn write_town(folder: &Path) -> io::Result<Position> {
    let practice = write_files(folder, 1.0)?;
    fs::write(folder.join("world.toml"), visit::world_file(&practice))?;
    Ok(town::start())
}

/// Gives the practice world's world file.
fn write_files(folder: &Path, hurry: f32) -> io::Result<String> {
    let (mut store, world_file) = crate::make(Scale::USUAL);
    bodies::write_filler_part(&mut store);
    let (street, weather) = (Street::write(&mut store), region::Weather::write(&mut store));
    town::write(&mut store, &street);
    mazes::write(&mut store);
    let chosen = choose(store.into_files().map(|(name, bytes)| (name.to_owned(), bytes)));
    let art = Library::new(chosen.map_err(io::Error::other)?.files);
    let files = art.files().expect("the library was made from files");

    let mut records = Records::default();
    for entry in files.portal.entries() {
        let entry = entry.map_err(io::Error::other)?;
        records.0.insert(entry.id, files.portal.read_entry(&entry).map_err(io::Error::other)?);
    }
    records.0.remove(&Iterations::ID);
    bodies::reshape(&art, hurry, &mut records).map_err(io::Error::other)?;
    region::reshape(&art, &street, &weather, &mut records)?;

    fs::create_dir_all(folder)?;
    let create = |kind, records| Output::create(folder, kind, records, files.get(kind));
    let mut portal = create(FileKind::Portal, 79_694)?;
    let mut high_res = create(FileKind::HighRes, 2_295)?;
    filler::write(&art, records, &mut portal, &mut high_res)?;

    let mut cell = create(FileKind::Cell, 805_348)?;
    cell.copy(&files.cell)?;
    map::write(&art, &mut cell)?;

    let mut language = create(FileKind::Language, 118)?;
    files.language.iter().try_for_each(|file| language.copy(file))?;
    filler::write_text(&mut language);

    for output in [portal, high_res, cell, language] {
        output.writer.finish()?;
    }
    Ok(world_file)
}

/// The portal file's records that are not filler, while they can still be changed.
#[derive(Default)]
struct Records(BTreeMap<RecordId, Vec<u8>>);

impl Records {
    fn put<T: Record>(&mut self, id: T::Id, record: &T) {
        let id = T::key(id).id;
        self.0.insert(id, record.encode(id));
    }

    /// Gives a record the id after the last of its type.
    fn add<T: Record<Id = RecordId>>(&mut self, kind: u8, record: &T) -> RecordId {
        let last = self.of_type(kind).next_back().expect("the practice world has this type");
        let id = RecordId(last.0.0 + 1);
        self.put(id, record);
        id
    }

    fn of_type(&self, kind: u8) -> impl DoubleEndedIterator<Item = (&RecordId, &Vec<u8>)> {
        let first = u32::from(kind) << 24;
        self.0.range(RecordId(first)..RecordId(first + (1 << 24)))
    }
}
