//! What is built in the valley and under it.

mod camp;
mod dungeon;
mod inn;
mod shop;
mod village;

use glam::{Vec3, vec3};
use portalspace_base::{CellId, Frame, Position, RecordId};
use portalspace_dat::{Fixture, LandblockInfo};

pub(crate) use self::{dungeon::BARROW, inn::DOORWAY};
use crate::{
    kit::Model,
    land::{HOME, VILLAGE_LEVEL},
    store::Store,
};

/// Where new characters appear, facing the inn.
pub(crate) fn start() -> Position {
    Position::new(HOME.cell(0x1B), vec3(84.0, 63.0, VILLAGE_LEVEL + 0.005), 0.0)
}

pub(crate) fn write(store: &mut Store) {
    let (inn, inn_rooms) = inn::write(store, HOME.cell(CellId::FIRST_ROOM));
    let (shop, shop_rooms) = shop::write(store, HOME.cell(CellId::FIRST_ROOM + inn_rooms));
    let mut site = Site { store, objects: Vec::new(), level: VILLAGE_LEVEL };
    village::build(&mut site);
    camp::build(&mut site);
    let info = LandblockInfo {
        room_count: (inn_rooms + shop_rooms).into(),
        objects: site.objects,
        buildings: vec![inn, shop],
        restrictions: None,
    };
    store.cell.add(HOME, &info);
    dungeon::write(store);
}

/// The fixed objects outdoors, as they are placed.
struct Site<'a> {
    store: &'a mut Store,
    objects: Vec<Fixture>,
    /// The height of the ground being built on.
    level: f32,
}

impl Site<'_> {
    /// Puts a model at each `[x, y, heading]`. Its front looks the opposite way to the heading.
    fn put(&mut self, model: &Model, spots: &[[f32; 3]]) {
        let setup = self.store.fixture(model);
        self.repeat(setup, spots);
    }

    fn repeat(&mut self, model: RecordId, spots: &[[f32; 3]]) {
        let frames =
            spots.iter().map(|&[x, y, heading]| Frame::facing(vec3(x, y, self.level), heading));
        self.objects.extend(frames.map(|frame| Fixture { model, frame }));
    }

    /// Puts a model that was made in the landblock's coordinates.
    fn lay(&mut self, model: Model) {
        let (min, max) = model.bounds();
        let Vec3 { x, y, .. } = min.midpoint(max);
        self.put(&model.at(-x, -y, 0.0), &[[x, y, 0.0]]);
    }
}
