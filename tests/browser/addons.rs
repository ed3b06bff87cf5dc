//! Add-ons: installing and keeping them, the three that ship, and what none may do.

use std::fs;

use portalspace_tests::{Browser, Graphics, Key, Product};
use tempfile::TempDir;

use crate::{hosting::StaticHost, on_reference_pack, veteran::veteran_in};

const GATHER: &str = include_str!("../../docs/examples/gather.js");
const THIEF: &str = include_str!("addons/thief.js");

/// A monster by the start, with something for each verdict.
const QUARRY: &str = r#"
[[place]]
kind = "capling"
cell = 0xA9B4001B
at = [84, 65]
"#;
const PROFILE: &str = "UTL\r\n1\r\n3\r\n\
    Red caps\r\n\r\n0;1;1;14\r\n8\r\nCap\r\n1\r\n20\r\n255\r\n0\r\n0\r\n10\r\n0.1\r\n\
    Shields\r\n\r\n0;2;1\r\n11\r\nShield\r\n1\r\n\
    Money\r\n\r\n0;1;7\r\n3\r\n7\r\n";

/// Widgets by their ids, each inside the last, in the Add-ons window or in an add-on's own.
fn widget(window: &str, ids: &str) -> String {
    let root =
        if window.is_empty() { "#addons".into() } else { format!(".widgets[data-addon={window}]") };
    ids.split(' ').fold(root, |outer, id| format!("{outer} [data-id={id}]"))
}

fn open_add_ons(browser: &Browser) {
    browser.click("[data-control=addOns]");
    browser.wait_for("#addons .scroll");
}

/// Picks a file in a widget. The file lasts as long as the folder that this gives.
fn pick(browser: &Browser, widget: &str, name: &str, bytes: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    browser.fill(&format!("{widget} input"), folder.path().join(name).to_str().unwrap());
    folder
}

fn agree(browser: &Browser) {
    browser.click(&widget("", "agree"));
    browser.wait_for(&widget("", "install-file"));
}

fn install(browser: &Browser, source: &str) {
    let _folder = pick(browser, &widget("", "install-file"), "add-on.js", source);
    agree(browser);
}

fn type_line(browser: &Browser, line: &str) {
    browser.submit("#chat-input", line);
}

/// A reload keeps the guest.
fn reload(browser: &Browser, play: &str) {
    browser.run("window.stale = true; location.reload()");
    browser.wait("!window.stale");
    browser.click(play);
    browser.wait_for_world();
}

fn fetched_any(browser: &Browser) -> bool {
    browser.get("performance.getEntriesByType('resource').some((it) => it.name.includes('addons'))")
}

#[test]
fn the_manuals_example_is_installed_updated_exported_and_removed() {
    let (_product, browser) = on_reference_pack();
    assert!(!fetched_any(&browser), "who uses no add-on downloads nothing for them");
    browser.click("#hints-close");
    open_add_ons(&browser);
    let _folder = pick(&browser, &widget("", "install-file"), "notes.js", "alert(1)");
    browser.wait_to_read(&widget("", "trouble"), "notes.js cannot be installed. It is no add-on");

    // This is how Notepad saves "Unicode".
    let text = format!("\u{FEFF}{}", GATHER.replace('\n', "\r\n"));
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let _folder = pick(&browser, &widget("", "install-file"), "gather.js", bytes);
    browser.wait_to_read(&widget("", "granting"), "Read the game · Move items · /gather");
    agree(&browser);
    browser.click("#toolbar [data-addon=gather]");
    browser.click(".widgets[data-addon=gather] button");
    browser.wait_to_hear("chat", "[Gather] You gathered");
    browser.wait_to_read(".widgets[data-addon=gather]", "so far: 1");
    assert!(!browser.bounds("#addon-0").overlaps(browser.bounds("#addons")));
    browser.drag_by("#addon-0 .title", [30, 40]);
    browser.wait("P.options().places['addon:gather:main']");

    let update = GATHER.replace("1.0", "1.1").replace("read, items", "read, items, give");
    let _folder = pick(&browser, &widget("", "gather update"), "gather.js", update);
    browser.wait_to_read(&widget("", "give"), "Give things away (new)");
    agree(&browser);
    browser.click(&widget("", "gather log"));
    browser.wait_to_read(&widget("", "lines"), "Started version 1.1.");
    browser.click(&widget("", "cancel"));

    browser.click(&widget("", "gather remove"));
    browser.run(
        "HTMLAnchorElement.prototype.click = () => {};
        URL.createObjectURL = (file) => (file.text().then((text) => window.saved = text), '#');",
    );
    browser.wait_to_read(&widget("", "asking"), "Remove Gather?");
    browser.click(&widget("", "export"));
    browser.wait("window.saved");
    agree(&browser);
    browser.wait("!$('iframe') && !$('[data-addon]') && !localStorage['portalspace.addons']");
    install(&browser, GATHER);
    browser.wait("$('.widgets[data-addon=gather]')?.textContent.includes('so far: 0')");
    install(&browser, &browser.get::<String>("saved"));

    reload(&browser, "#play");
    browser.click("#toolbar [data-addon=gather]");
    browser.wait_to_read(".widgets[data-addon=gather]", "so far: 1");
    open_add_ons(&browser);
    browser.click(&widget("", "gather on"));
    browser.wait("!$('iframe') && !$('[data-addon]') && !localStorage['portalspace.addons']");
}

#[test]
fn the_three_that_ship_serve_the_veteran_and_outlast_a_reload() {
    let product = Product::in_practice_world_with(|usual| {
        let loot = r#"loot = [{ kind = "coins", count = 4 }"#;
        usual.replace(loot, &format!(r#"{loot}, "shield", "cap", "potion""#)) + QUARRY
    });
    let (product, browser) = veteran_in(product);
    browser.type_text("t2");
    open_add_ons(&browser);
    for id in ["rebuff", "loot-rules", "find-it"] {
        browser.click(&widget("", &format!("{id} install")));
        agree(&browser);
        browser.wait_for(&format!("#toolbar [data-addon={id}]"));
    }
    browser.click("#addons .close");
    loot_by_a_profile(&browser);
    rebuff_until_a_key(&browser);
    type_line(&browser, "/find round shield");
    browser.wait_to_read(&widget("find-it", "found"), "Round Shield");

    reload(&browser, "#play-veteran");
    wait_for_all_three(&browser);
    browser.click("#toolbar [data-addon=rebuff]");
    browser.wait(&format!("$({:?})?.checked === false", widget("rebuff", "groups") + " input"));
    browser.click("#toolbar [data-addon=loot-rules]");
    browser.click(&widget("loot-rules", "to-rules"));
    browser.wait_to_read(&widget("loot-rules", "rules"), "Red caps");
    browser.click(&widget("loot-rules", "to-packs"));
    browser.wait_to_read(&widget("loot-rules", "salvage"), "Tick 1 to salvage");
    find_across_accounts(&browser, &product);
}

/// Each button that comes moves the others.
fn wait_for_all_three(browser: &Browser) {
    browser.wait("document.querySelectorAll('#toolbar [data-addon]').length === 3");
    browser.wait_for_frames();
}

fn loot_by_a_profile(browser: &Browser) {
    let widget = |ids| widget("loot-rules", ids);
    browser.click("#toolbar [data-addon=loot-rules]");
    browser.click(&widget("to-rules"));
    let _folder = pick(browser, &widget("import"), "Mine.utl", PROFILE);
    browser
        .wait_to_read(&widget("news"), "Rules imported: 3. These cannot be judged: \"Red caps\".");
    browser.click(&widget("add-rule"));
    browser.fill(&widget("name"), "Dear things");
    browser.fill(&widget("value"), "100000");
    browser.click(&widget("done"));
    browser.wait_to_read(&widget("rules"), "Dear things");

    let corpse = "P.objects().find((it) => it.kind === 'corpse')";
    browser.wait(corpse);
    browser.run(&format!("P.use({corpse}.guid)"));
    browser.wait_to_read(&widget("summary"), "2 of 4 to take");
    let marks = "[...document.querySelectorAll('#container [data-mark]')].map((it) => it.dataset.mark).sort()";
    browser.wait(&format!("String({marks}) === 'Check,Keep,Salv'"));
    browser.click_element("#container [data-mark=Check]", 0, 0);
    browser.wait_to_read("#tip", "Loot rules: Red caps (cannot judge a colour)");
    browser.click(&widget("take"));
    browser.wait_to_read(&widget("news"), "You took 2 of 2.");
    browser.wait("$('.addon-mark')?.textContent === 'Looted'");
    assert_eq!(
        browser.get::<usize>("P.inventory().filter((it) => it.place === 'container').length"),
        2
    );
    browser.click(&widget("to-packs"));
    browser.click(&widget("salvage"));
    browser.wait("P.marked().length === 1 && shown('#marked-salvage')");
    browser.screenshot("loot-rules");
    browser.run("P.close('inventory'); P.close('container')");
}

fn rebuff_until_a_key(browser: &Browser) {
    browser.click("#toolbar [data-addon=rebuff]");
    browser.wait_to_read(&widget("rebuff", "buffs"), "Strength");
    browser.click(&(widget("rebuff", "groups") + " input"));
    browser.wait(&format!("!$({:?}).textContent.includes('Strength')", widget("rebuff", "buffs")));
    browser.click(&widget("rebuff", "start"));
    browser.wait("P.enchantments().length >= 2");
    browser.tap(Key::Escape);
    browser.wait_to_hear("chat", "[Rebuff] Stopped after");
    // The veteran knows level VIII too, but has not yet the skill for it.
    browser.wait_to_hear("chat", "You cast Hill Creature Enchantment Self VII on yourself.");
    assert_eq!(browser.get::<String>("P.worn('weapon').name"), "Village Sword");
}

/// The veteran plays on in the first tab, and a guest comes in a second.
fn find_across_accounts(browser: &Browser, product: &Product) {
    let (veteran, first): (String, _) = (browser.get("me().name"), browser.tab());
    let found = widget("find-it", "found");
    browser.click("#toolbar [data-addon=find-it]");
    browser.wait_to_read(&found, &veteran);
    browser.wait_for_frames();
    browser.click(&widget("find-it", "join"));
    browser.new_tab();
    browser.play(&product.url);
    wait_for_all_three(browser);
    let guest: String = browser.get("me().name");
    browser.click("#toolbar [data-addon=find-it]");
    browser.wait_to_read(&found, &guest);
    assert!(!browser.text(&found).contains(&veteran));
    browser.click(&widget("find-it", "join"));
    browser.fill(&widget("find-it", "query"), "mallet");
    browser.wait_to_read(&found, &format!("Salvager's Mallet{veteran}"));
    browser.switch_to(&first);
    browser.wait_to_read(&found, &guest);
}

/// A static host sends none of the relay's headers, so the page has only itself to rely on.
#[test]
fn each_forbidden_thing_is_refused_and_an_add_on_that_misbehaves_is_stopped() {
    let (host, browser) = (StaticHost::start(), Browser::open(Graphics::Unpainted));
    let relay = |flags: &[&str]| {
        Product::on_reference_pack_and(&[&["--allow-origin", &host.origin], flags].concat())
    };
    let lenient = relay(&["--forbid-addon-permission", "fight"]);
    browser.play(&host.page_for(&lenient));
    browser.run(
        "window.overheard = []; window.channel = new BroadcastChannel('portalspace.addons.1');
        channel.onmessage = ({ data }) => overheard.push(data);",
    );
    open_add_ons(&browser);
    install(&browser, GATHER);
    browser.wait_for("#toolbar [data-addon=gather]");
    type_line(&browser, "/gather");
    browser.wait_to_hear("chat", "[Gather] You gathered");
    install(&browser, THIEF);
    browser.wait_to_hear("chat", "[Thief] Ready.");

    type_line(&browser, "/die");
    browser.wait_for("#question");
    browser.forget_events();
    browser.run(&format!("P.say('/steal {}')", host.origin));
    let outcomes = widget("thief", "outcomes");
    browser.wait_for(&outcomes);
    let outcomes: Vec<String> =
        browser.get(&format!("[...$({outcomes:?}).children].map((it) => it.textContent)"));
    let done: Vec<_> = outcomes.iter().filter(|it| !it.contains(" refused: ")).collect();
    assert_eq!(done, ["speak done", "ownData done"], "{outcomes:#?}");
    for wanted in [
        "answer refused: Only the player may do that",
        "cast refused: That needs the permission \"Cast\"",
        "forbiddenByOperator refused: This server's operator forbids",
        "tooMuch refused: An add-on can store",
    ] {
        assert!(outcomes.iter().any(|it| it.starts_with(wanted)), "{wanted} in {outcomes:#?}");
    }
    let mut sent = browser.heard("sent");
    sent.retain(|it| !["AutonomousPosition", "PingRequest"].contains(&&**it));
    assert_eq!(sent, ["Talk"]);
    browser.click("#question-no");

    for (name, body, fault) in [
        ("Spinner", "for (;;);", "it did not respond for 5 seconds"),
        (
            "Thrower",
            "null.x;",
            "it threw TypeError: Cannot read properties of null (reading 'x') (line 7)",
        ),
        (
            "Babbler",
            "for (;;) await game.say('Hi');",
            "it flooded the game with more than 10 lines of speech",
        ),
        (
            "Poster",
            "setInterval(() => { for (let i = 0; i < 1e4; i++) postMessage('{\"pong\":0}'); });",
            "it flooded the page",
        ),
    ] {
        let header = format!(
            "// ==AddOn==\n// @name {name}\n// @version 1\n// @interface 1\n// @permissions speak\n// ==/AddOn=="
        );
        install(&browser, &format!("{header}\nexport default async function (game) {{ {body} }}"));
        browser.wait_to_hear("chat", &format!("The add-on {name} was stopped because {fault}"));
    }
    assert_eq!(browser.get::<usize>("document.querySelectorAll('iframe').length"), 2);
    type_line(&browser, "still here");
    browser.wait_to_hear("chat", "You say, \"still here\"");
    assert!(!browser.get::<bool>("overheard.includes('stolen')"));

    let strict = relay(&["--forbid-addons"]);
    browser.play(&host.page_for(&strict));
    open_add_ons(&browser);
    browser.wait_for(&widget("", "forbidden"));
    browser.wait_for(&widget("", "thief"));
    assert!(browser.get::<bool>("!$('iframe')"));
    let requests: Vec<_> = host.requests.try_iter().collect();
    assert!(requests.iter().any(|it| it == "addons/sandbox/frame.js"), "{requests:?}");
    assert!(!requests.iter().any(|it| it.contains("stolen")), "{requests:?}");
}
