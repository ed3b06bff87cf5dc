//! The file that holds the player's servers. It is read afresh each time, since launchers may share it.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use portalspace_relay::{MAX_FILE_BYTES, read_text};
use serde_json::{Value, json};

use super::book::Book;

const VERSION: u64 = 1;
const FILE_NAME: &str = "servers.json";

pub(super) struct Store {
    /// `None` if the system names no folder for settings.
    folder: Option<PathBuf>,
}

impl Store {
    pub(super) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder: folder.or_else(|| Some(dirs::config_dir()?.join("portalspace"))) }
    }

    pub(super) fn load(&self) -> Result<Book> {
        let path = self.folder()?.join(FILE_NAME);
        if !path.exists() {
            return Ok(Book::default());
        }
        read(&path).with_context(|| {
            format!("your servers cannot be read; mend {}, or move it away", path.display())
        })
    }

    /// Nothing is written if the file cannot be read, or if `change` fails.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Book) -> Result<T>) -> Result<T> {
        let path = self.folder()?.join(FILE_NAME);
        let unsaved = || format!("cannot save {}", path.display());
        let _lock = lock(self.folder()?).with_context(unsaved)?;
        let mut book = self.load()?;
        let outcome = change(&mut book)?;
        let mut stored = json!(book);
        stored["version"] = VERSION.into();
        let bytes = serde_json::to_vec_pretty(&stored)?;
        ensure!(bytes.len() <= MAX_FILE_BYTES, "your servers would take over 4 MiB; remove a list");
        replace(&path, &bytes).with_context(unsaved)?;
        Ok(outcome)
    }

    fn folder(&self) -> Result<&Path> {
        self.folder.as_deref().context("there is no folder for settings; name one with --state-dir")
    }
}

fn read(path: &Path) -> Result<Book> {
    let stored: Value = serde_json::from_str(&read_text(path)?)?;
    let version = &stored["version"];
    ensure!(*version == VERSION, "its version is {version}, and this Portalspace reads {VERSION}");
    Ok(serde_json::from_value(stored)?)
}

/// The lock lasts until the file is dropped.
fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("servers.lock"))?;
    file.lock()?;
    Ok(file)
}

/// A crash leaves either the old file or the new one.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("new");
    let mut file = File::create(&draft)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    drop(file);
    fs::rename(draft, path)
}
