//! Troubles that do not stop play. Each stays on every screen until the player closes it.

use std::cell::RefCell;

thread_local! {
    static NOTICES: RefCell<Vec<Notice>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, PartialEq)]
pub(crate) struct Notice {
    pub(crate) topic: Topic,
    pub(crate) text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Topic {
    DamagedFiles,
    Gamepad,
    Patches,
    UnsavedFiles,
    UnreadableSettings,
    UnsavedSettings,
}

pub(crate) fn post(topic: Topic, text: String) {
    let notice = Notice { topic, text };
    NOTICES.with_borrow_mut(|notices| {
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    });
}

pub(crate) fn withdraw(topic: Topic) {
    NOTICES.with_borrow_mut(|notices| notices.retain(|notice| notice.topic != topic));
}

pub(crate) fn all() -> Vec<Notice> {
    NOTICES.with_borrow(Vec::clone)
}
