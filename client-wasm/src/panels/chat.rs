//! The chat log and its input line.

use portalspace_game::{ChatLine, Command};
use web_sys::{Event, KeyboardEvent};

use super::name_of;
use crate::{app, dom::by_id};

const MAX_LINES: u32 = 300;
/// Within this many pixels of the bottom, the log follows new lines.
const FOLLOW_PIXELS: i32 = 24;

pub(super) fn install() {
    by_id("chat-form").on("submit", |event: &Event| {
        event.prevent_default();
        let input = by_id("chat-input");
        app::command(Command::Say(input.field().value()));
        input.field().set_value("");
        by_id("view").focus();
    });
    by_id("chat-input").on("keydown", |event: &KeyboardEvent| {
        if event.code() == "Escape" {
            by_id("view").focus();
        }
    });
}

pub(super) fn focus() {
    by_id("chat-input").focus();
}

pub(super) fn append(line: &ChatLine) {
    let log = by_id("chat-log");
    let following =
        log.0.scroll_height() - log.0.client_height() - log.0.scroll_top() < FOLLOW_PIXELS;
    log.add("p").class(&name_of(&line.kind), true).text(&line.text);
    if log.0.child_element_count() > MAX_LINES {
        log.0.first_element_child().into_iter().for_each(|oldest| oldest.remove());
    }
    if following {
        scroll_to_end();
    }
}

/// Lines that come while the log is hidden do not move it.
pub(super) fn scroll_to_end() {
    let log = by_id("chat-log");
    log.0.set_scroll_top(log.0.scroll_height());
}
