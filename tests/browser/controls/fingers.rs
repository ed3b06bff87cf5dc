//! A phone: its screen, and fingers on that.

use std::{
    cell::{Cell, RefCell},
    ops::Deref,
    time::UNIX_EPOCH,
};

use portalspace_tests::{Browser, Graphics, Pixel};
use serde_json::json;

/// The finger that taps and drags. Others can stay down meanwhile.
const INDEX: u8 = 9;

pub(crate) struct Phone {
    browser: Browser,
    down: RefCell<Vec<(u8, Pixel)>>,
    /// The time of the last touch of a quick gesture, in seconds since 1970.
    clock: Cell<Option<f64>>,
}

impl Deref for Phone {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

impl Phone {
    pub(crate) fn new(graphics: Graphics, size: [u32; 2]) -> Self {
        let browser = Browser::open(graphics);
        let phone = Self { browser, down: RefCell::default(), clock: Cell::default() };
        let touch = json!({ "enabled": true, "maxTouchPoints": 5 });
        phone.devtools("Emulation.setTouchEmulationEnabled", touch);
        phone.turn(size);
        phone
    }

    /// Opens the page, and taps the button that enters the world.
    pub(super) fn play(size: [u32; 2], url: &str, button: &str) -> Self {
        let phone = Self::new(Graphics::Unpainted, size);
        phone.visit(url);
        phone.tap_on(button);
        phone.wait_for_world();
        phone
    }

    pub(super) fn turn(&self, [width, height]: [u32; 2]) {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": true });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// The pixel at these shares of the screen's width and height.
    pub(super) fn spot(&self, x: f64, y: f64) -> Pixel {
        self.get(&format!(
            "{{ x: Math.round(innerWidth * {x}), y: Math.round(innerHeight * {y}) }}"
        ))
    }

    pub(super) fn land(&self, finger: u8, at: Pixel) {
        self.down.borrow_mut().push((finger, at));
        self.send("touchStart", &self.down.borrow());
    }

    pub(super) fn slide(&self, finger: u8, to: Pixel) {
        let index = self.down.borrow().iter().position(|it| it.0 == finger).unwrap();
        let from = self.down.borrow()[index].1;
        for step in 1..=5 {
            let part = |from, to| from + (to - from) * step / 5;
            self.down.borrow_mut()[index].1 =
                Pixel { x: part(from.x, to.x), y: part(from.y, to.y) };
            self.send("touchMove", &self.down.borrow());
        }
    }

    pub(super) fn lift(&self, finger: u8) {
        let lifted: Vec<_> = self.down.borrow_mut().extract_if(.., |it| it.0 == finger).collect();
        self.send("touchEnd", &lifted);
    }

    pub(super) fn swipe(&self, from: Pixel, to: Pixel) {
        self.quickly(|| {
            self.land(INDEX, from);
            self.slide(INDEX, to);
            self.lift(INDEX);
        });
    }

    pub(super) fn tap_at(&self, at: Pixel, times: u8) {
        self.quickly(|| {
            for _ in 0..times {
                self.land(INDEX, at);
                self.lift(INDEX);
            }
        });
    }

    #[track_caller]
    pub(crate) fn tap_on(&self, css: &str) {
        self.wait(&format!("$({css:?})?.matches(':not(:disabled, [aria-disabled=true])')"));
        assert!(self.is_uncovered(css), "{css} is covered");
        self.tap_at(self.middle(css), 1);
    }

    /// Holds a finger down until something shows.
    #[track_caller]
    pub(super) fn long_press(&self, at: Pixel, shown: &str) {
        self.land(INDEX, at);
        self.wait_for(shown);
        self.lift(INDEX);
    }

    /// Stamps the touches a millisecond apart, however long the browser takes over each.
    fn quickly(&self, gesture: impl FnOnce()) {
        self.clock.set(Some(UNIX_EPOCH.elapsed().unwrap().as_secs_f64()));
        gesture();
        self.clock.set(None);
    }

    fn send(&self, kind: &str, fingers: &[(u8, Pixel)]) {
        let points = fingers.iter().map(|(id, at)| json!({ "id": id, "x": at.x, "y": at.y }));
        let mut event = json!({ "type": kind, "touchPoints": points.collect::<Vec<_>>() });
        if let Some(last) = self.clock.get() {
            self.clock.set(Some(last + 0.001));
            event["timestamp"] = json!(last + 0.001);
        }
        self.devtools("Input.dispatchTouchEvent", event);
    }
}
