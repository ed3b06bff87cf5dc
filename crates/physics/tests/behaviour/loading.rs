//! Records that are late, absent or broken, and ground that is not loaded.

use std::sync::Arc;

use glam::Vec3;
use portalspace_base::{Position, RecordId};
use portalspace_dat::{Answer, Key, LandblockInfo, Library, Record, Room, Setup};
use portalspace_physics::{BodyDesc, MotionCommand, World, inspect};

use crate::{
    support::{feeding, supply},
    yard::*,
};

fn from_pack(key: Key) -> Answer {
    PACK.files().unwrap().answer(key)
}

#[test]
fn a_landblock_and_a_model_load_in_a_few_round_trips() {
    let (library, mut world) = (Library::fed(), World::new(0.0));
    let ((), trips) = feeding(&library, from_pack, || world.load_landblock(&library, HOME));
    assert!((1..=4).contains(&trips), "{trips}");
    let (setup, table) = (RecordId(HUMAN.0), RecordId(HUMAN.1));
    let (model, trips) = feeding(&library, from_pack, || world.model(&library, setup, table));
    assert_eq!((trips, model.part_count()), (2, 17));
    assert!(Arc::ptr_eq(&model, &world.model(&library, setup, table).unwrap()));
}

#[test]
fn a_body_runs_before_its_other_stances_have_come_and_takes_one_up_when_it_has() {
    let (library, mut yard) = (Library::fed(), Yard::new());
    let (setup, table) = (RecordId(HUMAN.0), RecordId(HUMAN.1));
    let (model, _) = feeding(&library, from_pack, || yard.world.model(&library, setup, table));
    let later = library.take_wanted_later();
    yard.world.insert(ME, BodyDesc { local: true, ..BodyDesc::new(model, at(30.0, 30.0, 0.0)) });
    let mut whole = Yard::with_player(at(30.0, 30.0, 0.0));
    let playing = |yard: &Yard| inspect::insides(yard.body(ME)).playing.unwrap().0;
    for yard in [&mut yard, &mut whole] {
        yard.world.press(ME, MotionCommand::WALK_FORWARD);
        yard.pass(2.0);
    }
    assert_eq!(playing(&yard), playing(&whole));

    for yard in [&mut yard, &mut whole] {
        yard.world.stop(ME);
        yard.world.set_style(ME, MotionCommand::HAND_COMBAT);
        yard.pass(3.0);
    }
    assert_ne!(playing(&yard), playing(&whole));
    yard.world.fetch_animations(&library);
    let hurried = library.take_wanted();
    assert_eq!((hurried.len(), &hurried), (2, &later), "the pack's people have one other stance");
    hurried.into_iter().for_each(|key| library.supply(key, from_pack(key)));
    yard.world.fetch_animations(&library);
    assert_eq!(playing(&yard), playing(&whole));
}

#[test]
fn rooms_past_the_count_are_loaded_once_a_position_names_one() {
    let (library, mut world) = (Library::fed(), World::new(0.0));
    let info = LandblockInfo { room_count: 1, ..LandblockInfo::clone(&PACK.get(HOME).unwrap()) };
    supply(&library, HOME, &info);
    // From the hall, the back room's far wall is 10.5 m to the north.
    let in_the_hall = Position::new(HALL, Vec3::new(84.0, 81.0, 97.0), 0.0);
    let mut wall_after = |cell| {
        feeding(&library, from_pack, || world.load_cell(&library, cell));
        world.ray(&in_the_hall, Vec3::Y, 20.0).is_some_and(|metres| (metres - 10.5).abs() < 0.01)
    };
    assert!(!wall_after(HOME.cell(1)));
    assert!(!wall_after(HOME.cell(0x7777)), "there is no such room");
    assert!(wall_after(HALL));
}

#[test]
fn a_broken_record_costs_one_object() {
    let library = Library::fed();
    let info = PACK.get::<LandblockInfo>(HOME).unwrap();
    let wall = info
        .objects
        .iter()
        .find(|object| object.frame.origin == Vec3::new(108.0, 60.0, FLOOR))
        .unwrap();
    let damaged = |key: Key| match key {
        _ if key.id == wall.model || key == Room::key(HALL) => Answer::Bytes(vec![1, 2, 3]),
        _ => from_pack(key),
    };
    let mut world = World::new(0.0);
    feeding(&library, damaged, || world.load_landblock(&library, HOME));
    let northwards =
        |x| world.ray(&Position::new(HOME.cell(1), Vec3::new(x, 55.0, 95.0), 0.0), Vec3::Y, 10.0);
    assert_eq!((northwards(108.0), northwards(60.0)), (None, Some(4.0)));
}

#[test]
fn a_setup_whose_parts_are_missing_or_unsound_still_makes_a_model() {
    let (library, mut world) = (Library::fed(), World::new(0.0));
    let sphere = portalspace_dat::Sphere { centre: Vec3::NAN, radius: -1.0 };
    let setup =
        Setup { parts: vec![RecordId(0x0100_0001)], spheres: vec![sphere], ..Setup::default() };
    let id = supply(&library, RecordId(0x0200_0001), &setup);
    for (id, parts) in [(id, 1), (RecordId(0x0200_0002), 0)] {
        let (model, _) = feeding(
            &library,
            |_| Answer::Absent,
            || world.model(&library, id, RecordId(0x0900_0001)),
        );
        assert_eq!(model.part_count(), parts);
    }
}

#[test]
fn a_body_holds_still_until_its_ground_is_loaded() {
    let mut yard = Yard::empty();
    yard.add_player(at(30.0, 30.0, 0.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    for loaded in [false, true, false, true] {
        if loaded {
            yard.world.load_landblock(&PACK, HOME).unwrap();
        } else {
            yard.world.unload_landblock(HOME);
        }
        let before = yard.place(ME);
        yard.pass(1.0);
        assert_eq!((yard.body(ME).is_settled(), yard.body(ME).on_ground()), (loaded, loaded));
        assert_eq!(yard.place(ME) != before, loaded);
    }
}

#[test]
fn nobody_walks_or_jumps_into_an_unloaded_landblock() {
    let mut yard = Yard::empty();
    yard.world.load_landblock(&PACK, HOME).unwrap();
    yard.add_player(at(2.0, 30.0, 270.0));
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard.world.jump(ME, 1.0).unwrap();
    yard.pass(4.0);
    assert!(yard.body(ME).on_ground() && (0.0..0.2).contains(&yard.place(ME).x));
    assert_near(yard.place(ME).z, FLOOR, 0.01);

    yard.world.load_landblock(&PACK, HOME.neighbour(-1, 0).unwrap()).unwrap();
    yard.pass(1.0);
    assert!(yard.place(ME).x < -1.0);
}

#[test]
fn only_the_dungeon_is_a_dungeon() {
    let yard = Yard::new();
    assert_eq!(
        yard.world.landblocks().filter(|&id| yard.world.is_dungeon(id)).collect::<Vec<_>>(),
        [DUNGEON]
    );
}
