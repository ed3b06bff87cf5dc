//! Turns textures of every format into RGBA.

mod dxt;

use portalspace_base::scene::PaletteRange;

use crate::{Colour, Palette, PixelFormat, Texture};

/// No side of a texture is longer, in pixels.
const MAX_SIDE: u32 = 4096;
/// A JPEG spends at least a bit on each block of 8 x 8 pixels.
const MAX_JPEG_PIXELS_PER_BYTE: usize = 8 * 64;
/// Each scan, however short, is a pass over the whole image. Encoders write about ten.
const MAX_JPEG_SCANS: usize = 64;
const START_OF_SCAN: [u8; 2] = [0xFF, 0xDA];
/// A palette has this many shades of each of 256 colours. The first colour is a clip map's hole.
const SHADES: usize = 8;

/// Eight-bit sRGB with straight alpha, top row first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PixelError {
    #[error("pixel format {0} is not supported")]
    Unsupported(u32),
    #[error("a texture cannot be {0} x {1} pixels")]
    Dimensions(u32, u32),
    #[error("it has {found} bytes of pixels where its size needs {needed}")]
    TooShort { found: usize, needed: usize },
    #[error("an indexed texture needs a palette")]
    NoPalette,
    #[error("its JPEG is bad: {0}")]
    Jpeg(String),
}

impl Texture {
    /// Decodes the texture. Indexed formats need `palette`, and have holes if the surface that
    /// shows them is a `clip_map`. One-byte alpha formats fill all four channels.
    pub fn to_rgba(&self, palette: Option<&Palette>, clip_map: bool) -> Result<Image, PixelError> {
        let rgba = match Encoding::of(self.format)? {
            Encoding::Jpeg => return decode_jpeg(&self.data),
            Encoding::Dxt(kind) => {
                dxt::decode(kind, self.pixel_bytes()?, self.width as usize, self.height as usize)
            }
            Encoding::Indexed { .. } => {
                let palette = palette.ok_or(PixelError::NoPalette)?;
                let colour = |index: u16| match usize::from(index) {
                    ..SHADES if clip_map => [0; 4],
                    index => palette.colour(index).to_rgba(),
                };
                self.indices()?.into_iter().map(colour).collect()
            }
            Encoding::Direct { bytes, masks } => unpack(self.pixel_bytes()?, bytes, masks),
        };
        Ok(Image { width: self.width, height: self.height, rgba: rgba.into_flattened() })
    }

    /// An indexed texture's pixels, as indices into a palette.
    pub fn indices(&self) -> Result<Vec<u16>, PixelError> {
        let bytes = self.pixel_bytes()?;
        match self.format {
            PixelFormat::INDEX8 => Ok(bytes.iter().map(|&index| index.into()).collect()),
            PixelFormat::INDEX16 => {
                Ok(bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
            }
            other => Err(PixelError::Unsupported(other.0)),
        }
    }

    /// Exactly the bytes that the size and format call for. A JPEG is not looked into.
    pub(crate) fn pixel_bytes(&self) -> Result<&[u8], PixelError> {
        let (unit_side, unit_bytes) = match Encoding::of(self.format)? {
            Encoding::Jpeg => return Ok(&self.data),
            Encoding::Dxt(kind) => (dxt::BLOCK_SIDE as u32, kind.block_bytes()),
            Encoding::Indexed { bytes } | Encoding::Direct { bytes, .. } => (1, bytes),
        };
        check_dimensions(self.width, self.height)?;
        let units = self.width.div_ceil(unit_side) * self.height.div_ceil(unit_side);
        let needed = units as usize * unit_bytes;
        self.data.get(..needed).ok_or(PixelError::TooShort { found: self.data.len(), needed })
    }
}

impl Palette {
    /// The colour that an indexed pixel names; clear black if there is none.
    pub fn colour(&self, index: usize) -> Colour {
        self.colours.get(index).copied().unwrap_or_default()
    }

    /// Replaces a range of colours with those at the same indices in `source`.
    pub fn overlay(&mut self, source: &Self, range: PaletteRange) {
        let groups = if range.length == 0 { 256 } else { usize::from(range.length) };
        let replaced = self.colours.iter_mut().enumerate().skip(usize::from(range.offset) * SHADES);
        replaced.take(groups * SHADES).for_each(|(index, colour)| *colour = source.colour(index));
    }
}

enum Encoding {
    /// The bits of red, green, blue and alpha in a little-endian pixel.
    Direct {
        bytes: usize,
        masks: [u32; 4],
    },
    Indexed {
        bytes: usize,
    },
    Dxt(dxt::Alpha),
    Jpeg,
}

impl Encoding {
    fn of(format: PixelFormat) -> Result<Self, PixelError> {
        use PixelFormat as F;
        let direct = |bytes, masks| Self::Direct { bytes, masks };
        Ok(match format {
            F::A8R8G8B8 => direct(4, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]),
            F::X8R8G8B8 => direct(4, [0xFF_0000, 0xFF00, 0xFF, 0]),
            F::A8B8G8R8 | F::CUSTOM_A8B8G8R8 => direct(4, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000]),
            F::X8B8G8R8 => direct(4, [0xFF, 0xFF00, 0xFF_0000, 0]),
            F::R8G8B8A8 => direct(4, [0xFF00_0000, 0xFF_0000, 0xFF00, 0xFF]),
            F::A2R10G10B10 => direct(4, [0x3FF0_0000, 0xF_FC00, 0x3FF, 0xC000_0000]),
            F::A2B10G10R10 => direct(4, [0x3FF, 0xF_FC00, 0x3FF0_0000, 0xC000_0000]),
            F::R8G8B8 => direct(3, [0xFF_0000, 0xFF00, 0xFF, 0]),
            F::B8G8R8 | F::LAND_RGB => direct(3, [0xFF, 0xFF00, 0xFF_0000, 0]),
            F::R5G6B5 => direct(2, R5G6B5),
            F::A1R5G5B5 => direct(2, [0x7C00, 0x3E0, 0x1F, 0x8000]),
            F::X1R5G5B5 => direct(2, [0x7C00, 0x3E0, 0x1F, 0]),
            F::A4R4G4B4 => direct(2, [0xF00, 0xF0, 0xF, 0xF000]),
            F::X4R4G4B4 => direct(2, [0xF00, 0xF0, 0xF, 0]),
            F::A8 | F::LAND_ALPHA => direct(1, [0xFF; 4]),
            F::INDEX8 => Self::Indexed { bytes: 1 },
            F::INDEX16 => Self::Indexed { bytes: 2 },
            F::DXT1 => Self::Dxt(dxt::Alpha::OneBit),
            F::DXT2 | F::DXT3 => Self::Dxt(dxt::Alpha::Explicit),
            F::DXT4 | F::DXT5 => Self::Dxt(dxt::Alpha::Blended),
            F::JPEG => Self::Jpeg,
            other => return Err(PixelError::Unsupported(other.0)),
        })
    }
}

const R5G6B5: [u32; 4] = [0xF800, 0x7E0, 0x1F, 0];

fn unpack(data: &[u8], bytes: usize, masks: [u32; 4]) -> Vec<[u8; 4]> {
    let pixels = data.chunks_exact(bytes).map(|pixel| little_endian(pixel) as u32);
    pixels.map(|pixel| masks.map(|mask| channel(pixel, mask))).collect()
}

/// Stretches the masked bits over 0 to 255. A channel with no bits is full.
fn channel(pixel: u32, mask: u32) -> u8 {
    let Some(most) = mask.checked_shr(mask.trailing_zeros()) else { return u8::MAX };
    let value = (pixel & mask) >> mask.trailing_zeros();
    if most == 0xFF { value as u8 } else { ((value * 0xFF + most / 2) / most) as u8 }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn check_dimensions(width: u32, height: u32) -> Result<(), PixelError> {
    let fits = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    if fits { Ok(()) } else { Err(PixelError::Dimensions(width, height)) }
}

fn decode_jpeg(data: &[u8]) -> Result<Image, PixelError> {
    let bad = |error: jpeg_decoder::Error| PixelError::Jpeg(error.to_string());
    let mut decoder = jpeg_decoder::Decoder::new(data);
    decoder.read_info().map_err(bad)?;
    let info = decoder.info().filter(|info| info.pixel_format == jpeg_decoder::PixelFormat::RGB24);
    let info = info.ok_or_else(|| PixelError::Jpeg("it does not have three channels".into()))?;
    let (width, height) = (info.width.into(), info.height.into());
    check_dimensions(width, height)?;
    // The decoder would reserve room for all that the header claims, and make up what is missing.
    let needed = ((width * height) as usize).div_ceil(MAX_JPEG_PIXELS_PER_BYTE);
    if data.len() < needed {
        return Err(PixelError::TooShort { found: data.len(), needed });
    }
    if data.array_windows().filter(|&&pair| pair == START_OF_SCAN).count() > MAX_JPEG_SCANS {
        return Err(PixelError::Jpeg(format!("it has more than {MAX_JPEG_SCANS} scans")));
    }
    let rgb = decoder.decode().map_err(bad)?;
    let rgba: Vec<u8> = rgb.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 0xFF]).collect();
    if rgba.len() != (width * height * 4) as usize {
        return Err(PixelError::Jpeg("its samples are not eight bits".into()));
    }
    Ok(Image { width, height, rgba })
}

#[cfg(test)]
mod tests {
    use portalspace_base::RecordId;

    use super::*;

    fn row(format: PixelFormat, width: u32, data: &[u8]) -> Texture {
        Texture { width, height: 1, format, data: data.to_vec(), ..Texture::default() }
    }

    fn filled(argb: u32, count: usize) -> Palette {
        Palette { colours: vec![Colour::argb(argb); count] }
    }

    #[test]
    fn only_a_clip_map_has_holes_at_its_first_eight_indices() {
        let texture = row(PixelFormat::INDEX16, 2, &[7, 0, 8, 0]);
        let rgba = |clip| texture.to_rgba(Some(&filled(0xFF01_0203, 2048)), clip).unwrap().rgba;
        assert_eq!(rgba(true), [0, 0, 0, 0, 1, 2, 3, 255]);
        assert_eq!(rgba(false), [1, 2, 3, 255, 1, 2, 3, 255]);
    }

    #[test]
    fn formats_that_the_reference_pack_lacks_put_red_where_direct3d_does() {
        use PixelFormat as F;
        for (format, red) in [
            (F::X8R8G8B8, 0x00FF_0000u32),
            (F::X1R5G5B5, 0x7C00),
            (F::A1R5G5B5, 0xFC00),
            (F::X4R4G4B4, 0x0F00),
            (F::A2B10G10R10, 0xC000_03FF),
            (F::A2R10G10B10, 0xFFF0_0000),
            (F::A8B8G8R8, 0xFF00_00FF),
            (F::X8B8G8R8, 0xFF),
        ] {
            let image = row(format, 1, &red.to_le_bytes()).to_rgba(None, false).unwrap();
            assert_eq!(image.rgba, [255, 0, 0, 255], "{format:?}");
        }
    }

    /// A progressive JPEG whose scans are each a single block of mid grey.
    fn grey_jpeg(width: u16, height: u16, scans: usize) -> Result<Image, PixelError> {
        let quantisation = [&b"\xFF\xDB\0\x43\0"[..], &[1; 64]].concat();
        let size = [height, width].map(u16::to_be_bytes).concat();
        let frame =
            [&b"\xFF\xC2\0\x11\x08"[..], &size, b"\x03\x01\x11\0\x02\x11\0\x03\x11\0"].concat();
        let codes = [&b"\xFF\xC4\0\x14\0\x01"[..], &[0; 16]].concat();
        let scans = b"\xFF\xDA\0\x0C\x03\x01\0\x02\0\x03\0\0\0\0\x1F".repeat(scans);
        let jpeg = [&b"\xFF\xD8"[..], &quantisation, &frame, &codes, &scans, b"\xFF\xD9"].concat();
        row(PixelFormat::JPEG, 0, &jpeg).to_rgba(None, false)
    }

    /// Six of the game's JPEGs are progressive.
    #[test]
    fn a_progressive_jpeg_gives_its_own_size() {
        let rgba = [128, 128, 128, 255].repeat(40);
        assert_eq!(grey_jpeg(5, 8, 1), Ok(Image { width: 5, height: 8, rgba }));
    }

    #[test]
    fn a_tiny_jpeg_cannot_claim_a_huge_size() {
        let refusal = PixelError::TooShort { found: 129, needed: 32_768 };
        assert_eq!(grey_jpeg(4096, 4096, 1).err(), Some(refusal));
    }

    #[test]
    fn a_jpeg_cannot_have_scans_without_end() {
        assert!(grey_jpeg(5, 8, 64).is_ok());
        assert_eq!(grey_jpeg(5, 8, 65), Err(PixelError::Jpeg("it has more than 64 scans".into())));
    }

    #[test]
    fn a_size_that_the_data_does_not_back_is_an_error() {
        let decode = |width| row(PixelFormat::A8, width, &[0; 3]).to_rgba(None, false);
        assert_eq!(decode(4), Err(PixelError::TooShort { found: 3, needed: 4 }));
        assert_eq!(decode(u32::MAX), Err(PixelError::Dimensions(u32::MAX, 1)));
    }

    #[test]
    fn an_overlay_counts_in_eights_and_zero_means_all() {
        let dyed = |offset, length| {
            let mut palette = filled(0, 2048);
            palette.overlay(
                &filled(1, 2048),
                PaletteRange { palette: RecordId::NONE, offset, length },
            );
            (0..2048).filter(|&index| palette.colour(index).blue == 1).collect::<Vec<_>>()
        };
        assert_eq!(dyed(2, 1), Vec::from_iter(16..24));
        assert_eq!(dyed(255, 9), Vec::from_iter(2040..2048));
        assert_eq!(dyed(0, 0).len(), 2048);
    }
}
