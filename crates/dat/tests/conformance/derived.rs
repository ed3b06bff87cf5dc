//! What is worked out from records: pixels, ground, scenery and spell formulas.

use glam::{Quat, Vec2, Vec3};
use portalspace_base::{CellId, Landblock};
use portalspace_dat::{land::*, *};
use serde_json::Value;

use crate::{ace::*, container, expected, fields, hex_id, id, items, pack, parse_id, tell};

/// Pillow's pixels where it has them, since ACE gets A4R4G4B4 wrong and did not decode the JPEG.
#[test]
fn pixels_match() {
    let library = Library::new(pack());
    let (ace, pillow) = (expected("pixels_ace"), expected("pixels_pillow"));
    let only_ace = fields(&ace).iter().filter(|(hex, _)| pillow.get(hex).is_none());
    let mut compared = 0;
    for (hex, theirs) in fields(&pillow).iter().chain(only_ace) {
        let file = container(library.files().unwrap(), theirs["file"].as_str().unwrap_or("portal"));
        let id = parse_id(hex);
        let texture = Texture::decode(id, &file.read(id).unwrap().unwrap()).unwrap();
        let palette = texture.palette.map(|id| library.get::<Palette>(id).unwrap());
        let image = texture.to_rgba(palette.as_deref(), false).unwrap();
        assert!(theirs["width"] == image.width && theirs["height"] == image.height, "{id}");
        let mut rgba = hex::decode(theirs["rgba"].as_str().unwrap()).unwrap();
        let tolerance = match texture.format {
            PixelFormat::DXT1 | PixelFormat::DXT3 | PixelFormat::DXT5 => 1,
            PixelFormat::R5G6B5 => 7,
            PixelFormat::JPEG => 4,
            // ACE shows these as opaque grey; we put the value in alpha too.
            PixelFormat::A8 | PixelFormat::LAND_ALPHA => {
                rgba.chunks_mut(4).for_each(|pixel| pixel[3] = pixel[0]);
                0
            }
            _ => 0,
        };
        assert_eq!(image.rgba.len(), rgba.len());
        let worst = image.rgba.iter().zip(rgba).map(|(a, b)| a.abs_diff(b)).max().unwrap();
        assert!(worst <= tolerance, "{id}, {}: off by {worst}", theirs["format"]);
        compared += 1;
    }
    tell("textures", compared, 0);
}

#[test]
fn ground_matches() {
    let mut compared = 0;
    for_each_landblock("terrain", |library, block, theirs| {
        let ground = ground(library, block);
        let ours = object!(
            sw_to_ne_cut: grid(8, |x, y| u8::from(ground.splits_sw_to_ne(x, y)).ace()),
            cell_water: grid(8, |x, y| (ground.water(x, y) as u8).ace()),
            vertex_z: grid(9, |x, y| ground.vertex(x, y).z.ace()));
        for (name, ours) in fields(&ours) {
            compared += compare(ours, &theirs[name], &format!("{block} {name}"));
        }
        for sample in items(&theirs["samples"]) {
            let [x, y, z, normal @ ..] = floats::<6>(sample);
            let place = Vec2::new(x, y);
            assert!((ground.height_at(place) - z).abs() < 1e-3, "{block} {sample}");
            assert!(
                ground.plane_at(place).normal.abs_diff_eq(normal.into(), 1e-5),
                "{block} {sample}"
            );
            compared += 1;
        }
    });
    tell("terrain values", compared, 0);
}

#[test]
fn scenery_matches() {
    let mut compared = 0;
    for_each_landblock("scenery", |library, block, theirs| {
        let ours = scenery(library, block).unwrap();
        assert_eq!(ours.len(), items(theirs).len(), "{block}");
        for (ours, theirs) in ours.iter().zip(items(theirs)) {
            let [w, x, y, z] = floats(&theirs["rotation"]);
            let rotation = Quat::from_xyzw(x, y, z, w);
            let same = (ours.model, ours.cell.0) == (id(&theirs["model"]), id(&theirs["cell"]).0)
                && ours.frame.origin.abs_diff_eq(Vec3::from(floats(&theirs["position"])), 1e-3)
                && [rotation, -rotation].iter().any(|q| q.abs_diff_eq(ours.frame.rotation, 1e-4))
                && (f64::from(ours.scale) - theirs["scale"].as_f64().unwrap()).abs() < 1e-5;
            assert!(same, "we have {ours:?}, ACE has {theirs}");
            compared += 1;
        }
    });
    tell("pieces of scenery", compared, 0);
}

#[test]
fn ground_textures_match() {
    let mut compared = 0;
    for_each_landblock("texmerge", |library, block, theirs| {
        let (ground, region) = (ground(library, block), library.get::<Region>(()).unwrap());
        let ours = grid(8, |x, y| ground.blend(x, y, &region.ground).ace());
        compare(&ours, theirs, &block.to_string());
        compared += items(theirs).len();
    });
    tell("blended cells", compared, 0);
}

describe! { s;
    Blend { code: s.code, base: hex_id(s.base.texture), overlays: s.overlays, roads: s.roads }
    Layer { texture: hex_id(s.texture.texture), mask: hex_id(s.mask), rotation: s.quarter_turns }
}

#[test]
fn spell_formulas_match() {
    let library = Library::new(pack());
    let spells = library.get::<SpellTable>(()).unwrap();
    let components = library.get::<ComponentTable>(()).unwrap();
    let mut compared = 0;
    for (number, theirs) in fields(&expected("spell_formulas")) {
        let spell = spells.spells.get(&number.parse().unwrap()).unwrap();
        assert_eq!(theirs["words"], spell.words(&components));
        for (account, formula) in fields(&theirs["by_account"]) {
            compare(
                &spell.formula(account).ace(),
                formula,
                &format!("spell {number} of {account}"),
            );
            compared += 1;
        }
    }
    tell("spell formulas", compared, 0);
}

fn for_each_landblock(name: &str, mut test: impl FnMut(&Library, Landblock, &Value)) {
    let library = Library::new(pack());
    for (hex, theirs) in fields(&expected(name)) {
        test(&library, CellId(parse_id(hex).0).landblock(), theirs);
    }
}

fn ground(library: &Library, block: Landblock) -> Ground {
    Ground::new(block, &library.get::<Terrain>(block).unwrap(), &library.get::<Region>(()).unwrap())
}

fn grid(side: usize, value: impl Fn(usize, usize) -> Value) -> Value {
    each(0..side * side, |index| value(index / side, index % side))
}

fn floats<const N: usize>(value: &Value) -> [f32; N] {
    std::array::from_fn(|index| value[index].as_f64().unwrap() as f32)
}
