//! Paints as surfaces, and pictures as textures.

use glam::{Vec2, Vec4, vec2};
use portalspace_base::RecordId;
use portalspace_dat::{Colour, PixelFormat, Surface, SurfaceFlags, SurfaceTexture, Texture};

use super::Store;
use crate::{
    art::{ICON_SIZE, Icon, halo},
    kit::{Art, Finish, Ink, Model, Paint, SHADES, argb, pixel},
    people::BASE_PALETTE,
};

/// The side of the texture of a gradient, a flat colour or a halo.
const SWATCH: u32 = SHADES as u32;

/// Matt art of this side and more has grain enough to hide the steps of 16-bit colour.
const LARGE: u32 = 128;

/// What tells one paint from another.
pub(super) type PaintKey = (&'static str, u32);

impl Store {
    pub(crate) fn surface(&mut self, paint: Paint) -> RecordId {
        let (key, finish) = match paint {
            Paint::Tint(colour) => (("tint", colour), Finish::Matt),
            Paint::Gem(colour) => (("gem", colour), Finish::Matt),
            Paint::Glow(colour) => (("glow", colour), Finish::Luminous),
            Paint::Halo(colour) => (("halo", colour), Finish::Additive),
            Paint::Dye(first) => (("dye", first.into()), Finish::Matt),
            Paint::Art(art) => ((art.name, 0), art.finish),
        };
        if let Some(&id) = self.surfaces.get(&key) {
            return id;
        }
        let (flags, luminosity) = match finish {
            Finish::Matt if matches!(paint, Paint::Gem(_)) => {
                (SurfaceFlags::IMAGE | SurfaceFlags::TRANSLUCENT, 0.45)
            }
            Finish::Matt => (SurfaceFlags::IMAGE, 0.0),
            Finish::CutOut => (SurfaceFlags::CLIP_MAP, 0.0),
            Finish::Blended => (SurfaceFlags::IMAGE | SurfaceFlags::ALPHA, 0.0),
            Finish::Luminous => (SurfaceFlags::IMAGE, 1.0),
            Finish::Veil => (SurfaceFlags::IMAGE | SurfaceFlags::ALPHA, 1.0),
            Finish::Additive => {
                (SurfaceFlags::IMAGE | SurfaceFlags::ALPHA | SurfaceFlags::ADDITIVE, 1.0)
            }
        };
        let translucency = if matches!(paint, Paint::Gem(_)) { 0.12 } else { 0.0 };
        let surface =
            Surface { flags, luminosity, translucency, ..Surface::textured(self.picture(paint)) };
        let id = self.add(&surface);
        self.surfaces.insert(key, id);
        id
    }

    /// The surface of an opening in a room or a building, which is not drawn for having no texture.
    pub(super) fn opening(&mut self) -> RecordId {
        self.add(&Surface { translucency: 1.0, ..Surface::solid(Colour::argb(0xFF00_0000)) })
    }

    /// A paint's surface texture.
    pub(crate) fn picture(&mut self, paint: Paint) -> RecordId {
        let texture = match paint {
            Paint::Tint(colour) | Paint::Gem(colour) => {
                opaque(SWATCH, |at| pixel(colour, 1.0 - at.y))
            }
            Paint::Glow(colour) => opaque(SWATCH, |_| pixel(colour, 0.6)),
            Paint::Halo(colour) => clear(SWATCH, |at| halo(at, colour)),
            Paint::Dye(first) => {
                indexed(SWATCH, |at| first + ((1.0 - at.y) * f32::from(SHADES)) as u16)
            }
            Paint::Art(art) => return self.art(art),
        };
        self.surface_texture(&texture)
    }

    pub(crate) fn art(&mut self, art: &Art) -> RecordId {
        if let Some(&id) = self.pictures.get(art.name) {
            return id;
        }
        let texture = match (art.ink, art.finish) {
            (Ink::Indexed(draw, variant), _) => indexed(art.size, |at| draw(at, variant)),
            (Ink::Colour(draw), Finish::Matt) if art.size >= LARGE => grainy(art.size, draw),
            (Ink::Colour(draw), Finish::Matt | Finish::Luminous) => opaque(art.size, draw),
            (Ink::Colour(draw), _) => clear(art.size, draw),
        };
        let id = self.surface_texture(&texture);
        self.pictures.insert(art.name, id);
        id
    }

    /// The surface texture of a mask that blends the ground's textures.
    pub(crate) fn mask(&mut self, size: u32, cover: impl Fn(Vec2) -> f32) -> RecordId {
        self.surface_texture(&texture(size, PixelFormat::LAND_ALPHA, |at| {
            [(cover(at) * 255.0).round() as u8]
        }))
    }

    /// A picture of a model. `palette` has the colours of any dyes.
    pub(crate) fn icon(&mut self, model: &Model, palette: &[u32]) -> RecordId {
        let icon = Icon::of(model, palette);
        // Clients take pure white for an outline.
        self.icon_layer(|at| icon.pixel(at).min(Vec4::new(0.99, 0.99, 0.99, 1.0)))
    }

    /// A picture that goes under or over an icon.
    pub(crate) fn icon_layer(&mut self, draw: impl Fn(Vec2) -> Vec4) -> RecordId {
        self.add(&clear(ICON_SIZE, draw))
    }

    fn surface_texture(&mut self, texture: &Texture) -> RecordId {
        let levels = vec![self.add(texture)];
        self.add(&SurfaceTexture { category: 0, levels })
    }
}

fn opaque(size: u32, draw: impl Fn(Vec2) -> Vec4) -> Texture {
    texture(size, PixelFormat::R8G8B8, |at| {
        let [blue, green, red, _] = argb(draw(at)).to_le_bytes();
        [blue, green, red]
    })
}

fn grainy(size: u32, draw: impl Fn(Vec2) -> Vec4) -> Texture {
    texture(size, PixelFormat::R5G6B5, |at| {
        let [blue, green, red, _] = argb(draw(at)).to_le_bytes();
        let steps = |channel: u8, most: u16| (u16::from(channel) * most + 127) / 255;
        (steps(red, 31) << 11 | steps(green, 63) << 5 | steps(blue, 31)).to_le_bytes()
    })
}

fn clear(size: u32, draw: impl Fn(Vec2) -> Vec4) -> Texture {
    texture(size, PixelFormat::A8R8G8B8, |at| argb(draw(at)).to_le_bytes())
}

fn indexed(size: u32, draw: impl Fn(Vec2) -> u16) -> Texture {
    Texture {
        palette: Some(BASE_PALETTE),
        ..texture(size, PixelFormat::INDEX16, |at| draw(at).to_le_bytes())
    }
}

fn texture<const N: usize>(
    size: u32,
    format: PixelFormat,
    draw: impl Fn(Vec2) -> [u8; N],
) -> Texture {
    let centre = |i: u32| (vec2((i % size) as f32, (i / size) as f32) + 0.5) / size as f32;
    let data = (0..size * size).flat_map(|i| draw(centre(i))).collect();
    Texture { width: size, height: size, format, data, ..Texture::default() }
}
