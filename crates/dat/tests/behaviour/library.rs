//! The record cache, reading for itself and fed from outside.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use portalspace_base::{Landblock, RecordId};
use portalspace_dat::*;

use crate::{bundled, pack, pack_with_portal};

const HUMAN: RecordId = RecordId(0x0200_0001);
const HIGH_RES_ONLY: RecordId = RecordId(0x0600_020F);

/// Answers what is wanted, with the keys going through serde as they do to a worker.
fn feed(library: &Library, files: &Files) -> usize {
    let message = serde_json::to_string(&library.take_wanted()).unwrap();
    let keys: Vec<Key> = serde_json::from_str(&message).unwrap();
    keys.iter().for_each(|&key| library.supply(key, files.answer(key)));
    keys.len()
}

#[test]
fn a_miss_is_asked_for_once_and_then_shared() {
    let library = Library::fed();
    assert_eq!(library.get::<Setup>(HUMAN), Err(Missing::Pending));
    assert_eq!(library.take_wanted(), [Setup::key(HUMAN)]);
    assert_eq!(library.get::<Setup>(HUMAN), Err(Missing::Pending));
    assert_eq!((library.take_wanted(), library.pending()), (vec![], 1));

    library.supply(Setup::key(HUMAN), pack().answer(Setup::key(HUMAN)));
    let here = library.get::<Setup>(HUMAN).unwrap();
    assert_eq!(library.pending(), 0);
    let there = std::thread::spawn(move || library.get::<Setup>(HUMAN)).join().unwrap().unwrap();
    assert!(Arc::ptr_eq(&here, &there) && here.parts.len() == 17);
}

#[test]
fn what_is_read_ahead_is_not_waited_for_until_it_is_needed() {
    let (library, key) = (Library::fed(), Setup::key(HUMAN));
    for _ in 0..2 {
        assert_eq!(library.read_ahead::<Setup>(HUMAN), Err(Missing::Pending));
    }
    assert_eq!((library.take_wanted_later(), library.take_wanted()), (vec![key], vec![]));
    assert_eq!(library.pending(), 0);
    assert_eq!(library.get::<Setup>(HUMAN), Err(Missing::Pending));
    assert_eq!(feed(&library, &pack()), 1);
    assert!(library.read_ahead::<Setup>(HUMAN).is_ok());
}

#[test]
fn no_id_and_another_types_id_are_absent_without_asking() {
    let library = Library::fed();
    assert_eq!(library.get::<Setup>(RecordId::NONE), Err(Missing::Absent));
    assert_eq!(library.get::<Mesh>(HUMAN), Err(Missing::Absent));
    assert_eq!(library.get::<Room>(Landblock(1).cell(5)), Err(Missing::Absent));
    assert_eq!(library.pending(), 0);
}

#[test]
fn a_failure_is_remembered_and_names_its_record() {
    let library = Library::fed();
    library
        .supply(Setup::key(HUMAN), Answer::Failed(FileKind::Portal, "the network is down".into()));
    let message = library.get::<Setup>(HUMAN).unwrap_err().to_string();
    assert_eq!(message, "record 0x02000001 of the portal file: the network is down");
    assert_eq!(library.pending(), 0);
    library.supply(Setup::key(HUMAN), Answer::Bytes(vec![1]));
    assert!(
        matches!(library.get::<Setup>(HUMAN), Err(Missing::Broken(why)) if why.contains("malformed"))
    );
}

#[test]
fn a_source_that_would_block_leaves_a_record_pending_and_no_file_damaged() {
    struct Distant(Vec<u8>, Arc<AtomicBool>);
    impl ReadAt for Distant {
        fn size(&self) -> u64 {
            self.0.size()
        }

        fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
            match self.1.load(Relaxed) {
                true => Err(io::ErrorKind::WouldBlock.into()),
                false => self.0.read_at(offset, buffer),
            }
        }
    }
    let is_late = Arc::new(AtomicBool::new(false));
    let portal = Container::open(Distant(bundled(FileKind::Portal), is_late.clone())).unwrap();
    let library = Library::new(Files { portal, ..pack() });
    is_late.store(true, Relaxed);
    for _ in 0..2 {
        assert_eq!(library.get::<Setup>(HUMAN).err(), Some(Missing::Pending));
    }
    assert_eq!(library.take_wanted(), [Key { file: FileKind::Portal, id: HUMAN }]);
    is_late.store(false, Relaxed);
    assert!(library.get::<Setup>(HUMAN).is_ok() && library.take_damage().is_empty());
}

#[test]
fn textures_come_from_the_high_resolution_file_first() {
    let mut portal = ContainerWriter::new(FileKind::Portal, 1);
    portal.add(HIGH_RES_ONLY, &Texture::default());
    let portal = portal.into_bytes().unwrap();
    let width = |files| Library::new(files).get::<Texture>(HIGH_RES_ONLY).map(|found| found.width);
    assert_eq!(width(pack_with_portal(portal.clone())), Ok(64));
    assert_eq!(width(Files { high_res: None, ..pack_with_portal(portal) }), Ok(0));
    assert_eq!(width(Files { high_res: None, ..pack() }), Err(Missing::Absent));
}

#[test]
fn the_budget_drops_what_is_neither_held_nor_lately_used() {
    let (library, files) = (Library::fed().with_budget(10_000), pack());
    let block = |n: u8| Landblock::new(0x90 + n / 32, 0xA0 + n % 32);
    let load = |n| {
        library.supply(Terrain::key(block(n)), files.answer(Terrain::key(block(n))));
        library.get::<Terrain>(block(n)).unwrap()
    };
    let _held = load(0);
    load(1);
    for n in 2..200 {
        load(n);
        library.get::<Terrain>(block(1)).unwrap();
        assert!(library.bytes() < 10_500);
    }
    assert_eq!([0, 2, 199].map(|n| library.get::<Terrain>(block(n)).is_ok()), [true, false, true]);
}

#[test]
fn fed_scenery_takes_a_few_rounds_and_comes_out_the_same() {
    let (library, files, block) = (Library::fed(), pack(), Landblock(0xA8B3));
    let mut rounds = 0;
    while land::scenery(&library, block) == Err(Missing::Pending) {
        assert!(feed(&library, &files) > 0);
        rounds += 1;
    }
    assert!(rounds <= 4, "{rounds} rounds");
    assert_eq!(
        land::scenery(&library, block).unwrap(),
        land::scenery(&Library::new(files), block).unwrap()
    );
}
