//! Choosing a server in the page, and the files that the launcher finds for it.

use std::{fs, path::Path};

use portalspace_fixtures::web::WebServer;
use portalspace_tests::{
    Browser, Graphics, Key, Product,
    host::{Host, enter},
};

use crate::controls::fingers::Phone;

/// The markup in it must stay text.
fn community_list(port: u16) -> String {
    let item = |name: &str, rest: &str| {
        format!(
            "<ServerItem><name>{name}</name><server_host>127.0.0.1</server_host>\
             <server_port>{port}</server_port>{rest}</ServerItem>"
        )
    };
    let items = [
        item(
            "Alder Vale",
            "<description>As it was at the end, with &lt;b&gt;three&lt;/b&gt; accounts each.</description>\
             <emu>ACE</emu><type>PvE</type><status>Stable</status>\
             <website_url>alder.example</website_url><discord_url>javascript:alert(1)</discord_url>",
        ),
        item("Redmarsh", "<description>No safe towns.</description><emu>GDL</emu><type>PvP</type>"),
        item("Winterhold", "<emu>ACE</emu><type>PvE</type><status>Development</status>"),
    ];
    format!("<ArrayOfServerItem>{}</ArrayOfServerItem>", items.concat())
}

fn card(name: &str, part: &str) -> String {
    format!("[data-server={name:?}] {part}")
}

#[track_caller]
fn wait_for_cards(browser: &Browser, names: &[&str]) {
    let shown = "[...document.querySelectorAll('.server')].map((it) => it.dataset.server).join()";
    browser.wait(&format!("{shown} === {:?}", names.join(",")));
}

fn wait_for_choice(browser: &Browser, name: &str) {
    browser.wait(&format!("!$('#chooser') && $('#server')?.value === {name:?}"));
}

fn write_pack(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    portalspace_fixtures::write_pack(folder);
}

#[test]
fn a_player_fetches_the_list_finds_a_server_and_plays_there_on_the_files_that_were_found() {
    let home = tempfile::tempdir().unwrap();
    let game = home.path().join(".wine/drive_c/Turbine/Asheron's Call");
    write_pack(&game);
    let host = Host::start(&game);
    let site = WebServer::answering(200, community_list(host.port));
    let flags = ["--community-list", &site.url, "--allow-private-servers"];
    let launcher = Product::start_at_home(home.path(), &flags);
    let browser = Browser::open(Graphics::Unpainted);

    browser.visit(&launcher.url);
    browser.click("#choose-server");
    browser.wait_to_read("#chooser-hint", "Nothing is fetched until you ask");
    assert_eq!(site.requests(), 0);
    browser.click("#chooser-fetch");
    browser.wait_to_read("#chooser-note", "The list has 3 servers.");
    wait_for_cards(&browser, &["Practice", "Alder Vale", "Redmarsh", "Winterhold"]);
    assert!(browser.text(&card("Alder Vale", "p")).contains("<b>three</b>"));
    let links = "[...document.querySelectorAll('#chooser a')].map((it) => it.href)";
    assert_eq!(browser.get::<Vec<String>>(links), ["https://alder.example/"]);
    browser.click(&card("Winterhold", ".star"));
    browser.screenshot("chooser");
    browser.fill("#chooser-search", "pvp");
    wait_for_cards(&browser, &["Redmarsh"]);
    assert_eq!(browser.text(".untried"), "GDLE: untried");
    browser.click(".choose");
    browser.wait_to_read("#server-untried", "GDLE");
    assert_eq!(browser.text("#server :nth-child(2)"), "★ Winterhold");

    // The launcher has its copy after a restart, and keeps it when the site fails.
    let address = launcher.url.replace("http://", "");
    drop(launcher);
    site.answer(503, "");
    let launcher =
        Product::start_at_home(home.path(), &[&flags[..], &["--listen", &address]].concat());
    browser.visit(&launcher.url);
    browser.click("#choose-server");
    browser.click("#chooser-fetch");
    browser.wait_to_read("#chooser-note", "HTTP status 503");
    wait_for_cards(&browser, &["Practice", "Winterhold", "Alder Vale", "Redmarsh"]);
    browser.click(&card("Alder Vale", ".choose"));
    wait_for_choice(&browser, "Alder Vale");
    browser.wait("$('#data-sets :checked + b')?.textContent.endsWith(\"Asheron's Call\")");
    browser.screenshot("chooser-found-files");
    enter(&browser, "ann");

    browser.leave();
    wait_for_choice(&browser, "Alder Vale");
    browser.click("#play");
    browser.wait_for_world();
    browser.aim("Inn Door");
}

#[test]
fn a_server_is_added_by_its_address_or_from_a_file_and_removed_again() {
    let home = tempfile::tempdir().unwrap();
    write_pack(home.path().join("Games/AC").as_path());
    let host = Host::start(&home.path().join("Games/AC"));
    let site = WebServer::answering(200, community_list(host.port));
    let launcher = Product::start_at_home(home.path(), &["--community-list", &site.url]);
    let browser = Browser::open(Graphics::Unpainted);
    browser.visit(&launcher.url);
    browser.click("#choose-server");
    browser.click("#chooser-add");
    browser.submit("#add-host", "http://127.0.0.1/");
    browser.wait_to_read("#chooser-note", "not a host name");
    browser.fill("#add-host", "127.0.0.1");
    browser.fill("#add-port", &host.port.to_string());
    browser.submit("#add-name", "Cellar");
    wait_for_choice(&browser, "Cellar");
    browser.wait_for("#data-sets :checked[data-set^=found]");
    browser.log_in("ann", "secret");
    browser.click("#leave");

    let file = home.path().join("UserServerList.xml");
    let item =
        "<ServerItem><name>Attic</name><connect_string>127.0.0.1:9</connect_string></ServerItem>";
    fs::write(&file, format!("<List>{item}\n<ServerItem><name>Lost</name></ServerItem></List>"))
        .unwrap();
    browser.click("#choose-server");
    browser.fill("#chooser-file", file.to_str().unwrap());
    browser.wait_to_read("#chooser-note", "1 more left out (line 2: it has no <server_host>)");
    wait_for_cards(&browser, &["Practice", "Cellar", "Attic"]);
    browser.click(&card("Cellar", ".remove"));
    wait_for_cards(&browser, &["Practice", "Attic"]);
    browser.click("#chooser:not([aria-busy]) [data-list-title] button");
    wait_for_cards(&browser, &["Practice"]);
    browser.tap(Key::Escape);
    wait_for_choice(&browser, "Practice");

    // Strangers edit the community's list, so it cannot lead into this machine.
    browser.click("#choose-server");
    browser.click("#chooser:not([aria-busy]) #chooser-fetch");
    browser.click(&card("Winterhold", ".choose"));
    wait_for_choice(&browser, "Winterhold");
    browser.log_in("ann", "secret");
    browser.wait_to_read("#failure-cause", "private address");
}

#[test]
fn a_hosted_relays_chooser_has_its_operators_servers_and_no_way_to_add_one() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("Servers.xml");
    fs::write(&list, community_list(9)).unwrap();
    let relay =
        Product::start(&["--server-list", list.to_str().unwrap(), "--allow-private-servers"]);
    let browser = Browser::open(Graphics::Unpainted);
    browser.visit(&relay.url);
    browser.click("#choose-server");
    wait_for_cards(&browser, &["Alder Vale", "Redmarsh", "Winterhold"]);
    assert!(browser.get::<bool>("!$('#chooser-fetch, #chooser-add, #chooser-file')"));
    assert_eq!(
        browser.get::<u16>("fetch('launcher/add', { method: 'POST' }).then((it) => it.status)"),
        403
    );
    browser.click(&card("Redmarsh", ".choose"));
    browser.wait_to_read("#server-description", "No safe towns.");
}

/// The controls that are too small for a finger, or that reach beyond the screen's sides.
const AWKWARD: &str = "[...document.querySelectorAll(
        ':is(#screens, #designer, #chooser) :is(a, button, .button, summary, select, input:not([type=radio], [type=file]))')]
    .filter((it) => it.checkVisibility())
    .map((it) => [it.id || it.textContent, it.getBoundingClientRect()])
    .filter(([, box]) => Math.min(box.width, box.height) < 43.9 || box.left < 0 || box.right > innerWidth)
    .map(([name]) => name)";

#[test]
fn the_screens_before_the_world_fit_a_phone_either_way_up() {
    let site = WebServer::answering(200, community_list(9));
    let product = Product::start(&["--community-list", &site.url]);
    for (width, height) in [(844, 390), (390, 844)] {
        let browser = Phone::new(Graphics::WebGl2, [width, height]);
        let touch = |css: &str| browser.tap_on(css);
        let check = |name: &str, css: &str| {
            browser.wait_for(css);
            browser.wait_for_frames();
            browser.screenshot(&format!("phone-{width}-{name}"));
            assert_eq!(browser.get::<Vec<String>>(AWKWARD), [""; 0], "{name} at {width}x{height}");
        };
        browser.visit(&product.url);
        check("login", "#play");
        touch("#choose-server");
        touch("#chooser:not([aria-busy]) #chooser-fetch");
        browser.wait_to_read("#chooser-note", "3 servers");
        check("chooser", ".untried");
        touch("#chooser-add");
        check("add", "#add-host");
        touch(&card("Practice", ".choose"));
        wait_for_choice(&browser, "Practice");
        touch("#data summary");
        check("files", "#data-drop");
        browser.fill("#account", &format!("ann{width}"));
        browser.fill("#password", "secret");
        touch("#log-in");
        touch("#design");
        browser.wait("shown('#designer') && P.stats().pendingJobs === 0");
        for tab in ["looks", "attributes", "skills"] {
            touch(&format!("[data-tab={tab}]"));
            check(tab, &format!("[data-tab={tab}][aria-pressed=true]"));
        }
        browser.fill("#design-name", if width > height { "Ann" } else { "Bea" });
        touch("#design-finish");
        check("characters", ".character");
        touch(".character");
        browser.wait_for_world();
    }
}
