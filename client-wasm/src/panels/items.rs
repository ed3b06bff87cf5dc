//! The pack, the open container and the examine panel.

use portalspace_base::{Guid, RecordId};
use portalspace_dat::{Image, Library, Missing, Palette, Texture};
use portalspace_game::{Command, Examination, Object, Panel, Session};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{HtmlCanvasElement, ImageData, MouseEvent};

use super::{Shown, guid_at};
use crate::{
    app,
    dom::{self, Node, by_id},
    input,
};

#[derive(Default)]
pub(super) struct Items {
    equipped: List,
    carried: List,
    offered: List,
    examined: Shown<Examination>,
}

#[derive(Default)]
struct List {
    entries: Shown<Vec<Entry>>,
    buttons: Vec<(Guid, Node)>,
    /// Canvases whose pictures have yet to arrive.
    blank: Vec<(RecordId, Node)>,
}

#[derive(PartialEq)]
struct Entry {
    guid: Guid,
    icon: RecordId,
    label: String,
}

pub(super) fn install() {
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
    pub(super) fn refresh(&mut self, session: &Session, library: &Library) {
        let selected = session.selection().map(Object::guid);
        by_id("inventory").show(session.is_open(Panel::Inventory));
        if session.is_open(Panel::Inventory) {
            self.equipped.refresh("equipped-items", session.equipped(), selected, library);
            self.carried.refresh("pack-items", session.carried(), selected, library);
        }

        by_id("container").show(session.container().is_some());
        if let Some((container, items)) = session.container() {
            by_id("container-name").text(container.name());
            self.offered.refresh("container-items", items, selected, library);
        }

        by_id("examine").show(session.examination().is_some());
        if let Some(examination) =
            session.examination().and_then(|shown| self.examined.changed(shown.clone()))
        {
            by_id("examine-name").text(&examination.name);
            let body = by_id("examine-body");
            body.clear();
            for (label, value) in &examination.facts {
                let row = body.add("p");
                row.class("fact", true).add("span").text(label);
                row.add("span").text(value);
            }
            examination.paragraphs.iter().for_each(|paragraph| _ = body.add("p").text(paragraph));
        }
    }
}

impl List {
    fn refresh<'a>(
        &mut self,
        id: &str,
        items: impl Iterator<Item = &'a Object>,
        selected: Option<Guid>,
        library: &Library,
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
            (self.buttons, self.blank) = (entries.iter())
                .map(|entry| {
                    let button = list.add_button("");
                    let canvas =
                        button.attribute("data-item", &entry.guid.0.to_string()).add("canvas");
                    button.add_text(&entry.label);
                    ((entry.guid, button), (entry.icon, canvas))
                })
                .unzip();
            if entries.is_empty() {
                list.add("p").class("hint", true).text("Nothing");
            }
        }
        self.buttons
            .iter()
            .for_each(|(guid, button)| _ = button.class("on", selected == Some(*guid)));
        self.blank.retain(|(id, canvas)| {
            icon(library, *id).map(|image| paint(canvas, &image)) == Err(Missing::Pending)
        });
    }
}

fn icon(library: &Library, id: RecordId) -> Result<Image, Missing> {
    let texture = library.get::<Texture>(id)?;
    let palette = texture.palette.map(|palette| library.get::<Palette>(palette)).transpose()?;
    texture.to_rgba(palette.as_deref(), false).map_err(|_| Missing::Absent)
}

fn paint(canvas: &Node, image: &Image) {
    let element: &HtmlCanvasElement = canvas.0.unchecked_ref();
    element.set_width(image.width);
    element.set_height(image.height);
    if let (Some(context), Ok(pixels)) =
        (dom::pen(canvas), ImageData::new_with_u8_clamped_array(Clamped(&image.rgba), image.width))
    {
        let _ = context.put_image_data(&pixels, 0.0, 0.0);
    }
}
