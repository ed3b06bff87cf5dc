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
    figure::{Figure, Stance, Viewer, larger},
};
use crate::assets::Model;

/// A joint lies less than this many metres from its figure's origin along each axis. `mesh.wgsl`
/// has the same.
const JOINT_REACH: f32 = 16.0;
const JOINTS_AN_INSTANCE: usize = 4;
/// A rig names a joint in the bits above an instance's number.
const MAX_JOINTS: usize = u32::MAX as usize / MAX_INSTANCES;

/// An object that no longer fits its seat goes into the frame's fresh batch, and its instance here
/// draws nothing. Once that has cost as much as listing everyone would, everyone is listed again.
#[derive(Default)]
pub(super) struct Cast {
    pub batch: Batch,
    /// Each seat's instance, and whether it has been posed in this frame.
    seats: Vec<(usize, bool)>,
    /// Counts the listings.
    edition: u32,
    is_open: bool,
    is_listing: bool,
    /// Empty seats and objects without one, summed over the frames since the listing.
    waste: usize,
}

/// An object's place in the cast, and what it was like when it was listed.
pub(crate) struct Seat {
    pub(super) extent: Extent,
    edition: u32,
    number: usize,
    /// How long its pose was, and how many joints follow that. Any others stay at rest.
    pose_length: usize,
    moving_joints: usize,
    layers: Layers,
    lighting: Lighting,
    /// Within this, it has the same distance models.
    remoteness: Range<f32>,
}

/// As much of a [`Model`] as it takes to cull it.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    centre: Vec3,
    radius: f32,
    part_reach: f32,
}

impl Extent {
    pub(super) fn of(&Model { centre, radius, part_reach, .. }: &Model) -> Self {
        Self { centre, radius, part_reach }
    }

    /// A sphere that holds the model in `pose`.
    #[inline]
    pub(super) fn around(&self, pose: &[Frame]) -> (Vec3, f32) {
        // The bits of a distance order as it does, and comparing them needs no branch.
        let distances = pose.iter().map(|part| part.origin.distance_squared(self.centre).to_bits());
        let farthest = f32::from_bits(distances.fold(0, u32::max));
        (self.centre, larger(farthest.sqrt() + self.part_reach, self.radius))
    }
}

impl Cast {
    pub(super) fn begin(&mut self, grain: Grain) {
        self.is_open = grain == Grain::Batches;
        self.is_listing = self.waste > self.seats.len() || !self.is_open;
        if self.is_listing {
            (self.edition, self.waste) = (self.edition.wrapping_add(1), 0);
            self.batch.clear();
            self.seats.clear();
        }
    }

    /// Whether the seat is from the present listing.
    pub(super) fn has(&self, seat: &Seat) -> bool {
        seat.edition == self.edition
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
        let is_posed = seat
            .as_ref()
            .is_some_and(|seat| self.has(seat) && self.pose(&figure.stance, seat, viewer));
        self.waste += usize::from(!is_posed);
        is_posed
    }

    /// Says whether it still fits its seat.
    #[inline]
    pub(super) fn pose(&mut self, stance: &Stance<'_>, seat: &Seat, viewer: &Viewer) -> bool {
        let (instance, is_posed) = &mut self.seats[seat.number];
        let [whole, rest @ ..] = &mut self.batch.instances[*instance..] else { return false };
        *is_posed = seat.fits(stance, viewer)
            && bend(bytemuck::cast_slice_mut(rest), &stance.pose[..seat.moving_joints]);
        let axes = Mat3::from_quat(stance.frame.rotation);
        *whole = stance.instance(stance.frame.origin, axes, Vec3::ONE, Vec2::ZERO);
        *is_posed
    }

    pub(super) fn end(&mut self) {
        if self.is_listing {
            self.batch.finish(Grain::Batches);
        }
        for (instance, is_posed) in &mut self.seats {
            if !std::mem::take(is_posed) {
                self.batch.instances[*instance] = Instance::zeroed();
                self.waste += 1;
            }
        }
    }

    /// `None` if the batch is full, or the figure too large.
    fn list(&mut self, figure: &Figure<'_>, viewer: &Viewer) -> Option<Seat> {
        let (packed, stance) = (figure.model.packed()?, &figure.stance);
        // The game's people end in many parts that draw nothing.
        let joints = figure.pieces(viewer).last().map_or(0, |piece| piece.part + 1);
        let instance = self.batch.instance(Instance::zeroed()).filter(|_| joints <= MAX_JOINTS)?;
        for _ in 0..joints.div_ceil(JOINTS_AN_INSTANCE) {
            self.batch.instance(Instance::zeroed())?;
        }
        let texels = bytemuck::cast_slice_mut(&mut self.batch.instances[instance as usize + 1..]);
        bend(texels, (0..joints).filter_map(|part| figure.joint(part))).then_some(())?;
        for piece in figure.pieces(viewer) {
            let [x, y, z] = piece.scale.to_array().map(f32::to_bits);
            let rig = self.batch.strips.len() as u32;
            self.batch.strip([x, y, z, (piece.part * MAX_INSTANCES) as u32 + instance], 0)?;
            for strip in &packed.strips[piece.strips.clone()] {
                figure.add_strip(&mut self.batch, &strip.posed(), rig, 0.0);
            }
        }
        self.seats.push((instance as usize, false));

        let (now, mut remoteness) = (stance.remoteness(viewer), 0.0..f32::MAX);
        for piece in &packed.pieces {
            match piece.until[viewer.detail] {
                edge if edge <= now => remoteness.start = edge.max(remoteness.start),
                edge => remoteness.end = edge.min(remoteness.end),
            }
        }
        Some(Seat {
            extent: Extent::of(figure.model),
            edition: self.edition,
            number: self.seats.len() - 1,
            pose_length: stance.pose.len(),
            moving_joints: stance.pose.len().min(joints),
            layers: stance.layers,
            lighting: stance.lighting,
            remoteness,
        })
    }
}

/// Writes the joints, and says whether every one is within reach.
#[inline]
fn bend<'a>(joints: &mut [Texel], pose: impl IntoIterator<Item = &'a Frame>) -> bool {
    let mut farthest = Vec4::ZERO;
    for (joint, frame) in joints.iter_mut().zip(pose) {
        farthest = farthest.max(frame.origin.extend(0.0).abs());
        *joint = packed(frame);
    }
    farthest.cmple(Vec4::splat(JOINT_REACH)).all()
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
    #[inline]
    fn fits(&self, stance: &Stance<'_>, viewer: &Viewer) -> bool {
        (self.layers, self.lighting) == (stance.layers, stance.lighting)
            && self.pose_length == stance.pose.len()
            && self.remoteness.contains(&stance.remoteness(viewer))
    }
}
