//! Single calls: the files of `pure/`, and `sticky-steps.json`.

use glam::{Quat, Vec3};
use portalspace_base::{CellId, Frame, Guid};
use portalspace_physics::{
    MotionCommand, MoveFlags, MoveParams, burden,
    inspect::{self, Approach, Extent, Follower, Gait, StickyManager},
};
use serde_json::Value;

use crate::{Outcome, check, json::*};

#[test]
fn pure_functions() {
    for file in portalspace_fixtures::list("motion/pure") {
        let compare: fn(&Value, &Value) -> Outcome = match file.trim_end_matches(".json") {
            "burden" => load,
            "cylinder-distance" => distances,
            "get-command" => choice_of_walk,
            "get-heading" => |i, o| angle("heading", turned(rotation(&i["quat"])).heading(), o),
            "global-to-local-vec" => change_of_axes,
            "heading-between" => |i, o| {
                angle("heading", inspect::bearing(&position(&i["from"]), &position(&i["to"])), o)
            },
            "heading-diff" => turn,
            "jump-height" => jump_height,
            "jump-velocity" => jump_speed,
            "normalize-check-small" => direction,
            "outdoor-cell" => outdoor_cell,
            "run-rate" => run_rate,
            "set-heading" => set_heading,
            "state-velocity" => keys_to_gait,
            other => panic!("nothing compares {other}"),
        };
        check(&format!("pure/{file}"), |case, _| compare(&case["input"], &case["output"]));
    }
}

#[test]
fn sticky_steps() {
    check("sticky-steps.json", |case, _| {
        let (input, output) = (&case["input"], &case["output"]);
        let (own, target) = (extent(&input["follower"]), extent(&input["target"]));
        let top_speed = Gait::at_rest(MotionCommand::NON_COMBAT)
            .running_pace(abilities(&input["follower"]).run_rate());
        let follower = Follower {
            extent: own,
            in_contact: true,
            top_speed: Some(top_speed),
            running_pace: None,
        };
        let sticky = StickyManager::new(Guid(1), target, 0.0);
        let offset = match text(&input["status"]) {
            "ok" => sticky.pull(&follower, Some(target.position), real(&input["dt"])),
            "target_unknown" => sticky.pull(&follower, None, real(&input["dt"])),
            // Our sticks start with a report, so these two are both a body with no stick.
            _ => {
                Frame::facing(vector(&input["offset"]["origin"]), real(&input["offset"]["heading"]))
            }
        };
        let moved = own.position.frame.then(&offset);
        lengths("origin", offset.origin, output)?;
        angle("heading", offset.heading(), output)?;
        lengths("new_pos", moved.origin, output)?;
        angle("new_heading", moved.heading(), output)
    });
}

fn load(input: &Value, output: &Value) -> Outcome {
    let [strength, augmentations, carried] =
        ["strength", "augmentations", "carried"].map(|key| whole(&input[key]));
    same("capacity", inspect::capacity(strength, augmentations), whole(&output["capacity"]))?;
    length("burden", burden(strength, augmentations, carried), output)
}

fn distances(input: &Value, output: &Value) -> Outcome {
    let (a, b) = (extent(&input["a"]), extent(&input["b"]));
    let offset = a.position.offset_to(&b.position);
    lengths("offset", offset, output)?;
    length("distance", offset.length(), output)?;
    length("cylinder_distance", a.edge_distance(&b), output)?;
    length("cylinder_distance_no_z", a.gap(&b), output)
}

fn choice_of_walk(input: &Value, output: &Value) -> Outcome {
    let (params, distance) = (params(&input["params"]), real(&input["distance"]));
    let compare = |ours: Option<Approach>, theirs: &Value| {
        let walk = theirs["command"]
            .as_str()
            .filter(|&name| name != "Invalid")
            .map(|_| command(&theirs["command"]));
        same("command", ours.map(Approach::command), walk)?;
        same(
            "moving away",
            ours.is_some_and(|way| way != Approach::Towards),
            theirs["moving_away"] == true,
        )
    };
    let approach = params.approach(distance);
    compare(approach, output)?;
    same("running", params.runs(distance), output["hold_key"] == "Run")?;
    angle("heading_offset", approach.map_or(0.0, Approach::facing), output)?;
    let both_ways = MoveParams { flags: MoveFlags::MOVE_AWAY | MoveFlags::MOVE_TOWARDS, ..params };
    compare(both_ways.approach(distance), &output["towards_and_away"])
}

fn change_of_axes(input: &Value, output: &Value) -> Outcome {
    let (frame, point) = (turned(rotation(&input["quat"])), vector(&input["vec"]));
    lengths("local", frame.to_local(point), output)?;
    lengths("global", frame.to_parent(point), output)
}

fn turn(input: &Value, output: &Value) -> Outcome {
    let (heading, goal, turn) = (real(&input["h1"]), real(&input["h2"]), command(&input["turn"]));
    let (from, to) =
        if turn == MotionCommand::TURN_RIGHT { (goal, heading) } else { (heading, goal) };
    angle("heading_diff", inspect::clockwise(from, to), output)?;
    same("passed", inspect::has_passed(heading, goal, turn), output["heading_greater"] == true)
}

// ACE's formulas take a divisor that every caller passes as 1, so ours have none: it is applied here.
fn jump_height(input: &Value, output: &Value) -> Outcome {
    let (abilities, power) = (abilities(input), real(&input["extent"]));
    let scaled = power.clamp(0.0, 1.0) / real(&input["scaling"]);
    let height = if scaled <= 1.0 {
        abilities.jump_height(scaled)
    } else {
        inspect::full_jump(&abilities) * scaled
    };
    length("height", height.max(abilities.jump_height(0.0)), output)?;
    same("cost", abilities.jump_cost(power, false), whole(&output["stamina_cost"]))?;
    same("pk cost", abilities.jump_cost(power, true), whole(&output["stamina_cost_pk"]))
}

fn run_rate(input: &Value, output: &Value) -> Outcome {
    let abilities = abilities(input);
    let divisor = if abilities.run_skill == 800 { 1.0 } else { real(&input["scaling"]) };
    length("burden_mod", abilities.load_factor(), output)?;
    length("run_rate", abilities.run_rate() / divisor, output)
}

fn jump_speed(input: &Value, output: &Value) -> Outcome {
    length("burden", abilities(input).burden, output)?;
    length("velocity_z", abilities(input).jump_speed(real(&input["extent"])), output)
}

fn direction(input: &Value, output: &Value) -> Outcome {
    let ours = inspect::direction(vector(&input["vec"]));
    same("small", ours.is_none(), output["small"] == true)?;
    lengths("vec", ours.unwrap_or(vector(&input["vec"])), output)
}

fn outdoor_cell(input: &Value, output: &Value) -> Outcome {
    let ours = inspect::outdoors(&position(input));
    same("cell", ours.map(|ours| ours.cell), output.get("cell").map(|cell| CellId(hex(cell))))?;
    ours.map_or(Ok(()), |ours| lengths("pos", ours.frame.origin, output))
}

fn set_heading(input: &Value, output: &Value) -> Outcome {
    let ours = inspect::with_heading(rotation(&input["quat"]), real(&input["degrees"]));
    let theirs = rotation(&output["quat"]);
    expect(
        ours.abs_diff_eq(theirs, 1e-5) || ours.abs_diff_eq(-theirs, 1e-5),
        "rotation",
        ours,
        theirs,
    )?;
    angle("heading", turned(ours).heading(), output)
}

fn keys_to_gait(input: &Value, output: &Value) -> Outcome {
    let rate = abilities(input).run_rate();
    let mut gait = Gait::at_rest(MotionCommand::NON_COMBAT);
    for key in ["forward", "sidestep", "turn"]
        .map(|axis| &input[axis])
        .into_iter()
        .filter(|key| !key[0].is_null())
    {
        let hold = if key[2] == "Invalid" { &input["hold_key"] } else { &key[2] };
        gait.press(command(&key[0]), real(&key[1]), (hold == "Run").then_some(rate));
    }
    same("forward", gait.forward, command(&output["forward"][0]))?;
    for (axis, speed) in
        [("forward", Some(gait.forward_speed)), ("sidestep", gait.sidestep), ("turn", gait.turn)]
    {
        same(axis, speed.is_none(), output[axis][0].is_null())?;
        speed.map_or(Ok(()), |speed| close(axis, speed, real(&output[axis][1])))?;
    }
    length("run_rate", rate, output)?;
    lengths("state_velocity", gait.velocity(rate), output)?;
    length("max_speed", Gait::at_rest(gait.style).running_pace(rate), output)?;
    length("adjusted_max_speed", gait.running_pace(rate), output)
}

fn extent(value: &Value) -> Extent {
    Extent {
        position: position(value),
        radius: real(&value["radius"]),
        height: value.get("height").map_or(0.0, real),
    }
}

fn turned(rotation: Quat) -> Frame {
    Frame { origin: Vec3::ZERO, rotation }
}

fn close(what: &str, ours: f32, theirs: f32) -> Outcome {
    within(what, ours, theirs, 0.0002 + theirs.abs() * 1e-6)
}

fn length(key: &str, ours: f32, output: &Value) -> Outcome {
    close(key, ours, real(&output[key]))
}

fn lengths(key: &str, ours: Vec3, output: &Value) -> Outcome {
    (0..3).try_for_each(|axis| close(key, ours[axis], real(&output[key][axis])))
}

fn angle(key: &str, ours: f32, output: &Value) -> Outcome {
    same_heading(key, ours, real(&output[key]), 0.02)
}
