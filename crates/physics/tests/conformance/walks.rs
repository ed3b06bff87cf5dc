//! The pack's own walks: a body pushed through doorways, up steps and into walls, with no animation.

use glam::Vec3;
use portalspace_base::{CellId, Guid, Position, RecordId};
use portalspace_physics::{BodyDesc, Kind, World, inspect};
use serde_json::Value;

use crate::{Outcome, conclude, json::*, scene::PACK, support};

const WALKER: Guid = Guid(1);

/// ACE stops up to a step short of an obstacle, so a leg may end two steps from where ACE's did.
const STEPS_OF_SLACK: f32 = 2.0;

#[test]
fn walks() {
    let document = portalspace_fixtures::json("dat/expected/walks.json");
    let man =
        RecordId(hex(&portalspace_fixtures::json("dat/manifest.json")["ids"]["setup.human_male"]));
    let walks = document.as_object().unwrap();
    let failed = walks
        .iter()
        .filter_map(|(name, recorded)| Some(format!("{name}: {}", walk(man, recorded).err()?)));
    conclude(
        &format!("walks.json: {} compared, 0 skipped", walks.len()),
        walks.len(),
        &failed.collect::<Vec<_>>(),
    );
}

fn walk(setup: RecordId, recorded: &Value) -> Outcome {
    let start = Position::new(
        CellId(hex(&recorded["start"]["cell"])),
        vector(&recorded["start"]["xyz"]),
        0.0,
    );
    let mut world = World::new(0.0);
    support::around(start.cell.landblock())
        .for_each(|landblock| world.load_landblock(&PACK, landblock).unwrap());
    let model = world.model(&PACK, setup, RecordId(0)).unwrap();
    world.insert(WALKER, BodyDesc { kind: Kind::Player, ..BodyDesc::new(model, start) });

    let mut cells = vec![start.cell];
    for leg in list(&recorded["legs"]) {
        let stride = vector(&leg["step"]);
        for _ in 0..count(&leg["steps"]) {
            inspect::push(&mut world, WALKER, stride);
            for _ in 0..100 {
                if !world.body(WALKER).unwrap().in_contact() {
                    inspect::push(&mut world, WALKER, Vec3::NEG_Z * 0.1);
                }
            }
            cells.push(world.body(WALKER).unwrap().position().cell);
        }
        let ours = world.body(WALKER).unwrap().position();
        let theirs = Position::new(CellId(hex(&leg["cell"])), vector(&leg["end"]), 0.0);
        expect(
            ours.offset_to(&theirs).length() <= stride.length() * STEPS_OF_SLACK,
            "end",
            ours,
            theirs,
        )?;
    }
    // Which outdoor cell holds a walk that ends on a border is a matter of rounding.
    let rooms = |cells: Vec<CellId>| {
        let mut rooms: Vec<_> =
            cells.into_iter().map(|cell| (!cell.is_outdoors()).then_some(cell)).collect();
        rooms.dedup();
        rooms
    };
    same(
        "rooms",
        rooms(cells),
        rooms(list(&recorded["cells"]).iter().map(|cell| CellId(hex(cell))).collect()),
    )
}
