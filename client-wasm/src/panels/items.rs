//! The pack and the open container.

use portalspace_base::{Guid, RecordId};
use portalspace_game::{Command, Object, Panel, Session};
use web_sys::MouseEvent;

use super::{Shown, guid_at, window};
use crate::{
    app,
    dom::{Node, by_id},
    input,
};

#[derive(Default)]
pub(super) struct Items {
    equipped: List,
    carried: List,
    offered: List,
}

#[derive(Default)]
struct List {
    entries: Shown<Vec<Entry>>,
    buttons: Vec<(Guid, Node)>,
}

#[derive(PartialEq)]
struct Entry {
    guid: Guid,
    icon: RecordId,
    label: String,
}

pub(super) fn install() {
    window::add(Panel::Container, "Container", include_str!("container.html"));
    window::add(Panel::Inventory, "Pack", include_str!("inventory.html"));
    let windows = by_id("windows");
    let sends = |command: fn(Guid, &MouseEvent) -> Command| {
        move |event: &MouseEvent| {
            if let Some(item) = guid_at(event, "item") {
                app::command(command(item, event));
            }
        }
    };
    windows.on("click", sends(|item, _| Command::Select(Some(item))));
    input::on_double_click(&windows, sends(|item, _| Command::Activate(item)));
    windows.on("contextmenu", sends(|item, event| Command::OpenMenu(item, input::place(event))));
}

impl Items {
    pub(super) fn refresh(&mut self, session: &Session) {
        let selected = session.selection().map(Object::guid);
        if session.is_open(Panel::Inventory) {
            self.equipped.refresh("equipped-items", session.equipped(), selected);
            self.carried.refresh("pack-items", session.carried(), selected);
        }

        if let Some((container, items)) = session.container() {
            by_id("container-title").text(container.name());
            self.offered.refresh("container-items", items, selected);
        }
    }
}

impl List {
    fn refresh<'a>(
        &mut self,
        id: &str,
        items: impl Iterator<Item = &'a Object>,
        selected: Option<Guid>,
    ) {
        let entries = items.map(|item| Entry {
            guid: item.guid(),
            icon: item.icon(),
            label: match item.stack_size() {
                0 | 1 => item.name().to_owned(),
                count => format!("{} × {count}", item.name()),
            },
        });
        if let Some(entries) = self.entries.changed(entries.collect()) {
            let list = by_id(id);
            list.clear();
            self.buttons = (entries.iter())
                .map(|entry| {
                    let button = list.add_button("");
                    button.attribute("data-item", &entry.guid.0.to_string()).icon(&[entry.icon]);
                    button.add_text(&entry.label);
                    (entry.guid, button)
                })
                .collect();
            if entries.is_empty() {
                list.add("p").class("hint", true).text("Nothing");
            }
        }
        self.buttons
            .iter()
            .for_each(|(guid, button)| _ = button.class("on", selected == Some(*guid)));
    }
}
