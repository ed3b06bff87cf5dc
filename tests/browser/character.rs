//! The sheet, and magic.

use portalspace_tests::{Browser, Pixel};

use crate::{LEFT, in_practice_world};

fn take_the_wand(browser: &Browser) {
    browser.run(&format!("P.perform('wield', {})", browser.item("Ember Wand")));
    browser.wait("P.worn('weapon')?.name === 'Ember Wand'");
}

#[test]
fn a_spell_is_dragged_to_the_bar_cast_and_dragged_off() {
    let (_product, browser) = in_practice_world();
    take_the_wand(&browser);
    browser.click("[data-control=spellbook]");
    browser.click("[data-spell-name=Vigour]");
    browser.wait_to_read("#spell-description", "Endurance");
    browser.wait("document.querySelectorAll('#spell-needs .chip').length === 5");
    browser.drag_element("[data-spell-name=Vigour]", "#spells button");
    browser.wait_to_read("#spells button", "Vigour");
    assert_eq!(browser.sent("AddSpellFavorite"), 1);
    browser.tap('1');
    browser.wait_to_hear("received", "UseDone");
    browser.click("#spells [data-tip^=Might]");
    browser.wait("document.querySelectorAll('#enchantments .chip').length === 2");
    browser.wait_to_read("#enchantments small", "4:");
    browser.click("#spellbook [data-tab=enchantments]");
    browser.wait_to_read("#enchantment-list", "Vigour");
    browser.drag(browser.middle("#spells button"), Pixel { x: 400, y: 130 }, LEFT);
    browser.wait("P.spellBar().spells.length === 3");
}

#[test]
fn the_sheet_shows_an_enchantment_and_spends_experience() {
    let (_product, browser) = in_practice_world();
    take_the_wand(&browser);
    browser.run("P.cast(P.spells().find((it) => it.name === 'Vigour').id)");
    browser.tap('p');
    let endurance = "#sheet [data-stat=Endurance]";
    browser.wait_to_read(&format!("{endurance} .raised"), "90");
    browser.click(&format!("{endurance} button"));
    browser.wait_to_read(&format!("{endurance} .raised"), "91");
    assert_eq!(browser.text("#sheet-unspent"), "1,895");
}

#[test]
fn training_asks_first_and_a_double_click_is_no_answer() {
    let (_product, browser) = in_practice_world();
    browser.tap('p');
    browser.click("#sheet [data-tab=skills]");
    browser.wait_to_read("#sheet-skills", "changed by the augmentation Jack of All Trades");
    browser.click_element("#sheet [data-stat='Life Magic'] .train", LEFT, 2);
    browser.wait("P.question()?.ready && $('#question-yes').ariaDisabled === 'false'");
    assert_eq!(browser.sent("TrainSkill"), 0);
    browser.agree("Life Magic");
    browser.wait_to_read("#sheet-credits", "5");
    browser.wait_to_read("#sheet [data-stat='Life Magic'] button", "+1");
}
