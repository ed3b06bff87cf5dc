//! Animations, and the motion tables that choose between them.

use glam::Vec3;
use portalspace_base::{
    Frame, RecordId,
    codec::{Format, List, Reader, Result, Writer},
    layout,
};

use super::Hook;
use crate::{
    Table,
    format::{Align, Keyed, flag},
};

const HAS_STEPS: u32 = 0x1;
const DECLARES_HOOKS: u32 = 0x2;

const CLEARS_MODIFIERS: u8 = 0x1;
const NEEDS_DEFAULT: u8 = 0x2;
const HAS_VELOCITY: u8 = 0x1;
const HAS_SPIN: u8 = 0x2;

derived_layout! {
    /// Poses to be played in turn, at a rate that a motion table gives (0x03).
    #[derive(Default)]
    pub struct Animation {
        let flags: u32 = flag(HAS_STEPS, !steps.is_empty()) | flag(DECLARES_HOOKS, *declares_hooks);
        let parts: usize as u32 = poses.first().map_or(0, |pose| pose.parts.len());
        let length: usize as u32 = poses.len();
        /// Only a hint: the game looks at the poses themselves.
        pub declares_hooks: bool [is flags & DECLARES_HOOKS != 0],
        /// Empty, or for each pose how far it moves and turns the whole object.
        pub steps: Vec<Frame> [times flag(length, flags & HAS_STEPS != 0)],
        /// All with the same number of parts.
        pub poses: Vec<Pose> [with |r| r.repeat(length, |r| Pose::read(r, parts)), write_poses],
    }

    /// What one motion plays, and how it moves the object meanwhile.
    #[derive(Default)]
    pub struct Motion {
        let clip_count: usize as u8 = clips.len();
        let rules: u8 = flag(CLEARS_MODIFIERS, *clears_modifiers) | flag(NEEDS_DEFAULT, *needs_default);
        let present: u8 = flag(HAS_VELOCITY, velocity.is_some()) | flag(HAS_SPIN, spin.is_some());
        let _padding: Align = Align;
        pub clears_modifiers: bool [is rules & CLEARS_MODIFIERS != 0],
        /// Allowed only while the stance's default motion plays.
        pub needs_default: bool [is rules & NEEDS_DEFAULT != 0],
        pub clips: Vec<Clip> [times clip_count],
        pub velocity: Option<Vec3> [if present & HAS_VELOCITY != 0],
        /// In radians a second (`Omega`).
        pub spin: Option<Vec3> [if present & HAS_SPIN != 0],
    }
}

layout! {
    /// The motions of one kind of body (0x09). Stances and motions are full 32-bit commands.
    #[derive(Default)]
    pub struct MotionTable {
        pub default_stance: u32,
        /// Each stance's default motion.
        pub defaults: Table<u32, u32> as Keyed<u32>,
        /// Looping motions, by [`MotionTable::key`].
        pub cycles: Table<u32, Motion> as Keyed<u32>,
        /// Motions laid over a cycle, by [`MotionTable::key`]. Stance 0 stands for any.
        pub modifiers: Table<u32, Motion> as Keyed<u32>,
        /// Transitions: by the key of the motion that ends (0 for any), then by the whole command
        /// that starts.
        pub links: Table<u32, Table<u32, Motion>> as Keyed<u32, Keyed<u32>>,
    }

    /// A stretch of an animation.
    #[derive(Copy, Default)]
    pub struct Clip {
        pub animation: RecordId,
        pub low_frame: i32,
        /// -1 for the animation's last.
        pub high_frame: i32,
        /// Frames a second; negative plays backwards.
        pub frame_rate: f32,
    }
}

impl MotionTable {
    pub const fn key(stance: u32, motion: u32) -> u32 {
        stance << 16 | motion & 0xFF_FFFF
    }
}

/// One frame of an animation, or a setup's still placement.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// Each part's frame, relative to the object.
    pub parts: Vec<Frame>,
    pub hooks: Vec<Hook>,
}

impl Pose {
    pub(super) fn read(r: &mut Reader<'_>, parts: usize) -> Result<Self> {
        Ok(Self { parts: r.repeat(parts, Reader::get)?, hooks: List::<u32>::read(r)? })
    }

    pub(super) fn write(&self, w: &mut Writer) {
        self.parts.iter().for_each(|part| w.put(part));
        List::<u32>::write(&self.hooks, w);
    }
}

fn write_poses(poses: &[Pose], w: &mut Writer) {
    poses.iter().for_each(|pose| pose.write(w));
}
