//! Reads the reference files' values, and compares ours with them.

use std::fmt::Debug;

use glam::{Quat, Vec3};
use portalspace_base::{CellId, Position};
use portalspace_physics::{Abilities, MotionCommand, MoveFlags, MoveParams, burden, inspect};
use serde_json::Value;

use crate::Outcome;

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

pub(crate) fn real(value: &Value) -> f32 {
    seconds(value) as f32
}

pub(crate) fn seconds(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

pub(crate) fn count(value: &Value) -> usize {
    seconds(value) as usize
}

/// Absent or negative is 0.
pub(crate) fn whole(value: &Value) -> u32 {
    value.as_u64().unwrap_or(0) as u32
}

pub(crate) fn hex(value: &Value) -> u32 {
    u32::from_str_radix(text(value).trim_start_matches("0x"), 16).unwrap()
}

pub(crate) fn vector(value: &Value) -> Vec3 {
    Vec3::new(real(&value[0]), real(&value[1]), real(&value[2]))
}

pub(crate) fn rotation(value: &Value) -> Quat {
    Quat::from_xyzw(real(&value[1]), real(&value[2]), real(&value[3]), real(&value[0]))
}

pub(crate) fn position(value: &Value) -> Position {
    let heading = value.get("heading").map_or(0.0, real);
    Position::new(CellId(hex(&value["cell"])), vector(&value["pos"]), heading)
}

/// From a row that starts with cell, x, y, z and heading.
pub(crate) fn row_position(row: &Value) -> Position {
    Position::new(
        CellId(hex(&row[0])),
        Vec3::new(real(&row[1]), real(&row[2]), real(&row[3])),
        real(&row[4]),
    )
}

/// By ACE's name for it.
pub(crate) fn command(value: &Value) -> MotionCommand {
    let named = |(name, _): &&(&str, _)| name.replace('_', "").eq_ignore_ascii_case(text(value));
    inspect::named_commands()
        .iter()
        .find(named)
        .unwrap_or_else(|| panic!("unknown motion {value}"))
        .1
}

pub(crate) fn abilities(value: &Value) -> Abilities {
    let load = |strength| burden(whole(strength), 0, whole(&value["carried"]));
    Abilities {
        run_skill: whole(&value["run_skill"]),
        jump_skill: whole(&value["jump_skill"]),
        burden: value.get("burden").map(real).or(value.get("strength").map(load)).unwrap_or(0.0),
        exhausted: value["stamina"] == 0,
    }
}

pub(crate) fn params(value: &Value) -> MoveParams {
    MoveParams {
        flags: MoveFlags::from_bits_retain(hex(&value["flags"])),
        distance: real(&value["distance_to_object"]),
        min_distance: real(&value["min_distance"]),
        fail_distance: real(&value["fail_distance"]),
        speed: real(&value["speed"]),
        run_threshold: real(&value["walk_run_threshold"]),
        heading: real(&value["desired_heading"]),
    }
}

pub(crate) fn expect(good: bool, what: &str, ours: impl Debug, theirs: impl Debug) -> Outcome {
    if good { Ok(()) } else { Err(format!("{what} is {ours:?}, not {theirs:?}")) }
}

pub(crate) fn same<T: PartialEq + Debug>(what: &str, ours: T, theirs: T) -> Outcome {
    expect(ours == theirs, what, ours, theirs)
}

pub(crate) fn within(what: &str, ours: f32, theirs: f32, tolerance: f32) -> Outcome {
    expect((ours - theirs).abs() <= tolerance, what, ours, theirs)
}

pub(crate) fn same_heading(what: &str, ours: f32, theirs: f32, degrees: f32) -> Outcome {
    let apart = (ours - theirs + 180.0).rem_euclid(360.0) - 180.0;
    expect(apart.abs() <= degrees, what, ours, theirs)
}

/// With a trace's tolerances.
pub(crate) fn same_position(ours: Position, theirs: Position) -> Outcome {
    expect(
        ours.offset_to(&theirs).abs().max_element() <= 0.01,
        "position",
        ours.frame.origin,
        theirs.frame.origin,
    )?;
    same_heading("heading", ours.frame.heading(), theirs.frame.heading(), 0.1)?;
    same("cell", ours.cell, theirs.cell)
}
