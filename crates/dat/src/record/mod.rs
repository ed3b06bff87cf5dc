//! The records, and the list of which ids hold which.

mod advancement;
mod animation;
mod bsp;
mod cell;
mod chargen;
mod clothing;
mod effect;
mod hook;
mod material;
mod mesh;
mod region;
mod rules;
mod setup;
mod sky;
mod sound;
mod spell;
mod strings;
mod unused;

pub use advancement::*;
pub use animation::*;
pub use bsp::*;
pub use cell::*;
pub use chargen::*;
pub use clothing::*;
pub use effect::*;
pub use hook::*;
pub use material::*;
pub use mesh::*;
use portalspace_base::{
    CellId, Landblock, RecordId,
    codec::{Codec, Reader, Result, Writer},
};
pub use region::*;
pub use rules::*;
pub use setup::*;
pub use sky::*;
pub use sound::*;
pub use spell::*;
pub use strings::*;
use unused::*;

use crate::{FileKind, Key};

/// A type of record. A value does not hold its own id.
pub trait Record: Codec + PartialEq + Send + Sync + 'static {
    /// What picks one record of the type: `()` where there is only one.
    type Id: Copy;
    const NAME: &'static str;
    /// Whether the stored form opens by repeating its id.
    const REPEATS_ID: bool;

    fn key(id: Self::Id) -> Key;

    /// Whether `key` is the place of a record of this type.
    fn lives_at(key: Key) -> bool;

    /// Reads a stored record, which must fill `bytes` exactly.
    fn decode(id: RecordId, bytes: &[u8]) -> Result<Self> {
        Reader::whole(bytes, |r| {
            if Self::REPEATS_ID {
                let found: u32 = r.get()?;
                if found != id.0 {
                    return Err(r.invalid("id for this record", found));
                }
            }
            r.get()
        })
    }

    fn encode(&self, id: RecordId) -> Vec<u8> {
        let mut w = Writer::default();
        if Self::REPEATS_ID {
            w.put(&id);
        }
        w.put(self);
        w.into_bytes()
    }
}

/// Work to be done on a record whose type is known only from its key. See [`visit`].
pub trait Visitor {
    type Output;
    fn visit<T: Record>(self) -> Self::Output;
}

macro_rules! catalogue {
    ($($name:ident in $file:ident, $ids:tt $($bare:ident)?;)*) => {
        $(impl Record for $name {
            const NAME: &'static str = stringify!($name);
            const REPEATS_ID: bool = catalogue!(@repeats $($bare)?);
            catalogue!(@ids $file $ids);
        })*

        /// Calls `visitor` with the type of the record at `key`. `None` for the types that have
        /// no parser: interface layouts, property collections and materials.
        pub fn visit<V: Visitor>(key: Key, visitor: V) -> Option<V::Output> {
            $(if $name::lives_at(key) {
                return Some(visitor.visit::<$name>());
            })*
            None
        }
    };
    (@repeats) => { true };
    (@repeats without_id) => { false };
    (@ids $file:ident (type $types:pat)) => {
        catalogue!(@impl $file, RecordId, |id| id.0, |id| matches!(id >> 24, $types));
    };
    (@ids $file:ident (ids $ids:pat)) => {
        catalogue!(@impl $file, RecordId, |id| id.0, |id| matches!(id, $ids));
    };
    (@ids $file:ident (only $id:literal)) => {
        catalogue!(@impl $file, (), |()| $id, |id| id == $id);
    };
    (@ids $file:ident (landblock $index:literal)) => {
        catalogue!(@impl $file, Landblock, |block| block.cell($index).0, |id| id & 0xFFFF == $index);
    };
    (@ids $file:ident (rooms)) => {
        catalogue!(@impl $file, CellId, |cell| cell.0, |id| (0x100..0xFFFE).contains(&(id & 0xFFFF)));
    };
    (@impl $file:ident, $type:ty, |$id:pat_param| $number:expr, |$stored:ident| $fits:expr) => {
        type Id = $type;

        fn key($id: $type) -> Key {
            Key { file: FileKind::$file, id: RecordId($number) }
        }

        fn lives_at(Key { file, id: RecordId($stored) }: Key) -> bool {
            file.id_space() == FileKind::$file && $fits
        }
    };
}

catalogue! {
    Room in Cell, (rooms);
    Terrain in Cell, (landblock 0xFFFF);
    LandblockInfo in Cell, (landblock 0xFFFE);
    Mesh in Portal, (type 0x01);
    Setup in Portal, (type 0x02);
    Animation in Portal, (type 0x03);
    Palette in Portal, (type 0x04);
    SurfaceTexture in Portal, (type 0x05);
    Texture in Portal, (type 0x06 | 0x07);
    Surface in Portal, (type 0x08) without_id;
    MotionTable in Portal, (type 0x09);
    Environment in Portal, (type 0x0D);
    PaletteSet in Portal, (type 0x0F);
    ClothingTable in Portal, (type 0x10);
    DetailLevels in Portal, (type 0x11);
    Scenery in Portal, (type 0x12);
    Region in Portal, (only 0x1300_0000);
    ParticleEmitter in Portal, (type 0x32);
    Script in Portal, (type 0x33);
    ScriptTable in Portal, (type 0x34);
    Wave in Portal, (type 0x0A);
    SoundTable in Portal, (type 0x20);
    CharGen in Portal, (only 0x0E00_0002);
    VitalTable in Portal, (only 0x0E00_0003);
    SkillTable in Portal, (only 0x0E00_0004);
    ChatPoseTable in Portal, (only 0x0E00_0007);
    SpellTable in Portal, (only 0x0E00_000E);
    ComponentTable in Portal, (only 0x0E00_000F);
    ExperienceTable in Portal, (only 0x0E00_0018);
    ContractTable in Portal, (only 0x0E00_001D);
    TabooTable in Portal, (only 0x0E00_001E);
    NameFilter in Portal, (only 0x0E00_0020);
    NameMap in Portal, (type 0x22);
    IdMap in Portal, (type 0x25 | 0x27);
    CombatTable in Portal, (type 0x30);
    Passage in Portal, (type 0x31);
    ObjectMenu in Portal, (only 0x0E00_000D);
    BadData in Portal, (only 0x0E00_001A);
    QualityFilter in Portal, (ids 0x0E01_0000..=0x0E01_FFFF);
    KeyMap in Portal, (type 0x14);
    RenderTexture in Portal, (type 0x15);
    ActionMap in Portal, (type 0x26);
    MasterProperty in Portal, (type 0x39);
    Font in Portal, (type 0x40);
    StringTable in Language, (type 0x23 | 0x24);
    LanguageInfo in Language, (only 0x4100_0000) without_id;
}
