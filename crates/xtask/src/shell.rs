//! Running programs from the repository's root, and installing the Rust tools among them.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};

pub(crate) fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(Path::new(".")).to_owned()
}

pub(crate) fn build_folder() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

pub(crate) fn binary(profile: &str, name: &str) -> PathBuf {
    build_folder().join(profile).join(name).with_extension(env::consts::EXE_EXTENSION)
}

/// A command in the repository's root, with the installed tools on its PATH.
pub(crate) fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    let inherited = env::var_os("PATH").unwrap_or_default();
    if let Ok(path) =
        env::join_paths([tools().join("bin")].into_iter().chain(env::split_paths(&inherited)))
    {
        command.env("PATH", path);
    }
    // `cargo run` describes xtask in these. Build scripts that watch them would be rerun for nothing.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
    command
}

pub(crate) fn cargo(arguments: &str) -> Command {
    let mut cargo = command(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(arguments.split_whitespace());
    cargo
}

/// Naming packages would choose other features than `cargo run --release` does, and so build
/// the dependencies a second time.
pub(crate) fn release_build() -> Command {
    cargo("build --release --bin portalspace --bin portalspace-relay")
}

/// Runs a stage of a chore, and prints how long it took.
pub(crate) fn stage(name: &str, run: impl FnOnce() -> Result<()>) -> Result<()> {
    let started = Instant::now();
    let outcome = run();
    eprintln!("== {name}: {} s", started.elapsed().as_secs());
    outcome
}

pub(crate) trait Run {
    fn run(&mut self) -> Result<()>;
    /// Runs the command for its standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let words = [self.get_program()].into_iter().chain(self.get_args());
        let shown = words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
        let output = self
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot run `{shown}`"))?;
        ensure!(output.status.success(), "`{shown}` failed");
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// A Rust program that a chore needs, at an exact version.
pub(crate) struct Tool {
    program: &'static str,
    package: &'static str,
    version: &'static str,
    options: &'static str,
}

impl Tool {
    /// Must match the `wasm-bindgen` library. Its lock file does not resolve, so no `--locked`.
    pub(crate) const WASM_BINDGEN: Self = Self {
        program: "wasm-bindgen-test-runner",
        package: "wasm-bindgen-cli",
        version: "0.2.130",
        options: "--debug --bin wasm-bindgen --bin wasm-bindgen-test-runner",
    };
    /// Debian has Firefox, but not its driver.
    pub(crate) const GECKODRIVER: Self = Self {
        program: "geckodriver",
        package: "geckodriver",
        version: "0.37.1",
        options: "--debug --locked",
    };
    pub(crate) const TRUNK: Self =
        Self { program: "trunk", package: "trunk", version: "0.21.14", options: "--locked" };
    pub(crate) const WEBSOCAT: Self = Self {
        program: "websocat",
        package: "websocat",
        version: "1.14.1",
        options: "--locked --no-default-features",
    };

    /// The program's path. It is built once, outside the checkout, unless PATH has this version.
    pub(crate) fn install(&self) -> Result<PathBuf> {
        let own = tools().join("bin").join(self.program).with_extension(env::consts::EXE_EXTENSION);
        let fits = |path: &PathBuf| {
            command(path).arg("--version").read().is_ok_and(|text| text.contains(self.version))
        };
        if let Some(found) = [own.clone()].into_iter().chain(which::which(self.program)).find(fits)
        {
            return Ok(found);
        }
        let Self { package, version, options, .. } = self;
        cargo(&format!("install {package} --version {version} --force {options} --root"))
            .arg(tools())
            .run()?;
        Ok(own)
    }
}

pub(crate) fn tools() -> PathBuf {
    env::home_dir().unwrap_or_else(env::temp_dir).join(".cache/portalspace/tools")
}
