//! Saying why the server has refused to move an item. ACE gives its reason in a message of its own,
//! just before the refusal or just after, or not at all.

use portalspace_base::Guid;
use portalspace_protocol::message::{GameEvent, Severity, WeenieError};

use crate::{context::Context, names::capitalised};

/// The seconds within which a reason belongs to a refusal.
const REASON_GAP: f64 = 0.1;

#[derive(Default)]
pub(super) struct Refusals {
    /// What to say of a refusal if the server gives no reason, and when it came.
    unexplained: Option<(String, f64)>,
    /// The server's last complaint, and when it came.
    reason: Option<(String, f64)>,
}

impl Refusals {
    /// `refused` is the item whose move the event refuses, or the player for a deal with a vendor.
    pub(super) fn handle_event(&mut self, event: &GameEvent, refused: Option<Guid>, cx: &Context) {
        let (error, detail) = match *event {
            GameEvent::CommunicationTransientString { ref text } => {
                return self.reason = Some((text.clone(), cx.now));
            }
            GameEvent::WeenieErrorWithString { error, ref text } => (error, &**text),
            GameEvent::InventoryServerSaveFailed { error, .. }
            | GameEvent::TradeFailure { error, .. }
            | GameEvent::WeenieError { error }
            | GameEvent::UseDone { error } => (error, ""),
            _ => return,
        };
        if error.severity() == Severity::Error {
            self.reason = Some((error.text(detail), cx.now));
        }
        if let Some(item) = refused
            && (error.severity() != Severity::Silent || error == WeenieError::NONE)
        {
            let words = match cx.world.get(item).filter(|_| item != cx.world.player) {
                Some(object) => format!("{} cannot go there", capitalised(object.the_name())),
                None => "The deal fell through".into(),
            };
            self.unexplained = Some((words, cx.now));
        }
    }

    pub(super) fn awaits_reason(&self) -> bool {
        self.unexplained.is_some()
    }

    pub(super) fn update(&mut self, cx: &mut Context) {
        if let Some((words, at)) = self.unexplained.take_if(|(_, at)| cx.now - *at > REASON_GAP) {
            let reason = self.reason.take().filter(|(_, given)| at - given < REASON_GAP);
            cx.out.refuse(reason.map_or(words, |(reason, _)| reason));
        }
    }
}
