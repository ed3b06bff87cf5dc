//! The options window: graphics, sound and the interface's size, with export and import.

use portalspace_game::Panel;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Event, File};

use super::{Shown, window};
use crate::{
    app,
    dom::{self, Node, by_id},
    settings::Settings,
};

const FILE_NAME: &str = "portalspace-options.json";
/// Bytes. Real files have a few thousand.
const LARGEST_FILE: f64 = 1e6;

type Slider = (&'static str, &'static str, fn(&mut Settings) -> &mut f32);
/// Each one's id, the event that applies it, and its setting. The size waits for the drag to end,
/// since it moves the slider.
const SLIDERS: [Slider; 4] = [
    ("option-master", "input", |settings| &mut settings.volumes.master),
    ("option-effects", "input", |settings| &mut settings.volumes.effects),
    ("option-ambient", "input", |settings| &mut settings.volumes.ambient),
    ("option-scale", "change", |settings| &mut settings.interface_scale),
];

#[derive(Default)]
pub(super) struct OptionsPanel {
    shown: Shown<Settings>,
}

pub(super) fn install() {
    window::add(Panel::Options, "Options", include_str!("options.html"));
    for (id, event, setting) in SLIDERS {
        edits(id, event, move |settings, input| {
            *setting(settings) = input.field().value_as_number() as f32
        });
    }
    edits("option-quality", "change", |settings, input| {
        settings.quality = input.field().value().parse().ok()
    });
    edits("option-hints", "change", |settings, input| {
        settings.hints_dismissed = !input.field().checked()
    });
    edits("option-tidy", "click", |settings, _| settings.places.clear());
    by_id("option-export").on("click", |_: &Event| {
        let text = js_sys::encode_uri_component(&app::with(|app| app.settings.export()));
        let link = Node::new("a");
        link.attribute("href", &format!("data:application/json,{text}"));
        link.attribute("download", FILE_NAME).0.click();
        note(Ok(format!("Exported as {FILE_NAME}.")));
    });
    by_id("option-import").on("click", |_: &Event| by_id("option-file").0.click());
    by_id("option-file").on("change", |_: &Event| {
        let input = by_id("option-file");
        let Some(file) = input.field().files().and_then(|files| files.get(0)) else { return };
        // So that choosing the same file again is a change too.
        input.field().set_value("");
        spawn_local(async move {
            let (name, outcome) = (file.name(), import(&file).await);
            let refusal = |cause| format!("{name} was not imported: {cause}.");
            note(outcome.map(|()| format!("Imported {name}.")).map_err(refusal));
        });
    });
}

impl OptionsPanel {
    pub(super) fn refresh(&mut self, settings: &Settings) {
        if self.shown.0.as_ref() == Some(settings) {
            return;
        }
        let shown = self.shown.0.insert(settings.clone());
        for (id, _, setting) in SLIDERS {
            by_id(id).field().set_value_as_number(f64::from(*setting(shown)));
        }
        let quality = settings.quality.map(|quality| quality.to_string());
        by_id("option-quality").field().set_value(&quality.unwrap_or_default());
        by_id("option-hints").field().set_checked(!settings.hints_dismissed);
        if let Some(root) = dom::document().document_element() {
            Node(root.unchecked_into()).style("--scale", &settings.interface_scale.to_string());
        }
    }
}

fn edits(id: &'static str, event: &'static str, edit: impl Fn(&mut Settings, &Node) + 'static) {
    by_id(id).on(event, move |_: &Event| {
        app::with(|app| app.settings.change(|settings| edit(settings, &by_id(id))))
    });
}

async fn import(file: &File) -> Result<(), String> {
    if file.size() > LARGEST_FILE {
        return Err("it is too large to be a file of options".into());
    }
    let text = JsFuture::from(file.text()).await.map_err(|error| dom::describe(&error))?;
    app::with(|app| app.settings.import(&text.as_string().unwrap_or_default()))
}

fn note(outcome: Result<String, String>) {
    by_id("option-note").class("error", outcome.is_err()).text(&outcome.unwrap_or_else(|it| it));
}
