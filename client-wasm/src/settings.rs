//! What the page remembers between visits, as versioned JSON in `localStorage`. Never a password.

use std::collections::BTreeMap;

use portalspace_game::Bindings;
use serde::{Deserialize, Serialize};
use web_sys::Storage;

use crate::dom;

const KEY: &str = "portalspace.settings";
/// Where settings that cannot be read are put aside, so that saving does not destroy them.
const UNREADABLE_KEY: &str = "portalspace.settings.unreadable";
const VERSION: u32 = 1;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    version: u32,
    pub(crate) bindings: Bindings,
    pub(crate) server: String,
    pub(crate) account: String,
    pub(crate) hints_dismissed: bool,
    /// The id of the set of data files chosen for each server, by the server's name.
    pub(crate) data_sets: BTreeMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            bindings: Bindings::default(),
            server: String::new(),
            account: String::new(),
            hints_dismissed: false,
            data_sets: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub(crate) fn load() -> Self {
        let Some((storage, text)) =
            storage().and_then(|storage| Some((storage.clone(), storage.get_item(KEY).ok()??)))
        else {
            return Self::default();
        };
        Self::parse(&text).unwrap_or_else(|cause| {
            tracing::warn!(
                "the saved settings cannot be read ({cause}); they are kept as {UNREADABLE_KEY}"
            );
            let _ = storage.set_item(UNREADABLE_KEY, &text);
            Self::default()
        })
    }

    /// Changes these settings, and the stored ones, which another tab may have changed in other ways.
    pub(crate) fn change(&mut self, change: impl Fn(&mut Self)) {
        change(self);
        let mut stored = Self::load();
        change(&mut stored);
        let text = js_sys::JSON::stringify(&crate::script::to_js(&stored))
            .map(String::from)
            .unwrap_or_default();
        if storage().is_none_or(|storage| storage.set_item(KEY, &text).is_err()) {
            tracing::warn!("the browser does not let this page save its settings");
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let json = js_sys::JSON::parse(text).map_err(|error| dom::describe(&error))?;
        let settings: Self =
            serde_wasm_bindgen::from_value(json).map_err(|error| error.to_string())?;
        match settings.version {
            VERSION => Ok(settings),
            other => Err(format!("version {other} is from a later release")),
        }
    }
}

fn storage() -> Option<Storage> {
    dom::window().local_storage().ok().flatten()
}

#[cfg(test)]
mod tests {
    use portalspace_game::{Control, Preset};
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test]
    fn version_1_opens_whole() {
        let stored = r#"{"version":1,"bindings":{"preset":"classic","changed":{"jump":["KeyP","Mouse4"]}},
                         "server":"Home","account":"ann","hintsDismissed":true,"dataSets":{"Home":"relay"}}"#;
        let settings = Settings::parse(stored).unwrap();
        assert_eq!(settings.data_sets["Home"], "relay");
        assert_eq!(settings.bindings.preset(), Preset::Classic);
        assert_eq!(settings.bindings.keys(Control::Jump), ["KeyP", "Mouse4"]);
        assert_eq!(
            (&*settings.server, &*settings.account, settings.hints_dismissed),
            ("Home", "ann", true)
        );
    }

    #[wasm_bindgen_test]
    fn two_tabs_keep_each_others_changes() {
        storage().unwrap().clear().unwrap();
        let (mut one, mut other) = (Settings::load(), Settings::load());
        one.change(|settings| _ = settings.bindings.bind(Control::Jump, 0, Some("KeyP")));
        other.change(|settings| settings.account = "ann".into());
        assert_eq!(Settings::load(), Settings { account: "ann".into(), ..one });
    }

    #[wasm_bindgen_test]
    fn what_cannot_be_read_is_put_aside_and_not_lost() {
        for text in ["{broken", r#"{"version":99}"#] {
            storage().unwrap().set_item(KEY, text).unwrap();
            Settings::load().change(|settings| settings.hints_dismissed = true);
            assert_eq!(storage().unwrap().get_item(UNREADABLE_KEY).unwrap().as_deref(), Some(text));
        }
    }
}
