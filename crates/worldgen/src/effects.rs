//! Particles: smoke, fire and the sparkle of magic, and the scripts that start them.

use glam::{Vec3, vec3};
use portalspace_base::{Frame, RecordId};
use portalspace_dat::{
    Action, Direction, Hook, ParticleEmitter, RandomRamp, RandomVector, Script, ScriptTable,
};

use crate::{
    art::PUFF,
    kit::{Fume, Paint},
    sounds::Sound,
    store::Store,
};

/// The table of effects that servers play on people, and here on everything else too.
pub(crate) const SCRIPT_TABLE: RecordId = RecordId(0x3400_0004);

/// Plays the sound of a fire, and then itself again.
const CRACKLING: RecordId = RecordId(0x3300_0001);

/// The game's numbers for how particles fly.
const STILL: u32 = 1;
const STRAIGHT: u32 = 2;
const BURSTING: u32 = 6;

/// The script that keeps a model's fumes going, or no record if it has none.
pub(crate) fn fumes(store: &mut Store, fumes: &[(Fume, Vec3)]) -> RecordId {
    let mut steps = Vec::new();
    for &(fume, at) in fumes {
        for emitter in emitters(store, fume) {
            steps.push(start(store, &emitter, at));
        }
    }
    if fumes.iter().any(|(fume, _)| matches!(fume, Fume::Fire)) {
        steps.push(now(Action::RunScript { script: CRACKLING, pause: 1.0 }));
    }
    if steps.is_empty() { RecordId::NONE } else { store.add(&Script { steps }) }
}

/// The script of a flame that keeps `count` particles alive, from one emitter.
pub(crate) fn flame(store: &mut Store, count: i32, at: Vec3) -> RecordId {
    let fire = emitters(store, Fume::Fire).swap_remove(0);
    let birth_interval = fire.lifespan / f64::from(count);
    let emitter = ParticleEmitter { max_particles: count, birth_interval, ..fire };
    let steps = vec![start(store, &emitter, at)];
    store.add(&Script { steps })
}

fn emitters(store: &mut Store, fume: Fume) -> Vec<ParticleEmitter> {
    match fume {
        Fume::Smoke => vec![ParticleEmitter {
            a: vector(vec3(0.3, 0.1, 0.8), 0.8, 1.1),
            scale: ramp(0.7, 2.8),
            translucency: ramp(0.4, 1.0),
            ..stream(store, PUFF, 1.0, 0.7, 5.0)
        }],
        Fume::Fire => vec![
            ParticleEmitter {
                offset: vector(Vec3::Z, 0.0, 0.2),
                a: vector(Vec3::Z, 0.6, 1.2),
                scale: ramp(1.0, 0.25),
                translucency: ramp(0.0, 0.6),
                ..stream(store, Paint::Halo(0xFF8A2A), 0.9, 0.06, 0.75)
            },
            glow(store, 0xB85A18, 2.2),
        ],
        Fume::Candle => vec![glow(store, 0xD8943C, 0.9)],
        Fume::Motes(colour) => vec![ParticleEmitter {
            offset: vector(Vec3::Z, 0.3, 1.2),
            a: vector(Vec3::Z, 0.5, 1.3),
            scale: ramp(1.0, 0.4),
            ..stream(store, Paint::Halo(colour), 0.4, 0.09, 2.2)
        }],
        Fume::Trail(colour) => vec![ParticleEmitter {
            flight: STILL,
            scale: ramp(1.0, 0.2),
            ..stream(store, Paint::Halo(colour), 0.9, 0.02, 0.35)
        }],
    }
}

/// A soft light that flickers as each spot fades and the next appears.
fn glow(store: &mut Store, colour: u32, size: f32) -> ParticleEmitter {
    let spots = stream(store, Paint::Halo(colour), size, 0.25, 0.75);
    ParticleEmitter { flight: STILL, initial_particles: 1, translucency: ramp(0.72, 0.9), ..spots }
}

/// Endless particles, `size` metres across, that fade away.
fn stream(
    store: &mut Store,
    paint: Paint,
    size: f32,
    interval: f64,
    lifespan: f64,
) -> ParticleEmitter {
    let mesh = store.sprite(paint, size);
    ParticleEmitter {
        trigger: 1,
        flight: STRAIGHT,
        software_mesh: mesh,
        mesh,
        birth_interval: interval,
        max_particles: (lifespan / interval).ceil() as i32 + 1,
        lifespan,
        scale: ramp(1.0, 1.0),
        translucency: ramp(0.0, 1.0),
        ..ParticleEmitter::default()
    }
}

/// Sparks that fly out in all directions.
fn burst(store: &mut Store, colour: u32, size: f32, count: i32) -> ParticleEmitter {
    ParticleEmitter {
        flight: BURSTING,
        initial_particles: count,
        max_particles: count,
        total_particles: count,
        a: vector(Vec3::X, 1.0, 2.6),
        b: vector(Vec3::NEG_Z, 1.0, 1.0),
        c: vector(Vec3::ONE, 1.0, 1.0),
        scale: ramp(1.0, 0.3),
        ..stream(store, Paint::Halo(colour), size, 1.0, 0.55)
    }
}

/// Sparks that rise round a body for a moment.
fn shower(store: &mut Store, colour: u32) -> ParticleEmitter {
    ParticleEmitter {
        total_particles: 40,
        offset: vector(Vec3::Z, 0.45, 0.6),
        a: vector(Vec3::Z, 1.2, 2.2),
        follows_parent: true,
        ..stream(store, Paint::Halo(colour), 0.4, 0.025, 1.0)
    }
}

pub(crate) fn write_script_table(store: &mut Store) {
    const CHEST_HEIGHT: f32 = 1.1;
    // The game's numbers for the effects, their particles, how high those start, and their sound.
    let effects = [
        (0x04..=0x04, burst(store, 0xFFB050, 0.4, 8), 0.0, Some(Sound::Launch)),
        (0x05..=0x05, burst(store, 0xFF8A2A, 1.1, 22), 0.0, Some(Sound::Explode)),
        // Attributes and skills rising and falling, then health, mana and stamina.
        (0x06..=0x1E, shower(store, 0xFFD870), 0.0, Some(Sound::Chime)),
        (0x1F..=0x24, shower(store, 0xFF7A7A), 0.0, Some(Sound::Chime)),
        // A fizzle, then entering and leaving a portal.
        (0x51..=0x51, burst(store, 0x8890B0, 0.4, 10), CHEST_HEIGHT, Some(Sound::Fizzle)),
        (0x52..=0x53, shower(store, 0xB478FF), 0.0, Some(Sound::Chime)),
        // Wounds, then sparks off armour, each by height and side.
        (0x5B..=0x66, burst(store, 0xFF4A30, 0.3, 10), 0.7, None),
        (0x67..=0x72, burst(store, 0xFFF0B0, 0.2, 10), CHEST_HEIGHT, None),
        // Gaining a level.
        (0x8A..=0x8A, shower(store, 0xFFF0B0), 0.0, Some(Sound::Chime)),
    ];
    let crackle = now(Action::Sound { wave: Sound::Crackle.wave(store) });
    let again = now(Action::RunScript { script: CRACKLING, pause: 0.6 }).1;
    store.portal.add(CRACKLING, &Script { steps: vec![crackle, (1.3, again)] });

    let mut table = Vec::new();
    for (numbers, emitter, height, sound) in effects {
        let sound = sound.map(|sound| now(Action::Sound { wave: sound.wave(store) }));
        let steps = [start(store, &emitter, Vec3::Z * height)].into_iter().chain(sound).collect();
        let script = store.add(&Script { steps });
        table.extend(numbers.map(|number| (number, vec![(f32::MAX, script)])));
    }
    store.portal.add(SCRIPT_TABLE, &ScriptTable { effects: table.into_iter().collect() });
}

fn start(store: &mut Store, emitter: &ParticleEmitter, at: Vec3) -> (f64, Hook) {
    now(Action::StartParticles {
        emitter: store.add(emitter),
        part: -1,
        offset: Frame::at(at),
        slot: 0,
    })
}

fn now(action: Action) -> (f64, Hook) {
    (0.0, Hook { direction: Direction::Both, action })
}

fn vector(vector: Vec3, min: f32, max: f32) -> RandomVector {
    RandomVector { vector, min, max }
}

fn ramp(start: f32, end: f32) -> RandomRamp {
    RandomRamp { start, end, spread: 0.0 }
}
