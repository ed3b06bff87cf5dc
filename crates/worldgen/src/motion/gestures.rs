//! What people do in peace: greetings, picking things up, eating and resting.

use super::{
    Pose,
    command::*,
    stances::{Keys, lying},
};

const STANDING: Pose = Pose::STANDING;

/// Gestures that play once, with the names that chat knows them by and how they read in it.
pub(crate) fn emotes() -> [Emote; 8] {
    let emote = |command, name, typed, phrase, keys| Emote { command, name, typed, phrase, keys };
    let hail = |x: f32| {
        STANDING
            .body(0.0, -4.0, 0.0)
            .head(-3.0, 5.0, 0.0)
            .wield([x, 0.14, 1.83 - 0.5 * (x - 0.3)], [-1.0, 0.0, 2.0 * (x - 0.36)])
    };
    let cheer = |z: f32| {
        STANDING
            .shift(0.0, 0.0, z - 1.92)
            .body(-6.0, 0.0, 0.0)
            .head(-20.0, 0.0, 0.0)
            .both([0.36, 0.14, z])
    };
    let bowed = STANDING
        .shift(0.0, -0.12, -0.03)
        .body(58.0, 0.0, 0.0)
        .head(70.0, 0.0, 0.0)
        .left([-0.5, 0.1, 1.2])
        .right([0.0, 0.32, 0.98]);
    let clap = |x| STANDING.both([x, 0.32, 1.28]);
    let point = STANDING.body(2.0, 0.0, 15.0).right([0.17, 0.6, 1.5]);
    let shrug = STANDING.head(0.0, 12.0, 0.0).both([0.46, 0.18, 1.24]);
    let look = |bend, turn| STANDING.head(bend, 0.0, turn);
    [
        emote(WAVE, "Wave", "wave", "wave", to_and_fro(hail(0.26), hail(0.52), 6)),
        emote(CHEER, "Cheer", "cheer", "cheer", to_and_fro(cheer(1.92), cheer(1.78), 6)),
        emote(BOW_DEEP, "BowDeep", "bow", "bow", to_and_fro(bowed, bowed, 3)),
        emote(CLAP_HANDS, "ClapHands", "clap", "clap", to_and_fro(clap(0.04), clap(0.17), 4)),
        emote(NOD, "Nod", "nod", "nod", to_and_fro(look(22.0, 0.0), look(-3.0, 0.0), 4)),
        emote(
            SHAKE_HEAD,
            "ShakeHead",
            "no",
            "disagree",
            to_and_fro(look(4.0, 28.0), look(4.0, -28.0), 5),
        ),
        emote(POINT, "Point", "point", "point", to_and_fro(point, point, 4)),
        emote(SHRUG, "Shrug", "shrug", "shrug", to_and_fro(shrug, shrug, 2)),
    ]
}

pub(crate) struct Emote {
    pub command: u32,
    /// The game's name for the command.
    pub name: &'static str,
    /// What a player types between asterisks.
    pub typed: &'static str,
    /// A verb that takes a plain "s".
    pub phrase: &'static str,
    pub keys: Keys,
}

/// From standing into `a`, twice to `b` and back with `beat` frames each way, and to standing.
fn to_and_fro(a: Pose, b: Pose, beat: usize) -> Keys {
    const EASE: usize = 10;
    let beats = [a, b, a, b, a].into_iter().enumerate().map(|(i, pose)| (EASE + i * beat, pose));
    [(0, STANDING)].into_iter().chain(beats).chain([(2 * EASE + 4 * beat, STANDING)]).collect()
}

/// Reaches for something `height` metres up.
pub(crate) fn pick_up(rest: Pose, height: f32) -> Keys {
    let stoop = (1.0 - height / 1.2).max(0.0);
    let drop = -0.44 * stoop;
    let bent = rest.shift(0.0, -0.14 * stoop, drop).body(66.0 * stoop, 0.0, 14.0).head(
        45.0 * stoop,
        0.0,
        0.0,
    );
    let reaching = bent.left([-0.3, 0.22, 0.98]).right([0.12, 0.52, height + 0.14 - drop]);
    vec![(0, rest), (11, reaching)]
}

pub(crate) fn eat() -> Keys {
    vec![(0, STANDING), (12, STANDING.head(-10.0, 0.0, 0.0).right([0.08, 0.2, 1.5]))]
}

/// Winds a bandage in front of the body.
pub(crate) fn bandage(rest: Pose) -> Keys {
    let winding = |y, z| rest.head(25.0, 0.0, 0.0).left([-0.05, 0.34, 1.2]).right([0.1, y, z]);
    vec![
        (0, rest),
        (6, winding(0.24, 1.32)),
        (11, winding(0.44, 1.24)),
        (16, winding(0.28, 1.08)),
        (22, rest),
    ]
}

/// States that last until the player moves.
pub(crate) fn rests() -> [(u32, Keys); 3] {
    let crouched = STANDING.shift(0.0, -0.12, -0.48).body(28.0, 0.0, 0.0).both([0.18, 0.42, 1.05]);
    let seated = STANDING
        .shift(0.0, -0.25, -0.8)
        .body(-8.0, 0.0, 0.0)
        .feet([-0.16, 0.36, 0.0], [0.16, 0.42, 0.0]);
    let seated = seated.both([0.18, 0.34, 1.22]);
    [
        (CROUCH, vec![(0, STANDING), (12, crouched)]),
        (SITTING, vec![(0, STANDING), (12, crouched), (22, seated)]),
        (SLEEPING, vec![(0, STANDING), (12, crouched), (22, seated), (36, lying())]),
    ]
}

/// Lifts the arms to the sky for `frames`.
pub(crate) fn invoke(frames: usize) -> Keys {
    let praying = STANDING.head(20.0, 0.0, 0.0).both([0.05, 0.26, 1.28]);
    let open = STANDING.body(-10.0, 0.0, 0.0).head(-28.0, 0.0, 0.0).both([0.52, 0.12, 1.8]);
    vec![
        (0, STANDING),
        (10, praying),
        (frames / 3, praying),
        (frames / 2, open),
        (frames - 10, open),
        (frames, STANDING),
    ]
}
