//! Meshes: vertices, polygons to draw and to collide with, and their levels of detail.

use glam::{Vec2, Vec3};
use portalspace_base::{
    RecordId,
    codec::{Codec, Format, List, Reader, Result, Writer},
    layout,
};

use super::{Bsp, DrawingTree, PhysicsTree};
use crate::format::{Compact, Numbered, Version, flag};

const HAS_PHYSICS: u32 = 0x1;
const HAS_DRAWING: u32 = 0x2;
const HAS_DETAIL_LEVELS: u32 = 0x8;

derived_layout! {
    /// One rigid piece of a model (`GfxObj`, 0x01).
    #[derive(Default)]
    pub struct Mesh {
        let flags: u32 = flag(HAS_PHYSICS, physics.is_some())
            | flag(HAS_DRAWING, drawing.is_some())
            | flag(HAS_DETAIL_LEVELS, detail_levels.is_some());
        /// The surfaces that polygons pick from.
        pub surfaces: Vec<RecordId> as List<Compact>,
        let _vertex_type: Version<1> = Version;
        pub vertices: Vec<Vertex> as Numbered<u32>,
        pub physics: Option<Shape> as PhysicsTree [if flags & HAS_PHYSICS != 0],
        pub sort_centre: Vec3,
        pub drawing: Option<Shape> as DrawingTree [if flags & HAS_DRAWING != 0],
        pub detail_levels: Option<RecordId> [if flags & HAS_DETAIL_LEVELS != 0],
    }

    #[derive(Default)]
    pub struct Vertex {
        let uv_count: usize as u16 = uvs.len();
        pub position: Vec3,
        pub normal: Vec3,
        /// Each polygon picks one. Untextured vertices may have none.
        pub uvs: Vec<Vec2> [times uv_count],
    }

    /// A convex polygon, anticlockwise seen from its front. Its indices are as the file has them,
    /// and may be out of range.
    #[derive(Default)]
    pub struct Polygon {
        let corners: usize as u8 = vertices.len();
        let mode: u8 = flag(FRONT_WRAPS, *front_wraps)
            | flag(BACK_WRAPS, *back_wraps)
            | flag(NO_FRONT_UVS, front_uvs.is_empty())
            | flag(NO_BACK_UVS, back_uvs.is_empty() && *sides == Sides::Distinct);
        /// Whether the front's texture repeats, or else is clamped.
        pub front_wraps: bool [is mode & FRONT_WRAPS != 0],
        pub back_wraps: bool [is mode & BACK_WRAPS != 0],
        pub sides: Sides,
        /// An index into the mesh's or the room's surfaces.
        pub front_surface: u16,
        /// Only [`Sides::Distinct`] uses this.
        pub back_surface: u16,
        pub vertices: Vec<u16> [times corners],
        /// For each corner, an index into its vertex's `uvs`. Empty if untextured.
        pub front_uvs: Vec<u8> [times flag(corners, mode & NO_FRONT_UVS == 0)],
        /// Empty unless the sides are [`Sides::Distinct`].
        pub back_uvs: Vec<u8> [times flag(corners, sides == Sides::Distinct && mode & NO_BACK_UVS == 0)],
    }
}

const FRONT_WRAPS: u8 = 0x1;
const BACK_WRAPS: u8 = 0x2;
const NO_FRONT_UVS: u8 = 0x4;
const NO_BACK_UVS: u8 = 0x8;

impl Polygon {
    /// The back's surface and UV indices, if the back is drawn.
    pub fn back(&self) -> Option<(u16, &[u8])> {
        match self.sides {
            Sides::Front | Sides::Unused => None,
            Sides::Both => Some((self.front_surface, &self.front_uvs)),
            Sides::Distinct => Some((self.back_surface, &self.back_uvs)),
        }
    }
}

/// Which sides of a polygon are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sides {
    #[default]
    Front = 0,
    /// The back looks like the front.
    Both = 1,
    /// The back has a surface and UVs of its own.
    Distinct = 2,
    /// Only modding tools write this. It is drawn like `Front`.
    Unused = 3,
}

impl Codec for Sides {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let value: u32 = r.get()?;
        let known = [Self::Front, Self::Both, Self::Distinct, Self::Unused];
        known.get(value as usize).copied().ok_or_else(|| r.invalid("kind of polygon", value))
    }

    fn write(&self, w: &mut Writer) {
        w.put(&(*self as u32));
    }
}

/// Polygons, and the tree that sorts them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub polygons: Vec<Polygon>,
    pub tree: Bsp,
}

impl<const KIND: u8> Format<Shape> for super::Tree<KIND> {
    fn read(r: &mut Reader<'_>) -> Result<Shape> {
        Ok(Shape { polygons: Numbered::<Compact>::read(r)?, tree: <Self as Format<Bsp>>::read(r)? })
    }

    fn write(shape: &Shape, w: &mut Writer) {
        Numbered::<Compact>::write(&shape.polygons, w);
        Self::write(&shape.tree, w);
    }
}

layout! {
    /// The meshes that stand in for one by distance, nearest first (`GfxObjDegradeInfo`, 0x11).
    #[derive(Default)]
    pub struct DetailLevels {
        pub levels: Vec<DetailLevel> as List<u32>,
    }

    #[derive(Copy, Default)]
    pub struct DetailLevel {
        /// None: draw nothing.
        pub mesh: RecordId,
        /// 1 draws the mesh as it stands; 2 turns it to face the viewer; 3, 4 and 5 turn it about
        /// only its X, Y or Z axis.
        pub mode: u32,
        pub min_distance: f32,
        pub ideal_distance: f32,
        pub max_distance: f32,
    }
}
