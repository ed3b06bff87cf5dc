//! The chat's options: times, and tabs of the player's own.

use std::sync::Arc;

use leptos::prelude::*;
use portalspace_game::{ChatKind, Panel};
use portalspace_page::chat_log::OwnTab;

use crate::{
    json::name_of,
    settings,
    ui::{
        ask::ask,
        poll,
        widgets::{hint, long_list::keyed},
        window::Window,
    },
};

pub(super) const WINDOW: Window = Window::new("chat-options", "Chat tabs", Panel::ChatTabs, view)
    .size(25.0, 22.0)
    .resizable_from(24.0, 12.0)
    .near(0.0, 0.5);

fn view() -> AnyView {
    let count = Memo::new(|_| poll::settings().chat_tabs.len());
    let add = |_| {
        settings::change(|it| {
            let name = format!("Tab {}", it.chat_tabs.len() + 1);
            let kinds = [ChatKind::Tell, ChatKind::Fellowship].into();
            it.chat_tabs.push(OwnTab { name, kinds, words: String::new() });
        })
    };
    view! {
        <div class="column scroll growing">
            {keyed(Memo::new(move |_| 0..count.get()), Arc::new(editor))}
            {move || (count.get() == 0).then(|| hint("A tab of your own shows the kinds of line that you choose."))}
        </div>
        <div class="footer">
            <label class="check">
                <input
                    id="chat-times"
                    type="checkbox"
                    prop:checked=|| poll::settings().chat_times
                    on:change=|event| settings::change(|it| it.chat_times = event_target_checked(&event))
                />
                "Show times"
            </label>
            <button id="chat-tab-add" disabled=move || count.get().ge(&OwnTab::MOST) on:click=add>
                "New tab"
            </button>
        </div>
    }
    .into_any()
}

fn editor(index: usize) -> AnyView {
    let tab =
        Memo::new(move |_| poll::settings().chat_tabs.get(index).cloned().unwrap_or_default());
    let change = move |edit: &dyn Fn(&mut OwnTab)| {
        settings::change(|it| _ = it.chat_tabs.get_mut(index).map(edit))
    };
    let field = move |label: &'static str, longest: usize, part: fn(&mut OwnTab) -> &mut String| {
        view! {
            <input
                type="text"
                maxlength=longest
                aria-label=label
                placeholder=label
                prop:value=move || part(&mut tab.get()).clone()
                on:input=move |event| change(&|tab| *part(tab) = event_target_value(&event))
            />
        }
    };
    let switch = move |&(kind, label): &(ChatKind, &'static str)| {
        let set = move |event| {
            change(&|tab| {
                _ = if event_target_checked(&event) {
                    tab.kinds.insert(kind)
                } else {
                    tab.kinds.remove(&kind)
                }
            })
        };
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    value=name_of(&kind)
                    prop:checked=move || tab.read().kinds.contains(&kind)
                    on:change=set
                />
                {label}
            </label>
        }
    };
    let remove = move |_| {
        let doomed = tab.get_untracked();
        ask(format!("Remove the tab {}?", doomed.name), move || {
            settings::change(|it| {
                if let Some(at) = it.chat_tabs.iter().position(|tab| *tab == doomed) {
                    it.chat_tabs.remove(at);
                }
            })
        })
    };
    view! {
        <div class="column own-tab">
            <div class="line compact">
                {field("Name", OwnTab::LONGEST_NAME, |tab| &mut tab.name)}
                {field("Only with these words", OwnTab::LONGEST_WORDS, |tab| &mut tab.words)}
                <button on:click=remove>"Remove"</button>
            </div>
            <div class="switches">{ChatKind::ALL.iter().map(switch).collect_view()}</div>
        </div>
    }
    .into_any()
}
