//! Using things from near and far, counting what is sent. Each runs without and with latency.

mod dealing;
pub(crate) mod inventory;
mod many;

use portalspace_game::*;
use portalspace_protocol::message::Action;

use crate::stage::{REFERENCE, Stage, starting_at};

const GREETING: &str = "Greeter tells you, \"I am the Greeter.\"";
const ETHEREAL: u32 = 0x4;

/// At once, with 150 ms each way, and at five frames a second.
fn on_each_link(world: &str, scenario: impl Fn(&mut Stage)) {
    for (latency, frame_rate) in [(0.0, 60), (0.15, 60), (0.15, 5)] {
        println!("{latency} s each way, {frame_rate} frames a second");
        let mut stage = Stage::playing(world);
        (stage.latency, stage.frame_rate) = (latency, frame_rate);
        scenario(&mut stage);
    }
}

fn is_open(stage: &Stage) -> bool {
    stage.session().object(stage.find("Door")).unwrap().physics_state() & ETHEREAL != 0
}

#[test]
fn a_double_click_on_a_far_npc_walks_there_with_one_use_and_no_move_to_state() {
    on_each_link(&starting_at(84.0, 60.0, 80.0), |stage| {
        let greeter = stage.find("Greeter");
        stage.double_click(greeter);
        assert_eq!(stage.count("Use"), 1, "it is sent at the click");
        stage.until(4.0, |stage| stage.session().status() == Some("Using Greeter"));
        let arrived = stage.now();
        stage.until_heard(3.0, GREETING);
        stage.run(3.0);

        assert_eq!((stage.count("Use"), stage.count("MoveToState")), (1, 0));
        assert_eq!(stage.statuses(), ["Approaching Greeter", "Using Greeter"]);
        assert_eq!((stage.session().status(), stage.selection()), (None, Some(greeter)));
        let gap = stage.body(stage.player()).edge_distance(stage.body(greeter));
        assert!((2.6..=3.0).contains(&gap), "stopped {gap} m short");
        let reports = stage.actions().filter(|(_, action)| action.name() == "AutonomousPosition");
        let times: Vec<f64> = reports.map(|(time, _)| time).collect();
        assert!(
            times.len() >= 2 && times.iter().any(|time| (arrived - time).abs() < 0.02),
            "{times:?}"
        );
    });
}

#[test]
fn f_on_a_far_item_picks_it_up_once() {
    on_each_link(&starting_at(84.0, 60.0, 280.0), |stage| {
        let apple = stage.find("Apple");
        stage.click(apple);
        stage.tap(Control::PickUp);
        stage.until(6.0, |stage| stage.carries(apple));
        stage.run(2.0);
        assert_eq!((stage.count("PutItemInContainer"), stage.count("MoveToState")), (1, 0));
        assert_eq!(stage.statuses(), ["Approaching Apple", "Picking up the Apple"]);
        assert!(stage.session().body(apple).is_none());

        stage.command(Command::Do(Verb::Drop, apple));
        stage.until(4.0, |stage| stage.session().body(apple).is_some());
        assert!(!stage.carries(apple) && stage.place_of(apple).distance(stage.place()) < 2.0);
    });
}

#[test]
fn r_within_reach_and_facing_away_turns_round_and_then_sends_one_use() {
    on_each_link(&starting_at(93.2, 60.0, 270.0), |stage| {
        let greeter = stage.find("Greeter");
        let from = stage.place();
        stage.command(Command::Select(Some(greeter)));
        stage.clear();
        stage.tap(Control::Use);
        assert_eq!(stage.count("Use"), 0);
        stage.until(3.0, |stage| stage.count("Use") > 0);
        assert!(stage.off_facing(stage.player(), greeter) < 1.0);
        let last_two: Vec<_> = stage.actions().rev().take(2).map(|(_, action)| action).collect();
        let [Action::Use { .. }, Action::AutonomousPosition { position, .. }] = last_two[..] else {
            panic!("{last_two:?}");
        };
        assert!((position.frame.heading() - 90.0).abs() < 1.0);

        stage.until_heard(5.0, GREETING);
        assert_eq!((stage.count("Use"), stage.count("MoveToState")), (1, 0));
        assert!(stage.place().distance(from) < 0.01);
    });
}

#[test]
fn the_door_opens_once_from_afar_lets_the_player_through_and_closes_after_30_seconds() {
    on_each_link(&REFERENCE.replacen("closes_after = 10", "closes_after = 30", 1), |stage| {
        stage.double_click(stage.find("Door"));
        stage.until(5.0, is_open);
        let opened = stage.now();
        assert_eq!((stage.count("Use"), stage.count("MoveToState")), (1, 0));
        stage.hold(Control::Forward, 1.5);
        assert_eq!(stage.body(stage.player()).position().cell.0, 0xA9B4_0101);

        stage.until(32.0, |stage| !is_open(stage));
        assert!((30.0..31.5).contains(&(stage.now() - opened)));
        assert_eq!((stage.count("Use"), stage.received("SetState")), (1, 2));
        stage.hold(Control::Backward, 4.0);
        assert!((76.9..77.5).contains(&stage.place().y), "{}", stage.place());
    });
}

#[test]
fn w_during_the_walk_ends_it_and_the_action_never_fires() {
    on_each_link(&starting_at(84.0, 60.0, 90.0), |stage| {
        stage.double_click(stage.find("Greeter"));
        stage.run(0.8);
        assert!(stage.body(stage.player()).is_moving_to());
        stage.command(Command::Press(Control::Forward));
        assert!(!stage.body(stage.player()).is_moving_to());
        assert_eq!((stage.count("MoveToState"), stage.session().status()), (1, None));
        // On into its reach, where a Use that had survived would fire.
        stage.until(3.0, |stage| stage.place().x > 93.0);
        stage.command(Command::Release(Control::Forward));
        stage.run(17.0);
        assert_eq!((stage.count("Use"), stage.count("MoveToState")), (1, 2));
        assert_eq!((stage.received("UseDone"), stage.received("Tell")), (1, 0));
    });
}

#[test]
fn a_second_npc_during_the_walk_is_the_only_one_to_answer() {
    on_each_link(&starting_at(80.0, 60.0, 100.0), |stage| {
        stage.double_click(stage.find("Greeter"));
        stage.run(0.7);
        stage.double_click(stage.find("Warden"));
        // The first Use's UseDone comes after the second's order to walk, and must not end it.
        stage.until(1.0, |stage| stage.received("UseDone") == 1);
        assert!(stage.body(stage.player()).is_moving_to());
        assert_eq!(stage.session().status(), Some("Approaching Warden"));
        stage.run(17.0);
        assert_eq!(stage.chat(), ["Warden tells you, \"I am the Warden.\""]);
        assert_eq!((stage.count("Use"), stage.count("MoveToState")), (2, 0));
        assert_eq!(stage.statuses(), ["Approaching Greeter", "Approaching Warden", "Using Warden"]);
    });
}

#[test]
fn an_order_to_walk_that_crosses_with_its_cancellation_is_not_obeyed() {
    for key in [Control::Cancel, Control::TurnLeft] {
        let mut stage = Stage::playing(&starting_at(84.0, 60.0, 90.0));
        stage.latency = 0.15;
        stage.double_click(stage.find("Greeter"));
        stage.hold(key, 0.05);
        stage.run(3.0);
        assert!(stage.place().x < 84.2, "{key:?}: {}", stage.place());
        stage.double_click(stage.find("Greeter"));
        stage.until_heard(6.0, GREETING);
    }
}

#[test]
fn a_use_while_running_stops_the_keys_first_and_letting_go_does_not_cancel_it() {
    on_each_link(&starting_at(80.0, 60.0, 90.0), |stage| {
        stage.command(Command::Press(Control::Forward));
        stage.run(0.3);
        stage.double_click(stage.find("Greeter"));
        stage.run(0.5);
        stage.command(Command::Release(Control::Forward));
        stage.tap(Control::Walk);
        stage.command(Command::ReleaseAll);
        stage.until_heard(6.0, GREETING);
        assert!(
            stage
                .sent_names()
                .iter()
                .skip_while(|&&name| name != "Use")
                .all(|&name| name != "MoveToState")
        );
    });
}

#[test]
fn a_blocked_way_is_said_and_so_is_the_servers_giving_up() {
    // The wall at (108, 60) runs east and west.
    let world = starting_at(108.0, 54.0, 0.0).replace("at = [96, 60]", "at = [108, 68]");
    on_each_link(&world, |stage| {
        stage.command(Command::Activate(stage.find("Greeter")));
        let waited = stage.until(17.0, |stage| stage.received("UseDone") == 1);
        assert!(waited > 15.0 - 1e-9, "{waited}");
        let expected = [
            "Approaching Greeter",
            "The way to Greeter is blocked",
            "Could not reach Greeter: the server gave up",
        ];
        assert_eq!(stage.statuses(), expected);
        assert!(!stage.body(stage.player()).is_moving_to());
        assert_eq!(
            (stage.count("Use"), stage.count("MoveToState"), stage.received("Tell")),
            (1, 0, 0)
        );
    });
}

#[test]
fn an_item_that_another_player_takes_first_ends_the_walk() {
    let mut stage = Stage::playing(REFERENCE);
    let (other, apple) = (stage.join("other"), stage.find("Apple"));
    stage.command_as(other, Command::Activate(apple));
    stage.run(1.6);
    stage.command(Command::Activate(apple));
    stage.run(4.0);
    assert!(stage.peers[other].carries(apple) && !stage.carries(apple));
    assert_eq!(stage.statuses(), ["Approaching Apple", "Apple is gone"]);
    assert!(stage.selection().is_none() && !stage.body(stage.player()).is_moving_to());
}

#[test]
fn a_key_is_chosen_then_clicked_on_a_strongbox_which_can_then_be_emptied() {
    on_each_link(&starting_at(66.0, 60.0, 10.0), |stage| {
        let (key, strongbox) = (stage.find("Brass Key"), stage.find("Strongbox"));
        stage.command(Command::Activate(key));
        assert!(stage.session().is_targeting() && stage.sent_names() == ["QueryItemMana"]);
        stage.click(strongbox);
        stage.until_heard(6.0, "The Strongbox has been unlocked.");
        let expected = [
            "Use the Brass Key on what?",
            "Approaching Strongbox",
            "Using the Brass Key on the Strongbox",
        ];
        assert_eq!(stage.statuses(), expected);
        assert_eq!((stage.count("UseWithTarget"), stage.count("MoveToState")), (1, 0));

        stage.command(Command::Activate(strongbox));
        stage.until(3.0, |stage| {
            stage.session().container().is_some_and(|(_, items)| items.count() == 1)
        });
        let bow = stage.find("Bow");
        stage.command(Command::Activate(bow));
        stage.until(3.0, |stage| stage.carries(bow));
        stage.tap(Control::Cancel);
        assert!(!stage.session().is_open(Panel::Container));
        assert_eq!(stage.count("NoLongerViewingContents"), 1);
    });
}

#[test]
fn what_another_player_took_from_a_chest_is_no_longer_listed() {
    let mut stage = Stage::playing(&starting_at(72.0, 62.0, 0.0));
    let (other, chest) = (stage.join("other"), stage.find("Chest"));
    let open = |stage: &mut Stage, peer: usize| {
        stage.command_as(peer, Command::Activate(chest));
        stage.run(3.0);
        let (_, items) = stage.peers[peer].session().container().unwrap();
        items.map(Object::guid).collect::<Vec<_>>()
    };
    let before = open(&mut stage, 0);
    stage.command(Command::Close(Panel::Container));
    assert_eq!(open(&mut stage, other), before);
    stage.command_as(other, Command::Activate(before[0]));
    stage.run(3.0);
    stage.command_as(other, Command::Close(Panel::Container));
    assert_eq!(open(&mut stage, 0), before[1..]);
}

#[test]
fn the_servers_refusals_are_in_the_log_in_words() {
    let mut stage = Stage::playing(&starting_at(66.0, 66.0, 0.0));
    stage.command(Command::Activate(stage.find("Strongbox")));
    stage.until_heard(3.0, "The Strongbox is locked");
    stage.run(0.5);
    stage.clear();
    stage.command(Command::Activate(stage.find("Brass Key")));
    stage.command(Command::Select(Some(stage.find("Chest"))));
    stage.until(8.0, |stage| stage.received("UseDone") == 1);
    let [Event::Chat(line)] =
        stage.events.iter().filter(|e| matches!(e, Event::Chat(_))).collect::<Vec<_>>()[..]
    else {
        panic!("{:?}", stage.chat());
    };
    assert!(line.kind == ChatKind::Error && line.text.contains("lock"), "{line:?}");
}

#[test]
fn recall_returns_to_the_lifestone_that_was_used() {
    on_each_link(&starting_at(76.0, 54.0, 270.0), |stage| {
        stage.double_click(stage.find("Life Stone"));
        stage.until_heard(12.0, "You will return here");
        let home = stage.place();
        stage.hold(Control::SidestepRight, 2.0);
        assert!(stage.place().distance(home) > 3.0);
        stage.command(Command::Recall);
        stage.until(20.0, |stage| stage.count("LoginComplete") == 1);
        assert!(stage.place().distance(home) < 0.01);
        assert_eq!(stage.count("TeleToLifestone"), 1);
    });
}

#[test]
fn food_in_the_pack_is_eaten_on_the_run() {
    let mut stage = Stage::playing(REFERENCE);
    let bread = stage.find("Bread");
    stage.command(Command::Press(Control::Forward));
    stage.command(Command::Activate(bread));
    stage.until(4.0, |stage| stage.session().object(bread).is_none());
    stage.run(1.0);
    assert_eq!((stage.count("Use"), stage.selection()), (1, None));
    assert!(stage.place().y > 62.0);
}
