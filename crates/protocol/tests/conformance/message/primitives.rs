//! Text and packed numbers against their vectors, and at their limits.

use portalspace_base::{
    RecordId,
    codec::{Format, Reader, Result, Writer},
};
use portalspace_fixtures as fixtures;
use portalspace_protocol::message::format::{Packed, PackedId, Text, Utf8};
use serde_json::Value;

use super::{NameOnFailure, bytes, expected, fields::get, kind};

#[test]
fn text_and_packed_numbers_match() {
    let (mut compared, mut substituted) = (0, 0);
    for case in &fixtures::json_lines("wire/primitives.jsonl") {
        let _on_failure = NameOnFailure(case);
        match kind(case) {
            "String16L" => substituted += usize::from(!check_text(case)),
            "PackedDword" => {
                let value: u32 = expected(case, |f| get(f, "value"));
                assert_eq!(written::<Packed, _>(&value), bytes(case));
                assert_eq!(read::<Packed, _>(&bytes(case)), Ok(value & 0x7FFF_FFFF));
            }
            "PackedDwordOfKnownType" => {
                let (id, prefix): (_, u32) = expected(case, |f| (get(f, "value"), get(f, "type")));
                let check = match prefix >> 24 {
                    1 => check_id::<1>,
                    4 => check_id::<4>,
                    5 => check_id::<5>,
                    6 => check_id::<6>,
                    other => panic!("no message packs an id of type {other}"),
                };
                check(id, &bytes(case));
            }
            _ => continue,
        }
        compared += 1;
    }
    assert!(compared > 0);
    println!(
        "text and packed numbers: {compared} compared, 0 skipped; in {substituted} ACE writes \
         look-alike letters where we write `?`"
    );
}

/// Says whether the text is within Windows-1252.
fn check_text(case: &Value) -> bool {
    let (text, bytes): (String, _) = (expected(case, |f| get(f, "value")), bytes(case));
    let as_ace_reads = read::<Utf8, _>(&bytes);
    match case.get("ace_reads_back") {
        None => assert_eq!(as_ace_reads.as_ref(), Ok(&text)),
        Some(back) if back["consumed"] == bytes.len() => {
            assert_eq!(as_ace_reads.unwrap(), back["value"])
        }
        Some(_) => assert!(as_ace_reads.is_err(), "ACE throws or reads past the end"),
    }
    let ours = written::<Text, _>(&text);
    if case.get("note").is_some() {
        assert_eq!(ours.len(), bytes.len());
        assert!(ours.iter().zip(&bytes).all(|(ours, aces)| ours == aces || *ours == b'?'));
        return false;
    }
    assert_eq!(ours, bytes);
    assert_eq!(read::<Text, _>(&bytes), Ok(text));
    true
}

fn check_id<const TYPE: u32>(id: RecordId, bytes: &[u8]) {
    assert_eq!(written::<PackedId<TYPE>, _>(&id), bytes);
    let number = id.0 & 0x00FF_FFFF;
    let whole = if number == 0 { RecordId::NONE } else { RecordId(TYPE << 24 | number) };
    assert_eq!(read::<PackedId<TYPE>, _>(bytes), Ok(whole));
}

#[test]
fn client_text_is_counted_and_padded_in_utf16_units() {
    let text = "é😀".to_owned();
    let bytes = written::<Utf8, _>(&text);
    assert_eq!(hex::encode(&bytes), "0300c3a9f09f9880000000");
    assert_eq!(read::<Utf8, _>(&bytes), Ok(text));
}

#[test]
fn text_too_long_for_its_length_is_cut_short() {
    let text = "é".repeat(70_000);
    assert_eq!(read::<Text, _>(&written::<Text, _>(&text)), Ok("é".repeat(65_535)));
    assert_eq!(read::<Utf8, _>(&written::<Utf8, _>(&text)), Ok("é".repeat(32_767)));
}

fn written<F: Format<T>, T>(value: &T) -> Vec<u8> {
    let mut w = Writer::default();
    F::write(value, &mut w);
    w.into_bytes()
}

fn read<F: Format<T>, T>(bytes: &[u8]) -> Result<T> {
    let mut r = Reader::new(bytes);
    let value = F::read(&mut r)?;
    r.finish().map(|()| value)
}
