//! Yes-or-no questions: the server's, and our own before something that cannot be undone.
//!
//! Our own hold back the very message that would do the harm, so a key, a drag, a menu and a script
//! all meet the same question.

use portalspace_protocol::message::{Action, ClientMessage, Confirmation, GameEvent};
use serde::Serialize;
use ts_rs::TS;

use crate::{FailureReason, event::Outbox};

/// ACE asks at most one of each kind at a time.
const MAX_WAITING: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Question {
    /// What an answer names it by.
    pub id: u32,
    pub title: &'static str,
    pub text: String,
    /// It has been on show for so long that a click on Yes cannot be the rest of the double-click
    /// that raised it.
    pub ready: bool,
    #[serde(skip)]
    asker: Asker,
}

impl Question {
    /// Seconds for which a new question is not `ready`. It is longer than the usual double-click.
    pub const READING_TIME: f64 = 0.6;
}

#[derive(Clone, Debug, PartialEq)]
enum Asker {
    Server {
        about: Confirmation,
        context: u32,
    },
    /// The message is sent on a yes.
    Client(ClientMessage),
    /// The marked items go on a yes.
    Bulk,
}

#[derive(Default)]
pub(crate) struct Questions {
    /// The first is on show.
    waiting: Vec<Question>,
    asked: u32,
    /// The question that was on show at the last update, and since when.
    shown: Option<(u32, f64)>,
}

impl Questions {
    pub(crate) fn current(&self) -> Option<&Question> {
        self.waiting.first()
    }

    /// Holds `message` back until the player says yes. It goes before the server's questions, since
    /// the player has just asked for it, and replaces any other of ours.
    pub(crate) fn confirm(&mut self, text: String, message: ClientMessage) {
        let asker = Asker::Client(message);
        if self.current().is_none_or(|question| question.asker != asker) {
            self.withdraw_own();
            let question = self.pose("Are you sure?", text, asker);
            self.waiting.insert(0, question);
        }
    }

    pub(crate) fn confirm_bulk(&mut self, text: String) {
        self.withdraw_own();
        let question = self.pose("Are you sure?", text, Asker::Bulk);
        self.waiting.insert(0, question);
    }

    pub(crate) fn is_about_bulk(&self, id: u32) -> bool {
        self.waiting.iter().any(|question| question.id == id && question.asker == Asker::Bulk)
    }

    /// Whether something of ours is held back until the player answers.
    pub(crate) fn has_own(&self) -> bool {
        self.waiting.iter().any(|question| !matches!(question.asker, Asker::Server { .. }))
    }

    /// Drops our own question, whose answer would come too late to mean what it did.
    pub(crate) fn withdraw_own(&mut self) {
        self.waiting.retain(|question| matches!(question.asker, Asker::Server { .. }));
    }

    /// Gives the message that was held back, if the player has said yes to it.
    pub(crate) fn answer(&mut self, id: u32, yes: bool, out: &mut Outbox) -> Option<ClientMessage> {
        let Some(at) = self.waiting.iter().position(|question| question.id == id) else {
            out.refuse("That question has lapsed");
            return None;
        };
        let asker = self.waiting.remove(at).asker;
        if !yes && !matches!(asker, Asker::Server { .. }) {
            out.fail(FailureReason::Declined);
        }
        match asker {
            Asker::Server { about, context } => {
                out.act(Action::ConfirmationResponse { about, context, accepted: yes });
                None
            }
            Asker::Client(message) => yes.then_some(message),
            Asker::Bulk => None,
        }
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, out: &mut Outbox) {
        match *event {
            GameEvent::CharacterConfirmationRequest { about, context, ref text }
                if self.waiting.len() < MAX_WAITING =>
            {
                let (title, text) = in_words(about, text.trim());
                let question = self.pose(title, text, Asker::Server { about, context });
                self.waiting.push(question);
            }
            GameEvent::CharacterConfirmationDone { about, context } => {
                let asker = Asker::Server { about, context };
                let Some(at) = self.waiting.iter().position(|it| it.asker == asker) else { return };
                self.waiting.remove(at);
                // ACE drops a lapsed invitation itself. Any other question blocks its kind until
                // the client has said no.
                if !matches!(about, Confirmation::SWEAR_ALLEGIANCE | Confirmation::FELLOWSHIP) {
                    out.act(Action::ConfirmationResponse { about, context, accepted: false });
                }
            }
            _ => {}
        }
    }

    pub(crate) fn update(&mut self, now: f64) {
        let Some((first, others)) = self.waiting.split_first_mut() else { return };
        let since = self.shown.filter(|&(id, _)| id == first.id).map_or(now, |(_, since)| since);
        self.shown = Some((first.id, since));
        first.ready = now - since >= Question::READING_TIME;
        for question in others {
            question.ready = false;
        }
    }

    fn pose(&mut self, title: &'static str, text: String, asker: Asker) -> Question {
        self.asked = self.asked.wrapping_add(1);
        Question { id: self.asked, title, text, ready: false, asker }
    }
}

/// The title and the question. For an oath and an invitation, the server's `text` is only a name.
fn in_words(about: Confirmation, text: &str) -> (&'static str, String) {
    match about {
        Confirmation::SWEAR_ALLEGIANCE => {
            ("Allegiance", format!("{text} wants to swear allegiance to you. Accept?"))
        }
        Confirmation::FELLOWSHIP => {
            ("Fellowship", format!("{text} invites you to a fellowship. Join it?"))
        }
        Confirmation::ALTER_SKILL => ("Change a skill", format!("{text}\nGo on?")),
        Confirmation::ALTER_ATTRIBUTE => ("Change attributes", format!("{text}\nGo on?")),
        Confirmation::CRAFT => ("Crafting", format!("{text}\nGo on?")),
        Confirmation::AUGMENTATION => ("Augmentation", format!("{text}\nGo on?")),
        _ => ("A question", text.to_owned()),
    }
}
