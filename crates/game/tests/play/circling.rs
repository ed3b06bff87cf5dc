//! A player circles four monsters at a run, as recorded on ACE. `../recordings/README.md` says how.

use std::collections::BTreeMap;

use portalspace_base::{Guid, Position, shortest_turn};
use portalspace_game::*;
use portalspace_physics::{MotionCommand, inspect::bearing};
use portalspace_protocol::message::{Action, ClientMessage, PositionUpdate, RawMotion, Sequence};

use crate::{
    script::{position, unhex},
    stage::Stage,
};

const RECORDING: &str = "crates/game/tests/recordings/circling.messages.jsonl.gz";
const FRAME: f64 = 1.0 / 60.0;

enum Line {
    Server {
        queue: u16,
        bytes: Vec<u8>,
    },
    /// Where the player said it was, and its keys if they had changed.
    Player(Position, Option<RawMotion>),
}

fn recording() -> Vec<(f64, Line)> {
    let read = |line: &serde_json::Value| {
        let bytes = unhex(line);
        if line["dir"] == "s2c" {
            return Line::Server { queue: line["queue"].as_u64().unwrap() as u16, bytes };
        }
        match ClientMessage::decode(&bytes).unwrap() {
            ClientMessage::Action { action: Action::MoveToState(state), .. } => {
                Line::Player(state.position, Some(state.motion))
            }
            ClientMessage::Action {
                action: Action::AutonomousPosition { position, .. }, ..
            } => Line::Player(position, None),
            other => panic!("{} is not a movement", other.name()),
        }
    };
    let lines = portalspace_fixtures::own_json_lines(RECORDING);
    lines.iter().map(|line| (line["t"].as_f64().unwrap(), read(line))).collect()
}

/// Follows one monster's heading, and measures each unbroken turn away from the player in degrees.
#[derive(Default)]
struct Turns {
    heading: Option<f32>,
    away: f32,
    worst: f32,
    /// How far the monster was from facing the player, at each look.
    errors: Vec<f32>,
}

impl Turns {
    /// Only the monster's own turning counts: both headings are judged against the same bearing.
    fn look(&mut self, monster: &Position, player: &Position) {
        let error = |heading: f32| shortest_turn(bearing(monster, player) - heading).abs();
        let heading = monster.frame.heading();
        let lost = error(heading) - error(self.heading.replace(heading).unwrap_or(heading));
        self.away = if lost < -0.01 { 0.0 } else { self.away + lost };
        self.worst = self.worst.max(self.away);
        self.errors.push(error(heading));
    }
}

fn hold_keys(stage: &mut Stage, motion: &RawMotion) {
    for (control, held, command) in [
        (Control::Forward, motion.forward, MotionCommand::WALK_FORWARD),
        (Control::SidestepRight, motion.sidestep, MotionCommand::SIDE_STEP_RIGHT),
        (Control::SidestepLeft, motion.sidestep, MotionCommand::SIDE_STEP_LEFT),
    ] {
        let down = held == Some(command.0);
        stage.command(if down { Command::Press(control) } else { Command::Release(control) });
    }
}

/// Plays the recording `delay` seconds late, which shifts the messages against the physics' steps.
/// The player holds the recorded keys, turns steadily from each recorded heading to the next, and is
/// put at each recorded place.
fn replay(delay: f64) -> Vec<Turns> {
    let mut stage = Stage::entered("d1_use_far");
    let (lines, player) = (recording(), stage.player());
    let reports: Vec<(f64, f32)> = lines
        .iter()
        .filter_map(|(time, line)| match line {
            Line::Player(place, _) => Some((*time, place.frame.heading())),
            Line::Server { .. } => None,
        })
        .collect();
    let start = stage.now() + delay - lines[0].0;
    let mut monsters = BTreeMap::<Guid, Turns>::new();
    let mut sequence = Sequence(100);
    for (time, line) in lines {
        while stage.now() - start < time {
            let now = stage.now() - start;
            if let Some(&[(from, before), (to, after)]) =
                reports.array_windows().find(|[from, to]| (from.0..to.0).contains(&now))
            {
                let share = ((now - from) / (to - from)) as f32;
                stage.command(Command::Face(before + shortest_turn(after - before) * share));
            }
            stage.run(FRAME);
            for monster in stage.named("Prowler") {
                if let Some(body) = stage.session().body(monster) {
                    let turns = monsters.entry(monster).or_default();
                    turns.look(&body.position(), &stage.body(player).position());
                }
            }
        }
        match line {
            Line::Server { queue, bytes } => stage.say_bytes(queue, bytes),
            Line::Player(place, keys) => {
                let force_position = sequence.advance();
                stage.reposition(PositionUpdate {
                    force_position,
                    ..position(player, place, force_position.0)
                });
                if let Some(keys) = keys {
                    hold_keys(&mut stage, &keys);
                }
            }
        }
    }
    monsters.into_values().collect()
}

#[test]
fn a_chasing_monster_never_turns_away_from_a_circling_player() {
    for delay in [0.0, 0.011, 0.022] {
        let monsters = replay(delay);
        let worst: Vec<f32> = monsters.iter().map(|turns| turns.worst).collect();
        let mut errors: Vec<f32> = monsters.into_iter().flat_map(|turns| turns.errors).collect();
        errors.sort_by(f32::total_cmp);
        let [median, ninth_tenth] = [5, 9].map(|tenths| errors[errors.len() * tenths / 10]);
        println!(
            "delay {delay}: longest turns away {worst:.0?}; \
             off by {median:.0} at the median, {ninth_tenth:.0} at the 90th percentile"
        );
        assert_eq!(worst.len(), 4);
        assert!(worst.iter().all(|&degrees| degrees < 45.0), "{worst:?}");
        // Monsters that never turned at all would pass the check above.
        assert!(median < 20.0 && ninth_tenth < 75.0);
    }
}
