//! Things that are carried. What a hand holds has its grip at the origin and points along +Y, and
//! the knuckles are towards -Z.

use glam::{Vec3, vec3};

use crate::{
    art::*,
    kit::{Paint::Tint, *},
    props::furniture::{bottle, sack},
};

const LEATHER: Paint = Tint(0x6B4226);

/// A held thing turned to lie corner to corner in an icon.
pub(crate) fn displayed(held: Model) -> Model {
    held.facing(90.0).leaned(-45.0)
}

/// From an upright model with its edges east and west, to one that is held.
fn held(upright: Model) -> Model {
    upright.facing(90.0).tipped(90.0)
}

pub(crate) fn sword() -> Model {
    let blade = sleeve(4, &[(0.052, 0.1), (0.046, 0.74), (0.0, 0.88)], STEEL)
        .facing(45.0)
        .stretched(1.0, 0.3, 1.0);
    let guard =
        prism(&[(-0.13, 0.115), (-0.1, 0.07), (0.1, 0.07), (0.13, 0.115)], -0.022, 0.022, GOLD);
    let grip = sleeve(5, &[(0.02, -0.09), (0.022, 0.07)], LEATHER);
    held(blade.graded(-0.4, 0.9) + guard + grip + ball(5, 0.036, GOLD).at(0.0, 0.0, -0.11))
}

pub(super) fn dagger() -> Model {
    let blade = sleeve(4, &[(0.05, 0.09), (0.045, 0.22), (0.0, 0.38)], SLATE).facing(45.0);
    let guard = block([-0.07, -0.02, 0.06], [0.07, 0.02, 0.09], ORANGE);
    held(blade.stretched(1.0, 0.3, 1.0) + guard + lathe(5, &[(0.024, -0.07), (0.02, 0.06)], OAK))
}

pub(super) fn mallet() -> Model {
    let head = block([-0.12, -0.05, 0.26], [0.12, 0.05, 0.38], STEEL);
    held(head + lathe(5, &[(0.024, -0.1), (0.018, 0.41)], OAK))
}

pub(super) fn satchel() -> Model {
    let strap = rod([0.15, 0.0, 0.3], [0.09, 0.0, 0.43], [0.014; 2], LEATHER)
        + rod([0.09, 0.0, 0.43], [0.0, 0.0, 0.45], [0.014; 2], LEATHER);
    slab(0.42, 0.16, 0.3, OAK)
        + block([-0.22, -0.095, 0.15], [0.22, 0.09, 0.32], LEATHER)
        + block([-0.035, -0.105, 0.11], [0.035, -0.08, 0.2], GOLD)
        + strap.paired()
}

pub(super) fn ingots() -> Model {
    let bar = prism(&[(-0.09, 0.0), (0.09, 0.0), (0.06, 0.08), (-0.06, 0.08)], -0.15, 0.15, STEEL);
    bar.clone().at(0.1, 0.0, 0.0).paired() + bar.at(0.0, 0.0, 0.08)
}

pub(crate) fn bow() -> Model {
    let bends = [
        vec3(0.0, 0.0, 0.0),
        vec3(0.0, 0.22, 0.015),
        vec3(0.0, 0.46, 0.1),
        vec3(0.0, 0.62, 0.2),
        vec3(0.0, 0.7, 0.19),
    ];
    let limb = (0..4).map(|i| {
        rod(bends[i], bends[i + 1], [0.026 - 0.004 * i as f32, 0.022 - 0.004 * i as f32], OAK)
    });
    limb.sum::<Model>().ringed(2)
        + rod([0.0, -0.07, 0.0], [0.0, 0.07, 0.0], [0.031; 2], RED)
        + rod([0.0, -0.62, 0.2], [0.0, 0.62, 0.2], [0.005; 2], LINEN)
}

/// Centred on the origin, for flight.
pub(super) fn arrow() -> Model {
    let vane = polygon(
        [[0.0, 0.0, -0.38], [0.05, 0.0, -0.41], [0.045, 0.0, -0.3], [0.0, 0.0, -0.24]],
        RED,
    );
    let head = lathe(4, &[(0.032, 0.3), (0.0, 0.42)], STEEL);
    held(sleeve(4, &[(0.012, -0.4), (0.012, 0.3)], OAK) + head + vane.two_sided().ringed(3))
}

pub(crate) fn wand() -> Model {
    let stick = lathe(5, &[(0.015, -0.1), (0.022, 0.05), (0.014, 0.38)], TIMBER);
    let setting = sleeve(5, &[(0.016, 0.35), (0.045, 0.42), (0.0, 0.42)], GOLD);
    held(
        stick
            + setting
            + sleeve(5, &[(0.0, 0.39), (0.05, 0.46), (0.0, 0.58)], Paint::Gem(0xFF8A3A)),
    )
}

pub(super) fn shield() -> Model {
    let boards = sleeve(10, &[(0.0, 0.0), (0.3, 0.0), (0.0, 0.05)], BLUE);
    let rim = sleeve(10, &[(0.28, -0.005), (0.32, 0.0), (0.27, 0.025)], STEEL);
    (boards + rim + sleeve(6, &[(0.085, 0.03), (0.05, 0.08), (0.0, 0.09)], GOLD))
        .at(0.0, 0.0, 0.05)
        .tipped(180.0)
}

pub(crate) fn key() -> Model {
    let bow = sleeve(
        6,
        &[(0.045, -0.015), (0.08, -0.015), (0.08, 0.015), (0.045, 0.015), (0.045, -0.015)],
        GOLD,
    );
    let tooth = |z| block([0.0, -0.012, z], [0.08, 0.012, z + 0.03], GOLD);
    // Brass alone would be lost on the cobbles.
    let tassel = sleeve(5, &[(0.0, -0.24), (0.07, -0.23), (0.02, -0.07)], RED);
    held(
        tassel
            + bow.tipped(90.0)
            + lathe(5, &[(0.018, 0.06), (0.018, 0.33)], GOLD)
            + tooth(0.23)
            + tooth(0.29),
    )
    .scaled(1.3)
}

pub(super) fn bolt() -> Model {
    (ball(6, 0.13, FLAME).stretched(1.0, 1.5, 1.0))
        .giving(Fume::Trail(0xFF8A2A), Vec3::ZERO)
        .shining(Vec3::ZERO, 0xFF9C50, 4.0)
}

fn apple() -> Model {
    let stalk = rod([0.0, 0.0, 0.13], [0.01, 0.0, 0.2], [0.008; 2], TIMBER);
    ball(6, 0.085, RED).at(0.0, 0.0, 0.075) + stalk
}

pub(super) fn apple_basket() -> Model {
    let wicker =
        sleeve(8, &[(0.0, 0.0), (0.2, 0.0), (0.28, 0.26), (0.25, 0.26), (0.0, 0.2)], STRAW);
    let handle = rod([0.25, 0.0, 0.25], [0.17, 0.0, 0.52], [0.018; 2], OAK)
        + rod([0.17, 0.0, 0.52], [0.0, 0.0, 0.58], [0.018; 2], OAK);
    wicker + handle.paired() + apple().at(0.0, 0.14, 0.19).ringed(5) + apple().at(0.0, 0.0, 0.28)
}

pub(super) fn potion() -> Model {
    bottle(Paint::Gem(0xD23A4A)).stretched(1.6, 1.6, 1.0)
        + lathe(5, &[(0.03, 0.31), (0.04, 0.38)], OAK)
}

pub(super) fn coins() -> Model {
    let pile = |x, y, height| lathe(8, &[(0.07, 0.0), (0.07, height)], GOLD).at(x, y, 0.0);
    pile(0.0, 0.05, 0.16) + pile(0.12, -0.03, 0.09) + pile(-0.09, -0.08, 0.04)
}

pub(crate) fn pouch() -> Model {
    sack().scaled(0.5)
}

pub(super) fn tusk() -> Model {
    rod([-0.15, 0.0, 0.05], [0.05, 0.0, 0.06], [0.05, 0.04], LINEN)
        + rod([0.04, 0.0, 0.055], [0.2, 0.0, 0.2], [0.04, 0.0], LINEN)
}

pub(super) fn gem() -> Model {
    sleeve(6, &[(0.0, 0.0), (0.16, 0.17), (0.1, 0.25), (0.0, 0.25)], Paint::Gem(0x58D0D8))
}

pub(super) fn healing_kit() -> Model {
    let bandage = rod([-0.12, 0.0, 0.24], [0.12, 0.0, 0.24], [0.05; 2], LINEN);
    let leaf = prism(&[(0.0, 0.03), (0.06, 0.1), (0.0, 0.17), (-0.06, 0.1)], -0.11, 0.11, TEAL);
    slab(0.34, 0.2, 0.19, OAK) + bandage + leaf
}

pub(super) fn mana_stone() -> Model {
    sleeve(5, &[(0.0, 0.0), (0.11, 0.08), (0.09, 0.24), (0.0, 0.34)], Paint::Gem(0x5A78E8))
}

pub(super) fn gravestone() -> Model {
    let outline = [(-0.3, 0.0), (0.3, 0.0), (0.3, 0.6), (0.15, 0.8), (-0.15, 0.8), (-0.3, 0.6)];
    prism(&outline, -0.08, 0.08, ROCK) + slab(0.8, 0.4, 0.1, SLATE)
}

/// The emblem of fire magic.
pub(crate) fn flame() -> Model {
    let tongue =
        |colour| sleeve(6, &[(0.0, 0.0), (0.3, 0.2), (0.27, 0.5), (0.0, 1.0)], Tint(colour));
    tongue(0xE8602A)
        + tongue(0xE8602A).scaled(0.65).leaned(35.0).paired()
        + tongue(0xFFD060).scaled(0.55).at(0.0, -0.22, 0.0)
}

/// The emblem of healing.
pub(crate) fn heart() -> Model {
    prism(
        &[(0.0, 0.0), (0.5, 0.5), (0.5, 0.75), (0.35, 0.9), (0.15, 0.9), (0.0, 0.72)],
        -0.1,
        0.1,
        RED,
    )
    .paired()
}

/// It stands on its bottom edge, with its cover to the south.
pub(super) fn book() -> Model {
    let cover = |y| slab(0.3, 0.015, 0.38, TEAL).at(0.0, y, 0.0);
    let leaves = slab(0.28, 0.06, 0.36, LINEN).at(0.0, 0.0, 0.01);
    let spine = slab(0.03, 0.095, 0.38, LEATHER).at(-0.15, 0.0, 0.0);
    cover(-0.038) + cover(0.038) + leaves + spine + slab(0.16, 0.1, 0.08, GOLD).at(0.0, 0.0, 0.22)
}

pub(super) fn honey_pot() -> Model {
    lathe(8, &[(0.08, 0.0), (0.14, 0.1), (0.13, 0.18), (0.09, 0.23), (0.11, 0.26)], ORANGE)
        + lathe(8, &[(0.1, 0.26), (0.04, 0.28)], GOLD)
        + rod([0.0, 0.0, 0.25], [0.09, 0.0, 0.4], [0.012; 2], OAK)
}

pub(super) fn honey_cake() -> Model {
    lathe(8, &[(0.17, 0.0), (0.18, 0.1)], OAK)
        + lathe(8, &[(0.19, 0.08), (0.17, 0.14), (0.06, 0.16)], GOLD)
        + ball(5, 0.03, RED).at(0.0, 0.0, 0.18)
}

/// Its notices face south.
pub(super) fn notice_board() -> Model {
    let posts = slab(0.1, 0.1, 1.9, TIMBER).at(0.55, 0.0, 0.0).paired();
    let board = slab(1.1, 0.05, 0.8, DARK_PLANKS).at(0.0, 0.0, 0.95);
    let roof = prism(&[(-0.75, 1.85), (0.75, 1.85), (0.0, 2.15)], -0.16, 0.16, RED_TILES);
    let notice = |x, z, height| slab(0.36, 0.07, height, LINEN).at(x, 0.0, z);
    posts + board + roof + notice(-0.22, 1.12, 0.52) + notice(0.23, 1.28, 0.36)
}
