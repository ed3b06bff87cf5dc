//! Houses: a covenant crystal's terms, the player's own house and its guests, and what is for sale.

mod barriers;
mod payment;
mod rent;
mod view;

use glam::{Vec2, vec2};
use portalspace_base::{CELL_SIZE, CellId, Guid, LANDBLOCK_SIZE};
use portalspace_physics::EventKind;
use portalspace_protocol::message::{
    Action, GameEvent, HouseAccess, HouseData, HouseProfile, ServerMessage,
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::view::{Cost, ForSale, Guest, GuestList, HouseTerms, HousingView, OwnHouse};
use self::{barriers::Barriers, payment::Payment, rent::RentReminder};
use super::{Refusal, trade::Trade};
use crate::{ChatKind, Coordinates, Panel, context::Context, grouped, map};

/// Metres from a crystal at which its terms are put away.
const REACH: f32 = 15.0;
/// Seconds between questions about one's own house, whose rent others can pay and whose period ends.
const QUERY_INTERVAL: f64 = 3600.0;
/// How many of the houses for sale are kept, and how many of those the chat log names.
const MOST_LISTED: usize = 100;
const MOST_NAMED: usize = 5;
/// In a profile's flags: the operator has not taken the house off the market.
const ON_THE_MARKET: u32 = 0x1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum HouseCommand {
    /// Buys the house whose terms are on show, with what is in the packs.
    Buy,
    /// Pays as much of that house's rent as the packs hold. It need not be the player's own.
    PayRent,
    Abandon,
    /// Asks for the guest list, and puts it in the chat log.
    ListGuests,
    SetGuest(String, bool),
    RemoveAllGuests,
    /// Whether a guest may use the storage. Anyone who is allowed to becomes a guest.
    SetStorage(String, bool),
    SetAllStorage(bool),
    SetAllegianceGuest(bool),
    SetAllegianceStorage(bool),
    SetOpen(bool),
    /// Hooks can be filled only while they show, and what hangs on them is used only while they do not.
    ShowHooks(bool),
    /// Puts someone off the property, or with `None` everyone.
    Boot(Option<String>),
    ListForSale(HouseKind),
}

/// In the order in which the server numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum HouseKind {
    Cottage = 1,
    Villa,
    Mansion,
    Apartment,
}

impl HouseKind {
    pub const ALL: [Self; 4] = [Self::Cottage, Self::Villa, Self::Mansion, Self::Apartment];

    pub fn name(self) -> &'static str {
        ["cottage", "villa", "mansion", "apartment"][self as usize - 1]
    }

    fn of(number: u32) -> Self {
        Self::ALL.into_iter().find(|&kind| kind as u32 == number).unwrap_or(Self::Cottage)
    }

    /// The days for which one payment of rent lasts.
    fn period(self) -> u32 {
        if self == Self::Apartment { 90 } else { 30 }
    }
}

#[derive(Default)]
pub(crate) struct Housing {
    /// The crystal that was last used, while the player stays by it with the panel open.
    terms: Option<(Guid, HouseProfile)>,
    own: Option<HouseData>,
    access: Option<HouseAccess>,
    for_sale: Option<ForSale>,
    /// When the server was last asked about the player's house.
    queried_at: Option<f64>,
    /// Whether the guest list has been asked for since the panel opened.
    has_asked_for_guests: bool,
    /// The next guest list goes to the chat log.
    tells_guests: bool,
    /// The Unix time when the wall clock read zero.
    epoch: f64,
    reminder: RentReminder,
    barriers: Barriers,
}

impl Housing {
    pub(crate) fn handle_command(
        &mut self,
        command: HouseCommand,
        trade: &Trade,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        use HouseCommand as C;
        let change = match command {
            C::Buy => return self.buy(trade, cx),
            C::PayRent => return self.pay_rent(trade, cx),
            C::Abandon => Action::AbandonHouse,
            C::ListGuests => {
                self.tells_guests = true;
                Action::RequestFullGuestList
            }
            C::SetGuest(name, true) => Action::AddPermanentGuest { name },
            C::SetGuest(name, false) => Action::RemovePermanentGuest { name },
            C::RemoveAllGuests => Action::RemoveAllPermanentGuests,
            C::SetStorage(name, allowed) => Action::ChangeStoragePermission { name, allowed },
            C::SetAllStorage(true) => Action::AddAllStoragePermission,
            C::SetAllStorage(false) => Action::RemoveAllStoragePermission,
            C::SetAllegianceGuest(allowed) => Action::ModifyAllegianceGuestPermission { allowed },
            C::SetAllegianceStorage(allowed) => {
                Action::ModifyAllegianceStoragePermission { allowed }
            }
            C::SetOpen(open) => Action::SetOpenHouseStatus { open },
            C::ShowHooks(visible) => Action::SetHooksVisibility { visible },
            C::Boot(Some(name)) => Action::BootSpecificHouseGuest { name },
            C::Boot(None) => Action::BootEveryone,
            C::ListForSale(kind) => Action::ListAvailableHouses { house_type: kind as u32 },
        };
        if !cx.asks_first(&change) {
            self.send_confirmed(change, cx);
        }
        Ok(())
    }

    /// ACE answers a change to the guest list only in words, so the list is asked for again.
    pub(crate) fn send_confirmed(&mut self, action: Action, cx: &mut Context) {
        self.has_asked_for_guests &= matches!(
            action,
            Action::AbandonHouse
                | Action::RequestFullGuestList
                | Action::SetHooksVisibility { .. }
                | Action::BootSpecificHouseGuest { .. }
                | Action::BootEveryone
                | Action::ListAvailableHouses { .. }
        );
        cx.send_confirmed(action);
    }

    pub(crate) fn handle_message(&mut self, message: &ServerMessage, cx: &mut Context) {
        self.barriers.handle_message(message, cx.world.player);
        let ServerMessage::Event { event, .. } = message else { return };
        match *event {
            // ACE sends this unasked, three seconds after a purchase.
            GameEvent::HouseProfile { crystal, ref profile } if is_near(crystal, cx) => {
                self.terms = Some((crystal, (**profile).clone()));
                cx.panels.open(Panel::House);
            }
            GameEvent::HouseData(ref data) => self.own = Some((**data).clone()),
            GameEvent::HouseStatus { .. } => (self.own, self.access) = (None, None),
            GameEvent::UpdateRentTime { time } => {
                if let Some(own) = &mut self.own {
                    own.rent_from = time;
                    own.rent.iter_mut().for_each(|item| item.paid = 0);
                }
            }
            GameEvent::UpdateRentPayment { ref rent } => {
                if let Some(own) = &mut self.own {
                    own.rent.clone_from(rent);
                }
            }
            GameEvent::UpdateHouseAccess(ref access) => {
                if std::mem::take(&mut self.tells_guests) {
                    cx.out.log(ChatKind::System, GuestList::of(access).to_string());
                }
                self.access = Some(access.clone());
            }
            GameEvent::AvailableHouses { house_type, ref cells, total } => {
                self.list_for_sale(HouseKind::of(house_type), cells, total.max(0) as u32, cx)
            }
            _ => {}
        }
    }

    pub(crate) fn handle_physics(&mut self, event: &EventKind, cx: &mut Context) {
        if let EventKind::Touched(object) = *event {
            self.barriers.handle_touch(object, cx);
        }
    }

    pub(crate) fn set_epoch(&mut self, epoch: f64) {
        self.epoch = epoch;
    }

    /// Runs once a beat in the world.
    pub(crate) fn update(&mut self, cx: &mut Context) {
        // The server says nothing of a house until it is asked.
        if self.queried_at.is_none_or(|at| self.own.is_some() && cx.now - at > QUERY_INTERVAL) {
            self.queried_at = Some(cx.now);
            cx.send(Action::HouseQuery);
        }
        self.reminder.update(self.own.as_ref(), self.epoch + cx.now, cx);
    }

    /// Runs after every step, message and command.
    pub(crate) fn follow_world(&mut self, cx: &mut Context) {
        self.barriers.update(&mut cx.world);
        let stays = self.terms.as_ref().is_none_or(|&(crystal, _)| is_near(crystal, cx));
        if !cx.panels.keep_open_if(Panel::House, stays) {
            (self.terms, self.has_asked_for_guests) = (None, false);
        } else if self.own.is_some() && !std::mem::replace(&mut self.has_asked_for_guests, true) {
            cx.send(Action::RequestFullGuestList);
        }
    }

    /// ACE says nothing when it is offered too little. It does say who is of too low a level or rank.
    fn buy(&self, trade: &Trade, cx: &mut Context) -> Result<(), Refusal> {
        let (crystal, profile) = self.terms.as_ref().ok_or(NO_TERMS)?;
        if profile.owner != Guid::NONE || profile.flags & ON_THE_MARKET == 0 {
            return Err("That house is not for sale".into());
        } else if self.own.is_some() {
            return Err("You already have a house".into());
        }
        let payment = Payment::towards(&profile.price, trade, &cx.world);
        if !payment.lacking.is_empty() {
            return Err(format!("You lack {}", payment.lacking.join(", ")));
        }
        let question =
            format!("Buy this {} for {payment}", HouseKind::of(profile.house_type).name());
        cx.confirm(question, Action::BuyHouse { crystal: *crystal, items: payment.items });
        Ok(())
    }

    fn pay_rent(&self, trade: &Trade, cx: &mut Context) -> Result<(), Refusal> {
        let (crystal, profile) = self.terms.as_ref().ok_or(NO_TERMS)?;
        if profile.owner == Guid::NONE || !rent::is_owed(&profile.rent, profile.rent_free) {
            return Err("No rent is owed on that house".into());
        }
        let payment = Payment::towards(&profile.rent, trade, &cx.world);
        if payment.items.is_empty() {
            return Err(format!("You lack {}", payment.lacking.join(", ")));
        }
        let whose = match profile.owner == cx.world.player {
            true => "your".into(),
            false => format!("{}'s", profile.owner_name),
        };
        let question = format!("Pay {whose} rent with {payment}");
        cx.confirm(question, Action::RentHouse { crystal: *crystal, items: payment.items });
        Ok(())
    }

    fn list_for_sale(&mut self, kind: HouseKind, cells: &[CellId], total: u32, cx: &mut Context) {
        let here = cx.world.position(cx.world.player).map_or(Vec2::ZERO, |at| middle_of(at.cell));
        let mut nearest = Vec::<Vec2>::new();
        // Apartments are in halls that are on no map.
        for place in cells.iter().filter(|_| kind != HouseKind::Apartment).map(|&it| middle_of(it))
        {
            let rank = nearest.partition_point(|it| it.distance(here) <= place.distance(here));
            nearest.insert(rank, place);
            nearest.truncate(MOST_LISTED);
        }
        let places: Vec<_> = nearest.into_iter().map(Coordinates::of).collect();
        let plural = if total == 1 { " is" } else { "s are" };
        let mut text = format!("{} {}{plural} for sale.", grouped(total), kind.name());
        for (index, place) in places.iter().take(MOST_NAMED).enumerate() {
            text += &format!("{} {place}", if index == 0 { " Nearest:" } else { ";" });
        }
        cx.out.log(ChatKind::System, text);
        self.for_sale = Some(ForSale { kind, total, places });
    }
}

const NO_TERMS: &str = "Use the house's covenant crystal first";

fn is_near(crystal: Guid, cx: &Context) -> bool {
    cx.world.distance(crystal).is_some_and(|metres| metres < REACH)
}

/// In metres from the world's south-west corner. A room counts as the middle of its landblock.
fn middle_of(cell: CellId) -> Vec2 {
    let within = match cell.index().wrapping_sub(1) {
        index @ ..64 => (vec2((index / 8).into(), (index % 8).into()) + 0.5) * CELL_SIZE,
        _ => Vec2::splat(LANDBLOCK_SIZE / 2.0),
    };
    map::corner_of(cell.landblock()) + within
}
