//! Particle emitters, and the scripts that start them.

use glam::Vec3;
use portalspace_base::{RecordId, codec::List, layout};

use super::Hook;
use crate::{Table, format::Keyed};

derived_layout! {
    /// A source of particles (0x32).
    #[derive(Default)]
    pub struct ParticleEmitter {
        let _unused: u32 = 0;
        /// 1: a particle every `birth_interval` seconds. 2: every so many metres travelled.
        pub trigger: u32,
        /// How particles move, which gives `a`, `b` and `c` their meanings (`ParticleType`).
        pub flight: u32,
        pub software_mesh: RecordId,
        pub mesh: RecordId,
        pub birth_interval: f64,
        pub max_particles: i32,
        pub initial_particles: i32,
        /// Zero for no limit, as with `total_seconds`.
        pub total_particles: i32,
        pub total_seconds: f64,
        pub lifespan: f64,
        pub lifespan_spread: f64,
        /// Particles are born at right angles to this vector, between `min` and `max` metres away.
        pub offset: RandomVector,
        pub a: RandomVector,
        pub b: RandomVector,
        pub c: RandomVector,
        pub scale: RandomRamp,
        pub translucency: RandomRamp,
        /// Whether particles move with the emitter after birth.
        pub follows_parent: bool as u32,
    }
}

layout! {
    /// A vector times a factor between `min` and `max`.
    #[derive(Copy, Default)]
    pub struct RandomVector {
        pub vector: Vec3,
        pub min: f32,
        pub max: f32,
    }

    /// A value at a particle's birth and at its death, each give or take `spread`.
    #[derive(Copy, Default)]
    pub struct RandomRamp {
        pub start: f32,
        pub end: f32,
        pub spread: f32,
    }

    /// Hooks to be fired over time (`PhysicsScript`, 0x33).
    #[derive(Default)]
    pub struct Script {
        /// Seconds from the start, and what happens then.
        pub steps: Vec<(f64, Hook)> as List<u32>,
    }

    /// An object's scripts for the effects that the server names (`PhysicsScriptTable`, 0x34).
    #[derive(Default)]
    pub struct ScriptTable {
        /// By effect: the greatest intensity that each script serves, and the script.
        pub effects: Table<u32, Vec<(f32, RecordId)>> as Keyed<u32, List<u32>>,
    }
}

impl ScriptTable {
    pub fn script(&self, effect: u32, intensity: f32) -> Option<RecordId> {
        let scripts = self.effects.get(&effect)?;
        scripts.iter().find(|&&(limit, _)| intensity <= limit).map(|&(_, script)| script)
    }
}
