//! What fills the cell file: ground on all 255 x 255 landblocks, hamlets of props, and dungeons.

use std::{collections::HashSet, io};

use glam::{IVec2, Vec3, ivec2};
use portalspace_base::{CELL_SIZE, CellId, Frame, Landblock};
use portalspace_dat::{
    Fixture, LandblockInfo, Library, Missing, Record, Room, Terrain, TerrainPoint,
};

use super::{
    filler::{PROPS, prop},
    output::{Output, Stamp},
    tour,
};
use crate::{
    art::ground::Ground,
    kit::{chance, noise},
    land::points_of,
    places::BARROW,
};

const SIDE: u8 = 255;
/// The westernmost columns of landblocks hold the dungeons.
pub(super) const DUNGEON_COLUMNS: u8 = 13;
/// Enough for the columns to take every record that is left.
const ROOMS_A_DUNGEON: u16 = 224;
/// Each copy of the barrow lies this far below the last, in metres.
const STOREY: f32 = 20.0;
/// How many of the game's landblocks have objects or rooms.
const FURNISHED: usize = 5346;
const PROPS_A_HAMLET: i32 = 21;
/// An index into the region's heights, which go up by half a metre this low.
const ROAD_HEIGHT: u8 = 60;

pub(super) fn write(practice: &Library, cell: &mut Output) -> io::Result<()> {
    let all = (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| Landblock::new(x, y)));
    let empty = all.filter(|&landblock| !cell.kept.contains(&Terrain::key(landblock).id));
    let (dungeons, land): (Vec<_>, Vec<_>) = empty.partition(|it| it.x() < DUNGEON_COLUMNS);
    let furnished = cell.kept.iter().filter(|id| id.0 & 0xFFFF == 0xFFFE).count() + dungeons.len();
    // The tour's stops come first, and then others by chance.
    let mut hamlets = land.clone();
    hamlets.sort_by_cached_key(|&it| (!tour::stops_at(it), chance(it.0.into(), 0, 1).to_bits()));
    let hamlets: HashSet<_> = hamlets.into_iter().take(FURNISHED - furnished).collect();
    for landblock in land {
        write_land(landblock, hamlets.contains(&landblock), cell);
    }

    let mut rooms = stacked_barrows(practice).map_err(io::Error::other)?;
    let mut rooms_left = cell.room - 2 * dungeons.len() as u32;
    for landblock in dungeons {
        let room_count = rooms_left.min(ROOMS_A_DUNGEON.into());
        rooms_left -= room_count;
        for (index, room) in (CellId::FIRST_ROOM..).zip(&mut rooms[..room_count as usize]) {
            room.press(cell, [Room::key(landblock.cell(index)).id; 3]);
        }
        cell.add(landblock, &LandblockInfo { room_count, ..LandblockInfo::default() });
        cell.add(landblock, &Terrain { has_info: true, ..Terrain::default() });
    }
    Ok(())
}

fn write_land(landblock: Landblock, has_info: bool, cell: &mut Output) {
    let place = ivec2(landblock.x().into(), landblock.y().into());
    let (corner, points) = (8 * place, points_of(place).map(point));
    let (heights, points) = (points.map(|point| point.0), points.map(|point| point.1));
    cell.add(landblock, &Terrain { has_info, points, heights });
    if has_info {
        let object = |index| {
            let roll = |seed| chance(corner.x + index, corner.y, seed);
            // On a point of the terrain, and clear of the middle, where the road and waygates are.
            let (x, y) = ([0, 1, 2, 6, 7][(roll(2) * 5.0) as usize], (roll(3) * 8.0) as usize);
            let at = Vec3::new(x as f32, y as f32, 0.0) * CELL_SIZE;
            Fixture {
                model: prop((roll(4) * PROPS as f32) as u32),
                frame: Frame::at(at.with_z(f32::from(heights[x * 9 + y]) / 2.0)),
            }
        };
        let objects = (0..PROPS_A_HAMLET).map(object).collect();
        cell.add(landblock, &LandblockInfo { objects, ..LandblockInfo::default() });
    }
}

/// The height and kind of a point, counted from the map's south-west corner.
pub(super) fn point(at: IVec2) -> (u8, TerrainPoint) {
    const SPAN: i32 = 8 * 256;
    let from_road = (at.x - (8 * i32::from(tour::ROAD_START.x()) + 4)).abs();
    if from_road <= 1 {
        return (ROAD_HEIGHT, TerrainPoint::new(Ground::Lawn as u8, 0, from_road == 0));
    }
    let swell = noise(at.as_vec2() / SPAN as f32, [SPAN / 8; 2], 7);
    // With the practice world's kinds of cover: meadow, wood and pines.
    let (ground, cover) = match swell {
        ..0.5 => (Ground::Meadow, 1),
        ..0.7 => (Ground::Forest, 2),
        _ => (Ground::Heath, 3),
    };
    let in_clearing = at.x % 8 == 4 && at.y % 8 == 4;
    let cover = if in_clearing { 0 } else { cover };
    (30 + (60.0 * swell) as u8, TerrainPoint::new(ground as u8, cover, false))
}

/// The rooms of one dungeon, copied from the practice world's. Each sees a long list of others, as the game's do.
fn stacked_barrows(practice: &Library) -> Result<Vec<Stamp>, Missing> {
    const ROOMS_SEEN: [u16; 2] = [24, 96];
    let count = practice.get::<LandblockInfo>(BARROW)?.room_count as u16;
    let room = |index: u16| {
        let (storey, first) = (index / count, index - index % count);
        let original = practice.get::<Room>(BARROW.cell(CellId::FIRST_ROOM + index % count))?;
        let mut room = Room { cell: CellId(Stamp::BLANKS[0].0), ..Room::clone(&original) };
        room.portals.iter_mut().for_each(|portal| portal.room += first);
        let frames = room.objects.iter_mut().map(|object| &mut object.frame);
        frames.chain([&mut room.frame]).for_each(|it| it.origin.z -= STOREY * f32::from(storey));
        let seen = (first..first + ROOMS_SEEN[usize::from(index % 2)]).filter(|&it| it != index);
        room.visible_rooms = seen.map(|it| CellId::FIRST_ROOM + it % ROOMS_A_DUNGEON).collect();
        Ok(Stamp::of(&room))
    };
    (0..ROOMS_A_DUNGEON).map(room).collect()
}
