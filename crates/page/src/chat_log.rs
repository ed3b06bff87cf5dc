//! The lines that the chat box keeps, and which of them each tab lists.

use std::{collections::BTreeSet, sync::Arc};

use portalspace_game::{ChatKind, ChatLine, ChatTab, Search};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Each of the usual tabs keeps this much, so that a fight does not push out the tells. A line
/// counts as at least [`LEAST_BYTES`], which makes it 10,000 ordinary lines.
const BYTES_A_TAB: usize = 2_000_000;
const LEAST_BYTES: usize = 200;
/// Old lines go when a tab is this far over, so that they go seldom.
const SLACK_BYTES: usize = BYTES_A_TAB / 10;

#[derive(Default)]
pub struct ChatLog {
    /// Oldest first.
    entries: Vec<Arc<Entry>>,
    /// What each tab's lines count as, and last those that are in every tab.
    bytes: [usize; 6],
}

#[derive(Debug)]
pub struct Entry {
    pub number: u64,
    /// Milliseconds since 1970.
    pub time: f64,
    pub line: ChatLine,
    lower_case: String,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

/// A tab that the player has made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct OwnTab {
    pub name: String,
    pub kinds: BTreeSet<ChatKind>,
    /// A search that its lines must match.
    pub words: String,
}

impl OwnTab {
    pub const MOST: usize = 8;
    /// In characters.
    pub const LONGEST_NAME: usize = 16;
    pub const LONGEST_WORDS: usize = 200;

    pub(crate) fn is_within_limits(&self) -> bool {
        self.name.chars().count() <= Self::LONGEST_NAME
            && self.words.chars().count() <= Self::LONGEST_WORDS
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    All,
    Of(ChatTab),
    /// By its place among the player's own. One that has been removed lists everything.
    Own(usize),
}

/// What a tab lists.
pub struct Filter {
    kinds: Vec<ChatKind>,
    words: Search,
}

impl Tab {
    pub fn filter(self, own: &[OwnTab]) -> Filter {
        let own = if let Self::Own(place) = self { own.get(place) } else { None };
        let lists = |kind: &ChatKind| match (self, own) {
            (Self::Of(tab), _) => kind.tab().is_none_or(|its| its == tab),
            (_, Some(own)) => own.kinds.contains(kind),
            _ => true,
        };
        Filter {
            kinds: ChatKind::ALL.iter().map(|it| it.0).filter(lists).collect(),
            words: own.map(|own| Search::new(&own.words)).unwrap_or_default(),
        }
    }
}

impl Filter {
    pub fn lists(&self, line: &ChatLine) -> bool {
        self.kinds.contains(&line.kind) && self.words.matches(&line.text)
    }
}

impl ChatLog {
    pub fn add(&mut self, time: f64, line: ChatLine) {
        let number = self.entries.last().map_or(0, |last| last.number + 1);
        let (tab, bytes) = account_of(&line);
        let lower_case = line.text.to_lowercase();
        self.entries.push(Arc::new(Entry { number, time, line, lower_case }));
        let held = &mut self.bytes[tab];
        *held += bytes;
        if *held > BYTES_A_TAB + SLACK_BYTES {
            self.entries.retain(|entry| {
                let (its_tab, bytes) = account_of(&entry.line);
                let goes = its_tab == tab && *held > BYTES_A_TAB && entry.number != number;
                *held -= if goes { bytes } else { 0 };
                !goes
            });
        }
    }

    /// The last `most` lines that a tab lists and a search finds, oldest first.
    pub fn newest(&self, filter: &Filter, search: &Search, most: usize) -> Vec<Arc<Entry>> {
        let found = self.entries.iter().rev().filter(|entry| {
            filter.kinds.contains(&entry.line.kind)
                && [&filter.words, search]
                    .iter()
                    .all(|it| it.matches_any(&[&entry.lower_case], &[]))
        });
        let mut found: Vec<_> = found.take(most).cloned().collect();
        found.reverse();
        found
    }
}

/// Which of the log's sums a line counts towards, and as how many bytes.
fn account_of(line: &ChatLine) -> (usize, usize) {
    (line.kind.tab().map_or(5, |tab| tab as usize), line.text.len().max(LEAST_BYTES))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(kind: ChatKind, text: &str) -> ChatLine {
        ChatLine { kind, text: text.into(), speaker: None }
    }

    fn texts(log: &ChatLog, filter: &Filter, search: &str) -> Vec<String> {
        let found = log.newest(filter, &Search::new(search), usize::MAX);
        found.iter().map(|entry| entry.line.text.clone()).collect()
    }

    #[test]
    fn a_long_fight_keeps_ten_thousand_lines_and_pushes_out_no_tell() {
        let mut log = ChatLog::default();
        log.add(0.0, line(ChatKind::Tell, "Ann tells you"));
        for blow in 0..25_000 {
            log.add(0.0, line(ChatKind::Combat, &format!("Blow {blow}")));
        }
        let fight = texts(&log, &Tab::Of(ChatTab::Combat).filter(&[]), "");
        assert!((10_000..=11_000).contains(&fight.len()), "{}", fight.len());
        assert_eq!(fight.last().unwrap(), "Blow 24999");
        assert_eq!(texts(&log, &Tab::All.filter(&[]), "ANN"), ["Ann tells you"]);
    }

    #[test]
    fn a_tab_of_ones_own_lists_its_kinds_with_its_words() {
        let kinds = [ChatKind::Channel, ChatKind::Tell].into();
        let own = [OwnTab { name: "Bows".into(), kinds, words: "bow -crossbow".into() }];
        let mut log = ChatLog::default();
        log.add(0.0, line(ChatKind::Channel, "WTS Bow"));
        log.add(0.0, line(ChatKind::Channel, "WTS crossbow"));
        log.add(0.0, line(ChatKind::Emote, "Ann bows"));
        log.add(0.0, line(ChatKind::Tell, "Your bow?"));
        assert_eq!(texts(&log, &Tab::Own(0).filter(&own), ""), ["WTS Bow", "Your bow?"]);
        assert_eq!(texts(&log, &Tab::Own(0).filter(&own), "wts"), ["WTS Bow"]);
        assert_eq!(texts(&log, &Tab::Own(1).filter(&own), "").len(), 4);
    }
}
