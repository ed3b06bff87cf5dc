//! The project's chores: `cargo xtask --help`.

mod bench;
mod dist;
mod imports;
mod layers;
mod shell;
mod test;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use crate::shell::{Run, Tool, cargo};

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Runs every test: native, wasm in headless Chromium, and the whole product.
    Test {
        /// Only this part.
        part: Option<test::Part>,
        /// Only tests whose names hold this.
        filter: Option<String>,
    },
    /// Runs rustfmt, clippy for both targets, and the checks of what may import what.
    Lint,
    /// Starts the practice world, and the page with live reload on http://127.0.0.1:8081.
    Dev,
    /// Measures the product.
    Bench {
        /// Only this benchmark.
        name: Option<bench::Name>,
        /// Print one flat JSON object on the last line.
        #[arg(long)]
        json: bool,
    },
    /// Builds a release archive under target/dist.
    Dist {
        /// Build for this system, such as x86_64-pc-windows-gnu, in place of this one.
        #[arg(long, value_name = "TRIPLE")]
        target: Option<String>,
    },
}

fn main() -> ExitCode {
    let outcome = match Chore::parse() {
        Chore::Test { part, filter } => test::run(part, filter.as_deref()),
        Chore::Lint => lint(),
        Chore::Dev => dev(),
        Chore::Bench { name, json } => bench::run(name, json),
        Chore::Dist { target } => dist::run(target.as_deref()),
    };
    if let Err(error) = &outcome {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(outcome.is_err()))
}

fn lint() -> Result<()> {
    shell::stage("rustfmt and imports", || {
        cargo("fmt --all --check").run()?;
        layers::check().and(imports::check())
    })?;
    shell::stage("clippy, native", || {
        cargo("clippy --workspace --all-targets --all-features -- -D warnings").run()
    })?;
    shell::stage("clippy, wasm32", lint_for_wasm)
}

fn lint_for_wasm() -> Result<()> {
    let in_browser =
        ["base", "protocol", "dat", "physics", "game", "render", "page", "client-wasm"];
    let packages = in_browser.map(|name| format!("--package portalspace-{name}")).join(" ");
    cargo(&format!("clippy --target wasm32-unknown-unknown {packages} -- -D warnings")).run()?;
    cargo("clippy --target wasm32-unknown-unknown --package portalspace-client-wasm --no-default-features -- -D warnings").run()?;
    cargo("clippy --target wasm32-unknown-unknown --package portalspace-client-wasm --all-targets -- -D warnings").run()
}

fn dev() -> Result<()> {
    Tool::WASM_BINDGEN.install()?;
    let mut trunk = shell::command(Tool::TRUNK.install()?);
    cargo("build --bin portalspace").run()?;
    let mut server = shell::command(shell::binary("debug", "portalspace"))
        .arg("--no-open")
        .spawn()
        .context("cannot start portalspace")?;
    let outcome = trunk.arg("serve").run();
    server.kill()?;
    server.wait()?;
    outcome
}
