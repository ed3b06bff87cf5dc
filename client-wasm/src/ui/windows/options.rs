//! The options: graphics, sound and the interface, with export and import.

use std::ops::RangeInclusive;

use leptos::{html::Input, prelude::*};
use portalspace_game::{Control, Panel};
use portalspace_page::settings::{Origin, SCALES, Settings};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Event, File};

use crate::{
    dom, settings,
    ui::{
        ask::ask,
        poll,
        widgets::{key_cap, save_unreadable_settings, taps},
        window::Window,
    },
};

const SLIDERS: &str = "M3 6h10m4 0h4M3 12h4m4 0h10M3 18h11m4 0h3M15 4a2 2 0 1 0 .01 0zM9 10a2 2 0 1 0 .01 0zM16 16a2 2 0 1 0 .01 0z";

pub(super) const WINDOW: Window = Window::new("options", "Options", Panel::Options, view)
    .size(21.0, 26.5)
    .on_toolbar(Control::Options, SLIDERS);

const FILE_NAME: &str = "portalspace-options.json";
/// In bytes. Real files have a few thousand.
const LARGEST_FILE: f64 = 1e6;
const QUALITIES: [(&str, &str); 4] =
    [("", "Automatic"), ("low", "Low"), ("medium", "Medium"), ("high", "High")];

fn view() -> AnyView {
    let quality = || poll::settings().quality.map(|it| it.to_string()).unwrap_or_default();
    let set_quality =
        |event| settings::change(|it| it.quality = event_target_value(&event).parse().ok());
    let show_guide = |event| {
        settings::change(|settings| {
            settings.hints_dismissed = !event_target_checked(&event);
            settings.first_steps.clear();
        })
    };
    let reset = |_| {
        ask("Put every window back to its first place and size?".into(), || {
            settings::change(|it| (it.places, it.sizes) = Default::default())
        })
    };
    view! {
        <div class="column scroll growing">
            <h3>"Graphics"</h3>
            <label class="setting">
                "Quality" <select id="option-quality" on:change=set_quality>
                    {QUALITIES
                        .map(|(value, label)| {
                            view! {
                                <option value=value prop:selected=move || quality() == value>
                                    {label}
                                </option>
                            }
                        })}
                </select>
            </label>
            <h3>"Sound"</h3>
            {slider("option-master", "All sound", 0.0..=1.0, |it| &mut it.volumes.master)}
            {slider("option-effects", "Effects", 0.0..=1.0, |it| &mut it.volumes.effects)}
            {slider("option-ambient", "Ambience", 0.0..=1.0, |it| &mut it.volumes.ambient)}
            <h3>"Interface"</h3>
            {slider("option-scale", "Size", SCALES, |it| &mut it.interface_scale)}
            <label class="setting">
                "First steps"
                <input
                    id="option-hints"
                    type="checkbox"
                    prop:checked=|| !poll::settings().hints_dismissed
                    on:change=show_guide
                />
            </label>
            <div class="row">
                <button data-control="keys" on:click=taps(Control::Keys)>
                    "Keys"
                    {key_cap(Control::Keys)}
                </button>
                <button
                    id="option-tidy"
                    data-tip="A double-click on a title puts back that one alone."
                    on:click=reset
                >
                    "Reset windows"
                </button>
            </div>
            <h3>"These options and your keys"</h3>
            {transfer()}
        </div>
    }
    .into_any()
}

fn slider(
    id: &'static str,
    label: &'static str,
    range: RangeInclusive<f32>,
    setting: fn(&mut Settings) -> &mut f32,
) -> impl IntoView {
    let set = move |event: Event| {
        if let Ok(value) = event_target_value(&event).parse() {
            settings::change(|settings| *setting(settings) = value);
        }
    };
    // The size waits for the drag to end, since it moves its own slider.
    let waits = range == SCALES;
    view! {
        <label class="setting">
            {label}
            <input
                id=id
                type="range"
                min=*range.start()
                max=*range.end()
                step="0.05"
                prop:value=move || *setting(&mut Settings::clone(&poll::settings()))
                on:input=move |event| {
                    if !waits {
                        set(event)
                    }
                }
                on:change=set
            />
        </label>
    }
}

fn transfer() -> impl IntoView {
    let (picker, note) = (NodeRef::<Input>::new(), RwSignal::new(Ok::<_, String>(String::new())));
    let export = move |_| {
        dom::download(FILE_NAME, &settings::current().export());
        note.set(Ok(format!("Exported as {FILE_NAME}.")));
    };
    let take_file = move |_| {
        let Some(picker) = picker.get_untracked() else { return };
        let Some(file) = picker.files().and_then(|files| files.get(0)) else { return };
        // So that choosing the same file again is a change too.
        picker.set_value("");
        spawn_local(async move {
            note.try_set(match (import(&file).await, file.name()) {
                (Ok(None), name) => Ok(format!("Imported {name}.")),
                (Ok(Some(refused)), name) => {
                    Err(format!("Imported {name}, but not all of it. {refused}"))
                }
                (Err(cause), name) => Err(format!("{name} was not imported: {cause}.")),
            });
        });
    };
    view! {
        <div class="row">
            <button id="option-export" on:click=export>
                "Export"
            </button>
            <button
                id="option-import"
                on:click=move |_| _ = picker.get_untracked().map(|it| it.click())
            >
                "Import…"
            </button>
            {save_unreadable_settings()}
            <input
                id="option-file"
                type="file"
                accept=".json,application/json"
                aria-label="File to import"
                hidden
                node_ref=picker
                on:change=take_file
            />
        </div>
        <p id="option-note" class="hint" role="status" class:error=move || note.read().is_err()>
            {move || note.get().unwrap_or_else(|words| words)}
        </p>
    }
}

async fn import(file: &File) -> Result<Option<String>, String> {
    if file.size() > LARGEST_FILE {
        return Err("it is too large to be a file of options".into());
    }
    let text = JsFuture::from(file.text()).await.map_err(|error| dom::describe(&error))?;
    settings::merge(&text.as_string().unwrap_or_default(), Origin::File)
}
