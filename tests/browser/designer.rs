//! Designing a character.

use portalspace_tests::{Browser, Graphics, Picture, Product};

fn designing(product: Product, graphics: Graphics) -> (Product, Browser) {
    let browser = Browser::open(graphics);
    browser.visit(&product.url);
    browser.log_in("Ann", "secret");
    browser.click("#design");
    browser.wait_for("#designer");
    (product, browser)
}

fn settled_picture(browser: &Browser, name: &str) -> Picture {
    browser.wait_for_frames();
    browser.wait("P.stats().triangles > 0 && P.stats().pendingJobs === 0");
    browser.wait_for_frames();
    browser.screenshot(name)
}

#[test]
fn the_preview_wears_what_is_chosen() {
    let (_product, browser) = designing(Product::in_practice_world(), Graphics::WebGpu);
    browser.click("#design-face");
    browser.click("#designer [data-tab=clothes]");
    let bare = settled_picture(&browser, "design-bare");
    browser.click("[data-choice=headgear] [aria-label=Next]");
    let capped = settled_picture(&browser, "design-face");
    assert!(capped.changed(&bare, capped.at(0.5, 0.25), 30) > 0.2, "the cap is drawn");
}

#[test]
fn a_design_keeps_its_talents_over_a_change_of_heritage_and_is_played() {
    let (_product, browser) = designing(Product::in_practice_world(), Graphics::Unpainted);
    browser.click("#designer [data-tab=attributes]");
    browser.click("[data-choice=profession] [aria-label=Previous]");
    browser.wait_to_read("#design-attribute-credits", "270");
    browser.click("#design-attributes [data-stat=Focus] input");
    browser.wait("P.design().attributes[4].value > 40");
    let focus: u32 = browser.get("P.design().attributes[4].value");
    browser.click("#designer [data-tab=skills]");
    browser.click("#design-skills [data-stat='War Magic'] .specialised");
    browser.click("#design-skills [data-stat='Void Magic'] .specialised");
    browser.wait_to_read("#design-error", "takes 28 skill credits, and there are 24");
    browser.click("#designer [data-tab=looks]");
    browser.click("[data-choice=heritage] [aria-label=Next]");
    browser.wait("$('[data-choice=town] select').selectedOptions[0].text === 'Barrow Knoll'");
    browser.fill("#design-name", "mira");
    browser.click("#design-finish");
    browser.agree("attribute points unspent");

    browser.click(".character");
    browser.wait_for_world();
    let me = browser.me();
    assert!(me.name == "Mira" && (me.position[0] - 124.0).abs() < 1.0, "{me:?}");
    browser.wait("P.sheet()");
    let line = |name: &str| format!("P.sheet().lines.find((it) => it.name === {name:?})");
    assert_eq!(browser.get::<u32>(&format!("{}.base", line("Focus"))), focus);
    assert_eq!(browser.get::<String>(&format!("{}.expertise", line("War Magic"))), "specialised");
}

#[test]
fn a_design_survives_a_lost_connection() {
    let (product, browser) = designing(Product::start(&[]), Graphics::Unpainted);
    browser.click("[data-choice=heritage] [aria-label=Next]");
    browser.fill("#design-name", "Mira");
    browser.wait("P.stats().triangles > 0 && P.stats().pendingJobs === 0");
    let design: String = browser.get("JSON.stringify(P.design())");
    let address = product.url.trim_start_matches("http://").to_owned();
    drop(product);
    browser.click("#loading-cancel");
    browser.wait_to_read("#failure", "Your design is kept");
    let _product = Product::start(&["--listen", &address]);
    browser.click("#retry");
    browser.wait("$('#design-name')?.value === 'Mira'");
    assert_eq!(browser.get::<String>("JSON.stringify(P.design())"), design);
    browser.click("#design-cancel");
    browser.agree("lose this design");
    browser.wait_for("#characters");
}
