//! The loaded landblocks: which cells a sphere reaches, and the fixed things in each.
//!
//! Points come in the coordinates of a `home` landblock, which need not be the cell's own.

mod load;

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3};
use portalspace_base::{CELL_SIZE, CellId, Frame, Guid, Landblock, Position};
use portalspace_dat::land;
use rustc_hash::FxHashMap;

use crate::{
    collision::{
        mesh::Mesh,
        shape::{Obstacle, Shape, Solid},
    },
    geometry::{self, EPSILON, Plane, Space, Sphere},
};

/// A sphere counts as in a room from this far outside it, in metres.
const ROOM_MARGIN: f32 = 0.01;
/// The most outdoor cells that one sphere reaches each way from its own.
const WIDEST_REACH: i32 = 4;

/// Cells beyond the capacity are left out.
pub(crate) type Cells = ArrayVec<CellId, 128>;

#[derive(Default)]
pub(crate) struct Map {
    blocks: FxHashMap<Landblock, Block>,
    /// Each fixture is listed in every cell that it reaches, in unloaded landblocks too.
    fixtures: FxHashMap<CellId, Vec<Arc<Fixture>>>,
}

#[derive(Default)]
struct Block {
    ground: Option<land::Ground>,
    is_sea: bool,
    is_dungeon: bool,
    buildings: Vec<Building>,
    /// The outdoor cells that belong to houses.
    plots: Vec<(CellId, Guid)>,
    /// Numbered from [`CellId::FIRST_ROOM`]; `None` for those that could not be read.
    rooms: Vec<Option<Room>>,
}

struct Building {
    /// As in the original, it is met only from the cell that holds its origin.
    cell: CellId,
    shell: Option<Arc<Mesh>>,
    space: Space,
    entrances: Vec<CellId>,
}

struct Room {
    walls: Option<Arc<Mesh>>,
    space: Space,
    /// It is what lies in front of them all. These and the rest are in landblock coordinates.
    sides: Vec<Plane>,
    bounds: Sphere,
    neighbours: Vec<CellId>,
    /// The planes of its doorways to the outdoors.
    exits: Vec<Plane>,
    seen_outside: bool,
    house: Option<Guid>,
}

/// A tree, a rock or a piece of furniture.
pub(crate) struct Fixture {
    home: Landblock,
    shape: Arc<Shape>,
    space: Space,
    bounds: Sphere,
}

/// The terrain under a point.
#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub plane: Plane,
    /// How far below the plane a walker wades, in metres.
    pub depth: f32,
    /// The whole landblock is water, and closed to walkers.
    pub is_sea: bool,
}

impl Map {
    pub(crate) fn is_loaded(&self, landblock: Landblock) -> bool {
        self.blocks.contains_key(&landblock)
    }

    pub(crate) fn is_dungeon(&self, landblock: Landblock) -> bool {
        self.blocks.get(&landblock).is_some_and(|block| block.is_dungeon)
    }

    pub(crate) fn landblocks(&self) -> impl Iterator<Item = Landblock> {
        self.blocks.keys().copied()
    }

    pub(crate) fn unload(&mut self, landblock: Landblock) {
        if self.blocks.remove(&landblock).is_some() {
            self.fixtures.retain(|_, listed| {
                listed.retain(|fixture| fixture.home != landblock);
                !listed.is_empty()
            });
        }
    }

    /// Lists the cells that `spheres` reach into, spreading from `start` through doorways.
    pub(crate) fn cells_reached(
        &self,
        home: Landblock,
        start: CellId,
        spheres: &[Sphere],
        cells: &mut Cells,
    ) {
        cells.clear();
        if start.is_outdoors() {
            add_outdoors(home, spheres, cells);
        } else {
            cells.push(start);
        }
        let mut index = 0;
        while let Some(&cell) = cells.get(index) {
            index += 1;
            let shift = cell.landblock().offset_to(home);
            let mut spheres_here = spheres.iter().map(|sphere| sphere.shifted(shift));
            let room = self.room(cell);
            let entrances = self.buildings(cell).flat_map(|building| &building.entrances);
            for &next in entrances.chain(room.iter().flat_map(|room| &room.neighbours)) {
                let reached = |room: &Room| {
                    spheres_here.clone().any(|s| room.holds(s.centre, s.radius + ROOM_MARGIN))
                };
                if self.room(next).is_some_and(reached) {
                    add(cells, next);
                }
            }
            if room.is_some_and(|room| spheres_here.any(|sphere| room.is_at_exit(&sphere))) {
                add_outdoors(home, spheres, cells);
            }
        }
    }

    /// Which of `cells` holds `point`. A room comes before the outdoors.
    pub(crate) fn holder(&self, home: Landblock, cells: &[CellId], point: Vec3) -> Option<CellId> {
        let local = |cell: CellId| point - home.offset_to(cell.landblock());
        let inside =
            |&cell: &CellId| self.room(cell).is_some_and(|room| room.holds(local(cell), EPSILON));
        let over = |&cell: &CellId| {
            square(cell) == Some(square_at(local(cell))) && self.terrain(cell.landblock()).is_some()
        };
        cells.iter().copied().find(inside).or_else(|| cells.iter().copied().find(over))
    }

    /// `position` in the loaded cell that holds `point`, a point near it in the same coordinates.
    /// A room that is named is believed unless another holds the point or it opens to the outdoors.
    pub(crate) fn locate(&self, position: &Position, point: Vec3) -> Option<Position> {
        let (named, home) = (self.room(position.cell), position.cell.landblock());
        let all = (CellId::FIRST_ROOM..)
            .zip(&self.blocks.get(&home)?.rooms)
            .map(|(index, _)| home.cell(index));
        // Rooms may overlap where they do not join, so the nearest by doorway are tried first.
        let near = [position.cell]
            .into_iter()
            .chain(named.iter().flat_map(|room| room.neighbours.iter().copied()));
        let inside = |room: &Room| {
            room.bounds.overlaps(&Sphere { centre: point, radius: ROOM_MARGIN })
                && room.holds(point, EPSILON)
        };
        if let Some(cell) = near.chain(all).find(|&cell| self.room(cell).is_some_and(inside)) {
            return Some(Position { cell, ..*position });
        }
        match named {
            Some(room) if !room.seen_outside => Some(*position),
            None if !position.cell.is_outdoors() => None,
            _ => geometry::outdoors(position)
                .filter(|out| self.terrain(out.cell.landblock()).is_some()),
        }
    }

    /// The terrain under `point`, in the cell's own landblock's coordinates, if it lies in the cell.
    pub(crate) fn ground(&self, cell: CellId, point: Vec3) -> Option<Ground> {
        square(cell).filter(|&square| square == square_at(point))?;
        let block = self.blocks.get(&cell.landblock())?;
        let (ground, at) = (block.ground.as_ref()?, point.truncate());
        Some(Ground {
            plane: ground.plane_at(at).into(),
            depth: ground.water_depth(at),
            is_sea: block.is_sea,
        })
    }

    pub(crate) fn height(&self, landblock: Landblock, at: Vec2) -> Option<f32> {
        let spot = Position::outdoors(landblock, Frame::at(at.extend(0.0)))?;
        Some(self.terrain(spot.cell.landblock())?.height_at(spot.frame.origin.truncate()))
    }

    pub(crate) fn triangles(&self, cell: CellId) -> Option<[[Vec3; 3]; 2]> {
        let IVec2 { x, y } = square(cell)?;
        Some(self.terrain(cell.landblock())?.triangles(x as usize, y as usize))
    }

    /// The house to which a cell belongs.
    pub(crate) fn house(&self, cell: CellId) -> Option<Guid> {
        if !cell.is_outdoors() {
            return self.room(cell)?.house;
        }
        let plots = &self.blocks.get(&cell.landblock())?.plots;
        plots.iter().find(|(plot, _)| *plot == cell).map(|&(_, house)| house)
    }

    /// The outward normal of the side of a cell that `point` is furthest beyond, if it is outside.
    /// The point is in the cell's own landblock's coordinates.
    pub(crate) fn outward(&self, cell: CellId, point: Vec3) -> Option<Vec3> {
        let edges = square(cell).map(|square| {
            let low = (square.as_vec2() * CELL_SIZE).extend(0.0);
            let high = low + CELL_SIZE;
            [(low, Vec3::X), (low, Vec3::Y), (high, Vec3::NEG_X), (high, Vec3::NEG_Y)]
                .map(|(corner, inward)| Plane::through(corner, inward))
        });
        let sides = match &edges {
            Some(edges) => &edges[..],
            None => &self.room(cell)?.sides,
        };
        let side = sides.iter().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))?;
        (side.distance(point) <= 0.0).then_some(-side.normal)
    }

    /// A room's walls, or the shells of an outdoor cell's buildings, in its own landblock.
    pub(crate) fn walls(&self, cell: CellId) -> impl Iterator<Item = (&Mesh, Space)> {
        let shells = self.buildings(cell).map(|building| (&building.shell, building.space));
        let walls = self.room(cell).map(|room| (&room.walls, room.space));
        shells.chain(walls).filter_map(|(mesh, space)| Some((mesh.as_deref()?, space)))
    }

    pub(crate) fn fixtures(&self, cell: CellId) -> &[Arc<Fixture>] {
        self.fixtures.get(&cell).map_or(&[], |listed| listed)
    }

    /// Everything fixed in a cell but its terrain.
    pub(crate) fn solids(&self, home: Landblock, cell: CellId) -> impl Iterator<Item = Solid<'_>> {
        let shift = home.offset_to(cell.landblock());
        let walls =
            self.walls(cell).map(move |(mesh, space)| Solid::Mesh(mesh, space.shifted(shift)));
        walls.chain(self.fixtures(cell).iter().flat_map(move |it| it.obstacle_in(home).solids()))
    }

    fn terrain(&self, landblock: Landblock) -> Option<&land::Ground> {
        self.blocks.get(&landblock)?.ground.as_ref()
    }

    fn room(&self, cell: CellId) -> Option<&Room> {
        let index = cell.index().checked_sub(CellId::FIRST_ROOM)?;
        self.blocks.get(&cell.landblock())?.rooms.get(usize::from(index))?.as_ref()
    }

    fn buildings(&self, cell: CellId) -> impl Iterator<Item = &Building> {
        let block = cell.is_outdoors().then(|| self.blocks.get(&cell.landblock())).flatten();
        block
            .into_iter()
            .flat_map(|block| &block.buildings)
            .filter(move |building| building.cell == cell)
    }
}

impl Room {
    fn holds(&self, point: Vec3, margin: f32) -> bool {
        self.sides.iter().all(|side| side.distance(point) > -margin)
    }

    fn is_at_exit(&self, sphere: &Sphere) -> bool {
        self.exits.iter().any(|exit| exit.distance(sphere.centre).abs() < sphere.radius + EPSILON)
    }
}

impl Fixture {
    pub(crate) fn bounds_in(&self, home: Landblock) -> Sphere {
        if home == self.home { self.bounds } else { self.bounds.shifted(home.offset_to(self.home)) }
    }

    pub(crate) fn obstacle_in(&self, home: Landblock) -> Obstacle<'_> {
        let shape = &*self.shape;
        Obstacle {
            shape,
            space: self.space.shifted(home.offset_to(self.home)),
            pose: &shape.rest,
            uses_meshes: !shape.parts.is_empty(),
        }
    }
}

fn add(cells: &mut Cells, cell: CellId) {
    if !cells.contains(&cell) && !cells.is_full() {
        cells.push(cell);
    }
}

/// Adds the outdoor cells under `spheres`, each one's own first.
fn add_outdoors(home: Landblock, spheres: &[Sphere], cells: &mut Cells) {
    for sphere in spheres {
        let own = square_at(sphere.centre);
        let low = square_at(sphere.centre - sphere.radius)
            .max(own.saturating_sub(IVec2::splat(WIDEST_REACH)));
        let high = square_at(sphere.centre + sphere.radius)
            .min(own.saturating_add(IVec2::splat(WIDEST_REACH)));
        let around = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y)));
        for IVec2 { x, y } in [own].into_iter().chain(around) {
            if let Some(landblock) = home.neighbour(x >> 3, y >> 3) {
                add(cells, landblock.cell(((x & 7) * 8 + (y & 7) + 1) as u16));
            }
        }
    }
}

/// An outdoor cell's column and row in its landblock.
fn square(cell: CellId) -> Option<IVec2> {
    let index = i32::from(cell.index()) - 1;
    (0..64).contains(&index).then(|| IVec2::new(index / 8, index % 8))
}

fn square_at(point: Vec3) -> IVec2 {
    (point.truncate() / CELL_SIZE).floor().as_ivec2()
}
