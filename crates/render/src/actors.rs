//! What is remembered from frame to frame about objects, and about statics that move or smoke.

use std::sync::Arc;

use portalspace_base::{
    CellId, Guid, Landblock, RecordId,
    scene::{Appearance, Look, Object, Scene, Source},
};
use portalspace_dat::{Action, Direction};
use rustc_hash::FxHashMap;

use crate::{
    assets::{Key, Link, Model},
    effects::{Cue, EffectContext, Effects, LOAD_DISTANCE, is_sound},
    frame::Slot,
    store::Store,
};

/// Something gone for this many seconds is forgotten.
const MEMORY: f64 = 5.0;
const SECONDS_A_SWEEP: f64 = 1.0;
/// No frames come in a hidden tab, and cues must not pile up there.
const MAX_WAITING_CUES: usize = 4096;
/// Statics play their animations at this many poses a second.
pub(crate) const POSES_A_SECOND: f64 = 30.0;
/// How late a static's sound or script may still start. A distant static is run about this often.
const LATEST_STEPS: i64 = 30;

#[derive(Default)]
pub(crate) struct Actors {
    /// One for each of the scene's objects, in its order.
    pub present: Vec<Actor>,
    places: FxHashMap<Guid, usize>,
    /// Each with the time at which it was last seen or first cued.
    absent: FxHashMap<Guid, (Actor, f64)>,
    /// Those that have come since the last frame.
    cues: Vec<(Guid, Cue)>,
    props: FxHashMap<PropId, Prop>,
    swept_at: f64,
    pub context: EffectContext,
}

/// A static's room or landblock, and its place in that list. The sky's are in no cell.
pub(crate) type PropId = (CellId, usize);

/// What is remembered of one object. It is kept small, since every frame reads every one.
#[derive(Default)]
pub(crate) struct Actor {
    guid: Guid,
    look: Option<Arc<Look>>,
    /// The object's place in the skinned batch, if it has one.
    pub slot: Option<Slot>,
    pub has_lamps: bool,
    /// Whether the object has no look on the way, no cues and no effects, so that a frame need not
    /// read its visuals.
    pub is_idle: bool,
    pub visuals: Box<Visuals>,
}

/// An object's model and effects, which most frames need not read.
#[derive(Default)]
pub(crate) struct Visuals {
    /// The last look to have arrived whole. It stays until the next has, so that nothing blinks.
    shown: Option<Link>,
    coming: Option<Link>,
    pub effects: Effects,
}

impl Actor {
    fn new(guid: Guid) -> Self {
        Self { guid, ..Self::default() }
    }

    /// Puts on a look that has arrived, and acts on its cues.
    fn update(&mut self, object: &Object, context: &mut EffectContext, store: &mut Store) {
        let visuals = &mut *self.visuals;
        let is_new = visuals.show_arrival();
        if is_new {
            self.slot = None;
        }
        if (is_new || visuals.effects.has_cues())
            && let Some((model, effects)) = visuals.shown()
        {
            self.has_lamps = !model.lamps.is_empty();
            effects.run_cues(Source::Object(object.guid), model, object.scale, context, store);
            visuals.load_swaps(&object.look, 0.0, store);
        }
        visuals.effects.finishes.forget_ended(context.now);
        self.is_idle = visuals.coming.is_none()
            && !visuals.effects.has_cues()
            && !visuals.effects.can_be_seen();
    }
}

impl Visuals {
    pub(crate) fn model(&self) -> Option<&Model> {
        self.shown.as_ref()?.model()
    }

    /// The model that is shown, and the effects on it.
    pub(crate) fn shown(&mut self) -> Option<(&Model, &mut Effects)> {
        Some((self.shown.as_ref()?.model()?, &mut self.effects))
    }

    /// Whether a static looks as it would with no scripts, particles aside.
    pub(crate) fn is_unaltered(&self) -> bool {
        self.effects.is_only_particles() && self.effects.swaps.is_empty()
    }

    /// Shows the coming look if it has arrived whole, and says whether it had.
    fn show_arrival(&mut self) -> bool {
        let arrived = self.coming.take_if(|it| it.model().is_some_and(Model::is_complete));
        arrived.map(|link| self.shown = Some(link)).is_some()
    }

    /// If hooks have replaced any more parts, asks for `own` with those.
    fn load_swaps(&mut self, own: &Look, distance: f32, store: &mut Store) {
        if std::mem::take(&mut self.effects.has_new_swaps) {
            let mut look = own.clone();
            look.appearance.parts.extend(&self.effects.swaps);
            self.coming = Some(store.link(Key::Look(look.into()), distance));
        }
    }
}

struct Prop {
    /// It has a model only once a hook has replaced a part.
    visuals: Visuals,
    last_seen: f64,
    /// The last step of its animation whose hooks have fired.
    step: i64,
}

impl Actors {
    pub(crate) fn cue(&mut self, guid: Guid, cue: Cue) {
        if self.cues.len() < MAX_WAITING_CUES {
            self.cues.push((guid, cue));
        }
    }

    /// Loads the objects' looks and runs their scripts.
    pub(crate) fn update(&mut self, scene: &Scene, store: &mut Store) {
        let now = scene.server_time;
        if !self.present.iter().map(|it| it.guid).eq(scene.objects.iter().map(|it| it.guid)) {
            self.match_scene_order(scene);
        }
        for (guid, cue) in self.cues.drain(..) {
            let actor = match self.places.get(&guid) {
                Some(&place) => &mut self.present[place],
                None => &mut self.absent.entry(guid).or_insert_with(|| (Actor::new(guid), now)).0,
            };
            actor.visuals.effects.cue(cue);
            actor.is_idle = false;
        }
        self.context.now = now;
        for (object, actor) in scene.objects.iter().zip(&mut self.present) {
            if !actor.look.as_ref().is_some_and(|look| Arc::ptr_eq(look, &object.look)) {
                let key = match object.look.appearance == Appearance::default() {
                    true => Key::Model(object.look.setup),
                    false => Key::Look(object.look.clone()),
                };
                let distance = object.frame.origin.distance(scene.camera.position.frame.origin);
                actor.visuals.coming = Some(store.link(key, distance));
                actor.visuals.effects.swaps.clear();
                (actor.look, actor.is_idle) = (Some(object.look.clone()), false);
            }
            if !actor.is_idle {
                actor.update(object, &mut self.context, store);
            }
        }
        if !(self.swept_at..self.swept_at + SECONDS_A_SWEEP).contains(&now) {
            let recent = |time: f64| (now - time).abs() < MEMORY;
            self.absent.retain(|_, (_, since)| recent(*since));
            self.props.retain(|_, prop| recent(prop.last_seen));
            self.swept_at = now;
        }
    }

    /// Puts `present` in the scene's order.
    fn match_scene_order(&mut self, scene: &Scene) {
        let last_seen = self.context.now;
        self.absent.extend(self.present.drain(..).map(|actor| (actor.guid, (actor, last_seen))));
        self.places.clear();
        for (place, &Object { guid, .. }) in scene.objects.iter().enumerate() {
            self.present
                .push(self.absent.remove(&guid).map_or_else(|| Actor::new(guid), |it| it.0));
            self.places.insert(guid, place);
        }
    }

    /// Other statics may now have their places in the landblock's lists.
    pub(crate) fn forget_statics(&mut self, landblock: Landblock) {
        self.props.retain(|(cell, _), _| cell.landblock() != landblock);
    }

    /// Whether a static's effects have left its model as it is.
    pub(crate) fn is_unaltered(&self, id: PropId) -> bool {
        self.props.get(&id).is_none_or(|prop| prop.visuals.is_unaltered())
    }

    /// Whether a hook has put out a static's lamps.
    pub(crate) fn has_lamps_out(&self, id: PropId) -> bool {
        self.props.get(&id).is_some_and(|prop| prop.visuals.effects.lamps_out)
    }

    /// Runs a static's script and the hooks of its animation. `script` is one more to start with.
    pub(crate) fn prop(
        &mut self,
        (id, source): (PropId, Source),
        script: RecordId,
        model: &Model,
        scale: f32,
        store: &mut Store,
    ) -> (&mut Visuals, &mut EffectContext) {
        let now = self.context.now;
        let fresh = || {
            let mut visuals = Visuals::default();
            visuals.effects.cue(Cue::Action(Action::RunScript { script, pause: 0.0 }));
            Prop { visuals, last_seen: now, step: i64::MIN }
        };
        let prop = self.props.entry(id).or_insert_with(fresh);
        prop.last_seen = now;
        if let Some(poses) = model.animation.as_ref().map(|animation| &animation.0.poses) {
            let (step, count) = ((now * POSES_A_SECOND) as i64, poses.len() as i64);
            let since = std::mem::replace(&mut prop.step, step).max(step.saturating_sub(count));
            for passed in since..step {
                for hook in &poses[passed.rem_euclid(count) as usize].hooks {
                    // A static that comes into sight takes on the state that its last round has left,
                    // but what only happens for a moment is not made up for.
                    let is_over = step - passed > LATEST_STEPS
                        && (is_sound(&hook.action)
                            || matches!(hook.action, Action::RunScript { .. }));
                    if !is_over && matches!(hook.direction, Direction::Both | Direction::Forward) {
                        prop.visuals.effects.cue(Cue::Action(hook.action));
                    }
                }
            }
        }
        let visuals = &mut prop.visuals;
        visuals.effects.run_cues(source, model, scale, &mut self.context, store);
        if let Source::Fixture { model: setup, .. } = source {
            visuals.load_swaps(&Look { setup, ..Look::default() }, LOAD_DISTANCE, store);
        }
        visuals.show_arrival();
        (visuals, &mut self.context)
    }
}
