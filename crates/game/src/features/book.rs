//! Reading a book, letter or sign, and writing in one that the player carries.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent, Page};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Panel, context::Context};

/// Something to do with the open book.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Reading")]
pub enum BookCommand {
    /// Pages count from 0.
    TurnTo(usize),
    /// Replaces the text of the open page.
    Write(String),
    AddPage,
    /// Removes the open page, once the player has confirmed it.
    TearOut,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "OpenBook")]
pub struct BookView {
    pub guid: Guid,
    pub title: String,
    /// Counts from 0.
    pub page: usize,
    pub page_count: usize,
    /// `None` until the page has arrived, or if there are no pages.
    pub text: Option<String>,
    pub author: String,
    /// In characters.
    pub max_length: usize,
    pub can_write: bool,
    pub can_add: bool,
}

#[derive(Default)]
pub(crate) struct Book(Option<OpenBook>);

struct OpenBook {
    guid: Guid,
    title: String,
    /// What is being read: the book, or for one that hangs on a house's hook, that hook.
    source: Guid,
    pages: Vec<Page>,
    open_at: usize,
    max_pages: usize,
    max_length: usize,
}

impl Book {
    pub(crate) fn view(&self, cx: &Context) -> Option<BookView> {
        let open = self.0.as_ref()?;
        let (page, carried) = (open.pages.get(open.open_at), cx.world.is_carried(open.guid));
        let is_ours = |page: &Page| page.anyone_may_edit || page.author == cx.world.player;
        Some(BookView {
            guid: open.guid,
            title: open.title.clone(),
            page: open.open_at,
            page_count: open.pages.len(),
            text: page.and_then(|page| page.text.clone()),
            author: page.map(|page| page.author_name.clone()).unwrap_or_default(),
            max_length: open.max_length,
            can_write: carried && page.is_some_and(|page| page.text.is_some() && is_ours(page)),
            can_add: carried && open.pages.len() < open.max_pages,
        })
    }

    pub(crate) fn handle_command(&mut self, command: BookCommand, cx: &mut Context) {
        let Some((view, open)) = self.view(cx).zip(self.0.as_mut()) else {
            return cx.out.refuse("No book is open");
        };
        let (book, page) = (view.guid, view.page as i32);
        match command {
            BookCommand::TurnTo(page) if page < view.page_count => open.turn_to(page, cx),
            BookCommand::TurnTo(_) => cx.out.refuse("There is no such page"),
            BookCommand::AddPage if view.can_add => cx.send(Action::BookAddPage { book }),
            BookCommand::AddPage => cx.out.refuse("You cannot add a page to this"),
            _ if !view.can_write => cx.out.refuse("You cannot change this page"),
            BookCommand::Write(text) if text.chars().count() > view.max_length => {
                cx.out.refuse(format!("A page holds {} characters", view.max_length));
            }
            BookCommand::Write(text) => cx.send(Action::BookModifyPage { book, page, text }),
            BookCommand::TearOut => cx.send(Action::BookDeletePage { book, page }),
        }
    }

    pub(crate) fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        if let GameEvent::BookDataResponse(data) = event {
            // ACE answers for a hook with the id of its book, which it has never described.
            let source = cx.world.get(data.book).or(cx.selected());
            let open = self.0.insert(OpenBook {
                guid: data.book,
                title: source.map_or("Book", |it| it.name()).to_owned(),
                source: source.map_or(cx.world.player, |it| it.guid()),
                pages: data.pages.clone(),
                open_at: 0,
                max_pages: data.max_pages.try_into().unwrap_or(0),
                max_length: data.max_page_length.try_into().unwrap_or(0),
            });
            cx.panels.open(Panel::Book);
            open.turn_to(0, cx);
        } else if let Some(open) = &mut self.0 {
            open.handle_event(event, cx);
        }
    }

    pub(crate) fn update(&mut self, cx: &mut Context) {
        self.0.take_if(|open| {
            !cx.panels.keep_open_if(Panel::Book, cx.world.get(open.source).is_some())
        });
    }
}

impl OpenBook {
    fn handle_event(&mut self, event: &GameEvent, cx: &mut Context) {
        match *event {
            GameEvent::BookPageDataResponse { book, index, ref page } if book == self.guid => {
                if let Some(old) = self.pages.get_mut(index as usize) {
                    old.clone_from(page);
                }
            }
            // ACE reports success whatever came of it, so the page is read back.
            GameEvent::BookModifyPageResponse { book, page, .. } if book == self.guid => {
                cx.send(Action::BookPageData { book, page });
            }
            GameEvent::BookAddPageResponse { book, success: true, .. } if book == self.guid => {
                self.pages.push(Page::default());
                self.turn_to(self.pages.len() - 1, cx);
            }
            GameEvent::BookDeletePageResponse { book, page, success: true }
                if book == self.guid && (page as usize) < self.pages.len() =>
            {
                self.pages.remove(page as usize);
                self.turn_to(self.open_at.min(self.pages.len().saturating_sub(1)), cx);
            }
            GameEvent::BookAddPageResponse { success: false, .. }
            | GameEvent::BookDeletePageResponse { success: false, .. } => {
                cx.out.refuse("The book could not be changed");
            }
            _ => {}
        }
    }

    fn turn_to(&mut self, page: usize, cx: &mut Context) {
        self.open_at = page;
        if self.pages.get(page).is_some_and(|page| page.text.is_none()) {
            cx.send(Action::BookPageData { book: self.guid, page: page as i32 });
        }
    }
}
