//! The reference pack, which was not written by us, as the browser draws it.

use portalspace_tests::{Browser, Graphics, Picture, Pixel, Product};

#[test]
fn webgpu_draws_the_house_and_the_signs_colours_the_right_way_round() {
    look_round(Graphics::WebGpu, "webgpu", "/portalspace-client-webgpu_bg.wasm");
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
    browser.run("P.setTimeOfDay(0.5); $('#hud').style.visibility = $('#notices').style.visibility = 'hidden';");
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
