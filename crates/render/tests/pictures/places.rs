//! Terrain, buildings, rooms and light.

use glam::{Vec3, vec3};
use portalspace_base::{
    Landblock, RecordId,
    scene::{Line, Source},
};
use portalspace_dat::{Action, Direction, Hook, PixelFormat, Record, Script, Terrain, Texture};
use portalspace_render::Quality;

use crate::{DUNGEON, HALL, SHADED_WALL, SIZE, Studio, YARD, gpu, pack, studio};

#[test]
fn the_packs_places_look_as_they_did() {
    let mut studio = studio(Quality::Medium);
    for (name, cell, eye, heading, pitch, time) in [
        ("house", YARD, vec3(95.0, 62.0, 97.0), 335.0, -4.0, 0.35),
        ("hall", HALL, vec3(84.0, 78.5, 96.0), 0.0, -5.0, 0.5),
        ("looking_out", HALL, vec3(86.0, 83.5, 95.7), 205.0, 0.0, 0.5),
        ("gallery", YARD, vec3(60.0, 99.0, 96.2), 0.0, 0.0, 0.5),
        ("roads_at_dusk", YARD, vec3(72.0, 110.0, 150.0), 180.0, -25.0, 0.78),
        ("dungeon", DUNGEON, vec3(13.0, -34.0, 1.8), 325.0, -3.0, 0.5),
    ] {
        let mut scene = studio.scene(cell, eye, heading, pitch);
        scene.time_of_day = Some(time);
        studio.shoot(&scene).assert_like(name);
    }
}

#[test]
fn the_sign_has_its_colours_the_right_way_round() {
    let mut studio = studio(Quality::Low);
    let scene = studio.scene(YARD, vec3(90.0, 66.0, 96.0), 0.0, 0.0);
    let picture = studio.shoot(&scene);
    let lit_channels = |x, z| {
        let colour = picture.at(&scene, vec3(x, 70.0, z));
        colour.to_array().map(|channel| channel > colour.max_element() / 2.0)
    };
    assert_eq!(lit_channels(89.5, 96.5), [true, false, false], "red at the top left");
    assert_eq!(lit_channels(90.5, 96.5), [false, true, false], "green at the top right");
    assert_eq!(lit_channels(89.5, 95.5), [false, false, true], "blue at the bottom left");
    assert_eq!(lit_channels(90.5, 95.5), [true, true, false], "yellow at the bottom right");
}

/// Each texel of each panel is compared with what other decoders made of the same image.
#[test]
fn the_gallery_shows_every_pixel_format_as_others_decode_it() {
    let decoded = ["pillow", "ace"].map(|decoder| {
        let text = portalspace_fixtures::bundled(&format!("dat/expected/pixels_{decoder}.json"));
        serde_json::from_slice::<serde_json::Value>(&text).unwrap()
    });
    let mut studio = studio(Quality::Low);
    for panel in 0..15 {
        let id = format!("{:08X}", 0x0600_0200 + panel);
        let image = decoded.iter().find_map(|images| images.get(&id)).unwrap();
        let [width, height] =
            ["width", "height"].map(|side| image[side].as_u64().unwrap() as usize);
        let top_left =
            vec3(53.0 + 2.0 * (panel % 7) as f32, 108.0, 95.5 + 1.2 * (panel / 7) as f32);
        let scene = studio.scene(YARD, top_left + vec3(0.9, -1.05, -0.5), 0.0, 0.0);
        let picture = studio.shoot(&scene);
        let rgba = hex::decode(image["rgba"].as_str().unwrap()).unwrap();
        let error = |(index, &[r, g, b, _]): (usize, &[u8; 4])| {
            let across = ((index % width) as f32 + 0.5) / width as f32;
            let down = ((index / width) as f32 + 0.5) / height as f32;
            let drawn = picture.at(&scene, top_left + vec3(1.8 * across, 0.0, -down));
            (drawn - Vec3::from([r, g, b].map(f32::from)) * SHADED_WALL).abs().max_element()
        };
        let mean =
            rgba.as_chunks().0.iter().enumerate().map(error).sum::<f32>() / (width * height) as f32;
        // In the image's own levels, so that the light does not change what is allowed.
        let mean = mean / SHADED_WALL.max_element();
        assert!(mean < 11.4, "{id} ({}) is off by {mean} on average", image["format"]);
    }
}

#[test]
fn a_hill_through_the_house_does_not_show_inside() {
    let landblock = Landblock(0xA9B4);
    let mut level = studio(Quality::Low);
    let mut terrain = (*level.library.get::<Terrain>(landblock).unwrap()).clone();
    // Raise the points at y = 96 by 4 m, so that the ground climbs through the rooms.
    for x in [3, 4] {
        terrain.heights[x * 9 + 4] += 2;
    }
    let id = landblock.cell(0xFFFF).0;
    let mut hilly =
        Studio::new(gpu(), pack(&[(id, terrain.encode(RecordId(id)))]), SIZE, Quality::Low);
    let mut both = |scene| [level.shoot(scene), hilly.shoot(scene)];

    let studio = studio(Quality::Low);
    let inside = studio.scene(HALL, vec3(84.0, 78.5, 96.5), 0.0, -10.0);
    let [a, b] = both(&inside);
    assert_eq!(a.difference(&b), 0.0);
    let outside = studio.scene(YARD, vec3(84.0, 66.0, 96.0), 0.0, 0.0);
    let [a, b] = both(&outside);
    assert!(a.difference(&b) > 0.02, "the hill is there");
    let floor = vec3(84.0, 84.0, 94.0);
    assert_eq!(a.at(&outside, floor), b.at(&outside, floor));
}

#[test]
fn nothing_flickers_as_the_camera_crosses_a_doorway() {
    let mut studio = studio(Quality::Low);
    // The front door is at y = 76, and the porch gives onto the hall at 77.
    for threshold in [76.0, 77.0] {
        for heading in [0.0, 35.0, 180.0, 215.0] {
            for offset in [-0.1, -0.02, 0.0, 0.02, 0.04, 0.1] {
                let [before, after] = [-0.002, 0.002].map(|step| {
                    let eye = vec3(84.0, threshold + offset + step, 95.5);
                    let scene = studio.scene(YARD, eye, heading, -15.0);
                    studio.shoot(&scene)
                });
                let jump = before.difference(&after);
                assert!(jump < 0.02, "{jump} at {threshold} + {offset}, heading {heading}");
            }
        }
    }
}

#[test]
fn the_servers_clock_brings_night() {
    let mut studio = studio(Quality::Low);
    let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 96.0), 0.0, 0.0);
    scene.time_of_day = None;
    // The pack's day is 7620 s long, and its clock starts 3600 s in.
    let [noon, midnight] = [210.0, 4020.0].map(|time| {
        scene.server_time = time;
        studio.shoot(&scene).at(&scene, vec3(84.0, 68.0, 94.0)).length()
    });
    assert!(noon > 2.5 * midnight, "{noon} against {midnight}");
}

#[test]
fn the_house_casts_a_shadow_unless_the_quality_is_low() {
    let [shaded, lit] = [Quality::High, Quality::Low].map(|quality| {
        let mut studio = studio(quality);
        let mut scene = studio.scene(YARD, vec3(70.0, 66.0, 102.0), 25.0, -25.0);
        scene.time_of_day = Some(0.3);
        studio.shoot(&scene).at(&scene, vec3(77.0, 82.0, 94.0)).length()
    });
    assert!(lit > 1.5 * shaded, "{lit} against {shaded}");
}

#[test]
fn debug_lines_show_through_walls() {
    let mut studio = studio(Quality::Low);
    let mut scene = studio.scene(DUNGEON, vec3(10.0, -30.0, 2.0), 180.0, 0.0);
    let ends = [vec3(-90.0, -50.0, 3.0), vec3(90.0, -50.0, 3.0)];
    scene.lines.push(Line { ends, colour: [0, 255, 255, 255] });
    let cyan = studio.shoot(&scene).pixels.iter().filter(|&&pixel| pixel == [0, 255, 255]).count();
    assert_eq!(cyan, SIZE[0] as usize);
}

#[test]
fn a_detail_texture_lies_on_buildings_and_not_on_the_ground() {
    // Black at half alpha halves the light.
    let (id, data) = (RecordId(0x0600_024A), vec![0, 0, 0, 128]);
    let grain =
        Texture { width: 1, height: 1, format: PixelFormat::A8R8G8B8, data, ..Texture::default() };
    let [plain, grained] = [pack(&[]), pack(&[(id.0, grain.encode(id))])].map(|library| {
        let mut studio = Studio::new(gpu(), library, SIZE, Quality::Medium);
        let scene = studio.scene(YARD, vec3(84.0, 64.0, 96.0), 0.0, 0.0);
        let picture = studio.shoot(&scene);
        [vec3(81.0, 76.0, 96.0), vec3(84.0, 70.0, 94.0)].map(|point| picture.at(&scene, point))
    });
    assert!(plain[0].max_element() > 30.0, "{plain:?}");
    assert!(
        grained[0].abs_diff_eq(plain[0] / 2.0, 3.0) && grained[1] == plain[1],
        "{plain:?} {grained:?}"
    );
}

#[test]
fn a_sky_objects_script_makes_particles_overhead_and_is_heard_at_the_camera() {
    let (id, thunder) = (RecordId(0x3300_0201), Action::Sound { wave: RecordId(0x0A00_0200) });
    let only_a_sound =
        Script { steps: vec![(0.2, Hook { direction: Direction::Both, action: thunder })] };
    let [sparks, storm] = [pack(&[]), pack(&[(id.0, only_a_sound.encode(id))])].map(|library| {
        let mut studio = Studio::new(gpu(), library, SIZE, Quality::Low);
        let mut scene = studio.scene(YARD, vec3(84.0, 60.0, 96.0), 0.0, 85.0);
        studio.wait(&mut scene, 1.0);
        let at_the_camera = |(source, action): &(Source, Action)| {
            matches!(source, Source::Fixture { position, .. } if *position == scene.camera.position)
                && *action == thunder
        };
        let heard = studio.renderer.take_sounds().filter(at_the_camera).count();
        (studio.shoot(&scene), heard)
    });
    assert!(sparks.0.difference(&storm.0) > 0.01);
    assert_eq!([sparks.1, storm.1], [0, 1]);
}

#[test]
fn a_static_between_the_camera_and_its_subject_is_cut_away_and_one_behind_or_beside_is_not() {
    // The sign at (90, 70) faces south.
    let (eye, sign) = (vec3(90.0, 67.0, 95.5), vec3(90.1, 70.0, 95.4));
    for quality in [Quality::Low, Quality::High] {
        let mut studio = studio(quality);
        let mut scene = studio.scene(YARD, eye, 0.0, 0.0);
        let whole = studio.shoot(&scene);
        let mut aimed_at = |subject| {
            scene.subject = Some(subject);
            let picture = studio.shoot(&scene);
            (picture.at(&scene, sign) != whole.at(&scene, sign), picture.difference(&whole) > 0.0)
        };
        assert_eq!(aimed_at(vec3(90.0, 72.0, 95.2)), (true, true), "{quality}");
        assert_eq!(aimed_at(vec3(90.0, 69.5, 95.2)), (false, false), "{quality}");
        assert_eq!(aimed_at(vec3(80.0, 68.0, 95.2)), (false, false), "{quality}");
    }
}

/// The two have shaders of their own. What may differ is edges and the shadows of scenery.
#[test]
fn terrain_that_is_lit_at_vertices_blends_its_layers_as_that_lit_at_pixels_does() {
    let [mut low, mut medium] = [Quality::Low, Quality::Medium].map(studio);
    for eye in [vec3(72.0, 40.0, 150.0), vec3(96.0, -96.0, 220.0), vec3(290.0, 96.0, 220.0)] {
        let scene = low.scene(YARD, eye, 0.0, -89.0);
        let difference = low.shoot(&scene).difference(&medium.shoot(&scene));
        assert!(difference < 0.03, "{difference} from {eye}");
    }
}
