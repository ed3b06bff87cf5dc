//! The newcomer's checklist.

use crate::in_practice_world;

const TICKED: &str = "[...document.querySelectorAll('#hints .done')].map((it) => it.dataset.step)";

#[test]
fn the_guide_keeps_its_ticks_over_a_reload_and_ends_with_a_word() {
    let (product, browser) = in_practice_world();
    browser.run("P.perform('pickUp', thing('Brass Key').guid)");
    browser.wait_for("[data-step=pickUp].done");
    browser.play(&product.url);
    assert_eq!(browser.get::<Vec<String>>(TICKED), ["pickUp"]);

    browser.run("P.configure({ firstSteps: ['openDoor', 'talk', 'pickUp', 'kill', 'portal'] })");
    browser.key_down('w');
    browser.wait_to_read("#hints-end", "Well done");
    browser.click("#hints-close");
    browser.wait("!shown('#hints')");
}
