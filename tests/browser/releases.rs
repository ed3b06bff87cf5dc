//! Installing the page, and what becomes of it at a new release.

use std::{fs, path::Path};

use portalspace_tests::{Browser, Graphics, Product, written_page};
use serde_json::{Value, json};

use crate::hosting::StaticHost;

/// Makes the page in `folder` a release whose `boot.js` sets `window.release` to `id`.
fn release(folder: &Path, id: &str) {
    let read = |name| fs::read_to_string(folder.join(name)).unwrap();
    let last: Value = serde_json::from_str(&read("release.json")).unwrap();
    for name in ["release.json", "index.html"] {
        fs::write(folder.join(name), read(name).replace(last["id"].as_str().unwrap(), id)).unwrap();
    }
    fs::write(folder.join("boot.js"), format!("{}\nwindow.release = {id:?};", read("boot.js")))
        .unwrap();
}

#[test]
fn the_browser_finds_the_page_installable() {
    let (product, browser) = (Product::on_reference_pack(), Browser::open(Graphics::Unpainted));
    browser.visit(&product.url);
    let manifest = browser.devtools("Page.getAppManifest", json!({}));
    assert_eq!(
        (&manifest["errors"], &manifest["manifest"]["display"]),
        (&json!([]), &json!("kFullscreen"))
    );
    let faults = browser.devtools("Page.getInstallabilityErrors", json!({}));
    assert_eq!(faults["installabilityErrors"], json!([]));
    let wrong_sizes = "fetch($('[rel=manifest]').href).then((it) => it.json()).then(({ icons }) =>
        Promise.all(icons.map(async ({ src, sizes }) => {
            const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
            return sizes === `${width}x${height}` ? [] : [src];
        }))).then((all) => all.flat())";
    assert_eq!(browser.get::<Vec<String>>(wrong_sizes), [""; 0]);
}

#[test]
fn a_player_in_the_world_is_told_of_a_release_and_has_it_after_logging_off() {
    let [folder, data] = [written_page(), tempfile::tempdir().unwrap()];
    portalspace_fixtures::write_pack(data.path());
    let host = portalspace_tests::host::Host::start(data.path());
    let [www, data] = [&folder, &data].map(|it| it.path().to_str().unwrap());
    let flags = ["--www", www, "--data", data, "--server", &host.named("Home")];
    let (relay, browser) =
        (Product::run("portalspace-relay", &flags), Browser::open(Graphics::Unpainted));
    browser.visit(&relay.url);
    portalspace_tests::host::enter(&browser, "ann");
    assert!(!browser.get::<bool>("shown('#new-release')"));

    let address = relay.url.replace("http://", "");
    drop(relay);
    release(folder.path(), "second");
    let _relay = Product::run("portalspace-relay", &[&flags[..], &["--listen", &address]].concat());
    browser.wait_to_hear("chat", "connected again");
    browser.wait_for("#new-release");
    browser.wait_for_world();
    browser.screenshot("new-release");
    browser.leave();
    browser.wait("window.release === 'second' && shown('#login') && !shown('#new-release')");
}

#[test]
fn a_static_host_whose_files_are_cached_for_a_day_still_gives_each_release() {
    let host = StaticHost::start();
    let relay = Product::on_reference_pack_and(&["--allow-origin", &host.origin]);
    let (url, browser) = (host.page_for(&relay), Browser::open(Graphics::Unpainted));
    browser.visit(&url);
    browser.wait_for("#play");
    // The second visit has its page from the cache. The third has a fresh one, beside old scripts.
    for (id, fresh_page) in [("second", false), ("third", true)] {
        release(host.folder.path(), id);
        host.page_for(&relay);
        if fresh_page {
            browser.get::<bool>(
                "fetch(location.href, { cache: 'reload' }).then((it) => it.text()).then(Boolean)",
            );
        }
        browser.visit("about:blank");
        browser.visit(&url);
        browser.wait(&format!("window.release === {id:?} && shown('#play')"));
    }
}
