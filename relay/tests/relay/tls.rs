//! The relay's own TLS.

use std::path::Path;

use futures_util::StreamExt;
use portalspace_relay::Relay;
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{
    Backend, P, Player, Rig, certify, config, encrypt, read_all, request, soon, until,
};

async fn start(folder: &Path, flag: &str) -> Rig {
    let cert = format!("--tls-cert={}", folder.join("fullchain.pem").display());
    let key = format!("--tls-key={}", folder.join("privkey.pem").display());
    Rig::start(&[&cert, &key, flag]).await
}

#[tokio::test]
async fn players_keep_playing_over_tls_while_the_certificate_is_renewed() {
    let folder = tempfile::tempdir().unwrap();
    let client = certify(folder.path());
    let rig = start(folder.path(), "--refresh-seconds=0.02").await;
    let stream = encrypt(&client, rig.at.tcp().await).await.unwrap();
    let origin = [("origin", "https://localhost")];
    let mut player = Player::upgrade(stream, "wss://localhost/ws", &origin).await.unwrap();
    player.set_will(&[(P, b"will")]).await;
    player.greet(&rig.backend).await;

    let renewed = certify(folder.path());
    until(async || encrypt(&renewed, rig.at.tcp().await).await.is_ok()).await;
    let stream = encrypt(&renewed, rig.at.tcp().await).await.unwrap();
    assert_eq!(request(stream, "GET", "/healthz", &[]).await.text(), "ok\n");
    player.greet(&rig.backend).await;

    let (backend, farewell) = tokio::join!(rig.stop(), player.farewell());
    assert_eq!(farewell, "1001 The relay is shutting down.");
    assert_eq!(backend.receive(0).await.0, b"will");
}

#[tokio::test]
async fn a_reader_who_falls_behind_over_tls_is_still_heard_and_misses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let client = certify(folder.path());
    let rig = start(folder.path(), "--max-unread-bytes=2000000").await;
    let stream = encrypt(&client, rig.at.tcp().await).await.unwrap();
    let mut player = Player::upgrade(stream, "wss://localhost/ws", &[]).await.unwrap();
    let source = player.greet(&rig.backend).await;
    for n in 0..200 {
        rig.backend.send(0, &[n; 4000], source).await;
        player.send(P, &[n; 1000]).await;
        assert_eq!(rig.backend.receive(0).await.0, [n; 1000]);
    }
    for n in 0..200 {
        assert_eq!(player.receive().await, (P, vec![n; 4000]));
    }
    player.0.close(None).await.unwrap();
    assert!(matches!(soon(player.0.next()).await, Some(Ok(Message::Close(_)))));
}

#[tokio::test]
async fn the_framing_of_tls_counts_against_the_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let client = certify(folder.path());
    let rig = start(folder.path(), "--max-bytes-per-second=1000").await;
    let stream = encrypt(&client, rig.at.tcp().await).await.unwrap();
    let mut player = Player::upgrade(stream, "wss://localhost/ws", &[]).await.unwrap();
    // The empty pongs are within the 4,000 bytes allowed, but not with a record for each byte.
    for byte in [0x8a, 0x80, 1, 2, 3, 4].repeat(600) {
        player.0.get_mut().write_all(&[byte]).await.unwrap();
    }
    player.0.get_mut().flush().await.unwrap();
    assert_eq!(player.farewell().await, "1008 Your client sent too much data.");
}

#[tokio::test]
async fn a_handshake_that_never_starts_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    certify(folder.path());
    let rig = start(folder.path(), "--handshake-timeout=0.05").await;
    assert_eq!(read_all(rig.at.tcp().await).await, b"");
}

#[tokio::test]
async fn unusable_certificates_are_explained() {
    let (one, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    certify(one.path());
    certify(other.path());
    let (cert, key) = (one.path().join("fullchain.pem"), one.path().join("privkey.pem"));
    let server = Backend::new().await.flag();
    for (cert, key, cause) in [
        (&key, &key, "holds no certificate"),
        (&cert, &cert, "holds no unencrypted private key"),
        (&cert, &other.path().join("privkey.pem"), "KeyMismatch"),
        (&cert, &other.path().join("missing.pem"), "cannot read"),
    ] {
        let (cert, key) = (cert.to_str().unwrap(), key.to_str().unwrap());
        let config = config(&[&server, "--tls-cert", cert, "--tls-key", key]);
        let error = Relay::bind(config).await.err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
