//! Books, signs and inscriptions.

use portalspace_base::Guid;
use portalspace_protocol::message::{Book, GameEvent, Page, WeenieError};

use super::{World, chat::shorten};
use crate::world_file::{Behaviour, Kind};

/// In characters: as long as [`shorten`] leaves a text.
const PAGE_LENGTH: i32 = 1000;

/// What is written in and on one thing.
#[derive(Default)]
pub(super) struct Writing {
    pub(super) pages: Vec<Page>,
    pub(super) inscription: Option<String>,
    pub(super) scribe: Option<String>,
}

impl Writing {
    pub(super) fn of(kind: &Kind) -> Self {
        let (texts, author) = match &kind.behaviour {
            Behaviour::Book { pages, author, .. } => (&pages[..], author.as_str()),
            Behaviour::Sign { text } => (std::slice::from_ref(text), ""),
            _ => (&[][..], ""),
        };
        let page = |text: &String| Page {
            author_name: author.into(),
            text: Some(text.clone()),
            ..Page::default()
        };
        let (inscription, scribe) = (kind.lore.inscription.clone(), kind.lore.scribe.clone());
        Self { pages: texts.iter().map(page).collect(), inscription, scribe }
    }
}

impl World {
    /// Uses a book that is in the player's pack.
    pub(super) fn open_book(&mut self, who: Guid, book: Guid) -> Option<()> {
        self.read(who, book);
        self.use_done(who, WeenieError::NONE)
    }

    /// As in ACE, every page comes with its text.
    pub(super) fn read(&mut self, who: Guid, book: Guid) -> Option<()> {
        let (pages, max_pages) =
            (self.things.get(&book)?.writing.pages.clone(), self.max_pages(book)? as i32);
        let data = Book {
            book,
            max_pages,
            page_count: max_pages,
            max_page_length: PAGE_LENGTH,
            pages,
            ..Book::default()
        };
        self.event(who, GameEvent::BookDataResponse(Box::new(data)))
    }

    pub(super) fn max_pages(&self, book: Guid) -> Option<usize> {
        match &self.things.get(&book)?.kind.behaviour {
            Behaviour::Book { pages, blank_pages, .. } => {
                Some(pages.len() + usize::from(*blank_pages))
            }
            Behaviour::Sign { .. } => Some(1),
            _ => None,
        }
    }

    /// ACE ignores any request about a book that the player does not carry.
    pub(super) fn held_book(&self, who: Guid, book: Guid) -> Option<()> {
        self.max_pages(book).filter(|_| self.has(who, book)).map(drop)
    }

    pub(super) fn send_page(&mut self, who: Guid, book: Guid, index: i32) -> Option<()> {
        let page = self.pages(who, book)?.get(index as usize)?.clone();
        self.event(who, GameEvent::BookPageDataResponse { book, index, page })
    }

    pub(super) fn add_page(&mut self, author: Guid, book: Guid) -> Option<()> {
        let (author_name, most) = (self.name(author)?, self.max_pages(book)?);
        let pages = self.pages(author, book).filter(|pages| pages.len() < most)?;
        let page = pages.len() as i32;
        pages.push(Page { author, author_name, text: Some(String::new()), ..Page::default() });
        self.event(author, GameEvent::BookAddPageResponse { book, page, success: true })
    }

    /// As in ACE, the answer is always that it worked.
    pub(super) fn write_page(
        &mut self,
        who: Guid,
        book: Guid,
        page: i32,
        text: String,
    ) -> Option<()> {
        if let Some(own) =
            self.pages(who, book)?.get_mut(page as usize).filter(|it| it.author == who)
        {
            own.text = Some(shorten(text));
        }
        self.event(who, GameEvent::BookModifyPageResponse { book, page, success: true })
    }

    pub(super) fn delete_page(&mut self, who: Guid, book: Guid, page: i32) -> Option<()> {
        let pages = self.pages(who, book)?;
        let success = pages.get(page as usize).is_some_and(|page| page.author == who);
        if success {
            pages.remove(page as usize);
        }
        self.event(who, GameEvent::BookDeletePageResponse { book, page, success })
    }

    /// As in ACE, there is no answer, and only its scribe can change an inscription.
    pub(super) fn inscribe(&mut self, who: Guid, object: Guid, text: String) -> Option<()> {
        let name = self.name(who).filter(|_| self.has(who, object))?;
        let writing = &mut self.things.get_mut(&object)?.writing;
        if writing.scribe.as_ref().is_none_or(|scribe| *scribe == name) {
            writing.inscription = Some(shorten(text)).filter(|text| !text.is_empty());
            writing.scribe = writing.inscription.as_ref().and(Some(name));
        }
        Some(())
    }

    fn pages(&mut self, who: Guid, book: Guid) -> Option<&mut Vec<Page>> {
        self.held_book(who, book)?;
        Some(&mut self.things.get_mut(&book)?.writing.pages)
    }
}
