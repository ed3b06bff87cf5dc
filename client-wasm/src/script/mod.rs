//! `window.portalspace`, the interface for add-ons and tests. `www/portalspace.d.ts` declares it.
//!
//! No call can stop the client: a bad argument, or a read while the app is busy, throws an error.

#![expect(unreachable_pub, reason = "wasm-bindgen exports only methods that are pub")]

mod addons;
mod awaited;
mod commands;
mod events;
mod object;
mod reading;

pub(crate) use self::object::install;

pub(crate) fn handle_event(event: &portalspace_game::Event) {
    awaited::handle_event(event);
    addons::handle_event(event);
    events::tell_listeners(event);
}
