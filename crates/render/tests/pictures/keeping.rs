//! Lists that are kept from frame to frame must draw what fresh ones do.

use glam::{Quat, Vec3, vec3};
use portalspace_base::{Frame, RecordId, scene::Scene};
use portalspace_dat::{Fixture, LandblockInfo, Mesh, Record, Setup};
use portalspace_render::Quality;

use crate::{SIZE, Studio, YARD, add, gpu, pack, plain, studio};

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
        let mut afresh = studio(quality);
        afresh.renderer.set_batching(false);
        Self { keeping: studio(quality), afresh }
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
