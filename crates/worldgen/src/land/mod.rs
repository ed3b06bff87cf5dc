//! The valley: its ground, what grows on it, and the region record that ties them to the sky.

mod sky;
mod valley;

use glam::{IVec2, Vec2, ivec2, vec3};
use portalspace_base::{Frame, Landblock, RecordId};
use portalspace_dat::{
    Colour, Cylinder, GroundArt, GroundMask, GroundTexture, Region, Scenery, SceneryItem,
    ScenerySet, Setup, Terrain, TerrainKind, TerrainPoint,
};

use self::valley::Cover;
pub(crate) use self::valley::{CAMP_LEVEL, KNOLL_LEVEL, MILL_LEVEL, VILLAGE_LEVEL};
use crate::{
    art::{
        CORNFLOWERS, DAISIES, POPPIES,
        ground::{self, Ground},
    },
    kit::argb,
    props::nature::{self, Growth},
    sounds::{self, Country},
    store::{Store, extent},
};

/// The landblock of the village. Places outdoors are given in its coordinates.
pub(crate) const HOME: Landblock = Landblock(0xA9B4);

/// The game has this many kinds of terrain, and this many choices of scenery for each.
const KINDS: u32 = 32;

pub(crate) fn write(store: &mut Store) {
    let kinds = (0..KINDS).map(|number| {
        let art = stand_in(number).art();
        let map_colour = Colour::argb(argb(stand_in(number).colour(Vec2::splat(0.5))));
        let scenery = (0..KINDS as i32).map(|slot| slot % Cover::ALL.len() as i32).collect();
        TerrainKind { name: art.name.to_owned(), map_colour, scenery }
    });
    let region = Region {
        name: "Amberdale".to_owned(),
        heights: std::array::from_fn(|index| valley::height_of(index as u8)),
        calendar: sky::calendar(),
        sky: Some(sky::sky(store)),
        ambiences: Some(sounds::ambiences()),
        scenery_sets: Some(scenery_sets(store)),
        terrain_kinds: kinds.collect(),
        ground: ground_art(store),
        ..Region::default()
    };
    store.portal.add((), &region);

    let span = -valley::REACH..=valley::REACH;
    for (east, north) in span.clone().flat_map(|east| span.clone().map(move |north| (east, north)))
    {
        let landblock = HOME.neighbour(east, north).expect("the valley is far from the map's edge");
        let points = points_of(ivec2(east, north)).map(valley::point);
        let terrain = Terrain {
            has_info: landblock == HOME,
            points: points
                .map(|point| TerrainPoint::new(point.ground as u8, point.cover as u8, point.road)),
            heights: points.map(|point| point.height),
        };
        store.cell.add(landblock, &terrain);
    }
}

/// The terrain points of the landblock in a column and row, in the order of its record.
pub(crate) fn points_of(landblock: IVec2) -> [IVec2; 81] {
    std::array::from_fn(|i| 8 * landblock + ivec2(i as i32 / 9, i as i32 % 9))
}

/// Ours for one of the game's kinds of terrain, most of which the valley lacks.
fn stand_in(number: u32) -> Ground {
    Ground::ALL.into_iter().find(|&ground| ground as u32 == number).unwrap_or(Ground::Meadow)
}

fn ground_art(store: &mut Store) -> GroundArt {
    const SIZE: u32 = 128;
    const NORTH_WEST: u32 = 8;
    const WEST: u32 = 9;
    const DIAGONAL: u32 = 10;
    let textures = (0..=GroundArt::ROAD).map(|number| {
        let texture = store.art(&stand_in(number).art());
        let unchanged = [100; 2];
        let look = GroundTexture {
            texture,
            tiling: ground::TILING,
            brightness: unchanged,
            saturation: unchanged,
            hue: unchanged,
            ..GroundTexture::default()
        };
        (number, look)
    });
    let textures = textures.collect();
    let mut mask = |corners, cover: &dyn Fn(Vec2) -> f32| GroundMask {
        corners,
        texture: store.mask(SIZE, cover),
    };
    GroundArt {
        base_size: 512,
        corner_masks: (0..4)
            .map(|variant| mask(NORTH_WEST, &|at| ground::corner_mask(at, variant)))
            .collect(),
        side_masks: vec![mask(WEST, &ground::side_mask)],
        road_masks: [(WEST, 0.0), (DIAGONAL, 1.0), (NORTH_WEST, -1.0)]
            .map(|(corners, lean)| mask(corners, &|at| ground::road_mask(at, lean)))
            .to_vec(),
        textures,
    }
}

fn scenery_sets(store: &mut Store) -> Vec<ScenerySet> {
    let [oak, maple, birch, pine, bush, boulder, poppies, daisies, cornflowers] = [
        nature::oak(nature::SUMMER),
        nature::oak(nature::AUTUMN),
        nature::birch(),
        nature::pine(),
        nature::bush(),
        nature::boulder(),
        nature::flowers(POPPIES),
        nature::flowers(DAISIES),
        nature::flowers(CORNFLOWERS),
    ]
    .map(|growth| plant(store, &growth));
    let set = |cover| {
        // What may grow round each point of the terrain, and the chance that it does.
        let mix: &[(RecordId, f32)] = match cover {
            Cover::Bare | Cover::Pond => &[],
            Cover::Meadow => &[
                (oak, 0.2),
                (poppies, 0.8),
                (bush, 0.5),
                (birch, 0.2),
                (daisies, 0.8),
                (boulder, 0.15),
                (cornflowers, 0.6),
            ],
            Cover::Wood => {
                &[(oak, 0.8), (birch, 0.55), (bush, 0.6), (oak, 0.6), (maple, 0.35), (pine, 0.3)]
            }
            Cover::Pines => &[(pine, 0.8), (pine, 0.7), (boulder, 0.15), (pine, 0.5)],
            Cover::Scree => &[(boulder, 0.3), (pine, 0.25)],
        };
        let scenery = scattered(mix.iter().copied());
        let choices = if mix.is_empty() { Vec::new() } else { vec![store.add(&scenery)] };
        let country = match cover {
            Cover::Bare | Cover::Meadow => Country::Fields,
            Cover::Wood | Cover::Pines => Country::Woods,
            Cover::Scree => Country::Heights,
            Cover::Pond => Country::Water,
        };
        ScenerySet { ambience: country as i32, choices }
    };
    Cover::ALL.map(set).to_vec()
}

/// The setup of something that grows.
pub(crate) fn plant(store: &mut Store, growth: &Growth) -> RecordId {
    let mesh = match &growth.far {
        Some(far) => store.mesh_by_distance(&[(&growth.near, 130.0), (far, 700.0)]),
        None => store.mesh_by_distance(&[(&growth.near, 100.0)]),
    };
    let trunk = growth.trunk.map(|(radius, height)| Cylinder {
        base: vec3(0.0, 0.0, -1.0),
        radius,
        height: height + 1.0,
    });
    let pose = portalspace_dat::Pose { parts: vec![Frame::IDENTITY], hooks: Vec::new() };
    store.add(&Setup {
        parts: vec![mesh],
        placements: [(Setup::DEFAULT_PLACEMENT, pose)].into(),
        cylinders: trunk.into_iter().collect(),
        ..extent(&growth.near)
    })
}

/// Plants and stones round a point of the terrain, from each one's model and frequency.
pub(crate) fn scattered(mix: impl Iterator<Item = (RecordId, f32)>) -> Scenery {
    let items = mix.zip(0u8..).map(|((model, frequency), i)| {
        // Each has its own patch on a ring round the point, so that trees keep apart.
        let patch = Vec2::from_angle(2.4 * f32::from(i)) * 8.0 - 3.5;
        SceneryItem {
            model,
            frame: Frame::at(vec3(patch.x, patch.y, 0.0)),
            frequency,
            scatter: [7.0; 2],
            min_scale: 0.85,
            max_scale: 1.5,
            max_turn: 360.0,
            min_flatness: 0.78,
            max_flatness: 1.0,
            ..SceneryItem::default()
        }
    });
    Scenery { items: items.collect() }
}
