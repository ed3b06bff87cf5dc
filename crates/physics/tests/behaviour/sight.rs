//! Rays, the camera's sweep, and other questions put to the map.

use glam::Vec3;
use portalspace_base::{CellId, Position};

use crate::yard::*;

fn eye(cell: CellId, x: f32, y: f32) -> Position {
    Position::new(cell, Vec3::new(x, y, FLOOR + 1.0), 0.0)
}

fn outside(x: f32, y: f32) -> Position {
    eye(at(x, y, 0.0).cell, x, y)
}

#[test]
fn a_ray_meets_ground_buildings_rooms_and_fixtures() {
    let world = Yard::new().world;
    let cases = [
        (outside(30.0, 30.0), Vec3::new(0.0, 3.0, -1.0), 10f32.sqrt()),
        (outside(100.0, 100.0), Vec3::X, 26.0),
        (outside(87.0, 60.0), Vec3::Y, 16.0),
        // In at the door, through three rooms, to the ledge.
        (outside(84.0, 60.0), Vec3::Y, 29.0),
        (eye(HALL, 84.0, 80.0), Vec3::X, 4.5),
        (outside(108.0, 30.0), Vec3::Y, 5.6),
        (outside(108.0, 5.0), Vec3::Y, 6.0),
        (outside(60.0, 50.0), Vec3::Y, 9.0),
    ];
    for (from, way, distance) in cases {
        assert_near(world.ray(&from, way, 50.0).unwrap(), distance, 0.01);
        assert_eq!(world.ray(&from, way, distance - 0.1), None);
    }
    assert_eq!(world.ray(&eye(HALL, 84.0, 80.0), Vec3::NEG_Y, 50.0), None);
    assert_eq!(world.ray(&outside(30.0, 30.0), Vec3::ZERO, 50.0), None);
}

#[test]
fn the_camera_stops_short_of_walls_ground_and_shut_doors() {
    let mut yard = Yard::new();
    let pivot = eye(HALL, 84.0, 80.0);
    let swept = |yard: &Yard, from: &Position, by: Vec3| {
        yard.world.sweep_camera(from, from.frame.origin + by, 0.25)
    };
    let at_wall = swept(&yard, &pivot, Vec3::X * 10.0);
    assert_eq!(at_wall.cell, HALL);
    assert_near(at_wall.frame.origin.x, 88.25, 0.01);
    assert_near(
        swept(&yard, &outside(30.0, 30.0), Vec3::new(0.0, 5.0, -5.0)).frame.origin.z,
        FLOOR + 0.25,
        0.01,
    );

    let out_of_doors = swept(&yard, &pivot, Vec3::NEG_Y * 10.0);
    assert_eq!((out_of_doors.cell, out_of_doors.frame.origin.y), (at(84.0, 70.0, 0.0).cell, 70.0));
    let door = yard.door(SHUT);
    yard.world.insert(OTHER, door);
    let at_door = swept(&yard, &pivot, Vec3::NEG_Y * 10.0);
    assert_eq!(at_door.cell, PORCH);
    assert_near(at_door.frame.origin.y, 76.85, 0.01);

    let next_door = swept(&yard, &outside(1.0, 30.0), Vec3::new(-3.0, 0.0, 3.0));
    assert_eq!(next_door.cell.landblock(), HOME.neighbour(-1, 0).unwrap());
    assert_near(next_door.frame.origin.x, 190.0, 0.001);
}

#[test]
fn a_point_is_found_in_its_room_or_outdoors() {
    let world = Yard::new().world;
    let cell = |position| world.locate(&position).map(|found| found.cell);
    assert_eq!(cell(outside(84.0, 80.0)), Some(HALL));
    assert_eq!(cell(eye(HALL, 30.0, 30.0)), Some(at(30.0, 30.0, 0.0).cell));
    assert_eq!(cell(eye(HOME.cell(0x777), 30.0, 30.0)), None);
    assert_eq!(world.ground_height(HOME, 126.0, 20.0), Some(95.0));
    assert_eq!(world.ground_height(HOME, 1000.0, 20.0), None);
}

#[test]
fn wireframes_outline_what_is_near() {
    let yard = Yard::with_player(at(106.0, 58.0, 0.0));
    let mut lines = Vec::new();
    yard.world.wireframes(&at(106.0, 58.0, 0.0), 5.0, &mut lines);
    let passes =
        |point: Vec3| lines.iter().flat_map(|line| line.ends).any(|end| end.distance(point) < 0.01);
    assert!(passes(Vec3::new(103.0, 59.75, 97.0)), "the wall's corner");
    assert!(passes(Vec3::new(106.48, 58.0, 94.48)), "the player's feet");
    assert!(!passes(Vec3::new(59.0, 59.0, 96.0)), "the far block");
}
