//! What the game's own files are known to hold, and the reference pack does not.

use glam::{Vec3, vec3};
use portalspace_base::{Frame, RecordId};
use portalspace_dat::{
    Colour, DetailLevel, DetailLevels, Fixture, LandblockInfo, Mesh, Record, Setup, Surface,
    SurfaceFlags,
};
use portalspace_render::Quality;

use crate::{NEW, SIZE, Studio, YARD, add, gpu, pack, plain};

const HUMAN: RecordId = RecordId(0x0200_0001);
const CHEST_MESH: RecordId = RecordId(0x0100_020B);
const MESH: RecordId = RecordId(0x0100_0000 | NEW);
const SURFACE: RecordId = RecordId(0x0800_0000 | NEW);
const BANDS: RecordId = RecordId(0x1100_0000 | NEW);
const FEET: Vec3 = vec3(84.0, 63.0, 94.0);

type Records = Vec<(u32, Vec<u8>)>;

fn record<T: Record>(id: RecordId, record: &T) -> (u32, Vec<u8>) {
    (id.0, record.encode(id))
}

fn studio_with(records: &Records) -> Studio {
    Studio::new(gpu(), pack(records), SIZE, Quality::Low)
}

fn white(translucency: f32) -> Surface {
    let mut surface = Surface { translucency, ..Surface::solid(Colour::argb(u32::MAX)) };
    surface.flags.set(SurfaceFlags::TRANSLUCENT, translucency > 0.0);
    surface
}

/// [`MESH`] in one surface, with bands of a mode and a far edge, and then an empty one.
fn banded_mesh(surface: &Surface, bands: &[(u32, f32)]) -> Records {
    let mut mesh = Mesh::clone(&pack(&[]).get(CHEST_MESH).unwrap());
    mesh.surfaces.fill(SURFACE);
    mesh.detail_levels = Some(BANDS);
    let level = |&(mode, edge): &(u32, f32)| DetailLevel {
        mesh: MESH,
        mode,
        min_distance: edge,
        ideal_distance: edge,
        max_distance: edge,
    };
    let levels = bands.iter().map(level).chain([DetailLevel::default()]).collect();
    vec![record(MESH, &mesh), record(SURFACE, surface), record(BANDS, &DetailLevels { levels })]
}

fn human_with(more_parts: usize) -> (u32, Vec<u8>) {
    let mut setup = Setup::clone(&pack(&[]).get(HUMAN).unwrap());
    setup.parts.extend(vec![MESH; more_parts]);
    (setup.parents, setup.scales) = Default::default();
    let mut rest = setup.placement(Setup::RESTING).unwrap().clone();
    rest.parts.resize(setup.parts.len(), Frame::IDENTITY);
    setup.placements = [(0, rest)].into_iter().collect();
    record(HUMAN, &setup)
}

#[test]
fn a_body_is_skinned_unless_a_part_that_shows_is_see_through_or_a_billboard() {
    let fresh_parts = |translucency, bands: &[(u32, f32)]| {
        let mut records = banded_mesh(&white(translucency), bands);
        records.push(human_with(17));
        let mut studio = studio_with(&records);
        let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 95.6), 0.0, -12.0);
        studio.renderer.load_all(&scene, &studio.library);
        let without = studio.renderer.stats().fresh_parts;
        add(&mut scene, plain(HUMAN.0), FEET);
        studio.renderer.load_all(&scene, &studio.library);
        studio.renderer.stats().fresh_parts - without
    };
    assert_eq!(fresh_parts(1.0, &[(1, 0.0)]), 0, "the game's own filler");
    assert_eq!(fresh_parts(1.0, &[(1, 20.0)]), 0, "wholly clear");
    assert_eq!(fresh_parts(0.5, &[(1, 0.0)]), 0, "never drawn");
    assert_eq!(fresh_parts(0.0, &[(1, 12.0), (5, 45.0)]), 0, "a billboard only from afar");
    assert_eq!(fresh_parts(0.5, &[(1, 20.0)]), 34);
    assert_eq!(fresh_parts(0.0, &[(5, 20.0)]), 34);
}

#[test]
fn a_near_static_stays_listed_though_its_far_level_is_a_billboard() {
    let [far, near] = [&[(1, 12.0), (5, 45.0)][..], &[(5, 45.0)]].map(|bands| {
        let mut records = banded_mesh(&white(0.0), bands);
        let mut info = LandblockInfo::clone(&pack(&[]).get(YARD.landblock()).unwrap());
        info.objects.push(Fixture { model: MESH, frame: Frame::at(FEET + Vec3::Z) });
        records.extend([human_with(0), record(RecordId(YARD.landblock().cell(0xFFFE).0), &info)]);
        let mut studio = studio_with(&records);
        let scene = studio.scene(YARD, vec3(84.0, 60.0, 95.6), 0.0, -12.0);
        studio.renderer.load_all(&scene, &studio.library);
        studio.renderer.stats().fresh_parts
    });
    assert_eq!(far + 1, near);
}
