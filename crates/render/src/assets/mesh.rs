//! Polygons as quads of 16-byte vertices, in clusters that the vertex shader fetches by itself.

use std::{collections::BTreeMap, ops::Range};

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use portalspace_base::RecordId;
use portalspace_dat::{self as dat, Polygon};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Builder, model::enclose};

pub(crate) const CLUSTER_QUADS: u32 = 4;
pub(crate) const CLUSTER_VERTICES: u32 = CLUSTER_QUADS * 4;
pub(crate) const CLUSTER_BYTES: u32 = CLUSTER_VERTICES * size_of::<Vertex>() as u32;
/// In clusters, which an entry counts in 12 bits.
pub(crate) const LONGEST_RUN: u32 = 1 << 12;
pub(super) const PLACEHOLDER_SIDE: f32 = 0.4;

/// Rooms are cut up along planes this many metres apart, so that lamps can be reckoned at vertices.
/// A very large room gets a coarser grid.
const ROOM_GRID: f32 = 2.0;
const MAX_CUTS: usize = 16;

/// Positions have 21 bits an axis. A vertex too far out for the fine step takes the coarse one.
const FINE_STEPS_A_METRE: f32 = 4096.0;
const COARSE_STEPS_A_METRE: f32 = 16.0;
const POSITION_LIMIT: f32 = ((1 << 20) - 1) as f32;
/// No direction packs to this. The shader gives such a vertex ambient light only.
const NO_NORMAL: [u32; 2] = [255, 127];
/// Texture coordinates have 24 bits.
const UV_STEPS: f32 = 8192.0;
const UV_LIMIT: f32 = ((1 << 23) - 1) as f32;

#[derive(Serialize, Deserialize)]
pub(crate) struct Mesh {
    pub runs: Vec<Run>,
    /// Its place in the vertex table, set on upload.
    pub clusters: Range<u32>,
}

/// Clusters that share a surface, counted from the mesh's first.
#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub surface: u16,
    pub wraps: bool,
    pub clusters: Range<u32>,
}

type Vertex = [u32; 4];
/// The triangles 0, 1, 2 and 0, 2, 3.
type Quad = [Vertex; 4];
type Triangle = [Vertex; 3];

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

impl Builder<'_> {
    pub(super) fn mesh(&mut self, id: RecordId) -> Option<Mesh> {
        let record = self.need::<dat::Mesh>(id)?;
        Some(self.polygons(&record.vertices, &record.drawing.as_ref()?.polygons, None))
    }

    pub(super) fn shape(&mut self, environment: RecordId, shape: u16) -> Option<Mesh> {
        let record = self.need::<dat::Environment>(environment)?;
        let shape = record.shapes.get(usize::from(shape))?;
        let (_, radius) = enclose(shape.vertices.iter().map(|vertex| (vertex.position, 0.0)));
        let grid = ROOM_GRID.max(2.0 * radius / MAX_CUTS as f32);
        Some(self.polygons(&shape.vertices, &shape.polygons, Some(grid)))
    }

    pub(super) fn placeholder(&mut self) -> Mesh {
        let mut triangles = Vec::new();
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let (u, v) = (normal.zxy(), normal.cross(normal.zxy()));
            let corners = [-u - v, u - v, u + v, v - u].map(|offset| {
                pack((normal + offset + Vec3::Z) * (PLACEHOLDER_SIDE / 2.0), normal, Vec2::ZERO)
            });
            triangles.extend(fan(&corners));
        }
        self.clusters([((0, false), triangles)].into())
    }

    /// With a `grid`, polygons are cut into pieces that many metres across.
    fn polygons(
        &mut self,
        vertices: &[dat::Vertex],
        polygons: &[Polygon],
        grid: Option<f32>,
    ) -> Mesh {
        let mut by_surface = BTreeMap::<_, Vec<Triangle>>::new();
        let wrapping = wrapping_surfaces(polygons);
        for polygon in polygons {
            let front = ((polygon.front_surface, &polygon.front_uvs[..]), 1.0);
            let back = polygon.back().map(|paint| (paint, -1.0));
            for ((surface, uvs), side) in [front].into_iter().chain(back) {
                let wraps = wrapping.contains(&surface);
                let corner = |(place, &index): (usize, &u16)| {
                    let vertex = vertices.get(usize::from(index))?;
                    let uv = vertex.uvs.get(uvs.get(place).map_or(0, |&uv| usize::from(uv)));
                    let uv = uv.copied().unwrap_or_default();
                    Some(Corner { position: vertex.position, normal: vertex.normal * side, uv })
                };
                let corners: Option<Vec<_>> =
                    polygon.vertices.iter().enumerate().map(corner).collect();
                let Some(corners) = corners else {
                    self.warn("a polygon names a vertex that its mesh lacks".into());
                    continue;
                };
                for piece in cut_up(corners, grid) {
                    let packed: Vec<Vertex> =
                        piece.iter().map(|it| pack(it.position, it.normal, it.uv)).collect();
                    let wound = fan(&packed)
                        .map(|[a, b, c]| if side < 0.0 { [a, c, b] } else { [a, b, c] });
                    by_surface.entry((surface, wraps)).or_default().extend(wound);
                }
            }
        }
        self.clusters(by_surface)
    }

    fn clusters(&mut self, by_surface: BTreeMap<(u16, bool), Vec<Triangle>>) -> Mesh {
        let mut runs = Vec::new();
        for ((surface, wraps), triangles) in by_surface {
            let mut quads = pair_up(&triangles);
            quads.resize(quads.len().next_multiple_of(CLUSTER_QUADS as usize), Quad::default());
            let start = self.bulk.len() as u32 / CLUSTER_BYTES;
            self.bulk.extend_from_slice(bytemuck::cast_slice(&quads));
            let end = self.bulk.len() as u32 / CLUSTER_BYTES;
            let run = |first| Run { surface, wraps, clusters: first..end.min(first + LONGEST_RUN) };
            runs.extend((start..end).step_by(LONGEST_RUN as usize).map(run));
        }
        Mesh { runs, clusters: 0..0 }
    }
}

/// The original repeats a surface's texture all over a mesh, if any polygon that has it in front has
/// any of its mode's bits set.
fn wrapping_surfaces(polygons: &[Polygon]) -> Vec<u16> {
    let mut surfaces = Vec::new();
    for it in polygons {
        let lacks_uvs =
            it.front_uvs.is_empty() || it.sides == dat::Sides::Distinct && it.back_uvs.is_empty();
        if (it.front_wraps || it.back_wraps || lacks_uvs) && !surfaces.contains(&it.front_surface) {
            surfaces.push(it.front_surface);
        }
    }
    surfaces
}

/// Neighbours are cut by the same planes, so their new corners meet and no cracks open.
fn cut_up(polygon: Vec<Corner>, grid: Option<f32>) -> Vec<Vec<Corner>> {
    let mut pieces = vec![polygon];
    let Some(grid) = grid else { return pieces };
    for axis in 0..3 {
        for mut rest in std::mem::take(&mut pieces) {
            let along = rest.iter().map(|corner| corner.position[axis]);
            let (low, high) =
                (along.clone().fold(f32::MAX, f32::min), along.fold(f32::MIN, f32::max));
            let planes = (1..=MAX_CUTS).map(|n| ((low / grid).floor() + n as f32) * grid);
            for plane in planes.take_while(|&plane| plane < high) {
                let [below, above] = split(&rest, |corner| corner.position[axis] - plane);
                pieces.push(below);
                rest = above;
            }
            pieces.push(rest);
        }
    }
    pieces
}

/// The parts of a polygon where `height` is negative and where it is positive.
fn split(polygon: &[Corner], height: impl Fn(&Corner) -> f32) -> [Vec<Corner>; 2] {
    let [mut below, mut above] = [Vec::new(), Vec::new()];
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        below.extend((height(from) <= 0.0).then_some(from));
        above.extend((height(from) >= 0.0).then_some(from));
        if height(from) * height(to) < 0.0 {
            // Always from the lower end, so that both polygons on an edge round alike.
            let (from, to) = if height(from) < 0.0 { (from, to) } else { (to, from) };
            let share = height(from) / (height(from) - height(to));
            let crossing = Corner {
                position: from.position.lerp(to.position, share),
                normal: from.normal.lerp(to.normal, share),
                uv: from.uv.lerp(to.uv, share),
            };
            below.push(crossing);
            above.push(crossing);
        }
    }
    [below, above]
}

fn fan(corners: &[Vertex]) -> impl Iterator<Item = Triangle> {
    corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]])
}

/// Joins triangles that share an edge, which saves a third of the vertices. A triangle left alone
/// repeats its last corner.
fn pair_up(triangles: &[Triangle]) -> Vec<Quad> {
    let mut quads: Vec<Quad> = Vec::new();
    // The edges of triangles still alone: the quad that each is in, and its third corner.
    let mut open = FxHashMap::<(Vertex, Vertex), (usize, Vertex)>::default();
    for &[a, b, c] in triangles {
        let turns = [[a, b, c], [b, c, a], [c, a, b]];
        let partner = turns.iter().find_map(|&[from, to, apex]| {
            let &(index, other) = open.get(&(to, from))?;
            (quads[index][2] == quads[index][3]).then_some((index, [from, other, to, apex]))
        });
        match partner {
            Some((index, quad)) => quads[index] = quad,
            None => {
                open.extend(turns.map(|[from, to, apex]| ((from, to), (quads.len(), apex))));
                quads.push([a, b, c, c]);
            }
        }
    }
    quads
}

/// The inverse of `place` in `mesh.wgsl`.
fn pack(position: Vec3, normal: Vec3, uv: Vec2) -> Vertex {
    let coarse = position.abs().max_element() * FINE_STEPS_A_METRE > POSITION_LIMIT;
    let steps = if coarse { COARSE_STEPS_A_METRE } else { FINE_STEPS_A_METRE };
    let whole = |value: f32, limit: f32| value.round().clamp(-limit, limit) as i32 as u32;
    let [x, y, z] = (position * steps).to_array().map(|axis| whole(axis, POSITION_LIMIT));
    let [u, v] = (uv * UV_STEPS).to_array().map(|axis| whole(axis, UV_LIMIT));
    let [across, along] = if normal == Vec3::ZERO { NO_NORMAL } else { pack_normal(normal) };
    let z_high = u32::from(coarse) << 10 | (z >> 11) & 0x3FF;
    [x << 11 | z & 0x7FF, y << 11 | z_high, u << 8 | across, v << 8 | along]
}

/// A direction folded onto an octahedron, as two bytes.
pub(super) fn pack_normal(normal: Vec3) -> [u32; 2] {
    let normal = normal.try_normalize().unwrap_or(Vec3::Z);
    let flat = normal.xy() / normal.abs().element_sum();
    let folded = if normal.z < 0.0 { (1.0 - flat.yx().abs()) * flat.signum() } else { flat };
    (folded * 127.0 + 127.0).round().as_uvec2().to_array()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_surface_wraps_if_any_polygon_with_it_in_front_says_so() {
        let polygon = |front_surface, front_wraps, back_surface| Polygon {
            front_surface,
            front_wraps,
            back_surface,
            sides: dat::Sides::Distinct,
            front_uvs: vec![0; 3],
            back_uvs: vec![0; 3],
            ..Polygon::default()
        };
        let bare = Polygon { front_surface: 3, ..Polygon::default() };
        let all = [polygon(0, false, 1), polygon(0, true, 1), polygon(2, false, 0), bare];
        assert_eq!(wrapping_surfaces(&all), [0, 3]);
    }

    #[test]
    fn pairing_keeps_every_triangle_and_its_winding() {
        let corners: Vec<Vertex> = (1..=7).map(|n| [n; 4]).collect();
        let triangles: Vec<Triangle> = fan(&corners).collect();
        let quads = pair_up(&triangles);
        assert_eq!(quads.len(), 3);
        let drawn: Vec<Triangle> =
            quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        for [a, b, c] in triangles {
            assert!([[a, b, c], [b, c, a], [c, a, b]].iter().any(|turn| drawn.contains(turn)));
        }
    }
}
