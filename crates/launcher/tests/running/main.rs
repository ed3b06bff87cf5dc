//! A launcher that is running, as its page and a second start meet it.

// Only here does HOME move every folder that the launcher reads or writes.
#![cfg(unix)]

mod finding;
mod ports;
mod servers;

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;
use ureq::{Agent, Body, http::Response};

/// It is stopped when dropped.
struct Launcher {
    url: String,
    process: Child,
}

/// The program, with nothing of the real user's environment.
fn command(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_portalspace"));
    command.env_clear().env("HOME", home).args(["--no-open", "--log-level=error"]);
    command
}

/// A home folder that holds the reference pack in `practice`, where no search looks.
fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    write_pack(&home.path().join("practice"));
    home
}

fn write_pack(folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    portalspace_fixtures::write_pack(folder);
}

impl Launcher {
    fn start(home: &TempDir, flags: &[&str]) -> Self {
        let mut command = command(home.path());
        command.arg("--listen=127.0.0.1:0").arg("--data").arg(home.path().join("practice"));
        Self::spawn(command.args(flags))
    }

    fn spawn(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { url: line.rsplit(' ').next().unwrap().into(), process }
    }

    fn get(&self, path: &str) -> Result<Vec<u8>, String> {
        outcome(agent().get(format!("{}/{path}", self.url)).call().unwrap())
    }

    /// As its own page does.
    fn ask(&self, action: &str, body: impl AsRef<[u8]>) -> Result<Value, String> {
        let request = agent().post(format!("{}/launcher/{action}", self.url));
        let answer = outcome(request.header("origin", &self.url).send(body.as_ref()).unwrap())?;
        Ok(serde_json::from_slice(&answer).unwrap())
    }

    /// Each as `NAME=ADDRESS`, without the practice server, which must come first.
    fn servers(&self) -> Vec<String> {
        let catalogue: Value = serde_json::from_slice(&self.get("servers.json").unwrap()).unwrap();
        let (first, rest) = catalogue["servers"].as_array().unwrap().split_first().unwrap();
        assert_eq!(first["practice"], true);
        let text = |server: &Value, key| server[key].as_str().unwrap().to_owned();
        rest.iter().map(|it| format!("{}={}", text(it, "name"), text(it, "address"))).collect()
    }
}

fn agent() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).build().new_agent()
}

fn outcome(mut response: Response<Body>) -> Result<Vec<u8>, String> {
    let (status, body) = (response.status(), response.body_mut().read_to_vec().unwrap());
    if status == 200 {
        Ok(body)
    } else {
        Err(format!("{status}: {}", String::from_utf8_lossy(&body)))
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, String>, cause: &str) {
    let said = outcome.unwrap_err();
    assert!(said.contains(cause) && said.len() < 700, "{said:.900}");
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
