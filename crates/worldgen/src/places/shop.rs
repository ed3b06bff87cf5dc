//! The shop, across the lane from the square: one room, with a counter facing its open door. As with
//! the inn, its origin is the middle of the doorstep.

use glam::vec3;
use portalspace_base::{CellId, Frame};
use portalspace_dat::Building;

use super::inn::{DOORWAY, open_fronted, panelling, threshold, wainscot};
use crate::{
    art::*,
    kit::*,
    land::VILLAGE_LEVEL,
    props::{
        furniture::*,
        house::{self, House},
        yard::awning,
    },
    store::{Chamber, Store},
};

/// `[x, y, heading]`: it runs east from its door.
pub(super) const SPOT: [f32; 3] = [103.0, 60.0, 90.0];

const HOUSE: House = House {
    width: 10.0,
    depth: 7.0,
    storeys: &[(3.4, "ww.ww", "/w\\")],
    roof_height: 3.4,
    plaster: ROSE_PLASTER,
    roof: RED_TILES,
    trim: TEAL,
};

/// The inside faces of the walls, and the heights of the ceiling and the counter.
const SIDE: f32 = 4.5;
const FRONT: f32 = 0.5;
const BACK: f32 = 6.5;
const CEILING: f32 = 3.3;
const COUNTER: f32 = 1.0;

/// Gives the building and its number of rooms.
pub(super) fn write(store: &mut Store, first: CellId) -> (Building, u16) {
    let [x, y, heading] = SPOT;
    let chambers = [
        threshold(FRONT),
        Chamber {
            min: vec3(-SIDE, FRONT, 0.0),
            max: vec3(SIDE, BACK, CEILING),
            floor: PLANKS,
            walls: ROSE_PLASTER,
            ceiling: DARK_PLANKS,
            contents: walls() + stock(),
        },
    ];
    let frame = Frame::facing(vec3(x, y, VILLAGE_LEVEL), heading);
    (store.building(first, frame, open_fronted(&HOUSE), &chambers), chambers.len() as u16)
}

/// What stands round the shop and hangs on it.
pub(super) fn trimmings() -> Model {
    let middle = HOUSE.depth / 2.0;
    awning(3.4, 1.8).at(-3.2, -0.1, 3.0).paired()
        + block([-1.2, -0.7, 0.0], [1.2, 0.0, 0.05], ROCK).graded(-0.5, 0.4)
        + wall_lantern(6.0).scaled(0.75).at(1.3, -0.1, 2.0)
        + barrel().at(-4.4, -0.8, 0.0)
        + packing_case().at(-3.3, -0.8, 0.0)
        + packing_case().scaled(0.7).facing(25.0).at(-3.3, -0.8, 0.82)
        + sack().at(-2.3, -0.7, 0.0)
        + sack().at(3.0, -0.6, 0.0)
        + barrel().at(3.9, -0.7, 0.0)
        + house::chimney(3.4).at(3.0, middle + 0.7, 4.1)
        + HOUSE.shadow().at(0.0, middle, -0.01)
}

fn walls() -> Model {
    let (depth, middle) = (BACK - FRONT, (BACK + FRONT) / 2.0);
    let front =
        panelling(2.0 * SIDE, CEILING, "ww.ww") + wainscot(DOORWAY[0] / 2.0 + 0.1, SIDE).paired();
    let side = panelling(depth, CEILING, "/w\\") + wainscot(-depth / 2.0, depth / 2.0);
    let back = panelling(2.0 * SIDE, CEILING, ".....")
        + wainscot(-SIDE, SIDE)
        + shelves(5.2).at(0.0, -0.05, 1.45)
        + panel(0.9, 1.5, BANNER).at(3.6, -0.1, 2.05).paired()
        + wall_lantern(4.5).scaled(0.8).at(2.75, -0.05, 2.35).paired();
    let joist = beam([1.8, FRONT, CEILING - 0.1], [1.8, BACK, CEILING - 0.1], 0.22, TIMBER);
    front.facing(180.0).at(0.0, FRONT, 0.0)
        + side.facing(90.0).at(SIDE, middle, 0.0).paired()
        + back.at(0.0, BACK, 0.0)
        + joist.paired()
        + lantern(6.0).at(1.8, 2.6, CEILING - 0.62).paired()
}

fn stock() -> Model {
    let pan = sleeve(6, &[(0.0, 0.1), (0.12, 0.14)], GOLD)
        + rod([0.0, 0.0, 0.1], [0.0, 0.0, 0.42], [0.006; 2], IRON);
    let scales = lathe(5, &[(0.1, 0.0), (0.015, 0.05), (0.015, 0.46)], GOLD)
        + beam([-0.25, 0.0, 0.42], [0.25, 0.0, 0.42], 0.02, GOLD)
        + pan.at(0.25, 0.0, 0.0).paired();
    let wares = scales.at(1.15, 0.0, 0.0)
        + loaf().at(-1.0, -0.05, 0.0)
        + bottle(RED).at(-1.45, 0.1, 0.0)
        + bottle(BLUE).at(-1.62, -0.1, 0.0);
    let counter = slab(3.6, 0.55, COUNTER - 0.08, DARK_PLANKS).boxed()
        + slab(3.8, 0.7, 0.08, OAK).at(0.0, 0.0, COUNTER - 0.08).graded(0.0, 1.6)
        + wares.at(0.0, 0.0, COUNTER);
    let bolts = [(RED, -0.24), (TEAL, 0.0), (LINEN, 0.24)].map(|(cloth, y)| {
        lathe(6, &[(0.11, -0.35), (0.11, 0.35)], cloth).leaned(90.0).at(0.0, y, 0.93)
    });
    counter.at(0.0, 4.4, 0.0)
        + mat(2.0, 2.8, RUG).at(0.0, 2.3, 0.04)
        + (packing_case() + bolts.into_iter().sum()).at(-3.8, 3.4, 0.0)
        + barrel().at(3.9, 5.8, 0.0).paired()
        + barrel().at(3.9, 1.2, 0.0)
        + [[3.9, 2.1], [4.0, 2.8], [-3.9, 1.1], [-3.9, 4.7]]
            .map(|[x, y]| sack().at(x, y, 0.0))
            .into_iter()
            .sum()
}
