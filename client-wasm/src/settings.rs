//! What the page remembers between visits, as versioned JSON in `localStorage`. Never a password.

use std::collections::BTreeMap;

use glam::Vec2;
use portalspace_game::Bindings;
use portalspace_render::Quality;
use serde::{Deserialize, Serialize};
use web_sys::Storage;

use crate::{dom, script};

const KEY: &str = "portalspace.settings";
/// Where settings that cannot be read are put aside, so that saving does not destroy them.
const UNREADABLE_KEY: &str = "portalspace.settings.unreadable";
const VERSION: u32 = 1;
const SCALES: (f32, f32) = (0.75, 1.5);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Settings {
    version: u32,
    pub(crate) bindings: Bindings,
    pub(crate) server: String,
    pub(crate) account: String,
    pub(crate) hints_dismissed: bool,
    /// The id of the set of data files chosen for each server, by the server's name.
    pub(crate) data_sets: BTreeMap<String, String>,
    /// `None` leaves the choice to the page.
    pub(crate) quality: Option<Quality>,
    pub(crate) volumes: Volumes,
    pub(crate) interface_scale: f32,
    /// The top left corners of moved panels, by id, as shares of the screen.
    pub(crate) places: BTreeMap<String, Vec2>,
}

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Volumes {
    pub(crate) master: f32,
    pub(crate) effects: f32,
    pub(crate) ambient: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 0.7, effects: 1.0, ambient: 0.7 }
    }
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
            quality: None,
            volumes: Volumes::default(),
            interface_scale: 1.0,
            places: BTreeMap::new(),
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
        let text = script::to_json(&stored);
        if storage().is_none_or(|storage| storage.set_item(KEY, &text).is_err()) {
            tracing::warn!("the browser does not let this page save its settings");
        }
    }

    /// The options and keys as JSON, without what belongs to this browser alone.
    pub(crate) fn export(&self) -> String {
        script::to_json(&self.with_logins_of(&Self::default()))
    }

    pub(crate) fn import(&mut self, text: &str) -> Result<(), String> {
        let imported = Self::parse(text)?;
        self.change(|settings| *settings = imported.with_logins_of(settings));
        Ok(())
    }

    fn with_logins_of(&self, other: &Self) -> Self {
        let Self { server, account, data_sets, .. } = other.clone();
        Self { server, account, data_sets, ..self.clone() }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let json = js_sys::JSON::parse(text).map_err(|_| "it is not JSON")?;
        let field = |name: &str| js_sys::Reflect::get(&json, &name.into()).unwrap_or_default();
        match field("version").as_f64() {
            Some(version) if version > VERSION.into() => {
                return Err(format!("version {version} is from a later release"));
            }
            Some(_) if field("bindings").is_object() => {}
            _ => return Err("it does not hold Portalspace's options".into()),
        }
        let mut settings: Self = serde_wasm_bindgen::from_value(json)
            .map_err(|error| error.to_string().replacen("Error: ", "", 1))?;
        let Volumes { master, effects, ambient } = &mut settings.volumes;
        let places = settings.places.values_mut().flat_map(AsMut::<[f32; 2]>::as_mut);
        places.chain([master, effects, ambient]).for_each(|share| *share = share.clamp(0.0, 1.0));
        settings.interface_scale = settings.interface_scale.clamp(SCALES.0, SCALES.1);
        Ok(settings)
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
    fn an_import_brings_options_within_bounds_and_leaves_logins_alone() {
        let mine = Settings { account: "ann".into(), ..Settings::default() };
        let theirs = Settings { account: "bob".into(), interface_scale: 40.0, ..mine.clone() };
        assert!(!theirs.export().contains("bob"));
        let mut settings = mine.clone();
        for other in ["", "[]", "7", "{}", r#"{"version":1,"name":"a package"}"#] {
            assert!(settings.import(other).is_err(), "{other}");
        }
        assert_eq!(settings, mine);
        settings.import(&theirs.export()).unwrap();
        assert_eq!(settings, Settings { interface_scale: SCALES.1, ..mine });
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
