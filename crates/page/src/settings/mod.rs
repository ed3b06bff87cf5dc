//! What the page remembers between visits, as versioned JSON. It never holds a password.

mod merge;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use glam::Vec2;
use portalspace_game::{Bindings, Milestone};
use portalspace_render::Quality;
use serde::Serialize;
use ts_rs::TS;

pub use self::merge::Origin;
use crate::{chat_log::OwnTab, gamepad::GamepadBindings};

/// A field can be added without a new version, since whatever is missing keeps its default.
const VERSION: u32 = 1;
pub const SCALES: RangeInclusive<f32> = 0.75..=1.5;

/// How many names are remembered for each server.
const MOST_ACCOUNTS: usize = 12;

/// What the Options and Keys windows hold, and where the player has put things.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Options")]
pub struct Settings {
    version: u32,
    pub bindings: Bindings,
    pub gamepad: GamepadBindings,
    /// The last server to be logged in to. Like `account`, `accounts` and `dataSets`, it belongs to this
    /// browser alone, so scripts and exports get it empty and cannot change it.
    pub server: String,
    pub account: String,
    /// The accounts that have logged in, by the server's name, the latest first.
    pub accounts: BTreeMap<String, Vec<String>>,
    /// The id of the set of data files chosen for each server, by the server's name.
    pub data_sets: BTreeMap<String, String>,
    pub chat_tabs: Vec<OwnTab>,
    pub chat_times: bool,
    pub pack_as_list: bool,
    pub hints_dismissed: bool,
    /// What the guide has ticked off.
    pub first_steps: BTreeSet<Milestone>,
    /// With none, the page chooses.
    pub quality: Option<Quality>,
    pub volumes: Volumes,
    /// From 0.75 to 1.5.
    pub interface_scale: f32,
    /// The top left corners of moved windows, by id, as shares of the screen.
    #[ts(as = "BTreeMap<String, [f32; 2]>")]
    pub places: BTreeMap<String, Vec2>,
    /// The sizes of resized windows, by id, in units of the text's size.
    #[ts(as = "BTreeMap<String, [f32; 2]>")]
    pub sizes: BTreeMap<String, Vec2>,
}

/// Each is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Volumes {
    pub master: f32,
    pub effects: f32,
    pub ambient: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            bindings: Bindings::default(),
            gamepad: GamepadBindings::default(),
            server: String::new(),
            account: String::new(),
            data_sets: BTreeMap::new(),
            accounts: BTreeMap::new(),
            chat_tabs: Vec::new(),
            chat_times: true,
            pack_as_list: false,
            hints_dismissed: false,
            first_steps: BTreeSet::new(),
            quality: None,
            volumes: Volumes { master: 0.7, effects: 1.0, ambient: 0.7 },
            interface_scale: 1.0,
            places: BTreeMap::new(),
            sizes: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// Servers take no notice of a name's case.
    pub fn remember_account(&mut self, server: &str, name: &str) {
        let names = self.accounts.entry(server.into()).or_default();
        names.retain(|known| known.to_lowercase() != name.to_lowercase());
        names.insert(0, name.into());
        names.truncate(MOST_ACCOUNTS);
    }

    pub fn forget_account(&mut self, server: &str, name: &str) {
        if let Some(names) = self.accounts.get_mut(server) {
            names.retain(|known| known != name);
        }
        if self.account == name {
            self.account.clear();
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key of its maps is a string")
    }

    /// As JSON, without what belongs to this browser alone.
    pub fn export(&self) -> String {
        let Self { server, account, accounts, data_sets, .. } = Self::default();
        Self { server, account, accounts, data_sets, ..self.clone() }.to_json()
    }
}
