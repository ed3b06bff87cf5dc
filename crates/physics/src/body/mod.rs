//! One object in the world. The player and every remote object are the same kind of body.
//!
//! `step` is its update, `motion` its response to keys and orders, `move_to` its move-tos, `target`
//! its watch on another body, `chase` its heading while a server moves it after one, and `drawing`
//! its look between steps.

mod chase;
mod drawing;
mod motion;
pub(crate) mod move_to;
mod step;
pub(crate) mod target;

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::Vec3;
use portalspace_base::{CellId, Frame, Guid, Position};
use portalspace_dat::Setup;

use crate::{
    Abilities, EventKind, Input, Model, Motion, MotionCommand, Plane, State,
    animation::Animator,
    collision::{Contact, shape::Obstacle},
    gait::Gait,
    geometry::{Extent, Space, Sphere},
    position::PositionManager,
};

/// The share of its sliding speed that a body on the ground loses in a second.
const DEFAULT_FRICTION: f32 = 0.95;
const DEFAULT_ELASTICITY: f32 = 0.05;
const MAX_ELASTICITY: f32 = 0.1;
const SCALES: std::ops::RangeInclusive<f32> = 0.01..=100.0;
/// What a model with no spheres is placed as.
const TOKEN_SPHERE: Sphere = Sphere { centre: Vec3::new(0.0, 0.0, 0.1), radius: 0.1 };

/// The spheres that a body moves as: its feet, and perhaps its head.
pub(crate) type Spheres = ArrayVec<Sphere, 2>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Item,
    Creature,
    /// Players pass through each other, unless both are player killers.
    Player,
}

/// How a body starts out.
#[derive(Clone, Debug)]
pub struct BodyDesc {
    pub model: Arc<Model>,
    pub position: Position,
    pub kind: Kind,
    pub state: State,
    pub scale: f32,
    pub pk: bool,
    pub abilities: Abilities,
    /// The still pose that shows when no animation plays; resting by default.
    pub placement: Option<u32>,
    /// Taken up with no transition, so that a door created open is open.
    pub motion: Option<Motion>,
    pub velocity: Vec3,
    /// In radians a second.
    pub omega: Vec3,
    pub friction: Option<f32>,
    pub elasticity: Option<f32>,
    /// Our own player, who runs by its own abilities and whose held keys outlast a server's orders.
    pub local: bool,
}

impl BodyDesc {
    /// An item of ordinary size, with the state that most creatures have.
    pub fn new(model: Arc<Model>, position: Position) -> Self {
        Self {
            model,
            position,
            kind: Kind::Item,
            state: State::GRAVITY | State::EDGE_SLIDE | State::REPORT_COLLISIONS,
            scale: 1.0,
            pk: false,
            abilities: Abilities::default(),
            placement: None,
            motion: None,
            velocity: Vec3::ZERO,
            omega: Vec3::ZERO,
            friction: None,
            elasticity: None,
            local: false,
        }
    }
}

pub struct Body {
    pub(crate) guid: Guid,
    pub(crate) model: Arc<Model>,
    pub(crate) kind: Kind,
    pub(crate) state: State,
    pub(crate) scale: f32,
    /// A change of scale that an animation's hook has begun.
    growth: Option<step::Growth>,
    pub(crate) pk: bool,
    pub(crate) local: bool,
    pub(crate) placement: u32,
    abilities: Abilities,
    /// What the server last said, for a body whose skills we do not know.
    told_run_rate: Option<f32>,
    friction: f32,
    elasticity: f32,
    /// It stays ethereal until nobody stands in it.
    solidifying: bool,

    pub(crate) position: Position,
    pub(crate) settled: bool,
    /// In free flight. Walking is done by the animation, and leaves this zero.
    pub(crate) velocity: Vec3,
    omega: Vec3,
    /// The ground really covered in the last step, over its length.
    pub(crate) measured_velocity: Vec3,
    pub(crate) contact: Option<Contact>,
    pub(crate) on_ground: bool,
    pub(crate) wall: Option<Vec3>,
    pub(crate) stalls: u8,
    touching: Vec<Guid>,
    /// The cells that list it, and where it stood when they were worked out.
    pub(crate) cells: Vec<CellId>,
    pub(crate) listed_at: Option<Position>,

    pub(crate) animator: Animator,
    pub(crate) gait: Gait,
    input: Input,
    control: motion::Control,
    standing_jump: bool,
    pub(crate) move_to: Option<move_to::MoveToManager>,
    chase: Option<chase::Chase>,
    pub(crate) targets: target::TargetManager,
    pub(crate) position_manager: PositionManager,

    /// The world's clock, and the time up to which the body has been stepped.
    pub(crate) now: f64,
    pub(crate) stepped_at: f64,
    /// Seconds past `now` that it is drawn at.
    pub(crate) ahead: f32,
    trail: drawing::Trail,
    pub(crate) outbox: Vec<EventKind>,
}

impl Body {
    /// It has yet to be put anywhere.
    pub(crate) fn new(guid: Guid, desc: &BodyDesc, now: f64) -> Self {
        let input = Input::default();
        Self {
            guid,
            model: desc.model.clone(),
            kind: desc.kind,
            state: desc.state,
            scale: if desc.scale > 0.0 {
                desc.scale.clamp(*SCALES.start(), *SCALES.end())
            } else {
                1.0
            },
            growth: None,
            pk: desc.pk,
            local: desc.local,
            placement: desc.placement.unwrap_or(Setup::RESTING),
            abilities: desc.abilities,
            told_run_rate: None,
            friction: desc.friction.filter(|f| (0.0..=1.0).contains(f)).unwrap_or(DEFAULT_FRICTION),
            elasticity: desc
                .elasticity
                .filter(|e| !e.is_nan())
                .map_or(DEFAULT_ELASTICITY, |e| e.clamp(0.0, MAX_ELASTICITY)),
            solidifying: false,
            position: Position::default(),
            settled: false,
            velocity: Vec3::ZERO,
            omega: Vec3::ZERO,
            measured_velocity: Vec3::ZERO,
            contact: None,
            on_ground: false,
            wall: None,
            stalls: 0,
            touching: Vec::new(),
            cells: Vec::new(),
            listed_at: None,
            animator: Animator::new(&desc.model),
            gait: Gait::at_rest(input.style),
            input,
            control: motion::Control::Server,
            standing_jump: false,
            move_to: None,
            chase: None,
            targets: target::TargetManager::default(),
            position_manager: PositionManager::default(),
            now,
            stepped_at: now,
            ahead: 0.0,
            trail: drawing::Trail::default(),
            outbox: Vec::new(),
        }
    }

    pub fn guid(&self) -> Guid {
        self.guid
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// In free flight; zero while walking.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The last word set, but for a door that is still ethereal because someone stands in it.
    pub fn state(&self) -> State {
        self.state
    }

    /// The scale that it was made with, until an animation's hook changes that.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    pub fn radius(&self) -> f32 {
        self.model.radius() * self.scale
    }

    pub fn height(&self) -> f32 {
        self.model.height() * self.scale
    }

    /// In contact with ground that it can walk on.
    pub fn on_ground(&self) -> bool {
        self.on_ground
    }

    /// Resting on anything, however steep.
    pub fn in_contact(&self) -> bool {
        self.contact.is_some()
    }

    /// In its own landblock's coordinates.
    pub fn contact_plane(&self) -> Option<Plane> {
        Some(self.contact?.plane)
    }

    /// Its ground is loaded and it has been placed there. Until then it holds still.
    pub fn is_settled(&self) -> bool {
        self.settled
    }

    pub fn is_moving_to(&self) -> bool {
        self.move_to.is_some()
    }

    pub fn stuck_to(&self) -> Option<Guid> {
        Some(self.position_manager.sticky.as_ref()?.target)
    }

    pub fn style(&self) -> MotionCommand {
        self.gait.style
    }

    /// The cycle that it is in, or will go back to, and its speed.
    pub fn forward(&self) -> (MotionCommand, f32) {
        (self.gait.forward, self.gait.forward_speed)
    }

    pub fn run_rate(&self) -> f32 {
        self.told_run_rate.unwrap_or_else(|| self.abilities.run_rate())
    }

    /// A move-to never changes it.
    pub fn input(&self) -> Input {
        self.input
    }

    /// While it is, movement keys only aim the jump.
    pub fn is_charging_standing_jump(&self) -> bool {
        self.standing_jump
    }

    /// The distance by which servers judge reach; 0 or less when the two overlap.
    pub fn edge_distance(&self, other: &Self) -> f32 {
        self.extent().edge_distance(&other.extent())
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent { position: self.position, radius: self.radius(), height: self.height() }
    }

    pub(crate) fn spheres_at(&self, frame: Frame) -> Spheres {
        let mut spheres = Spheres::new();
        spheres.push(self.feet_at(frame));
        if let Some(&head) = self.model.shape.spheres.get(1) {
            spheres.push(Space { frame, scale: self.scale }.sphere_out(head));
        }
        spheres
    }

    pub(crate) fn feet_at(&self, frame: Frame) -> Sphere {
        let feet = self.model.shape.spheres.first().unwrap_or(&TOKEN_SPHERE);
        Space { frame, scale: self.scale }.sphere_out(*feet)
    }

    /// Nothing that keeps clear of this can meet it. An animated mesh may swing anywhere.
    pub(crate) fn outer_bounds(&self) -> Sphere {
        let bounds = Space { frame: self.position.frame, scale: self.scale };
        let bounds = bounds.sphere_out(self.model.shape.bounds);
        let swings = self.state.contains(State::HAS_PHYSICS_BSP);
        Sphere { radius: if swings { f32::INFINITY } else { bounds.radius }, ..bounds }
    }

    /// Holds all that it blocks others with. Most creatures are just their feet and head.
    pub(crate) fn hull(&self) -> Spheres {
        let obstacle = self.obstacle();
        if obstacle.is_balls() && self.model.shape.spheres.len() <= 2 {
            self.spheres_at(self.position.frame)
        } else {
            [obstacle.bounds()].into_iter().collect()
        }
    }

    /// What it blocks others with, in its own landblock's coordinates.
    pub(crate) fn obstacle(&self) -> Obstacle<'_> {
        let playing = self.animator.sequence.playing();
        Obstacle {
            shape: &self.model.shape,
            space: Space { frame: self.position.frame, scale: self.scale },
            pose: playing.map_or_else(
                || self.model.placed(self.placement),
                |(clip, frame)| &clip.pose(frame as i32).parts,
            ),
            uses_meshes: self.state.contains(State::HAS_PHYSICS_BSP),
        }
    }
}
