//! Keys, their panel, typing, the cameras and the debug overlay.

use portalspace_tests::{Browser, Graphics, Key, Pixel, Product};

use crate::{LEFT, RIGHT};

fn start() -> (Product, Browser) {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::WebGpu));
    browser.play(&product.url);
    (product, browser)
}

#[test]
fn a_rebound_key_works_and_is_still_bound_after_a_reload() {
    let (product, browser) = start();
    browser.tap('k');
    browser.click("#preset-classic");
    browser.click("[data-bind=forward] [data-slot='0']");
    browser.tap('p');
    browser.wait("$('[data-bind=forward] [data-slot]').textContent === 'P'");
    browser.screenshot("keys");
    assert!(
        browser.heard("sent").is_empty() && browser.heard("toast").is_empty(),
        "none of that reached the world"
    );

    browser.play(&product.url);
    browser.tap('w');
    assert_eq!(browser.sent("MoveToState"), 0);
    browser.key_down('p');
    browser.wait("me().position[1] > 62");
    browser.key_up('p');
    browser.key_down('d');
    browser.wait("me().heading > 20");
}

#[test]
fn typing_stays_in_the_chat_box_and_comes_back_as_text() {
    let (_product, browser) = start();
    browser.key_down('w');
    browser.tap(Key::Enter);
    browser.wait("heard.sent.filter((name) => name === 'MoveToState').length === 2");
    browser.key_up('w');
    let line = "was <img src=x onerror=alert(1)> café";
    browser.fill("#chat-input", line);
    browser.tap(Key::Enter);
    browser.wait(&format!("$('#chat-log').textContent.includes({line:?})"));
    assert!(browser.get::<bool>("!$('#chat-log img')"));
    assert_eq!(
        browser.sent("MoveToState"),
        2,
        "taking the keyboard let go of the key, and nothing typed moved us"
    );

    browser.key_down('w');
    browser.run("dispatchEvent(new Event('blur'))");
    assert_eq!(browser.sent("MoveToState"), 4, "losing the focus lets go too");
}

#[test]
fn the_mouse_steers_and_orbits_and_the_free_camera_leaves_the_player_behind() {
    let (_product, browser) = start();
    let (from, to) = (Pixel { x: 400, y: 300 }, Pixel { x: 500, y: 300 });
    let door = browser.aim("Door");
    browser.drag(from, to, LEFT);
    assert!(
        browser.aim("Door").x < door.x - 50 && browser.me().heading < 0.1,
        "the left button turns only the view"
    );
    browser.drag(from, to, RIGHT);
    assert!((20.0..90.0).contains(&browser.me().heading));
    assert!(browser.heard("toast").is_empty(), "a drag is no click");

    browser.run("P.face(0)");
    let before = browser.me();
    browser.tap(Key::F4);
    browser.key_down('s');
    browser.wait("!thing('Door').screen");
    browser.key_up('s');
    assert!(browser.me().distance_to(&before) < 0.01);
    assert_eq!(browser.sent("MoveToState"), 0);
    browser.tap(Key::F4);

    // Picking works from the player's eyes too.
    browser.tap('v');
    browser.click_at(browser.aim("Door"), LEFT, 1);
    browser.wait_to_hear("toast", "Selected: Door");

    browser.key_down(' ');
    browser.wait("shown('#jump')");
    browser.key_up(' ');
    browser.wait_to_hear("sent", "Jump");
}

#[test]
fn the_debug_overlay_shows_figures_objects_wireframes_and_traces_by_guid() {
    let (_product, browser) = start();
    browser.tap(Key::F3);
    browser.wait("$('#debug-figures').textContent.includes('0 bad checksums') && $('#debug-objects').textContent.includes('Greeter')");
    let draws: u32 = browser.get("P.stats().drawCalls");
    for switch in [
        "#debug-wireframes",
        "#trace-motion",
        "#trace-position",
        "#trace-state",
        "#trace-interaction",
    ] {
        browser.click(switch);
    }
    browser.wait(&format!("P.stats().drawCalls > {draws}"));
    browser.run("P.use(thing('Door').guid)");
    browser.wait_to_hear("trace", "state 0x1001c");
    browser.wait("$('#debug-trace').textContent.includes('state')");
    browser.screenshot("debug");
    let guids: Vec<u32> = browser.get("P.objects().map((it) => it.guid)");
    for line in browser.heard("trace") {
        assert!(guids.iter().any(|guid| line.starts_with(&format!("0x{guid:08X} "))), "{line}");
    }
}
