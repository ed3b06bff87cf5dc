//! Selecting and using with real clicks, counting what is sent.

use portalspace_tests::{Browser, Key, Pixel, Product};

use crate::{LEFT, RIGHT, in_practice_world, is_open};

const WARDEN: &str = "Warden Isolde";
const GROCER: &str = "Maren the Grocer";
const BASKET: &str = "Basket of Apples";

fn start() -> (Product, Browser) {
    let (product, browser) = in_practice_world();
    browser.click("#hints-close");
    (product, browser)
}

fn has_spoken(browser: &Browser, name: &str) -> bool {
    browser.heard("chat").iter().any(|line| line.starts_with(&format!("{name} tells you")))
}

#[test]
fn a_double_click_on_a_far_npc_walks_there_with_one_use_and_no_move_to_state() {
    let (_product, browser) = start();
    assert!((8.0..15.0).contains(&browser.me().distance_to(&browser.thing(WARDEN))));
    browser.click_at(browser.aim(WARDEN), LEFT, 2);
    browser.wait_to_hear("chat", &format!("{WARDEN} tells you"));
    assert_eq!((browser.sent("Use"), browser.sent("MoveToState")), (1, 0));
    assert_eq!(
        browser.heard("status"),
        [format!("Approaching {WARDEN}"), format!("Using {WARDEN}")]
    );
    browser.wait_to_read("#chat-log", "tells you");
    browser.screenshot("npc");

    // In reach but facing away, it turns first.
    browser.run("P.face(me().heading + 180)");
    browser.forget_events();
    browser.run("P.on('sent', (event) => { if (event.name === 'Use') window.atUse = P.objects().find((it) => it.guid === me().guid); })");
    assert!(browser.me().degrees_from_facing(&browser.thing(WARDEN)) > 150.0);
    browser.tap('r');
    browser.wait_to_hear("received", "UseDone");
    assert!(
        browser
            .get::<portalspace_tests::Thing>("atUse")
            .degrees_from_facing(&browser.thing(WARDEN))
            < 5.0
    );
    assert!(browser.heard("sent").windows(2).any(|pair| pair == ["AutonomousPosition", "Use"]));
    assert_eq!((browser.sent("Use"), browser.sent("MoveToState")), (1, 0));
}

#[test]
fn f_on_a_far_item_puts_it_in_the_pack_with_one_request() {
    let (_product, browser) = start();
    assert!((5.0..10.0).contains(&browser.me().distance_to(&browser.thing(BASKET))));
    browser.click_at(browser.aim(BASKET), LEFT, 1);
    browser.tap('f');
    browser.tap('i');
    browser
        .wait(&format!("$('#pack-items')?.textContent.includes({BASKET:?}) && !thing({BASKET:?})"));
    assert_eq!((browser.sent("PutItemInContainer"), browser.sent("MoveToState")), (1, 0));
    browser.screenshot("pack");
}

#[test]
fn the_inn_door_opens_once_from_across_the_room_and_the_player_walks_out() {
    let (_product, browser) = start();
    browser.click_at(browser.aim("Inn Door"), LEFT, 2);
    browser.wait(&is_open("Inn Door"));
    browser.travel(&[[84.0, 75.2], [88.0, 75.2], [86.5, 77.5]]);
    browser.wait(&format!("!({})", is_open("Inn Door")));
    browser.face([84.0, 73.3]);
    browser.forget_events();
    browser.click_at(browser.aim("Inn Door"), LEFT, 2);
    browser.wait(&is_open("Inn Door"));
    assert_eq!((browser.sent("Use"), browser.sent("MoveToState")), (1, 0));
    browser.travel(&[[84.0, 74.6], [84.0, 70.0]]);
    assert!(browser.me().cell & 0xFFFF < 0x100);
}

#[test]
fn a_key_during_the_walk_ends_it_and_a_second_target_replaces_the_first() {
    let (_product, browser) = start();
    // Far enough back for the walk to outlast a slow machine's next key.
    browser.travel(&[[84.0, 47.0]]);
    browser.face([84.0, 73.0]);
    browser.click_at(browser.aim(WARDEN), LEFT, 1);
    browser.forget_events();
    browser.tap('r');
    browser.wait_to_hear("received", "UpdateMotion");
    browser.tap('w');
    browser.wait_to_hear("received", "UseDone");
    assert_eq!((browser.sent("Use"), browser.sent("MoveToState")), (1, 2));
    assert!(browser.me().distance_to(&browser.thing(WARDEN)) > 5.0);

    browser.travel(&[[84.0, 56.0], [84.0, 47.0]]);
    browser.face([84.0, 73.0]);
    browser.aim(WARDEN);
    // The free camera stays put while the player walks, so the second target does too.
    browser.tap(Key::F4);
    let (warden, grocer) = (browser.aim(WARDEN), browser.aim(GROCER));
    browser.click_at(warden, LEFT, 2);
    browser.click_at(grocer, LEFT, 2);
    browser.wait_to_hear("chat", &format!("{GROCER} tells you"));
    assert_eq!(browser.sent("Use"), 3);
    assert!(!has_spoken(&browser, WARDEN));
}

#[test]
fn hovering_names_a_thing_a_click_selects_it_and_a_miss_keeps_the_selection() {
    let (_product, browser) = start();
    for key in ['r', 'f', 'e'] {
        browser.tap(key);
    }
    assert_eq!(browser.heard("toast"), ["Nothing selected"; 3]);

    let place = browser.aim(GROCER);
    browser.click_at(place, LEFT, 0);
    browser.wait(&format!("shown('#hover') && $('#hover').textContent === {GROCER:?} && $('#view').style.cursor === 'pointer'"));
    browser.click_at(place, LEFT, 1);
    browser.wait(&format!("shown('#target') && $('#target-name').textContent === {GROCER:?}"));
    browser.wait_to_read("#toast", &format!("Selected: {GROCER}"));

    browser.forget_events();
    browser.click_at(Pixel { x: 600, y: 520 }, LEFT, 1);
    assert_eq!(browser.heard("toast"), ["Nothing to select"]);
    assert_eq!(browser.get::<u32>("P.state().selection"), browser.thing(GROCER).guid);
    assert!(browser.heard("sent").is_empty());
}

#[test]
fn the_radial_menu_examines_and_esc_undoes_one_thing_at_a_time() {
    let (_product, browser) = start();
    browser.click_at(browser.aim(BASKET), RIGHT, 1);
    browser.wait("shown('#menu')");
    assert_eq!(browser.text("#menu"), "Pick upExamine");
    browser.screenshot("radial-menu");
    browser.click("#menu [data-verb=examine]");
    browser.wait("shown('#examine') && $('#examine-body').textContent.includes('Burden')");
    browser.screenshot("examine");
    browser.tap(Key::Escape);
    browser.wait("!shown('#examine') && P.state().selection !== null");
    browser.tap(Key::Escape);
    browser.wait("P.state().selection === null && !shown('#target')");
}

#[test]
fn a_key_unlocks_the_chest() {
    let (_product, browser) = start();
    browser.click_at(browser.aim("Brass Key"), LEFT, 2);
    browser.tap('i');
    let key = "P.inventory().find((item) => item.name === 'Brass Key')";
    browser.wait(&format!("{key}?.place === 'pack'"));
    browser.click_element(
        &format!("[data-item='{}']", browser.get::<u32>(&format!("{key}.guid"))),
        LEFT,
        2,
    );
    browser.wait_to_hear("status", "Use the Brass Key on what?");
    browser.tap('i');
    browser.face([80.6, 72.1]);
    browser.click_at(browser.aim("Locked Chest"), LEFT, 1);
    browser.wait_to_hear("received", "UseDone");
    assert_eq!(browser.sent("UseWithTarget"), 1);
    browser.run("P.use(thing('Locked Chest').guid)");
    browser.wait("shown('#container [data-item]')");
}

#[test]
fn recall_returns_to_the_lifestone() {
    let (_product, browser) = start();
    browser.face([75.0, 67.5]);
    browser.forget_events();
    browser.click_at(browser.aim("Lifestone"), LEFT, 2);
    browser.wait_to_hear("chat", "You will return here");
    let attuned = browser.me();
    browser.travel(&[[84.0, 60.0]]);
    browser.click("#recall");
    browser.wait_to_hear("sent", "LoginComplete");
    assert!(browser.me().distance_to(&attuned) < 3.0);
}
