//! Jobs, loading, unloading and bad records.

use glam::vec3;
use portalspace_base::{CellId, Landblock, RecordId, scene::Scene};
use portalspace_dat::{LandblockInfo, Record, Room, Terrain};
use portalspace_render::{Built, Job, Quality};

use crate::{DUNGEON, SIZE, Studio, YARD, add, gpu, pack, plain, studio};

/// One frame as the page runs it: everything crosses as bytes, and comes back out of order.
fn frame(studio: &mut Studio, scene: &Scene) -> Vec<[Vec<u8>; 2]> {
    studio.renderer.prepare(scene);
    let jobs = studio.renderer.take_jobs();
    assert!(jobs.iter().filter(|job| job.distance > 30.0).count() <= 96);
    let run = |job: &Job| {
        let job: Job = postcard::from_bytes(&postcard::to_allocvec(job).unwrap()).unwrap();
        let built = job.run(&studio.library);
        [postcard::to_allocvec(&built).unwrap(), built.bulk]
    };
    let results: Vec<_> = jobs.iter().rev().map(run).collect();
    for [description, bulk] in &results {
        let mut built: Built = postcard::from_bytes(description).unwrap();
        built.bulk = bulk.clone();
        studio.renderer.accept(built);
    }
    results
}

#[test]
fn the_surroundings_are_there_when_progress_says_so() {
    let mut studio = studio(Quality::High);
    for (cell, eye) in [(YARD, vec3(84.0, 68.0, 96.0)), (DUNGEON, vec3(10.0, -33.0, 2.0))] {
        let mut scene = studio.scene(cell, eye, 0.0, -10.0);
        add(&mut scene, plain(0x0200_0001), eye + vec3(1.0, 4.0, -2.0)).cell = cell;
        let mut fractions = Vec::new();
        while fractions.last() != Some(&1.0) {
            frame(&mut studio, &scene);
            fractions.push(studio.renderer.progress().fraction());
            assert!(fractions.len() < 30, "{fractions:?}");
        }
        assert!(fractions.len() > 2 && fractions.is_sorted(), "{fractions:?}");
        assert!(studio.draw(&scene).difference(&studio.shoot(&scene)) < 0.001);
    }
}

#[test]
fn what_is_close_can_be_shown_without_far_things_and_the_grounds_images() {
    let mut studio = studio(Quality::High);
    let scene = studio.scene(YARD, vec3(84.0, 68.0, 96.0), 0.0, -10.0);
    let mut late = Vec::new();
    for _ in 0..20 {
        studio.renderer.prepare(&scene);
        for job in studio.renderer.take_jobs() {
            assert!(job.distance > 30.0 || !format!("{job:?}").contains("mask: false"), "{job:?}");
            match job.distance > 30.0 {
                true => late.push(job),
                false => studio.renderer.accept(job.run(&studio.library)),
            }
        }
    }
    assert!(studio.renderer.has_all_that_is_close() && !studio.renderer.progress().is_complete());
    let early = studio.draw(&scene);
    late.iter().for_each(|job| studio.renderer.accept(job.run(&studio.library)));
    assert!(early.difference(&studio.shoot(&scene)) > 0.001);
    let ground = early.at(&scene, vec3(84.0, 73.0, 94.0));
    assert!(ground.element_sum() > 100.0, "a colour stands in for the image, but it is {ground}");
}

#[test]
fn what_comes_into_reach_far_off_is_asked_for_a_few_jobs_a_frame() {
    let mut studio = studio(Quality::High);
    let mut scene = studio.scene(YARD, vec3(84.0, 68.0, 96.0), 0.0, 0.0);
    studio.shoot(&scene);
    scene.camera.position.cell = YARD.landblock().neighbour(0, 1).unwrap().cell(1);
    let mut counts = Vec::new();
    while counts.last() != Some(&0) {
        scene.server_time += 1.0 / 60.0;
        counts.push(frame(&mut studio, &scene).len());
    }
    assert!(counts.len() > 5 && counts.iter().all(|&count| count <= 3), "{counts:?}");
    assert_eq!(studio.renderer.stats().pending_jobs, 0);
}

#[test]
fn a_dungeon_loads_no_landscape() {
    let mut studio = studio(Quality::High);
    let scene = studio.scene(DUNGEON, vec3(10.0, -30.0, 2.0), 0.0, 0.0);
    for _ in 0..10 {
        studio.renderer.prepare(&scene);
        for job in studio.renderer.take_jobs() {
            let name = format!("{job:?}");
            assert!(!name.contains("Terrain") && !name.contains("Block"), "{name}");
            studio.renderer.accept(job.run(&studio.library));
        }
    }
    assert!(studio.renderer.progress().is_complete());
}

#[test]
fn what_is_left_behind_is_unloaded_and_comes_back_the_same() {
    let mut studio = studio(Quality::Low);
    let home = studio.scene(YARD, vec3(84.0, 60.0, 96.0), 0.0, 0.0);
    let first = studio.shoot(&home);
    let at_home = studio.renderer.stats().gpu_bytes;
    for east in 1..25 {
        let cell = Landblock::new(0xA9 + east, 0xB4).cell(1);
        let scene = studio.scene(cell, vec3(9.0, 9.0, 96.0), 0.0, 0.0);
        frame(&mut studio, &scene);
    }
    let mut away = studio.scene(Landblock(0x1010).cell(1), vec3(9.0, 9.0, 96.0), 0.0, 0.0);
    // It is the time that counts, and not the frames.
    for _ in 0..1500 {
        away.server_time += 1.0 / 144.0;
        frame(&mut studio, &away);
    }
    assert!(studio.renderer.stats().gpu_bytes >= at_home);
    for _ in 0..900 {
        away.server_time += 0.1;
        frame(&mut studio, &away);
    }
    let mut fresh = crate::studio(Quality::Low);
    fresh.shoot(&away);
    assert_eq!(studio.renderer.stats().gpu_bytes, fresh.renderer.stats().gpu_bytes);
    assert_eq!(studio.shoot(&home).difference(&first), 0.0);
    assert_eq!(studio.renderer.stats().gpu_bytes, at_home);
}

#[test]
fn a_bad_record_costs_a_placeholder_and_a_warning() {
    let (sign_image, missing_setup) = (0x0600_0217, 0x0200_7777);
    let mut studio = Studio::new(gpu(), pack(&[(sign_image, vec![7; 9])]), SIZE, Quality::Low);
    let mut scene = studio.scene(YARD, vec3(90.0, 65.0, 96.0), 0.0, -10.0);
    add(&mut scene, plain(missing_setup), vec3(88.0, 69.0, 94.0));
    let results: Vec<u8> =
        (0..20).flat_map(|_| frame(&mut studio, &scene)).flatten().flatten().collect();
    let text = String::from_utf8_lossy(&results);
    assert!(text.contains("Texture 0x06000217") && text.contains("Setup 0x02007777"));
    let picture = studio.shoot(&scene);
    for point in [vec3(89.5, 70.0, 96.5), vec3(88.0, 68.8, 94.2)] {
        let colour = picture.at(&scene, point);
        assert!(colour.x > 60.0 && colour.y < 10.0 && colour.z > 60.0, "{colour} is not magenta");
    }
}

#[test]
fn a_camera_or_an_object_at_no_number_draws_without_panic() {
    let mut studio = studio(Quality::Medium);
    let sound = studio.scene(YARD, vec3(84.0, 60.0, 96.0), 0.0, 0.0);
    let before = studio.shoot(&sound);
    for bad in [f32::NAN, f32::INFINITY, 1e30] {
        let mut scene = sound.clone();
        add(&mut scene, plain(0x0200_0050), vec3(bad, 63.0, 94.0)).parts = 5..9;
        add(&mut scene, plain(0x0200_0081), vec3(84.0, 63.0, 94.0)).scale = bad;
        scene.server_time = bad.into();
        studio.shoot(&scene);
        scene.camera.position.frame.origin.x = bad;
        studio.shoot(&scene);
    }
    assert_eq!(studio.shoot(&sound).difference(&before), 0.0);
}

#[test]
fn what_a_patch_has_changed_is_drawn_as_if_it_had_always_been_so() {
    let (library, home) = (pack(&[]), YARD.landblock());
    let mut terrain = Terrain::clone(&library.get(home).unwrap());
    terrain.heights = terrain.heights.map(|height| height - 1);
    let info =
        LandblockInfo { objects: vec![], ..LandblockInfo::clone(&library.get(home).unwrap()) };
    let room = Room { objects: vec![], ..Room::clone(&library.get(DUNGEON).unwrap()) };
    let [ground, things] = [0xFFFF, 0xFFFE].map(|index| home.cell(index).0);
    let yard = (YARD, vec3(88.0, 60.0, 96.0));
    for (id, bytes, (cell, eye)) in [
        (ground, terrain.encode(RecordId(ground)), yard),
        (things, info.encode(RecordId(things)), yard),
        (DUNGEON.0, room.encode(RecordId(DUNGEON.0)), (DUNGEON, vec3(6.0, -34.9, 1.5))),
    ] {
        let mut fresh = Studio::new(gpu(), pack(&[(id, bytes)]), SIZE, Quality::Low);
        let mut studio = studio(Quality::Low);
        let scene = studio.scene(cell, eye, 0.0, -10.0);
        let (before, expected) = (studio.shoot(&scene), fresh.shoot(&scene));
        assert!(before.difference(&expected) > 0.002, "{id:#X}");
        studio.library = fresh.library;
        studio.renderer.reload(&[CellId(id)]);
        assert_eq!(studio.shoot(&scene).difference(&expected), 0.0, "{id:#X}");
    }
}
