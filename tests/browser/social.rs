//! Chat, questions, examining, books and the social window, with real clicks and keys.

use portalspace_tests::{Browser, Graphics, Key, Product};

const MARKUP: &str = "<img src=x> é";

fn start() -> (Product, Browser) {
    let (product, browser) = (Product::start(&[]), Browser::open(Graphics::WebGl2));
    browser.play(&product.url);
    browser.click("#hints-close");
    (product, browser)
}

fn enter(browser: &Browser, field: &str, text: &str) {
    browser.fill(field, text);
    browser.tap(Key::Enter);
}

fn wait_to_read(browser: &Browser, css: &str, words: &str) {
    browser.wait(&format!("shown({css:?}) && $({css:?}).innerText.includes({words:?})"));
}

/// An expression for the guid of something that the player has.
fn item(name: &str) -> String {
    format!("P.inventory().find((it) => it.name.includes({name:?})).guid")
}

#[test]
fn chat_has_tabs_history_and_gestures_and_things_can_be_read_inscribed_and_crafted() {
    let (_product, browser) = start();
    enter(&browser, "#chat-input", &format!("/cg {MARKUP}"));
    wait_to_read(&browser, "#chat-log", &format!("[General] You say, \"{MARKUP}\""));
    browser.click("#chat [data-tab=tells]");
    assert!(!browser.get::<String>("$('#chat-log').innerText").contains("[General]"));
    enter(&browser, "#chat-input", "Hail *wave*");
    browser.wait("$('#chat [data-tab=local].unread')");
    browser.click("#chat [data-tab=all]");
    wait_to_read(&browser, "#chat-log", " waves.\n\nYou say, \"Hail");
    browser.click("#chat-input");
    [Key::Up, Key::Up].into_iter().for_each(|key| browser.tap(key));
    assert_eq!(browser.get::<String>("$('#chat-input').value"), format!("/cg {MARKUP}"));
    [Key::Down, Key::Down, Key::Escape].into_iter().for_each(|key| browser.tap(key));

    browser.run(&format!("P.use({})", item("Guide")));
    wait_to_read(&browser, "#book-page", "Of Speech");
    browser.click("#book-add");
    browser.click("#book-writing");
    browser.type_text(MARKUP);
    browser.click("#book-back");
    wait_to_read(&browser, "#book-page", "Of Baking");
    browser.click("#book-next");
    browser.wait(&format!("P.book().text === {MARKUP:?}"));
    browser.click("#book-back");

    browser.run(&format!("P.select({})", item("Village Sword")));
    browser.click("#target [data-verb=examine]");
    wait_to_read(&browser, "#examine-body", "7 to 12, slashing");
    browser.click("#examine-inscription");
    browser.type_text(MARKUP);
    browser.click("#examine-body .head");
    browser.wait(&format!("P.examination().inscription === {MARKUP:?}"));
    browser.screenshot("reading");
    browser.click("#book > header button");

    browser.run(&format!("P.use({}); P.select({})", item("Pot of Honey"), item("Loaf")));
    wait_to_read(&browser, "#question", "80 times in a hundred");
    browser.screenshot("crafting");
    browser.click("#question-yes");
    browser.wait("!shown('#question') && $('#chat-log [data-kind=craft]')");

    browser.run("P.use(thing('Notice Board').guid)");
    wait_to_read(&browser, "#book-page", "AMBERDALE");
    browser.screenshot("sign");
    assert!(browser.get::<bool>("!$('#hud img')"));
}

#[test]
fn two_players_make_a_fellowship_and_become_friends() {
    let (product, browser) = start();
    let (first, name) = (browser.tab(), browser.me().name);
    browser.click("[data-control=social]");
    browser.click("[data-preference=ignoreFellowship]");

    browser.new_tab();
    browser.play(&product.url);
    browser.click("[data-control=social]");
    browser.wait("shown('#found-name')");
    enter(&browser, "#found-name", MARKUP);
    browser.wait(&format!("thing({name:?})"));
    browser.run(&format!("P.select(thing({name:?}).guid)"));
    wait_to_read(&browser, "#recruit", &name);
    browser.click("#recruit");
    browser.click("#social [data-tab=friends]");
    browser.click("#friend");
    wait_to_read(&browser, "#friends", "online");
    browser.click("#friends [data-tell]");
    browser.type_text("psst");
    browser.tap(Key::Enter);

    browser.switch_to(&first);
    wait_to_read(&browser, "#question", "invites you");
    browser.click("#question-yes");
    wait_to_read(&browser, "#fellowship-name", MARKUP);
    wait_to_read(&browser, "#chat-log", "tells you, \"psst\"");
    browser.run("P.perform('examine', P.circle().fellowship.leader)");
    wait_to_read(&browser, "#examine-body", MARKUP);
    browser.screenshot("fellowship");
    assert!(
        browser
            .get::<bool>("!$('#hud img') && $('#fellows').querySelectorAll('.bar').length === 6")
    );
    browser.click("#social [data-tab=privacy]");
    browser.screenshot("social-options");
}

#[test]
fn a_player_swears_allegiance_breaks_it_and_squelches_the_patron() {
    let (product, browser) = start();
    let (first, patron) = (browser.tab(), browser.me().name);
    let second = browser.new_tab();
    browser.play(&product.url);
    browser.click("[data-control=social]");
    browser.click("#social [data-tab=allegiance]");
    browser.wait(&format!("thing({patron:?})"));
    browser.run(&format!("P.select(thing({patron:?}).guid)"));
    wait_to_read(&browser, "#swear", &patron);
    browser.click("#swear");

    browser.switch_to(&first);
    browser.click("#question-yes");
    wait_to_read(&browser, "#chat-log", "is now your vassal");

    browser.switch_to(&second);
    wait_to_read(&browser, "#allegiance", "patron and monarch");
    browser.screenshot("allegiance");
    browser.click("#allegiance button");
    wait_to_read(&browser, "#question", "Break your tie");
    browser.click("#question-yes");
    wait_to_read(&browser, "#allegiance", "no patron");
    browser.click("#social [data-tab=squelch]");
    browser.click("#squelch");
    wait_to_read(&browser, "#squelched", &patron);
    browser.screenshot("squelch");
    browser.click("#squelched button");
    wait_to_read(&browser, "#squelched", "You hear nothing");
}
