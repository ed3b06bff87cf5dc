//! Building materials: plain colours and repeating patterns.

use glam::{Vec2, Vec4, vec2};

use crate::kit::{
    Art,
    Paint::{self, Glow, Tint},
    chance, clouds, noise, pebbles, pixel, step,
};

pub(crate) const TIMBER: Paint = Tint(0x66442B);
pub(crate) const OAK: Paint = Tint(0xA5733F);
pub(crate) const BARK: Paint = Tint(0x6F4E34);
pub(crate) const IRON: Paint = Tint(0x45434A);
pub(crate) const STEEL: Paint = Tint(0xC3CCD4);
pub(crate) const GOLD: Paint = Tint(0xE3AE3C);
pub(crate) const ROCK: Paint = Tint(0xA8A092);
pub(crate) const SLATE: Paint = Tint(0x6D6F7A);
pub(crate) const LINEN: Paint = Tint(0xEADFC4);
pub(crate) const STRAW: Paint = Tint(0xD9B45A);
pub(crate) const RED: Paint = Tint(0xB8402F);
pub(crate) const ORANGE: Paint = Tint(0xDE8030);
pub(crate) const TEAL: Paint = Tint(0x3B7F7C);
pub(crate) const BLUE: Paint = Tint(0x4569A8);
pub(crate) const LEAF: Paint = Tint(0x62963C);
pub(crate) const NEEDLES: Paint = Tint(0x3A7048);
pub(crate) const SOOT: Paint = Tint(0x241D1B);
pub(crate) const FLAME: Paint = Glow(0xFFD98A);

/// The colour of lamplight.
pub(crate) const LAMPLIGHT: u32 = 0xFFC98A;

pub(crate) const PLASTER: Paint =
    Paint::Art(&Art { size: 64, ..Art::pattern("plaster", 3.0, |at| plaster(at, 0xF6E6C0)) });
pub(crate) const ROSE_PLASTER: Paint =
    Paint::Art(&Art { size: 64, ..Art::pattern("rose plaster", 3.0, |at| plaster(at, 0xF2C8A0)) });
pub(crate) const MASONRY: Paint =
    Paint::Art(&Art::pattern("masonry", 2.0, |at| masonry(at, 0xB4A68C)));
pub(crate) const VAULT: Paint = Paint::Art(&Art::pattern("vault", 3.0, |at| masonry(at, 0x96928F)));
pub(crate) const FLAGSTONES: Paint =
    Paint::Art(&Art::pattern("flagstones", 4.0, |at| stones(at, 5, 0x8C867C)));
pub(crate) const CAVE: Paint = Paint::Art(&Art::pattern("cave", 6.0, |at| stones(at, 4, 0x8C92A8)));
pub(crate) const COBBLES: Paint =
    Paint::Art(&Art { size: 256, ..Art::pattern("cobbles", 4.4, cobbles) });
pub(crate) const PLANKS: Paint =
    Paint::Art(&Art::pattern("planks", 2.4, |at| planks(at, 0xB4824C)));
pub(crate) const DOOR_BOARDS: Paint =
    Paint::Art(&Art::pattern("door boards", 2.7, |at| planks(at, 0xC8884A)));
pub(crate) const DARK_PLANKS: Paint =
    Paint::Art(&Art::pattern("dark planks", 2.0, |at| planks(at, 0x7A5232)));
pub(crate) const RED_TILES: Paint =
    Paint::Art(&Art::pattern("red tiles", 2.6, |at| tiles(at, 0xB9573A)));
pub(crate) const BLUE_TILES: Paint =
    Paint::Art(&Art::pattern("blue tiles", 2.6, |at| tiles(at, 0x587688)));
pub(crate) const THATCH: Paint = Paint::Art(&Art::pattern("thatch", 2.8, thatch));
pub(crate) const STRIPES: Paint = Paint::Art(&Art::pattern("stripes", 2.0, |at| {
    pixel(if (at.x * 4.0).fract() < 0.5 { 0xC04A36 } else { 0xF1E4C6 }, 0.6)
}));

fn plaster(at: Vec2, colour: u32) -> Vec4 {
    pixel(colour, 0.48 + 0.18 * clouds(at, 4, 1))
}

/// Which unit of a running bond holds a point (as a number from 0 to 1), and where in it.
fn bond(at: Vec2, columns: i32, rows: i32) -> (f32, Vec2) {
    let row = (at.y * rows as f32).floor();
    let x = at.x * columns as f32 + 0.5 * row;
    (chance((x as i32).rem_euclid(columns), row as i32, 2), vec2(x, at.y * rows as f32).fract())
}

fn masonry(at: Vec2, colour: u32) -> Vec4 {
    let (tone, within) = bond(at, 3, 6);
    let margin = ((0.5 - (within - 0.5).abs()) * vec2(2.0, 1.0)).min_element();
    let face = 0.42 + 0.3 * tone + 0.2 * (clouds(at, 8, 3) - 0.5) + 0.14 * (0.5 - within.y);
    pixel(colour, face * step(0.0, 0.1, margin + 0.06 * noise(at, [24, 24], 4) - 0.03))
}

fn stones(at: Vec2, across: i32, colour: u32) -> Vec4 {
    let stone = pebbles(at, across, 5);
    let face = 0.45 + 0.28 * stone.tone - 0.12 * stone.offset.y + 0.1 * (clouds(at, 8, 6) - 0.5);
    pixel(colour, 0.08 + (face - 0.08) * step(0.01, 0.08, stone.margin))
}

/// Round stones of several sands, with moss between some of them.
fn cobbles(at: Vec2) -> Vec4 {
    let stone = pebbles(at, 13, 11);
    let colour = [0xCDB48C, 0xC4AE90, 0xCFAE84, 0xBBAC92][(stone.tone * 28.0) as usize % 4];
    let face = pixel(colour, 0.5 + 0.16 * stone.tone - 0.14 * stone.offset.y);
    let joint =
        pixel(0x9C8462, 0.55).lerp(pixel(0x7E9448, 0.55), step(0.5, 0.7, clouds(at, 3, 12)));
    joint.lerp(face, step(0.025, 0.07, stone.margin.min(0.66 - stone.offset.length())))
}

fn planks(at: Vec2, colour: u32) -> Vec4 {
    let board = (at.x * 8.0).floor();
    let along = (at.y + chance(board as i32, 0, 7)).fract();
    let gap = step(0.0, 0.12, (at.x * 8.0).fract()) * step(0.0, 0.014, along);
    let grain = noise(vec2(at.x, along), [64, 4], 8);
    pixel(colour, (0.4 + 0.22 * chance(board as i32, 1, 7) + 0.16 * grain) * gap)
}

/// Rows of round-ended tiles, each in the shadow of the row above.
fn tiles(at: Vec2, colour: u32) -> Vec4 {
    let rows = 6;
    let (tone, within) = bond(at, 8, rows);
    let tip = 1.0 - 1.1 * (within.x - 0.5).powi(2);
    let lit = 0.22 + 0.26 * tone + 0.36 * step(0.0, 0.7, within.y);
    let edge = step(0.0, 0.08, tip - within.y) * step(0.5, 0.42, (within.x - 0.5).abs()).max(0.5);
    pixel(colour, 0.08 + (lit - 0.08) * edge)
}

fn thatch(at: Vec2) -> Vec4 {
    let course = (at.y * 4.0 + 0.25 * noise(at, [32, 1], 9)).fract();
    pixel(0xC9A253, 0.2 + 0.3 * step(0.0, 0.6, course) + 0.35 * noise(at, [64, 4], 10))
}
