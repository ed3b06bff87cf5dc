//! What axe-core makes of each screen and window.

use std::fs;

use portalspace_tests::{Browser, Graphics, Key, Product};

use crate::{RIGHT, cell};

const AXE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../.ci/lint/node_modules/axe-core/axe.min.js");
const SERIOUS: &str = "axe.run().then(({ violations }) => violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => id + ' at ' + target)))";

#[test]
#[ignore = "needs axe-core, which `npm ci` in .ci/lint installs"]
fn axe_finds_nothing_serious() {
    let (product, browser) = (Product::in_practice_world(), Browser::open(Graphics::Unpainted));
    browser.run_in_each_page(&fs::read_to_string(AXE).unwrap());
    let check = |css: &str| {
        browser.wait_for(css);
        browser.wait_for_frames();
        assert_eq!(browser.get::<Vec<String>>(SERIOUS), [""; 0], "with {css}");
    };
    let check_tabs = |id: &str| {
        check(id);
        let tabs = format!("[...document.querySelectorAll('{id} [data-tab]')].slice(1)");
        for tab in browser.get::<Vec<String>>(&format!("{tabs}.map((it) => it.dataset.tab)")) {
            browser.click(&format!("{id} [data-tab={tab}]"));
            check(id);
        }
    };
    browser.visit(&product.url);
    browser.click("#data summary");
    check("#login");
    browser.log_in("ann", "secret");
    browser.click("#design");
    check_tabs("#designer");
    browser.submit("#design-name", "Ann");
    browser.click(".delete");
    check("#question");
    browser.tap(Key::Escape);
    browser.click(".character");
    browser.wait_for_world();

    for (key, id) in
        "pnumok".chars().zip(["sheet", "spellbook", "social", "map", "options", "keys"])
    {
        browser.tap(key);
        check_tabs(&format!("#{id}"));
        browser.click(&format!("#{id} .close"));
    }
    browser.click("[data-control=addOns]");
    check("#addons [data-id=rebuff]");
    browser.click("#addons .close");
    browser.type_text("ic");
    browser.click_element(&cell("pack-items", "Ember Wand"), RIGHT, 1);
    check("#menu");
    browser.click("#menu [data-verb=examine]");
    browser.run(&format!("P.tap('toggleCombat'); P.use({})", browser.item("Guide")));
    check("#book");
    browser.run("P.tap('debug'); P.use(thing('Odo the Shopkeeper').guid)");
    check("#vendor");
    browser.run("P.use(thing('Pell the Crier').guid)");
    check("#popup");
    drop(product);
    check("#loading");
    browser.click("#loading-cancel");
    check("#failure");
}
