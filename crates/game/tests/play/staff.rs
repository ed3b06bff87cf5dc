//! What a server's staff can do, and what they can set over everybody else.

use glam::Vec3;
use portalspace_base::{CellId, RecordId};
use portalspace_dat::{Sound, SoundChoice, SoundTable};
use portalspace_game::*;
use portalspace_protocol::message::{
    Action, BoolProperty, Channel, GameEvent, Property, ServerMessage,
};

use crate::stage::Stage;

const TOWN: &str = "d1_use_far";
const SENTINEL: BoolProperty = BoolProperty(46);

fn of_rank(rank: BoolProperty) -> Stage {
    let mut stage = Stage::entered(TOWN);
    stage.update(None, Property::Bool(rank, true));
    stage
}

fn teleport(stage: &mut Stage, north: f64, east: f64) {
    stage.afresh(0, Command::Staff(StaffCommand::Teleport(Coordinates { north, east })));
}

#[test]
fn only_senior_staff_teleport_by_the_map() {
    for mut stage in [Stage::entered(TOWN), of_rank(SENTINEL)] {
        teleport(&mut stage, 42.3, 33.6);
        assert!(!stage.session().may_teleport() && stage.count("AdvocateTeleport") == 0);
        assert!(stage.toasts()[0].starts_with("Only the server's"));
    }
    let mut stage = of_rank(BoolProperty::ADMIN);
    assert!(stage.session().may_teleport());
    teleport(&mut stage, 42.3, 33.6);
    let Action::AdvocateTeleport { position, .. } = stage.last_action() else { panic!() };
    assert_eq!(
        (position.cell, position.frame.origin),
        (CellId(0xA9B4_001B), Vec3::new(84.0, 60.0, 0.0))
    );
    for north in [103.0, -102.0, 1e300, f64::NAN] {
        teleport(&mut stage, north, 0.0);
        assert_eq!(
            (stage.toasts(), stage.count("AdvocateTeleport")),
            (vec!["That is off the map"], 0)
        );
    }
}

#[test]
fn staff_channels_are_joined_listed_and_spoken_in() {
    let (mut stage, channel) = (of_rank(BoolProperty::ADMIN), Channel(4));
    for (typed, action) in [
        ("/on audit", Action::AddChannel { channel }),
        ("/off Audit", Action::RemoveChannel { channel }),
        ("/au hello", Action::ChatChannel { channel, text: "hello".into() }),
        ("/index", Action::IndexChannels),
        ("/clist audit", Action::ListChannels { channel }),
    ] {
        stage.types(0, typed);
        assert_eq!(*stage.last_action(), action);
    }
    let names = |names: &[&str]| names.iter().map(|it| it.to_string()).collect::<Vec<_>>();
    stage.say_event(GameEvent::ChannelList { names: names(&["+Ann", "+Bob"]) });
    stage.say_event(GameEvent::ChannelIndex {
        lists: vec![names(&["Help", "Av1"]), names(&["Av1"])],
    });
    stage.say_event(GameEvent::ChannelBroadcast {
        channel,
        sender_name: "+Bob".into(),
        text: "hi".into(),
    });
    let heard = [
        "Listening to Audit: +Ann, +Bob.",
        "Staff channels: Av1, Help.",
        "[Audit] +Bob says, \"hi\"",
    ];
    assert_eq!(stage.chat(), heard);
}

#[test]
fn a_fog_comes_and_lifts_and_the_blackest_blinds_the_radar() {
    let mut stage = Stage::entered(TOWN);
    let mut after = |change, seconds| {
        stage.say(ServerMessage::AdminEnvirons { change });
        stage.run(seconds);
        (stage.session().scene().unwrap().fog, stage.session().radar().blips().is_empty())
    };
    let (Some(red), false) = after(1, 1.0) else { panic!() };
    assert!((red.strength - 0.5).abs() < 0.05 && red.colour.x > 0.5 && red.colour.y == 0.0);
    let (Some(black), true) = after(6, 2.0) else { panic!() };
    assert_eq!((black.strength, black.colour, black.depth), (1.0, Vec3::ZERO, 40.0));
    assert_eq!(after(77, 1.0), (Some(black), true), "an unknown change is none");
    let (Some(lifting), false) = after(0, 1.0) else { panic!() };
    assert!((lifting.strength - 0.5).abs() < 0.05);
    assert_eq!(after(0, 1.5), (None, false));
}

#[test]
fn an_events_sound_is_heard_from_no_side() {
    let mut stage = Stage::entered(TOWN);
    let wave = RecordId(0x0A00_0202);
    let choice = SoundChoice { wave, priority: 0.0, probability: 1.0, volume: 1.0 };
    // The roar, the lost souls, the squeal and the last thunder, by ACE's two lists of names.
    for (change, sound) in [(0x65, 0x76), (0x72, 0x83), (0x75, 0x84), (0x7B, 0x8A)] {
        let sounds = [(sound, Sound { choices: vec![choice], child_count: 0 })].into();
        stage.supply(RecordId(0x2000_004B), &SoundTable { sounds, ..Default::default() });
        stage.say(ServerMessage::AdminEnvirons { change });
        stage.run(0.3);
        let voices = std::iter::from_fn(|| stage.game.poll_voice()).filter(|it| !it.ambient);
        assert_eq!(
            voices.map(|it| (it.id, it.gain, it.pan)).collect::<Vec<_>>(),
            [(wave, 1.0, 0.0)]
        );
    }
}

#[test]
fn a_portal_storm_is_announced_at_each_stage() {
    let mut stage = Stage::entered(TOWN);
    for (event, words, effects) in [
        (GameEvent::MiscPortalStormBrewing { extent: 0.4 }, "is brewing", 1),
        (GameEvent::MiscPortalStormImminent { extent: 0.6 }, "about to strike", 1),
        (GameEvent::MiscPortalStorm, "carried you off", 0),
        (GameEvent::MiscPortalStormSubsided, "died down", 0),
    ] {
        stage.clear();
        stage.say_event(event);
        assert!(stage.heard(words) && stage.toasts()[0].contains(words));
        let is_storm =
            |it: &&Event| matches!(it, Event::Effect(_, Effect::Script { kind: 0x73, .. }));
        assert_eq!(stage.events.iter().filter(is_storm).count(), effects);
    }
}
