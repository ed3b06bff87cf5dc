//! The window for a book, letter or sign.

use portalspace_game::{BookCommand, BookView, Command, Panel, Session};
use web_sys::Event;

use super::{Shown, window};
use crate::{app, dom::by_id};

#[derive(Default)]
pub(super) struct BookPanel {
    shown: Shown<Option<BookView>>,
}

pub(super) fn install() {
    window::add(Panel::Book, "Book", include_str!("book.html"));
    by_id("book-writing").on("change", |_: &Event| {
        app::command(Command::Book(BookCommand::Write(by_id("book-writing").field().value())));
    });
}

impl BookPanel {
    pub(super) fn refresh(&mut self, session: &Session) {
        let Some(Some(book)) = self.shown.changed(session.book()) else { return };
        by_id("book-title").text(&book.title);
        let missing = if book.page_count == 0 { "There are no pages." } else { "…" };
        let text = book.text.as_deref().unwrap_or(missing);
        by_id("book-page").show(!book.can_write).text(text).0.set_scroll_top(0);
        let writing = by_id("book-writing");
        writing.show(book.can_write).attribute("maxlength", &book.max_length.to_string());
        writing.field().set_value(text);
        by_id("book-author")
            .show(!book.author.is_empty())
            .text(&format!("Written by {}", book.author));

        let (before, after) =
            (book.page.checked_sub(1), Some(book.page + 1).filter(|&it| it < book.page_count));
        for (id, page) in [("book-back", before), ("book-next", after)] {
            let button = by_id(id);
            button.sends(&Command::Book(BookCommand::TurnTo(page.unwrap_or(book.page))));
            button.field().set_disabled(page.is_none());
        }
        let number = (book.page + 1).min(book.page_count);
        by_id("book-number").text(&format!("{number} of {}", book.page_count));
        by_id("book-tear").show(book.can_write);
        by_id("book-add").show(book.can_add);
        by_id("book-controls").show(book.page_count > 1 || book.can_write || book.can_add);
    }
}
