//! A dungeon's plan, drawn from its rooms' solid polygons. Places are in metres within the landblock.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};
use portalspace_base::{CellId, Landblock};
use portalspace_dat::{Environment, LandblockInfo, Library, Missing, Polygon, Room};

/// How many rooms one call reads or asks for. The largest dungeons have over 4,000.
const ROOMS_A_CALL: u32 = 48;
/// Ground that is less than this many metres above a floor belongs to that floor.
const STOREY: f32 = 3.0;
/// Level ground of fewer square metres than this, such as a stair's tread, makes no floor.
const SMALLEST_FLOOR: f32 = 6.0;
/// What starts higher than this above its room's lowest ground is a lintel, and no wall.
const HEADROOM: f32 = 1.5;

pub struct DungeonPlan {
    pub(crate) landblock: Landblock,
    /// Each floor's height, from the lowest.
    floors: Vec<f32>,
    pieces: Vec<Piece>,
    rooms_read: u32,
    is_whole: bool,
}

/// A piece of ground, or a wall.
pub struct Piece {
    /// A wall has only its two ends.
    pub outline: Vec<Vec2>,
    /// The lowest and highest ground that it has or stands on.
    heights: [f32; 2],
}

impl DungeonPlan {
    pub(crate) fn new(landblock: Landblock) -> Self {
        Self { landblock, floors: Vec::new(), pieces: Vec::new(), rooms_read: 0, is_whole: false }
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub fn floor_count(&self) -> usize {
        self.floors.len().max(1)
    }

    /// Floors count from 0, the lowest.
    pub fn floor_at(&self, height: f32) -> usize {
        self.floors.partition_point(|&floor| floor - STOREY / 2.0 <= height).saturating_sub(1)
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// A ramp is on both of the floors that it joins.
    pub fn floors_of(&self, piece: &Piece) -> RangeInclusive<usize> {
        self.floor_at(piece.heights[0])..=self.floor_at(piece.heights[1])
    }

    /// Reads a few more rooms, or asks for them.
    pub(crate) fn read_on(&mut self, library: &Library) {
        let count = match library.get::<LandblockInfo>(self.landblock) {
            _ if self.is_whole => return,
            Err(Missing::Pending) => return,
            info => info.map_or(0, |it| it.room_count.min(0xFF00 - u32::from(CellId::FIRST_ROOM))),
        };
        let mut waiting = false;
        for number in self.rooms_read..count.min(self.rooms_read + ROOMS_A_CALL) {
            let cell = self.landblock.cell(CellId::FIRST_ROOM + number as u16);
            let records = library
                .get::<Room>(cell)
                .and_then(|room| Ok((library.get::<Environment>(room.environment)?, room)));
            waiting |= matches!(records, Err(Missing::Pending));
            if !waiting {
                if let Ok((shapes, room)) = records {
                    self.add_room(&room, &shapes);
                }
                self.rooms_read += 1;
            }
        }
        self.is_whole = self.rooms_read >= count;
    }

    fn add_room(&mut self, room: &Room, shapes: &Environment) {
        let Some(shape) = shapes.shapes.get(usize::from(room.shape)) else { return };
        let (mut walls, mut ground) = (Vec::new(), [f32::MAX, f32::MIN]);
        let outline = |polygon: &Polygon| {
            let corners =
                polygon.vertices.iter().filter_map(|&at| shape.vertices.get(usize::from(at)));
            let corners: Vec<Vec3> = corners.map(|it| room.frame.to_parent(it.position)).collect();
            let heights = corners.iter().fold([f32::MAX, f32::MIN], |all, it| span(all, [it.z; 2]));
            (corners, heights)
        };
        // Stairs may be furniture, and then only the highest doorway tells how far up they lead.
        let portals =
            room.portals.iter().filter_map(|it| shape.polygons.get(usize::from(it.polygon)));
        let doorways = portals.map(|it| outline(it).1).filter(|[foot, top]| top - foot > HEADROOM);
        let highest_sill = doorways.fold(f32::MIN, |highest, [foot, _]| highest.max(foot));
        for polygon in &shape.physics_polygons {
            let (corners, mut heights) = outline(polygon);
            let Some(&first) = corners.first() else { continue };
            let fan = corners.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first));
            let area = fan.sum::<Vec3>() / 2.0;
            let upwards = area.normalize_or_zero().z;
            if upwards > 0.5 {
                heights[1] = heights[1].max(highest_sill);
                ground = span(ground, heights);
                if upwards > 0.99 && area.z >= SMALLEST_FLOOR {
                    self.add_floor(heights[0]);
                }
                self.pieces
                    .push(Piece { outline: corners.iter().map(|it| it.xy()).collect(), heights });
            } else if upwards.abs() < 0.3 && heights[1] - heights[0] > 1.0 {
                let along =
                    |it: &&Vec3| (it.xy().dot(area.xy().perp().normalize_or_zero()) * 100.0) as i32;
                let ends = [corners.iter().min_by_key(along), corners.iter().max_by_key(along)];
                walls.push((ends.into_iter().flatten().map(|it| it.xy()).collect(), heights[0]));
            }
        }
        let standing = walls.into_iter().filter(|&(_, foot)| foot < ground[1] + HEADROOM);
        self.pieces.extend(standing.map(|(outline, foot)| Piece {
            outline,
            heights: [foot.max(ground[0]).min(ground[1]), ground[1]],
        }));
    }

    fn add_floor(&mut self, height: f32) {
        if self.floors.iter().all(|floor| (floor - height).abs() >= STOREY) {
            self.floors.insert(self.floors.partition_point(|&floor| floor < height), height);
        }
    }
}

fn span(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
