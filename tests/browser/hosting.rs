//! The page on a host of its own, pointed at a relay.

use std::{
    fs,
    io::{Read, Write},
    net::TcpListener,
    sync::mpsc::{self, Receiver},
    thread,
};

use portalspace_tests::{Browser, Graphics, Product, written_page};
use tempfile::TempDir;

#[test]
fn a_static_copy_of_the_page_plays_through_the_relay_that_it_names() {
    let host = StaticHost::start();
    let relay = Product::start(&["--allow-origin", &host.origin]);
    let url = host.page_for(&relay);

    let browser = Browser::open(Graphics::Unpainted);
    browser.play(&url);
    browser.aim("Inn Door");
    assert!(browser.bounds("#toolbar").y > 500.0, "the style sheets have come too");
}

/// The page on the plainest of static hosts, which sends no policy but to keep each file for a day.
pub(crate) struct StaticHost {
    pub(crate) origin: String,
    /// The path of each request.
    pub(crate) requests: Receiver<String>,
    pub(crate) folder: TempDir,
}

impl StaticHost {
    pub(crate) fn start() -> Self {
        let (folder, listener) = (written_page(), TcpListener::bind("127.0.0.1:0").unwrap());
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let (path, (log, requests)) = (folder.path().to_owned(), mpsc::channel());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (path, log) = (path.clone(), log.clone());
                thread::spawn(move || {
                    let mut request = [0; 4096];
                    let length = stream.read(&mut request).ok()?;
                    let request = str::from_utf8(&request[..length]).ok()?;
                    let name = request.split(' ').nth(1)?.strip_prefix('/')?;
                    log.send(name.to_owned()).ok()?;
                    let kind = match name.rsplit('.').next()? {
                        "js" => "text/javascript",
                        "css" => "text/css",
                        "wasm" => "application/wasm",
                        "svg" => "image/svg+xml",
                        _ => "text/html",
                    };
                    let body = fs::read(path.join(name)).ok()?;
                    let headers = format!("Content-Type: {kind}\r\nCache-Control: max-age=86400");
                    write!(stream, "HTTP/1.0 200 OK\r\n{headers}\r\n\r\n").ok()?;
                    stream.write_all(&body).ok()
                });
            }
        });
        Self { origin, requests, folder }
    }

    /// Writes a copy of the page that names this relay, and gives its URL.
    pub(crate) fn page_for(&self, relay: &Product) -> String {
        let name = format!("{}.html", relay.url.replace(|it: char| !it.is_ascii_digit(), ""));
        let tag = |url: &str| format!(r#"<meta name="portalspace-relay" content="{url}">"#);
        let index = fs::read_to_string(self.folder.path().join("index.html")).unwrap();
        fs::write(self.folder.path().join(&name), index.replace(&tag(""), &tag(&relay.url)))
            .unwrap();
        format!("{}/{name}", self.origin)
    }
}
