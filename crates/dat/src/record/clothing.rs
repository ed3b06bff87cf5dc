//! Clothing tables: how a garment changes whoever wears it.

use portalspace_base::{RecordId, codec::List, layout};

use crate::{
    Table,
    format::{Buckets16, Keyed},
};

layout! {
    /// One garment's looks (0x10).
    #[derive(Default)]
    pub struct ClothingTable {
        /// The parts that it covers, by the wearer's setup.
        pub fits: Table<RecordId, Vec<ClothedPart>> as Keyed<Buckets16, List<u32>>,
        /// Its colourings, by palette template.
        pub dyes: Table<u32, Dye> as Keyed<Buckets16>,
    }

    #[derive(Default)]
    pub struct ClothedPart {
        pub part: u32,
        pub mesh: RecordId,
        /// Surface textures: the old, then the new.
        pub textures: Vec<(RecordId, RecordId)> as List<u32>,
    }

    #[derive(Default)]
    pub struct Dye {
        pub icon: RecordId,
        pub patches: Vec<DyePatch> as List<u32>,
    }

    /// Ranges of the wearer's palette that take one colour.
    #[derive(Default)]
    pub struct DyePatch {
        /// The first colour and the number of colours, both multiples of eight.
        pub ranges: Vec<(u32, u32)> as List<u32>,
        pub palette_set: RecordId,
    }
}
