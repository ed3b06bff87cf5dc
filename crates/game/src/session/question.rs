//! Yes-or-no questions: the server's, and our own before something that cannot be undone.

use portalspace_protocol::message::{Action, Confirmation, GameEvent};
use serde::Serialize;

use super::Session;

/// ACE asks at most one of each kind at a time.
const MAX_WAITING: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    /// What [`Command::Answer`](crate::Command::Answer) names it by.
    pub id: u32,
    pub title: &'static str,
    pub text: String,
    #[serde(skip)]
    asker: Asker,
}

#[derive(Clone, Debug, PartialEq)]
enum Asker {
    Server {
        about: Confirmation,
        context: u32,
    },
    /// Sends this on a yes.
    Client(Action),
}

#[derive(Default)]
pub(super) struct Questions {
    waiting: Vec<Question>,
    asked: u32,
}

impl Session {
    /// The oldest that has no answer yet.
    pub fn question(&self) -> Option<&Question> {
        self.questions.waiting.first()
    }

    pub(super) fn answer(&mut self, id: u32, yes: bool) {
        let Some(at) = self.questions.waiting.iter().position(|question| question.id == id) else {
            return self.out.toast("That question has lapsed");
        };
        match self.questions.waiting.remove(at).asker {
            Asker::Server { about, context } => {
                self.out.act(Action::ConfirmationResponse { about, context, accepted: yes });
            }
            Asker::Client(action) if yes => self.out.act(action),
            Asker::Client(_) => {}
        }
    }

    /// Sends `action` if the player says yes. It replaces any earlier question of ours.
    pub(super) fn confirm(&mut self, text: String, action: Action) {
        self.questions.waiting.retain(|question| !matches!(question.asker, Asker::Client(_)));
        self.put_question("Are you sure?", text, Asker::Client(action));
    }

    pub(super) fn hear_questions(&mut self, event: &GameEvent) {
        match *event {
            GameEvent::CharacterConfirmationRequest { about, context, ref text } => {
                let text = text.trim();
                // For the first two, the text is only a name.
                let (title, text) = match about {
                    Confirmation::SWEAR_ALLEGIANCE => {
                        ("Allegiance", format!("{text} wants to swear allegiance to you. Accept?"))
                    }
                    Confirmation::FELLOWSHIP => {
                        ("Fellowship", format!("{text} invites you to a fellowship. Join it?"))
                    }
                    Confirmation::ALTER_SKILL => ("Change a skill", format!("{text}\nGo on?")),
                    Confirmation::ALTER_ATTRIBUTE => {
                        ("Change attributes", format!("{text}\nGo on?"))
                    }
                    Confirmation::CRAFT => ("Crafting", format!("{text}\nGo on?")),
                    Confirmation::AUGMENTATION => ("Augmentation", format!("{text}\nGo on?")),
                    _ => ("A question", text.to_owned()),
                };
                self.put_question(title, text, Asker::Server { about, context });
            }
            GameEvent::CharacterConfirmationDone { about, context } => {
                let (waiting, asker) =
                    (&mut self.questions.waiting, Asker::Server { about, context });
                let Some(at) = waiting.iter().position(|it| it.asker == asker) else { return };
                waiting.remove(at);
                // ACE drops a lapsed invitation itself. Any other question blocks its kind until
                // the client has said no.
                if !matches!(about, Confirmation::SWEAR_ALLEGIANCE | Confirmation::FELLOWSHIP) {
                    self.out.act(Action::ConfirmationResponse { about, context, accepted: false });
                }
            }
            _ => {}
        }
    }

    fn put_question(&mut self, title: &'static str, text: String, asker: Asker) {
        let Questions { waiting, asked } = &mut self.questions;
        if waiting.len() < MAX_WAITING {
            *asked = asked.wrapping_add(1);
            waiting.push(Question { id: *asked, title, text, asker });
        }
    }
}
