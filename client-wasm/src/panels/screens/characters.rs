//! The character list: entering, deleting, restoring, and making a character in one step.

use std::cell::Cell;

use portalspace_base::Guid;
use portalspace_game::{CharacterSummary, Command, CreationCommand, Game};
use web_sys::Event;

use crate::{
    app,
    dom::by_id,
    panels::{Shown, guid_at},
    script,
};

thread_local! {
    /// The character whose Delete has been pressed, and awaits a yes.
    static DOUBTED: Cell<Option<Guid>> = const { Cell::new(None) };
}

#[derive(Default)]
pub(super) struct CharacterList {
    shown: Shown<Vec<CharacterSummary>>,
}

pub(super) fn install() {
    by_id("design").sends(&Command::Creation(CreationCommand::Begin));
    by_id("create-form").on("submit", |event: &Event| {
        event.prevent_default();
        if let Ok(sex) = script::from_js(by_id("new-sex").field().value().into()) {
            app::command(Command::CreateCharacter { name: by_id("new-name").field().value(), sex });
        }
    });
    // Any other click is a no, or else the yes itself.
    by_id("characters").on("click", |event: &Event| DOUBTED.set(guid_at(event, "delete")));
    by_id("leave").on("click", |_: &Event| app::command(Command::Disconnect));
}

impl CharacterList {
    pub(super) fn refresh(&mut self, game: &Game) {
        by_id("server-name").text(game.server_name());
        by_id("characters-error").text(game.refusal().unwrap_or_default());
        let doubted = game.characters().iter().find(|it| Some(it.guid) == DOUBTED.get());
        by_id("delete-question").show(doubted.is_some());
        if let Some(CharacterSummary { guid, name, .. }) = doubted {
            by_id("delete-words")
                .text(&format!("Delete {name}? It can be restored only for a short time."));
            by_id("delete-yes").sends(&Command::Delete(*guid));
        }

        let Some(characters) = self.shown.changed(game.characters().to_vec()) else { return };
        by_id("no-characters").show(characters.is_empty());
        by_id("new-name").field().set_value("");
        let list = by_id("character-list");
        list.clear();
        for CharacterSummary { guid, name, deletion_seconds } in characters {
            let row = list.add("div");
            let (enter, amend) = (row.add_button(name), row.add_button(""));
            let verb = if *deletion_seconds == 0 {
                enter.sends(&Command::Enter(*guid));
                amend.attribute("data-delete", &guid.0.to_string());
                "Delete"
            } else {
                enter.attribute("disabled", "").add_text(" (deleted)");
                amend.class("restore", true).sends(&Command::Restore(*guid));
                "Restore"
            };
            amend.text(verb).attribute("aria-label", &format!("{verb} {name}"));
        }
    }
}
