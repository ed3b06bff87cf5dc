//! Compares what we read from the reference pack with what ACE read. Every id and count comes
//! from the pack, so this holds for one made from any seed.

#[macro_use]
mod ace;
mod derived;
mod tables;
mod world;

use std::{fmt, io::Write};

use ace::{Ace, compare};
use portalspace_base::RecordId;
use portalspace_dat::*;
use portalspace_fixtures::{self as fixtures, PACK_FILES};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Types that no client needs. They are re-encoded, but not compared by field.
const UNNEEDED: [&str; 6] =
    ["BadData", "Font", "GeneratorTable", "MasterProperty", "QualityFilter", "RenderTexture"];

#[test]
fn headers_match() {
    let all = expected("containers");
    for (name, theirs) in fields(&all) {
        let container = open(name);
        let h = container.header();
        let ours = object!(
            FileType: h.magic, BlockSize: h.block_size, FileSize: h.file_size, DataSet: h.data_set,
            DataSubset: h.data_subset, FreeHead: h.first_free_block, FreeTail: h.last_free_block,
            FreeCount: h.free_blocks, BTree: h.root, NewLRU: h.recently_used[0],
            OldLRU: h.recently_used[1], UseLRU: h.recently_used[2] == 1, MasterMapID: h.master_map,
            EnginePackVersion: h.engine_version, GamePackVersion: h.game_version,
            VersionMajor: hex::encode(h.version_id), VersionMinor: h.minor_version);
        compare(&ours, &theirs["header"], name);
        assert_eq!(container.kind().usual_name(), name);
        assert_eq!(theirs["iteration"], container.iterations().unwrap().count());
        assert_eq!(theirs["records"], container.entries().count());
    }
    tell("headers", fields(&all).len(), 0);
}

#[test]
fn every_entry_is_listed_found_and_read() {
    let mut compared = 0;
    for (name, theirs) in fields(&expected("index")) {
        let container = open(name);
        let ours = ace::each(container.entries(), |entry| {
            let entry = entry.unwrap();
            let bytes = container.read(entry.id).unwrap().unwrap();
            json!([hex_id(entry.id), bytes.len(), digest(&bytes), entry.offset, entry.iteration])
        });
        compare(&ours, theirs, name);
        compared += items(theirs).len();
    }
    tell("directory entries", compared, 0);
}

#[test]
fn a_modding_tools_file_has_the_same_records() {
    let container = open("extra/tool_written.dat");
    let entries: Vec<Entry> = container.entries().map(Result::unwrap).collect();
    assert!(entries.iter().any(Entry::is_compressed));
    let index = expected("index");
    let rows = items(&index["client_portal.dat"]).iter();
    let rows: Vec<_> = rows.filter(|row| matches!(id(&row[0]).type_byte(), 0x01 | 0x08)).collect();
    assert_eq!(entries.len(), rows.len() + 1);
    for row in &rows {
        assert_eq!(row[2], digest(&container.read(id(&row[0])).unwrap().unwrap()), "{row}");
    }
    tell("tool-written records", rows.len(), 0);
}

#[test]
fn every_record_matches_field_by_field() {
    let files = pack();
    let (mut records, mut values, mut skipped) = (0, 0, 0);
    for name in fixtures::list("dat/expected") {
        let [file, kind, "json"] = name.split('.').collect::<Vec<_>>()[..] else { continue };
        for (hex, theirs) in fields(&expected(&format!("{file}.{kind}"))) {
            if UNNEEDED.contains(&kind) {
                skipped += 1;
                continue;
            }
            let id = parse_id(hex);
            let bytes = container(&files, file).read(id).unwrap().unwrap();
            let mut ours = describe(kind, id, &bytes);
            if theirs.get("Id").is_some() && ours.get("Id").is_none() {
                ours["Id"] = id.ace();
            }
            values += compare(&ours, theirs, &format!("{kind} {id}"));
            records += 1;
        }
    }
    tell(format_args!("records ({values} values)"), records, skipped);
}

fn describe(kind: &str, id: RecordId, bytes: &[u8]) -> Value {
    macro_rules! kinds {
        ($($theirs:pat => $ours:ty,)*) => {
            match kind {
                $($theirs => <$ours>::decode(id, bytes).map(|record| record.ace()),)*
                "Iteration" => portalspace_base::codec::Codec::from_bytes(bytes).map(|i: Iterations| i.ace()),
                _ => panic!("nothing describes a {kind}"),
            }
        };
    }
    let described = kinds! {
        "CellLandblock" => Terrain, "EnvCell" => Room, "LandblockInfo" => LandblockInfo,
        "Animation" => Animation, "CharGen" => CharGen, "ChatPoseTable" => ChatPoseTable,
        "ClothingTable" => ClothingTable, "CombatManeuverTable" => CombatTable,
        "ContractTable" => ContractTable, "DidMapper" | "DualDidMapper" => IdMap,
        "EnumMapper" => NameMap, "Environment" => Environment, "GfxObj" => Mesh,
        "GfxObjDegradeInfo" => DetailLevels, "LanguageInfo" => LanguageInfo,
        "LanguageString" => Passage, "MotionTable" => MotionTable, "NameFilterTable" => NameFilter,
        "Palette" => Palette, "PaletteSet" => PaletteSet, "ParticleEmitterInfo" => ParticleEmitter,
        "PhysicsScript" => Script, "PhysicsScriptTable" => ScriptTable, "RegionDesc" => Region,
        "Scene" => Scenery, "SecondaryAttributeTable" => VitalTable, "SetupModel" => Setup,
        "SkillTable" => SkillTable, "SoundTable" => SoundTable, "SpellTable" => SpellTable,
        "SpellComponentsTable" => ComponentTable, "StringTable" => StringTable, "Surface" => Surface,
        "SurfaceTexture" => SurfaceTexture, "TabooTable" => TabooTable, "Texture" => Texture,
        "Wave" => Wave, "XpTable" => ExperienceTable,
    };
    described.unwrap_or_else(|error| panic!("{kind} {id}: {error}"))
}

#[test]
fn every_record_is_written_back_byte_for_byte() {
    struct Rewrite<'a>(RecordId, &'a [u8]);
    impl Visitor for Rewrite<'_> {
        type Output = Vec<u8>;
        fn visit<T: Record>(self) -> Vec<u8> {
            T::decode(self.0, self.1).unwrap_or_else(|e| panic!("{}: {e}", self.0)).encode(self.0)
        }
    }
    let mut compared = 0;
    for container in PACK_FILES.map(open) {
        for entry in container.entries().map(Result::unwrap).filter(|e| e.id != Iterations::ID) {
            let bytes = container.read_entry(&entry).unwrap();
            let key = Key { file: container.kind(), id: entry.id };
            assert!(visit(key, Rewrite(key.id, &bytes)).unwrap() == bytes, "{key} differs");
            compared += 1;
        }
    }
    tell("re-encoded records", compared, 0);
}

#[test]
fn a_check_counts_every_record_and_finds_no_fault() {
    let report = check(&pack(), |_| ());
    let records: usize = fields(&expected("index")).values().map(|rows| items(rows).len()).sum();
    assert_eq!((report.records, report.failed, report.unparsed), (records, 0, 0), "{report}");
}

fn open(name: &str) -> Container {
    Container::open(fixtures::bytes(&format!("dat/{name}"))).unwrap()
}

fn pack() -> Files {
    let [portal, cell, high_res, language] = PACK_FILES.map(open);
    Files { portal, cell, high_res: Some(high_res), language: Some(language) }
}

fn container<'a>(files: &'a Files, name: &str) -> &'a Container {
    let index = ["portal", "cell", "highres", "language"].iter().position(|known| *known == name);
    files.get(FileKind::ALL[index.unwrap()]).unwrap()
}

fn expected(name: &str) -> Value {
    fixtures::json(&format!("dat/expected/{name}.json"))
}

fn fields(value: &Value) -> &serde_json::Map<String, Value> {
    value.as_object().unwrap()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn parse_id(hex: &str) -> RecordId {
    RecordId(u32::from_str_radix(hex, 16).unwrap())
}

fn id(value: &Value) -> RecordId {
    parse_id(value.as_str().unwrap())
}

fn hex_id(id: RecordId) -> String {
    format!("{:08X}", id.0)
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Writes past the test runner's output capture.
fn tell(what: impl fmt::Display, compared: usize, skipped: usize) {
    assert!(compared > 0, "no {what} to compare");
    let line = format!("dat conformance: {what}: {compared} compared, {skipped} skipped\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}
