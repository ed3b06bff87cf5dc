//! The settings that the server keeps for a character: options, shortcuts and spell bars.

use portalspace_base::{
    Guid,
    codec::{Codec, Format, List, Reader, Result, Writer},
    layout,
};

use super::{LayeredSpell, Table, format::Utf8, table::Entries};

flagged! {
    pub struct CharacterOptions {
        /// The first 32 switches.
        pub options: u32,
        pub shortcuts: Option<Vec<Shortcut>>,
        /// The spells on each bar. ACE has eight bars.
        pub spell_bars: Vec<Vec<u32>>,
        /// The original client's windows. ACE stores this unread.
        pub window_layout: Option<Vec<u8>>,
        @by_hand;
        /// How many of each spell component to stock up to.
        pub desired_components: Option<Table<u32, i32>> [0x8],
        pub spellbook_filters: Option<u32> [0x20],
        pub more_options: Option<u32> [0x40],
        pub timestamp_format: Option<String> as Utf8 [0x80],
        pub unused: Option<UnusedOptions> [0x100],
    }

    /// Tables that ACE steps over in a client's options.
    pub struct UnusedOptions {
        @flags u32;
        pub ints: Option<Table<u32, u32>> [0x1],
        pub bools: Option<Table<u32, u32>> [0x2],
        pub strings: Option<Table<u32, String>> as Entries<Utf8> [0x4],
        pub others: Option<Table<u32, u32>> [0x8],
    }
}

layout! {
    #[derive(Copy, Default)]
    pub struct Shortcut {
        pub index: u32,
        pub object: Guid,
        pub spell: LayeredSpell,
    }
}

/// Where each numbered switch is kept: bits from 32 up are in `more_options`.
const SWITCH_BITS: [u8; 53] = [
    1, 2, 3, 17, 16, 32, 6, 7, 8, 9, 10, 11, 12, 13, 15, 18, 19, 20, 29, 21, 22, 23, 25, 26, 27,
    28, 31, 30, 33, 37, 34, 35, 36, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53,
    54, 55, 56, 57,
];

const HAS_SHORTCUTS: u32 = 0x1;
const HAS_WINDOW_LAYOUT: u32 = 0x200;
/// There is one spell bar, and each of these flags adds some more.
const EXTRA_BARS: [(u32, usize); 3] = [(0x4, 4), (0x10, 6), (0x400, 7)];

fn bar_count(flags: u32) -> usize {
    1 + EXTRA_BARS.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, bars)| bars).sum::<usize>()
}

/// The flags that give exactly `bars` bars, or else ACE's eight.
fn bar_flags(bars: usize) -> u32 {
    let [(a, _), (b, _), (c, _)] = EXTRA_BARS;
    let choices = [0, a, b, c, a | b, a | c, b | c, a | b | c];
    choices.into_iter().find(|&flags| bar_count(flags) == bars).unwrap_or(c)
}

impl CharacterOptions {
    /// The switch that makes the server repeat attacks.
    pub const REPEAT_ATTACKS: u32 = 0;

    /// `option` is the number that `SetSingleCharacterOption` gives a switch.
    pub fn is_on(&self, option: u32) -> bool {
        SWITCH_BITS.get(option as usize).is_some_and(|bit| self.switches() >> bit & 1 != 0)
    }

    /// A number that is no switch changes nothing.
    pub fn set(&mut self, option: u32, on: bool) {
        let Some(bit) = SWITCH_BITS.get(option as usize) else { return };
        let switches = self.switches() & !(1 << bit) | u64::from(on) << bit;
        (self.options, self.more_options) = (switches as u32, Some((switches >> 32) as u32));
    }

    fn switches(&self) -> u64 {
        u64::from(self.more_options.unwrap_or(0)) << 32 | u64::from(self.options)
    }

    /// `layout_length` says how much of the unread input is the window layout.
    pub(super) fn read_with(r: &mut Reader<'_>, layout_length: fn(&[u8]) -> usize) -> Result<Self> {
        let flags: u32 = r.get()?;
        let mut options = Self {
            options: r.get()?,
            shortcuts: (flags & HAS_SHORTCUTS != 0).then(|| List::<u32>::read(r)).transpose()?,
            spell_bars: r.repeat(bar_count(flags), List::<u32>::read)?,
            ..Self::default()
        };
        options.read_flagged(r, flags.into())?;
        if flags & HAS_WINDOW_LAYOUT != 0 {
            options.window_layout = Some(r.take(layout_length(r.rest()))?.to_vec());
        }
        Ok(options)
    }
}

impl Codec for CharacterOptions {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        Self::read_with(r, <[u8]>::len)
    }

    fn write(&self, w: &mut Writer) {
        let flags = self.presence() as u32
            | bar_flags(self.spell_bars.len())
            | self.shortcuts.as_ref().map_or(0, |_| HAS_SHORTCUTS)
            | self.window_layout.as_ref().map_or(0, |_| HAS_WINDOW_LAYOUT);
        w.put(&[flags, self.options]);
        self.shortcuts.iter().for_each(|shortcuts| List::<u32>::write(shortcuts, w));
        for bar in 0..bar_count(flags) {
            List::<u32>::write(self.spell_bars.get(bar).unwrap_or(&Vec::new()), w);
        }
        self.write_flagged(w);
        w.bytes(self.window_layout.as_deref().unwrap_or_default());
    }
}
