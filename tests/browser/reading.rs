//! Books, inscriptions, signs and pop-ups.

use crate::{MARKUP, in_practice_world};

#[test]
fn a_page_is_added_to_a_book_and_written_on() {
    let (_product, browser) = in_practice_world();
    browser.run(&format!("P.use({})", browser.item("Guide")));
    browser.wait_to_read("#book-page", "Of Speech");
    browser.click("#book-add");
    browser.click("#book-writing");
    browser.type_text(MARKUP);
    browser.click("#book-back");
    browser.wait_to_read("#book-page", "Of Baking");
    browser.click("#book-next");
    browser.wait(&format!("P.book().text === {MARKUP:?} && !$('#hud img')"));

    browser.click("#book-writing");
    browser.type_text("Ж");
    browser.wait_to_read("#book .error", "cannot store “Ж”");
}

#[test]
fn a_sword_is_examined_and_inscribed() {
    let (_product, browser) = in_practice_world();
    browser.run(&format!("P.select({})", browser.item("Village Sword")));
    browser.click("#target [data-verb=examine]");
    browser.wait_to_read("#examine-body", "7 to 12, slashing");
    browser.click("#examine-inscription");
    browser.type_text(MARKUP);
    browser.click("#examine-body .head");
    browser.wait(&format!("P.examination().inscription === {MARKUP:?} && !$('#hud img')"));
}

#[test]
fn a_sign_is_read() {
    let (_product, browser) = in_practice_world();
    browser.run("P.use(thing('Notice Board').guid)");
    browser.wait_to_read("#book-page", "AMBERDALE");
}

#[test]
fn a_pop_up_waits_until_it_is_closed() {
    let (_product, browser) = in_practice_world();
    browser.run("P.use(thing('Pell the Crier').guid)");
    browser.wait_for("#popup");
    assert_eq!(browser.text("#popup-text"), browser.get::<String>("P.popup()"));
    browser.click("#popup-close");
    browser.wait("!shown('#popup') && document.activeElement.id === 'view'");
}
