//! What fills the portal, high-resolution and language files. Each prop has a mesh and a texture of
//! its own, so that a traveller keeps meeting records that no cache holds.

use std::io;

use portalspace_base::RecordId;
use portalspace_dat::{
    LandblockInfo, Library, Mesh, PixelFormat, Setup, StringTable, Surface, SurfaceTexture, Texture,
};

use super::{Output, Stamp};
use crate::{kit::chance, land::HOME};

/// Above every number that the practice world uses.
pub(super) const FIRST_NUMBER: u32 = 0x1_0000;
/// A mesh, a surface, a surface texture and a texture.
const RECORDS_A_PROP: u32 = 4;
/// Which of the village's meshes to copy. The game's own are mostly small.
const POLYGONS: std::ops::RangeInclusive<usize> = 12..=120;
pub(super) const TEXTURES: [(u32, PixelFormat); 8] = [
    (32, PixelFormat::A8R8G8B8),
    (64, PixelFormat::A8R8G8B8),
    (128, PixelFormat::A8R8G8B8),
    (128, PixelFormat::R8G8B8),
    (128, PixelFormat::R5G6B5),
    (256, PixelFormat::DXT1),
    (256, PixelFormat::DXT1),
    (256, PixelFormat::DXT5),
];
const LARGE_TEXTURES: [(u32, PixelFormat); 2] =
    [(256, PixelFormat::DXT1), (256, PixelFormat::DXT5)];

/// Gives each prop's mesh.
pub(super) fn write(
    practice: &Library,
    portal: &mut Output,
    high_res: &mut Output,
) -> io::Result<Vec<RecordId>> {
    let mut meshes = village_meshes(practice).map_err(io::Error::other)?;
    let stamp = |kind| Stamp::of(&texture(kind, 0));
    let (mut textures, mut large) = (TEXTURES.map(stamp), LARGE_TEXTURES.map(stamp));
    let mut props = Vec::new();
    for number in FIRST_NUMBER..FIRST_NUMBER + portal.room / RECORDS_A_PROP {
        let [mesh, picture, image, surface] =
            [0x01, 0x05, 0x06, 0x08].map(|kind| RecordId(kind << 24 | number));
        let mut levels = vec![image];
        if high_res.room > 0 && number % 8 == 0 {
            levels.insert(0, RecordId(image.0 + FIRST_NUMBER));
            pick(&mut large, number, 1).press(high_res, [levels[0]; 2]);
        }
        pick(&mut textures, number, 2).press(portal, [image; 2]);
        portal.add(picture, &SurfaceTexture { category: 0, levels });
        portal.add(surface, &Surface::textured(picture));
        pick(&mut meshes, number, 3).press(portal, [mesh, surface]);
        props.push(mesh);
    }
    while portal.room > 0 {
        let spare = RecordId(0x05 << 24 | (2 * FIRST_NUMBER + portal.room));
        portal.add(spare, &SurfaceTexture::default());
    }
    Ok(props)
}

/// The tables are empty: the client reads this file only for its patch level.
pub(super) fn write_text(language: &mut Output) {
    while language.room > 0 {
        let id = RecordId(0x23 << 24 | (FIRST_NUMBER + language.room));
        language.add(id, &StringTable::default());
    }
}

fn pick(stamps: &mut [Stamp], number: u32, seed: u32) -> &mut Stamp {
    &mut stamps[(chance(number as i32, 0, seed) * stamps.len() as f32) as usize]
}

fn village_meshes(practice: &Library) -> Result<Vec<Stamp>, portalspace_dat::Missing> {
    let village = practice.get::<LandblockInfo>(HOME)?;
    let mut models: Vec<_> = village.objects.iter().map(|fixture| fixture.model).collect();
    models.dedup();
    let mut stamps = Vec::new();
    for model in models {
        let mesh = practice.get::<Mesh>(practice.get::<Setup>(model)?.parts[0])?;
        if mesh.drawing.as_ref().is_some_and(|shape| POLYGONS.contains(&shape.polygons.len())) {
            let surfaces = vec![Stamp::BLANKS[1]; mesh.surfaces.len()];
            stamps.push(Stamp::of(&Mesh { surfaces, detail_levels: None, ..Mesh::clone(&mesh) }));
        }
    }
    Ok(stamps)
}

/// Opaque, pale noise. Any bytes are a picture in these formats.
pub(super) fn texture((side, format): (u32, PixelFormat), variant: u32) -> Texture {
    let bits_a_pixel = match format {
        PixelFormat::A8R8G8B8 => 32,
        PixelFormat::R8G8B8 => 24,
        PixelFormat::R5G6B5 => 16,
        PixelFormat::DXT5 => 8,
        _ => 4,
    };
    let byte = |at: u32| 0xE0 + (chance(at as i32, variant as i32, side) * 32.0) as u8;
    let data = (0..side * side * bits_a_pixel / 8).map(byte).collect();
    Texture { width: side, height: side, format, data, ..Texture::default() }
}
