//! The chat log with its tabs, and the input line with its history.

use std::cell::RefCell;

use portalspace_game::{ChatLine, Command};
use web_sys::{Event, KeyboardEvent};

use super::{name_of, window};
use crate::{
    app,
    dom::{self, by_id},
};

/// For each tab, so that a fight does not push out the tells.
const MAX_LINES: usize = 200;
const MAX_HISTORY: usize = 100;
/// Within this many pixels of the bottom, the log follows new lines.
const FOLLOW_PIXELS: i32 = 24;

thread_local! {
    static HISTORY: RefCell<History> = RefCell::default();
}

/// What has been typed, oldest first.
#[derive(Default)]
struct History {
    lines: Vec<String>,
    /// The line on show. One past the last is the draft.
    at: usize,
    draft: String,
}

pub(super) fn install() {
    by_id("chat").0.set_inner_html(include_str!("chat.html"));
    dom::all("#chat [data-tab=all]").for_each(|all| window::choose_tab(&all));
    by_id("chat-tabs").on("click", |event: &Event| {
        let Some(tab) = dom::data_at(event, "tab") else { return };
        by_id("chat-log").attribute("data-showing", &tab);
        let read =
            if tab == "all" { "#chat .unread".into() } else { format!("#chat [data-tab={tab}]") };
        dom::all(&read).for_each(|tab| _ = tab.class("unread", false));
        scroll_to_end();
    });
    by_id("chat-size").on("click", |_: &Event| {
        let tall = by_id("chat").0.class_list().toggle("tall").unwrap_or(false);
        by_id("chat-size").attribute("aria-pressed", &tall.to_string());
        scroll_to_end();
    });
    by_id("hud").on("click", |event: &Event| {
        if let Some(name) = dom::data_at(event, "tell") {
            by_id("chat-input").field().set_value(&format!("/t {name}, "));
            focus();
        }
    });
    by_id("chat-to").on("change", |_: &Event| focus());
    by_id("chat-form").on("submit", |event: &Event| {
        event.prevent_default();
        send();
    });
    by_id("chat-input").on("keydown", |event: &KeyboardEvent| {
        let step = match &*event.code() {
            "Escape" => return by_id("view").focus(),
            "ArrowUp" => -1,
            "ArrowDown" => 1,
            _ => return,
        };
        event.prevent_default();
        let input = by_id("chat-input");
        input
            .field()
            .set_value(&HISTORY.with_borrow_mut(|it| it.step(step, input.field().value())));
    });
}

pub(super) fn focus() {
    by_id("chat-input").focus();
}

pub(super) fn append(line: &ChatLine) {
    let log = by_id("chat-log");
    let following =
        log.0.scroll_height() - log.0.client_height() - log.0.scroll_top() < FOLLOW_PIXELS;
    let tab = line.kind.tab().map_or_else(|| "every".into(), |tab| name_of(&tab));
    let row = log.add("p");
    row.attribute("data-kind", &name_of(&line.kind)).attribute("data-in", &tab);
    match line.speaker.as_deref().and_then(|name| Some((name, line.text.split_once(name)?))) {
        Some((name, (before, after))) => {
            row.add_text(before).add("span").attribute("data-tell", name).text(name);
            row.add_text(after);
        }
        None => _ = row.text(&line.text),
    }
    let alike: Vec<_> = log.all(&format!("[data-in={tab}]")).take(MAX_LINES + 1).collect();
    if alike.len() > MAX_LINES {
        alike[0].0.remove();
    }
    if log.0.get_attribute("data-showing").is_some_and(|shown| shown != "all" && shown != tab) {
        dom::all(&format!("#chat [data-tab={tab}]")).for_each(|tab| _ = tab.class("unread", true));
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

fn send() {
    let input = by_id("chat-input");
    let line = input.field().value().trim().to_owned();
    input.field().set_value("");
    by_id("view").focus();
    if !line.is_empty() {
        HISTORY.with_borrow_mut(|history| history.add(&line));
        let to = if line.starts_with(['/', '@']) {
            String::new()
        } else {
            by_id("chat-to").field().value()
        };
        app::command(Command::Say(to + &line));
        scroll_to_end();
    }
}

impl History {
    fn add(&mut self, line: &str) {
        self.lines.retain(|old| old != line);
        self.lines.push(line.to_owned());
        self.lines.drain(..self.lines.len().saturating_sub(MAX_HISTORY));
        self.at = self.lines.len();
    }

    /// What to show in place of `shown`, one line earlier or later.
    fn step(&mut self, by: isize, shown: String) -> String {
        if self.at == self.lines.len() {
            self.draft = shown;
        }
        self.at = self.at.saturating_add_signed(by).min(self.lines.len());
        self.lines.get(self.at).unwrap_or(&self.draft).clone()
    }
}
