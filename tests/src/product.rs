//! The product's own programs, run as a user would.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

/// The recordings' cast, on the reference pack.
const REFERENCE_WORLD: &str = include_str!("../../crates/sandbox/worlds/reference.toml");

/// A running program that serves on loopback. It is stopped when dropped.
pub struct Product {
    pub url: String,
    process: Child,
    folder: Option<TempDir>,
}

/// A program that cargo has built with the same profile as the caller.
pub fn program(name: &str) -> PathBuf {
    let caller = env::current_exe().unwrap();
    let path =
        caller.ancestors().nth(2).unwrap().join(name).with_extension(env::consts::EXE_EXTENSION);
    assert!(path.is_file(), "{} is not built; use cargo xtask", path.display());
    path
}

impl Product {
    /// `portalspace`, with the practice world unless `flags` say otherwise.
    pub fn start(flags: &[&str]) -> Self {
        Self::run("portalspace", &[&["--no-open"], flags].concat())
    }

    /// On the reference pack, with the cast of the recordings as changed by `edit`.
    pub fn on_reference_pack(edit: impl FnOnce(&str) -> String) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let world = folder.path().join("world.toml");
        portalspace_fixtures::write_pack(folder.path());
        fs::write(&world, edit(REFERENCE_WORLD)).unwrap();
        let mut product = Self::start(&[
            "--data",
            folder.path().to_str().unwrap(),
            "--world",
            world.to_str().unwrap(),
        ]);
        product.folder = Some(folder);
        product
    }

    pub fn run(name: &str, flags: &[&str]) -> Self {
        let mut command = Command::new(program(name));
        command.args(["--log-level", "warn"]).args(flags);
        if !flags.contains(&"--listen") {
            command.args(["--listen", "127.0.0.1:0"]);
        }
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let line = first.unwrap_or_else(|| panic!("{name} did not start")).unwrap();
        Self { url: line.rsplit(' ').next().unwrap().to_owned(), process, folder: None }
    }
}

impl Drop for Product {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
