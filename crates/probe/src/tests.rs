//! The probe against the practice server: on loopback, and for the long steps on a virtual clock.

use std::{collections::VecDeque, net::SocketAddr, sync::Arc};

use clap::Parser;
use portalspace_game::{Port, Transmit};
use portalspace_sandbox::{Sandbox, UdpServer, WorldFile};
use tempfile::TempDir;

use super::*;

const REFERENCE: &str = include_str!("../../sandbox/worlds/reference.toml");
const PASSWORD: &str = "open sesame";

#[derive(Parser)]
struct Cli {
    #[command(flatten)]
    args: Args,
}

/// The data files, and a password file beside them.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        portalspace_fixtures::write_pack(folder.0.path());
        folder.set_password(PASSWORD);
        folder
    }

    fn set_password(&self, password: &str) {
        fs::write(self.0.path().join("password"), format!("{password}\r\n")).unwrap();
    }

    fn sandbox(&self, world: WorldFile) -> Sandbox {
        Sandbox::new(Arc::new(Library::new(open_folder(self.0.path()).unwrap().files)), world)
            .unwrap()
    }

    fn args(&self, server: &str, more: &[&str]) -> Args {
        let data = self.0.path().to_str().unwrap();
        let password = format!("{data}/password");
        let usual =
            ["probe", server, "--data", data, "--account", "ops", "--password-file", &password];
        Cli::parse_from(usual.iter().chain(more)).args
    }

    /// The outcome, and the lines printed.
    fn probe(&self, network: &mut dyn Network, more: &[&str]) -> (Result<(), Error>, Vec<String>) {
        let mut output = Vec::new();
        let outcome = run_on(&self.args("unused", more), network, &mut output);
        let text = String::from_utf8(output).unwrap();
        println!("{text}");
        assert!(!text.contains(PASSWORD));
        (outcome, text.lines().map(str::to_owned).collect())
    }
}

/// With no sandbox, nothing answers.
#[derive(Default)]
struct Virtual {
    sandbox: Option<Sandbox>,
    now: f64,
    inboxes: [VecDeque<(Port, Vec<u8>)>; 2],
}

impl Virtual {
    fn to(sandbox: Sandbox) -> Self {
        Self { sandbox: Some(sandbox), ..Self::default() }
    }

    /// Lets the server finish with the last run.
    fn rest(&mut self) {
        (0..200).for_each(|_| self.wait());
        self.inboxes = Default::default();
    }
}

impl Network for Virtual {
    fn now(&self) -> f64 {
        self.now
    }

    fn wait(&mut self) {
        self.now += 0.05;
        let Some(sandbox) = &mut self.sandbox else { return };
        sandbox.handle_timeout(self.now);
        while let Some(sent) = sandbox.poll_transmit() {
            self.inboxes[usize::from(sent.to.port())].push_back((sent.port, sent.bytes));
        }
    }

    fn send(&mut self, player: usize, Transmit { port, bytes }: Transmit) {
        let from = SocketAddr::from(([127, 0, 0, 1], player as u16));
        self.sandbox.iter_mut().for_each(|it| it.handle_datagram(self.now, from, port, &bytes));
    }

    fn receive(&mut self, player: usize) -> Option<(Port, Vec<u8>)> {
        self.inboxes[player].pop_front()
    }
}

fn verdicts(lines: &[String]) -> String {
    lines.iter().map(|line| &line[..1]).collect()
}

#[test]
fn the_health_check_passes_over_udp() {
    let folder = Folder::new();
    let server = UdpServer::start(folder.sandbox(WorldFile::default()), None).unwrap();
    let (outcome, lines) = folder.probe(&mut Udp::to(&server.address().to_string()).unwrap(), &[]);
    assert_eq!((outcome.is_ok(), verdicts(&lines).as_str()), (true, "pppppppp"));
}

#[test]
fn a_repeated_check_reuses_its_character_and_stays_where_it_was() {
    let folder = Folder::new();
    let mut network = Virtual::to(folder.sandbox(WorldFile::default()));
    let runs = [(); 3].map(|()| {
        network.rest();
        folder.probe(&mut network, &[]).1
    });
    assert!(runs[0][2].ends_with("made Probe ops") && runs[2][2].ends_with("found Probe ops"));
    assert!(["(84.0, 60.", "(84.0, 59.9"].iter().any(|place| runs[2][3].contains(place)));
}

#[test]
fn every_step_of_play_passes_in_the_reference_world() {
    let folder = Folder::new();
    let world = REFERENCE.replace("\"key\"]", "\"key\", \"bow\"]");
    let mut network = Virtual::to(folder.sandbox(WorldFile::parse(&world).unwrap()));
    let (outcome, lines) = folder.probe(&mut network, &["--play", "--second-account", "two"]);
    assert_eq!((outcome.is_ok(), verdicts(&lines)), (true, "p".repeat(24)));
}

#[test]
fn the_character_dies_and_returns_when_asked_to() {
    let folder = Folder::new();
    let world = REFERENCE.replace("run_rate = 1.713", "damage = [200, 200]");
    let mut network = Virtual::to(folder.sandbox(WorldFile::parse(&world).unwrap()));
    let (outcome, lines) = folder.probe(&mut network, &["--die"]);
    assert_eq!((outcome.is_ok(), verdicts(&lines)), (true, "p".repeat(9)));
}

#[test]
fn in_an_empty_world_what_cannot_be_tried_is_skipped() {
    let folder = Folder::new();
    let (outcome, lines) =
        folder.probe(&mut Virtual::to(folder.sandbox(WorldFile::default())), &["--play"]);
    assert_eq!((outcome.is_ok(), verdicts(&lines).as_str()), (true, "ppppppsssssssssssssppspp"));
}

#[test]
fn a_failure_names_its_cause_and_skips_what_depends_on_it() {
    let folder = Folder::new();
    let (outcome, lines) = folder.probe(&mut Virtual::default(), &[]);
    assert!(matches!(outcome, Err(Error::Failed(1))) && lines[0].contains("did not answer"));
    assert_eq!(verdicts(&lines), "Fsssssss");

    let mut network = Virtual::to(folder.sandbox(WorldFile::default()));
    let (outcome, lines) = folder.probe(&mut network, &["--character", "badname"]);
    assert!(outcome.is_err() && lines[2].ends_with("That name is not allowed."));
    assert_eq!(verdicts(&lines), "ppFssssp");

    network.rest();
    folder.set_password("guess");
    let (outcome, lines) = folder.probe(&mut network, &[]);
    assert!(outcome.is_err() && lines[0].contains("not the password of this account"));
}

#[test]
fn bad_arguments_are_named_before_anything_is_sent() {
    let folder = Folder::new();
    let error = |args| run(args).unwrap_err().to_string();
    assert!(error(folder.args("127.0.0.1", &[])).contains("server address \"127.0.0.1\""));
    assert!(error(folder.args("127.0.0.1:65535", &[])).contains("1 to 65534"));
    let mut silent = Virtual::default();
    folder.set_password("");
    assert!(matches!(folder.probe(&mut silent, &[]).0, Err(Error::NoPassword)));
    fs::remove_file(folder.0.path().join("password")).unwrap();
    assert!(matches!(folder.probe(&mut silent, &[]).0, Err(Error::PasswordFile(..))));
    assert_eq!(silent.now, 0.0);
}

#[test]
fn a_password_file_is_read_by_its_byte_order_mark_or_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        read_password(file.path()).map_err(|why| why.to_string())
    };
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for bytes in ["\u{feff}café \r\nnote".into(), "café \r".into(), utf_16("\u{feff}café \r\n")]
    {
        assert_eq!(read(&bytes).unwrap(), "café ");
    }
    for bytes in [b"caf\xe9".to_vec(), utf_16("cafe")] {
        assert!(read(&bytes).unwrap_err().contains("line 1 is not UTF-8"));
    }
    assert!(read(&[b'x'; 70_000]).unwrap_err().contains("too large"));
}
