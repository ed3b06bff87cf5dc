//! The pack, the paper doll, the quick bar, a shop, salvage and a trade, by dragging with the mouse.

use portalspace_tests::{Browser, Pixel, Product};

use crate::{LEFT, MARKUP, cell, in_practice_world, playing};

fn with_the_pack_open() -> (Product, Browser) {
    let (product, browser) = in_practice_world();
    browser.click("#hints-close");
    browser.tap('i');
    (product, browser)
}

fn at_the_shop() -> (Product, Browser) {
    let (product, browser) = with_the_pack_open();
    browser.travel(&[[84.0, 63.0], [99.0, 60.0]]);
    browser.run("P.use(thing('Odo the Shopkeeper').guid)");
    (product, browser)
}

fn own(name: &str) -> String {
    cell("pack-items", name)
}

#[test]
fn an_item_is_dragged_to_the_doll_and_another_to_the_quick_bar_and_off() {
    let (_product, browser) = with_the_pack_open();
    browser.drag_element(&own("Ash Bow"), &cell("doll", "Village Sword"));
    browser.wait_for(&cell("doll", "Ash Bow"));
    browser.drag_element(&own("Village Sword"), "#shortcuts .cell");
    browser.tap('4');
    browser.wait_for(&cell("doll", "Village Sword"));
    browser.drag(browser.middle("#shortcuts .cell"), Pixel { x: 60, y: 250 }, LEFT);
    browser.wait("P.shortcuts()[0] === null && P.worn('weapon')");
}

#[test]
fn the_take_field_says_how_much_a_drag_and_a_drop_move() {
    let (_product, browser) = with_the_pack_open();
    browser.click(&own("Loaf of Bread"));
    browser.fill("#stack-amount", "1");
    browser.drag_element(&own("Loaf of Bread"), &cell("packs", "Satchel"));
    browser.wait_for(&own("Loaf of Bread × 2"));
    browser.click(&own("Gold Coins"));
    browser.wait_to_read("#stack-size", "of 50");
    browser.fill("#stack-amount", "10");
    browser.click("#target [data-verb=drop]");
    browser.wait("P.load().coins === 40");
}

#[test]
fn an_item_that_is_dragged_into_the_world_is_given_or_dropped() {
    let (_product, browser) = with_the_pack_open();
    // The Warden takes no gifts, so the wand comes back.
    let wand = own("Ember Wand");
    browser.drag(browser.middle(&wand), browser.aim("Warden Isolde"), LEFT);
    browser.wait_to_hear("toast", "Warden Isolde is not taking gifts");
    browser.wait_for(&format!("{wand}:not(.spoken-for)"));
    browser.drag(browser.middle(&wand), Pixel { x: 60, y: 250 }, LEFT);
    browser.wait("thing('Ember Wand')");
}

#[test]
fn a_healing_kit_is_used_on_the_player_by_the_vitals_or_the_doll() {
    let (_product, browser) = with_the_pack_open();
    for (count, target) in (1..).zip(["#health", "#doll .cell", &cell("doll", "Village Sword")]) {
        browser.click_element(&own("Healing Kit"), LEFT, 2);
        browser.wait_for("#vitals .inviting");
        browser.click(target);
        browser
            .wait(&format!("heard.received.filter((it) => it === 'UseDone').length === {count}"));
        assert!(browser.get::<String>("P.state().status").contains("on yourself"), "{target}");
    }
}

#[test]
fn a_mana_stone_asks_before_it_destroys_an_item() {
    let (_product, browser) = with_the_pack_open();
    browser.click_element(&own("Mana Stone"), LEFT, 2);
    browser.click_element(&own("Charmed Hat"), LEFT, 2);
    browser.wait_for("#question");
    assert_eq!((browser.sent("UseWithTarget"), browser.sent("GetAndWieldItem")), (0, 0));
    browser.agree("Charmed Hat");
    browser.wait("!P.inventory().some((it) => it.name === 'Charmed Hat')");
}

#[test]
fn crafting_gives_the_odds_first() {
    let (_product, browser) = with_the_pack_open();
    browser.click_element(&own("Pot of Honey"), LEFT, 2);
    browser.click(&own("Loaf"));
    browser.agree("80 times in a hundred");
    browser.wait("!shown('#question') && $('#chat-log [data-kind=craft]')");
}

#[test]
fn a_dragged_good_is_bought_in_the_chosen_amount_for_the_pack_that_is_showing() {
    let (_product, browser) = at_the_shop();
    browser.click(&cell("packs", "Satchel"));
    browser.click(&cell("goods", "Loaf of Bread"));
    browser.wait("!$('#buy-amount').disabled");
    browser.fill("#buy-amount", "4");
    browser.drag_element(&cell("goods", "Loaf of Bread"), "#pack-items .cell:not([data-item])");
    browser.wait_for(&own("Loaf of Bread × 4"));
}

#[test]
fn an_item_is_dragged_to_the_shop_and_sold() {
    let (_product, browser) = at_the_shop();
    browser.drag_element(&own("Ash Bow"), "#selling");
    browser.wait_to_read("#sell", "Sell for 20 coins");
    browser.click("#sell");
    browser.wait("P.load().coins === 50 + 20 && P.shop().goods.at(-1).name === 'Ash Bow'");
}

#[test]
fn a_tool_is_bought_and_salvages_a_dagger() {
    let (_product, browser) = at_the_shop();
    browser.click(&cell("goods", "Salvager"));
    browser.wait_to_read("#buy", "Buy for 14");
    browser.click("#buy");
    browser.wait("P.load().coins === 50 - 14");
    browser.click("#vendor .close");
    browser.click_element(&own("Salvager"), LEFT, 2);
    browser.drag_element(&own("Iron Dagger"), "#salvage-items");
    browser.wait_for(&cell("salvage-items", "Iron Dagger"));
    browser.click("#salvage-all");
    browser.agree("Iron Dagger");
    browser.wait_for(&own("Iron Salvage"));
}

#[test]
fn two_players_trade_and_markup_in_a_name_stays_text() {
    let (product, browser) =
        playing(Product::in_practice_world_with(|it| it.replace("Ember Wand", MARKUP)));
    let (first_tab, first) = (browser.tab(), browser.me());
    let second_tab = browser.new_tab();
    browser.play(&product.url);
    browser.run(&format!("P.select({})", first.guid));
    browser.click("#target [data-verb=trade]");
    browser.drag_element(&own(MARKUP), "#own-offer");
    browser.wait_for(&cell("own-offer", MARKUP));
    browser.click("#trade-accept");

    browser.switch_to(&first_tab);
    browser.wait_for("#their-accepted");
    browser.click_element(&cell("their-offer", MARKUP), LEFT, 0);
    browser
        .wait(&format!("$('#tip').textContent.startsWith({MARKUP:?}) && !$('#hud img, #tip img')"));
    browser.click("#trade-accept");
    let wands = format!("P.inventory().filter((item) => item.name === {MARKUP:?}).length");
    browser.wait(&format!("{wands} === 2"));
    browser.click("#trade .close");
    browser.switch_to(&second_tab);
    browser.wait(&format!("{wands} === 0 && !shown('#trade')"));
}
