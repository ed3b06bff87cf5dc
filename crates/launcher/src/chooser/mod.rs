//! What the page may ask of a launcher: to keep the player's servers, and to find the game's files.

mod book;
mod community;
mod finder;
mod store;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use portalspace_relay::{Entry, Launcher, Server, ServerList};
use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) use self::community::URL as COMMUNITY_URL;
use self::{
    book::{Book, COMMUNITY},
    finder::Finder,
    store::Store,
};

/// How many of a list's skipped entries are explained.
const EXPLAINED: usize = 3;

pub(crate) struct Chooser {
    store: Store,
    finder: Finder,
    community_url: String,
}

#[derive(Deserialize)]
struct NewServer {
    name: String,
    host: String,
    port: String,
}

impl Chooser {
    /// It reads and writes nothing until the page asks.
    pub(crate) fn new(folder: Option<PathBuf>, community_url: String) -> Self {
        Self { store: Store::new(folder), finder: Finder::default(), community_url }
    }

    fn carry_out(&self, action: &str, body: &[u8]) -> Result<Value> {
        let text = || str::from_utf8(body);
        match action.split_once('/').unwrap_or((action, "")) {
            ("lists", "") => Ok(self.store.load()?.lists()),
            ("find", "") => Ok(self.finder.search()),
            ("fetch", "") => {
                let bytes = community::fetch(&self.community_url)?;
                self.keep_list(COMMUNITY, &bytes)
            }
            ("import", title) => self.keep_list(&Book::title_for_file(title)?, body),
            ("forget", "") => self.store.change(|book| book.forget_list(text()?)).map(Value::from),
            ("remove", "") => self.store.change(|book| book.remove(text()?)).map(Value::from),
            ("add", "") => {
                let entry = serde_json::from_slice::<NewServer>(body)?.entry()?;
                self.store.change(|book| book.add(entry)).map(|name| json!({ "name": name }))
            }
            _ => bail!("there is no action {action:?}"),
        }
    }

    /// A list that cannot be used leaves the last copy as it was.
    fn keep_list(&self, title: &str, bytes: &[u8]) -> Result<Value> {
        let ServerList { entries, skipped } = ServerList::parse(Path::new(title), bytes)?;
        let causes: Vec<_> = (skipped.iter().take(EXPLAINED))
            .map(|(line, cause)| portalspace_relay::abridge(&format!("line {line}: {cause}")))
            .collect();
        let count = entries.len();
        if count == 0 {
            bail!("{title} has no server that can be used ({})", causes.join("; "));
        }
        let entries = entries.into_iter().map(|(_, entry)| entry).collect();
        self.store.change(|book| book.put_list(title, entries))?;
        Ok(json!({ "count": count, "skipped": skipped.len(), "causes": causes }))
    }
}

impl NewServer {
    /// A host that is pasted with its port keeps that port, and the address stands in for a name.
    fn entry(self) -> Result<Entry> {
        let Self { name, host, port } = self;
        let is_nameless = name.trim().is_empty();
        let name = if is_nameless { "unnamed" } else { &name };
        let has_port = host.matches(':').count() == 1 && !host.contains('/') || host.contains("]:");
        let entry = if has_port { Entry::at(name, &host) } else { Entry::new(name, &host, &port) };
        let entry = entry.map_err(anyhow::Error::msg).context("that cannot be added")?;
        Ok(if is_nameless { Entry { name: entry.address(), ..entry } } else { entry })
    }
}

impl Launcher for Chooser {
    /// A book that cannot be read has no servers. The page learns why when it asks for the lists.
    fn servers(&self) -> Vec<Server> {
        self.store.load().map(|book| book.servers()).unwrap_or_default()
    }

    fn act(&self, action: &str, body: &[u8]) -> Result<Value, String> {
        self.carry_out(action, body).map_err(|error| format!("{error:#}"))
    }

    fn found_file(&self, name: &str) -> Option<PathBuf> {
        self.finder.path_of(name)
    }
}
