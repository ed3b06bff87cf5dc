//! Designing a character, the sheet, and magic.

use portalspace_tests::{Browser, Graphics, Picture, Pixel, Product};

use crate::LEFT;

fn middle(browser: &Browser, css: &str) -> Pixel {
    browser.wait(&format!("shown({css:?})"));
    browser.get(&format!(
        "(it => ({{ x: Math.round(it.x + it.width / 2), y: Math.round(it.y + it.height / 2) }}))($({css:?}).getBoundingClientRect())"
    ))
}

fn wait_for_text(browser: &Browser, css: &str, text: &str) {
    browser.wait(&format!("$({css:?})?.textContent.includes({text:?})"));
}

fn settled_picture(browser: &Browser, name: &str) -> Picture {
    browser.wait_for_frames();
    browser.wait("P.stats().triangles > 0 && P.stats().pendingJobs === 0");
    browser.wait_for_frames();
    browser.screenshot(name)
}

#[test]
fn a_character_is_designed_with_a_preview_deleted_restored_and_played() {
    let (product, browser) = (Product::start(&[]), Browser::open(Graphics::WebGpu));
    browser.visit(&product.url);
    browser.log_in("Ann", "secret");
    browser.click("#design");
    browser.wait("shown('#designer')");
    settled_picture(&browser, "design");
    browser.click("[data-choice=heritage] [aria-label=Next]");
    browser.wait("$('[data-choice=town] select').selectedOptions[0].text === 'Barrow Knoll'");
    browser.click("#design-face");
    browser.click("#designer [data-tab=clothes]");
    let bare = settled_picture(&browser, "design-bare");
    browser.click("[data-choice=headgear] [aria-label=Next]");
    let capped = settled_picture(&browser, "design-face");
    assert!(capped.changed(&bare, capped.at(0.5, 0.25), 30) > 0.2, "the cap is drawn");

    browser.click("#design-figure");
    browser.click("#designer [data-tab=attributes]");
    browser.click("[data-choice=profession] [aria-label=Previous]");
    wait_for_text(&browser, "#design-attribute-credits", "270");
    browser.click("#design-attributes [data-stat=Focus] input");
    browser.wait("P.design().attributes[4].value > 40");
    let focus: u32 = browser.get("P.design().attributes[4].value");
    settled_picture(&browser, "design-attributes");
    browser.click("#designer [data-tab=skills]");
    browser.click("#design-skills [data-stat='War Magic'] .specialised");
    browser.click("#design-skills [data-stat='Void Magic'] .specialised");
    wait_for_text(&browser, "#design-error", "takes 28 skill credits, and there are 24");
    browser.fill("#design-name", "mira");
    browser.screenshot("design-skills");
    browser.click("#design-finish");

    browser.click("#character-list [data-delete]");
    wait_for_text(&browser, "#delete-words", "Delete Mira?");
    browser.screenshot("delete");
    browser.click("#delete-yes");
    browser.click("#character-list .restore");
    browser.wait("shown('#character-list [data-delete]')");
    browser.click("#character-list button");
    browser.wait_for_world();
    let me = browser.me();
    assert!(me.name == "Mira" && (me.position[0] - 124.0).abs() < 1.0, "{me:?}");
    browser.wait("P.sheet()");
    let line = |name: &str| format!("P.sheet().lines.find((it) => it.name === {name:?})");
    assert_eq!(browser.get::<u32>(&format!("{}.base", line("Focus"))), focus);
    assert_eq!(browser.get::<String>(&format!("{}.expertise", line("War Magic"))), "specialised");
}

#[test]
fn a_spell_is_dragged_to_the_bar_and_cast_and_the_sheet_shows_it_and_spends_experience() {
    let (product, browser) = (Product::start(&[]), Browser::open(Graphics::WebGpu));
    browser.play(&product.url);
    browser.click("#hints-close");
    browser.run("P.perform('wield', P.inventory().find((it) => it.name === 'Ember Wand').guid)");
    browser.wait("P.inventory().some((it) => it.name === 'Ember Wand' && it.place === 'equipped')");
    browser.click("[data-control=spellbook]");
    let vigour = "[data-spell-name=Vigour]";
    browser.click(&format!("#spell-list {vigour}"));
    wait_for_text(&browser, "#spell-description", "Endurance");
    browser.wait("document.querySelectorAll('#spell-needs div').length === 5");
    let (from, to) =
        (middle(&browser, &format!("#spell-list {vigour}")), middle(&browser, "#spells button"));
    browser.drag(from, to, LEFT);
    browser.wait("$('#spells button').dataset.spellName === 'Vigour'");
    assert_eq!(browser.sent("AddSpellFavorite"), 1);
    browser.tap('1');
    browser.wait_to_hear("received", "UseDone");
    browser.click("#spells [data-spell-name=Might]");
    browser.wait("document.querySelectorAll('#enchantments div').length === 2");
    wait_for_text(&browser, "#enchantments small", "4:");

    browser.tap('p');
    let endurance = "#sheet [data-stat=Endurance]";
    wait_for_text(&browser, &format!("{endurance} .raised"), "90");
    browser.click(&format!("{endurance} button"));
    wait_for_text(&browser, &format!("{endurance} .raised"), "91");
    assert_eq!(browser.text("#sheet-unspent"), "1,895");
    browser.screenshot("sheet-and-spells");
    browser.click("#sheet [data-tab=skills]");
    browser.click("#spellbook [data-tab=enchantments]");
    let train = "#sheet [data-stat='Life Magic'] .train";
    browser.click(train);
    wait_for_text(&browser, train, "Confirm");
    assert_eq!(browser.sent("TrainSkill"), 0);
    browser.click(train);
    wait_for_text(&browser, "#sheet-credits", "5");
    browser.wait("shown('#sheet [data-stat=\"Life Magic\"] button')");
    browser.screenshot("skills-and-enchantments");

    browser.drag(middle(&browser, "#spells button"), Pixel { x: 200, y: 300 }, LEFT);
    browser.wait("P.spellBar().spells.length === 3");
}
