//! Objects whose strips stay listed from frame to frame, so that only their poses are written.
//!
//! Each has a *seat*: an instance for its whole figure, followed by a *joint* for each part, two to
//! an instance. Its strips name joints, and the vertex shader puts the two together.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Mat3, Vec2, Vec3};

use super::{
    batch::{Batch, Grain, Instance, Layers, Lighting},
    figure::{Figure, Viewer},
};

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

/// A part's frame within its figure.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Joint {
    origin: Vec3,
    /// The texel among the strips that holds the part's scale and its figure's instance.
    rig: u32,
    rotation: [f32; 4],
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
            Some(seat) => {
                self.pose(figure, seat);
                self.seats_taken += 1;
                true
            }
            None => {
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
        for (number, piece) in (2 * (instance + 1)..).zip(figure.pieces(viewer)) {
            if number % 2 == 0 {
                self.batch.instance(Instance::zeroed())?;
            }
            let [x, y, z] = piece.scale.to_array().map(f32::to_bits);
            let rig = self.batch.strips.len() as u32;
            self.batch.strip([x, y, z, instance], 0)?;
            joints(&mut self.batch.instances)[number as usize].rig = rig;
            self.parts.push(piece.part);
            for strip in &packed.strips[piece.strips.clone()] {
                figure.add_strip(&mut self.batch, &strip.posed(), number, 0.0);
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

    fn pose(&mut self, figure: &Figure<'_>, seat: &Seat) {
        let [whole, rest @ ..] = &mut self.batch.instances[seat.instance..] else { return };
        *whole = figure.instance(
            figure.frame.origin,
            Mat3::from_quat(figure.frame.rotation),
            Vec3::ONE,
            Vec2::ZERO,
        );
        for (joint, &part) in joints(rest).iter_mut().zip(&self.parts[seat.parts.clone()]) {
            if let Some(frame) = figure.joint(part) {
                (joint.origin, joint.rotation) = (frame.origin, frame.rotation.to_array());
            }
        }
    }
}

fn joints(instances: &mut [Instance]) -> &mut [Joint] {
    bytemuck::cast_slice_mut(instances)
}

impl Seat {
    fn fits(&self, figure: &Figure<'_>, viewer: &Viewer) -> bool {
        (self.layers, self.lighting) == (figure.layers, figure.lighting)
            && self.remoteness.contains(&figure.remoteness(viewer))
    }
}
