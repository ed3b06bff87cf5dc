//! The chat log with its tabs, and the input line with its history.

use std::{collections::VecDeque, sync::Arc};

use leptos::{
    html::{Div, Input, Select},
    prelude::*,
};
use portalspace_game::{ChatLine, ChatTab, Command, Event};
use web_sys::{KeyboardEvent, SubmitEvent};

use crate::{
    json::name_of,
    ui::{focus, poll::on_event, tell, widgets::field, window::Window},
};

pub(super) const WINDOW: Window =
    Window::fixture("chat", "Chat", view).size(26.0, 14.0).resizable_from(23.0, 8.0).near(0.0, 1.0);

/// For each tab, so that a fight does not push out the tells.
const MAX_LINES: usize = 200;
const MAX_HISTORY: usize = 100;
const TABS: [(Option<ChatTab>, &str); 6] = [
    (None, "All"),
    (Some(ChatTab::Local), "Local"),
    (Some(ChatTab::Tells), "Tells"),
    (Some(ChatTab::Group), "Group"),
    (Some(ChatTab::Global), "Global"),
    (Some(ChatTab::Combat), "Combat"),
];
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
    view! { <div class="panel filling">{lines(log)}{input(log)}</div> }.into_any()
}

fn lines(log: NodeRef<Div>) -> impl IntoView {
    let lines = RwSignal::new(VecDeque::<(u64, Arc<ChatLine>)>::new());
    let (showing, unread) = (RwSignal::new(None::<ChatTab>), RwSignal::new(Vec::new()));
    on_event(move |event| {
        let Event::Chat(line) = event else { return };
        let (tab, mut lines) = (line.kind.tab(), lines.write());
        let number = lines.back().map_or(0, |(last, _)| last + 1);
        lines.push_back((number, Arc::new(line.clone())));
        let mut alike = (0..lines.len()).rev().filter(|&at| lines[at].1.kind.tab() == tab);
        if let Some(oldest) = alike.nth(MAX_LINES) {
            lines.remove(oldest);
        }
        let is_hidden = tab.is_some() && showing.get_untracked().is_some_and(|it| Some(it) != tab);
        if is_hidden && !unread.read_untracked().contains(&tab) {
            unread.write().push(tab);
        }
    });
    let name = |tab: Option<ChatTab>| tab.map_or("all".into(), |tab| name_of(&tab));
    let tab = move |(tab, label): (Option<ChatTab>, &'static str)| {
        let choose = move |_| {
            showing.set(tab);
            unread.write().retain(|&other| tab.is_some() && other != tab);
            scroll_to_end(log);
        };
        view! {
            <button
                data-tab=name(tab)
                aria-pressed=move || (showing.get() == tab).to_string()
                class:unread=move || unread.read().contains(&tab)
                on:click=choose
            >
                {label}
            </button>
        }
    };
    view! {
        <div id="chat-tabs" class="tabs" data-list>
            {TABS.map(tab)}
        </div>
        <div
            id="chat-log"
            class="scroll selectable"
            role="log"
            aria-label="Chat log"
            tabindex="0"
            data-showing=move || name(showing.get())
            node_ref=log
        >
            <div>
                <For
                    each=move || lines.get()
                    key=|(number, _)| *number
                    children=|(_, it)| line(&it)
                />
            </div>
        </div>
    }
}

fn line(ChatLine { kind, text, speaker }: &ChatLine) -> impl IntoView + use<> {
    let spoken = speaker.as_deref().and_then(|name| Some((name, text.split_once(name)?)));
    let (before, after) = spoken.map_or((text.as_str(), ""), |(_, around)| around);
    let speaker = spoken.map(|(name, _)| {
        let addressee = name.to_owned();
        view! {
            <b data-tell=name.to_owned() on:click=move |_| tell::begin(&addressee)>
                {name.to_owned()}
            </b>
        }
    });
    let tab = kind.tab().map_or("every".into(), |tab| name_of(&tab));
    view! {
        <p data-kind=name_of(kind) data-in=tab>
            {before.to_owned()}
            {speaker}
            {after.to_owned()}
        </p>
    }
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
                placeholder="Enter to chat, or /help"
                node_ref=input
                on:keydown=browse
            />
            <button type="submit" hidden>
                "Say"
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
