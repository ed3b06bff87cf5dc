//! Beginning a tell from a name anywhere on the screen. The chat box takes it up.

use leptos::prelude::*;

thread_local! {
    static ADDRESSEE: ArcRwSignal<Option<String>> = ArcRwSignal::new(None);
}

pub(super) fn begin(name: &str) {
    ADDRESSEE.with(|addressee| addressee.set(Some(name.into())));
}

/// A closure that calls this runs again at each click on a name.
pub(super) fn addressee() -> Option<String> {
    ADDRESSEE.with(|addressee| addressee.get())
}
