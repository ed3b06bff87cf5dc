//! Where things are. Metres; +X is east, +Y north, +Z up; a model faces its own +Y.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{CellId, Landblock, layout};

/// The side of a landblock, in metres.
pub const LANDBLOCK_SIZE: f32 = 192.0;
/// The side of an outdoor cell, in metres.
pub const CELL_SIZE: f32 = 24.0;

layout! {
    /// A place in the world. The frame is in the cell's landblock's coordinates, indoors too.
    #[derive(Copy, Default, Serialize, Deserialize)]
    pub struct Position {
        pub cell: CellId,
        pub frame: Frame,
    }

    /// An origin and a rotation.
    #[derive(Copy, Default, Serialize, Deserialize)]
    pub struct Frame {
        pub origin: Vec3,
        pub rotation: Quat,
    }
}

impl Position {
    pub fn new(cell: CellId, origin: Vec3, heading: f32) -> Self {
        Self { cell, frame: Frame::facing(origin, heading) }
    }

    /// The outdoor position at `frame` in `landblock`'s coordinates, moved into whichever
    /// landblock holds it. `None` off the map.
    pub fn outdoors(landblock: Landblock, mut frame: Frame) -> Option<Self> {
        if !frame.origin.is_finite() {
            return None;
        }
        let square = (frame.origin.truncate() / CELL_SIZE).floor().as_ivec2();
        let home = landblock.neighbour(square.x >> 3, square.y >> 3)?;
        frame.origin -= landblock.offset_to(home);
        Some(Self { cell: home.cell(((square.x & 7) * 8 + (square.y & 7) + 1) as u16), frame })
    }

    /// This position's frame in another landblock's coordinates.
    pub fn frame_in(&self, landblock: Landblock) -> Frame {
        Frame {
            origin: self.frame.origin + landblock.offset_to(self.cell.landblock()),
            ..self.frame
        }
    }

    /// The vector from here to `other`, along the world's axes.
    pub fn offset_to(&self, other: &Self) -> Vec3 {
        other.frame_in(self.cell.landblock()).origin - self.frame.origin
    }
}

impl Landblock {
    /// The vector from this landblock's south-west corner to `other`'s.
    pub fn offset_to(self, other: Self) -> Vec3 {
        let span = |from: u8, to: u8| (f32::from(to) - f32::from(from)) * LANDBLOCK_SIZE;
        Vec3::new(span(self.x(), other.x()), span(self.y(), other.y()), 0.0)
    }
}

impl Frame {
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    pub const fn at(origin: Vec3) -> Self {
        Self { origin, rotation: Quat::IDENTITY }
    }

    /// An upright frame with a compass heading in degrees: 0 is north, 90 east.
    pub fn facing(origin: Vec3, heading: f32) -> Self {
        Self { origin, rotation: Quat::from_rotation_z(-heading.to_radians()) }
    }

    /// The compass heading of the frame's +Y axis, in degrees from 0 up to 360.
    pub fn heading(&self) -> f32 {
        let forward = self.rotation * Vec3::Y;
        (forward.x.atan2(forward.y).to_degrees() + 360.0) % 360.0
    }

    /// From the frame's own coordinates to its parent's.
    #[inline]
    pub fn to_parent(&self, point: Vec3) -> Vec3 {
        self.origin + self.rotation * point
    }

    /// From the parent's coordinates to the frame's own.
    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.origin)
    }

    /// `child`, given in this frame's coordinates, in the parent's.
    #[inline]
    pub fn then(&self, child: &Self) -> Self {
        Self { origin: self.to_parent(child.origin), rotation: self.rotation * child.rotation }
    }

    /// The frame `share` (0 to 1) of the way to `other`.
    #[inline]
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        Self {
            origin: self.origin.lerp(other.origin, share),
            rotation: self.rotation.lerp(other.rotation, share),
        }
    }
}

/// The same turn in degrees, the short way round.
pub fn shortest_turn(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_run_clockwise_from_north() {
        let east = Frame::facing(Vec3::ZERO, 90.0);
        assert!(east.to_parent(Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
        assert!((east.heading() - 90.0).abs() < 1e-4);
    }

    #[test]
    fn a_point_past_the_west_edge_belongs_to_the_next_landblock() {
        let frame = Frame::at(Vec3::new(-1.0, 60.0, 5.0));
        let moved = Position::outdoors(Landblock(0xA9B4), frame).unwrap();
        assert_eq!(moved.cell, CellId(0xA8B4_003B));
        assert_eq!(moved.frame.origin, Vec3::new(191.0, 60.0, 5.0));
        assert_eq!(moved.frame_in(Landblock(0xA9B4)), frame);
    }

    #[test]
    fn there_is_no_position_off_the_map_or_at_nan() {
        assert_eq!(Position::outdoors(Landblock(0), Frame::at(Vec3::NEG_X)), None);
        assert_eq!(Position::outdoors(Landblock(0x8080), Frame::at(Vec3::NAN)), None);
    }
}
