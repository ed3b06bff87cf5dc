//! Which of the marked items can go where they are sent, and the question that says so.

use portalspace_base::Guid;

use super::Handlers;
use crate::{
    Class, Destination, Object,
    context::Context,
    features::{Refusal, salvage, vendor::Vendor},
    grouped,
};

/// The question names this many kinds of item, which is more than a full set of packs holds.
const MOST_NAMED: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// Into whichever of the player's packs has room.
    Take,
    Put(Guid),
    Give(Guid),
    Drop,
    Offer,
    /// To that vendor.
    Sell(Guid),
    /// With that tool.
    Salvage(Guid),
}

pub(super) struct Plan {
    pub(super) aim: Aim,
    pub(super) items: Vec<Guid>,
    /// Why each of the other marked items stays.
    objections: Vec<Refusal>,
}

impl Aim {
    /// Such as "Sell", "Selling" and "sold".
    pub(super) fn verbs(self) -> [&'static str; 3] {
        match self {
            Self::Take => ["Take", "Taking", "took"],
            Self::Put(_) => ["Move", "Moving", "moved"],
            Self::Give(_) => ["Give", "Giving", "gave"],
            Self::Drop => ["Drop", "Dropping", "dropped"],
            Self::Offer => ["Offer", "Offering", "offered"],
            Self::Sell(_) => ["Sell", "Selling", "sold"],
            Self::Salvage(_) => ["Salvage", "Salvaging", "salvaged"],
        }
    }

    fn of(to: Destination, with: &Handlers<'_>, cx: &Context) -> Result<Self, Refusal> {
        Ok(match to {
            Destination::Ground => Self::Drop,
            Destination::Vendor => Self::Sell(with.vendor.guid()?),
            Destination::Trade => with.trade.partner().map(|_| Self::Offer).ok_or("Trade first")?,
            Destination::Salvage => {
                let tool = cx.world.carried().find(|it| it.is_salvage_tool());
                Self::Salvage(tool.ok_or("You carry no salvaging tool")?.guid)
            }
            Destination::Into(guid) | Destination::Onto(guid) => {
                let target = cx.world.get(guid).ok_or("That is gone")?;
                let at_hand = with.inventory.is_at_hand(guid, &cx.world);
                let is_open = guid == cx.world.player || with.inventory.container() == Some(guid);
                match target.info.container.filter(|_| at_hand) {
                    _ if is_open || at_hand && target.is_pack() => Self::Put(guid),
                    Some(container) => Self::Put(container),
                    None if with.trade.partner() == Some(guid) => Self::Offer,
                    None if with.vendor.guid() == Ok(guid) => Self::Sell(guid),
                    None if matches!(target.class(), Class::Player | Class::Npc) => {
                        Self::Give(guid)
                    }
                    None => return Err(format!("Many items cannot go to {}", target.the_name())),
                }
            }
            _ => return Err("Only one item at a time can go there".into()),
        })
    }

    fn objection(self, item: &Object, vendor: &Vendor, cx: &Context) -> Option<Refusal> {
        let name = || item.the_name();
        let is_filled = item.is_pack() && !cx.world.row(item.guid, false).is_empty();
        match self {
            _ if item.info.wielder.is_some() => Some(format!("You are wearing {}", name())),
            Self::Put(into) if item.info.container == Some(into) => {
                Some(format!("You have {} there already", name()))
            }
            Self::Take | Self::Put(_) => None,
            _ if !cx.world.is_carried(item.guid) => Some(format!("Pick up {} first", name())),
            Self::Sell(_) => vendor.objection(item, cx),
            Self::Salvage(_) => salvage::objection(item, cx),
            _ => is_filled.then(|| format!("Empty {} first", name())),
        }
    }
}

impl Plan {
    pub(super) fn new(
        marked: impl Iterator<Item = Guid>,
        to: Destination,
        with: &Handlers<'_>,
        cx: &Context,
    ) -> Result<Self, Refusal> {
        let aim = Aim::of(to, with, cx)?;
        let mut plan = Self { aim, items: Vec::new(), objections: Vec::new() };
        for item in marked.filter_map(|guid| cx.world.get(guid)) {
            match aim.objection(item, with.vendor, cx) {
                Some(objection) => plan.objections.push(objection),
                None => plan.items.push(item.guid),
            }
        }
        if plan.items.is_empty() {
            return Err(plan.objections.pop().unwrap_or_else(|| "Mark some items first".into()));
        }
        Ok(plan)
    }

    pub(super) fn taking(items: Vec<Guid>) -> Self {
        Self { aim: Aim::Take, items, objections: Vec::new() }
    }

    /// Nothing is asked about what stays with the player, or is only offered.
    pub(super) fn question(&self, vendor: &Vendor, cx: &Context) -> Option<String> {
        let items = || self.items.iter().filter_map(|&guid| cx.world.get(guid));
        let name = |guid| cx.world.get(guid).map(Object::the_name).unwrap_or_default();
        let ending = match self.aim {
            Aim::Take | Aim::Offer => return None,
            Aim::Put(into) if into == cx.world.player || cx.world.is_carried(into) => return None,
            Aim::Put(to) | Aim::Give(to) => format!(" to {}?", name(to)),
            Aim::Drop => " on the ground?".into(),
            Aim::Sell(_) => {
                let coins: u64 = items().map(|it| u64::from(vendor.payment_for(it))).sum();
                format!(" for {} coins?", grouped(coins))
            }
            Aim::Salvage(_) => "? What is salvaged is destroyed.".into(),
        };
        let mut kinds: Vec<(String, u32)> = Vec::new();
        let mut unnamed = 0;
        for item in items() {
            let (name, count) = (item.full_name(), u32::from(item.stack_size()));
            match kinds.iter().position(|kind| kind.0 == name) {
                Some(at) => kinds[at].1 += count,
                None if kinds.len() < MOST_NAMED => kinds.push((name, count)),
                None => unnamed += 1,
            }
        }
        let named = kinds.into_iter().map(|(name, count)| match count {
            ..=1 => name,
            _ => format!("{name} × {}", grouped(count)),
        });
        let mut named: Vec<_> = named.collect();
        named.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
        let staying = match self.objections.len() {
            0 => String::new(),
            1 => format!("\n\nOne stays. {}.", self.objections[0]),
            count => format!("\n\n{count} stay, such as this one. {}.", self.objections[0]),
        };
        let (verb, count) = (self.aim.verbs()[0], counted(self.items.len()));
        Some(format!("{verb} {count}{ending}\n\n{}.{staying}", named.join(", ")))
    }
}

pub(super) fn counted(items: usize) -> String {
    if items == 1 { "1 item".into() } else { format!("{} items", grouped(items as u64)) }
}
