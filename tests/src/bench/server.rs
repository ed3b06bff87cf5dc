//! The practice server on the page's clock, with a crowd that it did not make itself.

use std::{
    fs,
    net::{SocketAddr, UdpSocket},
    path::Path,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

use crate::udp_pair;
use portalspace_base::Position;
use portalspace_dat::{Library, open_folder};
use portalspace_protocol::transport::{MAX_DATAGRAM, Port};
use portalspace_sandbox::{Sandbox, WorldFile};

use super::crowd::Crowd;

/// How soon a listening thread notices that the server has stopped.
const STOP_POLL: Duration = Duration::from_millis(200);

/// For one visit by one page. It stops when dropped.
pub struct Server {
    pub address: SocketAddr,
    inbox: Sender<Input>,
}

enum Input {
    Datagram(SocketAddr, Port, Vec<u8>),
    Crowd(usize),
    Idle,
    Stop,
}

impl Server {
    pub fn start(folder: &Path, start: Position) -> Self {
        let sockets = udp_pair();
        let (inbox, inputs) = mpsc::channel();
        for (socket, port) in sockets.iter().zip([Port::First, Port::Second]) {
            let (socket, inbox) = (socket.try_clone().unwrap(), inbox.clone());
            thread::spawn(move || listen(&socket, port, &inbox));
        }
        let address = sockets[0].local_addr().unwrap();
        let library = Arc::new(Library::new(open_folder(folder).unwrap().files));
        let world = WorldFile::parse(&fs::read_to_string(folder.join("world.toml")).unwrap());
        let sandbox = Sandbox::new(library.clone(), world.unwrap()).unwrap();
        thread::spawn(move || serve(sandbox, Crowd::new(library, start), &sockets, &inputs));
        Self { address, inbox }
    }

    /// Players come or go over the next frames, until there are this many.
    pub fn set_crowd(&self, size: usize) {
        self.inbox.send(Input::Crowd(size)).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.inbox.send(Input::Stop);
    }
}

fn listen(socket: &UdpSocket, port: Port, inbox: &Sender<Input>) {
    socket.set_read_timeout(Some(STOP_POLL)).unwrap();
    let mut buffer = [0; MAX_DATAGRAM];
    let mut next = || match socket.recv_from(&mut buffer) {
        Ok((size, from)) => Input::Datagram(from, port, buffer[..size].to_vec()),
        Err(_) => Input::Idle,
    };
    while inbox.send(next()).is_ok() {}
}

fn serve(
    mut sandbox: Sandbox,
    mut crowd: Crowd,
    sockets: &[UdpSocket; 2],
    inputs: &Receiver<Input>,
) {
    let mut now = 0.0;
    for input in inputs {
        match input {
            Input::Datagram(from, port, bytes) => match <[u8; 8]>::try_from(&*bytes) {
                // See `rig.js`.
                Ok(time) => {
                    now = f64::from_be_bytes(time);
                    crowd.advance(now).iter().for_each(|message| sandbox.send(from, message));
                    sandbox.handle_timeout(now);
                }
                Err(_) => sandbox.handle_datagram(now, from, port, &bytes),
            },
            Input::Crowd(size) => crowd.size = size,
            Input::Idle => {}
            Input::Stop => return,
        }
        while let Some(transmit) = sandbox.poll_transmit() {
            let socket = &sockets[usize::from(transmit.port.offset())];
            // The relay's socket closes with the page.
            let _ = socket.send_to(&transmit.bytes, transmit.to);
        }
    }
}
