//! Checks that dependencies between the project's crates point one way.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{Run, cargo};

/// Each crate of the product and the others that it may use, tests aside.
const LAYERS: [(&str, &[&str]); 12] = [
    ("base", &[]),
    ("relay", &[]),
    ("protocol", &["base"]),
    ("dat", &["base"]),
    ("physics", &["base", "dat"]),
    ("render", &["base", "dat"]),
    ("worldgen", &["base", "dat"]),
    ("game", &["base", "protocol", "dat", "physics"]),
    ("probe", &["base", "dat", "game"]),
    ("sandbox", &["base", "protocol", "dat", "physics"]),
    ("page", &["base", "game", "render"]),
    ("client-wasm", &["base", "dat", "game", "page", "render"]),
];

pub(crate) fn check() -> Result<()> {
    let metadata: Value =
        serde_json::from_str(&cargo("metadata --no-deps --format-version 1").read()?)?;
    let packages = metadata["packages"].as_array().context("cargo metadata lists no packages")?;
    for (name, allowed) in LAYERS {
        let package = packages.iter().find(|package| short_name(package) == Some(name));
        let dependencies = package.and_then(|package| package["dependencies"].as_array());
        let built_in = dependencies
            .with_context(|| format!("no crate {name}"))?
            .iter()
            .filter(|d| d["kind"] != "dev");
        for used in built_in.filter_map(short_name) {
            ensure!(
                allowed.contains(&used),
                "{name} must not depend on {used}; see docs/architecture.md"
            );
        }
    }
    Ok(())
}

fn short_name(package: &Value) -> Option<&str> {
    package["name"].as_str()?.strip_prefix("portalspace-")
}
