//! Headless Chromium behind blocking calls: scripts, waits, real input and screenshots.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use fantoccini::{
    Client, ClientBuilder, Locator,
    actions::{InputSource, KeyAction, KeyActions, MouseActions, PointerAction},
    wd::WindowHandle,
};
use hyper_util::client::legacy::connect::HttpConnector;
use portalspace_fixtures::chromium;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::{Picture, Pixel, devtools::Post, driver::Driver, program};

/// Only so that a broken product fails instead of hanging; no test depends on being quicker.
const GIVE_UP: Duration = Duration::from_secs(120);
/// Names that every script may use.
const PRELUDE: &str = "const P = window.portalspace, $ = (css) => document.querySelector(css),
    shown = (css) => $(css)?.checkVisibility() ?? false, me = () => P.state().player,
    thing = (name) => P.objects().find((it) => it.name === name);";

#[derive(Clone, Copy, Debug)]
pub enum Graphics {
    WebGpu,
    WebGl2,
    None,
}

pub struct Browser {
    runtime: Runtime,
    client: Client,
    _driver: Driver,
}

impl Browser {
    /// With a viewport of about 1024 x 600.
    pub fn open(graphics: Graphics) -> Self {
        Self::start(graphics, false)
    }

    /// On WebGPU, and keeping a trace for [`Self::take_trace`].
    pub fn open_traced() -> Self {
        Self::start(Graphics::WebGpu, true)
    }

    fn start(graphics: Graphics, traced: bool) -> Self {
        let driver = Driver::start();
        let mut flags = chromium::flags();
        flags.push("--window-size=1024,743");
        flags.extend(match graphics {
            Graphics::WebGpu => &chromium::WEBGPU_FLAGS[..],
            Graphics::WebGl2 => &[],
            Graphics::None => &["--disable-3d-apis"],
        });
        let mut wanted = json!({ "goog:chromeOptions": { "args": flags } });
        if traced {
            wanted["goog:loggingPrefs"] = json!({ "performance": "ALL" });
            wanted["goog:chromeOptions"]["perfLoggingPrefs"] = json!({
                "enableNetwork": false, "enablePage": false, "traceCategories": "devtools.timeline",
            });
        }
        let capabilities = serde_json::from_value(wanted).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client =
            runtime.block_on(builder.capabilities(capabilities).connect(&driver.url)).unwrap();
        Self { runtime, client, _driver: driver }
    }

    pub fn visit(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    pub fn get<T: DeserializeOwned>(&self, expression: &str) -> T {
        let value = self.runtime.block_on(
            self.client.execute(&format!("{PRELUDE} return ({expression});"), Vec::new()),
        );
        let value = value.unwrap_or_else(|error| panic!("{expression}: {error}"));
        T::deserialize(&value).unwrap_or_else(|error| panic!("{expression} gave {value}: {error}"))
    }

    pub fn run(&self, statements: &str) {
        self.get::<Value>(&format!("(() => {{ {statements} }})()"));
    }

    #[track_caller]
    pub fn wait(&self, condition: &str) {
        let started = Instant::now();
        while !self.get::<bool>(&format!("Boolean({condition})")) {
            if started.elapsed() > GIVE_UP {
                self.screenshot("gave-up");
                let seen: Value = self.get("[P?.state(), document.body.innerText]");
                panic!("gave up waiting for {condition}\n{seen:#}");
            }
            thread::sleep(Duration::from_millis(40));
        }
    }

    /// Calls a method of Chromium's DevTools protocol, and gives its result.
    pub fn devtools(&self, method: &str, parameters: Value) -> Value {
        self.post("goog/cdp/execute", json!({ "cmd": method, "params": parameters }))
    }

    /// The trace's events since the last call, in no order.
    pub fn take_trace(&self) -> Vec<Value> {
        let log = self.post("se/log", json!({ "type": "performance" }));
        let event = |entry: &Value| {
            let mut logged: Value = serde_json::from_str(entry["message"].as_str()?).ok()?;
            Some(logged["message"]["params"].take())
        };
        log.as_array().into_iter().flatten().filter_map(event).collect()
    }

    fn post(&self, path: &'static str, body: Value) -> Value {
        let result = self.runtime.block_on(self.client.issue_cmd(Post { path, body }));
        result.unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn text(&self, css: &str) -> String {
        self.get(&format!("$({css:?}).textContent"))
    }

    /// Waits for an element to show and clicks its middle `times` times with `button`.
    #[track_caller]
    pub fn click_element(&self, css: &str, button: u64, times: usize) {
        self.wait(&format!("shown({css:?})"));
        let middle =
            "{ x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) }";
        let place = format!(
            "(it => (it.scrollIntoView({{ block: 'nearest' }}), (box => ({middle}))(it.getBoundingClientRect())))($({css:?}))"
        );
        self.click_at(self.get(&place), button, times);
    }

    #[track_caller]
    pub fn click(&self, css: &str) {
        self.click_element(css, 0, 1);
    }

    /// With `times` zero, only moves the pointer.
    pub fn click_at(&self, place: Pixel, button: u64, times: usize) {
        let clicks =
            (0..times).flat_map(|_| [PointerAction::Down { button }, PointerAction::Up { button }]);
        self.pointer([move_to(place)].into_iter().chain(clicks));
    }

    pub fn drag(&self, from: Pixel, to: Pixel, button: u64) {
        let steps = (1..=5).map(|step| {
            move_to(Pixel {
                x: from.x + (to.x - from.x) * step / 5,
                y: from.y + (to.y - from.y) * step / 5,
            })
        });
        self.pointer(
            [move_to(from), PointerAction::Down { button }]
                .into_iter()
                .chain(steps)
                .chain([PointerAction::Up { button }]),
        );
    }

    pub fn key_down(&self, key: impl Into<char>) {
        self.keys([KeyAction::Down { value: key.into() }]);
    }

    pub fn key_up(&self, key: impl Into<char>) {
        self.keys([KeyAction::Up { value: key.into() }]);
    }

    pub fn tap(&self, key: impl Into<char>) {
        self.type_text(&key.into().to_string());
    }

    pub fn type_text(&self, text: &str) {
        self.keys(
            text.chars().flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]),
        );
    }

    /// Replaces what a field holds. A file input takes paths, one a line.
    pub fn fill(&self, css: &str, text: &str) {
        self.runtime.block_on(async {
            let field = self.client.find(Locator::Css(css)).await.unwrap();
            field.clear().await.unwrap();
            field.send_keys(text).await.unwrap();
        });
    }

    pub fn screenshot(&self, name: &str) -> Picture {
        let png = self.runtime.block_on(self.client.screenshot()).unwrap();
        let folder = program("portalspace").ancestors().nth(2).unwrap().join("screenshots");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{name}.png")), &png).unwrap();
        Picture::decode(&png)
    }

    pub fn tab(&self) -> WindowHandle {
        self.runtime.block_on(self.client.window()).unwrap()
    }

    pub fn new_tab(&self) -> WindowHandle {
        let tab = self.runtime.block_on(self.client.new_window(true)).unwrap().handle;
        self.switch_to(&tab);
        tab
    }

    pub fn switch_to(&self, tab: &WindowHandle) {
        self.runtime.block_on(self.client.switch_to_window(tab.clone())).unwrap();
    }

    pub fn close_tab(&self) {
        self.runtime.block_on(self.client.close_window()).unwrap();
    }

    fn pointer(&self, actions: impl IntoIterator<Item = PointerAction>) {
        let sequence =
            actions.into_iter().fold(MouseActions::new("mouse".into()), InputSource::then);
        self.runtime.block_on(self.client.perform_actions(sequence)).unwrap();
    }

    fn keys(&self, actions: impl IntoIterator<Item = KeyAction>) {
        let sequence =
            actions.into_iter().fold(KeyActions::new("keyboard".into()), InputSource::then);
        self.runtime.block_on(self.client.perform_actions(sequence)).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(self.client.clone().close());
    }
}

fn move_to(Pixel { x, y }: Pixel) -> PointerAction {
    PointerAction::MoveTo { duration: Some(Duration::ZERO), x: x as f64, y: y as f64 }
}
