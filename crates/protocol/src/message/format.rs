//! How messages store text, packed numbers and other fields with more than one possible form.

use std::marker::PhantomData;

use portalspace_base::{
    RecordId,
    codec::{Format, Plain, Reader, Result, Writer},
    windows_1252::{to_byte, to_char},
};

/// Text from the server: a 16-bit length, Windows-1252, and padding. A character that the code
/// page lacks is written as `?`.
pub struct Text;

impl Format<String> for Text {
    fn read(r: &mut Reader<'_>) -> Result<String> {
        let length = usize::from(r.get::<u16>()?);
        let text = r.take(length)?.iter().copied().map(to_char).collect();
        r.take(padding(length).len()).map(|_| text)
    }

    fn write(text: &String, w: &mut Writer) {
        let bytes: Vec<u8> = text.chars().take(u16::MAX.into()).map(to_byte).collect();
        w.put(&(bytes.len() as u16));
        w.bytes(&bytes);
        w.bytes(padding(bytes.len()));
    }
}

/// Text from the client, as ACE reads it: UTF-8, but with its length and padding worked out in
/// UTF-16 units. So the fields after it may be unaligned.
pub struct Utf8;

impl Format<String> for Utf8 {
    fn read(r: &mut Reader<'_>) -> Result<String> {
        let length = usize::from(r.get::<u16>()?);
        let (mut text, mut units) = (String::new(), 0);
        while units < length {
            let next = &r.rest()[..r.rest().len().min(4)];
            let chunk = next.utf8_chunks().next();
            let valid = chunk.as_ref().and_then(|chunk| chunk.valid().chars().next());
            let invalid = chunk.map_or(1, |chunk| chunk.invalid().len());
            let first = r.take(valid.map_or(invalid, char::len_utf8))?[0];
            let character = valid.unwrap_or(char::REPLACEMENT_CHARACTER);
            units += character.len_utf16();
            // ACE replaces a broken character, unless it is an unfinished one at the very end.
            if units > length
                || units == length && valid.is_none() && (0xC2..=0xF4).contains(&first)
            {
                return Err(r.invalid("last character", first));
            }
            text.push(character);
        }
        r.take(padding(length).len()).map(|_| text)
    }

    fn write(text: &String, w: &mut Writer) {
        let text = &text[..text.floor_char_boundary(u16::MAX.into())];
        let length = text.encode_utf16().count();
        w.put(&(length as u16));
        w.bytes(text.as_bytes());
        w.bytes(padding(length));
    }
}

/// What fills a 16-bit length and that many bytes up to a multiple of four.
fn padding(length: usize) -> &'static [u8] {
    &[0; 3][..(length + 2).wrapping_neg() % 4]
}

/// A 31-bit number in one 16-bit word, or in two with the high one first and its top bit set.
pub struct Packed;

const TWO_WORDS: u16 = 0x8000;

impl Format<u32> for Packed {
    fn read(r: &mut Reader<'_>) -> Result<u32> {
        Ok(match r.get::<u16>()? {
            only @ ..TWO_WORDS => only.into(),
            high => u32::from(high - TWO_WORDS) << 16 | u32::from(r.get::<u16>()?),
        })
    }

    fn write(&value: &u32, w: &mut Writer) {
        if value >= TWO_WORDS.into() {
            w.put(&((value >> 16) as u16 | TWO_WORDS));
        }
        w.put(&(value as u16));
    }
}

/// The id of a record whose top byte is `TYPE`: [`Packed`], without that byte. Zero stays "none".
pub struct PackedId<const TYPE: u32>;

impl<const TYPE: u32> Format<RecordId> for PackedId<TYPE> {
    fn read(r: &mut Reader<'_>) -> Result<RecordId> {
        Packed::read(r).map(|low| RecordId(if low == 0 { 0 } else { low + (TYPE << 24) }))
    }

    fn write(id: &RecordId, w: &mut Writer) {
        Packed::write(&id.0.checked_sub(TYPE << 24).unwrap_or(id.0), w);
    }
}

/// The format `F` after a word that ACE always writes as `WORD` or never looks at.
pub(super) struct Prefixed<const WORD: u32, F = Plain>(PhantomData<F>);

impl<T, const WORD: u32, F: Format<T>> Format<T> for Prefixed<WORD, F> {
    fn read(r: &mut Reader<'_>) -> Result<T> {
        r.take(4)?;
        F::read(r)
    }

    fn write(value: &T, w: &mut Writer) {
        w.put(&WORD);
        F::write(value, w);
    }
}

/// The format `F` before such a word.
pub(super) struct Suffixed<const WORD: u32, F = Plain>(PhantomData<F>);

impl<T, const WORD: u32, F: Format<T>> Format<T> for Suffixed<WORD, F> {
    fn read(r: &mut Reader<'_>) -> Result<T> {
        let value = F::read(r)?;
        r.take(4).map(|_| value)
    }

    fn write(value: &T, w: &mut Writer) {
        F::write(value, w);
        w.put(&WORD);
    }
}

/// A field that is left off the wire while it has its default value.
pub(super) trait Omissible {
    type Value;

    fn of(value: Self::Value) -> Self;
    fn present(&self) -> Option<&Self::Value>;
}

impl<T> Omissible for Option<T> {
    type Value = T;

    fn of(value: T) -> Self {
        Some(value)
    }

    fn present(&self) -> Option<&T> {
        self.as_ref()
    }
}

impl<T> Omissible for Vec<T> {
    type Value = Self;

    fn of(value: Self) -> Self {
        value
    }

    fn present(&self) -> Option<&Self> {
        (!self.is_empty()).then_some(self)
    }
}
