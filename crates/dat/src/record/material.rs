//! What polygons are painted with: surfaces, textures and palettes.

use portalspace_base::{
    RecordId,
    codec::{Codec, List, Reader, Result, Writer},
    layout,
};

use crate::format::{read_bytes, write_bytes};

layout! {
    /// A flat colour or a texture, and how it blends (0x08).
    #[derive(Copy, Default)]
    pub struct Surface {
        pub flags: SurfaceFlags,
        /// A surface texture. Present exactly when the flags have `IMAGE` or `CLIP_MAP`.
        pub texture: Option<RecordId> [if flags.intersects(SurfaceFlags::IMAGE | SurfaceFlags::CLIP_MAP)],
        /// Present with `texture`. The game prefers an indexed texture's own palette.
        pub palette: Option<RecordId> [if texture.is_some()],
        /// Present without `texture`.
        pub colour: Option<Colour> [if texture.is_none()],
        /// 0 is solid, 1 invisible.
        pub translucency: f32,
        pub luminosity: f32,
        pub diffuse: f32,
    }

    /// Colours for indexed textures: 2,048 in the game's own files (0x04).
    #[derive(Default)]
    pub struct Palette {
        pub colours: Vec<Colour> as List<u32>,
    }

    /// The palettes for the shades of one colour (0x0F).
    #[derive(Default)]
    pub struct PaletteSet {
        pub palettes: Vec<RecordId> as List<u32>,
    }

    /// Eight-bit sRGB and alpha.
    #[derive(Copy, Default, Eq, Hash)]
    pub struct Colour {
        pub blue: u8,
        pub green: u8,
        pub red: u8,
        pub alpha: u8,
    }
}

derived_layout! {
    /// One picture in one or two sizes (0x05).
    #[derive(Default)]
    pub struct SurfaceTexture {
        pub category: u32,
        let _dimensions: u8 = 2;
        /// Textures, largest first. The first of two is often only in the high-resolution file:
        /// use the first that is not absent.
        pub levels: Vec<RecordId> as List<u32>,
    }

    /// An image, top row first (`RenderSurface`, 0x06).
    #[derive(Default)]
    pub struct Texture {
        pub category: u32,
        /// Zero for a JPEG, as is the height.
        pub width: u32,
        pub height: u32,
        pub format: PixelFormat,
        let length: usize as u32 = data.len();
        pub data: Vec<u8> [with |r| read_bytes(r, length), write_bytes],
        /// Present exactly when the format is indexed.
        pub palette: Option<RecordId> [if format.is_indexed()],
    }
}

flags! {
    pub struct SurfaceFlags: u32 {
        const SOLID = 0x1;
        const IMAGE = 0x2;
        /// An image with holes: palette indices 0 to 7, or low alpha.
        const CLIP_MAP = 0x4;
        const TRANSLUCENT = 0x10;
        const ALPHA = 0x100;
        const INVERSE_ALPHA = 0x200;
        const ADDITIVE = 0x1_0000;
    }
}

impl Surface {
    pub fn solid(colour: Colour) -> Self {
        Self { flags: SurfaceFlags::SOLID, colour: Some(colour), diffuse: 1.0, ..Self::default() }
    }

    pub fn textured(surface_texture: RecordId) -> Self {
        Self {
            flags: SurfaceFlags::IMAGE,
            texture: Some(surface_texture),
            palette: Some(RecordId::NONE),
            diffuse: 1.0,
            ..Self::default()
        }
    }

    /// Some of the game's surfaces have a translucency without the flag, and it honours both.
    pub fn is_translucent(&self) -> bool {
        self.flags.contains(SurfaceFlags::TRANSLUCENT) || self.translucency > 0.0002
    }
}

impl PaletteSet {
    /// The palette for a shade from 0 to 1.
    pub fn pick(&self, shade: f64) -> Option<RecordId> {
        // The small step down keeps 1.0 in range, and gives a boundary to the palette below it.
        let index = ((self.palettes.len() as f64 - 0.000_001) * shade) as usize;
        self.palettes.get(index).copied().filter(|_| (0.0..=1.0).contains(&shade))
    }
}

impl Colour {
    /// From `0xAARRGGBB`.
    pub const fn argb(value: u32) -> Self {
        let [blue, green, red, alpha] = value.to_le_bytes();
        Self { blue, green, red, alpha }
    }

    pub const fn to_rgba(self) -> [u8; 4] {
        [self.red, self.green, self.blue, self.alpha]
    }
}

/// A Direct3D format number. Names list the channels from the top bit of a little-endian pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PixelFormat(pub u32);

impl PixelFormat {
    pub const R8G8B8: Self = Self(20);
    pub const A8R8G8B8: Self = Self(21);
    pub const X8R8G8B8: Self = Self(22);
    pub const R5G6B5: Self = Self(23);
    pub const X1R5G5B5: Self = Self(24);
    pub const A1R5G5B5: Self = Self(25);
    pub const A4R4G4B4: Self = Self(26);
    pub const A8: Self = Self(28);
    pub const X4R4G4B4: Self = Self(30);
    pub const A2B10G10R10: Self = Self(31);
    pub const A8B8G8R8: Self = Self(32);
    pub const X8B8G8R8: Self = Self(33);
    pub const A2R10G10B10: Self = Self(35);
    pub const INDEX8: Self = Self(41);
    pub const INDEX16: Self = Self(101);
    pub const R8G8B8A8: Self = Self(240);
    pub const CUSTOM_A8B8G8R8: Self = Self(241);
    pub const B8G8R8: Self = Self(242);
    /// Ground textures: a red, a green and a blue byte.
    pub const LAND_RGB: Self = Self(243);
    /// The masks that blend ground textures: one byte.
    pub const LAND_ALPHA: Self = Self(244);
    pub const JPEG: Self = Self(500);
    pub const DXT1: Self = Self(u32::from_le_bytes(*b"DXT1"));
    pub const DXT2: Self = Self(u32::from_le_bytes(*b"DXT2"));
    pub const DXT3: Self = Self(u32::from_le_bytes(*b"DXT3"));
    pub const DXT4: Self = Self(u32::from_le_bytes(*b"DXT4"));
    pub const DXT5: Self = Self(u32::from_le_bytes(*b"DXT5"));

    pub fn is_indexed(self) -> bool {
        matches!(self, Self::INDEX8 | Self::INDEX16)
    }
}

impl Codec for PixelFormat {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        r.get().map(Self)
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shade_on_a_boundary_picks_the_lower_palette() {
        let set = PaletteSet { palettes: (1..=4).map(RecordId).collect() };
        let picks = [0.0, 0.5, 0.51, 1.0, 1.01, -0.1, f64::NAN].map(|s| set.pick(s).map(|id| id.0));
        assert_eq!(picks, [Some(1), Some(2), Some(3), Some(4), None, None, None]);
    }
}
