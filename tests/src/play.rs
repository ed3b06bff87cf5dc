//! Steps of play that several tests take.

use std::time::Instant;

use serde::Deserialize;

use crate::{Browser, browser::GIVE_UP};

/// Keeps each event in `heard`, by kind, and notes the milliseconds since the page was opened.
const LISTEN: &str = "window.heard = {};
    window.arrivedAt = performance.now();
    for (const kind of ['sent', 'received', 'toast', 'status', 'chat', 'trace']) {
        heard[kind] = [];
        P.on(kind, (event) => heard[kind].push(event.name ?? event.text));
    }";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Pixel {
    pub x: i64,
    pub y: i64,
}

/// An entry of `portalspace.objects()`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Thing {
    pub guid: u32,
    pub name: String,
    pub cell: u32,
    pub position: [f64; 3],
    pub heading: f64,
    pub physics_state: u32,
    pub screen: Option<Pixel>,
}

impl Thing {
    pub fn distance_to(&self, other: &Self) -> f64 {
        (self.position[0] - other.position[0]).hypot(self.position[1] - other.position[1])
    }

    /// How many degrees it would have to turn to face `other`.
    pub fn degrees_from_facing(&self, other: &Self) -> f64 {
        let bearing = (other.position[0] - self.position[0])
            .atan2(other.position[1] - self.position[1])
            .to_degrees();
        ((bearing - self.heading + 180.0).rem_euclid(360.0) - 180.0).abs()
    }
}

impl Browser {
    /// Opens the page and enters the practice server as a new guest.
    pub fn play(&self, url: &str) {
        self.visit(url);
        // A second visit to one address counts as a reload, which would keep the last guest.
        self.run("sessionStorage.clear()");
        self.click("#play");
        self.wait_for_world();
    }

    pub fn log_in(&self, account: &str, password: &str) {
        self.fill("#account", account);
        self.fill("#password", password);
        self.click("#log-in");
    }

    /// From the character list.
    pub fn enter_as_new(&self, name: &str) {
        self.submit("#new-name", name);
        self.wait_to_read("#character-list", name);
        self.click("#character-list > :last-child .character");
        self.wait_for_world();
    }

    /// Logs off, and goes back to the login screen.
    pub fn leave(&self) {
        self.click("#log-off");
        self.click("#leave");
    }

    /// The guid of something that the player has, by a part of its name.
    pub fn item(&self, name: &str) -> u32 {
        let item = format!("P.inventory().find((it) => it.name.includes({name:?}))");
        self.wait(&item);
        self.get(&format!("{item}.guid"))
    }

    /// Also starts keeping events.
    pub fn wait_for_world(&self) {
        self.wait("P?.state().phase === 'world' && shown('#hud')");
        if self.get("!window.heard") {
            self.run(LISTEN);
        }
        self.wait_for_frames();
    }

    /// Until what has happened so far is on the screen.
    pub fn wait_for_frames(&self) {
        self.wait(&format!("P.stats().frames > {}", self.get::<u32>("P.stats().frames") + 3));
    }

    pub fn me(&self) -> Thing {
        self.get("P.objects().find((it) => it.guid === me().guid)")
    }

    pub fn thing(&self, name: &str) -> Thing {
        self.get(&format!("thing({name:?})"))
    }

    /// Waits until the object can be clicked and holds still on the screen, and gives where.
    #[track_caller]
    pub fn aim(&self, name: &str) -> Pixel {
        let (mut last, started): (Option<Pixel>, _) = (None, Instant::now());
        loop {
            assert!(started.elapsed() < GIVE_UP, "{name} does not hold still");
            self.wait(&format!("thing({name:?})?.screen"));
            match (last, self.thing(name).screen) {
                (Some(before), Some(now))
                    if (before.x - now.x).abs() + (before.y - now.y).abs() <= 4 =>
                {
                    return now;
                }
                (_, now) => last = now,
            }
            self.wait_for_frames();
        }
    }

    /// Turns as the mouse would.
    pub fn face(&self, [x, y]: [f64; 2]) {
        self.run(&format!(
            "const [x, y] = me().position; P.face(Math.atan2({x} - x, {y} - y) * 180 / Math.PI);"
        ));
    }

    /// Travels in straight lines. It steers from inside the page, so that a slow machine does not overshoot.
    pub fn travel(&self, way: &[[f64; 2]]) {
        self.run(&format!(
            "window.way = {way:?};
            const timer = setInterval(() => {{
                const [x, y] = me().position, [dx, dy] = [way[0][0] - x, way[0][1] - y], left = Math.hypot(dx, dy);
                P[left < 1.5 ? 'press' : 'release']('walk');
                P.face(Math.atan2(dx, dy) * 180 / Math.PI);
                P.press('forward');
                if (left < 0.4 && way.shift() && !way.length) {{
                    P.release('forward');
                    P.release('walk');
                    clearInterval(timer);
                }}
            }}, 15);"
        ));
        self.wait("way.length === 0");
    }

    /// Holds a key until the player has stopped making headway.
    pub fn push(&self, key: char) {
        self.key_down(key);
        self.run("window.stalled = 0; let last;
            const timer = setInterval(() => {
                const now = me().position;
                stalled = last && Math.hypot(now[0] - last[0], now[1] - last[1]) < 0.01 ? stalled + 1 : 0;
                last = now;
                if (stalled > 5) clearInterval(timer);
            }, 250);");
        self.wait("stalled > 5");
        self.key_up(key);
    }

    /// How many of a message have been sent since [`Self::forget_events`].
    pub fn sent(&self, name: &str) -> usize {
        self.get(&format!("heard.sent.filter((name) => name === {name:?}).length"))
    }

    pub fn heard(&self, kind: &str) -> Vec<String> {
        self.get(&format!("heard.{kind}"))
    }

    #[track_caller]
    pub fn wait_to_hear(&self, kind: &str, text: &str) {
        self.wait(&format!("heard.{kind}.some((line) => line.includes({text:?}))"));
    }

    pub fn forget_events(&self) {
        self.run("for (const kind in heard) heard[kind].length = 0;");
    }
}
