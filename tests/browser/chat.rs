//! The chat box.

use portalspace_tests::Key;

use crate::{MARKUP, in_practice_world, on_reference_pack};

#[test]
fn typing_stays_in_the_chat_box_and_comes_back_as_text() {
    let (_product, browser) = on_reference_pack();
    browser.key_down('w');
    browser.tap(Key::Enter);
    browser.wait("heard.sent.filter((name) => name === 'MoveToState').length === 2");
    browser.key_up('w');
    let line = format!("was {MARKUP}");
    browser.submit("#chat-input", &line);
    browser.wait_to_read("#chat-log", &line);
    assert!(browser.get::<bool>("!$('#chat-log img')"));
    assert_eq!(
        browser.sent("MoveToState"),
        2,
        "taking the keyboard let go of the key, and nothing typed moved us"
    );

    browser.key_down('w');
    browser.run("dispatchEvent(new Event('blur'))");
    assert_eq!(browser.sent("MoveToState"), 4, "losing the focus lets go too");
}

#[test]
fn tabs_sort_the_lines_and_the_arrows_bring_back_what_was_typed() {
    let (_product, browser) = in_practice_world();
    browser.submit("#chat-input", &format!("/cg {MARKUP}"));
    browser.wait_to_read("#chat-log", &format!("[General] You say, \"{MARKUP}\""));
    browser.click("#chat [data-tab=tells]");
    browser.wait("!$('#chat-log').innerText.includes('[General]')");
    browser.submit("#chat-input", "Hail *wave*");
    browser.wait("$('#chat [data-tab=local].unread')");
    browser.click("#chat [data-tab=all]");
    browser.wait(r#"$('#chat-log').innerText.includes(' waves.\n\nYou say, "Hail')"#);
    browser.click("#chat-input");
    browser.tap(Key::Up);
    browser.tap(Key::Up);
    assert_eq!(browser.get::<String>("$('#chat-input').value"), format!("/cg {MARKUP}"));
}

#[test]
fn what_the_server_cannot_store_is_refused_and_stays_in_the_box() {
    let (_product, browser) = on_reference_pack();
    browser.submit("#chat-input", "well met, Жора");
    browser.wait_to_read("#toast", "cannot store “Ж”");
    assert_eq!(browser.get::<String>("$('#chat-input').value"), "well met, Жора");
    assert_eq!(browser.sent("Talk"), 0);
}

#[test]
fn a_sentence_can_be_typed_through_a_teleport() {
    let (_product, browser) = in_practice_world();
    browser.run("P.on('phase', ({ phase }) => (window.phases ??= []).push(phase))");
    browser.click("#recall");
    browser.tap(Key::Enter);
    let mut letters = 0;
    while !browser.get::<bool>("window.phases?.includes('world') ?? false") && letters < 250 {
        browser.type_text("w");
        letters += 1;
        browser.wait(&format!("window.phases || performance.now() > arrivedAt + {letters} * 300"));
        browser.wait_for_frames();
    }
    browser.type_text("is");
    assert_eq!(browser.get::<Vec<String>>("phases"), ["loading", "world"]);
    assert_eq!(browser.get::<String>("$('#chat-input').value"), "w".repeat(letters) + "is");
}
