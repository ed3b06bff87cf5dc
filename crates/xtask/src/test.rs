//! `cargo xtask test`.

use std::{env, fs};

use anyhow::Result;
use clap::ValueEnum;
use portalspace_fixtures::{browsers, chromium};
use serde_json::json;

use crate::shell::{self, Run, Tool, cargo};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Part {
    /// What plain `cargo test` runs.
    Native,
    /// The add-ons' JavaScript that needs no browser, with Node.js.
    Addons,
    /// The browser-only code, with wasm-bindgen-test.
    Wasm,
    /// The whole product, with real clicks and keys.
    Browser,
}

pub(crate) fn run(only: Option<Part>, filter: Option<&str>) -> Result<()> {
    if !matches!(only, Some(Part::Native | Part::Addons)) {
        // Fail now rather than after the native tests.
        chromium::driver().map_err(anyhow::Error::msg)?;
    }
    if matches!(only, None | Some(Part::Browser)) && filter.is_none() {
        browsers::firefox().and(browsers::x_server()).map_err(anyhow::Error::msg)?;
    }
    for &part in only.as_ref().map_or(Part::value_variants(), std::slice::from_ref) {
        match part {
            Part::Native => shell::stage("native tests", || native(filter))?,
            Part::Addons => shell::stage("add-on tests", || add_ons(filter))?,
            Part::Wasm => shell::stage("wasm tests", || wasm(filter))?,
            Part::Browser => shell::stage("browser tests", || browser(filter))?,
        }
    }
    Ok(())
}

/// The only native tests that are ignored are those that read other people's captures, and the one
/// that reads their loot profiles too.
fn native(filter: Option<&str>) -> Result<()> {
    let captures = env::var_os("PORTALSPACE_CAPTURES").map(|_| "--include-ignored");
    if captures.is_none() || env::var_os("PORTALSPACE_LOOT_PROFILES").is_some() {
        return cargo("test --").args(captures).args(filter).run();
    }
    cargo("test -- --skip real_profiles").args(captures).args(filter).run()?;
    // This reports it as ignored.
    cargo("test --package portalspace-game --test content real_profiles").run()
}

fn add_ons(filter: Option<&str>) -> Result<()> {
    let folder = fs::read_dir(shell::root().join("tests/addons"))?;
    let files = folder.flatten().map(|entry| entry.path());
    let tests = files.filter(|path| path.to_string_lossy().ends_with(".test.mjs"));
    let pattern = filter.map(|filter| format!("--test-name-pattern={filter}"));
    shell::command("node").arg("--test").args(pattern).args(tests).run()
}

/// The only browser tests that are ignored are those that need axe-core and WebKitGTK.
fn browser(filter: Option<&str>) -> Result<()> {
    let axe = shell::root()
        .join(".ci/lint/node_modules/axe-core")
        .is_dir()
        .then_some("--include-ignored");
    let webkit = browsers::webkit().inspect_err(|lack| eprintln!("skipped: {lack}"));
    let geckodriver = Tool::GECKODRIVER.install()?;
    cargo("build").run()?;
    cargo("test --package portalspace-tests --test browser -- --test-threads 2")
        .env("GECKODRIVER", geckodriver)
        .args(axe)
        .args(webkit.is_err().then_some(["--skip", "webkit"]).into_iter().flatten())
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
