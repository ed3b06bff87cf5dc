//! What stands still: a landblock's buildings, statics and scenery, and rooms. Everything is in its
//! own landblock's coordinates.

use std::sync::OnceLock;

use glam::{Vec3, Vec4};
use portalspace_base::{CellId, Frame, Landblock, RecordId, SharedSort};
use portalspace_dat::{self as dat, Missing, PortalFlags, RoomPortal};
use serde::{Deserialize, Serialize};

use super::{
    Builder, Key, Lamp, Link, Model,
    model::{enclose, lamp},
};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Block {
    pub buildings: Vec<Building>,
    /// With the scenery.
    pub fixtures: Vec<Placed>,
    pub lamps: Vec<Lamp>,
    #[serde(skip)]
    bounds: OnceLock<Bounds>,
}

/// Spheres round a block's statics, so that those out of view can be passed over unread.
pub(crate) struct Bounds {
    pub all: (Vec3, f32),
    pub each: Vec<(Vec3, f32)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Building {
    pub shell: Placed,
    /// The ways in, facing out.
    pub doorways: Vec<Opening>,
    /// The rooms that can be seen through them.
    pub rooms: Vec<CellId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Room {
    pub frame: Frame,
    pub walls: Model,
    pub fixtures: Vec<Placed>,
    pub lamps: Vec<Lamp>,
    /// The ways out, facing in.
    pub openings: Vec<Opening>,
    pub visible_rooms: Vec<CellId>,
    /// No daylight reaches it.
    pub sealed: bool,
    /// The room is what lies in front of these planes, which are in its own frame.
    bounds: Vec<Vec4>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Placed {
    pub model: Link,
    pub frame: Frame,
    pub scale: f32,
}

impl Block {
    /// Gives each model with about how many metres it is from `point`, since none has a size yet.
    pub(crate) fn for_each_model(&mut self, point: Vec3, visit: &mut dyn FnMut(&mut Link, f32)) {
        /// How far a large building's walls are from its origin.
        const BUILDING_RADIUS: f32 = 20.0;
        let shells = self.buildings.iter_mut().map(|it| (&mut it.shell, BUILDING_RADIUS));
        for (placed, radius) in shells.chain(self.fixtures.iter_mut().map(|it| (it, 0.0))) {
            visit(&mut placed.model, placed.frame.origin.distance(point) - radius);
        }
    }
}

/// A portal polygon.
#[derive(Serialize, Deserialize)]
pub(crate) struct Opening {
    /// `None` for the outdoors.
    pub leads_to: Option<CellId>,
    pub corners: Vec<Vec3>,
    /// Points to the side from which it is looked through.
    pub normal: Vec3,
    pub centre: Vec3,
    pub radius: f32,
}

impl Block {
    /// The buildings' shells, then the fixtures.
    pub(crate) fn statics(&self) -> impl Iterator<Item = &Placed> {
        self.buildings.iter().map(|building| &building.shell).chain(&self.fixtures)
    }

    /// `None` until all its models have arrived.
    pub(crate) fn bounds(&self) -> Option<&Bounds> {
        let measure = || {
            let each: Vec<_> = self.statics().map(Placed::sphere).collect();
            Bounds { all: enclose(each.iter().copied()), each }
        };
        let arrived = || self.statics().all(|placed| placed.model.has_arrived());
        self.bounds.get().or_else(|| arrived().then(|| self.bounds.get_or_init(measure)))
    }
}

impl Placed {
    /// A sphere round it that is centred on its origin.
    pub(crate) fn sphere(&self) -> (Vec3, f32) {
        let reach = self.model.model().map_or(0.0, |it| it.centre.length() + it.radius);
        (self.frame.origin, reach * self.scale)
    }
}

impl Opening {
    /// How far in front of it a point is.
    pub(crate) fn height_of(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.corners.first().unwrap_or(&self.centre))
    }

    /// Whether a sphere may reach through it.
    pub(crate) fn touches(&self, centre: Vec3, radius: f32) -> bool {
        centre.distance_squared(self.centre) < (radius + self.radius).powi(2)
            && self.height_of(centre).abs() < radius
    }
}

impl Room {
    /// Whether `point` is inside, or at most `margin` metres out.
    pub(crate) fn holds(&self, point: Vec3, margin: f32) -> bool {
        let local = self.frame.to_local(point);
        local.distance(self.walls.centre) <= self.walls.radius + margin
            && self.bounds.iter().all(|plane| plane.dot(local.extend(1.0)) >= -margin)
    }
}

impl Builder<'_> {
    pub(super) fn block(&mut self, landblock: Landblock) -> Block {
        let mut block = Block::default();
        if let Some(info) = self.seek::<dat::LandblockInfo>(landblock) {
            (block.fixtures, block.lamps) =
                self.fixtures(&info.objects, landblock.cell(0), info.buildings.len());
            block.buildings =
                info.buildings.iter().map(|it| self.building(landblock, it)).collect();
        }
        match dat::land::scenery(self.library, landblock) {
            Ok(all) => {
                block.fixtures.extend(all.iter().map(|it| placed(it.model, it.frame, it.scale)))
            }
            Err(Missing::Absent) => {}
            Err(why) => self.warn(format!("the scenery of landblock {landblock}: {why}")),
        }
        block
    }

    fn building(&mut self, landblock: Landblock, record: &dat::Building) -> Building {
        let distinct = |mut rooms: Vec<u16>| -> Vec<CellId> {
            rooms.shared_sort_by(Ord::cmp);
            rooms.dedup();
            rooms.into_iter().map(|room| landblock.cell(room)).collect()
        };
        let mut doorways = Vec::new();
        for cell in distinct(record.portals.iter().map(|portal| portal.room).collect()) {
            let Some(room) = self.need::<dat::Room>(cell) else { continue };
            let Some(environment) = self.need::<dat::Environment>(room.environment) else {
                continue;
            };
            let Some(shape) = environment.shapes.get(usize::from(room.shape)) else { continue };
            let exits = openings(landblock, &room, shape).filter(|way| way.leads_to.is_none());
            doorways.extend(exits.map(|way| Opening {
                leads_to: Some(cell),
                normal: -way.normal,
                ..way
            }));
        }
        let seen =
            record.portals.iter().flat_map(|way| way.visible_rooms.iter().chain([&way.room]));
        let rooms = distinct(seen.copied().collect());
        Building { shell: placed(record.model, record.frame, 1.0), doorways, rooms }
    }

    pub(super) fn room(&mut self, cell: CellId) -> Option<Room> {
        let record = self.need::<dat::Room>(cell)?;
        let environment = self.need::<dat::Environment>(record.environment)?;
        let Some(shape) = environment.shapes.get(usize::from(record.shape)) else {
            self.warn(format!("Room {cell} names a shape that its environment lacks"));
            return None;
        };
        let materials = record.surfaces.iter().map(|&id| self.material(id, None)).collect();
        let mut walls = Model::single(Key::Shape(record.environment, record.shape), materials);
        (walls.centre, walls.radius) = enclose(shape.vertices.iter().map(|it| (it.position, 0.0)));
        let mut bounds = Vec::new();
        let mut node = Some(&shape.volume);
        while let Some(dat::Bsp::Split(split)) = node {
            bounds.push(split.plane.normal.extend(split.plane.offset));
            node = split.front.as_ref();
        }
        let (fixtures, lamps) = self.fixtures(&record.objects, cell, 0);
        let landblock = cell.landblock();
        Some(Room {
            frame: record.frame,
            walls,
            fixtures,
            lamps,
            openings: openings(landblock, &record, shape).collect(),
            visible_rooms: record.visible_rooms.iter().map(|&room| landblock.cell(room)).collect(),
            sealed: !record.seen_outside,
            bounds,
        })
    }

    /// `first` is the first one's place among the statics of `home`.
    fn fixtures(
        &mut self,
        records: &[dat::Fixture],
        home: CellId,
        first: usize,
    ) -> (Vec<Placed>, Vec<Lamp>) {
        let mut lamps = Vec::new();
        for (index, fixture) in (first..).zip(records) {
            // A bad setup is reported by the job that builds its model.
            let Ok(setup) = self.library.get::<dat::Setup>(fixture.model) else { continue };
            let owner = setup.default_script.some().or(setup.default_animation.some());
            let owner = owner.map(|_| (home, index));
            let own = setup.lights.iter().map(|light| Lamp { owner, ..lamp(light) });
            lamps.extend(
                own.map(|lamp| Lamp { place: fixture.frame.to_parent(lamp.place), ..lamp }),
            );
        }
        (records.iter().map(|fixture| placed(fixture.model, fixture.frame, 1.0)).collect(), lamps)
    }
}

fn placed(model: RecordId, frame: Frame, scale: f32) -> Placed {
    Placed { model: Link::to(Key::Model(model)), frame, scale }
}

fn openings(
    landblock: Landblock,
    room: &dat::Room,
    shape: &dat::RoomShape,
) -> impl Iterator<Item = Opening> {
    room.portals.iter().filter_map(move |portal| {
        let place = |&index: &u16| {
            Some(room.frame.to_parent(shape.vertices.get(usize::from(index))?.position))
        };
        let polygon = shape.polygons.get(usize::from(portal.polygon))?;
        let corners: Vec<Vec3> = polygon.vertices.iter().map(place).collect::<Option<_>>()?;
        let areas =
            corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
        let normal = areas.sum::<Vec3>().try_normalize()?;
        let (centre, radius) = enclose(corners.iter().map(|&corner| (corner, 0.0)));
        Some(Opening {
            leads_to: (portal.room != RoomPortal::OUTSIDE).then(|| landblock.cell(portal.room)),
            normal: if portal.flags.contains(PortalFlags::FACES_OWNER) { normal } else { -normal },
            corners,
            centre,
            radius,
        })
    })
}
