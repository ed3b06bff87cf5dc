//! People as the game has them: 34 parts, half of them filler, and 321 animations.

use std::collections::BTreeMap;

use glam::Vec3;
use portalspace_base::{Frame, RecordId};
use portalspace_dat::{
    Animation, Clip, Colour, Library, Mesh, Missing, Motion, MotionTable, Polygon, Pose, Record,
    Setup, Shape, Surface, Table, Vertex,
};

use super::Records;
use crate::{
    motion::{
        FRAME_RATE,
        command::{NON_COMBAT, READY, RUN},
    },
    store::Store,
};

/// One tiny, clear triangle, whose first distance band ends at 0. The game also marks places with such.
pub(super) const FILLER_PART: RecordId = RecordId(0x0100_01EC);
const SETUPS: [RecordId; 2] = [RecordId(0x0200_0001), RecordId(0x0200_004E)];
const PARTS: usize = 34;
const ANIMATIONS: usize = 321;
const ANIMATION_BYTES: usize = 12_900_000;
/// The stance for thrown weapons and a shield, which our people never take.
const SPARE_STANCE: u32 = 0x8000_013C;
const FIRST_ACTION: u32 = 0x1000_0100;

pub(super) fn write_filler_part(store: &mut Store) {
    let clear = Surface { translucency: 1.0, ..Surface::solid(Colour::argb(0xFF00_0000)) };
    let vertex = |axis: Vec3| Vertex { position: axis / 100.0, normal: Vec3::Z, uvs: Vec::new() };
    let triangle = Polygon { vertices: vec![0, 1, 2], ..Polygon::default() };
    let mesh = Mesh {
        surfaces: vec![store.add(&clear)],
        vertices: Vec3::AXES.map(vertex).to_vec(),
        drawing: Some(Shape { polygons: vec![triangle], ..Shape::default() }),
        detail_levels: Some(store.add(&Store::plain_table(&[(FILLER_PART, 0.0)]))),
        ..Mesh::default()
    };
    store.portal.add(FILLER_PART, &mesh);
}

/// Their running steps become `hurry` times as long.
pub(super) fn reshape(art: &Library, hurry: f32, records: &mut Records) -> Result<(), Missing> {
    let mut table = RecordId::NONE;
    for id in SETUPS {
        let mut setup = Setup::clone(&*art.get(id)?);
        setup.parts.resize(PARTS, FILLER_PART);
        setup.parents.resize(PARTS, 0);
        let pose = setup.placement(Setup::DEFAULT_PLACEMENT).cloned().unwrap_or_default();
        setup.placements = [(Setup::DEFAULT_PLACEMENT, with_fillers(pose))].into();
        table = setup.default_motion_table;
        records.put(id, &setup);
    }
    let motions = motion_table(art, &*art.get(table)?, hurry, records)?;
    records.put(table, &motions);
    Ok(())
}

fn with_fillers(mut pose: Pose) -> Pose {
    pose.parts.resize(PARTS, Frame::IDENTITY);
    pose
}

fn motion_table(
    art: &Library,
    table: &MotionTable,
    hurry: f32,
    records: &mut Records,
) -> Result<MotionTable, Missing> {
    let first_of = |state| {
        let motion = table.cycles.get(&MotionTable::key(NON_COMBAT, state));
        motion.expect("people stand and run").clips[0].animation
    };
    // Monsters may share an animation, so people get copies.
    let (mut copies, mut bytes) = (BTreeMap::new(), 0);
    let motions = table.cycles.values().chain(table.links.values().flat_map(Table::values));
    for id in motions.flat_map(|motion| &motion.clips).map(|clip| clip.animation) {
        if copies.contains_key(&id) {
            continue;
        }
        let mut animation = Animation::clone(&*art.get(id)?);
        animation.poses = animation.poses.into_iter().map(with_fillers).collect();
        if id == first_of(RUN) {
            animation.steps.iter_mut().for_each(|step| step.origin *= hurry);
        }
        let copy = records.add(0x03, &animation);
        bytes += records.0[&copy].len();
        copies.insert(id, copy);
    }
    let copied = |motions: &Table<u32, Motion>| -> Table<u32, Motion> {
        let clip = |clip: &Clip| Clip { animation: copies[&clip.animation], ..*clip };
        let motion =
            |it: &Motion| Motion { clips: it.clips.iter().map(clip).collect(), ..it.clone() };
        motions.iter().map(|(key, it)| (*key, motion(it))).collect()
    };

    let wanting = ANIMATIONS.checked_sub(copies.len()).filter(|&count| count > 0);
    let wanting = wanting.expect("our people have fewer animations than the game's");
    let pose = with_fillers(art.get::<Animation>(first_of(READY))?.poses[0].clone());
    let length = |poses| Animation { poses: vec![pose.clone(); poses], ..Animation::default() };
    let pose_bytes =
        length(2).encode(RecordId::NONE).len() - length(1).encode(RecordId::NONE).len();
    let still = length(ANIMATION_BYTES.saturating_sub(bytes).div_ceil(wanting * pose_bytes));
    let spare = (FIRST_ACTION..).take(wanting).map(|action| {
        let animation = records.add(0x03, &still);
        let clip = Clip { animation, low_frame: 0, high_frame: -1, frame_rate: FRAME_RATE };
        (action, Motion { clips: vec![clip], ..Motion::default() })
    });
    let spare = (MotionTable::key(SPARE_STANCE, READY), spare.collect());
    let links = table.links.iter().map(|(from, motions)| (*from, copied(motions)));
    let links = links.chain([spare]).collect();
    Ok(MotionTable { cycles: copied(&table.cycles), links, ..table.clone() })
}
