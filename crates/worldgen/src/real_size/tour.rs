//! The world file of a tour of the map, by a road and by waygates.

use glam::Vec2;
use portalspace_base::{CellId, Landblock, Position};

use super::{map::DUNGEON_COLUMNS, mazes, town};

pub(super) const ROAD_START: Landblock = Landblock(0x8040);
const WAYGATES: u8 = 21;
/// How many times too fast people run on the tour.
pub(super) const HURRY: f32 = 30.0;

pub(super) fn stops_at(landblock: Landblock) -> bool {
    (1..WAYGATES).any(|number| stop(number).0.landblock() == landblock)
}

/// The practice world's, with waygates, and with the start in the town.
pub(super) fn world_file(practice: &str) -> String {
    let start = format!("start = {{ {} }}", spot(stop(0).0, stop(0).1.into()).join(", "));
    let lines = practice.lines().map(|it| if it.starts_with("start =") { &start } else { it });
    let mut world_file: String = lines.flat_map(|line| [line, "\n"]).collect();
    let setup = line_of(&world_file, "portal_in", "setup");
    for number in 0..WAYGATES {
        let ((here, [x, y]), (there, at)) = (stop(number), stop((number + 1) % WAYGATES));
        let (from, to) = (spot(here, Vec2::new(x + 3.0, y)), spot(there, at.into()));
        world_file += &format!(
            "\n[kinds.waygate_{number}]\nname = \"Waygate {number}\"\n{setup}\nuse_radius = 8\n\
             behaviour.portal.to = {{ {}, {} }}\n\n[[place]]\nkind = \"waygate_{number}\"\n{}\n{}\n",
            to[0], to[1], from[0], from[1]
        );
    }
    world_file
}

/// The two keys of a place. Every floor indoors is at height 0.
pub(super) fn spot(cell: CellId, Vec2 { x, y }: Vec2) -> [String; 2] {
    let floor = if cell.is_outdoors() { "" } else { ", 0.005" };
    [format!("cell = {:#010X}", cell.0), format!("at = [{x:.2}, {y:.2}{floor}]")]
}

/// The line that sets one key of one of the practice world's kinds.
pub(super) fn line_of(world_file: &str, kind: &str, key: &str) -> String {
    let (heading, start) = (format!("[kinds.{kind}]"), format!("{key} ="));
    let mut lines = world_file.lines().skip_while(|line| *line != heading);
    lines.find(|line| line.starts_with(&start)).expect("the practice world has it").to_owned()
}

/// Where one arrives beside a waygate. Every fourth is in a dungeon.
fn stop(number: u8) -> (CellId, [f32; 2]) {
    let outdoors = |landblock: Landblock| (landblock.cell(1), [96.0; 2]);
    let at = |place: Position| (place.cell, place.frame.origin.truncate().into());
    let y = 10 + 11 * number;
    match number {
        0 => at(town::start()),
        8 => at(mazes::DUNGEON.start()),
        12 => at(mazes::ACADEMY.start()),
        1 => outdoors(ROAD_START),
        _ if number.is_multiple_of(4) => {
            (Landblock::new(2 + number / 4, y).cell(CellId::FIRST_ROOM), [30.0, -78.5])
        }
        _ => outdoors(Landblock::new(DUNGEON_COLUMNS + 18 + number * 7 % 20 * 10, y)),
    }
}
