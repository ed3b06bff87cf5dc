//! A server for players who bring their own data files, and the steps that they take.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use crate::{Browser, Product, udp_pair};

/// The practice server on a folder of data, with the world file there if it has one.
pub struct Host {
    /// It serves the data too.
    pub product: Product,
    /// The practice server's first.
    pub port: u16,
}

impl Host {
    pub fn start(folder: &Path) -> Self {
        let port = udp_pair()[0].local_addr().unwrap().port();
        let (number, world) = (port.to_string(), folder.join("world.toml"));
        let mut flags = vec!["--practice-port", &number, "--data", folder.to_str().unwrap()];
        if world.exists() {
            flags.extend(["--world", world.to_str().unwrap()]);
        }
        Self { product: Product::start(&flags), port }
    }

    /// Another relay, to which this is a real server named Home.
    pub fn relay(&self, flags: &[&str]) -> Product {
        Product::start(&[&["--server", &self.named("Home")], flags].concat())
    }

    /// For `--server`.
    pub fn named(&self, name: &str) -> String {
        format!("{name}=127.0.0.1:{}", self.port)
    }
}

pub fn choose_folder(browser: &Browser, folder: &Path) {
    browser.wait("shown('#data-drop')");
    browser.fill("#data-folder", folder.to_str().unwrap());
}

/// Makes an account and a character, both called `name`, and waits for all that is in sight.
pub fn enter(browser: &Browser, name: &str) {
    choose_new_character(browser, name);
    browser.wait_for_world();
    browser.wait("P.stats().pendingJobs === 0");
}

pub fn choose_new_character(browser: &Browser, name: &str) {
    browser.log_in(name, "secret");
    browser.wait("shown('#no-characters')");
    browser.fill("#new-name", name);
    browser.click("#create");
    browser.click("#character-list button");
}

/// Passes a relay's traffic on, and counts what is asked of `/data`.
pub struct Meter {
    pub url: String,
    requests: Arc<AtomicUsize>,
}

impl Meter {
    pub fn before(relay: &Product) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, requests) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::default());
        let (address, count) = (relay.url.replace("http://", ""), Arc::clone(&requests));
        thread::spawn(move || {
            for page in listener.incoming().flatten() {
                let Ok(relay) = TcpStream::connect(&address) else { break };
                for (from, to) in [(&page, &relay), (&relay, &page)] {
                    let (from, to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                    let count = Arc::clone(&count);
                    thread::spawn(move || pass_on(from, to, &count));
                }
            }
        });
        Self { url, requests }
    }

    /// Since the last call.
    pub fn take_requests(&self) -> usize {
        self.requests.swap(0, Ordering::Relaxed)
    }
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, requests: &AtomicUsize) -> io::Result<()> {
    to.set_nodelay(true)?;
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        requests.fetch_add(buffer[..length].starts_with(b"GET /data/").into(), Ordering::Relaxed);
        to.write_all(&buffer[..length])?;
    }
    to.shutdown(Shutdown::Both)
}
