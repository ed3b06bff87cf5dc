//! Sends the crates' warnings, and panics, to the browser's console.

use std::fmt::{Debug, Write};

use tracing::{
    Event, Level, Metadata, Subscriber,
    field::Field,
    span::{Attributes, Id, Record},
};
use web_sys::console;

pub(crate) fn install(on_panic: fn(&str)) {
    std::panic::set_hook(Box::new(move |panic| {
        let text = panic.to_string();
        console::error_1(&text.as_str().into());
        on_panic(&text);
    }));
    // There is one thread and one call, so no other can have been set.
    let _ = tracing::subscriber::set_global_default(Console);
}

/// Events only. `tracing-subscriber` would do this too, at some hundred kilobytes.
struct Console;

impl Subscriber for Console {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= Level::WARN
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| {
            let _ = write!(line, "{value:?} ");
        });
        console::warn_2(&"%s".into(), &line.into());
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
