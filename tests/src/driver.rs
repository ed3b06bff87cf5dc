//! A browser's WebDriver process, on a free port.

use std::{
    io::{self, BufRead, BufReader, PipeReader},
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use portalspace_fixtures::{browsers, chromium};
use tempfile::TempDir;

use crate::{browser::GIVE_UP, product::at_home};

const ATTEMPTS: usize = 30;

/// It is stopped when dropped.
pub(crate) struct Driver {
    pub(crate) url: String,
    /// The driver, after the X server if it needs one.
    processes: Vec<Child>,
    /// Holds the browser's profile, which a killed driver would leave behind.
    scratch: TempDir,
}

impl Driver {
    /// The driver asks for a free IPv6 port, and gives up if that number is taken on IPv4. Closed
    /// connections hold many for a minute, so that is worth another try.
    pub(crate) fn for_chromium() -> Self {
        let program = chromium::driver().unwrap();
        for _ in 0..ATTEMPTS {
            let mut driver = Self::new();
            let output = driver.spawn(Command::new(&program).arg("--port=0"));
            match read_past(output, "successfully on port ") {
                Ok(port) => {
                    driver.url = format!("http://127.0.0.1:{}", port.trim_end_matches('.'));
                    return driver;
                }
                Err(said) if said.contains("port not available") => {}
                Err(said) => panic!("ChromeDriver did not start:\n{said}"),
            }
        }
        panic!("ChromeDriver found no free port in {ATTEMPTS} attempts");
    }

    pub(crate) fn for_firefox() -> Self {
        let (mut driver, mut command) =
            (Self::new(), Command::new(browsers::geckodriver().unwrap()));
        driver.give_desktop(&mut command);
        let output = driver.spawn(command.args(["--port=0", "--websocket-port=0"]));
        driver.url = format!("http://{}", read_past(output, "Listening on ").unwrap());
        driver
    }

    /// It takes no port 0, and says nothing when it is ready.
    pub(crate) fn for_webkit() -> Self {
        let (mut driver, mut command) = (Self::new(), Command::new(browsers::webkit().unwrap()));
        driver.give_desktop(&mut command);
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut output = driver.spawn(command.arg(format!("--port={}", address.port())));
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        let started = Instant::now();
        while TcpStream::connect(address).is_err() {
            assert!(started.elapsed() < GIVE_UP, "WebKitWebDriver did not start");
            thread::sleep(Duration::from_millis(40));
        }
        driver.url = format!("http://{address}");
        driver
    }

    fn new() -> Self {
        Self { url: String::new(), processes: Vec::new(), scratch: tempfile::tempdir().unwrap() }
    }

    /// Gives a browser a home folder and a screen of its own. With no screen it has no WebGL.
    fn give_desktop(&mut self, command: &mut Command) {
        let mut server = Command::new(browsers::x_server().unwrap());
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]);
        let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let display = BufReader::new(server.stdout.take().unwrap()).lines().next();
        self.processes.push(server);
        let display = format!(":{}", display.expect("Xvfb did not start").unwrap());
        at_home(command, self.scratch.path()).env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
    }

    fn spawn(&mut self, command: &mut Command) -> PipeReader {
        let (output, writer) = io::pipe().unwrap();
        command.env("TMPDIR", self.scratch.path()).stdin(Stdio::null());
        let process = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn();
        // The command would keep the pipe open after the driver had ended.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        self.processes.push(process.unwrap());
        output
    }
}

/// Gives the rest of the line that has `words`, or else all that was said.
fn read_past(output: PipeReader, words: &str) -> Result<String, String> {
    let (mut output, mut said) = (BufReader::new(output), String::new());
    while output.read_line(&mut said).is_ok_and(|length| length > 0) {
        if let Some((_, rest)) = said.split_once(words) {
            thread::spawn(move || io::copy(&mut output, &mut io::sink()));
            return Ok(rest.trim_end().into());
        }
    }
    Err(said)
}

impl Drop for Driver {
    fn drop(&mut self) {
        for process in self.processes.iter_mut().rev() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}
