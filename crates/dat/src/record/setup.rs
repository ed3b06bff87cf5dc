//! Setups: the models that objects are made of.

use glam::Vec3;
use portalspace_base::{
    Frame, RecordId,
    codec::{List, Reader, Result, Writer},
    layout,
};

use super::{Colour, Pose, Sphere};
use crate::{
    Table,
    format::{Keyed, flag},
};

const HAS_PARENTS: u32 = 0x1;
const HAS_SCALES: u32 = 0x2;
const FREE_HEADING: u32 = 0x4;
const HAS_PHYSICS_BSP: u32 = 0x8;

derived_layout! {
    /// A model: its meshes, poses, collision shapes and defaults (0x02).
    #[derive(Default)]
    pub struct Setup {
        let flags: u32 = flag(HAS_PARENTS, !parents.is_empty())
            | flag(HAS_SCALES, !scales.is_empty())
            | flag(FREE_HEADING, *free_heading)
            | flag(HAS_PHYSICS_BSP, *has_physics_bsp);
        pub free_heading: bool [is flags & FREE_HEADING != 0],
        /// Only a hint: the game looks at the meshes themselves.
        pub has_physics_bsp: bool [is flags & HAS_PHYSICS_BSP != 0],
        /// One mesh for each part.
        pub parts: Vec<RecordId> as List<u32>,
        /// Empty, or one for each part. Poses do not use it: their frames are relative to the object.
        pub parents: Vec<u32> [times flag(parts.len(), flags & HAS_PARENTS != 0)],
        /// Empty, or one for each part.
        pub scales: Vec<Vec3> [times flag(parts.len(), flags & HAS_SCALES != 0)],
        /// Where held things attach: 1 is the right hand, 2 the left, 3 the shield, ...
        pub holding_points: Table<u32, Attachment> as Keyed<u32>,
        pub connection_points: Table<u32, Attachment> as Keyed<u32>,
        /// Still poses; see [`Setup::placement`].
        pub placements: Table<u32, Pose> [with |r| read_placements(r, parts.len()), write_placements],
        pub cylinders: Vec<Cylinder> as List<u32>,
        pub spheres: Vec<Sphere> as List<u32>,
        pub height: f32,
        pub radius: f32,
        pub step_up: f32,
        pub step_down: f32,
        pub sorting_sphere: Sphere,
        pub selection_sphere: Sphere,
        pub lights: Vec<Light> as List<u32>,
        pub default_animation: RecordId,
        pub default_script: RecordId,
        pub default_motion_table: RecordId,
        pub default_sound_table: RecordId,
        pub default_script_table: RecordId,
    }
}

layout! {
    #[derive(Copy, Default)]
    pub struct Attachment {
        /// -1 for the object itself.
        pub part: i32,
        pub frame: Frame,
    }

    /// An upright cylinder.
    #[derive(Copy, Default)]
    pub struct Cylinder {
        /// The centre of its lower end.
        pub base: Vec3,
        pub radius: f32,
        pub height: f32,
    }

    #[derive(Copy, Default)]
    pub struct Light {
        pub key: u32,
        pub frame: Frame,
        pub colour: Colour,
        pub intensity: f32,
        /// Its reach, in metres.
        pub falloff: f32,
        /// Meaningless in the game's own files.
        pub cone_angle: f32,
    }
}

impl Setup {
    pub const DEFAULT_PLACEMENT: u32 = 0;
    /// The placement of something that stands or lies in the world.
    pub const RESTING: u32 = 0x65;

    /// The pose for a placement, or else the default pose.
    pub fn placement(&self, placement: u32) -> Option<&Pose> {
        self.placements.get(&placement).or_else(|| self.placements.get(&Self::DEFAULT_PLACEMENT))
    }

    pub fn scale_of(&self, part: usize) -> Vec3 {
        self.scales.get(part).copied().unwrap_or(Vec3::ONE)
    }
}

fn read_placements(r: &mut Reader<'_>, parts: usize) -> Result<Table<u32, Pose>> {
    let count: u32 = r.get()?;
    r.repeat(count as usize, |r| Ok((r.get()?, Pose::read(r, parts)?))).map(Table::from_iter)
}

fn write_placements(placements: &Table<u32, Pose>, w: &mut Writer) {
    w.put(&(placements.len() as u32));
    for (key, pose) in placements {
        w.put(key);
        pose.write(w);
    }
}
