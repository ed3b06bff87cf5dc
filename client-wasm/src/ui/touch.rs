//! Acts on what `portalspace_page::touch` makes of fingers, and shows the stick.
//!
//! It clicks buttons itself, because a browser makes no click of a tap while another finger is down,
//! and browsers differ on double taps and long presses.

use std::cell::{Cell, RefCell};

use glam::{Vec2, vec2};
use leptos::prelude::*;
use portalspace_game::{Command, Control, Panel};
use portalspace_page::{
    stick::Stick,
    touch::{Fingers, Gesture, STICK_RADIUS, Surface},
};
use web_sys::{Event, FocusOptions, PointerEvent};

use super::{device, drag, focus};
use crate::{app, dom, input};

const DEGREES_PER_PIXEL: f32 = 0.35;
/// A tap that misses takes what is within these many pixels, the nearer first.
const FINGER_RADII: [f32; 2] = [11.0, 22.0];
const BUTTONS: &str = ":is(#hud, .dialog) button";

thread_local! {
    static FINGERS: RefCell<Fingers> = RefCell::default();
    static STICK: RefCell<Stick> = RefCell::default();
    /// The stick's middle and its push, while it shows.
    static SHOWN: ArcRwSignal<Option<(Vec2, Vec2)>> = ArcRwSignal::default();
    /// The finger that has just been lifted was ours, so the browser must add no click.
    static IS_OURS: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn install() {
    on_finger("pointerdown", |event| {
        if dom::around(event, "#menu, #view").is_none() {
            app::command(Command::Close(Panel::Menu));
        }
        if let Some(on) = surface(event) {
            let (id, at) = (event.pointer_id(), dom::place(event));
            FINGERS.with_borrow_mut(|it| it.land(id, on, at, dom::screen(), seconds(event)));
        }
    });
    on_finger("pointermove", |event| {
        let id = event.pointer_id();
        if FINGERS.with_borrow(|it| it.has_grip(id, seconds(event))) {
            drag::grip(event);
        }
        act(FINGERS.with_borrow_mut(|it| it.slide(id, dom::place(event))));
    });
    on_finger("pointerup", |event| {
        IS_OURS.set(dom::around(event, &format!("#view, {BUTTONS}")).is_some());
        match FINGERS.with_borrow_mut(|it| it.lift(event.pointer_id(), seconds(event))) {
            Some(Gesture::Tap { on, at, is_double }) if on != Surface::World => {
                tap_button(event, at, is_double)
            }
            gesture => act(gesture),
        }
    });
    on_finger("pointercancel", |event| FINGERS.with_borrow_mut(|it| it.cancel(event.pointer_id())));
    dom::intercept("touchend", |event: &Event| {
        if IS_OURS.take() && event.cancelable() {
            event.prevent_default();
        }
    });
    dom::intercept("resize", |_: &Event| follow_keyboard());
    if let Some(visible) = dom::window().visual_viewport() {
        dom::listen(&visible, "resize", |_: &Event| follow_keyboard());
        dom::listen(&visible, "scroll", |_: &Event| follow_keyboard());
    }
}

/// Call it once a frame.
pub(super) fn poll() {
    act(FINGERS.with_borrow_mut(|it| it.poll(dom::now())));
}

pub(super) fn stick() -> impl IntoView {
    let shown = SHOWN.with(Clone::clone);
    let pixels = |at: Vec2| format!("{}px {}px", at.x, at.y);
    move || {
        shown.get().map(|(middle, push)| {
            view! {
                <div id="stick" style:translate=pixels(middle)>
                    <i style:translate=pixels(push * STICK_RADIUS)></i>
                </div>
            }
        })
    }
}

fn on_finger(name: &'static str, handler: fn(&PointerEvent)) {
    dom::intercept(name, move |event: &PointerEvent| {
        if !device::is_finger(event) {
            return;
        }
        handler(event);
        let stick = FINGERS.with_borrow(Fingers::stick);
        if SHOWN.with(GetUntracked::get_untracked) != stick {
            SHOWN.with(|shown| shown.set(stick));
            STICK.with_borrow_mut(|it| input::push("Thumb", it, stick.unwrap_or_default().1));
        }
    });
}

fn surface(event: &Event) -> Option<Surface> {
    let all = [
        ("#view", Surface::World),
        ("#hud [data-tip]:not([data-tip=''])", Surface::Explained),
        (BUTTONS, Surface::Button),
    ];
    all.into_iter().find(|(selector, _)| dom::around(event, selector).is_some()).map(|it| it.1)
}

/// When it happened, which on a slow page is well before it is heard.
fn seconds(event: &Event) -> f64 {
    event.time_stamp() / 1000.0
}

fn act(gesture: Option<Gesture>) {
    match gesture {
        None => {}
        Some(Gesture::Look(pixels)) => {
            app::command(Command::Look(pixels * vec2(1.0, -1.0) * DEGREES_PER_PIXEL))
        }
        Some(Gesture::Spread(times)) => app::command(Command::Zoom(1.0 / times)),
        Some(Gesture::Tap { at, is_double, .. }) => {
            focus::world();
            click_world(
                at,
                &[Control::Select, Control::SelectAndUse][..1 + usize::from(is_double)],
            );
        }
        Some(Gesture::LongPress { on: Surface::World, at }) => click_world(at, &[Control::Menu]),
        Some(Gesture::LongPress { at, .. }) => {
            if let Some(under) = dom::document().element_from_point(at.x, at.y) {
                dom::send_mouse_event(&under, "contextmenu", at, 0);
                dom::send_event(&under, "longpress");
            }
        }
    }
}

fn click_world(at: Vec2, controls: &[Control]) {
    let ways =
        (0..8u8).map(|eighth| Vec2::from_angle(f32::from(eighth) * std::f32::consts::FRAC_PI_4));
    let around = FINGER_RADII.into_iter().flat_map(|it| ways.clone().map(move |way| at + way * it));
    let hits = |pixel: &Vec2| app::read(|app| app.session()?.pick(*pixel)).flatten().is_some();
    app::command(Command::Point([at].into_iter().chain(around).find(hits).or(Some(at))));
    for &control in controls {
        app::command(Command::Press(control));
        app::command(Command::Release(control));
    }
    app::command(Command::Point(None));
}

fn tap_button(event: &Event, at: Vec2, is_double: bool) {
    if let Some(button) = dom::around(event, &format!("{BUTTONS}:enabled")) {
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        let _ = button.focus_with_options(&options);
        dom::send_mouse_event(&button, "click", at, 1 + i32::from(is_double));
    }
}

/// Safari lays its keyboard over the page, where other browsers make the page shorter. So the
/// interface keeps to the part that can be seen.
fn follow_keyboard() {
    let (Some(visible), Some(body)) = (dom::window().visual_viewport(), dom::document().body())
    else {
        return;
    };
    let is_zoomed = visible.scale() > 1.01;
    for (name, pixels) in [("--seen-top", visible.offset_top()), ("--seen", visible.height())] {
        dom::set_style(&body, name, &if is_zoomed { String::new() } else { format!("{pixels}px") });
    }
}
