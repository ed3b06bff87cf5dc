//! Tells what fingers mean: the stick, looking round, a pinch, a tap or a long press.

use glam::Vec2;

/// A finger that strays further than this many pixels is dragging.
pub const SLOP: f32 = 10.0;
/// The pixels from the stick's middle to a full push.
pub const STICK_RADIUS: f32 = 52.0;
/// The stick's corner of the screen ends at this share of the width, and begins at this of the height.
const STICK_CORNER: Vec2 = Vec2::new(0.45, 0.45);
/// Two fingers that land within this many pixels are a pinch, even if one is in the stick's corner.
const PINCH_REACH: f32 = 170.0;
/// The most pixels between the two taps of a double tap.
const DOUBLE_TAP_REACH: f32 = 30.0;
/// In seconds. After `GRIP`, a finger on an item drags it and no longer scrolls its list.
const GRIP: f64 = 0.2;
const LONG_PRESS: f64 = 0.5;
const DOUBLE_TAP: f64 = 0.35;
/// A long press also lasts this many frames, so that a tap whose end waits behind a slow frame is none.
const LONG_PRESS_FRAMES: u32 = 4;

/// What a finger has landed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    World,
    /// Something in a window that a long press explains, or gives a menu for.
    Explained,
    /// A button that takes a press of any length as a tap.
    Button,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// A drag over the world, in pixels.
    Look(Vec2),
    /// The fingers of a pinch are this many times as far apart as they were.
    Spread(f32),
    Tap {
        on: Surface,
        at: Vec2,
        is_double: bool,
    },
    LongPress {
        on: Surface,
        at: Vec2,
    },
}

/// The fingers that are down. Times are seconds, and places are pixels.
#[derive(Default)]
pub struct Fingers {
    down: Vec<Finger>,
    /// The place and the time of a tap that a second one would make double.
    last_tap: Option<(Vec2, f64)>,
}

struct Finger {
    id: i32,
    on: Surface,
    is_stick: bool,
    from: Vec2,
    at: Vec2,
    since: f64,
    frames: u32,
    has_moved: bool,
    /// It has been a long press, or part of a pinch, so it is no tap.
    is_spent: bool,
}

impl Finger {
    fn is_looking(&self) -> bool {
        self.on == Surface::World && !self.is_stick
    }

    fn is_undecided(&self) -> bool {
        !self.has_moved && !self.is_spent
    }
}

impl Fingers {
    pub fn land(&mut self, id: i32, on: Surface, at: Vec2, screen: Vec2, now: f64) {
        self.cancel(id);
        let mut is_pinch = false;
        for other in self.down.iter_mut().filter(|it| it.on == on && on == Surface::World) {
            other.is_stick &= other.has_moved || other.at.distance(at) > PINCH_REACH;
            if other.is_looking()
                && (other.at.distance(at) <= PINCH_REACH || !is_corner(at, screen))
            {
                (other.is_spent, is_pinch) = (true, true);
            }
        }
        let is_stick =
            on == Surface::World && is_corner(at, screen) && !is_pinch && self.stick().is_none();
        self.down.push(Finger {
            id,
            on,
            is_stick,
            from: at,
            at,
            since: now,
            frames: 0,
            has_moved: false,
            is_spent: is_pinch,
        });
    }

    pub fn slide(&mut self, id: i32, to: Vec2) -> Option<Gesture> {
        let other = self.down.iter().find(|it| it.id != id && it.is_looking()).map(|it| it.at);
        let finger = self.down.iter_mut().find(|it| it.id == id)?;
        let before = std::mem::replace(&mut finger.at, to);
        finger.has_moved |= to.distance(finger.from) > SLOP;
        match other {
            _ if !finger.is_looking() => None,
            Some(other) => {
                let apart = |it: Vec2| it.distance(other).max(SLOP);
                Some(Gesture::Spread(apart(to) / apart(before)))
            }
            None => finger.has_moved.then_some(Gesture::Look(to - before)),
        }
    }

    pub fn lift(&mut self, id: i32, now: f64) -> Option<Gesture> {
        let finger = self.down.remove(self.down.iter().position(|it| it.id == id)?);
        let Finger { on, from: at, since, .. } = finger;
        if !finger.is_undecided() {
            return None;
        }
        let is_double = self.last_tap.is_some_and(|(place, time)| {
            place.distance(at) <= DOUBLE_TAP_REACH && since - time <= DOUBLE_TAP
        });
        self.last_tap = (!is_double).then_some((at, now));
        Some(Gesture::Tap { on, at, is_double })
    }

    /// The browser has taken the finger for itself, as it does to scroll.
    pub fn cancel(&mut self, id: i32) {
        self.down.retain(|it| it.id != id);
    }

    /// Call it once a frame.
    pub fn poll(&mut self, now: f64) -> Option<Gesture> {
        for finger in self.down.iter_mut().filter(|it| it.is_undecided()) {
            finger.frames += 1;
            if finger.on != Surface::Button
                && finger.frames >= LONG_PRESS_FRAMES
                && now - finger.since >= LONG_PRESS
            {
                finger.is_spent = true;
                return Some(Gesture::LongPress { on: finger.on, at: finger.from });
            }
        }
        None
    }

    /// Whether a finger has rested on something in a window for long enough to drag it any way.
    pub fn has_grip(&self, id: i32, now: f64) -> bool {
        self.down.iter().any(|it| it.id == id && !it.has_moved && now - it.since >= GRIP)
    }

    /// The stick's middle, and its push, which is at most 1 long.
    pub fn stick(&self) -> Option<(Vec2, Vec2)> {
        let Finger { from, at, .. } = *self.down.iter().find(|it| it.is_stick)?;
        Some((from, ((at - from) / STICK_RADIUS).clamp_length_max(1.0)))
    }
}

fn is_corner(at: Vec2, screen: Vec2) -> bool {
    let share = at / screen;
    share.x < STICK_CORNER.x && share.y > STICK_CORNER.y
}
