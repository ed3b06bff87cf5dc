//! Records that only the original client's interface and its makers' tools use. They are declared
//! so that a check of the files can read them to their exact length.

#![expect(unreachable_pub, reason = "`derived_layout!` declares public structs")]

use portalspace_base::{
    RecordId,
    codec::{Codec, Format, List, Reader, Result, Writer},
    layout,
};

use crate::{
    Table,
    format::{
        Buckets8, Buckets16, Keyed,
        text::{ScrambledText, Text},
    },
};

layout! {
    pub struct Font {
        pub largest_glyph: [u32; 2],
        /// The character, its place in the texture, its size and its margins.
        pub glyphs: Vec<([u16; 3], [u8; 5])> as List<u32>,
        pub border: [u32; 2],
        pub baseline: u32,
        pub textures: [RecordId; 2],
    }

    pub struct KeyMap {
        pub name: String as Text,
        pub id: [u8; 16],
        pub devices: Vec<(u8, [u8; 16])> as List<u32>,
        pub modifiers: Vec<[u32; 2]> as List<u32>,
        pub bindings: Table<u32, Vec<[u32; 4]>> as Keyed<u32, List<u32>>,
    }

    pub struct ActionMap {
        pub actions: Table<u32, Table<u32, (u8, [u32; 6])>> as Keyed<Buckets8, Keyed<Buckets8>>,
        pub string_table: RecordId,
        pub conflicts: Table<u32, Conflict> as Keyed<Buckets8>,
    }

    pub struct Conflict {
        pub map: u32,
        pub others: Vec<u32> as List<u32>,
    }

    pub struct BadData {
        pub ids: Table<u32, u32> as Keyed<Buckets16>,
    }

    pub struct RenderTexture {
        pub category: u32,
        pub dimensions: u8,
        pub levels: Vec<RecordId> as List<u32>,
    }

    pub struct MasterProperty {
        pub base_map: [u32; 2],
        pub names: Table<u32, String> as Keyed<Buckets8, Text>,
        pub properties: Table<u32, Property> as Keyed<Buckets8>,
    }
}

derived_layout! {
    pub struct Property {
        pub name: u32,
        pub kind: u32,
        pub origin: [u32; 4],
        let has_default: bool as u8 = !default.is_empty();
        pub default: Vec<u8> [times value_size(kind, has_default)],
        let has_max: bool as u8 = !max.is_empty();
        pub max: Vec<u8> [times value_size(kind, has_max)],
        let has_min: bool as u8 = !min.is_empty();
        pub min: Vec<u8> [times value_size(kind, has_min)],
        pub prediction_timeout: f32,
        pub switches: [u8; 12],
        pub members: Table<u32, u32> as Keyed<Buckets8>,
    }

    /// Two lists of property numbers, each opening with the lengths of its sections.
    pub struct QualityFilter {
        pub property_counts: [u32; 8],
        pub properties: Vec<u32> [times total(&property_counts)],
        pub stat_counts: [u32; 3],
        pub stats: Vec<u32> [times total(&stat_counts)],
    }
}

fn value_size(kind: u32, present: bool) -> usize {
    match kind {
        _ if !present => 0,
        0x1 => 1,
        0x3 | 0x10 => 8,
        0x5 => 12,
        _ => 4,
    }
}

fn total(counts: &[u32]) -> usize {
    counts.iter().fold(0, |sum, &count| sum.saturating_add(count as usize))
}

/// A tree of menus, depth first: each one's name, its class of object and its number of children.
#[derive(PartialEq)]
pub struct ObjectMenu(Vec<(String, u32, u32)>);

impl Codec for ObjectMenu {
    fn read(r: &mut Reader<'_>) -> Result<Self> {
        let (mut menus, mut left) = (Vec::new(), 1u64);
        while left > 0 {
            let menu: (String, u32, u32) = (ScrambledText::read(r)?, r.get()?, r.get()?);
            left = left - 1 + u64::from(menu.2);
            menus.push(menu);
        }
        Ok(Self(menus))
    }

    fn write(&self, w: &mut Writer) {
        for (name, class, children) in &self.0 {
            ScrambledText::write(name, w);
            w.put(&[*class, *children]);
        }
    }
}
