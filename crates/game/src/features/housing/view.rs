//! Houses as the window and scripts see them.

use std::fmt;

use glam::Vec3Swizzles;
use portalspace_base::Guid;
use portalspace_protocol::message::{HouseAccess, HouseData, HousePayment, HouseProfile};
use serde::Serialize;
use ts_rs::TS;

use super::{HouseKind, Housing, ON_THE_MARKET, payment, rent};
use crate::{Coordinates, context::Context, map};

/// In a profile's flags.
const MONARCHS_ONLY: u32 = 0x2;
/// In a guest list's flags. ACE sets only the last of these for an allegiance that may use the storage.
const OPEN: u32 = 0x1;
const ALLEGIANCE_GUEST: u32 = 0x2;
const ALLEGIANCE_STORAGE: u32 = 0x4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Housing")]
pub struct HousingView {
    /// Those of the crystal that the player has used and stands by.
    pub terms: Option<HouseTerms>,
    /// The house of this character, or of another on the account.
    pub own: Option<OwnHouse>,
    /// It is kept fresh while the window is open.
    pub guests: Option<GuestList>,
    pub for_sale: Option<ForSale>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HouseTerms {
    pub crystal: Guid,
    pub kind: HouseKind,
    pub owner: Option<String>,
    pub is_for_sale: bool,
    /// What a buyer must be, such as "level 20 or more".
    pub conditions: Vec<String>,
    pub price: Vec<Cost>,
    pub rent: Vec<Cost>,
    pub rent_days: u32,
    pub is_rent_owed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OwnHouse {
    pub kind: HouseKind,
    /// `None` for an apartment.
    pub place: Option<Coordinates>,
    /// The Unix time at which this period of rent ends.
    pub due: f64,
    /// The same in words, such as "in 12 days".
    pub due_in: String,
    /// Empty while the server charges none.
    pub rent: Vec<Cost>,
    pub is_rent_owed: bool,
}

/// One line of a price or a rent.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Cost {
    /// With the amount, such as "2 Writs of Refuge".
    pub label: String,
    pub paid: u64,
    /// What has yet to be paid of it.
    pub owed: u64,
    /// How much is in the packs. Trade notes count as coins.
    pub carried: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GuestList {
    pub open: bool,
    pub allegiance: bool,
    pub allegiance_storage: bool,
    pub guests: Vec<Guest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Guest {
    pub name: String,
    pub storage: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ForSale {
    pub kind: HouseKind,
    pub total: u32,
    /// Up to a hundred, nearest first. Apartments have none.
    pub places: Vec<Coordinates>,
}

impl Housing {
    pub(crate) fn view(&self, cx: &Context) -> HousingView {
        HousingView {
            terms: self.terms.as_ref().map(|(crystal, it)| HouseTerms::of(*crystal, it, cx)),
            own: self.own.as_ref().map(|own| OwnHouse::of(own, self.epoch + cx.now, cx)),
            guests: self.access.as_ref().map(GuestList::of),
            for_sale: self.for_sale.clone(),
        }
    }
}

impl HouseTerms {
    fn of(crystal: Guid, it: &HouseProfile, cx: &Context) -> Self {
        let (kind, is_owned) = (HouseKind::of(it.house_type), it.owner != Guid::NONE);
        let limits = [
            ("level", it.min_level, "more"),
            ("level", it.max_level, "less"),
            ("allegiance rank", it.min_rank, "more"),
            ("allegiance rank", it.max_rank, "less"),
        ];
        let mut conditions = Vec::new();
        conditions.extend((it.flags & MONARCHS_ONLY != 0).then(|| "a monarch".to_owned()));
        for (what, limit, side) in limits {
            conditions.extend((limit > 0).then(|| format!("of {what} {limit} or {side}")));
        }
        Self {
            crystal,
            kind,
            owner: is_owned.then(|| it.owner_name.clone()),
            is_for_sale: !is_owned && it.flags & ON_THE_MARKET != 0,
            conditions,
            price: Cost::all(&it.price, cx),
            rent: Cost::all(if it.rent_free { &[] } else { &it.rent }, cx),
            rent_days: kind.period(),
            is_rent_owed: is_owned && rent::is_owed(&it.rent, it.rent_free),
        }
    }
}

impl OwnHouse {
    fn of(it: &HouseData, unix_time: f64, cx: &Context) -> Self {
        let (kind, due) = (HouseKind::of(it.house_type), rent::due(it));
        let place = map::corner_of(it.position.cell.landblock()) + it.position.frame.origin.xy();
        Self {
            kind,
            place: (kind != HouseKind::Apartment).then(|| Coordinates::of(place)),
            due,
            due_in: rent::in_words(due - unix_time),
            rent: Cost::all(if it.rent_free { &[] } else { &it.rent }, cx),
            is_rent_owed: rent::is_owed(&it.rent, it.rent_free),
        }
    }
}

impl Cost {
    fn all(bill: &[HousePayment], cx: &Context) -> Vec<Self> {
        let cost = |line: &HousePayment| Self {
            label: payment::counted(line.needed.max(0) as u64, line),
            paid: line.paid.max(0) as u64,
            owed: payment::owed(line),
            carried: payment::carried(line, &cx.world),
        };
        bill.iter().map(cost).collect()
    }
}

impl GuestList {
    pub(super) fn of(access: &HouseAccess) -> Self {
        let mut guests = Vec::<Guest>::new();
        for (_, guest) in access.guests.entries() {
            let place = guests.partition_point(|other| other.name <= guest.name);
            guests
                .insert(place, Guest { name: guest.name.clone(), storage: guest.may_use_storage });
        }
        Self {
            open: access.flags & OPEN != 0,
            allegiance: access.flags & (ALLEGIANCE_GUEST | ALLEGIANCE_STORAGE) != 0,
            allegiance_storage: access.flags & ALLEGIANCE_STORAGE != 0,
            guests,
        }
    }
}

/// For the chat log. ACE's own lines speak of the asterisk.
impl fmt::Display for GuestList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let allegiance = self.allegiance.then_some(("Your allegiance", self.allegiance_storage));
        let named = self.guests.iter().map(|guest| (&*guest.name, guest.storage));
        write!(f, "Your house is {} to the public. ", if self.open { "open" } else { "closed" })?;
        if allegiance.is_none() && self.guests.is_empty() {
            return f.write_str("You have no guests.");
        }
        f.write_str("Guests (* may use the storage):")?;
        for (name, storage) in allegiance.into_iter().chain(named) {
            write!(f, "\n{name}{}", if storage { " *" } else { "" })?;
        }
        Ok(())
    }
}
