//! The terrain and the statics out of doors, which are listed once for each [`CullingView`].

use glam::Vec3;
use portalspace_base::LANDBLOCK_SIZE;

use super::{
    SHADOW_LEAD, Sources,
    batch::{Batch, Kind, Layer, Style},
    builder::{BatchBuilder, PROP_DISTANCE},
    culling_view::{CullingView, Slack},
    figure::{Role, Space, larger},
    lamps::Lamps,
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
const SCRIPT_INTERVAL: f64 = 0.2;
const DISTANT_SCRIPT_INTERVAL: f64 = 0.8;
/// Particles beyond [`NEAR`] move in steps of this many seconds, which for smoke is about a pixel.
const DISTANT_STEP: f64 = 1.0 / 15.0;
/// Particles are taken to fly this much farther than any has yet.
const SPREAD: f32 = 1.25;

#[derive(Default)]
pub(super) struct Scenery {
    pub batch: Batch,
    culling_view: Option<CullingView>,
    /// Whether the culling view is new, so that its lists are still to be made.
    is_due: bool,
    /// The statics that each frame lists afresh, because they may look different in the next.
    animated_statics: Vec<AnimatedStatic>,
    /// The patches of terrain that a wandering lamp may light, which each frame lists too.
    relit_patches: Vec<Item>,
    /// The particles of `distant_statics`, as they were at `distant_at`.
    pub distant: Batch,
    distant_statics: Vec<AnimatedStatic>,
    distant_at: f64,
}

/// A landblock's place in one of the world's lists, and a static's or a patch's place in that.
type Item = (usize, usize);

/// A static that moves, runs scripts or may change its looks while a culling view lasts.
struct AnimatedStatic {
    item: Item,
    /// Whether the scenery's batch has the static's model, so that a frame has only to run its
    /// scripts and add its particles.
    is_listed: bool,
    /// A sphere round the static and all the particles that it has been seen to have.
    origin: Vec3,
    reach: f32,
    /// Until this time the static is passed over while that sphere is out of view.
    due: f64,
    is_distant: bool,
    /// Whether the static is distant, and none of its particles was large enough to draw last time.
    is_faint: bool,
}

impl Scenery {
    /// Decides whether a new culling view is due, and if so chooses its street lamps. `window` is where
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
        let mut wanted = CullingView::new(from, window, shadows, lamps, store.generation);
        if !self
            .culling_view
            .as_ref()
            .is_some_and(|culling_view| culling_view.serves(&wanted, lamps))
        {
            wanted.adopt(from, lamps);
            (self.culling_view, self.is_due) = (Some(wanted), true);
        }
    }

    /// Lists the scenery if that is due, and adds the animated statics to the frame's own batch.
    pub(super) fn show(
        &mut self,
        builder: &mut BatchBuilder<'_>,
        actors: &mut Actors,
        store: &mut Store,
    ) {
        let Some(mut culling_view) = self.culling_view.take_if(|_| builder.outdoors.is_some())
        else {
            return;
        };
        if std::mem::take(&mut self.is_due) {
            let complete = self.list(builder, &culling_view, actors);
            culling_view.incomplete_at.take_if(|_| complete);
            self.distant_at = f64::NEG_INFINITY;
        }
        let (now, mut stands) = (builder.viewer.time, true);
        if !(0.0..DISTANT_STEP).contains(&(now - self.distant_at)) {
            self.distant_at = now;
            self.distant.clear();
            let mut builder =
                BatchBuilder { batch: &mut self.distant, screen: culling_view.screen, ..*builder };
            self.distant_statics
                .iter_mut()
                .for_each(|it| stands &= builder.add_animated(it, actors, store));
            self.distant.finish(culling_view.batch_mode());
        }
        self.relit_patches.iter().for_each(|&item| builder.patch(item));
        self.animated_statics
            .iter_mut()
            .for_each(|it| stands &= builder.add_animated(it, actors, store));
        self.culling_view = stands.then_some(culling_view);
    }

    /// Lists the scenery in a culling view, and says whether every asset in the view had arrived.
    fn list(
        &mut self,
        frame: &BatchBuilder<'_>,
        culling_view: &CullingView,
        actors: &Actors,
    ) -> bool {
        let slack = culling_view.slack;
        self.batch.clear();
        self.relit_patches.clear();
        self.animated_statics.clear();
        self.distant_statics.clear();
        let shadow_drift =
            slack.metres + frame.settings.shadow_radius * SHADOW_LEAD * slack.radians;
        let mut builder = BatchBuilder {
            batch: &mut self.batch,
            screen: culling_view.screen,
            outdoors: frame.outdoors.map(|it| slack.loosen(it, culling_view.eye)),
            sunlit: frame.sunlit.map(|it| it.moving(shadow_drift)),
            slack: slack.metres,
            ..*frame
        };
        let (world, mut complete) = (builder.world, true);

        for (number, (landblock, link)) in world.blocks.iter().enumerate() {
            complete &= link.has_arrived();
            let Some(block) = link.block() else { continue };
            let (offset, bounds) = (builder.view.offset(*landblock), block.bounds());
            complete &= bounds.is_some();
            if bounds.is_some_and(|it| !builder.may_matter(it.all, offset, slack, || true)) {
                continue;
            }
            for (index, placed) in block.statics().enumerate() {
                let is_animated = || placed.model.model().is_some_and(Model::is_animated);
                let sphere = bounds.map_or_else(|| placed.sphere(), |it| it.each[index]);
                if !builder.may_matter(sphere, offset, slack, is_animated) {
                    continue;
                }
                let Some(model) = placed.model.model() else { continue };
                if model.packed().is_none() {
                    complete = false;
                    continue;
                }
                let (origin, role) = (sphere.0 + offset, static_of(block, index).1);
                let gap = origin.distance(culling_view.eye) - sphere.1;
                let comes_within = |metres: f32| gap - slack.metres <= metres;
                let has_scripts = model.is_animated() && comes_within(PROP_DISTANCE);
                let figure = builder.figure_of(placed, role, *landblock);
                let changes = model.animation.is_some()
                    || has_scripts && !actors.is_unaltered((landblock.cell(0), index))
                    || comes_within(NEAR)
                        && figure.as_ref().is_some_and(|it| it.depends_on_the_eye(&builder.viewer))
                    || culling_view.may_be_lit(origin, sphere.1)
                    || role == Role::Fixture
                        && comes_within(builder.settings.room_distance)
                        && reaches_a_doorway(block, sphere);
                if !changes && let Some(figure) = figure {
                    builder.add(figure, None);
                }
                if changes || has_scripts {
                    let is_distant = !changes && !comes_within(NEAR);
                    let list = match is_distant {
                        true => &mut self.distant_statics,
                        false => &mut self.animated_statics,
                    };
                    list.push(AnimatedStatic {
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
            let (Some(terrain), Some(frustum)) = (link.terrain(), builder.outdoors) else {
                continue;
            };
            let offset = builder.view.offset(*landblock);
            if frustum.touches(terrain.bounds.0 + offset, terrain.bounds.1) {
                for (index, &(centre, radius)) in terrain.patches.iter().enumerate() {
                    match culling_view.may_be_lit(centre + offset, radius) {
                        true => self.relit_patches.push((number, index)),
                        false => builder.patch((number, index)),
                    }
                }
            }
        }
        self.batch.finish(culling_view.batch_mode());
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

impl BatchBuilder<'_> {
    /// A quick first test of a sphere round statics. Near ones run their scripts even out of sight.
    #[inline]
    fn may_matter(
        &self,
        (centre, radius): (Vec3, f32),
        offset: Vec3,
        slack: Slack,
        is_animated: impl Fn() -> bool,
    ) -> bool {
        let centre = centre + offset;
        let within = |reach: f32| {
            centre.distance_squared(self.view.eye) <= (reach + slack.metres + radius).powi(2)
        };
        within(self.settings.object_distance)
            && (self.screen.touches(centre, radius)
                || self.sunlit.as_ref().is_some_and(|sunlit| sunlit.touches(centre, radius))
                || within(PROP_DISTANCE) && is_animated())
    }

    /// Runs and adds an animated static. Says whether the scenery's batch is still right, which it is
    /// not if a script has altered a model in it.
    fn add_animated(
        &mut self,
        it: &mut AnimatedStatic,
        actors: &mut Actors,
        store: &mut Store,
    ) -> bool {
        let (now, interval) = (
            self.viewer.time,
            if it.is_distant { DISTANT_SCRIPT_INTERVAL } else { SCRIPT_INTERVAL },
        );
        let shows = |frustum: &Frustum| frustum.touches(it.origin, it.reach);
        if !(it.due - interval..it.due).contains(&now) {
            // Spread over time, so that no one frame has them all.
            it.due = now + interval * (0.5 + (it.item.1 % 8) as f64 / 16.0);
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
            Some(visuals) => {
                if !it.is_listed {
                    self.add_altered(&figure, None, visuals);
                }
                let own =
                    (figure.model.centre.length() + figure.model.radius) * figure.params.scale;
                let before = self.batch.instances.len();
                let particles = self.add_particles(&figure, None, &visuals.effects);
                it.is_faint =
                    it.is_distant && particles > 0.0 && self.batch.instances.len() == before;
                it.reach = larger(larger(own, particles * SPREAD), it.reach);
                return !it.is_listed || visuals.is_unaltered();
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
