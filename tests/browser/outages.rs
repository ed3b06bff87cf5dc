//! Play through failing requests, cut sockets, a restarted relay, a sleep and a reload.

mod network;

use portalspace_tests::{Browser, Graphics, Product, udp_pair};
use serde_json::{Value, json};

use self::network::{Fault, Network};

const WHO: &str = "[me().guid, P.inventory().map((it) => `${it.guid} ${it.name}`).sort()]";
const COMEBACKS: &str = "heard.chat.filter((line) => line.includes('connected again')).length";

/// `PORTALSPACE_SEED` gives another order of faults.
#[test]
fn an_evening_of_failures_ends_as_the_same_character_with_the_same_items() {
    let seed = std::env::var("PORTALSPACE_SEED").map_or(22, |seed| seed.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    portalspace_fixtures::write_pack(folder.path());
    let (data, world) = (folder.path().to_str().unwrap(), folder.path().join("world.toml"));
    std::fs::write(&world, include_str!("../../crates/sandbox/worlds/reference.toml")).unwrap();
    let port = udp_pair()[0].local_addr().unwrap().port().to_string();
    let world = world.to_str().unwrap();
    let _server = Product::start(&["--practice-port", &port, "--data", data, "--world", world]);
    let flags = ["--server", &format!("Home=127.0.0.1:{port}"), "--data", data];
    let relay = Product::start(&flags);
    let (network, browser) = (Network::before(&relay), Browser::open(Graphics::Unpainted));

    network.state().lasting = Some(Fault::BadGateway);
    browser.visit(&network.url);
    browser.log_in("ann", "hunter2");
    browser.wait_to_read("#delay", "s late. The relay's host answers with HTTP status 502");
    network.state().lasting = Some(Fault::Refuse);
    browser.wait_to_read("#delay", "s late. The relay does not answer");
    let mut plan =
        vec![Some(Fault::Refuse), Some(Fault::BadGateway), Some(Fault::Hold), None, None];
    fastrand::Rng::with_seed(seed).shuffle(&mut plan);
    plan.push(Some(Fault::Hold));
    network.state().plan = plan;
    network.state().lasting = None;
    browser.enter_as_new("Ann");
    browser.wait("P.stats().pendingJobs === 0 && !shown('#delay') && P.inventory().length > 0");
    assert_eq!(network.state().plan.iter().flatten().count(), 0, "every fault was met");

    browser.submit("#chat-input", "said once");
    browser.wait_to_read("#chat-log", "said once");
    browser.type_text("i");
    browser.wait_for("#inventory");
    let (who, place): (Value, _) = (browser.get(WHO), browser.bounds("#inventory"));
    let is_back = |times: usize| {
        browser.wait(&format!("{COMEBACKS} === {times}"));
        browser.wait_for_world();
        browser.wait(&format!("JSON.stringify({WHO}) === {}", json!(who.to_string())));
        let now = browser.bounds("#inventory");
        assert_eq!((now.x, now.y), (place.x, place.y));
    };

    network.cut_socket();
    browser.wait_to_read("#loading", "Reconnecting");
    assert!(browser.get::<bool>("shown('#chat-log')"));
    is_back(1);
    assert!(network.state().sockets.len() >= 3, "the first attempt was told of the old session");

    let address = relay.url.replace("http://", "");
    drop(relay);
    browser.wait_to_read("#loading-cause", "The relay does not answer");
    let _relay = Product::start(&[&flags[..], &["--listen", &address]].concat());
    is_back(2);

    assert_eq!(browser.text("#chat-log").matches("said once").count(), 1);
    assert_eq!((browser.sent("Talk"), browser.sent("CharacterCreate")), (1, 0));
    let stored: String = browser.get("JSON.stringify([localStorage, sessionStorage])");
    assert!(!stored.contains("hunter2"), "{stored}");
}

#[test]
fn a_sleep_is_not_blamed_on_the_server_and_a_reload_keeps_the_guest() {
    let (_product, browser) = crate::on_reference_pack();
    let guest: u32 = browser.get("me().guid");
    browser.run("const now = Date.now; Date.now = () => now() + 600_000;");
    browser.wait_to_hear("chat", "was asleep for 6");
    browser.wait(&format!("{COMEBACKS} === 1"));
    assert_eq!(browser.get::<u32>("me().guid"), guest);

    browser.run(
        "addEventListener('beforeunload', (event) => event.stopImmediatePropagation(), true);
        location.reload();",
    );
    browser.wait("!window.heard");
    browser.click("#play");
    browser.wait_for_world();
    assert_eq!(browser.get::<u32>("me().guid"), guest);
}
