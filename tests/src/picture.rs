//! A screenshot's pixels.

use std::{collections::HashSet, fs, io::Cursor};

use crate::Pixel;

pub struct Picture {
    pub width: i64,
    pub height: i64,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub(crate) fn decode(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes
            .chunks(frame.color_type.samples())
            .map(|pixel| [pixel[0], pixel[1], pixel[2]])
            .collect();
        Self { width: frame.width.into(), height: frame.height.into(), pixels }
    }

    /// The top left `size` pixels, with each square of `factor` (an odd number) averaged into one.
    pub fn reduced(&self, size: [i64; 2], factor: i64) -> Self {
        let [width, height] = size.map(|side| side / factor);
        let pixels = (0..width * height).map(|index| {
            let [x, y] = [index % width, index / width].map(|at| at * factor + factor / 2);
            self.mean(Pixel { x, y }, factor / 2).map(|channel| channel.round() as u8)
        });
        Self { width, height, pixels: pixels.collect() }
    }

    pub fn save(&self, path: &str) {
        let mut encoder = png::Encoder::new(
            fs::File::create(path).unwrap(),
            self.width as u32,
            self.height as u32,
        );
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::High);
        encoder.write_header().unwrap().write_image_data(self.pixels.as_flattened()).unwrap();
    }

    /// The share of pixels that plainly differ from a file's, below the top quarter where clouds drift.
    pub fn difference_from(&self, path: &str) -> f64 {
        let other = Self::decode(&fs::read(path).unwrap_or_else(|why| panic!("{path}: {why}")));
        assert_eq!([self.width, self.height], [other.width, other.height]);
        self.changed(&other, Pixel { x: 0, y: self.height / 4 + self.width }, self.width)
    }

    /// The place that is these shares of the way across and down.
    pub fn at(&self, across: f64, down: f64) -> Pixel {
        Pixel { x: (across * self.width as f64) as i64, y: (down * self.height as f64) as i64 }
    }

    /// The pixels of the square that reaches `reach` to each side of `centre`, with their places.
    pub fn around(&self, centre: Pixel, reach: i64) -> impl Iterator<Item = (Pixel, [u8; 3])> {
        let span =
            move |middle: i64, size: i64| (middle - reach).max(0)..(middle + reach + 1).min(size);
        let places = span(centre.y, self.height)
            .flat_map(move |y| span(centre.x, self.width).map(move |x| Pixel { x, y }));
        places.map(|place| (place, self.pixels[(place.y * self.width + place.x) as usize]))
    }

    pub fn mean(&self, centre: Pixel, reach: i64) -> [f64; 3] {
        let count = self.around(centre, reach).count() as f64;
        [0, 1, 2].map(|channel| {
            self.around(centre, reach).map(|(_, rgb)| f64::from(rgb[channel])).sum::<f64>() / count
        })
    }

    pub fn distinct_colours(&self, centre: Pixel, reach: i64) -> usize {
        self.around(centre, reach).map(|(_, rgb)| rgb).collect::<HashSet<_>>().len()
    }

    /// The share of pixels round `centre` that plainly differ between the two pictures.
    pub fn changed(&self, other: &Self, centre: Pixel, reach: i64) -> f64 {
        let pairs = self.around(centre, reach).zip(other.around(centre, reach));
        let differing =
            pairs.filter(|((_, a), (_, b))| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 12));
        differing.count() as f64 / self.around(centre, reach).count() as f64
    }
}
