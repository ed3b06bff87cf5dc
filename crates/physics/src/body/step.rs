//! One step of one body: animation, the position manager, flight, hooks, collision, the move-to
//! manager and timers. This file also puts a body somewhere without its going there.

use glam::{Quat, Vec3};
use portalspace_base::{Frame, Position};
use portalspace_dat::Action;

use super::{Body, Kind, SCALES};
use crate::{
    EventKind, State,
    abilities::GRAVITY,
    collision::{Contact, Scratch, Surface, Sweep, Swept},
    gait::RUN_PACE,
    geometry::{self, EPSILON, Plane},
    position::Follower,
    world::Stage,
};

/// In metres a second: the fastest flight, and the slowest that does not stop.
const MAX_SPEED: f32 = 50.0;
const MIN_SPEED: f32 = 0.25;
/// In radians a second.
const MAX_SPIN: f32 = 100.0;
/// An item that would have to move further than this to fit is left as the server has it, in metres.
const ITEM_LEEWAY: f32 = 0.05;

/// A steady change of a body's scale.
#[derive(Clone, Copy)]
pub(super) struct Growth {
    end: f32,
    seconds_left: f32,
}

impl Body {
    pub(crate) fn step(
        &mut self,
        stage: &Stage,
        scratch: &mut Scratch,
        hooks: &mut Vec<Action>,
        seconds: f32,
    ) {
        if self.solidifying {
            self.set_ethereal(stage, false);
        }
        let moves = self.settled && !self.state.contains(State::HIDDEN);
        let mut offset = self.animator.advance(seconds, hooks);
        // Feet only push on ground that they can walk on, but a body can turn anywhere.
        offset.origin *= if self.on_ground { self.scale } else { 0.0 };
        let mut goal = self.position.frame;
        let mut by_animation = self.on_ground;
        if moves {
            let follower = self.follower();
            let target = self.stuck_to().and_then(|target| stage.body(target));
            by_animation &= !self.position_manager.adjust(
                &mut offset,
                &follower,
                target.map(Body::position),
                seconds,
            );
            goal = goal.then(&offset);
            self.fly(&mut goal, seconds);
        }
        self.grow(seconds);
        for hook in hooks.drain(..) {
            self.run_hook(stage, hook);
        }
        self.measured_velocity = Vec3::ZERO;
        if moves {
            self.travel(stage, scratch, goal, seconds);
            if let Some(target) = self.live_target(stage) {
                self.track(target);
            }
            self.run_move_to();
        }
        self.retire();
        if let Some(position) = self.position_manager.interpolation.give_up() {
            self.correct(stage, scratch, position, true);
        }
        if self.position_manager.sticky.as_ref().is_some_and(|sticky| sticky.has_expired(self.now))
        {
            self.unstick();
        }
        self.resume_keys();
        self.extend_trail(seconds, by_animation);
    }

    pub(crate) fn follower(&self) -> Follower {
        let able = self.model.table.is_some();
        Follower {
            extent: self.extent(),
            in_contact: self.contact.is_some(),
            top_speed: able.then(|| RUN_PACE * self.run_rate()),
            running_pace: able.then(|| self.gait.running_pace(self.run_rate())),
        }
    }

    fn fly(&mut self, goal: &mut Frame, seconds: f32) {
        let falls = self.state.contains(State::GRAVITY) && !self.on_ground;
        let gravity = if falls { Vec3::NEG_Z * GRAVITY } else { Vec3::ZERO };
        if self.velocity != Vec3::ZERO {
            self.velocity = self.velocity.clamp_length_max(MAX_SPEED);
            let speed = self.velocity.length();
            self.rub(speed, seconds);
            if speed * speed < MIN_SPEED * MIN_SPEED + EPSILON {
                self.velocity = Vec3::ZERO;
            }
            goal.origin += (self.velocity + gravity * 0.5 * seconds) * seconds;
        }
        self.velocity += gravity * seconds;
        let turned = Quat::from_scaled_axis(self.omega * seconds) * goal.rotation;
        goal.rotation = Some(turned.normalize())
            .filter(|turned| turned.is_finite())
            .unwrap_or(self.position.frame.rotation);
    }

    /// Ground friction.
    fn rub(&mut self, speed: f32, seconds: f32) {
        let Some(Contact { plane, .. }) = self.contact.filter(|_| self.on_ground) else { return };
        if self.velocity.dot(plane.normal) >= MIN_SPEED {
            return;
        }
        // A sled stops dead below 1.25 m/s, and above twice that runs on slopes of over 10 degrees.
        let friction = match self.state.contains(State::SLEDDING) {
            true if speed < 1.25 => 1.0,
            true if speed >= 2.5 && plane.normal.z < 10f32.to_radians().cos() => 0.2,
            _ => self.friction,
        };
        self.velocity =
            self.velocity.reject_from_normalized(plane.normal) * (1.0 - friction).powf(seconds);
    }

    fn run_hook(&mut self, stage: &Stage, hook: Action) {
        self.outbox.push(EventKind::Hook(hook));
        match hook {
            Action::AnimationDone => {
                self.animator.link_done();
                self.collect_actions();
            }
            Action::Ethereal { on } => self.set_ethereal(stage, on),
            Action::Spin { spin } => self.omega = limited(spin, MAX_SPIN),
            Action::Scale { end, seconds } if end.is_finite() => {
                let end = end.clamp(*SCALES.start(), *SCALES.end());
                self.growth = Some(Growth { end, seconds_left: seconds });
                self.grow(0.0);
            }
            _ => {}
        }
    }

    fn grow(&mut self, seconds: f32) {
        let Some(Growth { end, seconds_left }) = self.growth.take() else { return };
        if seconds_left > seconds {
            self.scale += (end - self.scale) * seconds / seconds_left;
            self.growth = Some(Growth { end, seconds_left: seconds_left - seconds });
        } else {
            self.scale = end;
        }
        // The body's size decides which cells it reaches.
        self.listed_at = None;
    }

    /// Goes as far towards `goal` as collisions allow. If that is nowhere, the body still turns.
    pub(crate) fn travel(
        &mut self,
        stage: &Stage,
        scratch: &mut Scratch,
        mut goal: Frame,
        seconds: f32,
    ) {
        let start = self.position;
        let stride = goal.origin - start.frame.origin;
        let mobile = !self.model.shape.spheres.is_empty() && !self.state.contains(State::STATIC);
        let mut swept = None;
        if mobile && stride.is_finite() && stride.abs().max_element() > EPSILON {
            if self.state.contains(State::ALIGN_PATH) {
                goal.rotation = geometry::looking_along(stride.normalize());
            }
            swept = Sweep::new(stage, scratch, self, start).travel(goal);
        }
        let Some(swept) = swept else {
            self.position.frame.rotation = goal.rotation;
            // Only a walker may lean on a wall for ever. Anything else has yet to fall.
            self.wall = self.wall.filter(|&wall| self.on_ground && !self.has_made_way(stage, wall));
            return;
        };
        self.measured_velocity = start.offset_to(&swept.position) / seconds;
        let fresh = scratch.touched.iter().filter(|other| !self.touching.contains(other));
        self.outbox.extend(fresh.map(|&other| EventKind::Touched(other)));
        self.touching.clone_from(&scratch.touched);
        if swept.impact.is_some() && self.state.contains(State::MISSILE) {
            self.state -= State::MISSILE | State::ALIGN_PATH | State::PATH_CLIPPED;
            self.outbox.extend(self.touching.is_empty().then_some(EventKind::HitScenery));
        }
        self.arrive(&swept);
    }

    /// Whether the bodies that made up `wall` have opened or gone. A body that pushes squarely at a
    /// wall makes no sweep, so it would never find that out.
    fn has_made_way(&self, stage: &Stage, wall: Vec3) -> bool {
        let blocks = |other: &Body| {
            let frame = self.position.frame_in(other.position.cell.landblock());
            let ahead = frame.origin - wall * self.feet_at(frame).radius;
            !other.state.intersects(State::ETHEREAL | State::HIDDEN)
                && other.obstacle().overlaps(&self.spheres_at(Frame { origin: ahead, ..frame }))
        };
        !self.touching.is_empty()
            && !self.touching.iter().filter_map(|&other| stage.body(other)).any(blocks)
    }

    fn arrive(&mut self, swept: &Swept) {
        let was_on_ground = self.on_ground;
        let walkable = swept.contact.is_some_and(|contact| contact.is_walkable());
        (self.position, self.contact) = (swept.position, swept.contact);
        (self.wall, self.stalls) = (swept.wall, swept.stalls);
        if swept.halted {
            self.velocity = Vec3::ZERO;
        }
        match (was_on_ground, walkable) {
            (true, false) => self.fall(),
            (false, true) => self.land(),
            _ => {}
        }
        if walkable {
            self.omega = Vec3::ZERO;
        }
        let bounces = !(was_on_ground && walkable) || self.state.contains(State::SLEDDING);
        match swept.impact.filter(|_| bounces) {
            _ if swept.stalls > 1 => self.velocity = Vec3::ZERO,
            Some(_) if self.state.contains(State::INELASTIC) => self.velocity = Vec3::ZERO,
            Some(normal) => {
                self.velocity -=
                    normal * self.velocity.dot(normal).min(0.0) * (1.0 + self.elasticity)
            }
            None => {}
        }
    }

    /// Puts the body at a server's position at once. A chaser is not turned away from its target.
    pub(crate) fn correct(
        &mut self,
        stage: &Stage,
        scratch: &mut Scratch,
        mut position: Position,
        grounded: bool,
    ) {
        if let Some(heading) = self.note_position(stage, &position) {
            position.frame.rotation = geometry::with_heading(position.frame.rotation, heading);
        }
        self.put(stage, scratch, position, grounded);
    }

    /// Puts the body at `position` at once, or as near as it fits; on the ground if `grounded`.
    pub(crate) fn put(
        &mut self,
        stage: &Stage,
        scratch: &mut Scratch,
        position: Position,
        grounded: bool,
    ) {
        self.position_manager.interpolation.clear();
        let feet = self.feet_at(position.frame);
        let Some(position) = stage.map.locate(&position, feet.centre) else {
            self.position = position;
            self.unsettle();
            return self.mend_trail();
        };
        let swept = self.find_room(stage, scratch, position, grounded);
        if self.settled {
            self.arrive(&swept);
        } else {
            // It has come from nowhere, so there is no take-off or landing to show.
            (self.position, self.contact) = (swept.position, swept.contact);
            self.on_ground = swept.contact.is_some_and(|contact| contact.is_walkable());
            self.settled = true;
            if self.kind != Kind::Item {
                self.animate_gait(false);
            }
        }
        self.mend_trail();
    }

    fn find_room(
        &self,
        stage: &Stage,
        scratch: &mut Scratch,
        position: Position,
        grounded: bool,
    ) -> Swept {
        let exactly = |contact| Swept {
            position,
            contact,
            impact: None,
            wall: None,
            halted: false,
            stalls: 0,
        };
        let rests =
            self.state.contains(State::GRAVITY) && !self.state.contains(State::MISSILE) && grounded;
        let is_item = self.kind == Kind::Item;
        if is_item && !rests {
            return exactly(None);
        }
        let sweep = Sweep::new(stage, scratch, self, position).ignoring_creatures();
        let placed = sweep.place(grounded);
        let strayed =
            |swept: &Swept| position.offset_to(&swept.position).truncate().length() > ITEM_LEEWAY;
        match placed.filter(|swept| !(is_item && strayed(swept))) {
            Some(swept) => Swept { impact: None, ..swept },
            None => {
                let feet = self.feet_at(position.frame);
                let plane = Plane::through(feet.centre - Vec3::Z * feet.radius, Vec3::Z);
                exactly(grounded.then_some(Contact { plane, surface: Surface::Flat }))
            }
        }
    }

    /// Holds still until its ground is loaded.
    pub(crate) fn unsettle(&mut self) {
        self.settled = false;
        self.on_ground = false;
        self.contact = None;
        self.wall = None;
    }

    pub(crate) fn set_velocity(&mut self, velocity: Vec3, omega: Vec3) {
        let velocity = limited(velocity, MAX_SPEED);
        self.omega = limited(omega, MAX_SPIN);
        match self.contact {
            Some(ground) if self.on_ground && velocity.dot(ground.plane.normal) >= MIN_SPEED => {
                self.take_off(velocity)
            }
            _ => self.velocity = velocity,
        }
    }

    pub(crate) fn set_state(&mut self, stage: &Stage, state: State) {
        self.state = (state - State::ETHEREAL) | (self.state & State::ETHEREAL);
        // The word decides which shape blocks, and so which cells it reaches.
        self.listed_at = None;
        self.set_ethereal(stage, state.contains(State::ETHEREAL));
    }

    fn set_ethereal(&mut self, stage: &Stage, ethereal: bool) {
        self.solidifying =
            !ethereal && self.state.contains(State::ETHEREAL) && self.is_occupied(stage);
        self.state.set(State::ETHEREAL, ethereal || self.solidifying);
    }

    /// Whether a creature stands where this body would be solid.
    fn is_occupied(&self, stage: &Stage) -> bool {
        let mut near = self.cells.iter().flat_map(|&cell| stage.bodies_in(cell));
        near.any(|other| {
            let frame = other.position.frame_in(self.position.cell.landblock());
            other.kind != Kind::Item
                && !other.state.contains(State::ETHEREAL)
                && self.obstacle().overlaps(&other.spheres_at(frame))
        })
    }
}

fn limited(vector: Vec3, length: f32) -> Vec3 {
    if vector.length().is_finite() { vector.clamp_length_max(length) } else { Vec3::ZERO }
}
