//! A browser, which is headless Chromium unless a test asks for another, behind blocking calls: scripts, waits, real input and screenshots.

use std::{
    any::Any,
    fs,
    sync::RwLock,
    thread,
    time::{Duration, Instant},
};

use fantoccini::{
    Client, ClientBuilder, Locator,
    actions::{InputSource, KeyAction, KeyActions, MouseActions, PointerAction},
    key::Key,
    wd::WindowHandle,
};
use hyper_util::client::legacy::connect::HttpConnector;
use portalspace_fixtures::{browsers, chromium};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::{Picture, Pixel, devtools::Post, driver::Driver, program};

/// Only so that a broken product fails instead of hanging; no test depends on being quicker.
pub(crate) const GIVE_UP: Duration = Duration::from_secs(120);
/// Names that every script may use.
const PRELUDE: &str = "const P = window.portalspace, $ = (css) => document.querySelector(css),
    shown = (css) => $(css)?.checkVisibility() ?? false, me = () => P.state().player,
    thing = (name) => P.objects().find((it) => it.name === name);";

const UNPAINTED: &str = "window.devicePixelRatio = 0.1;
    for (const name of ['Arrays', 'Elements', 'ArraysInstanced', 'ElementsInstanced']) {
        WebGL2RenderingContext.prototype['draw' + name] = () => {};
    }";

/// A software renderer takes every core that there is, so a browser that paints runs alone.
static PROCESSOR: RwLock<()> = RwLock::new(());

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Graphics {
    WebGpu,
    WebGl2,
    /// WebGL2 whose draw calls do nothing. It is many times quicker, for tests that look at no pixel
    /// of the world.
    Unpainted,
    None,
}

pub struct Browser {
    runtime: Runtime,
    client: Client,
    graphics: Graphics,
    _driver: Driver,
    _turn: Box<dyn Any>,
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

    /// On WebGL2. What goes through [`Self::devtools`] is for Chromium alone.
    pub fn open_firefox() -> Self {
        let turn = Box::new(PROCESSOR.write());
        let prefs = json!({ "webgl.force-enabled": true });
        let options = json!({ "binary": browsers::firefox().unwrap(), "prefs": prefs });
        let wanted = json!({ "moz:firefoxOptions": options });
        Self::connect(Driver::for_firefox(), wanted, Graphics::WebGl2, turn).in_small_window()
    }

    /// WebKitGTK, as [`Self::open_firefox`].
    pub fn open_webkit() -> Self {
        let turn = Box::new(PROCESSOR.write());
        Self::connect(Driver::for_webkit(), json!({}), Graphics::WebGl2, turn).in_small_window()
    }

    fn in_small_window(self) -> Self {
        self.runtime.block_on(self.client.set_window_size(1024, 700)).unwrap();
        self
    }

    fn start(graphics: Graphics, traced: bool) -> Self {
        // A test that has failed leaves the lock poisoned, and no less useful.
        let turn: Box<dyn Any> = match graphics {
            Graphics::WebGpu | Graphics::WebGl2 => Box::new(PROCESSOR.write()),
            Graphics::Unpainted | Graphics::None => Box::new(PROCESSOR.read()),
        };
        let mut flags = chromium::flags();
        flags.push("--window-size=1024,743");
        flags.extend(match graphics {
            Graphics::WebGpu => &chromium::WEBGPU_FLAGS[..],
            Graphics::WebGl2 | Graphics::Unpainted => &[],
            Graphics::None => &["--disable-3d-apis"],
        });
        let mut wanted = json!({ "goog:chromeOptions": { "args": flags } });
        if traced {
            wanted["goog:loggingPrefs"] = json!({ "performance": "ALL" });
            wanted["goog:chromeOptions"]["perfLoggingPrefs"] = json!({
                "enableNetwork": false, "enablePage": false, "traceCategories": "devtools.timeline",
            });
        }
        Self::connect(Driver::for_chromium(), wanted, graphics, turn)
    }

    fn connect(driver: Driver, wanted: Value, graphics: Graphics, turn: Box<dyn Any>) -> Self {
        let capabilities = serde_json::from_value(wanted).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client =
            runtime.block_on(builder.capabilities(capabilities).connect(&driver.url)).unwrap();
        let browser = Self { runtime, client, graphics, _driver: driver, _turn: turn };
        browser.prepare_tab();
        browser
    }

    fn prepare_tab(&self) {
        if self.graphics == Graphics::Unpainted {
            self.run_in_each_page(UNPAINTED);
        }
    }

    /// Runs statements before the page's own, in each page that this tab opens from now on.
    pub fn run_in_each_page(&self, source: &str) {
        self.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
    }

    /// Sets the viewport's size in CSS pixels.
    pub fn resize(&self, width: u32, height: u32) {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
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

    /// Presses a key while another is held.
    pub fn chord(&self, held: Key, key: impl Into<char>) {
        self.key_down(held);
        self.tap(key);
        self.key_up(held);
    }

    /// Replaces what a field holds. A file input takes paths, one a line.
    #[track_caller]
    pub fn fill(&self, css: &str, text: &str) {
        self.wait(&format!("shown({css:?})"));
        self.runtime.block_on(async {
            let field = self.client.find(Locator::Css(css)).await.unwrap();
            // Firefox and WebKit refuse to clear a file input that a label stands in for.
            if field.attr("type").await.unwrap().as_deref() != Some("file") {
                field.clear().await.unwrap();
            }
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
        self.prepare_tab();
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
