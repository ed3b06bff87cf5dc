//! Each limit, and the reason that the player is given.

use std::io::ErrorKind;
use std::time::Duration;

use futures_util::SinkExt;
use portalspace_relay::{Content, DataFile};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::support::{P, Player, Rig, config, read_all, soon, until};

async fn with_will(rig: &Rig) -> Player {
    let mut player = rig.at.join().await;
    player.set_will(&[(P + 1, b"will")]).await;
    player.greet(&rig.backend).await;
    player
}

async fn assert_ended(rig: &Rig, player: Player, farewell: &str) {
    assert_eq!(player.farewell().await, farewell);
    assert_eq!(rig.backend.receive(1).await.0, b"will");
}

#[tokio::test]
async fn connections_are_limited_until_somebody_leaves() {
    for (flag, farewell) in [
        ("--max-connections=2", "1013 The relay is full. Try again later."),
        ("--max-connections-per-address=2", "1013 Too many connections from your address."),
    ] {
        let rig = Rig::start(&[flag]).await;
        let (leaver, mut stayer) = (rig.at.join().await, rig.at.join().await);
        assert_eq!(rig.at.join().await.farewell().await, farewell);
        stayer.greet(&rig.backend).await;
        drop(leaver);
        until(async || rig.at.metric("connections").await == 1).await;
        rig.at.join().await.greet(&rig.backend).await;
    }
}

#[tokio::test]
async fn new_connections_are_limited_for_each_address() {
    let rig = Rig::start(&["--max-connections-per-minute=1", "--trusted-proxy=127.0.0.1"]).await;
    rig.at.join().await.greet(&rig.backend).await;
    assert_eq!(rig.at.join().await.farewell().await, "1013 Connecting too often. Wait a minute.");
    rig.at.join_as(&[("x-forwarded-for", "192.0.2.1")]).await.greet(&rig.backend).await;
}

#[tokio::test]
async fn unfinished_handshakes_are_limited_and_players_do_not_count() {
    for (flag, reason) in [
        ("--max-http-connections=2", "The relay is full. Try again later."),
        ("--max-http-connections-per-address=2", "Too many connections from your address."),
    ] {
        let rig = Rig::start(&[flag, "--handshake-timeout=600"]).await;
        let mut player = with_will(&rig).await;
        let (first, _second) = (rig.at.tcp().await, rig.at.tcp().await);
        let refusal = String::from_utf8(read_all(rig.at.tcp().await).await).unwrap();
        assert!(refusal.starts_with("HTTP/1.1 503") && refusal.ends_with(reason), "{refusal}");
        player.greet(&rig.backend).await;
        Player::upgrade(first, "ws://localhost/ws", &[]).await.unwrap().greet(&rig.backend).await;
        assert_eq!(rig.at.get("/healthz", &[]).await.status, 200);
    }
}

#[tokio::test]
async fn messages_of_any_kind_are_limited_by_number() {
    for message in
        [Message::binary(P.to_be_bytes().to_vec()), Message::text(""), Message::Ping(vec![].into())]
    {
        let rig = Rig::start(&["--max-datagrams-per-second=2"]).await;
        let mut player = with_will(&rig).await;
        for _ in 0..200 {
            player.0.feed(message.clone()).await.unwrap();
        }
        player.0.flush().await.unwrap();
        assert_ended(&rig, player, "1008 Your client sent too many packets.").await;
    }
}

#[tokio::test]
async fn bytes_are_limited() {
    let rig = Rig::start(&["--max-bytes-per-second=100"]).await;
    let mut player = with_will(&rig).await;
    player.send(P, &[0; 401]).await;
    assert_ended(&rig, player, "1008 Your client sent too much data.").await;
    assert_eq!(rig.at.metric("bytes_total{to=\"server\"}").await, 9);
}

#[tokio::test]
async fn the_defaults_allow_a_minute_of_play_to_arrive_at_once() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    for _ in 0..60 * 20 {
        player.send(P, &[0; 300]).await;
        assert_eq!(rig.backend.receive(0).await.0.len(), 300);
    }
}

#[tokio::test]
async fn message_size_is_limited_whole_in_fragments_and_when_only_announced() {
    const TOO_LARGE: &str = "1009 Your client sent a message that is too large.";
    let rig = Rig::start(&["--max-message-bytes=100"]).await;
    let mut player = with_will(&rig).await;
    player.send(P, &[0; 98]).await;
    assert_eq!(rig.backend.receive(0).await.0.len(), 98);
    player.send(P, &[0; 99]).await;
    assert_ended(&rig, player, TOO_LARGE).await;

    let mut player = with_will(&rig).await;
    for kind in [Data::Binary, Data::Continue] {
        let fragment = Frame::message(vec![0; 60], OpCode::Data(kind), false);
        player.0.send(Message::Frame(fragment)).await.unwrap();
    }
    assert_ended(&rig, player, TOO_LARGE).await;

    let mut player = with_will(&rig).await;
    let header_of_a_terabyte = [0x82, 0xff, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2, 3, 4];
    player.0.get_mut().write_all(&header_of_a_terabyte).await.unwrap();
    assert_ended(&rig, player, TOO_LARGE).await;
}

#[tokio::test]
async fn a_request_that_does_not_arrive_is_dropped() {
    let rig = Rig::start(&["--handshake-timeout=0.05"]).await;
    let (silent, mut partial) = (rig.at.tcp().await, rig.at.tcp().await);
    partial.write_all(b"GET /ws HTTP/1.1\r\nhost: loc").await.unwrap();
    assert_eq!(read_all(silent).await, b"");
    assert_eq!(read_all(partial).await, b"");
}

#[tokio::test]
async fn oversized_headers_are_refused() {
    let rig = Rig::start(&[]).await;
    assert_eq!(rig.at.get("/healthz", &[("cookie", &"x".repeat(70_000))]).await.status, 431);
}

#[tokio::test]
async fn a_silent_player_is_closed_though_the_server_talks_and_a_talking_one_is_not() {
    let rig = Rig::start(&["--idle-timeout=2"]).await;
    let mut talker = rig.at.join().await;
    let mut silent = with_will(&rig).await;
    let source = silent.greet(&rig.backend).await;
    let chatter = async {
        loop {
            talker.greet(&rig.backend).await;
            rig.backend.send(0, b"still there?", source).await;
            if rig.at.metric("wills_total").await > 0 {
                break talker.greet(&rig.backend).await;
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::join!(
        soon(chatter),
        assert_ended(&rig, silent, "1008 Your client was silent for too long.")
    );
}

#[tokio::test]
async fn a_slow_reader_is_closed_and_delays_nobody() {
    let rig = Rig::start(&["--max-unread-bytes=20000", "--max-datagrams-per-second=1000000"]).await;
    let (mut slow, mut other) = (with_will(&rig).await, rig.at.join().await);
    let source = slow.greet(&rig.backend).await;
    let mut sent_bytes = 0;
    while rig.at.metric("wills_total").await == 0 {
        for _ in 0..20 {
            rig.backend.send(0, &[0; 1000], source).await;
            sent_bytes += 1000;
        }
        other.greet(&rig.backend).await;
        assert!(sent_bytes < 2 << 20, "the relay and the kernel hold too much");
    }
    assert_ended(&rig, slow, "1008 Your connection is too slow to keep up.").await;
}

#[tokio::test]
async fn a_reader_who_catches_up_misses_nothing() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    let source = player.greet(&rig.backend).await;
    for n in 0..200 {
        rig.backend.send(0, &[n; 4000], source).await;
        let carried = u64::from(n) + 2;
        until(async || rig.at.metric("datagrams_total{to=\"player\"}").await == carried).await;
    }
    for n in 0..200 {
        assert_eq!(player.receive().await, (P, vec![n; 4000]));
    }
}

#[tokio::test]
async fn a_rush_longer_than_one_turn_arrives_whole_both_ways() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    let source = player.greet(&rig.backend).await;
    for n in 0..150 {
        rig.backend.send(0, &[n], source).await;
    }
    for n in 0..150 {
        assert_eq!(player.receive().await, (P, vec![n]));
    }
    for _ in 0..200 {
        player.0.feed(Message::text("x".repeat(1000))).await.unwrap();
    }
    player.greet(&rig.backend).await;
}

#[tokio::test]
async fn a_message_of_endless_empty_fragments_counts_against_the_bytes() {
    let rig = Rig::start(&["--max-bytes-per-second=20000"]).await;
    let mut player = with_will(&rig).await;
    let first = Frame::message(vec![], OpCode::Data(Data::Binary), false);
    player.0.send(Message::Frame(first)).await.unwrap();
    let empty_fragments = [0x00, 0x80, 1, 2, 3, 4].repeat(100_000);
    player.0.get_mut().write_all(&empty_fragments).await.unwrap();
    assert_ended(&rig, player, "1008 Your client sent too much data.").await;
}

async fn with_big_file(flags: &[&str]) -> Rig {
    let mut config = config(flags);
    let content = Content::Bytes(vec![0; 32 << 20].into());
    config.data.push(DataFile { name: "big".into(), content });
    Rig::with(config).await
}

/// Starts a download, and reads no more of it than its status.
async fn unread_download(rig: &Rig, visitor: &str) -> (u16, TcpStream) {
    let mut stream = rig.at.tcp().await;
    let head = format!("host: localhost\r\nx-forwarded-for: {visitor}");
    stream.write_all(format!("GET /data/big HTTP/1.1\r\n{head}\r\n\r\n").as_bytes()).await.unwrap();
    let mut status = [0; 12];
    soon(stream.read_exact(&mut status)).await.unwrap();
    (str::from_utf8(&status[9..]).unwrap().parse().unwrap(), stream)
}

#[tokio::test]
async fn a_stalled_download_is_reset() {
    let rig = with_big_file(&["--idle-timeout=0.1", "--share-data"]).await;
    let (_, mut stalled) = unread_download(&rig, "192.0.2.1").await;
    until(async || rig.at.metric("refused_total{reason=\"stalled\"}").await > 0).await;
    let end = soon(stalled.read_to_end(&mut Vec::new())).await;
    assert_eq!(end.unwrap_err().kind(), ErrorKind::ConnectionReset);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_kernel_holds_little_of_an_unread_download() {
    let rig = with_big_file(&["--share-data"]).await;
    let (_, stalled) = unread_download(&rig, "192.0.2.1").await;
    let ends = [rig.at.0, stalled.local_addr().unwrap()].map(|it| format!(":{:04X}", it.port()));
    let queued = || {
        let table = std::fs::read_to_string("/proc/net/tcp").unwrap();
        let mut rows = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
        let row = rows.find(|row| row[1].ends_with(&ends[0]) && row[2].ends_with(&ends[1]))?;
        u32::from_str_radix(&row[4][..8], 16).ok()
    };
    let mut last = None;
    until(async || {
        // Each answer gives the relay several turns in which to write more.
        for _ in 0..20 {
            rig.at.get("/healthz", &[]).await;
        }
        std::mem::replace(&mut last, queued()) == last && last > Some(0)
    })
    .await;
    assert!(last < Some(256 << 10), "{last:?}");
}

#[tokio::test]
async fn downloads_behind_a_proxy_count_by_visitor_and_leave_room_for_health_checks() {
    let limits = ["--max-http-connections=8", "--max-http-connections-per-address=2"];
    let flags = [&limits[..], &["--trusted-proxy=127.0.0.1", "--share-data"]].concat();
    let (rig, mut held) = (with_big_file(&flags).await, Vec::new());
    let visits = [(1, 200), (1, 200), (1, 503), (2, 200), (2, 200), (3, 200), (3, 200), (4, 503)];
    for (visitor, expected) in visits {
        let (status, stream) = unread_download(&rig, &format!("192.0.2.{visitor}")).await;
        assert_eq!(status, expected, "visitor {visitor}");
        if status == 200 { held.push(stream) } else { drop(read_all(stream).await) }
    }
    assert_eq!(rig.at.get("/healthz", &[]).await.status, 200);
    rig.at.join().await.greet(&rig.backend).await;
    held.remove(0);
    until(async || unread_download(&rig, "192.0.2.1").await.0 == 200).await;
}

#[tokio::test]
async fn wills_at_a_shutdown_are_paced_so_that_a_small_buffer_takes_them_all() {
    const PLAYERS: usize = 200;
    let flags = ["--max-connections-per-address=200", "--max-connections-per-minute=200"];
    let (rig, mut players) = (Rig::start(&flags).await, Vec::new());
    // This holds about 80 datagrams.
    socket2::SockRef::from(&rig.backend.0[1]).set_recv_buffer_size(32 << 10).unwrap();
    for _ in 0..PLAYERS {
        players.push(with_will(&rig).await);
    }
    let server = socket2::SockRef::from(&rig.backend.0[1]).try_clone().unwrap();
    let server = tokio::net::UdpSocket::from_std(server.into()).unwrap();
    let wills = async {
        for _ in 0..PLAYERS {
            soon(server.recv(&mut [0; 8])).await.unwrap();
        }
        drop(players);
    };
    tokio::join!(wills, rig.stop());
}
