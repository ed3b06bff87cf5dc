//! The names of keys and mouse actions: which exist, and how each reads on the screen.

/// What the mouse can do, with the label of each.
pub const MOUSE_ACTIONS: [(&str, &str); 8] = [
    ("Mouse0", "Left click"),
    ("Mouse1", "Middle click"),
    ("Mouse2", "Right click"),
    ("DoubleClick", "Double-click"),
    ("WheelUp", "Wheel up"),
    ("WheelDown", "Wheel down"),
    ("Mouse3", "Back button"),
    ("Mouse4", "Forward button"),
];

/// The keys that are labelled by a sign or a short word, as on a US keyboard.
const SIGNS: [(&str, &str); 16] = [
    ("Backquote", "`"),
    ("Backslash", "\\"),
    ("BracketLeft", "["),
    ("BracketRight", "]"),
    ("Comma", ","),
    ("Equal", "="),
    ("Minus", "-"),
    ("Period", "."),
    ("Quote", "'"),
    ("Semicolon", ";"),
    ("Slash", "/"),
    ("Escape", "Esc"),
    ("ArrowUp", "↑"),
    ("ArrowDown", "↓"),
    ("ArrowLeft", "←"),
    ("ArrowRight", "→"),
];

/// The other values of `KeyboardEvent.code` that belong to no family.
const WORDS: &str = "Abort Again Backspace CapsLock ContextMenu Convert Copy Cut Delete Eject End \
    Enter Find Fn FnLock Help Hiragana Home Hyper Insert KanaMode Katakana NonConvert NumLock Open \
    PageDown PageUp Paste Pause Power PrintScreen Props Resume ScrollLock Select Sleep Space Super \
    Suspend Tab Turbo Undo WakeUp";
/// What the names of the rarer keys begin with.
const FAMILIES: &str = "Audio Browser Intl Lang Launch Media Numpad Volume";
const MODIFIERS: [&str; 5] = ["Alt", "Control", "Meta", "OS", "Shift"];

/// What can stand before a key's name, in this order.
const CHORDS: [&str; 3] = ["Ctrl+", "Alt+", "Shift+"];

/// The name of a key that is pressed while Ctrl, Alt and Shift are `held` or not, as "Shift+KeyQ".
pub fn chord(key: &str, held: [bool; 3]) -> String {
    let prefixes = CHORDS.into_iter().zip(held).filter(|&(_, held)| held && !is_modifier(key));
    prefixes.map(|(prefix, _)| prefix).chain([key]).collect()
}

/// A chord's prefixes, and its key.
fn split_chord(name: &str) -> (&str, &str) {
    let key = CHORDS.iter().fold(name, |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    name.split_at(name.len() - key.len())
}

pub fn is_modifier(name: &str) -> bool {
    MODIFIERS.iter().any(|key| matches!(name.strip_prefix(key), Some("Left" | "Right")))
}

/// Whether a browser can report a key, a chord or a mouse action by this name.
pub fn exists(name: &str) -> bool {
    let (prefixes, name) = split_chord(name);
    if !prefixes.is_empty() && (is_modifier(name) || MOUSE_ACTIONS.iter().any(|it| it.0 == name)) {
        return false;
    }
    let after = |prefix: &str| name.strip_prefix(prefix).unwrap_or_default();
    let is_one = |rest: &str, of: fn(&u8) -> bool| matches!(rest.as_bytes(), [only] if of(only));
    is_one(after("Key"), u8::is_ascii_uppercase)
        || is_one(after("Digit"), u8::is_ascii_digit)
        || is_one(after("Mouse"), u8::is_ascii_digit)
        || after("F").parse().is_ok_and(|number: u8| (1..=24).contains(&number))
        || is_modifier(name)
        || FAMILIES.split(' ').any(|family| !after(family).is_empty())
        || WORDS.split_whitespace().any(|word| word == name)
        || SIGNS.iter().chain(&MOUSE_ACTIONS).any(|&(known, _)| known == name)
}

/// Whether the browser has shortcuts of its own that begin with this key.
pub fn starts_shortcuts(name: &str) -> bool {
    ["Alt", "Control", "Ctrl", "Meta", "OS"].iter().any(|key| name.starts_with(key))
}

pub fn label(name: &str) -> String {
    let (prefixes, key) = split_chord(name);
    format!("{prefixes}{}", plain_label(key))
}

fn plain_label(name: &str) -> String {
    if let Some((_, label)) = SIGNS.iter().chain(&MOUSE_ACTIONS).find(|(known, _)| *known == name) {
        return (*label).into();
    }
    let bare = name.trim_start_matches("Key").trim_start_matches("Digit");
    let spaced = bare.char_indices().flat_map(|(at, c)| {
        [(at > 1 && !c.is_lowercase() && bare.len() > 3).then_some(' '), Some(c)]
    });
    spaced.flatten().collect()
}

#[cfg(test)]
mod tests {
    use portalspace_game::{Bindings, Control, Preset};

    use super::*;

    #[test]
    fn key_names_read_as_words() {
        let labels = ["KeyW", "Digit1", "F12", "ShiftLeft", "Numpad4", "Mouse2"].map(label);
        assert_eq!(labels, ["W", "1", "F12", "Shift Left", "Numpad 4", "Right click"]);
        assert_eq!(label(&chord("Minus", [true, false, true])), "Ctrl+Shift+-");
        assert_eq!(chord("ShiftLeft", [false, false, true]), "ShiftLeft");
    }

    #[test]
    fn the_presets_keys_exist_and_near_misses_do_not() {
        for bindings in [Preset::Modern, Preset::Classic].map(Bindings::new) {
            for key in Control::ALL.iter().flat_map(|&control| bindings.keys(control)) {
                assert!(exists(key), "{key}");
            }
        }
        for name in [
            "T",
            "Keyt",
            "KeyTT",
            "F0",
            "Control",
            "Numpad",
            "space",
            "",
            "Shift+",
            "Shift+Ctrl+KeyT",
            "Alt+Mouse0",
            "Alt+ShiftLeft",
        ] {
            assert!(!exists(name), "{name}");
        }
    }
}
