//! The means of getting about the real-size map quickly: a road, waygates and long strides.

use std::io;

use portalspace_base::{CellId, Landblock};
use portalspace_dat::{Animation, Library, MotionTable, Record};

use super::{Output, map::DUNGEON_COLUMNS};
use crate::{
    motion::command::{NON_COMBAT, RUN},
    places,
};

pub(super) const ROAD_START: Landblock = Landblock(0x8040);
const WAYGATES: u8 = 21;
const HURRY: f32 = 30.0;

/// Lengthens the steps of every running animation.
pub(super) fn hurry(practice: &Library, portal: &mut Output) -> io::Result<()> {
    let entries = practice.files().into_iter().flat_map(|files| files.portal.entries().flatten());
    for table in entries.filter_map(|entry| practice.get::<MotionTable>(entry.id).ok()) {
        let run = table.cycles.get(&MotionTable::key(NON_COMBAT, RUN));
        for id in run.iter().flat_map(|run| &run.clips).map(|clip| clip.animation) {
            let mut animation = Animation::clone(&*practice.get(id).map_err(io::Error::other)?);
            animation.steps.iter_mut().for_each(|step| step.origin *= HURRY);
            portal.keep(id, &animation.encode(id));
        }
    }
    Ok(())
}

pub(super) fn stops_at(landblock: Landblock) -> bool {
    (1..WAYGATES).any(|number| stop(number).0.landblock() == landblock)
}

pub(super) fn add_waygates(mut world_file: String) -> String {
    let setup = line_of(&world_file, "portal_in", "setup");
    for number in 0..WAYGATES {
        let ((here, [x, y]), (there, at)) = (stop(number), stop((number + 1) % WAYGATES));
        let spot = |cell: CellId, [x, y]: [f32; 2]| {
            let floor = if cell.is_outdoors() { "" } else { ", 0.005" };
            (format!("cell = {:#010X}", cell.0), format!("at = [{x}, {y}{floor}]"))
        };
        let (from, to) = (spot(here, [x + 3.0, y]), spot(there, at));
        world_file += &format!(
            "\n[kinds.waygate_{number}]\nname = \"Waygate {number}\"\n{setup}\nuse_radius = 8\n\
             behaviour.portal.to = {{ {}, {} }}\n\n[[place]]\nkind = \"waygate_{number}\"\n{}\n{}\n",
            to.0, to.1, from.0, from.1
        );
    }
    world_file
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
    let y = 10 + 11 * number;
    match number {
        0 => (places::start().cell, places::start().frame.origin.truncate().into()),
        1 => outdoors(ROAD_START),
        _ if number.is_multiple_of(4) => {
            (Landblock::new(2 + number / 4, y).cell(CellId::FIRST_ROOM), [30.0, -78.5])
        }
        _ => outdoors(Landblock::new(DUNGEON_COLUMNS + 15 + number * 7 % 20 * 10, y)),
    }
}
