//! Frames that a software GPU really draws, in turns with the last release. `PORTALSPACE_RELEASED`
//! names that release's `portalspace`. The last line is one JSON object.

use std::env;

use portalspace_tests::{
    Browser, Graphics, Product,
    bench::{Figures, medians},
};
use serde_json::json;

const SETTLING_FRAMES: u32 = 20;
const FRAMES: u32 = 100;

fn main() {
    let released = env::var("PORTALSPACE_RELEASED").expect("PORTALSPACE_RELEASED");
    let figures = medians(|_| {
        let [own, released] = [("portalspace", "software"), (&released, "software-released")]
            .map(|(program, picture)| frames_a_second(program, picture));
        Figures::from([
            ("software_fps".into(), own),
            ("software_released_fps".into(), released),
            ("software_fps_over_release".into(), own / released),
        ])
    });
    println!("{}", json!(figures));
}

/// Where a new player stands in the practice world's square, at noon.
fn frames_a_second(program: &str, picture: &str) -> f64 {
    let (product, browser) =
        (Product::run(program, &["--no-open"]), Browser::open(Graphics::WebGpu));
    browser.resize(1280, 720);
    browser.play(&product.url);
    browser.run("P.setTimeOfDay(0.5)");
    browser.wait("P.stats().pendingJobs === 0");
    browser.run(&format!(
        "const times = [];
        requestAnimationFrame(function count() {{
            if (times.push(performance.now()) <= {SETTLING_FRAMES} + {FRAMES}) requestAnimationFrame(count);
            else window.seconds = (times.at(-1) - times[{SETTLING_FRAMES}]) / 1000;
        }})"
    ));
    browser.wait("window.seconds");
    assert_eq!(browser.get::<[u32; 2]>("[$('#view').width, $('#view').height]"), [640, 360]);
    browser.screenshot(picture);
    f64::from(FRAMES) / browser.get::<f64>("seconds")
}
