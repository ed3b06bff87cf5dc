//! House barriers: whom they stop, and how one who is caught gets out.

use portalspace_base::{CellId, Guid};
use portalspace_dat::{LandblockInfo, Library, Room};
use portalspace_physics::{Barrier, EventKind, Goal, MotionCommand, MoveParams};

use crate::{support, yard::*};

/// From (72, 24) to (96, 48), and the next cell to the east.
const WEST: Barrier = Barrier { house: Guid(0x7A9B_4001), owner: Guid(0x5000_0009) };
const EAST: Barrier = Barrier { house: Guid(0x7A9B_4002), ..WEST };
/// The hall alone, as an apartment is one room.
const FLAT: Barrier = Barrier { house: Guid(0x7A9B_4003), ..WEST };
const BEYOND_THE_HALL: CellId = CellId(0xA9B4_0102);
const RADIUS: f32 = 0.48;

/// With the player at a place, running.
fn estate(barriers: &[Barrier], x: f32, y: f32, heading: f32) -> Yard {
    let library = Library::fed();
    let mut info = (*PACK.get::<LandblockInfo>(HOME).unwrap()).clone();
    info.restrictions =
        Some([(CellId(0xA9B4_001A), WEST.house), (CellId(0xA9B4_0022), EAST.house)].into());
    support::supply(&library, HOME, &info);
    let hall = (*PACK.get::<Room>(HALL).unwrap()).clone();
    support::supply(&library, HALL, &Room { restriction: Some(FLAT.house), ..hall });
    let mut yard = Yard::empty();
    let answer = |key| PACK.files().unwrap().answer(key);
    support::feeding(&library, answer, || yard.world.load_landblock(&library, HOME));
    yard.world.set_barriers(barriers.to_vec());
    yard.add_player(at(x, y, heading));
    yard.world.hold_run(ME, true);
    yard.world.press(ME, MotionCommand::WALK_FORWARD);
    yard
}

#[test]
fn a_barrier_stops_the_player_at_its_edge_until_it_is_lifted() {
    let mut yard = estate(&[WEST], 84.0, 54.0, 180.0);
    yard.pass(3.0);
    assert_near(yard.place(ME).y, 48.0 + RADIUS + 0.2, 0.2);
    assert_eq!(yard.events(ME), [EventKind::Touched(WEST.house)]);

    yard.world.set_barriers(Vec::new());
    yard.pass(0.5);
    assert!(yard.place(ME).y < 46.0, "{}", yard.place(ME));
}

#[test]
fn a_player_who_meets_a_barrier_at_a_slant_slides_along_it() {
    let mut yard = estate(&[WEST], 76.0, 50.0, 135.0);
    yard.until(|yard| yard.place(ME).x > 92.0);
    assert_near(yard.place(ME).y, 48.0 + RADIUS + 0.2, 0.2);
    yard.until(|yard| yard.place(ME).y < 46.0);
    assert!(yard.place(ME).x > 96.0 + RADIUS, "{}", yard.place(ME));
}

#[test]
fn no_heading_or_jump_gets_through() {
    for heading in (95..270).step_by(10) {
        for x in [71.0, 84.0, 96.0] {
            let mut yard = estate(&[WEST, EAST], x, 51.0, heading as f32);
            for tick in 0..120 {
                if tick % 40 == 5 {
                    yard.world.jump(ME, 0.5);
                }
                yard.frame(TICK);
                let cell = yard.body(ME).position().cell.index();
                assert!(![0x1A, 0x22].contains(&cell), "from {x} heading {heading}");
            }
        }
    }
}

#[test]
fn a_closed_room_is_shut_at_its_doorway() {
    for (barriers, reached) in [(&[FLAT][..], PORCH), (&[], BEYOND_THE_HALL)] {
        let mut yard = estate(barriers, 84.0, 70.0, 0.0);
        yard.pass(1.5);
        assert_eq!(yard.body(ME).position().cell, reached);
    }
}

#[test]
fn a_caught_player_walks_out_across_the_owners_land_and_cannot_return() {
    let mut yard = estate(&[WEST, EAST], 93.0, 44.0, 65.0);
    yard.until(|yard| yard.place(ME).y > 50.0);
    assert!(yard.place(ME).x > 100.0 && yard.events(ME).is_empty());

    yard.world.set_heading(ME, 180.0);
    yard.pass(2.0);
    assert!(yard.place(ME).y > 48.0);
}

#[test]
fn being_caught_opens_no_way_into_a_neighbours_house() {
    let neighbour = Barrier { owner: Guid(0x5000_000A), ..EAST };
    let mut yard = estate(&[WEST, neighbour], 90.0, 46.0, 90.0);
    yard.pass(3.0);
    assert_near(yard.place(ME).x, 96.0 - RADIUS - 0.2, 0.2);
}

#[test]
fn other_bodies_go_where_the_server_sends_them() {
    let mut yard = estate(&[WEST], 70.0, 60.0, 0.0);
    yard.add_creature(OTHER, HUMAN, at(84.0, 51.0, 180.0));
    yard.world.move_to(OTHER, Goal::Position(at(84.0, 44.0, 180.0)), &MoveParams::default(), 1.0);
    yard.until(|yard| yard.place(OTHER).y < 46.0);
}
