//! The point lights of a frame, and which of them reach each thing.
//!
//! *Street lamps* are those of statics out of doors. They keep their numbers for as long as the
//! scenery's lists last, so that those can name them. All others are numbered anew in each frame.

use glam::{Vec3, Vec4};
use portalspace_base::LANDBLOCK_SIZE;

use super::{
    figure::Space,
    view::{Frustum, View},
};
use crate::{actors::Actors, assets::Lamp, world::World};

/// How many street lamps are in play, and how many others.
const LAMPS_A_KIND: usize = 64;
/// `common.wgsl` has the same.
pub(super) const MAX_LAMPS: usize = 2 * LAMPS_A_KIND;
const LAMPS_A_THING: usize = 8;
/// Lamps fade out over the last fifth of this distance from the camera, in metres.
const LAMP_DISTANCE: f32 = 160.0;
/// The original carries a white light with the player, of 2.25 over the distance, so that no
/// dungeon is wholly dark. This one is within a quarter of that from 3 to 8 m.
const CARRIED: Lamp =
    Lamp { place: Vec3::ZERO, reach: 18.0, colour: Vec4::new(0.6, 0.6, 0.6, 40.0), owner: None };

#[derive(Default)]
pub(super) struct Lamps {
    street: Vec<Lamp>,
    others: Vec<(Space, Lamp)>,
    eye: Vec3,
    darkness: f32,
    /// How far from the camera any lamp out of doors shines, if one does.
    outdoor_reach: Option<f32>,
}

impl Lamps {
    /// `darkness` scales the lamps out of doors.
    pub(super) fn begin(&mut self, eye: Vec3, darkness: f32) {
        (self.eye, self.darkness) = (eye, darkness);
        self.others.clear();
        self.others.push((Space::Sealed, Lamp { place: eye, ..CARRIED }));
    }

    pub(super) fn is_dark(&self) -> bool {
        self.darkness > 0.0
    }

    /// Adds one that is not a street lamp.
    pub(super) fn add(&mut self, lamp: Lamp, outdoors: bool) {
        let space = if outdoors { Space::Outdoors } else { Space::Room };
        if self.strength(&lamp, space) > 0.0 && lamp.reach > 0.0 {
            self.others.push((space, lamp));
        }
    }

    /// Takes the nearest street lamps that shine within `screen`, or that would once the camera
    /// has moved by `slack` metres.
    pub(super) fn choose_street(
        &mut self,
        world: &World,
        view: &View,
        screen: &Frustum,
        slack: f32,
    ) {
        self.street.clear();
        if !self.is_dark() {
            return;
        }
        let eye = self.eye;
        for (landblock, link) in &world.blocks {
            let offset = view.offset(*landblock);
            let (flat, corner) = (eye.truncate(), offset.truncate());
            let away = flat.distance(flat.max(corner).min(corner + LANDBLOCK_SIZE));
            if away < 2.0 * LAMP_DISTANCE
                && let Some(block) = link.block()
            {
                let lamps = block.lamps.iter().map(|it| Lamp { place: it.place + offset, ..*it });
                self.street.extend(lamps.filter(|it| {
                    it.reach > 0.0
                        && gap(it, eye) < LAMP_DISTANCE + slack
                        && screen.touches(it.place, it.reach)
                }));
            }
        }
        keep_nearest(&mut self.street, |lamp| gap(lamp, eye));
    }

    /// The lamps out of doors that are not street lamps.
    pub(super) fn wandering(&self) -> impl Iterator<Item = &Lamp> {
        self.others.iter().filter(|it| it.0 == Space::Outdoors).map(|it| &it.1)
    }

    /// Keeps the nearest, and writes them as the shaders take them.
    pub(super) fn finish(&mut self, actors: &Actors, out: &mut [[Vec4; 2]; MAX_LAMPS]) {
        let eye = self.eye;
        keep_nearest(&mut self.others, |(space, lamp)| match space {
            Space::Sealed => f32::MIN,
            _ => gap(lamp, eye),
        });
        let outdoors = self.street.iter().chain(self.wandering());
        self.outdoor_reach = outdoors.map(|it| it.place.distance(eye) + it.reach).reduce(f32::max);
        let street = self.street.iter().map(|&lamp| (Space::Outdoors, lamp));
        for (slot, (space, lamp)) in out.iter_mut().zip(street.chain(self.others.iter().copied())) {
            // A lamp that is out keeps its slot, since kept lists name street lamps by theirs.
            let is_out = lamp.owner.is_some_and(|owner| actors.has_lamps_out(owner));
            let strength = Vec3::splat(if is_out { 0.0 } else { self.strength(&lamp, space) });
            *slot = [lamp.place.extend(lamp.reach), lamp.colour * strength.extend(1.0)];
        }
    }

    /// The nearest lamps that reach a sphere, as bytes that count from 1.
    pub(super) fn reaching(&self, space: Space, centre: Vec3, radius: f32) -> [u32; 2] {
        let within = |reach: f32| centre.distance_squared(self.eye) < (reach + radius).powi(2);
        if space == Space::Outdoors && !self.outdoor_reach.is_some_and(within) {
            return [0; 2];
        }
        let mut nearest = [(f32::MAX, 0); LAMPS_A_THING];
        let mut consider = |index: usize, lamp: &Lamp| {
            let squared = lamp.place.distance_squared(centre);
            if squared < (lamp.reach + radius).powi(2)
                && let Some(rank) = nearest.iter().position(|&(other, _)| squared < other)
            {
                nearest[rank..].rotate_right(1);
                nearest[rank] = (squared, index as u8 + 1);
            }
        };
        if space == Space::Outdoors {
            self.street.iter().enumerate().for_each(|(index, lamp)| consider(index, lamp));
        }
        for (index, &(lit, ref lamp)) in (self.street.len()..).zip(&self.others) {
            if lit == space || (lit, space) == (Space::Room, Space::Sealed) {
                consider(index, lamp);
            }
        }
        let list = u64::from_le_bytes(nearest.map(|(_, number)| number));
        [list as u32, (list >> 32) as u32]
    }

    fn strength(&self, lamp: &Lamp, space: Space) -> f32 {
        let fade = (5.0 * (1.0 - gap(lamp, self.eye) / LAMP_DISTANCE)).clamp(0.0, 1.0);
        fade * if space == Space::Outdoors { self.darkness } else { 1.0 }
    }
}

/// How far from the eye a lamp's light begins.
fn gap(lamp: &Lamp, eye: Vec3) -> f32 {
    lamp.place.distance(eye) - lamp.reach
}

fn keep_nearest<T>(lamps: &mut Vec<T>, gap: impl Fn(&T) -> f32) {
    if lamps.len() > LAMPS_A_KIND {
        lamps.sort_unstable_by(|a, b| gap(a).total_cmp(&gap(b)));
        lamps.truncate(LAMPS_A_KIND);
    }
}
