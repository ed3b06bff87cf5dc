//! A ChromeDriver process on a free port.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
};

use portalspace_fixtures::chromium;
use tempfile::TempDir;

const ATTEMPTS: usize = 30;

/// It is stopped when dropped.
pub(crate) struct Driver {
    pub(crate) url: String,
    process: Child,
    /// Holds the browser's profile, which a killed driver would leave behind.
    _scratch: TempDir,
}

impl Driver {
    /// The driver asks for a free IPv6 port, and gives up if that number is taken on IPv4. Closed
    /// connections hold many for a minute, so that is worth another try.
    pub(crate) fn start() -> Self {
        for _ in 0..ATTEMPTS {
            match Self::attempt() {
                Ok(driver) => return driver,
                Err(said) if said.contains("port not available") => {}
                Err(said) => panic!("ChromeDriver did not start:\n{said}"),
            }
        }
        panic!("ChromeDriver found no free port in {ATTEMPTS} attempts");
    }

    /// Fails with all that the driver said.
    fn attempt() -> Result<Self, String> {
        let program = chromium::driver()?;
        let scratch = tempfile::tempdir().unwrap();
        let (output, writer) = std::io::pipe().unwrap();
        let process = Command::new(program)
            .arg("--port=0")
            .env("TMPDIR", scratch.path())
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .map_err(|cause| cause.to_string())?;
        let mut driver = Self { url: String::new(), process, _scratch: scratch };
        let (mut output, mut said) = (BufReader::new(output), String::new());
        while output.read_line(&mut said).is_ok_and(|length| length > 0) {
            if let Some((_, port)) = said.split_once("successfully on port ") {
                driver.url = format!("http://127.0.0.1:{}", port.trim_end().trim_end_matches('.'));
                thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
                return Ok(driver);
            }
        }
        Err(said)
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
