//! One account after another in one tab, and one account in two.

use portalspace_tests::{Browser, Graphics, Key, Product};

fn as_ann() -> (Product, Browser) {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::Unpainted));
    browser.visit(&product.url);
    browser.log_in("ann", "hunter2");
    browser.enter_as_new("Ann");
    (product, browser)
}

#[test]
fn nothing_passes_from_one_account_to_the_next() {
    let (_product, browser) = as_ann();
    browser.submit("#chat-input", "a secret said");
    browser.wait_to_read("#chat-log", "a secret said");
    browser.type_text("iu");
    browser.fill("#found-name", "a secret name");
    browser.fill("#chat-input", "a secret unsent");
    browser.leave();
    browser.wait_for_focus("#password");
    let everything =
        "JSON.stringify([localStorage, sessionStorage, document.cookie, document.body.textContent,
        [...document.querySelectorAll('input')].map((it) => it.value)])";
    let left: String = browser.get(everything);
    assert!(!left.contains("hunter2") && !left.contains("a secret"), "{left}");

    browser.log_in("bea", "other");
    browser.enter_as_new("Bea");
    browser.tap(Key::Enter);
    browser.tap(Key::Up);
    assert!(!browser.get::<String>(everything).contains("a secret"));
    assert!(!browser.get::<bool>("shown('#inventory') || shown('#social')"));
}

#[test]
fn a_tab_is_told_that_another_has_taken_its_account() {
    let (product, browser) = as_ann();
    let first = browser.tab();
    browser.new_tab();
    browser.visit(&product.url);
    browser.log_in("ann", "hunter2");
    browser.wait_to_read("#failure-cause", "already logged in");
    browser.switch_to(&first);
    browser.wait_to_read("#failure-cause", "logged in somewhere else");
}

#[test]
fn the_browser_asks_before_it_leaves_the_world_and_at_no_other_time() {
    let (_product, browser) = as_ann();
    let asks = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))";
    assert!(browser.get::<bool>(asks));
    browser.leave();
    assert!(!browser.get::<bool>(asks));
}
