//! Places trees, bushes and rocks. Every client and the server roll the same dice for the same
//! spot, so no message ever mentions them.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use portalspace_base::{CELL_SIZE, CellId, Frame, LANDBLOCK_SIZE, Landblock, Position, RecordId};

use super::{Ground, POINTS_PER_SIDE, fraction, place_hash};
use crate::{
    Bsp, LandblockInfo, Library, Mesh, Missing, Record, Region, Scenery, SceneryItem, Setup,
    Sphere, Terrain, TerrainPoint,
};

/// One piece of scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    /// A setup or a single mesh.
    pub model: RecordId,
    pub cell: CellId,
    pub frame: Frame,
    pub scale: f32,
}

/// A landblock's scenery. It is pending until the models that decide it have arrived; one that is
/// absent or broken is left out.
pub fn scenery(library: &Library, landblock: Landblock) -> Result<Vec<Placed>, Missing> {
    let (region, terrain) = (library.get::<Region>(()), library.get::<Terrain>(landblock));
    let (region, terrain) = (region?, terrain?);
    let mut records = Records { library, waiting: false };
    let info = terrain.has_info.then(|| records.get::<LandblockInfo>(landblock)).flatten();
    let buildings = info.iter().flat_map(|info| &info.buildings);
    let built_on = buildings.filter_map(|building| Position::outdoors(landblock, building.frame));
    let built_on: Vec<CellId> = built_on.map(|position| position.cell).collect();

    let ground = Ground::new(landblock, &terrain, &region);
    let mut placed = Vec::new();
    for (x, y) in (0..POINTS_PER_SIDE).flat_map(|x| (0..POINTS_PER_SIDE).map(move |y| (x, y))) {
        let on_map = ground.on_map(x, y);
        let chosen = choose(&region, ground.point(x, y), on_map);
        let Some(group) = chosen.and_then(|id| records.get::<Scenery>(id)) else { continue };
        let anchor = Vec2::new(x as f32, y as f32) * CELL_SIZE;
        let candidates = (0..).zip(&group.items);
        placed.extend(
            candidates
                .filter_map(|(index, item)| place(item, Dice { on_map, index }, anchor, &ground))
                .filter(|item| !built_on.contains(&item.cell) && records.fits(item) == Some(true)),
        );
    }
    if records.waiting { Err(Missing::Pending) } else { Ok(placed) }
}

fn choose(region: &Region, point: TerrainPoint, on_map: [u32; 2]) -> Option<RecordId> {
    let kind = region.terrain_kinds.get(usize::from(point.kind()))?;
    let set = usize::try_from(*kind.scenery.get(usize::from(point.scenery()))?).ok()?;
    let choices = &region.scenery_sets.as_ref()?.get(set)?.choices;
    let roll = fraction(place_hash(on_map, 0x2A7F_2B89, 0x7F8C_DA01));
    choices.get((roll * choices.len() as f64) as usize).copied()
}

fn place(item: &SceneryItem, dice: Dice, anchor: Vec2, ground: &Ground) -> Option<Placed> {
    if item.server_class != 0 || dice.roll(Dice::APPEARS) >= item.frequency.into() {
        return None;
    }
    let stray = |from: f32, reach: f32, purpose| {
        (dice.roll(purpose) * f64::from(reach.max(0.0)) + f64::from(from)) as f32
    };
    let offset = Vec2::new(
        stray(item.frame.origin.x, item.scatter[0], Dice::STRAY_X),
        stray(item.frame.origin.y, item.scatter[1], Dice::STRAY_Y),
    );
    let spot = anchor + (0..dice.quarter_turns()).fold(offset, |offset, _| offset.perp());
    if !clears_edges(spot.extend(0.0), 0.0) || ground.is_road(spot) {
        return None;
    }
    let plane = ground.plane_at(spot);
    if !(item.min_flatness..=item.max_flatness).contains(&plane.normal.z) {
        return None;
    }
    let rotation = if item.aligns_to_slope {
        let across = -plane.normal.truncate();
        let is_level = across.length() < 0.0002;
        turned(item.frame.rotation, if is_level { 0.0 } else { across.x.atan2(across.y) })
    } else if item.max_turn > 0.0 {
        let degrees = (dice.roll(Dice::HEADING) * f64::from(item.max_turn)) as f32;
        turned(item.frame.rotation, degrees.to_radians())
    } else {
        item.frame.rotation
    };
    let scale = if item.min_scale == item.max_scale {
        item.max_scale
    } else {
        item.min_scale * (item.max_scale / item.min_scale).powf(dice.roll(Dice::SCALE) as f32)
    };
    let frame = Frame { origin: spot.extend(plane.height_at(spot.x, spot.y)), rotation };
    let cell = Position::outdoors(ground.landblock, frame)?.cell;
    Some(Placed { model: item.model, cell, frame, scale })
}

/// Faces a compass heading in radians, keeping the pitch of `base`.
fn turned(base: Quat, heading: f32) -> Quat {
    Quat::from_rotation_z(-heading) * Quat::from_rotation_x((base * Vec3::Y).z.atan())
}

fn clears_edges(centre: Vec3, radius: f32) -> bool {
    [centre.x, centre.y].iter().all(|along| (radius..LANDBLOCK_SIZE - radius).contains(along))
}

/// The dice for one item of the group at one point.
#[derive(Clone, Copy)]
struct Dice {
    on_map: [u32; 2],
    index: u32,
}

impl Dice {
    const APPEARS: u32 = 0x5B67;
    const SCALE: u32 = 0x7F51;
    const STRAY_X: u32 = 0xB2CD;
    const HEADING: u32 = 0xF697;
    const STRAY_Y: u32 = 0x1_1C0F;

    fn roll(self, purpose: u32) -> f64 {
        let salt = (self.index + purpose).wrapping_neg();
        let [cross, constant] = [0x5111_BFEF, 0x7089_2FB7].map(|factor| salt.wrapping_mul(factor));
        fraction(place_hash(self.on_map, cross, constant))
    }

    /// How far the whole group is turned about its point, anticlockwise.
    fn quarter_turns(self) -> u32 {
        (fraction(place_hash(self.on_map, 0x9084_269B, 0xE803_1203)) * 4.0) as u32
    }
}

/// Reads on past records that are pending, so that one pass asks for all of them.
struct Records<'a> {
    library: &'a Library,
    waiting: bool,
}

impl Records<'_> {
    fn get<T: Record>(&mut self, id: T::Id) -> Option<Arc<T>> {
        let record = self.library.get(id);
        self.waiting |= matches!(record, Err(Missing::Pending));
        record.ok()
    }

    /// Whether the shape that the item collides with, unscaled, lies inside the landblock.
    fn fits(&mut self, item: &Placed) -> Option<bool> {
        let clears = |centre, radius| clears_edges(item.frame.to_parent(centre), radius);
        let sphere_clears = |sphere: Sphere| clears(sphere.centre, sphere.radius);
        if let Some(mesh) = self.get::<Mesh>(item.model) {
            return Some(mesh.physics.as_ref().is_none_or(|shape| match &shape.tree {
                Bsp::Split(root) => sphere_clears(root.bounds),
                Bsp::Leaf(root) => sphere_clears(root.bounds),
            }));
        }
        let setup = self.get::<Setup>(item.model)?;
        let meshes = setup.parts.iter().filter_map(|&part| self.get::<Mesh>(part));
        let solid_parts = meshes.filter(|mesh| mesh.physics.is_some()).count();
        Some(if solid_parts > 0 || setup.cylinders.is_empty() && !setup.spheres.is_empty() {
            sphere_clears(setup.sorting_sphere)
        } else {
            setup.cylinders.iter().all(|cylinder| clears(cylinder.base, cylinder.radius))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pitched_rock_keeps_its_pitch_at_every_heading() {
        for heading in [0.0, 1.5, 3.0, 4.5] {
            let rotation = turned(Quat::from_rotation_x(0.03), heading);
            assert!(((rotation * Vec3::Y).z - 0.03).abs() < 1e-4);
            assert!((rotation * Vec3::X).z.abs() < 1e-6);
        }
    }
}
