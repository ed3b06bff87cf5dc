//! Clicks and keys that select, and what is said and sent for each.

use glam::Vec2;
use portalspace_base::{Guid, scene::Emphasis};
use portalspace_game::*;

use crate::{
    peer::login,
    stage::{REFERENCE, Stage, starting_at},
};

const SKY: Vec2 = Vec2::new(100.0, 20.0);
const GROUND: Vec2 = Vec2::new(100.0, 700.0);

fn selections(stage: &Stage) -> Vec<Option<Guid>> {
    let change = |event: &Event| if let Event::Selection(to) = event { Some(*to) } else { None };
    stage.events.iter().filter_map(change).collect()
}

fn emphasis(stage: &Stage, guid: Guid) -> Emphasis {
    stage
        .session()
        .scene()
        .unwrap()
        .objects
        .iter()
        .find(|drawn| drawn.guid == guid)
        .unwrap()
        .emphasis
}

#[test]
fn a_click_selects_and_one_on_ground_or_sky_changes_nothing() {
    let mut stage = Stage::playing(REFERENCE);
    let door = stage.find("Door");
    stage.click(door);
    stage.click_at(SKY, Control::Select);
    stage.click_at(GROUND, Control::Select);
    stage.tap(Control::SelectAndUse);
    stage.run(0.1);
    assert_eq!(stage.toasts(), ["Selected: Door", "Nothing to select", "Nothing to select"]);
    assert_eq!((selections(&stage), stage.sent_names()), (vec![Some(door)], vec!["QueryItemMana"]));
    assert_eq!(emphasis(&stage, door), Emphasis::Selected);
}

#[test]
fn clicks_work_in_every_camera_and_view_size_and_never_take_the_player() {
    let mut stage = Stage::playing(REFERENCE);
    let door = stage.find("Door");
    for (camera, viewport) in [
        (Control::ZoomOut, [400.0, 900.0]),
        (Control::FirstPerson, [3840.0, 2160.0]),
        (Control::FreeCamera, [780.0, 437.0]),
    ] {
        stage.game.options.viewport = viewport.into();
        stage.tap(camera);
        stage.command(Command::Select(None));
        stage.run(1.0);
        stage.click(door);
        assert_eq!(stage.selection(), Some(door), "{camera:?}");
        assert_eq!(stage.session().click_points(stage.player()).count(), 0);
    }
}

#[test]
fn a_drag_turns_the_view_and_selects_nothing() {
    let mut stage = Stage::playing(REFERENCE);
    stage.command(Command::Point(Some(stage.pixel_of(stage.find("Door")))));
    for (button, heading) in [(Control::Select, 0.0), (Control::Menu, 44.0)] {
        stage.command(Command::Press(button));
        stage.command(Command::Drag(Vec2::new(100.0, 0.0)));
        stage.command(Command::Release(button));
        assert!((stage.heading() - heading).abs() < 0.1, "{button:?}: {}", stage.heading());
    }
    assert!(
        stage.selection().is_none()
            && stage.toasts().is_empty()
            && stage.session().menu().is_none()
    );
}

#[test]
fn r_f_and_e_with_nothing_selected_say_so_and_send_nothing() {
    let mut stage = Stage::playing(REFERENCE);
    [Control::Use, Control::PickUp, Control::Examine].into_iter().for_each(|key| stage.tap(key));
    assert_eq!((stage.toasts(), stage.sent_names()), (vec!["Nothing selected"; 3], vec![]));
}

#[test]
fn outside_the_world_they_say_so_and_send_nothing() {
    let mut stage = Stage::new(REFERENCE);
    stage.connect(Login { quick_start: false, ..login("tester") });
    stage.run(1.0);
    stage.clear();
    let keys = [
        Control::Select,
        Control::SelectAndUse,
        Control::Use,
        Control::PickUp,
        Control::Examine,
        Control::NextMonster,
    ];
    keys.into_iter().for_each(|key| stage.tap(key));
    stage.command(Command::Recall);
    assert_eq!((stage.toasts(), stage.sent_names()), (vec!["Not in world"; 7], vec![]));
}

#[test]
fn e_examines_and_f_refuses_what_cannot_be_carried() {
    let mut stage = Stage::playing(&starting_at(84.0, 60.0, 280.0));
    stage.click(stage.find("Apple"));
    stage.tap(Control::Examine);
    stage.run(0.2);
    let shown = stage.session().examination().unwrap();
    assert!(shown.name == "Apple" && shown.facts.contains(&("Value", "7".into())), "{shown:?}");
    stage.click(stage.find("Chest"));
    stage.tap(Control::PickUp);
    assert_eq!(stage.toasts().last(), Some(&"Chest cannot be picked up"));
    assert_eq!(stage.sent_names(), ["QueryItemMana", "IdentifyObject", "QueryItemMana"]);
}

#[test]
fn q_takes_the_closest_monster_and_then_the_next() {
    let mut stage = Stage::playing(&starting_at(85.0, 40.0, 180.0));
    let mut xs = Vec::new();
    for _ in 0..4 {
        stage.tap(Control::NextMonster);
        xs.push(stage.place_of(stage.selection().unwrap()).x);
    }
    assert_eq!(xs, [84.0, 88.0, 80.0, 84.0]);
    stage.run(0.1);
    assert_eq!(stage.session().selection().unwrap().health(), Some(1.0));
}

#[test]
fn a_right_click_opens_a_menu_of_what_the_object_allows() {
    let mut stage = Stage::playing(&starting_at(84.0, 60.0, 280.0));
    let (apple, pixel) = (stage.find("Apple"), stage.pixel_of(stage.find("Apple")));
    stage.click_at(pixel, Control::Menu);
    assert_eq!((stage.session().menu(), stage.selection()), (Some((apple, pixel)), Some(apple)));
    for (name, verbs) in [
        ("Apple", &[Verb::PickUp, Verb::Examine][..]),
        ("Door", &[Verb::Use, Verb::Examine]),
        ("Greeter", &[Verb::Use, Verb::Examine]),
        ("Prowler", &[Verb::Attack, Verb::Examine]),
        ("Sword", &[Verb::Wield, Verb::Examine, Verb::Drop]),
        ("Brass Key", &[Verb::UseOn, Verb::Examine, Verb::Drop]),
    ] {
        assert_eq!(stage.session().verbs(stage.find(name)).collect::<Vec<_>>(), verbs, "{name}");
    }
    stage.command(Command::Do(Verb::PickUp, apple));
    assert_eq!(
        (stage.session().menu(), stage.sent_names()),
        (None, vec!["QueryItemMana", "PutItemInContainer"])
    );
}

#[test]
fn hovering_highlights_and_names() {
    let mut stage = Stage::playing(REFERENCE);
    let door = stage.find("Door");
    stage.command(Command::Point(Some(stage.pixel_of(door))));
    stage.run(0.05);
    let hover = stage.session().hover().unwrap();
    assert_eq!(
        (hover.name, hover.class, emphasis(&stage, door)),
        ("Door", Class::Door, Emphasis::Hovered)
    );
    stage.command(Command::Point(Some(SKY)));
    stage.run(0.05);
    assert!(stage.session().hover().is_none() && emphasis(&stage, door) == Emphasis::None);
}

#[test]
fn escape_cancels_then_closes_then_deselects() {
    let mut stage = Stage::playing(REFERENCE);
    stage.tap(Control::Inventory);
    stage.double_click(stage.find("Door"));
    stage.run(0.5);
    let state = |stage: &Stage| {
        let walking = stage.body(stage.player()).is_moving_to();
        [walking, stage.session().is_open(Panel::Inventory), stage.selection().is_some()]
    };
    assert_eq!(state(&stage), [true, true, true]);
    for expected in [[false, true, true], [false, false, true], [false, false, false]] {
        stage.tap(Control::Cancel);
        assert_eq!(state(&stage), expected);
    }
    stage.run(1.0);
    assert_eq!(
        (stage.count("MoveToState"), stage.received("UseDone"), stage.received("SetState")),
        (1, 1, 0)
    );
    assert_eq!(selections(&stage).last(), Some(&None));
}

#[test]
fn walls_and_a_shut_door_hide_a_creature_indoors() {
    let indoors = REFERENCE.replace("0xA9B4001B, at = [96, 60]", "0xA9B40101, at = [84, 80, 94]");
    let mut stage = Stage::playing(&indoors.replacen("at = [84, 60]", "at = [84.5, 70]", 1));
    let (door, greeter) = (stage.find("Door"), stage.find("Greeter"));
    let taken = |stage: &Stage, guid: Guid| {
        let pixels =
            (0..64).flat_map(|x| (0..36).map(move |y| Vec2::new(x as f32, y as f32) * 20.0));
        pixels.filter(|&pixel| stage.session().pick(pixel) == Some(guid)).count()
    };
    assert!(taken(&stage, door) > 10);
    assert_eq!(taken(&stage, greeter), 0);

    stage.double_click(door);
    stage.run(4.0);
    stage.click(greeter);
    assert_eq!(stage.selection(), Some(greeter));
    stage.hold(Control::SidestepRight, 1.5);
    stage.face(320.0);
    assert_eq!(taken(&stage, greeter), 0, "the front wall is in the way");
}

#[test]
fn every_trace_line_starts_with_its_guid() {
    let mut stage = Stage::playing(REFERENCE);
    stage.game.options.traces =
        vec![Trace::Motion, Trace::Position, Trace::State, Trace::Interaction];
    let ids = [stage.player(), stage.find("Door")];
    stage.double_click(ids[1]);
    stage.run(5.0);
    let lines: Vec<_> = stage
        .events
        .iter()
        .filter_map(|e| if let Event::Trace(line) = e { Some(line) } else { None })
        .collect();
    assert!(
        lines.len() > 6
            && lines.iter().all(|line| ids.iter().any(|id| line.starts_with(&id.to_string()))),
        "{lines:#?}"
    );
}
