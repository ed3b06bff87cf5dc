//! Draws the reference pack on a real adapter and checks the pixels.

mod hooks;
mod keeping;
mod objects;
mod oddities;
mod places;
mod streaming;
mod studio;

use std::{
    env, fs,
    io::Cursor,
    path::Path,
    sync::{Arc, LazyLock},
};

use glam::Vec3;
use portalspace_base::{
    CellId, Frame, Guid, RecordId,
    scene::{Emphasis, Look, Object, Scene},
};
use portalspace_dat::{Container, ContainerWriter, Library, choose};
use portalspace_fixtures::{PACK_FILES, bundled};
use portalspace_render::{Gpu, Quality};
use studio::{Picture, Studio};

const SIZE: [u32; 2] = [256, 144];
/// The pack has no model, surface or table with these bits in its id.
const NEW: u32 = 0x00F0_F000;
/// The pack's light at noon on a wall that the sun does not reach: its ambient level of 0.5 and a
/// fifth of its sun, less 12% for being a wall.
const SHADED_WALL: Vec3 = Vec3::new(200.0 / 255.0 * 0.616, 208.0 / 255.0 * 0.616, 0.616);
/// The pack's start, south of the house, where the ground is at 94 m.
const YARD: CellId = CellId(0xA9B4_001B);
const HALL: CellId = CellId(0xA9B4_0101);
const DUNGEON: CellId = CellId(0x0125_0100);

fn gpu() -> Gpu {
    static GPU: LazyLock<Result<Gpu, String>> = LazyLock::new(studio::open_gpu);
    GPU.clone().unwrap_or_else(|why| panic!("{why}"))
}

fn studio(quality: Quality) -> Studio {
    Studio::new(gpu(), pack(&[]), SIZE, quality)
}

/// The reference pack, with some records replaced. New ones go to the file that has a replaced one.
fn pack(replacements: &[(u32, Vec<u8>)]) -> Library {
    let files = PACK_FILES.map(|name| {
        let bytes = bundled(&format!("dat/{name}"));
        let file = Container::open(bytes.clone()).unwrap();
        if !replacements.iter().any(|&(id, _)| file.find(RecordId(id)).unwrap().is_some()) {
            return (name.to_owned(), bytes);
        }
        let mut writer = ContainerWriter::new(file.kind(), 1);
        for entry in file.entries().map(Result::unwrap).filter(|it| it.id.0 != 0xFFFF_0001) {
            match replacements.iter().find(|(id, _)| *id == entry.id.0) {
                Some((_, bytes)) => writer.add_bytes(entry.id, bytes),
                None => writer.add_bytes(entry.id, &file.read_entry(&entry).unwrap()),
            }
        }
        for (id, bytes) in replacements.iter().filter(|it| it.0 & NEW == NEW && it.0 < 0x2000_0000)
        {
            writer.add_bytes(RecordId(*id), bytes);
        }
        (name.to_owned(), writer.into_bytes().unwrap())
    });
    Library::new(choose(files).unwrap().files)
}

/// Adds an object at rest in the yard, facing south.
fn add(scene: &mut Scene, look: Look, origin: Vec3) -> &mut Object {
    scene.objects.push(Object {
        guid: Guid(scene.objects.len() as u32 + 1),
        look: Arc::new(look),
        cell: YARD,
        frame: Frame::facing(origin, 180.0),
        scale: 1.0,
        parts: 0..0,
        translucency: 0.0,
        emphasis: Emphasis::None,
    });
    scene.objects.last_mut().unwrap()
}

fn plain(setup: u32) -> Look {
    Look { setup: RecordId(setup), ..Look::default() }
}

impl Picture {
    /// The colour where a point in the world appears.
    fn at(&self, scene: &Scene, point: Vec3) -> Vec3 {
        let place = scene.camera.to_screen(point).unwrap() * glam::UVec2::from(self.size).as_vec2();
        assert!(
            place.min_element() >= 0.0 && place.x < self.size[0] as f32,
            "{point} is off screen"
        );
        self.pixels[place.y as usize * self.size[0] as usize + place.x as usize]
            .map(f32::from)
            .into()
    }

    /// The share of pixels that plainly differ.
    fn difference(&self, other: &Self) -> f32 {
        assert_eq!(self.size, other.size);
        let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|n| a[n].abs_diff(b[n]) > 20);
        self.pixels.iter().zip(&other.pixels).filter(differs).count() as f32
            / self.pixels.len() as f32
    }

    /// Compares with a picture that this renderer drew before. `PORTALSPACE_BLESS=1` replaces it.
    fn assert_like(&self, name: &str) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/pictures/expected/{name}.png"));
        if env::var_os("PORTALSPACE_BLESS").is_some() {
            self.save(&path).unwrap();
        }
        let mut reader =
            png::Decoder::new(Cursor::new(fs::read(&path).unwrap())).read_info().unwrap();
        let size = [reader.info().width, reader.info().height];
        let mut expected = Self { size, pixels: vec![[0; 3]; (size[0] * size[1]) as usize] };
        reader.next_frame(expected.pixels.as_flattened_mut()).unwrap();
        let difference = self.difference(&expected);
        if difference > 0.02 {
            let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
            self.save(&actual).unwrap();
            panic!("{:.1}% of {actual:?} differs from {path:?}", difference * 100.0);
        }
    }
}
