//! The options, and the windows that every panel stands in.

use std::fs;

use portalspace_tests::{Browser, Graphics, Pixel, Product};

use crate::LEFT;

const CORNER: &str = "(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }))($('#options').getBoundingClientRect())";
const FONT_SIZE: &str = "parseFloat(getComputedStyle(document.body).fontSize)";

#[test]
fn options_and_a_moved_window_outlast_a_reload_and_travel_in_a_file() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::WebGpu));
    browser.play(&product.url);
    browser.click("[data-control=options]");
    browser.click("#option-hints");
    browser.wait("!shown('#hints')");
    browser.click("#option-master");
    browser.wait("P.options().volumes.master === 0.5");

    let docked: Pixel = browser.get(CORNER);
    let title = Pixel { x: docked.x + 100, y: docked.y + 15 };
    browser.drag(title, Pixel { x: title.x - 400, y: title.y - 50 }, LEFT);
    let moved = Pixel { x: docked.x - 400, y: docked.y - 50 };
    assert_eq!(browser.get::<Pixel>(CORNER), moved);
    browser.click_element("#option-tidy", LEFT, 0);
    browser.wait("shown('#tip') && $('#tip').textContent.includes('every panel')");
    browser.screenshot("options");

    browser.play(&product.url);
    browser.tap('o');
    browser.wait("shown('#options') && $('#option-master').value === '0.5'");
    assert_eq!(browser.get::<Pixel>(CORNER), moved);

    browser.run("HTMLAnchorElement.prototype.click = function () { window.saved = this.href };");
    browser.click("#option-export");
    let exported: String = browser.get("decodeURIComponent(saved.slice(saved.indexOf(',') + 1))");
    let usual_size: f64 = browser.get(FONT_SIZE);
    browser.click("#option-tidy");
    browser.run("P.configure({ interfaceScale: 1.5, volumes: { master: 0 } })");
    browser.wait(&format!("{FONT_SIZE} > {usual_size} * 1.4 && !$('#options.moved')"));

    // WebDriver cannot work the browser's file dialog, only the input behind it.
    browser.run("$('#option-file').hidden = false");
    let folder = tempfile::tempdir().unwrap();
    let import = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        browser.fill("#option-file", folder.path().join(name).to_str().unwrap());
        browser.wait(&format!("$('#option-note').textContent.includes({name:?})"));
        browser.text("#option-note")
    };
    assert_eq!(import("cut.json", &exported[..40]), "cut.json was not imported: it is not JSON.");
    assert_eq!(browser.get::<f64>("P.options().interfaceScale"), 1.5);
    // As Notepad saves it.
    assert_eq!(import("mine.json", &format!("\u{feff}{exported}\r\n")), "Imported mine.json.");
    browser.wait(&format!("{FONT_SIZE} === {usual_size} && P.options().volumes.master === 0.5"));
    assert_eq!(browser.get::<Pixel>(CORNER), moved);

    let low_width: u32 = browser.get("$('#view').width");
    browser.run("$('#option-quality').focus()");
    browser.tap('m');
    browser.wait(&format!("$('#view').width > {low_width} && P.stats().drawCalls > 2"));
    assert_eq!(browser.get::<String>("P.options().quality"), "medium");
}

#[test]
fn every_window_stays_on_a_small_screen_however_many_are_open() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::WebGpu));
    browser.play(&product.url);
    browser.type_text("ipnumok");
    let open = "[...document.querySelectorAll('.window:not([hidden], #hints)')]";
    browser.wait(&format!("{open}.length === 7"));
    browser.screenshot("all-windows");
    let outside: Vec<String> = browser.get(&format!(
        "{open}.filter((it) => (box => box.x < -1 || box.right > innerWidth || box.bottom > innerHeight)(it.getBoundingClientRect())).map((it) => it.id)"
    ));
    assert_eq!(outside, [""; 0]);
}

#[test]
fn the_example_add_on_picks_up_what_is_near() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::WebGpu));
    browser.play(&product.url);
    browser.wait("thing('Apple')");
    let apple = browser.thing("Apple").guid;
    browser.run(&format!("{{ {} }}", include_str!("../../docs/examples/gather.js")));
    browser.click("#gather");
    browser.wait(&format!("P.inventory().some((it) => it.guid === {apple})"));
}
