//! The layers of a server's patches, over the reference pack.

use portalspace_base::{CellId, Landblock, RecordId};
use portalspace_dat::{
    Answer, FileKind, Key, LayerError, LayerWriter, Library, Missing, PatchLayer, Record, Terrain,
    Texture, Versions, stack,
};

use crate::pack;

const BASE: Versions = [2072, 982, 994];
/// Of a type that no parser reads, so any bytes will do.
const LAYOUT: Key = Key { file: FileKind::Language, id: RecordId(0x2100_0001) };
const HOME: Landblock = Landblock(0xA9B4);

/// A layer that takes the portal file from one version to another.
fn layer(from: u32, to: u32, fill: impl FnOnce(&mut LayerWriter)) -> Vec<u8> {
    let mut writer = LayerWriter::default();
    fill(&mut writer);
    let size = writer.size();
    let bytes = writer.finish([from, 982, 994], [to, 982, 994]).concat();
    assert_eq!(bytes.len() as u64, size);
    bytes
}

fn saying(from: u32, to: u32, text: &str) -> Vec<u8> {
    layer(from, to, |writer| writer.add(LAYOUT, false, text.into()).unwrap())
}

fn patched(versions: Versions, layers: &[&Vec<u8>]) -> Library {
    let library = Library::new(pack());
    let layers = layers.iter().map(|&bytes| PatchLayer::open(bytes.clone()).unwrap());
    stack(versions, layers.collect()).into_iter().for_each(|layer| library.add_layer(layer));
    library
}

fn compressed(plain: &[u8]) -> Vec<u8> {
    let size = (plain.len() as u32).to_le_bytes();
    [&size[..], &miniz_oxide::deflate::compress_to_vec_zlib(plain, 6)].concat()
}

#[test]
fn version_1_opens_whole() {
    let stored = hex::decode(
        concat!(
            "5053504c01000000 13d2c6fa1b7f3549 30000000",
            "18080000d6030000e2030000 19080000d7030000e2030000 02000000",
            "01ffffb4a90000000000 02010000210102000000 6869",
        )
        .replace(' ', ""),
    );
    let library = patched(BASE, &[&stored.unwrap()]);
    assert_eq!(library.answer(LAYOUT), Answer::Bytes(b"hi".into()));
    assert_eq!(library.overlay().versions, Some([2073, 983, 994]));
    assert_eq!(library.overlay().outdated, [CellId(0xA9B4_FFFF)]);
}

#[test]
fn layers_stack_in_any_order_and_end_at_a_gap_or_on_other_files() {
    let [first, in_play, second] =
        [(2072, 2073, "first"), (2073, 2073, "in play"), (2073, 2075, "second")]
            .map(|(from, to, text)| saying(from, to, text));
    let both_at_once = saying(2072, 2075, "both");
    let top = |versions, layers: &[&Vec<u8>]| {
        let library = patched(versions, layers);
        let Answer::Bytes(text) = library.answer(LAYOUT) else { return None };
        let overlay = library.overlay();
        Some((String::from_utf8(text).unwrap(), overlay.versions?[0], overlay.bytes as usize))
    };
    let all = first.len() + in_play.len() + second.len();
    assert_eq!(top(BASE, &[&second, &in_play, &first]), Some(("second".into(), 2075, all)));
    assert_eq!(top(BASE, &[&in_play, &first]).unwrap().0, "in play");
    assert_eq!(top(BASE, &[&first, &both_at_once, &in_play]).unwrap().0, "both");
    assert_eq!(top(BASE, &[&second, &in_play]), None);
    assert_eq!(top([2072, 900, 994], &[&first, &second]), None);
}

#[test]
fn a_layer_takes_the_place_of_the_high_resolution_file_and_of_what_was_read_before() {
    let library = Library::new(pack());
    let entries = library.files().unwrap().high_res.as_ref().unwrap().entries();
    let id = entries.map(|entry| entry.unwrap().id).next().unwrap();
    let older = library.get::<Texture>(id).unwrap();
    let newer = library.get::<Texture>(RecordId(0x0600_1000)).unwrap();
    assert_ne!(older, newer);
    let key = Key { file: FileKind::HighRes, id };
    let bytes = layer(2072, 2073, |it| it.add(key, true, compressed(&newer.encode(id))).unwrap());
    library.add_layer(PatchLayer::open(bytes).unwrap());
    assert_eq!(library.get::<Texture>(id), Ok(newer));
    library.add_layer(PatchLayer::open(layer(2073, 2074, |it| it.discard(key))).unwrap());
    assert_eq!(library.get::<Texture>(id), Err(Missing::Absent));
}

#[test]
fn an_outdated_cell_record_is_still_read_unless_it_is_withheld() {
    let library = patched(BASE, &[&layer(2072, 2073, |it| it.discard(Terrain::key(HOME)))]);
    assert!(library.get::<Terrain>(HOME).is_ok());
    library.withhold(&[HOME]);
    assert_eq!(library.get::<Terrain>(HOME), Err(Missing::Pending));
    assert!(library.get::<Terrain>(Landblock(0xA9B3)).is_ok());
    library.withhold(&[]);
    assert!(library.get::<Terrain>(HOME).is_ok());
}

#[test]
fn a_layer_with_any_byte_changed_or_cut_off_does_not_open() {
    let sound = saying(2072, 2073, "a record");
    for at in 0..sound.len() {
        let mut changed = sound.clone();
        changed[at] ^= 0x40;
        let is_version = (4..8).contains(&at);
        match PatchLayer::open(changed) {
            Err(LayerError::Later) if is_version => {}
            Err(LayerError::Damaged) if !is_version => {}
            other => panic!("byte {at}: {:?}", other.map(|it| it.keys())),
        }
        assert!(matches!(PatchLayer::open(sound[..at].to_vec()), Err(LayerError::Damaged)));
    }
}

#[test]
fn a_record_that_unpacks_to_another_size_than_it_states_is_refused() {
    for stated in [0, 999, 1001, u32::MAX] {
        let mut bytes = compressed(&[7; 1000]);
        bytes[..4].copy_from_slice(&stated.to_le_bytes());
        let mut writer = LayerWriter::default();
        assert!(writer.add(LAYOUT, true, bytes).is_err() && writer.is_empty());
    }
}
