//! The player's servers. Their addresses are only kept, never contacted.

use std::fs;

use portalspace_fixtures::web::WebServer;
use serde_json::json;

use crate::{Launcher, assert_refused, home};

fn list(servers: &[(&str, &str)]) -> String {
    let item = |(name, address): &(&str, &str)| {
        format!(
            "<ServerItem><name>{name}</name><connect_string>{address}</connect_string></ServerItem>\n"
        )
    };
    format!(
        "<ArrayOfServerItem>\n{}</ArrayOfServerItem>",
        servers.iter().map(item).collect::<String>()
    )
}

fn add(launcher: &Launcher, name: &str, host: &str, port: &str) -> Result<String, String> {
    let added =
        launcher.ask("add", json!({ "name": name, "host": host, "port": port }).to_string());
    Ok(added?["name"].as_str().unwrap().into())
}

#[test]
fn the_list_is_fetched_only_when_asked_and_no_bad_answer_replaces_the_last_good_copy() {
    let good = list(&[("Alder", "127.0.0.1:9010")]);
    let (home, site) = (home(), WebServer::answering(200, good.clone()));
    let launcher = Launcher::start(&home, &["--community-list", &site.url]);
    assert_eq!((launcher.servers().len(), site.requests()), (0, 0));
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 1, "nothing is written unasked");
    assert_eq!(launcher.ask("fetch", "").unwrap()["count"], 1);

    for (status, body, cause) in [
        (404, good.clone(), "HTTP status 404"),
        (200, "<html>Log in to use this network</html>".into(), "not a list of servers"),
        (200, good.replace("</ArrayOfServerItem>", ""), "cut short"),
        (200, list(&[("Alder", "no such host")]), "no server that can be used (line 2"),
        (200, " ".repeat(5 << 20), "over 4 MiB"),
        (200, list(&[("Alder", "127.0.0.1"); 2001]), "2000 is the most"),
    ] {
        site.answer(status, body);
        assert_refused(launcher.ask("fetch", ""), cause);
    }
    drop(launcher);
    let launcher = Launcher::start(&home, &["--community-list", &site.url]);
    assert_eq!(launcher.servers(), ["Alder=127.0.0.1:9010"]);
    site.answer(200, list(&[("Birch", "127.0.0.1")]));
    launcher.ask("fetch", "").unwrap();
    assert_eq!(launcher.servers(), ["Birch=127.0.0.1:9000"]);
}

#[test]
fn addresses_are_taken_as_players_type_them() {
    let home = home();
    let launcher = Launcher::start(&home, &[]);
    for (host, port, name) in [
        (" localhost ", " 9010", "localhost:9010"),
        ("localhost:9020", "9000", "localhost:9020"),
        ("::1", "9030", "[::1]:9030"),
        ("[::1]:9040", "9000", "[::1]:9040"),
    ] {
        assert_eq!(add(&launcher, "", host, port).unwrap(), name);
    }
    assert_refused(add(&launcher, "", "", "9000"), "not a host name");
    assert_refused(add(&launcher, "", &"a".repeat(5000), "9000"), "not a host name");
    assert_refused(add(&launcher, "", "localhost", "65535"), "not a port");
    assert_refused(add(&launcher, "practice", "localhost", "9000"), "another name");
    assert_refused(add(&launcher, "", "LOCALHOST", "9010"), "another name");
    launcher.ask("remove", "localhost:9010").unwrap();
    assert_eq!(launcher.servers().len(), 3);
}

#[test]
fn a_list_cannot_take_over_another_servers_name() {
    let home = home();
    let launcher = Launcher::start(&home, &[]);
    add(&launcher, "Home", "127.0.0.1", "9000").unwrap();
    let file = list(&[("home", "127.0.0.2"), ("Home", "127.0.0.1"), ("Practice", "127.0.0.3")]);
    launcher.ask("import/a.xml", &file).unwrap();
    launcher.ask("import/b.xml", &file).unwrap();
    let expected = [
        "Home=127.0.0.1:9000",
        "home (127.0.0.2:9000)=127.0.0.2:9000",
        "Practice (127.0.0.3:9000)=127.0.0.3:9000",
    ];
    assert_eq!(launcher.servers(), expected);
}

#[test]
fn a_file_that_is_damaged_or_newer_is_named_and_left_alone() {
    let home = home();
    let launcher = Launcher::start(&home, &["--state-dir", home.path().to_str().unwrap()]);
    let path = home.path().join("servers.json");
    for (contents, cause) in [("{", "line 1"), (r#"{"version":2}"#, "its version is 2")] {
        fs::write(&path, contents).unwrap();
        assert_refused(add(&launcher, "", "localhost", "9000"), cause);
        assert_refused(launcher.ask("lists", ""), path.to_str().unwrap());
        assert_eq!((&*fs::read_to_string(&path).unwrap(), launcher.servers().len()), (contents, 0));
    }
    let first =
        r#"{"version":1,"lists":[],"added":[{"name":"Old","host":"localhost","port":9000}]}"#;
    fs::write(&path, first).unwrap();
    assert_eq!(launcher.servers(), ["Old=localhost:9000"]);
}

#[test]
fn an_operators_launcher_takes_no_servers() {
    let home = home();
    add(&Launcher::start(&home, &[]), "Mine", "127.0.0.1", "9000").unwrap();
    for flag in ["--server=127.0.0.1:9000", "--no-chooser", "--allow-host=play.example"] {
        let launcher = Launcher::start(&home, &[flag]);
        assert_refused(add(&launcher, "", "127.0.0.1", "9100"), "403");
        assert_refused(launcher.ask("find", ""), "403");
        assert!(
            !String::from_utf8(launcher.get("servers.json").unwrap()).unwrap().contains("Mine")
        );
    }
}

#[test]
#[ignore = "needs PORTALSPACE_CAPTURES"]
fn the_communitys_own_list_loads_whole() {
    let home = home();
    let launcher = Launcher::start(&home, &[]);
    let file = fs::read(portalspace_fixtures::captures().join("Servers.loopback.xml")).unwrap();
    let reading = launcher.ask("import/Servers.xml", file).unwrap();
    assert_eq!((&reading["skipped"], launcher.servers().len()), (&json!(0), 44));
    let catalogue = String::from_utf8(launcher.get("servers.json").unwrap()).unwrap();
    assert_eq!(catalogue.matches(r#""emulator":"GDLE""#).count(), 8);
}
