//! When the server takes a client to know of a thing, and to have forgotten it.

use glam::vec3;
use portalspace_base::{CellId, Frame, Position};
use portalspace_protocol::message::*;

use crate::stage::{REFERENCE, Stage, ground, new_character};

fn with(placement: &str) -> Stage {
    Stage::playing(&REFERENCE.replace("place = [", &format!("place = [{placement},")))
}

fn creations(stage: &Stage, name: &str) -> usize {
    stage.log().times(&format!("ObjectCreate {name}")).len()
}

#[test]
fn a_thing_is_first_described_within_112_metres_at_a_change_of_cell() {
    let mut stage =
        with(r#"{ kind = "warden", name = "Hermit", cell = 0xAAB40001, at = [50, 60] }"#);
    // The hermit is at x = 242, and cells begin at 120 and 144.
    for (x, expected) in [(121.0, 0), (140.0, 0), (145.0, 1), (84.0, 1), (145.0, 1)] {
        stage.go(ground(x, 60.0, 90.0));
        stage.run(2.0);
        assert_eq!(creations(&stage, "Hermit"), expected, "at {x}");
    }
}

#[test]
fn any_glimpse_starts_the_25_seconds_again() {
    let mut stage = Stage::playing(REFERENCE);
    let [away, in_view] = [390.0, 380.0].map(|x| ground(x, 60.0, 90.0));
    stage.go(in_view);
    for seconds_away in [20.0, 20.0] {
        stage.go(away);
        stage.run(seconds_away);
        stage.go(in_view);
    }
    stage.go(ground(84.0, 60.0, 0.0));
    assert_eq!(creations(&stage, "Greeter"), 0);

    stage.go(in_view);
    stage.go(away);
    stage.run(25.1);
    stage.go(in_view);
    stage.go(ground(84.0, 60.0, 0.0));
    assert_eq!(creations(&stage, "Greeter"), 1);
    assert_eq!(stage.log().times("ObjectDelete").len(), 0);
}

/// Whether a player in a dungeon's first room hears that another has left the world, half a minute
/// after the other went to `room`.
fn hears_of_a_departure_from(room: u32) -> bool {
    let start = "start = { cell = 0x01250100, at = [10, -30, 0.005] }";
    let mut stage = Stage::playing(&format!("version = 1\n{start}"));
    let other = stage.join(new_character("other", "Other"));
    let position = Position { cell: CellId(room), frame: Frame::at(vec3(40.0, -30.0, 0.005)) };
    let sequences = ReportSequences::default();
    stage.act_as(other, Action::AutonomousPosition { position, sequences, contact: true });
    stage.run(30.1);
    stage.disconnect(other);
    stage.run(10.0);
    !stage.log().times("ObjectDelete Other").is_empty()
}

#[test]
fn what_is_in_a_room_that_ones_own_does_not_list_is_forgotten_and_its_deletion_never_told() {
    assert_eq!([0x0125_0102, 0x0125_0103].map(hears_of_a_departure_from), [true, false]);
}
