//! The debug overlay: figures, nearby objects, and the switches for wireframes, time and traces.

use std::{collections::VecDeque, fmt::Write};

use portalspace_game::{Panel, Session, Trace};
use web_sys::Event;

use super::window;
use crate::{
    app::{self, App},
    dom::{self, by_id},
};

const TRACES: [(&str, Trace); 4] = [
    ("trace-motion", Trace::Motion),
    ("trace-position", Trace::Position),
    ("trace-state", Trace::State),
    ("trace-interaction", Trace::Interaction),
];
const TIMES: [(Option<f32>, &str); 5] = [
    (None, "server"),
    (Some(0.26), "dawn"),
    (Some(0.5), "noon"),
    (Some(0.76), "dusk"),
    (Some(0.0), "midnight"),
];
const TRACE_LINES: usize = 8;
const NEARBY_OBJECTS: usize = 12;
const SECONDS_BETWEEN_READINGS: f64 = 0.5;

#[derive(Default)]
pub(super) struct Overlay {
    /// The time and the frame count at the last reading.
    last: (f64, u32),
    lines: VecDeque<String>,
}

pub(super) fn install() {
    window::add(Panel::Debug, "Debug", include_str!("debug.html")).on("change", |_: &Event| {
        let checked = |id| by_id(id).field().checked();
        app::with(|app| {
            let Some(game) = app.game_mut() else { return };
            game.options.wireframes = checked("debug-wireframes");
            game.options.traces =
                TRACES.into_iter().filter(|(id, _)| checked(id)).map(|(_, trace)| trace).collect();
        });
    });
    by_id("debug-time").on("click", |_: &Event| {
        app::with(|app| {
            let Some(game) = app.game_mut() else { return };
            let shown = TIMES
                .iter()
                .position(|(time, _)| *time == game.options.time_of_day)
                .unwrap_or_default();
            let (time, name) = TIMES[(shown + 1) % TIMES.len()];
            game.options.time_of_day = time;
            by_id("debug-time").text(&format!("Time: {name}"));
        });
    });
}

impl Overlay {
    /// The console keeps them all; the overlay shows the last few.
    pub(super) fn trace(&mut self, line: &str) {
        web_sys::console::debug_2(&"%s".into(), &line.into());
        if self.lines.len() == TRACE_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line.to_owned());
    }

    pub(super) fn refresh(&mut self, app: &App, session: &Session) {
        let elapsed = dom::now() - self.last.0;
        if elapsed < SECONDS_BETWEEN_READINGS {
            return;
        }
        let rate = f64::from(app.frames.wrapping_sub(self.last.1)) / elapsed;
        self.last = (dom::now(), app.frames);
        if session.is_open(Panel::Debug) {
            by_id("debug-figures").text(&figures(app, session, rate).unwrap_or_default());
            by_id("debug-trace").text(&self.lines.make_contiguous().join("\n"));
            by_id("debug-objects").text(&nearby(session).unwrap_or_default());
        }
    }
}

fn figures(app: &App, session: &Session, frames_a_second: f64) -> Option<String> {
    let (view, network, here) =
        (app.view.as_ref()?, app.game()?.network(), session.position(session.player())?);
    let (drawn, packets) = (view.renderer.stats(), network.packets);
    let lines = [
        format!(
            "{frames_a_second:.0} fps, {:.1} ms CPU a frame, {}",
            app.frame_cpu, view.gpu.backend
        ),
        format!(
            "{} draws, {} triangles, {} jobs",
            drawn.draw_calls, drawn.triangles, drawn.pending_jobs
        ),
        format!("{} MiB wasm, {} MiB GPU", app.memory_bytes() >> 20, drawn.gpu_bytes >> 20),
        format!(
            "{:.0} ms round trip; packets {} out, {} in, {} resent, {} re-asked",
            network.round_trip.unwrap_or_default() * 1000.0,
            packets.sent,
            packets.received,
            packets.resent,
            packets.requested
        ),
        format!(
            "{} bad checksums, {} messages skipped",
            packets.bad_checksums, network.skipped_messages
        ),
        format!("{} {:.2} heading {:.0}", here.cell, here.frame.origin, here.frame.heading()),
    ];
    Some(lines.join("\n"))
}

fn nearby(session: &Session) -> Option<String> {
    let here = session.position(session.player())?;
    let placed = session.objects().filter_map(|object| {
        Some((here.offset_to(&session.position(object.guid())?).length(), object))
    });
    let mut placed: Vec<_> = placed.collect();
    placed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut text = String::new();
    for (metres, object) in placed.into_iter().take(NEARBY_OBJECTS) {
        writeln!(
            text,
            "{} {metres:5.1} m state {:#08x} {}",
            object.guid(),
            object.physics_state(),
            object.name()
        )
        .ok()?;
    }
    Some(text)
}
