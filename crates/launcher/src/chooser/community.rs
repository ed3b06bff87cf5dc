//! Fetching the community's list of servers.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use portalspace_relay::MAX_FILE_BYTES;
use ureq::{Agent, tls::TlsConfig};

pub(crate) const URL: &str =
    "https://raw.githubusercontent.com/acresources/serverslist/master/Servers.xml";
const TIME_LIMIT: Duration = Duration::from_secs(20);

pub(super) fn fetch(url: &str) -> Result<Vec<u8>> {
    #[allow(deprecated, reason = "the relay's provider, which is the simplest to build")]
    let provider = rustls::crypto::ring::default_provider();
    let agent = Agent::config_builder()
        .tls_config(
            TlsConfig::builder().unversioned_rustls_crypto_provider(provider.into()).build(),
        )
        // A redirect must not take an https address to plain http.
        .https_only(!url.starts_with("http://"))
        .timeout_global(Some(TIME_LIMIT))
        .user_agent(concat!("Portalspace/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent();
    let read = |mut reply: ureq::http::Response<ureq::Body>| {
        reply.body_mut().with_config().limit(MAX_FILE_BYTES as u64).read_to_vec()
    };
    let explain = |error| match error {
        ureq::Error::StatusCode(status) => anyhow!("it answered with HTTP status {status}"),
        ureq::Error::BodyExceedsLimit(_) => anyhow!("it is over 4 MiB"),
        ureq::Error::Timeout(_) => anyhow!("it took over {} seconds", TIME_LIMIT.as_secs()),
        ureq::Error::Io(cause) => anyhow!("{cause}"),
        other => anyhow!("{other}"),
    };
    (agent.get(url).call().and_then(read).map_err(explain))
        .with_context(|| format!("cannot fetch {url}"))
}
