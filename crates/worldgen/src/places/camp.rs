//! The monsters' camp: a clearing for fighting in, with a stockade and tents round its far side.

use glam::{Vec2, Vec3};

use super::Site;
use crate::{
    art::*,
    kit::{Paint::Tint, *},
    land::{CAMP_LEVEL, plant},
    props::{
        furniture::{barrel, fire, packing_case, sack},
        nature,
        yard::shadow,
    },
};

const MIDDLE: Vec2 = Vec2::new(168.0, 72.0);
const HIDE: Paint = Tint(0xA9784E);

pub(super) fn build(site: &mut Site) {
    // A place by its compass heading and distance from the middle, with its front to the middle.
    let spot = |heading: f32, distance: f32| {
        let at = MIDDLE + Vec2::from_angle((90.0 - heading).to_radians()) * distance;
        [at.x, at.y, heading]
    };
    site.level = CAMP_LEVEL;
    site.put(&mat(24.0, 24.0, BARE_EARTH).at(0.0, 0.0, 0.02), &[spot(0.0, 0.0)]);
    site.put(
        &stockade(),
        &[-75.0, -52.0, -29.0, -6.0, 17.0, 40.0, 63.0, 86.0, 109.0, 132.0, 155.0]
            .map(|heading| spot(heading, 14.5)),
    );
    site.put(&tent(), &[spot(-15.0, 11.0), spot(45.0, 11.5), spot(105.0, 11.0)]);
    site.put(&campfire(), &[spot(5.0, 7.0)]);
    site.put(&totem(), &[spot(205.0, 14.0), spot(245.0, 14.0)]);
    site.put(&plunder(), &[spot(75.0, 12.0), spot(-48.0, 12.0)]);
    site.put(
        &toadstools(),
        &[spot(15.0, 12.0), spot(135.0, 12.0), spot(-85.0, 13.0), spot(180.0, 15.0)],
    );
    let pine = plant(site.store, &nature::pine());
    site.repeat(
        pine,
        &[-60.0, -35.0, -5.0, 20.0, 38.0, 60.0, 88.0, 115.0, 140.0]
            .map(|heading: f32| spot(heading, 19.5 + 2.0 * heading.sin())),
    );
    let boulder = plant(site.store, &nature::boulder());
    site.repeat(boulder, &[spot(170.0, 14.5), spot(-92.0, 15.5)]);
}

fn stockade() -> Model {
    let stake = |i: i32| {
        let height = 1.9 + 0.9 * chance(i, 0, 22);
        sleeve(5, &[(0.24, -0.2), (0.22, height), (0.0, height + 0.5)], BARK)
            .tipped(10.0 * chance(i, 1, 22))
            .at(0.55 * i as f32, 0.0, 0.0)
    };
    (-4..=4).map(stake).sum::<Model>()
        + beam([-2.5, -0.22, 1.1], [2.5, -0.22, 1.3], 0.14, OAK)
        + slab(5.0, 0.5, 2.6, BARK).unseen()
}

fn tent() -> Model {
    let cone = [(2.3, -0.1), (0.25, 3.2)];
    let poles = rod([0.0, 0.4, 2.9], [0.0, -0.35, 4.1], [0.06, 0.04], TIMBER).ringed(4);
    let flap = polygon([[-0.65, -2.1, 0.0], [0.65, -2.1, 0.0], [0.0, -0.96, 2.0]], SOOT);
    let stripe = sleeve(8, &[(1.06, 1.95), (0.88, 2.25)], RED);
    sleeve(8, &cone, HIDE)
        + poles
        + flap
        + stripe
        + lathe(6, &[(2.0, -0.1), (1.6, 3.0)], HIDE).unseen()
        + shadow(6.5)
}

fn campfire() -> Model {
    let stones = lump(4, 0.27, 23, ROCK).at(0.0, 0.95, 0.08).ringed(9);
    let spit = beam([1.2, 0.0, 0.0], [1.15, 0.0, 1.6], 0.09, TIMBER).paired()
        + rod([-1.4, 0.0, 1.5], [1.4, 0.0, 1.5], [0.04; 2], TIMBER);
    let blaze = fire()
        .scaled(1.4)
        .shining(Vec3::Z * 2.4, 0xFF9C50, 15.0)
        .giving(Fume::Smoke, Vec3::Z * 1.8);
    stones + spit + blaze + lathe(6, &[(1.1, -0.1), (1.1, 1.2)], ROCK).unseen()
}

/// A horned skull on a pole, with a torch above it.
fn totem() -> Model {
    let features = ball(4, 0.075, SOOT).at(0.11, -0.23, 2.35)
        + rod([0.2, 0.0, 2.45], [0.55, 0.0, 2.55], [0.08, 0.06], LINEN)
        + rod([0.54, 0.0, 2.53], [0.66, 0.0, 2.95], [0.065, 0.0], LINEN);
    let skull = lathe(6, &[(0.1, 1.9), (0.29, 2.3), (0.24, 2.55)], LINEN).at(0.0, -0.03, 0.0)
        + features.paired();
    let bowl = lathe(5, &[(0.08, 3.05), (0.26, 3.3)], IRON)
        .giving(Fume::Fire, Vec3::Z * 3.35)
        .shining(Vec3::Z * 3.6, 0xFF9C50, 8.0);
    lathe(5, &[(0.16, -0.2), (0.09, 3.1)], BARK).solid() + skull + bowl + shadow(1.4)
}

fn plunder() -> Model {
    packing_case().facing(15.0)
        + barrel().at(1.1, 0.1, 0.0)
        + sack().at(-0.8, -0.3, 0.0)
        + sack().leaned(70.0).at(0.2, -1.0, 0.22)
}

fn toadstools() -> Model {
    let one = sleeve(5, &[(0.14, 0.0), (0.09, 0.7)], LINEN)
        + lathe(7, &[(0.5, 0.65), (0.36, 0.88), (0.0, 1.0)], Tint(0xB060A8));
    one.clone().scaled(1.5).leaned(6.0)
        + one.clone().leaned(-18.0).at(-0.6, -0.3, 0.0)
        + one.scaled(0.6).leaned(20.0).at(0.6, -0.5, 0.0)
}
