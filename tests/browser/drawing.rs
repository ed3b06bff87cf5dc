//! How the browser comes by a graphics device, and what it draws with it. The reference pack, which
//! most of these use, was not written by us.

use portalspace_tests::{Browser, Graphics, Picture, Pixel, Product};

/// Only a release has the smaller build.
const WEBGPU_BUILD: &str = match cfg!(debug_assertions) {
    true => "/portalspace-client-wasm_bg.wasm",
    false => "/portalspace-client-webgpu_bg.wasm",
};

#[test]
fn webgpu_draws_the_house_and_the_signs_colours_the_right_way_round() {
    look_round(Graphics::WebGpu, "webgpu", WEBGPU_BUILD);
}

#[test]
fn so_does_webgl2() {
    look_round(Graphics::WebGl2, "webgl2", "/portalspace-client-wasm_bg.wasm");
}

fn look_round(graphics: Graphics, backend: &str, build: &str) {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(graphics));
    browser.play(&product.url);
    assert_eq!(browser.get::<String>("P.stats().backend"), backend);
    let fetched = "performance.getEntriesByType('resource').map((it) => new URL(it.name).pathname)";
    assert_eq!(
        browser.get::<Vec<String>>(&format!("{fetched}.filter((it) => it.endsWith('.wasm'))")),
        [build]
    );
    browser.run("P.setTimeOfDay(0.5); $('#hud').style.visibility = $('#messages').style.visibility = 'hidden';");
    browser.tap('v');

    // The house stands 16 m north of the start, against the sky.
    browser.wait_for_frames();
    let house = browser.screenshot(&format!("house-{backend}"));
    let (wall, sky) = (house.mean(house.at(0.42, 0.42), 6), house.mean(house.at(0.42, 0.02), 6));
    assert!(
        (0..3).any(|channel| (wall[channel] - sky[channel]).abs() > 25.0),
        "wall {wall:?}, sky {sky:?}"
    );
    assert!(house.distinct_colours(house.at(0.42, 0.42), 20) > 10, "the wall has a texture");

    browser.travel(&[[90.0, 64.0]]);
    browser.face([90.0, 70.0]);
    browser.wait_for_frames();
    let sign = browser.screenshot(&format!("sign-{backend}"));
    let [red, green, blue, yellow] =
        [[true, false, false], [false, true, false], [false, false, true], [true, true, false]]
            .map(|lit| patch(&sign, lit));
    assert!(red.x < green.x && blue.x < yellow.x, "{red:?} {green:?} {blue:?} {yellow:?}");
    assert!(red.y < blue.y && green.y < yellow.y, "{red:?} {green:?} {blue:?} {yellow:?}");
}

/// The middle of the pixels near the picture's centre in which just these channels are lit.
fn patch(picture: &Picture, lit: [bool; 3]) -> Pixel {
    let pure = |rgb: [u8; 3]| {
        let peak = rgb.into_iter().max().unwrap_or(0);
        peak > 70
            && (0..3).all(|channel| {
                if lit[channel] { rgb[channel] > peak / 4 * 3 } else { rgb[channel] < peak / 3 }
            })
    };
    let found: Vec<Pixel> = picture
        .around(picture.at(0.5, 0.5), 130)
        .filter(|&(_, rgb)| pure(rgb))
        .map(|(place, _)| place)
        .collect();
    assert!(found.len() > 500, "only {} pixels of {lit:?}", found.len());
    let mean = |of: fn(&Pixel) -> i64| found.iter().map(of).sum::<i64>() / found.len() as i64;
    Pixel { x: mean(|place| place.x), y: mean(|place| place.y) }
}

/// Plays in a browser whose `requestDevice` fails whenever `refuses` says so, given the names of the
/// required limits and the request. Gives the back end, the page's count of refusals, and its query.
fn backend_when(setup: &str, refuses: &str) -> String {
    let source = format!(
        "{setup}
        const {{ requestDevice }} = GPUAdapter.prototype;
        window.refusals = 0;
        GPUAdapter.prototype.requestDevice = function (request) {{
            return ({refuses})(Object.keys(request?.requiredLimits ?? {{}}), request)
                ? (refusals++, Promise.reject(new DOMException('refused', 'OperationError')))
                : requestDevice.call(this, request);
        }};"
    );
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::WebGpu));
    browser.run_in_each_page(&source);
    browser.visit(&product.url);
    browser.wait("P?.stats().backend");
    browser.click("#play");
    browser.wait_for_world();
    browser.wait("P.stats().triangles > 0");
    browser.get("`${P.stats().backend} ${refusals} ${location.search}`.trim()")
}

const NEWER_LIMITS: &str = "/^maxStorage(Buffers|Textures)In(Vertex|Fragment)Stage$/";

#[test]
fn a_browser_that_lacks_the_newer_limits_is_not_asked_for_them() {
    let forget = format!(
        "for (const name of Object.keys(GPUSupportedLimits.prototype)) {{
            if ({NEWER_LIMITS}.test(name)) delete GPUSupportedLimits.prototype[name];
        }}"
    );
    let refuses = format!("(names) => names.some((name) => {NEWER_LIMITS}.test(name))");
    assert_eq!(backend_when(&forget, &refuses), "webgpu 0");
}

#[test]
fn a_browser_that_refuses_limits_which_it_lists_is_asked_for_none() {
    assert_eq!(backend_when("", "(names) => names.length > 0"), "webgpu 1");
}

#[test]
fn a_browser_that_gives_no_webgpu_device_plays_on_webgl2() {
    assert_eq!(backend_when("", "() => true"), "webgl2 1");
}

#[test]
fn if_webgpu_fails_only_after_the_first_try_the_page_starts_again_on_webgl2() {
    assert_eq!(backend_when("", "(_, request) => request"), "webgl2 0 ?graphics=webgl2");
}

/// The stand-in is for adapters that lack the extension, as a software one may.
#[test]
fn webgl2_takes_flat_values_from_the_first_vertex() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::WebGl2));
    browser.run_in_each_page(
        "const { getExtension } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.getExtension = function (name) {
            const own = getExtension.call(this, name);
            return name !== 'WEBGL_provoking_vertex' ? own : {
                provokingVertexWEBGL: (it) => (window.convention = it, own?.provokingVertexWEBGL(it)),
            };
        };",
    );
    browser.visit(&product.url);
    browser.wait("window.convention === 0x8E4D");
}

#[test]
fn the_debug_overlays_benchmark_flies_and_gives_a_report_to_copy() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::WebGpu));
    browser.play(&product.url);
    browser.run(
        "P.tap('debug'); navigator.clipboard.writeText = async (it) => { window.copied = it; }",
    );
    browser.click("#debug-fly");
    browser.wait_to_read("#debug-report", "aloft: ");
    browser.click("#debug-copy");
    browser.wait("window.copied === $('#debug-report').textContent");
    let report: String = browser.get("copied");
    assert!(report.contains("webgpu") && report.contains("from 0xA9B4"), "{report}");
    assert_eq!(report.matches(" fps, longest ").count(), 3, "{report}");
}

/// The server's clock is far too large for 32 bits of animation steps, which only wasm32 can show.
#[test]
fn the_mills_sails_turn() {
    let before_the_mill = |world: &str| world.replacen("at = [84, 63]", "at = [58, 128]", 1);
    let product = Product::in_practice_world_with(before_the_mill);
    let browser = Browser::open(Graphics::WebGl2);
    browser.play(&product.url);
    browser.run("P.setTimeOfDay(0.5); $('#hud').style.visibility = $('#messages').style.visibility = 'hidden';");
    browser.tap('v');
    browser.face([42.0, 174.0]);
    browser.wait("P.stats().pendingJobs === 0");
    browser.wait_for_frames();
    // The sails pass over this spot of the tower, where no cloud or tree can stir.
    let first = browser.screenshot("mill-first");
    let tower = first.at(0.5, 0.14);
    let turned = (0..100).any(|_| {
        browser.wait_for_frames();
        browser.screenshot("mill-later").changed(&first, tower, 20) > 0.2
    });
    assert!(turned);
}
