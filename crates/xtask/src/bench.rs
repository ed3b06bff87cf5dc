//! `cargo xtask bench`. Each benchmark is a `cargo bench` target that ends its output with one flat
//! JSON object; this runs them and merges those.

use std::{env::consts::EXE_EXTENSION, path::PathBuf, process::Command};

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::{Map, Value};

use crate::shell::{self, Run, Tool, cargo};

/// The commit that `software` compares with.
const RELEASED: &str = "9c21b18";

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Name {
    /// The release page in headless Chromium: download size, and start-up in the practice world.
    Page,
    /// A town with crowds of players, a melee and two dungeons: draw calls, processor time, memory.
    Town,
    /// Data files of the real size, served and stored: bytes read, import time, memory on a long tour.
    Data,
    /// The same files served from 60 ms away: round trips to enter the world and to pass a portal.
    Network,
    /// Ten times a veteran's items, spells, goods and chat: what opening, searching and idling cost.
    Veteran,
    /// Frames a second on a software GPU, beside the last release, which is built the first time.
    Software,
    /// The relay under load, and beside websocat.
    Relay,
}

pub(crate) fn run(only: Option<Name>, json: bool) -> Result<()> {
    let mut figures = Map::new();
    for name in only.as_ref().map_or(Name::value_variants(), std::slice::from_ref) {
        let output = match name {
            Name::Page => in_browser("page")?,
            Name::Town => in_browser("town")?,
            Name::Data => in_browser("data")?,
            Name::Network => in_browser("network")?,
            Name::Veteran => in_browser("veteran")?,
            Name::Software => {
                browser_bench("software")?.env("PORTALSPACE_RELEASED", build_released()?).read()?
            }
            Name::Relay => {
                cargo("bench --bench relay").env("WEBSOCAT", Tool::WEBSOCAT.install()?).read()?
            }
        };
        let last = output.lines().last().unwrap_or_default();
        figures.extend(
            serde_json::from_str::<Map<_, _>>(last).context("the benchmark printed no figures")?,
        );
    }
    if json {
        println!("{}", Value::Object(figures));
    } else {
        figures.iter().for_each(|(key, value)| println!("{key:40} {value}"));
    }
    Ok(())
}

fn in_browser(bench: &str) -> Result<String> {
    browser_bench(bench)?.read()
}

fn browser_bench(bench: &str) -> Result<Command> {
    shell::release_build().run()?;
    Ok(cargo(&format!("bench --package portalspace-tests --bench {bench}")))
}

/// It is built outside the checkout, whose cargo settings would otherwise apply to it.
fn build_released() -> Result<PathBuf> {
    let folder = shell::tools().join(format!("portalspace-{RELEASED}"));
    if !folder.exists() {
        shell::command("git")
            .args(["clone", "--quiet", "--no-checkout", "."])
            .arg(&folder)
            .run()?;
    }
    shell::command("git").current_dir(&folder).args(["checkout", "--quiet", RELEASED]).run()?;
    let mut build = cargo("build --release --bin portalspace");
    build.current_dir(&folder).env_remove("CARGO_TARGET_DIR").run()?;
    Ok(folder.join("target/release/portalspace").with_extension(EXE_EXTENSION))
}
