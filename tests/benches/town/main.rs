//! The release page in a town, with crowds of players and then in a melee. `docs/performance.md`
//! explains each figure. The last line is one JSON object.

mod crowd;
#[path = "../runs.rs"]
mod runs;
mod server;
mod take;

use std::{env, fs, path::Path};

use portalspace_base::Position;
use portalspace_tests::{Browser, Graphics, Product};
use serde_json::json;

use self::{
    runs::Figures,
    server::Server,
    take::{Take, metric},
};

/// The size of the picture decides which far things are too small to draw. It is hidden, so that
/// the software GPU need not put it on the screen.
const FULL_HD: &str = "{ width: '1920px', height: '1080px', opacity: 0 }";
const THUMBNAIL: &str = "{ width: '640px', height: '360px', opacity: 1 }";
const FRAMES: usize = 180;
/// Time for the compiler to warm up, and for a crowd to spread out.
const SETTLING_FRAMES: usize = 60;
const STREAMING_FRAMES: usize = 600;
const MONSTERS: f64 = 100.0;
/// Picks on a grid over the crowd. Gives the microseconds for each, and how many took someone.
const PICKS: &str = "(() => {
    const began = rig.realNow();
    let hits = 0;
    for (let n = 0; n < 400; n++) hits += P.pick(560 + n % 40 * 20, 300 + Math.floor(n / 40) * 25) > 0;
    return [(rig.realNow() - began) * 1000 / 400, hits];
})()";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let start = portalspace_worldgen::write_town(folder.path()).unwrap();
    let figures = runs::medians(|number| Visit::begin(folder.path(), start).run(number == 0));
    println!("{}", json!(figures));
}

struct Visit {
    browser: Browser,
    server: Server,
    figures: Figures,
    _relay: Product,
}

impl Visit {
    fn begin(folder: &Path, start: Position) -> Self {
        let server = Server::start(folder, start);
        let named = format!("Town={}", server.address);
        let relay = Product::start(&["--server", &named, "--data", folder.to_str().unwrap()]);
        let browser = Browser::open(Graphics::WebGpu);
        let rig = json!({ "source": include_str!("rig.js") });
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", rig);
        browser.visit(&format!("{}?quality=high", relay.url));
        browser.devtools("Performance.enable", json!({}));
        browser.click("#play");
        browser.wait_for_world();
        assert_eq!(browser.get::<String>("P.stats().backend"), "webgpu");
        browser.run(&format!("P.setTimeOfDay(0.45); Object.assign($('#view').style, {FULL_HD})"));
        Self { browser, server, figures: Figures::new(), _relay: relay }
    }

    fn run(mut self, with_picture: bool) -> Figures {
        self.crowd("town", 0);
        self.crowd("crowd100", 100);
        let batched = self.crowd("crowd250", 250);
        self.unbatched(&batched);
        self.memory();
        if with_picture {
            self.photograph("crowd250");
        }
        self.crowd("crowd1000", 1000);
        let (microseconds, hits): (f64, u32) = self.browser.get(PICKS);
        assert!(hits > 0, "every pick missed the crowd");
        self.note("pick1000_us", microseconds);
        self.streaming();
        self.melee();

        let of = |key: &str| self.figures[key];
        let extra_draw_calls = of("crowd250_draw_calls") - of("town_draw_calls");
        let scaling = of("crowd1000_frame_cpu_ms") / of("crowd100_frame_cpu_ms");
        self.note("crowd250_extra_draw_calls", extra_draw_calls);
        self.note("crowd1000_over_crowd100_cpu", scaling);
        self.figures
    }

    fn crowd(&mut self, scene: &str, size: usize) -> Take {
        self.gather(size);
        self.measure(scene)
    }

    /// Waits for the crowd, and for all that is in sight.
    fn gather(&self, size: usize) {
        self.server.set_crowd(size);
        self.browser.run(&format!(
            "window.changes = {size} - (window.crowd ?? 0);
            window.crowd = {size};
            if (changes) P.on('received', function count({{ name }}) {{
                changes += {{ ObjectCreate: -1, ObjectDelete: 1 }}[name] ?? 0;
                if (changes === 0) P.off('received', count);
            }});
            rig.playOn();"
        ));
        self.browser.wait("changes === 0");
        self.settle();
    }

    fn settle(&self) {
        self.browser.wait_for_frames();
        self.browser.wait("P.stats().pendingJobs === 0");
        Take::of(&self.browser, SETTLING_FRAMES);
    }

    fn measure(&mut self, scene: &str) -> Take {
        let take = self.profiled(scene, FRAMES);
        let [draw_calls, triangles] =
            self.browser.get("[P.stats().drawCalls, P.stats().triangles]");
        for (name, value) in [
            ("draw_calls", draw_calls),
            ("triangles", triangles),
            ("frame_cpu_ms", take.cpu_ms),
            ("messages_ms", take.ms(|frame| frame.messages)),
            ("update_ms", take.ms(|frame| frame.update)),
            ("draw_ms", take.ms(|frame| frame.draw)),
            ("panels_ms", take.ms(|frame| frame.panels)),
        ] {
            self.note(&format!("{scene}_{name}"), value);
        }
        take
    }

    fn unbatched(&mut self, batched: &Take) {
        self.browser.run("P.setBatching(false)");
        Take::of(&self.browser, SETTLING_FRAMES / 2);
        let draw_ms = Take::of(&self.browser, FRAMES / 3).ms(|frame| frame.draw);
        self.note("crowd250_unbatched_draw_calls", self.browser.get("P.stats().drawCalls"));
        self.note("crowd250_unbatched_draw_ms", draw_ms);
        self.note("crowd250_speedup_over_unbatched", draw_ms / batched.ms(|frame| frame.draw));
        self.browser.run("P.setBatching(true)");
    }

    fn memory(&mut self) {
        self.note("crowd250_wasm_bytes", self.browser.get("P.stats().wasmBytes"));
        self.browser.devtools("HeapProfiler.collectGarbage", json!({}));
        self.note("crowd250_js_heap_bytes", metric(&self.browser, "JSHeapUsedSize"));
    }

    /// Runs north into the next landblock, which brings the suburb within reach.
    fn streaming(&mut self) {
        self.gather(0);
        let read = || self.browser.get::<f64>("P.stats().dataBytesRead");
        let (before, landblock) = (read(), self.browser.get::<u32>("me().cell >>> 16"));
        self.browser.run("P.press('forward')");
        let take = self.profiled("streaming", STREAMING_FRAMES);
        self.browser.run("P.release('forward')");
        assert_eq!(self.browser.get::<u32>("me().cell >>> 16"), landblock + 1);
        self.note("streaming_read_bytes", read() - before);
        let [median, slow, slowest] = [0.5, 0.99, 1.0].map(|share| take.percentile_ms(share));
        self.note("streaming_median_ms", median);
        self.note("streaming_slowest_ms", slowest);
        self.note("streaming_p99_over_median", slow / median);
    }

    fn melee(&mut self) {
        self.browser.run("window.health = me().health.current; P.use(thing('Arena Gate').guid)");
        self.browser.run("rig.playOn()");
        self.browser.wait("P.state().phase === 'world' && me().health.current < health - 10");
        self.settle();
        let step_ms = self.measure("melee").step_ms();
        self.note("melee_physics_us_a_body", step_ms * 1000.0 / MONSTERS);
    }

    /// Has one small frame really drawn, to show what is being measured.
    fn photograph(&self, name: &str) {
        let show = |style, paints| {
            self.browser
                .run(&format!("Object.assign($('#view').style, {style}); rig.paints = {paints}"));
            self.browser.get::<u32>("rig.play(1).then((frames) => frames.length)");
        };
        show(THUMBNAIL, true);
        self.browser.screenshot(name);
        show(FULL_HD, false);
    }

    /// With `PORTALSPACE_PROFILES` naming a folder, leaves a profile there for Chromium's DevTools.
    fn profiled(&self, scene: &str, frames: usize) -> Take {
        let Some(folder) = env::var_os("PORTALSPACE_PROFILES") else {
            return Take::of(&self.browser, frames);
        };
        let profiler = |verb| self.browser.devtools(&format!("Profiler.{verb}"), json!({}));
        profiler("enable");
        profiler("start");
        let take = Take::of(&self.browser, frames);
        let path = Path::new(&folder).join(format!("{scene}.cpuprofile"));
        fs::write(path, profiler("stop")["profile"].to_string()).unwrap();
        take
    }

    fn note(&mut self, key: &str, value: f64) {
        eprintln!("{key:40} {value:.2}");
        self.figures.insert(key.to_owned(), value);
    }
}
