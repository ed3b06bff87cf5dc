//! Reads settings one value at a time, so that a bad value costs nothing but itself.

use std::{collections::BTreeMap, ops::RangeInclusive};

use glam::Vec2;
use portalspace_game::{Bindings, Control, Preset, Rebinds};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{SCALES, Settings, VERSION, Volumes};
use crate::{chat_log::OwnTab, gamepad, keys};

/// No window is near this many times the text's size.
const LARGEST_WINDOW: f32 = 1000.0;
/// How much of a refused value is quoted.
const QUOTED_CHARACTERS: usize = 40;
const FOREIGN: &str = "it does not hold Portalspace's options";

/// Which names a control can be bound to, and how those are described.
type Names = (fn(&str) -> bool, &'static str);
const KEYS: Names = (keys::exists, "a key's code, such as \"KeyT\", \"Digit1\" or \"F5\"");
const BUTTONS: Names = (gamepad::exists, "a button, such as \"A\", \"Up\" or \"RT+X\"");

/// Where JSON comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// This browser's own storage, which alone holds its logins.
    Storage,
    File,
    /// A script, which need not give a version.
    Script,
}

impl Settings {
    /// Changes what `json` names, and nothing else. It gives a sentence for each value that it has
    /// refused. On an error it has changed nothing.
    pub fn merge(&mut self, json: &str, origin: Origin) -> Result<Vec<String>, String> {
        let json: Value = serde_json::from_str(json).map_err(|error| {
            format!("it is not JSON in UTF-8; see line {}, column {}", error.line(), error.column())
        })?;
        let fields = json.as_object().ok_or(FOREIGN)?;
        match json["version"].as_f64() {
            Some(version) if version > VERSION.into() => {
                return Err(format!("version {version} is from a later release"));
            }
            None if origin == Origin::File => return Err(FOREIGN.into()),
            _ => {}
        }
        let mut reader = Reader::default();
        let taken =
            fields.iter().filter(|(name, value)| self.set(name, value, origin, &mut reader));
        // Many files have a version, and nothing else in common with ours.
        if taken.count() <= 1 && origin == Origin::File {
            return Err(FOREIGN.into());
        }
        Ok(reader.refused)
    }

    /// Gives whether there is a setting of that name.
    fn set(&mut self, name: &str, value: &Value, origin: Origin, reader: &mut Reader) -> bool {
        match name {
            "version" => {}
            "server" | "account" | "accounts" | "dataSets" if origin != Origin::Storage => {}
            "server" => reader.set(&mut self.server, name, value, "text"),
            "account" => reader.set(&mut self.account, name, value, "text"),
            "dataSets" => reader.set_map(&mut self.data_sets, name, value, "the id of a set"),
            "accounts" => reader.set_map(&mut self.accounts, name, value, "a list of names"),
            "chatTabs" => reader.set_chat_tabs(&mut self.chat_tabs, name, value),
            "chatTimes" => reader.set(&mut self.chat_times, name, value, "true or false"),
            "packAsList" => reader.set(&mut self.pack_as_list, name, value, "true or false"),
            "hintsDismissed" => reader.set(&mut self.hints_dismissed, name, value, "true or false"),
            "firstSteps" => reader.set(&mut self.first_steps, name, value, "a list of steps"),
            "quality" => reader.set(&mut self.quality, name, value, "low, medium, high or null"),
            "interfaceScale" => reader.set_number(&mut self.interface_scale, name, value, SCALES),
            "volumes" => reader.set_volumes(&mut self.volumes, value),
            "bindings" => reader.set_bindings(&mut self.bindings, value),
            "gamepad" => {
                if let Some(rebinds) = reader.rebinds(name, value, BUTTONS) {
                    self.gamepad.0 = rebinds;
                }
            }
            "places" => reader.set_pairs(&mut self.places, name, value, 1.0),
            "sizes" => reader.set_pairs(&mut self.sizes, name, value, LARGEST_WINDOW),
            _ => {
                reader.refuse_name(name);
                return false;
            }
        }
        true
    }
}

/// Each `path` names a value for the player, as in `volumes.master`.
#[derive(Default)]
struct Reader {
    refused: Vec<String>,
}

impl Reader {
    fn set<T: DeserializeOwned>(&mut self, to: &mut T, path: &str, value: &Value, wanted: &str) {
        if let Some(value) = self.read(path, value, wanted) {
            *to = value;
        }
    }

    fn set_number(&mut self, to: &mut f32, path: &str, value: &Value, range: RangeInclusive<f32>) {
        self.set(to, path, value, "a number");
        *to = to.clamp(*range.start(), *range.end());
    }

    /// The map is replaced, but an entry that is refused keeps the value that it had.
    fn set_map<T: DeserializeOwned>(
        &mut self,
        to: &mut BTreeMap<String, T>,
        path: &str,
        value: &Value,
        wanted: &str,
    ) {
        let Some(entries) = self.fields(path, value) else { return };
        to.retain(|key, _| entries.contains_key(key));
        for (key, value) in entries {
            if let Some(value) = self.read(&format!("{path}.{key}"), value, wanted) {
                to.insert(key.clone(), value);
            }
        }
    }

    fn set_pairs(&mut self, to: &mut BTreeMap<String, Vec2>, path: &str, value: &Value, most: f32) {
        self.set_map(to, path, value, "a pair of numbers");
        for pair in to.values_mut() {
            *pair = pair.clamp(Vec2::ZERO, Vec2::splat(most));
        }
    }

    fn set_chat_tabs(&mut self, tabs: &mut Vec<OwnTab>, path: &str, value: &Value) {
        let wanted = "at most 8 tabs, each with a name of up to 16 letters, kinds and words";
        match self.read::<Vec<OwnTab>>(path, value, wanted) {
            Some(new) if new.len() <= OwnTab::MOST && new.iter().all(OwnTab::is_within_limits) => {
                *tabs = new
            }
            Some(_) => self.refuse(path, value, wanted),
            None => {}
        }
    }

    fn set_volumes(&mut self, volumes: &mut Volumes, value: &Value) {
        for (name, value) in self.fields("volumes", value).into_iter().flatten() {
            let path = format!("volumes.{name}");
            match name.as_str() {
                "master" => self.set_number(&mut volumes.master, &path, value, 0.0..=1.0),
                "effects" => self.set_number(&mut volumes.effects, &path, value, 0.0..=1.0),
                "ambient" => self.set_number(&mut volumes.ambient, &path, value, 0.0..=1.0),
                _ => self.refuse_name(&path),
            }
        }
    }

    fn set_bindings(&mut self, bindings: &mut Bindings, value: &Value) {
        let Some(fields) = self.fields("bindings", value) else { return };
        // The preset comes first, since `changed` belongs to it.
        if let Some(value) = fields.get("preset")
            && let Some(preset) = self.read("bindings.preset", value, "modern or classic")
        {
            bindings.switch_to(preset);
        }
        for (name, value) in fields {
            let path = format!("bindings.{name}");
            match name.as_str() {
                "preset" => {}
                "changed" => self.set_rebinds(bindings, bindings.preset(), &path, value),
                "kept" => self.set_kept_rebinds(bindings, &path, value),
                _ => self.refuse_name(&path),
            }
        }
    }

    fn set_kept_rebinds(&mut self, bindings: &mut Bindings, path: &str, value: &Value) {
        for (name, value) in self.fields(path, value).into_iter().flatten() {
            let path = format!("{path}.{name}");
            match named::<Preset>(name) {
                Some(preset) if preset == bindings.preset() => {}
                Some(preset) => self.set_rebinds(bindings, preset, &path, value),
                None => self.refuse_name(&path),
            }
        }
    }

    fn set_rebinds(&mut self, bindings: &mut Bindings, preset: Preset, path: &str, value: &Value) {
        if let Some(rebinds) = self.rebinds(path, value, KEYS) {
            bindings.set_rebinds(preset, rebinds);
        }
    }

    fn rebinds(&mut self, path: &str, value: &Value, names: Names) -> Option<Rebinds> {
        let controls = self.fields(path, value)?;
        let mut rebinds = Rebinds::new();
        for (name, value) in controls {
            let path = format!("{path}.{name}");
            let Some(control) = named::<Control>(name) else {
                self.refuse_name(&path);
                continue;
            };
            let Some(all): Option<Vec<Value>> = self.read(&path, value, "a list of keys") else {
                continue;
            };
            let good: Vec<_> =
                all.iter().filter_map(|key| self.key(&path, key, &rebinds, names)).collect();
            // A control whose only key was refused keeps its usual ones, and does not go dead.
            if !good.is_empty() || all.is_empty() {
                rebinds.insert(control, good);
            }
        }
        Some(rebinds)
    }

    fn key(&mut self, path: &str, value: &Value, others: &Rebinds, names: Names) -> Option<String> {
        let (exists, wanted) = names;
        match value.as_str() {
            Some(key) if others.values().flatten().any(|taken| taken == key) => {
                self.refuse(path, value, "a key that has no other job")
            }
            Some(key) if exists(key) => return Some(key.into()),
            _ => self.refuse(path, value, wanted),
        }
        None
    }

    fn read<T: DeserializeOwned>(&mut self, path: &str, value: &Value, wanted: &str) -> Option<T> {
        T::deserialize(value).inspect_err(|_| self.refuse(path, value, wanted)).ok()
    }

    fn fields<'a>(&mut self, path: &str, value: &'a Value) -> Option<&'a Map<String, Value>> {
        if !value.is_object() {
            self.refuse(path, value, "an object");
        }
        value.as_object()
    }

    fn refuse(&mut self, path: &str, value: &Value, wanted: &str) {
        let (path, value) = (brief(path), brief(&value.to_string()));
        self.refused.push(format!("{path} takes {wanted}, not {value}."));
    }

    fn refuse_name(&mut self, path: &str) {
        self.refused.push(format!("There is no option named {}.", brief(path)));
    }
}

fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(&Value::from(name)).ok()
}

fn brief(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
