//! Holds the landblocks and rooms round the camera, and lets go of those left behind.

use glam::{Vec2, Vec3};
use portalspace_base::{CellId, LANDBLOCK_SIZE, Landblock, Position, SharedSort};
use portalspace_dat::Record;
use rustc_hash::FxHashMap;

use crate::{
    assets::{Key, Link, Room},
    quality::Settings,
    store::{NOT_CLOSE, Store},
};

/// A camera this close to a room is in it.
pub(crate) const ROOM_MARGIN: f32 = 0.02;
/// A building's rooms are loaded this many metres before they can be seen.
const ROOM_LEAD: f32 = 30.0;
/// Rooms just out of sight load after those in it, as if this many metres away.
const NEXT_ROOMS_DISTANCE: f32 = 250.0;
const SECONDS_A_ROOM_IS_KEPT: f64 = 1.0;
/// Loading spreads from this many metres ahead of the camera, where the player looks and runs.
const FOCUS_LEAD: f32 = 15.0;

pub(crate) struct World {
    pub region: Link,
    /// Nearest first, as are `blocks`.
    pub terrain: Vec<(Landblock, Link)>,
    pub blocks: Vec<(Landblock, Link)>,
    /// Changes when those two lists do.
    pub generation: u32,
    pub whereabouts: Whereabouts,
    /// Each with the time at which it was last wanted.
    rooms: FxHashMap<CellId, (Link, f64)>,
    /// The landblock that `terrain` and `blocks` were chosen for.
    centre: Option<Landblock>,
    wanted: Vec<(CellId, f32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whereabouts {
    Outdoors,
    Room(CellId),
    /// In a room that has not arrived.
    Unknown,
}

impl World {
    pub(crate) fn new(store: &mut Store) -> Self {
        Self {
            region: store.link(Key::Region, 0.0),
            terrain: Vec::new(),
            blocks: Vec::new(),
            generation: 0,
            whereabouts: Whereabouts::Unknown,
            rooms: FxHashMap::default(),
            centre: None,
            wanted: Vec::new(),
        }
    }

    pub(crate) fn room(&self, cell: CellId) -> Option<&Room> {
        self.rooms.get(&cell)?.0.room()
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = (CellId, &Room)> {
        self.rooms.iter().filter_map(|(&cell, (link, _))| Some((cell, link.room()?)))
    }

    /// Lets go of what was built from a record of the cell file, for the next frame to ask for.
    pub(crate) fn reload(&mut self, record: CellId, store: &mut Store) {
        let landblock = record.landblock();
        if record.0 == portalspace_dat::Terrain::key(landblock).id.0 {
            // The light on the ground's edges depends on the ground beyond them.
            landblock.with_neighbours().for_each(|it| store.forget(&Key::Terrain(it)));
        }
        // A building's doorways come from its rooms.
        store.forget(&Key::Block(landblock));
        store.forget(&Key::Room(record));
        self.rooms.remove(&record);
        self.choose_again();
    }

    /// Has the next frame choose its landblocks afresh.
    pub(crate) fn choose_again(&mut self) {
        self.centre = None;
    }

    /// `glimpsed` are the rooms that portals led to in the last frame.
    pub(crate) fn follow(
        &mut self,
        camera: &Position,
        glimpsed: impl Iterator<Item = CellId>,
        settings: &Settings,
        store: &mut Store,
    ) {
        let now = store.now;
        store.focus = *camera;
        store.focus.frame.origin += (camera.frame.rotation * Vec3::Y * FOCUS_LEAD).with_z(0.0);
        let mut wanted = std::mem::take(&mut self.wanted);
        let home = camera.cell.landblock();
        wanted.extend(glimpsed.map(|cell| (cell, 0.0)));
        wanted.extend((!camera.cell.is_outdoors()).then_some((camera.cell, 0.0)));
        self.whereabouts = self.locate(camera);
        let room = match self.whereabouts {
            Whereabouts::Room(cell) => self.room(cell),
            _ => None,
        };
        if let Some(room) = room {
            wanted.extend(room.visible_rooms.iter().map(|&cell| (cell, 1.0)));
            let next = room.openings.iter().filter_map(|opening| self.room(opening.leads_to?));
            let beyond = next.flat_map(|next| &next.visible_rooms);
            wanted.extend(beyond.map(|&cell| (cell, NEXT_ROOMS_DISTANCE)));
        }
        let sees_out = self.whereabouts == Whereabouts::Outdoors
            || room.is_some_and(|room| {
                let around = room.visible_rooms.iter().filter_map(|&cell| self.room(cell));
                let has_exit = |room: &Room| room.openings.iter().any(|way| way.leads_to.is_none());
                !room.sealed || around.chain([room]).any(has_exit)
            });
        if self.centre != Some(home) {
            // In a dungeon there is no landscape to load.
            self.centre = sees_out.then_some(home);
            self.generation = self.generation.wrapping_add(1);
            let eye = store.focus.frame.origin.truncate();
            let mut around = |key: fn(Landblock) -> Key, reach| match sees_out {
                true => landblocks_around(home, eye, reach, key, store),
                false => Vec::new(),
            };
            self.terrain = around(Key::Terrain, settings.terrain_distance);
            self.blocks = around(Key::Block, settings.object_distance);
        }
        for (landblock, link) in self.blocks.iter().filter(|it| it.0.rings_to(home) <= 1) {
            let eye = camera.frame_in(*landblock).origin;
            for building in link.block().iter().flat_map(|block| &block.buildings) {
                let doorways = building.doorways.iter().map(|way| way.centre.distance(eye));
                let distance = doorways.fold(f32::MAX, f32::min);
                if distance < settings.room_distance + ROOM_LEAD {
                    let distance = distance.max(NOT_CLOSE);
                    wanted.extend(building.rooms.iter().map(|&cell| (cell, distance)));
                }
            }
        }

        for (cell, distance) in wanted.drain(..) {
            let load = || (store.link(Key::Room(cell), distance), now);
            self.rooms.entry(cell).or_insert_with(load).1 = now;
        }
        self.wanted = wanted;
        self.rooms.retain(|_, (_, wanted)| (now - *wanted).abs() < SECONDS_A_ROOM_IS_KEPT);
    }

    /// The camera's own cell is only a hint, because a chase camera crosses doorways by itself.
    fn locate(&self, camera: &Position) -> Whereabouts {
        let hint = camera.cell;
        let hinted = self.room(hint);
        let arrived = self.rooms.get(&hint).is_some_and(|(link, _)| link.has_arrived());
        let holds = |&(cell, room): &(CellId, &Room)| {
            let eye: Vec3 = camera.frame_in(cell.landblock()).origin;
            !(hint.is_outdoors() && room.sealed) && room.holds(eye, ROOM_MARGIN)
        };
        // Rooms may overlap: prefer the hint, then the rooms that it can see.
        let rank = |&(cell, _): &(CellId, &Room)| {
            (cell != hint, !hinted.is_some_and(|room| room.visible_rooms.contains(&cell)), cell)
        };
        match self.rooms().filter(holds).min_by_key(rank) {
            Some((cell, _)) => Whereabouts::Room(cell),
            None if hinted.is_some_and(|room| room.sealed) => Whereabouts::Room(hint),
            None if hint.is_outdoors() || arrived => Whereabouts::Outdoors,
            None => Whereabouts::Unknown,
        }
    }
}

/// Holds every landblock that comes within `reach` of some part of `home`, nearest to `eye` first.
fn landblocks_around(
    home: Landblock,
    eye: Vec2,
    reach: f32,
    key: fn(Landblock) -> Key,
    store: &mut Store,
) -> Vec<(Landblock, Link)> {
    let rings = (reach / LANDBLOCK_SIZE).ceil() as i32;
    let mut found = Vec::new();
    for (east, north) in
        (-rings..=rings).flat_map(|east| (-rings..=rings).map(move |north| (east, north)))
    {
        let steps = Vec2::new(east as f32, north as f32);
        let gap = (steps.abs() - 1.0).max(Vec2::ZERO).length() * LANDBLOCK_SIZE;
        if let Some(landblock) = home.neighbour(east, north).filter(|_| gap < reach) {
            let corner = steps * LANDBLOCK_SIZE;
            found.push((eye.distance(eye.clamp(corner, corner + LANDBLOCK_SIZE)), landblock));
        }
    }
    found.shared_sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|(distance, it)| (it, store.link(key(it), distance))).collect()
}
