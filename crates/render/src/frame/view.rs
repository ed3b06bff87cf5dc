//! The camera's matrices, and what can be seen through a part of the screen.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use portalspace_base::{Landblock, scene::Scene};

/// Statics are cut away within this many metres of a line of sight. `mesh.wgsl` has the same.
const CUTAWAY_RADIUS: f32 = 0.8;
/// How far beyond the subject the view ahead is cleared, in metres. This is less than a body's
/// radius, so that a wall which the subject faces stays whole.
const FOCUS_OVERSHOOT: f32 = 0.3;

pub(crate) struct View {
    pub landblock: Landblock,
    pub eye: Vec3,
    /// The point that no static may hide.
    pub subject: Option<Vec3>,
    pub rotation: Quat,
    pub projection: Mat4,
    pub to_clip: Mat4,
    /// The height in pixels of something a metre high and a metre away.
    pub pixels_a_radian: f32,
}

impl View {
    pub(crate) fn new(Scene { camera, subject, .. }: &Scene, height: u32) -> Self {
        let projection = camera.projection();
        Self {
            landblock: camera.position.cell.landblock(),
            eye: camera.position.frame.origin,
            subject: *subject,
            rotation: camera.position.frame.rotation,
            projection,
            to_clip: projection * camera.view(),
            pixels_a_radian: projection.y_axis.y * height as f32 / 2.0,
        }
    }

    /// The two lines from the eye round which statics are cut away: one to the subject, and one
    /// straight ahead to just beyond it. They are far apart when a wall has pushed the camera in.
    pub(super) fn sight_lines(&self) -> Option<[Vec3; 2]> {
        let (to_subject, ahead) = (self.subject? - self.eye, self.rotation * Vec3::Y);
        Some([to_subject, ahead * (to_subject.dot(ahead).max(0.0) + FOCUS_OVERSHOOT)])
    }

    /// Whether a sphere reaches the space that is cut away.
    pub(super) fn is_near_sight_line(&self, centre: Vec3, radius: f32) -> bool {
        let offset = centre - self.eye;
        self.sight_lines().into_iter().flatten().any(|line| {
            let along = (offset.dot(line) / line.length_squared()).clamp(0.0, 1.0);
            offset.distance(line * along) <= radius + CUTAWAY_RADIUS
        })
    }

    /// Whether all that is lower than `top` lies well under both lines of sight, where nothing is
    /// cut away.
    pub(super) fn is_over(&self, top: f32) -> bool {
        self.subject.is_none_or(|subject| top + CUTAWAY_RADIUS < subject.z.min(self.eye.z))
    }

    /// The part of the screen in which any line of sight rises.
    pub(super) fn above_horizon(&self) -> Rect {
        let up = self.rotation.conjugate() * Vec3::Z;
        let at_the_sides = up.y + up.x.abs() / self.projection.x_axis.x;
        let lowest = -at_the_sides * self.projection.y_axis.y / up.z;
        if up.z > 0.0 {
            Rect { min: Vec2::new(-1.0, lowest), ..Rect::SCREEN }
        } else {
            Rect::SCREEN
        }
    }

    /// From another landblock's coordinates to the camera's.
    pub(crate) fn offset(&self, landblock: Landblock) -> Vec3 {
        self.landblock.offset_to(landblock)
    }
}

/// A part of the screen, which runs from -1 to 1 with Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub(crate) const SCREEN: Self = Self { min: Vec2::NEG_ONE, max: Vec2::ONE };
    pub(super) const EMPTY: Self = Self { min: Vec2::MAX, max: Vec2::MIN };

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmplt(max).all().then_some(Self { min, max })
    }
}

/// The four sides of what a projection puts in a [`Rect`].
#[derive(Clone, Copy)]
pub(super) struct Frustum {
    planes: Mat4,
    /// A point, and by what share of its distance from there a sphere may miss.
    spread: Option<(Vec3, f32)>,
}

impl Frustum {
    pub(super) fn new(to_clip: &Mat4, Rect { min, max }: Rect) -> Self {
        let (x, y, w) = (to_clip.row(0), to_clip.row(1), to_clip.row(3));
        let planes = [x - w * min.x, w * max.x - x, y - w * min.y, w * max.y - y];
        let [a, b, c, d] = planes.map(|plane| plane / plane.truncate().length());
        Self { planes: Mat4::from_cols(a, b, c, d).transpose(), spread: None }
    }

    /// Takes in whatever it would if it were moved by up to `metres`.
    pub(super) fn moving(mut self, metres: f32) -> Self {
        self.planes.w_axis += metres;
        self
    }

    /// Takes in whatever it would if it were turned about `eye` by up to `radians`.
    pub(super) fn turning(self, eye: Vec3, radians: f32) -> Self {
        Self { spread: Some((eye, radians)), ..self }
    }

    #[inline]
    pub(super) fn touches(&self, centre: Vec3, radius: f32) -> bool {
        let leeway = self.spread.map_or(0.0, |(eye, share)| centre.distance(eye) * share);
        (self.planes * centre.extend(1.0)).cmpge(Vec4::splat(-radius - leeway)).all()
    }
}

/// Calls `emit` with the corners of the part of a polygon where `height` is not negative.
pub(super) fn clip_polygon(
    corners: &[Vec4],
    height: impl Fn(Vec4) -> f32,
    mut emit: impl FnMut(Vec4),
) {
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (a, b) = (height(from), height(to));
        if a >= 0.0 {
            emit(from);
        }
        if (a >= 0.0) != (b >= 0.0) {
            emit(from.lerp(to, a / (a - b)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_horizon_is_where_a_far_point_at_the_eyes_height_appears() {
        for pitch in [-0.3, 0.0, 0.4] {
            let mut scene = Scene::default();
            scene.camera.position.frame.rotation = Quat::from_rotation_x(pitch);
            let down_the_screen = scene.camera.to_screen(Vec3::Y * 1000.0).unwrap().y;
            let lowest = View::new(&scene, 100).above_horizon().min.y;
            assert!((lowest - (1.0 - 2.0 * down_the_screen)).abs() < 1e-4, "{lowest} at {pitch}");
        }
    }
}
