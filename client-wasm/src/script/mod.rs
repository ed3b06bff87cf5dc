//! `window.portalspace`, the interface for add-ons and tests. `www/portalspace.d.ts` declares it.
//!
//! No call can stop the client: a bad argument, or a read while the app is busy, throws an error.

#![expect(unreachable_pub, reason = "wasm-bindgen exports only methods that are pub")]

mod commands;
mod events;
mod object;
mod reading;

pub(crate) use self::{events::tell_listeners, object::install};
