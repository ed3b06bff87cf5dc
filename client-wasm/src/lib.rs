//! The browser program: the page, with its input and windows, and the worker that reads the data
//! files. It holds no rules of the game.
//!
//! Imports run one way: `ui`, `input` and `script` use `app`, which knows none of them.

#![cfg(target_arch = "wasm32")]

mod app;
mod audio;
mod clicks;
mod connection;
mod crash;
mod data;
mod dom;
mod guest;
mod inbox;
mod input;
mod json;
mod log;
mod memory;
mod notices;
mod relay;
mod script;
mod settings;
mod socket;
mod ui;
mod view;

use wasm_bindgen::prelude::wasm_bindgen;

#[cfg(test)]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Called by `boot.js`.
#[wasm_bindgen]
pub fn run_page() {
    log::install(crash::show);
    settings::install();
    guest::install();
    app::start(app::Observer {
        handle_event: |event| {
            ui::handle_event(event);
            script::handle_event(event);
        },
        draw: ui::draw,
    });
    audio::install();
    input::install();
    ui::install();
    script::install();
}

/// Called by `worker.js`.
#[wasm_bindgen]
pub fn run_worker() {
    log::install(data::worker::report_trouble);
    data::worker::start();
}
