//! Carrying out a plan. Each step waits for the server's answer to the last, and an item counts as
//! done only once it is seen to have gone where it was sent.

use std::collections::{BTreeSet, VecDeque};

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent, WeenieError};

use super::{
    Handlers,
    plan::{Aim, Plan, counted},
};
use crate::{
    ChatKind, Event,
    context::Context,
    features::{
        Refusal,
        inventory::{Inventory, Lot},
        vendor::Vendor,
    },
};

/// How many items are sold or salvaged by one request. Each request makes stacks of coins or bags
/// of salvage of its own, so fewer are better.
const BATCH: usize = 100;
/// After this many refusals in a row, the rest would be refused too.
const MOST_REFUSALS: u32 = 3;
/// How often a step is tried that finds the player busy, and the seconds between tries.
const MOST_TRIES: u32 = 10;
const BUSY_WAIT: f64 = 0.7;
/// Seconds. ACE says nothing at all if it salvages none of a list.
const SALVAGE_LIMIT: f64 = 5.0;

pub(super) struct Job {
    aim: Aim,
    waiting: VecDeque<Guid>,
    step: Option<Step>,
    total: usize,
    done: usize,
    refusals: u32,
    tries: u32,
    /// The most items in the next sale.
    batch: usize,
    not_before: f64,
    /// Why it ends early.
    ending: Option<Refusal>,
    status: String,
}

struct Step {
    items: Vec<Guid>,
    since: f64,
    found_busy: bool,
    has_salvaged: bool,
}

impl Job {
    pub(super) fn new(Plan { aim, items, .. }: Plan) -> Self {
        Self {
            aim,
            total: items.len(),
            waiting: items.into(),
            step: None,
            done: 0,
            refusals: 0,
            tries: 0,
            batch: BATCH,
            not_before: 0.0,
            ending: None,
            status: format!("{}…", aim.verbs()[1]),
        }
    }

    pub(super) fn status(&self) -> &str {
        &self.status
    }

    /// Gives whether it had not been stopped before.
    pub(super) fn stop(&mut self) -> bool {
        self.ending.replace("Stopped".into()).is_none()
    }

    pub(super) fn handle_event(&mut self, event: &GameEvent) {
        let Some(step) = &mut self.step else { return };
        match *event {
            GameEvent::WeenieError { error }
            | GameEvent::UseDone { error }
            | GameEvent::InventoryServerSaveFailed { error, .. }
            | GameEvent::WeenieErrorWithString { error, .. } => {
                step.found_busy |= matches!(error, WeenieError::TOO_BUSY | WeenieError::OTHER_BUSY)
            }
            GameEvent::SalvageOperationsResult { .. } => step.has_salvaged = true,
            _ => {}
        }
    }

    /// Takes the marks off what is done, and gives whether the job is over.
    pub(super) fn update(
        &mut self,
        marked: &mut BTreeSet<Guid>,
        with: &mut Handlers<'_>,
        cx: &mut Context,
    ) -> bool {
        if with.activity.is_steering(cx) && self.needs_standing(cx) {
            self.stop();
        }
        let aim = self.aim;
        if let Some(step) = self.step.take_if(|step| step.is_answered(aim, with, cx)) {
            self.judge(step, marked, with, cx);
        }
        if self.step.is_some() {
            return false;
        }
        if self.ending.is_some() || self.waiting.is_empty() {
            self.report(cx);
            return true;
        }
        if cx.now >= self.not_before && !cx.requests.is_moving_anything() {
            self.ending = self.send_next(with, cx).err();
        }
        false
    }

    /// Whether the next step would stop the player, or walk them back.
    fn needs_standing(&self, cx: &Context) -> bool {
        let is_own = |guid| guid == cx.world.player || cx.world.is_carried(guid);
        match self.aim {
            Aim::Put(into) => !is_own(into) || self.waiting.front().is_some_and(|&it| !is_own(it)),
            Aim::Salvage(_) | Aim::Offer | Aim::Sell(_) => false,
            Aim::Take | Aim::Give(_) | Aim::Drop => true,
        }
    }

    fn send_next(&mut self, with: &mut Handlers<'_>, cx: &mut Context) -> Result<(), Refusal> {
        let most = match self.aim {
            Aim::Sell(_) => with
                .vendor
                .most_in_a_sale(self.waiting.make_contiguous(), &cx.world)?
                .min(self.batch),
            Aim::Salvage(_) => BATCH,
            _ => 1,
        };
        let mut items: Vec<_> = self.waiting.drain(..most.min(self.waiting.len())).collect();
        // Since the question, an item may have been used up or put on.
        items.retain(|&item| {
            with.inventory.is_at_hand(item, &cx.world)
                && cx.world.get(item).is_some_and(|it| it.info.wielder.is_none())
        });
        let Some(first) = items.first().and_then(|&item| cx.world.get(item)) else { return Ok(()) };
        let lot = Lot::of(first, None);
        match self.aim {
            Aim::Take => with.inventory.pick_up(lot, with.trade, with.activity, cx)?,
            Aim::Put(into) => {
                with.trade.forbid_change(into, cx)?;
                with.inventory.put(lot, into, None, with.activity, cx)?
            }
            Aim::Give(to) => Inventory::give(lot, to, with.activity, cx),
            Aim::Drop => Inventory::drop(lot, with.activity, cx),
            Aim::Offer => with.trade.offer(lot.item, cx)?,
            Aim::Sell(vendor) if with.vendor.guid()? == vendor => Vendor::sell(vendor, &items, cx),
            Aim::Sell(_) => return Err("You have left that shop".into()),
            Aim::Salvage(tool) => cx.send_confirmed(Action::Salvage { tool, items: items.clone() }),
        }
        let reached = self.total - self.waiting.len();
        self.status = format!("{} {reached} of {}", self.aim.verbs()[1], self.total);
        cx.out.events.push_back(Event::Status(self.status.clone()));
        self.step = Some(Step { items, since: cx.now, found_busy: false, has_salvaged: false });
        Ok(())
    }

    fn judge(
        &mut self,
        step: Step,
        marked: &mut BTreeSet<Guid>,
        with: &Handlers<'_>,
        cx: &Context,
    ) {
        let has_gone = |&item: &Guid| match self.aim {
            // A stack that is taken may have joined another.
            Aim::Take => cx.world.is_carried(item) || cx.world.get(item).is_none(),
            Aim::Put(into) => cx.world.get(item).is_some_and(|it| it.info.container == Some(into)),
            Aim::Offer => with.trade.lists(item),
            _ => !cx.world.is_carried(item),
        };
        let gone: Vec<_> = step.items.iter().copied().filter(has_gone).collect();
        self.done += gone.len();
        marked.retain(|item| !gone.contains(item));
        // The last sale's coins can come after its answer, and take the room that this one counted on.
        let is_too_large =
            gone.is_empty() && matches!(self.aim, Aim::Sell(_)) && step.items.len() > 1;
        self.batch = if is_too_large { step.items.len() / 2 } else { BATCH };
        if is_too_large || gone.is_empty() && step.found_busy && self.tries < MOST_TRIES {
            (self.tries, self.not_before) = (self.tries + 1, cx.now + BUSY_WAIT);
            return step.items.into_iter().rev().for_each(|item| self.waiting.push_front(item));
        }
        (self.tries, self.refusals) = (0, if gone.is_empty() { self.refusals + 1 } else { 0 });
        if self.refusals == MOST_REFUSALS && !self.waiting.is_empty() {
            self.ending.get_or_insert("The server refused three in a row".into());
        }
    }

    fn report(&self, cx: &mut Context) {
        // A step that failed may have worked at its next try, so only the whole counts for a script.
        cx.out.failure = None;
        let (verb, all) = (self.aim.verbs()[2], counted(self.total));
        match &self.ending {
            // Looting is too common to be worth a line.
            _ if self.done == self.total && self.aim == Aim::Take => {}
            _ if self.done == self.total => {
                cx.out.report(ChatKind::System, format!("You {verb} {all}."))
            }
            ending => {
                let why = ending.as_deref().unwrap_or("The server refused the rest");
                cx.out
                    .report(ChatKind::Error, format!("You {verb} {} of {all}. {why}.", self.done));
            }
        }
    }
}

impl Step {
    fn is_answered(&self, aim: Aim, with: &Handlers<'_>, cx: &Context) -> bool {
        match aim {
            Aim::Sell(_) => !cx.requests.awaits_use_done(),
            Aim::Salvage(_) => {
                let are_gone = !self.items.iter().any(|&item| cx.world.is_carried(item));
                self.has_salvaged && are_gone || cx.now - self.since > SALVAGE_LIMIT
            }
            _ => !cx.requests.is_moving(self.items[0]) && !with.activity.is_using(),
        }
    }
}
