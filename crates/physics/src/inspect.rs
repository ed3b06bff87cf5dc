//! The insides that the conformance test compares with recorded ones. No part of the interface.

use glam::Vec3;
use portalspace_base::{Frame, Guid, Position, RecordId};

use crate::{Body, Goal, MotionCommand, World, body::move_to::Leg, collision::Surface};
pub use crate::{
    abilities::{capacity, full_jump},
    body::move_to::{Approach, has_passed},
    gait::Gait,
    geometry::{Extent, bearing, clockwise, direction, outdoors, with_heading},
    position::{Correction, Follower, InterpolationManager, StickyManager},
};

pub struct Insides {
    pub gait: Gait,
    pub goal: Option<Goal>,
    /// Whether the present leg of a move-to is a turn, not a walk.
    pub turning: Option<bool>,
    pub busy: bool,
    /// On water or something round: the two contacts whose plane does not hold the body up.
    pub loose_contact: bool,
    pub playing: Option<(RecordId, f32)>,
    pub follower: Follower,
}

pub fn insides(body: &Body) -> Insides {
    let move_to = body.move_to.as_ref();
    Insides {
        gait: body.gait,
        goal: move_to.map(|move_to| move_to.goal),
        turning: move_to.and_then(|move_to| move_to.legs.first()).map(|&leg| leg != Leg::Walk),
        busy: body.animator.is_busy(),
        loose_contact: body.contact.is_some_and(|contact| contact.surface != Surface::Flat),
        playing: body.animator.sequence.playing().map(|(clip, frame)| (clip.id, frame)),
        follower: body.follower(),
    }
}

pub fn named_commands() -> &'static [(&'static str, MotionCommand)] {
    MotionCommand::NAMED
}

pub fn set_clock(world: &mut World, now: f64) {
    world.now = now;
}

/// One body's share of [`World::update`].
pub fn update_body(world: &mut World, guid: Guid) {
    world.stage.slot(guid).into_iter().for_each(|slot| world.update_slot(slot));
}

/// The part of an update in which a body's watchers look at it.
pub fn report(world: &mut World, guid: Guid) {
    world.stage.slot(guid).into_iter().for_each(|slot| world.report(slot));
}

/// Sets a body down unchecked, as if it had walked there at `velocity`.
pub fn set_down(world: &mut World, guid: Guid, position: Position, velocity: Vec3) {
    world.act(guid, |body, _, _| (body.position, body.measured_velocity) = (position, velocity));
}

/// Sweeps a body by `stride`, with no animation.
pub fn push(world: &mut World, guid: Guid, stride: Vec3) {
    world.act(guid, |body, stage, scratch| {
        let frame = body.position.frame;
        body.travel(stage, scratch, Frame { origin: frame.origin + stride, ..frame }, 1.0);
        body.velocity = Vec3::ZERO;
    });
}
