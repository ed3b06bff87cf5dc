//! The palette that people are painted from. Each material is a gradient of [`SHADES`] entries,
//! and skin, hair and eyes lie where the game's servers expect them.

use std::ops::Range;

use glam::Vec3;

use crate::kit::{Paint, SHADES, argb, rgb, shaded};

pub(super) const SKIN: Paint = Paint::Dye(32);
pub(super) const LIPS: Paint = Paint::Dye(64);
/// From plain skin to a flushed cheek.
pub(super) const BLUSH: Paint = Paint::Dye(96);
pub(super) const HAIR: Paint = Paint::Dye(192);
pub(super) const IRIS: Paint = Paint::Dye(256);
pub(super) const SHIRT: Paint = Paint::Dye(320);
/// Collars and cuffs, which are dyed with the shirt.
pub(super) const TRIM: Paint = Paint::Dye(352);
pub(super) const TROUSERS: Paint = Paint::Dye(384);
pub(super) const SHOES: Paint = Paint::Dye(416);
pub(super) const HAT: Paint = Paint::Dye(448);
pub(super) const WHITE: Paint = Paint::Dye(1024);
pub(super) const PITCH: Paint = Paint::Dye(1056);

pub(super) const SKINS: [u32; 5] = [0xF2C9A4, 0xE5B088, 0xCB9264, 0xA06C46, 0x754B32];
pub(super) const HAIRS: [u32; 6] = [0x5E3B22, 0x2C2526, 0xD3A852, 0xAE4E26, 0x8A6238, 0xC9C6C0];
pub(super) const IRISES: [u32; 3] = [0x6A4526, 0x3F78B5, 0x4B8A52];

/// The colours of cloth, with the game's number for each.
#[derive(Clone, Copy)]
pub(crate) enum Cloth {
    Blue = 2,
    Brown = 4,
    Green = 8,
    Grey = 9,
    Maroon = 11,
    Purple = 13,
    Red = 14,
    Yellow = 17,
    Teal = 77,
}

impl Cloth {
    pub(super) const ALL: [Self; 9] = [
        Self::Blue,
        Self::Brown,
        Self::Green,
        Self::Grey,
        Self::Maroon,
        Self::Purple,
        Self::Red,
        Self::Yellow,
        Self::Teal,
    ];

    pub(super) fn colour(self) -> u32 {
        match self {
            Self::Blue => 0x4470B4,
            Self::Brown => 0x86603C,
            Self::Green => 0x4F8748,
            Self::Grey => 0x77797F,
            Self::Maroon => 0x833445,
            Self::Purple => 0x6C4C9E,
            Self::Red => 0xBE4434,
            Self::Yellow => 0xD9A63E,
            Self::Teal => 0x368A88,
        }
    }
}

/// The palette entries of a dye. Any other paint has none.
pub(super) fn entries(dye: Paint) -> Range<u16> {
    match dye {
        Paint::Dye(first) => first..first + SHADES,
        _ => 0..0,
    }
}

/// The palette entry for a dye in some `light`, from 0 to 1.
pub(super) fn entry(dye: Paint, light: f32) -> u16 {
    entries(dye).start + (light.clamp(0.0, 1.0) * f32::from(SHADES - 1)).round() as u16
}

/// A whole palette, as `0xAARRGGBB`.
pub(super) struct Colours(pub Vec<u32>);

impl Colours {
    /// What a person looks like with no changes.
    pub(super) fn base() -> Self {
        Self(vec![0xFF00_0000; 2048])
            .with_skin(SKINS[1])
            .with(HAIR, HAIRS[0])
            .with(IRIS, IRISES[0])
            .with(SHIRT, 0xD8C8A2)
            .with(TRIM, 0xA98F62)
            .with(TROUSERS, 0x6E5A44)
            .with(SHOES, 0x5A3A24)
            .with(HAT, 0x86603C)
            .with(WHITE, 0xF6F2EA)
            .with(PITCH, 0x221A1A)
    }

    pub(super) fn with(self, dye: Paint, colour: u32) -> Self {
        self.with_gradient(dye, |light| shaded(colour, light))
    }

    pub(super) fn with_skin(self, colour: u32) -> Self {
        let flushed = |light| shaded(colour, light) * Vec3::new(0.97, 0.7, 0.68);
        self.with(SKIN, colour)
            .with_gradient(LIPS, flushed)
            .with_gradient(BLUSH, |share| shaded(colour, 0.68).lerp(flushed(0.68), 0.5 * share))
    }

    /// Dyes every garment, at a `depth` of 1 for the plain colour and less for a darker one.
    /// Legs and feet come out duller than shirts, so that any mixture makes an outfit.
    pub(super) fn with_cloth(self, colour: u32, depth: f32) -> Self {
        let mixed = |other: u32, share: f32| {
            move |light| (shaded(colour, light) * depth).lerp(shaded(other, light), share)
        };
        self.with_gradient(SHIRT, mixed(0, 0.0))
            .with_gradient(HAT, mixed(0, 0.0))
            .with_gradient(TRIM, |light| mixed(0, 0.0)(light).lerp(rgb(0xF0DDA8), 0.6))
            .with_gradient(TROUSERS, mixed(0x4A4038, 0.45))
            .with_gradient(SHOES, mixed(0x4E321F, 0.8))
    }

    fn with_gradient(mut self, dye: Paint, colour: impl Fn(f32) -> Vec3) -> Self {
        for (step, entry) in entries(dye).enumerate() {
            self.0[usize::from(entry)] =
                argb(colour(step as f32 / f32::from(SHADES - 1)).extend(1.0));
        }
        self
    }
}
