//! How a body looks between steps.

use portalspace_base::{Frame, Position};

use super::Body;
use crate::{geometry, world::MIN_STEP};

/// The longest that the drawn body waits for an animation's next frame, in seconds.
const MAX_FRAME_WAIT: f32 = 0.1;
/// A body that is put somewhere nearer than this, in metres, is drawn gliding there in one step.
const GLIDE_DISTANCE: f32 = 3.0;

/// Where the body is drawn at the end of its last two steps.
#[derive(Default)]
pub(super) struct Trail {
    before: Position,
    after: Position,
    seconds: f32,
}

impl Body {
    /// Its smoothed place, a thirtieth of a second ago. That moment always lies within the last step.
    pub fn drawn_position(&self) -> Position {
        let Trail { before, after, seconds } = &self.trail;
        let behind = MIN_STEP as f32 - self.unstepped();
        let share = (1.0 - behind / seconds.max(MIN_STEP as f32)).clamp(0.0, 1.0);
        self.between(before, after, share)
    }

    /// Appends a frame for each of the model's parts, relative to the body and before scaling.
    pub fn drawn_parts(&self, parts: &mut Vec<Frame>) {
        parts.extend((0..self.model.part_count()).map(self.part_frames()));
    }

    /// The frame of what it holds at a holding location, relative to the body and scaled.
    pub fn held_frame(&self, location: u32) -> Option<Frame> {
        let grip = self.model.setup.holding_points.get(&location)?;
        let part = usize::try_from(grip.part).map_or(Frame::IDENTITY, self.part_frames());
        Some(Frame { origin: part.origin * self.scale, ..part }.then(&grip.frame))
    }

    /// Animation moves a body in whole frames, which would look uneven. So the trail covers only as
    /// much of the way as lets it arrive when the next frame is due.
    pub(super) fn extend_trail(&mut self, seconds: f32, by_animation: bool) {
        let wait = if by_animation {
            self.animator.sequence.until_next_frame().min(MAX_FRAME_WAIT)
        } else {
            0.0
        };
        let before = self.trail.after;
        self.trail = Trail {
            before,
            after: self.between(&before, &self.position, seconds / (seconds + wait)),
            seconds,
        };
    }

    /// After the body has been put somewhere, cuts the trail unless that is close by.
    pub(super) fn mend_trail(&mut self) {
        if geometry::distance(&self.trail.after, &self.position) > GLIDE_DISTANCE {
            self.cut_trail();
        }
    }

    pub(crate) fn cut_trail(&mut self) {
        (self.trail.before, self.trail.after) = (self.position, self.position);
    }

    /// Shows the present heading at once, as mouse look must.
    pub(crate) fn turn_trail(&mut self) {
        self.trail.before.frame.rotation = self.position.frame.rotation;
        self.trail.after.frame.rotation = self.position.frame.rotation;
    }

    fn between(&self, from: &Position, to: &Position, share: f32) -> Position {
        let cell = self.position.cell;
        Position {
            cell,
            frame: from.frame_in(cell.landblock()).blend(&to.frame_in(cell.landblock()), share),
        }
    }

    fn part_frames(&self) -> impl Fn(usize) -> Frame {
        let poses = self.animator.sequence.poses(self.unstepped());
        let still = self.model.placed(self.placement);
        move |part| {
            let animated = poses.and_then(|(shown, next, share)| {
                let frame = shown.parts.get(part)?;
                Some(next.parts.get(part).map_or(*frame, |next| frame.blend(next, share)))
            });
            animated.or_else(|| still.get(part).copied()).unwrap_or(Frame::IDENTITY)
        }
    }

    /// Seconds since the last step.
    fn unstepped(&self) -> f32 {
        (self.now - self.stepped_at) as f32 + self.ahead
    }
}
