//! A newcomer's first deeds count only when the player has done them.

use portalspace_game::*;

use crate::stage::{REFERENCE, Stage, starting_at};

fn reached(stage: &Stage) -> Vec<Milestone> {
    let milestone = |event: &Event| if let Event::Milestone(it) = *event { Some(it) } else { None };
    stage.events.iter().filter_map(milestone).collect()
}

#[test]
fn a_wave_another_players_door_a_tell_a_failed_pick_up_and_a_recall_count_for_nothing() {
    let mut stage = Stage::playing(REFERENCE);
    let other = stage.join("other");
    let (door, name) = (stage.find("Door"), stage.game.characters()[0].name.clone());
    stage.tap(Control::Wave);
    stage.command(Command::Select(Some(door)));
    stage.command_as(other, Command::Activate(door));
    stage.command_as(other, Command::Say(format!("/t {name}, hello")));
    stage.until(12.0, |stage| stage.received("SetState") > 0);
    assert!(stage.heard("tells you"));

    stage.command(Command::Do(Verb::PickUp, stage.find("Apple")));
    stage.run(0.3);
    stage.tap(Control::Backward);
    stage.run(2.0);
    stage.command(Command::Recall);
    stage.until(30.0, |stage| stage.count("LoginComplete") > 0);
    assert_eq!(reached(&stage), []);
}

#[test]
fn each_deed_counts_once() {
    let mut stage = Stage::playing(REFERENCE);
    for _ in 0..2 {
        stage.hold(Control::Forward, 1.2);
    }
    for name in ["Door", "Apple", "Greeter"] {
        stage.command(Command::Activate(stage.find(name)));
        stage.run(12.0);
    }
    use Milestone::*;
    assert_eq!(reached(&stage), [Run, OpenDoor, PickUp, Talk]);
}

#[test]
fn walking_into_a_portal_counts() {
    let mut stage = Stage::playing(&starting_at(78.0, 47.5, 0.0));
    stage.command(Command::Press(Control::Forward));
    stage.until(5.0, |stage| stage.phase() == Phase::Loading);
    assert_eq!(reached(&stage), [Milestone::Run, Milestone::Portal]);
}
