//! Origin, Host, forwarded addresses and source addresses.

use crate::support::Rig;

#[tokio::test]
async fn only_the_relays_own_page_and_programs_are_allowed_by_default() {
    let rig = Rig::start(&[]).await;
    let own = format!("http://{}", rig.at.0);
    rig.at.join_as(&[("origin", &own)]).await.greet(&rig.backend).await;
    rig.at.join().await.greet(&rig.backend).await;
    let lookalike = format!("{own}.other.example");
    for origin in ["https://other.example", "http://127.0.0.1:1", "null", "", "*", &lookalike] {
        assert_eq!(
            rig.at.try_join("/ws", &[("origin", origin)]).await.err(),
            Some(403),
            "{origin}"
        );
        assert_eq!(rig.at.get("/servers.json", &[("origin", origin)]).await.status, 403);
    }
    assert_eq!(rig.at.metric("opened_total").await, 2);
}

#[tokio::test]
async fn the_operator_can_allow_other_origins() {
    let rig = Rig::start(&[
        "--allow-origin=HTTPS://Pages.Example:443/",
        "--allow-origin=http://localhost:8081",
    ])
    .await;
    for (origin, refusal) in [
        ("https://pages.example", None),
        ("http://localhost:8081", None),
        ("http://pages.example", Some(403)),
        ("https://pages.example:444", Some(403)),
    ] {
        assert_eq!(rig.at.try_join("/ws", &[("origin", origin)]).await.err(), refusal, "{origin}");
    }
    let open = Rig::start(&["--allow-origin=*"]).await;
    open.at.join_as(&[("origin", "https://any.example")]).await.greet(&open.backend).await;
}

#[tokio::test]
async fn a_name_that_is_not_the_relays_is_refused_even_with_a_matching_origin() {
    let rig = Rig::start(&["--allow-host=play.example"]).await;
    for (host, refusal) in [
        ("localhost:8081", None),
        ("[::1]:8080", None),
        ("PLAY.example", None),
        ("rebound.example", Some(403)),
        ("localhost.rebound.example", Some(403)),
        ("192.0.2.1", Some(403)),
    ] {
        let headers = [("host", host), ("origin", &format!("http://{host}"))];
        assert_eq!(rig.at.try_join("/ws", &headers).await.err(), refusal, "{host}");
    }
    for (path, status) in [("/", 403), ("/servers.json", 403), ("/data/x", 403), ("/healthz", 200)]
    {
        assert_eq!(rig.at.get(path, &[("host", "rebound.example")]).await.status, status, "{path}");
    }
}

#[tokio::test]
async fn metrics_are_for_this_machine_and_named_scrapers() {
    let rig = Rig::start(&[
        "--trusted-proxy=127.0.0.1",
        "--metrics-from=192.0.2.0/24",
        "--allow-host=play.example",
    ])
    .await;
    let status = async |header| rig.at.get("/metrics", &[header]).await.status;
    assert_eq!(status(("host", "localhost")).await, 200);
    assert_eq!(status(("host", "play.example")).await, 403);
    assert_eq!(status(("x-forwarded-for", "192.0.2.7")).await, 200);
    assert_eq!(status(("x-forwarded-for", "192.0.2.7, 198.51.100.1")).await, 403);

    let untrusting = Rig::start(&["--metrics-from=192.0.2.0/24", "--metrics-from=127.0.0.1"]).await;
    assert_eq!(
        untrusting.at.get("/metrics", &[("x-forwarded-for", "192.0.2.7")]).await.status,
        403
    );
}

#[tokio::test]
async fn forwarded_addresses_are_believed_only_from_trusted_proxies() {
    const REFUSED: &str = "1013 Too many connections from your address.";
    let limit = "--max-connections-per-address=1";
    let rig = Rig::start(&[limit, "--trusted-proxy=203.0.113.1"]).await;
    let _first = rig.at.join_as(&[("x-forwarded-for", "192.0.2.1")]).await;
    assert_eq!(rig.at.join_as(&[("x-forwarded-for", "192.0.2.2")]).await.farewell().await, REFUSED);

    let rig =
        Rig::start(&[limit, "--trusted-proxy=127.0.0.1", "--trusted-proxy=203.0.113.0/24"]).await;
    let join = async |chain| rig.at.join_as(&[("x-forwarded-for", chain)]).await;
    let _first = join("192.0.2.1").await;
    join("192.0.2.2").await.greet(&rig.backend).await;
    for chain in ["192.0.2.3, 192.0.2.1", "192.0.2.1:5000, 203.0.113.9", "junk,::ffff:192.0.2.1"] {
        assert_eq!(join(chain).await.farewell().await, REFUSED, "{chain}");
    }
}

/// Only Linux gives a machine all of 127.0.0.0/8.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_player_gets_the_same_pooled_address_from_any_relay() {
    let mut sources = Vec::new();
    for _ in 0..2 {
        let rig = Rig::start(&["--source-pool=127.64.0.0/10", "--trusted-proxy=127.0.0.1"]).await;
        for player in ["192.0.2.1", "192.0.2.2", "192.0.2.1"] {
            let mut player = rig.at.join_as(&[("x-forwarded-for", player)]).await;
            sources.push(player.greet(&rig.backend).await.ip());
        }
    }
    let (one, other) = (sources[0], sources[1]);
    assert_ne!(one, other);
    assert_eq!(sources, [one, other, one, one, other, one]);
    let pool: ipnet::IpNet = "127.64.0.0/10".parse().unwrap();
    assert!(pool.contains(&one) && pool.contains(&other));
}
