//! S3TC: blocks of 4 x 4 pixels, each eight bytes of colour after any eight of alpha.

use std::array;

use super::{R5G6B5, channel, little_endian};

pub(super) const BLOCK_SIDE: usize = 4;

/// How blocks store alpha: DXT1, DXT2 and 3, DXT4 and 5.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alpha {
    OneBit,
    Explicit,
    Blended,
}

impl Alpha {
    pub(super) fn block_bytes(self) -> usize {
        if self == Self::OneBit { 8 } else { 16 }
    }
}

pub(super) fn decode(kind: Alpha, data: &[u8], width: usize, height: usize) -> Vec<[u8; 4]> {
    let mut pixels = vec![[0; 4]; width * height];
    let mut blocks = data.chunks_exact(kind.block_bytes());
    for band in pixels.chunks_mut(width * BLOCK_SIDE) {
        for (left, block) in (0..width).step_by(BLOCK_SIDE).zip(&mut blocks) {
            let decoded = decode_block(kind, block);
            let across = BLOCK_SIDE.min(width - left);
            for (row, source) in band.chunks_mut(width).zip(decoded.chunks(BLOCK_SIDE)) {
                row[left..][..across].copy_from_slice(&source[..across]);
            }
        }
    }
    pixels
}

fn decode_block(kind: Alpha, block: &[u8]) -> [[u8; 4]; 16] {
    let (alpha, colour) = block.split_at(block.len() - 8);
    let (alpha, colour) = (little_endian(alpha), little_endian(colour));
    let (first, second) = (colour as u16, (colour >> 16) as u16);
    let [a, b] = [first, second].map(|end| R5G6B5.map(|mask| channel(end.into(), mask)));
    let between = |step, steps| array::from_fn(|i| mix(a[i], b[i], step, steps));
    let colours = if first > second || kind != Alpha::OneBit {
        [a, b, between(1, 3), between(2, 3)]
    } else {
        [a, b, between(1, 2), [0; 4]]
    };
    array::from_fn(|pixel| {
        let [red, green, blue, one_bit] = colours[(colour >> (32 + 2 * pixel) & 3) as usize];
        let opacity = match kind {
            Alpha::OneBit => one_bit,
            Alpha::Explicit => (alpha >> (4 * pixel) & 0xF) as u8 * 0x11,
            Alpha::Blended => blended_alpha(alpha, (alpha >> (16 + 3 * pixel) & 7) as u16),
        };
        [red, green, blue, opacity]
    })
}

fn blended_alpha(block: u64, code: u16) -> u8 {
    let [first, second, ..] = block.to_le_bytes();
    match code {
        0 => first,
        1 => second,
        _ if first > second => mix(first, second, code - 1, 7),
        6 => 0,
        7 => u8::MAX,
        _ => mix(first, second, code - 1, 5),
    }
}

fn mix(from: u8, to: u8, step: u16, steps: u16) -> u8 {
    ((u16::from(from) * (steps - step) + u16::from(to) * step) / steps) as u8
}
