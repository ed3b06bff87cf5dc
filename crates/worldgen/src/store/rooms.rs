//! Interiors. Rooms are boxes, and wherever two touch there is a portal between them.

use glam::{Vec3, vec3};
use portalspace_base::{CellId, Frame, Landblock, RecordId};
use portalspace_dat::{
    Building, BuildingPortal, Environment, Fixture, Mesh, PortalFlags, Room, RoomPortal, RoomShape,
};

use super::{Store, bsp, geometry::Pool};
use crate::kit::{Model, Paint, block, bounds_of, facets, normal_of};

/// A room, in its building's coordinates.
pub(crate) struct Chamber {
    pub min: Vec3,
    pub max: Vec3,
    pub floor: Paint,
    pub walls: Paint,
    pub ceiling: Paint,
    pub contents: Model,
}

/// The corners of a box, which may be flat.
pub(crate) type Span = (Vec3, Vec3);

/// How far a ground floor is drawn above the terrain under it, in metres.
const FLOOR_LIFT: f32 = 0.03;
/// Our portal polygons all face the room that they belong to.
const PORTAL_FLAGS: PortalFlags = PortalFlags::EXACT_MATCH.union(PortalFlags::FACES_OWNER);

impl Store {
    /// Writes a landblock's rooms as a dungeon.
    pub(crate) fn dungeon(&mut self, landblock: Landblock, chambers: &[Chamber]) {
        self.rooms(landblock.cell(CellId::FIRST_ROOM), Frame::IDENTITY, chambers, None);
    }

    /// Writes rooms, numbered from `first`, as the inside of a building. The first opens towards -Y
    /// through the `shell`, whose hull has a flat front there.
    pub(crate) fn building(
        &mut self,
        first: CellId,
        frame: Frame,
        shell: Model,
        chambers: &[Chamber],
    ) -> Building {
        let (mesh, building) = self.building_and_shell(first, frame, shell, chambers);
        Building { model: self.add(&mesh), ..building }
    }

    /// Leaves it to the caller to store the shell and to name it in the building.
    pub(crate) fn building_and_shell(
        &mut self,
        first: CellId,
        frame: Frame,
        mut shell: Model,
        chambers: &[Chamber],
    ) -> (Mesh, Building) {
        let Chamber { min, max, .. } = chambers[0];
        let doorway = (min, max.with_y(min.y));
        let is_front =
            |outline: &mut Vec<Vec3>| outline.iter().all(|point| (point.y - min.y).abs() < 1e-3);
        let fronts: Vec<_> = shell.hull.extract_if(.., is_front).collect();
        for front in fronts {
            let (low, high) = bounds_of(front);
            let pieces = cut((low.with_y(min.y), high.with_y(min.y)), &[doorway]);
            shell.hull.extend(pieces.into_iter().map(|span| rectangle(span, Vec3::NEG_Y)));
        }
        let mesh = self.build_mesh(&shell, Some(&rectangle(doorway, Vec3::NEG_Y)));

        let street = (vec3(-100.0, min.y - 100.0, min.z), vec3(100.0, min.y, 100.0));
        self.rooms(first, frame, chambers, Some(street));
        let portal = BuildingPortal {
            flags: PORTAL_FLAGS,
            room: first.index(),
            other_portal: 0,
            visible_rooms: (first.index()..).take(chambers.len()).collect(),
        };
        (mesh, Building { model: RecordId::NONE, frame, leaf_count: 1, portals: vec![portal] })
    }

    /// A shape for many rooms to share, and its surfaces. It has a portal to each box `beyond`.
    pub(crate) fn tile(
        &mut self,
        chamber: &Chamber,
        beyond: &[Span],
    ) -> (RoomShape, Vec<RecordId>) {
        let space = (chamber.min, chamber.max);
        let doors: Vec<_> = beyond.iter().filter_map(|&other| contact(space, other)).collect();
        let closing: Vec<_> = beyond.iter().flat_map(|&other| walls_of(other, &doors)).collect();
        self.shape(chamber, &doors, &closing, false)
    }

    /// The `closing` walls of other rooms keep this room's solid from spreading into them.
    fn shape(
        &mut self,
        chamber: &Chamber,
        doors: &[Span],
        closing: &[Vec<Vec3>],
        over_terrain: bool,
    ) -> (RoomShape, Vec<RecordId>) {
        let (mut pool, space) = (Pool::default(), (chamber.min, chamber.max));
        let walls = walls_of(space, doors);
        let drawn = lining(chamber, &walls, over_terrain);
        let mut polygons: Vec<_> = drawn.faces.iter().map(|face| pool.drawn(self, face)).collect();
        let portals = (polygons.len() as u16..).take(doors.len()).collect();
        for &door in doors {
            let outline = rectangle(door, chamber.min.midpoint(chamber.max) - door.0);
            polygons.push(pool.opening(self, &outline));
        }
        let shape = RoomShape {
            portals,
            volume: bsp::volume(&walls_of(space, &[])),
            physics_polygons: walls.iter().map(|outline| pool.solid(outline)).collect(),
            physics_tree: bsp::physics(&walls, closing),
            drawing_tree: Some(bsp::drawing(polygons.len(), pool.bounds(), None)),
            polygons,
            vertices: pool.vertices,
        };
        (shape, pool.surfaces)
    }

    fn rooms(&mut self, first: CellId, frame: Frame, chambers: &[Chamber], street: Option<Span>) {
        let cell_index = |room: usize| first.index() + room as u16;
        let spaces: Vec<_> =
            chambers.iter().map(|chamber| (chamber.min, chamber.max)).chain(street).collect();
        // The street comes last among the spaces but first among a room's portals.
        let openings = |space: usize| -> Vec<_> {
            (0..spaces.len())
                .rev()
                .filter_map(|other| Some((other, contact(spaces[space], spaces[other])?)))
                .collect()
        };
        let walls: Vec<_> = (0..spaces.len())
            .map(|space| {
                walls_of(
                    spaces[space],
                    &openings(space).iter().map(|opening| opening.1).collect::<Vec<_>>(),
                )
            })
            .collect();

        let environment = self.next_id::<Environment>();
        let mut shapes = Vec::new();
        for (index, chamber) in chambers.iter().enumerate() {
            let (others, doors): (Vec<_>, Vec<_>) = openings(index).into_iter().unzip();
            let closing = [&walls[..index], &walls[index + 1..]].concat().concat();
            let (shape, surfaces) = self.shape(chamber, &doors, &closing, street.is_some());
            let mut portals = Vec::new();
            for (other, &polygon) in others.into_iter().zip(&shape.portals) {
                let (room, other_portal) =
                    match openings(other).iter().position(|back| back.0 == index) {
                        Some(back) if other < chambers.len() => (cell_index(other), back as u16),
                        _ => (RoomPortal::OUTSIDE, u16::MAX),
                    };
                portals.push(RoomPortal { flags: PORTAL_FLAGS, polygon, room, other_portal });
            }
            shapes.push(shape);
            let cell = first.landblock().cell(cell_index(index));
            let room = Room {
                seen_outside: street.is_some(),
                cell,
                surfaces,
                environment,
                shape: index as u16,
                frame,
                portals,
                visible_rooms: (0..chambers.len())
                    .filter(|&other| other != index)
                    .map(cell_index)
                    .collect(),
                objects: self.contents(chamber, frame).into_iter().collect(),
                restriction: None,
            };
            self.cell.add(cell, &room);
        }
        self.add(&Environment { shapes });
    }

    /// Everything in a room as one object, whose origin is in the middle of the floor.
    fn contents(&mut self, chamber: &Chamber, frame: Frame) -> Option<Fixture> {
        let middle = chamber.min.midpoint(chamber.max).with_z(chamber.min.z);
        let model = (!chamber.contents.faces.is_empty())
            .then(|| chamber.contents.clone().moved(-middle))?;
        Some(Fixture { model: self.fixture(&model), frame: frame.then(&Frame::at(middle)) })
    }
}

/// A room's walls, floor and ceiling, painted.
fn lining(chamber: &Chamber, walls: &[Vec<Vec3>], over_terrain: bool) -> Model {
    let painted = |outline: &Vec<Vec3>| {
        let (paint, lift) = match normal_of(outline).z {
            0.5.. if over_terrain && chamber.min.z == 0.0 => (chamber.floor, FLOOR_LIFT),
            0.5.. => (chamber.floor, 0.0),
            ..-0.5 => (chamber.ceiling, 0.0),
            _ => (chamber.walls, 0.0),
        };
        facets([outline.clone()], paint).at(0.0, 0.0, lift)
    };
    walls.iter().map(painted).sum()
}

/// The rectangle in which two boxes touch.
fn contact(a: Span, b: Span) -> Option<Span> {
    let (min, max) = (a.0.max(b.0), a.1.min(b.1));
    (min.cmple(max).all() && min.cmpeq(max).bitmask().count_ones() == 1).then_some((min, max))
}

/// The six sides of a box, facing inwards, less the `holes`.
fn walls_of((min, max): Span, holes: &[Span]) -> Vec<Vec<Vec3>> {
    let sides =
        block(min, max, Paint::Tint(0)).faces.into_iter().map(|face| bounds_of(face.outline()));
    sides
        .flat_map(|side| cut(side, holes))
        .map(|span| rectangle(span, min.midpoint(max) - span.0))
        .collect()
}

/// What is left of a rectangle round some holes, as rectangles.
fn cut(whole: Span, holes: &[Span]) -> Vec<Span> {
    let Some((&hole, others)) = holes.split_first() else { return vec![whole] };
    let Some((low, high)) = contact(whole, hole) else { return cut(whole, others) };
    let (mut pieces, mut rest) = (Vec::new(), whole);
    for axis in 0..3 {
        let (mut before, mut after) = (rest, rest);
        (before.1[axis], after.0[axis]) = (low[axis], high[axis]);
        pieces.extend([before, after].into_iter().filter(|(min, max)| min[axis] < max[axis]));
        (rest.0[axis], rest.1[axis]) = (low[axis], high[axis]);
    }
    pieces.into_iter().flat_map(|piece| cut(piece, others)).collect()
}

/// The outline of a flat box, with its front on the side that `towards` points to.
fn rectangle((min, max): Span, towards: Vec3) -> Vec<Vec3> {
    let size = max - min;
    let edge = Vec3::AXES[size.max_position()] * size;
    let mut outline = vec![min, min + edge, max, max - edge];
    if normal_of(&outline).dot(towards) < 0.0 {
        outline.reverse();
    }
    outline
}
