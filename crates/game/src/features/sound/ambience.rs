//! The sounds of the land. Each point of the terrain names a set of sounds in the region's tables,
//! and each set is heard in proportion to its share of the points round the listener.

use std::collections::BTreeMap;

use glam::Vec3;
use portalspace_base::Position;
use portalspace_dat::{
    AmbientSound, Library, Region, Room, Terrain, TerrainPoint,
    land::{CELLS_PER_SIDE, Ground},
};

use super::Name;
use crate::context::Context;

/// A point counts fully within the first distance, and not at all beyond the second. In metres.
const REACH: (f32, f32) = (20.0, 120.0);
const SECONDS_BETWEEN_SURVEYS: f64 = 1.0;
/// A constant sound that is quieter than this is left out.
const QUIETEST: f32 = 0.03;
/// Seconds, whatever the tables say.
const SHORTEST_INTERVAL: f32 = 0.5;
/// How much of the outdoors is heard in a room that opens onto it.
const THROUGH_WALLS: f32 = 0.35;

#[derive(Default)]
pub(super) struct Ambience {
    next_survey: f64,
    /// By the region's number for the set.
    sets: BTreeMap<usize, Set>,
    muffling: f32,
}

#[derive(Default)]
struct Set {
    /// Each point's offset from the listener, and its share of all that is heard.
    points: Vec<(Vec3, f32)>,
    /// When each of its sounds is next considered.
    due: Vec<f64>,
}

impl Ambience {
    /// The sounds that are to start now, each with its offset from the listener and its volume.
    pub(super) fn take_due(
        &mut self,
        rng: &mut fastrand::Rng,
        cx: &Context,
    ) -> Vec<(Name, Vec3, f32)> {
        let (library, now) = (&cx.world.library, cx.now);
        let Ok(region) = library.get::<Region>(()) else { return Vec::new() };
        if now >= self.next_survey {
            self.next_survey = now + SECONDS_BETWEEN_SURVEYS;
            self.survey(&cx.camera.position(), &region, library);
        }
        let mut heard = Vec::new();
        for (&number, set) in &mut self.sets {
            let Some(table) = region.ambiences.iter().flatten().nth(number) else { continue };
            set.due.resize(table.sounds.len(), now);
            for (sound, due) in table.sounds.iter().zip(&mut set.due).filter(|it| *it.1 <= now) {
                let (wait, played) = consider(sound, &set.points, rng);
                *due = now + f64::from(wait.max(SHORTEST_INTERVAL));
                let name = Name::InTable { table: table.sound_table, sound: sound.sound };
                heard.extend(played.map(|(from, volume)| (name, from, volume * self.muffling)));
            }
        }
        heard
    }
}

/// The seconds until the sound's next turn, and its offset and volume if it plays on this one.
fn consider(
    sound: &AmbientSound,
    points: &[(Vec3, f32)],
    rng: &mut fastrand::Rng,
) -> (f32, Option<(Vec3, f32)>) {
    let share: f32 = points.iter().map(|point| point.1).sum();
    if sound.chance == 0.0 {
        // Nothing loops: the tables start a constant sound again as it fades.
        let volume = sound.volume * share;
        return (sound.min_interval, (volume >= QUIETEST).then_some((Vec3::ZERO, volume)));
    }
    let wait = sound.min_interval + (sound.max_interval - sound.min_interval) * rng.f32();
    // One throw says whether it plays and from which point, the nearer the likelier.
    let mut throw = rng.f32();
    let chosen = points.iter().find(|(_, share)| {
        throw -= share * sound.chance;
        throw < 0.0
    });
    (wait, chosen.map(|&(offset, _)| (offset, sound.volume)))
}

impl Ambience {
    fn survey(&mut self, ear: &Position, region: &Region, library: &Library) {
        self.sets.values_mut().for_each(|set| set.points.clear());
        self.muffling = if ear.cell.is_outdoors() { 1.0 } else { THROUGH_WALLS };
        let home = ear.cell.landblock();
        let open = ear.cell.0 != 0
            && (ear.cell.is_outdoors()
                || library.get::<Room>(ear.cell).is_ok_and(|it| it.seen_outside));
        let around = home.with_neighbours().filter(|_| open);
        let mut total = 0.0;
        for landblock in around {
            let Ok(terrain) = library.get::<Terrain>(landblock) else { continue };
            let ground = Ground::new(landblock, &terrain, region);
            for (x, y) in
                (0..CELLS_PER_SIDE.pow(2)).map(|i| (i / CELLS_PER_SIDE, i % CELLS_PER_SIDE))
            {
                let offset = home.offset_to(landblock) + ground.vertex(x, y) - ear.frame.origin;
                if offset.length() <= REACH.1
                    && let Some(number) = set_at(ground.point(x, y), region)
                {
                    let weight = (REACH.0 / offset.length().max(REACH.0)).powi(2);
                    self.sets.entry(number).or_default().points.push((offset, weight));
                    total += weight;
                }
            }
        }
        self.sets.retain(|_, set| !set.points.is_empty());
        self.sets.values_mut().flat_map(|set| &mut set.points).for_each(|point| point.1 /= total);
    }
}

fn set_at(point: TerrainPoint, region: &Region) -> Option<usize> {
    let kind = region.terrain_kinds.get(usize::from(point.kind()))?;
    let scenery = usize::try_from(*kind.scenery.get(usize::from(point.scenery()))?).ok()?;
    usize::try_from(region.scenery_sets.as_ref()?.get(scenery)?.ambience).ok()
}
