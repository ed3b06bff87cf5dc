//! A run of frames, and what they cost the page's thread.

use portalspace_tests::Browser;
use serde::Deserialize;
use serde_json::json;

/// Frames in one call, which has a time limit.
const REEL: usize = 30;

pub(crate) struct Take {
    frames: Vec<Frame>,
    /// Processor time of the whole thread for each frame, with the browser's own layout and painting.
    pub(crate) cpu_ms: f64,
}

/// Milliseconds by the wall clock.
#[derive(Deserialize)]
pub(crate) struct Frame {
    /// Datagrams and the worker's answers, since the last frame.
    pub(crate) messages: f64,
    /// Physics, animation and the scene.
    pub(crate) update: f64,
    /// From the scene to the submit.
    pub(crate) draw: f64,
    pub(crate) panels: f64,
}

impl Take {
    pub(crate) fn of(browser: &Browser, frames: usize) -> Self {
        let began = metric(browser, "ThreadTime");
        let reel = |_| browser.get::<Vec<Frame>>(&format!("rig.play({REEL})"));
        let frames: Vec<Frame> = (0..frames.div_ceil(REEL)).flat_map(reel).collect();
        let cpu_ms = (metric(browser, "ThreadTime") - began) * 1000.0 / frames.len() as f64;
        Self { frames, cpu_ms }
    }

    /// The physics steps in every other frame, so odd and even frames are averaged apart.
    pub(crate) fn ms(&self, part: fn(&Frame) -> f64) -> f64 {
        self.by_turns(part).iter().sum::<f64>() / 2.0
    }

    /// How much longer an update takes with a step of the physics than without.
    pub(crate) fn step_ms(&self) -> f64 {
        let [even, odd] = self.by_turns(|frame| frame.update);
        (even - odd).abs()
    }

    /// The time that a share of the frames keep within.
    pub(crate) fn percentile_ms(&self, share: f64) -> f64 {
        let whole = |it: &Frame| it.messages + it.update + it.draw + it.panels;
        let times = sorted(self.frames.iter().map(whole));
        times[(times.len() as f64 * share).ceil() as usize - 1]
    }

    /// Means of the middle half. A median would show the steps of the browser's 0.1 ms clock.
    fn by_turns(&self, part: fn(&Frame) -> f64) -> [f64; 2] {
        [0, 1].map(|first| {
            let times = sorted(self.frames.iter().skip(first).step_by(2).map(part));
            let middle = &times[times.len() / 4..times.len() * 3 / 4];
            middle.iter().sum::<f64>() / middle.len() as f64
        })
    }
}

/// One of the figures of DevTools' `Performance` domain, which must be enabled.
pub(crate) fn metric(browser: &Browser, name: &str) -> f64 {
    let answer = browser.devtools("Performance.getMetrics", json!({}));
    let mut all = answer["metrics"].as_array().unwrap().iter();
    all.find(|metric| metric["name"] == name).and_then(|it| it["value"].as_f64()).unwrap()
}

fn sorted(times: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut times: Vec<f64> = times.collect();
    times.sort_by(f64::total_cmp);
    times
}
