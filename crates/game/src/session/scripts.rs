//! What scripts can ask beyond a plain command: to be told of its end, and for raw appraisals.

use portalspace_base::Guid;

use super::Session;
use crate::{Command, Failure, FailureReason, Options, Panel};

impl Session {
    pub(crate) fn attempt(
        &mut self,
        now: f64,
        command: Command,
        options: &Options,
    ) -> Result<(), Failure> {
        // A step that is due would find the player idle, and end the attempt before its command.
        self.advance(now, options);
        if self.attempt.is_pending() || self.is_busy() || !self.cx.arrival.is_done() {
            return Err(FailureReason::Busy.into());
        }
        self.attempt.begin(&mut self.cx);
        self.handle_command(now, command, options);
        self.end_attempt_if_idle();
        Ok(())
    }

    pub(crate) fn appraise(&mut self, guid: Guid) {
        self.appraisals.want_for_script(guid);
    }

    pub(crate) fn open(&mut self, panel: Panel) {
        self.cx.panels.open(panel);
    }

    pub(super) fn end_attempt_if_idle(&mut self) {
        if self.attempt.is_pending() && !self.is_busy() {
            self.attempt.end(&mut self.cx);
        }
    }

    /// A portal or a spell that teleports has worked. Anything else has been cut short.
    pub(super) fn end_attempt_at_teleport(&mut self) {
        if !self.activity.is_busy() {
            self.cx.out.fail(FailureReason::Interrupted);
        }
        self.attempt.end(&mut self.cx);
    }

    /// A fight does not count, since it need never end.
    fn is_busy(&self) -> bool {
        self.activity.is_busy()
            || self.inventory.is_busy()
            || self.is_moving_many()
            || self.cx.requests.awaits_use_done()
            || self.cx.requests.is_moving_anything()
            || self.cx.questions.has_own()
    }
}
