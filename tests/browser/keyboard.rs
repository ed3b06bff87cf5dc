//! The interface with no mouse.

use portalspace_tests::{Browser, Key};

use crate::{cell, in_practice_world, on_reference_pack};

const FOCUS_SHOWS: &str = "getComputedStyle(document.activeElement).outlineStyle === 'solid'";

/// Presses a key until the focus is on what `css` names.
#[track_caller]
fn press_until(browser: &Browser, key: impl Into<char> + Copy, css: &str, most: usize) {
    for _ in 0..most {
        browser.tap(key);
        if browser.get(&format!("document.activeElement.matches({css:?})")) {
            return assert!(browser.get::<bool>(FOCUS_SHOWS), "{css} shows no focus");
        }
    }
    panic!("{css} is more than {most} presses away");
}

#[test]
fn each_window_is_reached_with_tab_and_closed_with_esc() {
    let (_product, browser) = on_reference_pack();
    let windows = ["inventory", "sheet", "spellbook", "social", "map", "options", "keys"];
    for (key, id) in "ipnumok".chars().zip(windows) {
        browser.tap(key);
        browser.wait_for(&format!("#{id}"));
        press_until(&browser, Key::Tab, &format!("#{id}"), 1);
        press_until(&browser, Key::Tab, &format!("#{id} .body *"), 3);
        browser.tap(Key::Escape);
        // From a field it takes two.
        if browser.get(&format!("document.activeElement.id === {id:?}")) {
            browser.tap(Key::Escape);
        }
        browser.wait(&format!("!shown('#{id}') && document.activeElement.id === 'view'"));
    }
}

#[test]
fn the_fixtures_are_moved_with_the_arrow_keys() {
    let (_product, browser) = on_reference_pack();
    for (id, arrow) in
        [("vitals", Key::Down), ("radar", Key::Left), ("chat", Key::Up), ("quick-bar", Key::Up)]
    {
        let css = format!("#{id}");
        let first = browser.bounds(&css);
        press_until(&browser, '\\', &css, 7);
        press_until(&browser, Key::Tab, &format!("{css} .grip"), 6);
        browser.tap(arrow);
        browser.wait_for_frames();
        assert_ne!(browser.bounds(&css), first, "{id}");
        browser.tap(Key::Home);
        browser.wait_for_frames();
        assert_eq!(browser.bounds(&css), first, "{id}");
    }
    assert_eq!(browser.sent("MoveToState"), 0);
}

#[test]
fn an_item_is_wielded_and_put_on_the_quick_bar_by_keys() {
    let (_product, browser) = in_practice_world();
    browser.tap('i');
    browser.wait_for("#pack-items");
    press_until(&browser, Key::Tab, &cell("pack-items", "Ash Bow"), 10);
    press_until(&browser, Key::Right, &cell("pack-items", "Ember Wand"), 1);
    browser.tap(Key::Enter);
    browser.wait_for(&cell("doll", "Ember Wand"));
    browser.wait_for_focus("#pack-items [data-item]");
    let carried: u32 = browser.get("Number(document.activeElement.dataset.item)");
    browser.chord(Key::Control, 'x');
    press_until(&browser, '\\', "#quick-bar", 9);
    press_until(&browser, Key::Tab, "#shortcuts .cell", 1);
    browser.tap(Key::Right);
    browser.chord(Key::Control, 'v');
    browser.wait(&format!("P.shortcuts()[1]?.guid === {carried}"));
}

#[test]
fn a_question_takes_the_focus_and_gives_it_back() {
    let (_product, browser) = in_practice_world();
    browser.tap('n');
    browser.wait_for("#spell-forget");
    press_until(&browser, Key::Tab, "#spell-forget", 14);
    browser.tap(Key::Enter);
    browser.wait_for_focus("#question");
    browser.tap(Key::Escape);
    browser.wait_for_focus("#spell-forget");
    browser.tap(Key::Enter);
    browser.wait_for_focus("#question");
    browser.wait("P.question().ready && $('#question-yes').ariaDisabled === 'false'");
    assert_eq!(browser.sent("RemoveSpellC2S"), 0);
    press_until(&browser, Key::Tab, "#question-yes", 1);
    browser.tap(Key::Enter);
    browser.wait_for_focus("#spell-forget");
    assert_eq!(browser.sent("RemoveSpellC2S"), 1);
}

#[test]
fn a_question_waits_for_the_end_of_a_sentence() {
    let (_product, browser) = on_reference_pack();
    browser.tap(Key::Enter);
    browser.type_text("half a");
    browser.run("P.say('/die')");
    browser.wait_for("#question");
    browser.wait_for_frames();
    browser.type_text(" sentence");
    browser.tap(Key::Enter);
    browser.wait_to_read("#chat-log", "half a sentence");
    browser.wait_for_focus("#question");
}

#[test]
fn esc_leaves_every_field_and_keeps_its_window() {
    let (_product, browser) = in_practice_world();
    let leave = |field: &str| {
        browser.click(field);
        browser.wait_for_focus(field);
        browser.tap(Key::Escape);
        browser.wait_for_focus("#view, .frame");
        browser.wait_for_frames();
        assert!(browser.get::<bool>(&format!("shown({field:?})")), "{field}");
    };
    leave("#chat-input");
    browser.tap('i');
    browser.click(&cell("pack-items", "Loaf"));
    leave("#stack-amount");
    browser.run(&format!("P.close('inventory'); P.perform('examine', {})", browser.item("Sword")));
    leave("#examine-inscription");
    browser.run(&format!("P.close('examine'); P.use({})", browser.item("Guide")));
    browser.click("#book-add");
    leave("#book-writing");
    browser.tap('u');
    leave("#found-name");
}
