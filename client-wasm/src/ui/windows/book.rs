//! A book, letter or sign.

use leptos::prelude::*;
use portalspace_game::{BookCommand, BookView, Command, Panel, Session};

use crate::ui::{
    poll::watch,
    widgets::{field, sends},
    window::Window,
};

pub(super) const WINDOW: Window = Window::new("book", "Book", Panel::Book, view)
    .size(24.0, 23.4)
    .resizable_from(21.0, 12.0)
    .titled_by(|session| Some(session.book()?.title));

fn view() -> AnyView {
    let book = watch(Session::book);
    let page = Memo::new(move |_| {
        let Some(book) = book.get() else { return Default::default() };
        let missing = if book.page_count == 0 { "There are no pages." } else { "…" };
        ((book.guid, book.page), book.text.unwrap_or(missing.into()))
    });
    let can_write = move || book.read().as_ref().is_some_and(|book| book.can_write);
    let max_length = move || book.read().as_ref().map_or(0, |book| book.max_length);
    let write = |text| Command::Book(BookCommand::Write(text));
    // Each page is an element of its own, so that it opens at its top.
    let reading = |(_, text): (_, String)| {
        view! {
            <div
                id="book-page"
                class="paper scroll selectable growing"
                tabindex="0"
                role="document"
            >
                {text}
            </div>
        }
    };
    view! {
        <div class="column growing" hidden=can_write>
            <For each=move || [page.get()] key=Clone::clone children=reading />
        </div>
        <div class="column growing" hidden=move || !can_write()>
            {field::writing("book-writing", "Page", page, max_length, write)}
        </div>
        {move || book.get().map(controls)}
    }
    .into_any()
}

fn controls(book: BookView) -> impl IntoView {
    let BookView { page, page_count, author, can_write, can_add, .. } = book;
    let is_one_fixed_page = page_count <= 1 && !can_write && !can_add;
    let turn = |id, label, sign, to: Option<usize>| {
        let turn = sends(Command::Book(BookCommand::TurnTo(to.unwrap_or(page))));
        view! {
            <button id=id aria-label=label aria-disabled=to.is_none().to_string() on:click=turn>
                {sign}
            </button>
        }
    };
    view! {
        <p id="book-author" class="hint" hidden=author.is_empty()>
            "Written by "
            {author.clone()}
        </p>
        <div id="book-controls" class="footer" hidden=is_one_fixed_page>
            {turn("book-back", "Previous page", "‹", page.checked_sub(1))}
            <span id="book-number" role="status">
                {format!("{} of {page_count}", (page + 1).min(page_count))}
            </span>
            {turn(
                "book-next",
                "Next page",
                "›",
                Some(page + 1).filter(|&next| next < page_count),
            )}
            <span class="growing"></span>
            <button
                id="book-tear"
                hidden=!can_write
                on:click=sends(Command::Book(BookCommand::TearOut))
            >
                "Tear out"
            </button>
            <button
                id="book-add"
                hidden=!can_add
                on:click=sends(Command::Book(BookCommand::AddPage))
            >
                "Add page"
            </button>
        </div>
    }
}
