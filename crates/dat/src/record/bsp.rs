//! Binary space partitions. One node type serves three kinds of tree, which store different parts:
//!
//! | Tree | Split | Leaf |
//! |---|---|---|
//! | a room's volume | plane, children | index |
//! | physics | also a sphere | also solid, sphere, polygons |
//! | drawing | also a sphere, polygons, portals | index |

use glam::Vec3;
use portalspace_base::{
    codec::{Format, List, Reader, Result, Writer},
    layout,
};

/// No tree that was read is deeper, so code may walk one by recursion.
const MAX_BSP_DEPTH: usize = 512;

#[derive(Clone, Debug, PartialEq)]
pub enum Bsp {
    Leaf(BspLeaf),
    Split(Box<BspSplit>),
}

impl Default for Bsp {
    fn default() -> Self {
        Self::Leaf(BspLeaf::default())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BspLeaf {
    pub index: u32,
    pub solid: bool,
    /// Meaningless when there are no polygons.
    pub bounds: Sphere,
    pub polygons: Vec<u16>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BspSplit {
    /// In a drawing tree, meaningless when there are no children.
    pub plane: Plane,
    /// What lies on the side that the normal points to.
    pub front: Option<Bsp>,
    pub back: Option<Bsp>,
    pub bounds: Sphere,
    pub polygons: Vec<u16>,
    /// A split with portals has both children.
    pub portals: Vec<PortalPolygon>,
    /// The stored tag, where it is not the one that the other fields imply.
    pub odd_tag: Option<[u8; 4]>,
}

layout! {
    /// The points where `normal.dot(point) + offset` is zero.
    #[derive(Copy, Default)]
    pub struct Plane {
        pub normal: Vec3,
        pub offset: f32,
    }

    #[derive(Copy, Default)]
    pub struct Sphere {
        pub centre: Vec3,
        pub radius: f32,
    }

    /// A polygon that is an opening, and which of its owner's portals it is.
    #[derive(Copy, Default)]
    pub struct PortalPolygon {
        pub polygon: u16,
        pub portal: u16,
    }
}

impl Plane {
    /// Positive in front of the plane.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.offset
    }

    /// The height of the plane, which must not be upright, above (`x`, `y`).
    pub fn height_at(&self, x: f32, y: f32) -> f32 {
        -(self.normal.x * x + self.normal.y * y + self.offset) / self.normal.z
    }
}

pub(crate) struct Tree<const KIND: u8>;
pub(crate) type VolumeTree = Tree<VOLUME>;
pub(crate) type PhysicsTree = Tree<PHYSICS>;
pub(crate) type DrawingTree = Tree<DRAWING>;

const VOLUME: u8 = 0;
const PHYSICS: u8 = 1;
const DRAWING: u8 = 2;

const LEAF: [u8; 4] = *b"LEAF";
const PORTAL: [u8; 4] = *b"PORT";

impl<const KIND: u8> Format<Bsp> for Tree<KIND> {
    fn read(r: &mut Reader<'_>) -> Result<Bsp> {
        read_node(r, KIND, 1)
    }

    fn write(tree: &Bsp, w: &mut Writer) {
        write_node(tree, KIND, w);
    }
}

fn read_node(r: &mut Reader<'_>, kind: u8, depth: usize) -> Result<Bsp> {
    if depth > MAX_BSP_DEPTH {
        return Err(r.invalid("depth for a BSP tree", depth as u64));
    }
    let tag = r.get::<u32>()?.to_be_bytes();
    if tag == LEAF {
        return read_leaf(r, kind).map(Bsp::Leaf);
    }
    let mut split = Box::<BspSplit>::default();
    split.plane = r.get()?;
    if matches!(&tag, b"PORT" | b"BPIN" | b"BPnN" | b"BPIn" | b"BPnn") {
        split.front = Some(read_node(r, kind, depth + 1)?);
    }
    if matches!(&tag, b"PORT" | b"BPIN" | b"BPnN" | b"BpIN" | b"BpnN") {
        split.back = Some(read_node(r, kind, depth + 1)?);
    }
    read_contents(r, kind, tag, &mut split)?;
    Ok(Bsp::Split(split))
}

fn read_leaf(r: &mut Reader<'_>, kind: u8) -> Result<BspLeaf> {
    let index = r.get()?;
    if kind != PHYSICS {
        return Ok(BspLeaf { index, ..BspLeaf::default() });
    }
    let solid = r.get::<u32>()? != 0;
    Ok(BspLeaf { index, solid, bounds: r.get()?, polygons: List::<u32>::read(r)? })
}

/// Reads what follows a split's children.
fn read_contents(r: &mut Reader<'_>, kind: u8, tag: [u8; 4], split: &mut BspSplit) -> Result<()> {
    if has_bounds(kind, tag) {
        split.bounds = r.get()?;
    }
    if kind == DRAWING {
        let polygons: u32 = r.get()?;
        let portals: u32 = if tag == PORTAL { r.get()? } else { 0 };
        split.polygons = r.repeat(polygons as usize, Reader::get)?;
        split.portals = r.repeat(portals as usize, Reader::get)?;
    }
    split.odd_tag = (tag != implied_tag(split, kind)).then_some(tag);
    Ok(())
}

fn write_node(node: &Bsp, kind: u8, w: &mut Writer) {
    match node {
        Bsp::Leaf(leaf) => {
            w.put(&(u32::from_be_bytes(LEAF), leaf.index));
            if kind == PHYSICS {
                w.put(&(u32::from(leaf.solid), leaf.bounds));
                List::<u32>::write(&leaf.polygons, w);
            }
        }
        Bsp::Split(split) => {
            let tag = split.odd_tag.unwrap_or_else(|| implied_tag(split, kind));
            w.put(&(u32::from_be_bytes(tag), split.plane));
            split.front.iter().chain(&split.back).for_each(|child| write_node(child, kind, w));
            if has_bounds(kind, tag) {
                w.put(&split.bounds);
            }
            if kind == DRAWING {
                w.put(&(split.polygons.len() as u32));
                if tag == PORTAL {
                    w.put(&(split.portals.len() as u32));
                }
                split.polygons.iter().for_each(|polygon| w.put(polygon));
                split.portals.iter().for_each(|portal| w.put(portal));
            }
        }
    }
}

fn has_bounds(kind: u8, tag: [u8; 4]) -> bool {
    kind == DRAWING || kind == PHYSICS && tag != PORTAL
}

fn implied_tag(split: &BspSplit, kind: u8) -> [u8; 4] {
    let polygons = if split.polygons.is_empty() { b'n' } else { b'I' };
    match (&split.front, &split.back) {
        (Some(_), Some(_)) if !split.portals.is_empty() => PORTAL,
        (Some(_), Some(_)) => [b'B', b'P', polygons, b'N'],
        (Some(_), None) => [b'B', b'P', polygons, b'n'],
        (None, Some(_)) => [b'B', b'p', polygons, b'N'],
        (None, None) if kind == DRAWING => *b"BPOL",
        (None, None) => *b"BPFL",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(depth: usize) -> Result<Bsp> {
        let split = [&b"nnPB"[..], &[0; 16]].concat();
        let bytes = [&split.repeat(depth - 1)[..], b"FAEL\0\0\0\0"].concat();
        VolumeTree::read(&mut Reader::new(&bytes))
    }

    #[test]
    fn depth_is_bounded() {
        assert!(chain(MAX_BSP_DEPTH).is_ok());
        assert!(chain(100_000).unwrap_err().to_string().contains("depth"));
    }

    #[test]
    fn an_unknown_tag_is_a_split_without_children() {
        let bytes = [&b"????"[..], &[0xCD; 16]].concat();
        let tree: Bsp = VolumeTree::read(&mut Reader::new(&bytes)).unwrap();
        assert!(
            matches!(&tree, Bsp::Split(split) if split.front.is_none() && split.back.is_none())
        );
        crate::format::tests::assert_stored::<VolumeTree, _>(tree, &bytes);
    }
}
