//! The barrow under the knoll. From the landing a passage leads north to a pillared hall, with a
//! crypt to its west and, down a flight of stairs to its north, a cave of crystals.

use glam::{Vec3, vec3};
use portalspace_base::Landblock;
use portalspace_dat::{LandblockInfo, Terrain};

use crate::{
    art::*,
    kit::*,
    props::{
        furniture::{barrel, candle, chandelier, fire, packing_case, stairs},
        nature::crystals,
    },
    store::{Chamber, Store},
};

pub(crate) const BARROW: Landblock = Landblock(0x01D0);
/// How far the cave lies below the other rooms.
const DESCENT: f32 = 4.0;

pub(super) fn write(store: &mut Store) {
    // Each room is furnished round the middle of its floor. Like the game's own dungeons, this one
    // lies south of its landblock's corner.
    let room = |[x, y, z]: [f32; 3], size: [f32; 3], contents: Model| {
        let (middle, size) = (vec3(x, y, z), Vec3::from(size));
        let min = middle - size.with_z(0.0) / 2.0;
        Chamber {
            min,
            max: min + size,
            floor: FLAGSTONES,
            walls: VAULT,
            ceiling: VAULT,
            contents: contents.moved(middle),
        }
    };
    let chambers = [
        room([30.0, -80.0, 0.0], [10.0, 10.0, 5.0], landing()),
        room([30.0, -70.0, 0.0], [3.0, 10.0, 3.5], passage(10.0)),
        room([30.0, -56.0, 0.0], [14.0, 18.0, 7.0], hall()),
        room([20.0, -56.0, 0.0], [6.0, 3.0, 3.5], passage(6.0).facing(90.0)),
        room([12.0, -56.0, 0.0], [10.0, 10.0, 4.5], crypt()),
        room([30.0, -42.5, -DESCENT], [3.0, 9.0, DESCENT + 3.5], stairwell()),
        Chamber {
            floor: CAVE,
            walls: CAVE,
            ceiling: CAVE,
            ..room([30.0, -28.0, -DESCENT], [18.0, 18.0, 7.0], cave())
        },
        room([30.0, -37.5, -DESCENT], [3.0, 1.0, 3.5], Model::default()),
    ];
    store.dungeon(BARROW, &chambers);
    store.cell.add(BARROW, &Terrain { has_info: true, ..Terrain::default() });
    store.cell.add(
        BARROW,
        &LandblockInfo { room_count: chambers.len() as u32, ..LandblockInfo::default() },
    );
}

/// For a wall at y = 0.
fn torch() -> Model {
    let cup =
        lathe(5, &[(0.04, 0.0), (0.15, 0.2)], IRON) + sleeve(4, &[(0.1, 0.2), (0.0, 0.45)], FLAME);
    let burning = cup.giving(Fume::Fire, Vec3::Z * 0.25).shining([0.0, -0.3, 0.4], 0xFFC490, 7.5);
    (beam([0.0, 0.0, -0.5], [0.0, -0.35, 0.02], 0.06, IRON) + burning.at(0.0, -0.35, 0.0))
        .at(0.0, 0.0, 2.2)
}

fn brazier() -> Model {
    lathe(6, &[(0.45, 0.0), (0.16, 0.2), (0.16, 0.7), (0.6, 1.05)], IRON)
        + slab(0.9, 0.9, 1.1, IRON).unseen()
        + fire().scaled(0.8).at(0.0, 0.0, 1.03)
}

fn pillar(height: f32) -> Model {
    let shaft =
        sleeve(8, &[(0.7, 0.4), (0.52, 0.7), (0.48, height - 0.9), (0.8, height - 0.35)], ROCK);
    shaft
        + slab(1.4, 1.4, 0.4, SLATE)
        + slab(1.6, 1.6, 0.35, SLATE).at(0.0, 0.0, height - 0.35)
        + slab(1.3, 1.3, height, ROCK).unseen()
}

/// Dresses the mouth of a passage, or stands across it, at y = 0.
fn arch() -> Model {
    let haunch = prism(&[(1.52, 2.5), (1.52, 3.52), (0.6, 3.52)], -0.2, 0.2, ROCK);
    (block([1.38, -0.25, 0.0], [1.95, 0.25, 3.4], ROCK) + haunch).paired()
        + block([-2.1, -0.3, 3.4], [2.1, 0.3, 3.9], SLATE)
}

fn banner() -> Model {
    panel(1.4, 2.8, BANNER).at(0.0, -0.06, -1.4)
        + beam([-0.85, -0.06, 0.0], [0.85, -0.06, 0.0], 0.07, GOLD)
}

fn rubble(seed: u32) -> Model {
    lump(4, 0.5, seed, ROCK).at(0.0, 0.0, 0.15)
        + lump(4, 0.28, seed + 1, ROCK).at(0.7, 0.2, 0.08)
        + lump(3, 0.18, seed + 2, ROCK).at(0.2, -0.65, 0.05)
}

fn landing() -> Model {
    let north = arch() + torch().at(3.2, 0.0, 0.0).paired();
    north.at(0.0, 5.0, 0.0)
        + pillar(5.0).at(4.4, 4.4, 0.0).ringed(4)
        + banner().at(0.0, 5.0, 4.2).facing(90.0).paired()
        + lathe(10, &[(1.7, 0.0), (1.6, 0.06)], SLATE).at(-3.2, 0.0, 0.0)
        + torch().at(0.0, 5.0, 0.0).facing(180.0)
        + rubble(30).at(-2.6, -4.2, 0.0)
        + barrel().at(4.3, -2.2, 0.0)
        + packing_case().facing(12.0).at(4.3, -1.2, 0.0)
}

fn passage(length: f32) -> Model {
    arch()
        + torch().facing(90.0).at(1.5, length / 4.0, 0.0)
        + rubble(33).scaled(0.5).at(-1.1, -length / 4.0, 0.0)
}

fn hall() -> Model {
    let pillars = [-5.5, -2.4, 2.4, 5.5].map(|y| pillar(7.0).at(4.0, y, 0.0).paired());
    let end = arch() + banner().at(3.6, 0.0, 5.6).paired() + brazier().at(2.7, -1.3, 0.0).paired();
    let carpet = [-4.5, 0.0, 4.5].map(|y| mat(2.6, 4.4, RUG).at(0.0, y, 0.02));
    pillars.into_iter().chain(carpet).sum::<Model>()
        + end.at(0.0, 9.0, 0.0).ringed(2)
        + arch().facing(90.0).at(-7.0, 0.0, 0.0)
        + chandelier(2.2).scaled(1.3).shining(Vec3::Z * -3.2, LAMPLIGHT, 11.0).at(0.0, 0.0, 7.0)
        + statue().facing(90.0).at(6.0, 0.0, 0.0)
        + rubble(36).at(-5.8, 6.5, 0.0)
}

/// A hooded king who holds a light.
fn statue() -> Model {
    let robe = lathe(7, &[(0.75, 0.6), (0.5, 2.2), (0.68, 2.9), (0.25, 3.2)], ROCK);
    let head = ball(6, 0.3, ROCK).at(0.0, 0.0, 3.4)
        + sleeve(6, &[(0.26, 3.55), (0.34, 3.85)], GOLD).two_sided();
    let arm = rod([0.6, 0.0, 2.8], [0.62, -0.3, 2.2], [0.2, 0.17], ROCK)
        + rod([0.62, -0.25, 2.2], [0.15, -0.75, 2.3], [0.17, 0.1], ROCK);
    let orb = ball(6, 0.2, Paint::Glow(0xBFE8FF))
        .shining([0.0, -1.0, 0.3], 0x9CCBFF, 8.0)
        .at(0.0, -0.8, 2.5);
    slab(1.7, 1.7, 0.6, SLATE)
        + slab(1.7, 1.7, 3.5, SLATE).unseen()
        + robe
        + head
        + arm.paired()
        + orb
}

fn crypt() -> Model {
    let lid = prism(&[(-0.62, 0.8), (0.62, 0.8), (0.4, 1.05), (-0.4, 1.05)], -1.2, 1.2, ROCK);
    let tomb =
        (slab(1.1, 2.3, 0.8, SLATE) + lid).boxed() + candle().scaled(1.5).at(0.2, -0.9, 1.05);
    let row = [-2.5, 0.0, 2.5].map(|x| tomb.clone().at(x, 3.6, 0.0)).into_iter().sum::<Model>();
    let west = banner().at(0.0, 0.0, 4.2) + torch().at(2.0, 0.0, 0.0).paired();
    row.ringed(2).shining([1.5, 0.0, 2.0], LAMPLIGHT, 5.0)
        + west.facing(-90.0).at(-5.0, 0.0, 0.0)
        + arch().facing(90.0).at(5.0, 0.0, 0.0)
}

fn stairwell() -> Model {
    stairs(3.0, 8.0, DESCENT, ROCK, SLATE).facing(180.0).at(0.0, 3.5, 0.0)
        + arch().at(0.0, 4.5, 0.0)
        + torch().facing(-90.0).at(-1.5, 0.0, 1.8)
}

fn cave() -> Model {
    const STONE: Paint = Paint::Tint(0x9AA0B8);
    const AQUA: u32 = 0x58D0D8;
    const LILAC: u32 = 0xA884F0;
    // Great rocks round off the box, except at the way in.
    let rocks = (1..14).map(|i: i32| {
        let heading = 180.0 + 360.0 * i as f32 / 14.0;
        let distance =
            9.6 / heading.to_radians().sin().abs().max(heading.to_radians().cos().abs()).powf(0.55);
        let rock = lump(5, 2.3, 40 + i as u32, STONE).stretched(1.0, 0.8, 2.2).at(0.0, 0.0, 2.8);
        (rock + slab(3.4, 2.6, 6.0, STONE).unseen()).at(0.0, distance, 0.0).facing(heading)
    });
    let stalactites = (0..16).map(|i| {
        let hanging = sleeve(5, &[(0.0, -1.0 - 1.6 * chance(i, 0, 24)), (0.55, 0.0)], STONE);
        hanging.at(0.0, 2.0 + 5.0 * chance(i, 1, 24), 7.0).facing(137.0 * i as f32)
    });
    let clusters = [
        (-5.0, -3.5, AQUA, 1.2),
        (5.2, -2.0, LILAC, 1.0),
        (-4.4, 4.2, LILAC, 1.5),
        (4.6, 4.4, AQUA, 1.7),
    ]
    .map(|(x, y, colour, size)| {
        (crystals(colour) + slab(0.8, 0.8, 1.5, STONE).unseen())
            .scaled(size)
            .facing(40.0 * x)
            .at(x, y, 0.0)
    });
    rocks
        .chain(stalactites)
        .chain(clusters)
        .sum::<Model>()
        .giving(Fume::Motes(AQUA), [-5.0, -3.5, 0.5])
        .shining([0.0, -2.0, 3.5], 0x8CA8E0, 11.0)
        + arch().at(0.0, -9.0, 0.0)
}
