//! Houses: their prices, owners and guests.

use portalspace_base::{Guid, Position, codec::List, layout};

use super::{
    Table,
    format::{Prefixed, Text},
};

const VERSION: u32 = 0x1000_0002;

layout! {
    /// Who may pass a house's barrier.
    #[derive(Default)]
    pub struct HouseRestrictions {
        pub open: bool as Prefixed<VERSION, u32>,
        /// Whose allegiance may enter.
        pub monarch: Guid,
        /// 1 for a guest who may use the storage too.
        pub guests: Table<Guid, u32>,
    }

    /// The guest list, as the owner sees it.
    #[derive(Default)]
    pub struct HouseAccess {
        pub flags: u32 as Prefixed<VERSION>,
        pub monarch: Guid,
        pub guests: Table<Guid, Guest>,
        pub roommates: Vec<Guid> as List<u32>,
    }

    #[derive(Default)]
    pub struct Guest {
        pub may_use_storage: bool as u32,
        pub name: String as Text,
    }

    /// What a house's crystal tells anybody. A limit of -1 is none.
    #[derive(Default)]
    pub struct HouseProfile {
        pub dwelling: u32,
        pub owner: Guid,
        pub flags: u32,
        pub min_level: i32,
        pub max_level: i32,
        pub min_rank: i32,
        pub max_rank: i32,
        pub rent_free: bool as u32,
        pub house_type: u32,
        pub owner_name: String as Text,
        pub price: Vec<HousePayment> as List<u32>,
        pub rent: Vec<HousePayment> as List<u32>,
    }

    /// The player's own house. Times are Unix times.
    #[derive(Default)]
    pub struct HouseData {
        pub bought_at: u32,
        pub rent_from: u32,
        pub house_type: u32,
        pub rent_free: bool as u32,
        pub price: Vec<HousePayment> as List<u32>,
        pub rent: Vec<HousePayment> as List<u32>,
        pub position: Position,
    }

    #[derive(Default)]
    pub struct HousePayment {
        pub needed: i32,
        pub paid: i32,
        pub class: u32,
        pub name: String as Text,
        pub plural_name: String as Text,
    }
}
