//! Finding the game's files.

use std::{collections::BTreeMap, fs};

use serde_json::Value;

use crate::{Launcher, assert_refused, home, write_pack};

#[test]
fn files_are_found_where_players_keep_them_and_nothing_else_is_served() {
    let home = home();
    let (game, cut) = (".wine/drive_c/Turbine/Asheron's Call", "Downloads/ASHERONS CALL/unpacked");
    let others = ["Games/asherons-call/drive_c/Turbine/Asheron's Call", "Documents/AC/Dats"];
    for folder in [game, cut, "Documents/Taxes"].iter().chain(&others) {
        write_pack(&home.path().join(folder));
    }
    let folder = home.path().join(game);
    fs::rename(folder.join("client_portal.dat"), folder.join("Client_Portal.DAT")).unwrap();
    fs::write(folder.join("client_notes.dat"), "private").unwrap();
    std::os::unix::fs::symlink(home.path(), folder.join("loop")).unwrap();
    fs::File::create(home.path().join(cut).join("client_cell_1.dat")).unwrap();

    let launcher = Launcher::start(&home, &[]);
    let found = launcher.ask("find", "").unwrap();
    let prefix = format!("{}/", home.path().display());
    let sets: BTreeMap<&str, &Value> = (found.as_array().unwrap().iter())
        .filter_map(|set| Some((set["folder"].as_str()?.strip_prefix(&prefix)?, set)))
        .collect();
    assert_eq!(sets.keys().copied().collect::<Vec<_>>(), [game, others[1], cut, others[0]]);
    assert!(sets[cut]["trouble"].as_str().unwrap().contains("client_cell_1.dat"));
    assert_eq!(sets[game]["files"].as_array().unwrap().len(), 4);

    let get = |set: &str, name| {
        launcher.get(&format!("found/{}/{name}", sets[set]["id"].as_str().unwrap()))
    };
    assert!(
        get(game, "client_portal.dat").unwrap()
            == fs::read(folder.join("Client_Portal.DAT")).unwrap()
    );
    assert_refused(get(game, "client_notes.dat"), "404");
    assert_refused(get(game, "..%2FAsheron's%20Call%2Fclient_cell_1.dat"), "404");
    assert_refused(get(cut, "client_portal.dat"), "404");
    assert_eq!(Launcher::start(&home, &[]).ask("find", "").unwrap(), found, "the ids last");
}
