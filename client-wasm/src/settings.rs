//! Keeps the settings in `localStorage`, which all the tabs of the page share.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use portalspace_page::settings::{Origin, Settings};
use web_sys::{Storage, StorageEvent};

use crate::{
    dom,
    notices::{self, Topic},
};

const KEY: &str = "portalspace.settings";
/// Where settings that cannot be read whole are put aside, so that saving does not destroy them.
const UNREADABLE_KEY: &str = "portalspace.settings.unreadable";
/// How many refusals a message spells out.
const LISTED_REFUSALS: usize = 5;

thread_local! {
    static CURRENT: RefCell<Rc<Settings>> = RefCell::default();
    /// The browser has refused a change, so the stored settings are behind this tab's.
    static UNSAVED: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn install() {
    CURRENT.set(Rc::new(load()));
    dom::listen(&dom::window(), "storage", |event: &StorageEvent| {
        if event.key().as_deref() == Some(KEY) && !UNSAVED.get() {
            // A window stays where it is, whatever the player does with its twin in another tab.
            let (mut theirs, own) = (load(), current());
            (theirs.places, theirs.sizes) = (own.places.clone(), own.sizes.clone());
            CURRENT.set(Rc::new(theirs));
        }
    });
}

/// It is another `Rc` after each change.
pub(crate) fn current() -> Rc<Settings> {
    CURRENT.with_borrow(Rc::clone)
}

/// Changes this tab's settings, and the stored ones, which another tab may have changed in other
/// ways. It gives what the change gave for this tab's.
pub(crate) fn change<R>(change: impl Fn(&mut Settings) -> R) -> R {
    let mut own = Settings::clone(&current());
    let mut stored = if UNSAVED.get() { own.clone() } else { load() };
    let outcome = change(&mut own);
    change(&mut stored);
    CURRENT.set(Rc::new(own));
    save(&stored);
    outcome
}

/// Takes what a file or a script names. It gives what was refused, as sentences.
pub(crate) fn merge(json: &str, origin: Origin) -> Result<Option<String>, String> {
    change(|settings| settings.merge(json, origin)).map(|refused| summary(&refused))
}

/// The stored text that last could not be read whole.
pub(crate) fn unreadable_copy() -> Option<String> {
    storage()?.get_item(UNREADABLE_KEY).ok()?
}

fn load() -> Settings {
    let mut settings = Settings::default();
    let Some((storage, text)) =
        storage().and_then(|it| Some((it.clone(), it.get_item(KEY).ok()??)))
    else {
        return settings;
    };
    let trouble = match settings.merge(&text, Origin::Storage) {
        Ok(refused) => summary(&refused)
            .map(|refused| format!("Some of your settings are back at their defaults. {refused}")),
        Err(cause) => Some(format!("Your stored settings cannot be read: {cause}.")),
    };
    // It is told once, though it stays as it is until the next change.
    if let Some(trouble) = trouble.filter(|_| unreadable_copy().as_ref() != Some(&text)) {
        let _ = storage.set_item(UNREADABLE_KEY, &text);
        notices::post(Topic::UnreadableSettings, trouble);
    }
    settings
}

fn save(settings: &Settings) {
    let cause = match storage().map(|storage| storage.set_item(KEY, &settings.to_json())) {
        Some(Ok(())) => None,
        Some(Err(_)) => Some("The browser's storage for this page is full"),
        None => Some("The browser lets this page store nothing"),
    };
    UNSAVED.set(cause.is_some());
    match cause {
        None => notices::withdraw(Topic::UnsavedSettings),
        Some(cause) => notices::post(
            Topic::UnsavedSettings,
            format!(
                "{cause}, so your changes last only until you close this tab. Options can export them."
            ),
        ),
    }
}

fn summary(refused: &[String]) -> Option<String> {
    let (listed, rest) = refused.split_at(refused.len().min(LISTED_REFUSALS));
    let more = (!rest.is_empty()).then(|| format!(" There are {} more.", rest.len()));
    (!listed.is_empty()).then(|| listed.join(" ") + &more.unwrap_or_default())
}

fn storage() -> Option<Storage> {
    dom::window().local_storage().ok().flatten()
}

#[cfg(test)]
mod tests {
    use portalspace_game::Control;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn start_with(text: &str) {
        storage().unwrap().clear().unwrap();
        storage().unwrap().set_item(KEY, text).unwrap();
        notices::withdraw(Topic::UnreadableSettings);
        CURRENT.set(Rc::new(load()));
    }

    #[wasm_bindgen_test]
    fn a_change_keeps_what_another_tab_has_stored_meanwhile() {
        start_with("{}");
        let theirs = r#"{"bindings":{"changed":{"jump":["KeyY"]}},"account":"ann"}"#;
        storage().unwrap().set_item(KEY, theirs).unwrap();
        change(|settings| settings.bindings.bind(Control::Wave, 0, Some("KeyT")));
        merge(r#"{"interfaceScale":1.25}"#, Origin::Script).unwrap();
        let stored = load();
        assert_eq!(
            [Control::Jump, Control::Wave].map(|it| stored.bindings.keys(it)[0]),
            ["KeyY", "KeyT"]
        );
        assert_eq!((&*stored.account, stored.interface_scale), ("ann", 1.25));
    }

    #[wasm_bindgen_test]
    fn what_cannot_be_read_is_named_and_put_aside() {
        for (text, cause) in [
            ("{broken", "not JSON"),
            (r#"{"version":99}"#, "later"),
            (r#"{"quality":3}"#, "quality"),
        ] {
            start_with(text);
            change(|settings| settings.hints_dismissed = true);
            assert_eq!(unreadable_copy().as_deref(), Some(text));
            assert!(notices::all().iter().any(|notice| notice.text.contains(cause)), "{text}");
        }
    }
}
