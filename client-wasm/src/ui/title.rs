//! The tab's title, by which a player with several tabs tells them apart and sees a waiting tell.

use std::cell::RefCell;

use portalspace_game::{ChatKind, ChatLine, Event};

use super::poll::{each_tick, on_event};
use crate::{app, dom};

const PRODUCT: &str = "Portalspace";

thread_local! {
    /// Who has sent a tell since the player last looked at this tab.
    static TELLER: RefCell<Option<String>> = const { RefCell::new(None) };
    static SHOWN: RefCell<String> = const { RefCell::new(String::new()) };
}

/// A hidden tab draws no frames, so events bring the title up to date too.
pub(super) fn follow() {
    each_tick(refresh);
    dom::listen(&dom::window(), "focus", |_: &web_sys::Event| {
        TELLER.take();
        refresh();
    });
    on_event(|event| match event {
        Event::Chat(ChatLine { kind: ChatKind::Tell, speaker: Some(name), .. })
            if dom::document().has_focus() == Ok(false) =>
        {
            TELLER.set(Some(name.clone()));
            refresh();
        }
        Event::Phase(_) => refresh(),
        _ => {}
    });
}

fn refresh() {
    let name = app::read(|app| {
        let session = app.session()?;
        Some(session.object(session.player())?.name().to_owned())
    });
    let title = match name.flatten() {
        None => {
            TELLER.take();
            PRODUCT.into()
        }
        Some(name) => match TELLER.with_borrow(Clone::clone) {
            Some(teller) => format!("● {name}: a tell from {teller}"),
            None => format!("{name} – {PRODUCT}"),
        },
    };
    if SHOWN.replace(title.clone()) != title {
        dom::document().set_title(&title);
    }
}
