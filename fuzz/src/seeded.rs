//! The short version for `cargo test`: every target on its seeds, and on seeded damage to them.

use std::{env, fs, panic};

use fastrand::Rng;

use crate::{TARGETS, Target};

/// A target is given damaged copies until they add up to this many bytes, within [`COPIES`].
const BUDGET: usize = 1 << 20;
const COPIES: std::ops::RangeInclusive<usize> = 200..=10_000;

#[test]
fn every_target_survives_damage_to_its_seeds() {
    for target in TARGETS {
        let (name, seeds, mut rng) = (target.name, (target.seeds)(), Rng::with_seed(1));
        // Not all: the reference data has refused logins, and messages that ACE rejects.
        let sound = seeds.iter().filter(|seed| run(target, seed)).count();
        assert!(2 * sound > seeds.len(), "{name}: only {sound} of {} seeds pass", seeds.len());

        let copies = BUDGET * seeds.len() / seeds.iter().map(Vec::len).sum::<usize>();
        let copies = copies.clamp(*COPIES.start(), *COPIES.end());
        let damaged = seeds.iter().cycle().take(copies).map(|seed| damage(seed, &mut rng));
        let accepted = damaged.filter(|input| run(target, input)).count();
        println!("{name}: {sound} of {} seeds and {accepted} of {copies} copies pass", seeds.len());
        assert!(0 < accepted && accepted < copies, "{name}: damage made no difference");
    }
}

/// Saves an input that fails, for `cargo fuzz run` to replay.
fn run(target: &Target, input: &[u8]) -> bool {
    panic::catch_unwind(|| (target.run)(input)).unwrap_or_else(|_| {
        let file = env::temp_dir().join(format!("portalspace-fuzz-{}", target.name));
        fs::write(&file, input).unwrap();
        panic!("{} failed on {}", target.name, file.display())
    })
}

fn damage(seed: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..rng.usize(1..4 + seed.len() / 2000) {
        // Counts and flags gather at the start.
        let reach = if rng.u8(..4) == 0 { bytes.len().min(48) } else { bytes.len() };
        let at = rng.usize(..reach);
        match rng.u8(..32) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, rng.u8(..)),
            2..10 => bytes[at] ^= 1 << rng.u8(..8),
            _ => {
                let words =
                    [0, u32::MAX, 0x7FFF_FFFF, f32::NAN.to_bits(), rng.u32(..300), rng.u32(..)];
                let word = rng.choice(words).unwrap().to_le_bytes();
                let changed = bytes[at..].iter_mut().zip(word).take(rng.usize(1..=4));
                changed.for_each(|(old, new)| *old = new);
            }
        }
    }
    bytes
}
