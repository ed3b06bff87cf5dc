//! Mistakes in a world file are named.

use portalspace_sandbox::{Sandbox, WorldFile};

use crate::stage::{REFERENCE, Stage, ground, library};

#[test]
fn each_mistake_is_named() {
    let cases = [
        ("version = 1", "", "must begin with `version = 1`"),
        ("version = 1", "version = 2\nnew_key = 1", "is of version 2"),
        ("closes_after = 10 }", "closes_aftr = 10 }", "closes_aftr, available keys: closes_after"),
        ("behaviour.wand", "behaviour.staff", "unknown variant `staff`"),
        ("closes_after = 10 }", "closes_after = nan }", "kinds.door: `closes_after` is NaN"),
        ("kind = \"warden\"", "kind = \"wardn\"", "place 4 (wardn): there is no kind \"wardn\""),
        ("\"bread\", \"wand\"", "\"door\"", "player.kit: \"door\" cannot be carried"),
        ("[5, 10]", "[10, 5]", "kinds.sword: `damage` must give the least first"),
        ("[84, 76.5, 94]", "[84, 76.5]", "place 1 (door): `at` must be [x, y, z]"),
        ("0xA9B40100", "0xA9B40199", "place 1 (door): room 0xA9B40199"),
        ("0xA9B4001B, at = [96", "0x10100001, at = [96", "the data has no landblock 0x1010"),
        ("setup = 0x02000070", "setup = 0x02009999", "kinds.life_stone: setup 0x02009999"),
        ("0x10000002", "0x10009999", "kinds.greeter: clothing table 0x10009999"),
        ("seed = 3", "heritage = 40", "kinds.greeter: the data has no heritage 40"),
        (
            "behaviour.wand",
            "mana = { has = 9, holds = 5 }\nbehaviour.wand",
            "`has` is 9, not from 0 to 5",
        ),
        (
            "setup = 0x02000070",
            "setup = 0x02000070\nmana = { has = 1, holds = 1 }",
            "can have `mana`",
        ),
        ("icon = 0x06001005", "icon = 5", "icon is 0x00000005, but must begin with 0x06"),
    ];
    for (right, wrong, words) in cases {
        assert!(REFERENCE.contains(right), "{right}");
        let made = WorldFile::parse(&REFERENCE.replace(right, wrong))
            .and_then(|file| Sandbox::new(library(), file));
        let error = made.err().map(|error| error.to_string()).unwrap_or_default();
        assert!(error.contains(words), "{error:?} lacks {words:?}");
    }
}

#[test]
fn the_documented_example_is_valid() {
    let page = include_str!("../../../../docs/world-file.md");
    let example = page.split("```").nth(1).unwrap().trim_start_matches("toml");
    Stage::playing(example).find("Door");
}

#[test]
fn an_empty_world_has_only_the_player_at_the_usual_start() {
    let stage = Stage::playing("version = 1");
    let standing: Vec<_> =
        stage.log().objects.values().filter_map(|o| o.physics.position).collect();
    assert_eq!(standing, [ground(84.0, 60.0, 0.0)]);
}
