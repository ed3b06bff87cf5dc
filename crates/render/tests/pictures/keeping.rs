//! Lists that are kept from frame to frame must draw what fresh ones do.

use glam::{Quat, Vec3, vec3};
use portalspace_base::{Frame, RecordId, scene::Scene};
use portalspace_dat::{Colour, Fixture, LandblockInfo, Library, Light, Mesh, Record, Setup};
use portalspace_render::Quality;

use crate::{SIZE, Studio, YARD, add, gpu, pack, plain};

const HUMAN: u32 = 0x0200_0001;
const PARTS: usize = 17;
/// A few pixels on edges, where the shader's arithmetic rounds otherwise than the planner's.
const TOLERANCE: f32 = 0.001;

struct Pair {
    keeping: Studio,
    afresh: Studio,
}

impl Pair {
    fn new(quality: Quality) -> Self {
        Self::of(quality, || pack(&[]))
    }

    fn of(quality: Quality, library: impl Fn() -> Library) -> Self {
        let [keeping, mut afresh] = [(); 2].map(|()| Studio::new(gpu(), library(), SIZE, quality));
        afresh.renderer.set_batching(false);
        Self { keeping, afresh }
    }

    fn assert_alike(&mut self, scene: &Scene, step: usize) {
        let difference = self.keeping.shoot(scene).difference(&self.afresh.shoot(scene));
        assert!(difference <= TOLERANCE, "{:.2}% differs at step {step}", difference * 100.0);
    }
}

#[test]
fn scenery_keeps_up_with_a_camera_that_walks_and_turns() {
    for (quality, time) in [(Quality::Low, 0.5), (Quality::Medium, 0.35), (Quality::Medium, 0.95)] {
        let mut pair = Pair::new(quality);
        for step in 0..24 {
            let along = step as f32;
            let eye = vec3(70.0 + along * 0.9, 55.0 + along * 0.4, 96.0);
            let mut scene = pair.keeping.scene(YARD, eye, 310.0 + along * along * 0.2, -3.0);
            scene.time_of_day = Some(time);
            pair.assert_alike(&scene, step);
        }
    }
}

#[test]
fn street_lamps_and_a_carried_one_keep_lighting_the_scenery() {
    let block = YARD.landblock();
    let with_lamps = |places: &[Vec3]| {
        let library = pack(&[]);
        let mut torch = Setup::clone(&library.get(RecordId(HUMAN)).unwrap());
        torch.lights = vec![Light {
            key: 0,
            frame: Frame::at(Vec3::Z * 2.0),
            colour: Colour { blue: 255, green: 255, red: 255, alpha: 255 },
            intensity: 100.0,
            falloff: 6.0,
            cone_angle: 0.0,
        }];
        let mut info = LandblockInfo::clone(&library.get(block).unwrap());
        let lamp = |&place| Fixture { model: RecordId(HUMAN), frame: Frame::at(place) };
        info.objects.extend(places.iter().map(lamp));
        let id = block.cell(0xFFFE);
        pack(&[(HUMAN, torch.encode(RecordId(HUMAN))), (id.0, info.encode(RecordId(id.0)))])
    };
    let street = vec3(78.0, 60.0, 94.0);
    let mut pair = Pair::of(Quality::Medium, || with_lamps(&[street, vec3(110.0, 62.0, 94.0)]));
    let mut unlit = Studio::new(gpu(), pack(&[]), SIZE, Quality::Medium);
    // The camera stands while the lamp is carried past it, and then follows.
    for step in 0..24 {
        let eye = vec3(84.0 + (step as f32 - 16.0).max(0.0) * 1.5, 25.0, 115.0);
        let mut scene = pair.keeping.scene(YARD, eye, 0.0, -35.0);
        scene.time_of_day = Some(0.0);
        let carried = vec3(56.0 + step as f32 * 2.5, 52.0, 94.0);
        add(&mut scene, plain(HUMAN), carried);
        pair.assert_alike(&scene, step);
        let (lit, dark) = (pair.keeping.shoot(&scene), unlit.shoot(&scene));
        for ground in [street, carried].map(|place| place - Vec3::Y * 1.5) {
            let gain = lit.at(&scene, ground) - dark.at(&scene, ground);
            assert!(gain.max_element() > 20.0, "{ground} gains {gain} at step {step}");
        }
    }
}

#[test]
fn a_crowd_keeps_up_as_people_move_bend_fade_come_and_go() {
    let mut pair = Pair::new(Quality::Medium);
    let mut scene = pair.keeping.scene(YARD, vec3(84.0, 57.0, 96.0), 0.0, -10.0);
    let empty = pair.keeping.shoot(&scene);
    for n in 0..8 {
        let person = add(&mut scene, plain(HUMAN), vec3(80.5 + n as f32, 62.0, 94.0));
        (person.scale, person.parts) = (0.8 + 0.1 * n as f32, 0..n % 2 * PARTS);
    }
    let mut away = None;
    for step in 0..20 {
        scene.parts = (0..PARTS)
            .map(|part| Frame {
                origin: Vec3::Z * 0.1 * part as f32,
                rotation: Quat::from_rotation_y(0.2 * (step + part) as f32),
            })
            .collect();
        if step == 18 {
            // Too far off for a joint, where it would wrap round into view.
            scene.parts[9].origin.z += 32.0;
        }
        // The first walks out of the picture.
        scene.objects[0].frame.origin.x -= 1.0;
        scene.objects[1].frame.rotation *= Quat::from_rotation_z(0.5);
        match step {
            4 => scene.objects[2].translucency = 0.5,
            7 => away = Some(scene.objects.remove(3)),
            10 => scene.objects.swap(4, 5),
            13 => scene.objects[2].translucency = 0.0,
            16 => scene.objects.extend(away.take()),
            _ => {}
        }
        pair.assert_alike(&scene, step);
    }
    assert!(pair.keeping.shoot(&scene).difference(&empty) > 10.0 * TOLERANCE);
}

#[test]
fn the_particles_of_a_distant_static_move_in_steps() {
    const PORTAL: RecordId = RecordId(0x0200_0050);
    const SPARK: RecordId = RecordId(0x0100_0200);
    let (library, block) = (pack(&[]), YARD.landblock());
    let mut setup = Setup::clone(&library.get(PORTAL).unwrap());
    setup.default_animation = RecordId::NONE;
    let mut info = LandblockInfo::clone(&library.get(block).unwrap());
    info.objects.push(Fixture { model: PORTAL, frame: Frame::at(vec3(84.0, 63.0, 94.0)) });
    let id = block.cell(0xFFFE).0;
    let spark = Mesh { detail_levels: None, ..Mesh::clone(&library.get(SPARK).unwrap()) };
    let library = pack(&[
        (PORTAL.0, setup.encode(PORTAL)),
        (SPARK.0, spark.encode(SPARK)),
        (id, info.encode(RecordId(id))),
    ]);
    let mut studio = Studio::new(gpu(), library, SIZE, Quality::Low);
    // The sky moves with time, so look down.
    let mut scene = studio.scene(YARD, vec3(84.0, 3.0, 155.0), 0.0, -45.0);
    scene.camera.vertical_fov = 0.04;
    studio.wait(&mut scene, 3.0);
    let first = studio.shoot(&scene);
    let mut after = |seconds| {
        scene.server_time += seconds;
        studio.draw(&scene)
    };
    assert!(after(0.05) == first);
    assert!(after(0.05) != first);
}

#[test]
fn another_quality_keeps_what_is_loaded_and_draws_as_a_new_renderer_would() {
    let mut studio = crate::studio(Quality::Low);
    let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 96.0), 0.0, -5.0);
    add(&mut scene, plain(HUMAN), vec3(85.0, 64.0, 94.0));
    studio.shoot(&scene);
    for quality in [Quality::High, Quality::Medium, Quality::Low] {
        studio.renderer.set_quality(quality);
        let expected = crate::studio(quality).shoot(&scene);
        assert!(studio.draw(&scene).difference(&expected) < 0.01, "{quality} at once");
        assert!(studio.shoot(&scene).difference(&expected) <= TOLERANCE, "{quality}");
    }
}

#[test]
fn pipelines_are_compiled_ahead_and_medium_and_high_share_theirs() {
    let mut studio = crate::studio(Quality::Medium);
    let compiled = [Quality::Medium, Quality::High, Quality::Low].map(|quality| {
        studio.renderer.set_quality(quality);
        (0..100).take_while(|_| studio.renderer.compile_ahead()).count()
    });
    assert_eq!(compiled, [14, 0, 25]);
    let scene = studio.scene(YARD, vec3(84.0, 60.0, 96.0), 0.0, -5.0);
    assert!(studio.shoot(&scene) == crate::studio(Quality::Low).shoot(&scene));
}
