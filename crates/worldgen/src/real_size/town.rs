//! A town and its country, with the counts of Holtburg and of the 17 x 17 landblocks round it.

use glam::{IVec2, Vec2, ivec2, vec2};
use portalspace_base::{CellId, Frame, Landblock, Position};
use portalspace_dat::{Fixture, LandblockInfo, Terrain, TerrainPoint};

use super::{
    filler::prop,
    map,
    street::{Street, house},
};
use crate::{art::ground::Ground, kit::chance, land::points_of, store::Store};

/// The town's landblock. Places are in its coordinates.
pub(super) const CENTRE: Landblock = Landblock(0x4040);
/// In metres, and as an index into the region's heights.
const LEVEL: (f32, u8) = (30.0, 60);
const START: Vec2 = vec2(96.0, 60.0);
/// Half the width of the way north, which holds the plaza and has nothing on it.
const CLEAR: f32 = 38.0;
/// A landblock of level lawn.
pub(super) const ARENA: IVec2 = ivec2(2, -1);
/// It is loaded only from north of the town's landblock.
const SUBURB: [[i32; 2]; 3] = [[-1, 5], [0, 5], [1, 5]];
const HAMLETS: [[i32; 2]; 12] = [
    [1, 0],
    [-1, 1],
    [0, -2],
    [-3, 0],
    [3, 2],
    [-2, -4],
    [5, -2],
    [-6, 3],
    [6, 6],
    [-5, -7],
    [7, -6],
    [2, 8],
];

/// What stands on one landblock.
struct Settlement {
    /// How many rooms each house has.
    houses: &'static [u8],
    /// Those of a house that is gone, which lie past the count.
    old_rooms: u8,
    lamp_posts: i32,
    fires: i32,
    statics: i32,
    /// The first of the props that it is furnished with, and how many kinds.
    stock: (u32, u32),
}

const TOWN: Settlement = Settlement {
    houses: &[10, 10, 11, 10, 10, 10, 11, 10, 10, 10, 11, 10],
    old_rooms: 15,
    lamp_posts: 24,
    fires: 6,
    statics: 114,
    stock: (0, 84),
};
const HAMLET: Settlement = Settlement {
    houses: &[4; 2],
    old_rooms: 0,
    lamp_posts: 2,
    fires: 0,
    statics: 31,
    stock: (60, 60),
};
const SUBURB_BLOCK: Settlement =
    Settlement { houses: &[4; 8], lamp_posts: 10, statics: 100, stock: (120, 100), ..HAMLET };

pub(super) fn start() -> Position {
    Position::outdoors(CENTRE, Frame::at(START.extend(LEVEL.0))).expect("the town is on the map")
}

pub(super) fn write(store: &mut Store, street: &Street) {
    let suburb = SUBURB.map(|at| (at, &SUBURB_BLOCK));
    let settled =
        [([0, 0], &TOWN)].into_iter().chain(suburb).chain(HAMLETS.map(|at| (at, &HAMLET)));
    let mut houses = 0;
    for (at, settlement) in settled {
        let info = settlement.write(store, landblock(at.into()), street, &mut houses);
        store.cell.add(landblock(at.into()), &info);
    }
    // Far enough for every landblock that shares a point with a level one.
    for at in (-9..=9).flat_map(|east| (-9..=9).map(move |north| ivec2(east, north))) {
        let points = points_of(at).map(point);
        let (heights, points) = (points.map(|point| point.0), points.map(|point| point.1));
        store.cell.add(landblock(at), &Terrain { has_info: is_settled(at), points, heights });
    }
}

fn landblock(at: IVec2) -> Landblock {
    CENTRE.neighbour(at.x, at.y).expect("the town is far from the map's edge")
}

fn is_settled(at: IVec2) -> bool {
    at == IVec2::ZERO || SUBURB.contains(&at.into()) || HAMLETS.contains(&at.into())
}

/// The height and kind of a point, counted from the town's south-west corner.
fn point(at: IVec2) -> (u8, TerrainPoint) {
    let sharing = [[0, 0], [0, 1], [1, 0], [1, 1]]
        .map(|by| (at - IVec2::from(by)).div_euclid(IVec2::splat(8)));
    let on_the_way = (3..=5).contains(&at.x) && (0..=12).contains(&at.y);
    if on_the_way || sharing.iter().any(|&it| is_settled(it) || it == ARENA) {
        (LEVEL.1, TerrainPoint::new(Ground::Lawn as u8, 0, at.x == 4 || at.y == 2))
    } else {
        map::point(at + 8 * ivec2(CENTRE.x().into(), CENTRE.y().into()))
    }
}

impl Settlement {
    fn write(
        &self,
        store: &mut Store,
        on: Landblock,
        street: &Street,
        houses: &mut u8,
    ) -> LandblockInfo {
        let mut info = LandblockInfo::default();
        let mut build = |lot, first: u32, rooms| {
            *houses += 1;
            house(store, on.cell(CellId::FIRST_ROOM + first as u16), house_lot(lot), *houses, rooms)
        };
        for (lot, &rooms) in self.houses.iter().enumerate() {
            info.buildings.push(build(lot, info.room_count, rooms));
            info.room_count += u32::from(rooms);
        }
        if self.old_rooms > 0 {
            build(self.houses.len(), info.room_count, self.old_rooms);
        }
        let object = |number: i32| {
            let roll = |seed| chance(on.0.into(), number, seed);
            // Props come in runs of four, as the records of one patch would.
            let kind = self.stock.0 + (number as u32 + 31 * u32::from(on.x())) % self.stock.1;
            let (model, across) = match number - self.lamp_posts {
                ..0 => (street.lamp_post, 0.0),
                after if after < self.fires => (street.fire, 2.0),
                _ => (prop(kind / 4 * 83 + kind % 4), 2.0 + 6.0 * roll(1)),
            };
            let side = if number % 2 == 0 { -1.0 } else { 1.0 };
            let at = vec2(START.x + side * (CLEAR + across), 40.0 + 130.0 * roll(2));
            Fixture { model, frame: Frame::facing(at.extend(LEVEL.0), 360.0 * roll(3)) }
        };
        info.objects = (0..self.statics).map(object).collect();
        info
    }
}

/// Houses face the plaza: four to the west and four to the east by turns, and the rest to the north.
/// Each is in a cell of its own.
fn house_lot(lot: usize) -> Frame {
    let (at, heading) = match lot {
        0..8 => {
            let side = if lot.is_multiple_of(2) { -1.0 } else { 1.0 };
            (vec2(START.x + side * (CLEAR + 12.0), 84.0 + 24.0 * (lot / 2) as f32), side * 90.0)
        }
        _ => (vec2([60.0, 132.0, 82.0, 110.0, 20.0][lot - 8], 174.0), 0.0),
    };
    Frame::facing(at.extend(LEVEL.0), heading)
}
