//! Images in the game's mix of formats and sizes.

use std::io;

use portalspace_base::RecordId;
use portalspace_dat::{Colour, Palette, PixelFormat as Format, Record, Texture};

use super::Records;
use crate::kit::{argb, chance, shaded};

/// A format, a width and a height.
pub(super) type Kind = (Format, [u32; 2]);

const PORTAL_FORMATS: [(Format, usize); 13] = [
    (Format::A8R8G8B8, 12_984),
    (Format::INDEX16, 4182),
    (Format::DXT1, 1971),
    (Format::R8G8B8, 1190),
    (Format::DXT5, 127),
    (Format::A8, 86),
    (Format::JPEG, 79),
    (Format::LAND_RGB, 33),
    (Format::LAND_ALPHA, 16),
    (Format::INDEX8, 6),
    (Format::DXT3, 5),
    (Format::R5G6B5, 3),
    (Format::A4R4G4B4, 2),
];
const HIGH_RES_FORMATS: [(Kind, usize); 7] = [
    ((Format::INDEX16, [128, 256]), 1283),
    ((Format::DXT1, [256; 2]), 822),
    ((Format::DXT1, [512; 2]), 164),
    ((Format::R8G8B8, [256; 2]), 13),
    ((Format::LAND_ALPHA, [512; 2]), 8),
    ((Format::A8R8G8B8, [256; 2]), 3),
    ((Format::DXT5, [256; 2]), 1),
];
/// Of all but icons, with how many in 32 have each.
const SIZES: [([u32; 2], usize); 6] =
    [([128; 2], 11), ([256; 2], 6), ([64; 2], 6), ([128, 256], 4), ([512; 2], 2), ([200, 120], 3)];
const ICON: [u32; 2] = [32; 2];
const JPEG: [u16; 2] = [400, 300];
/// How many colours of the filler's palettes are in use. The first eight are a clip map's holes.
const COLOURS: u32 = 256;

/// The images that the portal file lacks. Those that a model could be painted with come first.
pub(super) fn wanting(records: &mut Records) -> io::Result<Vec<Kind>> {
    let mut formats = Vec::new();
    for id in records.of_type(0x06).map(|it| *it.0).collect::<Vec<_>>() {
        let mut image = Texture::decode(id, &records.0[&id]).map_err(io::Error::other)?;
        // The practice world saves bytes with a format that the game hardly uses.
        if image.format == Format::R5G6B5 {
            image = redrawn(&image, [image.width, image.height], Format::R8G8B8)?;
            records.put(id, &image);
        }
        formats.push(image.format);
    }
    let mut sizes = SIZES.iter().flat_map(|&(size, share)| vec![size; share]).cycle();
    let mut kinds = Vec::new();
    for (format, count) in PORTAL_FORMATS {
        let have = formats.iter().filter(|&&it| it == format).count();
        let size = |usual| if format == Format::A8R8G8B8 { ICON } else { usual };
        kinds.extend(sizes.by_ref().take(count.saturating_sub(have)).map(|it| (format, size(it))));
    }
    let mut kinds = shuffled(kinds);
    kinds.sort_by_key(|&(format, [width, _])| {
        let for_models = [Format::INDEX16, Format::DXT1, Format::R8G8B8, Format::DXT5];
        !(for_models.contains(&format) && width.is_power_of_two())
    });
    Ok(kinds)
}

pub(super) fn high_res() -> Vec<Kind> {
    shuffled(HIGH_RES_FORMATS.iter().flat_map(|&(kind, count)| vec![kind; count]).collect())
}

fn shuffled(kinds: Vec<Kind>) -> Vec<Kind> {
    let mut numbered: Vec<_> = (0..).zip(kinds).collect();
    numbered.sort_by_key(|&(number, _)| chance(number, 0, 2).to_bits());
    numbered.into_iter().map(|(_, kind)| kind).collect()
}

/// Opaque, pale noise. Any bytes are a picture in these formats, but for a JPEG.
pub(super) fn noise((format, [width, height]): Kind, palette: RecordId) -> Texture {
    let bits_a_pixel = match format {
        Format::JPEG => return Texture { format, data: grey_jpeg(), ..Texture::default() },
        Format::A8R8G8B8 => 32,
        Format::R8G8B8 | Format::LAND_RGB => 24,
        Format::INDEX16 | Format::R5G6B5 | Format::A4R4G4B4 => 16,
        Format::DXT1 => 4,
        _ => 8,
    };
    let byte = |at: u32| match format {
        Format::INDEX16 if at % 2 == 1 => 0,
        // In each block the first colour is the greater, which leaves no holes.
        Format::DXT1 if at % 8 < 4 => [0x70, 0xB5, 0x4A, 0x83][at as usize % 8],
        _ => 0xE0 + (chance(at as i32, 0, width) * 32.0) as u8,
    };
    let data = (0..width * height * bits_a_pixel / 8).map(byte).collect();
    Texture {
        width,
        height,
        format,
        data,
        palette: format.is_indexed().then_some(palette),
        category: 0,
    }
}

/// Shades of wood, over and over.
pub(super) fn palette() -> Palette {
    let light = |index| (index % COLOURS) as f32 / COLOURS as f32 * 4.0 % 1.0;
    let colour = |index| Colour::argb(argb(shaded(0xA5733F, light(index)).extend(1.0)));
    Palette { colours: (0..2048).map(colour).collect() }
}

/// Every block is flat, so each Huffman table needs one code and the scan is all zeros.
fn grey_jpeg() -> Vec<u8> {
    let segment = |marker, body: &[u8]| {
        [&[0xFF, marker][..], &(body.len() as u16 + 2).to_be_bytes(), body].concat()
    };
    let huffman = |class| segment(0xC4, &[&[class, 1][..], &[0; 16]].concat());
    let [width, height] = JPEG.map(u16::to_be_bytes);
    let blocks: usize = JPEG.iter().map(|side| usize::from(side.div_ceil(8))).product();
    [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0][..], &[1; 64]].concat()),
        segment(
            0xC0,
            &[&[8][..], &height, &width, &[3, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0]].concat(),
        ),
        huffman(0x00),
        huffman(0x10),
        segment(0xDA, &[3, 1, 0, 2, 0, 3, 0, 0, 63, 0]),
        vec![0; (3 * blocks).div_ceil(4)],
        vec![0xFF, 0xD9],
    ]
    .concat()
}

/// The same picture at another size, in a format of whole bytes with blue first.
pub(super) fn redrawn(
    image: &Texture,
    [width, height]: [u32; 2],
    format: Format,
) -> io::Result<Texture> {
    let rgba = image.to_rgba(None, false).map_err(io::Error::other)?.rgba;
    let channels: &[usize] = match format {
        Format::A8R8G8B8 => &[2, 1, 0, 3],
        Format::R8G8B8 => &[2, 1, 0],
        _ => &[0],
    };
    let mut data = Vec::new();
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        let pixel = y * image.height / height * image.width + x * image.width / width;
        data.extend(channels.iter().map(|channel| rgba[4 * pixel as usize + channel]));
    }
    Ok(Texture { width, height, format, data, ..Texture::default() })
}
