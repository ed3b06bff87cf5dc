//! The guest that a tab plays as where a server takes guests. A reload keeps it.

use js_sys::Reflect;
use web_sys::Storage;

use crate::{
    connection::{Account, random},
    dom,
};

/// In `sessionStorage`: the version, the end of the guest's name, and its key, with spaces between.
const KEY: &str = "portalspace.guest";
/// What `performance.navigation.type` is after a reload.
const RELOAD: f64 = 1.0;

/// A duplicated tab starts with a copy of its original's storage, and must be a player of its own.
pub(crate) fn install() {
    let path = ["performance", "navigation", "type"];
    let kind =
        path.iter().try_fold(dom::window().into(), |it, &name| Reflect::get(&it, &name.into()));
    if let Some(storage) = storage().filter(|_| kind.is_ok_and(|kind| kind != RELOAD)) {
        let _ = storage.remove_item(KEY);
    }
}

/// The server tells from the start of the name, `kind`, what to give it.
pub(crate) fn account(server: String, kind: &str) -> Account {
    let stored = storage().and_then(|it| it.get_item(KEY).ok()?).unwrap_or_default();
    let (name, password) = match stored.strip_prefix("1 ").and_then(|it| it.split_once(' ')) {
        Some((name, key)) => (name.into(), key.into()),
        None => (format!("{:012x}", random() >> 16), format!("{:016x}", random())),
    };
    // Where nothing can be stored, each visit is a new guest.
    let _ = storage().map(|it| it.set_item(KEY, &format!("1 {name} {password}")));
    Account { server, name: format!("{kind}{name}"), password, guest: true }
}

fn storage() -> Option<Storage> {
    dom::window().session_storage().ok()?
}
