//! The mouse, the cameras, jumping and the debug overlay; and below, the other devices.

pub(crate) mod fingers;
mod gamepad;
mod touch;

use portalspace_tests::{Key, Pixel, Product};

use crate::{LEFT, RIGHT, on_reference_pack};

/// The practice world, with the shopkeeper, a portal and a monster that minds its own business in the
/// square, so that all of the guide is close by.
fn guides_world() -> Product {
    Product::in_practice_world_with(|usual| {
        let place =
            |kind, at| format!("\n[[place]]\nkind = {kind:?}\ncell = 0xA9B4001B\nat = {at}\n");
        let added = place("capling", "[89, 63]") + &place("portal_out", "[86, 56]");
        let swapped = usual.replace("kind = \"shopkeeper\"", "kind = 'grocer'");
        let swapped = swapped.replace("kind = \"grocer\"", "kind = 'shopkeeper'");
        swapped.replace("sight = 14", "sight = 0.1") + &added
    })
}

#[test]
fn the_left_button_orbits_and_the_right_steers() {
    let (_product, browser) = on_reference_pack();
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
}

#[test]
fn the_free_camera_leaves_the_player_behind() {
    let (_product, browser) = on_reference_pack();
    browser.aim("Door");
    let before = browser.me();
    browser.tap(Key::F4);
    browser.key_down('s');
    browser.wait("!thing('Door').screen");
    browser.key_up('s');
    assert!(browser.me().distance_to(&before) < 0.01);
    assert_eq!(browser.sent("MoveToState"), 0);
}

#[test]
fn a_click_picks_from_the_players_eyes_too() {
    let (_product, browser) = on_reference_pack();
    browser.tap('v');
    browser.click_at(browser.aim("Door"), LEFT, 1);
    browser.wait_to_hear("toast", "Selected: Door");
}

#[test]
fn a_held_jump_shows_its_charge() {
    let (_product, browser) = on_reference_pack();
    browser.key_down(' ');
    browser.wait("shown('#jump')");
    browser.key_up(' ');
    browser.wait_to_hear("sent", "Jump");
}

#[test]
fn the_debug_overlay_shows_figures_objects_wireframes_and_traces_by_guid() {
    let (_product, browser) = on_reference_pack();
    browser.tap(Key::F3);
    browser.wait("$('#debug-figures')?.textContent.includes('0 bad checksums') && $('#debug-objects').textContent.includes('Greeter')");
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
