//! The region: the world's heights, calendar, sky, ground textures and scenery.

use portalspace_base::{Frame, RecordId, codec::List, layout};

use super::{Calendar, Colour, Sky};
use crate::{
    Table,
    format::{Keyed, Version, flag, text::PaddedText},
};

const HAS_SOUNDS: u32 = 0x1;
const HAS_SCENERY: u32 = 0x2;
const HAS_SKY: u32 = 0x10;
const HAS_EXTRAS: u32 = 0x200;
const OPTIONAL_PARTS: u32 = HAS_SOUNDS | HAS_SCENERY | HAS_SKY | HAS_EXTRAS;

derived_layout! {
    /// What the whole outdoors has in common (`RegionDesc`, 0x13000000).
    pub struct Region {
        pub number: u32,
        pub version: u32,
        pub name: String as PaddedText,
        pub grid: Grid,
        /// In metres, for each height byte of a landblock.
        pub heights: [f32; 256],
        pub calendar: Calendar,
        let parts: u32 = other_parts & !OPTIONAL_PARTS
            | flag(HAS_SKY, sky.is_some())
            | flag(HAS_SOUNDS, ambiences.is_some())
            | flag(HAS_SCENERY, scenery_sets.is_some())
            | flag(HAS_EXTRAS, extras.is_some());
        /// Flags that change nothing in the layout.
        pub other_parts: u32 [is parts & !OPTIONAL_PARTS],
        pub sky: Option<Sky> [if parts & HAS_SKY != 0],
        pub ambiences: Option<Vec<Ambience>> as List<u32> [if parts & HAS_SOUNDS != 0],
        pub scenery_sets: Option<Vec<ScenerySet>> as List<u32> [if parts & HAS_SCENERY != 0],
        pub terrain_kinds: Vec<TerrainKind> as List<u32>,
        let _merges_textures: Version<0> = Version;
        pub ground: GroundArt,
        pub extras: Option<RegionExtras> [if parts & HAS_EXTRAS != 0],
    }
}

layout! {
    /// The size of the map. The game ignores this in favour of its own constants, and so do we.
    #[derive(Copy)]
    pub struct Grid {
        pub landblocks: [u32; 2],
        pub cell_size: f32,
        pub cells_per_side: u32,
        pub vertices_per_cell: u32,
        pub max_object_height: f32,
        pub sky_height: f32,
        pub road_width: f32,
    }

    /// The sounds of one kind of place.
    #[derive(Default)]
    pub struct Ambience {
        pub sound_table: RecordId,
        pub sounds: Vec<AmbientSound> as List<u32>,
    }

    #[derive(Copy, Default)]
    pub struct AmbientSound {
        pub sound: u32,
        pub volume: f32,
        /// Zero for a sound that never stops.
        pub chance: f32,
        pub min_interval: f32,
        pub max_interval: f32,
    }

    /// The groups of scenery that one terrain point chooses between.
    #[derive(Default)]
    pub struct ScenerySet {
        /// An index into the region's `ambiences`, or -1.
        pub ambience: i32,
        pub choices: Vec<RecordId> as List<u32>,
    }

    #[derive(Default)]
    pub struct TerrainKind {
        pub name: String as PaddedText,
        pub map_colour: Colour,
        /// Indices into the region's `scenery_sets`, or -1.
        pub scenery: Vec<i32> as List<u32>,
    }

    /// The ground's textures, and the masks that blend them (`TexMerge`).
    #[derive(Default)]
    pub struct GroundArt {
        pub base_size: u32,
        pub corner_masks: Vec<GroundMask> as List<u32>,
        pub side_masks: Vec<GroundMask> as List<u32>,
        pub road_masks: Vec<GroundMask> as List<u32>,
        /// By terrain kind, and [`GroundArt::ROAD`].
        pub textures: Table<u32, GroundTexture> as Keyed<u32>,
    }

    #[derive(Copy, Default)]
    pub struct GroundMask {
        /// The corners that it uncovers: 1 south-west, 2 south-east, 4 north-east, 8 north-west.
        pub corners: u32,
        /// A surface texture.
        pub texture: RecordId,
    }

    #[derive(Copy, Default)]
    pub struct GroundTexture {
        /// A surface texture, as is `detail_texture`.
        pub texture: RecordId,
        pub tiling: u32,
        /// The greatest, then the least, as with the next two.
        pub brightness: [u32; 2],
        pub saturation: [u32; 2],
        pub hue: [u32; 2],
        pub detail_tiling: u32,
        pub detail_texture: RecordId,
    }

    #[derive(Copy, Default)]
    pub struct RegionExtras {
        pub version: u32,
        pub map: RecordId,
        pub test_map: RecordId,
        pub test_map_size: u32,
        pub clear_cell: RecordId,
        pub clear_monster: RecordId,
    }

    /// Things that may grow around a terrain point (`Scene`, 0x12).
    #[derive(Default)]
    pub struct Scenery {
        pub items: Vec<SceneryItem> as List<u32>,
    }

    #[derive(Copy, Default)]
    pub struct SceneryItem {
        /// A setup or a single mesh.
        pub model: RecordId,
        pub frame: Frame,
        /// The chance that it appears, from 0 to 1.
        pub frequency: f32,
        /// How far it may stray along X and Y.
        pub scatter: [f32; 2],
        pub min_scale: f32,
        pub max_scale: f32,
        /// In degrees.
        pub max_turn: f32,
        /// Bounds on the Z of the ground's normal: 1 is level.
        pub min_flatness: f32,
        pub max_flatness: f32,
        pub aligns_to_slope: bool as u32,
        pub orient: u32,
        /// If not zero, the server creates it and the client does not.
        pub server_class: u32,
    }
}

impl GroundArt {
    /// The key of the road's texture.
    pub const ROAD: u32 = 32;
}

impl Default for Region {
    fn default() -> Self {
        Self {
            number: 1,
            version: 3,
            name: String::new(),
            grid: Grid::default(),
            heights: std::array::from_fn(|index| 2.0 * index as f32),
            calendar: Calendar::default(),
            other_parts: 0xC,
            sky: None,
            ambiences: None,
            scenery_sets: None,
            terrain_kinds: Vec::new(),
            ground: GroundArt::default(),
            extras: None,
        }
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            landblocks: [255; 2],
            cell_size: portalspace_base::CELL_SIZE,
            cells_per_side: 8,
            vertices_per_cell: 1,
            max_object_height: 200.0,
            sky_height: 1000.0,
            road_width: 5.0,
        }
    }
}
