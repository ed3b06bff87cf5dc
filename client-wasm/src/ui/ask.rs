//! The page's own yes-or-no questions, about what the game knows nothing of, such as data files.

use std::sync::Arc;

use leptos::prelude::*;

use crate::dom;

thread_local! {
    static ASKED: ArcRwSignal<Option<Asked>> = ArcRwSignal::new(None);
}

#[derive(Clone)]
pub(super) struct Asked {
    pub(super) text: String,
    pub(super) since: f64,
    on_yes: Arc<dyn Fn() + Send + Sync>,
}

pub(super) fn ask(text: String, on_yes: impl Fn() + Send + Sync + 'static) {
    ASKED.with(|it| it.set(Some(Asked { text, since: dom::now(), on_yes: Arc::new(on_yes) })));
}

pub(super) fn current() -> Option<Asked> {
    ASKED.with(|asked| asked.get())
}

pub(super) fn answer(yes: bool) {
    let asked = ASKED.with(|asked| asked.write().take());
    if let Some(asked) = asked.filter(|_| yes) {
        (asked.on_yes)();
    }
}
