//! The objects that the server has described, and their bodies in the physics.

mod motion;
mod object;
mod streaming;
mod updates;

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use portalspace_base::{Guid, Position};
use portalspace_dat::{Library, Missing};
use portalspace_physics::{self as physics, Body, BodyDesc, Kind, State};
use portalspace_protocol::message::{ObjectDescription, Sequence};

pub use self::object::{Class, Object};
pub(crate) use self::updates::PlayerUpdate;
use crate::picking::Outlines;

/// Far more than a crowded town has. A server that sends more has the rest ignored.
const MAX_OBJECTS: usize = 20_000;

pub(crate) struct World {
    pub(crate) player: Guid,
    pub(crate) physics: physics::World,
    pub(crate) library: Rc<Library>,
    objects: BTreeMap<Guid, Object>,
    /// Objects whose model or outline has yet to arrive.
    loading: BTreeSet<Guid>,
    outlines: Outlines,
    next_sweep: f64,
    overflowed: bool,
}

impl World {
    pub(crate) fn new(now: f64, player: Guid, library: Rc<Library>) -> Self {
        Self {
            player,
            physics: physics::World::new(now),
            library,
            objects: BTreeMap::new(),
            loading: BTreeSet::new(),
            outlines: Outlines::default(),
            next_sweep: now,
            overflowed: false,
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

    pub(crate) fn update(&mut self, now: f64) {
        self.stream_landblocks();
        for guid in std::mem::take(&mut self.loading) {
            self.load(guid);
        }
        self.physics.update(now);
        if now >= self.next_sweep {
            self.next_sweep = now + 1.0;
            self.forget_unseen(now);
            self.outlines.drop_unused();
        }
    }

    /// A known guid is described again after a drop, a return or a change; the new description wins.
    fn create(&mut self, description: ObjectDescription) {
        let mut object = Object::new(description);
        let guid = object.guid;
        object.physics.position = object.physics.position.filter(is_sound);
        match self.objects.get(&guid) {
            Some(old)
                if old.physics.sequences.instance.is_after(object.physics.sequences.instance) =>
            {
                return;
            }
            // The server's idea of where we are is a round trip old.
            Some(old)
                if guid == self.player
                    && old.physics.sequences.teleport == object.physics.sequences.teleport =>
            {
                object.physics.position = self.position(guid);
            }
            None if self.objects.len() >= MAX_OBJECTS => {
                if !std::mem::replace(&mut self.overflowed, true) {
                    tracing::warn!(
                        "the server has sent over {MAX_OBJECTS} objects; ignoring the rest"
                    );
                }
                return;
            }
            _ => {}
        }
        self.physics.remove(guid);
        self.objects.insert(guid, object);
        self.load(guid);
    }

    /// Removes an object with all that it holds. The player stays.
    fn remove(&mut self, guid: Guid) {
        let holds = |object: &&Object| {
            object.physics.parent.is_some_and(|parent| parent.object == guid)
                || self.owners(object.guid).any(|owner| owner == guid)
        };
        let held: Vec<Guid> = self.objects().filter(holds).map(Object::guid).collect();
        for gone in held
            .into_iter()
            .chain([guid])
            .filter(|&gone| guid != self.player && gone != self.player)
        {
            self.objects.remove(&gone);
            self.physics.remove(gone);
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

    /// The object, unless the message is about an earlier life of its guid.
    fn current(&mut self, guid: Guid, instance: Sequence) -> Option<&mut Object> {
        self.objects
            .get_mut(&guid)
            .filter(|object| !object.physics.sequences.instance.is_after(instance))
    }
}

fn is_sound(position: &Position) -> bool {
    position.cell.0 != 0 && position.frame.origin.is_finite() && position.frame.rotation.is_finite()
}
