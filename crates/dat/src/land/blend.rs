//! Chooses the textures and masks that paint one cell of ground (`TexMerge`).
//!
//! A set of corners is four bits: 1 south-west, 2 south-east, 4 north-east, 8 north-west.

use super::{Ground, fraction};
use crate::{GroundArt, GroundMask, GroundTexture};

const ALL_CORNERS: u32 = 0xF;

/// One cell's paint, bottom layer first.
#[derive(Clone, Debug, PartialEq)]
pub struct Blend {
    /// The corners' kinds and roads, packed. Cells with equal codes are painted alike.
    pub code: u32,
    pub base: GroundTexture,
    /// At most three.
    pub overlays: Vec<Layer>,
    /// At most two.
    pub roads: Vec<Layer>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    pub texture: GroundTexture,
    /// A surface texture, north up, that is 0 where the layer shows.
    pub mask: portalspace_base::RecordId,
    /// How far to turn the mask, anticlockwise.
    pub quarter_turns: u8,
}

impl Ground {
    /// A layer for which `art` has no mask is left out.
    pub fn blend(&self, x: usize, y: usize, art: &GroundArt) -> Blend {
        let points = self.corner_points(x, y);
        let kinds = points.map(|point| u32::from(point.kind()));
        let code = points.iter().fold(1, |code, point| code << 2 | u32::from(point.road()));
        let code = kinds.iter().fold(code, |code, kind| code << 5 | kind);
        let paved = (0..4).filter(|&corner| points[corner].road() != 0).map(|c| 1 << c).sum();

        let texture = |kind| {
            art.textures.get(&kind).or(art.textures.values().next()).copied().unwrap_or_default()
        };
        if paved == ALL_CORNERS {
            return Blend { code, base: texture(GroundArt::ROAD), overlays: vec![], roads: vec![] };
        }
        let roll = fraction(code.wrapping_mul(0x523A_A99E).wrapping_sub(0x51C9_E74A));
        // The roll only picks the mask to try first.
        let layer = |kind, corners, masks: &[GroundMask]| {
            let first = (roll * masks.len() as f64) as usize;
            masks[first..].iter().chain(&masks[..first]).find_map(|mask| {
                let quarter_turns = turns_between(mask.corners, corners)?;
                Some(Layer { texture: texture(kind), mask: mask.texture, quarter_turns })
            })
        };
        let (base, patches) = patches(kinds);
        let overlays = patches.into_iter().filter_map(|(kind, corners)| {
            let one_corner = corners.is_power_of_two();
            layer(kind, corners, if one_corner { &art.corner_masks } else { &art.side_masks })
        });
        let roads = road_pieces(paved).into_iter().filter(|&corners| corners != 0);
        let roads = roads.filter_map(|corners| layer(GroundArt::ROAD, corners, &art.road_masks));
        Blend { code, base: texture(base), overlays: overlays.collect(), roads: roads.collect() }
    }
}

/// The first kind that occurs twice (or else the first), and the others with their corners.
fn patches(kinds: [u32; 4]) -> (u32, Vec<(u32, u32)>) {
    let base = kinds[(0..4).find(|&i| kinds[i + 1..].contains(&kinds[i])).unwrap_or(0)];
    let mut patches: Vec<(u32, u32)> = Vec::new();
    for (corner, kind) in [1, 2, 4, 8].into_iter().zip(kinds).filter(|&(_, kind)| kind != base) {
        match patches.last_mut() {
            Some(last) if *last == (kind, corner >> 1) => last.1 |= corner,
            _ => patches.push((kind, corner)),
        }
    }
    (base, patches)
}

/// Three paved corners make a bend, which is drawn as its two sides.
fn road_pieces(paved: u32) -> [u32; 2] {
    match paved {
        0b1110 => [0b0110, 0b1100],
        0b1101 => [0b1001, 0b1100],
        0b1011 => [0b1001, 0b0011],
        0b0111 => [0b0011, 0b0110],
        _ => [paved, 0],
    }
}

fn turns_between(from: u32, to: u32) -> Option<u8> {
    (0..4).find(|&turns| (from << turns | from >> (4 - turns)) & ALL_CORNERS == to)
}
