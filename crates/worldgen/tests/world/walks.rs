//! A player goes everywhere that a newcomer is sent, among everything that the world file places.

use glam::{Vec2, Vec3, vec2, vec3};
use portalspace_base::{CellId, Guid, Landblock, Position, RecordId};
use portalspace_physics::{BodyDesc, Kind, Motion, MotionCommand, State, World};
use toml::{Table, Value};

use crate::{LIBRARY, WORLD};

const PLAYER: Guid = Guid(0x5000_0001);
const TICK: f64 = 1.0 / 29.0;
const VILLAGE: Landblock = Landblock(0xA9B4);
const BARROW: Landblock = Landblock(0x01D0);

#[test]
fn the_shut_door_stops_a_player_and_the_open_one_lets_them_upstairs() {
    let mut walk = Walk::from_start();
    let stopped = walk.push(0.0, 5.0);
    assert!((72.0..73.0).contains(&stopped.y), "{stopped}");

    walk.swing_door(MotionCommand::ON);
    walk.route(&[[84.0, 75.0], [89.5, 75.0], [89.5, 82.5], [86.0, 81.9]]);
    assert_eq!(walk.position().cell, VILLAGE.cell(0x102));
    assert!((walk.here().z - 22.8).abs() < 0.02, "{}", walk.here());
    let at_the_rail = walk.push(180.0, 2.0);
    assert!(at_the_rail.y > 81.0 && at_the_rail.z > 22.7, "{at_the_rail}");

    walk.route(&[[89.5, 82.0], [89.5, 75.0], [84.0, 75.0], [84.0, 70.0]]);
    assert!(walk.position().cell.is_outdoors());
    walk.swing_door(MotionCommand::OFF);
    assert!(walk.push(0.0, 3.0).y < 73.0);
}

#[test]
fn the_stairs_are_found_by_following_the_wall() {
    let mut walk = Walk::from_start();
    walk.swing_door(MotionCommand::ON);
    walk.route(&[[84.0, 75.0]]);
    walk.push(90.0, 3.0);
    assert!(walk.push(0.0, 4.0).z > 22.7, "{}", walk.here());
}

#[test]
fn the_pantry_can_be_entered() {
    let mut walk = Walk::from_start();
    walk.swing_door(MotionCommand::ON);
    walk.route(&[[84.0, 77.1], [79.2, 77.1], [79.2, 82.6], [83.0, 82.6]]);
    assert_eq!(walk.position().cell, VILLAGE.cell(0x104));
}

#[test]
fn the_shop_is_entered_by_its_door_alone() {
    let mut walk = Walk::from_start();
    walk.route(&[[91.0, 61.0], [101.0, 60.0]]);
    let at_the_counter = walk.push(90.0, 3.0);
    assert_eq!(walk.position().cell, VILLAGE.cell(0x106));
    assert!((106.0..107.0).contains(&at_the_counter.x), "{at_the_counter}");
    assert!(walk.push(0.0, 3.0).y < 64.5);
    walk.route(&[[105.0, 60.0], [100.0, 60.0], [100.0, 58.3]]);
    assert!(walk.push(90.0, 2.0).x < 103.0 && walk.position().cell.is_outdoors());
}

#[test]
fn the_inns_walls_hold_from_inside_and_outside() {
    for heading in (0..360).step_by(20).map(|degrees| degrees as f32) {
        let mut inside =
            Walk::at(Position::new(VILLAGE.cell(0x101), vec3(84.0, 76.0, 20.005), 0.0));
        let end = inside.push(heading, 5.0);
        assert!(!inside.position().cell.is_outdoors() && end.z > 19.99, "{heading}: {end}");

        let from = vec2(84.0, 79.0) - compass(heading) * 10.5;
        let mut outside = Walk::at(Position::new(VILLAGE.cell(1), from.extend(0.0), 0.0));
        let end = outside.push(heading, 2.5);
        assert!(
            !((77.0..91.0).contains(&end.x) && (73.0..85.0).contains(&end.y)),
            "{heading}: {end}"
        );
    }
}

#[test]
fn a_house_and_a_fence_stop_a_player() {
    let mut walk = Walk::from_start();
    walk.route(&[[84.0, 46.0]]);
    assert!(walk.push(180.0, 3.0).y > 42.0);
    walk.route(&[[84.0, 48.0], [110.0, 48.0]]);
    assert!(walk.push(0.0, 3.0).y < 52.0);
}

#[test]
fn those_in_the_first_view_are_near_and_can_be_walked_straight_to() {
    let sights = [
        ("warden", 8.0..15.0),
        ("grocer", 8.0..15.0),
        ("basket", 5.0..10.0),
        ("key", 5.0..10.0),
        ("chest", 5.0..15.0),
        ("door", 9.5..10.5),
    ];
    for (kind, distances) in sights {
        let mut walk = Walk::from_start();
        let offset = (walk.placed(kind).1 - walk.here()).truncate();
        assert!(
            distances.contains(&offset.length()) && offset.x.abs() < offset.y,
            "{kind}: {offset}"
        );
        walk.route(&[(walk.here().truncate() + offset - offset.normalize() * 1.5).into()]);
    }
}

#[test]
fn the_road_leads_to_the_camp_which_is_out_of_sight_of_the_village() {
    let mut walk = Walk::from_start();
    assert!(walk.placed("capling").1.distance(walk.here()) > 70.0);
    walk.route(&[[84.0, 56.0], [97.0, 48.0], [144.0, 48.0], [160.0, 64.0], [165.0, 69.0]]);
    assert!(walk.placed("mossback").1.distance(walk.here()) < 8.0);
}

#[test]
fn the_lane_leads_to_the_portal() {
    let mut walk = Walk::from_start();
    walk.route(&[[96.0, 62.0], [96.0, 96.0], [120.0, 120.0], [127.5, 127.5]]);
    assert!(walk.placed("portal_in").1.distance(walk.here()) < 2.6);
}

#[test]
fn the_dungeon_can_be_walked_to_its_chest_and_its_way_out_and_back() {
    let file: Table = WORLD.world_file.parse().unwrap();
    let mut walk = Walk::at(spot(&file["kinds"]["portal_in"]["behaviour"]["portal"]["to"]));
    walk.route(&[[30.0, -56.0], [9.8, -56.0]]);
    assert_eq!(walk.position().cell, BARROW.cell(0x104));
    assert!(walk.placed("hoard").1.distance(walk.here()) < 2.0);
    walk.route(&[[30.0, -56.0], [30.0, -25.0]]);
    assert_eq!(walk.position().cell, BARROW.cell(0x106));
    assert!((walk.here().z + 4.0).abs() < 0.02, "{}", walk.here());
    walk.route(&[[30.0, -80.0]]);
    let against_the_wall = walk.push(90.0, 3.0);
    assert!(against_the_wall.x < 34.6 && against_the_wall.z.abs() < 0.02, "{against_the_wall}");
}

#[test]
fn everything_placed_has_room_to_stand_where_it_is_put() {
    let mut walk = Walk::from_start();
    walk.wait(1.0);
    for (guid, kind, position) in &walk.things {
        let body = walk.world.body(*guid).unwrap();
        let moved = position.offset_to(&body.position());
        assert!(body.is_settled() && moved.length() < 0.05, "{kind} moved by {moved}");
        assert_eq!(body.position().cell, position.cell, "{kind}");
    }
}

#[test]
fn people_walk_run_and_sidestep_at_the_games_speeds_in_every_stance() {
    use MotionCommand as Command;
    for style in [
        Command::NON_COMBAT,
        Command::HAND_COMBAT,
        Command::SWORD_COMBAT,
        Command::BOW_COMBAT,
        Command::MAGIC,
    ] {
        for (forward, sidestep_speed, speed) in [
            (Command::WALK_FORWARD, 0.0, 3.12),
            (Command::RUN_FORWARD, 0.0, 4.0),
            (Command::READY, 1.0, 1.25),
        ] {
            let mut walk = Walk::at(Position::new(VILLAGE.cell(1), vec3(76.0, 48.0, 0.0), 90.0));
            walk.world.set_motion(
                PLAYER,
                &Motion { style, forward, sidestep_speed, ..Motion::default() },
            );
            walk.wait(1.0);
            let from = walk.here();
            walk.wait(2.0);
            let measured = walk.here().distance(from) / 2.0;
            assert!((measured - speed).abs() < 0.08, "{style:?} {forward:?}: {measured}");
        }
    }
}

struct Walk {
    world: World,
    now: f64,
    /// What the world file places, with its kind.
    things: Vec<(Guid, String, Position)>,
}

impl Walk {
    fn from_start() -> Self {
        Self::at(spot(&WORLD.world_file.parse::<Table>().unwrap()["start"]))
    }

    fn at(start: Position) -> Self {
        let mut walk = Self { world: World::new(0.0), now: 0.0, things: Vec::new() };
        for landblock in [VILLAGE, BARROW] {
            walk.world.load_landblock(&LIBRARY, landblock).unwrap();
        }
        let file: Table = WORLD.world_file.parse().unwrap();
        for (guid, place) in (1..).map(Guid).zip(file["place"].as_array().unwrap()) {
            let kind = place["kind"].as_str().unwrap();
            let setup = RecordId(file["kinds"][kind]["setup"].as_integer().unwrap() as u32);
            let desc = walk.describe(setup, spot(place));
            walk.things.push((guid, kind.to_owned(), desc.position));
            let state = if kind == "door" { State::HAS_PHYSICS_BSP } else { desc.state };
            walk.world.insert(guid, BodyDesc { state, ..desc });
        }
        let player = walk.describe(RecordId(0x0200_0001), start);
        walk.world.insert(PLAYER, BodyDesc { kind: Kind::Player, local: true, ..player });
        walk.world.hold_run(PLAYER, true);
        walk.wait(0.3);
        walk
    }

    /// Outdoors, a body with no height is put on the ground.
    fn describe(&mut self, setup: RecordId, mut position: Position) -> BodyDesc {
        if position.cell.is_outdoors() && position.frame.origin.z == 0.0 {
            let origin = &mut position.frame.origin;
            origin.z = self.world.ground_height(VILLAGE, origin.x, origin.y).unwrap() + 0.005;
            position = Position::outdoors(VILLAGE, position.frame).unwrap();
        }
        BodyDesc::new(self.world.model(&LIBRARY, setup, RecordId::NONE).unwrap(), position)
    }

    fn placed(&self, kind: &str) -> (Guid, Vec3) {
        let (guid, _, position) = self.things.iter().find(|thing| thing.1 == kind).unwrap();
        (*guid, position.frame.origin)
    }

    fn position(&self) -> Position {
        self.world.body(PLAYER).unwrap().position()
    }

    fn here(&self) -> Vec3 {
        self.position().frame.origin
    }

    fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds / TICK).round() as u32 {
            self.now += TICK;
            self.world.update(self.now);
        }
    }

    /// Only the animation's hooks change whether the door collides.
    fn swing_door(&mut self, forward: MotionCommand) {
        self.world.set_motion(self.placed("door").0, &Motion { forward, ..Motion::default() });
        self.wait(1.5);
    }

    /// Runs on one heading for a time, and says where that ends.
    fn push(&mut self, heading: f32, seconds: f64) -> Vec3 {
        self.world.set_heading(PLAYER, heading);
        self.world.press(PLAYER, MotionCommand::WALK_FORWARD);
        self.wait(seconds);
        self.world.release(PLAYER, MotionCommand::WALK_FORWARD);
        self.here()
    }

    /// Runs to each point in turn, and fails if anything much delays that.
    #[track_caller]
    fn route(&mut self, points: &[[f32; 2]]) {
        const SLOWEST: f32 = 2.5;
        self.world.press(PLAYER, MotionCommand::WALK_FORWARD);
        for goal in points.iter().copied().map(Vec2::from) {
            let way = |walk: &Self| goal - walk.here().truncate();
            let deadline = self.now + f64::from(way(self).length() / SLOWEST) + 0.5;
            while way(self).length() > 0.25 {
                assert!(self.now < deadline, "held up at {} on the way to {goal}", self.here());
                self.world.set_heading(PLAYER, way(self).x.atan2(way(self).y).to_degrees());
                self.wait(TICK);
            }
        }
        self.world.release(PLAYER, MotionCommand::WALK_FORWARD);
        self.wait(0.3);
    }
}

fn compass(heading: f32) -> Vec2 {
    Vec2::from_angle((90.0 - heading).to_radians())
}

fn spot(spot: &Value) -> Position {
    let number = |value: &Value| {
        value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap() as f32
    };
    let at = Vec3::from([0, 1, 2].map(|axis| spot["at"].get(axis).map_or(0.0, number)));
    Position::new(
        CellId(spot["cell"].as_integer().unwrap() as u32),
        at,
        spot.get("heading").map_or(0.0, number),
    )
}
