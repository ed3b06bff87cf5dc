//! Sends what is harmless, and asks first about what is not.

use portalspace_protocol::message::{Action, ClientMessage};

use super::{Session, interaction::Request, irreversible};
use crate::Question;

impl Session {
    pub fn question(&self) -> Option<&Question> {
        self.questions.current()
    }

    /// The oldest of the server's pop-ups that the player has not closed.
    pub fn popup(&self) -> Option<&str> {
        self.popups.first().map(String::as_str)
    }

    pub(super) fn answer(&mut self, id: u32, yes: bool) {
        let Some(ClientMessage::Action { action, .. }) =
            self.questions.answer(id, yes, &mut self.out)
        else {
            return;
        };
        match action {
            Action::Use { object } => self.request(Request::Use(object)),
            Action::UseWithTarget { object: tool, target } => {
                self.request(Request::UseOn { tool, target })
            }
            Action::RemoveSpell { spell } => self.forget_spell(spell),
            action => self.out.act(action),
        }
    }

    /// Whether `action` cannot be undone, in which case the player is now being asked.
    pub(super) fn asks_first(&mut self, action: &Action) -> bool {
        let Some(text) = irreversible::question(action, &self.world, &self.character) else {
            return false;
        };
        self.confirm(text, action.clone());
        true
    }

    pub(super) fn send(&mut self, action: Action) {
        if !self.asks_first(&action) {
            self.out.act(action);
        }
    }

    pub(super) fn confirm(&mut self, text: String, action: Action) {
        self.questions.confirm(text, ClientMessage::Action { sequence: 0, action });
    }
}
