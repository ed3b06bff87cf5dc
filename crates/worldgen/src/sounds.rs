//! Sounds, synthesised from tones and filtered noise, and the one table that holds them all.

use std::f32::consts::{PI, TAU};

use portalspace_base::RecordId;
use portalspace_dat::{self as dat, SoundChoice, SoundTable, Wave};

use crate::{kit::chance, store::Store};

pub(crate) const SOUND_TABLE: RecordId = RecordId(0x2000_0001);

const SAMPLE_RATE: u32 = 11_025;

/// A sample, given the share of the sound that has passed, the time in seconds, and some noise.
type Signal = fn(f32, f32, f32) -> f32;

/// With the game's number for each.
#[derive(Clone, Copy)]
pub(crate) enum Sound {
    Wound = 0x0C,
    Death = 0x0F,
    Swoosh = 0x1E,
    Thump = 0x21,
    BowRelease = 0x2C,
    Hit = 0x30,
    Footstep = 0x37,
    Open = 0x42,
    Close = 0x43,
    Chime = 0x51,
    Launch = 0x5F,
    Explode = 0x60,
    PickUp = 0x8F,
}

pub(crate) fn write_table(store: &mut Store) {
    use Sound::*;
    let all = [
        Wound, Death, Swoosh, Thump, BowRelease, Hit, Footstep, Open, Close, Chime, Launch,
        Explode, PickUp,
    ];
    let sounds = all.map(|sound| {
        let choice =
            SoundChoice { wave: sound.wave(store), priority: 0.5, probability: 1.0, volume: 1.0 };
        (sound as u32, dat::Sound { choices: vec![choice], child_count: 0 })
    });
    store.portal.add(SOUND_TABLE, &SoundTable { sounds: sounds.into(), ..SoundTable::default() });
}

impl Sound {
    pub(crate) fn wave(self, store: &mut Store) -> RecordId {
        // The length in seconds, how bright its noise is (0 to 1), and the signal.
        let (seconds, brightness, signal): (f32, f32, Signal) = match self {
            Self::Wound => (0.18, 0.1, |share, t, hiss| {
                0.3 * swell(share) * (buzz(170.0 - 50.0 * share, t) + hiss)
            }),
            Self::Death => (0.55, 0.1, |share, t, hiss| {
                0.3 * swell(share) * (buzz(160.0 - 45.0 * share, t) + hiss)
            }),
            Self::Swoosh => (0.22, 0.3, |share, _, hiss| 0.8 * swell(share).powi(3) * hiss),
            Self::Thump => {
                (0.25, 0.06, |share, t, hiss| decay(share) * (0.5 * tone(70.0, t) + 2.0 * hiss))
            }
            Self::BowRelease => {
                (0.25, 0.5, |share, t, hiss| decay(share) * (0.4 * buzz(190.0, t) + 0.2 * hiss))
            }
            Self::Hit => (0.14, 0.3, |share, t, hiss| decay(share) * (0.5 * tone(120.0, t) + hiss)),
            Self::Footstep => (0.1, 0.12, |share, _, hiss| 0.7 * decay(share) * hiss),
            Self::Open => (0.55, 0.2, |share, t, _| {
                0.12 * swell(share) * buzz(240.0 + 70.0 * share, t) * buzz(31.0, t)
            }),
            Self::Close => {
                (0.3, 0.15, |share, t, hiss| decay(share) * (0.5 * tone(95.0, t) + hiss))
            }
            Self::Chime => (0.9, 0.0, |share, t, _| {
                0.15 * decay(share) * (tone(784.0, t) + tone(988.0, t) + tone(1175.0, t))
            }),
            Self::Launch => (0.35, 0.4, |share, t, hiss| {
                swell(share) * (0.15 * tone(300.0 + 400.0 * share, t) + 0.4 * hiss)
            }),
            Self::Explode => (0.6, 0.08, |share, _, hiss| 2.6 * decay(share) * hiss),
            Self::PickUp => {
                (0.16, 0.0, |share, t, _| 0.25 * decay(share) * tone(520.0 + 260.0 * share, t))
            }
        };
        let (count, mut hiss) = ((seconds * SAMPLE_RATE as f32) as i32, 0.0);
        let sample = |i: i32| {
            hiss += brightness * (2.0 * chance(i, 0, self as u32) - 1.0 - hiss);
            let value = signal(i as f32 / count as f32, i as f32 / SAMPLE_RATE as f32, hiss);
            (value * f32::from(i16::MAX)) as i16
        };
        store.add(&Wave::mono(SAMPLE_RATE, &(0..count).map(sample).collect::<Vec<_>>()))
    }
}

fn tone(hertz: f32, seconds: f32) -> f32 {
    (TAU * hertz * seconds).sin()
}

fn buzz(hertz: f32, seconds: f32) -> f32 {
    0.6 * tone(hertz, seconds) + 0.3 * tone(2.0 * hertz, seconds) + 0.2 * tone(3.0 * hertz, seconds)
}

fn swell(share: f32) -> f32 {
    (PI * share).sin()
}

fn decay(share: f32) -> f32 {
    (share * 60.0).min(1.0) * (1.0 - share).powi(3)
}
