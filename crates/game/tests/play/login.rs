//! From connecting to standing in the world, the ways in which that fails, and leaving again.

use portalspace_game::*;

use crate::{
    peer::login,
    stage::{Host, REFERENCE, Stage},
};

fn at_the_list(stage: &mut Stage, account: &str) -> usize {
    let peer = stage.connect(Login { quick_start: false, ..login(account) });
    stage.until(2.0, |stage| stage.peers[peer].phase() == Phase::Characters);
    peer
}

fn create(stage: &mut Stage, peer: usize, name: &str) {
    stage.command_as(peer, Command::CreateCharacter { name: name.into(), sex: Sex::Female });
    stage.run(0.5);
}

fn phases(stage: &Stage) -> Vec<Phase> {
    let phase = |event: &Event| if let Event::Phase(phase) = event { Some(*phase) } else { None };
    stage.events.iter().filter_map(phase).collect()
}

#[test]
fn a_player_makes_a_character_and_enters() {
    let mut stage = Stage::new(REFERENCE);
    at_the_list(&mut stage, "Tester");
    assert_eq!((stage.game.server_name(), stage.game.characters()), ("Reference", &[][..]));
    create(&mut stage, 0, "ann lee");
    let [made] = stage.game.characters() else { panic!("{:?}", stage.game.refusal()) };
    let character = made.guid;
    stage.command(Command::Enter(character));
    stage.until(5.0, |stage| stage.phase() == Phase::World);
    stage.run(0.5);

    assert_eq!(phases(&stage), [Phase::Characters, Phase::Loading, Phase::World]);
    let expected = [
        "DDD_InterrogationResponse",
        "CharacterCreate",
        "CharacterEnterWorldRequest",
        "CharacterEnterWorld",
        "LoginComplete",
        "AutonomousPosition",
        "HouseQuery",
    ];
    assert_eq!(stage.sent_names(), expected);
    assert_eq!((stage.player(), stage.find("Ann lee")), (character, character));
    assert!(stage.place().distance([84.0, 60.0, 94.0].into()) < 0.01);
    assert!(stage.heard("Welcome to the reference world."));
    assert!(stage.events.iter().any(|event| matches!(event, Event::Will(_))));
    assert!(
        stage.session().gauges().iter().all(|gauge| gauge.max > 0 && gauge.current == gauge.max)
    );
    let drawn = &stage.session().scene().unwrap().objects;
    assert!(
        [character, stage.find("Door")].iter().all(|&guid| drawn.iter().any(|it| it.guid == guid))
    );
}

#[test]
fn a_quick_start_makes_a_character_once_and_never_shows_the_list() {
    let mut stage = Stage::new(REFERENCE);
    stage.connect(login("guest"));
    stage.until(5.0, |stage| stage.phase() == Phase::World);
    assert_eq!(phases(&stage), [Phase::Loading, Phase::World]);
    let character = stage.player();
    stage.command(Command::Disconnect);
    assert_eq!(stage.ending(), "You have disconnected.");
    stage.run(8.0);

    let again = stage.join("guest");
    assert_eq!(
        (stage.peers[again].player(), stage.peers[again].game.characters().len()),
        (character, 1)
    );
}

#[test]
fn a_quick_start_whose_name_is_taken_thinks_of_another() {
    let mut stage = Stage::playing(REFERENCE);
    let twin = stage.connect(Login { account: "twin".into(), ..login("tester") });
    stage.settle(twin);
    assert_ne!(stage.peers[twin].game.characters()[0].name, stage.game.characters()[0].name);
}

#[test]
fn a_refused_name_is_explained_and_another_can_be_tried() {
    let mut stage = Stage::new(REFERENCE);
    let (first, second) = (at_the_list(&mut stage, "one"), at_the_list(&mut stage, "two"));
    create(&mut stage, first, "Ann");
    for (name, cause) in [("Ann", "is taken"), ("badname", "not allowed"), ("R2", "not '2'")] {
        create(&mut stage, second, name);
        let refusal = stage.peers[second].game.refusal().unwrap_or_default();
        assert!(refusal.contains(cause), "{name}: {refusal}");
        assert_eq!(stage.peers[second].phase(), Phase::Characters);
    }
    create(&mut stage, second, "Bea");
    let peer = &stage.peers[second];
    assert_eq!((peer.game.refusal(), peer.game.characters().len()), (None, 1));
    assert_eq!(peer.count("CharacterCreate"), 3);
}

#[test]
fn a_wrong_password_is_named() {
    let mut stage = Stage::playing(REFERENCE);
    let other = stage.connect(Login { password: "guess".into(), ..login("tester") });
    stage.run(1.0);
    assert_eq!(stage.peers[other].ending(), "That is not the password of this account.");
    assert_eq!(stage.phase(), Phase::World);
}

#[test]
fn a_second_login_to_an_account_ends_both() {
    let mut stage = Stage::playing(REFERENCE);
    stage.connect(login("tester"));
    stage.run(1.0);
    for (peer, words) in stage.peers.iter().zip(["logged in somewhere else", "already logged in"]) {
        assert!(peer.ending().contains(words), "{}", peer.ending());
        assert!(peer.game.session().is_none());
    }
}

fn outlook(stage: &Stage, peer: usize) -> Outlook {
    stage.peers[peer].game.ending().unwrap().outlook()
}

fn resume(stage: &mut Stage, bookmark: Bookmark) -> usize {
    let peer = stage.connect(Login { quick_start: false, ..login("tester") });
    stage.peers[peer].game.resume(bookmark);
    peer
}

#[test]
fn a_bookmark_leads_back_to_its_character_and_panels_and_repeats_no_request() {
    let mut stage = Stage::new(REFERENCE);
    at_the_list(&mut stage, "tester");
    create(&mut stage, 0, "Ann");
    create(&mut stage, 0, "Bea");
    assert!(stage.game.bookmark().is_none());
    let bea = stage.game.characters().iter().find(|it| it.name == "Bea").unwrap().guid;
    stage.command(Command::Enter(bea));
    stage.settle(0);
    stage.tap(Control::Map);
    stage.tap(Control::Inventory);
    stage.command(Command::Select(Some(stage.find("Door"))));
    stage.tap(Control::Examine);
    stage.tap(Control::Use);
    let bookmark = stage.game.bookmark().unwrap();

    // No will was sent, so the first attempt only ends the session that was left behind.
    let first = resume(&mut stage, bookmark);
    stage.until(1.0, |stage| stage.peers.iter().all(|peer| peer.phase() == Phase::Ended));
    assert_eq!([0, first].map(|it| outlook(&stage, it)), [Outlook::Final, Outlook::AlreadyOnline]);
    let bookmark = stage.peers[first].game.bookmark().unwrap();
    let second = resume(&mut stage, bookmark);
    stage.until(2.0, |stage| stage.peers[second].game.awaits_log_off());
    stage.until(10.0, |stage| stage.peers[second].phase() == Phase::World);
    stage.run(5.0);

    let peer = &stage.peers[second];
    assert_eq!(
        (peer.player(), peer.session().panels()),
        (bea, &[Panel::Map, Panel::Inventory][..])
    );
    assert!(!peer.events.iter().any(|it| matches!(it, Event::Phase(Phase::Characters))));
    assert_eq!((peer.count("Use"), peer.count("CharacterCreate")), (0, 0));
}

#[test]
fn a_character_that_is_logging_off_or_has_gone_is_not_gone_back_to() {
    let mut stage = Stage::playing(REFERENCE);
    let bookmark = stage.game.bookmark().unwrap();
    stage.command(Command::LogOff);
    assert!(stage.game.bookmark().is_none());

    let mut restarted = Stage::new(REFERENCE);
    resume(&mut restarted, bookmark);
    restarted.until(2.0, |stage| stage.phase() == Phase::Characters);
    assert!(restarted.game.bookmark().is_none());
}

#[test]
fn only_a_failure_of_the_network_or_the_server_is_passing() {
    let mut stage = Stage::playing(REFERENCE);
    stage.tap(Control::Map);
    (stage.host, stage.frame_rate) = (Host::Silent, 5);
    stage.until(31.0, |stage| stage.phase() == Phase::Ended);
    assert_eq!(outlook(&stage, 0), Outlook::Passing);
    assert!(stage.game.bookmark().is_some());
    let banned = Ending::Banned { seconds: 60, reason: String::new() };
    for ending in [Ending::Booted(String::new()), banned, Ending::WrongPassword, Ending::TakenOver]
    {
        assert_eq!(ending.outlook(), Outlook::Final, "{ending}");
    }
}

#[test]
fn a_silent_server_is_named_before_and_after_entering() {
    let mut stage = Stage::on(Host::Silent);
    stage.connect(login("tester"));
    stage.until(16.0, |stage| stage.phase() == Phase::Ended);
    assert_eq!(
        stage.ending(),
        "The server did not answer; it may be down, or its address may be wrong."
    );

    let mut stage = Stage::playing(REFERENCE);
    (stage.host, stage.frame_rate) = (Host::Silent, 5);
    stage.until(31.0, |stage| stage.phase() == Phase::Ended);
    assert_eq!(stage.ending(), "Nothing has come from the server for 30 seconds.");
}

#[test]
fn data_files_of_another_version_are_named_with_both_versions() {
    for portal in [2071, 2073] {
        let mut stage = Stage::new(REFERENCE);
        let usual = login("tester");
        stage.connect(Login { data: DataIterations { portal, ..usual.data }, ..usual });
        stage.until(2.0, |stage| stage.phase() == Phase::Ended);
        assert!(matches!(stage.game.ending(), Some(Ending::DataMismatch { .. })));
        let named =
            format!("client_portal.dat is at version {portal}; most servers have the last, 2072");
        assert!(!stage.ending().contains("client_cell_1.dat"));
        assert!(stage.ending().contains(&named), "{}", stage.ending());
        assert_eq!(stage.count("CharacterCreate"), 0);
    }
}

#[test]
fn a_player_without_the_language_file_is_let_in() {
    let mut stage = Stage::new(REFERENCE);
    let usual = login("tester");
    stage.connect(Login { data: DataIterations { language: 0, ..usual.data }, ..usual });
    stage.until(10.0, |stage| stage.phase() == Phase::World);
}

#[test]
fn logging_off_leads_to_the_list_and_back_to_the_same_place() {
    let mut stage = Stage::playing(REFERENCE);
    let character = stage.player();
    stage.hold(Control::Forward, 1.0);
    stage.run(1.5);
    let left_at = stage.place();
    stage.command(Command::LogOff);
    stage.until(8.0, |stage| stage.phase() == Phase::Characters);
    assert!(stage.game.session().is_none());
    assert_eq!(phases(&stage), [Phase::Characters]);

    stage.command(Command::Enter(character));
    stage.settle(0);
    assert!(stage.place().distance(left_at) < 0.01);
    stage.hold(Control::Backward, 1.0);
    assert!(stage.place().y < left_at.y - 1.0);
}

#[test]
fn two_players_see_each_other_move_jump_speak_and_leave() {
    let mut stage = Stage::playing(REFERENCE);
    let other = stage.join("other");
    let (mover, name) = (stage.player(), stage.game.characters()[0].name.clone());
    let seen = |stage: &Stage| stage.peers[other].place_of(mover);
    assert_eq!(stage.session().object(stage.peers[other].player()).unwrap().class(), Class::Player);

    stage.command(Command::Press(Control::Forward));
    // Between positions, which come once a second, the body runs by its own animation.
    for _ in 0..15 {
        stage.run(0.1);
        assert!(seen(&stage).distance(stage.place()) < 0.5, "{} {}", seen(&stage), stage.place());
    }
    stage.command(Command::Release(Control::Forward));
    stage.hold(Control::SidestepLeft, 0.5);
    stage.hold(Control::TurnRight, 0.5);
    stage.run(2.0);
    assert!(stage.place().y > 66.0 && seen(&stage).distance(stage.place()) < 0.1);
    assert!(
        (stage.peers[other].body(mover).position().frame.heading() - stage.heading()).abs() < 1.0
    );

    stage.hold(Control::Jump, 1.0);
    stage.until(0.5, |stage| seen(stage).z > 94.3);
    stage.until(2.0, |stage| seen(stage).z < 94.05);

    stage.command(Command::Say("Olá <b>".into()));
    stage.run(0.2);
    assert_eq!(stage.chat(), ["You say, \"Olá <b>\""]);
    assert_eq!(stage.peers[other].chat(), [format!("{name} says, \"Olá <b>\"")]);

    let hearer = stage.peers[other].game.characters()[0].name.clone();
    stage.command(Command::Say(format!("/t {hearer}, psst")));
    stage.run(0.2);
    stage.command_as(other, Command::Say("/r what".into()));
    stage.until_heard(1.0, &format!("{hearer} tells you, \"what\""));

    stage.command_as(other, Command::Select(Some(mover)));
    stage.command(Command::Disconnect);
    stage.until(8.0, |stage| stage.peers[other].session().object(mover).is_none());
    assert_eq!(stage.peers[other].selection(), None);
}
