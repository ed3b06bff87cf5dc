//! The chat box: the log, and under it the input line with its history.

mod log;

use leptos::{
    html::{Div, Input, Select},
    prelude::*,
};
use portalspace_game::{Command, Event};
use web_sys::{KeyboardEvent, SubmitEvent};

use crate::ui::{device, focus, poll::on_event, tell, widgets::field, window::Window};

pub(super) const WINDOW: Window =
    Window::fixture("chat", "Chat", view).size(26.0, 14.0).resizable_from(23.0, 8.0).near(0.0, 1.0);

const MAX_HISTORY: usize = 100;
/// Where a line with no command can go, by the command that it then gets.
const CHANNELS: [(&str, &str); 7] = [
    ("", "Say"),
    ("/f ", "Fellowship"),
    ("/a ", "Allegiance"),
    ("/cg ", "General"),
    ("/ct ", "Trade"),
    ("/clfg ", "LFG"),
    ("/crp ", "Roleplay"),
];

fn view() -> AnyView {
    let log = NodeRef::new();
    view! { <div class="panel filling">{log::view(log)}{input(log)}</div> }.into_any()
}

fn input(log: NodeRef<Div>) -> impl IntoView {
    let (input, channel) = (NodeRef::<Input>::new(), NodeRef::<Select>::new());
    let history = StoredValue::new(History::default());
    // The focus cannot wait for the next frame, or the first letters would run as keys of the game.
    let take_focus = move || _ = input.get_untracked().map(|input| input.focus());
    on_event(move |event| {
        if matches!(event, Event::FocusChat) {
            take_focus();
        }
    });
    let begin_tell = move |name: &Option<String>, _: Option<&_>, _| {
        if let (Some(input), Some(name)) = (input.get_untracked(), name) {
            input.set_value(&format!("/t {name}, "));
            take_focus();
        }
    };
    Effect::watch(tell::addressee, begin_tell, false);
    let send = move |event: SubmitEvent| {
        event.prevent_default();
        let (Some(input), Some(channel)) = (input.get_untracked(), channel.get_untracked()) else {
            return;
        };
        let line = input.value().trim().to_owned();
        let to = if line.starts_with(['/', '@']) { String::new() } else { channel.value() };
        if line.is_empty() || field::submit(Command::Say(to + &line)) {
            history.write_value().add(line);
            input.set_value("");
            focus::world();
            scroll_to_end(log);
        }
    };
    let browse = move |event: KeyboardEvent| {
        let step = focus::arrow(&event).map_or(0, |way| way.y as isize);
        if let Some(input) = input.get_untracked().filter(|_| step != 0) {
            event.prevent_default();
            input.set_value(&history.write_value().step(step, input.value()));
        }
    };
    view! {
        <form id="chat-form" class="line" on:submit=send>
            <select
                id="chat-to"
                aria-label="Where plain lines go"
                node_ref=channel
                on:change=move |_| {
                    if !focus::is_by_keyboard() {
                        take_focus()
                    }
                }
            >
                {CHANNELS.map(|(command, label)| view! { <option value=command>{label}</option> })}
            </select>
            <input
                id="chat-input"
                type="text"
                maxlength="255"
                autocomplete="off"
                aria-label="Say"
                enterkeyhint="send"
                placeholder=|| device::words(["Enter to chat, or /help", "Chat, or /help", "Chat, or /help"])
                node_ref=input
                on:keydown=browse
            />
            <button type="submit" hidden>
                "Say"
            </button>
            <button id="chat-close" type="button" on:click=|_| focus::world()>
                "Close"
            </button>
        </form>
    }
}

/// The log is laid out from the bottom up, so its end is at 0 and it follows new lines by itself.
fn scroll_to_end(log: NodeRef<Div>) {
    if let Some(log) = log.get_untracked() {
        log.set_scroll_top(0);
    }
}

/// What has been typed, oldest first.
#[derive(Default)]
struct History {
    lines: Vec<String>,
    /// The line on show. One past the last is the draft.
    at: usize,
    draft: String,
}

impl History {
    fn add(&mut self, line: String) {
        self.lines.retain(|old| *old != line);
        self.lines.extend(Some(line).filter(|line| !line.is_empty()));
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
