//! The social window, with two players.

use portalspace_tests::Key;

use crate::in_practice_world;

/// Short enough to name a fellowship.
const MARKUP: &str = "<img src=x> é";

#[test]
fn two_players_make_a_fellowship_and_become_friends() {
    let (product, browser) = in_practice_world();
    let (first, name) = (browser.tab(), browser.me().name);
    browser.click("[data-control=social]");
    browser.click("[data-preference=ignoreFellowship]");

    browser.new_tab();
    browser.play(&product.url);
    browser.click("[data-control=social]");
    browser.wait("shown('#found-name')");
    browser.submit("#found-name", MARKUP);
    browser.wait(&format!("thing({name:?})"));
    browser.run(&format!("P.select(thing({name:?}).guid)"));
    browser.wait_to_read("#recruit", &name);
    browser.click("#recruit");
    browser.click("#social [data-tab=friends]");
    browser.click("#friend");
    browser.wait_to_read("#friends", "online");
    browser.click("#friends [data-tell]");
    browser.wait_for_focus("#chat-input");
    browser.type_text("psst");
    browser.tap(Key::Enter);

    browser.switch_to(&first);
    browser.wait_to_read("#question", "invites you");
    browser.click("#question-yes");
    browser.wait_to_read("#fellowship-name", MARKUP);
    browser.wait_to_read("#chat-log", "tells you, \"psst\"");
    browser.run("P.perform('examine', P.circle().fellowship.leader)");
    browser.wait_to_read("#examine-body", MARKUP);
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
    let (product, browser) = in_practice_world();
    let (first, patron) = (browser.tab(), browser.me().name);
    let second = browser.new_tab();
    browser.play(&product.url);
    browser.click("[data-control=social]");
    browser.click("#social [data-tab=allegiance]");
    browser.wait(&format!("thing({patron:?})"));
    browser.run(&format!("P.select(thing({patron:?}).guid)"));
    browser.wait_to_read("#swear", &patron);
    browser.click("#swear");

    browser.switch_to(&first);
    browser.click("#question-yes");
    browser.wait_to_read("#chat-log", "is now your vassal");

    browser.switch_to(&second);
    browser.wait_to_read("#allegiance", "patron and monarch");
    browser.screenshot("allegiance");
    browser.click("#allegiance button:not(.link)");
    browser.wait_to_read("#question", "Break your tie");
    browser.click("#question-yes");
    browser.wait_to_read("#allegiance", "no patron");
    browser.click("#social [data-tab=squelch]");
    browser.click("#squelch");
    browser.wait_to_read("#squelched", &patron);
    browser.screenshot("squelch");
    browser.click("#squelched button:not(.link)");
    browser.wait_to_read("#squelched", "You hear nothing");
}
