//! The ready veteran's packs, spells, shop, chat and map, by real clicks and keys.

use fantoccini::key::Key;
use portalspace_tests::{Browser, Graphics, Product};

use crate::{LEFT, cell};

fn veteran() -> (Product, Browser) {
    veteran_in(Product::in_practice_world())
}

pub(crate) fn veteran_in(product: Product) -> (Product, Browser) {
    let browser = Browser::open(Graphics::Unpainted);
    browser.resize(1400, 800);
    browser.visit(&product.url);
    browser.click("#play-veteran");
    browser.wait_for_world();
    browser.click("#hints-close");
    (product, browser)
}

fn click_with(browser: &Browser, held: Key, css: &str) {
    browser.key_down(held);
    browser.click(css);
    browser.key_up(held);
}

fn place(grid: &str, place: usize) -> String {
    format!("#{grid} [data-place='{place}']")
}

#[test]
fn a_whole_pack_shows_and_what_a_search_finds_is_marked_and_salvaged() {
    let (_product, browser) = veteran();
    browser.tap('i');
    browser.wait_for(&place("pack-items", 101));
    assert!(browser.is_uncovered(&place("pack-items", 101)));
    browser.fill("#pack-search", "helmet armor>100");
    browser.wait("/^[1-9]\\d+ found$/.test($('#pack-count').textContent)");
    browser.click("#pack-list");
    browser.click("#inventory [data-order=strength]");
    // The rows change over a few frames.
    let level = |at| {
        format!("Number($('#pack-items [data-place=\"{at}\"] em:nth-of-type(2)')?.textContent)")
    };
    let falling: Vec<_> = (0..5).map(|at| format!("{} >= {}", level(at), level(at + 1))).collect();
    let (first, last) = (level(0), level(5));
    browser.wait(&format!("{} && {first} > {last} && {last} > 100", falling.join(" && ")));

    browser.click(&place("pack-items", 1));
    click_with(&browser, Key::Shift, &place("pack-items", 5));
    click_with(&browser, Key::Control, &place("pack-items", 3));
    browser.wait("P.marked().length === 4");
    browser.click("#marked-salvage");
    browser.agree("Salvage 4 items?");
    browser.wait_to_hear("chat", "You salvaged 4 items.");
}

#[test]
fn components_are_restocked_through_the_basket_and_marked_items_are_dragged_to_the_shop() {
    let (_product, browser) = veteran();
    browser.tap('n');
    browser.click("#spellbook [data-tab=components]");
    browser.click("#component-list input[aria-label*=Jade]");
    browser.chord(Key::Control, 'a');
    browser.type_text("55");
    browser.tap(Key::Enter);
    browser.wait("P.components().some(it => it.desired === 55)");
    browser.run("P.close('spellbook'); P.use(thing('Quartermaster Hale').guid)");
    browser.click("#fill-components");
    browser.wait_for(&cell("basket", "Jade Scarab × 15"));
    browser.fill("#goods-search", "draught");
    browser.wait("document.querySelectorAll('#goods .cell').length === 1");
    browser.click_element("#goods .cell", LEFT, 2);
    browser.wait_to_read("#buy-basket", "Buy all for 488");
    browser.click("#buy-basket");
    browser.wait(
        "P.inventory().some(it => it.name === 'Healing Draught') && P.shop().basket.length === 0",
    );

    browser.fill("#pack-search", "shield");
    browser.wait("/^\\d\\d found$/.test($('#pack-count').textContent)");
    browser.click("#mark-all");
    browser.wait_for("#pack-items .marked");
    browser.drag_element("#pack-items .marked", "#selling");
    browser.agree("Round Shield");
    browser.wait("!P.inventory().some(it => it.name.includes('Shield'))");
}

#[test]
fn the_last_of_thousands_of_spells_is_reached_and_a_bar_is_cast_until_a_step() {
    let (_product, browser) = veteran();
    browser.run("P.use(P.inventory().find(it => it.name === 'Ember Wand').guid)");
    browser.tap('n');
    browser.wait_to_read("#spell-count", "2888 spells");
    browser.run("$('#spell-list').scrollTop = 1e7");
    browser.wait("shown(`#spell-list [data-spell='${P.spells().at(-1).id}']`)");
    browser.click("#spell-filter [data-group=VIII]");
    browser.fill("#spell-search", "fen self run");
    browser.wait_to_read("#spell-name", "Fen Run Self VIII");
    assert_eq!(browser.sent("SpellbookFilter"), 1);

    browser.click("#spell-tabs button:nth-child(2)");
    browser.click("#cast-bar");
    browser.wait_to_read("#activity", "Casting 3 of 60");
    browser.tap('s');
    browser.wait_to_hear("chat", "of the bar's 60 spells and stopped");
    browser.wait("P.enchantments().length >= 2");
    browser.chord(Key::Shift, '9');
    browser.wait("P.enchantments().some(it => it.id === P.spellBar().spells[8].id)");
}

#[test]
fn the_chat_is_searched_has_a_tab_of_ones_own_and_opens_coordinates_on_the_map() {
    let (_product, browser) = veteran();
    browser.submit("#chat-input", "Meet me at 42.5N, 33.9E");
    browser.click("#chat-log .place");
    browser.wait_to_read("#map-place", "m NE of you");
    browser.run("P.close('map'); for (let line = 0; line < 3000; line++) P.say('/loc')");
    browser.wait("!$('#chat-log .place')");
    assert!(browser.get::<usize>("document.querySelectorAll('#chat-log p').length") < 100);
    assert!(browser.get::<bool>("/^\\d\\d:\\d\\d$/.test($('#chat-log p').dataset.time)"));
    browser.click("#chat-find");
    browser.wait_for_focus("#chat-search");
    browser.type_text("meet");
    browser.wait_for("#chat-log .place");
    browser.run(
        "URL.createObjectURL = (file) => { file.text().then(text => window.saved = text); return '#'; };
         HTMLAnchorElement.prototype.click = () => {}",
    );
    browser.click("#chat-save");
    browser.wait(
        "/^[-\\d]{10} [:\\d]{8} You say, \"Meet me at 42.5N, 33.9E\"\\n$/.test(window.saved)",
    );
    browser.click("#chat-find");

    browser.click("#chat-more");
    browser.click("#chat-tab-add");
    browser.fill(".own-tab [type=text]", "Talk");
    browser.click(".own-tab [value=speech]");
    browser.click("#chat-tabs [data-tab=talk]");
    browser.wait("document.querySelectorAll('#chat-log p').length === 1 && $('#chat-log .place')");
}

#[test]
fn underground_the_map_shows_the_dungeon_by_floor() {
    let (_product, browser) = veteran_in(Product::in_practice_world_with(|world| {
        world.replace(
            "start = { cell = 0xA9B4001B, at = [84, 63]",
            "start = { cell = 0x01D00100, at = [30, -78.5, 0.005]",
        )
    }));
    browser.tap('m');
    browser.wait_for("#map-sheet[aria-busy=false]");
    browser.wait_to_read("#map-place", "Floor 2 of 2");
    // The player's arrow is in the middle, and the floor is lighter than the rock.
    let red_at = |x: f32, y: f32| {
        browser.get::<u8>(&format!(
            "(it => it.getContext('2d').getImageData(it.width * {x}, it.height * {y}, 1, 1).data[0])($('#map-sheet'))"
        ))
    };
    assert!(red_at(0.5, 0.3) > 150 && red_at(0.9, 0.9) < 40);
    browser.click("#map-down");
    browser.wait_to_read("#map-place", "Floor 1 of 2");
    assert!(red_at(0.5, 0.3) < 60);
    browser.click("#map-land");
    browser.wait("!$('#map-place').textContent.includes('Floor')");
}

#[test]
fn the_title_names_the_character_and_a_waiting_tell_and_account_names_are_remembered() {
    let product = Product::on_reference_pack();
    let browser = Browser::open(Graphics::Unpainted);
    browser.visit(&product.url);
    browser.log_in("first", "a secret");
    browser.enter_as_new("Ann");
    browser.wait("document.title === 'Ann – Portalspace'");
    browser.wait("/^\\d+ ms$/.test($('#lag-meter').textContent)");
    browser.run(
        "document.hasFocus = () => false; window.titles = [];
         new MutationObserver(() => titles.push(document.title)).observe($('title'), { childList: true })",
    );
    let anns = browser.tab();

    browser.new_tab();
    browser.visit(&product.url);
    browser.wait_to_read("#known-accounts", "first");
    browser.log_in("second", "a secret");
    browser.enter_as_new("Bob");
    browser.submit("#chat-input", "/t Ann, hello");
    browser.wait_to_hear("chat", "hello");
    browser.leave();
    browser.wait("document.title === 'Portalspace'");
    browser.click("#known-accounts .known-account:last-child button");
    browser.wait_for_focus("#password");
    assert_eq!(browser.get::<String>("$('#account').value"), "first");
    assert!(!browser.get::<String>("JSON.stringify(localStorage)").contains("secret"));
    browser.click("#known-accounts [aria-label='Forget second']");
    browser.wait("!JSON.stringify(localStorage).includes('second')");

    browser.switch_to(&anns);
    browser.wait("titles.includes('● Ann: a tell from Bob')");
    browser.run("dispatchEvent(new Event('focus'))");
    browser.wait("document.title === 'Ann – Portalspace'");
}
