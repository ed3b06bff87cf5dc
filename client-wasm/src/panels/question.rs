//! The dialog for a yes-or-no question. It takes no focus, since one can come in the middle of a fight.

use portalspace_game::{Command, Session};

use super::Shown;
use crate::dom::by_id;

#[derive(Default)]
pub(super) struct QuestionPanel {
    shown: Shown<Option<u32>>,
}

impl QuestionPanel {
    pub(super) fn refresh(&mut self, session: &Session) {
        if self.shown.changed(session.question().map(|question| question.id)).is_none() {
            return;
        }
        by_id("question").show(session.question().is_some());
        let Some(question) = session.question() else { return };
        by_id("question-title").text(question.title);
        by_id("question-text").text(&question.text);
        by_id("question-yes").sends(&Command::Answer(question.id, true));
        by_id("question-no").sends(&Command::Answer(question.id, false));
    }
}
