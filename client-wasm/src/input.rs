//! Turns keys and the mouse into the game's named controls. What happens in a panel stays there.

use std::cell::RefCell;

use glam::Vec2;
use portalspace_game::{Command, Control, Session};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent, WheelEvent};

use crate::{
    app,
    dom::{self, Node},
    panels::keys,
};

/// Wheel travel for one step, in pixels. A notch is about 100, and a touchpad sends many small amounts.
const WHEEL_STEP: f64 = 50.0;
/// Two clicks on one pixel are a pair if at most this many frames, and seconds, lie between them.
const DOUBLE_CLICK_FRAMES: u32 = 6;
const DOUBLE_CLICK_LIMIT: f64 = 2.0;

thread_local! {
    /// The keys that are down and the control that each pressed, whatever it is bound to by now.
    static HELD: RefCell<Vec<(String, Control)>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn install() {
    let (window, canvas) = (dom::window(), dom::by_id("view"));
    dom::listen(&window, "keydown", |event: &KeyboardEvent| {
        let shortcut = event.ctrl_key() || event.meta_key() || event.alt_key();
        if !event.repeat() && keys::capture(&event.code())
            || !shortcut && !is_for_panel(event) && press(&event.code(), event.repeat())
        {
            event.prevent_default();
        }
    });
    dom::listen(&window, "keyup", |event: &KeyboardEvent| release(&event.code()));
    dom::listen(&window, "blur", |_: &Event| release_all());
    dom::listen(&window, "focusin", |event: &Event| {
        if target(event).is_some_and(|element| is_text_field(&element)) {
            release_all();
        }
    });

    canvas.on("mousedown", |event: &MouseEvent| {
        dom::by_id("view").focus();
        event.prevent_default();
        app::command(Command::Point(Some(place(event))));
        if !keys::capture(&button(event)) {
            press(&button(event), false);
        }
    });
    dom::listen(&window, "mouseup", |event: &MouseEvent| {
        release(&button(event));
        if event.buttons() == 0 {
            dom::document().exit_pointer_lock();
        }
    });
    on_double_click(&canvas, |_| tap("DoubleClick"));
    dom::listen(&window, "mousemove", move_pointer);
    canvas.on("mouseleave", |_: &MouseEvent| app::command(Command::Point(None)));
    dom::listen(&window, "contextmenu", |event: &Event| {
        let in_text = target(event)
            .is_some_and(|element| matches(&element, "#screens *, input, #chat-log *, pre"));
        if !in_text {
            event.prevent_default();
        }
    });
    let mut travel = 0.0;
    canvas.on("wheel", move |event: &WheelEvent| {
        event.prevent_default();
        travel += event.delta_y()
            * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { WHEEL_STEP };
        if travel.abs() >= WHEEL_STEP {
            tap(if std::mem::take(&mut travel) < 0.0 { "WheelUp" } else { "WheelDown" });
        }
    });
}

/// The browser's own double-click, and also two clicks that a slow page has pulled too far apart for that.
pub(crate) fn on_double_click(node: &Node, handler: impl Fn(&MouseEvent) + 'static) {
    let mut last: Option<(Vec2, f64, u32)> = None;
    node.on("click", move |event: &MouseEvent| {
        let click = (place(event), dom::now(), app::with(|app| app.frames));
        let follows = |(at, time, frame): (Vec2, f64, u32)| {
            let slow_page = at == click.0 && click.2.wrapping_sub(frame) <= DOUBLE_CLICK_FRAMES;
            event.detail() >= 2 || slow_page && click.1 - time < DOUBLE_CLICK_LIMIT
        };
        if last.take().is_some_and(follows) {
            handler(event);
        } else {
            last = Some(click);
        }
    });
}

/// Gives whether the key has a job in the game, in which case the browser should leave it alone.
fn press(key: &str, repeat: bool) -> bool {
    let playing = |app: &mut app::App| {
        app.settings.bindings.control(key).map(|control| (control, app.session().is_some()))
    };
    let Some((control, playing)) = app::with(playing) else { return false };
    if !repeat && !HELD.with_borrow(|held| held.iter().any(|(down, _)| down == key)) {
        HELD.with_borrow_mut(|held| held.push((key.to_owned(), control)));
        app::command(Command::Press(control));
    }
    playing
}

/// A control stays pressed while another of its keys is down.
fn release(key: &str) {
    let released = HELD.with_borrow_mut(|held| {
        let (_, control) = held.remove(held.iter().position(|(down, _)| down == key)?);
        held.iter().all(|&(_, other)| other != control).then_some(control)
    });
    released.into_iter().for_each(|control| app::command(Command::Release(control)));
}

fn tap(key: &str) {
    if !keys::capture(key) {
        press(key, false);
        release(key);
    }
}

fn release_all() {
    HELD.with_borrow_mut(Vec::clear);
    app::command(Command::ReleaseAll);
}

fn move_pointer(event: &MouseEvent) {
    let canvas = dom::by_id("view");
    let over_world = target(event).is_some_and(|element| element == *canvas.0);
    let start_looking = app::with(|app| {
        let dragging = |app: &app::App| app.session().is_some_and(Session::is_dragging);
        let before = dragging(app);
        app.command(Command::Point(over_world.then(|| place(event))));
        app.command(Command::Drag(Vec2::new(event.movement_x() as f32, event.movement_y() as f32)));
        !before && dragging(app)
    });
    if start_looking {
        // So that the edge of the screen does not end the turn. If the browser refuses, dragging still works.
        canvas.0.request_pointer_lock();
    }
}

/// Typing, and the keys that work a focused control.
fn is_for_panel(event: &KeyboardEvent) -> bool {
    target(event).is_some_and(|element| {
        let works_it = matches!(&*event.code(), "Enter" | "Space")
            && matches(&element, "button, input, summary");
        works_it || is_text_field(&element)
    })
}

fn is_text_field(element: &Element) -> bool {
    matches(element, "textarea, select, input:not([type=checkbox], [type=range])")
}

fn matches(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or(false)
}

fn target(event: &Event) -> Option<Element> {
    event.target()?.dyn_into().ok()
}

pub(crate) fn button(event: &MouseEvent) -> String {
    format!("Mouse{}", event.button())
}

/// The canvas fills the window, so the window's coordinates are its own.
pub(crate) fn place(event: &MouseEvent) -> Vec2 {
    Vec2::new(event.client_x() as f32, event.client_y() as f32)
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;
    use web_sys::KeyboardEventInit;

    use super::*;

    fn stays_in(node: &Node, code: &str) -> bool {
        let init = KeyboardEventInit::new();
        init.set_code(code);
        let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap();
        dom::document().body().unwrap().append_child(&node.0).unwrap();
        node.0.dispatch_event(&event).unwrap();
        is_for_panel(&event)
    }

    #[wasm_bindgen_test]
    fn typing_stays_in_a_field_but_a_focused_button_does_not_swallow_movement() {
        assert!(stays_in(&Node::new("input"), "KeyW"));
        assert!(stays_in(&Node::new("button"), "Space"));
        assert!(!stays_in(&Node::new("button"), "KeyW"));
        assert!(!stays_in(Node::new("input").attribute("type", "range"), "KeyW"));
        assert!(!stays_in(&Node::new("canvas"), "Space"));
    }
}
