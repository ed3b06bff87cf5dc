//! Each target's starting inputs, made from the reference data. Small ones are run most often.

use std::collections::BTreeMap;

use portalspace_base::{RecordId, codec::Codec};
use portalspace_dat::{
    Answer, Container, ContainerWriter, FileKind, Files, Iterations, Key, Record, Texture, Visitor,
    choose, visit,
};
use portalspace_fixtures::{PACK_FILES, bundled, json_lines, list};

use crate::{
    dat::{load_land, with_key},
    relay::will_entry,
    script,
    transport::Step,
};

/// How many datagrams of a recording make a script.
const SCRIPT_STEPS: usize = 16;
/// How many records of each type, or textures of each format, are taken.
const EXAMPLES: usize = 6;

pub(crate) fn packet() -> Vec<Vec<u8>> {
    let recorded = recordings("s2c").into_iter().take(2).flatten().map(|datagram| datagram.bytes);
    vectors(&["packets"]).into_iter().chain(recorded).collect()
}

pub(crate) fn transport_client() -> Vec<Vec<u8>> {
    scripts("s2c")
}

pub(crate) fn transport_server() -> Vec<Vec<u8>> {
    scripts("c2s")
}

pub(crate) fn server_message() -> Vec<Vec<u8>> {
    vectors(&["objects", "movement", "messages", "chat", "events"])
}

pub(crate) fn client_message() -> Vec<Vec<u8>> {
    vectors(&["client"])
}

pub(crate) fn relay_frame() -> Vec<Vec<u8>> {
    const PORT: u16 = 9000;
    let seed = |datagrams: Vec<Datagram>| {
        let first = || datagrams.iter().take(3).map(|d| (PORT + d.port, &d.bytes[..]));
        let frames = first().map(|(port, bytes)| [&port.to_be_bytes(), bytes].concat());
        let entries = first().flat_map(|(port, bytes)| will_entry(port, bytes));
        let will = [0, 0].into_iter().chain(entries).collect();
        [PORT.to_be_bytes().to_vec(), script::join(frames.chain([will]))].concat()
    };
    recordings("c2s").into_iter().map(seed).collect()
}

/// Two files by other writers, one with a directory of two levels, and one that is compressed.
pub(crate) fn dat_container() -> Vec<Vec<u8>> {
    /// A node's first entry follows the block's link, 62 branches and a count.
    const FIRST_ENTRY_AT: usize = 4 * 64;

    let mut deep = ContainerWriter::new(FileKind::Cell, 1);
    (0..70).for_each(|id| deep.add_bytes(RecordId(id), &id.to_le_bytes()));

    let plain = [7; 3000];
    let stream = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 6);
    let mut writer = ContainerWriter::new(FileKind::Portal, 1);
    writer.add_bytes(RecordId(1), &[(plain.len() as u32).to_bytes(), stream].concat());
    let mut compressed = writer.into_bytes().unwrap();
    let root = Container::open(compressed.clone()).unwrap().header().root as usize;
    compressed[root + FIRST_ENTRY_AT] |= 1;

    let language = bundled("dat/client_local_English.dat");
    vec![language, bundled("dat/extra/tool_written.dat"), deep.into_bytes().unwrap(), compressed]
}

pub(crate) fn dat_record() -> Vec<Vec<u8>> {
    struct Name;
    impl Visitor for Name {
        type Output = &'static str;
        fn visit<T: Record>(self) -> &'static str {
            T::NAME
        }
    }
    examples(records().filter_map(|(key, bytes)| Some((visit(key, Name)?, with_key(key, &bytes)))))
}

pub(crate) fn dat_pixels() -> Vec<Vec<u8>> {
    examples(records().filter(|(key, _)| Texture::lives_at(*key)).map(|(key, bytes)| {
        let Texture { format, width, height, data, .. } = Texture::decode(key.id, &bytes).unwrap();
        (format.0, [[format.0, width, height].to_bytes(), data].concat())
    }))
}

pub(crate) fn dat_land() -> Vec<Vec<u8>> {
    let (files, mut used) = (pack(), Vec::new());
    load_land(|key| {
        let answer = files.answer(key);
        if let Answer::Bytes(bytes) = &answer {
            used.push(with_key(key, bytes));
        }
        answer
    });
    vec![script::join(used)]
}

fn vectors(files: &[&str]) -> Vec<Vec<u8>> {
    let cases = files.iter().flat_map(|file| json_lines(&format!("wire/{file}.jsonl")));
    cases.map(|case| hex::decode(case["hex"].as_str().unwrap()).unwrap()).collect()
}

struct Datagram {
    time: f64,
    /// 0 or 1.
    port: u16,
    bytes: Vec<u8>,
}

/// What was sent in one direction on each connection that tests the transport.
fn recordings(direction: &str) -> Vec<Vec<Datagram>> {
    let mut names = list("recordings");
    names.retain(|name| name.starts_with(['a', 'b']) && !name.ends_with(".messages.jsonl"));
    let read = |name: &String| {
        let lines = json_lines(&format!("recordings/{name}"));
        let datagrams = lines.iter().filter(|line| line["dir"] == direction).map(|line| Datagram {
            time: line["t"].as_f64().unwrap(),
            port: u16::from(line["port"] == 1),
            bytes: hex::decode(line["hex"].as_str().unwrap()).unwrap(),
        });
        datagrams.collect()
    };
    names.iter().map(read).collect()
}

fn scripts(direction: &str) -> Vec<Vec<u8>> {
    let script = |datagrams: Vec<Datagram>| {
        let mut last = datagrams.first().map_or(0.0, |first| first.time);
        script::join(datagrams.iter().take(SCRIPT_STEPS).map(|datagram| {
            let port = if datagram.port == 1 { Step::SECOND_PORT } else { 0 };
            let wait = datagram.time - std::mem::replace(&mut last, datagram.time);
            Step::write(port | Step::REPLY, wait, &datagram.bytes)
        }))
    };
    recordings(direction).into_iter().map(script).collect()
}

fn pack() -> Files {
    choose(PACK_FILES.map(|name| (name.to_owned(), bundled(&format!("dat/{name}"))))).unwrap().files
}

fn records() -> impl Iterator<Item = (Key, Vec<u8>)> {
    let (files, mut records) = (pack(), Vec::new());
    for file in FileKind::ALL {
        let container = files.get(file).unwrap();
        for entry in container.entries().map(Result::unwrap).filter(|e| e.id != Iterations::ID) {
            records.push((Key { file, id: entry.id }, container.read_entry(&entry).unwrap()));
        }
    }
    records.into_iter()
}

/// A few inputs of each kind, spread over its sizes from the smallest up.
fn examples<K: Ord>(inputs: impl Iterator<Item = (K, Vec<u8>)>) -> Vec<Vec<u8>> {
    let mut kinds = BTreeMap::<K, BTreeMap<usize, Vec<u8>>>::new();
    for (kind, input) in inputs {
        kinds.entry(kind).or_default().insert(input.len(), input);
    }
    let spread = |by_size: BTreeMap<_, _>| {
        let step = by_size.len().div_ceil(EXAMPLES);
        by_size.into_values().step_by(step)
    };
    kinds.into_values().flat_map(spread).collect()
}
