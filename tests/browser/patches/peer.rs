//! A server on loopback that patches as ACE does, and lets its player in with ACE's recorded messages.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::{Arc, Mutex, Weak},
    thread,
    time::{Duration, Instant},
};

use portalspace_base::{Guid, Landblock, RecordId};
use portalspace_dat::{Library, Record, Region, Terrain, choose};
use portalspace_fixtures::{PACK_FILES, bundled, json_lines};
use portalspace_protocol::{
    message::*,
    transport::{Port, Server, ServerEvent},
};
use portalspace_tests::udp_pair;

const START: Landblock = Landblock(0xA9B4);
const PLAYER: Guid = Guid(0x5000_0001);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Conduct {
    /// It has no patch.
    Plain,
    Patch,
    /// It sends only the first of its patch's two records.
    Stall,
    /// The second does not unpack.
    Corrupt,
}

/// It stops when dropped.
pub(super) struct Peer {
    port: u16,
    state: Arc<Mutex<State>>,
}

struct State {
    conduct: Conduct,
    /// The portal and cell versions of each login.
    logins: Vec<[u32; 2]>,
    requests: usize,
}

impl Peer {
    pub(super) fn start(conduct: Conduct) -> Self {
        let sockets = udp_pair();
        let port = sockets[0].local_addr().unwrap().port();
        let state = Arc::new(Mutex::new(State { conduct, logins: Vec::new(), requests: 0 }));
        let weak = Arc::downgrade(&state);
        thread::spawn(move || serve(&sockets, &weak));
        Self { port, state }
    }

    /// For `--server`.
    pub(super) fn named(&self, name: &str) -> String {
        format!("{name}=127.0.0.1:{}", self.port)
    }

    pub(super) fn behave(&self, conduct: Conduct) {
        self.state.lock().unwrap().conduct = conduct;
    }

    /// The versions that it has been told and how many records it has been asked for, since the
    /// last call.
    pub(super) fn take_record(&self) -> (Vec<[u32; 2]>, usize) {
        let mut state = self.state.lock().unwrap();
        (std::mem::take(&mut state.logins), std::mem::take(&mut state.requests))
    }
}

fn serve(sockets: &[UdpSocket; 2], state: &Weak<Mutex<State>>) {
    let (mut server, start, mut buffer) = (Server::new(1, 0.0), Instant::now(), [0; 2048]);
    let files = PACK_FILES.map(|name| (name.to_owned(), bundled(&format!("dat/{name}"))));
    let library = Library::new(choose(files).unwrap().files);
    while let Some(state) = state.upgrade() {
        for (socket, port) in sockets.iter().zip([Port::First, Port::Second]) {
            socket.set_read_timeout(Some(Duration::from_millis(5))).unwrap();
            while let Ok((size, from)) = socket.recv_from(&mut buffer) {
                server.handle_datagram(start.elapsed().as_secs_f64(), from, port, &buffer[..size]);
            }
        }
        server.handle_timeout(start.elapsed().as_secs_f64());
        while let Some((client, event)) = server.poll_event() {
            let answers = match event {
                ServerEvent::Login(_) => {
                    server.accept(client);
                    continue;
                }
                ServerEvent::Connected => {
                    vec![list(), ServerMessage::DddInterrogation(Interrogation::default())]
                }
                ServerEvent::Message(message) => {
                    let message = ClientMessage::decode(&message.bytes).unwrap();
                    state.lock().unwrap().answer(message, &library)
                }
                _ => continue,
            };
            say(&mut server, client, answers);
        }
        while let Some(transmit) = server.poll_transmit() {
            let socket = &sockets[usize::from(transmit.port.offset())];
            // The relay may have closed its socket already.
            let _ = socket.send_to(&transmit.bytes, transmit.to);
        }
    }
}

fn say(server: &mut Server, client: SocketAddr, messages: Vec<ServerMessage>) {
    for message in messages {
        server.send(client, message.queue(), message.encode());
    }
}

impl State {
    fn answer(&mut self, message: ClientMessage, library: &Library) -> Vec<ServerMessage> {
        match message {
            ClientMessage::DddInterrogationResponse(versions) => {
                let told = [DataFile::PORTAL, DataFile::CELL];
                let told = told.map(|file| versions.iteration(file).unwrap());
                self.logins.push(told);
                if self.conduct == Conduct::Plain || told == super::NEW {
                    return vec![ServerMessage::DddEnd];
                }
                self.patch(library)
            }
            ClientMessage::DddEnd => vec![ServerMessage::DddEnd],
            ClientMessage::DddRequestData { record: id, .. } => {
                self.requests += 1;
                let mut terrain = Terrain::clone(&library.get(START).unwrap());
                terrain.heights = terrain.heights.map(|height| height - 1);
                vec![ServerMessage::DddData(Some(record(DataFile::CELL, id, terrain.encode(id))))]
            }
            ClientMessage::CharacterEnterWorldRequest => {
                vec![ServerMessage::CharacterEnterWorldServerReady]
            }
            ClientMessage::CharacterEnterWorld { .. } => world(),
            message if message.name() == "CharacterLogOff" => {
                vec![ServerMessage::CharacterLogOff, list()]
            }
            _ => Vec::new(),
        }
    }

    fn patch(&self, library: &Library) -> Vec<ServerMessage> {
        let (mut region, id) = (Region::clone(&library.get(()).unwrap()), Region::key(()).id);
        region.heights = region.heights.map(|height| height - 1.0);
        let mut records = vec![
            record(DataFile::PORTAL, id, region.encode(id)),
            record(DataFile::LANGUAGE, RecordId(0x2100_0001), vec![1; 9]),
        ];
        records[1].compressed = self.conduct == Conduct::Corrupt;
        let patch =
            |file, iteration, download, discard| Patch { file, iteration, download, discard };
        let patches = vec![
            patch(DataFile::PORTAL, 2073, vec![records[0].record], vec![]),
            patch(DataFile::LANGUAGE, 995, vec![records[1].record], vec![]),
            patch(DataFile::CELL, 983, vec![], vec![Terrain::key(START).id]),
        ];
        let total_bytes = records.iter().map(|record| record.bytes.len() as u32).sum();
        records.truncate(if self.conduct == Conduct::Stall { 1 } else { 2 });
        let records = records.into_iter().map(|record| ServerMessage::DddData(Some(record)));
        [ServerMessage::DddBegin { total_bytes, patches }].into_iter().chain(records).collect()
    }
}

fn record(file: DataFile, record: RecordId, bytes: Vec<u8>) -> PatchRecord {
    PatchRecord { file, record_type: 0, record, iteration: 0, compressed: false, bytes }
}

fn list() -> ServerMessage {
    let characters =
        vec![CharacterSummary { guid: PLAYER, name: "Ann".into(), deletion_seconds: 0 }];
    ServerMessage::CharacterList(CharacterList { characters, slots: 1, ..Default::default() })
}

/// What ACE says to a player who enters.
fn world() -> Vec<ServerMessage> {
    let mut lines = json_lines("recordings/d1_use_far.messages.jsonl");
    lines.retain(|line| line["dir"] == "s2c");
    let from = lines.iter().position(|line| line["name"] == "GameEvent.PlayerDescription").unwrap();
    let to = lines.iter().position(|line| line["name"] == "SetState").unwrap();
    let bytes = lines[from..=to].iter().map(|it| hex::decode(it["hex"].as_str().unwrap()).unwrap());
    bytes.map(|bytes| ServerMessage::decode(&bytes).unwrap()).collect()
}
