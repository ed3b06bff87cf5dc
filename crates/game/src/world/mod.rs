//! The objects that the server has described, and their bodies in the physics.

mod contents;
mod faults;
mod hooks;
mod motion;
mod object;
mod objects;
mod streaming;
mod updates;
mod visibility;

use std::{collections::BTreeSet, rc::Rc};

use portalspace_base::{Guid, Position};
use portalspace_dat::{Library, Missing, Setup};
use portalspace_physics::{self as physics, Body, BodyDesc, Kind, State};
use portalspace_protocol::message::{ObjectDescription, PhysicsInfo, Sequence};

pub use self::object::{Class, Object};
use self::{
    contents::Order,
    faults::{Fault, Faults},
    objects::Objects,
    visibility::Visibility,
};
pub(crate) use self::{hooks::hook_kinds, streaming::Ground, updates::PlayerUpdate};
use crate::{event::Outbox, picking::Outlines};

/// Far more than a crowded town has. A server that sends more has the rest ignored.
const MAX_OBJECTS: usize = 20_000;
/// Metres from its landblock's corner, beyond which a position is nonsense.
const FURTHEST: f32 = 40_000.0;

pub(crate) struct World {
    pub(crate) player: Guid,
    pub(crate) physics: physics::World,
    pub(crate) library: Rc<Library>,
    /// Where the server last said that the player is.
    pub(crate) confirmed: Option<Position>,
    objects: Objects,
    /// Objects whose model or outline has yet to arrive.
    loading: BTreeSet<Guid>,
    /// Removed since the last frame. What they held goes then, in one pass for them all.
    removed: BTreeSet<Guid>,
    order: Order,
    visibility: Visibility,
    outlines: Outlines,
    next_sweep: f64,
    faults: Faults,
}

impl World {
    pub(crate) fn new(now: f64, player: Guid, library: Rc<Library>) -> Self {
        Self {
            player,
            physics: physics::World::new(now),
            library,
            confirmed: None,
            objects: Objects::default(),
            loading: BTreeSet::new(),
            removed: BTreeSet::new(),
            order: Order::default(),
            visibility: Visibility::default(),
            outlines: Outlines::default(),
            next_sweep: now,
            faults: Faults::default(),
        }
    }

    pub(crate) fn get(&self, guid: Guid) -> Option<&Object> {
        self.objects.get(&guid)
    }

    pub(crate) fn objects(&self) -> impl Iterator<Item = &Object> {
        self.objects.values()
    }

    pub(crate) fn player_body(&self) -> Option<&Body> {
        self.physics.body(self.player)
    }

    /// Where an object that stands in the world is now.
    pub(crate) fn position(&self, guid: Guid) -> Option<Position> {
        self.physics.body(guid).map(Body::position).or_else(|| self.get(guid)?.reported_position())
    }

    /// Between the player's origin and the object's.
    pub(crate) fn distance(&self, guid: Guid) -> Option<f32> {
        Some(self.position(self.player)?.offset_to(&self.position(guid)?).length())
    }

    /// The containers and creature that have an object, from the inside out.
    pub(crate) fn owners(&self, guid: Guid) -> impl Iterator<Item = Guid> {
        // Packs nest one deep; the limit stops a container that is said to hold itself.
        std::iter::successors(Some(guid), |&inner| self.get(inner)?.owner()).skip(1).take(3)
    }

    /// Once a frame: loads what has arrived, and lets go of what is no longer needed. It gives
    /// whether any object has gone.
    pub(crate) fn update(&mut self, now: f64, ground: Ground, out: &mut Outbox) -> bool {
        let before = self.objects.len();
        self.stream_landblocks(ground);
        self.physics.fetch_animations(&self.library);
        for guid in std::mem::take(&mut self.loading) {
            self.load(guid);
        }
        if now >= self.next_sweep {
            self.next_sweep = now + 1.0;
            self.forget_unseen(now, out);
            self.warn_of_unknown_cells();
            self.outlines.drop_unused();
        }
        self.remove_orphans();
        self.objects.len() < before
    }

    /// A known guid is described again after a drop, a return or a change; the new description wins.
    fn create(&mut self, description: ObjectDescription) {
        let mut object = Object::new(description);
        let guid = object.guid;
        if object.physics.position.take_if(|position| !is_sound(position)).is_some() {
            self.faults.warn(guid, Fault::Nowhere);
        }
        if object.physics.parent.take_if(|parent| parent.object == guid).is_some() {
            self.faults.warn(guid, Fault::OwnParent);
        }
        let mut keeps_body = false;
        match self.objects.get(&guid).map(|old| &old.physics) {
            Some(old) if old.sequences.instance.is_after(object.physics.sequences.instance) => {
                return;
            }
            // The server's idea of where we are, and of which keys we hold, is a round trip old.
            Some(old)
                if guid == self.player
                    && old.sequences.teleport == object.physics.sequences.teleport =>
            {
                let shape = |it: &PhysicsInfo| (it.setup, it.motion_table, it.scale);
                keeps_body = shape(old) == shape(&object.physics);
                object.physics.position = self.position(guid).or(object.physics.position);
            }
            None if self.objects.len() >= MAX_OBJECTS && guid != self.player => {
                return self.faults.warn(guid, Fault::TooMany);
            }
            _ => {}
        }
        if keeps_body {
            self.physics.set_state(guid, State::from_bits_retain(object.physics_state()));
            self.physics.set_pk(guid, object.is_player_killer());
        } else {
            self.physics.remove(guid);
        }
        self.removed.remove(&guid);
        self.objects.insert(guid, object);
        self.load(guid);
    }

    /// Removes an object, and by the next frame all that it holds. The player stays.
    fn remove(&mut self, guid: Guid) {
        if guid != self.player && self.objects.remove(&guid).is_some() {
            self.physics.remove(guid);
            self.order.remove(guid);
            self.removed.insert(guid);
        }
    }

    fn remove_where(&mut self, doomed: impl Fn(&Self, &Object) -> bool) {
        let chosen = self.objects().filter(|object| doomed(self, object)).map(Object::guid);
        chosen.collect::<Vec<_>>().into_iter().for_each(|guid| self.remove(guid));
    }

    fn remove_orphans(&mut self) {
        let removed = std::mem::take(&mut self.removed);
        if !removed.is_empty() {
            self.remove_where(|world, object| {
                let parent = object.physics.parent.map(|parent| parent.object);
                world.owners(object.guid).chain(parent).any(|holder| removed.contains(&holder))
            });
        }
    }

    /// Gives an object that is to be seen its model, body and outline, or notes that they are awaited.
    fn load(&mut self, guid: Guid) {
        let Some(object) = self.objects.get_mut(&guid) else { return };
        if object.physics.position.is_none() && object.physics.parent.is_none() {
            return;
        }
        if object.model.is_none() {
            let motions = object.physics.motion_table.unwrap_or_default();
            object.model = match self.physics.model(&self.library, object.look.setup, motions) {
                Err(Missing::Pending) => None,
                loaded => Some(loaded.unwrap_or_default()),
            };
            if self
                .library
                .get::<Setup>(object.look.setup)
                .is_err_and(|why| why != Missing::Pending)
            {
                self.faults.warn(guid, Fault::MissingModel);
            }
        }
        if object.outline.is_none() {
            object.outline = self.outlines.load(&self.library, &object.look);
        }
        if object.model.is_none() || object.outline.is_none() {
            self.loading.insert(guid);
        }
        if self.physics.body(guid).is_none()
            && let (Some(model), Some(position)) =
                (object.model.clone(), object.reported_position())
        {
            let described = &object.physics;
            let body = BodyDesc {
                kind: match object.class() {
                    Class::Player => Kind::Player,
                    Class::Monster | Class::Npc => Kind::Creature,
                    _ => Kind::Item,
                },
                state: State::from_bits_retain(described.state.bits()),
                scale: object.scale(),
                pk: object.is_player_killer(),
                placement: described.placement,
                motion: described.movement.as_ref().map(motion::held_motion),
                velocity: described.velocity.unwrap_or_default(),
                omega: described.spin.unwrap_or_default(),
                friction: described.friction,
                elasticity: described.elasticity,
                local: guid == self.player,
                ..BodyDesc::new(model, position)
            };
            self.physics.insert(guid, body);
            if let Some(movement) = &described.movement {
                motion::start_move(&mut self.physics, guid, movement);
            }
        }
    }

    /// Builds an object's body anew where it stands, after a change to its model or size.
    fn reshape(&mut self, guid: Guid) {
        let standing = self.physics.body(guid).map(Body::position);
        let Some(object) = self.objects.get_mut(&guid) else { return };
        object.physics.position = standing.or(object.physics.position);
        (object.model, object.outline) = (None, None);
        self.physics.remove(guid);
        self.load(guid);
    }

    /// The object, unless the message is about an earlier life of its guid.
    fn current(&mut self, guid: Guid, instance: Sequence) -> Option<&mut Object> {
        self.objects
            .get_mut(&guid)
            .filter(|object| !object.physics.sequences.instance.is_after(instance))
    }
}

fn is_sound(position: &Position) -> bool {
    position.cell.0 != 0
        && position.frame.origin.length() < FURTHEST
        && position.frame.rotation.is_finite()
}
