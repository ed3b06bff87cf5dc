//! Every asset that is wanted or was lately: asks for it, uploads it, and drops it once no
//! [`Link`] has held it for a while.

mod memory;
mod pages;
pub(crate) mod table;

use std::sync::{Arc, OnceLock};

pub(crate) use memory::Memory;
pub(crate) use pages::{MAX_PAGES, Pages};
use portalspace_base::Position;
use rustc_hash::FxHashMap;

use crate::{
    Built, Job,
    assets::{Asset, Key, Link, MAX_GROUNDS},
};

/// Jobs handed out and not yet back. Few, so that something nearer never has long to wait. What is
/// close has as many places again.
const MAX_IN_FLIGHT: usize = 96;
/// The player can stand in the world once what lies within this many metres of the focus is there.
const CLOSE: f32 = 30.0;
/// The least distance that is given to what nobody should wait for.
pub(crate) const NOT_CLOSE: f32 = CLOSE + 1.0;
/// What lies within this many metres counts as the camera's surroundings.
const SURROUNDINGS: f32 = 200.0;
/// While only far things are to come, as when the player runs, jobs are handed out at this rate, so
/// that no frame has many uploads.
const UNHURRIED_JOBS_A_SECOND: f64 = 180.0;
const FRAMES_A_SWEEP: u32 = 30;
/// Each generation has the scenery listed again, which costs more than all the rest of a frame.
const FRAMES_A_GENERATION: u32 = 15;
/// How long an unused asset lasts while memory is plentiful.
const SECONDS_KEPT: f64 = 15.0;

pub(crate) struct Store {
    pub memory: Memory,
    entries: FxHashMap<Key, Entry>,
    /// Keys that were queued. Some may have been dropped since.
    queue: Vec<Key>,
    /// The least distance of any of those.
    nearest_queued: f32,
    in_flight: usize,
    /// How many more may be handed out in this frame. There is no limit from when something near is
    /// wanted until all has come.
    allowance: Option<usize>,
    frames: u32,
    /// The scene's clock at the last frame.
    pub now: f64,
    /// What is nearest to this is loaded first. It is a little ahead of the camera.
    pub focus: Position,
    /// Assets in the surroundings that are still to come, and those that have ever come.
    pub near_pending: u32,
    pub near_loaded: u32,
    /// Changes when something has come: at once if it is in the surroundings or the last to come,
    /// and otherwise within [`FRAMES_A_GENERATION`].
    pub generation: u32,
    has_news: bool,
    /// A bit for each ground that terrain has shown, and holds on their images. The game has 33 of a
    /// megabyte each, and one landscape needs a few.
    grounds_shown: u64,
    grounds: [Option<Link>; MAX_GROUNDS],
}

struct Entry {
    slot: Arc<OnceLock<Asset>>,
    /// From the camera to its nearest user, when that asked.
    distance: f32,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Queued,
    Running,
    Loaded { held_at: f64 },
}

impl Entry {
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.slot) > 1
    }

    fn is_near(&self) -> bool {
        self.distance <= SURROUNDINGS
    }
}

impl Store {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            memory: Memory::new(device, queue),
            entries: FxHashMap::default(),
            queue: Vec::new(),
            nearest_queued: f32::MAX,
            in_flight: 0,
            allowance: None,
            frames: 0,
            now: 0.0,
            focus: Position::default(),
            near_pending: 0,
            near_loaded: 0,
            generation: 0,
            has_news: false,
            grounds_shown: 0,
            grounds: [const { None }; MAX_GROUNDS],
        }
    }

    /// Holds an asset for something `distance` metres from the camera, loading it if need be.
    pub(crate) fn link(&mut self, key: Key, distance: f32) -> Link {
        let mut link = Link::to(key);
        self.connect(&mut link, distance);
        link
    }

    fn connect(&mut self, link: &mut Link, distance: f32) {
        let entry = self.entries.entry(link.key.clone()).or_insert_with(|| {
            self.queue.push(link.key.clone());
            Entry { slot: Arc::default(), distance: f32::MAX, state: State::Queued }
        });
        let was_near = entry.is_near();
        entry.distance = entry.distance.min(distance);
        if entry.state == State::Queued {
            self.nearest_queued = self.nearest_queued.min(distance);
        }
        if entry.is_near() && !was_near && entry.slot.get().is_none() {
            self.near_pending += 1;
        }
        link.slot = Some(entry.slot.clone());
    }

    pub(crate) fn take_jobs(&mut self) -> Vec<Job> {
        let mut jobs = Vec::new();
        let places = |distance: f32| MAX_IN_FLIGHT * if distance <= CLOSE { 2 } else { 1 };
        self.allowance.take_if(|_| self.near_pending > 0);
        let is_full = self.allowance == Some(0) || self.in_flight >= places(self.nearest_queued);
        if self.queue.is_empty() || is_full {
            return jobs;
        }
        // Farthest first, so that the nearest is popped. Distances are positive, so bits compare.
        let distance = |key: &Key| self.entries.get(key).map_or(0, |it| it.distance.to_bits());
        self.queue.sort_by_cached_key(|key| !distance(key));
        self.nearest_queued = f32::MAX;
        while let Some(key) = self.queue.pop() {
            let queued = self.entries.get_mut(&key).filter(|entry| entry.state == State::Queued);
            let Some(entry) = queued else { continue };
            if self.allowance == Some(0) || self.in_flight >= places(entry.distance) {
                self.nearest_queued = entry.distance;
                self.queue.push(key);
                break;
            }
            entry.state = State::Running;
            self.in_flight += 1;
            self.allowance = self.allowance.map(|left| left - 1);
            jobs.push(Job { key, distance: entry.distance });
        }
        jobs
    }

    /// A frame's housekeeping: now and then it drops what is unused.
    pub(crate) fn tick(&mut self, now: f64) {
        let seconds = now - std::mem::replace(&mut self.now, now);
        if self.allowance.is_some() || self.pending() == 0 {
            self.allowance = Some((seconds * UNHURRIED_JOBS_A_SECOND).round().max(1.0) as usize);
        }
        self.frames = (self.frames + 1) % FRAMES_A_SWEEP;
        if self.frames == 0 {
            self.sweep(if self.memory.is_tight() { 0.0 } else { SECONDS_KEPT });
        }
        if self.has_news && (self.frames.is_multiple_of(FRAMES_A_GENERATION) || self.pending() == 0)
        {
            (self.generation, self.has_news) = (self.generation.wrapping_add(1), false);
        }
    }

    /// Uploads a result at once. To queue them would hold a rush of them in memory, which wasm
    /// never gives back, and building takes so much longer that it sets the pace anyway.
    pub(crate) fn accept(&mut self, Built { key, mut asset, bulk, warnings }: Built) {
        let running = self.entries.get(&key).filter(|entry| entry.state == State::Running);
        let Some(distance) = running.map(|entry| entry.distance) else { return };
        for warning in warnings {
            tracing::warn!("{warning}");
        }
        // Links come first, so that making room cannot drop what this asset is about to use.
        if let (Key::Block(landblock), Asset::Block(block)) = (&key, &mut asset) {
            let focus = self.focus.frame_in(*landblock).origin;
            block.for_each_model(focus, &mut |link, own| self.connect(link, own.max(distance)));
        }
        asset.for_each_link(&mut |link| self.connect(link, distance));
        while !self.memory.add(&key, &mut asset, &bulk) {
            if !self.sweep(0.0) {
                tracing::warn!("graphics memory is full: {key} is left out");
                asset = Asset::Nothing;
                break;
            }
        }
        if let Asset::Terrain(terrain) = &asset {
            self.grounds_shown |= terrain.grounds;
        }
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.slot.get_or_init(|| asset);
            entry.state = State::Loaded { held_at: self.now };
            self.in_flight -= 1;
            self.generation = self.generation.wrapping_add(entry.is_near().into());
            self.has_news |= !entry.is_near();
            self.near_pending -= u32::from(entry.is_near());
            self.near_loaded = self.near_loaded.wrapping_add(entry.is_near().into());
        }
        if matches!(key, Key::Region | Key::Terrain(_)) {
            self.fetch_grounds(distance);
        }
    }

    fn fetch_grounds(&mut self, distance: f32) {
        let region = self.entries.get(&Key::Region).map(|entry| entry.slot.clone());
        let Some(Asset::Region(region)) = region.as_ref().and_then(|slot| slot.get()) else {
            return;
        };
        for (layer, ground) in region.grounds.iter().enumerate() {
            if self.grounds_shown >> layer & 1 == 1 && self.grounds[layer].is_none() {
                // Its image is a megabyte, so one colour stands in for that.
                self.memory.tint_ground(layer as u8, region.ground_side, ground.colour);
                let image = self.link(ground.image.key.clone(), distance.max(NOT_CLOSE));
                self.grounds[layer] = Some(image);
            }
        }
    }

    /// Drops an asset whose records have changed, if it has arrived. Its links must not be drawn again.
    pub(crate) fn forget(&mut self, key: &Key) {
        if let Some(asset) = self.entries.get(key).and_then(|entry| entry.slot.get()) {
            self.memory.remove(asset);
            self.entries.remove(key);
        }
    }

    /// Drops what has gone unheld for `patience` seconds, and says whether there was any.
    fn sweep(&mut self, patience: f64) -> bool {
        let before = self.entries.len();
        self.entries.retain(|_, entry| {
            let held = entry.is_held();
            match &mut entry.state {
                State::Queued if !held => {
                    self.near_pending -= u32::from(entry.is_near());
                    false
                }
                State::Queued | State::Running => true,
                State::Loaded { held_at } => {
                    if held {
                        *held_at = self.now;
                    }
                    let kept = held || (self.now - *held_at).abs() < patience;
                    if !kept && let Some(asset) = entry.slot.get() {
                        self.memory.remove(asset);
                    }
                    kept
                }
            }
        });
        self.entries.len() < before
    }

    pub(crate) fn has_all_that_is_close(&self) -> bool {
        self.entries.values().all(|entry| entry.distance > CLOSE || entry.slot.get().is_some())
    }

    /// Jobs that are queued or running.
    pub(crate) fn pending(&self) -> usize {
        self.queue.len() + self.in_flight
    }
}
