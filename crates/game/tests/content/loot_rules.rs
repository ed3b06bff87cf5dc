//! The real loot as scripts get it, and as the add-on Loot rules judges it by real profiles.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use portalspace_fixtures::capture;
use portalspace_game::Event;
use portalspace_protocol::message::{GameEvent, ServerMessage};
use serde_json::Value;

use crate::{TABLES, decode, stage::Stage};

const JUDGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/addons/real-profiles.mjs");

/// Each line of the capture, with what `appraise` gives for it.
fn appraised_loot() -> Vec<(Value, Value)> {
    let mut stage = Stage::entered("d1_use_far");
    stage.frame_rate = 30;
    let appraise = |line: Value| {
        let (object, appraisal) = decode(&line);
        let guid = object.guid;
        stage.create(object);
        stage.clear();
        stage.peers[0].game.appraise(guid).unwrap();
        stage.until(2.0, |stage| stage.count("IdentifyObject") > 0);
        stage.say_event(GameEvent::IdentifyObjectResponse {
            object: guid,
            appraisal: appraisal.into(),
        });
        let answer = stage.events.iter().find_map(|event| match event {
            Event::Appraised(_, answer) => Some(serde_json::to_value(answer.as_ref().unwrap())),
            _ => None,
        });
        stage.say(ServerMessage::InventoryRemoveObject { object: guid });
        (line, answer.expect("no answer").unwrap())
    };
    capture("real-content/real-loot.jsonl.gz").into_iter().map(appraise).collect()
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn scripts_get_every_property_of_real_loot_under_aces_number() {
    let all = appraised_loot();
    assert_eq!(all.len(), 4_028);
    let mut compared = 0;
    for (line, got) in &all {
        for table in TABLES {
            for (key, put_in) in line[table].as_object().into_iter().flatten() {
                let value = &got[table][key];
                let is_near =
                    value.as_f64().zip(put_in.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-9);
                assert!(
                    is_near || value == put_in,
                    "{} {table} {key}: {value}, not {put_in}",
                    line["name"]
                );
                compared += 1;
            }
        }
        let spells: Vec<_> =
            got["spells"].as_array().unwrap().iter().map(|it| it["id"].clone()).collect();
        assert_eq!(spells, line["spells"].as_array().cloned().unwrap_or_default());
        assert_eq!((&got["wcid"], &got["strings"]["1"]), (&line["wcid"], &line["name"]));
    }
    println!("{compared} values compared");
}

#[test]
#[ignore = "needs PORTALSPACE_CAPTURES, and Virindi Tank profiles in PORTALSPACE_LOOT_PROFILES"]
fn real_profiles_judge_the_real_loot() {
    let loot: Vec<_> = appraised_loot().into_iter().map(|(_, properties)| properties).collect();
    let mut node =
        Command::new("node").arg(JUDGE).stdin(Stdio::piped()).spawn().expect("no Node.js");
    node.stdin.take().unwrap().write_all(&serde_json::to_vec(&loot).unwrap()).unwrap();
    assert!(node.wait().unwrap().success());
}
