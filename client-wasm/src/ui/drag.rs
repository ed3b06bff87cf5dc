//! Dragging with a mouse, a pen or a finger. Windows, items, spells and the map all use this.

use std::cell::{Cell, RefCell};

use glam::Vec2;
use portalspace_page::touch;
use web_sys::{Event, KeyboardEvent, MouseEvent, PointerEvent};

use super::device;
use crate::dom;

/// A mouse's press that moves further than this many pixels is a drag.
const SLOP: f32 = 5.0;

thread_local! {
    static PRESS: RefCell<Option<Press>> = const { RefCell::new(None) };
    /// A drag has just ended, so the click that the browser may add is not one.
    static JUST_ENDED: Cell<bool> = const { Cell::new(false) };
}

/// A drag is one or more moves, and then a drop or a cancel. A press that stays put is none of them.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// `by` is measured from where the press began.
    Move {
        at: Vec2,
        by: Vec2,
    },
    Drop {
        at: Vec2,
    },
    Cancel,
}

struct Press {
    pointer: i32,
    from: Vec2,
    is_drag: bool,
    /// A finger rested before it moved, so the list under it must not scroll.
    has_grip: bool,
    handler: Box<dyn FnMut(Step)>,
}

/// Call it from a `pointerdown` handler. Of nested elements, the innermost that asks gets the drag.
pub(super) fn start(event: &PointerEvent, handler: impl FnMut(Step) + 'static) {
    if event.button() == 0 && PRESS.with_borrow(Option::is_none) {
        let (pointer, from) = (event.pointer_id(), dom::place(event));
        let handler = Box::new(handler);
        PRESS.set(Some(Press { pointer, from, is_drag: false, has_grip: false, handler }));
    }
}

/// Says that this finger rested before it moved.
pub(super) fn grip(event: &PointerEvent) {
    if let Some(press) = take(event) {
        PRESS.set(Some(Press { has_grip: true, ..press }));
    }
}

pub(super) fn is_under_way() -> bool {
    PRESS.with_borrow(|press| press.as_ref().is_some_and(|press| press.is_drag))
}

pub(super) fn install() {
    dom::intercept("pointerdown", |event: &PointerEvent| {
        JUST_ENDED.set(false);
        // Its release has been missed, outside the page perhaps.
        end(take(event), Step::Cancel);
    });
    dom::intercept("pointermove", |event: &PointerEvent| {
        let Some(mut press) = take(event) else { return };
        let at = dom::place(event);
        let slop = if device::is_finger(event) { touch::SLOP } else { SLOP };
        press.is_drag |= at.distance(press.from) > slop;
        if press.is_drag {
            (press.handler)(Step::Move { at, by: at - press.from });
        }
        PRESS.set(Some(press));
    });
    dom::intercept("touchmove", |event: &Event| {
        if event.cancelable() && PRESS.with_borrow(|it| it.as_ref().is_some_and(|it| it.has_grip)) {
            event.prevent_default();
        }
    });
    dom::intercept("pointerup", |event: &PointerEvent| {
        end(take(event), Step::Drop { at: dom::place(event) })
    });
    dom::intercept("pointercancel", |event: &PointerEvent| end(take(event), Step::Cancel));
    dom::listen(&dom::window(), "blur", |_: &Event| end(PRESS.take(), Step::Cancel));
    dom::intercept("keydown", |event: &KeyboardEvent| {
        if event.code() == "Escape" && is_under_way() {
            event.stop_immediate_propagation();
            end(PRESS.take(), Step::Cancel);
        }
    });
    dom::intercept("click", |event: &MouseEvent| {
        if JUST_ENDED.take() && event.detail() > 0 {
            event.stop_immediate_propagation();
            event.prevent_default();
        }
    });
}

/// The press, if it is this pointer's. A second finger leaves the first one's drag alone.
fn take(event: &PointerEvent) -> Option<Press> {
    PRESS.with_borrow_mut(|press| press.take_if(|press| press.pointer == event.pointer_id()))
}

fn end(press: Option<Press>, step: Step) {
    if let Some(mut press) = press.filter(|press| press.is_drag) {
        JUST_ENDED.set(true);
        (press.handler)(step);
    }
}
