//! Makes a layer of the records that a server sends, and lets no corrupt one into it.

use portalspace_base::codec::{self, Codec};

use super::{
    Versions,
    layer::{Checksum, Form, HEAD_BYTES, Head, MAGIC, ROW_BYTES, Row, Table, VERSION},
};
use crate::{
    Error, Key,
    container::{inflate, unless_blank},
    record::*,
};

/// The versions and the count that begin a table.
const TABLE_BYTES: u64 = 28;

#[derive(Default)]
pub struct LayerWriter {
    rows: Vec<Row>,
    records: Vec<Vec<u8>>,
    record_bytes: u64,
}

impl LayerWriter {
    /// If `compressed`, the bytes are the record's size and then a zlib stream.
    pub fn add(&mut self, key: Key, compressed: bool, bytes: Vec<u8>) -> Result<(), Error> {
        check(key, &unless_blank(if compressed { inflate(&bytes)? } else { bytes.clone() })?)?;
        let form = if compressed { Form::Compressed } else { Form::Plain };
        self.push(key, form, bytes.len() as u32);
        self.record_bytes += bytes.len() as u64;
        self.records.push(bytes);
        Ok(())
    }

    /// A record of the cell file becomes outdated, and any other absent.
    pub fn discard(&mut self, key: Key) {
        self.push(key, Form::Discarded, 0);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Of the layer, if it were finished now.
    pub fn size(&self) -> u64 {
        HEAD_BYTES + TABLE_BYTES + ROW_BYTES * self.rows.len() as u64 + self.record_bytes
    }

    /// Gives the layer's bytes in pieces, since one copy of them all could be large.
    pub fn finish(self, from: Versions, to: Versions) -> Vec<Vec<u8>> {
        let table = Table { from, to, rows: self.rows }.to_bytes();
        let (table_bytes, mut checksum) = (table.len() as u32, Checksum::default());
        let mut pieces = vec![Vec::new(), table];
        pieces.extend(self.records);
        pieces.iter().for_each(|piece| checksum.add(piece));
        let head = Head { magic: MAGIC, version: VERSION, checksum: checksum.0, table_bytes };
        pieces[0] = head.to_bytes();
        pieces
    }

    fn push(&mut self, key: Key, form: Form, size: u32) {
        self.rows.push(Row { key: Key { file: key.file.id_space(), ..key }, form, size });
    }
}

/// Reads a record of any type that play needs. A flaw in another type must keep nobody out, and
/// their parsers would add to the page's download.
fn check(key: Key, bytes: &[u8]) -> codec::Result<()> {
    macro_rules! check_as {
        ($($type:ident)*) => {$(
            if $type::lives_at(key) {
                return $type::decode(key.id, bytes).map(drop);
            }
        )*};
    }
    check_as! {
        Room Terrain LandblockInfo Mesh Setup Animation Palette SurfaceTexture Texture Surface
        MotionTable Environment PaletteSet ClothingTable DetailLevels Scenery Region ParticleEmitter
        Script ScriptTable Wave SoundTable CharGen VitalTable SkillTable ChatPoseTable SpellTable
        ComponentTable ExperienceTable ContractTable NameMap IdMap StringTable
    }
    Ok(())
}
