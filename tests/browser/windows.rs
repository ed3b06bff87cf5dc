//! The window manager: nothing moves unasked, and nothing leaves the screen.

use std::collections::BTreeMap;

use fastrand::Rng;
use portalspace_tests::{Bounds, Browser, Key, Pixel};
use serde_json::json;

use crate::{LEFT, cell, in_practice_world, on_reference_pack};

/// Each frame that is showing, by id.
fn frames(browser: &Browser) -> BTreeMap<String, Bounds> {
    browser.wait_for_frames();
    browser.get(
        "Object.fromEntries([...document.querySelectorAll('.frame:not([hidden])')]
            .map((it) => [it.id, it.getBoundingClientRect().toJSON()]))",
    )
}

/// Whether each frame that is in both has its old place and size, except `but`.
#[track_caller]
fn assert_still(before: &BTreeMap<String, Bounds>, after: &BTreeMap<String, Bounds>, but: &str) {
    for (id, bounds) in after.iter().filter(|(id, _)| *id != but) {
        assert_eq!(before.get(id).unwrap_or(bounds), bounds, "{id} has moved");
    }
}

#[test]
fn at_random_no_window_leaves_the_screen_or_moves_unasked() {
    let (_product, browser) = in_practice_world();
    let (mut random, mut screen) = (Rng::with_seed(18), [1024, 600]);
    browser.resize(screen[0], screen[1]);
    let (mut before, mut drags) = (frames(&browser), 0);
    for step in 0..120 {
        let anywhere =
            Pixel { x: random.i64(0..screen[0].into()), y: random.i64(0..screen[1].into()) };
        let id = random.choice(before.keys()).unwrap().clone();
        let mut drag = |handle: &str| {
            let css = format!("#{id} {handle}");
            if browser.get(&format!("shown({css:?})")) && browser.is_uncovered(&css) {
                browser.drag(browser.middle(&css), anywhere, LEFT);
                drags += 1;
            }
            Some(id.as_str())
        };
        let asked = match random.u8(..10) {
            0..3 => {
                browser.tap(*random.choice(b"ipnumokce").unwrap());
                Some("")
            }
            3 => {
                browser.run(&format!(
                    "P.select(P.inventory().at({step} % P.inventory().length).guid)"
                ));
                Some("")
            }
            4..7 => drag(".grip"),
            7..9 => drag(".resizer"),
            _ => {
                screen = [random.u32(800..2000), random.u32(500..1100)];
                browser.resize(screen[0], screen[1]);
                browser.run(&format!(
                    "P.configure({{ interfaceScale: {} }})",
                    0.75 + 0.75 * random.f32()
                ));
                None
            }
        };
        let after = frames(&browser);
        for (id, it) in &after {
            let room =
                [f64::from(screen[0]) - it.x - it.width, f64::from(screen[1]) - it.y - it.height];
            assert!(
                it.x.min(it.y).min(room[0]).min(room[1]) >= 0.0,
                "{step}: {id} is at {it:?} on {screen:?}"
            );
        }
        if let Some(asked) = asked {
            assert_still(&before, &after, asked);
        }
        before = after;
    }
    assert!(drags >= 20, "only {drags} handles could be reached");
}

#[test]
fn moving_the_chat_or_the_empty_quick_bar_changes_nothing_else() {
    let (_product, browser) = on_reference_pack();
    let first = frames(&browser);
    browser.drag_by("#chat .grip", [20, -80]);
    browser.tap('c');
    browser.wait_for("#combat");
    let second = frames(&browser);
    assert_still(&first, &second, "chat");
    assert_eq!(
        (second["chat"].x, second["chat"].y),
        (first["chat"].x + 20.0, first["chat"].y - 80.0)
    );
    browser.drag_by("#quick-bar .grip", [0, -250]);
    let third = frames(&browser);
    assert_still(&second, &third, "quick-bar");
    assert_eq!(
        third["quick-bar"],
        Bounds { y: first["quick-bar"].y - 250.0, ..first["quick-bar"] }
    );
}

#[test]
fn with_examine_open_a_double_click_in_the_pack_takes_what_it_began_on() {
    let (_product, browser) = in_practice_world();
    browser.tap('i');
    browser.click(&cell("pack-items", "Loaf of Bread"));
    browser.tap('e');
    browser.wait_to_read("#examine-title", "Loaf");
    assert!(browser.is_uncovered("#stack-amount"));
    assert!(!browser.bounds("#toast").overlaps(browser.bounds("#stack")));
    let before = frames(&browser);
    assert!(!before["examine"].overlaps(before["inventory"]));
    browser.click_element(&cell("pack-items", "Ash Bow"), LEFT, 2);
    browser.wait_for(&cell("doll", "Ash Bow"));
    browser.wait_to_read("#examine-title", "Ash Bow");
    assert_still(&before, &frames(&browser), "");
    assert_eq!(browser.sent("Use"), 0);
}

#[test]
fn a_targets_health_does_not_move_its_buttons() {
    let (_product, browser) = in_practice_world();
    browser.run("P.select(thing('Inn Door').guid)");
    browser.wait("shown('#target-verbs button') && !shown('#target-health')");
    let before = browser.middle("#target-verbs").y;
    browser.run("P.select(thing('Warden Isolde').guid)");
    browser.wait_for("#target-health");
    assert_eq!(browser.middle("#target-verbs").y, before);
}

#[test]
fn a_shop_opens_beside_a_pack_that_was_moved() {
    let (_product, browser) = on_reference_pack();
    // A whole pack and a shop need more room than the tests' usual screen has.
    browser.resize(1366, 768);
    browser.tap('i');
    browser.drag_by("#inventory-title", [-20, 10]);
    let before = frames(&browser);
    browser.run("P.use(thing('Grocer').guid)");
    assert!(!browser.bounds("#vendor").overlaps(before["inventory"]));
    assert_still(&before, &frames(&browser), "");
}

#[test]
fn a_place_and_a_size_outlast_a_reload_until_they_are_reset() {
    let (product, browser) = on_reference_pack();
    browser.tap('u');
    let first = browser.bounds("#social");
    browser.drag_by("#social-title", [-300, -first.y as i64 + 4]);
    browser.drag_by("#social .resizer", [40, 150]);
    let chosen = browser.bounds("#social");
    assert_eq!((chosen.y, chosen.height), (0.0, first.height + 150.0), "it snaps to the top");

    browser.play(&product.url);
    browser.tap('u');
    assert_eq!(browser.bounds("#social"), chosen);
    browser.tap('o');
    browser.click("#option-tidy");
    browser.agree("every window");
    browser.wait_for_frames();
    assert_eq!(browser.bounds("#social").height, first.height);
    assert_eq!(browser.get::<String>("JSON.stringify(P.options().places)"), "{}");
}

#[test]
fn esc_takes_back_a_drag() {
    let (_product, browser) = on_reference_pack();
    browser.tap('m');
    let (first, Pixel { x, y }) = (browser.bounds("#map"), browser.middle("#map-title"));
    for (kind, x) in [("mousePressed", x), ("mouseMoved", x - 200)] {
        let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
        browser.devtools("Input.dispatchMouseEvent", event);
    }
    browser.wait(&format!("$('#map').offsetLeft === {}", first.x - 200.0));
    browser.tap(Key::Escape);
    browser.wait(&format!("shown('#map') && $('#map').offsetLeft === {}", first.x));
}

#[test]
fn at_the_largest_size_on_the_smallest_screen_everything_can_be_reached() {
    let (_product, browser) = on_reference_pack();
    browser.resize(800, 500);
    browser.run("P.configure({ interfaceScale: 1.5 })");
    browser.wait_for_frames();
    for css in [
        "[data-control=toggleCombat]",
        "#log-off",
        "#chat-input",
        "#hints-close",
        "#shortcuts .cell",
    ] {
        assert!(browser.is_uncovered(css), "{css}");
    }
    browser.click("[data-control=options]");
    assert!(browser.is_uncovered("#option-scale"));
    browser.click("#options [data-control=keys]");
    browser.click("#keys .close");
    browser.click("#log-off");
    browser.click("#design");
    for css in ["#design-name", "#design-finish", "#design-cancel"] {
        assert!(browser.is_uncovered(css), "{css}");
    }
}

#[test]
fn a_finger_on_a_laptops_screen_drags_a_window_an_item_and_a_spell() {
    let (_product, browser) = in_practice_world();
    let swipe = |from: Pixel, to: Pixel| {
        // A finger that sets off up or down scrolls its list instead.
        let between = Pixel { x: from.x - 40, ..from };
        for (kind, at) in
            [("Start", Some(from)), ("Move", Some(between)), ("Move", Some(to)), ("End", None)]
        {
            let points = Vec::from_iter(at.map(|at| json!({ "x": at.x, "y": at.y })));
            let event = json!({ "type": format!("touch{kind}"), "touchPoints": points });
            browser.devtools("Input.dispatchTouchEvent", event);
        }
    };
    browser.tap('i');
    let (first, title) = (browser.bounds("#inventory"), browser.middle("#inventory-title"));
    swipe(title, Pixel { x: title.x - 100, ..title });
    browser.wait(&format!("$('#inventory').offsetLeft === {}", first.x - 100.0));
    swipe(browser.middle(&cell("pack-items", "Ash Bow")), browser.middle("#shortcuts .cell"));
    browser.wait("P.shortcuts()[0]?.name === 'Ash Bow'");
    browser.type_text("in");
    swipe(browser.middle("[data-spell-name=Vigour] .icon"), browser.middle("#spells .cell"));
    browser.wait("P.spellBar().spells[0].name === 'Vigour'");
}
