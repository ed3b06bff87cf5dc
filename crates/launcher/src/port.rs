//! Finding a port for the page when the player has named none.

use std::{net::TcpListener, time::Duration};

use anyhow::{Context, Result, ensure};
use portalspace_relay::DEFAULT_ADDRESS;
use serde_json::Value;

use crate::page;

/// A browser keeps its settings for each port apart, so the same few are tried in the same order.
const PORTS_TRIED: usize = 10;
/// A launcher that is still starting answers only when its world is ready.
const ANSWER_LIMIT: Duration = Duration::from_secs(5);

pub(crate) enum Claim {
    Taken(TcpListener),
    /// The same launcher serves its page at this URL already.
    Running(String),
}

/// `may_join` says that a launcher which is running would do as well as a new one.
pub(crate) fn claim(first: u16, may_join: bool) -> Result<Claim> {
    let host = DEFAULT_ADDRESS.ip();
    for port in (first..=u16::MAX).take(PORTS_TRIED) {
        // Any failure will do, since Windows answers "access denied" for a port that it reserves.
        if let Ok(listener) = TcpListener::bind((host, port)) {
            return Ok(Claim::Taken(listener));
        }
        let url = format!("http://{host}:{port}");
        if may_join && let Some(release) = release_of_launcher(&url) {
            ensure!(
                release == page::RELEASE,
                "another version of Portalspace is running at {url}; close its window, and start \
                 this one again"
            );
            return Ok(Claim::Running(url));
        }
    }
    TcpListener::bind((host, 0))
        .map(Claim::Taken)
        .with_context(|| format!("cannot listen on {host}"))
}

/// `None` if some other program is there.
fn release_of_launcher(url: &str) -> Option<String> {
    let settings = ureq::Agent::config_builder().proxy(None).max_redirects(0);
    let agent = settings.timeout_global(Some(ANSWER_LIMIT)).build().new_agent();
    let get = |path: &str| {
        let bytes =
            agent.get(format!("{url}/{path}")).call().ok()?.body_mut().read_to_vec().ok()?;
        serde_json::from_slice::<Value>(&bytes).ok()
    };
    get("servers.json").filter(|catalogue| catalogue["launcher"] == true)?;
    Some(get("release.json")?["id"].as_str()?.into())
}
