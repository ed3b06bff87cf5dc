//! Finds the relay and asks what it offers: its servers and its data files.

use serde::Deserialize;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, RequestInit, Response, Url};

use crate::{
    data::{RemoteFile, overlays::OverlayId},
    dom,
};

/// The time limit of each request for the relay's directory, and the pause before it.
const ATTEMPT_MILLISECONDS: [(u32, i32); 4] =
    [(5000, 0), (10_000, 500), (10_000, 1000), (10_000, 2000)];
const CHECK_MILLISECONDS: u32 = 3000;
/// A search of the disks may have to wait for the player to allow it.
const SEARCH_MILLISECONDS: u32 = 120_000;

#[derive(Default)]
pub(crate) struct Relay {
    /// Ends in a slash.
    pub(crate) base: String,
    pub(crate) servers: Vec<Server>,
    pub(crate) files: Vec<RemoteFile>,
    /// `files` suit no server but one that takes guests.
    pub(crate) files_are_for_practice: bool,
    /// It runs on the player's machine, where it takes new servers and looks for the game's files.
    pub(crate) is_launcher: bool,
    /// `None` until a launcher has looked.
    pub(crate) found: Option<Vec<FoundSet>>,
    allow_insecure: bool,
    /// Permissions, and `all` if the operator allows no add-ons.
    pub(crate) forbidden_to_add_ons: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
pub(crate) struct Server {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) description: String,
    path: String,
    /// It takes guests.
    pub(crate) practice: bool,
    #[serde(default)]
    pub(crate) emulator: String,
}

/// The game's files in a folder of the launcher's machine.
#[derive(Deserialize)]
pub(crate) struct FoundSet {
    pub(crate) id: String,
    pub(crate) folder: String,
    pub(crate) files: Vec<RemoteFile>,
    /// Why it has no files.
    pub(crate) trouble: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Directory {
    servers: Vec<Server>,
    data: Vec<RemoteFile>,
    #[serde(default)]
    data_is_for_practice: bool,
    #[serde(default)]
    launcher: bool,
    #[serde(default)]
    forbidden_to_add_ons: Vec<String>,
    allow_insecure: bool,
}

impl Relay {
    /// The relay is where the page came from, unless the page's `portalspace-relay` meta tag names another.
    pub(crate) async fn find() -> Result<Self, String> {
        let tag = dom::document().query_selector("meta[name=portalspace-relay]").ok().flatten();
        let named = tag.and_then(|tag| tag.get_attribute("content")).unwrap_or_default();
        let base = base_url(&named, &dom::window().location().href().unwrap_or_default())?;
        let mut directory = Err(JsValue::NULL);
        for (limit, pause) in ATTEMPT_MILLISECONDS {
            if pause > 0 {
                dom::sleep(pause).await;
            }
            directory = fetch_directory(&base, limit).await;
            if directory.is_ok() {
                break;
            }
        }
        let mut directory = directory.map_err(|error| {
            format!("The relay at {base} did not answer ({}).", dom::describe(&error))
        })?;
        locate(&mut directory.data, &format!("{base}data"));
        Ok(Self {
            base,
            servers: directory.servers,
            files: directory.data,
            files_are_for_practice: directory.data_is_for_practice,
            is_launcher: directory.launcher,
            found: None,
            allow_insecure: directory.allow_insecure,
            forbidden_to_add_ons: directory.forbidden_to_add_ons,
        })
    }

    /// Its servers as they are now. `None` if it cannot be reached.
    pub(crate) fn ask_for_servers(&self) -> impl Future<Output = Option<Vec<Server>>> + use<> {
        let base = self.base.clone();
        async move { Some(fetch_directory(&base, CHECK_MILLISECONDS).await.ok()?.servers) }
    }

    /// Has a launcher look for the game's files.
    pub(crate) fn search(&self) -> impl Future<Output = Result<Vec<FoundSet>, JsValue>> + use<> {
        let base = self.base.clone();
        async move {
            let found = fetch("POST", format!("{base}launcher/find"), SEARCH_MILLISECONDS).await?;
            let mut found: Vec<FoundSet> = serde_wasm_bindgen::from_value(found)?;
            for set in &mut found {
                locate(&mut set.files, &format!("{base}found/{}", set.id));
            }
            Ok(found)
        }
    }

    pub(crate) fn server(&self, name: &str) -> Option<&Server> {
        self.servers.iter().find(|server| server.name == name)
    }

    /// The practice server runs on the files that the relay serves, so no others will do.
    pub(crate) fn dictates_files(&self, server: &str) -> bool {
        !self.files.is_empty() && self.server(server).is_some_and(|server| server.practice)
    }

    /// Two relays may give one name to different servers.
    pub(crate) fn overlay_of(&self, server: &Server) -> OverlayId {
        OverlayId::new(&server.name, &self.base)
    }

    /// The password crosses inside the game's protocol in the clear, so a plain socket must not leave this machine.
    pub(crate) fn socket_url(&self, server: &Server) -> Result<String, String> {
        let url = Url::new_with_base(server.path.trim_start_matches('/'), &self.base)
            .map_err(|error| dom::describe(&error))?;
        let secure = url.protocol() == "https:";
        if !secure && !is_loopback(&url.hostname()) && !self.allow_insecure {
            return Err(format!(
                "The relay at {} is not on https, so your password would cross the network unencrypted.",
                url.host()
            ));
        }
        url.set_protocol(if secure { "wss:" } else { "ws:" });
        Ok(url.href())
    }
}

fn base_url(named: &str, page: &str) -> Result<String, String> {
    let folder = match named.trim().trim_end_matches('/') {
        "" => "./".to_owned(),
        url if url.starts_with("https://") || url.starts_with("http://") => format!("{url}/"),
        other => {
            return Err(format!(
                "The page names its relay as {other:?}, which does not start with https://."
            ));
        }
    };
    Url::new_with_base(&folder, page)
        .map(|url| url.href())
        .map_err(|_| format!("The page's relay, {named:?}, is no URL."))
}

/// With a file's version in its URL, the browser's cache answers without asking the relay.
fn locate(files: &mut [RemoteFile], folder: &str) {
    for RemoteFile { url, name, etag, .. } in files {
        *url = format!("{folder}/{name}?v={}", etag.trim_matches('"'));
    }
}

async fn fetch_directory(base: &str, limit_milliseconds: u32) -> Result<Directory, JsValue> {
    let directory = fetch("GET", format!("{base}servers.json"), limit_milliseconds).await?;
    Ok(serde_wasm_bindgen::from_value(directory)?)
}

/// Gives the answer's JSON.
async fn fetch(method: &str, url: String, limit_milliseconds: u32) -> Result<JsValue, JsValue> {
    let options = RequestInit::new();
    options.set_method(method);
    options.set_signal(Some(&AbortSignal::timeout_with_u32(limit_milliseconds)));
    let response = dom::window().fetch_with_str_and_init(&url, &options);
    let response: Response = JsFuture::from(response).await?.unchecked_into();
    if !response.ok() {
        return Err(format!("HTTP status {}", response.status()).into());
    }
    JsFuture::from(response.json()?).await
}

/// `host` is as a URL spells it, so any IPv4 address is in dotted form.
fn is_loopback(host: &str) -> bool {
    let numeric = host.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    host == "localhost"
        || host.ends_with(".localhost")
        || host == "[::1]"
        || numeric && host.starts_with("127.")
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn socket_url(base: &str, allow_insecure: bool) -> Result<String, String> {
        let server = Server { name: "A b".into(), path: "/ws/A%20b".into(), ..Server::default() };
        Relay { base: base.into(), allow_insecure, ..Relay::default() }.socket_url(&server)
    }

    #[wasm_bindgen_test]
    fn a_plain_socket_is_refused_beyond_loopback_unless_the_operator_allows_it() {
        assert_eq!(
            socket_url("http://127.0.0.1:8080/", false).unwrap(),
            "ws://127.0.0.1:8080/ws/A%20b"
        );
        assert_eq!(
            socket_url("https://relay.example/ac/", false).unwrap(),
            "wss://relay.example/ac/ws/A%20b"
        );
        assert!(socket_url("http://relay.example/", false).unwrap_err().contains("password"));
        assert!(socket_url("http://127.0.0.1.example/", false).is_err());
        assert_eq!(
            socket_url("http://relay.example/", true).unwrap(),
            "ws://relay.example/ws/A%20b"
        );
    }

    #[wasm_bindgen_test]
    fn the_relay_is_beside_the_page_unless_another_is_named() {
        let page = "https://pages.example/play/index.html?x";
        assert_eq!(base_url("", page).unwrap(), "https://pages.example/play/");
        assert_eq!(base_url(" https://relay.example/ ", page).unwrap(), "https://relay.example/");
        assert!(base_url("relay.example", page).unwrap_err().contains("https://"));
    }
}
