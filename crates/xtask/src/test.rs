//! `cargo xtask test`.

use std::{env, fs};

use anyhow::Result;
use clap::ValueEnum;
use portalspace_fixtures::chromium;
use serde_json::json;

use crate::shell::{self, Run, Tool, cargo};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Part {
    /// What plain `cargo test` runs.
    Native,
    /// The browser-only code, with wasm-bindgen-test.
    Wasm,
    /// The whole product, with real clicks and keys.
    Browser,
}

pub(crate) fn run(only: Option<Part>, filter: Option<&str>) -> Result<()> {
    if !matches!(only, Some(Part::Native)) {
        // Fail now rather than after the native tests.
        chromium::driver().map_err(anyhow::Error::msg)?;
    }
    for &part in only.as_ref().map_or(Part::value_variants(), std::slice::from_ref) {
        match part {
            Part::Native => shell::stage("native tests", || native(filter))?,
            Part::Wasm => shell::stage("wasm tests", || wasm(filter))?,
            Part::Browser => shell::stage("browser tests", || browser(filter))?,
        }
    }
    Ok(())
}

/// The only native tests that are ignored are those that read other people's captures.
fn native(filter: Option<&str>) -> Result<()> {
    let captures = env::var_os("PORTALSPACE_CAPTURES").map(|_| "--include-ignored");
    cargo("test --").args(captures).args(filter).run()
}

/// The only browser test that is ignored is the one that needs axe-core.
fn browser(filter: Option<&str>) -> Result<()> {
    let axe = shell::root()
        .join(".ci/lint/node_modules/axe-core")
        .is_dir()
        .then_some("--include-ignored");
    cargo("build").run()?;
    cargo("test --package portalspace-tests --test browser -- --test-threads 2")
        .args(axe)
        .args(filter)
        .run()
}

fn wasm(filter: Option<&str>) -> Result<()> {
    let folder = shell::build_folder().join("page");
    let capabilities = folder.join("webdriver.json");
    fs::create_dir_all(&folder)?;
    fs::write(
        &capabilities,
        json!({ "goog:chromeOptions": { "args": chromium::flags() } }).to_string(),
    )?;
    cargo("test --package portalspace-client-wasm --lib --target wasm32-unknown-unknown --profile web-dev --target-dir")
        .arg(folder)
        .args(filter)
        .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", Tool::WASM_BINDGEN.install()?)
        .env("CHROMEDRIVER", chromium::driver().map_err(anyhow::Error::msg)?)
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", capabilities)
        .env("WASM_BINDGEN_TEST_TIMEOUT", "180")
        .run()
}
