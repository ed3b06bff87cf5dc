//! Which of the player's things pay for a house or its rent.
//!
//! ACE is sent whole stacks, and takes from them what is owed: coins first, then trade notes from
//! the smallest up. It gives no change for a note.

use std::fmt;

use portalspace_base::Guid;
use portalspace_protocol::message::{HousePayment, ItemType};

use crate::{Object, features::trade::Trade, grouped, world::World};

/// The class of the coin, which trade notes can stand in for.
const PYREAL: u32 = 273;
/// More than a player's packs hold.
const MOST_STACKS: usize = 512;

#[derive(Default)]
pub(super) struct Payment {
    pub(super) items: Vec<Guid>,
    /// What would still be owed, in words.
    pub(super) lacking: Vec<String>,
    /// What would be taken, in words.
    spent: Vec<String>,
    /// The worth of trade notes beyond what is owed.
    wasted: u64,
}

/// A stack that counts towards one line of a bill.
#[derive(Clone, Copy)]
struct Stack<'a> {
    object: &'a Object,
    is_note: bool,
    /// What one of it counts for.
    worth: u64,
    count: u64,
}

impl Payment {
    pub(super) fn towards(bill: &[HousePayment], trade: &Trade, world: &World) -> Self {
        let mut payment = Self::default();
        for line in bill {
            let owed = owed(line);
            let mut stacks = stacks_for(line, world);
            stacks.retain(|stack| !trade.lists(stack.object.guid));
            let taken = thriftiest(stacks, owed);
            let plain = taken.iter().filter(|it| !it.is_note).map(|it| it.count).sum();
            payment.spent.extend((plain > 0).then(|| counted(plain, line)));
            for Stack { object, count, .. } in taken.iter().filter(|it| it.is_note) {
                payment.spent.push(format!("{count} × {}", object.name()));
            }
            payment.items.extend(taken.iter().map(|it| it.object.guid));
            let paid = worth(&taken);
            payment.lacking.extend((paid < owed).then(|| counted(owed - paid, line)));
            payment.wasted += paid.saturating_sub(owed);
        }
        payment
    }
}

/// As the end of a question.
impl fmt::Display for Payment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spent = if self.spent.is_empty() { "nothing".into() } else { self.spent.join(", ") };
        write!(f, "{spent}?")?;
        if self.wasted > 0 {
            write!(f, " No change is given, so you lose {} of that.", grouped(self.wasted))?;
        }
        if !self.lacking.is_empty() {
            write!(f, " That leaves {} to pay.", self.lacking.join(", "))?;
        }
        Ok(())
    }
}

pub(super) fn owed(line: &HousePayment) -> u64 {
    line.needed.saturating_sub(line.paid.max(0)).max(0) as u64
}

/// How much of what a line asks for is in the packs.
pub(super) fn carried(line: &HousePayment, world: &World) -> u64 {
    worth(&stacks_for(line, world))
}

/// Such as "2 Writs of Refuge".
pub(super) fn counted(count: u64, line: &HousePayment) -> String {
    let is_plural = count != 1 && !line.plural_name.is_empty();
    format!("{} {}", grouped(count), if is_plural { &line.plural_name } else { &line.name })
}

/// In the order in which ACE would take from them.
fn stacks_for<'a>(line: &HousePayment, world: &'a World) -> Vec<Stack<'a>> {
    let mut stacks = Vec::<Stack<'_>>::new();
    for object in world.carried().take(MOST_STACKS) {
        let is_note = line.class == PYREAL && object.info.item_type == ItemType::TRADE_NOTE;
        let worth = if is_note { object.value_of_one().into() } else { 1 };
        if worth > 0 && (is_note || object.info.class == line.class) {
            let stack = Stack { object, is_note, worth, count: object.stack_size().into() };
            let order = |it: &Stack<'_>| (it.is_note, it.worth, it.count);
            stacks.insert(stacks.partition_point(|it| order(it) <= order(&stack)), stack);
        }
    }
    stacks
}

/// What ACE takes of the stacks that waste least. It tries with the coins and without, and leaves
/// out each stack, from the last back, if that saves something.
fn thriftiest(stacks: Vec<Stack<'_>>, owed: u64) -> Vec<Stack<'_>> {
    let mut best = taken(&stacks, owed);
    let notes = stacks.iter().copied().filter(|it| it.is_note).collect();
    for mut offer in [stacks, notes] {
        for index in (0..=offer.len()).rev() {
            let mut fewer = offer.clone();
            if index < fewer.len() {
                fewer.remove(index);
            }
            let trial = taken(&fewer, owed);
            if (owed..worth(&best)).contains(&worth(&trial)) {
                best.clone_from(&trial);
            }
            if (owed..worth(&taken(&offer, owed))).contains(&worth(&trial)) {
                offer = fewer;
            }
        }
    }
    best
}

/// The part of `offer` that ACE would take.
fn taken<'a>(offer: &[Stack<'a>], mut owed: u64) -> Vec<Stack<'a>> {
    let take = |stack: &Stack<'a>| {
        let count = stack.count.min(owed.div_ceil(stack.worth));
        owed = owed.saturating_sub(count * stack.worth);
        (count > 0).then_some(Stack { count, ..*stack })
    };
    offer.iter().filter_map(take).collect()
}

fn worth(stacks: &[Stack<'_>]) -> u64 {
    stacks.iter().map(|it| it.worth * it.count).sum()
}
