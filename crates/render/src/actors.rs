//! What is remembered from frame to frame about objects, and about statics that move or smoke.

use std::sync::Arc;

use portalspace_base::{
    CellId, Guid, RecordId,
    scene::{Appearance, Look, Scene, Source},
};
use portalspace_dat::{Action, Direction};
use rustc_hash::FxHashMap;

use crate::{
    assets::{Key, Link, Model},
    effects::{Cue, Effects, Theatre},
    frame::Seat,
    store::Store,
};

/// Something gone for this many seconds is forgotten.
const MEMORY: f64 = 5.0;
/// Statics play their animations at this many poses a second.
pub(crate) const POSES_A_SECOND: f64 = 30.0;

#[derive(Default)]
pub(crate) struct Actors {
    pub objects: FxHashMap<Guid, Actor>,
    props: FxHashMap<PropId, Prop>,
    pub theatre: Theatre,
}

/// A static's room or landblock, and its place in that list. The sky's are in no cell.
pub(crate) type PropId = (CellId, usize);

#[derive(Default)]
pub(crate) struct Actor {
    look: Option<Arc<Look>>,
    /// The last look to have arrived whole. It stays until the next has, so that nothing blinks.
    pub shown: Option<Link>,
    coming: Option<Link>,
    pub effects: Effects,
    /// Where the frame's kept lists have `shown`, if they do.
    pub seat: Option<Seat>,
    /// `None` until its first frame.
    last_seen: Option<f64>,
}

struct Prop {
    effects: Effects,
    last_seen: f64,
    /// The last step of its animation whose hooks have fired.
    step: i64,
}

impl Actors {
    pub(crate) fn cue(&mut self, guid: Guid, cue: Cue) {
        self.objects.entry(guid).or_default().effects.cue(cue);
    }

    /// Loads the objects' looks and runs their scripts.
    pub(crate) fn update(&mut self, scene: &Scene, store: &mut Store) {
        let now = scene.server_time;
        self.theatre.now = now;
        for object in &scene.objects {
            let actor = self.objects.entry(object.guid).or_default();
            actor.last_seen = Some(now);
            if !actor.look.as_ref().is_some_and(|look| Arc::ptr_eq(look, &object.look)) {
                let key = match object.look.appearance == Appearance::default() {
                    true => Key::Model(object.look.setup),
                    false => Key::Look(object.look.clone()),
                };
                let distance = object.frame.origin.distance(scene.camera.position.frame.origin);
                (actor.look, actor.coming) =
                    (Some(object.look.clone()), Some(store.link(key, distance)));
            }
            if actor.coming.as_ref().and_then(Link::model).is_some_and(Model::is_complete) {
                (actor.shown, actor.seat) = (actor.coming.take(), None);
            }
            if let Some(model) = actor.shown.as_ref().and_then(Link::model) {
                actor.effects.run_cues(
                    Source::Object(object.guid),
                    model,
                    object.scale,
                    &mut self.theatre,
                    store,
                );
            }
        }
        let recent = |time: f64| (now - time).abs() < MEMORY;
        self.objects.retain(|_, actor| recent(*actor.last_seen.get_or_insert(now)));
        self.props.retain(|_, prop| recent(prop.last_seen));
    }

    /// Runs a static's script and the hooks of its animation. `script` is one more to start with.
    pub(crate) fn prop(
        &mut self,
        (id, source): (PropId, Source),
        script: RecordId,
        model: &Model,
        scale: f32,
        store: &mut Store,
    ) -> (&mut Effects, &mut Theatre) {
        let now = self.theatre.now;
        let fresh = || {
            let mut effects = Effects::default();
            effects.cue(Cue::Action(Action::RunScript { script, pause: 0.0 }));
            Prop { effects, last_seen: now, step: i64::MIN }
        };
        let prop = self.props.entry(id).or_insert_with(fresh);
        prop.last_seen = now;
        if let Some(poses) = model.animation.as_ref().map(|animation| &animation.0.poses) {
            let (step, count) = ((now * POSES_A_SECOND) as i64, poses.len() as i64);
            let since = std::mem::replace(&mut prop.step, step).max(step.saturating_sub(count));
            let hooks =
                (since..step).flat_map(|step| &poses[step.rem_euclid(count) as usize].hooks);
            for hook in
                hooks.filter(|it| matches!(it.direction, Direction::Both | Direction::Forward))
            {
                prop.effects.cue(Cue::Action(hook.action));
            }
        }
        prop.effects.run_cues(source, model, scale, &mut self.theatre, store);
        (&mut prop.effects, &mut self.theatre)
    }
}
