//! Builds the three kinds of BSP tree.

use glam::Vec3;
use portalspace_dat::{Bsp, BspLeaf, BspSplit, Plane, PortalPolygon, Sphere};

use crate::kit::{bounds_of, normal_of};

/// Points nearer to a plane than this, in metres, lie in it.
const THICKNESS: f32 = 1e-3;

/// A polygon on the boundary of solid matter, or what is left of one after cutting.
#[derive(Clone)]
struct Piece {
    outline: Vec<Vec3>,
    plane: Plane,
    /// The polygon's index, unless it only tells inside from outside.
    index: Option<u16>,
    /// Whether a node above has the same plane.
    used: bool,
}

/// The tree that finds which of `polygons` a sphere touches, and whether its centre is in solid
/// matter. Together with `closing`, which never collide, they must leave no hole in its boundary.
pub(super) fn physics(polygons: &[Vec<Vec3>], closing: &[Vec<Vec3>]) -> Bsp {
    let piece = |outline: &Vec<Vec3>, index| Piece {
        outline: outline.clone(),
        plane: plane_of(outline),
        index,
        used: false,
    };
    let listed = polygons.iter().zip(0..).map(|(outline, index)| piece(outline, Some(index)));
    let pieces = listed.chain(closing.iter().map(|outline| piece(outline, None))).collect();
    partition(pieces, false, polygons, &mut 0)
}

/// A piece goes behind its own plane and on down, so that it ends in the solid leaves it bounds.
fn partition(pieces: Vec<Piece>, behind: bool, polygons: &[Vec<Vec3>], leaves: &mut u32) -> Bsp {
    let mut indices: Vec<_> = pieces.iter().filter_map(|piece| piece.index).collect();
    indices.dedup();
    let bounds = sphere_round(
        indices.iter().flat_map(|&index| polygons[usize::from(index)].iter().copied()),
    );
    let unused = pieces.iter().filter(|piece| !piece.used && !indices.is_empty());
    let Some(plane) = unused.map(|piece| piece.plane).min_by_key(|plane| cost(plane, &pieces))
    else {
        *leaves += 1;
        let solid = behind && !indices.is_empty();
        return Bsp::Leaf(BspLeaf { index: *leaves - 1, solid, bounds, polygons: indices });
    };
    let (mut front, mut back) = (Vec::new(), Vec::new());
    for piece in pieces {
        match sides(&plane, &piece.outline) {
            (true, true) => {
                front.push(Piece { outline: clip(&piece.outline, &plane, 1.0), ..piece });
                back.push(Piece { outline: clip(&piece.outline, &plane, -1.0), ..piece });
            }
            (true, false) => front.push(piece),
            (false, true) => back.push(piece),
            (false, false) if piece.plane.normal.dot(plane.normal) < 0.0 => front.push(piece),
            (false, false) => back.push(Piece { used: true, ..piece }),
        }
    }
    let front = Some(partition(front, false, polygons, leaves));
    let back = Some(partition(back, true, polygons, leaves));
    Bsp::Split(Box::new(BspSplit { plane, front, back, bounds, ..BspSplit::default() }))
}

/// Prefers planes that cut few pieces and halve the rest.
fn cost(plane: &Plane, pieces: &[Piece]) -> i32 {
    let (mut cuts, mut balance) = (0, 0i32);
    for (front, back) in pieces.iter().map(|piece| sides(plane, &piece.outline)) {
        cuts += i32::from(front && back);
        balance += i32::from(front) - i32::from(back);
    }
    4 * cuts + balance.abs()
}

/// Whether any of an outline lies in front of a plane, and whether any lies behind.
fn sides(plane: &Plane, outline: &[Vec3]) -> (bool, bool) {
    let distances = outline.iter().map(|&point| plane.distance(point));
    distances
        .fold((false, false), |(front, back), d| (front || d > THICKNESS, back || d < -THICKNESS))
}

/// The part of an outline in front of a plane (`side` 1) or behind it (-1).
fn clip(outline: &[Vec3], plane: &Plane, side: f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (i, &from) in outline.iter().enumerate() {
        let to = outline[(i + 1) % outline.len()];
        let (near, far) = (side * plane.distance(from), side * plane.distance(to));
        if near >= -THICKNESS {
            kept.push(from);
        }
        if near.min(far) < -THICKNESS && near.max(far) > THICKNESS {
            kept.push(from.lerp(to, near / (near - far)));
        }
    }
    kept
}

fn plane_of(outline: &[Vec3]) -> Plane {
    let normal = normal_of(outline);
    Plane { normal, offset: -normal.dot(outline[0]) }
}

pub(super) fn sphere_round(points: impl Iterator<Item = Vec3> + Clone) -> Sphere {
    let (min, max) = bounds_of(points.clone());
    let centre = (min + max) / 2.0;
    Sphere {
        centre,
        radius: points.map(|point| point.distance(centre) + THICKNESS).fold(0.0, f32::max),
    }
}

/// The space in front of all of `walls`.
pub(super) fn volume(walls: &[Vec<Vec3>]) -> Bsp {
    walls.iter().fold(Bsp::default(), |inner, wall| {
        Bsp::Split(Box::new(BspSplit {
            plane: plane_of(wall),
            front: Some(inner),
            ..BspSplit::default()
        }))
    })
}

/// A drawing tree that leaves the order of its `count` polygons to the depth buffer. A building's
/// `doorway` is the polygon after those.
pub(super) fn drawing(count: usize, bounds: Sphere, doorway: Option<&[Vec3]>) -> Bsp {
    let plane = Plane { normal: Vec3::Z, offset: 0.0 };
    let polygons = (0..count as u16).collect();
    let all = Bsp::Split(Box::new(BspSplit { plane, bounds, polygons, ..BspSplit::default() }));
    let Some(doorway) = doorway else { return all };
    Bsp::Split(Box::new(BspSplit {
        plane: plane_of(doorway),
        front: Some(Bsp::default()),
        back: Some(all),
        bounds,
        portals: vec![PortalPolygon { polygon: count as u16, portal: 0 }],
        ..BspSplit::default()
    }))
}
