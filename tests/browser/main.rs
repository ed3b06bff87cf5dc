//! The whole product in headless Chromium: page, relay and practice server, with real clicks and keys.

mod accessibility;
mod accounts;
mod addons;
mod character;
mod chat;
mod chooser;
mod combat;
mod controls;
mod designer;
mod drawing;
mod engines;
mod files;
mod guide;
mod hosting;
mod inn;
mod interruptions;
mod items;
mod keyboard;
mod login;
mod outages;
mod patches;
mod pictures;
mod reading;
mod releases;
mod scripting;
mod settings;
mod social;
mod using;
mod veteran;
mod windows;
mod world;

use portalspace_tests::{Browser, Graphics, Product};

const LEFT: u64 = 0;
const RIGHT: u64 = 2;
/// The bit of an object's physics state that lets others through it.
const ETHEREAL: u32 = 0x4;

const MARKUP: &str = "<img src=x onerror=alert(1)> é";

/// A guest in the practice world, which is not painted.
fn in_practice_world() -> (Product, Browser) {
    playing(Product::in_practice_world())
}

/// The same on the reference pack, which is quicker to enter.
fn on_reference_pack() -> (Product, Browser) {
    playing(Product::on_reference_pack())
}

fn playing(product: Product) -> (Product, Browser) {
    let browser = Browser::open(Graphics::Unpainted);
    browser.play(&product.url);
    (product, browser)
}

/// The selector of an item's cell in a grid, by the start of its name.
fn cell(grid: &str, name: &str) -> String {
    format!("#{grid} [data-tip^={name:?}]")
}

/// A JavaScript condition on a door.
fn is_open(door: &str) -> String {
    format!("(thing({door:?}).physicsState & {ETHEREAL}) !== 0")
}
