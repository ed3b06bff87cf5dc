//! Streaming from data files of the real size, served and stored, in headless Chromium. The last
//! line is one JSON object.

use std::{env, path::Path, time::Instant};

use portalspace_tests::{
    Browser, Graphics,
    host::{Host, Meter, choose_folder, enter},
};
use serde_json::{Value, json};

const LANDBLOCKS_A_LAP: u32 = 50;
const TELEPORTS: u32 = 20;
/// Memory at the end of the tour is compared with that after this many laps.
const WARM_LAPS: u32 = 2;
/// Of the tour on stored files, unless `PORTALSPACE_LAPS` says otherwise.
const LAPS: u32 = 10;

fn main() {
    let laps = env::var("PORTALSPACE_LAPS")
        .map_or(LAPS, |laps| laps.parse().expect("PORTALSPACE_LAPS is not a number"));
    let folder = tempfile::tempdir().unwrap();
    portalspace_worldgen::write_real_size(folder.path()).unwrap();
    let host = Host::start(folder.path());
    let mut figures = json!({});
    stored(&host, folder.path(), laps.max(WARM_LAPS), &mut figures);
    served(&host, &mut figures);
    let growth = |source| figures[format!("{source}_portals_wasm_growth")].as_f64().unwrap();
    figures["portals_wasm_growth"] = json!(growth("stored").max(growth("served")));
    println!("{figures}");
}

fn served(host: &Host, figures: &mut Value) {
    let (meter, browser) = (Meter::before(&host.product), Browser::open(Graphics::WebGl2));
    for (name, key) in [("ann", "served_entry_requests"), ("bea", "served_reentry_requests")] {
        browser.visit(&meter.url);
        enter(&browser, name);
        figures[key] = meter.take_requests().into();
    }
    travel(&browser, "served", WARM_LAPS, figures);
}

fn stored(host: &Host, folder: &Path, laps: u32, figures: &mut Value) {
    let (relay, browser) = (host.relay(&[]), Browser::open(Graphics::WebGl2));
    browser.visit(&relay.url);
    let started = Instant::now();
    choose_folder(&browser, folder);
    browser.wait("shown('#copying')");
    figures["import_playable_ms"] = json!(started.elapsed().as_millis());
    browser.wait("shown('#data-space')");
    figures["import_ms"] = json!(started.elapsed().as_millis());
    eprintln!("{figures}");
    browser.visit(&relay.url);
    enter(&browser, "cai");
    let memory = travel(&browser, "stored", laps, figures);
    figures["tour_laps"] = laps.into();
    figures["tour_wasm_growth"] = json!(memory[laps as usize - 1] / memory[WARM_LAPS as usize - 1]);
}

/// Runs up and down the road, then goes twice round the waygates. Gives the memory after each lap.
fn travel(browser: &Browser, source: &str, laps: u32, figures: &mut Value) -> Vec<f64> {
    let mut note = |stage: &str| {
        browser.wait_for_frames();
        browser.wait("P.stats().pendingJobs === 0");
        let (memory, read): (u64, u64) =
            browser.get("[P.stats().wasmBytes, P.stats().dataBytesRead]");
        eprintln!("{source}, after {stage}: {memory} bytes of memory, {read} read");
        figures[format!("{source}_{stage}_wasm_bytes")] = memory.into();
        figures[format!("{source}_{stage}_read_bytes")] = read.into();
        memory as f64
    };
    note("entry");
    // Drawing in software would take the processors from the streaming, which ignores the canvas's size.
    browser.run("Object.assign($('#view').style, { width: '160px', height: '90px' })");
    teleport(browser, 0);
    let start = browser.me().cell >> 16 & 0xFF;
    let memory = (1..=laps).map(|lap| {
        run_to(browser, start + lap % 2 * LANDBLOCKS_A_LAP);
        note(&format!("lap{lap}"))
    });
    let memory = memory.collect();

    // The waygate at the road's end is out of reach by now.
    browser.run("P.recall()");
    let [first, second] = [1, 2].map(|round| {
        (0..=TELEPORTS).for_each(|number| teleport(browser, number));
        note(&format!("teleports{round}"))
    });
    figures[format!("{source}_portals_wasm_growth")] = json!(second / first);
    memory
}

/// North or south, to a row of landblocks.
fn run_to(browser: &Browser, row: u32) {
    browser.run(&format!(
        "const row = () => me().cell >> 16 & 0xFF, way = Math.sign({row} - row());
        window.left = () => ({row} - row()) * way;
        P.face(way > 0 ? 0 : 180);
        P.press('forward');
        const timer = setInterval(() => left() > 0 || (P.release('forward'), clearInterval(timer)), 15);"
    ));
    // In stages, since a wait gives up in the end.
    for left in (0..LANDBLOCKS_A_LAP).step_by(10).rev() {
        browser.wait(&format!("left() <= {left}"));
    }
}

fn teleport(browser: &Browser, number: u32) {
    let [here, next] = [number, (number + 1) % (TELEPORTS + 1)]
        .map(|number| format!("P.state().phase === 'world' && thing('Waygate {number}')"));
    let beside = |gate| format!("{gate}?.cell >>> 16 === me().cell >>> 16");
    browser.wait(&beside(&here));
    browser.run(&format!("P.use(({here}).guid)"));
    browser.wait(&beside(&next));
}
