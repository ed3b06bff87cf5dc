//! Plain polygons and lines in clip space: doorways for the depth and stencil buffers, and the
//! debug overlay.

use std::ops::Range;

use glam::{Vec3, Vec4};
use portalspace_base::scene::{Camera, Line};

use super::{
    Layer,
    portals::{Doorway, NEAREST, Sight},
    view::{View, clip_polygon},
};

/// Just short of the far plane, where the sky is too.
const FARTHEST_DEPTH: f32 = 0.999_999;
const CLEAR: [u8; 4] = [0; 4];

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct FlatVertex {
    clip: [f32; 4],
    colour: [u8; 4],
}

/// The vertices, and the ranges of them that are drawn together.
#[derive(Default)]
pub(crate) struct Flat {
    pub vertices: Vec<FlatVertex>,
    /// Ways into the buildings whose rooms are drawn.
    pub entrances: Range<u32>,
    /// The same, pushed to the far plane.
    pub punches: Range<u32>,
    /// All ways into buildings, darker as their rooms get too far away to draw.
    pub shades: Range<u32>,
    /// The whole screen at the far plane, when the camera is in a room.
    pub wipe: Range<u32>,
    /// Ways out of the rooms round the camera.
    pub exits: Range<u32>,
    pub lines: Range<u32>,
    piece: Vec<Vec4>,
    visible: Vec<Vec4>,
}

impl Flat {
    /// `shade_colour` gives the colour of an unlit interior at a distance.
    pub(super) fn fill(
        &mut self,
        sight: &Sight,
        view: &View,
        lines: &[Line],
        shade_colour: impl Fn(f32) -> Vec3,
    ) {
        self.vertices.clear();
        let into = |layer| sight.doorways.iter().filter(move |way| way.layer == layer);
        let open = || into(Layer::Beyond).filter(|way| way.darkness < 1.0);
        let corners = |way: &Doorway| &sight.corners[way.corners.clone()];
        self.entrances =
            self.range(|flat| open().for_each(|way| flat.doorway(corners(way), None, CLEAR)));
        self.punches = self.range(|flat| {
            open().for_each(|way| flat.doorway(corners(way), Some(FARTHEST_DEPTH), CLEAR));
        });
        self.shades = self.range(|flat| {
            for way in into(Layer::Beyond) {
                let colour = shade_colour(way.centre.distance(view.eye)).extend(way.darkness);
                flat.doorway(corners(way), None, (colour * 255.0).to_array().map(|it| it as u8));
            }
        });
        self.wipe = self.range(|flat| {
            let screen = [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)];
            let corners = screen
                .map(|(x, y)| FlatVertex { clip: [x, y, FARTHEST_DEPTH, 1.0], colour: CLEAR });
            flat.vertices.extend(sight.indoors.then_some(corners).into_iter().flatten());
        });
        self.exits = self.range(|flat| {
            into(Layer::Here).for_each(|way| flat.doorway(corners(way), None, CLEAR))
        });
        self.lines = self.range(|flat| {
            let ends = lines.iter().flat_map(|line| line.ends.map(|end| (end, line.colour)));
            flat.vertices.extend(ends.map(|(end, colour)| FlatVertex {
                clip: (view.to_clip * end.extend(1.0)).into(),
                colour,
            }));
        });
    }

    fn range(&mut self, add: impl FnOnce(&mut Self)) -> Range<u32> {
        let start = self.vertices.len() as u32;
        add(self);
        start..self.vertices.len() as u32
    }

    /// The part nearer than the near plane is pressed onto it. Left to be clipped, it would open a
    /// hole for a frame or two as the camera passes through.
    fn doorway(&mut self, corners: &[Vec4], depth: Option<f32>, colour: [u8; 4]) {
        self.visible.clear();
        clip_polygon(corners, |point| point.w - NEAREST, |point| self.visible.push(point));
        for side in [1.0, -1.0] {
            self.piece.clear();
            let height = |point: Vec4| (point.w - Camera::NEAR) * side;
            clip_polygon(&self.visible, height, |point| self.piece.push(point));
            let vertex = |point: Vec4| {
                let z = depth.map_or(point.z.max(point.w * 1e-6), |depth| point.w * depth);
                FlatVertex { clip: point.with_z(z).into(), colour }
            };
            for pair in self.piece.windows(2).skip(1) {
                self.vertices.extend([self.piece[0], pair[0], pair[1]].map(vertex));
            }
        }
    }
}
