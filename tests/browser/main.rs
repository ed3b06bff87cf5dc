//! The whole product in headless Chromium: page, relay and practice server, with real clicks and keys.

mod character;
mod combat;
mod controls;
mod drawing;
mod files;
mod hosting;
mod inn;
mod interruptions;
mod items;
mod login;
mod options;
mod pictures;
mod social;
mod using;
mod world;

const LEFT: u64 = 0;
const RIGHT: u64 = 2;
/// The bit of an object's physics state that lets others through it.
const ETHEREAL: u32 = 0x4;

/// A JavaScript condition on a door.
fn is_open(door: &str) -> String {
    format!("(thing({door:?}).physicsState & {ETHEREAL}) !== 0")
}
