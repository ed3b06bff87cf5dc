//! The debug overlay: figures, nearby objects, a benchmark, and the switches for wireframes, time and traces.

use std::{collections::VecDeque, fmt::Write as _};

use leptos::prelude::*;
use portalspace_base::SharedSort;
use portalspace_game::{Event, Options, Panel, Session, Trace};
use wasm_bindgen::prelude::*;

use crate::{
    app::{self, App},
    dom,
    ui::{
        poll::{each_frame, on_event, watch_app},
        window::Window,
    },
    view::Benchmark,
};

pub(super) const WINDOW: Window =
    Window::new("debug", "Debug", Panel::Debug, view).size(34.0, 26.5).resizable_from(24.0, 10.0);

const TRACES: [(&str, &str, Trace); 4] = [
    ("trace-motion", "motion", Trace::Motion),
    ("trace-position", "positions", Trace::Position),
    ("trace-state", "state", Trace::State),
    ("trace-interaction", "use", Trace::Interaction),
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

fn view() -> AnyView {
    let (reading, traced) =
        (RwSignal::new(<[Option<String>; 2]>::default()), RwSignal::new(VecDeque::new()));
    let mut last = (0.0, 0);
    each_frame(move |app, session| {
        let elapsed = dom::now() - last.0;
        if elapsed >= SECONDS_BETWEEN_READINGS {
            let rate = f64::from(app.frames.wrapping_sub(last.1)) / elapsed;
            last = (dom::now(), app.frames);
            reading.set([figures(app, session, rate), nearby(session)]);
        }
    });
    // The console keeps them all, and the window the last few.
    on_event(move |event| {
        let Event::Trace(line) = event else { return };
        web_sys::console::debug_2(&"%s".into(), &line.into());
        let mut traced = traced.write();
        traced.push_back(format!("{line}\n"));
        if traced.len() > TRACE_LINES {
            traced.pop_front();
        }
    });
    let time = watch_app(|app| {
        let time = app.game().and_then(|game| game.options.time_of_day);
        TIMES.iter().position(|(known, _)| *known == time).unwrap_or_default()
    });
    let next_time = move |_| {
        change(move |it| it.time_of_day = TIMES[(time.get_untracked() + 1) % TIMES.len()].0)
    };
    // It is empty until there is one, and `None` during a flight.
    let report = watch_app(|app| match app.view.as_ref().map(|view| &view.benchmark) {
        Some(Benchmark::Report(report)) => Some(report.clone()),
        Some(Benchmark::Wanted | Benchmark::Flying(_)) => None,
        _ => Some(String::new()),
    });
    let fly = |_| {
        app::change(|app| {
            if let Some(view) = &mut app.view {
                view.benchmark = Benchmark::Wanted;
            }
        })
    };
    let trace = |(id, label, trace): (&'static str, &'static str, Trace)| {
        switch(
            id,
            label,
            move |it| it.traces.contains(&trace),
            move |it, on| {
                it.traces.retain(|&other| other != trace);
                it.traces.extend(on.then_some(trace));
            },
        )
    };
    view! {
        <div class="column scroll growing">
            <div class="row compact">
                {switch(
                    "debug-wireframes",
                    "Collision",
                    |it| it.wireframes,
                    |it, on| it.wireframes = on,
                )} <button id="debug-time" on:click=next_time>
                    "Time: "
                    {move || TIMES[time.get()].1}
                </button>
                <button id="debug-fly" disabled=move || report.get().is_none() on:click=fly>
                    "Benchmark"
                </button>
                <button
                    id="debug-copy"
                    hidden=move || report.get().is_none_or(|text| text.is_empty())
                    on:click=move |_| copy(report.get_untracked().unwrap_or_default())
                >
                    "Copy report"
                </button>
            </div>
            <pre id="debug-report" class="selectable">
                {move || report.get()}
            </pre>
            <pre id="debug-figures" class="selectable">
                {move || reading.read()[0].clone()}
            </pre>
            <div id="debug-traces" class="row">
                "Trace"
                {TRACES.map(trace)}
            </div>
            <pre id="debug-trace" class="selectable">
                {move || traced.read().iter().cloned().collect::<String>()}
            </pre>
            <pre id="debug-objects" class="selectable">
                {move || reading.read()[1].clone()}
            </pre>
        </div>
    }
    .into_any()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    async fn write_to_clipboard(text: &str) -> Result<JsValue, JsValue>;
}

/// A page on plain http has no clipboard, so there the report is saved as a file.
fn copy(report: String) {
    wasm_bindgen_futures::spawn_local(async move {
        if write_to_clipboard(&report).await.is_err() {
            dom::download("portalspace-benchmark.txt", &report);
        }
    });
}

fn switch(
    id: &'static str,
    label: &'static str,
    is_on: impl Fn(&Options) -> bool + 'static,
    set: impl Fn(&mut Options, bool) + Copy + 'static,
) -> impl IntoView {
    let is_on = watch_app(move |app| app.game().is_some_and(|game| is_on(&game.options)));
    let set = move |event| change(move |options| set(options, event_target_checked(&event)));
    view! {
        <label class="check">
            <input id=id type="checkbox" prop:checked=is_on on:change=set />
            {label}
        </label>
    }
}

fn change(act: impl FnOnce(&mut Options) + 'static) {
    app::change(|app| {
        if let Some(game) = app.game_mut() {
            act(&mut game.options);
        }
    });
}

fn figures(app: &App, session: &Session, frames_a_second: f64) -> Option<String> {
    let (view, network, here) =
        (app.view.as_ref()?, app.game()?.network(), session.position(session.player())?);
    let (drawn, packets) = (view.renderer.stats(), network.packets);
    let lines = [
        format!(
            "{frames_a_second:.0} fps, {:.1} ms CPU a frame, {}, {}",
            app.frame_cpu,
            view.gpu.backend,
            view.quality()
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
    placed.shared_sort_by(|a, b| a.0.total_cmp(&b.0));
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
