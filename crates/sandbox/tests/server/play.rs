//! Using things in ways that no recording shows in full.

use glam::Vec3;
use portalspace_base::{Guid, Landblock, Position};
use portalspace_protocol::message::*;

use crate::stage::{REFERENCE, Stage, ground, new_character};

#[test]
fn any_move_to_state_or_jump_cancels_a_use_and_a_position_does_not() {
    let position = ground(86.0, 60.0, 90.0);
    let sequences = ReportSequences::default();
    let cases = [
        (Action::AutonomousPosition { position, sequences, contact: true }, 1),
        (Action::MoveToState(Box::new(MoveToState { position, ..MoveToState::default() })), 0),
        (Action::Jump(Jump { velocity: Vec3::Z, ..Jump::default() }), 0),
    ];
    for (action, tells) in cases {
        let mut stage = Stage::playing(REFERENCE);
        stage.use_on("Greeter", 0.5);
        stage.act(action);
        stage.go(ground(92.3, 60.0, 90.0));
        stage.run(3.0);
        assert_eq!(stage.log().times("Tell Greeter").len(), tells);
        assert_eq!(stage.log().times("UseDone 0x0").len(), 1);
    }
}

#[test]
fn a_shutting_door_stays_passable_while_someone_stands_in_it() {
    let mut stage = Stage::playing(REFERENCE);
    stage.go(ground(74.0, 70.5, 0.0));
    stage.use_on("Plain Door", 1.0);
    stage.go(ground(74.0, 72.0, 0.0));
    stage.run(12.0);
    stage.go(ground(74.0, 74.0, 0.0));
    stage.run(0.1);
    stage.log().assert_has(&[
        "UpdateMotion Plain Door 0x3D 0xC",
        "UpdatePosition",
        "SetState Plain Door 0x10008",
    ]);
}

#[test]
fn a_chest_gives_its_contents_shuts_when_left_and_refills_round_what_was_stored() {
    let mut stage = Stage::playing(REFERENCE);
    stage.go(ground(73.7, 64.0, 270.0));
    stage.use_on("Chest", 0.5);
    let (item, container) = (stage.find("Coin"), stage.find("Tester"));
    let first = stage.log().messages.iter().find_map(|(_, message)| match message {
        ServerMessage::Event { event: GameEvent::ViewContents { items, .. }, .. } => {
            Some(items[1].item)
        }
        _ => None,
    });
    stage.act(Action::PutItemInContainer { item: first.unwrap(), container, place: 0 });
    stage.run(1.0);
    stage.act(Action::PutItemInContainer { item, container: stage.find("Chest"), place: 0 });
    stage.run(1.0);
    stage.use_on("Life Stone", 0.5);
    stage.go(ground(71.0, 59.0, 200.0));
    stage.run(61.0);
    stage.go(ground(73.7, 64.0, 270.0));
    stage.use_on("Chest", 0.5);
    stage.log().assert_has(&[
        "ViewContents Chest 2",
        "UpdateMotion Chest 0x3D 0xB",
        "ObjectCreate Bread",
        "UseDone 0x0",
        "PublicUpdateInstanceId 2 Tester",
        "PrivateUpdatePropertyInt 20",
        "PublicUpdateInstanceId 2 Chest",
        "CloseGroundContainer",
        "CloseGroundContainer",
        "UpdateMotion Chest 0x3D 0xC",
        "ViewContents Chest 3",
    ]);
}

#[test]
fn a_locked_chest_opens_only_after_its_key() {
    let mut stage = Stage::playing(REFERENCE);
    let (key, strongbox) = (stage.find("Brass Key"), stage.find("Strongbox"));
    stage.go(ground(67.5, 68.0, 270.0));
    stage.use_on("Strongbox", 0.5);
    assert_eq!(stage.log().times("ViewContents").len(), 0);
    for object in [stage.find("Bread"), key, key] {
        stage.act(Action::UseWithTarget { object, target: strongbox });
        stage.run(0.5);
    }
    stage.use_on("Strongbox", 0.5);
    stage.log().assert_has(&[
        "Sound Strongbox 148",
        "CommunicationTransientString",
        "Sound Strongbox 147",
        "UseDone 0x4AF",
        "ViewContents Strongbox 1",
    ]);
}

fn last_position(stage: &Stage) -> Option<Position> {
    stage.log().messages.iter().rev().find_map(|(_, message)| match message {
        ServerMessage::UpdatePosition(update) => Some(update.position),
        _ => None,
    })
}

#[test]
fn recall_returns_to_the_lifestone_unless_the_player_walks_off() {
    let mut stage = Stage::playing(REFERENCE);
    let beside = ground(70.0, 54.0, 270.0);
    stage.go(beside);
    stage.use_on("Life Stone", 2.0);
    stage.go(ground(100.0, 70.0, 0.0));
    stage.act(Action::TeleToLifestone);
    stage.go(ground(100.0, 80.0, 0.0));
    stage.run_until("WeenieError 0x498", 20.0);
    stage.act(Action::TeleToLifestone);
    stage.run_until("PlayerTeleport", 20.0);
    stage.log().assert_has(&["Sound Tester 81", "UpdateMotion Tester 0x3D 0x57", "UseDone 0x0"]);
    assert_eq!(last_position(&stage).unwrap().frame.origin, beside.frame.origin);
}

#[test]
fn running_through_a_portal_between_two_reports_takes_it() {
    let mut stage = Stage::playing(REFERENCE);
    stage.go(ground(81.0, 50.0, 270.0));
    stage.go(ground(75.0, 50.0, 270.0));
    assert_eq!(last_position(&stage).unwrap().cell.landblock(), Landblock(0x0125));
}

#[test]
fn a_taken_item_leaves_other_players_worlds_and_grows_back() {
    let mut stage = Stage::playing(REFERENCE);
    let watcher = stage.join(new_character("watcher", "Watcher"));
    let (item, container) = (stage.find("Apple"), stage.find("Tester"));
    stage.go(ground(77.0, 60.0, 270.0));
    stage.act(Action::PutItemInContainer { item, container, place: 0 });
    stage.run(1.0);
    stage.act_as(
        watcher,
        Action::PutItemInContainer { item, container: stage.find("Watcher"), place: 0 },
    );
    stage.run(30.0);
    let log = &stage.peers[watcher].log;
    log.assert_has(&["PickupEvent Apple", "InventoryServerSaveFailed", "ObjectCreate Apple"]);
    assert_ne!(log.find("Apple"), Some(item));
}

#[test]
fn emotes_and_tells_reach_the_other_player() {
    let mut stage = Stage::playing(REFERENCE);
    let other = stage.join(new_character("other", "Other"));
    stage.act(Action::Emote { text: "yawns".into() });
    stage.act(Action::SoulEmote { text: "waves.".into() });
    stage.act(Action::Tell { text: "Psst".into(), name: "other".into() });
    stage.act(Action::Tell { text: "Psst".into(), name: "Nobody".into() });
    assert_eq!(stage.peers[other].log.lines(), ["EmoteText", "SoulEmote", "Tell Tester"]);
    stage.log().assert_has(&["WeenieError 0x52B"]);
}

/// Every action of ACE's vectors, with its guids and floats scrambled, must leave the server sane.
#[test]
fn nonsense_from_a_client_harms_nothing() {
    let mut stage = Stage::playing(REFERENCE);
    let watcher = stage.join(new_character("watcher", "Watcher"));
    let mut rng = fastrand::Rng::with_seed(7);
    let mut words: Vec<u32> = stage.log().objects.keys().map(|guid| guid.0).collect();
    words.extend([0, 1, 2, 8, 27, u32::MAX, f32::NAN.to_bits(), f32::MAX.to_bits(), Guid::NONE.0]);
    let vectors = portalspace_fixtures::json_lines("wire/client.jsonl");
    let actions = vectors.iter().filter(|case| case["action_type"].is_number());
    let actions: Vec<_> =
        actions.map(|case| hex::decode(case["hex"].as_str().unwrap()).unwrap()).collect();
    for _ in 0..6000 {
        let mut bytes = rng.choice(&actions).unwrap().clone();
        for word in bytes[12..].chunks_exact_mut(4) {
            if rng.bool() {
                word.copy_from_slice(&rng.choice(&words).unwrap().to_le_bytes());
            }
        }
        stage.send_bytes(0, 3, bytes);
        stage.run(0.02);
    }
    stage.act_as(watcher, Action::PingRequest);
    assert_eq!(stage.peers[watcher].log.times("PingResponse").len(), 1);
}
