//! A network between the page and a relay, which fails as a test tells it to.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

use portalspace_tests::Product;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    /// The connection is closed with no answer.
    Refuse,
    BadGateway,
    /// The connection stays open, and no answer ever comes.
    Hold,
}

pub(super) struct Network {
    pub(super) url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub(super) struct State {
    /// For the next requests for data, from the last to the first. `None` lets one through.
    pub(super) plan: Vec<Option<Fault>>,
    /// For all other requests for data.
    pub(super) lasting: Option<Fault>,
    /// Both ends of each WebSocket: the page's, then the relay's.
    pub(super) sockets: Vec<[TcpStream; 2]>,
    held: Vec<TcpStream>,
}

impl Network {
    pub(super) fn before(relay: &Product) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, state) = (format!("http://{}", listener.local_addr().unwrap()), Arc::default());
        let (address, shared) = (relay.url.replace("http://", ""), Arc::clone(&state));
        thread::spawn(move || {
            for page in listener.incoming().flatten() {
                let (address, state) = (address.clone(), Arc::clone(&shared));
                thread::spawn(move || serve(page, &address, &state));
            }
        });
        Self { url, state }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Only the page notices, so the relay sends no will and the server keeps the session.
    pub(super) fn cut_socket(&self) {
        self.state().sockets.last().unwrap()[0].shutdown(Shutdown::Both).unwrap();
    }
}

/// One request, since the relay is asked to close the connection after it.
fn serve(mut page: TcpStream, relay: &str, state: &Mutex<State>) -> io::Result<()> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        let mut byte = [0];
        page.read_exact(&mut byte)?;
        head.push(byte[0].into());
    }
    if head.starts_with("GET /data/") {
        let mut state = state.lock().unwrap();
        match state.plan.pop().unwrap_or(state.lasting) {
            Some(Fault::Refuse) => return Ok(()),
            Some(Fault::BadGateway) => {
                return page.write_all(b"HTTP/1.0 502 Bad Gateway\r\ncontent-length: 0\r\n\r\n");
            }
            Some(Fault::Hold) => {
                state.held.push(page);
                return Ok(());
            }
            None => {}
        }
    }
    let mut relay = TcpStream::connect(relay)?;
    relay.write_all(head.replace("Connection: keep-alive", "Connection: close").as_bytes())?;
    if head.starts_with("GET /ws") {
        page.set_nodelay(true)?;
        relay.set_nodelay(true)?;
        state.lock().unwrap().sockets.push([page.try_clone()?, relay.try_clone()?]);
        let (mut from, mut to) = (page.try_clone()?, relay.try_clone()?);
        thread::spawn(move || io::copy(&mut from, &mut to));
    }
    let _ = io::copy(&mut relay, &mut page);
    page.shutdown(Shutdown::Both)
}
