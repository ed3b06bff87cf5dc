//! Text, and the tables that name numbers.

use portalspace_base::{RecordId, codec::List, layout};

use crate::{
    Table,
    format::{
        Align, Buckets8, Keyed,
        text::{Text, WideText},
    },
};

layout! {
    /// Translated text, in the language file (0x23).
    #[derive(Default)]
    pub struct StringTable {
        pub version: u32,
        /// By a hash of the entry's name.
        pub entries: Table<u32, StringEntry> as Keyed<Buckets8>,
    }

    #[derive(Default)]
    pub struct StringEntry {
        pub table: RecordId,
        /// The pieces of text between which the variables go.
        pub pieces: Vec<String> as List<u32, WideText>,
        pub variables: Vec<u32> as List<u32>,
        pub names_variables: bool as u8,
    }

    /// One piece of text, in the portal file (`LanguageString`, 0x31).
    #[derive(Default)]
    pub struct Passage {
        pub text: String as Text,
    }

    /// The names of an enumeration's values (`EnumMapper`, 0x22).
    #[derive(Default)]
    pub struct NameMap {
        /// Another map that this one extends.
        pub base: RecordId,
        pub names: Table<u32, String> as Keyed<Buckets8, Text>,
    }

    /// From an enumeration's values to ids (`DidMapper`, 0x25; `DualDidMapper`, 0x27).
    #[derive(Default)]
    pub struct IdMap {
        pub ids: Table<u32, u32> as Keyed<Buckets8>,
        pub names: Table<u32, String> as Keyed<Buckets8, Text>,
        pub server_ids: Table<u32, u32> as Keyed<Buckets8>,
        pub server_names: Table<u32, String> as Keyed<Buckets8, Text>,
    }
}

impl StringTable {
    /// The words for the titles that [`NameMap::TITLES`] names.
    pub const TITLES: RecordId = RecordId(0x2300_000E);

    /// The key of the entry that has this name.
    pub fn key_of(name: &str) -> u32 {
        super::spell::hash(name)
    }
}

impl NameMap {
    /// The titles that characters can bear.
    pub const TITLES: RecordId = RecordId(0x2200_0041);
}

impl IdMap {
    /// The map from spell components to the server's classes of item.
    pub const COMPONENT_CLASSES: RecordId = RecordId(0x2700_0002);
}

derived_layout! {
    /// How the language writes numbers and inflects names (0x41000000).
    #[derive(Default)]
    pub struct LanguageInfo {
        pub version: u32,
        pub radix: u16,
        pub decimal_digits: u16,
        pub leading_zero: bool as u8,
        pub group_size: u16,
        pub numerals: String as WideText,
        pub decimal_separator: String as WideText,
        pub group_separator: String as WideText,
        pub negative_format: String as WideText,
        /// Not zero where the singular goes with: 0, 1, -1, 2 or more, -2 or less.
        pub singulars: [u8; 5],
        let _padding: Align = Align;
        pub treasure_prefix_letters: String as WideText,
        pub treasure_middle_letters: String as WideText,
        pub treasure_suffix_letters: String as WideText,
        pub male_letters: String as WideText,
        pub female_letters: String as WideText,
        /// The switches, colours and sizes of the original client's input method editor.
        pub input_method: [u32; 17],
        pub wraps_at_spaces: bool as u32,
        pub other_settings: String as WideText,
        pub other_flags: u32,
    }
}
