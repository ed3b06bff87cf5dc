//! Creates and examines every object of the real world database, as ACE sent it, and compares what
//! is shown with the values that ACE put in. The modules replay recordings of ACE with that content.

mod expected;
mod housing;
mod loot_rules;
mod pastimes;
mod patching;
mod replay;
mod veteran;

// The play tests' rig, of which only a part is needed here.
#[expect(dead_code)]
#[path = "../play/peer.rs"]
mod peer;
#[path = "../play/records.rs"]
mod records;
#[expect(dead_code)]
#[path = "../play/script.rs"]
mod script;
#[expect(dead_code)]
#[path = "../play/stage.rs"]
mod stage;

use std::collections::BTreeMap;

use portalspace_fixtures::capture;
use portalspace_game::{Command, Examination, Verb};
use portalspace_protocol::message::{
    Appraisal, GameEvent, IntProperty, ObjectDescription, ServerMessage,
};
use serde_json::Value;

use crate::{
    expected::{Expectation, Subject, expectation, profile_rows},
    stage::Stage,
};

const TABLES: [&str; 6] = ["ints", "int64s", "bools", "floats", "strings", "dids"];

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn every_real_object_shows_what_ace_put_in() {
    assert_eq!(examine_all("real-content/real-objects.jsonl.gz"), 43_254);
}

#[test]
#[ignore = "needs the third-party captures in PORTALSPACE_CAPTURES"]
fn every_piece_of_real_loot_shows_what_ace_put_in() {
    assert_eq!(examine_all("real-content/real-loot.jsonl.gz"), 4_028);
}

/// Gives the number of objects.
fn examine_all(file: &str) -> usize {
    let lines = capture(file);
    let mut stage = Stage::entered("d1_use_far");
    stage.frame_rate = 10;
    let (mut shown, mut silent) = (0, 0);
    let mut left_out = BTreeMap::<&str, usize>::new();
    // By property: how many objects got it wrong, and the first of them.
    let mut wrong = BTreeMap::<(&str, u32), (usize, String)>::new();
    for (count, line) in lines.iter().enumerate() {
        let (object, appraisal) = decode(line);
        let text = examine(&mut stage, object.clone(), appraisal.clone());
        let subject = Subject { line, info: object.info.clone(), appraisal };
        let mut complain = |property, what: String| {
            let example = format!("{} ({}): {what} in {text:?}", line["name"], line["wcid"]);
            wrong.entry(property).or_insert((0, example)).0 += 1;
        };
        let properties = TABLES.iter().flat_map(|table| {
            let entries = line[table].as_object().into_iter().flatten();
            entries.map(move |(key, value)| (*table, key.parse().unwrap(), value))
        });
        let of_properties = properties
            .map(|(table, key, value)| ((table, key), expectation(&subject, table, key, value)));
        let of_profiles =
            profile_rows(&subject).into_iter().map(|it| (("profile", 0), Expectation::Shown(it)));
        for (property, expected) in of_properties.chain(of_profiles) {
            match expected {
                Expectation::Shown(words) if text.contains(&words) => shown += 1,
                Expectation::Shown(words) => complain(property, format!("no {words:?}")),
                Expectation::Named => {
                    let (mut object, mut appraisal) = (object.clone(), subject.appraisal.clone());
                    let others = appraisal.ints.entries().iter().filter(|it| it.0.0 != property.1);
                    appraisal.ints = others.copied().collect();
                    object.info.material.take_if(|_| property.1 == IntProperty::MATERIAL.0);
                    match examine(&mut stage, object, appraisal) == text {
                        true => complain(property, "no trace of it".into()),
                        false => shown += 1,
                    }
                }
                Expectation::Default => silent += 1,
                Expectation::LeftOut(reason) => *left_out.entry(reason).or_default() += 1,
                Expectation::Unknown => complain(property, "neither shown nor listed".into()),
            }
        }
        if count % 20 == 0 {
            // Lets the acknowledgements through.
            stage.run(0.2);
            stage.clear();
        }
    }
    println!("{file}: {} objects, {shown} values compared, {silent} defaults", lines.len());
    println!("left out: {left_out:#?}");
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(stage.game.network().skipped_messages, 0);
    lines.len()
}

fn decode(line: &Value) -> (ObjectDescription, Appraisal) {
    let [create, appraise] = ["create_hex", "appraisal_hex"]
        .map(|key| hex::decode(line[key].as_str().unwrap()).unwrap());
    let (Ok(ServerMessage::ObjectCreate(object)), Ok(ServerMessage::Event { event, .. })) =
        (ServerMessage::decode(&create), ServerMessage::decode(&appraise))
    else {
        panic!("{} does not decode", line["wcid"])
    };
    let GameEvent::IdentifyObjectResponse { appraisal, .. } = event else { panic!("{event:?}") };
    (*object, *appraisal)
}

fn examine(stage: &mut Stage, object: ObjectDescription, appraisal: Appraisal) -> String {
    let (guid, name) = (object.guid, object.info.name.clone());
    stage.create(object);
    stage.command(Command::Do(Verb::Examine, guid));
    stage
        .say_event(GameEvent::IdentifyObjectResponse { object: guid, appraisal: appraisal.into() });
    let examination = stage.session().examination().expect("nothing is being examined");
    assert!(examination.guid == guid && examination.name.ends_with(&name), "{examination:?}");
    let text = flatten(examination);
    stage.say(ServerMessage::InventoryRemoveObject { object: guid });
    text
}

/// Everything in the window, with each row as `|label: value|`.
fn flatten(it: &Examination) -> String {
    let facts = it.facts.iter().map(|(label, value)| format!("{label}: {value}"));
    let rows = it.sections.iter().flat_map(|section| &section.rows);
    let rows = rows.map(|row| format!("{}: {}", row.label, row.value));
    let rest =
        [&it.summary, &it.inscription, &it.scribe].into_iter().chain(&it.paragraphs).cloned();
    facts.chain(rows).chain(rest).fold("|".into(), |all, part| all + &part + "|")
}
