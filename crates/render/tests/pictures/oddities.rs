//! What the game's own files are known to hold, and the reference pack does not.

use glam::{Vec3, vec3};
use portalspace_base::{
    Frame, RecordId,
    scene::{PartSwap, TextureSwap},
};
use portalspace_dat::{
    Action, Colour, DetailLevel, DetailLevels, Direction, Fixture, Hook, LandblockInfo, Mesh,
    MotionTable, PixelFormat, Polygon, Ramp, Record, Region, Script, ScriptTable, Setup, SkyChange,
    SkyObject, Surface, SurfaceFlags, SurfaceTexture, Texture, Vertex,
};
use portalspace_render::Quality;

use crate::{NEW, SIZE, Studio, YARD, add, gpu, pack, plain};

const HUMAN: RecordId = RecordId(0x0200_0001);
const CHEST_MESH: RecordId = RecordId(0x0100_020B);
const MESH: RecordId = RecordId(0x0100_0000 | NEW);
const SURFACE: RecordId = RecordId(0x0800_0000 | NEW);
const BANDS: RecordId = RecordId(0x1100_0000 | NEW);
const PICTURE: RecordId = RecordId(0x0500_0000 | NEW);
/// The pack has these, and nothing in these scenes uses them.
const SCRIPTS: [RecordId; 2] = [RecordId(0x3300_0200), RecordId(0x3300_0201)];
const SCRIPT_TABLE: RecordId = RecordId(0x3400_0004);
const TABLE: RecordId = RecordId(0x0900_0001);
const RUN_FORWARD: u32 = 0x4400_0007;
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

/// [`MESH`] as a square that faces south, `distance` metres north of its origin.
fn square(surface: &Surface, (distance, half_side): (f32, f32), normal: Vec3) -> Records {
    let mut mesh = Mesh::clone(&pack(&[]).get(CHEST_MESH).unwrap());
    let corner = |(x, z)| Vertex {
        position: vec3(x * half_side, distance, z * half_side),
        normal,
        uvs: Default::default(),
    };
    mesh.vertices = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).into();
    mesh.drawing.as_mut().unwrap().polygons =
        vec![Polygon { vertices: vec![0, 1, 2, 3], ..Polygon::default() }];
    (mesh.surfaces, mesh.detail_levels, mesh.physics) = (vec![SURFACE], None, None);
    vec![record(MESH, &mesh), record(SURFACE, surface)]
}

/// The colour of a square in the yard at noon, and that of the ground behind it.
fn seen_in_the_yard(surface: &Surface, normal: Vec3, scale: Vec3) -> [Vec3; 2] {
    seen_with(square(surface, (0.0, 0.3), normal), scale)
}

fn seen_with(mut records: Records, scale: Vec3) -> [Vec3; 2] {
    let setup = Setup { parts: vec![MESH], scales: vec![scale], ..Setup::default() };
    records.push(record(HUMAN, &setup));
    let mut studio = studio_with(&records);
    let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 97.0), 0.0, -30.0);
    let ground = studio.shoot(&scene).at(&scene, FEET + Vec3::Z);
    add(&mut scene, plain(HUMAN.0), FEET + Vec3::Z).frame = Frame::at(FEET + Vec3::Z);
    let skinned = studio.shoot(&scene).at(&scene, FEET + Vec3::Z);
    studio.renderer.set_batching(false);
    assert!(studio.shoot(&scene).at(&scene, FEET + Vec3::Z).abs_diff_eq(skinned, 1.0));
    [skinned, ground]
}

#[test]
fn normals_are_divided_by_a_parts_scale_and_a_zero_one_catches_no_sun() {
    let lit = |surface: &Surface, normal, scale| seen_in_the_yard(surface, normal, scale)[0];
    let stretched = lit(&white(0.0), vec3(0.0, 1.0, 1.0), vec3(1.0, 1.0, 4.0));
    let expected = lit(&white(0.0), vec3(0.0, 4.0, 1.0), Vec3::ONE);
    assert!(stretched.abs_diff_eq(expected, 2.0), "{stretched} against {expected}");
    let unlit = lit(&white(0.0), Vec3::ZERO, Vec3::ONE);
    assert!(unlit.abs_diff_eq(crate::SHADED_WALL * 255.0, 2.0), "{unlit}");
    // The original never reads a surface's diffuse share.
    let dull = lit(&Surface { diffuse: 0.0, ..white(0.0) }, Vec3::Z, Vec3::ONE);
    assert!(dull.x > unlit.x + 60.0, "{dull}");
}

#[test]
fn a_flat_colour_is_see_through_twice_over() {
    let glass = Surface { luminosity: 1.0, ..white(0.5) };
    let [seen, ground] = seen_in_the_yard(&glass, Vec3::Z, Vec3::ONE);
    assert!(seen.abs_diff_eq(ground.lerp(Vec3::splat(255.0), 0.25), 2.0), "{seen} on {ground}");
}

/// A square that glows with a picture of grey 80 and this alpha.
fn grey_square(flags: SurfaceFlags, translucency: f32, alpha: u8, size: (f32, f32)) -> Records {
    let surface = Surface { flags, translucency, luminosity: 1.0, ..Surface::textured(PICTURE) };
    let (id, format) = (RecordId(0x0600_0000 | NEW), PixelFormat::A8R8G8B8);
    let data = [80, 80, 80, alpha].repeat(4);
    let mut records = square(&surface, size, Vec3::ZERO);
    records.extend([
        record(PICTURE, &SurfaceTexture { levels: vec![id], ..Default::default() }),
        record(id, &Texture { width: 2, height: 2, format, data, ..Default::default() }),
    ]);
    records
}

/// The mixes of flags are those in the game's files, and the shares are the original's by Lifestone.
#[test]
fn each_additive_surface_adds_and_hides_as_much_as_in_the_original() {
    use SurfaceFlags as Flags;
    let (image, holed) = (Flags::IMAGE | Flags::ADDITIVE, Flags::CLIP_MAP | Flags::ADDITIVE);
    let thin = Flags::ALPHA | Flags::TRANSLUCENT;
    // The flags, translucency and alpha; then the shares of the picture and of what is behind it.
    for (flags, translucency, alpha, own, behind) in [
        (image, 0.0, 128, 1.0, 1.0),
        (image | Flags::ALPHA, 0.0, 128, 0.5, 1.0),
        (image | thin, 0.5, 128, 0.25, 1.0),
        (holed, 0.0, 255, 1.0, 1.0),
        (holed, 0.0, 128, 0.0, 1.0),
        (holed | Flags::ALPHA, 0.0, 128, 0.0, 1.0),
        // The clouds of a grey day.
        (holed | thin, 0.5, 128, 0.25, 0.75),
    ] {
        let records = grey_square(flags, translucency, alpha, (0.0, 0.3));
        let [seen, ground] = seen_with(records, Vec3::ONE);
        let expected = ground * behind + 80.0 * own;
        assert!(seen.abs_diff_eq(expected, 2.0), "{flags:?}, {alpha}: {seen} for {expected}");
    }
}

#[test]
fn a_hooks_translucency_takes_the_place_of_a_surfaces_and_an_objects_multiplies_it() {
    let flags = SurfaceFlags::IMAGE | SurfaceFlags::TRANSLUCENT;
    let mut records = grey_square(flags, 0.5, 255, (0.0, 0.3));
    records.push(record(HUMAN, &Setup { parts: vec![MESH], ..Setup::default() }));
    let mut studio = studio_with(&records);
    let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 97.0), 0.0, -30.0);
    let ground = studio.shoot(&scene).at(&scene, FEET + Vec3::Z);
    add(&mut scene, plain(HUMAN.0), FEET).frame = Frame::at(FEET + Vec3::Z);
    for (hook, object, opacity) in [(0.0, 0.5, 0.25), (0.1, 0.0, 0.9), (0.0, 0.0, 0.5)] {
        let ramp = Ramp { start: hook, end: hook, seconds: 0.0 };
        studio.renderer.play_hook(scene.objects[0].guid, &Action::Translucency { ramp });
        scene.objects[0].translucency = object;
        let seen = studio.shoot(&scene).at(&scene, FEET + Vec3::Z);
        let expected = ground.lerp(Vec3::splat(80.0), opacity);
        assert!(seen.abs_diff_eq(expected, 2.0), "{seen} for {expected}");
    }
}

fn script(id: RecordId, seconds: f64, action: Action) -> (u32, Vec<u8>) {
    let steps = vec![(seconds, Hook { direction: Direction::Both, action })];
    record(id, &Script { steps })
}

#[test]
fn a_body_that_is_shown_before_its_hiding_has_ended_comes_back_and_is_skinned_again() {
    let fade = |start, end, seconds| Action::Translucency { ramp: Ramp { start, end, seconds } };
    let effects = [(0x74, vec![(1.0, SCRIPTS[0])]), (0x75, vec![(1.0, SCRIPTS[1])])].into();
    let mut studio = studio_with(&vec![
        script(SCRIPTS[0], 0.5, fade(1.0, 1.0, 0.0)),
        script(SCRIPTS[1], 0.0, fade(1.0, 0.0, 0.75)),
        record(SCRIPT_TABLE, &ScriptTable { effects }),
    ]);
    // The sky moves with time, so look down.
    let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 98.0), 0.0, -45.0);
    let guid = add(&mut scene, plain(HUMAN.0), FEET).guid;
    let (before, fresh_parts) = (studio.shoot(&scene), studio.renderer.stats().fresh_parts);
    for effect in [0x74, 0x75] {
        studio.renderer.play_effect(guid, SCRIPT_TABLE, effect, 1.0);
    }
    studio.wait(&mut scene, 0.9);
    assert!(studio.shoot(&scene).difference(&before) > 0.002);
    studio.wait(&mut scene, 1.5);
    assert_eq!(studio.shoot(&scene).difference(&before), 0.0);
    assert_eq!(studio.renderer.stats().fresh_parts, fresh_parts);
}

#[test]
fn an_object_that_cannot_be_seen_still_has_its_particles() {
    let mut studio = studio_with(&Vec::new());
    let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 98.0), 0.0, -45.0);
    let empty = studio.shoot(&scene);
    add(&mut scene, plain(HUMAN.0), FEET).translucency = 1.0;
    assert_eq!(studio.shoot(&scene).difference(&empty), 0.0);
    studio.renderer.play_effect(scene.objects[0].guid, SCRIPT_TABLE, 4, 0.3);
    studio.wait(&mut scene, 0.5);
    assert!(studio.shoot(&scene).difference(&empty) > 0.002);
}

#[test]
fn an_enlarged_part_is_drawn_that_much_farther() {
    // Its last level ends at 10 m, which is 60 m from the eye at its own size.
    let shows = [(1.0, 55.0), (1.0, 65.0), (2.0, 115.0), (2.0, 125.0)].map(|(scale, distance)| {
        let mut records = banded_mesh(&white(0.5), &[(1, 10.0)]);
        let scales = vec![Vec3::splat(scale)];
        records.push(record(HUMAN, &Setup { parts: vec![MESH], scales, ..Setup::default() }));
        let mut studio = studio_with(&records);
        let eye = vec3(84.0, 10.0, 150.0);
        let mut scene = studio.scene(YARD, eye, 0.0, 0.0);
        scene.camera.vertical_fov = 0.06;
        let empty = studio.shoot(&scene);
        add(&mut scene, plain(HUMAN.0), eye + Vec3::Y * distance);
        studio.shoot(&scene) != empty
    });
    assert_eq!(shows, [true, false, true, false]);
}

/// A sky of one object, which every moment dims to a tenth.
fn sky_of(mut records: Records, object: SkyObject) -> Studio {
    let mut region = Region::clone(&pack(&[]).get(()).unwrap());
    for day in &mut region.sky.as_mut().unwrap().days {
        day.objects = vec![object];
        for moment in &mut day.moments {
            moment.changes = vec![SkyChange { luminosity: 10.0, ..SkyChange::default() }];
        }
    }
    records.push(record(Region::key(()).id, &region));
    studio_with(&records)
}

#[test]
fn rain_falls_before_the_land_from_under_the_sea_and_keeps_its_own_glow() {
    // It reaches 220 m up from -120 m, so to 4 m above the camera.
    let rain = square(&Surface { luminosity: 1.0, ..white(0.0) }, (113.0, 220.0), Vec3::ZERO);
    let (ground, above) = (vec3(84.0, 68.0, 94.0), vec3(84.0, 173.0, 140.0));
    let [behind, before] = [4, 5].map(|flags| {
        let mut studio =
            sky_of(rain.clone(), SkyObject { model: MESH, flags, ..Default::default() });
        let scene = studio.scene(YARD, vec3(84.0, 60.0, 96.0), 0.0, 0.0);
        let picture = studio.shoot(&scene);
        [ground, above].map(|point| picture.at(&scene, point) == Vec3::splat(255.0))
    });
    assert_eq!((behind, before), ([false, false], [true, false]));
}

#[test]
fn a_cloud_that_the_hour_lights_loses_its_surfaces_translucency() {
    let flags = SurfaceFlags::IMAGE | SurfaceFlags::TRANSLUCENT;
    let cloud = grey_square(flags, 0.25, 255, (100.0, 200.0));
    let mut studio = sky_of(cloud, SkyObject { model: MESH, ..Default::default() });
    let scene = studio.scene(YARD, vec3(84.0, 10.0, 150.0), 0.0, 30.0);
    let seen = studio.shoot(&scene).at(&scene, vec3(84.0, 110.0, 208.0));
    assert!(seen.abs_diff_eq(Vec3::splat(80.0), 1.0), "{seen}");
}

#[test]
fn a_sky_objects_script_runs_once_though_the_sky_and_its_setup_both_name_it() {
    let ([id, _], none) = (SCRIPTS, RecordId::NONE);
    let thunder = Action::Sound { wave: RecordId(0x0A00_0200) };
    for (default_script, named) in [(id, id), (id, none), (none, id)] {
        let mut records = square(&white(1.0), (0.0, 0.05), Vec3::ZERO);
        let setup = Setup { parts: vec![MESH], default_script, ..Setup::default() };
        // A setup's own script has run for twelve seconds when it is first seen.
        records.extend([record(HUMAN, &setup), script(id, 12.2, thunder)]);
        let object = SkyObject { model: HUMAN, script: named, ..Default::default() };
        let mut studio = sky_of(records, object);
        let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 96.0), 0.0, 60.0);
        studio.wait(&mut scene, 13.0);
        let heard = studio.renderer.take_sounds().filter(|it| it.1 == thunder).count();
        assert_eq!(heard, 1, "{default_script} and {named}");
    }
}

#[test]
fn a_swap_that_cannot_be_loaded_leaves_the_part_as_it_was() {
    let mut studio = studio_with(&Vec::new());
    let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 95.6), 0.0, -12.0);
    add(&mut scene, plain(HUMAN.0), FEET);
    let before = studio.shoot(&scene);
    let mut look = plain(HUMAN.0);
    look.appearance.parts =
        vec![PartSwap { part: 16, mesh: MESH }, PartSwap { part: 0, mesh: RecordId::NONE }];
    let (old, new) = (RecordId(0x0500_0219), RecordId(0x0500_0000 | NEW));
    look.appearance.textures.push(TextureSwap { part: 9, old, new });
    scene.objects[0].look = look.into();
    assert!(studio.shoot(&scene) == before);
}

#[test]
fn a_building_has_doorways_only_while_its_shell_is_at_its_first_level() {
    let library = pack(&[]);
    let info = library.get::<LandblockInfo>(YARD.landblock()).unwrap();
    let id = info.buildings[0].model;
    let shell = Mesh { detail_levels: Some(BANDS), ..Mesh::clone(&library.get(id).unwrap()) };
    let first = DetailLevel { mesh: id, mode: 1, min_distance: 10.0, ..DetailLevel::default() };
    let bands = DetailLevels { levels: vec![first, DetailLevel::default()] };
    let bare = LandblockInfo { buildings: Vec::new(), ..LandblockInfo::clone(&info) };
    let [gone, never_built] = [
        vec![record(id, &shell), record(BANDS, &bands)],
        vec![record(RecordId(YARD.landblock().cell(0xFFFE).0), &bare)],
    ]
    .map(|records| {
        let mut studio = studio_with(&records);
        let mut scene = studio.scene(YARD, vec3(84.0, 15.0, 96.0), 0.0, 0.0);
        scene.camera.vertical_fov = 0.06;
        studio.shoot(&scene)
    });
    assert_eq!(gone.difference(&never_built), 0.0);
}

#[test]
fn a_static_plays_the_default_motion_of_its_table() {
    let library = pack(&[]);
    let mut table = MotionTable::clone(&library.get(TABLE).unwrap());
    table.defaults = [(table.default_stance, RUN_FORWARD)].into_iter().collect();
    let mut info = LandblockInfo::clone(&library.get(YARD.landblock()).unwrap());
    info.objects.push(Fixture { model: HUMAN, frame: Frame::facing(FEET, 90.0) });
    let moves = [RecordId::NONE, TABLE].map(|default_motion_table| {
        let setup = Setup { default_motion_table, ..Setup::clone(&library.get(HUMAN).unwrap()) };
        let mut studio = studio_with(&vec![
            record(HUMAN, &setup),
            record(TABLE, &table),
            record(RecordId(YARD.landblock().cell(0xFFFE).0), &info),
        ]);
        // The sky moves with time, so look down.
        let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 98.0), 0.0, -45.0);
        let first = studio.shoot(&scene);
        scene.server_time += 0.2;
        studio.shoot(&scene).difference(&first) > 0.0
    });
    assert_eq!(moves, [false, true]);
}
