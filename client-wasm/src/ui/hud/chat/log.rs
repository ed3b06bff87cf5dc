//! The chat log with its tabs and its search. Only the newest lines, and those scrolled back to, are
//! in the page.

use std::sync::Arc;

use leptos::{html::Div, prelude::*};
use portalspace_game::{ChatLine, ChatTab, Command, Control, Coordinates, Event, Search};
use portalspace_page::chat_log::{ChatLog, Entry, Tab};
use wasm_bindgen::JsValue;

use crate::{
    dom,
    json::name_of,
    settings,
    ui::{
        poll::{self, after_draw, on_event},
        tell,
        widgets::{icon::glyph, search::search_box, sends, taps},
    },
};

/// How many lines are put in the page at a time.
const PAGE: usize = 40;
const TABS: [(Tab, &str); 6] = [
    (Tab::All, "All"),
    (Tab::Of(ChatTab::Local), "Local"),
    (Tab::Of(ChatTab::Tells), "Tells"),
    (Tab::Of(ChatTab::Group), "Group"),
    (Tab::Of(ChatTab::Global), "Global"),
    (Tab::Of(ChatTab::Combat), "Combat"),
];
const LENS: &str = "M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5 21 21";
const PLUS: &str = "M12 5v14M5 12h14";

#[derive(Clone, Copy)]
struct Reader {
    log: RwSignal<ChatLog>,
    showing: RwSignal<Tab>,
    search: RwSignal<Search>,
    /// How many of the newest lines are in the page.
    depth: RwSignal<usize>,
    unread: RwSignal<Vec<Tab>>,
    node: NodeRef<Div>,
}

pub(super) fn view(node: NodeRef<Div>) -> AnyView {
    let (log, showing, search, unread) = Default::default();
    let reader = Reader { log, showing, search, unread, node, depth: RwSignal::new(PAGE) };
    on_event(move |event| {
        if let Event::Chat(line) = event {
            reader.add(line);
        }
    });
    let own = Memo::new(|_| poll::settings().chat_tabs.clone());
    let shown = Memo::new(move |_| {
        let (log, filter) = (log.read(), showing.get().filter(&own.read()));
        log.newest(&filter, &search.read(), reader.depth.get())
    });
    let searching = RwSignal::new(false);
    let toggle_search = move |_| {
        searching.update(|on| *on = !*on);
        search.set(Search::default());
        after_draw(|| {
            if let Some(field) =
                dom::document().body().and_then(|it| dom::showing(&it, "#chat-search").pop())
            {
                let _ = field.focus();
            }
        });
    };
    let find = Callback::new(move |wanted| {
        search.set(wanted);
        reader.rewind();
    });
    let tools = move || {
        view! {
            <div class="line compact">
                {search_box(["chat-search", "Search the chat"], None, find)}
                <button id="chat-save" data-tip="Saves this tab's lines as a file" on:click=move |_| reader.save()>
                    "Save"
                </button>
            </div>
        }
    };
    let tabs = move || {
        let own = own.get().into_iter().enumerate().map(|(at, tab)| (Tab::Own(at), tab.name));
        let all = TABS.into_iter().map(|(tab, label)| (tab, label.to_owned())).chain(own);
        all.map(|(tab, label)| reader.tab(tab, label)).collect_view()
    };
    view! {
        <div id="chat-head" class="line" data-list>
            <div id="chat-tabs" class="tabs growing">{tabs}</div>
            <button
                id="chat-find"
                aria-label="Search and save"
                data-tip="Search and save"
                aria-pressed=move || searching.get().to_string()
                on:click=toggle_search
            >
                {glyph(LENS)}
            </button>
            <button id="chat-more" aria-label="Tabs and times" data-tip="Tabs and times" on:click=taps(Control::ChatTabs)>
                {glyph(PLUS)}
            </button>
        </div>
        {move || searching.get().then(tools)}
        <div
            id="chat-log"
            class="scroll selectable"
            class:timed=|| poll::settings().chat_times
            role="log"
            aria-label="Chat log"
            tabindex="0"
            node_ref=node
            on:scroll=move |_| reader.follow_scroll(shown.read_untracked().len())
        >
            <div>
                <For each=move || shown.get() key=|entry| entry.number children=line />
            </div>
        </div>
    }
    .into_any()
}

impl Reader {
    fn add(self, line: &ChatLine) {
        self.log.write().add(js_sys::Date::now(), line.clone());
        let own = &settings::current().chat_tabs;
        if self.showing.get_untracked().filter(own).lists(line) {
            // What is being read must not drop off the top.
            if self.depth.get_untracked() > PAGE {
                *self.depth.write() += 1;
            }
        } else {
            let all = TABS[1..].iter().map(|it| it.0).chain((0..own.len()).map(Tab::Own));
            for tab in all.filter(|tab| tab.filter(own).lists(line)) {
                if !self.unread.read_untracked().contains(&tab) {
                    self.unread.write().push(tab);
                }
            }
        }
    }

    fn tab(self, tab: Tab, label: String) -> impl IntoView {
        let choose = move |_| {
            self.showing.set(tab);
            self.unread.write().retain(|&other| tab != Tab::All && other != tab);
            self.rewind();
        };
        view! {
            <button
                data-tab=label.to_lowercase()
                aria-pressed=move || (self.showing.get() == tab).to_string()
                class:unread=move || self.unread.read().contains(&tab)
                on:click=choose
            >
                {if label.trim().is_empty() { "Tab".into() } else { label.clone() }}
            </button>
        }
    }

    fn rewind(self) {
        self.depth.set(PAGE);
        super::scroll_to_end(self.node);
    }

    /// Adds older lines before the top is reached, and lets go of them at the end.
    fn follow_scroll(self, shown: usize) {
        let Some(log) = self.node.get_untracked() else { return };
        let (back, depth) = (-log.scroll_top(), self.depth.get_untracked());
        if back <= 0 {
            self.depth.set(PAGE);
        } else if shown >= depth
            && (depth == PAGE || log.scroll_height() - back < 3 * log.client_height())
        {
            self.depth.set(depth + PAGE);
        }
    }

    fn save(self) {
        let filter = self.showing.get_untracked().filter(&settings::current().chat_tabs);
        let lines =
            self.log.read_untracked().newest(&filter, &self.search.read_untracked(), usize::MAX);
        let mut text = String::new();
        for entry in lines {
            text += &format!("{} {}\n", stamp(entry.time), entry.line.text);
        }
        let now = stamp(js_sys::Date::now()).replace([' ', ':'], "-");
        dom::download(&format!("portalspace-chat-{now}.txt"), &text);
    }
}

/// Such as "2026-12-31 20:15:04", in the player's time zone.
fn stamp(time: f64) -> String {
    let ahead = js_sys::Date::new(&JsValue::from(time)).get_timezone_offset() * -60_000.0;
    let iso = String::from(js_sys::Date::new(&JsValue::from(time + ahead)).to_iso_string());
    iso.replace('T', " ").chars().take(19).collect()
}

fn line(entry: Arc<Entry>) -> impl IntoView {
    let ChatLine { kind, text, speaker } = &entry.line;
    let spoken = speaker.as_deref().and_then(|name| Some((name, text.split_once(name)?)));
    let (before, mut rest) = spoken.map_or(("", text.as_str()), |(_, around)| around);
    let speaker = spoken.map(|(name, _)| {
        let addressee = name.to_owned();
        view! {
            <b data-tell=name.to_owned() on:click=move |_| tell::begin(&addressee)>
                {name.to_owned()}
            </b>
        }
    });
    let mut places = Vec::new();
    while let Some((span, place)) = Coordinates::find(rest) {
        places.push(view! {
            {rest[..span.start].to_owned()}
            <button class="link place" data-tip="Shows it on the map" on:click=sends(Command::ShowOnMap(place))>
                {rest[span.clone()].to_owned()}
            </button>
        });
        rest = &rest[span.end..];
    }
    view! {
        <p data-kind=name_of(kind) data-time=stamp(entry.time).get(11..16).map(str::to_owned)>
            {before.to_owned()}
            {speaker}
            {places}
            {rest.to_owned()}
        </p>
    }
}
