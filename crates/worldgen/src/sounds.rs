//! Sounds, synthesised from tones and filtered noise, the table that holds them, and the land's.

use std::f32::consts::{PI, TAU};

use portalspace_base::RecordId;
use portalspace_dat::{self as dat, Ambience, AmbientSound, SoundChoice, SoundTable, Wave};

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
    Eat = 0x40,
    Drink = 0x41,
    Open = 0x42,
    Close = 0x43,
    Breeze = 0x46,
    Ripples = 0x47,
    Finch = 0x48,
    Blackbird = 0x49,
    Cuckoo = 0x4A,
    Cricket = 0x4B,
    Frog = 0x4C,
    Crackle = 0x4D,
    Chime = 0x51,
    Fizzle = 0x5E,
    Launch = 0x5F,
    Explode = 0x60,
    Raise = 0x8B,
    Wield = 0x8C,
    Unwield = 0x8D,
    Receive = 0x8E,
    PickUp = 0x8F,
    Drop = 0x90,
    Unlock = 0x93,
    Locked = 0x94,
}

/// What each kind of country sounds like, in the order of the region's table.
#[derive(Clone, Copy)]
pub(crate) enum Country {
    Fields,
    Woods,
    Heights,
    Water,
}

pub(crate) fn ambiences() -> Vec<Ambience> {
    use Sound::*;
    // Each swells and fades, so starting the next halfway through keeps the level.
    let constant = |sound: Sound, volume| {
        let half = sound.recipe().0 / 2.0;
        AmbientSound {
            sound: sound as u32,
            volume,
            chance: 0.0,
            min_interval: half,
            max_interval: half,
        }
    };
    let call = |sound: Sound, volume, every: f32| AmbientSound {
        sound: sound as u32,
        volume,
        chance: 0.8,
        min_interval: every / 2.0,
        max_interval: every * 1.5,
    };
    let countries = [
        vec![
            constant(Breeze, 0.4),
            call(Finch, 6.0, 5.0),
            call(Blackbird, 6.0, 11.0),
            call(Cricket, 3.0, 8.0),
        ],
        vec![
            constant(Breeze, 0.55),
            call(Blackbird, 8.0, 5.0),
            call(Finch, 6.0, 7.0),
            call(Cuckoo, 10.0, 17.0),
        ],
        vec![constant(Breeze, 1.0)],
        vec![constant(Ripples, 1.0), call(Frog, 6.0, 3.0)],
    ];
    countries.map(|sounds| Ambience { sound_table: SOUND_TABLE, sounds }).into()
}

pub(crate) fn write_table(store: &mut Store) {
    use Sound::*;
    let all = [
        Wound, Death, Swoosh, Thump, BowRelease, Hit, Footstep, Eat, Drink, Open, Close, Breeze,
        Ripples, Finch, Blackbird, Cuckoo, Cricket, Frog, Chime, Fizzle, Launch, Explode, Raise,
        Wield, Unwield, Receive, PickUp, Drop, Unlock, Locked,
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
        let (seconds, brightness, signal) = self.recipe();
        let (count, mut hiss) = ((seconds * SAMPLE_RATE as f32) as i32, 0.0);
        let sample = |i: i32| {
            hiss += brightness * (2.0 * chance(i, 0, self as u32) - 1.0 - hiss);
            let value = signal(i as f32 / count as f32, i as f32 / SAMPLE_RATE as f32, hiss);
            (value * f32::from(i16::MAX)) as i16
        };
        store.add(&Wave::mono(SAMPLE_RATE, &(0..count).map(sample).collect::<Vec<_>>()))
    }

    /// The length in seconds, how bright its noise is (0 to 1), and the signal.
    fn recipe(self) -> (f32, f32, Signal) {
        match self {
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
            Self::Eat => (0.5, 0.5, |share, _, hiss| 0.35 * decay(beat(share, 3.0)) * hiss),
            Self::Drink => {
                (0.5, 0.0, |share, _, _| 0.3 * chirp(beat(share, 3.0), 0.16, 160.0, 420.0))
            }
            Self::Breeze => (5.0, 0.07, |share, _, hiss| 0.6 * swell(share) * hiss),
            Self::Ripples => (4.0, 0.3, |share, t, hiss| {
                let bubble = chirp(beat(share, 23.0), 0.17, 350.0, 900.0)
                    * chance((share * 23.0) as i32, 0, 3).powi(4);
                swell(share) * (0.13 * hiss * (1.2 + tone(0.75, t) * tone(1.75, t)) + 0.04 * bubble)
            }),
            Self::Finch => (0.7, 0.0, |share, _, _| {
                0.2 * swell(share).sqrt()
                    * chirp(beat(share, 7.0), 0.1, 4300.0 - 150.0 * (share * 7.0).floor(), 2900.0)
            }),
            Self::Blackbird => (0.9, 0.0, |share, _, _| {
                let notes =
                    [(1900.0, 2500.0), (2700.0, 2300.0), (2000.0, 2100.0), (2400.0, 3200.0)];
                let (from, to) = notes[(share * 4.0) as usize];
                0.16 * chirp(beat(share, 4.0), 0.225, from, to)
            }),
            Self::Cuckoo => (0.7, 0.0, |share, t, _| {
                0.16 * swell(beat(share, 2.0)).powi(2)
                    * tone(if share < 0.5 { 690.0 } else { 550.0 }, t)
            }),
            Self::Cricket => (0.6, 0.0, |share, t, _| {
                0.08 * swell(beat(share, 3.0)).powi(4) * tone(22.0, t).abs() * tone(4300.0, t)
            }),
            Self::Frog => (0.5, 0.0, |share, t, _| {
                0.3 * swell(beat(share, 2.0)).powi(2) * tone(19.0, t).powi(4) * buzz(380.0, t)
            }),
            Self::Crackle => (3.0, 0.45, |share, _, hiss| {
                let snap = chance((share * 90.0) as i32, 1, 5).powi(9) * decay(beat(share, 90.0));
                swell(share) * hiss * (0.025 + 0.6 * snap)
            }),
            Self::Fizzle => (0.45, 0.7, |share, t, hiss| {
                decay(share) * (0.3 * hiss + 0.15 * buzz(420.0 - 160.0 * share, t))
            }),
            Self::Raise | Self::Receive => (0.4, 0.0, |share, t, _| {
                0.25 * decay(beat(share, 2.0)) * tone(if share < 0.5 { 880.0 } else { 1320.0 }, t)
            }),
            Self::Wield | Self::Unwield => (0.3, 0.8, |share, t, hiss| {
                swell(share.sqrt()).powi(2)
                    * (0.12 * hiss + 0.04 * (tone(2350.0, t) + tone(3170.0, t)))
            }),
            Self::Drop => {
                (0.12, 0.1, |share, t, hiss| decay(share) * (0.3 * tone(140.0, t) + hiss))
            }
            Self::Unlock | Self::Locked => (0.3, 0.6, |share, t, hiss| {
                decay(beat(share, 2.0)).powi(3) * (0.4 * hiss + 0.25 * tone(1150.0, t))
            }),
        }
    }
}

fn tone(hertz: f32, seconds: f32) -> f32 {
    (TAU * hertz * seconds).sin()
}

fn buzz(hertz: f32, seconds: f32) -> f32 {
    0.6 * tone(hertz, seconds) + 0.3 * tone(2.0 * hertz, seconds) + 0.2 * tone(3.0 * hertz, seconds)
}

/// A note of `seconds` that slides between two pitches.
fn chirp(share: f32, seconds: f32, from: f32, to: f32) -> f32 {
    swell(share).powi(2) * tone(from + (to - from) * share / 2.0, share * seconds)
}

/// How far through the current one of `count` equal beats it is.
fn beat(share: f32, count: f32) -> f32 {
    (share * count).fract()
}

fn swell(share: f32) -> f32 {
    (PI * share).sin()
}

fn decay(share: f32) -> f32 {
    (share * 60.0).min(1.0) * (1.0 - share).powi(3)
}
