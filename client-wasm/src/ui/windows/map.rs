//! The map.

mod atlas;
mod dungeon;
mod sheet;

use glam::Vec2;
use leptos::{html::Canvas, prelude::*};
use portalspace_game::{Command, Control, Panel, Session, StaffCommand};
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use self::{atlas::Atlas, sheet::Reading};
use crate::{
    dom,
    ui::{
        drag::{self, Step},
        focus,
        poll::{each_frame, watch},
        widgets::{button, toggle},
        window::Window,
    },
};

const FOLDED_MAP: &str = "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14";

pub(super) const WINDOW: Window = Window::new("map", "Map", Panel::Map, view)
    .size(24.0, 26.5)
    .resizable_from(23.0, 20.0)
    .on_toolbar(Control::Map, FOLDED_MAP);

/// The wheel's travel for one level, in pixels.
const WHEEL_STEP: f64 = 60.0;
/// The screen's Y runs down, and the map's north.
const FLIP: Vec2 = Vec2::new(1.0, -1.0);

fn view() -> AnyView {
    let (canvas, reading) = (NodeRef::<Canvas>::new(), RwSignal::new(Reading::default()));
    let map = StoredValue::new_local(Atlas::default());
    each_frame(move |app, session| {
        if let (Some(canvas), Some(data)) = (canvas.get_untracked(), &app.data)
            && let Some(new) = map.write_value().draw(&canvas, session, &data.library)
            && new != *reading.read_untracked()
        {
            reading.set(new);
        }
    });
    let bounds = move || canvas.get_untracked().map(|it| dom::bounds(&it)).unwrap_or_default();
    let point =
        move |event: &MouseEvent| ((dom::place(event) - bounds().at) / bounds().size - 0.5) * FLIP;
    let pull = move |event: PointerEvent| {
        let mut so_far = Vec2::ZERO;
        drag::start(&event, move |step| {
            if let (Step::Move { by, .. }, Some(mut map)) = (step, map.try_write_value()) {
                map.pan((std::mem::replace(&mut so_far, by) - by) / bounds().size * FLIP);
            }
        });
    };
    let mut travel = 0.0;
    let zoom = move |event: WheelEvent| {
        event.prevent_default();
        let in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
        travel += event.delta_y() * if in_pixels { 1.0 } else { WHEEL_STEP };
        if travel.abs() >= WHEEL_STEP {
            map.write_value().zoom(std::mem::take(&mut travel).signum() as i8, Some(point(&event)));
        }
    };
    let nudge = move |event: KeyboardEvent| {
        if let Some(way) = focus::arrow(&event) {
            event.prevent_default();
            map.write_value().pan(way * FLIP / 8.0);
        }
    };
    let pin = move |event: MouseEvent| {
        let mut map = map.write_value();
        if !map.stir() {
            map.land.pin_at(point(&event));
        }
    };
    let shows_dungeon = Memo::new(move |_| reading.read().shows_dungeon);
    let climb = move |id: &'static str, label: &'static str, sign: &'static str, floors| {
        let climb = move |_| {
            map.write_value().dungeon.climb(floors);
            map.write_value().stir();
        };
        view! {
            <button id=id aria-label=label data-tip=label hidden=move || shows_dungeon.get() != Some(true) on:click=climb>
                {sign}
            </button>
        }
    };
    let may_teleport = watch(Session::may_teleport);
    let pinned = Memo::new(move |_| reading.read().pin.filter(|_| may_teleport.get()));
    let teleport = move || {
        let go = |pin| Command::Staff(StaffCommand::Teleport(pin));
        pinned
            .get()
            .map(|pin| button("map-teleport".into(), "Go", "Teleports you to the pin", go(pin)))
    };
    let land = move || {
        let is_on = Signal::derive(move || shows_dungeon.get() == Some(false));
        toggle("map-land", "Land", is_on, Callback::new(move |on| map.write_value().show_land(on)))
    };
    view! {
        <div id="map-holder" class="growing">
            <canvas
                id="map-sheet"
                tabindex="0"
                role="img"
                aria-label="The map. Arrow keys move it."
                aria-busy=move || (!reading.read().is_whole).to_string()
                node_ref=canvas
                // The keys stay with the game unless Tab has brought the focus here.
                on:mousedown=|event| event.prevent_default()
                on:pointerdown=pull
                on:click=pin
                on:wheel=zoom
                on:keydown=nudge
                on:pointermove=move |event| map.write_value().land.point_at(Some(point(&event)))
                on:pointerleave=move |_| _ = map.try_update_value(|map| map.land.point_at(None))
            ></canvas>
        </div>
        <div class="footer">
            <button
                id="map-out"
                aria-label="Zoom out"
                data-tip="Zoom out"
                on:click=move |_| map.write_value().zoom(1, None)
            >
                "−"
            </button>
            <button
                id="map-in"
                aria-label="Zoom in"
                data-tip="Zoom in"
                on:click=move |_| map.write_value().zoom(-1, None)
            >
                "+"
            </button>
            <button
                id="map-home"
                data-tip="Keeps you in the middle"
                aria-pressed=move || reading.read().is_following.to_string()
                on:click=move |_| map.write_value().follow()
            >
                "Follow"
            </button>
            {move || shows_dungeon.get().map(|_| land())}
            {teleport}
            {climb("map-up", "The floor above", "↑", 1)}
            {climb("map-down", "The floor below", "↓", -1)}
            <span class="growing"></span>
            <span id="map-place" class="hint">
                {move || reading.read().place.clone()}
            </span>
        </div>
    }
    .into_any()
}
