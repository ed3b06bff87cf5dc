//! Marking many items, and moving, selling, giving, dropping or salvaging them all.

mod job;
mod plan;

use std::collections::BTreeSet;

use portalspace_base::Guid;
use portalspace_protocol::message::GameEvent;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::{job::Job, plan::Plan};
use super::{Refusal, activity::Activity, inventory::Inventory, trade::Trade, vendor::Vendor};
use crate::{Destination, Panel, context::Context};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Bulk")]
pub enum BulkCommand {
    /// Marks items of the packs or of the open container.
    Mark(Vec<Guid>),
    Unmark(Guid),
    UnmarkAll,
    /// Sends the marked items there, after one question unless they stay with the player.
    Move(Destination),
    Stop,
}

/// The features that items go through.
pub(crate) struct Handlers<'a> {
    pub(crate) inventory: &'a mut Inventory,
    pub(crate) activity: &'a mut Activity,
    pub(crate) trade: &'a mut Trade,
    pub(crate) vendor: &'a Vendor,
}

#[derive(Default)]
pub(crate) struct Bulk {
    marked: BTreeSet<Guid>,
    /// The revision of the game at which the marks were last checked.
    checked: u32,
    /// What the question on show is about. It is fixed, so that what was said is what goes.
    proposed: Option<Plan>,
    job: Option<Job>,
}

impl Bulk {
    pub(crate) fn marked(&self) -> &BTreeSet<Guid> {
        &self.marked
    }

    pub(crate) fn status(&self) -> Option<&str> {
        self.job.as_ref().map(Job::status)
    }

    pub(crate) fn handle_command(
        &mut self,
        command: BulkCommand,
        with: &Handlers<'_>,
        cx: &mut Context,
    ) -> Result<(), Refusal> {
        match command {
            BulkCommand::Mark(items) => {
                for item in items.into_iter().filter(|&it| with.inventory.is_at_hand(it, &cx.world))
                {
                    self.marked.insert(item);
                }
            }
            BulkCommand::Unmark(item) => _ = self.marked.remove(&item),
            BulkCommand::UnmarkAll => self.marked.clear(),
            BulkCommand::Stop => _ = self.stop(),
            BulkCommand::Move(to) => {
                self.refuse_if_busy()?;
                let plan = Plan::new(self.marked.iter().copied(), to, with, cx)?;
                match plan.question(with.vendor, cx) {
                    Some(question) => {
                        cx.questions.confirm_bulk(question);
                        self.proposed = Some(plan);
                    }
                    None => self.job = Some(Job::new(plan)),
                }
            }
        }
        Ok(())
    }

    /// Empties the open container, or the pack in it that is on show, into the player's packs.
    pub(crate) fn take_all(&mut self, inventory: &Inventory, cx: &Context) -> Result<(), Refusal> {
        self.refuse_if_busy()?;
        let container = inventory.shown_container(&cx.world).ok_or("Nothing is open")?;
        let rows = [false, true].map(|of_packs| cx.world.row(container, of_packs));
        let items: Vec<_> = rows.iter().flatten().map(|it| it.guid).collect();
        self.job = (!items.is_empty()).then(|| Job::new(Plan::taking(items)));
        Ok(())
    }

    pub(crate) fn answer(&mut self, yes: bool) {
        if let Some(plan) = self.proposed.take().filter(|_| yes && self.job.is_none()) {
            self.job = Some(Job::new(plan));
        }
    }

    /// Sends no more, and gives whether there was anything to stop.
    pub(crate) fn stop(&mut self) -> bool {
        self.job.as_mut().is_some_and(Job::stop)
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent) {
        if let Some(job) = &mut self.job {
            job.handle_event(event);
        }
    }

    pub(crate) fn update(&mut self, mut with: Handlers<'_>, cx: &mut Context) {
        if let Some(job) = &mut self.job {
            let is_over = job.update(&mut self.marked, &mut with, cx);
            self.job.take_if(|_| is_over);
        }
        // A mark that cannot be seen would send its item along with the next lot by surprise.
        if std::mem::replace(&mut self.checked, cx.revision) != cx.revision {
            let shows_packs = cx.panels.is_open(Panel::Inventory);
            self.marked.retain(|&item| match cx.world.is_carried(item) {
                true => shows_packs,
                false => with.inventory.is_at_hand(item, &cx.world),
            });
        }
    }

    fn refuse_if_busy(&self) -> Result<(), Refusal> {
        self.job.as_ref().map_or(Ok(()), |_| Err("Wait for the last lot, or stop it".into()))
    }
}
