//! Sends the sandbox what a recorded client sent ACE, at the same times, and compares the answers.

use portalspace_base::Guid;
use portalspace_fixtures::json_lines;
use portalspace_protocol::{
    message::{
        Action, ClientMessage, GameEvent, IntProperty, ObjectDescription, Property, ServerMessage,
    },
    transport::LoginRequest,
};
use serde_json::Value;

use crate::stage::{Log, REFERENCE, Stage};

/// How far from the recorded time an answer may come, in seconds. ACE ran on a busy machine.
const TIME_TOLERANCE: f64 = 0.35;
const SAME_TICK: f64 = 0.15;
const EVENT_AND_OBJECT_QUEUES: [u16; 2] = [9, 10];

/// What is not compared: timers whose phase is chance, and parts of the game that are left out.
const IGNORED: [&str; 5] = [
    "PrivateUpdatePropertyInt 125",
    "PrivateUpdateAttribute2ndLevel",
    "WeenieErrorWithString",
    "SetTurbineChatChannels",
    "ObjectCreate Prowler",
];

struct Replay {
    recorded: Vec<Log>,
    stage: Stage,
    /// When each recorded client first sent LoginComplete.
    entered: Vec<f64>,
}

/// Each part is a recording's name and its account.
fn replay(parts: &[(&str, &str)]) -> Replay {
    let mut stage = Stage::new(REFERENCE);
    let mut lines: Vec<(usize, Value)> = Vec::new();
    for (name, account) in parts {
        let peer = stage.connect(LoginRequest::new(account, "secret"));
        let file = json_lines(&format!("recordings/{name}.messages.jsonl"));
        lines.extend(
            file.into_iter().filter(|line| line["hex"].is_string()).map(|line| (peer, line)),
        );
    }
    let start = stage.now;
    let time = |line: &Value| start + line["t"].as_f64().unwrap();
    lines.sort_by(|a, b| time(&a.1).total_cmp(&time(&b.1)));

    let mut recorded: Vec<Log> = parts.iter().map(|_| Log::default()).collect();
    let mut entered = vec![f64::INFINITY; parts.len()];
    for (peer, line) in &lines {
        let (peer, bytes) = (*peer, hex::decode(line["hex"].as_str().unwrap()).unwrap());
        stage.run(time(line) - stage.now);
        if line["dir"] == "s2c" {
            recorded[peer].add(time(line), &bytes);
            continue;
        }
        match ClientMessage::decode(&bytes) {
            Ok(ClientMessage::Action { mut action, .. }) => {
                if action == Action::LoginComplete {
                    entered[peer] = entered[peer].min(stage.now);
                }
                if let Some(guid) = subject(&mut action) {
                    let real = recorded[peer].objects.get(guid);
                    *guid = real
                        .and_then(|real| counterpart(&stage.peers[peer].log, real))
                        .map_or(*guid, |ours| ours.guid);
                }
                if let Action::Buy { items, .. } = &mut action {
                    // Both shops list apples first.
                    items[0].item = first_good(&stage.peers[peer].log);
                }
                if let Action::Sell { items, .. } = &mut action {
                    items[0].item = stage.peers[peer].log.find("Sword").unwrap();
                }
                stage.act_as(peer, action);
            }
            _ => stage.send_bytes(peer, line["queue"].as_u64().unwrap() as u16, bytes),
        }
    }
    stage.run(TIME_TOLERANCE);
    Replay { recorded, stage, entered }
}

/// First clothes take their names from the data here, and from a database on ACE.
fn counterpart<'a>(ours: &'a Log, real: &ObjectDescription) -> Option<&'a ObjectDescription> {
    ours.objects.values().rfind(|object| match real.info.coverage {
        Some(coverage) => object.info.coverage == Some(coverage),
        None => object.info.name == real.info.name,
    })
}

fn first_good(log: &Log) -> Guid {
    let good = log.messages.iter().find_map(|(_, message)| match message {
        ServerMessage::Event { event: GameEvent::ApproachVendor(shop), .. } => shop.items.first(),
        _ => None,
    });
    good.unwrap().item
}

fn subject(action: &mut Action) -> Option<&mut Guid> {
    match action {
        Action::Use { object } | Action::IdentifyObject { object } => Some(object),
        Action::PutItemInContainer { item, .. }
        | Action::GetAndWieldItem { item, .. }
        | Action::DropItem { item } => Some(item),
        Action::Buy { vendor, .. } | Action::Sell { vendor, .. } => Some(vendor),
        _ => None,
    }
}

/// One queue's lines in a span of time, with their times. Order holds only within a queue.
fn timeline(log: &Log, queue: u16, span: std::ops::Range<f64>) -> Vec<(String, f64)> {
    let within = log.messages.iter().filter(|(t, m)| span.contains(t) && m.queue() == queue);
    let lines = within.map(|(time, message)| (log.line(message), *time));
    let all: Vec<_> =
        lines.filter(|(line, _)| !IGNORED.iter().any(|i| line.starts_with(i))).collect();
    // Whether two reports sent together fall in one tick, and so get one echo, is chance.
    let superseded = |at: usize| {
        let (line, time) = &all[at];
        let mut soon = all[at + 1..].iter().take_while(|later| later.1 - time < SAME_TICK);
        line.starts_with("UpdatePosition")
            && line.ends_with("teleport 0")
            && soon.any(|later| later.0 == *line)
    };
    (0..all.len()).filter(|&at| !superseded(at)).map(|at| all[at].clone()).collect()
}

impl Replay {
    /// Compares all that follows LoginComplete, for `seconds`, but for lines that begin with one of
    /// `except`.
    #[track_caller]
    fn compare(&self, peer: usize, seconds: f64, except: &[&str]) {
        let span = self.entered[peer]..self.entered[peer] + seconds;
        for queue in EVENT_AND_OBJECT_QUEUES {
            let [ours, theirs] = [&self.stage.peers[peer].log, &self.recorded[peer]].map(|log| {
                let mut lines = timeline(log, queue, span.clone());
                lines.retain(|(line, _)| !except.iter().any(|start| line.starts_with(start)));
                lines
            });
            let same = |(a, b): &(&(String, f64), &(String, f64))| {
                a.0 == b.0 && (a.1 - b.1).abs() <= TIME_TOLERANCE
            };
            let agreed = ours.iter().zip(&theirs).take_while(same).count();
            let next = |lines: &[(String, f64)]| {
                format!("{:#.2?}", &lines[agreed..lines.len().min(agreed + 4)])
            };
            assert!(
                agreed == ours.len() && agreed == theirs.len(),
                "after {agreed} lines, we sent {} and ACE sent {}",
                next(&ours),
                next(&theirs)
            );
        }
    }
}

/// A test for each recording of one client.
macro_rules! same_as_ace {
    ($($name:ident;)*) => {$(
        #[test]
        fn $name() {
            replay(&[(stringify!($name), "tester")]).compare(0, f64::INFINITY, &[]);
        }
    )*};
}

same_as_ace! {
    a7_no_login_complete;
    a8_text_encoding;
    c1_door;
    c2_gone;
    d1_use_far;
    d2_use_far_move_to_state;
    d3_retarget;
    d4_never_arrives;
    d5_pick_up_far;
    d6_portal;
    d8_positions;
    f2_equip_and_appraise;
}

#[test]
fn a1_idling_talking_and_logging_off() {
    replay(&[("a1_login_idle_chat_logout", "tester")]).compare(0, 41.5, &[]);
}

#[test]
fn a6_character_creation() {
    let Replay { recorded, stage, .. } = replay(&[("a6_character_creation", "MixedCase")]);
    assert_eq!(stage.log().lines(), recorded[0].lines());
}

#[test]
fn d9_leave_and_return() {
    let replay = replay(&[("d9_leave_and_return", "tester")]);
    // ACE sometimes takes a player through one portal twice in an instant; the sandbox never does.
    // Objects that come into sight together come in no particular order.
    let except = ["WeenieError 0x3C", "PlayerTeleport", "UpdatePosition", "ObjectCreate"];
    replay.compare(0, f64::INFINITY, &except);
    for object in ["ObjectCreate Greeter", "ObjectCreate Way Out"] {
        let [ours, theirs] = [replay.stage.log(), &replay.recorded[0]].map(|log| log.times(object));
        assert_eq!(ours.len(), theirs.len());
        let close = (ours.last().unwrap() - theirs.last().unwrap()).abs() <= TIME_TOLERANCE;
        assert!(close, "{object}: {ours:?} and {theirs:?}");
    }
}

#[test]
fn f1_second_player() {
    let replay =
        replay(&[("f1_second_player.watcher", "watcher"), ("f1_second_player.mover", "mover")]);
    // The mover reports once a second, which is just where others begin to be spared its positions.
    // ACE gives others the sound of wielding before the ParentEvent, and the wielder after it.
    replay.compare(0, f64::INFINITY, &["UpdatePosition Mover", "Sound Mover 140"]);
    replay.compare(1, f64::INFINITY, &[]);
    let [seen, echoed] =
        [0, 1].map(|peer| replay.stage.peers[peer].log.times("UpdatePosition Mover").len());
    assert!(0 < seen && seen < echoed);
}

#[test]
fn f3_buying_and_selling() {
    // The recorded grocer also speaks after each deal.
    let replay = replay(&[("f3_vendor_chest_lifestone", "tester")]);
    replay.compare(0, 8.0, &["Tell"]);
    let coins = [replay.stage.log(), &replay.recorded[0]].map(|log| {
        let told = log.messages.iter().filter_map(|(_, message)| match message {
            ServerMessage::UpdateProperty(update) => Some(update.property.clone()),
            _ => None,
        });
        told.filter(|it| matches!(it, Property::Int(IntProperty::COINS, _)))
            .take(2)
            .collect::<Vec<_>>()
    });
    assert_eq!((coins[0].len(), &coins[0]), (2, &coins[1]));
}

#[test]
fn entering_gives_the_same_order_and_the_same_objects() {
    let Replay { recorded, stage, .. } = replay(&[("d1_use_far", "tester")]);
    let (ours, theirs) = (stage.log(), &recorded[0]);
    let order = [
        "CharacterEnterWorldServerReady",
        "PlayerDescription",
        "CharacterTitle",
        "FriendsListUpdate",
        "WeenieError 0x51D",
        "ServerMessage",
        "PlayerCreate",
        "ObjectCreate Tester 0x404410",
        "ObjectCreate Sword",
        "ObjectCreate Door",
    ];
    [ours, theirs].iter().for_each(|log| log.assert_has(&order));

    // The reference world gives no pack.
    let compared = theirs.objects.values().filter(|object| object.info.name != "Sack");
    for real in compared {
        let name = &real.info.name;

        let facts = [counterpart(ours, real).unwrap(), real].map(|object| {
            let (info, physics) = (&object.info, &object.physics);
            let place = physics.position.map(|at| (at.frame.origin * 100.0).round());
            let body =
                (physics.state, physics.setup, physics.movement.clone(), physics.placement, place);

            (
                body,
                info.item_type,
                info.flags,
                info.usability,
                info.use_radius,
                info.container,
                info.wielder,
            )
        });
        assert_eq!(facts[0], facts[1], "{name}");
    }

    let sheets = [ours, theirs].map(|log| {
        let sheet = log.messages.iter().find_map(|(_, message)| match message {
            ServerMessage::Event { event: GameEvent::PlayerDescription(sheet), .. } => Some(sheet),
            _ => None,
        });
        sheet.map(|sheet| (sheet.attributes, sheet.skills.clone(), sheet.options.clone())).unwrap()
    });
    assert_eq!(sheets[0], sheets[1]);
    let looks = [ours, theirs].map(|log| &log.objects[&log.find("Tester").unwrap()].appearance);
    assert_eq!(
        (looks[0].base_palette, &looks[0].palettes),
        (looks[1].base_palette, &looks[1].palettes)
    );
}
