//! Looks, crowds, emphasis and effects.

use std::collections::HashSet;

use glam::{Vec3, vec3};
use portalspace_base::{
    Frame, Guid, RecordId,
    scene::{Emphasis, Look, PaletteRange, PartSwap, Scene, Source, TextureSwap},
};
use portalspace_dat::{Action, Direction, Hook, Palette, Ramp, Record, Script};
use portalspace_render::{Quality, wgpu};

use crate::{SIZE, Studio, YARD, add, gpu, pack, plain, studio};

const HUMAN: u32 = 0x0200_0001;
const BASE_PALETTE: RecordId = RecordId(0x0400_007E);
const FEET: Vec3 = vec3(84.0, 63.0, 94.0);
const CHEST: Vec3 = vec3(84.0, 62.9, 95.3);
const FIRST: Guid = Guid(1);

fn portrait(studio: &Studio, look: Look) -> Scene {
    let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 95.6), 0.0, -12.0);
    add(&mut scene, look, FEET);
    scene
}

/// A human whose colours are all taken from one palette.
fn dyed(palette: u32) -> Look {
    let mut look = plain(HUMAN);
    look.appearance.base_palette = BASE_PALETTE;
    look.appearance.palettes =
        vec![PaletteRange { palette: RecordId(palette), offset: 0, length: 0 }];
    look
}

/// Each wears its own mixture of palettes, and half wear armour.
fn add_crowd(scene: &mut Scene, count: u32) {
    for n in 0..count {
        let mut look = dyed(0x0400_0201 + n % 11);
        let palette = RecordId(0x0400_0201 + n / 11 % 11);
        look.appearance.palettes.push(PaletteRange {
            palette,
            offset: 1 + (n / 121) as u8,
            length: 60,
        });
        if n % 2 == 0 {
            look.appearance.parts.push(PartSwap { part: 9, mesh: RecordId(0x0100_020B) });
        }
        add(scene, look, vec3(72.0 + (n % 25) as f32, 62.0 + (n / 25) as f32, 94.0));
    }
}

#[test]
fn a_crowd_of_250_adds_a_few_draw_calls_and_no_textures() {
    let mut studio = studio(Quality::Medium);
    let mut scene = studio.scene(YARD, vec3(84.0, 48.0, 102.0), 0.0, -25.0);
    studio.shoot(&scene);
    let empty = studio.renderer.stats();
    add_crowd(&mut scene, 250);
    assert_eq!(scene.objects.iter().map(|it| &it.look).collect::<HashSet<_>>().len(), 250);
    studio.shoot(&scene).assert_like("crowd");
    let crowded = studio.renderer.stats();
    println!("{empty:?}\n{crowded:?}");
    assert!(crowded.triangles > empty.triangles + 250 * 17 * 12);
    assert!(crowded.draw_calls <= empty.draw_calls + 3);
    let palette_bytes = 2048 * 4;
    assert!(crowded.gpu_bytes - empty.gpu_bytes < 270 * palette_bytes);
}

#[test]
fn planning_a_steady_frame_allocates_nothing() {
    // A device of its own, because wgpu tidies up after other tests when anyone submits.
    let own = crate::studio::open_gpu().unwrap();
    let mut studio = Studio::new(own.clone(), pack(&[]), SIZE, Quality::High);
    let mut scene = studio.scene(YARD, vec3(84.0, 48.0, 96.0), 0.0, 0.0);
    add_crowd(&mut scene, 50);
    add(&mut scene, plain(0x0200_0050), FEET);
    studio.wait(&mut scene, 10.0);
    let count = |work: &mut dyn FnMut()| {
        let mut once = || {
            own.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            allocation_counter::measure(&mut *work).count_total
        };
        (0..60).map(|_| once()).sum::<u64>()
    };
    let planning = count(&mut || {
        scene.server_time += 0.02;
        studio.renderer.prepare(&scene);
        assert!(studio.renderer.take_jobs().is_empty());
    });
    // All that is left is what wgpu needs to submit nothing.
    assert_eq!(planning, count(&mut || _ = own.queue.submit([])));
}

/// Looking colours up on the GPU must give what expanding the image with that palette gives.
#[test]
fn recolouring_matches_repainting() {
    let mut studio = studio(Quality::Low);
    let dye = 0x0400_0204;
    // Mip levels are made differently for indices. This close, only edge-on faces use them.
    let close_up = |studio: &mut Studio, look| {
        let mut scene = studio.scene(YARD, CHEST + vec3(0.0, -0.6, 0.2), 0.0, 0.0);
        add(&mut scene, look, FEET);
        studio.shoot(&scene)
    };
    let [undyed, looked_up] = [plain(HUMAN), dyed(dye)].map(|look| close_up(&mut studio, look));
    let palette = studio.library.get::<Palette>(RecordId(dye)).unwrap().encode(BASE_PALETTE);
    let mut repainter = Studio::new(gpu(), pack(&[(BASE_PALETTE.0, palette)]), SIZE, Quality::Low);
    let repainted = close_up(&mut repainter, plain(HUMAN));
    assert!(looked_up.difference(&undyed) > 0.1);
    let error = looked_up.difference(&repainted);
    assert!(error < 0.005, "{error}");

    let mut other = dyed(dye);
    other.appearance.base_palette = RecordId(0x0400_0201);
    assert_eq!(
        close_up(&mut studio, other).difference(&undyed),
        0.0,
        "painted for another palette"
    );
}

#[test]
fn swaps_poses_and_scale_change_only_their_parts() {
    let mut studio = studio(Quality::Low);
    let mut scene = portrait(&studio, plain(HUMAN));
    let before = studio.shoot(&scene);
    let mut look = plain(HUMAN);
    let (old, new) = (RecordId(0x0500_0219), RecordId(0x0500_0215));
    look.appearance.textures.push(TextureSwap { part: 9, old, new });
    look.appearance.parts.push(PartSwap { part: 16, mesh: RecordId(0x0100_01EC) });
    scene.objects[0].look = look.into();
    let after = studio.shoot(&scene);
    let changed = |point| before.at(&scene, point) != after.at(&scene, point);
    let (head, thigh) = (FEET + Vec3::Z * 1.7, FEET + vec3(0.1, 0.0, 0.7));
    assert_eq!([CHEST, head, thigh].map(changed), [true, true, false]);

    // A pose's offsets are scaled too: this one hangs the abdomen a metre to the model's left.
    scene.parts = vec![Frame::at(vec3(-2.0, 0.0, 2.0))];
    (scene.objects[0].parts, scene.objects[0].scale) = (0..1, 0.5);
    let moved = FEET + vec3(1.0, 0.0, 1.0);
    assert_ne!(studio.shoot(&scene).at(&scene, moved), after.at(&scene, moved));
}

#[test]
fn hovering_brightens_selecting_rings_and_translucency_fades() {
    let mut studio = studio(Quality::Low);
    let mut scene = portrait(&studio, plain(HUMAN));
    let on_ring = FEET + Vec3::X * 0.679;
    let [plain, hovered, selected, half, gone] = [
        (Emphasis::None, 0.0),
        (Emphasis::Hovered, 0.0),
        (Emphasis::Selected, 0.0),
        (Emphasis::None, 0.5),
        (Emphasis::None, 1.0),
    ]
    .map(|change| {
        (scene.objects[0].emphasis, scene.objects[0].translucency) = change;
        let picture = studio.shoot(&scene);
        (picture.at(&scene, CHEST), picture.at(&scene, on_ring))
    });
    assert!(hovered.0.cmpgt(plain.0 + 15.0).all() && hovered.1 == plain.1);
    assert!(selected.1.x > plain.1.x + 80.0 && selected.0 == plain.0);
    assert!(half.0.abs_diff_eq(plain.0.midpoint(gone.0), 3.0) && plain.0 != gone.0);
}

#[test]
fn an_effect_bursts_sounds_and_ends() {
    let mut studio = studio(Quality::Low);
    let mut scene = portrait(&studio, plain(HUMAN));
    // The sky moves with time, so look down.
    scene.camera = studio.scene(YARD, vec3(84.0, 60.0, 98.0), 0.0, -45.0).camera;
    let before = studio.shoot(&scene);
    studio.renderer.play_effect(FIRST, RecordId(0x3400_0004), 4, 0.3);
    studio.wait(&mut scene, 0.5);
    assert!(studio.shoot(&scene).difference(&before) > 0.002);
    let sounds: Vec<_> = studio.renderer.take_sounds().collect();
    assert_eq!(sounds, [(Source::Object(FIRST), Action::Sound { wave: RecordId(0x0A00_0200) })]);
    studio.wait(&mut scene, 3.0);
    assert_eq!(studio.shoot(&scene).difference(&before), 0.0);

    let ramp = Ramp { start: 0.0, end: 1.0, seconds: 1.0 };
    studio.renderer.play_hook(FIRST, &Action::Translucency { ramp });
    studio.wait(&mut scene, 1.2);
    let faded = studio.shoot(&scene);
    scene.objects.clear();
    assert_eq!(studio.shoot(&scene).difference(&faded), 0.0);
}

#[test]
fn a_script_that_calls_itself_twice_stays_bounded() {
    let id = RecordId(0x3300_0200);
    let hook = |action| (0.0, Hook { direction: Direction::Both, action });
    let again = hook(Action::RunScript { script: id, pause: 0.0 });
    let emitter = RecordId(0x3200_0201);
    let sparks =
        hook(Action::StartParticles { emitter, part: -1, offset: Frame::IDENTITY, slot: 0 });
    let script = Script { steps: vec![again, again, sparks] }.encode(id);
    let mut studio = Studio::new(gpu(), pack(&[(id.0, script)]), SIZE, Quality::Low);
    let mut scene = portrait(&studio, plain(HUMAN));
    studio.shoot(&scene);
    let calm = studio.renderer.stats().triangles;
    studio.renderer.play_hook(FIRST, &Action::RunScript { script: id, pause: 0.0 });
    studio.wait(&mut scene, 4.0);
    studio.shoot(&scene);
    assert!((calm + 100..calm + 10_000).contains(&studio.renderer.stats().triangles));
}

#[test]
fn a_hook_replaces_a_part_until_the_look_changes() {
    let mut studio = studio(Quality::Low);
    let (part, mesh) = (9, RecordId(0x0100_020B));
    let mut armoured = plain(HUMAN);
    armoured.appearance.parts.push(PartSwap { part, mesh });
    let expected = studio.shoot(&portrait(&studio, armoured));
    let mut scene = portrait(&studio, plain(HUMAN));
    let before = studio.shoot(&scene);
    assert!(before != expected);
    studio.renderer.play_hook(FIRST, &Action::ReplacePart { part, mesh });
    assert!(studio.shoot(&scene) == expected);
    scene.objects[0].look = plain(HUMAN).into();
    assert!(studio.shoot(&scene) == before);
}
