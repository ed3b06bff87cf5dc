//! Objects whose strips stay listed from frame to frame, so that only their poses are written.
//!
//! Each has a *seat*: an instance for its whole figure, followed by a *joint* for each part, four to
//! an instance. Its strips name *rigs*: a texel among the strips with a part's scale, and where its
//! instance and joint are. The vertex shader puts the three together.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Mat3, Vec2, Vec3, Vec4};
use portalspace_base::Frame;

use super::{
    batch::{Batch, Grain, Instance, Layers, Lighting, MAX_INSTANCES, Texel},
    figure::{Figure, Viewer},
};

/// A joint lies less than this many metres from its figure's origin along each axis. `mesh.wgsl`
/// has the same.
const JOINT_REACH: f32 = 16.0;
const JOINTS_AN_INSTANCE: u32 = 4;

/// An object that no longer fits its seat goes into the frame's fresh batch, and its instance here
/// draws nothing. Once that has cost as much as listing everyone would, everyone is listed again.
#[derive(Default)]
pub(super) struct Cast {
    pub batch: Batch,
    /// Each seat's instance.
    seats: Vec<usize>,
    /// Seat by seat, the part that each joint follows.
    parts: Vec<usize>,
    /// Counts the listings.
    edition: u32,
    is_open: bool,
    is_listing: bool,
    /// In this frame.
    seats_taken: usize,
    /// Empty seats and objects without one, summed over the frames since the listing.
    waste: usize,
}

/// Where an object's instance is, and what it was like when it was listed.
pub(crate) struct Seat {
    edition: u32,
    instance: usize,
    parts: Range<usize>,
    layers: Layers,
    lighting: Lighting,
    /// Within this, it has the same distance models.
    remoteness: Range<f32>,
}

impl Cast {
    pub(super) fn begin(&mut self, grain: Grain) {
        self.is_open = grain == Grain::Batches;
        self.is_listing = self.waste > self.seats.len() || !self.is_open;
        self.seats_taken = 0;
        if self.is_listing {
            (self.edition, self.waste) = (self.edition.wrapping_add(1), 0);
            self.batch.clear();
            self.parts.clear();
            self.seats.clear();
        }
        self.seats.iter().for_each(|&seat| self.batch.instances[seat] = Instance::zeroed());
    }

    /// Says whether the figure is drawn from here.
    #[inline]
    pub(super) fn take(
        &mut self,
        figure: &Figure<'_>,
        seat: &mut Option<Seat>,
        viewer: &Viewer,
    ) -> bool {
        let is_rigid = figure.model.packed().is_some_and(|it| !it.depends_on_the_eye);
        if !self.is_open || !is_rigid || !figure.is_plain() {
            return false;
        }
        if self.is_listing {
            *seat = self.list(figure, viewer);
        }
        match seat.as_ref().filter(|it| it.edition == self.edition && it.fits(figure, viewer)) {
            Some(seat) if self.pose(figure, seat) => {
                self.seats_taken += 1;
                true
            }
            _ => {
                self.waste += 1;
                false
            }
        }
    }

    pub(super) fn end(&mut self) {
        if self.is_listing {
            self.batch.finish(Grain::Batches);
        }
        self.waste += self.seats.len().saturating_sub(self.seats_taken);
    }

    /// `None` if the batch is full.
    fn list(&mut self, figure: &Figure<'_>, viewer: &Viewer) -> Option<Seat> {
        let packed = figure.model.packed()?;
        let (instance, first) = (self.batch.instance(Instance::zeroed())?, self.parts.len());
        for (joint, piece) in (0..u32::MAX / MAX_INSTANCES as u32).zip(figure.pieces(viewer)) {
            if joint % JOINTS_AN_INSTANCE == 0 {
                self.batch.instance(Instance::zeroed())?;
            }
            let [x, y, z] = piece.scale.to_array().map(f32::to_bits);
            let rig = self.batch.strips.len() as u32;
            self.batch.strip([x, y, z, joint * MAX_INSTANCES as u32 + instance], 0)?;
            self.parts.push(piece.part);
            for strip in &packed.strips[piece.strips.clone()] {
                figure.add_strip(&mut self.batch, &strip.posed(), rig, 0.0);
            }
        }
        self.seats.push(instance as usize);

        let (now, mut remoteness) = (figure.remoteness(viewer), 0.0..f32::MAX);
        for piece in &packed.pieces {
            match piece.until[viewer.detail] {
                edge if edge <= now => remoteness.start = edge.max(remoteness.start),
                edge => remoteness.end = edge.min(remoteness.end),
            }
        }
        Some(Seat {
            edition: self.edition,
            instance: instance as usize,
            parts: first..self.parts.len(),
            layers: figure.layers,
            lighting: figure.lighting,
            remoteness,
        })
    }

    /// Says whether every joint is within reach.
    fn pose(&mut self, figure: &Figure<'_>, seat: &Seat) -> bool {
        let [whole, rest @ ..] = &mut self.batch.instances[seat.instance..] else { return false };
        let joints: &mut [Texel] = bytemuck::cast_slice_mut(rest);
        let mut farthest = Vec4::ZERO;
        for (joint, &part) in joints.iter_mut().zip(&self.parts[seat.parts.clone()]) {
            if let Some(frame) = figure.joint(part) {
                farthest = farthest.max(frame.origin.extend(0.0).abs());
                *joint = packed(frame);
            }
        }
        let is_within_reach = farthest.cmple(Vec4::splat(JOINT_REACH)).all();
        if is_within_reach {
            let axes = Mat3::from_quat(figure.frame.rotation);
            *whole = figure.instance(figure.frame.origin, axes, Vec3::ONE, Vec2::ZERO);
        }
        is_within_reach
    }
}

/// A part's frame within its figure: the origin in the high halves, the rotation in the low.
#[inline]
fn packed(frame: &Frame) -> Texel {
    /// Adding this leaves a number, rounded, in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let fixed = |shares: Vec4| bytemuck::cast::<_, Texel>(shares * f32::from(i16::MAX) + ROUNDER);
    let origin = fixed(frame.origin.extend(0.0) * JOINT_REACH.recip());
    let rotation = fixed(Vec4::from(frame.rotation).clamp(Vec4::NEG_ONE, Vec4::ONE));
    std::array::from_fn(|n| origin[n] << 16 | rotation[n] & 0xFFFF)
}

impl Seat {
    fn fits(&self, figure: &Figure<'_>, viewer: &Viewer) -> bool {
        (self.layers, self.lighting) == (figure.layers, figure.lighting)
            && self.remoteness.contains(&figure.remoteness(viewer))
    }
}
