//! Tells a double-click, also one whose clicks a slow page has pulled too far apart for the browser.

use std::cell::Cell;

use glam::Vec2;
use portalspace_game::Session;
use web_sys::MouseEvent;

use crate::{app, dom};

/// Two clicks on one pixel are a pair if at most this many frames, and seconds, lie between them.
const MOST_FRAMES: u32 = 6;
const MOST_SECONDS: f64 = 2.0;

thread_local! {
    static LAST: Cell<Option<Click>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
struct Click {
    subject: u32,
    at: Vec2,
    time: f64,
    frame: u32,
}

/// Whether this click completes a double-click. Both must be on the same `subject`, such as an
/// item's guid, so that a list which shifts between them does not pass the second to another.
pub(crate) fn is_double(event: &MouseEvent, subject: u32) -> bool {
    let (frame, is_targeting) =
        app::read(|app| (app.frames, app.session().is_some_and(Session::is_targeting)))
            .unwrap_or_default();
    let click = Click { subject, at: dom::place(event), time: dom::now(), frame };
    let follows = |last: Click| {
        let slow_page = last.at == click.at
            && click.frame.wrapping_sub(last.frame) <= MOST_FRAMES
            && click.time - last.time < MOST_SECONDS;
        last.subject == subject && (event.detail() >= 2 || event.detail() == 1 && slow_page)
    };
    let is_double = LAST.take().is_some_and(follows);
    // A click that chooses a tool's target has done its job, and begins no double-click.
    LAST.set((!is_double && !is_targeting).then_some(click));
    is_double
}
