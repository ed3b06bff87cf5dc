//! Which moves people have in each stance.

use portalspace_dat::{CombatTable, Manoeuvre};

use crate::motion::{
    Bearing, Gait, PERSON, Pose, Repertoire,
    command::*,
    gestures,
    stances::{self, Keys},
};

/// At the game's speeds for a person.
const GAITS: [Gait; 2] =
    [Gait { speed: 3.12, frames: 21, effort: 0.0 }, Gait { speed: 4.0, frames: 22, effort: 1.0 }];
const SWORD_STANCES: [u32; 2] = [SWORD_COMBAT, SWORD_SHIELD_COMBAT];

pub(super) fn repertoire() -> Repertoire {
    let mut moves = Repertoire::creature();
    let guards = [
        (NON_COMBAT, Pose::STANDING),
        (HAND_COMBAT, stances::fists()),
        (SWORD_COMBAT, stances::sword()),
        (SWORD_SHIELD_COMBAT, stances::sword()),
        (BOW_COMBAT, stances::bow()),
        (MAGIC, stances::wand()),
    ];
    for (stance, pose) in guards {
        moves.stance(
            stance,
            PERSON.basics(&Bearing { pose, free_arms: stance == NON_COMBAT }, GAITS),
        );
        let raised = (PICKUP_RAISED..).zip([0.5, 1.0, 1.35, 1.6]);
        for (state, height) in [(PICKUP, 0.0)].into_iter().chain(raised) {
            moves.reversible(stance, state, PERSON.clip(&gestures::pick_up(pose, height)));
        }
        for action in [HEAL_SELF, HEAL_OTHER] {
            moves.action(stance, action, PERSON.clip(&gestures::bandage(pose)));
        }
    }
    peace(&mut moves);
    war(&mut moves);
    moves
}

fn peace(moves: &mut Repertoire) {
    let rites =
        [(SANCTUARY, 80), (LIFESTONE_RECALL, 120), (MARKETPLACE_RECALL, 120), (LOG_OUT, 60)]
            .map(|(action, frames)| (action, gestures::invoke(frames)));
    for (action, keys) in
        gestures::emotes().map(|emote| (emote.command, emote.keys)).into_iter().chain(rites)
    {
        moves.action(NON_COMBAT, action, PERSON.clip(&keys));
    }
    for (state, keys) in
        [(EAT, gestures::eat()), (DRINK, gestures::eat())].into_iter().chain(gestures::rests())
    {
        moves.reversible(NON_COMBAT, state, PERSON.clip(&keys));
    }
}

fn war(moves: &mut Repertoire) {
    for height in 0..3 {
        moves.action(
            HAND_COMBAT,
            ATTACKS[height],
            PERSON.attack(stances::punch(stances::fists(), height), 1.0),
        );
        for stance in SWORD_STANCES {
            moves.action(
                stance,
                SLASHES[height],
                PERSON.attack(stances::slash(stances::sword(), height), 1.0),
            );
            moves.action(
                stance,
                THRUSTS[height],
                PERSON.attack(stances::thrust(stances::sword(), height), 1.0),
            );
        }
    }
    let power_up = PERSON.clip(&stances::power_up());
    (MAGIC_POWER_UP..MAGIC_POWER_UP + 10)
        .for_each(|action| moves.action(MAGIC, action, power_up.clone()));

    let mut hold =
        |stance, state, keys: Keys| moves.held(stance, state, PERSON.there_and_back(&keys, 8));
    for (state, steps) in (AIM_LEVEL..).zip((0..=6).chain((-6..0).rev())) {
        hold(BOW_COMBAT, state, stances::aim((15.0 * steps as f32).clamp(-60.0, 60.0)));
    }
    hold(BOW_COMBAT, RELOAD, stances::reload());
    hold(MAGIC, MAGIC_BLAST, stances::blast());
    hold(MAGIC, MAGIC_SELF_HEAD, stances::embrace(1.55));
    hold(MAGIC, MAGIC_SELF_HEART, stances::embrace(1.28));
    hold(MAGIC, MAGIC_HEAL, stances::embrace(1.28));
}

pub(super) fn combat_table() -> CombatTable {
    const PUNCH: u32 = 0x1;
    const THRUST: u32 = 0x2;
    const SLASH: u32 = 0x4;
    const KICK: u32 = 0x8;
    let armed =
        SWORD_STANCES.map(|stance| [(stance, SLASH, SLASHES), (stance, THRUST, THRUSTS)]).concat();
    let all =
        [(HAND_COMBAT, PUNCH, ATTACKS), (HAND_COMBAT, KICK, ATTACKS)].into_iter().chain(armed);
    let manoeuvres = all.flat_map(|(stance, attack_type, motions)| {
        (1..).zip(motions).map(move |(height, motion)| Manoeuvre {
            stance,
            height,
            attack_type,
            min_skill: 0,
            motion,
        })
    });
    CombatTable { manoeuvres: manoeuvres.collect() }
}
