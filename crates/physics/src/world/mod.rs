//! The world: loading, the bodies in it, and the clock that steps them.

mod orders;
mod stage;

use std::{collections::VecDeque, sync::Arc};

use glam::Vec2;
use portalspace_base::{CellId, Guid, Landblock, Position, RecordId};
use portalspace_dat::{Action, Library, Missing};
pub(crate) use stage::Stage;

use crate::{
    Barrier, Body, BodyDesc, Event, Model, State,
    body::target::Report,
    collision::Scratch,
    geometry,
    loader::{Caches, Loader},
};

/// In seconds: the shortest and longest step, and the gap that is skipped instead of played.
pub(crate) const MIN_STEP: f64 = (1.0f32 / 30.0) as f64;
const MAX_STEP: f64 = 0.2;
const LONGEST_GAP: f64 = 2.0;
/// Beyond this many unread events, the oldest are dropped.
const MAX_EVENTS: usize = 1 << 16;

/// Landblocks and the bodies on them.
///
/// Each frame: give it input and the server's orders, call [`update`](Self::update), drain
/// [`poll_event`](Self::poll_event), and draw from [`bodies`](Self::bodies). A guid that it does not
/// know is ignored, and so is a position that is nowhere.
pub struct World {
    pub(crate) stage: Stage,
    caches: Caches,
    scratch: Scratch,
    hooks: Vec<Action>,
    events: VecDeque<Event>,
    pub(crate) now: f64,
    sticking: bool,
}

impl World {
    pub fn new(now: f64) -> Self {
        Self {
            stage: Stage::default(),
            caches: Caches::default(),
            scratch: Scratch::default(),
            hooks: Vec::new(),
            events: VecDeque::new(),
            now: if now.is_finite() { now } else { 0.0 },
            sticking: true,
        }
    }

    /// Loads a landblock's terrain, buildings, rooms and fixtures, and settles the bodies that waited
    /// for it. It fails only with [`Missing::Pending`]: one that the data lacks is loaded and empty.
    pub fn load_landblock(
        &mut self,
        library: &Library,
        landblock: Landblock,
    ) -> Result<(), Missing> {
        self.load_cell(library, landblock.cell(1))
    }

    /// Loads a cell's landblock. If the cell is a room past the landblock's count of them, that
    /// takes in the uncounted rooms too, even if the rest was loaded before.
    pub fn load_cell(&mut self, library: &Library, cell: CellId) -> Result<(), Missing> {
        if !self.stage.map.lacks(library, cell) {
            return Ok(());
        }
        let landblock = cell.landblock();
        self.stage.map.load(Loader::new(library), &mut self.caches, cell)?;
        self.act_near(landblock, |body, stage, scratch| {
            // The border that it was leaning on may be open now.
            body.wall = None;
            if !body.settled {
                body.put(stage, scratch, body.position, true);
            }
        });
        Ok(())
    }

    pub fn unload_landblock(&mut self, landblock: Landblock) {
        self.stage.map.unload(landblock);
        self.act_near(landblock, |body, _, _| {
            if body.position.cell.landblock() == landblock {
                body.unsettle();
            }
        });
    }

    pub fn is_loaded(&self, landblock: Landblock) -> bool {
        self.stage.map.is_loaded(landblock)
    }

    /// Loaded, and all indoors, so that its neighbours do not matter.
    pub fn is_dungeon(&self, landblock: Landblock) -> bool {
        self.stage.map.is_dungeon(landblock)
    }

    pub fn landblocks(&self) -> impl Iterator<Item = Landblock> {
        self.stage.map.landblocks()
    }

    /// Replaces the list of the houses that the local player may not enter.
    pub fn set_barriers(&mut self, barriers: Vec<Barrier>) {
        self.stage.barriers.0 = barriers;
    }

    /// A setup with a motion table, or with its own default if that is zero. It fails only with
    /// [`Missing::Pending`], and is shared for as long as anything holds it.
    pub fn model(
        &mut self,
        library: &Library,
        setup: RecordId,
        motion_table: RecordId,
    ) -> Result<Arc<Model>, Missing> {
        let key = (setup, motion_table);
        if let Some(model) = self.caches.models.get(&key) {
            return Ok(model);
        }
        let model = Model::load(Loader::new(library), &mut self.caches, setup, motion_table)?;
        Ok(self.caches.models.insert(key, model))
    }

    /// A model from a library that is fed comes with only what its bodies need to stand and move. Call
    /// this in each frame for the rest. A body takes up a stance when the animations for it have come.
    pub fn fetch_animations(&mut self, library: &Library) {
        if self.caches.fetch_animations(library) {
            for slot in 0..self.stage.slot_count() {
                self.act_at(slot, |body, _, _| body.catch_up_with_style());
            }
        }
    }

    /// Adds a body, in place of any with that guid.
    pub fn insert(&mut self, guid: Guid, desc: BodyDesc) {
        self.remove(guid);
        self.stage.add(Body::new(guid, &desc, self.now));
        self.act(guid, |body, stage, scratch| {
            let position = geometry::sane(desc.position).unwrap_or_default();
            body.put(
                stage,
                scratch,
                position,
                desc.velocity.length() < geometry::EPSILON || !desc.velocity.is_finite(),
            );
            body.set_velocity(desc.velocity, desc.omega);
            match &desc.motion {
                Some(motion) => body.set_motion(motion),
                None => body.animate_gait(false),
            }
            body.skip_links();
            body.cut_trail();
            body.outbox.clear();
        });
        if let Some(target) = desc.motion.and_then(|motion| motion.stick_to) {
            self.stick_to(guid, target);
        }
    }

    pub fn remove(&mut self, guid: Guid) {
        if let Some(body) = self.stage.remove(guid) {
            self.tell_watchers(guid, &body.targets.watchers, Report::Gone);
        }
    }

    /// Steps each body that has a thirtieth of a second or more to make up.
    pub fn update(&mut self, now: f64) {
        if now.is_finite() {
            self.now = now;
            (0..self.stage.slot_count()).for_each(|slot| self.update_slot(slot));
        }
    }

    /// Draws bodies as they look at `now`, without stepping them: for a caller that updates on a
    /// fixed beat, so that the outcome does not depend on its frame rate.
    pub fn draw_at(&mut self, now: f64) {
        let ahead = if now > self.now { MIN_STEP.min(now - self.now) as f32 } else { 0.0 };
        for slot in 0..self.stage.slot_count() {
            self.stage.at(slot).into_iter().for_each(|body| body.ahead = ahead);
        }
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn body(&self, guid: Guid) -> Option<&Body> {
        self.stage.body(guid)
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.stage.bodies()
    }

    /// The terrain's height. `x` and `y` may lie in a neighbouring landblock.
    pub fn ground_height(&self, landblock: Landblock, x: f32, y: f32) -> Option<f32> {
        self.stage.map.height(landblock, Vec2::new(x, y))
    }

    /// The same point, in the loaded cell that holds it.
    pub fn locate(&self, near: &Position) -> Option<Position> {
        self.stage.map.locate(&geometry::sane(*near)?, near.frame.origin)
    }

    pub(crate) fn update_slot(&mut self, slot: usize) {
        let now = self.now;
        while let Some(body) = self.stage.at(slot) {
            (body.now, body.ahead) = (now, 0.0);
            let owed = now - body.stepped_at;
            if !(0.0..=LONGEST_GAP).contains(&owed) || body.state.contains(State::FROZEN) {
                body.stepped_at = now;
                body.cut_trail();
                return;
            }
            if owed <= MIN_STEP {
                return;
            }
            body.stepped_at = if owed > MAX_STEP { body.stepped_at + MAX_STEP } else { now };
            let mut hooks = std::mem::take(&mut self.hooks);
            self.act_at(slot, |body, stage, scratch| {
                body.step(stage, scratch, &mut hooks, owed.min(MAX_STEP) as f32)
            });
            self.hooks = hooks;
            self.report(slot);
        }
    }

    /// Lets a body's watchers look at it, if it is time.
    pub(crate) fn report(&mut self, slot: usize) {
        let now = self.now;
        let Some(target) = self.stage.at(slot) else { return };
        if !target.targets.take_turn(now) {
            return;
        }
        let (guid, mut watchers) = (target.guid, std::mem::take(&mut target.targets.watchers));
        watchers.retain(|&watcher| {
            self.body(watcher).is_some_and(|body| body.targets.is_watching(guid))
        });
        for &watcher in &watchers {
            self.act(watcher, |body, stage, _| stage.body(guid).map(|target| body.observe(target)));
        }
        self.stage
            .at(slot)
            .into_iter()
            .for_each(|target| target.targets.watchers.append(&mut watchers));
    }

    fn tell_watchers(&mut self, target: Guid, watchers: &[Guid], report: Report) {
        for &watcher in watchers {
            self.act(watcher, |body, _, _| body.hear(target, report));
        }
    }

    pub(crate) fn act<T>(
        &mut self,
        guid: Guid,
        deed: impl FnOnce(&mut Body, &Stage, &mut Scratch) -> T,
    ) -> Option<T> {
        self.act_at(self.stage.slot(guid)?, deed)
    }

    fn act_near(&mut self, landblock: Landblock, deed: impl Fn(&mut Body, &Stage, &mut Scratch)) {
        for slot in 0..self.stage.slot_count() {
            if self
                .stage
                .at(slot)
                .is_some_and(|body| body.position.cell.landblock().rings_to(landblock) <= 1)
            {
                self.act_at(slot, &deed);
            }
        }
    }

    /// Lets a body act, then sees to what follows from that.
    fn act_at<T>(
        &mut self,
        slot: usize,
        deed: impl FnOnce(&mut Body, &Stage, &mut Scratch) -> T,
    ) -> Option<T> {
        let mut body = self.stage.take(slot)?;
        let result = deed(&mut body, &self.stage, &mut self.scratch);
        self.follow_up(slot, body);
        Some(result)
    }

    fn follow_up(&mut self, slot: usize, mut body: Box<Body>) {
        // A target's first report can end the move that it starts, and so start a stick.
        while let Some(guid) = body.targets.stranger() {
            let wanted = self.sticking || body.position_manager.sticky.is_none();
            match self.stage.slot(guid).and_then(|slot| self.stage.at(slot)).filter(|_| wanted) {
                Some(target) => {
                    target.targets.add_watcher(body.guid);
                    body.observe(target);
                }
                None => {
                    body.targets.unwatch();
                    body.hear(guid, Report::Gone);
                }
            }
        }
        let guid = body.guid;
        self.events.extend(body.outbox.drain(..).map(|kind| Event { guid, kind }));
        self.events.drain(..self.events.len().saturating_sub(MAX_EVENTS));
        self.stage.restore(slot, body);
    }
}
