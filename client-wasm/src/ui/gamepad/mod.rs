//! Reads the gamepad in each frame. Its sticks move and look. Its buttons press the controls that
//! they are bound to or, while the focus is in a window, work that.

mod windows;

use std::cell::{Cell, RefCell};

use glam::{Vec2, vec2};
use leptos::prelude::*;
use portalspace_game::Command;
use portalspace_page::{
    gamepad::{self, BUTTONS},
    stick::Stick,
};
use wasm_bindgen::JsCast;
use web_sys::{Event, Gamepad, GamepadButton, GamepadMappingType};

pub(super) use self::windows::legend;
use super::device::{self, Device};
use crate::{app, dom, input, notices, settings};

/// At a full push: degrees a second to the right and up, and pixels a second down a list.
const LOOK_SPEED: Vec2 = vec2(200.0, -110.0);
const SCROLL_SPEED: f32 = 1400.0;
/// In seconds: a held button starts to repeat in a window, and repeats.
const REPEAT_DELAY: f64 = 0.4;
const REPEAT_PERIOD: f64 = 0.09;
/// It starts no sooner than this many frames either, so that a slow page makes one press no more.
const REPEAT_FRAMES: u32 = 12;
/// A longer frame turns the view no further than this many seconds would.
const LONGEST_STEP: f64 = 0.1;

thread_local! {
    /// Until a gamepad has been seen, a frame spends nothing on looking for one.
    static SEEN: Cell<bool> = const { Cell::new(false) };
    static READER: RefCell<Reader> = RefCell::default();
    static CAPTOR: Cell<Option<Callback<String>>> = const { Cell::new(None) };
}

#[derive(Clone, Copy, Default)]
struct Reading {
    down: [bool; BUTTONS.len()],
    /// The left and the right, with +Y downwards.
    sticks: [Vec2; 2],
}

#[derive(Default)]
struct Reader {
    down: [bool; BUTTONS.len()],
    stick: Stick,
    read_at: f64,
    /// The button that is held in a window, and the time and the frames until it repeats.
    repeat: Option<(usize, f64, u32)>,
}

pub(super) fn install() {
    dom::listen(&dom::window(), "gamepadconnected", |_: &Event| {
        SEEN.set(true);
        if connected().all(|it| it.mapping() != GamepadMappingType::Standard) {
            let text =
                "The browser does not know this gamepad's layout, so the game cannot use it.";
            notices::post(notices::Topic::Gamepad, text.into());
        }
    });
}

/// Call it once a frame.
pub(super) fn poll() {
    if SEEN.get() {
        READER.with_borrow_mut(|reader| reader.follow(read(), dom::now()));
    }
}

/// Gives the name of the next button to `captor`, in place of what it would do.
pub(super) fn capture(captor: Option<Callback<String>>) {
    CAPTOR.set(captor);
}

fn connected() -> impl Iterator<Item = Gamepad> {
    let all = dom::window().navigator().get_gamepads().unwrap_or_default();
    all.into_iter().filter(|it| it.is_object()).map(JsCast::unchecked_into)
}

/// All gamepads count as one. Of two pages side by side, only the one with the focus hears them.
fn read() -> Reading {
    let mut reading = Reading::default();
    let has_focus = dom::document().has_focus().unwrap_or(false);
    for pad in connected().filter(|it| has_focus && it.mapping() == GamepadMappingType::Standard) {
        for (down, button) in reading.down.iter_mut().zip(pad.buttons()) {
            *down |= button.unchecked_ref::<GamepadButton>().pressed();
        }
        let axes = pad.axes();
        let axis = |index| axes.get(index).as_f64().unwrap_or(0.0) as f32;
        reading.sticks[0] += vec2(axis(0), axis(1));
        reading.sticks[1] += vec2(axis(2), axis(3));
    }
    reading
}

impl Reader {
    fn follow(&mut self, Reading { down, sticks: [left, right] }: Reading, now: f64) {
        let before = std::mem::replace(&mut self.down, down);
        let seconds = (now - std::mem::replace(&mut self.read_at, now)).min(LONGEST_STEP) as f32;
        let look = gamepad::eased(right) * seconds;
        if down.contains(&true) || look != Vec2::ZERO || gamepad::eased(left) != Vec2::ZERO {
            device::take_up(Device::Gamepad);
        }
        let in_window = untrack(device::in_hand) == Device::Gamepad && windows::keep_focus();
        input::push("Stick", &mut self.stick, left.clamp_length_max(1.0));
        match in_window {
            _ if look == Vec2::ZERO => {}
            true => windows::scroll(look.y * SCROLL_SPEED),
            false => app::command(Command::Look(look * LOOK_SPEED)),
        }
        self.repeat = self.repeat.filter(|&(index, ..)| down[index] && in_window);
        if let Some((index, due, frames)) = &mut self.repeat {
            *frames += 1;
            if now >= *due && *frames >= REPEAT_FRAMES {
                *due = now + REPEAT_PERIOD;
                windows::press(BUTTONS[*index]);
            }
        }
        for index in (0..BUTTONS.len()).filter(|&index| down[index] != before[index]) {
            match down[index] {
                true => self.press(index, in_window, now),
                false => _ = input::release(BUTTONS[index]),
            }
        }
    }

    fn press(&mut self, index: usize, in_window: bool, now: f64) {
        let button = BUTTONS[index];
        let is_down = |name: &str| BUTTONS.iter().zip(self.down).any(|it| it == (&name, true));
        let chord = gamepad::chord(button, is_down);
        if let Some(captor) = CAPTOR.get() {
            if let Some(chord) = chord {
                captor.try_run(chord);
            }
        } else if in_window && windows::press(button) {
            self.repeat = windows::repeats(button).then_some((index, now + REPEAT_DELAY, 0));
        } else if let Some(control) = chord.and_then(|it| settings::current().gamepad.control(&it))
        {
            input::hold(button, control, false);
        }
    }
}
