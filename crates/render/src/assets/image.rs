//! Images as squares with all their mip levels, so that many fit one texture array.
//!
//! An image narrower than its square is repeated across it. Filtering and wrapping then work as
//! they would on the image alone, and the shader only scales its coordinates.

use std::sync::Arc;

use glam::Vec4;
use portalspace_base::RecordId;
use portalspace_dat::{self as dat, Missing};
use serde::{Deserialize, Serialize};

use super::Builder;

pub(crate) const MIN_SIDE: u32 = 64;
pub(super) const MAX_SIDE: u32 = 512;
/// In a clip map, the palette indices below this are holes.
const KEY_INDICES: u16 = 8;
/// The least alpha that the original's clip test passes, for images that are not indexed.
const CLIP_ALPHA: u8 = 200;
pub(super) const PLACEHOLDER_COLOUR: Pixel = [255, 0, 255, 255];

type Pixel = [u8; 4];

#[derive(Serialize, Deserialize)]
pub(crate) struct Texture {
    pub side: u32,
    /// How many times the square's width and height must be halved to give the image's.
    pub halvings: [u32; 2],
    pub indexed: bool,
    /// Its place, set on upload.
    pub page: u8,
    pub layer: u8,
}

/// What a surface makes of an image's alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Usage {
    Opaque,
    Cutout,
    Blended {
        clip_map: bool,
    },
    Inverted,
    /// Left as palette indices, for recolouring.
    Indices,
}

struct Grid<T> {
    size: [u32; 2],
    cells: Vec<T>,
}

impl Builder<'_> {
    pub(super) fn texture(&mut self, id: RecordId, usage: Usage) -> Texture {
        if usage == Usage::Indices
            && let Some(texture) = self.indexed_texture(id)
        {
            return texture;
        }
        let clip_map = matches!(usage, Usage::Cutout | Usage::Blended { clip_map: true });
        let mut image = self.pixels(id, clip_map);
        for [.., alpha] in &mut image.cells {
            *alpha = match usage {
                Usage::Opaque | Usage::Indices => 255,
                Usage::Cutout => 255 * u8::from(*alpha >= CLIP_ALPHA),
                Usage::Blended { .. } => *alpha,
                Usage::Inverted => 255 - *alpha,
            };
        }
        let size = image.size.map(fitted);
        let (square, texture) = image.resized(size).squared(false);
        let mut levels = square.mips(mean);
        if clip_map {
            fill_holes(&mut levels);
        }
        self.keep(&levels);
        texture
    }

    fn indexed_texture(&mut self, id: RecordId) -> Option<Texture> {
        let record = self.image(id)?;
        let indices = Grid::new([record.width, record.height], record.indices().ok()?)?;
        let palette = self.need::<dat::Palette>(record.palette?)?;
        let colour = |index: u16| {
            let [r, g, b, _] =
                palette.colours.get(usize::from(index)).map_or([0; 4], |it| it.to_rgba());
            to_floats([r, g, b, 255 * u8::from(index >= KEY_INDICES)])
        };
        // Indices cannot be averaged, so each coarser texel takes the most typical of its four.
        let typical = |four: [u16; 4]| {
            let mean = four.map(colour).iter().sum::<Vec4>() / 4.0;
            let error = |index: &u16| colour(*index).distance_squared(mean) as u32;
            four.into_iter().min_by_key(error).unwrap_or_default()
        };
        let size = indices.size.map(fitted);
        let from = |axis: usize, at: u32| at * indices.size[axis] / size[axis];
        let (square, texture) =
            Grid::filled(size, |x, y| indices.at(from(0, x), from(1, y))).squared(true);
        self.keep(&square.mips(typical));
        Some(texture)
    }

    /// A layer of the terrain's arrays, stretched to their size.
    pub(super) fn ground_layer(&mut self, id: RecordId, side: u32) {
        let mut image = self.pixels(id, false);
        image.cells.iter_mut().for_each(|[.., alpha]| *alpha = 255);
        self.keep(&image.resized([side.clamp(1, MAX_SIDE); 2]).mips(mean));
    }

    pub(super) fn detail_layer(&mut self, id: RecordId) {
        // An opaque image, such as the placeholder, could only darken. A clear layer changes nothing.
        let image = self.pixels(id, false);
        if image.cells.iter().any(|&[.., alpha]| alpha < u8::MAX) {
            self.keep(&image.resized([super::DETAIL_SIDE; 2]).mips(mean));
        }
    }

    /// The largest of a surface texture's images that the files have.
    pub(super) fn image(&mut self, id: RecordId) -> Option<Arc<dat::Texture>> {
        let levels = &self.need::<dat::SurfaceTexture>(id)?.levels;
        let mut found = None;
        for &level in levels {
            let is_coming =
                matches!(self.library.get::<dat::Texture>(level), Err(Missing::Pending));
            found = self.seek::<dat::Texture>(level);
            if found.is_some() || is_coming {
                break;
            }
        }
        if found.is_none() {
            self.warn(format!("the image of SurfaceTexture {id}: {}", Missing::Absent));
        }
        found
    }

    fn pixels(&mut self, id: RecordId, clip_map: bool) -> Grid<Pixel> {
        let decoded = self.image(id).and_then(|record| {
            let palette = record.palette.and_then(|palette| self.need::<dat::Palette>(palette));
            let image = record.to_rgba(palette.as_deref(), clip_map);
            let image =
                image.map_err(|why| self.warn(format!("SurfaceTexture {id}: {why}"))).ok()?;
            Grid::new(
                [image.width, image.height],
                bytemuck::try_cast_vec(image.rgba)
                    .unwrap_or_else(|(_, rgba)| rgba.as_chunks().0.to_vec()),
            )
        });
        let check =
            |x: u32, y: u32| [PLACEHOLDER_COLOUR, [60, 0, 60, 255]][((x ^ y) >> 3) as usize];
        decoded.unwrap_or_else(|| Grid::filled([16, 16], check))
    }

    fn keep<T: bytemuck::Pod>(&mut self, levels: &[Grid<T>]) {
        self.bulk.reserve_exact(levels.iter().map(|level| size_of_val(&*level.cells)).sum());
        for level in levels {
            self.bulk.extend_from_slice(bytemuck::cast_slice(&level.cells));
        }
    }
}

/// A power of two. Any other size is stretched well past itself, which blurs it less.
fn fitted(side: u32) -> u32 {
    let wanted = if side.is_power_of_two() { side } else { side.saturating_mul(4) };
    wanted.min(MAX_SIDE).next_power_of_two()
}

impl<T: Copy> Grid<T> {
    fn new(size: [u32; 2], cells: Vec<T>) -> Option<Self> {
        let fits = u64::from(size[0]) * u64::from(size[1]) == cells.len() as u64;
        (fits && !cells.is_empty()).then_some(Self { size, cells })
    }

    fn filled(size: [u32; 2], cell: impl Fn(u32, u32) -> T) -> Self {
        let mut cells = Vec::with_capacity((size[0] * size[1]) as usize);
        for y in 0..size[1] {
            cells.extend((0..size[0]).map(|x| cell(x, y)));
        }
        Self { size, cells }
    }

    /// Past the last row or column, that is repeated.
    fn at(&self, x: u32, y: u32) -> T {
        self.cells[(y.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)) as usize]
    }

    /// Repeats an image whose sides are powers of two until it is square.
    fn squared(self, indexed: bool) -> (Self, Texture) {
        let [width, height] = self.size;
        let side = width.max(height).max(MIN_SIDE);
        let halvings = self.size.map(|own| (side / own).ilog2());
        let square = match halvings {
            [0, 0] => self,
            _ => Self::filled([side; 2], |x, y| self.at(x % width, y % height)),
        };
        (square, Texture { side, halvings, indexed, page: 0, layer: 0 })
    }

    fn halved(&self, merge: impl Fn([T; 4]) -> T) -> Self {
        Self::filled(self.size.map(|side| side.div_ceil(2)), |x, y| {
            let (x, y) = (2 * x, 2 * y);
            merge([self.at(x, y), self.at(x + 1, y), self.at(x, y + 1), self.at(x + 1, y + 1)])
        })
    }

    fn mips(self, merge: impl Fn([T; 4]) -> T) -> Vec<Self> {
        let coarser = |last: &Self| (last.size[0] > 1).then(|| last.halved(&merge));
        std::iter::successors(Some(self), coarser).collect()
    }
}

impl Grid<Pixel> {
    fn resized(mut self, size: [u32; 2]) -> Self {
        while self.size[0] >= 2 * size[0] && self.size[1] >= 2 * size[1] {
            self = self.halved(mean);
        }
        if self.size == size {
            return self;
        }
        let source = |axis: usize, at: u32| {
            let exact =
                ((at as f32 + 0.5) * self.size[axis] as f32 / size[axis] as f32 - 0.5).max(0.0);
            (exact as u32, exact.fract())
        };
        Self::filled(size, |x, y| {
            let ((x, across), (y, down)) = (source(0, x), source(1, y));
            let row = |y| to_floats(self.at(x, y)).lerp(to_floats(self.at(x + 1, y)), across);
            to_pixel(row(y).lerp(row(y + 1), down))
        })
    }
}

/// Colours count by their alpha, so that what is not seen does not tint what is.
fn mean(four: [Pixel; 4]) -> Pixel {
    let [mut red, mut green, mut blue, mut weights] = [0; 4];
    for [r, g, b, alpha] in four {
        let weight = u32::from(alpha) * 16 + 1;
        red += u32::from(r) * weight;
        green += u32::from(g) * weight;
        blue += u32::from(b) * weight;
        weights += weight;
    }
    let channel = |sum: u32| ((sum + weights / 2) / weights) as u8;
    [channel(red), channel(green), channel(blue), ((weights + 28) / 64) as u8]
}

/// Gives holes the colour around them, or filtering would draw a dark line along every edge.
fn fill_holes(levels: &mut [Grid<Pixel>]) {
    for coarse in (1..levels.len()).rev() {
        let ([.., fine], [coarse, ..]) = levels.split_at_mut(coarse) else { continue };
        let side = fine.size[0];
        for (index, pixel) in (0..).zip(&mut fine.cells).filter(|(_, pixel)| pixel[3] == 0) {
            let [r, g, b, _] = coarse.at(index % side / 2, index / side / 2);
            *pixel = [r, g, b, 0];
        }
    }
}

fn to_floats(pixel: Pixel) -> Vec4 {
    Vec4::from(pixel.map(f32::from))
}

fn to_pixel(floats: Vec4) -> Pixel {
    (floats + 0.5).to_array().map(|channel| channel as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_never_darken_a_clip_map() {
        let leaf = |x, _| if x < 3 { [0, 200, 0, 255] } else { [0; 4] };
        let mut levels = Grid::filled([8, 8], leaf).mips(mean);
        fill_holes(&mut levels);
        assert_eq!(levels.len(), 4);
        assert!(levels.iter().flat_map(|level| &level.cells).all(|pixel| pixel[1] == 200));
        assert_eq!(levels[3].cells, [[0, 200, 0, 96]]);
    }
}
