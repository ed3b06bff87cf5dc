//! The terrain's textures, and the masks that blend them.

use glam::{Vec2, Vec4, vec2};

use crate::kit::{Art, clouds, noise, pebbles, pixel, shaded, step};

/// The kinds of ground in use, with the game's number for each.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ground {
    Rock = 0,
    Meadow = 1,
    Lawn = 3,
    Dirt = 7,
    Heath = 9,
    Snow = 15,
    Pond = 17,
    Forest = 21,
    Road = 32,
}

/// How many times a texture repeats across a 24 m cell.
pub(crate) const TILING: u32 = 2;

impl Ground {
    pub(crate) const ALL: [Self; 9] = [
        Self::Rock,
        Self::Meadow,
        Self::Lawn,
        Self::Dirt,
        Self::Heath,
        Self::Snow,
        Self::Pond,
        Self::Forest,
        Self::Road,
    ];

    pub(crate) fn art(self) -> Art {
        let (name, draw) = self.picture();
        // What is seldom walked on needs less detail.
        let size =
            if matches!(self, Self::Rock | Self::Heath | Self::Snow | Self::Pond | Self::Dirt) {
                128
            } else {
                256
            };
        Art { size, ..Art::pattern(name, 12.0, draw) }
    }

    pub(crate) fn colour(self, at: Vec2) -> Vec4 {
        self.picture().1(at)
    }

    fn picture(self) -> (&'static str, fn(Vec2) -> Vec4) {
        match self {
            Self::Rock => ("Rock", |at| crag(at, 0x8F8C88)),
            Self::Meadow => ("Meadow", |at| turf(at, 0x83A848, 0x98B24E)),
            Self::Lawn => ("Lawn", |at| turf(at, 0x6E9E44, 0x86AC48)),
            Self::Dirt => ("Dirt", |at| earth(at, 0x9C7E54)),
            Self::Heath => ("Heath", |at| turf(at, 0x8A9C50, 0xA5A560)),
            Self::Snow => ("Snow", |at| pixel(0xEEF1F6, 0.5 + 0.14 * clouds(at, 4, 40))),
            Self::Pond => ("Pond", water),
            Self::Forest => ("Forest", |at| turf(at, 0x55853F, 0x688F40)),
            Self::Road => ("Road", |at| earth(at, 0xBDA070)),
        }
    }
}

/// Soft drifts of two greens, flecked with blades.
fn turf(at: Vec2, lush: u32, dry: u32) -> Vec4 {
    let clump = pebbles(at, 40, 41);
    let light = 0.5 + 0.1 * clump.tone + 0.09 * noise(at, [128, 128], 42) - 0.05 * clump.offset.y;
    shaded(lush, light).lerp(shaded(dry, light), step(0.3, 0.7, clouds(at, 4, 43))).extend(1.0)
}

fn earth(at: Vec2, colour: u32) -> Vec4 {
    let grit = pebbles(at, 44, 44);
    let stone = step(0.26, 0.16, grit.offset.length()) * step(0.6, 0.7, grit.tone);
    let light = 0.44 + 0.2 * clouds(at, 6, 45) + 0.08 * noise(at, [96, 96], 46);
    pixel(colour, light + stone * (0.14 - 1.2 * grit.offset.y))
}

fn water(at: Vec2) -> Vec4 {
    let bent = at + 0.04 * vec2(noise(at, [8, 8], 35), noise(at, [8, 8], 36));
    let ripple = step(0.1, 0.0, pebbles(bent, 9, 37).margin) * noise(at, [4, 4], 38);
    pixel(0x4C94AC, 0.5 + 0.14 * clouds(at, 3, 39)).lerp(pixel(0xC4E6E6, 0.6), 0.3 * ripple)
}

fn crag(at: Vec2, colour: u32) -> Vec4 {
    let plate = pebbles(at, 4, 47);
    let light = 0.36 + 0.2 * plate.tone + 0.2 * clouds(at, 8, 48);
    pixel(colour, light - 0.14 * step(0.04, 0.0, plate.margin))
}

/// Where an overlay shows (0) and where it does not (1), north up. `inside` is how far a place lies
/// inside the overlay, in cells. The edge is ragged, but not at the cell's borders, where masks
/// that are turned in different ways have to meet.
fn mask(at: Vec2, inside: f32, raggedness: f32, blur: f32, seed: u32) -> f32 {
    let free = step(0.5, 0.4, (at - 0.5).abs().max_element());
    step(blur, -blur, inside + raggedness * free * (clouds(at, 6, seed) - 0.5))
}

/// Covers the north-west corner.
pub(crate) fn corner_mask(at: Vec2, variant: u32) -> f32 {
    mask(at, 0.5 - at.length(), 0.35, 0.09, 50 + 3 * variant)
}

/// Covers the west side.
pub(crate) fn side_mask(at: Vec2) -> f32 {
    mask(at, 0.5 - at.x, 0.35, 0.09, 70)
}

/// A road from the north-west corner: along the west side if `lean` is 0, across the cell if it is
/// 1, and only clipping that corner if it is -1. All three are equally wide at the cell's borders.
pub(crate) fn road_mask(at: Vec2, lean: f32) -> f32 {
    const HALF_WIDTH: f32 = 0.105;
    mask(at, HALF_WIDTH - (at.x - lean * at.y).abs(), 0.07, 0.022, 80)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_road_meet_without_a_step() {
        for across in (0..24).map(|metres| metres as f32 / 24.0) {
            let straight = road_mask(Vec2::X * across, 0.0);
            for (border, lean) in [(Vec2::X, 1.0), (Vec2::Y, 1.0), (Vec2::X, -1.0), (Vec2::Y, -1.0)]
            {
                assert_eq!(road_mask(border * across, lean), straight, "{across} along {border}");
            }
        }
    }
}
