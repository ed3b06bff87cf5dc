//! Plays clips one after another, and collects how they move the body.

use std::{collections::VecDeque, sync::Arc};

use glam::{Quat, Vec3};
use portalspace_base::{Frame, RecordId};
use portalspace_dat::{self as dat, Action, Direction, Pose};

use crate::geometry::EPSILON;

/// In frames a second. It bounds the work in a step, whatever speed a server asks for.
const MAX_FRAME_RATE: f32 = 2000.0;

/// The front clip is playing. The back one loops once it is reached; those before it are links.
#[derive(Default)]
pub(crate) struct Sequence {
    clips: VecDeque<Clip>,
    /// The frame shown is its floor.
    frame: f32,
}

/// A stretch of an animation, at a rate that is negative to play it backwards.
#[derive(Clone)]
pub(crate) struct Clip {
    animation: Arc<dat::Animation>,
    pub id: RecordId,
    low: i32,
    high: i32,
    rate: f32,
}

/// Steady movement that a motion adds to its animation's own, in the body's axes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drift {
    pub velocity: Vec3,
    /// In radians a second.
    pub spin: Vec3,
}

impl Sequence {
    pub(crate) fn playing(&self) -> Option<(&Clip, f32)> {
        Some((self.clips.front()?, self.frame))
    }

    pub(crate) fn push(&mut self, clips: &[Clip], speed: f32) {
        let was_empty = self.clips.is_empty();
        self.clips.extend(
            clips.iter().map(|clip| Clip { rate: limited(clip.rate * speed), ..clip.clone() }),
        );
        if was_empty {
            self.rewind();
        }
    }

    /// Drops the loop, to make way for new links and a new loop. Links already queued still play.
    pub(crate) fn end_loop(&mut self) {
        self.clips.pop_back();
    }

    pub(crate) fn scale_loop(&mut self, factor: f32) {
        if let Some(clip) = self.clips.back_mut() {
            clip.rate = limited(clip.rate * factor);
        }
    }

    /// Drops up to `count` of the links nearest the loop.
    pub(crate) fn drop_links(&mut self, count: usize) {
        let links = self.clips.len().saturating_sub(1);
        self.clips.drain(links.saturating_sub(count)..links);
        if (1..=count).contains(&links) {
            self.rewind();
        }
    }

    /// Plays on, and gives the body's movement in its own axes. That comes in whole frames, unless the
    /// clip stands still. The hooks passed are added to `hooks`, with `AnimationDone` for each link.
    pub(crate) fn advance(
        &mut self,
        mut seconds: f32,
        drift: Drift,
        hooks: &mut Vec<Action>,
    ) -> Frame {
        let mut offset = Frame::IDENTITY;
        while let Some(clip) = self.clips.front().filter(|clip| clip.rate != 0.0) {
            let left = self.frame.floor() as i32;
            let reached = self.frame + clip.rate * seconds;
            let (last, way, overrun) = if clip.rate > 0.0 {
                (clip.high, Direction::Forward, reached - (clip.high + 1) as f32)
            } else {
                (clip.low, Direction::Backward, reached - clip.low as f32)
            };
            let ended = !(clip.low..=clip.high).contains(&(reached.floor() as i32));
            let stop = if ended { last } else { reached.floor() as i32 };
            for passed in 0..(stop - left).abs() {
                let frame = left + passed * way as i32;
                clip.cross(frame, drift, &mut offset);
                let fired = clip
                    .pose(frame)
                    .hooks
                    .iter()
                    .filter(|hook| [Direction::Both, way].contains(&hook.direction));
                hooks.extend(fired.map(|hook| hook.action));
            }
            if !ended {
                self.frame = reached;
                return offset;
            }

            // A clip's last frame fires no hooks. Forwards it moves nothing either: the next
            // clip's first frame counts twice instead.
            seconds = (overrun / clip.rate).max(0.0);
            if clip.rate < 0.0 {
                clip.cross(last, drift, &mut offset);
            }
            if self.clips.len() > 1 {
                self.clips.pop_front();
                hooks.push(Action::AnimationDone);
            }
            self.rewind();
            if let Some(next) = self.clips.front().filter(|next| next.rate > 0.0) {
                next.cross(next.low, drift, &mut offset);
            }
        }
        drift.apply(seconds, &mut offset);
        offset
    }

    /// Seconds until the next frame, and with it the next movement.
    pub(crate) fn until_next_frame(&self) -> f32 {
        match self.clips.front() {
            Some(clip) if clip.rate != 0.0 => (1.0 - clip.share(self.frame)) / clip.rate.abs(),
            _ => 0.0,
        }
    }

    /// The pose `ahead` seconds from now, the one after it, and the share of the way between them.
    pub(crate) fn poses(&self, ahead: f32) -> Option<(&Pose, &Pose, f32)> {
        let mut clips = self.clips.iter().chain(self.clips.back().into_iter().cycle()).peekable();
        let mut clip = clips.next()?;
        let mut frame = self.frame + clip.rate * ahead;
        // Frames go by singly at most rates; a few clips ahead is as far as the eye could tell.
        for _ in 0..4 {
            let within = frame.clamp(clip.low as f32, (clip.high + 1) as f32);
            if (clip.low..=clip.high).contains(&(frame.floor() as i32)) {
                break;
            }
            let spare = (frame - within) / clip.rate;
            clip = clips.next()?;
            frame = clip.start() + clip.rate * spare;
        }
        let shown = (frame.floor() as i32).clamp(clip.low, clip.high);
        let following = shown + clip.rate.signum() as i32;
        let next = match clips.peek() {
            Some(next) if !(clip.low..=clip.high).contains(&following) => {
                next.pose(next.start() as i32)
            }
            _ => clip.pose(following),
        };
        Some((clip.pose(shown), next, if clip.rate == 0.0 { 0.0 } else { clip.share(frame) }))
    }

    fn rewind(&mut self) {
        self.frame = self.clips.front().map_or(0.0, Clip::start);
    }
}

impl Clip {
    /// `None` if the animation has no frames.
    pub(crate) fn new(animation: Arc<dat::Animation>, record: &dat::Clip) -> Option<Self> {
        let last = i32::try_from(animation.poses.len().checked_sub(1)?).ok()?;
        let low = record.low_frame.clamp(0, last);
        let high = if record.high_frame < 0 { last } else { record.high_frame.clamp(low, last) };
        Some(Self { animation, id: record.animation, low, high, rate: limited(record.frame_rate) })
    }

    pub(crate) fn pose(&self, frame: i32) -> &Pose {
        &self.animation.poses[frame.clamp(self.low, self.high) as usize]
    }

    fn start(&self) -> f32 {
        let end = (self.high + 1) as f32;
        // Far into a long animation the margin is lost to rounding.
        if self.rate < 0.0 { (end - EPSILON).min(end.next_down()) } else { self.low as f32 }
    }

    /// How much of the frame shown has gone by.
    fn share(&self, frame: f32) -> f32 {
        let fraction = frame - frame.floor();
        if self.rate < 0.0 { 1.0 - fraction } else { fraction }
    }

    /// Adds one frame's movement; backwards, that undoes the frame's step.
    fn cross(&self, frame: i32, drift: Drift, offset: &mut Frame) {
        match self.animation.steps.get(frame as usize) {
            Some(step) if self.rate > 0.0 => *offset = offset.then(step),
            Some(step) => {
                offset.rotation *= step.rotation.conjugate();
                offset.origin -= offset.rotation * step.origin;
            }
            None => {}
        }
        drift.apply(self.rate.abs().recip(), offset);
    }
}

impl Drift {
    pub(crate) fn plus(self, other: Self, speed: f32) -> Self {
        Self {
            velocity: self.velocity + other.velocity * speed,
            spin: self.spin + other.spin * speed,
        }
    }

    fn apply(&self, seconds: f32, offset: &mut Frame) {
        offset.origin += self.velocity * seconds;
        if self.spin != Vec3::ZERO {
            offset.rotation *= Quat::from_scaled_axis(self.spin * seconds);
        }
    }
}

fn limited(rate: f32) -> f32 {
    if rate.abs() > EPSILON { rate.clamp(-MAX_FRAME_RATE, MAX_FRAME_RATE) } else { 0.0 }
}
