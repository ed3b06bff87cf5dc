//! The game's largest dungeon and an Academy, as mazes of square rooms that share sixteen shapes.

use glam::{IVec2, Vec3, ivec2, vec3};
use portalspace_base::{CellId, Frame, Landblock, Position, RecordId};
use portalspace_dat::{
    Environment, Fixture, LandblockInfo, PortalFlags, Room, RoomPortal, Setup, Terrain,
};

use super::{bodies::FILLER_PART, filler::prop};
use crate::{
    art::*,
    effects,
    kit::*,
    store::{Band, Chamber, Span, Store},
};

const SIDE: f32 = 10.0;
/// East, south, west and north, in columns and rows. A shape's number has a bit for each door.
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// A room lists those within so many doors as visible. No straight way is longer.
const SIGHT: usize = 4;
/// One room in this many has a portal that names a way back which the next room lacks.
const UNMATCHED: i32 = 400;

pub(super) struct Maze {
    landblock: Landblock,
    columns: i32,
    rooms: i32,
    /// They are left from an older version, and lie below the others and past the count.
    old_rooms: i32,
    /// Each has a light and an emitter.
    torches: i32,
    particles: i32,
    kinds_of_prop: i32,
    start: i32,
}

pub(super) const DUNGEON: Maze = Maze {
    landblock: Landblock(0x00D1),
    columns: 70,
    rooms: 4213,
    old_rooms: 0,
    torches: 348,
    particles: 2469,
    kinds_of_prop: 60,
    start: 710,
};
pub(super) const ACADEMY: Maze = Maze {
    landblock: Landblock(0x8603),
    columns: 24,
    rooms: 568,
    old_rooms: 1595,
    torches: 323,
    particles: 5109,
    kinds_of_prop: 168,
    start: 0xAD,
};

pub(super) fn write(store: &mut Store) {
    let chamber = Chamber {
        min: vec3(-SIDE, -SIDE, 0.0) / 2.0,
        max: vec3(SIDE / 2.0, SIDE / 2.0, 6.0),
        floor: FLAGSTONES,
        walls: VAULT,
        ceiling: CAVE,
        contents: Model::default(),
    };
    let beyond = |way: usize| -> Span {
        let middle = offset(WAYS[way]) * 0.7;
        (middle - vec3(2.0, 2.0, 0.0), middle + vec3(2.0, 2.0, 4.0))
    };
    let tiles = (0..16).map(|shape: usize| {
        let doors: Vec<_> = (0..4).filter(|way| shape >> way & 1 == 1).map(beyond).collect();
        store.tile(&chamber, &doors)
    });
    let (shapes, surfaces): (Vec<_>, Vec<_>) = tiles.unzip();
    let polygons = shapes.iter().map(|shape| shape.portals.clone()).collect();
    let tiles = Tiles { environment: store.add(&Environment { shapes }), surfaces, polygons };
    for maze in [DUNGEON, ACADEMY] {
        maze.write(store, &tiles);
    }
}

/// Each shape's surfaces, and the polygons of its doors.
struct Tiles {
    environment: RecordId,
    surfaces: Vec<Vec<RecordId>>,
    polygons: Vec<Vec<u16>>,
}

/// Like the game's own dungeons, these run south from their landblock's corner.
fn offset(place: IVec2) -> Vec3 {
    vec3(place.x as f32, -place.y as f32, 0.0) * SIDE
}

impl Maze {
    pub(super) fn start(&self) -> Position {
        Position::new(self.cell(self.start), offset(self.place(self.start)), 0.0)
    }

    fn cell(&self, room: i32) -> CellId {
        self.landblock.cell(CellId::FIRST_ROOM + room as u16)
    }

    fn place(&self, room: i32) -> IVec2 {
        ivec2(room % self.columns, room / self.columns)
    }

    /// The room behind a door, if there is a door that way.
    fn through(&self, room: i32, way: usize) -> Option<i32> {
        let (here, there) = (self.place(room), self.place(room) + WAYS[way]);
        let other = there.y * self.columns + there.x;
        let exists = (0..self.columns).contains(&there.x)
            && (0..self.rooms + self.old_rooms).contains(&other)
            && (other < self.rooms) == (room < self.rooms);
        let door = here.min(there);
        let along = if way.is_multiple_of(2) { door.x + 2 * door.y } else { door.y + 2 * door.x };
        let is_open = along % (SIGHT as i32 + 1) != 0
            && ([room, other].contains(&self.start)
                || chance(door.x, door.y, way as u32 % 2) < 0.85);
        (exists && is_open).then_some(other)
    }

    fn doors(&self, room: i32) -> impl Iterator<Item = (usize, i32)> {
        (0..4).filter_map(move |way| Some((way, self.through(room, way)?)))
    }

    fn visible_from(&self, room: i32) -> Vec<u16> {
        let (mut seen, mut done) = (vec![room], 0);
        for _ in 0..SIGHT {
            for index in std::mem::replace(&mut done, seen.len())..done {
                for (_, other) in self.doors(seen[index]) {
                    if !seen.contains(&other) {
                        seen.push(other);
                    }
                }
            }
        }
        seen[1..].iter().map(|&other| self.cell(other).index()).collect()
    }

    fn write(&self, store: &mut Store, tiles: &Tiles) {
        let least = self.particles / self.torches;
        let torches = [least, least + 1].map(|particles| torch(store, particles));
        for room in 0..self.rooms + self.old_rooms {
            let depth = if room < self.rooms { 0.0 } else { 30.0 };
            let frame = Frame::at(offset(self.place(room)).with_z(-depth));
            let shape: usize = self.doors(room).map(|(way, _)| 1 << way).sum();
            let portal = |((_, other), &polygon): ((usize, i32), &u16)| RoomPortal {
                flags: PortalFlags::EXACT_MATCH | PortalFlags::FACES_OWNER,
                polygon,
                room: self.cell(other).index(),
                other_portal: self.doors(other).take_while(|back| back.1 != room).count() as u16,
            };
            let mut portals: Vec<_> =
                self.doors(room).zip(&tiles.polygons[shape]).map(portal).collect();
            if let Some(first) = portals.first_mut().filter(|_| room % UNMATCHED == 0) {
                first.other_portal = WAYS.len() as u16;
            }
            let objects = self.furniture(room, torches);
            let objects =
                objects.map(|(model, at)| Fixture { model, frame: frame.then(&Frame::at(at)) });
            let record = Room {
                cell: self.cell(room),
                surfaces: tiles.surfaces[shape].clone(),
                environment: tiles.environment,
                shape: shape as u16,
                frame,
                portals,
                visible_rooms: self.visible_from(room),
                objects: objects.collect(),
                ..Room::default()
            };
            store.cell.add(record.cell, &record);
        }
        let info = LandblockInfo { room_count: self.rooms as u32, ..LandblockInfo::default() };
        store.cell.add(self.landblock, &info);
        store.cell.add(self.landblock, &Terrain { has_info: true, ..Terrain::default() });
    }

    /// The torches are spread evenly. Half the rooms have a prop, and one in five an invisible marker.
    fn furniture(
        &self,
        room: i32,
        torches: [RecordId; 2],
    ) -> impl Iterator<Item = (RecordId, Vec3)> {
        let [before, after] = [room, room + 1].map(|it| it * self.torches / self.rooms);
        let torch = torches[usize::from(before < self.particles % self.torches)];
        let prop = prop(3000 + (room / 2 % self.kinds_of_prop) as u32);
        [
            (room < self.rooms && before < after).then_some((torch, vec3(3.2, 4.7, 2.4))),
            (room % 2 == 0 && room != self.start).then_some((prop, vec3(-3.4, 3.4, 0.0))),
            (room % 5 == 0).then_some((FILLER_PART, Vec3::ZERO)),
        ]
        .into_iter()
        .flatten()
    }
}

fn torch(store: &mut Store, particles: i32) -> RecordId {
    let cup = |sides| {
        lathe(sides, &[(0.03, -0.5), (0.04, 0.0), (0.15, 0.2)], IRON)
            + sleeve(sides, &[(0.1, 0.2), (0.0, 0.45)], FLAME)
    };
    let lit = cup(8).shining([0.0, -0.5, 0.4], 0xFFC490, 13.5);
    let parts = vec![store.banded(
        &lit,
        9.0,
        &[Band::Coarser(&cup(5), 15.0), Band::Coarser(&cup(3), 40.0)],
    )];
    let default_script = effects::flame(store, particles, Vec3::Z * 0.25);
    let setup = Setup { parts, default_script, ..store.setup(&[(&lit, Frame::IDENTITY)]) };
    store.add(&setup)
}
