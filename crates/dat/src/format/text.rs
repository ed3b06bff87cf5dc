//! The four ways that text is stored. Eight-bit text is Windows-1252.

use portalspace_base::{
    codec::{Format, List, Reader, Result, Writer},
    windows_1252::{to_byte, to_char},
};

use super::Compact;

/// A compact length, then bytes.
pub(crate) struct Text;

impl Format<String> for Text {
    fn read(r: &mut Reader<'_>) -> Result<String> {
        let length = Compact::read(r)?;
        Ok(r.take(length)?.iter().map(|&byte| to_char(byte)).collect())
    }

    fn write(text: &String, w: &mut Writer) {
        List::<Compact>::write(&to_bytes(text), w);
    }
}

/// A compact length, then UTF-16.
pub(crate) struct WideText;

impl Format<String> for WideText {
    fn read(r: &mut Reader<'_>) -> Result<String> {
        List::<Compact>::read(r).map(|units: Vec<u16>| String::from_utf16_lossy(&units))
    }

    fn write(text: &String, w: &mut Writer) {
        List::<Compact>::write(&text.encode_utf16().collect(), w);
    }
}

/// A `u16` length (all ones: a `u32` follows), bytes each rotated by `BITS`, then padding.
pub(crate) struct PaddedText<const BITS: u32 = 0>;

/// Spell text, which has the halves of each byte swapped.
pub(crate) type ScrambledText = PaddedText<4>;

impl<const BITS: u32> Format<String> for PaddedText<BITS> {
    fn read(r: &mut Reader<'_>) -> Result<String> {
        let length = match r.get()? {
            u16::MAX => r.get::<u32>()? as usize,
            short => usize::from(short),
        };
        let bytes = r.take(length)?;
        r.align()?;
        // Some of the game's strings count a closing zero.
        let bytes = bytes.strip_suffix(&[0]).unwrap_or(bytes);
        Ok(bytes.iter().map(|byte| to_char(byte.rotate_left(BITS))).collect())
    }

    fn write(text: &String, w: &mut Writer) {
        let mut bytes = to_bytes(text);
        // Else a zero of the text's own would be read as the closing one.
        bytes.extend(text.ends_with('\0').then_some(0));
        match u16::try_from(bytes.len()) {
            Ok(short) if short < u16::MAX => w.put(&short),
            _ => w.put(&(u16::MAX, bytes.len() as u32)),
        }
        bytes.iter().for_each(|byte| w.put(&byte.rotate_right(BITS)));
        w.align();
    }
}

fn to_bytes(text: &str) -> Vec<u8> {
    text.chars().map(to_byte).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::tests::assert_stored;

    #[test]
    fn curly_quotes_and_accents_are_windows_1252() {
        assert_stored::<Text, _>("é’".to_owned(), &[2, 0xE9, 0x92]);
        assert_stored::<ScrambledText, _>("’".to_owned(), &[1, 0, 0x29, 0]);
    }

    #[test]
    fn a_closing_zero_is_not_part_of_the_text() {
        let read = |bytes: &[u8]| <PaddedText>::read(&mut Reader::new(bytes)).unwrap();
        assert_eq!(read(&[2, 0, b'a', 0]), "a");
        assert_eq!(read(&[1, 0, 0, 0]), "");
    }

    #[test]
    fn text_that_ends_in_a_zero_keeps_it() {
        assert_stored::<PaddedText, _>("a\0".to_owned(), &[3, 0, b'a', 0, 0, 0, 0, 0]);
    }

    #[test]
    fn long_text_escapes_to_a_wider_length() {
        let bytes = [&[0xFF, 0xFF, 0xFF, 0xFF, 0, 0][..], &[b'x'; 0xFFFF], &[0; 3]].concat();
        assert_stored::<PaddedText, _>("x".repeat(0xFFFF), &bytes);
    }
}
