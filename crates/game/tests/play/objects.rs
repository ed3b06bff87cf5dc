//! The server's updates of other objects: their order, their lives, and messages that cannot be read.

use portalspace_base::Guid;
use portalspace_game::*;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::*;

use crate::{
    script::{described, ground, motion, position},
    stage::Stage,
};

const TOWN: &str = "d1_use_far";

#[test]
fn stale_updates_are_ignored_and_counters_wrap() {
    let mut stage = Stage::entered(TOWN);
    let mut apple = described(TOWN, "Apple");
    let (object, near_the_end) = (apple.guid, Sequence(65_534));
    (apple.physics.sequences.position, apple.physics.sequences.state) =
        (near_the_end, near_the_end);
    stage.create(apple);
    // Each counter, and the last that should have been taken by then.
    for (step, (counter, taken)) in
        [(65_535, 0), (65_533, 0), (2, 2), (65_535, 2), (2, 2), (3, 5)].into_iter().enumerate()
    {
        stage.reposition(position(object, ground(70.0 + step as f32, 40.0), counter));
        let state = PhysicsState::from_bits_retain(0x414 | (step as u32) << 28);
        stage.say(ServerMessage::SetState {
            object,
            state,
            instance: Sequence(0),
            sequence: Sequence(counter),
        });
        assert_eq!(stage.place_of(object).x, 70.0 + taken as f32, "{counter}");
        assert_eq!(
            stage.session().object(object).unwrap().physics_state() >> 28,
            taken,
            "{counter}"
        );
    }
}

#[test]
fn a_stale_motion_does_not_restart_a_body_that_has_stopped() {
    let mut stage = Stage::entered(TOWN);
    let greeter = stage.find("Greeter");
    let going = |forward: MotionCommand| {
        let state = MotionState { forward: Some(forward.to_wire()), ..Default::default() };
        Movement { kind: MovementKind::Motion { state, stick_to: None }, ..Default::default() }
    };
    stage.say(motion(greeter, 30_000, going(MotionCommand::WALK_FORWARD)));
    stage.say(motion(greeter, 60_000, going(MotionCommand::WALK_FORWARD)));
    assert_eq!(stage.body(greeter).forward().0, MotionCommand::WALK_FORWARD);
    stage.say(motion(greeter, 1, going(MotionCommand::READY)));
    stage.say(motion(greeter, 65_535, going(MotionCommand::RUN_FORWARD)));
    assert_eq!(stage.body(greeter).forward().0, MotionCommand::READY);
}

#[test]
fn a_looted_stack_that_ace_describes_again_after_merging_it_is_forgotten() {
    let mut stage = Stage::entered(TOWN);
    let mut stack = described(TOWN, "Apple");
    let (object, carried) = (stack.guid, stage.session().carried().count());
    stack.physics.position = None;
    stage.say(ServerMessage::InventoryRemoveObject { object });
    stage.create(stack);
    assert!(stage.session().object(object).is_some());
    stage.run(35.0);
    assert!(stage.session().object(object).is_none());
    assert_eq!(stage.session().carried().count(), carried);
}

#[test]
fn messages_about_an_earlier_life_of_a_guid_are_ignored() {
    let mut stage = Stage::entered(TOWN);
    let first = described(TOWN, "Apple");
    let mut second = first.clone();
    (second.physics.sequences.instance, second.info.name) = (Sequence(1), "Pear".into());
    let object = first.guid;
    stage.create(second);
    stage.create(first);
    stage.say(ServerMessage::ObjectDelete { object, instance: Sequence(0) });
    assert_eq!(stage.find("Pear"), object);
    stage.say(ServerMessage::ObjectDelete { object, instance: Sequence(1) });
    assert!(stage.session().object(object).is_none() && stage.session().body(object).is_none());
}

#[test]
fn a_walker_catches_up_smoothly_but_jumps_when_its_teleport_counter_advances() {
    let mut stage = Stage::entered(TOWN);
    let greeter = stage.find("Greeter");
    stage.reposition(position(greeter, ground(96.0, 64.0), 1));
    stage.run(0.2);
    assert!((60.3..63.0).contains(&stage.place_of(greeter).y));
    stage.run(1.0);
    assert!((stage.place_of(greeter).y - 64.0).abs() < 0.1);
    stage.reposition(PositionUpdate {
        teleport: Sequence(1),
        ..position(greeter, ground(96.0, 60.0), 2)
    });
    assert_eq!(stage.place_of(greeter).y, 60.0);
}

#[test]
fn what_arrives_before_an_objects_model_is_kept_for_it() {
    let mut stage = Stage::entered(TOWN);
    stage.starved = true;
    let mut prowler = described("e1_chased", "Prowler");
    let object = Guid(0x8000_1000);
    prowler.guid = object;
    stage.create(prowler);
    stage.reposition(position(object, ground(84.0, 66.0), 1));
    let state = PhysicsState::from_bits_retain(0x40C);
    stage.say(ServerMessage::SetState {
        object,
        state,
        instance: Sequence(0),
        sequence: Sequence(1),
    });
    stage.run(0.5);
    assert!(stage.session().body(object).is_none());
    stage.click(object);
    assert_eq!(stage.selection(), Some(object));

    stage.starved = false;
    stage.until(1.0, |stage| stage.session().body(object).is_some());
    assert_eq!((stage.place_of(object).y, stage.body(object).state().bits()), (66.0, 0x40C));
}

#[test]
fn a_weapon_is_drawn_in_its_holders_hand_and_goes_with_them() {
    let mut stage = Stage::entered(TOWN);
    let (greeter, sword) = (stage.find("Greeter"), Guid(0x8000_1000));
    let mut held = ObjectDescription { guid: sword, ..described(TOWN, "Sword") };
    (held.info.container, held.info.wielder) = (None, Some(greeter));
    (held.physics.parent, held.physics.placement) =
        (Some(Attachment { object: greeter, location: 1 }), Some(1));
    stage.create(held);
    stage.run(0.3);
    let drawn = stage.session().scene().unwrap().objects.iter().find(|drawn| drawn.guid == sword);
    assert!((0.3..2.0).contains(&drawn.unwrap().frame.origin.distance(stage.place_of(greeter))));
    stage.say(ServerMessage::ObjectDelete { object: greeter, instance: Sequence(0) });
    stage.run(0.1);
    assert!(stage.session().object(sword).is_none());
}

#[test]
fn unknown_and_malformed_messages_are_counted_and_skipped() {
    let mut stage = Stage::entered(TOWN);
    let whole = ServerMessage::ObjectCreate(Box::new(described(TOWN, "Greeter"))).encode();
    let unknown_event = [0xF7B0_u32, 0, 0, 0x7777].map(u32::to_le_bytes).concat();
    for bytes in [vec![0x77; 40], vec![0x45], whole[..whole.len() / 2].to_vec(), unknown_event] {
        stage.say_bytes(9, bytes);
    }
    stage.say(ServerMessage::SystemChat { text: "Still here".into(), chat_type: ChatType::SPEECH });
    assert_eq!((stage.game.network().skipped_messages, stage.chat()), (4, vec!["Still here"]));
    assert_eq!(stage.phase(), Phase::World);
}

#[test]
fn errors_are_told_in_words_but_notices_of_no_interest_are_not() {
    let mut stage = Stage::entered(TOWN);
    for error in [
        WeenieError::NONE,
        WeenieError::ACTION_CANCELLED,
        WeenieError::TELEPORTED,
        WeenieError::TOO_BUSY,
    ] {
        stage.say_event(GameEvent::UseDone { error });
    }
    stage.say_event(GameEvent::WeenieError { error: WeenieError(0xBEEF) });
    let [busy, unknown] = stage.chat()[..] else { panic!("{:?}", stage.chat()) };
    assert!(busy.contains("busy") && unknown.to_lowercase().contains("beef"), "{busy} {unknown}");
}

#[test]
fn a_boot_from_the_world_gives_the_servers_reason() {
    let mut stage = Stage::entered(TOWN);
    stage.say(ServerMessage::AccountBoot { reason: Some(" because the world is ending".into()) });
    assert_eq!(stage.ending(), "The server closed the connection because the world is ending.");
    assert!(stage.game.session().is_none());
}

#[test]
fn a_far_use_that_the_server_answers_with_no_walk_is_not_called_a_failure() {
    let mut stage = Stage::entered(TOWN);
    stage.command(Command::Activate(stage.find("Grocer")));
    stage.say_event(GameEvent::UseDone { error: WeenieError::NONE });
    assert_eq!(stage.session().status(), Some("Using Grocer"));
}
