//! The code page of eight-bit text, in data files and on the wire alike.

/// Bytes 0x80 to 0x9F. The rest are their own code points.
const PUNCTUATION: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8D}', 'Ž', '\u{8F}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9D}', 'ž', 'Ÿ',
];

pub fn to_char(byte: u8) -> char {
    match byte {
        0x80..0xA0 => PUNCTUATION[usize::from(byte - 0x80)],
        _ => byte.into(),
    }
}

/// A character that the code page lacks becomes a question mark.
pub fn to_byte(character: char) -> u8 {
    match u8::try_from(character) {
        Ok(byte @ (..0x80 | 0xA0..)) => byte,
        _ => PUNCTUATION.iter().position(|&c| c == character).map_or(b'?', |i| 0x80 + i as u8),
    }
}

/// The first character of `text` that the code page lacks.
pub fn first_lacking(text: &str) -> Option<char> {
    text.chars().find(|&character| to_char(to_byte(character)) != character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_and_other_characters_are_question_marks() {
        assert!((0..=u8::MAX).all(|byte| to_byte(to_char(byte)) == byte));
        assert_eq!(['\u{80}', '中'].map(to_byte), [b'?'; 2]);
    }
}
