//! Turns keys and the mouse into the game's named controls, and knows which are held on any device.
//! What happens in a window stays there.

use std::cell::{Cell, RefCell};

use glam::Vec2;
use portalspace_game::{Command, Control, Session};
use portalspace_page::{keys, stick::Stick};
use web_sys::{Event, KeyboardEvent, MouseEvent, WheelEvent};

use crate::{app, clicks, dom, settings};

/// Wheel travel for one step, in pixels. A notch is about 100, and a touchpad sends many small amounts.
const WHEEL_STEP: f64 = 50.0;

thread_local! {
    /// The keys that are down and the control that each pressed, whatever it is bound to by now.
    static HELD: RefCell<Vec<(String, Control)>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn install() {
    let (window, canvas) = (dom::window(), dom::canvas());
    dom::listen(&window, "keydown", |event: &KeyboardEvent| {
        // With no job of its own, Shift and a key does what the key does, as walking needs.
        let (bindings, key) = (&settings::current().bindings, event.code());
        let control = Some(dom::chord(event))
            .filter(|chord| *chord != key)
            .and_then(|chord| bindings.control(&chord))
            .or_else(|| bindings.control(&key).filter(|_| !is_for_browser(event)));
        if !is_for_window(event) && control.is_some_and(|it| hold(&key, it, event.repeat())) {
            event.prevent_default();
        }
    });
    dom::intercept("keyup", |event: &KeyboardEvent| {
        // Let go by itself, Alt would open the browser's menu.
        if release(&event.code()) && keys::starts_shortcuts(&event.code()) {
            event.prevent_default();
        }
    });
    dom::listen(&window, "blur", |_: &Event| release_all());
    dom::listen(&window, "focusin", |event: &Event| {
        if dom::around(event, "*").is_some_and(|element| dom::is_field(&element)) {
            release_all();
        }
    });

    dom::listen(&canvas, "mousedown", |event: &MouseEvent| {
        let _ = dom::canvas().focus();
        event.prevent_default();
        app::command(Command::Point(Some(dom::place(event))));
        press(&button(event));
    });
    dom::listen(&window, "mouseup", |event: &MouseEvent| {
        // A side button that has a job in the game must not also take the browser back.
        if release(&button(event)) {
            event.prevent_default();
        }
        if event.buttons() == 0 {
            dom::document().exit_pointer_lock();
        }
    });
    dom::listen(&canvas, "click", |event: &MouseEvent| {
        if clicks::is_double(event, 0) {
            tap("DoubleClick");
        }
    });
    dom::listen(&window, "mousemove", move_pointer);
    dom::listen(&canvas, "mouseleave", |_: &Event| app::command(Command::Point(None)));
    dom::listen(&window, "contextmenu", |event: &Event| {
        if dom::around(event, "#screens, input, textarea, .selectable").is_none() {
            event.prevent_default();
        }
    });
    let travel = Cell::new(0.0);
    dom::listen(&canvas, "wheel", move |event: &WheelEvent| {
        event.prevent_default();
        let in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
        travel.set(travel.get() + event.delta_y() * if in_pixels { 1.0 } else { WHEEL_STEP });
        if travel.get().abs() >= WHEEL_STEP {
            tap(if travel.take() < 0.0 { "WheelUp" } else { "WheelDown" });
        }
    });
}

fn press(key: &str) {
    if let Some(control) = settings::current().bindings.control(key) {
        hold(key, control, false);
    }
}

/// Holds the keys that a stick stands for. `name` tells that stick from others.
pub(crate) fn push(name: &str, stick: &mut Stick, push: Vec2) {
    for (control, is_down) in stick.push(push) {
        let key = format!("{name} {}", control.label());
        if is_down {
            hold(&key, control, false);
            // The player sets out the way that the camera looks.
            app::command(Command::Look(Vec2::ZERO));
        } else {
            release(&key);
        }
    }
}

/// Gives whether the game is running, in which case the browser should leave the key alone.
pub(crate) fn hold(key: &str, control: Control, repeat: bool) -> bool {
    if !repeat && !HELD.with_borrow(|held| held.iter().any(|(down, _)| down == key)) {
        HELD.with_borrow_mut(|held| held.push((key.to_owned(), control)));
        app::command(Command::Press(control));
    }
    app::read(|app| app.session().is_some()).unwrap_or(false)
}

/// Gives whether the key was down. A control stays pressed while another of its keys is.
pub(crate) fn release(key: &str) -> bool {
    let released = HELD.with_borrow_mut(|held| {
        let (_, control) = held.remove(held.iter().position(|(down, _)| down == key)?);
        Some((control, held.iter().all(|&(_, other)| other != control)))
    });
    if let Some((control, true)) = released {
        app::command(Command::Release(control));
    }
    released.is_some()
}

fn tap(key: &str) {
    press(key);
    release(key);
}

fn release_all() {
    HELD.with_borrow_mut(Vec::clear);
    app::command(Command::ReleaseAll);
}

fn move_pointer(event: &MouseEvent) {
    let is_dragging = || app::read(|app| app.session().is_some_and(Session::is_dragging));
    let before = is_dragging();
    app::command(Command::Point(dom::around(event, "#view").map(|_| dom::place(event))));
    app::command(Command::Drag(Vec2::new(event.movement_x() as f32, event.movement_y() as f32)));
    if (before, is_dragging()) == (Some(false), Some(true)) {
        // So that the edge of the screen does not end the turn. If the browser refuses, dragging still works.
        dom::canvas().request_pointer_lock();
    }
}

/// A key with Ctrl, Alt or Meta is the browser's, unless the player has given that modifier a job.
fn is_for_browser(event: &KeyboardEvent) -> bool {
    let is_ours = keys::starts_shortcuts(&event.code())
        || HELD.with_borrow(|held| held.iter().any(|(key, _)| keys::starts_shortcuts(key)));
    (event.ctrl_key() || event.meta_key() || event.alt_key()) && !is_ours
}

/// Typing, the keys that work the control that has the focus, and what a window has dealt with.
fn is_for_window(event: &KeyboardEvent) -> bool {
    let worked = match &*event.code() {
        "Enter" | "NumpadEnter" | "Space" => "button, input, summary, a",
        "Tab" => ":not(#view, body)",
        "ArrowLeft" | "ArrowRight" | "ArrowUp" | "ArrowDown" | "Home" | "End" | "PageUp"
        | "PageDown" => "input, .scroll:focus-visible",
        _ => ":not(*)",
    };
    let target = dom::around(event, "*");
    event.default_prevented()
        || target.is_some_and(|it| dom::is_field(&it) || dom::matches(&it, worked))
}

fn button(event: &MouseEvent) -> String {
    format!("Mouse{}", event.button())
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;
    use web_sys::{Element, KeyboardEventInit};

    use super::*;

    fn stays_in(tag: &str, kind: &str, code: &str) -> bool {
        let (init, element) = (KeyboardEventInit::new(), dom::create::<Element>(tag));
        init.set_code(code);
        let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap();
        element.set_attribute("type", kind).unwrap();
        dom::document().body().unwrap().append_child(&element).unwrap();
        element.dispatch_event(&event).unwrap();
        is_for_window(&event)
    }

    #[wasm_bindgen_test]
    fn typing_stays_in_a_field_but_a_focused_button_does_not_swallow_movement() {
        assert!(stays_in("input", "text", "KeyW"));
        assert!(stays_in("button", "", "Space"));
        assert!(!stays_in("button", "", "KeyW"));
        assert!(!stays_in("input", "range", "KeyW"));
        assert!(stays_in("input", "range", "ArrowLeft"));
        assert!(!stays_in("canvas", "", "Space"));
    }
}
