//! Refusals, and the life of an account's characters.

use portalspace_protocol::{
    message::*,
    transport::{CloseReason, LoginRequest},
};

use crate::stage::{REFERENCE, Stage, ground, new_character};

fn login(account: &str) -> LoginRequest {
    LoginRequest::new(account, "secret")
}

fn boot_reason(stage: &Stage, peer: usize) -> Option<&str> {
    stage.peers[peer].log.messages.iter().find_map(|(_, message)| match message {
        ServerMessage::AccountBoot { reason } => reason.as_deref(),
        _ => None,
    })
}

#[test]
fn a_wrong_password_or_version_is_refused_and_leaves_the_owner_playing() {
    let mut stage = Stage::playing(REFERENCE);
    let wrong = stage.connect(LoginRequest::new("TESTER", "guess"));
    let old = stage.connect(LoginRequest { version: "1801".into(), ..login("tester") });
    for (peer, word) in [(wrong, "password"), (old, "version")] {
        assert!(boot_reason(&stage, peer).unwrap().contains(word));
        assert_eq!(stage.peers[peer].closed, Some(CloseReason::Refused));
    }
    stage.act(Action::PingRequest);
    assert_eq!(stage.log().lines(), ["PingResponse"]);
}

#[test]
fn a_second_login_drops_both_and_a_third_finds_the_character_where_it_was() {
    let mut stage = Stage::playing(REFERENCE);
    let (character, account) = (stage.find("Tester"), "tester".to_owned());
    stage.go(ground(90.0, 66.0, 0.0));
    stage.clear();
    let second = stage.connect(login("tester"));
    assert_eq!(stage.log().lines(), ["CharacterError 1"]);
    assert_eq!(stage.peers[second].log.lines(), ["CharacterError 1"]);

    let third = stage.connect(login("tester"));
    let enter = ClientMessage::CharacterEnterWorld { character, account };
    stage.send(third, enter.clone());
    stage.run(3.0);
    stage.send(third, enter);
    let log = &stage.peers[third].log;
    log.assert_has(&["CharacterError 13", "PlayerDescription", "ObjectCreate Tester"]);
    let body = &log.objects[&character].physics;
    assert_eq!(
        (body.position, body.sequences.instance),
        (Some(ground(90.0, 66.0, 0.0)), Sequence(2))
    );
}

#[test]
fn a_full_server_says_so() {
    let mut stage = Stage::new(REFERENCE);
    for guest in 0..=128 {
        stage.connect(login(&format!("guest {guest}")));
    }
    stage.peers[127].log.assert_has(&["CharacterList"]);
    assert_eq!(stage.peers[128].log.lines(), ["CharacterError 21"]);
}

/// Logs in and leaves again, and says whether the server allowed it.
fn lets_in(stage: &mut Stage, account: &str, password: &str) -> bool {
    stage.connect(LoginRequest::new(account, password));
    stage.disconnect(0);
    stage.run(2.1);
    stage.peers.remove(0).closed.is_none()
}

#[test]
fn the_guest_longest_unused_makes_way_for_the_thousand_and_first_and_a_named_account_never_does() {
    let mut stage = Stage::new(REFERENCE);
    let guest = |number: u32| format!("guest{number:012x}");
    assert!(lets_in(&mut stage, "guest of honour", "first"));
    assert!((0..=1000).all(|number| lets_in(&mut stage, &guest(number), "first")));
    assert!(!lets_in(&mut stage, "guest of honour", "second"));
    assert!(!lets_in(&mut stage, &guest(1), "second"));
    assert!(lets_in(&mut stage, &guest(0), "second"));
}

#[test]
fn past_a_thousand_named_accounts_only_new_ones_are_refused() {
    let mut stage = Stage::new(REFERENCE);
    assert!((0..1000).all(|number| lets_in(&mut stage, &format!("name {number}"), "secret")));
    assert!(!lets_in(&mut stage, "latecomer", "secret"));
    assert!(lets_in(&mut stage, "name 0", "secret"));
    assert!(lets_in(&mut stage, "guest0123456789ab", "secret"));
}

#[test]
fn data_files_of_another_version_are_refused() {
    let cases = [
        (2072, 982, None),
        (2072, 0, None),
        (0, 982, Some("incomplete")),
        (2071, 982, Some("incomplete")),
        (2072, 983, Some("newer than expected")),
    ];
    for (portal, cell, refusal) in cases {
        let mut stage = Stage::new(REFERENCE);
        stage.connect(login("tester"));
        let versions = DataVersions::new([(DataFile::PORTAL, portal), (DataFile::CELL, cell)]);
        stage.send(0, ClientMessage::DddInterrogationResponse(versions));
        match refusal {
            Some(words) => assert!(boot_reason(&stage, 0).unwrap().contains(words)),
            None => stage.log().assert_has(&["DDD_EndDDD"]),
        }
    }
}

#[test]
fn bad_characters_are_refused() {
    let good = || new_character("tester", "Tester");
    let cases = [
        (NewCharacter { name: "badname".into(), ..good() }, CreateResult::NAME_BANNED),
        (NewCharacter { name: "a\nb".into(), ..good() }, CreateResult::NAME_BANNED),
        (NewCharacter { heritage: 99, ..good() }, CreateResult::INVALID),
        (NewCharacter { strength: u32::MAX, ..good() }, CreateResult::INVALID),
        (NewCharacter { skills: vec![Training::SPECIALIZED; 55], ..good() }, CreateResult::INVALID),
    ];
    let mut stage = Stage::new(REFERENCE);
    stage.connect(login("tester"));
    for (new, result) in cases {
        stage.clear();
        stage.send(0, ClientMessage::CharacterCreate(Box::new(new)));
        assert_eq!(stage.log().lines(), [format!("CharacterCreateResponse {}", result.0)]);
    }
}

#[test]
fn a_deleted_character_frees_its_name_and_cannot_enter() {
    let mut stage = Stage::playing(REFERENCE);
    let (character, account) = (stage.find("Tester"), "tester".to_owned());
    stage.send(0, ClientMessage::CharacterLogOff { character: None });
    stage.run(6.1);
    stage.send(0, ClientMessage::CharacterDelete { account: account.clone(), slot: 0 });
    stage.send(0, ClientMessage::CharacterEnterWorld { character, account });
    stage.send(0, ClientMessage::CharacterCreate(Box::new(new_character("tester", "Tester"))));
    stage.run(100.1);
    stage.log().assert_has(&[
        "CharacterLogOff",
        "CharacterDelete",
        "CharacterList",
        "CharacterError 15",
        "CharacterCreateResponse 1",
        "PingResponse",
    ]);
}

#[test]
fn players_look_as_they_asked_and_vanish_when_their_client_goes() {
    let mut stage = Stage::playing(REFERENCE);
    let looks = NewLooks { hair_style: 1, hair_color: 1, skin_shade: 0.9, ..NewLooks::default() };
    let other = stage.join(NewCharacter { gender: 2, looks, ..new_character("other", "Other") });
    let [own, seen] = ["Tester", "Other"].map(|name| &stage.log().objects[&stage.find(name)]);
    assert_ne!(own.physics.setup, seen.physics.setup);
    assert_ne!(own.appearance.palettes, seen.appearance.palettes);
    stage.disconnect(other);
    stage.run_until("ObjectDelete Other", 2.0);
}
