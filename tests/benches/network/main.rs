//! A first visit to served files of the real size, from near and from far. `docs/performance.md`
//! explains each figure. The last line is one JSON object.

mod proxy;

use std::time::{Duration, Instant};

use portalspace_tests::{
    Browser, Graphics, Product,
    host::{self, Host, Meter},
};
use serde_json::{Value, json};

use self::proxy::Link;

const ROUND_TRIP: Duration = Duration::from_millis(60);
const BROADBAND: f64 = 20e6;
/// All that is in sight has come.
const ALL_THERE: &str = "P.stats().pendingJobs === 0";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    portalspace_worldgen::write_real_size(folder.path()).unwrap();
    let host = Host::start(folder.path());
    let far = Link { round_trip: ROUND_TRIP, bits_a_second: None };
    let slow = Link { bits_a_second: Some(BROADBAND), ..far };
    let [near, far, slow] = [("ann", Link::default()), ("bea", far), ("cai", slow)]
        .map(|(name, link)| visit(&host.product, name, link));

    let mut figures = json!({});
    for (stage, name) in ["enter", "enter_whole", "portal"].into_iter().enumerate() {
        let [near, far, slow] = [&near, &far, &slow].map(|visit| &visit[stage]);
        let round_trips = (far.seconds - near.seconds) / ROUND_TRIP.as_secs_f64();
        let mut note = |key, value: Value| figures[format!("{name}_{key}")] = value;
        note("round_trips", round_trips.round().into());
        note("seconds_at_20_mbit", ((slow.seconds * 10.0).round() / 10.0).into());
        note("requests", far.requests.into());
        note("read_bytes", far.bytes.into());
    }
    figures["practice_first_visit_bytes"] = practice_bytes().into();
    println!("{figures}");
}

#[derive(Debug)]
struct Stage {
    seconds: f64,
    requests: usize,
    bytes: u64,
}

/// From opening the page until the world shows, and until all in sight has come. Then a portal, until
/// the world shows again.
fn visit(relay: &Product, name: &str, link: Link) -> [Stage; 3] {
    let (meter, browser) = (Meter::before(relay), Browser::open(Graphics::Unpainted));
    let so_far = |started: Instant, before: &Stage| Stage {
        seconds: started.elapsed().as_secs_f64(),
        requests: before.requests + meter.take_requests(),
        bytes: browser.get("P.stats().dataBytesRead"),
    };
    let (started, nothing) = (Instant::now(), Stage { seconds: 0.0, requests: 0, bytes: 0 });
    browser.visit(&proxy::before(&meter.url, link));
    host::choose_new_character(&browser, name);
    browser.wait_for_world();
    let shown = so_far(started, &nothing);
    browser.wait(ALL_THERE);
    let whole = so_far(started, &shown);

    browser.wait("thing('Waygate 0')");
    let started = Instant::now();
    browser.run("window.left = me().cell; P.use(thing('Waygate 0').guid)");
    browser.wait("P.state().phase === 'world' && me().cell >>> 16 !== left >>> 16");
    let portal = so_far(started, &nothing);
    let portal = Stage { bytes: portal.bytes - whole.bytes, ..portal };
    let stages = [shown, whole, portal];
    eprintln!("{stages:?}");
    stages
}

fn practice_bytes() -> u64 {
    let (product, browser) = (Product::start(&[]), Browser::open(Graphics::Unpainted));
    browser.play(&product.url);
    browser.wait(ALL_THERE);
    browser.wait_for_frames();
    browser.get("P.stats().dataBytesRead")
}
