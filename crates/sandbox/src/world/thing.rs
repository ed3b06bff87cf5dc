//! One object: where it is, and how it comes into the world and leaves it.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use portalspace_base::{Guid, Position, scene::Appearance};
use portalspace_physics::{self as physics, BodyDesc, Model, MotionCommand, State};
use portalspace_protocol::message::{Movement, ObjectSequences, PhysicsState, ServerMessage};

use super::{World, announce::Counter, describe::first_state, writing::Writing};
use crate::{
    looks,
    motion::{self, pose},
    world_file::{Behaviour, Kind, Lot},
};

/// The guids of things that can be carried or that come and go.
pub(super) const FIRST_ITEM: u32 = 0x8000_0000;

pub(super) struct Thing {
    pub(super) kind: Arc<Kind>,
    pub(super) name: String,
    pub(super) appearance: Appearance,
    pub(super) model: Arc<Model>,
    pub(super) place: Place,
    pub(super) state: PhysicsState,
    pub(super) stance: MotionCommand,
    /// What a newcomer is told that it is doing.
    pub(super) movement: Option<Movement>,
    pub(super) velocity: Option<Vec3>,
    /// The size of its stack.
    pub(super) count: u16,
    pub(super) health: Pool,
    /// The mana in a piece of gear, or a mana stone's charge.
    pub(super) mana: u16,
    /// What remains of a healing kit, or the units in a bag of salvage.
    pub(super) uses_left: Option<u16>,
    pub(super) writing: Writing,
    /// What it holds or wears.
    pub(super) contents: Vec<Guid>,
    /// Whether it is a chest's own stock, untouched, which the chest replaces when it refills.
    pub(super) is_stock: bool,
    /// The site that gets a new one when this is taken or killed.
    pub(super) site: Option<usize>,
    pub(super) sequences: ObjectSequences,
    pub(super) counters: BTreeMap<Counter, u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Nowhere,
    World(Position),
    Inside(Guid),
    WornBy(Guid),
}

/// Health, stamina or mana.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pool {
    pub(crate) current: u32,
    pub(crate) max: u32,
}

impl Pool {
    pub(crate) fn full(max: u32) -> Self {
        Self { current: max, max }
    }

    pub(super) fn share(self) -> f32 {
        self.current as f32 / self.max.max(1) as f32
    }
}

impl Thing {
    pub(super) fn position(&self) -> Option<Position> {
        match self.place {
            Place::World(position) => Some(position),
            _ => None,
        }
    }

    /// Who has it in their pack or on their body.
    pub(super) fn holder(&self) -> Option<Guid> {
        match self.place {
            Place::Inside(holder) | Place::WornBy(holder) => Some(holder),
            _ => None,
        }
    }

    pub(super) fn radius(&self) -> f32 {
        self.model.radius() * self.kind.scale.unwrap_or(1.0)
    }

    pub(super) fn height(&self) -> f32 {
        self.model.height() * self.kind.scale.unwrap_or(1.0)
    }
}

impl World {
    /// A new thing that is nowhere yet.
    pub(super) fn make(&mut self, kind: Arc<Kind>, guid: Option<Guid>) -> Guid {
        let guid = guid.unwrap_or_else(|| {
            self.next_item = self.next_item.wrapping_add(1);
            Guid(FIRST_ITEM | self.next_item)
        });
        let model = self.physics.model(&self.library, kind.setup, kind.motion_table);
        let resting = match kind.behaviour {
            Behaviour::Door { .. } | Behaviour::Chest { .. } => Some(MotionCommand::OFF),
            Behaviour::Corpse => Some(MotionCommand::DEAD),
            _ => kind.motion_table.some().map(|_| MotionCommand::READY),
        };
        let thing = Thing {
            name: kind.name.clone(),
            appearance: looks::of_kind(&self.library, &kind).unwrap_or_default(),
            model: model.unwrap_or_default(),
            place: Place::Nowhere,
            state: first_state(&kind.behaviour),
            stance: MotionCommand::NON_COMBAT,
            movement: resting.map(|resting| pose(MotionCommand::NON_COMBAT, resting)),
            velocity: None,
            count: 1,
            health: Pool::full(match &kind.behaviour {
                Behaviour::Monster(beast) => beast.health.into(),
                _ => 100,
            }),
            mana: kind.mana.map_or(0, |mana| mana.has),
            uses_left: match kind.behaviour {
                Behaviour::HealingKit { uses, .. } | Behaviour::Salvage { units: uses } => {
                    Some(uses)
                }
                _ => None,
            },
            writing: Writing::of(&kind),
            contents: Vec::new(),
            is_stock: false,
            site: None,
            sequences: ObjectSequences::default(),
            counters: BTreeMap::new(),
            kind,
        };
        self.things.insert(guid, thing);
        guid
    }

    pub(super) fn make_of_kind(&mut self, key: &str) -> Option<Guid> {
        Some(self.make(self.file.kinds.get(key)?.clone(), None))
    }

    pub(super) fn fill(&mut self, container: Guid, lots: &[Lot]) -> Option<()> {
        for (key, count) in lots.iter().map(Lot::parts) {
            let item = self.make_of_kind(key)?;
            self.things.get_mut(&item)?.count = count;
            self.relocate(item, Place::Inside(container));
        }
        Some(())
    }

    /// Changes where a thing is, and tells nobody.
    pub(super) fn relocate(&mut self, guid: Guid, place: Place) -> Option<()> {
        let thing = self.things.get_mut(&guid)?;
        let from = thing.holder();
        thing.place = place;
        let to = thing.holder();
        if let Some(from) = from.and_then(|from| self.things.get_mut(&from)) {
            from.contents.retain(|&held| held != guid);
        }
        self.things.get_mut(&to?)?.contents.push(guid);
        Some(())
    }

    /// Brings a thing into the world, in sight of whoever is near.
    pub(super) fn spawn(&mut self, guid: Guid, position: Position) -> Option<()> {
        self.relocate(guid, Place::World(position));
        let thing = self.things.get(&guid)?;
        let passable = thing.state.contains(PhysicsState::ETHEREAL);
        if !passable {
            let kind = match thing.kind.behaviour {
                Behaviour::Player => physics::Kind::Player,
                Behaviour::Npc { .. } | Behaviour::Monster(_) => physics::Kind::Creature,
                _ => physics::Kind::Item,
            };
            let body = BodyDesc {
                kind,
                state: State::from_bits_retain(thing.state.bits()),
                scale: thing.kind.scale.unwrap_or(1.0),
                velocity: thing.velocity.unwrap_or_default(),
                ..BodyDesc::new(thing.model.clone(), position)
            };
            self.physics.insert(guid, body);
        }
        self.show_to_all(guid);
        Some(())
    }

    /// Takes a thing out of the world and out of every client's table.
    pub(super) fn despawn(&mut self, guid: Guid) -> Option<()> {
        for object in [guid].into_iter().chain(self.held_by(guid)) {
            let instance = self.things.get(&object)?.sequences.instance;
            self.broadcast_to_others(guid, &ServerMessage::ObjectDelete { object, instance });
        }
        self.forget(guid);
        self.relocate(guid, Place::Nowhere);
        Some(())
    }

    /// Ends a thing, and all that it holds, for good.
    pub(super) fn destroy(&mut self, guid: Guid) -> Option<()> {
        self.despawn(guid);
        self.monsters.remove(&guid);
        self.latches.remove(&guid);
        self.projectiles.remove(&guid);
        for held in self.possessions(guid).into_iter().chain([guid]) {
            self.things.remove(&held);
        }
        Some(())
    }

    pub(super) fn position(&self, guid: Guid) -> Option<Position> {
        self.things.get(&guid)?.position()
    }

    pub(super) fn kind(&self, guid: Guid) -> Option<Arc<Kind>> {
        Some(self.things.get(&guid)?.kind.clone())
    }

    pub(super) fn name(&self, guid: Guid) -> Option<String> {
        Some(self.things.get(&guid)?.name.clone())
    }

    /// The vector from one thing to another, if both are in the world.
    pub(super) fn offset(&self, from: Guid, to: Guid) -> Option<Vec3> {
        Some(self.position(from)?.offset_to(&self.position(to)?))
    }

    /// The gap between two things' cylinders, in metres; negative if they overlap.
    pub(super) fn gap(&self, from: Guid, to: Guid) -> Option<f32> {
        let (offset, a, b) =
            (self.offset(from, to)?, self.things.get(&from)?, self.things.get(&to)?);
        let across = offset.length() - a.radius() - b.radius();
        let above = (offset.z - a.height()).max(-offset.z - b.height());
        Some(if across > 0.0 && above > 0.0 { across.hypot(above) } else { across })
    }

    /// How long a thing takes to play `command` from rest in its present stance, in seconds.
    pub(super) fn duration(&self, guid: Guid, command: MotionCommand) -> Option<f64> {
        let thing = self.things.get(&guid)?;
        motion::duration(&self.library, thing.kind.motion_table, thing.stance, command)
    }
}
