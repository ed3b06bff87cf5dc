//! The first minutes in the practice world.

use portalspace_tests::{Browser, Graphics, Product};

use crate::{ETHEREAL, LEFT, is_open};

const DOOR: &str = "Inn Door";

#[test]
fn one_click_logs_in_and_the_player_runs_to_the_inn_and_opens_its_door() {
    let (product, browser) = (Product::start(&[]), Browser::open(Graphics::WebGpu));
    browser.play(&product.url);
    assert_eq!(browser.get::<String>("P.stats().backend"), "webgpu");
    let (start, door) = (browser.me(), browser.thing(DOOR));
    assert!((8.0..12.0).contains(&start.distance_to(&door)));
    assert_eq!(door.physics_state & ETHEREAL, 0);
    browser.aim(DOOR);
    let picture = browser.screenshot("start");
    assert!(picture.distinct_colours(picture.at(0.6, 0.85), 25) > 50, "the ground has a texture");

    browser.push('w');
    let stopped = browser.me();
    assert!(
        stopped.distance_to(&door) < 1.2 && stopped.position[1] < door.position[1],
        "the shut door blocks"
    );
    assert_eq!(browser.sent("MoveToState"), 2);

    // From the doorstep the player's own back hides the door.
    browser.key_down('s');
    browser.wait(&format!("me().position[1] < {}", door.position[1] - 4.0));
    browser.key_up('s');
    let place = browser.aim(DOOR);
    browser.click_at(place, LEFT, 0);
    browser.wait_for_frames();
    let shut = browser.screenshot("door-shut");
    browser.click_at(place, LEFT, 2);
    browser.wait(&is_open(DOOR));
    assert_eq!(browser.sent("Use"), 1);
    browser.wait("thing('Bram the Innkeeper').screen");
    browser.wait_for_frames();
    assert!(
        shut.changed(&browser.screenshot("door-open"), place, 20) > 0.5,
        "the door has swung aside"
    );
}

#[test]
fn the_open_door_lets_the_player_in_and_up_the_stairs_and_blocks_again_once_it_has_closed_itself() {
    let (product, browser) = (Product::in_practice_world(), Browser::open(Graphics::Unpainted));
    browser.play(&product.url);
    let floor = browser.me().position[2];
    assert_eq!(browser.thing("Bram the Innkeeper").screen, None, "the door hides the keeper");
    browser.click_at(browser.aim(DOOR), LEFT, 2);
    browser.wait(&is_open(DOOR));

    browser.travel(&[[84.0, 75.2], [89.4, 75.2]]);
    browser.face([89.4, 90.0]);
    browser.push('w');
    let upstairs = browser.me();
    assert!(upstairs.position[2] > floor + 2.5 && upstairs.cell & 0xFFFF >= 0x100, "{upstairs:?}");

    browser.travel(&[[89.4, 75.2], [84.0, 75.2]]);
    browser.wait(&format!("!({})", is_open(DOOR)));
    browser.face([84.0, 60.0]);
    browser.push('w');
    assert!(browser.me().position[1] > browser.thing(DOOR).position[1], "still inside");
    assert_eq!(browser.sent("Use"), 1);
}

#[test]
fn a_second_tab_is_a_second_player_and_each_sees_the_other_move_and_leave() {
    let (product, browser) = (Product::in_practice_world(), Browser::open(Graphics::Unpainted));
    browser.play(&product.url);
    let (first_tab, first) = (browser.tab(), browser.me());
    let second_tab = browser.new_tab();
    browser.play(&product.url);
    let second = browser.me();
    assert_ne!(first.guid, second.guid);

    for (mover, watcher, name, to) in [
        (&second_tab, &first_tab, &second.name, [85.5, 68.0]),
        (&first_tab, &second_tab, &first.name, [82.0, 70.0]),
    ] {
        browser.switch_to(mover);
        browser.travel(&[to]);
        browser.switch_to(watcher);
        browser.wait(&format!(
            "Math.hypot(thing({name:?}).position[0] - {}, thing({name:?}).position[1] - {}) < 1",
            to[0], to[1]
        ));
    }
    browser.face([82.0, 71.0]);
    browser.wait(&format!("$('#labels').textContent.includes({:?})", first.name));

    browser.close_tab();
    browser.switch_to(&first_tab);
    browser.wait(&format!("!thing({:?})", second.name));
}
