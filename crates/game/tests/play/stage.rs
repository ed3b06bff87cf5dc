//! A server and its clients on a virtual clock. A stage stands for its first client.

use std::{
    collections::VecDeque,
    net::SocketAddr,
    ops::{Deref, DerefMut},
    sync::{Arc, LazyLock},
};

use glam::Vec2;
use portalspace_base::Guid;
use portalspace_dat::Library;
use portalspace_game::*;
use portalspace_protocol::transport::{Server, ServerTransmit};
use portalspace_sandbox::{Sandbox, WorldFile};

use crate::peer::{Peer, login, pack};

pub(crate) const REFERENCE: &str = include_str!("../../../sandbox/worlds/reference.toml");
/// Every frame rate that is tried divides this, as does the server's.
const TICKS_A_SECOND: u64 = 720;
const SERVER_RATE: u64 = 60;
const FIRST_CLIENT_PORT: u16 = 5000;

/// The reference world, with new characters starting elsewhere.
pub(crate) fn starting_at(x: f32, y: f32, heading: f32) -> String {
    REFERENCE.replacen("at = [84, 60] }", &format!("at = [{x}, {y}], heading = {heading} }}"), 1)
}

pub(crate) enum Host {
    Sandbox(Box<Sandbox>),
    /// Says only what a test tells it to.
    Scripted(Server),
    Silent,
}

pub(crate) struct Stage {
    pub(crate) host: Host,
    pub(crate) peers: Vec<Peer>,
    pub(crate) frame_rate: u64,
    /// Each way, in seconds.
    pub(crate) latency: f64,
    tick: u64,
    upstream: VecDeque<(f64, (usize, Transmit))>,
    downstream: VecDeque<(f64, ServerTransmit)>,
}

impl Stage {
    pub(crate) fn on(host: Host) -> Self {
        let (peers, upstream, downstream) = Default::default();
        Self { host, peers, frame_rate: 60, latency: 0.0, tick: 0, upstream, downstream }
    }

    pub(crate) fn new(world: &str) -> Self {
        static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| Arc::new(Library::new(pack())));
        let sandbox = Sandbox::new(LIBRARY.clone(), WorldFile::parse(world).unwrap()).unwrap();
        Self::on(Host::Sandbox(Box::new(sandbox)))
    }

    /// With one player standing in the world, whose record is empty.
    pub(crate) fn playing(world: &str) -> Self {
        let mut stage = Self::new(world);
        stage.join("tester");
        stage
    }

    pub(crate) fn now(&self) -> f64 {
        self.tick as f64 / TICKS_A_SECOND as f64
    }

    pub(crate) fn connect(&mut self, login: Login) -> usize {
        self.peers.push(Peer::connect(self.now(), login));
        self.peers.len() - 1
    }

    pub(crate) fn join(&mut self, account: &str) -> usize {
        let peer = self.connect(login(account));
        self.settle(peer);
        peer
    }

    /// Waits for a peer to stand in the world, and empties its record.
    #[track_caller]
    pub(crate) fn settle(&mut self, peer: usize) {
        self.until(20.0, |stage| stage.peers[peer].phase() == Phase::World);
        self.run(1.5);
        self.peers[peer].clear();
    }

    pub(crate) fn command_as(&mut self, peer: usize, command: Command) {
        let now = self.now();
        self.peers[peer].game.handle_command(now, command);
        self.exchange();
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.command_as(0, command);
    }

    /// Says yes to the question on show.
    #[track_caller]
    pub(crate) fn agree(&mut self) {
        let question = self.game.question().expect("nothing is being asked");
        self.command(Command::Answer(question.id, true));
    }

    pub(crate) fn tap(&mut self, control: Control) {
        self.command(Command::Press(control));
        self.command(Command::Release(control));
    }

    pub(crate) fn hold(&mut self, control: Control, seconds: f64) {
        self.command(Command::Press(control));
        self.run(seconds);
        self.command(Command::Release(control));
    }

    /// Turns the player, and waits for the camera to follow.
    pub(crate) fn face(&mut self, heading: f32) {
        self.command(Command::Face(heading));
        self.run(1.2);
    }

    pub(crate) fn click_at(&mut self, pixel: Vec2, button: Control) {
        self.command(Command::Point(Some(pixel)));
        self.tap(button);
    }

    #[track_caller]
    pub(crate) fn pixel_of(&self, guid: Guid) -> Vec2 {
        self.session().click_points(guid).next().unwrap_or_else(|| panic!("{guid} is not in view"))
    }

    #[track_caller]
    pub(crate) fn click(&mut self, guid: Guid) {
        self.click_at(self.pixel_of(guid), Control::Select);
    }

    /// As a browser reports one: two clicks, and then the double-click.
    #[track_caller]
    pub(crate) fn double_click(&mut self, guid: Guid) {
        self.click(guid);
        self.run(0.1);
        self.tap(Control::Select);
        self.tap(Control::SelectAndUse);
    }

    pub(crate) fn run(&mut self, seconds: f64) {
        (0..(seconds * TICKS_A_SECOND as f64).round() as u64).for_each(|_| self.step());
    }

    /// Gives the seconds that it took.
    #[track_caller]
    pub(crate) fn until(&mut self, limit: f64, done: impl Fn(&Self) -> bool) -> f64 {
        let start = self.now();
        while !done(self) {
            assert!(self.now() - start < limit, "not within {limit} s: {}", self.account());
            self.run(1.0 / SERVER_RATE as f64);
        }
        self.now() - start
    }

    #[track_caller]
    pub(crate) fn until_heard(&mut self, limit: f64, words: &str) -> f64 {
        self.until(limit, |stage| stage.heard(words))
    }

    fn account(&self) -> String {
        let place = self.game.session().and_then(|session| session.position(session.player()));
        let said = [self.sent_names(), self.toasts(), self.statuses(), self.chat()];
        format!(
            "{:?} {} {:?} at {place:?}\n{said:?}",
            self.phase(),
            self.ending(),
            self.game.refusal()
        )
    }

    fn step(&mut self) {
        self.tick += 1;
        let (now, tick) = (self.now(), self.tick);
        let due = |rate: u64| tick.is_multiple_of(TICKS_A_SECOND / rate);
        match &mut self.host {
            Host::Sandbox(sandbox) if due(SERVER_RATE) => sandbox.handle_timeout(now),
            Host::Scripted(server) if due(SERVER_RATE) => server.handle_timeout(now),
            _ => {}
        }
        if due(self.frame_rate) {
            self.peers.iter_mut().for_each(|peer| peer.frame(now));
        }
        self.exchange();
    }

    pub(crate) fn exchange(&mut self) {
        let now = self.now();
        for (index, peer) in self.peers.iter_mut().enumerate() {
            let leaving = peer.drain(now).into_iter();
            self.upstream.extend(leaving.map(|sent| (now + self.latency, (index, sent))));
        }
        while let Some((_, (peer, Transmit { port, bytes }))) =
            self.upstream.pop_front_if(|(due, _)| *due <= now)
        {
            match &mut self.host {
                Host::Sandbox(sandbox) => sandbox.handle_datagram(now, address(peer), port, &bytes),
                Host::Scripted(server) => server.handle_datagram(now, address(peer), port, &bytes),
                Host::Silent => {}
            }
        }
        while let Some(transmit) = self.host.poll_transmit() {
            self.downstream.push_back((now + self.latency, transmit));
        }
        while let Some((_, sent)) = self.downstream.pop_front_if(|(due, _)| *due <= now) {
            let peer = &mut self.peers[usize::from(sent.to.port() - FIRST_CLIENT_PORT)];
            peer.game.handle_datagram(now, sent.port, &sent.bytes);
            peer.events.extend(std::iter::from_fn(|| peer.game.poll_event()));
        }
    }
}

impl Host {
    fn poll_transmit(&mut self) -> Option<ServerTransmit> {
        match self {
            Self::Sandbox(sandbox) => sandbox.poll_transmit(),
            Self::Scripted(server) => {
                while let Some((from, _)) = server.poll_event() {
                    server.accept(from);
                }
                server.poll_transmit()
            }
            Self::Silent => None,
        }
    }
}

pub(crate) fn address(peer: usize) -> SocketAddr {
    SocketAddr::from(([127, 0, 0, 1], FIRST_CLIENT_PORT + peer as u16))
}

impl Deref for Stage {
    type Target = Peer;

    fn deref(&self) -> &Peer {
        &self.peers[0]
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut Peer {
        &mut self.peers[0]
    }
}
