//! Reads the practice world back as a client and a server do.

mod real_size;
mod records;
mod walks;

use std::sync::{Arc, LazyLock};

use portalspace_dat::{Library, choose};
use portalspace_sandbox::{Sandbox, WorldFile};
use portalspace_worldgen::{World, generate};

static WORLD: LazyLock<World> = LazyLock::new(generate);
static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| {
    let files = WORLD.files.clone().map(|(name, bytes)| (name.to_owned(), bytes));
    Arc::new(Library::new(choose(files).unwrap().files))
});

#[test]
fn it_is_the_same_each_time() {
    let again = generate();
    assert!(again.files == WORLD.files, "the files differ");
    assert_eq!(again.world_file, WORLD.world_file);
}

#[test]
fn it_is_under_ten_megabytes() {
    let bytes: usize = WORLD.files.iter().map(|(_, bytes)| bytes.len()).sum();
    assert!(bytes < 10_000_000, "{bytes} bytes");
}

#[test]
fn compressed_it_has_the_same_records_in_under_five_megabytes() {
    let copy = World { files: WORLD.files.clone(), world_file: String::new() };
    let files = copy.compressed().unwrap().files;
    let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    assert!(bytes < 5_000_000, "{bytes} bytes");
    let small = choose(files.map(|(name, bytes)| (name.to_owned(), bytes))).unwrap().files.portal;
    let plain = &LIBRARY.files().unwrap().portal;
    for entry in plain.entries().map(Result::unwrap) {
        assert!(small.read(entry.id).unwrap() == plain.read(entry.id).unwrap(), "{}", entry.id);
    }
}

#[test]
fn the_practice_server_accepts_the_world_file() {
    let started =
        WorldFile::parse(&WORLD.world_file).and_then(|file| Sandbox::new(LIBRARY.clone(), file));
    assert_eq!(started.err().map(|error| error.to_string()), None);
}
