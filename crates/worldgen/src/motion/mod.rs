//! Animation: clips, the poses that they are made from, and the moves of two-legged figures.

pub(crate) mod command;
mod gait;
pub(crate) mod gestures;
mod repertoire;
mod rig;
pub(crate) mod stances;

use glam::Vec3;
use portalspace_base::Frame;

pub(crate) use self::{gait::*, repertoire::*, rig::*};
use crate::sounds::Sound;

/// Every clip is made for this many frames a second.
pub(crate) const FRAME_RATE: f32 = 30.0;

#[derive(Clone, Default)]
pub(crate) struct Clip {
    /// Each part's place in the model, frame by frame.
    pub frames: Vec<Vec<Frame>>,
    /// How fast the clip carries its body forwards, in metres a second.
    pub speed: f32,
    pub cues: Vec<(usize, Cue)>,
}

/// What happens on reaching a frame.
#[derive(Clone, Copy)]
pub(crate) enum Cue {
    /// A blow lands.
    Strike,
    Sound(Sound),
    /// Played forwards it opens, and lets bodies through if `passable`; backwards it shuts.
    Opening {
        passable: bool,
    },
}

impl Clip {
    /// `count` frames of a function of the share of the clip that has passed, from 0 up to 1.
    pub(crate) fn looping(count: usize, parts: impl Fn(f32) -> Vec<Frame>) -> Self {
        Self {
            frames: (0..count).map(|i| parts(i as f32 / count as f32)).collect(),
            ..Self::default()
        }
    }

    /// The same, but the last frame is at 1.
    pub(crate) fn once(count: usize, parts: impl Fn(f32) -> Vec<Frame>) -> Self {
        Self::looping(count, |share| parts(share * count as f32 / (count - 1) as f32))
    }

    pub(crate) fn moving(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    pub(crate) fn cued(mut self, frame: usize, cue: Cue) -> Self {
        self.cues.push((frame, cue));
        self
    }

    /// The way from this clip's last frame to `other`'s first, in `count` frames between them.
    pub(crate) fn blend_to(&self, other: &Self, count: usize) -> Self {
        let (from, to) = (&self.frames[self.frames.len() - 1], &other.frames[0]);
        Self::looping(count, |share| {
            let share = (share * count as f32 + 1.0) / (count + 1) as f32;
            from.iter().zip(to).map(|(from, to)| from.blend(to, share)).collect()
        })
    }

    /// The last frame, held.
    pub(crate) fn end(&self) -> Self {
        Self { frames: self.frames[self.frames.len() - 1..].to_vec(), ..Self::default() }
    }
}

/// A curve through `(frame, value)` keys that eases in and out and never overshoots a key.
pub(crate) fn curve(keys: &[(usize, Vec3)], frame: f32) -> Vec3 {
    let next = keys.iter().position(|key| key.0 as f32 > frame).unwrap_or(keys.len() - 1).max(1);
    let slope = |i: usize| (keys[i + 1].1 - keys[i].1) / (keys[i + 1].0 - keys[i].0) as f32;
    let tangent = |i: usize| {
        if i == 0 || i == keys.len() - 1 {
            return Vec3::ZERO;
        }
        let (before, after) = (slope(i - 1), slope(i));
        Vec3::select(
            (before * after).cmpgt(Vec3::ZERO),
            2.0 * before * after / (before + after),
            Vec3::ZERO,
        )
    };
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    let span = (end - start) as f32;
    let t = ((frame - start as f32) / span).clamp(0.0, 1.0);
    from.lerp(to, t * t * (3.0 - 2.0 * t))
        + (tangent(next - 1) * (1.0 - t) - tangent(next) * t) * t * (1.0 - t) * span
}
