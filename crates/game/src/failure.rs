//! Why something that a script asked for was not done.

use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub reason: FailureReason,
    /// In words for the player.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FailureReason {
    /// The client or the server will not do it, and trying again will not help.
    Refused,
    Busy,
    Fizzled,
    NoMana,
    NoComponents,
    /// The player moved, pressed Esc, or left.
    Interrupted,
    /// The player said no to a question.
    Declined,
    Unanswered,
}

impl Failure {
    pub fn outside_world() -> Self {
        Self::refusal("Not in world")
    }

    pub(crate) fn refusal(message: impl Into<String>) -> Self {
        Self { reason: FailureReason::Refused, message: message.into() }
    }
}

impl From<FailureReason> for Failure {
    fn from(reason: FailureReason) -> Self {
        let message = match reason {
            FailureReason::Refused => "That could not be done",
            FailureReason::Busy => "You are busy with something else",
            FailureReason::Fizzled => "The spell fizzled",
            FailureReason::NoMana => "You do not have enough mana",
            FailureReason::NoComponents => "You lack that spell's components",
            FailureReason::Interrupted => "That was broken off",
            FailureReason::Declined => "You said no",
            FailureReason::Unanswered => "The server did not answer",
        };
        Self { reason, message: message.into() }
    }
}
