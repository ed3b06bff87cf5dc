//! Buildings on the map: whatever is solid, faces upwards and stands over a person's head.

use glam::{Vec2, Vec3, Vec3Swizzles, ivec2};
use portalspace_base::{Frame, LANDBLOCK_SIZE, RecordId, SharedSort};
use portalspace_dat::{LandblockInfo, Library, Mesh, Missing, Setup};

use super::{Tile, corner_of, landblock_at, light, opaque, survey::MAX_AWAITED};

/// Metres above its model's origin.
const LOWEST_ROOF: f32 = 2.5;
/// How far a building may reach from its origin, in metres.
const REACH: f32 = 30.0;
const ROOF: Vec3 = Vec3::new(168.0, 92.0, 66.0);

/// A convex polygon, anticlockwise from above, in metres from the tile's corner.
pub(super) struct Roof {
    outline: Vec<Vec3>,
    normal: Vec3,
}

/// Lowest first. `None` until the records have come.
pub(super) fn of(tile: Tile, library: &Library) -> Option<Vec<Roof>> {
    let [low, high] = [tile.corner() - REACH, tile.corner() + tile.span() + REACH]
        .map(|edge| (edge / LANDBLOCK_SIZE).as_ivec2());
    let indices = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| ivec2(x, y)));
    let (mut roofs, mut whole) = (Vec::new(), true);
    for landblock in indices.filter_map(landblock_at) {
        let info = library.get::<LandblockInfo>(landblock);
        whole &= !matches!(info, Err(Missing::Pending));
        let Ok(info) = info else { continue };
        let buildings = info.buildings.iter().map(|it| (it.model, it.frame));
        for (model, mut frame) in
            buildings.chain(info.objects.iter().map(|it| (it.model, it.frame)))
        {
            frame.origin += (corner_of(landblock) - tile.corner()).extend(0.0);
            let half = tile.span() / 2.0;
            if library.pending() >= MAX_AWAITED {
                return None;
            } else if (frame.origin.xy() - half).abs().max_element() < half + REACH {
                whole &= add_model(model, &frame, library, &mut roofs) != Err(Missing::Pending);
            }
        }
    }
    let top = |roof: &Roof| roof.outline.iter().fold(f32::MIN, |top, point| top.max(point.z));
    roofs.shared_sort_by(|a, b| top(a).total_cmp(&top(b)));
    whole.then_some(roofs)
}

/// `model` is a setup or a single mesh.
fn add_model(
    model: RecordId,
    frame: &Frame,
    library: &Library,
    roofs: &mut Vec<Roof>,
) -> Result<(), Missing> {
    let parts = match library.get::<Setup>(model) {
        Err(Missing::Absent) => vec![(model, *frame)],
        Err(why) => return Err(why),
        Ok(setup) => {
            let pose = setup.placement(Setup::RESTING).filter(|_| setup.has_physics_bsp);
            let frames = pose.iter().flat_map(|pose| &pose.parts).map(|part| frame.then(part));
            setup.parts.iter().copied().zip(frames).collect()
        }
    };
    for (mesh, part) in parts {
        let mesh = library.get::<Mesh>(mesh)?;
        for polygon in mesh.physics.iter().flat_map(|shape| &shape.polygons) {
            let corners =
                polygon.vertices.iter().filter_map(|&at| mesh.vertices.get(usize::from(at)));
            let outline: Vec<_> = corners.map(|corner| part.to_parent(corner.position)).collect();
            let [a, b, c, ..] = outline[..] else { continue };
            let normal = (b - a).cross(c - a).normalize_or_zero();
            if normal.z > 0.1 && outline.iter().any(|it| it.z > frame.origin.z + LOWEST_ROOF) {
                roofs.push(Roof { outline, normal });
            }
        }
    }
    Ok(())
}

pub(super) fn draw(roofs: &[Roof], tile: Tile, pixels: &mut [[u8; 4]]) {
    let step = tile.metres_a_pixel();
    for Roof { outline, normal } in roofs {
        let outline: Vec<Vec2> = outline.iter().map(|point| point.xy() / step).collect();
        let low = outline.iter().fold(Vec2::MAX, |low, &it| low.min(it)) - 1.0;
        let high = outline.iter().fold(Vec2::MIN, |high, &it| high.max(it)) + 2.0;
        let along = |low: f32, high: f32| low as usize..(high as usize).min(Tile::SIDE);
        for (x, y) in along(low.x, high.x).flat_map(|x| along(low.y, high.y).map(move |y| (x, y))) {
            let middle = Vec2::new(x as f32, y as f32) + 0.5;
            let edges = outline.iter().zip(outline.iter().cycle().skip(1));
            let depth = edges
                .filter_map(|(&from, &to)| {
                    Some((to - from).try_normalize()?.perp_dot(middle - from))
                })
                .fold(f32::MAX, f32::min);
            // Its edge is soft, and darker.
            let colour = ROOF * light(*normal) * (0.6 + 0.4 * depth.clamp(0.0, 1.0));
            let pixel = &mut pixels[(Tile::SIDE - 1 - y) * Tile::SIDE + x];
            let under = Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into());
            if depth > -0.75 {
                *pixel = opaque(under.lerp(colour, (depth + 0.75).min(1.0)));
            }
        }
    }
}
