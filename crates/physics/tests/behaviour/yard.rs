//! The pack's centre landblock, with a clock and a few kinds of body to put in it.

use std::sync::LazyLock;

use glam::Vec3;
use portalspace_base::{CellId, Frame, Guid, Landblock, Position, RecordId};
use portalspace_dat::Library;
use portalspace_physics::{Abilities, Body, BodyDesc, EventKind, Kind, State, World};

use crate::support;

pub(crate) static PACK: LazyLock<Library> =
    LazyLock::new(|| support::pack(portalspace_fixtures::bundled));

pub(crate) const HOME: Landblock = Landblock(0xA9B4);
pub(crate) const DUNGEON: Landblock = Landblock(0x0125);
pub(crate) const PORCH: CellId = CellId(0xA9B4_0100);
pub(crate) const HALL: CellId = CellId(0xA9B4_0101);
/// The height of the flat ground.
pub(crate) const FLOOR: f32 = 94.0;
/// Just over the shortest step, so that each tick is one step.
pub(crate) const TICK: f64 = 0.034;

pub(crate) const ME: Guid = Guid(1);
pub(crate) const OTHER: Guid = Guid(2);

/// Each a setup and its motion table.
pub(crate) const HUMAN: (u32, u32) = (0x0200_0001, 0x0900_0001);
pub(crate) const SMALL_MONSTER: (u32, u32) = (0x0200_0010, 0x0900_0010);
pub(crate) const LARGE_MONSTER: (u32, u32) = (0x0200_0011, 0x0900_0011);
const DOOR: (u32, u32) = (0x0200_0020, 0x0900_0020);
pub(crate) const SHUT: State = State::from_bits_retain(0x1_0018);
pub(crate) const OPEN: State = State::from_bits_retain(0x1_001C);

pub(crate) struct Yard {
    pub world: World,
    pub now: f64,
}

/// On the flat ground.
pub(crate) fn at(x: f32, y: f32, heading: f32) -> Position {
    Position::outdoors(HOME, Frame::facing(Vec3::new(x, y, FLOOR + 0.005), heading)).unwrap()
}

impl Yard {
    pub(crate) fn empty() -> Self {
        Self { world: World::new(0.0), now: 0.0 }
    }

    pub(crate) fn new() -> Self {
        let mut yard = Self::empty();
        for landblock in support::around(HOME).chain([DUNGEON]) {
            yard.world.load_landblock(&PACK, landblock).unwrap();
        }
        yard
    }

    pub(crate) fn with_player(position: Position) -> Self {
        let mut yard = Self::new();
        yard.add_player(position);
        yard
    }

    /// Its run rate is 2.375.
    pub(crate) fn add_player(&mut self, position: Position) {
        let abilities = Abilities { run_skill: 200, jump_skill: 200, ..Abilities::default() };
        let desc =
            BodyDesc { kind: Kind::Player, local: true, abilities, ..self.item(HUMAN, position) };
        self.world.insert(ME, desc);
    }

    pub(crate) fn add_creature(&mut self, guid: Guid, model: (u32, u32), position: Position) {
        let desc = BodyDesc { kind: Kind::Creature, ..self.item(model, position) };
        self.world.insert(guid, desc);
    }

    pub(crate) fn item(&mut self, (setup, table): (u32, u32), position: Position) -> BodyDesc {
        BodyDesc::new(self.world.model(&PACK, RecordId(setup), RecordId(table)).unwrap(), position)
    }

    /// In the house's doorway, across y = 76.5.
    pub(crate) fn door(&mut self, state: State) -> BodyDesc {
        BodyDesc {
            state,
            ..self.item(DOOR, Position::new(PORCH, Vec3::new(84.0, 76.5, FLOOR), 0.0))
        }
    }

    pub(crate) fn frame(&mut self, seconds: f64) {
        self.now += seconds;
        self.world.update(self.now);
    }

    pub(crate) fn pass(&mut self, seconds: f64) {
        (0..(seconds / TICK).ceil() as u32).for_each(|_| self.frame(TICK));
    }

    /// Ticks until `done`, which must come within a minute.
    pub(crate) fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let limit = self.now + 60.0;
        while !done(self) {
            assert!(self.now < limit, "it never happened");
            self.frame(TICK);
        }
    }

    pub(crate) fn body(&self, guid: Guid) -> &Body {
        self.world.body(guid).unwrap()
    }

    /// In the centre landblock's coordinates.
    pub(crate) fn place(&self, guid: Guid) -> Vec3 {
        self.body(guid).position().frame_in(HOME).origin
    }

    pub(crate) fn heading(&self, guid: Guid) -> f32 {
        self.body(guid).position().frame.heading()
    }

    /// Drains the events, and gives one body's but for its hooks.
    pub(crate) fn events(&mut self, guid: Guid) -> Vec<EventKind> {
        let events =
            std::iter::from_fn(|| self.world.poll_event()).filter(|event| event.guid == guid);
        events.map(|event| event.kind).filter(|kind| !matches!(kind, EventKind::Hook(_))).collect()
    }
}

#[track_caller]
pub(crate) fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}
