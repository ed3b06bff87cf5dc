//! The panel in which keys are rebound, and the key names on buttons.

use portalspace_game::{Bindings, Control, Panel, Preset, SLOTS};
use web_sys::MouseEvent;

use super::{Shown, name_of, named, window};
use crate::{
    app,
    dom::{self, Node, by_id},
    script,
};

const USUAL_NOTE: &str = "Click a key to change it.";

#[derive(Default)]
pub(super) struct KeysPanel {
    /// The slot that takes the next key.
    listening: Option<(Control, usize)>,
    shown: Shown<(Bindings, Option<(Control, usize)>)>,
}

pub(super) fn install() {
    window::add(Panel::Keys, "Keys", include_str!("keys.html")).on(
        "click",
        |event: &MouseEvent| {
            app::with(|app| {
                let slot = dom::data_at(event, "slot").and_then(|slot| slot.parse().ok());
                app.panels.keys.listening = named(event, "bind").zip(slot);
                let mut note = USUAL_NOTE;
                if let Some(preset) = named::<Preset>(event, "preset") {
                    app.settings.change(|settings| settings.bindings = Bindings::new(preset));
                } else if slot.is_some() {
                    note = "Press a key, or a mouse button over the world. Backspace clears.";
                }
                by_id("keys-note").text(note);
            });
        },
    );
    by_id("keys-note").text(USUAL_NOTE);
}

/// Gives `key` to the slot that is waiting for one, and says whether there was such a slot.
pub(crate) fn capture(key: &str) -> bool {
    app::with(|app| {
        let Some((control, slot)) = app.panels.keys.listening.take() else { return false };
        let mut note = USUAL_NOTE.to_owned();
        if key != "Escape" || control == Control::Cancel {
            let mut bindings = app.settings.bindings.clone();
            if let Some(loser) =
                bindings.bind(control, slot, Some(key).filter(|&key| key != "Backspace"))
            {
                note = format!("{} was taken from “{}”.", key_label(key), loser.label());
            }
            app.settings.change(|settings| settings.bindings = bindings.clone());
        }
        by_id("keys-note").text(&note);
        true
    })
}

impl KeysPanel {
    pub(super) fn refresh(&mut self, open: bool, bindings: &Bindings) {
        self.listening = self.listening.filter(|_| open);
        if self.shown.changed((bindings.clone(), self.listening)).is_none() {
            return;
        }
        by_id("preset-modern").class("on", bindings.preset() == Preset::Modern);
        by_id("preset-classic").class("on", bindings.preset() == Preset::Classic);
        self.build_table(bindings);
        dom::all("button:not(.cell) kbd").for_each(|old| old.0.remove());
        for button in dom::all("button[data-control]") {
            if let Ok(control) = script::from_js(button.0.get_attribute("data-control").into()) {
                add_key(&button, bindings, control);
            }
        }
    }

    fn build_table(&self, bindings: &Bindings) {
        let table = by_id("key-table");
        let scrolled = table.0.scroll_top();
        table.clear();
        for group in Control::ALL.chunk_by(|a, b| a.group() == b.group()) {
            table.add("h3").text(group[0].group());
            for &control in group {
                let (row, keys) = (table.add("div"), bindings.keys(control));
                row.attribute("data-bind", &name_of(&control)).add("span").text(control.label());
                for slot in 0..SLOTS {
                    let listening = self.listening == Some((control, slot));
                    let label = if listening {
                        "…".into()
                    } else {
                        keys.get(slot).map(|key| key_label(key)).unwrap_or_default()
                    };
                    let spoken = format!("{}, key {}: {label}", control.label(), slot + 1);
                    row.add_button(&label)
                        .class("on", listening)
                        .attribute("data-slot", &slot.to_string())
                        .attribute("aria-label", &spoken);
                }
            }
        }
        table.0.set_scroll_top(scrolled);
    }
}

/// Appends the control's first key, if it has one.
pub(super) fn add_key(parent: &Node, bindings: &Bindings, control: Control) {
    if let Some(key) = bindings.keys(control).first() {
        parent.add("kbd").text(&key_label(key));
    }
}

/// Keys are named as on a US keyboard.
pub(super) fn key_label(key: &str) -> String {
    let special = match key {
        "Mouse0" => "Left click",
        "Mouse1" => "Middle click",
        "Mouse2" => "Right click",
        "Backquote" => "`",
        "Quote" => "'",
        "Semicolon" => ";",
        "BracketLeft" => "[",
        "BracketRight" => "]",
        "Escape" => "Esc",
        "ArrowUp" => "↑",
        "ArrowDown" => "↓",
        "ArrowLeft" => "←",
        "ArrowRight" => "→",
        _ => "",
    };
    if !special.is_empty() {
        return special.into();
    }
    let bare = key.trim_start_matches("Key").trim_start_matches("Digit");
    let spaced = bare.char_indices().flat_map(|(at, c)| {
        [(at > 1 && !c.is_lowercase() && bare.len() > 3).then_some(' '), Some(c)]
    });
    spaced.flatten().collect()
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    fn key_names_read_as_words() {
        let labels =
            ["KeyW", "Digit1", "F12", "ShiftLeft", "Numpad4", "Mouse2"].map(super::key_label);
        assert_eq!(labels, ["W", "1", "F12", "Shift Left", "Numpad 4", "Right click"]);
    }
}
