//! Playing with one's own data files: adding them, keeping them, and what can go wrong.

use std::{
    fs,
    path::{Path, PathBuf},
};

use portalspace_base::RecordId;
use portalspace_dat::{Container, Record, Setup};
use portalspace_tests::{Browser, Graphics};
use tempfile::TempDir;

use portalspace_tests::host::{Host, Meter, choose_folder, enter};

/// Holds a copy just before its second file is complete, until `go()` is called.
const HOLD_THE_COPY: &str = "const streams = FileSystemWritableFileStream.prototype;
    const close = streams.close, gate = new Promise((go) => window.go = go);
    window.closes = 0;
    streams.close = async function () { if (++closes > 1) await gate; return close.call(this); };";
/// How many sets have a folder in the store, finished or not.
const FOLDERS: &str = "navigator.storage.getDirectory()
    .then((root) => root.getDirectoryHandle('portalspace-sets'))
    .then((sets) => Array.fromAsync(sets.keys())).then((ids) => ids.length)";
/// How many files the stored sets have, manifests included.
const FILES: &str = "navigator.storage.getDirectory()
    .then((root) => root.getDirectoryHandle('portalspace-sets'))
    .then((sets) => Array.fromAsync(sets.values(), (set) => Array.fromAsync(set.keys())))
    .then((sets) => sets.flat().length).catch(() => 0)";
const HUMAN: RecordId = RecordId(0x0200_0001);
const ENTRY_BUDGET_BYTES: u64 = 40_000_000;

#[test]
fn chosen_files_play_at_once_and_are_there_for_the_next_visit_and_for_a_second_tab() {
    let (folder, served) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let game = pack(&folder, "Mes jeux vidéo/Asheron's Call");
    fs::rename(game.join("client_portal.dat"), game.join("CLIENT_PORTAL.DAT")).unwrap();
    fs::rename(game.join("client_cell_1.dat"), game.join("cell (copy).bak")).unwrap();
    fs::remove_file(game.join("client_highres.dat")).unwrap();
    fs::write(game.join("readme.txt"), "Nothing to see").unwrap();
    let host = Host::start(&pack(&served, "data"));
    let (relay, browser) = (host.relay(&[]), Browser::open(Graphics::Unpainted));

    browser.visit(&relay.url);
    browser.log_in("ann", "secret");
    browser.wait_to_read("#data-note", "Add or choose the data files for Home");
    browser.run(HOLD_THE_COPY);
    choose_folder(&browser, folder.path());
    browser.wait_to_read("#data-sets", "Asheron's Call");
    browser.screenshot("files-copying");
    enter(&browser, "ann");
    assert!(browser.get::<bool>("shown('#copying')"));
    browser.run("go()");
    browser.wait("!shown('#copying')");

    drop(folder);
    browser.visit(&relay.url);
    browser.wait("$('#data-space')?.textContent.includes('2.2 MB kept')");
    enter(&browser, "bea");
    let first = browser.tab();
    browser.new_tab();
    browser.visit(&relay.url);
    browser.click("#data summary");
    browser.click("[data-remove]");
    browser.agree("Remove the browser's copy");
    browser.wait_to_read("#data-note", "another tab is using it");
    enter(&browser, "cai");
    browser.close_tab();

    browser.switch_to(&first);
    browser.leave();
    browser.click("#data summary");
    browser.click("[data-remove]");
    browser.agree("Remove the browser's copy");
    wait_for_folders(&browser, 0);
    assert_eq!(browser.text("#data-note"), "");
}

#[test]
fn unusable_files_are_explained_and_a_tie_is_asked_about() {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (pack(&folder, "both/old"), pack(&folder, "both/new"));
    let host = Host::start(&pack(&folder, "served"));
    let (relay, browser) = (host.relay(&[]), Browser::open(Graphics::Unpainted));
    browser.visit(&relay.url);
    browser.wait("shown('#data-drop')");

    browser.run(
        "const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(['PK\\x03\\x04'], '<b>game.zip'));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));",
    );
    browser.wait_to_read("#data-note", "<b>game.zip: it is a zip archive");
    let cut = pack(&folder, "cut");
    cut_short(&cut.join("client_cell_1.dat"));
    choose_folder(&browser, &cut);
    browser.wait_to_read("#data-note", "cut/client_cell_1.dat: it is cut short");

    cut_short(&new.join("client_highres.dat"));
    fs::remove_file(old.join("client_highres.dat")).unwrap();
    choose_folder(&browser, &folder.path().join("both"));
    browser.wait_to_read("#data-tie", "both/old/client_portal.dat");
    browser.screenshot("files-tie");
    browser.click("[data-path='both/new/client_portal.dat']");
    browser.wait_to_read("#data-note", "Left out both/new/client_highres.dat: it is cut short");
    browser.wait("shown('#data-space')");
    assert_eq!(browser.text("#data-sets :checked + b"), "new");

    choose_folder(&browser, &new);
    browser.wait_to_read("#data-note", "Left out new/client_highres.dat");
    assert_eq!(browser.get::<u32>(FOLDERS), 1);
}

#[test]
fn files_can_be_given_one_at_a_time_and_a_double_click_removes_none() {
    let folder = tempfile::tempdir().unwrap();
    let game = pack(&folder, "game");
    let host = Host::start(&game);
    let (relay, browser) = (host.relay(&[]), Browser::open(Graphics::Unpainted));
    let give = |name: &str| browser.fill("#data-files", game.join(name).to_str().unwrap());
    browser.visit(&relay.url);
    give("client_cell_1.dat");
    browser.click("#data-waiting #data-cancel");
    give("client_portal.dat");
    browser.wait_to_read("#data-waiting", "client_portal.dat. Now add client_cell_1.dat.");
    give("client_cell_1.dat");
    browser.wait_for("#data-space");
    give("client_local_English.dat");
    browser.wait_to_read("#data-space", "2.2 MB kept");
    browser.wait(&format!("({FILES}.then((found) => window.found = found), window.found === 4)"));
    assert_eq!(browser.get::<u32>("document.querySelectorAll('.data-set').length"), 1);

    browser.click_element("[data-remove]", 0, 2);
    browser.click("#question-no");
    enter(&browser, "ann");
}

#[test]
fn with_the_relay_down_a_stored_set_is_not_blamed() {
    let folder = tempfile::tempdir().unwrap();
    let game = pack(&folder, "game");
    let host = Host::start(&game);
    let (relay, browser) = (host.relay(&[]), Browser::open(Graphics::Unpainted));
    browser.visit(&relay.url);
    choose_folder(&browser, &game);
    browser.wait_for("#data-space");
    drop(relay);
    browser.log_in("ann", "secret");
    browser.wait_to_read("#failure-cause", "The relay does not answer");
    assert!(!browser.text("#failure").contains("remove"));
}

#[test]
fn a_file_with_its_middle_zeroed_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let (host, wiped) = (Host::start(&pack(&folder, "served")), pack(&folder, "wiped"));
    zero_the_middle(&wiped.join("client_portal.dat"));
    let (relay, browser) = (host.relay(&[]), Browser::open(Graphics::Unpainted));
    browser.visit(&relay.url);
    choose_folder(&browser, &wiped);
    browser.wait_to_read("#data-note", "wiped/client_portal.dat: it is damaged");
}

#[test]
fn damage_that_is_met_in_play_names_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let (host, served) = (Host::start(&pack(&folder, "sound")), pack(&folder, "served"));
    // One spoiled mesh, which a spot check cannot know from a sound one.
    let path = served.join("client_portal.dat");
    let mut bytes = fs::read(&path).unwrap();
    let file = Container::open(bytes.clone()).unwrap();
    let human = Setup::decode(HUMAN, &file.read(HUMAN).unwrap().unwrap()).unwrap();
    bytes[file.find(human.parts[9]).unwrap().unwrap().offset as usize + 4] ^= 0xFF;
    fs::write(path, bytes).unwrap();

    let relay = host.relay(&["--data", served.to_str().unwrap()]);
    let browser = Browser::open(Graphics::Unpainted);
    browser.visit(&relay.url);
    enter(&browser, "ann");
    browser.wait_to_read("div.notice", "client_portal.dat is damaged");
    browser.screenshot("files-damaged");
    browser.click(".close-notice");

    browser.leave();
    browser.click("#data summary");
    choose_folder(&browser, &served);
    browser.wait("shown('#data-space') && !shown('div.notice')");
    enter(&browser, "bea");
    browser.wait_to_read("div.notice", "client_portal.dat is damaged");
    assert!(browser.text("div.notice").contains("add a fresh copy"));
}

#[test]
fn a_copy_that_fails_says_why_and_harms_no_stored_set() {
    let folder = tempfile::tempdir().unwrap();
    let (kept, extra) = (pack(&folder, "kept"), pack(&folder, "extra"));
    fs::remove_file(extra.join("client_highres.dat")).unwrap();
    let host = Host::start(&kept);
    let (relay, browser) = (host.relay(&[]), Browser::open(Graphics::Unpainted));
    browser.visit(&relay.url);
    choose_folder(&browser, &kept);
    browser.wait("shown('#data-space')");

    browser.run(HOLD_THE_COPY);
    choose_folder(&browser, &extra);
    browser.wait("closes > 1");
    let first = browser.tab();
    browser.new_tab();
    browser.visit(&relay.url);
    browser.wait_to_read("#data-note", "Another tab is copying");
    assert_eq!(browser.get::<u32>(FOLDERS), 2);
    browser.close_tab();
    browser.switch_to(&first);
    browser.visit(&relay.url);
    browser.wait_to_read("#data-note", "A copy was interrupted");
    assert_eq!(browser.get::<u32>(FOLDERS), 1);

    browser.run(
        "FileSystemWritableFileStream.prototype.truncate =
            () => Promise.reject(new DOMException('', 'QuotaExceededError'));",
    );
    choose_folder(&browser, &extra);
    browser.wait_to_read("#data-sets", "For this visit only: the browser has no room");
    browser.screenshot("files-full");
    assert_eq!(browser.get::<u32>(FOLDERS), 1);

    // As on plain http.
    browser.run(
        "delete Navigator.prototype.storage; delete Navigator.prototype.locks;
        Object.defineProperty(window, 'isSecureContext', { value: false });",
    );
    choose_folder(&browser, &extra);
    browser.wait_to_read("#data-sets", "only for pages on https");
    enter(&browser, "ann");

    browser.visit(&relay.url);
    browser.wait_to_read("#data-purpose", "Choose the files to play Home with");
    browser.click("#data-sets input");
    enter(&browser, "bea");
}

#[test]
fn each_server_keeps_its_own_set_and_a_change_of_set_is_drawn_afresh() {
    let folder = tempfile::tempdir().unwrap();
    let (served, own) = (pack(&folder, "served"), folder.path().join("Amberdale"));
    fs::create_dir(&own).unwrap();
    for (name, bytes) in portalspace_worldgen::generate().files {
        fs::write(own.join(name), bytes).unwrap();
    }
    let (home, away) = (Host::start(&served), Host::start(&own));
    let relay = home.relay(&["--server", &away.named("Away"), "--data", served.to_str().unwrap()]);
    let browser = Browser::open(Graphics::Unpainted);
    let pick = |server: &str, set: &str| {
        browser.wait("shown('#login')");
        browser.run(&format!(
            "$('#server').value = {server:?}; $('#server').dispatchEvent(new Event('change'))"
        ));
        browser.wait(&format!("$('#data-purpose').textContent.includes({server:?})"));
        assert_eq!(browser.text("#data-sets :checked + b"), set);
    };
    let triangles = |name| {
        enter(&browser, name);
        browser.wait_for_frames();
        browser.get::<u32>("P.stats().triangles")
    };

    browser.visit(&relay.url);
    pick("Away", "The relay's files");
    browser.click("#data summary");
    choose_folder(&browser, &own);
    browser.wait("shown('#data-space')");
    browser.visit(&relay.url);
    pick("Home", "The relay's files");
    let in_the_pack = triangles("ann");
    browser.leave();
    pick("Away", "Amberdale");
    let in_the_village = triangles("ann");
    assert!(in_the_village > 4 * in_the_pack, "{in_the_village} against {in_the_pack} triangles");
}

#[test]
fn at_real_size_entering_the_world_reads_little_from_either_source() {
    let folder = tempfile::tempdir().unwrap();
    portalspace_worldgen::write_real_size(folder.path()).unwrap();
    // This enters in the village. The benchmarks enter in the town, which is over the budget when served.
    let world = folder.path().join("world.toml");
    let tour = std::fs::read_to_string(&world).unwrap();
    let start = tour.lines().find(|line| line.starts_with("start =")).unwrap();
    std::fs::write(world, tour.replace(start, "start = { cell = 0xA9B4001B, at = [84, 63] }"))
        .unwrap();
    let (host, browser) = (Host::start(folder.path()), Browser::open(Graphics::Unpainted));
    let enter_cheaply = |name| {
        enter(&browser, name);
        browser.wait("thing('Inn Door')");
        let read: u64 = browser.get("P.stats().dataBytesRead");
        assert!((1..ENTRY_BUDGET_BYTES).contains(&read), "{name} read {read} bytes");
    };

    let meter = Meter::before(&host.product);
    browser.visit(&meter.url);
    enter_cheaply("ann");
    let first_visit = meter.take_requests();
    browser.visit(&meter.url);
    enter_cheaply("bea");
    let second_visit = meter.take_requests();
    assert!(second_visit < first_visit / 4, "{first_visit} requests, then {second_visit}");

    let relay = host.relay(&[]);
    browser.visit(&relay.url);
    choose_folder(&browser, folder.path());
    browser.wait_to_read("#data-space", "GB kept");
    browser.visit(&relay.url);
    enter_cheaply("cai");
}

/// The reference pack, in a new folder below `top`.
fn pack(top: &TempDir, path: &str) -> PathBuf {
    let folder = top.path().join(path);
    fs::create_dir_all(&folder).unwrap();
    portalspace_fixtures::write_pack(&folder);
    folder
}

fn cut_short(file: &Path) {
    fs::File::options().write(true).open(file).unwrap().set_len(5000).unwrap();
}

fn zero_the_middle(file: &Path) {
    let mut bytes = fs::read(file).unwrap();
    let tenth = bytes.len() / 10;
    bytes[4 * tenth..6 * tenth].fill(0);
    fs::write(file, bytes).unwrap();
}

#[track_caller]
fn wait_for_folders(browser: &Browser, count: u32) {
    browser.wait(&format!(
        "({FOLDERS}.then((found) => window.found = found), window.found === {count})"
    ));
}
