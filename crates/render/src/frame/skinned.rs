//! The batch of skinned objects, whose strips stay listed from frame to frame, so that only their
//! poses are written.
//!
//! Each object has a *slot*: an instance for its whole figure, followed by a *joint* for each part,
//! four to an instance. Its strips name *rigs*: a texel among the strips with a part's scale, and
//! where its instance and joint are. The vertex shader puts the three together.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Mat3, Vec2, Vec3, Vec4};
use portalspace_base::Frame;

use super::{
    batch::{Batch, BatchMode, Instance, Layers, Lighting, MAX_INSTANCES, Texel},
    figure::{DrawParams, Figure, Viewer, larger},
};
use crate::assets::Model;

/// A joint lies less than this many metres from its figure's origin along each axis. `mesh.wgsl`
/// has the same.
const JOINT_REACH: f32 = 16.0;
const JOINTS_AN_INSTANCE: usize = 4;
/// A rig names a joint in the bits above an instance's number.
const MAX_JOINTS: usize = u32::MAX as usize / MAX_INSTANCES;

/// An object that no longer fits its slot goes into the frame's fresh batch, and its instance here
/// draws nothing. Once that has cost as much as listing every object would, all are listed again.
#[derive(Default)]
pub(super) struct SkinnedBatch {
    pub batch: Batch,
    /// Each slot's instance, and whether the slot has been posed in this frame.
    slots: Vec<(usize, bool)>,
    /// How many times the objects have been listed.
    generation: u32,
    is_open: bool,
    is_listing: bool,
    /// The number of empty slots and of objects without one, summed over the frames since the
    /// listing.
    waste: usize,
}

/// An object's place in the skinned batch, and what the object was like when it was listed.
pub(crate) struct Slot {
    pub(super) extent: Extent,
    generation: u32,
    number: usize,
    /// The length of the object's pose, and how many joints follow the pose. Any others stay at
    /// rest.
    pose_length: usize,
    moving_joints: usize,
    layers: Layers,
    lighting: Lighting,
    /// The LOD distances at which the object has the same distance models.
    lod_distance: Range<f32>,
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

impl SkinnedBatch {
    pub(super) fn begin(&mut self, batch_mode: BatchMode) {
        self.is_open = batch_mode == BatchMode::ByStyle;
        self.is_listing = self.waste > self.slots.len() || !self.is_open;
        if self.is_listing {
            (self.generation, self.waste) = (self.generation.wrapping_add(1), 0);
            self.batch.clear();
            self.slots.clear();
        }
    }

    /// Makes the next frame list every object.
    pub(super) fn forget(&mut self) {
        self.waste = self.slots.len() + 1;
    }

    /// Whether the slot is from the present listing.
    pub(super) fn has(&self, slot: &Slot) -> bool {
        slot.generation == self.generation
    }

    /// Poses a figure in its slot, giving it one during a listing. Says whether this batch draws
    /// it.
    pub(super) fn take(
        &mut self,
        figure: &Figure<'_>,
        slot: &mut Option<Slot>,
        viewer: &Viewer,
    ) -> bool {
        let is_rigid = figure.model.packed().is_some() && !figure.depends_on_the_eye(viewer);
        if !self.is_open || !is_rigid || !figure.is_plain() {
            return false;
        }
        if self.is_listing {
            *slot = self.list(figure, viewer);
        }
        let is_posed = slot
            .as_ref()
            .is_some_and(|slot| self.has(slot) && self.pose(&figure.params, slot, viewer));
        self.waste += usize::from(!is_posed);
        is_posed
    }

    /// Writes an object's pose into its slot, and says whether the object still fits the slot.
    #[inline]
    pub(super) fn pose(&mut self, params: &DrawParams<'_>, slot: &Slot, viewer: &Viewer) -> bool {
        let (instance, is_posed) = &mut self.slots[slot.number];
        let [whole, rest @ ..] = &mut self.batch.instances[*instance..] else { return false };
        *is_posed = slot.fits(params, viewer)
            && write_joints(bytemuck::cast_slice_mut(rest), &params.pose[..slot.moving_joints]);
        let axes = Mat3::from_quat(params.frame.rotation);
        *whole = params.instance(params.frame.origin, axes, Vec3::ONE, Vec2::ZERO);
        *is_posed
    }

    pub(super) fn end(&mut self) {
        if self.is_listing {
            self.batch.finish(BatchMode::ByStyle);
        }
        for (instance, is_posed) in &mut self.slots {
            if !std::mem::take(is_posed) {
                self.batch.instances[*instance] = Instance::zeroed();
                self.waste += 1;
            }
        }
    }

    /// Gives a figure a slot, unless the batch is full or the figure is too large.
    fn list(&mut self, figure: &Figure<'_>, viewer: &Viewer) -> Option<Slot> {
        let (packed, params) = (figure.model.packed()?, &figure.params);
        // The game's people end in many parts that draw nothing.
        let joints = figure.pieces(viewer).last().map_or(0, |piece| piece.part + 1);
        let instance = self.batch.instance(Instance::zeroed()).filter(|_| joints <= MAX_JOINTS)?;
        for _ in 0..joints.div_ceil(JOINTS_AN_INSTANCE) {
            self.batch.instance(Instance::zeroed())?;
        }
        let texels = bytemuck::cast_slice_mut(&mut self.batch.instances[instance as usize + 1..]);
        write_joints(texels, (0..joints).filter_map(|part| figure.joint(part))).then_some(())?;
        for piece in figure.pieces(viewer) {
            let [x, y, z] = piece.scale.to_array().map(f32::to_bits);
            let rig = self.batch.strips.len() as u32;
            self.batch.strip([x, y, z, (piece.part * MAX_INSTANCES) as u32 + instance], 0)?;
            for strip in &packed.strips[piece.strips.clone()] {
                figure.add_strip(&mut self.batch, &strip.posed(), rig, 0.0);
            }
        }
        self.slots.push((instance as usize, false));

        let (now, mut lod_distance) = (params.lod_distance(viewer), 0.0..f32::MAX);
        for piece in &packed.pieces {
            match piece.until[viewer.detail] {
                edge if edge <= now => lod_distance.start = edge.max(lod_distance.start),
                edge => lod_distance.end = edge.min(lod_distance.end),
            }
        }
        Some(Slot {
            extent: Extent::of(figure.model),
            generation: self.generation,
            number: self.slots.len() - 1,
            pose_length: params.pose.len(),
            moving_joints: params.pose.len().min(joints),
            layers: params.layers,
            lighting: params.lighting,
            lod_distance,
        })
    }
}

/// Writes the joints, and says whether every one is within reach.
#[inline]
fn write_joints<'a>(joints: &mut [Texel], pose: impl IntoIterator<Item = &'a Frame>) -> bool {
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

impl Slot {
    #[inline]
    fn fits(&self, params: &DrawParams<'_>, viewer: &Viewer) -> bool {
        (self.layers, self.lighting) == (params.layers, params.lighting)
            && self.pose_length == params.pose.len()
            && self.lod_distance.contains(&params.lod_distance(viewer))
    }
}
