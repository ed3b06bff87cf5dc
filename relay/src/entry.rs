//! What is known of a server, as a list or a player gives it.

use std::net::IpAddr;

use hyper::Uri;
use serde::{Deserialize, Serialize};

pub(crate) const DEFAULT_PORT: &str = "9000";
const MAX_NAME_CHARS: usize = 100;
const MAX_HOST_BYTES: usize = 253;
const MAX_LINK_BYTES: usize = 500;

/// A server's name and address, and what it says of itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub host: String,
    pub port: u16,
    #[serde(default)]
    pub description: String,
    #[serde(flatten)]
    pub details: Details,
}

/// Each is empty if it is not known.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// The server's software, such as `ACE` or `GDLE`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub emulator: String,
    /// Such as `PvE` or `PvP`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rules: String,
    /// Such as `Stable` or `Development`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub status: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub website: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub discord: String,
}

impl Entry {
    /// The error says which part is wrong.
    pub fn new(name: &str, host: &str, port: &str) -> Result<Self, String> {
        let host = host.trim().trim_start_matches('[').trim_end_matches(']');
        if host.parse::<IpAddr>().is_err() && !is_host_name(host) {
            return Err(format!("{host:?} is not a host name or an IP address"));
        }
        let Ok(port @ 1..=65_534) = port.trim().parse() else {
            return Err(format!("{port:?} is not a port from 1 to 65534"));
        };
        let name = tidy(name);
        // Browsers rewrite "/ws/." and "/ws/..".
        if name.chars().all(|c| c == '.') || name.contains(char::is_control) {
            return Err(format!("{name:?} cannot be a server's name"));
        }
        if name.chars().count() > MAX_NAME_CHARS {
            return Err(format!("a server's name has at most {MAX_NAME_CHARS} characters"));
        }
        let (description, details) = Default::default();
        Ok(Self { name, host: host.into(), port, description, details })
    }

    /// From `HOST:PORT`, or from a host alone, which gets the game's usual port.
    pub fn at(name: &str, address: &str) -> Result<Self, String> {
        let address = address.trim();
        let is_host_alone = address.ends_with(']') || address.parse::<IpAddr>().is_ok();
        let parts = address.rsplit_once(':').filter(|_| !is_host_alone);
        let (host, port) = parts.unwrap_or((address, DEFAULT_PORT));
        Self::new(name, host, port)
    }

    /// As `HOST:PORT`.
    pub fn address(&self) -> String {
        let Self { host, port, .. } = self;
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
    }
}

pub(crate) fn is_host_name(text: &str) -> bool {
    (1..=MAX_HOST_BYTES).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
}

/// Puts text on one line, with single spaces.
pub(crate) fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An http or https link. Lists also hold sites with no scheme, and words such as "WIP".
pub(crate) fn web_link(text: &str) -> Option<String> {
    let link = if text.contains("://") { text.into() } else { format!("https://{text}") };
    let uri = link.parse::<Uri>().ok().filter(|_| link.len() <= MAX_LINK_BYTES)?;
    let is_web = matches!(uri.scheme_str(), Some("http" | "https"));
    // A user name before the host can make a link read as another site's.
    let site = uri.authority()?.as_str();
    (is_web && site.contains('.') && !site.contains('@')).then_some(link)
}
