//! The pack, the paper doll, the quick bar, a shop, salvage and a trade, by dragging with the mouse.

use portalspace_tests::{Browser, Graphics, Pixel, Product};

use crate::LEFT;

const SHOPKEEPER: &str = "Odo the Shopkeeper";

fn middle(browser: &Browser, css: &str) -> Pixel {
    browser.wait(&format!("shown({css:?})"));
    browser.get(&format!(
        "(box => ({{ x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) }}))($({css:?}).getBoundingClientRect())"
    ))
}

fn drag(browser: &Browser, from: &str, to: &str) {
    browser.wait_for_frames();
    browser.drag(middle(browser, from), middle(browser, to), LEFT);
}

/// The selector of an item's cell in a grid.
fn cell(grid: &str, name: &str) -> String {
    format!("#{grid} [data-tip^={name:?}]")
}

fn slot(name: &str) -> String {
    format!("#doll [data-drop*='\"{name}\"']")
}

fn wait_for(browser: &Browser, css: &str) {
    browser.wait(&format!("shown({css:?})"));
}

#[test]
fn items_are_dragged_about_sold_bought_and_salvaged() {
    let (product, browser) = (Product::start(&[]), Browser::open(Graphics::WebGl2));
    browser.play(&product.url);
    browser.click("#hints-close");
    browser.tap('i');

    drag(&browser, &cell("pack-items", "Ash Bow"), &slot("weapon"));
    wait_for(&browser, &cell("doll", "Ash Bow"));
    drag(&browser, &cell("pack-items", "Village Sword"), "#quick-bar .cell");
    browser.tap('4');
    wait_for(&browser, &cell("doll", "Village Sword"));

    browser.click(&cell("pack-items", "Loaf of Bread"));
    wait_for(&browser, "#stack-amount");
    browser.fill("#stack-amount", "1");
    drag(&browser, &cell("pack-items", "Loaf of Bread"), &cell("packs", "Satchel"));
    wait_for(&browser, &cell("pack-items", "Loaf of Bread × 2"));
    browser.screenshot("inventory");

    // The Warden takes no gifts, so the wand comes back.
    let wand = cell("pack-items", "Ember Wand");
    browser.drag(middle(&browser, &wand), browser.aim("Warden Isolde"), LEFT);
    browser.wait_to_hear("toast", "Warden Isolde is not taking gifts");
    wait_for(&browser, &format!("{wand}:not(.spoken-for)"));
    browser.drag(middle(&browser, &wand), Pixel { x: 60, y: 250 }, LEFT);
    browser.wait("thing('Ember Wand')");

    browser.travel(&[[84.0, 63.0], [99.0, 60.0]]);
    browser.run(&format!("P.use(thing({SHOPKEEPER:?}).guid)"));
    browser.click(&cell("goods", "Salvager"));
    browser.wait("$('#buy').textContent === 'Buy for 14'");
    browser.click("#buy");
    wait_for(&browser, &cell("pack-items", "Salvager"));
    drag(&browser, &cell("pack-items", "Ash Bow"), "#selling");
    browser.wait("$('#sell').textContent === 'Sell for 20 coins'");
    browser.screenshot("shop");
    browser.click("#sell");
    browser.wait("P.load().coins === 50 - 14 + 20 && P.shop().goods.at(-1).name === 'Ash Bow'");
    browser.click("#vendor header button");

    browser.click_element(&cell("pack-items", "Salvager"), LEFT, 2);
    drag(&browser, &cell("pack-items", "Iron Dagger"), "#salvage-items");
    wait_for(&browser, &cell("salvage-items", "Iron Dagger"));
    browser.screenshot("salvage");
    browser.click("#salvage-all");
    wait_for(&browser, &cell("pack-items", "Iron Salvage (2)"));
}

#[test]
fn two_players_trade_and_markup_in_a_name_stays_text() {
    const MARKUP: &str = "<img src=x onerror=alert(1)>";
    let product = Product::in_practice_world_with(|world| world.replace("Ember Wand", MARKUP));
    let browser = Browser::open(Graphics::WebGl2);
    browser.play(&product.url);
    browser.click("#hints-close");
    let (first_tab, first) = (browser.tab(), browser.me());
    let second_tab = browser.new_tab();
    browser.play(&product.url);
    browser.run(&format!("P.select({})", first.guid));
    browser.click("#target [data-verb=trade]");
    drag(&browser, &cell("pack-items", MARKUP), "#own-offer");
    wait_for(&browser, &cell("own-offer", MARKUP));
    browser.click("#trade-accept");

    browser.switch_to(&first_tab);
    wait_for(&browser, "#their-accepted");
    browser.click_element(&cell("their-offer", MARKUP), LEFT, 0);
    browser
        .wait(&format!("$('#tip').textContent.startsWith({MARKUP:?}) && !$('#hud img, #tip img')"));
    browser.screenshot("trade");
    browser.click("#trade-accept");
    let wands = format!("P.inventory().filter((item) => item.name === {MARKUP:?}).length");
    browser.wait(&format!("{wands} === 2"));
    browser.click("#trade header button");
    browser.switch_to(&second_tab);
    browser.wait(&format!("{wands} === 0 && !shown('#trade')"));
}
