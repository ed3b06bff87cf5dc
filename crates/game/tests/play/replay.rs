//! The server's side of each recording of ACE, and of a capture, played into the client.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use portalspace_base::Guid;
use portalspace_fixtures::{capture, json_lines, list};
use portalspace_game::*;
use portalspace_protocol::message::{PositionUpdate, Sequence, ServerMessage};

use crate::{
    nonsense::warnings,
    peer::{Peer, login},
    script::{Recorded, recorded, unhex},
    stage::Stage,
};

const FRAME: f64 = 0.1;

/// From the recordings' README.
const TOWN: [(&str, [f32; 2], Class); 9] = [
    ("Door", [84.0, 76.5], Class::Door),
    ("Plain Door", [74.0, 72.0], Class::Door),
    ("Greeter", [96.0, 60.0], Class::Npc),
    ("Warden", [92.0, 50.0], Class::Npc),
    ("Apple", [76.0, 60.0], Class::Item),
    ("Portal", [78.0, 50.0], Class::Portal),
    ("Grocer", [78.0, 66.0], Class::Npc),
    ("Chest", [72.0, 64.0], Class::Container),
    ("Life Stone", [68.0, 54.0], Class::Lifestone),
];

/// Plays the server's datagrams, and calls `watch` after each frame.
fn replay(recording: &str, mut watch: impl FnMut(f64, &Peer)) -> Peer {
    let lines = json_lines(&format!("recordings/{recording}.jsonl"));
    let mut clock = lines[0]["t"].as_f64().unwrap();
    let mut peer = Peer::connect(clock, Login { quick_start: false, ..login("tester") });
    let mut run_to = |time: f64, peer: &mut Peer| {
        while clock + FRAME < time {
            clock += FRAME;
            peer.frame(clock);
            peer.drain(clock);
            watch(clock, peer);
        }
    };
    let mut time = 0.0;
    for line in lines.iter().filter(|line| line["dir"] == "s2c") {
        time = line["t"].as_f64().unwrap();
        run_to(time, &mut peer);
        let port = Port::from_offset(line["port"].as_u64().unwrap() as u16).unwrap();
        peer.game.handle_datagram(time, port, &unhex(line));
        peer.drain(time);
    }
    run_to(time + 3.0, &mut peer);
    peer
}

fn messages_taken(peer: &Peer) -> usize {
    peer.events.iter().filter(|event| matches!(event, Event::Received(_))).count()
}

/// The guids that messages have created and not removed, read from their first bytes alone.
fn announced(messages: &[Recorded]) -> BTreeSet<Guid> {
    let mut guids = BTreeSet::new();
    for message in messages {
        let guid = || Guid(u32::from_le_bytes(message.bytes[4..8].try_into().unwrap()));
        match message.name.as_str() {
            "ObjectCreate" => _ = guids.insert(guid()),
            "ObjectDelete" | "InventoryRemoveObject" => _ = guids.remove(&guid()),
            "CharacterLogOff" => guids.clear(),
            _ => {}
        }
    }
    guids
}

fn known(peer: &Peer) -> BTreeSet<Guid> {
    peer.session().objects().map(Object::guid).collect()
}

#[test]
fn every_recording_replays_with_every_checksum_right_and_the_right_objects() {
    warnings();
    let names = list("recordings");
    let names: Vec<_> =
        names.iter().filter_map(|name| name.strip_suffix(".messages.jsonl")).collect();
    assert_eq!(names.len(), 55);
    let (mut in_world, mut total) = (0, 0);
    for name in names {
        let (messages, mut arrived) = (recorded(name), false);
        let mut goods = BTreeSet::new();
        let peer = replay(name, |time, peer| {
            let Some(session) = peer.game.session() else { return };
            // A vendor's goods come and go with its list, which creates and deletes nothing.
            goods.extend(session.shop().into_iter().flat_map(|it| it.goods).map(|it| it.item.guid));
            let expected = announced(&messages[..messages_taken(peer).min(messages.len())]);
            let (expected, known) = (&expected - &goods, &known(peer) - &goods);
            // Only these stay away long enough for objects to be forgotten, which has its own test.
            let forgets =
                (name.starts_with("d6") || name.starts_with("d9")) && known.is_subset(&expected);
            assert!(
                forgets || known == expected,
                "{name} at {time:.1} s: {:?}",
                &known ^ &expected
            );
            if peer.phase() == Phase::World && !std::mem::replace(&mut arrived, true) {
                check_the_cast(name, peer);
            }
        });
        let figures = peer.game.network();
        if name != "a2_refused.wrong_version" {
            assert_eq!(
                (figures.packets.bad_checksums, figures.packets.malformed),
                (0, 0),
                "{name}"
            );
        }
        // b1's recorder never took its last two, having pretended to lose the first of them.
        let sent = messages.len() + if name.starts_with("b1") { 2 } else { 0 };
        assert_eq!(
            (messages_taken(&peer), figures.skipped_messages),
            (sent, 0),
            "{name}: {}",
            peer.ending()
        );
        assert_eq!(
            arrived,
            messages.iter().any(|message| message.name == "PlayerCreate"),
            "{name}"
        );
        assert_eq!(warnings(), [""; 0], "{name}");
        (in_world, total) = (in_world + usize::from(arrived), total + sent);
    }
    println!("55 connections, {in_world} of them in the world, {total} messages");
}

fn check_the_cast(recording: &str, peer: &Peer) {
    let session = peer.session();
    let at = |guid: Guid| session.position(guid).unwrap().frame.origin.truncate();
    let class = |guid: Guid| session.object(guid).unwrap().class();
    assert!(at(peer.player()).distance(Vec2::new(84.0, 60.0)) < 2.0, "{recording}");
    for name in ["Coin", "Sack", "Bread", "Sword", "Wand"] {
        assert!(peer.carries(peer.find(name)), "{recording}: {name}");
    }
    assert_eq!(session.equipped().count(), 3, "{recording}");
    if recording.starts_with('e') || recording.starts_with("f4") {
        let prowler = peer.find("Prowler");
        assert!(
            class(prowler) == Class::Monster && (43.0..=48.0).contains(&at(prowler).y),
            "{recording}"
        );
        return assert_eq!(peer.named("Door"), []);
    }
    for (name, place, expected) in TOWN {
        let guid = peer.find(name);
        assert!(
            at(guid).distance(place.into()) < 0.01 && class(guid) == expected,
            "{recording}: {name}"
        );
    }
}

#[test]
fn aces_refusals_end_in_words() {
    for (recording, words) in [
        ("a2_refused.wrong_password", "not the password"),
        ("a2_refused.wrong_version", "not the correct version"),
        ("a3_already_online.first", "logged in somewhere else"),
        ("a3_already_online.second", "already logged in"),
        (
            "a4_dat_iterations.older",
            "(portal 2072, cell 982, language 994). Yours are the game's last, so ask its operator for the server's own. The server closed the connection because Your DAT files are incomplete",
        ),
        ("a4_dat_iterations.newer", "newer than expected"),
        ("b7_one_session_per_address.second", "too many players from this address"),
    ] {
        let ending = replay(recording, |_, _| ()).ending();
        assert!(ending.contains(words), "{recording}: {ending}");
    }
}

#[test]
fn objects_left_behind_are_kept_for_as_long_as_ace_expects() {
    // For each stay in the dungeon: its length, and whether the Greeter was still known at its end.
    let (mut stays, mut left_at) = (BTreeMap::new(), None);
    let peer = replay("d9_leave_and_return", |time, peer| {
        let away = peer
            .game
            .session()
            .and_then(|it| it.position(it.player()))
            .is_some_and(|at| !at.cell.is_outdoors());
        left_at = away.then(|| left_at.unwrap_or(time));
        if let Some(since) = left_at {
            stays.insert(since as u32, (time - since, !peer.named("Greeter").is_empty()));
        }
    });
    let [(short, true), (long, false)] = stays.values().collect::<Vec<_>>()[..] else {
        panic!("{stays:?}")
    };
    assert!(*short < 25.0 && *long > 30.0);
    assert!(TOWN.iter().all(|(name, ..)| peer.named(name).len() == 1));
    assert_eq!(peer.count("LoginComplete"), 5, "one on entering, and one for each portal");
}

#[test]
fn aces_kill_death_and_wielding_leave_the_right_state() {
    let killer = replay("e2_kill_and_loot", |_, _| ());
    assert!(killer.heard("You hit Prowler for") && killer.named("Corpse of Prowler").is_empty());
    assert!(killer.carries(killer.find("Apple")));
    assert!(killer.session().equipped().any(|item| item.name() == "Sword"));

    let mut died = false;
    let victim = replay("e3_death", |_, peer| {
        died |= peer
            .game
            .session()
            .and_then(|it| it.object(it.player()))
            .is_some_and(|it| it.health() == Some(0.0));
    });
    assert!(died && victim.session().gauges()[0].current > 0);
    assert_ne!(victim.session().object(victim.player()).unwrap().health(), Some(0.0));
    assert_eq!(victim.count("LoginComplete"), 2);
}

#[test]
fn f1_to_f4_leave_only_the_enchantment_that_f4_casts() {
    for quiet in [
        "f1_second_player.mover",
        "f1_second_player.watcher",
        "f2_equip_and_appraise",
        "f3_vendor_chest_lifestone",
    ] {
        let (mut frames, mut enchanted) = (0, 0);
        replay(quiet, |_, peer| {
            frames += usize::from(peer.game.session().is_some());
            enchanted += peer.game.session().map_or(0, |session| session.enchantments().len());
        });
        assert!(frames > 30 && enchanted == 0, "{quiet}");
    }

    // Spell 2 is cast at peace, to no effect, and then with a wand; it lands at 7.68 s.
    let mut clock = 0.0;
    let caster = replay("f4_spells", |time, peer| {
        let count = peer.game.session().map_or(0, |session| session.enchantments().len());
        assert_eq!(count, usize::from(time > 7.6803), "at {time} s");
        clock = time;
    });
    let (session, sheet) = (caster.session(), caster.session().sheet().unwrap());
    let [might] = &session.enchantments()[..] else { panic!() };
    assert_eq!((might.id, &*might.name, might.beneficial), (2, "Might Self", true));
    assert!((might.seconds_left.unwrap() - (1800.0 - (clock - 7.68))).abs() < 0.1);
    assert_eq!(sheet.lines[0].current, sheet.lines[0].base + 10, "{:?}", sheet.lines[0]);
    assert_eq!((sheet.experience, sheet.unspent, session.needs_components()), (73, 73, false));

    let victim = replay("e3_death", |_, _| ());
    let vitae = victim.session().sheet().unwrap().vitae;
    assert_eq!(vitae, Some(Vitae { percent: 1, next_point: 21 }));
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn the_original_clients_capture_plays_without_error() {
    let lines = capture("capture-messages.jsonl");
    warnings();
    // It starts in the middle of a session.
    let mut stage = Stage::entered("d1_use_far");
    stage.frame_rate = 10;
    let (start, mut count) = (stage.now(), 0);
    for line in lines.iter().filter(|line| line["direction"] == "s2c") {
        stage.run(start + line["time"].as_f64().unwrap() - stage.now());
        stage.say_bytes(line["queue"].as_u64().unwrap() as u16, unhex(line));
        count += 1;
    }
    assert_eq!((messages_taken(&stage), stage.game.network().skipped_messages), (count, 0));
    assert_eq!((stage.phase(), warnings()), (Phase::World, vec![]));
}

/// How far each monster is, in metres, from the position that ends each of its silences over 1 s.
/// The replay starts `delay` seconds late, which shifts the messages against the physics' steps.
fn errors_in_e1(sticking: bool, delay: f64) -> Vec<f32> {
    let mut stage = Stage::scripted();
    stage.game.options.sticking = sticking;
    let lines = stage.enter_as_in("e1_chased");
    let (offset, player) = (stage.now() + delay - lines[0].time, stage.player());
    let (mut last_heard, mut errors) = (BTreeMap::new(), Vec::new());
    let mut force_position = Sequence(0);
    for line in lines {
        stage.run(offset + line.time - stage.now());
        match ServerMessage::decode(&line.bytes).unwrap() {
            // The client would ignore ACE's echo of the recorded player, so it is made an order.
            ServerMessage::UpdatePosition(echo) if echo.object == player => {
                stage.reposition(PositionUpdate {
                    force_position: force_position.advance(),
                    ..echo
                });
                continue;
            }
            ServerMessage::UpdatePosition(PositionUpdate { object, position, .. })
                if last_heard
                    .insert(object, line.time)
                    .is_some_and(|last| line.time - last > 1.0) =>
            {
                errors.push(stage.body(object).position().offset_to(&position).length());
            }
            _ => {}
        }
        stage.say_bytes(line.queue, line.bytes);
    }
    errors
}

#[test]
fn sticking_keeps_e1s_monsters_where_ace_has_them() {
    let [with, without] = [true, false].map(|sticking| {
        [0.0, 0.011, 0.022].map(|delay| {
            let errors = errors_in_e1(sticking, delay);
            let (worst, mean) = (errors.iter().copied().fold(0.0, f32::max), errors.iter().sum::<f32>() / 12.0);
            println!("sticking {sticking}, delay {delay}: worst {worst:.2} m, mean {mean:.2} m, of {errors:.2?}");
            assert_eq!(errors.len(), 12);
            worst
        })
    });
    assert!(with.iter().zip(without).all(|(&with, without)| with < 1.25 && with <= without / 4.0));
}
