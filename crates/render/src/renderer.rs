//! The renderer's public face.

use portalspace_base::{
    CellId, Guid, RecordId,
    scene::{Scene, Source},
};
use portalspace_dat::{Action, Library};

use crate::{
    Built, Gpu, Job, Quality,
    actors::Actors,
    effects::{Cue, is_sound},
    frame::{BatchMode, Plan, Sources, View},
    paint::{Painter, Tally},
    quality::Settings,
    sky::Sky,
    store::Store,
    world::World,
};

/// wgpu keeps a copy of each upload until the next submit, so this many bytes bring one about.
const UNSENT_BYTES: usize = 256 << 10;

/// Draws [`Scene`]s, and streams the world round their camera. It reads no data itself.
///
/// Each frame, call [`draw`](Self::draw), or [`prepare`](Self::prepare) while there is nothing to
/// show. Then hand each of [`take_jobs`](Self::take_jobs) to whoever has the data files, and give
/// every result to [`accept`](Self::accept), in any order.
pub struct Renderer {
    settings: Settings,
    store: Store,
    world: World,
    sky: Sky,
    actors: Actors,
    plan: Plan,
    painter: Painter,
    tally: Tally,
    progress: Progress,
    batch_mode: BatchMode,
    unsent_bytes: usize,
}

/// How much of the camera's surroundings has loaded, as of the last frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    fraction: f32,
    /// The store's count of loads when this round of loading began.
    loaded_before: u32,
}

impl Progress {
    /// From 0 to 1. It only rises, until it is complete and something more is wanted.
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    pub fn is_complete(&self) -> bool {
        self.fraction >= 1.0
    }

    fn advance(&mut self, loaded: u32, pending: u32) {
        if self.is_complete() {
            *self = Self { fraction: 0.0, loaded_before: loaded };
        }
        // What is pending asks for more as it arrives, so it counts double, and early on for more.
        let done = loaded.wrapping_sub(self.loaded_before) as f32;
        let estimate = done / (done + 2.0 * pending as f32 + 20.0);
        self.fraction = if pending == 0 { 1.0 } else { self.fraction.max(estimate) };
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// In the last frame drawn, shadows included.
    pub draw_calls: u32,
    /// Likewise, with the empty ones that pad clusters.
    pub triangles: u32,
    /// The parts and particles that no kept list had, so that the last frame listed them afresh.
    pub fresh_parts: u32,
    /// The vertices, textures and palettes that are loaded.
    pub gpu_bytes: u64,
    pub pending_jobs: u32,
}

impl Renderer {
    /// `size` is that of the views to be drawn to.
    pub fn new(gpu: &Gpu, size: [u32; 2], quality: Quality) -> Self {
        let settings = quality.settings();
        let mut store = Store::new(&gpu.device, &gpu.queue);
        Self {
            settings,
            world: World::new(&mut store),
            painter: Painter::new(gpu, size, settings, &store.memory),
            store,
            sky: Sky::default(),
            actors: Actors::default(),
            plan: Plan::default(),
            tally: Tally::default(),
            progress: Progress::default(),
            batch_mode: BatchMode::ByStyle,
            unsent_bytes: 0,
        }
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.painter.resize(size);
    }

    /// Takes effect in the next frame, with all that is loaded kept.
    pub fn set_quality(&mut self, quality: Quality) {
        self.settings = quality.settings();
        self.painter.set_settings(self.settings, &self.store.memory);
        self.world.choose_again();
        self.plan.forget_objects();
    }

    /// Compiles one more of the pipelines that frames may need, and says whether there was one.
    /// Whichever is left out is compiled by the first frame that needs it, which then stalls.
    pub fn compile_ahead(&mut self) -> bool {
        self.painter.compile_ahead(&self.plan, &self.store.memory)
    }

    /// While it is off, no list outlasts its frame and each part of each model is a draw call.
    /// That shows what batching is worth.
    pub fn set_batching(&mut self, on: bool) {
        self.batch_mode = if on { BatchMode::ByStyle } else { BatchMode::ByPart };
    }

    /// Draws a frame and submits it.
    pub fn draw(&mut self, scene: &Scene, target: &wgpu::TextureView) {
        self.advance(scene);
        self.tally = self.painter.paint(&self.plan, &self.store.memory, target);
    }

    /// Does all that [`draw`](Self::draw) does but the drawing.
    pub fn prepare(&mut self, scene: &Scene) {
        self.advance(scene);
        self.painter.flush();
    }

    fn advance(&mut self, scene: &Scene) {
        self.unsent_bytes = 0;
        let Self { settings, store, world, sky, actors, plan, .. } = self;
        store.tick(scene.server_time);
        world.follow(&scene.camera.position, plan.sight.rooms(), settings, store);
        if let Some(region) = world.region.region() {
            sky.update(region, scene, store);
        }
        actors.update(scene, store);
        let view = &View::new(scene, self.painter.size[1]);
        plan.make(
            &Sources { scene, view, settings, world, sky, batch_mode: self.batch_mode },
            actors,
            store,
        );
        self.progress.advance(store.near_loaded, store.near_pending);
    }

    /// Work to be run, nearest first. Only so much is out at once: accepting results frees more.
    pub fn take_jobs(&mut self) -> Vec<Job> {
        self.store.take_jobs()
    }

    /// Takes a job's result, and uploads it.
    pub fn accept(&mut self, built: Built) {
        self.unsent_bytes += built.bulk.len();
        self.store.accept(built);
        if self.unsent_bytes >= UNSENT_BYTES {
            self.unsent_bytes = 0;
            self.painter.flush();
        }
    }

    /// Runs jobs on this thread until everything that `scene` needs is loaded.
    pub fn load_all(&mut self, scene: &Scene, library: &Library) {
        // A frame may only find out what the next will ask for, so it takes two quiet ones.
        let mut quiet_frames = 0;
        while quiet_frames < 2 {
            self.prepare(scene);
            let jobs = self.take_jobs();
            quiet_frames = if jobs.is_empty() { quiet_frames + 1 } else { 0 };
            jobs.iter().for_each(|job| self.accept(job.run(library)));
        }
    }

    /// Has all that was built from these records of the cell file built again. The results of the
    /// jobs that read the older records must have been accepted by now.
    pub fn reload(&mut self, records: &[CellId]) {
        for &record in records {
            self.world.reload(record, &mut self.store);
            self.actors.forget_statics(record.landblock());
        }
    }

    /// Plays the script that `table`, or with none the setup's own table, has for an effect.
    pub fn play_effect(&mut self, guid: Guid, table: RecordId, effect: u32, intensity: f32) {
        self.actors.cue(guid, Cue::Effect { table, effect, intensity });
    }

    /// Acts on a hook that an object's animation has fired. Sounds and motion are the caller's.
    pub fn play_hook(&mut self, guid: Guid, action: &Action) {
        if !is_sound(action) {
            self.actors.cue(guid, Cue::Action(*action));
        }
    }

    /// The sounds that scripts, and the animations of statics, have asked for since the last call.
    pub fn take_sounds(&mut self) -> impl Iterator<Item = (Source, Action)> {
        self.actors.context.sounds.drain(..)
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Whether the last frame had the ground, the sky and the things within a few steps. That comes
    /// before the rest of the surroundings.
    pub fn has_all_that_is_close(&self) -> bool {
        self.store.has_all_that_is_close()
    }

    pub fn stats(&self) -> Stats {
        Stats {
            draw_calls: self.tally.draw_calls,
            triangles: self.tally.triangles,
            fresh_parts: self.plan.fresh_parts() as u32,
            gpu_bytes: self.store.memory.bytes(),
            pending_jobs: self.store.pending() as u32,
        }
    }
}
