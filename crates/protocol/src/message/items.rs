//! Belongings, shops, books and salvage.

use portalspace_base::{
    Guid,
    codec::{Format, List, Reader, Result, Writer},
    layout,
};

use super::{
    EquipSlots, ItemType, ObjectInfo,
    format::{Suffixed, Text},
};

codes! {
    /// Which of a container's two rows an item sits in, and why.
    pub struct SlotKind(u32) { ITEM = 0, PACK = 1, FOCUS = 2 }
}

layout! {
    #[derive(Copy, Default)]
    pub struct ContainedItem {
        pub item: Guid,
        pub kind: SlotKind,
    }

    #[derive(Copy, Default)]
    pub struct EquippedItem {
        pub item: Guid,
        pub slots: EquipSlots,
        pub coverage: u32,
    }

    #[derive(Copy, Default)]
    pub struct ItemAmount {
        pub amount: i32,
        pub item: Guid,
    }

    #[derive(Default)]
    pub struct Shop {
        pub vendor: Guid,
        /// What the vendor will buy.
        pub item_types: ItemType,
        pub min_value: u32,
        pub max_value: u32,
        pub deals_in_magic: bool as u32,
        /// The share of an item's value that the vendor pays.
        pub buy_rate: f32,
        /// The share of an item's value that the vendor asks.
        pub sell_rate: f32,
        /// The class of item to pay with, or 0 for coins.
        pub currency: u32,
        pub currency_held: u32,
        pub currency_name: String as Text,
        pub items: Vec<ShopItem> as List<u32>,
    }

    #[derive(Default)]
    pub struct ShopItem {
        /// -1 for no limit.
        pub stock: i32 as Stock,
        pub item: Guid,
        pub info: ObjectInfo,
    }

    #[derive(Default)]
    pub struct Book {
        pub book: Guid,
        pub max_pages: i32,
        /// ACE repeats `max_pages` here.
        pub page_count: i32,
        pub max_page_length: i32,
        pub pages: Vec<Page> as List<u32>,
        pub inscription: String as Text,
        pub scribe: Guid,
        pub scribe_name: String as Text,
    }

    #[derive(Copy, Default)]
    pub struct Salvage {
        pub material: u32,
        pub workmanship: f64,
        pub units: u32,
    }
}

flagged! {
    pub struct Page {
        pub author: Guid,
        pub author_name: String as Text,
        /// Only staff are sent the real one.
        pub author_account: String as Suffixed<0xFFFF_0002, Text>,
        @flags u32;
        pub anyone_may_edit: bool as u32,
        /// `None` until it is asked for.
        pub text: Option<String> as Text [0x1],
    }
}

/// A signed 24-bit number under a byte of ones.
struct Stock;

impl Format<i32> for Stock {
    fn read(r: &mut Reader<'_>) -> Result<i32> {
        r.get().map(|word: i32| word << 8 >> 8)
    }

    fn write(stock: &i32, w: &mut Writer) {
        w.put(&(stock | -1 << 24));
    }
}
