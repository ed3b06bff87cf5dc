//! The point lights of a frame, and which of them reach each thing.

use glam::{Vec3, Vec4};
use portalspace_base::LANDBLOCK_SIZE;

use super::figure::Space;
use crate::assets::Lamp;

pub(super) const MAX_LAMPS: usize = 64;
const LAMPS_A_THING: usize = 8;
/// Lamps fade out over the last fifth of this distance from the camera, in metres.
const LAMP_DISTANCE: f32 = 160.0;
/// The original carries a soft light with the player, so that no dungeon is wholly dark.
const CARRIED: Lamp =
    Lamp { place: Vec3::ZERO, reach: 16.0, colour: Vec4::new(0.4, 0.38, 0.34, 24.0) };

#[derive(Default)]
pub(super) struct Lamps {
    /// Each with how far its light begins from the camera, and where it is.
    list: Vec<(f32, Space, Lamp)>,
    eye: Vec3,
    darkness: f32,
    /// How far from the camera any lamp out of doors shines, if one does.
    pub outdoor_reach: Option<f32>,
}

impl Lamps {
    /// `darkness` scales the lamps out of doors.
    pub(super) fn begin(&mut self, eye: Vec3, darkness: f32) {
        (self.eye, self.darkness) = (eye, darkness);
        self.list.clear();
        self.list.push((f32::MIN, Space::Sealed, Lamp { place: eye, ..CARRIED }));
    }

    /// Whether any lamp out of doors in a landblock could count. `corner` is its south-west one.
    pub(super) fn may_shine_in(&self, corner: Vec3) -> bool {
        let (eye, corner) = (self.eye.truncate(), corner.truncate());
        let gap = eye.distance(eye.max(corner).min(corner + LANDBLOCK_SIZE));
        self.darkness > 0.0 && gap < 2.0 * LAMP_DISTANCE
    }

    pub(super) fn add(&mut self, lamp: Lamp, outdoors: bool) {
        let distance = lamp.place.distance(self.eye) - lamp.reach;
        let fade = (5.0 * (1.0 - distance / LAMP_DISTANCE)).min(1.0);
        let strength = fade * if outdoors { self.darkness } else { 1.0 };
        if strength > 0.0 && lamp.reach > 0.0 {
            let colour = lamp.colour * Vec3::splat(strength).extend(1.0);
            let space = if outdoors { Space::Outdoors } else { Space::Room };
            self.list.push((distance, space, Lamp { colour, ..lamp }));
        }
    }

    /// Keeps the nearest, and writes them as the shaders take them.
    pub(super) fn finish(&mut self, out: &mut [[Vec4; 2]; MAX_LAMPS]) {
        self.list.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.list.truncate(MAX_LAMPS);
        let outdoors = self.list.iter().filter(|it| it.1 == Space::Outdoors);
        self.outdoor_reach = outdoors.map(|it| it.0 + 2.0 * it.2.reach).reduce(f32::max);
        for (slot, (_, _, lamp)) in out.iter_mut().zip(&self.list) {
            *slot = [lamp.place.extend(lamp.reach), lamp.colour];
        }
    }

    /// The nearest lamps that reach a sphere, as bytes that count from 1.
    pub(super) fn reaching(&self, space: Space, centre: Vec3, radius: f32) -> [u32; 2] {
        let within = |reach: f32| centre.distance_squared(self.eye) < (reach + radius).powi(2);
        if space == Space::Outdoors && !self.outdoor_reach.is_some_and(within) {
            return [0; 2];
        }
        let mut nearest = [(f32::MAX, 0); LAMPS_A_THING];
        for (number, &(_, lit, ref lamp)) in (1..).zip(&self.list) {
            let squared = lamp.place.distance_squared(centre);
            let shines = lit == space || (lit, space) == (Space::Room, Space::Sealed);
            if shines
                && squared < (lamp.reach + radius).powi(2)
                && let Some(rank) = nearest.iter().position(|&(other, _)| squared < other)
            {
                nearest[rank..].rotate_right(1);
                nearest[rank] = (squared, number);
            }
        }
        let list = u64::from_le_bytes(nearest.map(|(_, number)| number));
        [list as u32, (list >> 32) as u32]
    }
}
