//! A run of frames, and the processor time that they cost the page's thread.

use crate::Browser;
use serde_json::{Value, json};

const TRACE_TRIES: usize = 20;

pub struct Take(Vec<Frame>, Vec<Value>);

/// In milliseconds.
pub struct Frame {
    /// Physics, animation and the scene.
    pub update: f64,
    /// From the scene to the submit.
    pub draw: f64,
    pub panels: f64,
    /// Until the next frame: datagrams, the worker's answers, and the browser's layout and painting.
    pub between: f64,
}

impl Frame {
    pub fn whole(&self) -> f64 {
        self.update + self.draw + self.panels + self.between
    }
}

impl Take {
    pub fn of(browser: &Browser, count: usize) -> Self {
        evaluate(browser, &format!("rig.play({count}, true)"));
        let trace = trace(browser);
        let stretches = stretches(&trace);
        let frame = |stretches: &[(String, f64)]| {
            let [update, draw, panels, between] = ["update", "draw", "panels", "between"]
                .map(|name| stretches.iter().filter(|it| it.0 == name).map(|it| it.1).sum());
            Frame { update, draw, panels, between }
        };
        let frames: Vec<_> = stretches.split(|it| it.0 == "rig").skip(1).map(frame).collect();
        assert_eq!(frames.len(), count, "the trace has lost frames");
        Self(frames, trace)
    }

    /// Chromium's events, which show what the browser does between frames.
    pub fn trace(&self) -> &[Value] {
        &self.1
    }

    pub fn mean_ms(&self, part: fn(&Frame) -> f64) -> f64 {
        self.0.iter().map(part).sum::<f64>() / self.0.len() as f64
    }

    /// The physics steps in every other frame. This is how much longer that makes the update.
    pub fn step_ms(&self) -> f64 {
        let (pairs, _) = self.0.as_chunks();
        let longer: f64 = pairs.iter().map(|[even, odd]| even.update - odd.update).sum();
        longer.abs() / pairs.len() as f64
    }

    /// The time that a share of the frames keep within.
    pub fn percentile_ms(&self, share: f64) -> f64 {
        let mut times: Vec<f64> = self.0.iter().map(Frame::whole).collect();
        times.sort_by(f64::total_cmp);
        times[(times.len() as f64 * share).ceil() as usize - 1]
    }
}

/// Plays frames without timing them.
pub fn play(browser: &Browser, count: usize) {
    evaluate(browser, &format!("rig.play({count}, false)"));
}

/// The events since the last call.
pub fn trace(browser: &Browser) -> Vec<Value> {
    // ChromeDriver can hand events over a call or two late.
    browser.run("console.timeStamp('end')");
    let mut events = Vec::new();
    let whole = (0..TRACE_TRIES).any(|_| {
        events.extend(browser.take_trace());
        events.iter().any(|event| stamp_name(event) == Some("end"))
    });
    assert!(whole, "the trace has lost its end");
    events
}

fn stamp_name(event: &Value) -> Option<&str> {
    event["args"]["data"]["message"].as_str().filter(|_| event["name"] == "TimeStamp")
}

/// Each `console.timeStamp`, with the thread's milliseconds until the next.
pub fn stretches(trace: &[Value]) -> Vec<(String, f64)> {
    let stamp = |event: &Value| {
        let name = stamp_name(event).filter(|&name| name != "end")?.to_owned();
        Some((event["tts"].as_u64().expect("the trace has no thread times"), name))
    };
    let mut stamps: Vec<_> = trace.iter().filter_map(stamp).collect();
    stamps.sort_by_key(|stamp| stamp.0);
    let stretch =
        |pair: &[(u64, String)]| (pair[0].1.clone(), (pair[1].0 - pair[0].0) as f64 / 1e3);
    stamps.windows(2).map(stretch).collect()
}

/// Unlike a WebDriver script, it may take minutes.
fn evaluate(browser: &Browser, promise: &str) {
    let answer = browser
        .devtools("Runtime.evaluate", json!({ "expression": promise, "awaitPromise": true }));
    assert!(answer["exceptionDetails"].is_null(), "{promise}: {answer}");
}
