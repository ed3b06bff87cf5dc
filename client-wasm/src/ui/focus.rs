//! Where the keyboard's focus goes. While it is on the world, keys play the game.

use std::cell::Cell;

use glam::Vec2;
use leptos::{html::ElementType, prelude::*};
use portalspace_page::layout::Rect;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, KeyboardEvent, MouseEvent};

use super::poll::after_draw;
use crate::dom;

/// The pixels by which two controls may overlap, and one still count as beyond the other.
const OVERLAP: f32 = 4.0;

thread_local! {
    /// Whether a key has been pressed since the pointer last was, and whether that was so when the
    /// focus last moved.
    static KEYS_IN_USE: Cell<bool> = const { Cell::new(false) };
    static MOVED_BY_KEYS: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn install() {
    dom::intercept("keydown", |_: &Event| KEYS_IN_USE.set(true));
    dom::intercept("pointerdown", |_: &Event| KEYS_IN_USE.set(false));
    dom::intercept("focusin", |_: &Event| MOVED_BY_KEYS.set(KEYS_IN_USE.get()));
    dom::listen(&dom::window(), "click", |event: &MouseEvent| {
        // A button that kept the focus would take the next Space for itself. Keyboard users keep theirs.
        let clicked = "#hud :is(button, [type=checkbox], [type=range]):not([data-keeps-focus], .handheld #chat *)";
        if event.detail() > 0 && current().is_some_and(|it| dom::matches(&it, clicked)) {
            world();
        }
    });
    dom::listen(&dom::document(), "keydown", move_in_list);
}

pub(super) fn current() -> Option<HtmlElement> {
    dom::document().active_element()?.dyn_into().ok()
}

/// Whether the keyboard has put the focus where it is.
pub(super) fn is_by_keyboard() -> bool {
    MOVED_BY_KEYS.get()
}

/// The windows treat a gamepad's player as they do a keyboard's.
pub(super) fn by_gamepad(element: Option<HtmlElement>) {
    KEYS_IN_USE.set(true);
    MOVED_BY_KEYS.set(true);
    if let Some(element) = element {
        let _ = element.focus();
    }
}

pub(super) fn world() {
    let _ = dom::canvas().focus();
}

/// Gives an element the focus once it is on the screen.
pub(super) fn take<E: ElementType + 'static>(node: NodeRef<E>)
where
    E::Output: JsCast + Clone + AsRef<HtmlElement> + 'static,
{
    after_draw(move || {
        if let Some(element) = node.try_get_untracked().flatten() {
            let _ = AsRef::<HtmlElement>::as_ref(&element).focus();
        }
    });
}

/// Gives the focus back to where it is now when the calling view goes, unless it has moved on.
pub(super) fn return_afterwards() {
    let before = StoredValue::new_local(current());
    on_cleanup(move || {
        let before = before.get_value();
        after_draw(move || {
            if current().is_none_or(|now| now.tag_name() == "BODY") {
                let _ = before
                    .filter(|it| it.offset_width() > 0)
                    .unwrap_or(dom::canvas().into())
                    .focus();
            }
        });
    });
}

/// The way that an arrow key points, with +Y down the screen.
pub(super) fn arrow(event: &KeyboardEvent) -> Option<Vec2> {
    Some(match &*event.code() {
        "ArrowLeft" => Vec2::NEG_X,
        "ArrowRight" => Vec2::X,
        "ArrowUp" => Vec2::NEG_Y,
        "ArrowDown" => Vec2::Y,
        _ => return None,
    })
}

/// Which of `all` comes next after `from`, going one way across the screen. Whatever is level with
/// `lane`, which is `from` or something round it, counts as in line.
pub(super) fn nearest<'a>(
    [from, lane]: [&HtmlElement; 2],
    all: &'a [HtmlElement],
    way: Vec2,
) -> Option<&'a HtmlElement> {
    let gap = |a: Rect, b: Rect| (a.middle() - b.middle()).abs() - (a.size + b.size) / 2.0;
    let (from, lane) = (dom::bounds(from), dom::bounds(lane));
    let cost = |it: &HtmlElement| {
        let it = dom::bounds(it);
        let offset = it.middle() - from.middle();
        let along = gap(from, it).dot(way.abs());
        let aside = gap(lane, it).dot(way.perp().abs()).max(0.0);
        // What is in line comes before what is nearer but off to one side.
        let cost = along + 4.0 * aside + 0.05 * offset.perp_dot(way).abs();
        (offset.dot(way) > 0.0 && along > -OVERLAP).then_some(cost)
    };
    let ahead = all.iter().filter_map(|it| Some((cost(it)?, it)));
    ahead.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
}

/// An element with `data-list` is one stop for Tab, and the arrow keys move among its buttons.
fn move_in_list(event: &KeyboardEvent) {
    let (Some(from), Some(list)) =
        (dom::around(event, "button"), dom::around(event, "[data-list]"))
    else {
        return;
    };
    let buttons = dom::showing(&list, "button:enabled");
    let to = if let Some(way) = arrow(event) {
        event.prevent_default();
        nearest([&from, &from], &buttons, way)
    } else if event.code() == "Tab" {
        // The browser goes on from there, out of the list.
        if event.shift_key() { buttons.first() } else { buttons.last() }
    } else {
        None
    };
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(event.code() == "Tab");
    if let Some(to) = to {
        let _ = to.focus_with_options(&options);
    }
}
