//! The inn. Its origin is the middle of the doorstep, and it runs north from there: a doorway, a
//! tall hall with stairs up the east wall to a gallery, and a pantry under that.

use glam::{Vec3, vec3};
use portalspace_base::{CellId, Frame};
use portalspace_dat::Building;

use crate::{
    art::*,
    kit::*,
    land::VILLAGE_LEVEL,
    props::{
        furniture::*,
        house::{self, House, casement, flower_box, framing, timber},
        yard::{bench, woodpile},
    },
    store::{Chamber, Store},
};

/// The game collides with a building only in the 24 m cell that holds its origin, so the whole inn
/// lies in one.
pub(super) const ORIGIN: [f32; 2] = [84.0, 73.0];
/// The width and height of the door.
pub(crate) const DOORWAY: [f32; 2] = [1.8, 2.6];

const HOUSE: House = House {
    width: 14.0,
    depth: 12.0,
    storeys: &[(3.0, "/ww.ww\\", "/w-w\\"), (2.8, "wxw-wxw", "xw-wx")],
    roof_height: 4.0,
    plaster: PLASTER,
    roof: RED_TILES,
    trim: TEAL,
};

/// The inside faces of the walls, and the heights of the gallery and the ceiling.
const SIDE: f32 = 6.5;
const FRONT: f32 = 0.8;
const PARTITION: f32 = 8.0;
const BACK: f32 = 11.5;
const GALLERY: f32 = 2.8;
const CEILING: f32 = 5.6;
/// The stairs' west edge and their foot.
const STAIRS: [f32; 2] = [4.3, 3.2];

/// Gives the building and its number of rooms.
pub(super) fn write(store: &mut Store, first: CellId) -> (Building, u16) {
    let chamber = |min: [f32; 3], max: [f32; 3], floor, walls, contents| Chamber {
        min: min.into(),
        max: max.into(),
        floor,
        walls,
        ceiling: DARK_PLANKS,
        contents,
    };
    let chambers = [
        threshold(FRONT),
        chamber([-SIDE, FRONT, 0.0], [SIDE, PARTITION, CEILING], PLANKS, PLASTER, hall()),
        chamber([-SIDE, PARTITION, GALLERY], [SIDE, BACK, CEILING], PLANKS, PLASTER, gallery()),
        chamber(
            [-5.6, PARTITION, 0.0],
            [-4.0, PARTITION + 0.4, 2.3],
            FLAGSTONES,
            DARK_PLANKS,
            Model::default(),
        ),
        chamber([-SIDE, PARTITION + 0.4, 0.0], [2.0, BACK, 2.55], FLAGSTONES, MASONRY, pantry()),
    ];
    let origin = vec3(ORIGIN[0], ORIGIN[1], VILLAGE_LEVEL);
    (store.building(first, Frame::at(origin), shell(), &chambers), chambers.len() as u16)
}

fn shell() -> Model {
    // A gable of its own stands over the door.
    let gable = house::gable(6.0, 3.0, PLASTER).at(0.0, -0.62, 0.0)
        + house::roof(6.0, 3.0, 5.0, RED_TILES).at(0.0, 1.9, 0.0)
        + block([-3.1, -0.72, -0.3], [3.1, 0.0, 0.02], TIMBER)
        + [1.0, 3.0]
            .map(|x| beam([x, 0.0, -0.9], [x, -0.6, -0.25], 0.15, TIMBER).paired())
            .into_iter()
            .sum();
    open_fronted(&HOUSE) + gable.at(0.0, 0.0, HOUSE.eaves())
}

/// The room that is only the thickness of the wall in the doorway.
pub(super) fn threshold(depth: f32) -> Chamber {
    let [width, height] = DOORWAY;
    Chamber {
        min: vec3(-width / 2.0, 0.0, 0.0),
        max: vec3(width / 2.0, depth, height),
        floor: FLAGSTONES,
        walls: MASONRY,
        ceiling: DARK_PLANKS,
        contents: Model::default(),
    }
}

/// A house that runs north from a doorway in the middle of its front.
pub(super) fn open_fronted(house: &House) -> Model {
    let [width, height] = DOORWAY;
    let (x, top) = (width / 2.0, house.storeys[0].0);
    let lintel = polygon(
        [[-x, 0.0, height], [x, 0.0, height], [x, 0.0, top], [-x, 0.0, top]],
        house.plaster,
    );
    let frame = block([x, -0.2, 0.0], [x + 0.26, 0.0, height], TIMBER).paired()
        + block([-x - 0.4, -0.24, height], [x + 0.4, 0.0, height + 0.28], TIMBER);
    let body = house.without_front() + house.bulk().unseen();
    body.at(0.0, house.depth / 2.0, 0.0)
        + house.wall(house.width, |storey| storey.1, width)
        + lintel
        + frame
}

/// What stands round the inn and hangs on it.
pub(super) fn trimmings() -> Model {
    let board = slab(1.3, 0.08, 1.3, TIMBER).at(0.0, 0.0, -0.65)
        + panel(1.2, 1.2, INN_SIGN).at(0.0, -0.045, 0.0).ringed(2);
    let chains = rod([0.45, 0.0, 0.65], [0.45, 0.0, 0.9], [0.02; 2], IRON).paired();
    let bracket = beam([-1.15, 0.0, 0.92], [0.75, 0.0, 0.92], 0.08, IRON)
        + beam([-1.15, 0.0, 1.6], [0.4, 0.0, 0.92], 0.05, IRON);
    // Set at an angle, to be read from the square and from the lane.
    let sign = (board + chains + bracket).at(1.15, 0.0, 0.0).facing(40.0).at(3.0, -0.05, 3.35);
    let boxes = flower_box(POPPIES).at(2.0, 0.0, 3.5)
        + flower_box(DAISIES).at(6.0, 0.0, 3.5)
        + flower_box(CORNFLOWERS).at(4.0, 0.0, 0.95);

    let doorstep = block([-1.3, -0.8, 0.0], [1.3, 0.0, 0.05], ROCK).graded(-0.5, 0.4);
    sign + boxes.paired()
        + doorstep
        + wall_lantern(7.0).at(1.3, -0.2, 2.25).paired()
        + house::chimney(9.6).at(-5.9, 4.4, 0.0)
        + bench().at(4.0, -0.75, 0.0)
        + barrel().at(6.0, -0.7, 0.0)
        + barrel().at(-6.3, -0.7, 0.0)
        + woodpile().facing(90.0).at(-7.8, 3.0, 0.0)
        + packing_case().facing(10.0).at(7.8, 3.0, 0.0)
        + HOUSE.shadow().at(0.0, HOUSE.depth / 2.0, -0.01)
}

/// The timbers of a room's wall at y = 0, seen from the south.
pub(super) fn panelling(width: f32, height: f32, bays: &str) -> Model {
    framing(width, height, bays, &casement(PALE_WINDOW))
}

pub(super) fn wainscot(west: f32, east: f32) -> Model {
    polygon(
        [[west, -0.03, 0.0], [east, -0.03, 0.0], [east, -0.03, 0.9], [west, -0.03, 0.9]],
        DARK_PLANKS,
    ) + timber((west, 0.92), (east, 0.92), 0.12)
}

fn hall() -> Model {
    let (depth, middle) = (PARTITION - FRONT, (PARTITION + FRONT) / 2.0);
    let upstairs = |model: Model| model.at(0.0, 0.0, GALLERY);
    let doorway = DOORWAY[0] / 2.0;
    let south = panelling(2.0 * SIDE, GALLERY + 0.05, "-ww.ww-")
        + upstairs(panelling(2.0 * SIDE, GALLERY, "wxw-wxw"))
        + wainscot(doorway + 0.1, SIDE).paired();
    let west = panelling(depth, GALLERY, "w..w")
        + upstairs(panelling(depth, GALLERY, "/..\\"))
        + wainscot(-depth / 2.0, depth / 2.0)
        + fireplace(CEILING);
    let east = panelling(depth, GALLERY, "...w")
        + upstairs(panelling(depth, GALLERY, "..ww"))
        + wainscot(-depth / 2.0, depth / 2.0);
    let north = timber((-SIDE, GALLERY - 0.15), (STAIRS[0], GALLERY - 0.15), 0.3)
        + [-5.7, -3.9, -2.4, 2.4].map(|x| timber((x, 0.0), (x, GALLERY), 0.2)).into_iter().sum()
        + timber((-5.7, 2.4), (-3.9, 2.4), 0.18)
        + shelves(4.2).at(0.0, 0.0, 1.35)
        + wall_lantern(3.0).scaled(0.8).at(2.4, -0.05, 2.0).paired();
    let rafters = [-3.0, 0.0, 3.0]
        .map(|x| beam([x, FRONT, CEILING - 0.15], [x, PARTITION, CEILING - 0.15], 0.3, TIMBER));
    let flight =
        stairs(SIDE - STAIRS[0], PARTITION - STAIRS[1], GALLERY, OAK, DARK_PLANKS).at(
            (SIDE + STAIRS[0]) / 2.0,
            STAIRS[1],
            0.0,
        ) + railing([STAIRS[0], STAIRS[1] + 0.8, 0.47], [STAIRS[0], PARTITION - 0.05, GALLERY]);
    south.facing(180.0).at(0.0, FRONT, 0.0)
        + west.facing(-90.0).at(-SIDE, middle, 0.0)
        + east.facing(90.0).at(SIDE, middle, 0.0)
        + north.at(0.0, PARTITION, 0.0)
        + rafters.into_iter().sum()
        + flight
        + chandelier(1.4).at(0.0, middle - 0.4, CEILING - 0.3)
        + taproom()
}

fn taproom() -> Model {
    const COUNTER: f32 = 1.08;
    let bar = slab(4.4, 0.6, COUNTER - 0.08, DARK_PLANKS).boxed()
        + slab(4.6, 0.8, 0.08, OAK).at(0.0, 0.0, COUNTER - 0.08).graded(0.0, 1.6)
        + barrel().scaled(0.55).at(0.0, 0.0, -0.26).tipped(90.0).at(-1.7, 0.0, COUNTER + 0.22)
        + (tankard().at(-0.9, -0.1, 0.0)
            + tankard().at(0.9, 0.0, 0.0)
            + bottle(LEAF).at(1.3, 0.1, 0.0)
            + candle().at(1.9, 0.0, 0.0))
        .at(0.0, 0.0, COUNTER);
    let laid = |things: Model| things.moved(Vec3::Z * TABLE_HEIGHT);
    let supper =
        round_table() + laid(candle() + tankard().at(0.3, 0.3, 0.0) + loaf().at(-0.3, -0.25, 0.0));
    bar.at(0.0, 6.6, 0.0)
        + supper.clone().facing(20.0).at(-3.3, 2.6, 0.0)
        + supper.facing(75.0).at(-3.5, 5.7, 0.0)
        + barrel().at(3.7, 7.4, 0.0)
        + sack().at(3.7, 6.6, 0.0)
        + mat(2.8, 3.8, RUG).at(0.0, 3.8, 0.04)
}

fn gallery() -> Model {
    let (depth, height, middle) = (BACK - PARTITION, CEILING - GALLERY, (BACK + PARTITION) / 2.0);
    let end = panelling(depth, height, "w\\");
    let bedside = stool().scaled(1.2) + candle().at(0.0, 0.0, 0.58);
    let furnished = panelling(2.0 * SIDE, height, "/w-w-w\\").at(0.0, BACK, 0.0)
        + end.facing(90.0).at(SIDE, middle, 0.0).paired()
        + railing([-SIDE + 0.1, PARTITION + 0.1, 0.0], [STAIRS[0], PARTITION + 0.1, 0.0])
        + beam(
            [-SIDE, PARTITION + 0.16, height - 0.15],
            [SIDE, PARTITION + 0.16, height - 0.15],
            0.3,
            TIMBER,
        )
        + bed(RED).facing(-90.0).at(-5.3, BACK - 0.75, 0.0)
        + bed(BLUE).facing(-90.0).at(-1.9, BACK - 0.75, 0.0)
        + bedside.at(-3.6, BACK - 0.45, 0.0)
        + (long_table(1.8)
            + (tankard() + bottle(TEAL).at(0.4, 0.1, 0.0)).at(0.0, 0.0, TABLE_HEIGHT))
        .at(1.9, BACK - 1.0, 0.0)
        + wall_lantern(4.0).at(2.8, BACK, 1.9).paired()
        + mat(1.8, 2.4, RUG).at(5.3, middle, 0.01);
    furnished.at(0.0, 0.0, GALLERY)
}

fn pantry() -> Model {
    shelves(3.6).at(-2.2, BACK, 1.2)
        + [[1.4, 10.9], [1.4, 10.0], [0.5, 10.9]]
            .map(|[x, y]| barrel().at(x, y, 0.0))
            .into_iter()
            .sum()
        + packing_case().at(1.4, 9.0, 0.0)
        + [[-6.0, 11.0], [-5.4, 11.1], [-6.05, 10.4], [-1.0, 11.0]]
            .map(|[x, y]| sack().at(x, y, 0.0))
            .into_iter()
            .sum()
        + lantern(4.5).at(-2.2, 9.9, 2.15)
}
