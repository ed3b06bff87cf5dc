//! The release page on the real-size set: in a town with crowds of players, in a melee, in a large
//! dungeon and in an Academy. `docs/performance.md` explains each figure. The last line is one JSON object.

use std::{env, fs, path::Path};

use portalspace_base::Position;
use portalspace_tests::{
    Browser, Product,
    bench::{Figures, Frame, Server, Take, medians, play, stretches, trace},
};
use serde_json::json;

/// The size of the picture decides which far things are too small to draw.
const FULL_HD: &str = "{ width: '1920px', height: '1080px' }";
const THUMBNAIL: &str = "{ width: '640px', height: '360px' }";
const DAY: f32 = 0.45;
const NIGHT: f32 = 0.02;
/// Twice the player's weave, which is in `rig.js`.
const FRAMES: usize = 128;
/// One weave, in which the compiler warms up.
const SETTLING_FRAMES: usize = 64;
const STREAMING_FRAMES: usize = 360;
const MONSTERS: f64 = 100.0;
const PICKS: u32 = 400;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let start = portalspace_worldgen::write_town(folder.path()).unwrap();
    let figures = medians(|number| Visit::begin(folder.path(), start).run(number == 0));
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
        let browser = Browser::open_traced();
        let rig = json!({ "source": include_str!("rig.js") });
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", rig);
        browser.visit(&format!("{}?quality=high", relay.url));
        browser.click("#play");
        browser.wait_for_world();
        assert_eq!(browser.get::<String>("P.stats().backend"), "webgpu");
        browser.run("rig.weaves = true");
        browser.run(&format!("P.setTimeOfDay({DAY}); Object.assign($('#view').style, {FULL_HD})"));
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
        self.night();
        self.crowd("crowd1000", 1000);
        self.picks();
        self.streaming();
        for (scene, gate) in [("dungeon", "Dungeon Gate"), ("academy", "Academy Gate")] {
            self.pass(gate);
            self.measure(scene);
            self.note(&format!("{scene}_wasm_bytes"), self.browser.get("P.stats().wasmBytes"));
            if with_picture {
                self.photograph(scene);
            }
        }
        self.melee();

        let of = |key: &str| self.figures[key];
        let extra_draw_calls = of("crowd250_draw_calls") - of("town_draw_calls");
        let scaling = of("crowd1000_frame_cpu_ms") / of("crowd100_frame_cpu_ms");
        let over_town = of("crowd250_frame_cpu_ms") / of("town_frame_cpu_ms");
        self.note("crowd250_extra_draw_calls", extra_draw_calls);
        self.note("crowd250_over_town_cpu", over_town);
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

    /// Goes through a gate, and waits for all that is in sight beyond it.
    fn pass(&self, gate: &str) {
        self.browser.run("rig.playOn()");
        self.browser.wait(&format!("thing('{gate}')"));
        self.browser.run(&format!("window.left = me(); P.use(thing('{gate}').guid)"));
        self.browser.wait(
            "P.state().phase === 'world' && (me().cell >>> 16 !== left.cell >>> 16
                || Math.abs(me().position[1] - left.position[1]) > 100)",
        );
        self.settle();
    }

    fn settle(&self) {
        self.browser.wait_for_frames();
        self.browser.wait("P.stats().pendingJobs === 0");
        play(&self.browser, SETTLING_FRAMES);
    }

    fn measure(&mut self, scene: &str) -> Take {
        let take = self.profiled(scene, FRAMES);
        let [draw_calls, triangles] =
            self.browser.get("[P.stats().drawCalls, P.stats().triangles]");
        for (name, value) in [
            ("draw_calls", draw_calls),
            ("triangles", triangles),
            ("frame_cpu_ms", take.mean_ms(Frame::whole)),
            ("update_ms", take.mean_ms(|frame| frame.update)),
            ("draw_ms", take.mean_ms(|frame| frame.draw)),
            ("panels_ms", take.mean_ms(|frame| frame.panels)),
            ("between_ms", take.mean_ms(|frame| frame.between)),
        ] {
            self.note(&format!("{scene}_{name}"), value);
        }
        take
    }

    fn unbatched(&mut self, batched: &Take) {
        self.browser.run("P.setBatching(false)");
        play(&self.browser, SETTLING_FRAMES);
        let draw_ms = Take::of(&self.browser, FRAMES / 2).mean_ms(|frame| frame.draw);
        self.note("crowd250_unbatched_draw_calls", self.browser.get("P.stats().drawCalls"));
        self.note("crowd250_unbatched_draw_ms", draw_ms);
        self.note("crowd250_speedup_over_unbatched", draw_ms / batched.mean_ms(|frame| frame.draw));
        self.browser.run("P.setBatching(true)");
    }

    fn night(&mut self) {
        self.browser.run(&format!("P.setTimeOfDay({NIGHT})"));
        self.crowd("night250", 250);
        self.browser.run(&format!("P.setTimeOfDay({DAY})"));
    }

    fn memory(&mut self) {
        self.note("crowd250_wasm_bytes", self.browser.get("P.stats().wasmBytes"));
        self.browser.devtools("HeapProfiler.collectGarbage", json!({}));
        let heap = self.browser.devtools("Runtime.getHeapUsage", json!({}));
        self.note("crowd250_js_heap_bytes", heap["usedSize"].as_f64().unwrap());
    }

    /// On a grid over the crowd, twice so that the compiler is warm.
    fn picks(&mut self) {
        let hits: u32 = self.browser.get(&format!(
            "[1, 2].map(() => {{
                let hits = 0;
                console.timeStamp('picks');
                for (let n = 0; n < {PICKS}; n++) hits += P.pick(560 + n % 40 * 20, 300 + Math.floor(n / 40) * 25) > 0;
                console.timeStamp('between');
                return hits;
            }})[1]"
        ));
        assert!(hits > 0, "every pick missed the crowd");
        let (_, ms) = stretches(&trace(&self.browser)).pop().unwrap();
        self.note("pick1000_us", ms * 1000.0 / f64::from(PICKS));
    }

    /// Runs north into the next landblock, which brings the suburb within reach.
    fn streaming(&mut self) {
        self.gather(0);
        self.browser.run("rig.weaves = false");
        self.pass("North Gate");
        let read = || self.browser.get::<f64>("P.stats().dataBytesRead");
        let (before, landblock) = (read(), self.browser.get::<u32>("me().cell >>> 16"));
        self.browser.run("P.face(0); P.press('forward')");
        let take = self.profiled("streaming", STREAMING_FRAMES);
        self.browser.run("P.release('forward'); rig.weaves = true");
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
        self.browser.wait("P.state().phase === 'world' && me().health.current < health - 3");
        self.settle();
        let step_ms = self.measure("melee").step_ms();
        self.note("melee_physics_us_a_body", step_ms * 1000.0 / MONSTERS);
    }

    /// Has one small frame really drawn, to show what is being measured.
    fn photograph(&self, name: &str) {
        self.browser
            .run(&format!("rig.weaves = false; Object.assign($('#view').style, {THUMBNAIL})"));
        play(&self.browser, 1);
        self.browser.run("rig.paints = true");
        play(&self.browser, 1);
        self.browser.screenshot(name);
        self.browser.run(&format!(
            "rig.paints = false; rig.weaves = true; Object.assign($('#view').style, {FULL_HD})"
        ));
    }

    /// With `PORTALSPACE_PROFILES` naming a folder, leaves a profile and a trace there for Chromium's DevTools.
    fn profiled(&self, scene: &str, frames: usize) -> Take {
        let Some(folder) = env::var_os("PORTALSPACE_PROFILES") else {
            return Take::of(&self.browser, frames);
        };
        fs::create_dir_all(&folder).unwrap();
        let profiler = |verb| self.browser.devtools(&format!("Profiler.{verb}"), json!({}));
        profiler("enable");
        self.browser.devtools("Profiler.setSamplingInterval", json!({ "interval": 100 }));
        profiler("start");
        let take = Take::of(&self.browser, frames);
        let path = Path::new(&folder).join(format!("{scene}.cpuprofile"));
        fs::write(path, profiler("stop")["profile"].to_string()).unwrap();
        let path = Path::new(&folder).join(format!("{scene}.trace.json"));
        fs::write(path, json!(take.trace()).to_string()).unwrap();
        take
    }

    fn note(&mut self, key: &str, value: f64) {
        eprintln!("{key:40} {value:.2}");
        self.figures.insert(key.to_owned(), value);
    }
}
