//! Objects whose strips stay listed from frame to frame, so that only their poses are written.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Vec2, Vec3};

use super::{
    batch::{Batch, Grain, Instance, Layers, Lighting},
    figure::{Figure, Viewer},
};

/// An object that no longer fits its seat goes into the frame's fresh batch, and its instances here
/// draw nothing. Once that has cost as much as listing everyone would, everyone is listed again.
#[derive(Default)]
pub(super) struct Cast {
    pub batch: Batch,
    /// For each instance, its part and that part's scale.
    parts: Vec<(usize, Vec3)>,
    grain: Grain,
    /// Counts the listings.
    edition: u32,
    is_listing: bool,
    seats: usize,
    /// In this frame.
    seats_taken: usize,
    /// Empty seats and objects without one, summed over the frames since the listing.
    waste: usize,
}

/// Where an object's instances are, and what it was like when it was listed.
pub(crate) struct Seat {
    edition: u32,
    instances: Range<usize>,
    layers: Layers,
    lighting: Lighting,
    /// Within this, it has the same distance models.
    remoteness: Range<f32>,
}

impl Cast {
    pub(super) fn begin(&mut self, grain: Grain) {
        self.is_listing = self.waste > self.seats || grain != self.grain;
        self.seats_taken = 0;
        if self.is_listing {
            (self.grain, self.edition, self.waste) = (grain, self.edition.wrapping_add(1), 0);
            self.batch.clear();
            self.parts.clear();
        }
        self.batch.instances.fill(Instance::zeroed());
    }

    /// Says whether the figure is drawn from here.
    pub(super) fn take(
        &mut self,
        figure: &Figure<'_>,
        seat: &mut Option<Seat>,
        viewer: &Viewer,
    ) -> bool {
        let is_rigid = figure.model.packed().is_some_and(|it| !it.is_blended && !it.has_billboards);
        if !is_rigid || !figure.is_plain() {
            return false;
        }
        match seat {
            _ if self.is_listing => *seat = Some(self.list(figure, viewer)),
            Some(seat) if seat.edition == self.edition && seat.fits(figure, viewer) => {
                self.pose(figure, seat);
            }
            _ => {
                self.waste += 1;
                return false;
            }
        }
        self.seats_taken += 1;
        true
    }

    pub(super) fn end(&mut self) {
        if self.is_listing {
            self.seats = self.seats_taken;
            self.batch.finish(self.grain);
        }
        self.waste += self.seats.saturating_sub(self.seats_taken);
    }

    fn list(&mut self, figure: &Figure<'_>, viewer: &Viewer) -> Seat {
        let first = self.parts.len();
        figure.add_to(&mut self.batch, viewer);
        self.parts.extend(figure.pieces(viewer).map(|piece| (piece.part, piece.scale)));
        // A full batch takes no more.
        self.parts.truncate(self.batch.instances.len());

        let (now, mut remoteness) = (figure.remoteness(viewer), 0.0..f32::MAX);
        for piece in figure.model.packed().iter().flat_map(|packed| &packed.pieces) {
            match piece.until[viewer.detail] {
                edge if edge <= now => remoteness.start = edge.max(remoteness.start),
                edge => remoteness.end = edge.min(remoteness.end),
            }
        }
        let Figure { layers, lighting, .. } = *figure;
        let instances = first..self.parts.len();
        Seat { edition: self.edition, instances, layers, lighting, remoteness }
    }

    fn pose(&mut self, figure: &Figure<'_>, seat: &Seat) {
        let instances = self.batch.instances[seat.instances.clone()].iter_mut();
        for (instance, &(part, scale)) in instances.zip(&self.parts[seat.instances.clone()]) {
            if let Some(frame) = figure.part_frame(part) {
                *instance = figure.instance(frame, scale, Vec2::ZERO);
            }
        }
    }
}

impl Seat {
    fn fits(&self, figure: &Figure<'_>, viewer: &Viewer) -> bool {
        (self.layers, self.lighting) == (figure.layers, figure.lighting)
            && self.remoteness.contains(&figure.remoteness(viewer))
    }
}
