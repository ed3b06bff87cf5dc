//! The player's servers: those that they have typed, and copies of lists.

use std::{
    collections::{HashMap, hash_map},
    net::IpAddr,
    time::{SystemTime, UNIX_EPOCH},
};

use anyhow::{Result, ensure};
use portalspace_relay::{Entry, Server};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::practice;

/// The title of the list that is fetched.
pub(super) const COMMUNITY: &str = "the community's list";
/// The source of a server that the player has typed. Every list has a title.
const TYPED: &str = "";
const MAX_SERVERS: usize = 2000;
const MAX_TITLE_CHARS: usize = 255;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Book {
    added: Vec<Entry>,
    lists: Vec<List>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct List {
    title: String,
    /// In seconds since 1970.
    saved_at: u64,
    servers: Vec<Entry>,
}

impl Book {
    pub(super) fn title_for_file(name: &str) -> Result<String> {
        ensure!(
            (1..=MAX_TITLE_CHARS).contains(&name.chars().count()) && name != COMMUNITY,
            "a list cannot be called {name:?}; rename the file"
        );
        Ok(name.into())
    }

    pub(super) fn servers(&self) -> Vec<Server> {
        let server = |(source, entry): (&str, Entry)| {
            // A file is the player's choice, and they see its addresses, but not where a name leads.
            let is_plain = entry.host == "localhost" || entry.host.parse::<IpAddr>().is_ok();
            Server::players(entry, source, source == TYPED || source != COMMUNITY && is_plain)
        };
        self.merged().into_iter().map(server).collect()
    }

    pub(super) fn lists(&self) -> Value {
        let summary = |List { title, saved_at, servers }: &List| json!({ "title": title, "savedAt": saved_at, "count": servers.len() });
        self.lists.iter().map(summary).collect()
    }

    /// Gives the server's name.
    pub(super) fn add(&mut self, entry: Entry) -> Result<String> {
        let name = entry.name.clone();
        let taken = self.merged().into_iter().map(|(_, entry)| entry.name);
        ensure!(
            taken.chain([practice::NAME.into()]).all(|it| it.to_lowercase() != name.to_lowercase()),
            "there is a server called {name} already; give this one another name"
        );
        self.added.push(entry);
        self.check_size().map(|()| name)
    }

    pub(super) fn remove(&mut self, name: &str) -> Result<()> {
        let removed = self.added.extract_if(.., |entry| entry.name == name).count();
        ensure!(removed > 0, "you have added no server called {name}");
        Ok(())
    }

    /// It takes the place of an earlier copy.
    pub(super) fn put_list(&mut self, title: &str, servers: Vec<Entry>) -> Result<()> {
        let saved_at = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let list = List { title: title.into(), saved_at, servers };
        match self.lists.iter_mut().find(|known| known.title == title) {
            Some(known) => *known = list,
            None => self.lists.push(list),
        }
        self.check_size()
    }

    pub(super) fn forget_list(&mut self, title: &str) -> Result<()> {
        let removed = self.lists.extract_if(.., |list| list.title == title).count();
        ensure!(removed > 0, "there is no list called {title}");
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let count = self.added.len() + self.lists.iter().map(|it| it.servers.len()).sum::<usize>();
        ensure!(
            count <= MAX_SERVERS,
            "that would make {count} servers, and {MAX_SERVERS} is the most"
        );
        Ok(())
    }

    /// Each server once, with its source. The page keeps accounts and patches under a server's name,
    /// so a later server of that name but another address has its address added to it.
    fn merged(&self) -> Vec<(&str, Entry)> {
        let typed = self.added.iter().map(|entry| (TYPED, entry));
        let listed = (self.lists.iter())
            .flat_map(|list| list.servers.iter().map(|entry| (&*list.title, entry)));
        let mut addresses = HashMap::from([(practice::NAME.to_lowercase(), String::new())]);
        let mut merged = Vec::new();
        for (source, entry) in typed.chain(listed) {
            let address = entry.address().to_lowercase();
            for name in [entry.name.clone(), format!("{} ({address})", entry.name)] {
                match addresses.entry(name.to_lowercase()) {
                    hash_map::Entry::Occupied(known) if *known.get() != address => continue,
                    hash_map::Entry::Occupied(_) => {}
                    hash_map::Entry::Vacant(free) => {
                        free.insert(address);
                        merged.push((source, Entry { name, ..entry.clone() }));
                    }
                }
                break;
            }
        }
        merged
    }
}
