//! The map: each landblock's ground, buildings and rooms, and the shapes that rooms share.

use portalspace_base::{
    CellId, Frame, Guid, RecordId,
    codec::{Codec, Format, List, Padded, Reader, Result, Writer},
    layout,
};

use super::{Bsp, DrawingTree, PhysicsTree, Polygon, Vertex, VolumeTree};
use crate::{
    Table,
    format::{
        Align, Buckets16, Keyed, Numbered, ShortId, Version, flag, read_numbered, write_numbered,
    },
};

const SEEN_OUTSIDE: u32 = 0x1;
const HAS_OBJECTS: u32 = 0x2;
const HAS_RESTRICTION: u32 = 0x8;

layout! {
    /// A landblock's ground: 9 x 9 points 24 m apart, indexed `x * 9 + y` (`CellLandblock`).
    pub struct Terrain {
        /// Whether the landblock has a [`LandblockInfo`].
        pub has_info: bool as u32,
        pub points: [TerrainPoint; 81],
        /// Indices into the region's `heights`.
        pub heights: [u8; 81] as Padded,
    }

    /// The shapes that rooms are made from (0x0D).
    #[derive(Default)]
    pub struct Environment {
        pub shapes: Vec<RoomShape> as Numbered<u32, u32>,
    }

    /// A fixed object.
    #[derive(Copy, Default)]
    pub struct Fixture {
        /// A setup or a single mesh.
        pub model: RecordId,
        /// In the landblock's coordinates, indoors too.
        pub frame: Frame,
    }

    /// The outside of a building.
    #[derive(Default)]
    pub struct Building {
        /// A setup or a single mesh.
        pub model: RecordId,
        pub frame: Frame,
        pub leaf_count: u32,
        pub portals: Vec<BuildingPortal> as List<u32>,
    }

    /// A way into a building. Rooms are given by the low half of their cell id.
    #[derive(Default)]
    pub struct BuildingPortal {
        pub flags: PortalFlags,
        pub room: u16,
        /// Which of that room's portals leads back.
        pub other_portal: u16,
        pub visible_rooms: Vec<u16> as Padded<List<u16>>,
    }

    /// A way out of a room.
    #[derive(Copy, Default)]
    pub struct RoomPortal {
        pub flags: PortalFlags,
        /// An index into the shape's drawn polygons.
        pub polygon: u16,
        /// The low half of the next room's cell id, or [`RoomPortal::OUTSIDE`].
        pub room: u16,
        /// Which of that room's portals leads back.
        pub other_portal: u16,
    }
}

derived_layout! {
    /// What stands in a landblock.
    #[derive(Default)]
    pub struct LandblockInfo {
        /// Its rooms are numbered from [`CellId::FIRST_ROOM`].
        pub room_count: u32,
        pub objects: Vec<Fixture> as List<u32>,
        let building_count: usize as u16 = buildings.len();
        let flags: u16 = restrictions.is_some().into();
        pub buildings: Vec<Building> [times building_count],
        /// Outdoor cells that only the guests of a house may enter.
        pub restrictions: Option<Table<CellId, Guid>> as Keyed<Buckets16> [if flags & 1 != 0],
    }

    /// An indoor cell (`EnvCell`).
    #[derive(Default)]
    pub struct Room {
        let flags: u32 = flag(SEEN_OUTSIDE, *seen_outside)
            | flag(HAS_OBJECTS, !objects.is_empty())
            | flag(HAS_RESTRICTION, restriction.is_some());
        /// Whether the outdoors can be seen from it.
        pub seen_outside: bool [is flags & SEEN_OUTSIDE != 0],
        pub cell: CellId,
        let surface_count: usize as u8 = surfaces.len();
        let portal_count: usize as u8 = portals.len();
        let visible_count: usize as u16 = visible_rooms.len();
        /// The surfaces that its shape's polygons pick from.
        pub surfaces: Vec<RecordId> as ShortId<0x08> [times surface_count],
        pub environment: RecordId as ShortId<0x0D>,
        /// An index into the environment's shapes.
        pub shape: u16,
        /// From the shape's coordinates to the landblock's.
        pub frame: Frame,
        pub portals: Vec<RoomPortal> [times portal_count],
        /// The low halves of their cell ids.
        pub visible_rooms: Vec<u16> [times visible_count],
        pub objects: Vec<Fixture> [with |r| read_objects(r, flags), write_objects],
        /// The house whose guests alone may enter.
        pub restriction: Option<Guid> [if flags & HAS_RESTRICTION != 0],
    }

    /// The convex shape of a room (`CellStruct`).
    #[derive(Default)]
    pub struct RoomShape {
        let drawn: usize as u32 = polygons.len();
        let solid: usize as u32 = physics_polygons.len();
        let portal_count: usize as u32 = portals.len();
        let _vertex_type: Version<1> = Version;
        pub vertices: Vec<Vertex> as Numbered<u32>,
        /// The polygons to draw, and the portals.
        pub polygons: Vec<Polygon> [with |r| read_numbered::<u16, _>(r, drawn), write_numbered::<u16, _>],
        /// Indices into `polygons`.
        pub portals: Vec<u16> [times portal_count],
        let _padding: Align = Align;
        /// A chain of planes; the room is what lies in front of them all.
        pub volume: Bsp as VolumeTree,
        pub physics_polygons: Vec<Polygon> [with |r| read_numbered::<u16, _>(r, solid), write_numbered::<u16, _>],
        pub physics_tree: Bsp as PhysicsTree,
        pub drawing_tree: Option<Bsp> as Padded<Optional<DrawingTree>>,
    }
}

flags! {
    pub struct PortalFlags: u16 {
        /// The polygons on its two sides are the same.
        const EXACT_MATCH = 0x1;
        /// The polygon's normal points into the cell that owns the portal.
        const FACES_OWNER = 0x2;
    }
}

impl RoomPortal {
    pub const OUTSIDE: u16 = 0xFFFF;
}

impl Default for Terrain {
    fn default() -> Self {
        Self { has_info: false, points: [TerrainPoint::default(); 81], heights: [0; 81] }
    }
}

/// What the ground is like at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TerrainPoint(pub u16);

impl TerrainPoint {
    pub const fn new(kind: u8, scenery: u8, road: bool) -> Self {
        Self((scenery as u16 & 0x1F) << 11 | (kind as u16 & 0x1F) << 2 | road as u16)
    }

    /// An index into the region's `terrain_kinds`.
    pub fn kind(self) -> u8 {
        (self.0 >> 2 & 0x1F) as u8
    }

    /// An index into its terrain kind's `scenery`.
    pub fn scenery(self) -> u8 {
        (self.0 >> 11) as u8
    }

    /// 0 for none, else 1 to 3.
    pub fn road(self) -> u8 {
        (self.0 & 0x3) as u8
    }

    pub fn is_water(self) -> bool {
        (0x10..=0x14).contains(&self.kind())
    }
}

impl Codec for TerrainPoint {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        r.get().map(Self)
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.0);
    }
}

fn read_objects(r: &mut Reader<'_>, flags: u32) -> Result<Vec<Fixture>> {
    if flags & HAS_OBJECTS == 0 { Ok(Vec::new()) } else { List::<u32>::read(r) }
}

fn write_objects(objects: &Vec<Fixture>, w: &mut Writer) {
    if !objects.is_empty() {
        List::<u32>::write(objects, w);
    }
}

/// A word that says whether a value in the format `F` follows.
struct Optional<F>(std::marker::PhantomData<F>);

impl<T, F: Format<T>> Format<Option<T>> for Optional<F> {
    fn read(r: &mut Reader<'_>) -> Result<Option<T>> {
        (r.get::<u32>()? != 0).then(|| F::read(r)).transpose()
    }

    fn write(value: &Option<T>, w: &mut Writer) {
        w.put(&u32::from(value.is_some()));
        value.iter().for_each(|value| F::write(value, w));
    }
}
