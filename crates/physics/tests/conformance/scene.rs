//! Builds a recorded case's world and bodies.

use std::sync::LazyLock;

use glam::Vec3;
use portalspace_base::{Guid, RecordId};
use portalspace_dat::{
    Animation, Answer, Clip, Library, Motion, MotionTable, Pose, Record, Region, Setup, Sphere,
    Table, Terrain,
};
use portalspace_physics::{BodyDesc, Kind, MotionCommand, State, World};
use serde_json::Value;

use crate::{
    json::*,
    support::{self, feeding, supply},
};

/// Where the recorder's clock starts, in seconds.
pub(crate) const START: f64 = 1000.0;

pub(crate) static PACK: LazyLock<Library> =
    LazyLock::new(|| support::pack(portalspace_fixtures::bytes));

/// A body's guid is its place in the list.
pub(crate) fn guid(index: usize) -> Guid {
    Guid(index as u32 + 1)
}

pub(crate) fn build(ground: &Value, objects: &[Value]) -> World {
    let mut world = World::new(START);
    let flat = Library::fed();
    let library = if ground["kind"] == "pack" { &*PACK } else { &flat };
    let flat_ground = |key| match key {
        _ if Terrain::lives_at(key) => Answer::Bytes(Terrain::default().encode(key.id)),
        _ if Region::lives_at(key) => {
            let region = Region { heights: [real(&ground["ground_z"]); 256], ..Region::default() };
            Answer::Bytes(region.encode(key.id))
        }
        _ => Answer::Absent,
    };
    for object in objects {
        let centre = position(&object["start"]).cell.landblock();
        for landblock in support::around(centre) {
            feeding(library, flat_ground, || world.load_landblock(library, landblock));
        }
    }
    for (index, object) in objects.iter().enumerate() {
        let (setup, table) = match object.get("shape") {
            Some(shape) => invent(library, index as u32 + 1, shape, object.get("gait")),
            None => (
                RecordId(hex(&object["setup"])),
                RecordId(object.get("motion_table").map_or(0, hex)),
            ),
        };
        let kind = match text(&object["kind"]) {
            "player" => Kind::Player,
            "creature" => Kind::Creature,
            _ => Kind::Item,
        };
        let model = world.model(library, setup, table).unwrap();
        let desc = BodyDesc {
            kind,
            state: State::from_bits_retain(hex(&object["state"])),
            scale: real(&object["scale"]),
            pk: object["pk"] == true,
            abilities: abilities(object),
            local: kind == Kind::Player,
            ..BodyDesc::new(model, position(&object["start"]))
        };
        world.insert(guid(index), desc);
    }
    world
}

/// Supplies a setup, and perhaps a motion table, for a body that is described only by its figures.
fn invent(
    library: &Library,
    number: u32,
    shape: &Value,
    gait: Option<&Value>,
) -> (RecordId, RecordId) {
    let sphere = |sphere: &Value| Sphere { centre: vector(sphere), radius: real(&sphere[3]) };
    let setup = Setup {
        spheres: list(&shape["spheres"]).iter().map(sphere).collect(),
        radius: real(&shape["radius"]),
        height: real(&shape["height"]),
        step_up: real(&shape["step_up"]),
        step_down: real(&shape["step_down"]),
        ..Setup::default()
    };
    let table = gait
        .map(|gait| supply(library, RecordId(0x0900_0000 + number), &steady_table(library, gait)));
    (supply(library, RecordId(0x0200_0000 + number), &setup), table.unwrap_or_default())
}

/// Every motion holds one frame and moves the body steadily; nothing has a link.
fn steady_table(library: &Library, gait: &Value) -> MotionTable {
    use MotionCommand as M;
    let still = Animation { poses: vec![Pose::default()], ..Animation::default() };
    let clip =
        Clip { animation: supply(library, RecordId(0x0300_0001), &still), ..Clip::default() };
    let motion = |command: M, velocity, spin| {
        let needs_default = matches!(command, M::SIDE_STEP_RIGHT | M::TURN_RIGHT);
        let motion = Motion {
            clips: vec![clip],
            velocity: Some(velocity),
            spin: Some(spin),
            needs_default,
            ..Motion::default()
        };
        (MotionTable::key(M::NON_COMBAT.0, command.0), motion)
    };
    let pace = |name: &str| real(&gait[name]);
    let sideways = [
        motion(M::SIDE_STEP_RIGHT, Vec3::X * pace("sidestep"), Vec3::ZERO),
        motion(M::TURN_RIGHT, Vec3::ZERO, Vec3::NEG_Z * pace("turn")),
    ];
    let forwards =
        [(M::READY, 0.0), (M::WALK_FORWARD, pace("walk")), (M::RUN_FORWARD, pace("run"))];
    let forwards = forwards.map(|(command, pace)| motion(command, Vec3::Y * pace, Vec3::ZERO));
    MotionTable {
        default_stance: M::NON_COMBAT.0,
        defaults: Table::from([(M::NON_COMBAT.0, M::READY.0)]),
        cycles: forwards.into_iter().chain(sideways.clone()).collect(),
        modifiers: Table::from(sideways),
        links: Table::default(),
    }
}
