//! The village round the inn, its pond, the mill and the ring of stones on the knoll.
//! The way from the start to the inn's door, and to those who stand by it, is kept clear.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec2};
use portalspace_base::Frame;
use portalspace_dat::Setup;

use super::{Site, inn, shop};
use crate::{
    art::*,
    kit::*,
    land::{KNOLL_LEVEL, MILL_LEVEL, plant},
    motion::Clip,
    props::{
        house::House,
        nature::{self, AUTUMN, BLOSSOM, SUMMER},
        yard::{self, shadow},
    },
};

/// The middle of the paved square, and its half width and depth.
const SQUARE: (Vec2, Vec2) = (vec2(84.0, 66.5), vec2(10.6, 9.0));

pub(super) fn build(site: &mut Site) {
    site.put(&inn::trimmings(), &[[inn::ORIGIN[0], inn::ORIGIN[1], 0.0]]);
    square(site);
    houses(site);
    farm(site);
    greenery(site);
    pond(site);
    mill(site);
    stone_ring(site);
}

fn square(site: &mut Site) {
    let (middle, half) = SQUARE;
    // A rounded square that stops at the inn's wall.
    let outline = |grow: f32, z| -> Vec<Vec3> {
        let point = |i: u8| {
            let way = Vec2::from_angle(TAU * f32::from(i) / 24.0);
            let at = middle + way.signum() * way.abs().powf(0.55) * (half + grow);
            at.with_y(at.y.min(inn::ORIGIN[1] + grow)).extend(z)
        };
        (0..24).map(point).collect()
    };
    let lane = polygon(
        [[81.4, 49.6, 0.015], [86.6, 49.6, 0.015], [85.8, 59.0, 0.015], [82.2, 59.0, 0.015]],
        COBBLES,
    );
    let paving = facets([outline(-0.3, 0.025)], COBBLES) + lane;
    site.lay(
        paving
            + tube(&[outline(0.0, 0.0), outline(-0.05, 0.06), outline(-0.3, 0.025)], ROCK)
                .graded(-0.1, 0.1),
    );

    site.put(&yard::well(), &[[77.5, 61.5, 20.0]]);
    site.put(&yard::stall(), &[[91.6, 70.0, 40.0]]);
    site.put(
        &yard::lamp_post(),
        &[
            [75.0, 72.0, 0.0],
            [93.4, 65.5, 0.0],
            [80.8, 56.6, 0.0],
            [92.4, 53.0, 0.0],
            [99.5, 92.0, 0.0],
            [122.0, 51.5, 0.0],
        ],
    );
    site.lay(
        yard::bunting([75.0, 72.0, 2.7], [77.0, 73.0, 5.4])
            + yard::bunting([75.0, 72.0, 2.7], [68.0, 75.5, 3.2])
            + yard::bunting([91.0, 73.0, 5.4], [102.5, 76.5, 5.0]),
    );
    site.put(&yard::signpost(&[90.0, 10.0, 265.0]), &[[99.3, 51.6, 0.0]]);
    site.put(&yard::bench(), &[[89.5, 58.8, 160.0], [72.8, 64.0, 270.0]]);
    site.put(&yard::cart(), &[[102.0, 69.0, 200.0]]);
}

fn houses(site: &mut Site) {
    let cottage = House {
        width: 8.0,
        depth: 6.0,
        storeys: &[(3.1, "wd/w", "/w\\")],
        roof_height: 3.3,
        plaster: PLASTER,
        roof: THATCH,
        trim: BLUE,
    };
    let townhouse = House {
        width: 7.5,
        depth: 6.5,
        storeys: &[(2.9, "wdw", "/w\\"), (2.4, "w/\\w", "xwx")],
        roof_height: 3.2,
        plaster: ROSE_PLASTER,
        roof: BLUE_TILES,
        trim: RED,
    };
    site.put(&cottage.model(), &[[66.0, 79.0, -25.0], [84.0, 39.0, 180.0], [108.0, 37.0, 160.0]]);
    site.put(&townhouse.model(), &[[106.0, 80.0, 35.0], [62.5, 62.0, -85.0], [69.0, 38.0, 190.0]]);
    site.put(&shop::trimmings(), &[shop::SPOT]);
    site.put(&yard::woodpile(), &[[89.6, 39.0, 90.0], [60.5, 79.5, 65.0]]);
}

fn farm(site: &mut Site) {
    site.lay(yard::fence(&[[62.0, 42.0], [62.0, 28.0], [50.0, 28.0], [50.0, 42.0], [58.0, 42.0]]));
    site.lay(yard::fence(&[[100.0, 44.0], [118.0, 44.0]]));
    site.lay(yard::fence(&[[103.0, 52.0], [118.0, 52.0], [118.0, 70.0]]));
    site.lay(yard::fence(&[[70.8, 79.5], [73.0, 81.0], [76.8, 81.0]]));
    site.lay(yard::fence(&[[92.5, 86.0], [92.5, 95.0], [78.0, 95.0]]));
    site.put(&yard::vegetable_patch(5, 8), &[[52.0, 31.5, 0.0], [80.0, 92.5, 90.0]]);
    site.put(&yard::haystack(), &[[59.5, 31.5, 0.0], [114.5, 55.5, 0.0], [115.0, 66.0, 50.0]]);
}

fn greenery(site: &mut Site) {
    let trees: [(_, f32, &[[f32; 3]]); 5] = [
        (
            nature::oak(SUMMER),
            8.0,
            &[
                [73.0, 89.0, 0.0],
                [101.5, 91.0, 100.0],
                [114.0, 74.0, 200.0],
                [56.0, 54.0, 40.0],
                [77.0, 31.0, 300.0],
                [115.0, 29.0, 0.0],
                [66.0, 113.0, 0.0],
            ],
        ),
        (nature::oak(BLOSSOM), 7.5, &[[68.0, 70.0, 150.0], [91.0, 32.0, 20.0], [42.0, 74.0, 0.0]]),
        (nature::oak(AUTUMN), 8.0, &[[113.0, 88.0, 60.0], [54.0, 72.0, 250.0], [22.0, 116.0, 0.0]]),
        (
            nature::birch(),
            4.5,
            &[
                [92.6, 79.5, 0.0],
                [63.5, 89.0, 90.0],
                [65.0, 103.0, 200.0],
                [102.0, 30.0, 0.0],
                [66.0, 53.0, 30.0],
                [74.5, 54.5, 0.0],
                [8.0, 64.0, 0.0],
                [40.0, 113.0, 0.0],
                [46.0, 115.0, 120.0],
            ],
        ),
        (
            nature::bush(),
            3.0,
            &[
                [75.4, 76.0, 0.0],
                [92.2, 75.5, 90.0],
                [70.8, 77.5, 200.0],
                [101.0, 81.5, 0.0],
                [66.5, 58.0, 70.0],
                [78.5, 42.5, 0.0],
                [78.5, 56.0, 40.0],
                [72.6, 70.5, 0.0],
                [102.0, 53.8, 10.0],
                [88.5, 43.5, 130.0],
                [58.0, 82.0, 0.0],
            ],
        ),
    ];
    for (growth, shade, spots) in trees {
        let tree = plant(site.store, &growth);
        site.repeat(tree, spots);
        site.put(&shadow(shade), spots);
    }

    // Flowers grow in drifts wherever nothing else does.
    let beds = [GRASS, POPPIES, DAISIES, CORNFLOWERS]
        .map(|paint| plant(site.store, &nature::flowers(paint)));
    let built: Vec<_> = site.objects.iter().map(|object| object.frame.origin.truncate()).collect();
    for i in 0..260 {
        let at = vec2(49.0 + 70.0 * chance(i, 0, 19), 25.0 + 70.0 * chance(i, 1, 19));
        let paved = ((at - SQUARE.0).abs() - SQUARE.1).max_element() < 1.0
            || (at - vec2(84.0, 79.0)).abs().max_element() < 8.5
            || (at - vec2(105.0, 60.0)).abs().max_element() < 5.8;
        let road = (at - vec2(96.0, 48.0)).abs().min_element() < 3.5
            || at.distance(vec2(84.0, 54.0)) < 4.5;
        let pond = at.x < 63.0 && at.y > 82.0;
        if !paved && !road && !pond && built.iter().all(|other| other.distance(at) > 1.5) {
            let bed = beds[(4.0 * noise(at / 192.0, [24, 24], 20)) as usize];
            site.repeat(bed, &[[at.x, at.y, 137.0 * i as f32]]);
        }
    }
}

fn pond(site: &mut Site) {
    site.put(&yard::jetty(9.0), &[[62.0, 97.0, 265.0]]);
    site.put(&yard::rowing_boat(), &[[54.5, 98.8, 250.0]]);
    let shore = [
        [59.0, 91.0],
        [57.0, 88.0],
        [59.0, 102.0],
        [55.0, 106.0],
        [50.0, 84.5],
        [44.0, 84.0],
        [37.0, 80.0],
        [36.0, 72.0],
        [33.0, 64.0],
        [22.0, 60.5],
        [13.0, 70.0],
        [12.0, 88.0],
        [16.0, 104.0],
        [32.0, 107.5],
        [45.0, 107.5],
    ];
    let reeds = shore.map(|[x, y]| [[x, y, 10.0 * x], [x + 1.1, y - 0.8, 10.0 * y]]).concat();
    site.put(&nature::reeds(), &reeds);
    site.put(
        &nature::lily_pads(),
        &[
            [54.0, 91.0, 0.0],
            [51.0, 88.5, 120.0],
            [52.0, 103.0, 200.0],
            [32.0, 76.0, 40.0],
            [40.0, 90.0, 0.0],
        ],
    );
    let boulder = plant(site.store, &nature::boulder());
    site.repeat(
        boulder,
        &[[54.0, 85.0, 0.0], [39.5, 82.5, 120.0], [28.0, 60.0, 40.0], [51.0, 108.0, 200.0]],
    );
}

fn mill(site: &mut Site) {
    const SPOT: [f32; 3] = [42.0, 174.0, -20.0];
    site.level = MILL_LEVEL;
    site.put(&yard::windmill_tower().scaled(1.4), &[SPOT]);
    // The sails are a thing apart, because what collides may not move.
    let sails = yard::windmill_sails().scaled(1.4);
    let turning = Clip::looping(120, |share| {
        vec![Frame { origin: yard::AXLE * 1.4, rotation: Quat::from_rotation_y(TAU / 4.0 * share) }]
    });
    let setup = Setup {
        default_animation: site.store.animation(&turning),
        ..site.store.setup(&[(&sails, turning.frames[0][0])])
    };
    let sails = site.store.add(&setup);
    site.repeat(sails, &[SPOT]);
    site.put(&yard::haystack(), &[[32.0, 172.0, 0.0]]);
}

/// The portal stands in the arch, and the ring is open towards the lane.
fn stone_ring(site: &mut Site) {
    let stone = |height: f32| {
        lathe(5, &[(0.75, -0.3), (0.68, 0.6 * height), (0.42, height)], ROCK)
            .stretched(1.0, 0.7, 1.0)
            .solid()
    };
    let rune = polygon(
        [[0.0, 0.0, -0.3], [0.14, 0.0, 0.0], [0.0, 0.0, 0.3], [-0.14, 0.0, 0.0]],
        Paint::Glow(0xC79AFF),
    );
    let arch = (stone(3.9).facing(180.0) + rune.at(0.0, -0.42, 1.9)).at(2.3, 0.0, 0.0).paired()
        + prism(&[(-3.2, 3.75), (3.2, 3.75), (2.9, 4.6), (-2.8, 4.7)], -0.55, 0.55, ROCK);
    let ring = (0..7).map(|i| {
        stone(2.0 + chance(i, 0, 21))
            .leaned(8.0 * chance(i, 1, 21) - 4.0)
            .at(0.0, 6.5, 0.0)
            .facing(42.0 * (i - 3) as f32)
    });
    site.level = KNOLL_LEVEL;
    site.put(
        &(arch + ring.sum() + disc(12, 4.6, FLAGSTONES).at(0.0, 0.0, 0.03)),
        &[[129.0, 129.0, 45.0]],
    );
}
