//! The options and the keys, and that none of them is ever lost.

use std::fs;

use portalspace_tests::{Browser, Graphics, Key, Pixel, Product};

use crate::{LEFT, on_reference_pack};

const FONT_SIZE: &str = "parseFloat(getComputedStyle(document.body).fontSize)";

fn slot(control: &str) -> String {
    format!("[data-bind={control}] [data-slot='0']")
}

fn bind(browser: &Browser, control: &str, key: impl Into<char>, label: &str) {
    browser.click(&slot(control));
    browser.tap(key);
    browser.wait_to_read(&slot(control), label);
}

/// Gives what the window says of it.
fn import(browser: &Browser, name: &str, text: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    // WebDriver cannot work the browser's file dialog, only the input behind it.
    browser.run("$('#option-file').hidden = false");
    browser.fill("#option-file", folder.path().join(name).to_str().unwrap());
    browser.wait_to_read("#option-note", name);
    browser.text("#option-note")
}

/// Gives the text of the file that a button saves.
fn saved_by(browser: &Browser, button: &str) -> String {
    browser.run("HTMLAnchorElement.prototype.click = () => {};");
    browser.run("URL.createObjectURL = (file) => { window.saved = file; return '#' };");
    browser.click(button);
    browser.get("saved.text()")
}

#[test]
fn options_outlast_a_reload() {
    let (product, browser) = on_reference_pack();
    browser.click("[data-control=options]");
    browser.click("#option-hints");
    browser.click("#option-master");
    browser.click_element("#option-tidy", LEFT, 0);
    browser.wait_to_read("#tip", "that one alone");
    browser.play(&product.url);
    browser.tap('o');
    browser.wait("$('#option-master')?.value === '0.5' && !shown('#hints')");
}

#[test]
fn another_quality_is_drawn_at_once() {
    let (_product, browser) = on_reference_pack();
    browser.tap('o');
    browser.run("devicePixelRatio = 1");
    browser.wait_for("#option-quality");
    browser.wait_for_frames();
    let low_width: u32 = browser.get("$('#view').width");
    browser.run("$('#option-quality').focus()");
    browser.tap('m');
    browser.wait(&format!("$('#view').width > {low_width} && P.stats().drawCalls > 2"));
    assert_eq!(browser.get::<String>("P.options().quality"), "medium");
}

#[test]
fn options_travel_in_a_file_which_changes_only_what_it_holds() {
    let (_product, browser) = on_reference_pack();
    browser.tap('o');
    browser.click("#option-master");
    browser.drag_by("#options-title", [-400, -50]);
    let (moved, usual_size) = (browser.bounds("#options"), browser.get::<f64>(FONT_SIZE));
    let exported = saved_by(&browser, "#option-export");
    browser.run("P.configure({ interfaceScale: 1.25, volumes: { master: 0 }, places: {} })");
    browser.wait(&format!("{FONT_SIZE} > {usual_size} * 1.2"));

    let cut = import(&browser, "cut.json", &exported[..40]);
    assert!(cut.starts_with("cut.json was not imported: it is not JSON"), "{cut}");
    let partial =
        r#"{"version":1,"volume":{},"bindings":{"changed":{"jump":["T"],"wave":["KeyT"]}}}"#;
    let partial = import(&browser, "part.json", partial);
    assert!(
        partial.contains("no option named volume") && partial.contains(r#"not "T""#),
        "{partial}"
    );
    browser.wait(
        "P.options().interfaceScale === 1.25 && P.options().bindings.changed.wave[0] === 'KeyT'",
    );
    // As Notepad saves it.
    assert_eq!(
        import(&browser, "mine.json", &format!("\u{feff}{exported}\r\n")),
        "Imported mine.json."
    );
    browser.wait(&format!("{FONT_SIZE} === {usual_size} && P.options().volumes.master === 0.5"));
    assert_eq!(browser.bounds("#options"), moved);
}

#[test]
fn a_rebound_key_works_after_a_reload_and_a_change_of_preset() {
    let (product, browser) = on_reference_pack();
    browser.tap('k');
    browser.click("#preset-classic");
    bind(&browser, "forward", 'p', "P");
    for preset in ["#preset-classic", "#preset-modern", "#preset-classic"] {
        browser.click(preset);
    }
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
fn a_slot_takes_no_click_or_letter_that_was_meant_for_something_else() {
    let (_product, browser) = on_reference_pack();
    browser.tap('k');
    browser.click(&slot("jump"));
    browser.click_at(Pixel { x: 400, y: 130 }, LEFT, 1);
    browser.click(&slot("jump"));
    browser.click("#chat-input");
    browser.type_text("w");
    browser.wait("$('#chat-input').value === 'w'");
    assert_eq!(browser.get::<String>("JSON.stringify(P.options().bindings.changed)"), "{}");
}

#[test]
fn control_and_a_double_click_can_be_bound_and_work() {
    let (_product, browser) = on_reference_pack();
    browser.tap('k');
    bind(&browser, "walk", Key::Control, "Control");
    browser.click(&slot("map"));
    browser.click("[data-action=DoubleClick]");
    browser.wait_to_read("#keys-note", "Double-click was taken from “Select and use”");
    bind(&browser, "social", Key::Alt, "Alt");
    browser.tap('k');
    browser.wait("!shown('#keys')");

    browser.click_at(Pixel { x: 400, y: 130 }, LEFT, 2);
    browser.tap(Key::Alt);
    browser.wait("shown('#map') && shown('#social')");
    browser.key_down(Key::Control);
    browser.key_down(Key::Up);
    browser.wait("me().position[1] > 61");
}

#[test]
fn two_tabs_keep_each_others_changes() {
    let (product, browser) = on_reference_pack();
    let first = browser.tab();
    browser.tap('k');
    let second = browser.new_tab();
    browser.play(&product.url);
    browser.tap('k');
    browser.switch_to(&first);
    bind(&browser, "jump", 't', "T");
    browser.switch_to(&second);
    bind(&browser, "wave", 'y', "Y");
    browser.run("P.configure({ volumes: { master: 0.25 } })");
    let all = "(it => it.bindings.changed.jump?.[0] === 'KeyT' && it.bindings.changed.wave?.[0] === 'KeyY'
        && it.volumes.master === 0.25)(P.options())";
    browser.switch_to(&first);
    browser.wait(all);
    browser.play(&product.url);
    browser.wait(all);
}

#[test]
fn one_bad_stored_value_is_named_and_costs_nothing_else() {
    let stored = r#"{"version":1,"bindings":{"preset":"classic","changed":{}},"quality":"ultra","account":"ann"}"#;
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::Unpainted));
    browser.run_in_each_page(&format!("localStorage['portalspace.settings'] = {stored:?}"));
    browser.visit(&product.url);
    browser.wait_to_read("div.notice", r#"quality takes low, medium, high or null, not "ultra""#);
    browser.wait("$('#account')?.value === 'ann' && P.options().bindings.preset === 'classic'");
    assert_eq!(saved_by(&browser, ".notice .save-unreadable"), stored);
}

#[test]
fn a_full_store_says_so_and_the_change_is_saved_once_there_is_room() {
    let (product, browser) = on_reference_pack();
    browser.run(
        "for (let size = 1 << 22, n = 0; size >= 1; n++) {
            try { localStorage['filler' + n] = 'x'.repeat(size); } catch { size >>= 1; }
        }",
    );
    browser.click("#hints-close");
    browser.wait_to_read("div.notice", "storage for this page is full");
    browser.run("localStorage.removeItem('filler0'); P.configure({ interfaceScale: 0.9 })");
    browser.wait("!shown('div.notice')");
    browser.play(&product.url);
    assert!(browser.get::<bool>("P.options().hintsDismissed"));
}
