//! A sandbox and its clients on a virtual clock.

use std::{
    collections::BTreeMap,
    net::SocketAddr,
    sync::{Arc, LazyLock},
};

use glam::Vec3;
use portalspace_base::{Frame, Guid, Landblock, Position};
use portalspace_dat::{Library, choose};
use portalspace_fixtures::{PACK_FILES, bundled};
use portalspace_protocol::{
    message::*,
    transport::{Client, CloseReason, Event, LoginRequest},
};
use portalspace_sandbox::{Sandbox, WorldFile};

pub(crate) const REFERENCE: &str = include_str!("../../worlds/reference.toml");
const TICK: f64 = 0.02;

pub(crate) fn library() -> Arc<Library> {
    static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| {
        let files = PACK_FILES.map(|name| (name.to_owned(), bundled(&format!("dat/{name}"))));
        Arc::new(Library::new(choose(files).unwrap().files))
    });
    LIBRARY.clone()
}

pub(crate) fn sandbox(world: &str) -> Sandbox {
    Sandbox::new(library(), WorldFile::parse(world).unwrap()).unwrap()
}

/// A place on the level ground around the start.
pub(crate) fn ground(x: f32, y: f32, heading: f32) -> Position {
    Position::outdoors(Landblock(0xA9B4), Frame::facing(Vec3::new(x, y, 94.005), heading)).unwrap()
}

/// The character that the recordings make.
pub(crate) fn new_character(account: &str, name: &str) -> NewCharacter {
    let trained = |skill| [14, 15, 22, 24, 33, 34, 44].contains(&skill);
    let training = |skill| if trained(skill) { Training::TRAINED } else { Training::INACTIVE };
    NewCharacter {
        account: account.into(),
        name: name.into(),
        heritage: 1,
        gender: 1,
        strength: 70,
        endurance: 100,
        coordination: 50,
        quickness: 30,
        focus: 40,
        willpower: 40,
        skills: (0..NewCharacter::SKILL_COUNT).map(training).collect(),
        ..NewCharacter::default()
    }
}

/// What a client has been sent, and the objects that it has been told of.
#[derive(Default)]
pub(crate) struct Log {
    pub(crate) messages: Vec<(f64, ServerMessage)>,
    pub(crate) objects: BTreeMap<Guid, ObjectDescription>,
}

impl Log {
    pub(crate) fn add(&mut self, time: f64, bytes: &[u8]) {
        let message = ServerMessage::decode(bytes).unwrap();
        if let ServerMessage::ObjectCreate(object) = &message {
            self.objects.insert(object.guid, (**object).clone());
        }
        self.messages.push((time, message));
    }

    /// The newest object of that name.
    pub(crate) fn find(&self, name: &str) -> Option<Guid> {
        self.objects.values().rfind(|object| object.info.name == name).map(|object| object.guid)
    }

    pub(crate) fn name(&self, guid: Guid) -> &str {
        let info = self.objects.get(&guid).map(|object| &object.info);
        info.map_or("?", |info| if info.coverage.is_some() { "garment" } else { &info.name })
    }

    /// A message's name, with the flags and codes that a client acts on and no guids or texts.
    pub(crate) fn line(&self, message: &ServerMessage) -> String {
        use ServerMessage as M;
        let of = |guid: &Guid| self.name(*guid);
        let detail = match message {
            M::ObjectCreate(object) => {
                format!("{} {:#X}", of(&object.guid), object.physics.state.bits())
            }
            M::SetState { object, state, .. } => format!("{} {:#X}", of(object), state.bits()),
            M::UpdateMotion { object, movement, .. } => {
                format!("{} {}", of(object), self.motion(movement))
            }
            M::UpdatePosition(update) => {
                format!("{} teleport {}", of(&update.object), update.teleport.0)
            }
            M::Sound { object, sound, .. } => format!("{} {sound}", of(object)),
            M::ParentEvent { child, location, placement, .. } => {
                format!("{} {location} {placement}", of(child))
            }
            M::ObjectDelete { object, .. }
            | M::PickupEvent { object, .. }
            | M::InventoryRemoveObject { object }
            | M::VectorUpdate { object, .. }
            | M::PlayEffect { object, .. }
            | M::ObjDescEvent { object, .. } => of(object).into(),
            M::CharacterError(error) => error.0.to_string(),
            M::CharacterCreateResponse { result, .. } => result.0.to_string(),
            M::UpdateProperty(PropertyUpdate { property, .. }) => match property {
                Property::Int(key, _) => key.0.to_string(),
                Property::Object(key, to) => format!("{} {}", key.0, of(to)),
                _ => String::new(),
            },
            M::Event { event, .. } => match event {
                GameEvent::UseDone { error }
                | GameEvent::AttackDone { error }
                | GameEvent::WeenieError { error }
                | GameEvent::WeenieErrorWithString { error, .. }
                | GameEvent::InventoryServerSaveFailed { error, .. } => format!("{:#X}", error.0),
                GameEvent::Tell { sender_name, .. } => sender_name.clone(),
                GameEvent::WieldObject { item, slots } => {
                    format!("{} {:#X}", of(item), slots.bits())
                }
                GameEvent::IdentifyObjectResponse { appraisal, .. } => {
                    appraisal.success.to_string()
                }
                GameEvent::ViewContents { container, items } => {
                    format!("{} {}", of(container), items.len())
                }
                _ => String::new(),
            },
            _ => String::new(),
        };
        format!("{} {detail}", message.name()).trim_end().into()
    }

    fn motion(&self, movement: &Movement) -> String {
        let go = |to: &MoveTo| {
            let MoveTo { distance, fail_distance, speed, walk_run_threshold, run_rate, .. } = to;
            let figures =
                format!("{distance} {fail_distance:e} {speed} {walk_run_threshold} {run_rate:.2}");
            format!("{:#X} {figures}", to.flags.bits())
        };
        let kind = match &movement.kind {
            MovementKind::Motion { state, stick_to } => {
                let mut text =
                    state.forward.map_or("still".into(), |command| format!("{command:#X}"));
                text.extend(
                    state.actions.iter().map(|action| format!(" action {:#X}", action.command)),
                );
                text.extend(stick_to.map(|target| format!(" sticks to {}", self.name(target))));
                if movement.autonomous {
                    let speeds = [state.forward_speed, state.sidestep_speed, state.turn_speed];
                    text += &format!(" own {:?} {:?} {speeds:.2?}", state.sidestep, state.turn);
                }
                text
            }
            MovementKind::MoveToObject { target, to } => {
                format!("go to {} {}", self.name(*target), go(to))
            }
            MovementKind::MoveToPosition(to) => format!("go {}", go(to)),
            MovementKind::TurnToObject { target, turn, .. } => {
                format!("face {} {:#X}", self.name(*target), turn.flags.bits())
            }
            other => format!("{other:?}"),
        };
        format!("{:#X} {kind}", movement.style)
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        self.messages.iter().map(|(_, message)| self.line(message)).collect()
    }

    /// The lines for the chat log, the tells and the pop-ups.
    pub(crate) fn texts(&self) -> Vec<&str> {
        let texts = self.messages.iter().filter_map(|(_, message)| match message {
            ServerMessage::SystemChat { text, .. }
            | ServerMessage::Event {
                event: GameEvent::Tell { text, .. } | GameEvent::PopupString { text },
                ..
            } => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    pub(crate) fn events(&self) -> impl DoubleEndedIterator<Item = &GameEvent> {
        self.messages.iter().filter_map(|(_, message)| match message {
            ServerMessage::Event { event, .. } => Some(event),
            _ => None,
        })
    }

    /// The properties that were updated, in order.
    pub(crate) fn updates(&self) -> Vec<Property> {
        let updates = self.messages.iter().filter_map(|(_, message)| match message {
            ServerMessage::UpdateProperty(update) => Some(update.property.clone()),
            _ => None,
        });
        updates.collect()
    }

    /// When each line that begins with `start` came.
    pub(crate) fn times(&self, start: &str) -> Vec<f64> {
        let matching = self.messages.iter().filter(|(_, m)| self.line(m).starts_with(start));
        matching.map(|(time, _)| *time).collect()
    }

    /// Asserts that lines with these beginnings came in this order, whatever came between.
    #[track_caller]
    pub(crate) fn assert_has(&self, starts: &[&str]) {
        let lines = self.lines();
        let mut rest = lines.iter();
        for start in starts {
            assert!(
                rest.any(|line| line.starts_with(start)),
                "no {start:?} in its turn in {lines:#?}"
            );
        }
    }
}

pub(crate) struct Peer {
    client: Client,
    address: SocketAddr,
    pub(crate) log: Log,
    pub(crate) closed: Option<CloseReason>,
}

pub(crate) struct Stage {
    pub(crate) now: f64,
    pub(crate) peers: Vec<Peer>,
    sandbox: Sandbox,
}

impl Stage {
    pub(crate) fn new(world: &str) -> Self {
        Self { now: 0.0, peers: Vec::new(), sandbox: sandbox(world) }
    }

    /// A stage with peer 0, "Tester", in the world and an empty log.
    pub(crate) fn playing(world: &str) -> Self {
        let mut stage = Self::new(world);
        stage.join(new_character("tester", "Tester"));
        stage
    }

    pub(crate) fn connect(&mut self, login: LoginRequest) -> usize {
        let address = SocketAddr::from(([127, 0, 0, 1], 5000 + self.peers.len() as u16));
        let client = Client::connect(self.now, login).unwrap();
        self.peers.push(Peer { client, address, log: Log::default(), closed: None });
        self.run(0.3);
        self.peers.len() - 1
    }

    pub(crate) fn join(&mut self, new: NewCharacter) -> usize {
        let account = new.account.clone();
        let peer = self.connect(LoginRequest::new(&account, "secret"));
        self.send(peer, ClientMessage::CharacterCreate(Box::new(new)));
        let Some((_, ServerMessage::CharacterCreateResponse { character: Some(made), .. })) =
            self.peers[peer].log.messages.pop()
        else {
            panic!("no character was made");
        };
        self.send(peer, ClientMessage::CharacterEnterWorld { character: made.guid, account });
        self.act_as(peer, Action::LoginComplete);
        self.peers[peer].log.messages.clear();
        peer
    }

    pub(crate) fn send(&mut self, peer: usize, message: ClientMessage) {
        self.send_bytes(peer, message.queue(), message.encode());
    }

    pub(crate) fn send_bytes(&mut self, peer: usize, queue: u16, bytes: Vec<u8>) {
        self.peers[peer].client.send(queue, bytes);
        self.exchange();
    }

    pub(crate) fn disconnect(&mut self, peer: usize) {
        self.peers[peer].client.disconnect();
        self.exchange();
    }

    pub(crate) fn act_as(&mut self, peer: usize, action: Action) {
        self.send(peer, ClientMessage::Action { sequence: 0, action });
    }

    /// As peer 0, like the next few.
    pub(crate) fn act(&mut self, action: Action) {
        self.act_as(0, action);
    }

    pub(crate) fn go(&mut self, position: Position) {
        let sequences = ReportSequences::default();
        self.act(Action::AutonomousPosition { position, sequences, contact: true });
        self.run(TICK);
    }

    pub(crate) fn use_on(&mut self, name: &str, seconds: f64) {
        self.act(Action::Use { object: self.find(name) });
        self.run(seconds);
    }

    pub(crate) fn wield(&mut self, name: &str) {
        let item = self.find(name);
        let slots = self.log().objects[&item].info.valid_slots.unwrap();
        self.act(Action::GetAndWieldItem { item, slots });
    }

    /// Logs off and enters again, with a log that begins at the entry.
    pub(crate) fn enter_again(&mut self) {
        let (character, account) = (self.find("Tester"), "tester".into());
        self.send(0, ClientMessage::CharacterLogOff { character: Some(character) });
        self.run_until("CharacterList", 10.0);
        self.peers[0].log = Log::default();
        self.send(0, ClientMessage::CharacterEnterWorld { character, account });
        self.act(Action::LoginComplete);
    }

    pub(crate) fn examine(&mut self, object: Guid) -> Appraisal {
        self.act(Action::IdentifyObject { object });
        match self.log().events().next_back() {
            Some(GameEvent::IdentifyObjectResponse { appraisal, .. }) => (**appraisal).clone(),
            other => panic!("{other:?} is no appraisal"),
        }
    }

    pub(crate) fn log(&self) -> &Log {
        &self.peers[0].log
    }

    pub(crate) fn clear(&mut self) {
        self.peers[0].log.messages.clear();
    }

    #[track_caller]
    pub(crate) fn find(&self, name: &str) -> Guid {
        self.log().find(name).unwrap_or_else(|| panic!("no {name} has been seen"))
    }

    pub(crate) fn run(&mut self, seconds: f64) {
        let end = self.now + seconds;
        self.exchange();
        while self.now < end {
            self.now = end.min(self.now + TICK);
            self.sandbox.handle_timeout(self.now);
            self.peers.iter_mut().for_each(|peer| peer.client.handle_timeout(self.now));
            self.exchange();
        }
    }

    /// Runs until peer 0 has had a line that begins with `start`.
    #[track_caller]
    pub(crate) fn run_until(&mut self, start: &str, limit: f64) {
        let deadline = self.now + limit;
        while self.log().times(start).is_empty() {
            assert!(self.now < deadline, "no {start:?} in {:#?}", self.log().lines());
            self.run(0.25);
        }
    }

    fn exchange(&mut self) {
        for peer in &mut self.peers {
            while let Some(transmit) = peer.client.poll_transmit() {
                self.sandbox.handle_datagram(
                    self.now,
                    peer.address,
                    transmit.port,
                    &transmit.bytes,
                );
            }
        }
        while let Some(transmit) = self.sandbox.poll_transmit() {
            let peer = self.peers.iter_mut().find(|peer| peer.address == transmit.to).unwrap();
            peer.client.handle_datagram(self.now, transmit.port, &transmit.bytes);
            assert_eq!(peer.client.counters().bad_checksums, 0);
            while let Some(event) = peer.client.poll_event() {
                match event {
                    Event::Message(message) => peer.log.add(self.now, &message.bytes),
                    Event::Closed(reason) => peer.closed = Some(reason),
                    Event::Offered | Event::Connected => {}
                }
            }
        }
    }
}
