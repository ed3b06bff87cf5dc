//! The player's own movement: what is sent and when, doors, teleports, and frame rates.

use glam::Vec3;
use portalspace_base::{CellId, Position};
use portalspace_game::*;
use portalspace_physics::MotionCommand;
use portalspace_protocol::message::*;

use crate::{
    script::{described, ground, motion, position},
    stage::{REFERENCE, Stage, starting_at},
};

const DUNGEON: Position = Position {
    cell: CellId(0x0125_0100),
    frame: portalspace_base::Frame::at(Vec3::new(10.0, -30.0, 0.005)),
};

#[test]
fn the_world_shows_after_a_second_without_its_surroundings_and_they_follow() {
    let mut stage = Stage::new(REFERENCE);
    stage.connect(crate::peer::login("tester"));
    stage.game.options.view_loaded = ViewLoaded::Nothing;
    stage.until(5.0, |stage| stage.game.session().is_some());
    stage.run(3.0);
    let home = stage.body(stage.player()).position().cell.landblock();
    let has_read_far_ground = |stage: &Stage| {
        let corner = home.neighbour(1, 1).unwrap();
        stage.library.read_ahead::<portalspace_dat::LandblockInfo>(corner)
            != Err(portalspace_dat::Missing::Pending)
    };
    assert_eq!((stage.phase(), has_read_far_ground(&stage)), (Phase::Loading, false));
    stage.game.options.view_loaded = ViewLoaded::Close;
    assert!(stage.until(1.0, |stage| stage.phase() == Phase::World) < 0.1);
}

#[test]
fn a_player_who_arrives_inside_a_lifestone_is_moved_clear_of_it() {
    let (mut stage, spot) = (Stage::entered("d1_use_far"), ground(60.0, 20.0));
    let teleport = Sequence(1);
    stage.game.options.view_loaded = ViewLoaded::Nothing;
    stage.say(ServerMessage::PlayerTeleport { teleport });
    stage.reposition(PositionUpdate { teleport, ..position(stage.player(), spot, 1) });
    stage.stand(("d1_use_far", "Life Stone"), spot, |_| {});
    let apart = |stage: &Stage| stage.place().distance(spot.frame.origin);
    assert!(apart(&stage) < 0.01);
    stage.game.options.view_loaded = ViewLoaded::Surroundings;
    stage.until(2.0, |stage| stage.phase() == Phase::World);
    assert!((0.4..4.0).contains(&apart(&stage)), "{}", apart(&stage));
}

/// The time and place of each position sent, and whether it went as an AutonomousPosition.
fn reports(stage: &Stage) -> Vec<(f64, Position, bool)> {
    let report = |(time, action): (f64, &Action)| match action {
        Action::MoveToState(state) => Some((time, state.position, false)),
        Action::AutonomousPosition { position, .. } => Some((time, *position, true)),
        _ => None,
    };
    stage.actions().filter_map(report).collect()
}

fn last_keys(stage: &Stage) -> RawMotion {
    let keys = |(_, action): (f64, &Action)| match action {
        Action::MoveToState(state) => Some(state.motion.clone()),
        _ => None,
    };
    stage.actions().rev().find_map(keys).unwrap()
}

#[test]
fn nothing_is_sent_while_standing_still() {
    let mut stage = Stage::playing(REFERENCE);
    stage.command(Command::Point(Some([100.0, 100.0].into())));
    [Control::ZoomOut, Control::Walk, Control::Inventory]
        .into_iter()
        .for_each(|key| stage.tap(key));
    stage.run(10.0);
    assert_eq!(stage.sent, []);
}

#[test]
fn move_to_state_is_sent_only_when_the_keys_change() {
    let mut stage = Stage::playing(REFERENCE);
    let run = Some(HoldKey::RUN);
    // A held key repeats.
    for _ in 0..10 {
        stage.command(Command::Press(Control::Forward));
        stage.run(0.1);
    }
    let forward = Some(MotionCommand::WALK_FORWARD.0);
    let running = RawMotion { hold_key: run, forward, ..Default::default() };
    assert_eq!((stage.count("MoveToState"), last_keys(&stage)), (1, running.clone()));

    stage.command(Command::Press(Control::Backward));
    assert_eq!(last_keys(&stage).forward, Some(MotionCommand::WALK_BACKWARDS.0));
    stage.command(Command::Release(Control::Backward));
    assert_eq!(last_keys(&stage), running);
    stage.command(Command::Press(Control::Walk));
    assert_eq!(last_keys(&stage).hold_key, None);
    assert_eq!(stage.count("MoveToState"), 4);

    stage.command(Command::ReleaseAll);
    stage.run(2.0);
    let rest = stage.place();
    stage.run(1.0);
    assert_eq!(
        (stage.count("MoveToState"), last_keys(&stage).forward, stage.place()),
        (5, None, rest)
    );
}

#[test]
fn the_run_is_as_fast_as_the_server_reckons() {
    let mut stage = Stage::entered("d1_use_far");
    stage.command(Command::Press(Control::Forward));
    stage.run(0.5);
    // What ACE sent for this character in the recordings.
    assert!((stage.body(stage.player()).run_rate() - 1.4583).abs() < 1e-3);
}

#[test]
fn a_position_is_sent_each_second_and_sooner_for_a_new_cell_or_slope() {
    // East over the cell border at x = 120, where the slope begins, then up it past x = 144.
    let mut stage = Stage::playing(&starting_at(100.0, 80.0, 90.0));
    stage.command(Command::Press(Control::Autorun));
    stage.until(15.0, |stage| stage.place().x > 150.0);
    let sent = reports(&stage);
    let mut early = Vec::new();
    for [(then, from, _), (now, to, _)] in sent.array_windows() {
        assert!(now - then < 1.05);
        if now - then < 0.99 {
            assert_ne!(from.cell.0, 0);
            early.push(to.frame.origin.x);
        }
    }
    assert!(early.iter().all(|x| (x - 120.0).abs() < 0.6 || (x - 144.0).abs() < 0.6), "{early:?}");
    assert!(early.len() >= 2 && stage.count("MoveToState") == 1, "{early:?}");
}

#[test]
fn a_new_floor_in_the_same_cell_is_reported_at_once() {
    // The slab at (60, 36) is 0.4 m high and 4 m across.
    let mut stage = Stage::playing(&starting_at(60.0, 32.5, 0.0));
    stage.hold(Control::Forward, 0.7);
    let sent = reports(&stage);
    assert!(
        sent.iter().any(|&(_, at, alone)| alone && (at.frame.origin.z - 94.4).abs() < 0.02),
        "{sent:?}"
    );
    assert!(sent.iter().all(|(_, at, _)| at.cell == sent[0].1.cell));
}

#[test]
fn turning_by_the_mouse_is_reported_at_once_but_at_most_five_times_a_second() {
    let mut stage = Stage::playing(REFERENCE);
    stage.command(Command::Face(2.0));
    stage.run(0.1);
    stage.clear();
    stage.command(Command::Face(3.0));
    stage.run(0.5);
    assert!(stage.sent.is_empty(), "a slight turn waits for the next report");
    stage.command(Command::Face(12.0));
    stage.run(0.05);
    assert_eq!(stage.sent_names(), ["AutonomousPosition"]);
    for step in 1..=100 {
        stage.command(Command::Face(12.0 + step as f32 * 3.0));
        stage.run(0.02);
    }
    assert!((9..=11).contains(&stage.sent.len()), "{:?}", stage.sent_names());
    stage.run(3.0);
    assert!((reports(&stage).last().unwrap().1.frame.heading() - 312.0).abs() < 0.01);
}

#[test]
fn a_jump_is_sent_once_and_no_position_from_the_air() {
    let mut stage = Stage::playing(REFERENCE);
    stage.command(Command::Press(Control::Forward));
    stage.command(Command::Press(Control::Jump));
    stage.run(0.5);
    assert!((stage.session().jump_charge().unwrap() - 0.5).abs() < 0.02);
    stage.run(0.4);
    stage.clear();
    stage.command(Command::Release(Control::Jump));
    let [(_, Action::Jump(jump))] = stage.actions().collect::<Vec<_>>()[..] else { panic!() };
    assert!((jump.extent - 0.9).abs() < 0.01 && jump.velocity.z > 2.0 && jump.velocity.y > 4.0);

    stage.run(0.1);
    let aloft = stage.until(3.0, |stage| stage.body(stage.player()).on_ground());
    assert!(aloft > 0.4, "the flight spans the time for a report");
    assert!(reports(&stage).iter().all(|(_, at, _)| at.frame.origin.z < 94.02));
    stage.run(0.3);
    assert!(stage.count("AutonomousPosition") > 0 && stage.count("Jump") == 1);
}

#[test]
fn the_servers_echo_of_our_own_movement_is_ignored() {
    let path = |latency: f64| {
        let mut stage = Stage::playing(REFERENCE);
        stage.latency = latency;
        stage.hold(Control::Backward, 1.5);
        stage.hold(Control::Jump, 0.3);
        stage.run(1.0);
        stage.hold(Control::SidestepRight, 0.2);
        stage.run(3.0);
        assert!(stage.received("UpdatePosition") > 3 && stage.received("UpdateMotion") > 3);
        stage.place()
    };
    assert!(path(0.0).distance(path(0.4)) < 0.15, "{} {}", path(0.0), path(0.4));
}

#[test]
fn the_player_is_moved_only_by_a_new_force_or_teleport_counter() {
    let mut stage = Stage::entered("d1_use_far");
    let (player, start) = (stage.player(), stage.place());
    let state =
        MotionState { forward: Some(MotionCommand::RUN_FORWARD.to_wire()), ..Default::default() };
    let kind = MovementKind::Motion { state, stick_to: None };
    stage.say(motion(player, 1, Movement { autonomous: true, kind, ..Default::default() }));
    stage.reposition(position(player, ground(80.0, 40.0), 1));
    stage.run(1.0);
    assert_eq!(stage.place(), start);
    stage.reposition(PositionUpdate {
        force_position: Sequence(1),
        ..position(player, ground(80.0, 40.0), 2)
    });
    assert!(stage.place().distance(ground(80.0, 40.0).frame.origin) < 0.01);
    assert_eq!(stage.phase(), Phase::World);
}

#[test]
fn a_new_description_of_the_player_does_not_interrupt_a_run() {
    let mut stage = Stage::entered("d1_use_far");
    let mut tester = described("d1_use_far", "Tester");
    tester.physics.state = PhysicsState::from_bits_retain(0x40_0408);
    stage.command(Command::Press(Control::Forward));
    stage.run(1.0);
    stage.say(ServerMessage::UpdateObject(Box::new(tester)));
    stage.run(1.0);
    assert!(stage.place().y > 70.0, "{}", stage.place());
}

#[test]
fn the_same_keys_lead_to_the_same_place_at_5_and_144_frames_a_second() {
    let play = |frame_rate: u64| {
        let mut stage = Stage::playing(REFERENCE);
        stage.frame_rate = frame_rate;
        stage.hold(Control::TurnRight, 1.0);
        stage.hold(Control::Forward, 2.0);
        stage.hold(Control::SidestepLeft, 1.0);
        stage.hold(Control::Jump, 0.6);
        stage.run(2.0);
        let by_keys = (stage.place(), stage.heading());
        stage.command(Command::Activate(stage.find("Grocer")));
        stage.until_heard(10.0, "Have a look.");
        let counts = ["MoveToState", "Jump", "Use"].map(|name| stage.count(name));
        (by_keys, stage.place(), counts)
    };
    assert_eq!(play(5), play(144));
}

#[test]
fn a_run_is_drawn_evenly_between_steps() {
    let mut stage = Stage::playing(REFERENCE);
    stage.frame_rate = 144;
    stage.command(Command::Press(Control::Backward));
    stage.run(1.0);
    let drawn = (0..144).map(|_| {
        stage.run(1.0 / 144.0);
        stage.body(stage.player()).drawn_position().frame.origin.y
    });
    let strides: Vec<f32> = drawn.collect::<Vec<_>>().array_windows().map(|[a, b]| a - b).collect();
    let mean = strides.iter().sum::<f32>() / strides.len() as f32;
    assert!(
        mean > 0.01 && strides.iter().all(|stride| (stride / mean - 1.0).abs() < 0.5),
        "{strides:?}"
    );
}

#[test]
fn a_shut_door_blocks_with_or_without_ignore_collisions() {
    for (name, x, y, state) in
        [("Door", 84.0, 76.5, 0x1_0018), ("Plain Door", 74.0, 72.0, 0x1_0008)]
    {
        let mut stage = Stage::playing(&starting_at(x, y - 3.0, 0.0));
        assert_eq!(stage.session().object(stage.find(name)).unwrap().physics_state(), state);
        stage.hold(Control::Forward, 2.0);
        assert!((y - 1.0..y - 0.5).contains(&stage.place().y), "{name}: {}", stage.place());
    }
}

fn door_pose(stage: &Stage, peer: usize) -> Vec<portalspace_base::Frame> {
    let (scene, door) = (stage.peers[peer].session().scene().unwrap(), stage.find("Door"));
    scene.parts[scene.objects.iter().find(|drawn| drawn.guid == door).unwrap().parts.clone()]
        .to_vec()
}

#[test]
fn a_door_created_open_is_drawn_open_at_once_and_is_passable() {
    let mut stage = Stage::playing(&starting_at(84.0, 74.0, 0.0));
    let shut = door_pose(&stage, 0);
    stage.command(Command::Activate(stage.find("Door")));
    stage.run(2.0);
    let late = stage.connect(crate::peer::login("late"));
    stage.until(3.0, |stage| stage.peers[late].phase() == Phase::World);
    assert!(door_pose(&stage, late) != shut && door_pose(&stage, late) == door_pose(&stage, 0));
    stage.command_as(late, Command::Press(Control::Forward));
    stage.until(2.0, |stage| stage.peers[late].place().y > 79.0);
}

#[test]
fn a_door_opened_while_we_were_away_is_open_on_our_return() {
    let mut stage =
        Stage::playing(&REFERENCE.replacen("closes_after = 10", "closes_after = 60", 1));
    let other = stage.join("other");
    stage.command(Command::Activate(stage.find("Portal")));
    stage.until(6.0, |stage| stage.count("LoginComplete") == 1);
    stage.command_as(other, Command::Activate(stage.find("Door")));
    stage.run(6.0);
    stage.command(Command::Activate(stage.find("Way Out")));
    stage.until(6.0, |stage| stage.count("LoginComplete") == 2);
    assert_eq!(door_pose(&stage, 0), door_pose(&stage, other));
    stage.hold(Control::Forward, 4.5);
    assert!(stage.place().y > 79.0, "{}", stage.place());
}

#[test]
fn a_portal_holds_the_player_until_the_destination_has_loaded() {
    let mut stage = Stage::playing(REFERENCE);
    stage.starved = true;
    stage.command(Command::Activate(stage.find("Portal")));
    stage.until(6.0, |stage| stage.phase() == Phase::Loading);
    stage.run(0.1);
    assert_eq!(stage.selection(), None, "the portal is left behind");
    stage.clear();
    stage.command(Command::Press(Control::Forward));
    stage.tap(Control::Use);
    stage.run(5.0);
    assert_eq!(
        (stage.phase(), stage.sent_names(), stage.toasts()),
        (Phase::Loading, vec![], vec!["Not in world"])
    );

    (stage.starved, stage.game.options.view_loaded) = (false, ViewLoaded::Nothing);
    stage.run(2.0);
    assert_eq!(stage.phase(), Phase::Loading, "the picture is not ready");
    stage.game.options.view_loaded = ViewLoaded::Close;
    stage.run(3.0);
    assert_eq!(
        (stage.phase(), stage.sent_names()),
        (Phase::World, vec!["LoginComplete", "AutonomousPosition"])
    );
    assert!(stage.place().distance(DUNGEON.frame.origin) < 0.01);
    assert!(
        stage.session().object(stage.find("Greeter")).is_some(),
        "what was left behind is kept"
    );
    stage.hold(Control::Forward, 2.0);
    assert_eq!(stage.body(stage.player()).position().cell.0, 0x0125_0101);
}

#[test]
fn two_teleports_in_an_instant_end_at_the_later_with_one_login_complete() {
    let mut stage = Stage::entered("d1_use_far");
    let player = stage.player();
    stage.command(Command::Press(Control::Forward));
    stage.clear();
    for (count, to) in [(1, ground(60.0, 20.0)), (2, DUNGEON)] {
        let teleport = Sequence(count);
        stage.say(ServerMessage::PlayerTeleport { teleport });
        stage.reposition(PositionUpdate { teleport, ..position(player, to, count) });
    }
    stage.run(3.0);
    assert_eq!(
        (stage.phase(), stage.sent_names()),
        (Phase::World, vec!["LoginComplete", "AutonomousPosition"])
    );
    assert!(stage.place().distance(DUNGEON.frame.origin) < 0.01);
}

#[test]
fn a_landblock_border_is_crossed_without_a_pause_and_the_server_follows() {
    let mut stage = Stage::playing(&starting_at(30.0, 4.0, 180.0));
    let other = stage.join("other");
    stage.hold(Control::Forward, 2.0);
    stage.run(2.0);
    let there = stage.body(stage.player()).position();
    assert_eq!((there.cell.landblock().0, stage.phase()), (0xA9B3, Phase::World));
    assert!(there.offset_to(&stage.peers[other].body(stage.player()).position()).length() < 0.1);
}

#[test]
fn crouching_sitting_and_lying_are_sent_as_ace_counts_them_for_rest() {
    let mut stage = Stage::playing(REFERENCE);
    for (control, motion) in
        [(Control::Crouch, 0x12), (Control::Sit, 0x13), (Control::LieDown, 0x14)]
    {
        stage.clear();
        stage.tap(control);
        stage.run(3.0);
        let mut states = stage.actions().filter_map(|(_, action)| match action {
            Action::MoveToState(state) => Some(state.motion.forward),
            _ => None,
        });
        assert_eq!(states.by_ref().last(), Some(Some(0x4100_0000 | motion)));
    }
}

#[test]
fn a_server_that_stops_answering_movement_is_noticed_once() {
    const ADVICE: &str = "stopped following your movement";
    let mut answering = Stage::playing(REFERENCE);
    answering.hold(Control::TurnLeft, 40.0);
    assert!(!answering.heard(ADVICE));

    let mut silent = Stage::entered("d1_use_far");
    let here = silent.session().position(silent.player()).unwrap();
    silent.reposition(crate::script::position(silent.player(), here, 100));
    silent.hold(Control::TurnLeft, 15.0);
    assert!(!silent.heard(ADVICE));
    silent.hold(Control::TurnLeft, 15.0);
    assert!(silent.heard(ADVICE));
    silent.clear();
    silent.hold(Control::TurnLeft, 30.0);
    assert!(!silent.heard(ADVICE));
}
