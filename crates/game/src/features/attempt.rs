//! The one command whose end a script awaits. It has ended when the player is idle again, and it has
//! failed if a feature or the server has said so in the meantime.

use portalspace_protocol::message::{GameEvent, Severity, WeenieError};

use crate::{Event, Failure, FailureReason, context::Context};

#[derive(Default)]
pub(crate) struct Attempt {
    is_pending: bool,
    /// ACE gives many reasons only as a line in the middle of the screen, with no code.
    remark: Option<String>,
}

impl Attempt {
    pub(crate) fn is_pending(&self) -> bool {
        self.is_pending
    }

    pub(crate) fn begin(&mut self, cx: &mut Context) {
        (self.is_pending, self.remark, cx.out.failure) = (true, None, None);
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        let (error, detail) = match *event {
            _ if !self.is_pending => return,
            GameEvent::CommunicationTransientString { ref text } => {
                return self.remark = Some(text.clone());
            }
            GameEvent::WeenieErrorWithString { error, ref text } => (error, &**text),
            GameEvent::UseDone { error } | GameEvent::WeenieError { error } => (error, ""),
            _ => return,
        };
        let reason = match error {
            WeenieError::FIZZLED => FailureReason::Fizzled,
            WeenieError::NOT_ENOUGH_MANA => FailureReason::NoMana,
            WeenieError::NO_COMPONENTS => FailureReason::NoComponents,
            WeenieError::TOO_BUSY | WeenieError::OTHER_BUSY => FailureReason::Busy,
            _ if error.severity() == Severity::Error => FailureReason::Refused,
            _ => return,
        };
        cx.out.fail(Failure { reason, message: error.text(detail) });
    }

    pub(crate) fn end(&mut self, cx: &mut Context) {
        if !std::mem::take(&mut self.is_pending) {
            return;
        }
        let outcome = match (cx.out.failure.take(), self.remark.take()) {
            (None, _) => Ok(()),
            (Some(Failure { reason: reason @ FailureReason::Refused, .. }), Some(message)) => {
                Err(Failure { reason, message })
            }
            (Some(failure), _) => Err(failure),
        };
        cx.out.events.push_back(Event::Attempted(outcome));
    }
}
