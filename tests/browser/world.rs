//! Finding the way, and hearing it.

use portalspace_tests::{Browser, Graphics, Pixel, Product};

use crate::LEFT;

/// The pixel that is these shares of an element's half width right of its middle, and above it.
fn within(browser: &Browser, css: &str, shares: &str) -> Pixel {
    browser.get(&format!(
        "((box, [x, y]) => ({{ x: Math.round(box.x + box.width / 2 * (1 + x)), y: Math.round(box.y + box.height / 2 * (1 - y)) }}))
        ($({css:?}).getBoundingClientRect(), {shares})"
    ))
}

#[test]
fn the_radar_shows_and_selects_what_is_out_of_sight() {
    let (product, browser) = (Product::in_practice_world(), Browser::open(Graphics::Unpainted));
    browser.play(&product.url);
    browser.wait("$('#labels').textContent.includes('Warden Isolde')");
    assert!(!browser.text("#labels").contains("Capling"));
    assert_eq!([browser.text("#facing"), browser.text("#coordinates")], ["N", "42.3N, 33.6E"]);

    // The fisher is out of sight, behind the houses. The compass takes the dial's outer fifth.
    let fisher = browser.thing("Tobin the Fisher").guid;
    let blip = format!("P.radar().find((it) => it.guid === {fisher})");
    assert_eq!(browser.get::<String>(&format!("{blip}.colour")), "yellow");
    let dot = within(&browser, "#radar-dial", &format!("{blip}.at.map((share) => share * 0.8)"));
    let [red, green, blue] = browser.screenshot("radar").mean(dot, 0);
    assert!(red > 180.0 && green > 180.0 && blue < 150.0, "{red} {green} {blue}");
    browser.click_at(dot, LEFT, 1);
    browser.wait(&format!("P.state().selection === {fisher}"));
}

#[test]
fn the_map_shows_the_village_and_can_be_dragged_and_zoomed() {
    let (_product, browser) = crate::in_practice_world();
    let painted = |name| {
        browser.wait_for_frames();
        browser.wait("shown('#map') && $('#map-sheet').ariaBusy === 'false'");
        browser.wait_for_frames();
        browser.screenshot(name)
    };
    browser.run("devicePixelRatio = 1");
    browser.tap('m');
    let map = painted("map");
    // It is 384 m across, round the start at (84, 63).
    let place = |x: f64, y: f64| {
        within(&browser, "#map-sheet", &format!("{:?}", [(x - 84.0) / 192.0, (y - 63.0) / 192.0]))
    };
    let [pond, mill] = [place(28.0, 90.0), place(42.0, 174.0)].map(|at| map.mean(at, 1));
    assert!(pond[2] > pond[0] + 40.0 && mill[0] > mill[1] + 20.0, "{pond:?} {mill:?}");

    browser.drag(place(84.0, 63.0), place(-66.0, 63.0), LEFT);
    browser.wait(
        "$('#map-home').ariaPressed === 'false' && $('#map-place').textContent === '42.3N, 33.6E'",
    );
    browser.click_at(place(84.0, 63.0), LEFT, 0);
    browser.wait("$('#map-place').textContent === '42.3N, 34.2E'");
    browser.click("#map-home");
    (0..2).for_each(|_| browser.click("#map-out"));
    let valley = painted("map-valley");
    assert!(valley.changed(&map, place(84.0, 63.0), 100) > 0.3);
}

#[test]
fn the_land_steps_and_doors_are_heard_at_the_chosen_volumes() {
    let (product, browser) = (Product::in_practice_world(), Browser::open(Graphics::Unpainted));
    browser.visit(&product.url);
    // Everything that goes to the speakers goes to a meter too.
    browser.run(
        "const connect = AudioNode.prototype.connect;
        let meter;
        AudioNode.prototype.connect = function (to) {
            if (to instanceof AudioDestinationNode) connect.call(this, meter ??= new AnalyserNode(this.context, { fftSize: 32768 }));
            return connect.call(this, to);
        };
        window.peak = () => {
            const samples = new Float32Array(32768);
            meter?.getFloatTimeDomainData(samples);
            return samples.reduce((most, it) => Math.max(most, Math.abs(it)), 0);
        };",
    );
    browser.click("#play");
    browser.wait_for_world();
    browser.wait("P.sound().ambientPlayed > 0 && peak() > 0.002");

    let turn_to = |volumes: &str| browser.run(&format!("P.configure({{ volumes: {volumes} }})"));
    turn_to("{ master: 0, effects: 1, ambient: 1 }");
    browser.wait("peak() < 0.0001");
    turn_to("{ master: 1, effects: 1, ambient: 0 }");
    browser.key_down('w');
    browser.wait("peak() > 0.08");
    browser.key_up('w');

    // The door's sound is the first that takes more than a few kilobytes.
    let cached: u32 = browser.get("P.sound().cachedBytes");
    browser.click_at(browser.aim("Inn Door"), LEFT, 2);
    browser.wait(&format!(
        "{} && P.sound().cachedBytes > {cached} + 10000",
        crate::is_open("Inn Door")
    ));
}
