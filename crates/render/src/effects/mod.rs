//! Runs one object's scripts and hooks: particles, fades, glows and scrolling textures.

mod finish;
mod particles;

use fastrand::Rng;
use finish::Change;
pub(crate) use finish::{Finish, Finishes};
use glam::Vec3;
pub(crate) use particles::DrawnParticle;
use particles::{CATCH_UP, Emitter};
use portalspace_base::{
    Frame, Landblock, RecordId,
    scene::{PartSwap, Source},
};
use portalspace_dat::{Action, Ramp};

use crate::{
    assets::{Key, Link, Model},
    store::Store,
};

/// For one object. Scripts may call each other in a circle, and a server may send any number.
const MAX_CUES: usize = 64;
const MAX_EMITTERS: usize = 48;
/// Sounds that nobody collects stop piling up here.
const MAX_SOUNDS: usize = 64;
/// Effects load after the surroundings, as if they were this many metres away.
pub(crate) const LOAD_DISTANCE: f32 = 201.0;

/// What the effects of all objects share.
pub(crate) struct EffectContext {
    pub now: f64,
    pub sounds: Vec<(Source, Action)>,
    rng: Rng,
}

impl Default for EffectContext {
    fn default() -> Self {
        Self { now: 0.0, sounds: Vec::new(), rng: Rng::with_seed(1) }
    }
}

/// Something still to be done.
pub(crate) enum Cue {
    Action(Action),
    /// A script from a table, or with none from the model's own.
    Effect {
        table: RecordId,
        effect: u32,
        intensity: f32,
    },
    Lookup {
        table: Link,
        effect: u32,
        intensity: f32,
    },
    /// A script's clock starts when it has arrived, `delay` seconds later.
    Script {
        script: Link,
        delay: f64,
        began: Option<f64>,
        next_step: usize,
        /// Scripts from a table take turns, so that one that shows an object cannot be overtaken by
        /// the one that hid it.
        is_queued: bool,
    },
}

#[derive(Default)]
pub(crate) struct Effects {
    pub finishes: Finishes,
    pub hidden: bool,
    pub lamps_out: bool,
    /// How fast a static turns, in radians a step of its animation.
    pub spin: Vec3,
    /// The meshes that hooks have put in the place of a model's own, in the order of the parts.
    pub swaps: Vec<PartSwap>,
    /// Set when `swaps` changes, until a model with them has been asked for.
    pub has_new_swaps: bool,
    growth: Option<(f64, Ramp)>,
    cues: Vec<Cue>,
    emitters: Vec<Emitter>,
    /// The landblock whose coordinates the particles are in.
    landblock: Option<Landblock>,
    /// The model's own script, once started.
    default_script: RecordId,
}

impl Effects {
    pub(crate) fn cue(&mut self, cue: Cue) {
        if self.cues.len() < MAX_CUES {
            self.cues.push(cue);
        }
    }

    pub(crate) fn has_cues(&self) -> bool {
        !self.cues.is_empty()
    }

    /// Whether its owner looks as it would without it.
    pub(crate) fn is_only_particles(&self) -> bool {
        self.finishes.is_empty() && !self.hidden && self.growth.is_none() && self.spin == Vec3::ZERO
    }

    /// Whether it alters its owner or has particles.
    pub(crate) fn can_be_seen(&self) -> bool {
        !self.is_only_particles() || self.has_particles()
    }

    /// The scale that a hook has set, if any.
    pub(crate) fn scale(&self, now: f64) -> Option<f32> {
        self.growth.map(|(since, ramp)| finish::value(ramp, now - since))
    }

    /// Does what is due. What that gives rise to waits for the next frame, so no circle of scripts
    /// can hang one.
    pub(crate) fn run_cues(
        &mut self,
        source: Source,
        model: &Model,
        scale: f32,
        context: &mut EffectContext,
        store: &mut Store,
    ) {
        if std::mem::replace(&mut self.default_script, model.script) != model.script {
            // A static's fire was burning before anybody came.
            let delay = if matches!(source, Source::Fixture { .. }) { -CATCH_UP } else { 0.0 };
            self.play(model.script, delay, false, store);
        }
        let mut target = CueTarget { source, model, scale, context, store };
        let mut is_turn_taken = false;
        for _ in 0..self.cues.len() {
            let cue = self.cues.remove(0);
            let is_queued = matches!(cue, Cue::Script { is_queued: true, .. });
            let waits = is_queued && is_turn_taken;
            if let Some(unfinished) = if waits { Some(cue) } else { self.perform(cue, &mut target) }
            {
                is_turn_taken |= is_queued;
                self.cues.push(unfinished);
            }
        }
    }

    /// `frame_of` gives a part's frame, or for a negative part the object's, in `landblock`.
    pub(crate) fn move_particles(
        &mut self,
        landblock: Landblock,
        frame_of: impl Fn(i32) -> Frame,
        context: &mut EffectContext,
    ) {
        if let Some(old) = self.landblock.replace(landblock).filter(|&old| old != landblock) {
            self.emitters.iter_mut().for_each(|emitter| emitter.shift(landblock.offset_to(old)));
        }
        self.emitters.retain_mut(|it| it.update(context.now, frame_of(it.part), &mut context.rng));
    }

    pub(crate) fn has_particles(&self) -> bool {
        !self.emitters.is_empty()
    }

    pub(crate) fn drawn_particles(&self, now: f64) -> impl Iterator<Item = DrawnParticle<'_>> {
        self.emitters.iter().flat_map(move |emitter| emitter.drawn_particles(now))
    }

    fn play(&mut self, script: RecordId, delay: f64, is_queued: bool, store: &mut Store) {
        if let Some(id) = script.some() {
            let script = store.link(Key::Script(id), LOAD_DISTANCE);
            self.cue(Cue::Script { script, delay, began: None, next_step: 0, is_queued });
        }
    }

    /// Gives back what is left to do.
    fn perform(&mut self, cue: Cue, target: &mut CueTarget<'_>) -> Option<Cue> {
        match cue {
            Cue::Action(action) => self.act(action, 0.0, target),
            Cue::Effect { table, effect, intensity } => {
                let id = table.some().or(target.model.script_table.some())?;
                let table = target.store.link(Key::ScriptTable(id), LOAD_DISTANCE);
                return self.perform(Cue::Lookup { table, effect, intensity }, target);
            }
            Cue::Lookup { table: ref link, .. } | Cue::Script { script: ref link, .. }
                if !link.has_arrived() =>
            {
                return Some(cue);
            }
            Cue::Lookup { table, effect, intensity } => {
                let script = table.script_table()?.0.script(effect, intensity)?;
                self.play(script, 0.0, true, target.store);
            }
            Cue::Script { script, delay, began, mut next_step, is_queued } => {
                let (now, steps) = (target.context.now, &script.script()?.record.0.steps);
                let began = began.unwrap_or(now + delay);
                while let Some(&(time, hook)) =
                    steps.get(next_step).filter(|step| began + step.0 <= now)
                {
                    self.act(hook.action, (-delay - time).max(0.0), target);
                    next_step += 1;
                }
                let more = next_step < steps.len();
                return more.then_some(Cue::Script {
                    script,
                    delay,
                    began: Some(began),
                    next_step,
                    is_queued,
                });
            }
        }
        None
    }

    /// `head_start` is how many seconds ago this is taken to have happened.
    fn act(&mut self, action: Action, head_start: f64, target: &mut CueTarget<'_>) {
        let now = target.context.now;
        let mut change = |part, change| self.finishes.set(part, change, now);
        match action {
            Action::Translucency { ramp } => change(None, Change::Translucency(ramp)),
            Action::PartTranslucency { part, ramp } => {
                change(Some(part), Change::Translucency(ramp))
            }
            Action::Luminosity { ramp } => change(None, Change::Luminosity(ramp)),
            Action::PartLuminosity { part, ramp } => change(Some(part), Change::Luminosity(ramp)),
            Action::Diffuse { ramp } => change(None, Change::Diffuse(ramp)),
            Action::PartDiffuse { part, ramp } => change(Some(part), Change::Diffuse(ramp)),
            Action::ScrollTexture { speed } => change(None, Change::Scroll(speed)),
            Action::ScrollPartTexture { part, speed } => change(Some(part), Change::Scroll(speed)),
            Action::Scale { end, seconds } => {
                let start = self.scale(now).unwrap_or(target.scale);
                self.growth = Some((now, Ramp { start, end, seconds }));
            }
            Action::ReplacePart { part, mesh } => {
                let swap = PartSwap { part, mesh };
                if !self.swaps.contains(&swap) {
                    self.swaps.retain(|old| old.part != part);
                    self.swaps.insert(self.swaps.partition_point(|old| old.part < part), swap);
                    self.has_new_swaps = true;
                }
            }
            Action::Hide { on } => self.hidden = on,
            Action::Lights { on } => self.lamps_out = !on,
            Action::Spin { spin } => self.spin = spin,
            Action::StartParticlesOnce { slot, .. }
                if slot != 0 && self.emitters.iter().any(|it| it.slot == slot) => {}
            Action::StartParticles { emitter, part, offset, slot }
            | Action::StartParticlesOnce { emitter, part, offset, slot } => {
                self.emitters.retain(|old| slot == 0 || old.slot != slot);
                if self.emitters.len() < MAX_EMITTERS {
                    let link = target.store.link(Key::Emitter(emitter), LOAD_DISTANCE);
                    self.emitters.push(Emitter::new(link, part, slot, offset.origin, head_start));
                }
            }
            Action::DestroyParticles { slot } => {
                self.emitters.retain(|it| slot == 0 || it.slot != slot)
            }
            Action::StopParticles { slot } => {
                self.emitters.iter_mut().for_each(|it| it.stopped |= slot != 0 && it.slot == slot);
            }
            Action::RunScript { script, pause } => {
                let delay = f64::from(pause.max(0.0) * target.context.rng.f32());
                self.play(script, delay, false, target.store);
            }
            _ if is_sound(&action)
                && head_start == 0.0
                && target.context.sounds.len() < MAX_SOUNDS =>
            {
                target.context.sounds.push((target.source, action));
            }
            // The server decides what a blow hits, and the physics what can be passed through.
            // The game turns a call for the default script into that script; a static has none.
            _ => {}
        }
    }
}

/// The thing that a cue is performed on, and what performing it needs.
struct CueTarget<'a> {
    source: Source,
    model: &'a Model,
    scale: f32,
    context: &'a mut EffectContext,
    store: &'a mut Store,
}

pub(crate) fn is_sound(action: &Action) -> bool {
    matches!(action, Action::Sound { .. } | Action::TableSound { .. } | Action::TunedSound { .. })
}
