//! Whole pictures, which both back ends must draw alike. `PORTALSPACE_BLESS=1` redraws the expected
//! ones with WebGPU.

use portalspace_tests::{Browser, Graphics, Product};

/// The view's size in CSS pixels, which any window has room for.
const SIZE: [i64; 2] = [960, 540];
/// What may differ, as a share of the picture: smoke rises and people breathe.
const TOLERANCE: f64 = 0.01;

/// A picture's name, the heading, the time of day and the quality.
type View = (&'static str, f32, f32, &'static str);

const PACK: [View; 2] = [("gallery", 0.0, 0.5, "low"), ("house", 125.0, 0.35, "medium")];
const PRACTICE: [View; 2] = [("inn", 0.0, 0.4, "low"), ("shop", 95.0, 0.95, "low")];

#[test]
fn webgpu_draws_the_expected_pictures() {
    compare(Graphics::WebGpu, "webgpu");
}

#[test]
fn webgl2_draws_the_same() {
    compare(Graphics::WebGl2, "webgl2");
}

fn compare(graphics: Graphics, backend: &str) {
    let browser = Browser::open(graphics);
    let before_the_gallery =
        |world: &str| cast_of(&world.replacen("at = [84, 60] }", "at = [60, 99] }", 1), &[]);
    let few = |world: &str| cast_of(world, &["door", "warden", "chest", "lifestone"]);
    let mut differences = Vec::new();
    for (product, views) in [
        (Product::on_reference_pack_with(before_the_gallery), &PACK[..]),
        (Product::in_practice_world_with(few), &PRACTICE[..]),
    ] {
        browser.play(&product.url);
        assert_eq!(browser.get::<String>("P.stats().backend"), backend);
        browser.run(&format!(
            "$('#hud').style.opacity = $('#messages').style.opacity = 0;
            $('#view').style.cssText = 'width: {}px; height: {}px';
            P.tap('firstPerson');",
            SIZE[0], SIZE[1]
        ));
        for (name, heading, time, quality) in views {
            browser.run(&format!("P.face({heading}); P.setTimeOfDay({time}); P.configure({{ quality: {quality:?} }});"));
            // What arrives asks for more, so it takes several quiet frames.
            browser.run("window.busyAt = P.stats().frames;");
            browser.wait("(it => (it.pendingJobs && (busyAt = it.frames), it.frames > busyAt + 4))(P.stats())");
            let picture = browser.screenshot(&format!("{name}-{backend}")).reduced(SIZE, 3);
            let path = format!("browser/expected/{name}.png");
            if backend == "webgpu" && std::env::var_os("PORTALSPACE_BLESS").is_some() {
                picture.save(&path);
            }
            differences.push((name, picture.difference_from(&path)));
        }
        browser.run("P.configure({ quality: null })");
    }
    println!("{backend}: {differences:?}");
    assert!(differences.iter().all(|&(_, share)| share < TOLERANCE), "{differences:?}");
}

/// A world file in which only these kinds are placed.
fn cast_of(world: &str, kinds: &[&str]) -> String {
    let kept = |table: &&str| {
        !table.starts_with("[place]]")
            || kinds.iter().any(|kind| table.contains(&format!("kind = {kind:?}")))
    };
    world.split("\n[").filter(kept).collect::<Vec<_>>().join("\n[")
}
