//! A chaser's heading, while the server's positions lag a target that moves round it.

use portalspace_base::shortest_turn;
use portalspace_physics::{Goal, Motion, MoveFlags, MoveParams, inspect::bearing};

use crate::yard::*;

/// A monster at (30, 30) has been sent after the player, who stands `north` metres north of it.
fn chase(heading: f32, north: f32) -> Yard {
    let mut yard = Yard::with_player(at(30.0, 30.0 + north, 0.0));
    yard.add_creature(OTHER, SMALL_MONSTER, at(30.0, 30.0, heading));
    let params = MoveParams { flags: MoveFlags::from_bits_retain(0x1_EFFF), ..Default::default() };
    yard.world.move_to(OTHER, Goal::Object { target: ME, fallback: None }, &params, 1.5);
    yard
}

/// How many degrees the monster is from facing the player.
fn error(yard: &Yard) -> f32 {
    let wanted = bearing(&yard.body(OTHER).position(), &yard.body(ME).position());
    shortest_turn(wanted - yard.heading(OTHER)).abs()
}

#[test]
fn a_position_does_not_turn_a_chaser_away_while_it_sticks_or_afterwards() {
    let mut yard = chase(0.0, 2.0);
    yard.until(|yard| yard.body(OTHER).stuck_to().is_some());
    yard.world.correct_position(OTHER, at(30.0, 30.5, 170.0), true);
    assert_near(error(&yard), 0.0, 1.0);

    yard.until(|yard| yard.body(OTHER).stuck_to().is_none());
    yard.world.correct_position(OTHER, at(30.0, 30.0, 170.0), true);
    yard.pass(0.5);
    assert_near(yard.place(OTHER).y, 30.0, 0.06);
    assert_near(error(&yard), 0.0, 1.0);
    yard.world.place(OTHER, at(30.0, 29.0, 170.0));
    assert_near(error(&yard), 0.0, 1.0);

    // A heading that faces the target better is taken.
    yard.world.place(OTHER, at(28.0, 32.0, 80.0));
    assert_near(yard.heading(OTHER), 80.0, 0.01);
}

#[test]
fn the_servers_heading_wins_again_after_another_order_a_silence_or_the_targets_going() {
    let endings: [fn(&mut Yard); 3] = [
        |yard| yard.world.set_motion(OTHER, &Motion::default()),
        |yard| yard.pass(6.0),
        |yard| yard.world.remove(ME),
    ];
    for end in endings {
        let mut yard = chase(0.0, 2.0);
        yard.pass(2.0);
        end(&mut yard);
        yard.world.correct_position(OTHER, at(30.0, 29.0, 170.0), true);
        yard.pass(0.5);
        assert_near(yard.heading(OTHER), 170.0, 0.01);
    }
}

#[test]
fn a_corrected_chaser_turns_the_short_way_to_where_its_target_is_now() {
    // It sets out to turn right, and the player then passes behind it to its left.
    let mut yard = chase(190.0, 4.0);
    yard.pass(0.1);
    yard.world.place(ME, at(34.0, 30.0, 0.0));
    yard.world.correct_position(OTHER, at(30.0, 30.0, 190.0), true);
    let mut worst = error(&yard);
    let start = worst;
    for _ in 0..100 {
        yard.frame(TICK);
        worst = worst.max(error(&yard));
    }
    assert!(start > 90.0 && worst < start + 15.0, "from {start} to {worst}");
    assert!(error(&yard) < 1.0 && yard.place(OTHER).x > 32.0);
}

#[test]
fn a_chaser_goes_on_turning_while_it_hurries_to_the_servers_position() {
    let mut yard = chase(170.0, 30.0);
    yard.world.correct_position(OTHER, at(30.0, 40.0, 170.0), true);
    yard.pass(0.5);
    assert!((31.0..39.0).contains(&yard.place(OTHER).y), "{}", yard.place(OTHER));
    assert!(error(&yard) < 140.0, "{}", error(&yard));
}
