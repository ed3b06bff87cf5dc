//! Who may use what a launcher adds to a relay.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use portalspace_relay::{Entry, Launcher, Server};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;

use crate::support::{Backend, Headers, Rig, config, read_all};

/// It has a server that the player typed, a stranger's entry at the same address, and one file.
struct Stub {
    server: SocketAddr,
    file: NamedTempFile,
}

impl Launcher for Stub {
    fn servers(&self) -> Vec<Server> {
        let entry = |name, address: &str| Entry::at(name, address).unwrap();
        let address = self.server.to_string();
        vec![
            Server::players(entry("Mine", &address), "", true),
            Server::players(entry("Listed", &address), "a list", false),
            Server::players(entry("Everybody", "255.255.255.255"), "", true),
        ]
    }

    fn act(&self, action: &str, _: &[u8]) -> Result<Value, String> {
        Ok(json!(action))
    }

    fn found_file(&self, name: &str) -> Option<PathBuf> {
        (name == "set/a.dat").then(|| self.file.path().into())
    }
}

async fn start(flags: &[&str]) -> (Rig, Backend, String) {
    let (mut config, server, file) = (config(flags), Backend::new().await, NamedTempFile::new());
    // A launcher shares the practice world's files with anybody, which must not cover those found.
    config.share_data = true;
    config.launcher = Some(Arc::new(Stub { server: server.address(), file: file.unwrap() }));
    let rig = Rig::with(config).await;
    let origin = format!("http://{}", rig.at.0);
    (rig, server, origin)
}

/// Whether a visitor can change the servers, see them, reach one, and read a file that was found.
async fn powers(rig: &Rig, headers: Headers<'_>) -> [bool; 4] {
    [
        rig.at.request("POST", "/launcher/add", headers).await.status == 200,
        rig.at.get("/servers.json", headers).await.text().contains("Mine"),
        rig.at.try_join("/ws/Mine", headers).await.is_ok(),
        rig.at.get("/found/set/a.dat", headers).await.status == 200,
    ]
}

#[tokio::test]
async fn its_own_page_reaches_the_players_servers_and_files() {
    let (rig, server, origin) = start(&[]).await;
    let own = [("origin", &*origin), ("sec-fetch-site", "same-origin")];
    assert_eq!(powers(&rig, &own).await, [true; 4]);
    rig.at.try_join("/ws/mine", &own).await.unwrap().greet(&server).await;
    assert_eq!(rig.at.get("/launcher/add", &own).await.status, 405);
    assert_eq!(rig.at.get("/found/set/b.dat", &own).await.status, 404);
    for (path, cause) in [("/ws/Listed", "private address"), ("/ws/Everybody", "not found")] {
        let farewell = rig.at.try_join(path, &own).await.unwrap().farewell().await;
        assert!(farewell.contains(cause), "{farewell}");
    }
}

#[tokio::test]
async fn other_sites_rebound_names_and_proxies_get_nothing() {
    let (rig, _server, origin) = start(&[]).await;
    let own = ("origin", &*origin);
    for headers in [
        &[("origin", "https://other.example")][..],
        &[("origin", "http://127.0.0.1:1")],
        &[("origin", "null")],
        &[("sec-fetch-site", "cross-site")],
        &[("sec-fetch-site", "same-site")],
        &[("host", "rebound.example"), ("origin", "http://rebound.example")],
        &[own, ("x-forwarded-for", "127.0.0.1")],
        &[own, ("forwarded", "for=192.0.2.1")],
        &[own, ("x-real-ip", "192.0.2.1")],
        &[own, ("x-forwarded-proto", "https")],
        &[own, ("via", "1.1 proxy")],
    ] {
        assert_eq!(powers(&rig, headers).await, [false; 4], "{headers:?}");
    }
    // The page's own GETs have no Origin, but its POSTs and sockets always do.
    assert_eq!(powers(&rig, &[]).await, [false, true, false, true]);
}

#[tokio::test]
async fn any_setting_for_hosting_leaves_only_the_operators_servers() {
    for flag in [
        "--allow-host=play.example",
        "--allow-origin=*",
        "--allow-no-origin",
        "--allow-insecure",
        "--share-data",
        "--trusted-proxy=192.0.2.1",
        "--metrics-from=192.0.2.1",
    ] {
        let (rig, _server, origin) = start(&[flag]).await;
        assert_eq!(powers(&rig, &[("origin", &origin)]).await, [false; 4], "{flag}");
        rig.at.join().await.greet(&rig.backend).await;
    }
    // Tests listen on loopback only, so these are not started.
    for flag in ["--listen=0.0.0.0:80", "--tls-cert=cert.pem", "--source-pool=127.64.0.0/10"] {
        let args = portalspace_relay::Args::parse([flag]).unwrap();
        assert!(args.resolve().unwrap().is_hosted(), "{flag}");
    }
}

#[tokio::test]
async fn a_request_that_never_ends_is_given_up() {
    let (rig, _server, origin) = start(&["--handshake-timeout=1"]).await;
    let mut stream = rig.at.tcp().await;
    let head = format!("host: {}\r\norigin: {origin}\r\ncontent-length: 9", rig.at.0);
    stream
        .write_all(format!("POST /launcher/add HTTP/1.1\r\n{head}\r\n\r\n").as_bytes())
        .await
        .unwrap();
    assert!(read_all(stream).await.starts_with(b"HTTP/1.1 408"));
}
