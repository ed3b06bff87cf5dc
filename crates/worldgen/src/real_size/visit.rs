//! The world file for measuring frames: gates from each scene to the next, and monsters for a melee.

use glam::{Vec2, vec2};
use portalspace_base::{LANDBLOCK_SIZE, Position};

use super::{
    mazes::{ACADEMY, DUNGEON},
    tour::{line_of, spot},
    town::{self, ARENA, CENTRE},
};

/// Ten metres short of the next landblock.
const TOWN_EDGE: Vec2 = vec2(96.0, 182.0);
/// From the middle of a room of a maze.
const CORNER: Vec2 = vec2(3.2, -3.2);
const MONSTERS: u8 = 100;

pub(super) fn world_file(practice: &str) -> String {
    let line = |kind, key| line_of(practice, kind, key);
    let (start, arena) =
        (town::start().frame.origin.truncate(), (ARENA.as_vec2() + 0.5) * LANDBLOCK_SIZE);
    let outdoors = |at: Vec2| spot(CENTRE.cell(1), at);
    let [dungeon, academy] = [DUNGEON, ACADEMY].map(|maze| maze.start());
    let mut text = format!(
        "version = 1\nstart = {{ {} }}\n\n[player]\nextra_health = 5000\n\n\
         [kinds.brawler]\nname = \"Brawler\"\n{}\n{}\n\
         behaviour.monster = {{ damage = [1, 1], sight = 30 }}\n",
        outdoors(start).join(", "),
        line("capling", "setup"),
        line("capling", "motion_table"),
    );
    let beside = |start: Position, by: Vec2| spot(start.cell, start.frame.origin.truncate() + by);
    // The arena is last, because the monsters let nobody walk to a gate.
    let gates = [
        ("North", outdoors(start - 20.0 * Vec2::Y), outdoors(TOWN_EDGE)),
        ("Dungeon", outdoors(vec2(100.0, 226.0)), beside(dungeon, Vec2::ZERO)),
        ("Academy", beside(dungeon, CORNER), beside(academy, Vec2::ZERO)),
        ("Arena", beside(academy, CORNER), outdoors(arena)),
    ];
    for (number, (name, from, to)) in gates.into_iter().enumerate() {
        text += &format!(
            "\n[kinds.gate_{number}]\nname = \"{name} Gate\"\n{}\nuse_radius = 30\n\
             behaviour.portal.to = {{ {} }}\n\n[[place]]\nkind = \"gate_{number}\"\n{}\n",
            line("portal_in", "setup"),
            to.join(", "),
            from.join("\n"),
        );
    }
    for number in (0..MONSTERS).map(f32::from) {
        let at = arena + Vec2::from_angle(2.4 * number) * (4.0 + number).sqrt() * 1.2;
        text += &format!("\n[[place]]\nkind = \"brawler\"\n{}\n", outdoors(at).join("\n"));
    }
    text
}
