//! The browser program: the page, with its input and panels, and the worker that reads the data files.
//! It holds no rules of the game.

#![cfg(target_arch = "wasm32")]

mod app;
mod audio;
mod connection;
mod data;
mod dom;
mod input;
mod log;
mod panels;
mod relay;
mod script;
mod settings;
mod socket;
mod view;

use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(test)]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Called by `boot.js`.
#[wasm_bindgen]
pub fn run_page() {
    log::install(panels::screens::show_crash);
    app::start();
    audio::install();
    input::install();
    panels::install();
    script::install();
}

/// Called by `worker.js`.
#[wasm_bindgen]
pub fn run_worker() {
    log::install(data::worker::report_trouble);
    data::worker::start();
}

/// The size of this thread's wasm memory, in bytes.
fn memory_bytes() -> u32 {
    (core::arch::wasm32::memory_size::<0>() as u32).saturating_mul(1 << 16)
}
