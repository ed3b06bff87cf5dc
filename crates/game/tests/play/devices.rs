//! What a touch screen and a gamepad ask of the game, which has no pointer then.

use glam::vec2;
use portalspace_game::*;

use crate::stage::{REFERENCE, Stage};

fn heading(stage: &Stage) -> f32 {
    stage.session().position(stage.player()).unwrap().frame.heading()
}

#[test]
fn looking_round_turns_the_player_only_while_they_move() {
    let mut stage = Stage::playing(REFERENCE);
    stage.command(Command::Look(vec2(40.0, 0.0)));
    stage.run(0.5);
    assert!(heading(&stage) < 0.1);
    stage.command(Command::Press(Control::Forward));
    stage.command(Command::Look(vec2(5.0, 0.0)));
    assert!((heading(&stage) - 45.0).abs() < 0.5, "{}", heading(&stage));
}

#[test]
fn the_things_ahead_are_stepped_through_and_those_behind_are_not() {
    let mut stage = Stage::playing(REFERENCE);
    let door = stage.find("Door");
    let mut reaches_door = |turn| {
        stage.command(Command::Look(vec2(turn, 0.0)));
        stage.run(0.5);
        (0..20).any(|_| {
            stage.command(Command::Press(Control::NextInView));
            stage.session().selection().is_some_and(|it| it.guid() == door)
        })
    };
    assert!(!reaches_door(180.0));
    assert!(reaches_door(180.0));
}
