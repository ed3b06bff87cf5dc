//! Dragging with a mouse, a pen or a finger. Windows, items, spells and the map all use this.

use std::cell::{Cell, RefCell};

use glam::Vec2;
use web_sys::{Event, KeyboardEvent, MouseEvent, PointerEvent};

use crate::dom;

/// A press that moves further than this many pixels is a drag.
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
    handler: Box<dyn FnMut(Step)>,
}

/// Call it from a `pointerdown` handler. Of nested elements, the innermost that asks gets the drag.
pub(super) fn start(event: &PointerEvent, handler: impl FnMut(Step) + 'static) {
    if event.button() == 0 && PRESS.with_borrow(Option::is_none) {
        let (pointer, from) = (event.pointer_id(), dom::place(event));
        PRESS.set(Some(Press { pointer, from, is_drag: false, handler: Box::new(handler) }));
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
        press.is_drag |= at.distance(press.from) > SLOP;
        if press.is_drag {
            (press.handler)(Step::Move { at, by: at - press.from });
        }
        PRESS.set(Some(press));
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
