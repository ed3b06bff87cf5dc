//! The page on a host of its own, pointed at a relay.

use std::{
    fs,
    io::{Read, Write},
    net::TcpListener,
    path::PathBuf,
    thread,
};

use portalspace_tests::{Browser, Graphics, Product, written_page};

#[test]
fn a_static_copy_of_the_page_plays_through_the_relay_that_it_names() {
    let folder = written_page();
    let origin = serve(folder.path().to_owned());
    let relay = Product::start(&["--allow-origin", &origin]);
    let index = folder.path().join("index.html");
    let tag = |url: &str| format!(r#"<meta name="portalspace-relay" content="{url}">"#);
    fs::write(&index, fs::read_to_string(&index).unwrap().replace(&tag(""), &tag(&relay.url)))
        .unwrap();

    let browser = Browser::open(Graphics::Unpainted);
    browser.play(&format!("{origin}/index.html"));
    browser.aim("Inn Door");
    assert!(browser.bounds("#toolbar").y > 500.0, "the style sheets have come too");
}

/// The plainest of static hosts. Gives its origin.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let folder = folder.clone();
            thread::spawn(move || {
                let mut request = [0; 4096];
                let length = stream.read(&mut request).ok()?;
                let name = str::from_utf8(&request[..length])
                    .ok()?
                    .split(' ')
                    .nth(1)?
                    .strip_prefix('/')?;
                let kind = match name.rsplit('.').next()? {
                    "js" => "text/javascript",
                    "css" => "text/css",
                    "wasm" => "application/wasm",
                    "svg" => "image/svg+xml",
                    _ => "text/html",
                };
                let body = fs::read(folder.join(name)).ok()?;
                write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n").ok()?;
                stream.write_all(&body).ok()
            });
        }
    });
    origin
}
