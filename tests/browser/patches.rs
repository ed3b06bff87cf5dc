//! A server's patches: taking them, keeping them, and what can go wrong with that.
//!
//! The patch lowers all the land by a metre, and the cell record that follows lowers the start by
//! two more. So the height at which the player stands tells which are in effect.

mod peer;

use std::fs;

use portalspace_tests::{Browser, Graphics, Product};
use tempfile::TempDir;

use self::peer::{Conduct, Peer};

const UNPATCHED: f32 = 94.0;
const PATCHED: f32 = 91.0;
const OLD: [u32; 2] = [2072, 982];
const NEW: [u32; 2] = [2073, 983];
/// The handles of the stored layers, of every server.
const LAYERS: &str = "navigator.storage.getDirectory()
    .then((root) => root.getDirectoryHandle('portalspace-patches'))
    .then((top) => Array.fromAsync(top.values(), (server) => Array.fromAsync(server.values())))
    .then((files) => files.flat())";

fn pack() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    portalspace_fixtures::write_pack(folder.path());
    folder
}

fn log_in(browser: &Browser, server: &str) {
    browser.wait_for("#login");
    browser.run(&format!(
        "$('#server').value = {server:?}; $('#server').dispatchEvent(new Event('change'))"
    ));
    browser.log_in("ann", "secret");
}

/// From the character list.
fn enter_at(browser: &Browser, height: f32) {
    // The list comes before the server's word on the data, and gives way to a patch's progress.
    browser.wait("P.state().phase === 'world' || $('#character-list .character')?.click()");
    browser.wait_for_world();
    // Every player is put at the unpatched height, and falls from there.
    browser.wait(&format!("Math.abs(P.state().player.position[2] - {height}) < 0.02"));
    let frames = browser.get::<u32>("P.stats().frames");
    browser.wait(&format!("P.stats().frames > {frames} + 30"));
    let found = browser.get::<f32>("P.state().player.position[2]");
    assert!((found - height).abs() < 0.02, "{found}");
}

fn layers(browser: &Browser) -> usize {
    browser.get(&format!("{LAYERS}.then((files) => files.length)"))
}

#[test]
fn a_patch_over_served_files_is_kept_for_its_own_server_until_it_is_removed() {
    let (data, home, away) = (pack(), Peer::start(Conduct::Stall), Peer::start(Conduct::Plain));
    let [first, second] = [home.named("Home <b>"), away.named("Away")];
    let folder = data.path().to_str().unwrap();
    let relay = Product::start(&["--server", &first, "--server", &second, "--data", folder]);
    let browser = Browser::open(Graphics::Unpainted);
    browser.visit(&relay.url);
    log_in(&browser, "Home <b>");
    browser.wait_to_read("#loading-step", "Downloading the server's patch");
    browser.wait("$('#progress i').style.scale.startsWith('0.5')");
    browser.screenshot("patch-progress");
    browser.click("#loading-cancel");
    browser.wait_for("#login");
    assert_eq!(layers(&browser), 0);

    home.behave(Conduct::Corrupt);
    log_in(&browser, "Home <b>");
    browser.wait_to_read("#failure-cause", "0x21000001 of the language file cannot be used");
    assert_eq!(layers(&browser), 0);
    home.behave(Conduct::Patch);
    browser.click("#retry");
    enter_at(&browser, PATCHED);
    assert_eq!(home.take_record(), (vec![OLD; 3], 1));

    // The same page, and the same files.
    browser.leave();
    log_in(&browser, "Away");
    enter_at(&browser, UNPATCHED);
    assert_eq!(away.take_record(), (vec![OLD], 0));

    browser.visit(&relay.url);
    log_in(&browser, "Home <b>");
    enter_at(&browser, PATCHED);
    assert_eq!(home.take_record(), (vec![NEW], 0));
    let playing = browser.tab();
    browser.new_tab();
    browser.visit(&relay.url);
    browser.click("#data summary");
    browser.wait_to_read(".data-patches", "Patches from Home <b>");
    assert!(browser.text(".data-patches").contains(" kB. Used on that server only"));
    browser.screenshot("patch-kept");
    browser.click(".data-patches button");
    browser.agree("Remove the patches from Home <b>");
    browser.wait_to_read("#data-note", "another tab is using it");
    browser.close_tab();

    browser.switch_to(&playing);
    browser.leave();
    browser.click("#data summary");
    browser.click(".data-patches button");
    browser.agree("Remove the patches");
    browser.wait("!shown('.data-patches')");
    assert_eq!(layers(&browser), 0);
    home.behave(Conduct::Plain);
    log_in(&browser, "Home <b>");
    enter_at(&browser, UNPATCHED);
    assert_eq!(home.take_record(), (vec![OLD], 0));
}

#[test]
fn a_patch_over_the_players_own_files_changes_none_and_outlives_a_full_disk_and_damage() {
    let (data, home) = (pack(), Peer::start(Conduct::Patch));
    let relay = Product::start(&["--server", &home.named("Home")]);
    let browser = Browser::open(Graphics::Unpainted);
    browser.visit(&relay.url);
    browser.wait_for("#data-drop");
    browser.fill("#data-folder", data.path().to_str().unwrap());
    browser.wait_for("#data-space");
    let stored_set = || {
        browser.get::<Vec<(String, u64, u64)>>(
            "navigator.storage.getDirectory()
            .then((root) => root.getDirectoryHandle('portalspace-sets'))
            .then(async (top) => (await Array.fromAsync(top.values()))[0])
            .then((set) => Array.fromAsync(set.values(), (it) => it.getFile()))
            .then((files) => files.map((it) => [it.name, it.size, it.lastModified]).sort())",
        )
    };
    let before = stored_set();
    let set_quota = |bytes: u64| {
        let quota = serde_json::json!({ "origin": relay.url, "quotaSize": bytes });
        browser.devtools("Storage.overrideQuotaForOrigin", quota);
    };

    set_quota(1);
    log_in(&browser, "Home");
    enter_at(&browser, PATCHED);
    browser
        .wait_to_read("div.notice", "patches are not kept for next time: the browser has no room");
    set_quota(1 << 30);
    for versions in [OLD, NEW] {
        home.take_record();
        browser.visit(&relay.url);
        log_in(&browser, "Home");
        enter_at(&browser, PATCHED);
        assert_eq!(home.take_record().0, [versions]);
    }

    // The larger layer is the patch, and the smaller has the cell record.
    browser.visit(&relay.url);
    browser.get::<bool>(&format!(
        "{LAYERS}.then(async (handles) => {{
            const sizes = await Array.fromAsync(handles, async (it) => (await it.getFile()).size);
            const patch = handles[sizes.indexOf(Math.max(...sizes))];
            const stream = await patch.createWritable({{ keepExistingData: true }});
            await stream.write({{ type: 'write', position: 200, data: 'spoiled' }});
            await stream.close();
            return true;
        }})"
    ));
    log_in(&browser, "Home");
    browser
        .wait_to_read("div.notice", "A stored patch from Home is left out, because it is damaged");
    enter_at(&browser, PATCHED);
    assert_eq!((home.take_record().0, layers(&browser)), (vec![OLD], 2));

    assert_eq!(stored_set(), before);
    let untouched = pack();
    for name in portalspace_fixtures::PACK_FILES {
        let [now, first] = [&data, &untouched].map(|it| fs::read(it.path().join(name)).unwrap());
        assert!(now == first, "{name}");
    }
}
