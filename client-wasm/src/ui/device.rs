//! What the player has in hand, and whether the screen is laid out as a phone's.

use leptos::prelude::*;
use web_sys::{Event, PointerEvent};

use crate::dom;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Device {
    Mouse,
    Touch,
    Gamepad,
}

thread_local! {
    static IN_HAND: ArcRwSignal<Device> = ArcRwSignal::new(Device::Mouse);
    static HANDHELD: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

pub(super) fn install() {
    if is_touch_screen() {
        take_up(Device::Touch);
    }
    dom::intercept("pointerdown", |event: &PointerEvent| {
        take_up(if is_finger(event) { Device::Touch } else { Device::Mouse })
    });
    dom::intercept("keydown", |event: &Event| {
        // Typing does not count, since a phone's keyboard and a gamepad's player both type.
        if event.is_trusted() && !dom::around(event, "*").is_some_and(|it| dom::is_field(&it)) {
            take_up(Device::Mouse);
        }
    });
}

/// What the player last used. A closure that calls this runs again when that changes.
pub(super) fn in_hand() -> Device {
    IN_HAND.with(Get::get)
}

pub(super) fn take_up(device: Device) {
    if untrack(in_hand) != device {
        IN_HAND.with(|it| it.set(device));
        dom::mark_page("data-device", untrack(|| words(["mouse", "touch", "gamepad"])));
    }
}

/// The words for the device in hand: a mouse and keys, a touch screen, or a gamepad.
pub(super) fn words(each: [&'static str; 3]) -> &'static str {
    each[in_hand() as usize]
}

/// A closure that calls this runs again when that changes.
pub(super) fn is_handheld() -> bool {
    HANDHELD.with(Get::get)
}

pub(super) fn set_handheld(handheld: bool) {
    if untrack(is_handheld) != handheld {
        HANDHELD.with(|it| it.set(handheld));
        dom::mark_page("class", if handheld { "handheld" } else { "" });
    }
}

/// Whether fingers are the main way of pointing. A laptop's touch screen is not that.
pub(super) fn is_touch_screen() -> bool {
    dom::window().match_media("(pointer: coarse)").ok().flatten().is_some_and(|it| it.matches())
}

pub(super) fn is_finger(event: &PointerEvent) -> bool {
    event.pointer_type() == "touch"
}
