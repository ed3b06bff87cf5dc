//! Yes-or-no questions put to a player.

use portalspace_base::Guid;
use portalspace_protocol::message::{Confirmation, GameEvent};

use super::World;

/// How long a player has to answer, in seconds.
const PATIENCE: f64 = 30.0;

/// What follows a yes or a no.
type Sequel = Box<dyn FnOnce(&mut World, bool) -> Option<()> + Send>;

pub(super) struct Question {
    context: u32,
    then: Sequel,
}

impl World {
    /// `None` if a question of that kind is still open.
    pub(in crate::world) fn ask(
        &mut self,
        who: Guid,
        about: Confirmation,
        text: String,
        then: impl FnOnce(&mut Self, bool) -> Option<()> + Send + 'static,
    ) -> Option<()> {
        let society = &mut self.society;
        if society.questions.contains_key(&(who, about.0)) {
            return None;
        }
        society.questions_asked = society.questions_asked.wrapping_add(1);
        let context = society.questions_asked;
        society.questions.insert((who, about.0), Question { context, then: Box::new(then) });
        self.event(who, GameEvent::CharacterConfirmationRequest { about, context, text });
        self.after(PATIENCE, move |world| world.give_up_asking(who, about, context));
        Some(())
    }

    pub(super) fn take_answer(
        &mut self,
        who: Guid,
        about: Confirmation,
        context: u32,
        yes: bool,
    ) -> Option<()> {
        self.open_question(who, about, context)?;
        (self.society.questions.remove(&(who, about.0))?.then)(self, yes)
    }

    /// As in ACE, only an invitation is dropped. Any other question stays open until the client answers.
    fn give_up_asking(&mut self, who: Guid, about: Confirmation, context: u32) -> Option<()> {
        self.open_question(who, about, context)?;
        self.event(who, GameEvent::CharacterConfirmationDone { about, context });
        match about {
            Confirmation::FELLOWSHIP | Confirmation::SWEAR_ALLEGIANCE => {
                self.take_answer(who, about, context, false)
            }
            _ => self.notice(who, "The question has lapsed.".into()),
        }
    }

    fn open_question(&self, who: Guid, about: Confirmation, context: u32) -> Option<&Question> {
        self.society.questions.get(&(who, about.0)).filter(|question| question.context == context)
    }
}
