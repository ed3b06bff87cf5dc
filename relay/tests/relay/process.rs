//! The `portalspace-relay` program: its folders, log, signals and file descriptors.

use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader};
use std::net::Ipv4Addr;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;
use tokio::signal::unix::{SignalKind, signal};

use crate::support::{Backend, Endpoint, P, Player, read_all, until};

fn program() -> OsString {
    std::env::var_os("CARGO_BIN_EXE_portalspace-relay").expect("cargo names the program")
}

/// A child that does not outlive its test.
pub(crate) struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Program {
    pub at: Endpoint,
    process: Process,
    log: NamedTempFile,
}

impl Program {
    pub(crate) fn start(flags: &[&str]) -> Self {
        Self::start_with(Command::new(program()), flags)
    }

    fn start_with(mut command: Command, flags: &[&str]) -> Self {
        let log = NamedTempFile::new().unwrap();
        command.arg("--listen=127.0.0.1:0").args(flags);
        Self::spawn(command.stderr(log.reopen().unwrap()), log)
    }

    fn spawn(command: &mut Command, log: NamedTempFile) -> Self {
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("Listening on http://");
        let address = address.unwrap_or_else(|| panic!("{}", fs::read_to_string(&log).unwrap()));
        Self { at: Endpoint(address.parse().unwrap()), process, log }
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub(crate) async fn assert_exits_cleanly(&mut self) {
        until(async || self.process.0.try_wait().unwrap().is_some()).await;
        assert!(self.process.0.wait().unwrap().success());
    }
}

#[tokio::test]
async fn sigterm_sends_the_will_and_the_log_has_addresses_but_no_payloads() {
    let backend = Backend::new().await;
    let flags =
        [&backend.flag(), "--log-format=json", "--log-level=debug", "--trusted-proxy=127.0.0.1"];
    let mut relay = Program::start(&flags);
    let mut player = relay.at.join_as(&[("x-forwarded-for", "192.0.2.1")]).await;
    player.set_will(&[(P, b"swordfish")]).await;
    let source = player.greet(&backend).await;
    relay.signal("TERM");
    assert_eq!(player.farewell().await, "1001 The relay is shutting down.");
    assert_eq!(backend.receive(0).await.0, b"swordfish");
    relay.assert_exits_cleanly().await;

    let log = relay.log();
    assert!(!log.contains("swordfish") && !log.contains("hello") && !log.contains("welcome"));
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for message in ["player connected", "player disconnected"] {
        let line = lines.iter().find(|line| line["message"] == message).unwrap();
        assert_eq!([&line["player"], &line["source"]], ["192.0.2.1", &source.to_string()]);
    }
}

#[tokio::test]
async fn every_other_signal_that_ends_the_process_sends_the_will_too() {
    // While this process handles these, its children cannot inherit a runner's ignoring of them.
    let _handled = [SignalKind::hangup(), SignalKind::quit()].map(|kind| signal(kind).unwrap());
    for name in ["INT", "HUP", "QUIT", "USR1", "USR2", "ALRM", "XCPU"] {
        let backend = Backend::new().await;
        let mut relay = Program::start(&[&backend.flag()]);
        let mut player = relay.at.join().await;
        player.set_will(&[(P, b"will")]).await;
        player.greet(&backend).await;
        relay.signal(name);
        assert_eq!(player.farewell().await, "1001 The relay is shutting down.");
        assert_eq!(backend.receive(0).await.0, b"will");
        relay.assert_exits_cleanly().await;
    }
}

#[tokio::test]
async fn under_nohup_a_closed_terminal_stops_nothing() {
    let backend = Backend::new().await;
    let mut nohup = Command::new("nohup");
    nohup.arg(program());
    let relay = Program::start_with(nohup, &[&backend.flag()]);
    let mut player = relay.at.join().await;
    relay.signal("HUP");
    player.greet(&backend).await;
    relay.at.join().await.greet(&backend).await;
}

#[tokio::test]
async fn running_out_of_file_descriptors_stops_nobody_who_is_playing() {
    let backend = Backend::new().await;
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -n 32 && exec \"$0\" \"$@\""]).arg(program());
    let relay = Program::start_with(limited, &[&backend.flag(), "--handshake-timeout=600"]);
    let mut player = relay.at.join().await;
    let mut crowd = Vec::new();
    for _ in 0..50 {
        crowd.push(relay.at.tcp().await);
    }
    until(async || relay.log().contains("cannot accept connections")).await;
    player.greet(&backend).await;

    let latecomer = Player::upgrade(crowd.remove(0), "ws://localhost/ws", &[]).await.unwrap();
    assert_eq!(latecomer.farewell().await, "1013 The relay is overloaded. Try again later.");

    drop(crowd);
    until(async || relay.at.metric("http_connections").await == 1).await;
    relay.at.join().await.greet(&backend).await;
    player.greet(&backend).await;
}

#[tokio::test]
async fn folders_give_the_page_and_only_the_data_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("icons")).unwrap();
    for name in ["index.html", "icons/a.svg", ".hidden", "CLIENT_Portal.DAT", "other.dat"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let (folder, backend) = (folder.path().to_str().unwrap(), Backend::new().await);
    let relay = Program::start(&[&backend.flag(), "--www", folder, "--data", folder]);
    for (path, body) in [
        ("/", "index.html"),
        ("/icons/a.svg", "icons/a.svg"),
        ("/data/client_portal.dat", "CLIENT_Portal.DAT"),
    ] {
        assert_eq!(relay.at.get(path, &[]).await.text(), body);
    }
    for path in ["/.hidden", "/CLIENT_Portal.DAT", "/data/other.dat", "/data/index.html"] {
        assert_eq!(relay.at.get(path, &[]).await.status, 404, "{path}");
    }
}

#[tokio::test]
async fn skipped_entries_are_logged_with_their_line() {
    let list = NamedTempFile::new().unwrap();
    let home = "<ServerItem><name>Home</name><server_host>127.0.0.1</server_host></ServerItem>";
    let faulty = "<ServerItem><name>A & B</name></ServerItem>\n<ServerIten></ServerItem>\n\
                  <ServerItem><name>A < B</name></ServerItem>";
    let text = format!("<List>\n<ServerItem><name>A</name></ServerItem>\n{home}\n{faulty}</List>");
    fs::write(&list, text).unwrap();
    let backend = Backend::new().await;
    let log =
        Program::start(&[&backend.flag(), "--server-list", list.path().to_str().unwrap()]).log();
    assert!(log.contains("line 2: entry skipped: it has no <server_host>"), "{log}");
    assert!(log.contains("line 3: \"Home\" skipped: 127.0.0.1 is private"), "{log}");
    assert!(log.contains("line 4: entry skipped: bad XML: write & as &amp;"), "{log}");
    assert!(log.contains("line 5: entry skipped: bad XML: close tag `</ServerItem>`"), "{log}");
    assert!(log.contains("line 6: entry skipped: bad XML: write < as &lt;"), "{log}");
}

#[tokio::test]
async fn a_log_that_nobody_reads_stops_nobody_and_counts_what_it_drops() {
    let backend = Backend::new().await;
    let mut command = Command::new(program());
    command.args(["--listen=127.0.0.1:0", "--trusted-proxy=127.0.0.1", &backend.flag()]);
    let mut relay = Program::spawn(command.stderr(Stdio::piped()), NamedTempFile::new().unwrap());
    let mut player = relay.at.join().await;
    player.set_will(&[(P, b"will")]).await;
    let mut visitors = (1..).map(Ipv4Addr::from_bits);
    while relay.at.metric("log_dropped_total{reason=\"unread\"}").await == 0 {
        let requests = visitors.by_ref().take(200).map(refused_request).collect::<String>();
        send_all(relay.at, &requests).await;
    }
    player.greet(&backend).await;
    relay.signal("TERM");
    assert_eq!(player.farewell().await, "1001 The relay is shutting down.");
    assert_eq!(backend.receive(0).await.0, b"will");
    relay.assert_exits_cleanly().await;
}

#[tokio::test]
async fn one_visitor_cannot_flood_the_log_or_silence_another() {
    let backend = Backend::new().await;
    let mut relay = Program::start(&[&backend.flag(), "--trusted-proxy=127.0.0.1"]);
    let [loud, quiet] = [1, 2].map(|last| refused_request(Ipv4Addr::new(192, 0, 2, last)));
    send_all(relay.at, &(loud.repeat(200) + &quiet)).await;
    let unlogged = relay.at.metric("log_dropped_total{reason=\"repeated\"}").await as usize;
    relay.signal("TERM");
    relay.assert_exits_cleanly().await;
    let [loud, quiet] = ["192.0.2.1", "192.0.2.2"].map(|who| relay.log().matches(who).count());
    assert!((20..30).contains(&loud), "{loud}");
    assert_eq!((loud + unlogged, quiet), (200, 1));
}

fn refused_request(visitor: Ipv4Addr) -> String {
    format!("GET / HTTP/1.1\r\nhost: unknown.example\r\nx-forwarded-for: {visitor}\r\n\r\n")
}

async fn send_all(at: Endpoint, requests: &str) {
    let (mut from, mut to) = at.tcp().await.into_split();
    let all = format!("{requests}GET /healthz HTTP/1.1\r\nconnection: close\r\n\r\n");
    let (sent, answers) = tokio::join!(to.write_all(all.as_bytes()), read_all(&mut from));
    assert!(sent.is_ok() && answers.ends_with(b"ok\n"));
}

#[test]
fn an_endless_file_is_refused_and_a_long_line_is_quoted_in_part() {
    let long = NamedTempFile::new().unwrap();
    fs::write(&long, format!("{} = 1", "k".repeat(1 << 20))).unwrap();
    for (flags, cause) in [
        (&["--config=/dev/zero"][..], "over 4 MiB"),
        (&["--server-list=/dev/zero"], "over 4 MiB"),
        (&["--tls-cert=/dev/zero", "--tls-key=/dev/zero"], "over 4 MiB"),
        (&["--config", long.path().to_str().unwrap()], "kkk…kkk"),
    ] {
        let output = Command::new(program()).arg("--server=127.0.0.1:9").args(flags).output();
        let error = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(error.contains(cause) && error.len() < 600, "{flags:?}: {error:.600}");
    }
}

#[tokio::test]
async fn a_launchers_list_names_its_servers_by_connect_string() {
    let (list, backend) = (NamedTempFile::new().unwrap(), Backend::new().await);
    let address = format!("<connect_string>{}</connect_string>", backend.address());
    fs::write(&list, format!("<ServerItem><name>A</name>{address}</ServerItem>")).unwrap();
    let flags = ["--allow-private-servers", "--server-list", list.path().to_str().unwrap()];
    let relay = Program::start(&flags);
    relay.at.try_join("/ws/A", &[]).await.unwrap().greet(&backend).await;
}

#[test]
fn a_failure_to_start_is_one_line_and_an_exit_status() {
    let output = Command::new(program()).arg("--config=missing.toml").output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), error.lines().count()), (Some(1), 1));
    assert!(error.starts_with("error: cannot read missing.toml: "), "{error}");
}
