//! Trees, rocks and small plants.

use glam::{Vec2, Vec3};

use crate::{
    art::*,
    kit::{Paint::Tint, *},
};

/// Something that grows or lies about, with a cheaper model for the distance.
pub(crate) struct Growth {
    pub near: Model,
    /// With none, it is too small to draw from afar.
    pub far: Option<Model>,
    /// The radius and height of what blocks the way.
    pub trunk: Option<(f32, f32)>,
}

pub(crate) const SUMMER: u32 = 0x62963C;
pub(crate) const SPRING: u32 = 0x86B045;
pub(crate) const AUTUMN: u32 = 0xD08A35;
pub(crate) const BLOSSOM: u32 = 0xEBB0B4;

/// Trunks start below the ground, so that they meet it on a slope.
const ROOT_DEPTH: f32 = -1.0;

pub(crate) fn oak(leaves: u32) -> Growth {
    let leaves = Tint(leaves);
    let trunk = sleeve(5, &[(0.62, ROOT_DEPTH), (0.32, 0.7), (0.26, 3.6)], BARK);
    let crown = lump(7, 2.5, 1, leaves).at(0.0, 0.0, 5.3)
        + lump(5, 1.8, 2, leaves).at(1.8, 0.5, 4.0)
        + lump(5, 1.7, 3, leaves).at(-1.4, 1.2, 4.2)
        + lump(5, 1.6, 4, leaves).at(-0.7, -1.7, 3.9);
    let far = sleeve(3, &[(0.6, ROOT_DEPTH), (0.3, 3.4)], BARK)
        + lump(4, 3.2, 1, leaves).stretched(1.1, 1.1, 0.85).at(0.0, 0.0, 4.9).sunlit(0.3);
    Growth {
        near: trunk + crown.graded(2.4, 7.0).sunlit(0.3),
        far: Some(far),
        trunk: Some((0.38, 4.0)),
    }
}

pub(crate) fn pine() -> Growth {
    let tier = |(radius, z, height): (f32, f32, f32)| {
        lathe(7, &[(radius, z), (0.0, z + height)], NEEDLES).facing(z * 40.0)
    };
    let crown: Model =
        [(2.6, 1.9, 4.0), (2.05, 4.0, 3.6), (1.4, 6.1, 3.4)].map(tier).into_iter().sum();
    let near = sleeve(4, &[(0.45, ROOT_DEPTH), (0.28, 2.0)], BARK) + crown.sunlit(0.25);
    let far = sleeve(5, &[(2.7, 0.6), (0.0, 9.5)], NEEDLES).sunlit(0.25);
    Growth { near, far: Some(far), trunk: Some((0.35, 4.0)) }
}

pub(crate) fn birch() -> Growth {
    let leaves = Tint(SPRING);
    let tall = |sides, radius, seed| lump(sides, radius, seed, leaves).stretched(1.0, 1.0, 1.6);
    let crown = tall(6, 1.6, 5).at(0.1, 0.0, 5.4) + tall(5, 1.1, 6).at(-0.8, 0.4, 3.9);
    let near =
        rod([0.0, 0.0, ROOT_DEPTH], [0.1, 0.0, 3.6], [0.24, 0.13], LINEN) + crown.sunlit(0.3);
    let far = sleeve(3, &[(0.25, ROOT_DEPTH), (0.15, 3.2)], LINEN)
        + tall(4, 1.8, 5).at(0.0, 0.0, 5.1).sunlit(0.3);
    Growth { near, far: Some(far), trunk: Some((0.22, 4.0)) }
}

pub(crate) fn bush() -> Growth {
    let near = lump(6, 0.85, 7, LEAF).at(0.0, 0.0, 0.4) + lump(4, 0.6, 8, LEAF).at(0.7, 0.2, 0.25);
    Growth { near: near.sunlit(0.3), far: None, trunk: None }
}

pub(crate) fn boulder() -> Growth {
    let rock = |sides| lump(sides, 1.2, 9, ROCK).stretched(1.15, 0.95, 0.85).at(0.0, 0.0, 0.35);
    let near = rock(5) + lump(4, 0.5, 10, ROCK).at(1.3, -0.5, 0.05);
    Growth { near, far: Some(rock(3)), trunk: Some((1.0, 1.2)) }
}

/// A few tufts together.
pub(crate) fn flowers(paint: Paint) -> Growth {
    let near = (0..4).map(|i| {
        let at = Vec2::from_angle(2.4 * i as f32) * 0.55 * (i as f32).sqrt();
        tuft(if i % 2 == 0 { paint } else { GRASS }).facing(50.0 * i as f32).moved(at.extend(-0.04))
    });
    Growth { near: near.sum(), far: None, trunk: None }
}

/// Two crossed cards of grass or flowers.
pub(crate) fn tuft(paint: Paint) -> Model {
    // Four one-sided cards: the back of a two-sided one would be lit from below.
    panel(0.7, 0.55, paint).at(0.0, 0.0, 0.26).ringed(4).sunlit(1.0)
}

pub(crate) fn reeds() -> Model {
    let reed = |i: i32| {
        let foot = (Vec2::from_angle(2.4 * i as f32) * 0.22 * (i as f32).sqrt()).extend(-0.4);
        let height = 1.5 + 0.6 * chance(i, 0, 11);
        let head = sleeve(3, &[(0.0, height - 0.4), (0.05, height - 0.3), (0.0, height)], BARK);
        let stalk = sleeve(3, &[(0.04, 0.0), (0.0, height)], Tint(SPRING));
        (if i % 2 == 0 { stalk + head } else { stalk })
            .leaned(9.0)
            .facing(140.0 * i as f32)
            .moved(foot)
    };
    (0..8).map(reed).sum()
}

pub(crate) fn lily_pads() -> Model {
    let pad = |x, y, radius| disc(6, radius, Tint(SPRING)).at(x, y, 0.04);
    let flower = sleeve(5, &[(0.03, 0.04), (0.16, 0.16)], Tint(BLOSSOM)).two_sided();
    pad(0.0, 0.0, 0.45) + pad(0.9, 0.4, 0.32) + pad(-0.3, 1.0, 0.38) + pad(0.5, -0.8, 0.26) + flower
}

/// Shining crystals that light their surroundings.
pub(crate) fn crystals(colour: u32) -> Model {
    let shard = |height: f32| {
        let outline = [(0.13 * height, -0.2), (0.18 * height, 0.72 * height), (0.0, height)];
        sleeve(5, &outline, Paint::Gem(colour))
    };
    let skirt =
        (0..4).map(|i| shard(0.6 + 0.6 * chance(i, 0, 12)).leaned(32.0).facing(95.0 * i as f32));
    (shard(1.8).leaned(6.0) + skirt.sum()).shining(Vec3::Z * 1.6, colour, 7.5)
}
