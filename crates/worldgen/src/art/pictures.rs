//! Pictures that are shown once rather than repeated: windows, signs, rugs, shadows, plants.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::kit::{Art, Finish, Paint, chance, clouds, distance_to_line, noise, pixel, rgb, step};

/// A window from outside, with a lamp burning behind it.
pub(crate) const LIT_WINDOW: Paint =
    Paint::Art(&Art::small("lit window", Finish::Luminous, |at| {
        window(at, rgb(0xFFE9A6).lerp(rgb(0xE59A45), at.distance(vec2(0.5, 0.7)) * 1.5))
    }));
/// A window from inside.
pub(crate) const PALE_WINDOW: Paint =
    Paint::Art(&Art::small("pale window", Finish::Luminous, |at| {
        window(at, rgb(0x9CC0DA).lerp(rgb(0xDDE6D4), at.y))
    }));
pub(crate) const INN_SIGN: Paint = Paint::Art(&Art::picture("inn sign", Finish::Matt, inn_sign));
pub(crate) const RUG: Paint = Paint::Art(&Art::picture("rug", Finish::Matt, rug));
pub(crate) const BANNER: Paint = Paint::Art(&Art::picture("banner", Finish::CutOut, banner));
pub(crate) const LANDSCAPE: Paint = Paint::Art(&Art::picture("landscape", Finish::Matt, landscape));
pub(crate) const GRASS: Paint =
    Paint::Art(&Art::picture("grass", Finish::CutOut, |at| tuft(at, None)));
pub(crate) const POPPIES: Paint =
    Paint::Art(&Art::picture("poppies", Finish::CutOut, |at| tuft(at, Some(0xE2503A))));
pub(crate) const DAISIES: Paint =
    Paint::Art(&Art::picture("daisies", Finish::CutOut, |at| tuft(at, Some(0xFBF3DC))));
pub(crate) const CORNFLOWERS: Paint =
    Paint::Art(&Art::picture("cornflowers", Finish::CutOut, |at| tuft(at, Some(0x7F8CE6))));

/// Shade that is laid on the ground, to seat things on it even where no shadows are cast.
pub(crate) const ROUND_SHADOW: Paint =
    Paint::Art(&Art::small("round shadow", Finish::Blended, |at| {
        rgb(SHADOW).extend(0.28 * step(0.5, 0.24, at.distance(Vec2::splat(0.5))))
    }));
pub(crate) const SQUARE_SHADOW: Paint =
    Paint::Art(&Art::small("square shadow", Finish::Blended, |at| {
        let outside = ((at - 0.5).abs() - 0.34).max(Vec2::ZERO).length();
        rgb(SHADOW).extend(0.42 * step(0.16, 0.0, outside))
    }));
/// The shadow under eaves, darkest at the top.
pub(crate) const EAVES_SHADOW: Paint =
    Paint::Art(&Art::small("eaves shadow", Finish::Blended, |at| {
        rgb(SHADOW).extend(0.3 * step(1.0, 0.1, at.y))
    }));
const SHADOW: u32 = 0x101C20;

/// A patch of trodden earth.
pub(crate) const BARE_EARTH: Paint =
    Paint::Art(&Art::picture("bare earth", Finish::Blended, |at| {
        let reach = at.distance(Vec2::splat(0.5)) + 0.16 * clouds(at, 6, 20);
        pixel(0xA88A5C, 0.34 + 0.3 * clouds(at, 12, 21) + 0.14 * noise(at, [64, 64], 22))
            .with_w(step(0.52, 0.44, reach))
    }));
pub(crate) const PUFF: Paint = Paint::Art(&Art {
    size: 32,
    ..Art::picture("puff", Finish::Blended, |at| {
        let reach = at.distance(Vec2::splat(0.5)) + 0.12 * noise(at, [5, 5], 26);
        rgb(0xD9D4CE).extend(step(0.52, 0.2, reach))
    })
});
pub(crate) const SWIRL: Paint = Paint::Art(&Art::picture("swirl", Finish::Veil, |at| {
    let reach = (at - 0.5).length() * 2.0;
    let arms = 0.5 + 0.5 * (3.0 * (at - 0.5).to_angle() + 11.0 * reach).sin();
    let colour = rgb(0x5426B8).lerp(rgb(0xD08CFF), arms).lerp(Vec3::ONE, step(0.45, 0.0, reach));
    colour.extend(step(1.0, 0.6, reach + 0.18 * (1.0 - arms)) * 0.92)
}));

/// A spot of light that fades to its rim.
pub(crate) fn halo(at: Vec2, colour: u32) -> Vec4 {
    rgb(colour).extend((1.0 - (at - 0.5).length() * 2.0).max(0.0).powi(2))
}

fn window(at: Vec2, glass: Vec3) -> Vec4 {
    let from_middle = (at - 0.5).abs();
    let bar = from_middle.min_element() < 0.03 || from_middle.max_element() > 0.46;
    let lattice = (vec2(at.x + at.y, at.x - at.y + 1.0) * 4.0).fract() - 0.5;
    let lead = step(0.43, 0.48, lattice.abs().max_element());
    if bar { pixel(0x33241A, 0.6) } else { glass.lerp(rgb(0x5A4028), 0.5 * lead).extend(1.0) }
}

/// A foaming golden tankard on green.
fn inn_sign(at: Vec2) -> Vec4 {
    let rim = (at - 0.5).abs().max_element();
    let foam = [(0.33, 0.3), (0.45, 0.26), (0.56, 0.3), (0.3, 0.39)];
    let mug = (at.x - 0.45).abs() < 0.15 + 0.05 * at.y && (0.3..0.78).contains(&at.y);
    let handle = (at.distance(vec2(0.64, 0.53)) - 0.12).abs() < 0.03;
    if foam.iter().any(|&centre| at.distance(centre.into()) < 0.08) {
        pixel(0xFFF6E0, 0.9 - at.y)
    } else if mug {
        let hoop = (at.y - 0.46).abs() < 0.015 || (at.y - 0.68).abs() < 0.015;
        pixel(0xE8B23E, if hoop { 0.1 } else { 1.4 - 1.7 * at.x })
    } else if handle || (0.42..0.45).contains(&rim) {
        pixel(0xE8B23E, 0.55)
    } else {
        pixel(0x2C5F4C, 0.4 + 0.3 * noise(at, [3, 40], 27))
    }
}

fn rug(at: Vec2) -> Vec4 {
    let from_middle = (at - 0.5).abs();
    let (rim, diamond) = (from_middle.max_element(), from_middle.element_sum());
    let colour = match (rim, diamond) {
        (0.47.., _) | (0.36..0.38, _) => 0xDDB968,
        (0.38.., _) if (diamond * 12.0).fract() < 0.3 => 0xDDB968,
        (0.38.., _) | (_, 0.1..0.2) => 0x2F5560,
        (_, ..0.1 | 0.25..0.28) => 0xDDB968,
        _ => 0x9E3529,
    };
    pixel(colour, 0.45 + 0.2 * noise(at, [64, 64], 28))
}

/// A swallow-tailed hanging with a sun on it.
fn banner(at: Vec2) -> Vec4 {
    let off_centre = (at.x - 0.5).abs();
    let from_sun = (at - vec2(0.5, 0.36)) * vec2(1.0, 2.0);
    let sun = from_sun.length() < 0.22 + 0.06 * (from_sun.to_angle() * 8.0).cos();
    let hem = 0.82 + 0.36 * off_centre - at.y;
    let colour = if sun || hem < 0.04 || off_centre > 0.44 { 0xE3B448 } else { 0x99302C };
    pixel(colour, 0.55 + 0.15 * (at.x * 2.0 * TAU).sin()).with_w(f32::from(hem > 0.0))
}

fn landscape(at: Vec2) -> Vec4 {
    let ridge = |seed, cells| noise(vec2(at.x, 0.0), [cells, 1], seed);
    if (at - 0.5).abs().max_element() > 0.44 {
        pixel(0xC79A3E, 0.9 - at.y * 0.6)
    } else if at.y > 0.62 + 0.16 * ridge(29, 3) {
        pixel(0x6C9A44, 1.4 - at.y)
    } else if at.y > 0.34 + 0.3 * ridge(30, 6) {
        pixel(0x66809C, 1.2 - at.y)
    } else if at.distance(vec2(0.68, 0.28)) < 0.08 {
        pixel(0xFFF0B8, 0.6)
    } else {
        rgb(0x8FB8D8).lerp(rgb(0xF6CE96), at.y * 1.8).extend(1.0)
    }
}

/// Blades of grass, some of them tipped with a flower.
fn tuft(at: Vec2, flower: Option<u32>) -> Vec4 {
    let green = pixel(0x7DAA46, 1.05 - 0.7 * at.y);
    let mut colour = green.with_w(0.0);
    for blade in 0..11 {
        let across = (blade as f32 - 5.0) / 5.0;
        let tip = vec2(0.5 + 0.4 * across, 0.12 + 0.45 * chance(blade, 0, 31));
        match flower {
            Some(petals) if blade % 2 == 1 && at.distance(tip) < 0.075 => {
                return pixel(if at.distance(tip) < 0.025 { 0xF2C230 } else { petals }, 0.6);
            }
            _ => {}
        }
        let width = 0.006 + 0.034 * (at.y - tip.y).max(0.0);
        if distance_to_line(at, vec2(0.5 + 0.2 * across, 1.0), tip) < width {
            colour = green;
        }
    }
    colour
}
