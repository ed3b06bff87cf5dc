//! Doors: what opens them, and what keeps them from closing.

use portalspace_base::Frame;
use portalspace_physics::{BodyDesc, Motion, MotionCommand, State};

use crate::yard::*;

fn swing(forward: MotionCommand) -> Motion {
    Motion { forward, ..Motion::default() }
}

/// Whether a player who walks at the doorway gets into the hall.
fn lets_in(yard: &mut Yard) -> bool {
    yard.add_player(at(84.0, 74.0, 0.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(2.0);
    yard.body(ME).position().cell == HALL
}

fn leaf(yard: &Yard) -> Vec<Frame> {
    let mut parts = Vec::new();
    yard.body(OTHER).drawn_parts(&mut parts);
    parts
}

#[test]
fn ethereal_alone_opens_a_door_and_ignore_collisions_alone_does_not() {
    let mut yard = Yard::new();
    let door = yard.door(SHUT);
    yard.world.insert(OTHER, door);
    for (word, open) in [(0x1_0008, false), (0x1_000C, true), (0x1_0018, false), (0x1_001C, true)] {
        yard.world.set_state(OTHER, State::from_bits_retain(word));
        assert_eq!(yard.body(OTHER).state().bits(), word);
        assert_eq!(lets_in(&mut yard), open, "{word:#x}");
    }
}

#[test]
fn a_door_created_open_is_passable_and_drawn_as_one_that_has_swung_open() {
    let mut yard = Yard::new();
    let door = yard.door(SHUT);
    yard.world.insert(OTHER, door);
    let shut = leaf(&yard);
    yard.world.set_motion(OTHER, &swing(MotionCommand::ON));
    yard.pass(2.0);
    let open = leaf(&yard);
    assert_ne!(open, shut);

    let door = BodyDesc { motion: Some(swing(MotionCommand::ON)), ..yard.door(OPEN) };
    yard.world.insert(OTHER, door);
    assert_eq!(leaf(&yard), open);
    assert!(lets_in(&mut yard));
}

#[test]
fn a_door_opened_before_its_landblock_loads_is_open_when_it_does() {
    let mut yard = Yard::empty();
    let door = yard.door(SHUT);
    yard.world.insert(OTHER, door);
    yard.world.set_motion(OTHER, &swing(MotionCommand::ON));
    yard.world.set_state(OTHER, OPEN);
    yard.pass(2.0);
    yard.world.load_landblock(&PACK, HOME).unwrap();
    assert!(lets_in(&mut yard));

    yard.world.set_motion(OTHER, &swing(MotionCommand::OFF));
    yard.pass(2.0);
    assert!(!lets_in(&mut yard));
}

#[test]
fn a_door_waits_for_its_doorway_to_clear_before_it_turns_solid() {
    let mut yard = Yard::new();
    let door = yard.door(OPEN);
    yard.world.insert(OTHER, door);
    yard.add_player(at(84.0, 76.4, 0.0));
    yard.world.set_state(OTHER, SHUT);
    yard.pass(1.0);
    assert_eq!(yard.body(OTHER).state(), OPEN);

    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.pass(1.0);
    assert_eq!(yard.body(ME).position().cell, HALL);
    assert_eq!(yard.body(OTHER).state(), SHUT);
    assert!(!lets_in(&mut yard));
}

#[test]
fn a_player_pushing_squarely_at_a_door_goes_in_when_it_opens() {
    let mut yard = Yard::new();
    let door = yard.door(SHUT);
    yard.world.insert(OTHER, door);
    assert!(!lets_in(&mut yard));
    yard.world.set_state(OTHER, OPEN);
    yard.pass(1.0);
    assert_eq!(yard.body(ME).position().cell, HALL);
}
