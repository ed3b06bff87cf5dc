//! Particle emitters. A particle's place follows from its age alone, so the frame rate changes
//! nothing and an emitter can catch up after any gap.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{FloatExt, Quat, Vec3};
use portalspace_base::Frame;
use portalspace_dat::{ParticleEmitter, RandomRamp, RandomVector};

use crate::assets::{Link, Model};

const MAX_PARTICLES: usize = 500;
/// The original emits at most one particle a frame.
const SHORTEST_INTERVAL: f64 = 1.0 / 60.0;
/// After a gap, no particle is born longer ago than this many seconds.
pub(super) const CATCH_UP: f64 = 12.0;
/// In metres: any more, and flames would show through thin walls.
const MAX_PULL: f32 = 0.4;
const BY_DISTANCE: u32 = 2;

pub(super) struct Emitter {
    link: Link,
    /// Negative for the object itself.
    pub part: i32,
    pub slot: u32,
    pub stopped: bool,
    offset: Vec3,
    /// How many seconds before its assets arrive it is taken to have begun.
    head_start: f64,
    run: Option<Run>,
    particles: Vec<Particle>,
    parent: Frame,
}

struct Run {
    began: f64,
    last_birth: f64,
    last_place: Vec3,
    born: i32,
}

struct Particle {
    birth: f64,
    lifespan: f32,
    parent: Frame,
    offset: Vec3,
    a: Vec3,
    b: Vec3,
    c: Vec3,
    scale: [f32; 2],
    translucency: [f32; 2],
}

/// A particle as it is now.
pub(crate) struct DrawnParticle<'a> {
    pub model: &'a Model,
    pub frame: Frame,
    pub scale: f32,
    pub opacity: f32,
}

impl DrawnParticle<'_> {
    /// The same picture from a little nearer, so that a wall behind a glow does not slice it.
    pub(crate) fn pulled_towards(self, eye: Vec3) -> Self {
        let pull = (self.model.part_reach * self.scale * 0.6).min(MAX_PULL);
        let share = (pull / self.frame.origin.distance(eye)).min(0.5);
        let frame = Frame { origin: self.frame.origin.lerp(eye, share), ..self.frame };
        Self { frame, scale: self.scale * (1.0 - share), ..self }
    }
}

impl Emitter {
    pub(super) fn new(link: Link, part: i32, slot: u32, offset: Vec3, head_start: f64) -> Self {
        let (particles, parent) = (Vec::new(), Frame::IDENTITY);
        Self { link, part, slot, stopped: false, offset, head_start, run: None, particles, parent }
    }

    /// Says whether there is more to come.
    pub(super) fn update(&mut self, now: f64, parent: Frame, rng: &mut Rng) -> bool {
        self.parent = parent;
        let Some(asset) = self.link.emitter() else { return !self.link.has_arrived() };
        if self.run.is_none() && !asset.model.model().is_some_and(Model::is_complete) {
            return true;
        }
        let record = &asset.record.0;
        let room = (record.max_particles.max(0) as usize).min(MAX_PARTICLES);
        let mut bear = |run: &mut Run, birth: f64| {
            if self.particles.len() >= room {
                self.particles.retain(|particle| particle.is_alive(birth));
            }
            if self.particles.len() < room {
                self.particles.push(Particle::new(record, birth, parent, self.offset, rng));
                run.born = run.born.saturating_add(1);
            }
            (run.last_birth, run.last_place) = (birth, parent.origin);
        };
        let run = self.run.get_or_insert_with(|| {
            let began = now - self.head_start;
            let mut run = Run { began, last_birth: began, last_place: parent.origin, born: 0 };
            (0..record.initial_particles.min(room as i32)).for_each(|_| bear(&mut run, began));
            run
        });
        let spent = |run: &Run, time: f64| {
            (record.total_particles > 0 && run.born >= record.total_particles)
                || (record.total_seconds > 0.0 && time > run.began + record.total_seconds)
        };
        if record.trigger & BY_DISTANCE != 0 {
            let travelled = f64::from(parent.origin.distance(run.last_place));
            if !self.stopped && !spent(run, now) && travelled > record.birth_interval {
                bear(run, now);
            }
        } else {
            let interval = record.birth_interval.max(SHORTEST_INTERVAL);
            run.last_birth = run.last_birth.max(now - CATCH_UP - interval).min(now);
            while let birth = run.last_birth + interval
                && run.last_birth < birth
                && birth <= now
                && !self.stopped
                && !spent(run, birth)
            {
                bear(run, birth);
            }
        }
        self.stopped |= spent(run, now);
        self.particles.retain(|particle| particle.is_alive(now));
        !(self.stopped && self.particles.is_empty())
    }

    /// Moves what it has left behind into other coordinates.
    pub(super) fn shift(&mut self, by: Vec3) {
        self.particles.iter_mut().for_each(|particle| particle.parent.origin += by);
        self.run.iter_mut().for_each(|run| run.last_place += by);
    }

    pub(super) fn drawn_particles(&self, now: f64) -> impl Iterator<Item = DrawnParticle<'_>> {
        let loaded = self.link.emitter().and_then(|it| Some((&it.record.0, it.model.model()?)));
        loaded.into_iter().flat_map(move |(record, model)| {
            self.particles.iter().map(move |particle| {
                let age = (now - particle.birth) as f32;
                let parent = if record.follows_parent { self.parent } else { particle.parent };
                let aged = |[start, end]: [f32; 2]| start.lerp(end, age / particle.lifespan);
                DrawnParticle {
                    model,
                    frame: particle.frame(record.flight, parent, age),
                    scale: aged(particle.scale),
                    opacity: 1.0 - aged(particle.translucency),
                }
            })
        })
    }
}

// The ways of flying. The parabolas differ in whether velocity, acceleration and spin are given in
// the emitter's frame (L) or the world's (G).
const STILL: u32 = 1;
const LOCAL_VELOCITY: u32 = 2;
const PARABOLA_LG: u32 = 3;
const PARABOLA_LGG: u32 = 4;
const SWARM: u32 = 5;
const EXPLODE: u32 = 6;
const IMPLODE: u32 = 7;
const PARABOLA_LL: u32 = 8;
const PARABOLA_LLL: u32 = 9;
const PARABOLA_GGG: u32 = 11;
const GLOBAL_VELOCITY: u32 = 12;

impl Particle {
    fn new(
        record: &ParticleEmitter,
        birth: f64,
        parent: Frame,
        offset: Vec3,
        rng: &mut Rng,
    ) -> Self {
        let mut swing = || rng.f32() * 2.0 - 1.0;
        let mut size = |range: RandomVector| range.min.lerp(range.max, swing() * 0.5 + 0.5);
        let [mut a, mut b, mut c] =
            [record.a, record.b, record.c].map(|range| range.vector * size(range));
        let reach = size(record.offset);
        let [anywhere, turns] = [(); 2].map(|()| Vec3::new(swing(), swing(), swing()));
        let aside = anywhere - record.offset.vector * anywhere.dot(record.offset.vector);
        let mut offset = parent.rotation * (offset + aside.normalize_or_zero() * reach);
        match record.flight {
            LOCAL_VELOCITY | PARABOLA_LG | PARABOLA_LGG | SWARM => a = parent.rotation * a,
            PARABOLA_LL | PARABOLA_LLL => {
                [a, b, c] = [a, b, c].map(|local| parent.rotation * local)
            }
            EXPLODE => {
                let ((north, east), (up, level)) =
                    ((turns.x * PI).sin_cos(), (turns.y * PI).sin_cos());
                c = (c * Vec3::new(east * level, north * level, up)).normalize_or_zero();
            }
            IMPLODE => {
                offset *= c;
                c = offset;
            }
            _ => {}
        }
        let lifespan = record.lifespan as f32 + record.lifespan_spread as f32 * swing();
        let mut ends = |ramp: RandomRamp, least, most| {
            [ramp.start, ramp.end].map(|end| (end + ramp.spread * swing()).clamp(least, most))
        };
        let (scale, translucency) =
            (ends(record.scale, 0.1, 10.0), ends(record.translucency, 0.0, 1.0));
        Self { birth, lifespan, parent, offset, a, b, c, scale, translucency }
    }

    fn is_alive(&self, now: f64) -> bool {
        (0.0..f64::from(self.lifespan)).contains(&(now - self.birth))
    }

    fn frame(&self, flight: u32, parent: Frame, age: f32) -> Frame {
        let Self { a, b, c, .. } = *self;
        let travel = match flight {
            STILL => Vec3::ZERO,
            LOCAL_VELOCITY | GLOBAL_VELOCITY => a * age,
            SWARM => {
                a * age + c * Vec3::new((b.x * age).cos(), (b.y * age).sin(), (b.z * age).cos())
            }
            EXPLODE => (c * a.x + Vec3::Z * a.z + b * age) * age,
            IMPLODE => c * (a.x * age).cos() + b * age * age,
            _ => (a + b * age / 2.0) * age,
        };
        let rotation = match flight {
            PARABOLA_LGG | PARABOLA_LLL | PARABOLA_GGG => {
                parent.rotation * Quat::from_scaled_axis(c * age)
            }
            _ => Quat::IDENTITY,
        };
        Frame { origin: parent.origin + self.offset + travel, rotation }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_explosion_rises_as_it_spreads() {
        let particle = Particle {
            birth: 0.0,
            lifespan: 3.0,
            parent: Frame::IDENTITY,
            offset: Vec3::ZERO,
            a: Vec3::new(3.0, 0.0, 5.0),
            b: Vec3::NEG_Z,
            c: Vec3::Y,
            scale: [1.0; 2],
            translucency: [0.0; 2],
        };
        assert_eq!(particle.frame(EXPLODE, Frame::IDENTITY, 2.0).origin, Vec3::new(0.0, 6.0, 6.0));
    }
}
