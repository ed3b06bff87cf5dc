//! The first minutes in Firefox and in WebKitGTK.

use std::fs;

use portalspace_tests::{
    Browser, Product,
    host::{Host, enter},
};

use crate::{LEFT, is_open};

const DOOR: &str = "Inn Door";

#[test]
fn firefox_enters_opens_the_door_and_plays_on_the_players_own_files() {
    let browser = Browser::open_firefox();
    open_the_door(&browser, "firefox");
    play_on_own_files(&browser, "firefox", ["#data-space", "kept in this browser"]);
}

#[test]
#[ignore = "needs the package webkit2gtk-driver"]
fn webkit_enters_opens_the_door_and_plays_on_the_players_own_files() {
    let browser = Browser::open_webkit();
    open_the_door(&browser, "webkit");
    let unkept = "For this visit only: this browser cannot store files";
    play_on_own_files(&browser, "webkit", ["#data-sets", unkept]);
}

fn open_the_door(browser: &Browser, engine: &str) {
    let product = Product::in_practice_world();
    browser.visit(&product.url);
    browser.click("#choose-server");
    browser.wait_for("#chooser-fetch");
    browser.screenshot(&format!("{engine}-chooser"));
    browser.click("[data-server=Practice] .choose");
    browser.click("#play");
    browser.wait_for_world();
    browser.wait("P.stats().pendingJobs === 0");
    browser.click_at(browser.aim(DOOR), LEFT, 2);
    browser.wait(&is_open(DOOR));
    browser.tap('i');
    browser.wait(
        "(all => all.length > 15 && [...all].every((it) => it.style.backgroundImage))(
            document.querySelectorAll('#pack-items [data-item] .icon'))",
    );
    browser.wait_for_frames();
    let picture = browser.screenshot(&format!("{engine}-door"));
    assert!(picture.distinct_colours(picture.at(0.45, 0.3), 25) > 20, "the world is drawn");
    browser.leave();
}

/// `keeping` is what the page is to say of storing them, in `place`, once it has tried.
fn play_on_own_files(browser: &Browser, engine: &str, [place, keeping]: [&str; 2]) {
    let [own, served] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for folder in [&own, &served] {
        portalspace_fixtures::write_pack(folder.path());
    }
    let host = Host::start(served.path());
    let relay = host.relay(&[]);
    browser.visit(&relay.url);
    let paths = fs::read_dir(own.path()).unwrap().map(|file| file.unwrap().path());
    let paths: Vec<_> = paths.map(|path| path.display().to_string()).collect();
    browser.fill("#data-files", &paths.join("\n"));
    browser.wait_to_read(place, keeping);
    browser.screenshot(&format!("{engine}-files"));
    if browser.get("Boolean(navigator.storage?.getDirectory)") {
        // Only the browser's own copy is left to play on.
        drop(own);
        browser.visit(&relay.url);
    }
    enter(browser, "ann");
    browser.screenshot(&format!("{engine}-own-files"));
    browser.leave();
}
