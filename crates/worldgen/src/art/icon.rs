//! Icons, which are small pictures of models.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};

use crate::kit::{Corner, Ink, Model, Paint, SHADES, pixel, rgb};

/// The side of the game's icons, in pixels.
pub(crate) const ICON_SIZE: u32 = 32;
/// Each pixel is the mean of two by two samples.
const SAMPLES: usize = 2 * ICON_SIZE as usize;

/// A model seen from the south and a little above, on nothing.
pub(crate) struct Icon(Vec<(f32, Vec4)>);

impl Icon {
    /// `palette` has the colours of any dyes, as `0xAARRGGBB`.
    pub(crate) fn of(model: &Model, palette: &[u32]) -> Self {
        let model = model.clone().facing(20.0).tipped(-20.0);
        let (min, max) = model.bounds();
        let model = model.moved(-min.midpoint(max)).scaled(0.92 / (max - min).xz().max_element());
        let mut icon = Self(vec![(f32::MAX, Vec4::ZERO); SAMPLES * SAMPLES]);
        for face in &model.faces {
            for pair in face.corners[1..].windows(2) {
                icon.fill([face.corners[0], pair[0], pair[1]], |uv| {
                    colour(face.paint, uv, palette)
                });
            }
        }
        icon
    }

    pub(crate) fn pixel(&self, at: Vec2) -> Vec4 {
        let first = (at * ICON_SIZE as f32).as_usizevec2() * 2;
        let sum: Vec4 = [0, 1, SAMPLES, SAMPLES + 1]
            .map(|step| self.0[first.y * SAMPLES + first.x + step].1)
            .iter()
            .sum();
        (sum.truncate() / sum.w.max(1e-3)).extend(sum.w / 4.0)
    }

    fn fill(&mut self, corners: [Corner; 3], colour: impl Fn(Vec2) -> Vec4) {
        let [a, b, c] =
            corners.map(|corner| (vec2(corner.at.x, -corner.at.z) + 0.5) * SAMPLES as f32);
        let area = (b - a).perp_dot(c - a);
        let (first, last) = (a.min(b).min(c).as_usizevec2(), a.max(b).max(c).as_usizevec2());
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let at = vec2(x as f32, y as f32) + 0.5;
            let shares = vec3(
                (b - at).perp_dot(c - at),
                (c - at).perp_dot(a - at),
                (a - at).perp_dot(b - at),
            ) / area;
            let blend = |value: fn(Corner) -> f32| shares.dot(corners.map(value).into());
            let depth = blend(|corner| corner.at.y);
            if shares.cmpge(Vec3::ZERO).all() && depth < self.0[y * SAMPLES + x].0 {
                let light = 0.8 + 0.3 * blend(|corner| corner.normal.dot(vec3(-0.5, -0.6, 0.6)));
                let uv = vec2(blend(|corner| corner.uv.x), blend(|corner| corner.uv.y));
                let colour = colour(uv);
                self.0[y * SAMPLES + x] =
                    (depth, (colour.truncate() * light).extend(1.0) * colour.w);
            }
        }
    }
}

fn colour(paint: Paint, uv: Vec2, palette: &[u32]) -> Vec4 {
    let entry = |index: u16| rgb(palette[usize::from(index)]).extend(1.0);
    match paint {
        Paint::Tint(colour) | Paint::Gem(colour) => pixel(colour, 1.0 - uv.y),
        Paint::Glow(colour) | Paint::Halo(colour) => rgb(colour).extend(1.0),
        Paint::Dye(first) => entry(first + ((1.0 - uv.y) * f32::from(SHADES)) as u16),
        Paint::Art(art) => match art.ink {
            Ink::Colour(draw) => draw(uv.fract_gl()),
            Ink::Indexed(draw, variant) => entry(draw(uv, variant)),
        },
    }
}
