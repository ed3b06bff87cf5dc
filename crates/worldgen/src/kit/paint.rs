//! What faces are painted with. Colours are written `0xRRGGBB`.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

#[derive(Clone, Copy)]
pub(crate) enum Paint {
    /// A gradient through a colour, from cool shade to warm light.
    Tint(u32),
    /// A [`Paint::Tint`] that half shines by itself, and is a little translucent.
    Gem(u32),
    /// A flat colour that shines by itself.
    Glow(u32),
    /// A soft, round spot of light.
    Halo(u32),
    /// A gradient through the [`SHADES`] palette entries from this one on.
    Dye(u16),
    Art(&'static Art),
}

/// How many steps a gradient has.
pub(crate) const SHADES: u16 = 32;

/// A picture, as a function of a place from (0, 0) top left to (1, 1).
pub(crate) struct Art {
    /// Unique among all pictures.
    pub name: &'static str,
    pub size: u32,
    /// The metres after which a pattern repeats. A picture that is shown once has none.
    pub repeat: Option<f32>,
    pub finish: Finish,
    pub ink: Ink,
}

#[derive(Clone, Copy)]
pub(crate) enum Ink {
    Colour(fn(Vec2) -> Vec4),
    /// Entries of the people's palette, for one of several variants of the picture.
    Indexed(fn(Vec2, u8) -> u16, u8),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    Matt,
    /// Each pixel is there or not.
    CutOut,
    Blended,
    Luminous,
    /// Luminous and blended.
    Veil,
    /// Adds its light to what lies behind.
    Additive,
}

impl Art {
    /// A matt pattern that repeats every `metres`.
    pub(crate) const fn pattern(name: &'static str, metres: f32, draw: fn(Vec2) -> Vec4) -> Self {
        Self { repeat: Some(metres), ..Self::picture(name, Finish::Matt, draw) }
    }

    pub(crate) const fn small(name: &'static str, finish: Finish, draw: fn(Vec2) -> Vec4) -> Self {
        Self { size: 64, ..Self::picture(name, finish, draw) }
    }

    pub(crate) const fn picture(
        name: &'static str,
        finish: Finish,
        draw: fn(Vec2) -> Vec4,
    ) -> Self {
        Self { name, size: 128, repeat: None, finish, ink: Ink::Colour(draw) }
    }
}

impl Paint {
    pub(crate) fn is_graded(self) -> bool {
        matches!(self, Self::Tint(_) | Self::Gem(_) | Self::Dye(_))
    }

    pub(crate) fn repeat(self) -> Option<f32> {
        match self {
            Self::Art(art) => art.repeat,
            _ => None,
        }
    }

    /// The texture coordinates of a gradient's `light`, from 0 to 1.
    pub(crate) fn shade(light: f32) -> Vec2 {
        vec2(0.5, 0.94 - 0.88 * light.clamp(0.0, 1.0))
    }
}

pub(crate) fn rgb(colour: u32) -> Vec3 {
    let [_, red, green, blue] = colour.to_be_bytes().map(f32::from);
    vec3(red, green, blue) / 255.0
}

/// A colour in more or less `light`: itself at 0.6, cool and dark at 0, warm and bright at 1.
pub(crate) fn shaded(colour: u32, light: f32) -> Vec3 {
    const PLAIN: f32 = 0.6;
    let colour = rgb(colour);
    if light < PLAIN {
        (colour * vec3(0.58, 0.62, 0.72)).lerp(colour, light / PLAIN)
    } else {
        colour.lerp(
            colour * vec3(1.16, 1.12, 1.0) + vec3(0.05, 0.04, 0.02),
            (light - PLAIN) / (1.0 - PLAIN),
        )
    }
}

/// An opaque pixel of [`shaded`] colour.
pub(crate) fn pixel(colour: u32, light: f32) -> Vec4 {
    shaded(colour, light).extend(1.0)
}

/// A pixel as `0xAARRGGBB`.
pub(crate) fn argb(pixel: Vec4) -> u32 {
    let [red, green, blue, alpha] = pixel.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
    u32::from_be_bytes([alpha, red, green, blue])
}
