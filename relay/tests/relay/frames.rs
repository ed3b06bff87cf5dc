//! The relay frame and the will.

use futures_util::{SinkExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio::net::UdpSocket;
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Backend, P, Rig, soon, until};

#[tokio::test]
async fn datagrams_pass_unchanged_and_apart_on_both_ports() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    let datagrams =
        [0, 1, 123, 124, 484, 1024, 4094].map(|n| (0..n).map(|i| i as u8).collect::<Vec<_>>());
    for (port, name) in [(0, P), (1, P + 1)] {
        for datagram in &datagrams {
            player.send(name, datagram).await;
        }
        for datagram in &datagrams {
            let (received, source) = rig.backend.receive(port).await;
            assert_eq!(&received, datagram);
            rig.backend.send(port, datagram, source).await;
        }
        for datagram in &datagrams {
            assert_eq!(player.receive().await, (name, datagram.clone()));
        }
    }
    assert_eq!(rig.at.metric("datagrams_total{to=\"server\"}").await, 14);
    assert_eq!(rig.at.metric("bytes_total{to=\"player\"}").await, 11_700);
}

#[tokio::test]
async fn a_reply_larger_than_the_message_limit_is_not_cut_short() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    let source = player.greet(&rig.backend).await;
    rig.backend.send(1, &[7; 9000], source).await;
    assert_eq!(player.receive().await, (P + 1, vec![7; 9000]));
}

#[tokio::test]
async fn each_player_keeps_a_socket_of_their_own() {
    let rig = Rig::start(&[]).await;
    let (mut first, mut second) = (rig.at.join().await, rig.at.join().await);
    let source = first.greet(&rig.backend).await;
    assert_ne!(second.greet(&rig.backend).await, source);
    first.send(P + 1, b"again").await;
    assert_eq!(rig.backend.receive(1).await.1, source);
}

#[tokio::test]
async fn other_ports_text_and_short_messages_are_ignored() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    for message in [Message::text("#(text"), Message::binary(vec![]), Message::binary(vec![1])] {
        player.0.send(message).await.unwrap();
    }
    player.greet(&rig.backend).await;
    for port in [P - 1, P + 2, u16::MAX] {
        player.send(port, b"stray").await;
    }
    player.greet(&rig.backend).await;
    assert_eq!(rig.at.metric("datagrams_total{to=\"server\"}").await, 2);
    assert_eq!(rig.at.metric("dropped_total{reason=\"other_port\"}").await, 3);
}

#[tokio::test]
async fn naming_a_real_port_does_not_reach_it() {
    let (rig, bystander) = (Rig::start(&[]).await, Backend::new().await);
    rig.at.join().await.send(bystander.address().port(), b"aimed").await;
    assert_eq!(rig.backend.receive(0).await.0, b"aimed");
    rig.backend.send(0, b"marker", bystander.address()).await;
    assert_eq!(bystander.receive(0).await.0, b"marker");
}

#[tokio::test]
async fn the_highest_port_has_no_neighbour() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    player.send(u16::MAX, b"top").await;
    let (_, source) = rig.backend.receive(0).await;
    rig.backend.send(1, b"unnameable", source).await;
    rig.backend.send(0, b"reply", source).await;
    assert_eq!(player.receive().await, (u16::MAX, b"reply".to_vec()));
}

#[tokio::test]
async fn replies_are_taken_only_from_the_server() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    let source = player.greet(&rig.backend).await;
    let mut strangers = vec![("127.0.0.1", 0)];
    if cfg!(target_os = "linux") {
        strangers.push(("127.0.0.2", rig.backend.address().port()));
    }
    for &stranger in &strangers {
        UdpSocket::bind(stranger).await.unwrap().send_to(b"stray", source).await.unwrap();
    }
    player.greet(&rig.backend).await;
    assert_eq!(rig.at.metric("dropped_total{reason=\"stranger\"}").await, strangers.len() as u64);
}

#[tokio::test]
async fn a_name_chooses_the_server_and_no_name_the_first() {
    let first = Backend::new().await;
    let rig = Rig::start(&[&format!("--server=Frost Fell/2={}", first.address())]).await;
    let listed = rig.at.get("/servers.json", &[]).await.json();
    assert_eq!(listed["servers"][0]["path"], "/ws/Frost%20Fell%2F2");
    for (path, backend) in
        [("/ws", &first), ("/ws/Frost%20Fell%2F2", &first), ("/ws/test", &rig.backend)]
    {
        rig.at.try_join(path, &[]).await.unwrap().greet(backend).await;
    }
    assert_eq!(rig.at.try_join(&format!("/ws/{}", first.address()), &[]).await.err(), Some(404));
    assert_eq!(rig.at.get("/ws", &[]).await.status, 400);
}

#[tokio::test]
async fn the_last_will_is_sent_once_however_the_player_goes() {
    for way in ["left", "lost", "malformed"] {
        let rig = Rig::start(&[]).await;
        let mut player = rig.at.join().await;
        player.set_will(&[(P + 1, b"replaced")]).await;
        let source = player.greet(&rig.backend).await;
        player.set_will(&[(P + 1, b"one"), (P + 2, b"stray"), (P, b"two")]).await;
        match way {
            "left" => {
                player.0.close(None).await.unwrap();
                assert!(matches!(soon(player.0.next()).await, Some(Ok(Message::Close(_)))));
            }
            "lost" => drop(player),
            _ => {
                player.0.get_mut().write_all(&[0x82, 0]).await.unwrap();
                assert_eq!(player.farewell().await, "1002 Your client sent a malformed message.");
            }
        }
        assert_eq!(rig.backend.receive(1).await, (b"one".to_vec(), source));
        assert_eq!(rig.backend.receive(0).await, (b"two".to_vec(), source));
        assert_eq!(rig.at.metric(&format!("closed_total{{reason=\"{way}\"}}")).await, 1);
        assert_eq!(rig.at.metric("datagrams_total{to=\"server\"}").await, 3);
    }
}

#[tokio::test]
async fn datagrams_that_come_with_the_close_go_in_order_and_before_the_will() {
    let rig = Rig::start(&[]).await;
    let mut player = rig.at.join().await;
    player.set_will(&[(P, b"will")]).await;
    for datagram in [b"one", b"two"] {
        player.0.feed(Message::binary([&P.to_be_bytes()[..], datagram].concat())).await.unwrap();
    }
    player.0.close(None).await.unwrap();
    for expected in ["one", "two", "will"] {
        assert_eq!(rig.backend.receive(0).await.0, expected.as_bytes());
    }
}

#[tokio::test]
async fn wills_that_are_empty_cut_short_or_long_send_only_what_they_should() {
    let entry = [0, 1, 0x23, 0x28, b'x'];
    let cut_short = [&entry[..], &[0xff, 0xff, 0x23, 0x28, b'y']].concat();
    for (will, sent) in [(vec![], 0), (cut_short, 1), (entry.repeat(500), 32)] {
        let rig = Rig::start(&[]).await;
        let mut player = rig.at.join().await;
        player.set_will(&[(P, b"replaced")]).await;
        player.send(0, &will).await;
        drop(player);
        until(async || rig.at.metric("connections").await == 0).await;
        assert_eq!(rig.at.metric("bytes_total{to=\"server\"}").await, sent);
    }
}

#[tokio::test]
async fn shutting_down_sends_every_will_and_says_why() {
    let rig = Rig::start(&[]).await;
    let mut farewells = Vec::new();
    for n in 0..20 {
        let mut player = rig.at.join().await;
        player.set_will(&[(P, &[n])]).await;
        player.greet(&rig.backend).await;
        farewells.push(tokio::spawn(player.farewell()));
    }
    let _unfinished_request = rig.at.tcp().await;
    let backend = rig.stop().await;
    let mut wills = Vec::new();
    for farewell in farewells {
        assert_eq!(farewell.await.unwrap(), "1001 The relay is shutting down.");
        wills.extend(backend.receive(0).await.0);
    }
    wills.sort_unstable();
    assert_eq!(wills, (0..20).collect::<Vec<_>>());
}
