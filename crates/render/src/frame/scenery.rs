//! The terrain and the statics out of doors, which are listed once for each [`Survey`].

use glam::Vec3;
use portalspace_base::LANDBLOCK_SIZE;

use super::{
    SHADOW_LEAD, Sources,
    batch::{Batch, Kind, Layer, Style},
    figure::{Role, Space, larger},
    lamps::Lamps,
    stage::{PROP_DISTANCE, Stage},
    survey::{Slack, Survey},
    view::{Frustum, Rect},
};
use crate::{
    actors::Actors,
    assets::{Block, Model, Placed},
    store::Store,
};

/// Beyond this many metres, nobody can tell that a billboard faces where the camera was, or that
/// glass is drawn before the smoke behind it.
const NEAR: f32 = 60.0;
/// A static that is out of view runs its scripts at least once in this many seconds. So does a
/// distant one whose particles are all too small to see.
const NAP: f64 = 0.2;
const DISTANT_NAP: f64 = 0.8;
/// Particles beyond [`NEAR`] move in steps of this many seconds, which for smoke is about a pixel.
const DISTANT_STEP: f64 = 1.0 / 15.0;
/// Particles are taken to fly this much farther than any has yet.
const SPREAD: f32 = 1.25;

#[derive(Default)]
pub(super) struct Scenery {
    pub batch: Batch,
    survey: Option<Survey>,
    /// The survey is new, and its lists are still to be made.
    is_due: bool,
    /// What the survey left for each frame to list, because it may look different in the next.
    restless_statics: Vec<Restless>,
    restless_patches: Vec<Item>,
    /// The particles of `distant_statics`, as they were at `distant_at`.
    pub distant: Batch,
    distant_statics: Vec<Restless>,
    distant_at: f64,
}

/// A landblock's place in one of the world's lists, and a static's or a patch's place in that.
type Item = (usize, usize);

struct Restless {
    item: Item,
    /// The survey has its model, which leaves only its scripts and particles.
    is_listed: bool,
    /// A sphere round it and all the particles that it has been seen to have.
    origin: Vec3,
    reach: f32,
    /// Until this time it is passed over while that sphere is out of view.
    due: f64,
    is_distant: bool,
    /// It is distant, and drew nothing the last time.
    is_faint: bool,
}

impl Scenery {
    /// Decides whether a new survey is due, and if so chooses its street lamps. `window` is where
    /// the outdoors may show, and `shadows` the way that they fall.
    pub(super) fn review(
        &mut self,
        from: &Sources<'_>,
        window: Option<Rect>,
        shadows: Option<Vec3>,
        lamps: &mut Lamps,
        store: &Store,
    ) {
        let Some(window) = window else { return };
        let mut wanted = Survey::new(from, window, shadows, lamps, store.edition);
        if !self.survey.as_ref().is_some_and(|survey| survey.serves(&wanted, lamps)) {
            wanted.adopt(from, lamps);
            (self.survey, self.is_due) = (Some(wanted), true);
        }
    }

    /// Makes a survey that is due, and adds what is restless to the frame's own batch.
    pub(super) fn show(&mut self, stage: &mut Stage<'_>, actors: &mut Actors, store: &mut Store) {
        let Some(mut survey) = self.survey.take_if(|_| stage.outdoors.is_some()) else { return };
        if std::mem::take(&mut self.is_due) {
            let complete = self.list(stage, &survey, actors);
            survey.incomplete_at.take_if(|_| complete);
            self.distant_at = f64::NEG_INFINITY;
        }
        let (now, mut stands) = (stage.viewer.time, true);
        if !(0.0..DISTANT_STEP).contains(&(now - self.distant_at)) {
            self.distant_at = now;
            self.distant.clear();
            let mut stage = Stage { batch: &mut self.distant, screen: survey.screen, ..*stage };
            self.distant_statics
                .iter_mut()
                .for_each(|it| stands &= stage.restless(it, actors, store));
            self.distant.finish(survey.grain());
        }
        self.restless_patches.iter().for_each(|&item| stage.patch(item));
        self.restless_statics.iter_mut().for_each(|it| stands &= stage.restless(it, actors, store));
        self.survey = stands.then_some(survey);
    }

    /// Says whether all that it looked for had arrived.
    fn list(&mut self, frame: &Stage<'_>, survey: &Survey, actors: &Actors) -> bool {
        let slack = survey.slack;
        self.batch.clear();
        self.restless_patches.clear();
        self.restless_statics.clear();
        self.distant_statics.clear();
        let shadow_drift =
            slack.metres + frame.settings.shadow_radius * SHADOW_LEAD * slack.radians;
        let mut stage = Stage {
            batch: &mut self.batch,
            screen: survey.screen,
            outdoors: frame.outdoors.map(|it| slack.loosen(it, survey.eye)),
            sunlit: frame.sunlit.map(|it| it.moving(shadow_drift)),
            slack: slack.metres,
            ..*frame
        };
        let (world, mut complete) = (stage.world, true);

        for (number, (landblock, link)) in world.blocks.iter().enumerate() {
            complete &= link.has_arrived();
            let Some(block) = link.block() else { continue };
            let (offset, bounds) = (stage.view.offset(*landblock), block.bounds());
            complete &= bounds.is_some();
            if bounds.is_some_and(|it| !stage.may_matter(it.all, offset, slack, || true)) {
                continue;
            }
            for (index, placed) in block.statics().enumerate() {
                let is_lively = || placed.model.model().is_some_and(Model::is_lively);
                let sphere = bounds.map_or_else(|| placed.sphere(), |it| it.each[index]);
                if !stage.may_matter(sphere, offset, slack, is_lively) {
                    continue;
                }
                let Some(model) = placed.model.model() else { continue };
                let Some(packed) = model.packed() else {
                    complete = false;
                    continue;
                };
                let (origin, role) = (sphere.0 + offset, static_of(block, index).1);
                let gap = origin.distance(survey.eye) - sphere.1;
                let comes_within = |metres: f32| gap - slack.metres <= metres;
                let has_scripts = model.is_lively() && comes_within(PROP_DISTANCE);
                let changes = model.animation.is_some()
                    || has_scripts && !actors.is_unaltered((landblock.cell(0), index))
                    || packed.depends_on_the_eye && comes_within(NEAR)
                    || survey.may_be_lit(origin, sphere.1)
                    || role == Role::Fixture
                        && comes_within(stage.settings.room_distance)
                        && reaches_a_doorway(block, sphere);
                if !changes && let Some(figure) = stage.figure_of(placed, role, *landblock) {
                    stage.add(figure, None);
                }
                if changes || has_scripts {
                    let is_distant = !changes && !comes_within(NEAR);
                    let list = match is_distant {
                        true => &mut self.distant_statics,
                        false => &mut self.restless_statics,
                    };
                    list.push(Restless {
                        item: (number, index),
                        is_listed: !changes,
                        origin,
                        reach: sphere.1,
                        due: f64::NEG_INFINITY,
                        is_distant,
                        is_faint: false,
                    });
                }
            }
        }

        for (number, (landblock, link)) in world.terrain.iter().enumerate() {
            complete &= link.has_arrived();
            let (Some(terrain), Some(frustum)) = (link.terrain(), stage.outdoors) else { continue };
            let offset = stage.view.offset(*landblock);
            if frustum.touches(terrain.bounds.0 + offset, terrain.bounds.1) {
                for (index, &(centre, radius)) in terrain.patches.iter().enumerate() {
                    match survey.may_be_lit(centre + offset, radius) {
                        true => self.restless_patches.push((number, index)),
                        false => stage.patch((number, index)),
                    }
                }
            }
        }
        self.batch.finish(survey.grain());
        complete
    }
}

fn static_of(block: &Block, index: usize) -> (&Placed, Role) {
    match block.buildings.get(index) {
        Some(building) => (&building.shell, Role::Structure),
        None => (&block.fixtures[index - block.buildings.len()], Role::Fixture),
    }
}

fn reaches_a_doorway(block: &Block, (centre, radius): (Vec3, f32)) -> bool {
    block.buildings.iter().flat_map(|it| &it.doorways).any(|way| way.touches(centre, radius))
}

impl Stage<'_> {
    /// A quick first test of a sphere round statics. Near ones run their scripts even out of sight.
    #[inline]
    fn may_matter(
        &self,
        (centre, radius): (Vec3, f32),
        offset: Vec3,
        slack: Slack,
        is_lively: impl Fn() -> bool,
    ) -> bool {
        let centre = centre + offset;
        let within = |reach: f32| {
            centre.distance_squared(self.view.eye) <= (reach + slack.metres + radius).powi(2)
        };
        within(self.settings.object_distance)
            && (self.screen.touches(centre, radius)
                || self.sunlit.as_ref().is_some_and(|sunlit| sunlit.touches(centre, radius))
                || within(PROP_DISTANCE) && is_lively())
    }

    /// Says whether the survey may stand: not if the model that it holds has been altered.
    fn restless(&mut self, it: &mut Restless, actors: &mut Actors, store: &mut Store) -> bool {
        let (now, nap) = (self.viewer.time, if it.is_distant { DISTANT_NAP } else { NAP });
        let shows = |frustum: &Frustum| frustum.touches(it.origin, it.reach);
        if !(it.due - nap..it.due).contains(&now) {
            // Spread over time, so that no one frame has them all.
            it.due = now + nap * (0.5 + (it.item.1 % 8) as f64 / 16.0);
        } else if it.is_faint
            || !shows(&self.screen) && (it.is_listed || !self.sunlit.as_ref().is_some_and(shows))
        {
            return true;
        }
        let (landblock, link) = &self.world.blocks[it.item.0];
        let Some((placed, role)) = link.block().map(|block| static_of(block, it.item.1)) else {
            return true;
        };
        let Some(mut figure) = self.figure_of(placed, role, *landblock) else { return true };
        match self.prop(&mut figure, placed, (landblock.cell(0), it.item.1), actors, store) {
            Some(effects) => {
                if !it.is_listed {
                    self.add_altered(&figure, None, effects);
                }
                let own =
                    (figure.model.centre.length() + figure.model.radius) * figure.stance.scale;
                let before = self.batch.instances.len();
                let particles = self.add_particles(&figure, None, effects);
                it.is_faint =
                    it.is_distant && particles > 0.0 && self.batch.instances.len() == before;
                it.reach = larger(larger(own, particles * SPREAD), it.reach);
                return !it.is_listed || effects.is_only_particles();
            }
            None if it.is_listed => {}
            None => self.add(figure, None),
        }
        true
    }

    fn patch(&mut self, (number, index): Item) {
        let (landblock, link) = &self.world.terrain[number];
        let (Some(terrain), Some(frustum)) = (link.terrain(), &self.outdoors) else { return };
        let offset = self.view.offset(*landblock);
        let (centre, radius) = (terrain.patches[index].0 + offset, terrain.patches[index].1);
        if frustum.touches(centre, radius)
            && centre.distance(self.view.eye) - radius < self.settings.terrain_distance
        {
            let steps = (offset / LANDBLOCK_SIZE).round().as_ivec3().as_uvec3();
            let [near, far] = self.lamps.reaching(Space::Outdoors, centre, radius);
            let cluster = terrain.clusters.start + index as u32;
            let words = [cluster, near, far, steps.x & 0xFFFF | steps.y << 16];
            let Some(span) = self.batch.strip(words, 1) else { return };
            let lighting = self.lighting(Space::Outdoors, [near, far], radius);
            let style = Style { layer: Layer::Outdoors, kind: Kind::Terrain, page: 0, lighting };
            self.batch.add(style, span, 0.0);
        }
    }
}
