//! Reading a book, letter or sign, and writing in one that the player carries.

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, GameEvent, Page};
use serde::{Deserialize, Serialize};

use super::Session;
use crate::Panel;

/// Something to do with the open book.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reading {
    /// Pages count from 0.
    TurnTo(usize),
    /// Replaces the text of the open page.
    Write(String),
    AddPage,
    /// Removes the open page, once the player has confirmed it.
    TearOut,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenBook {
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

pub(super) struct Book {
    guid: Guid,
    title: String,
    /// What is being read: the book, or for one that hangs on a house's hook, that hook.
    source: Guid,
    pages: Vec<Page>,
    open_at: usize,
    max_pages: usize,
    max_length: usize,
}

impl Session {
    pub fn book(&self) -> Option<OpenBook> {
        let book = self.book.as_ref().filter(|_| self.is_open(Panel::Book))?;
        let page = book.pages.get(book.open_at);
        let carried = self.is_carried(book.guid);
        let is_ours = |page: &Page| page.anyone_may_edit || page.author == self.player();
        Some(OpenBook {
            guid: book.guid,
            title: book.title.clone(),
            page: book.open_at,
            page_count: book.pages.len(),
            text: page.and_then(|page| page.text.clone()),
            author: page.map(|page| page.author_name.clone()).unwrap_or_default(),
            max_length: book.max_length,
            can_write: carried && page.is_some_and(|page| page.text.is_some() && is_ours(page)),
            can_add: carried && book.pages.len() < book.max_pages,
        })
    }

    pub(super) fn read(&mut self, reading: Reading) {
        let Some(open) = self.book() else { return self.out.toast("No book is open") };
        let (book, page) = (open.guid, open.page as i32);
        match reading {
            Reading::TurnTo(page) if page < open.page_count => self.turn_to_page(page),
            Reading::TurnTo(_) => self.out.toast("There is no such page"),
            Reading::AddPage if open.can_add => self.out.act(Action::BookAddPage { book }),
            Reading::AddPage => self.out.toast("You cannot add a page to this"),
            _ if !open.can_write => self.out.toast("You cannot change this page"),
            Reading::Write(text) if text.chars().count() > open.max_length => {
                self.out.toast(format!("A page holds {} characters", open.max_length));
            }
            Reading::Write(text) => self.out.act(Action::BookModifyPage { book, page, text }),
            Reading::TearOut => self.send(Action::BookDeletePage { book, page }),
        }
    }

    pub(super) fn hear_book(&mut self, event: &GameEvent) {
        if let GameEvent::BookDataResponse(data) = event {
            // ACE answers for a hook with the id of its book, which it has never described.
            let source = self.world.get(data.book).or(self.selection());
            self.book = Some(Book {
                guid: data.book,
                title: source.map_or("Book", |it| it.name()).to_owned(),
                source: source.map_or(self.player(), |it| it.guid()),
                pages: data.pages.clone(),
                open_at: 0,
                max_pages: data.max_pages.try_into().unwrap_or(0),
                max_length: data.max_page_length.try_into().unwrap_or(0),
            });
            self.open(Panel::Book);
            return self.turn_to_page(0);
        }
        let Some(open) = &mut self.book else { return };
        match *event {
            GameEvent::BookPageDataResponse { book, index, ref page } if book == open.guid => {
                open.pages.get_mut(index as usize).into_iter().for_each(|old| old.clone_from(page));
            }
            // ACE reports success whatever came of it, so the page is read back.
            GameEvent::BookModifyPageResponse { book, page, .. } if book == open.guid => {
                self.out.act(Action::BookPageData { book, page });
            }
            GameEvent::BookAddPageResponse { book, success: true, .. } if book == open.guid => {
                let last = open.pages.len();
                open.pages.push(Page::default());
                self.turn_to_page(last);
            }
            GameEvent::BookDeletePageResponse { book, page, success: true }
                if book == open.guid && (page as usize) < open.pages.len() =>
            {
                open.pages.remove(page as usize);
                let nearest = open.open_at.min(open.pages.len().saturating_sub(1));
                self.turn_to_page(nearest);
            }
            GameEvent::BookAddPageResponse { success: false, .. }
            | GameEvent::BookDeletePageResponse { success: false, .. } => {
                self.out.toast("The book could not be changed");
            }
            _ => {}
        }
    }

    pub(super) fn tend_book(&mut self) {
        let readable =
            |book: &Book| self.is_open(Panel::Book) && self.world.get(book.source).is_some();
        if self.book.as_ref().is_some_and(|book| !readable(book)) {
            self.book = None;
            self.close(Panel::Book);
        }
    }

    fn turn_to_page(&mut self, page: usize) {
        let Some(book) = &mut self.book else { return };
        book.open_at = page;
        if book.pages.get(page).is_some_and(|page| page.text.is_none()) {
            self.out.act(Action::BookPageData { book: book.guid, page: page as i32 });
        }
    }
}
