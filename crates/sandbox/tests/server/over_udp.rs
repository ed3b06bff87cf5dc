//! The server on real loopback sockets, with a client that we did not write.

use std::{fs, process::Command};

use portalspace_sandbox::{Sandbox, UdpServer, WorldFile};

use crate::stage::library;

const SCRIPT: &str = r#"
import sys, ac_client as ac
c = ac.Client(int(sys.argv[1]), ac.Recording("run"))
assert c.connect("tester", "secret"), "no character list"
assert c.answer_interrogation(2072, 982, 994), "the data files were not accepted"
guid = c.create_character("Tester", {22: 2, 24: 2})
assert guid and c.enter_world(guid), "did not enter"
c.say("Hello, world.")
assert c.expect("HearSpeech", where=lambda data: b"Hello, world." in data), "no speech"
assert c.log_off(), "did not log off"
print(hex(c.cell), round(c.xyz[0]), round(c.xyz[1]), c.bad_checksums, len(c.characters))
c.close()
"#;

fn start(port: Option<u16>) -> std::io::Result<UdpServer> {
    UdpServer::start(Sandbox::new(library(), WorldFile::default()).unwrap(), port)
}

#[test]
fn the_python_client_logs_in_creates_enters_speaks_and_logs_off() {
    let (server, folder) = (start(None).unwrap(), tempfile::tempdir().unwrap());
    let client = portalspace_fixtures::bundled("tools/ac_client.py");
    fs::write(folder.path().join("ac_client.py"), client).unwrap();
    let output = Command::new("python3")
        .args(["-c", SCRIPT, &server.address().port().to_string()])
        .current_dir(folder.path())
        .output()
        .expect("this test needs python3 on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "0xa9b4001b 84 60 0 1");
}

#[test]
fn a_port_that_cannot_be_had_is_named() {
    let server = start(None).unwrap();
    let port = server.address().port();
    let error = start(Some(port)).unwrap_err().to_string();
    assert!(error.starts_with(&format!("cannot listen on UDP port {port}")), "{error}");
}
