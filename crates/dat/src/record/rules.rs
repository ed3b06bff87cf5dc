//! Small tables of the game's rules: attacks, emotes, contracts and names.

use portalspace_base::{
    Position,
    codec::{List, Plain},
    layout,
};

use crate::{
    Table,
    format::{
        Buckets8, Buckets16, Keyed,
        text::{PaddedText, Text, WideText},
    },
};

layout! {
    /// The attacks of one kind of body (`CombatManeuverTable`, 0x30).
    #[derive(Default)]
    pub struct CombatTable {
        pub manoeuvres: Vec<Manoeuvre> as List<u32>,
    }

    #[derive(Copy, Default)]
    pub struct Manoeuvre {
        pub stance: u32,
        /// 1 high, 2 medium, 3 low.
        pub height: u32,
        pub attack_type: u32,
        pub min_skill: u32,
        pub motion: u32,
    }

    /// What `*wave*` in chat does (0x0E000007).
    #[derive(Default)]
    pub struct ChatPoseTable {
        /// From what is typed to the name of a motion.
        pub poses: Table<String, String> as Keyed<Buckets16, PaddedText, PaddedText>,
        /// By the name of a motion.
        pub emotes: Table<String, Emote> as Keyed<Buckets16, Plain, PaddedText>,
    }

    #[derive(Default)]
    pub struct Emote {
        pub to_self: String as PaddedText,
        pub to_others: String as PaddedText,
    }

    /// 0x0E00001D.
    #[derive(Default)]
    pub struct ContractTable {
        pub contracts: Table<u32, Contract> as Keyed<Buckets16>,
    }

    /// An entry in the quest journal. Flags are names of the server's quests.
    #[derive(Default)]
    pub struct Contract {
        pub version: u32,
        pub id: u32,
        pub name: String as PaddedText,
        pub description: String as PaddedText,
        pub progress: String as PaddedText,
        pub giver: String as PaddedText,
        pub receiver: String as PaddedText,
        pub stamped_flag: String as PaddedText,
        pub started_flag: String as PaddedText,
        pub finished_flag: String as PaddedText,
        pub progress_flag: String as PaddedText,
        pub timer_flag: String as PaddedText,
        pub repeat_flag: String as PaddedText,
        pub giver_position: Position,
        pub receiver_position: Position,
        pub area: Position,
    }

    /// Forbidden words (0x0E00001E).
    #[derive(Default)]
    pub struct TabooTable {
        pub audiences: Table<u32, TabooList> as Keyed<Buckets8>,
    }

    #[derive(Default)]
    pub struct TabooList {
        /// The header and key of an inner table, which always has this one list.
        pub unknown: (u32, u16),
        /// In lower case; `*` stands for anything.
        pub patterns: Vec<String> as List<u32, Text>,
    }

    /// What makes a name pronounceable (0x0E000020).
    #[derive(Default)]
    pub struct NameFilter {
        pub languages: Table<u32, NameRules> as Keyed<Buckets8>,
    }

    #[derive(Default)]
    pub struct NameRules {
        pub max_repeats: u32,
        pub max_vowels_in_a_row: u32,
        pub first_vowel_within: u32,
        pub vowel_every: u32,
        pub extra_characters: String as WideText,
        /// Groups that count as one letter.
        pub compound_letters: Vec<String> as List<u32, WideText>,
    }
}

impl TabooTable {
    /// Whether any word of `text` is on the first list, which is the one that ACE checks names with.
    pub fn forbids(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let mut patterns = self.audiences.values().take(1).flat_map(|list| &list.patterns);
        patterns.any(|pattern| text.split(' ').any(|word| matches(pattern, word)))
    }
}

fn matches(pattern: &str, word: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = pieces.next().and_then(|first| word.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taboo_patterns_match_whole_words_with_wildcards() {
        let patterns = ["bad", "*worse*", "ab*ba"].map(String::from).to_vec();
        let table = TabooTable { audiences: [(1, TabooList { patterns, unknown: (0, 0) })].into() };
        assert!(["Sir Bad", "unWORSEned", "abba", "ab-ba"].iter().all(|name| table.forbids(name)));
        assert!(!["Badger", "wors e", "aba", ""].iter().any(|name| table.forbids(name)));
    }
}
