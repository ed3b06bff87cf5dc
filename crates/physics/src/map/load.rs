//! Builds a landblock from its records. One that is absent or broken costs one object or room.

use std::sync::Arc;

use glam::Vec3;
use portalspace_base::{CellId, Frame, Landblock, Position, RecordId};
use portalspace_dat::{self as dat, Bsp, Library, Missing, land};
use rustc_hash::FxHashMap;

use super::{Block, Building, Cells, Fixture, Map, Room};
use crate::{
    collision::polygon::Polygon,
    geometry::{Space, Sphere},
    loader::{Caches, Loader},
};

/// Room ids end where the landblock's own two records begin.
const MAX_ROOMS: u32 = 0xFFFE - CellId::FIRST_ROOM as u32;

/// How many rooms past a landblock's count are asked for in one round trip.
const ROOMS_A_TRIP: u32 = 256;

/// A fixture as its record has it.
struct Planned {
    model: RecordId,
    cell: CellId,
    space: Space,
}

impl Map {
    /// Fails only with [`Missing::Pending`], after asking for every record that it knows it needs.
    pub(crate) fn load(
        &mut self,
        mut loader: Loader<'_>,
        caches: &mut Caches,
        wanted: CellId,
    ) -> Result<(), Missing> {
        let id = wanted.landblock();
        let region = loader.get::<dat::Region>(());
        let terrain = loader.get::<dat::Terrain>(id);
        let info = loader.get::<dat::LandblockInfo>(id).unwrap_or_default();
        let scenery = land::scenery(loader.library, id);
        let scenery = loader.take(scenery).unwrap_or_default();
        let cell_of = |index: u32| id.cell(CellId::FIRST_ROOM + index as u16);
        let counted = info.room_count.min(MAX_ROOMS);
        let count = rooms_to_load(loader.library, counted, wanted);
        let rooms: Vec<_> = (0..loader.take(count).unwrap_or(counted))
            .map(|index| {
                let room = loader.get::<dat::Room>(cell_of(index))?;
                Some((loader.get::<dat::Environment>(room.environment), room))
            })
            .collect();

        let plan = |cell, fixture: &dat::Fixture| Planned {
            model: fixture.model,
            cell,
            space: Space::unscaled(fixture.frame),
        };
        let mut planned: Vec<_> =
            info.objects.iter().map(|fixture| plan(id.cell(1), fixture)).collect();
        planned.extend(scenery.iter().map(|placed| Planned {
            model: placed.model,
            cell: placed.cell,
            space: Space { frame: placed.frame, scale: placed.scale },
        }));
        for (index, (_, room)) in
            (0..).zip(&rooms).filter_map(|(index, room)| Some((index, room.as_ref()?)))
        {
            planned.extend(room.objects.iter().map(|fixture| plan(cell_of(index), fixture)));
        }
        let mut models = FxHashMap::default();
        for model in
            planned.iter().map(|plan| plan.model).chain(info.buildings.iter().map(|b| b.model))
        {
            models.entry(model).or_insert_with(|| loader.parts(model));
        }
        loader.finish()?;
        self.unload(id);

        let shapes: FxHashMap<_, _> = models
            .iter()
            .filter_map(|(&id, parts)| Some((id, caches.shape(id, parts.as_ref()?))))
            .collect();
        let ground = terrain
            .as_ref()
            .zip(region)
            .map(|(terrain, region)| land::Ground::new(id, terrain, &region));
        let buildings = info.buildings.iter().filter_map(|building| {
            let shell = shapes.get(&building.model).and_then(|shape| {
                let part = shape.parts.first().filter(|part| part.index == 0)?;
                Some((part.mesh.clone(), shape.rest.first().copied().unwrap_or(Frame::IDENTITY)))
            });
            Some(Building {
                cell: Position::outdoors(id, building.frame)?.cell,
                space: Space::unscaled(
                    shell.as_ref().map_or(building.frame, |(_, pose)| building.frame.then(pose)),
                ),
                shell: shell.map(|(mesh, _)| mesh),
                entrances: building.portals.iter().map(|portal| id.cell(portal.room)).collect(),
            })
        });
        let block = Block {
            is_sea: ground.as_ref().is_some_and(land::Ground::is_all_water),
            is_dungeon: !rooms.is_empty()
                && info.buildings.is_empty()
                && terrain.is_none_or(|terrain| terrain.heights.iter().all(|&height| height == 0)),
            ground,
            buildings: buildings.collect(),
            plots: info.restrictions.iter().flat_map(|plots| plots.iter()).copied().collect(),
            rooms: rooms
                .iter()
                .map(|room| {
                    room.as_ref()
                        .and_then(|(shapes, room)| build_room(id, room, shapes.as_deref()?, caches))
                })
                .collect(),
        };
        self.blocks.insert(id, block);

        for Planned { model, cell, space } in planned {
            if let Some(shape) = shapes.get(&model).filter(|shape| !shape.is_empty()) {
                let bounds = space.sphere_out(shape.bounds);
                self.list(cell, Fixture { home: id, shape: shape.clone(), space, bounds });
            }
        }
        Ok(())
    }

    /// Whether loading its landblock again would bring a cell that is not there yet.
    pub(crate) fn lacks(&self, library: &Library, cell: CellId) -> bool {
        self.blocks.get(&cell.landblock()).is_none_or(|block| {
            let loaded = block.rooms.len() as u32;
            rooms_to_load(library, loaded, cell) != Ok(loaded)
        })
    }

    fn list(&mut self, cell: CellId, fixture: Fixture) {
        let mut cells = Cells::new();
        self.cells_reached(fixture.home, cell, &[fixture.bounds], &mut cells);
        let fixture = Arc::new(fixture);
        for cell in cells {
            self.fixtures.entry(cell).or_default().push(fixture.clone());
        }
    }
}

/// Some of the game's landblocks have more rooms than they count. Most of those are left from older
/// versions and may overlap the rest, so they are loaded only when `wanted` is one of them.
fn rooms_to_load(library: &Library, counted: u32, wanted: CellId) -> Result<u32, Missing> {
    let room = |index: u32| {
        library.get::<dat::Room>(wanted.landblock().cell(CellId::FIRST_ROOM + index as u16)).err()
    };
    let named = (wanted.0 & 0xFFFF).wrapping_sub(CellId::FIRST_ROOM.into());
    if !(counted..MAX_ROOMS).contains(&named) {
        return Ok(counted);
    }
    match room(named) {
        Some(Missing::Absent) => return Ok(counted),
        Some(Missing::Pending) => return Err(Missing::Pending),
        _ => {}
    }
    let mut pending = 0;
    let end = (named + 1..MAX_ROOMS).find(|&index| {
        let missing = room(index);
        pending += u32::from(missing == Some(Missing::Pending));
        missing == Some(Missing::Absent) || pending > ROOMS_A_TRIP
    });
    Ok(end.unwrap_or(MAX_ROOMS))
}

fn build_room(
    id: Landblock,
    room: &dat::Room,
    environment: &dat::Environment,
    caches: &mut Caches,
) -> Option<Room> {
    let shape = environment.shapes.get(usize::from(room.shape))?;
    let space = Space::unscaled(room.frame);
    let volume = std::iter::successors(Some(&shape.volume), |node| match node {
        Bsp::Split(split) => split.front.as_ref(),
        Bsp::Leaf(_) => None,
    });
    let sides = volume.filter_map(|node| match node {
        Bsp::Split(split) if split.plane.normal != Vec3::ZERO => {
            Some(space.plane_out(split.plane.into()))
        }
        _ => None,
    });
    let (exits, inner): (Vec<&dat::RoomPortal>, Vec<_>) =
        room.portals.iter().partition(|portal| portal.room == dat::RoomPortal::OUTSIDE);
    let exits = exits.iter().filter_map(|portal| {
        let doorway = Polygon::from_record(
            &shape.vertices,
            shape.polygons.get(usize::from(portal.polygon))?,
        )?;
        Some(space.plane_out(doorway.plane))
    });
    let corners: Vec<_> = shape
        .vertices
        .iter()
        .map(|vertex| Sphere { centre: vertex.position, radius: 0.0 })
        .collect();
    Some(Room {
        walls: caches.walls(room.environment, room.shape, shape),
        space,
        sides: sides.collect(),
        bounds: space.sphere_out(Sphere::around(&corners)),
        neighbours: inner.iter().map(|portal| id.cell(portal.room)).collect(),
        exits: exits.collect(),
        seen_outside: room.seen_outside,
        house: room.restriction,
    })
}
