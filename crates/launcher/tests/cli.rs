//! The program's flags and subcommands, as a user meets them.

use std::{
    fs,
    net::{TcpListener, UdpSocket},
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

fn run(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_portalspace")).args(arguments).output().unwrap()
}

fn pack() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    portalspace_fixtures::write_pack(folder.path());
    let path = folder.path().to_str().unwrap().to_owned();
    (folder, path)
}

#[test]
fn check_data_counts_every_record_and_fails_on_a_damaged_one() {
    let (folder, path) = pack();
    let index: Value =
        serde_json::from_slice(&portalspace_fixtures::bundled("dat/expected/index.json")).unwrap();
    let files = index.as_object().unwrap();
    let records: usize = files.values().map(|entries| entries.as_array().unwrap().len()).sum();
    let report = |output: &Output| serde_json::from_slice::<Value>(&output.stdout).unwrap();

    let sound = run(&["check-data", &path, "--json"]);
    assert!(sound.status.success());
    assert_eq!(
        (&report(&sound)["records"], &report(&sound)["failed"]),
        (&records.into(), &0.into())
    );

    let portal = files.iter().find(|(name, _)| name.contains("portal")).unwrap().1;
    let first_block = portal[0][3].as_u64().unwrap() as usize;
    let file = folder.path().join("client_portal.dat");
    let mut bytes = fs::read(&file).unwrap();
    bytes[first_block + 8..first_block + 40].fill(0xFF);
    fs::write(file, bytes).unwrap();
    let damaged = run(&["check-data", &path, "--json"]);
    assert_eq!((damaged.status.code(), &report(&damaged)["failed"]), (Some(1), &1.into()));
}

#[test]
fn data_with_its_middle_zeroed_is_not_served() {
    let (folder, path) = pack();
    let file = folder.path().join("client_cell_1.dat");
    let mut bytes = fs::read(&file).unwrap();
    let tenth = bytes.len() / 10;
    bytes[4 * tenth..6 * tenth].fill(0);
    fs::write(file, bytes).unwrap();
    // If the data were accepted, the port that is taken would stop the program with other words.
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let output = run(&["--data", &path, "--listen", &taken.local_addr().unwrap().to_string()]);
    let words = String::from_utf8(output.stderr).unwrap();
    assert!(words.contains("client_cell_1.dat: it is damaged"), "{words}");
}

#[test]
fn each_mistake_gets_one_line_that_names_it() {
    let ((folder, data), empty) = (pack(), tempfile::tempdir().unwrap());
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (taken, taken_udp) =
        (tcp.local_addr().unwrap().to_string(), udp.local_addr().unwrap().port().to_string());
    let world = folder.path().join("world.toml");
    fs::write(&world, "version = 99").unwrap();
    let windows_1252 = folder.path().join("windows-1252.toml");
    fs::write(&windows_1252, b"version = 1\nname = 'Caf\xe9'").unwrap();
    let long = folder.path().join("long.toml");
    fs::write(&long, format!("version = 1\nname = {}", "x".repeat(1 << 20))).unwrap();
    let mistakes: [(&[&str], &str); 9] = [
        (&["--data", &data, "--world", long.to_str().unwrap()], "line 2, at \"xxxx"),
        (&["--data", &data, "--listen", &taken], &taken),
        (&["--data", &data, "--practice-port", &taken_udp], &taken_udp),
        (&["--data", empty.path().to_str().unwrap()], "client_portal.dat"),
        (&["--data", "no-such-folder"], "in no-such-folder: it could not be read"),
        (&["--data", &data, "--world", "no-such-world.toml"], "no-such-world.toml"),
        (&["--data", &data, "--world", world.to_str().unwrap()], "version"),
        (
            &["--data", &data, "--world", windows_1252.to_str().unwrap()],
            "line 2: this is not UTF-8",
        ),
        (&["--server", "127.0.0.1:9000", "--practice-port", "9100"], "practice server"),
    ];
    for (arguments, cause) in mistakes {
        let output = run(&[&["--no-open"], arguments].concat());
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments:?}");
        assert!(said.contains(cause) && said.lines().count() == 1, "{arguments:?}: {said:.600}");
        assert!(said.len() < 600, "{arguments:?}");
    }
}
