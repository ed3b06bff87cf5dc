//! Replays the traces tick by tick, and compares rows, states and events.

use glam::Vec3;
use portalspace_base::Guid;
use portalspace_dat::Action;
use portalspace_physics::{Body, EventKind, Goal, Motion, MoveResult, State, World, inspect};
use serde_json::Value;

use crate::{
    Outcome, check,
    json::*,
    scene::{self, guid},
};

macro_rules! traces {
    ($($test:ident: $file:literal,)*) => {$(
        #[test]
        fn $test() {
            check($file, |case, until| Replay::new(&case["input"]).compare(&case["output"], until));
        }
    )*};
}

traces! {
    sticky: "sticky-traces.json",
    move_to: "move-to-traces.json",
    locomotion: "pack-locomotion.json",
    terrain: "pack-terrain.json",
    collision: "pack-collision.json",
    animation: "pack-animation.json",
    chase: "pack-chase.json",
}

/// ACE starts a turn to a heading one tick late. Ours must be the same turn, a tick sooner.
#[test]
fn a_turn_to_a_heading_starts_at_once() {
    let document = portalspace_fixtures::json("motion/move-to-traces.json");
    let late = list(&document["cases"])
        .iter()
        .filter(|case| case["departures"]["late-turn"]["from_tick"] == 1);
    let mut compared = 0;
    for case in late {
        let mut replay = Replay::new(&case["input"]);
        let (name, recorded) =
            case["output"]["objects"].as_object().unwrap().iter().next().unwrap();
        let mover = replay.find(&name.as_str().into());
        for (tick, row) in list(&recorded["rows"]).iter().enumerate().skip(2) {
            replay.tick(tick - 1);
            same_position(replay.body(mover).position(), row_position(row)).unwrap();
            compared += 1;
        }
    }
    assert!(compared > 0);
}

struct Replay<'a> {
    input: &'a Value,
    objects: &'a [Value],
    world: World,
    now: f64,
    /// What the present tick's jumps came to.
    jumps: Vec<(Guid, Option<Vec3>)>,
}

impl<'a> Replay<'a> {
    fn new(input: &'a Value) -> Self {
        let objects = list(&input["objects"]);
        let mut world = scene::build(&input["world"], objects);
        for (index, object) in
            objects.iter().enumerate().filter(|(_, object)| object.get("path").is_some())
        {
            inspect::set_down(&mut world, guid(index), position(&object["start"]), Vec3::ZERO);
        }
        Self { input, objects, world, now: scene::START, jumps: Vec::new() }
    }

    fn compare(mut self, output: &Value, until: usize) -> Outcome {
        for (name, derived) in output["derived"].as_object().unwrap() {
            let body = self.body(self.find(&name.as_str().into()));
            within("radius", body.radius(), real(&derived["radius"]), 0.0002)?;
            within("height", body.height(), real(&derived["height"]), 0.0002)?;
        }
        for tick in (0..=count(&self.input["ticks"])).take(until) {
            if tick > 0 {
                self.tick(tick);
            }
            self.compare_tick(output, tick)
                .map_err(|difference| format!("tick {tick}: {difference}"))?;
        }
        Ok(())
    }

    fn tick(&mut self, tick: usize) {
        self.jumps.clear();
        for command in
            list(&self.input["commands"]).iter().filter(|command| command["tick"] == tick)
        {
            self.obey(command);
        }
        let dt = seconds(&self.input["dt"]);
        self.now += dt;
        inspect::set_clock(&mut self.world, self.now);
        for (index, object) in self.objects.iter().enumerate() {
            let Some(path) = object.get("path").map(list) else {
                inspect::update_body(&mut self.world, guid(index));
                continue;
            };
            let at = |tick: usize| {
                path[..tick.min(path.len())].last().map_or(position(&object["start"]), row_position)
            };
            let velocity = at(tick - 1).offset_to(&at(tick)) / dt as f32;
            inspect::set_down(&mut self.world, guid(index), at(tick), velocity);
            inspect::report(&mut self.world, guid(index));
        }
    }

    fn obey(&mut self, order: &Value) {
        if order["op"] == "stall" {
            self.now += seconds(&order["seconds"]);
            return inspect::set_clock(&mut self.world, self.now);
        }
        let me = self.find(&order["object"]);
        let target = order.get("target").map_or(Guid::NONE, |name| self.find(name));
        let (here, state) = (self.body(me).position(), self.body(me).state());
        let world = &mut self.world;
        let mut go = |goal| {
            // No message carries a hold key, so ours come only from the run key.
            if order["params"]["hold_key"] == "Run" {
                world.hold_run(me, true);
            }
            world.move_to(me, goal, &params(&order["params"]), 0.0);
        };
        match text(&order["op"]) {
            "move_to_object" => go(Goal::Object { target, fallback: None }),
            "move_to_position" => go(Goal::Position(position(&order["to"]))),
            "turn_to_object" => go(Goal::FaceObject { target, fallback: None }),
            "turn_to_heading" => go(Goal::FaceHeading),
            "stick_to" => world.stick_to(me, target),
            "unstick" => world.unstick(me),
            "press" => world.press(me, command(&order["motion"])),
            "release" => world.release(me, command(&order["motion"])),
            "hold_run" => world.hold_run(me, order["on"] == true),
            "charge_jump" => assert!(world.charge_jump(me)),
            "jump" => {
                let velocity = world.jump(me, real(&order["extent"]));
                self.jumps.push((me, velocity.map(|velocity| here.frame.rotation * velocity)));
            }
            "stop" => world.stop(me),
            "set_motion" => world.set_motion(me, &motion(order)),
            "action" => world.play(me, command(&order["motion"]), real(&order["speed"])),
            "set_ethereal" if order["on"] == true => world.set_state(me, state | State::ETHEREAL),
            "set_ethereal" => world.set_state(me, state - State::ETHEREAL),
            "remove" => world.remove(me),
            "teleported" => world.teleport(me, here),
            other => panic!("unknown command {other}"),
        }
    }

    fn compare_tick(&mut self, output: &Value, tick: usize) -> Outcome {
        for (name, recorded) in output["objects"].as_object().unwrap() {
            let body = self.body(self.find(&name.as_str().into()));
            let state = list(&recorded["states"])
                .iter()
                .rfind(|state| count(&state["tick"]) <= tick)
                .unwrap();
            self.compare_state(body, state)
                .and(compare_row(body, &recorded["rows"][tick]))
                .map_err(|difference| format!("{name}'s {difference}"))?;
        }
        let recorded = list(&output["events"]).iter().filter(|event| event["tick"] == tick);
        let mut theirs = Vec::new();
        let mut jumps = self.jumps.iter();
        for event in recorded {
            let who = self.find(&event["object"]);
            match text(&event["event"]) {
                "touch" => {}
                "refused" => same("jump", jumps.next(), Some(&(who, None)))?,
                "take_off" => {
                    let ours = jumps.next().and_then(|jump| jump.1).unwrap_or(Vec3::NAN);
                    expect(
                        ours.distance(vector(&event["velocity"])) <= 0.01,
                        "take-off",
                        ours,
                        event,
                    )?;
                }
                "action_done" => theirs.push((who, format!("{:?}", command(&event["motion"])))),
                "move_done" => theirs.push((who, text(&event["status"]).to_owned())),
                _ => theirs.push((who, text(&event["hook"]).to_owned())),
            }
        }
        let hooks = self.input["record_hooks"] == true;
        let events = std::iter::from_fn(|| self.world.poll_event());
        let mut ours: Vec<_> =
            events.filter_map(|event| Some((event.guid, event_name(event.kind, hooks)?))).collect();
        ours.sort();
        theirs.sort();
        same("events", ours, theirs)
    }

    fn compare_state(&self, body: &Body, state: &Value) -> Outcome {
        let inspect::Insides { gait, goal, turning, busy, .. } = inspect::insides(body);
        let move_to = goal.map(|goal| match goal {
            Goal::Object { .. } => "MoveToObject",
            Goal::Position(_) => "MoveToPosition",
            Goal::FaceObject { .. } => "TurnToObject",
            Goal::FaceHeading => "TurnToHeading",
        });
        same("move-to", move_to, state["move_to"].as_str())?;
        same(
            "leg",
            turning.map(|turning| if turning { "turn" } else { "move" }),
            state["node"].as_str(),
        )?;
        same("style", gait.style, command(&state["style"]))?;
        same("forward", gait.forward, command(&state["forward"]))?;
        within("forward speed", gait.forward_speed, real(&state["forward_speed"]), 0.001)?;
        within(
            "sidestep speed",
            gait.sidestep.unwrap_or(0.0),
            real(&state["sidestep_speed"]),
            0.001,
        )?;
        within("turn speed", gait.turn.unwrap_or(0.0), real(&state["turn_speed"]), 0.001)?;
        same("busy", busy, state["busy"] == true)?;
        same(
            "stick",
            body.stuck_to(),
            Some(&state["stuck_to"]).filter(|name| !name.is_null()).map(|name| self.find(name)),
        )?;
        same("ethereal", body.state().contains(State::ETHEREAL), state["ethereal"] == true)
    }

    fn find(&self, name: &Value) -> Guid {
        guid(self.objects.iter().position(|object| object["name"] == *name).unwrap())
    }

    fn body(&self, guid: Guid) -> &Body {
        self.world.body(guid).unwrap()
    }
}

fn compare_row(body: &Body, row: &Value) -> Outcome {
    same_position(body.position(), row_position(row))?;
    let [_, _, _, _, _, x, y, z, contact, animation, frame] = list(row) else { return Ok(()) };
    let velocity = Vec3::new(real(x), real(y), real(z));
    expect(body.velocity().abs_diff_eq(velocity, 0.01), "velocity", body.velocity(), velocity)?;
    let insides = inspect::insides(body);
    same(
        "contact",
        [body.in_contact(), body.on_ground(), insides.loose_contact],
        [1, 2, 8].map(|bit| whole(contact) & bit != 0),
    )?;
    let (playing, shown) = insides.playing.unwrap_or_default();
    same("animation", playing.0, hex(animation))?;
    within("frame", shown, real(frame), 0.01)
}

fn motion(order: &Value) -> Motion {
    Motion {
        style: command(&order["style"]),
        forward: command(&order["forward"]),
        forward_speed: real(&order["forward_speed"]),
        sidestep_speed: real(&order["sidestep_speed"]),
        turn_speed: real(&order["turn_speed"]),
        ..Motion::default()
    }
}

/// ACE's name for an event that it records.
fn event_name(event: EventKind, hooks: bool) -> Option<String> {
    let name = match event {
        EventKind::MoveDone(MoveResult::Arrived) => "None",
        EventKind::MoveDone(MoveResult::Cancelled) => "ActionCancelled",
        EventKind::MoveDone(MoveResult::TargetGone | MoveResult::TargetTeleported) => "ObjectGone",
        EventKind::MoveDone(MoveResult::NoTarget) => "NoObject",
        EventKind::MoveDone(MoveResult::TooFar) => "YouChargedTooFar",
        EventKind::ActionDone(action) => return Some(format!("{action:?}")),
        EventKind::Hook(Action::TableSound { .. }) if hooks => "SoundTable",
        EventKind::Hook(hook) if hooks => {
            return format!("{hook:?}").split(' ').next().map(str::to_owned);
        }
        _ => return None,
    };
    Some(name.to_owned())
}
