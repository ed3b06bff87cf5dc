//! Writing containers, reading them lazily, and noticing damage.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use portalspace_base::{Landblock, RecordId};
use portalspace_dat::*;

use crate::{pack_with_portal, set_word};

/// Odd ids, each with a record whose bytes and length follow from it.
fn numbered_file(count: u32) -> Vec<u8> {
    let mut writer = ContainerWriter::new(FileKind::Cell, 7);
    (0..count).rev().for_each(|n| writer.add_bytes(RecordId(2 * n + 1), &content(2 * n + 1)));
    writer.into_bytes().unwrap()
}

fn content(id: u32) -> Vec<u8> {
    vec![id as u8; id as usize % 7 * 126]
}

#[test]
fn files_of_every_depth_give_back_what_was_written() {
    // The list of patches is one more record: these straddle a full leaf and a full second level.
    for count in [0, 60, 61, 122, 123, 3842, 3843] {
        let container = Container::open(numbered_file(count)).unwrap();
        let ids: Vec<u32> = container.entries().map(|entry| entry.unwrap().id.0).collect();
        assert_eq!(ids, Vec::from_iter((0..count).map(|n| 2 * n + 1).chain([Iterations::ID.0])));
        for id in 0..2 * count {
            assert_eq!(container.read(RecordId(id)).unwrap(), (id % 2 == 1).then(|| content(id)));
        }
        assert_eq!(container.iterations().unwrap().count(), 7);
    }
}

#[test]
fn a_record_added_twice_or_to_the_wrong_file_fails_the_writing() {
    let mut writer = ContainerWriter::new(FileKind::Portal, 1);
    writer.add(Landblock(1), &Terrain::default());
    assert!(writer.into_bytes().unwrap_err().to_string().contains("no place for a Terrain"));

    let mut writer = ContainerWriter::new(FileKind::Portal, 1);
    (0..2).for_each(|_| writer.add((), &Region::default()));
    assert_eq!(writer.into_bytes().unwrap_err().to_string(), "0x13000000 was added twice");
}

struct Metered(Vec<u8>, AtomicUsize);

impl ReadAt for Metered {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.1.fetch_add(1, Relaxed);
        self.0.read_at(offset, buffer)
    }
}

#[test]
fn a_look_up_reads_only_the_nodes_on_its_way_and_remembers_them() {
    let source = Arc::new(Metered(numbered_file(5000), AtomicUsize::new(0)));
    let reads = || source.1.swap(0, Relaxed);
    let container = Container::open(source.clone()).unwrap();
    assert_eq!(reads(), 2, "the header and the root");
    container.read(RecordId(13)).unwrap().unwrap();
    assert_eq!(reads(), 3, "two nodes, and three blocks at once");
    container.read(RecordId(15)).unwrap().unwrap();
    assert_eq!(reads(), 1);
}

#[test]
fn a_damaged_chain_is_named_and_spoils_only_its_own_record() {
    let sound = numbered_file(10);
    let entry = Container::open(sound.clone()).unwrap().find(RecordId(13)).unwrap().unwrap();
    for (link, cause) in [
        (0, "ends early"),
        (entry.offset, "loops"),
        (0x8000_0400, "free space"),
        (0x7000_0000, "outside the file"),
        (4, "outside the file"),
    ] {
        let mut bytes = sound.clone();
        set_word(&mut bytes, entry.offset + 256, link);
        let container = Container::open(bytes).unwrap();
        let error = container.read(entry.id).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(container.read(RecordId(11)).unwrap(), Some(content(11)));
    }
}

#[test]
fn a_directory_that_loops_is_one_error_and_the_rest_is_still_listed() {
    let mut bytes = numbered_file(99);
    let root = Container::open(bytes.clone()).unwrap().header().root;
    set_word(&mut bytes, root + 4, root);
    let container = Container::open(bytes).unwrap();
    assert!(container.read(RecordId(1)).unwrap_err().to_string().contains("loops"));
    let (listed, lost): (Vec<_>, Vec<_>) = container.entries().partition(Result::is_ok);
    assert_eq!((listed.len(), lost.len()), (51, 1));
}

#[test]
fn a_check_names_each_bad_record_and_reports_its_progress() {
    let mut writer = ContainerWriter::new(FileKind::Portal, 3);
    let [long, misplaced] = [0x0400_0001, 0x0400_0002].map(RecordId);
    writer.add_bytes(long, &[Palette::default().encode(long), vec![0; 2]].concat());
    writer.add_bytes(misplaced, &Palette::default().encode(long));
    let texture = Texture { width: 2, height: 2, format: PixelFormat::A8, ..Texture::default() };
    writer.add(RecordId(0x0600_0001), &texture);
    writer.add_bytes(RecordId(0x7800_0000), b"of a type with no parser");
    let files = Files { high_res: None, ..pack_with_portal(writer.into_bytes().unwrap()) };

    let furthest = AtomicUsize::new(0);
    let report = check(&files, |progress| {
        assert_eq!(progress.total, 4249);
        furthest.fetch_max(progress.done, Relaxed);
    });
    assert_eq!(furthest.into_inner(), 4249);
    let json = serde_json::to_value(&report).unwrap();
    assert!(json["records"] == 4249 && json["failed"] == 3, "{json}");
    assert_eq!(
        report.to_string(),
        "\
portal                5 records, 3 failed, 8192 bytes, iteration 3
cell               4240 records, 0 failed, 1282560 bytes, iteration 982
high-resolution  absent
language              4 records, 0 failed, 60416 bytes, iteration 994
  record 0x04000001 of the portal file: Palette: 2 bytes left over at offset 8
  record 0x04000002 of the portal file: Palette: 0x4000001 is not a valid id for this record (before offset 4)
  record 0x06000001 of the portal file: Texture: it has 0 bytes of pixels where its size needs 4
4249 records, 3 failed; 1 of types that Portalspace does not use were read but not parsed"
    );
}
