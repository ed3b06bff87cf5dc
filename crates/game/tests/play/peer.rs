//! One client as a page runs it, with a record of all that it has sent and shown.

use std::{collections::BTreeMap, rc::Rc, sync::LazyLock};

use glam::Vec3;
use portalspace_base::{CellId, Guid};
use portalspace_dat::{Answer, Files, Key, LandblockInfo, Library, PatchLayer, Record, choose};
use portalspace_fixtures::{PACK_FILES, bundled};
use portalspace_game::*;
use portalspace_physics::Body;
use portalspace_protocol::{
    message::{Action, ClientMessage},
    transport::Packet,
};

pub(crate) fn pack() -> Files {
    choose(PACK_FILES.map(|name| (name.to_owned(), bundled(&format!("dat/{name}"))))).unwrap().files
}

static FILES: LazyLock<Files> = LazyLock::new(pack);

pub(crate) fn login(account: &str) -> Login {
    Login {
        account: account.into(),
        password: "secret".into(),
        data: DataIterations::of(&FILES).unwrap(),
        overlay: Default::default(),
        quick_start: true,
        seed: account.bytes().map(u64::from).sum(),
    }
}

pub(crate) struct Peer {
    pub(crate) game: Game,
    /// While set, the library's requests go unanswered.
    pub(crate) starved: bool,
    pub(crate) events: Vec<Event>,
    /// Read back from the datagrams, with the time of each.
    pub(crate) sent: Vec<(f64, ClientMessage)>,
    pub(crate) library: Rc<Library>,
    /// The layers that the server has sent, as a page would store them.
    pub(crate) layers: Vec<Vec<u8>>,
    /// The worker's library, once it has an overlay.
    pub(crate) patched: Option<Library>,
    asked: Vec<Key>,
    /// Each message's pieces, by its number and then theirs.
    fragments_seen: BTreeMap<u32, BTreeMap<u16, Vec<u8>>>,
}

impl Peer {
    pub(crate) fn connect(now: f64, login: Login) -> Self {
        let library = Rc::new(Library::fed());
        Self {
            game: Game::connect(now, login, library.clone()).unwrap(),
            starved: false,
            events: Vec::new(),
            sent: Vec::new(),
            library,
            layers: Vec::new(),
            patched: None,
            asked: Vec::new(),
            fragments_seen: BTreeMap::new(),
        }
    }

    /// What one frame asks for comes after the next, as from a worker.
    pub(crate) fn frame(&mut self, now: f64) {
        self.game.update(now);
        if !self.starved {
            let wanted = [self.library.take_wanted(), self.library.take_wanted_later()].concat();
            for key in std::mem::replace(&mut self.asked, wanted) {
                let patched = self.patched.as_ref().map(|library| library.answer(key));
                self.library.supply(key, patched.unwrap_or_else(|| FILES.answer(key)));
            }
            if let Some(pieces) = self.game.poll_layer() {
                let layer = PatchLayer::open(pieces.concat()).unwrap();
                self.library.forget(&layer.keys());
                self.patched.get_or_insert_with(|| Library::new(pack())).add_layer(layer);
                self.layers.push(pieces.concat());
                self.game.handle_layer_applied();
            }
        }
    }

    /// Has the data give an outdoor cell to a house, before its landblock loads. The pack has no houses.
    pub(crate) fn grant_plot(&self, cell: CellId, house: Guid) {
        let (landblock, key) = (cell.landblock(), LandblockInfo::key(cell.landblock()));
        let mut info = (*Library::new(pack()).get::<LandblockInfo>(landblock).unwrap()).clone();
        info.restrictions = Some([(cell, house)].into());
        self.library.supply(key, Answer::Bytes(info.encode(key.id)));
    }

    /// Takes the game's events, and gives its datagrams.
    pub(crate) fn drain(&mut self, now: f64) -> Vec<Transmit> {
        self.events.extend(std::iter::from_fn(|| self.game.poll_event()));
        let transmits: Vec<_> = std::iter::from_fn(|| self.game.poll_transmit()).collect();
        for transmit in &transmits {
            for fragment in Packet::decode(&transmit.bytes).unwrap().fragments {
                let pieces = self.fragments_seen.entry(fragment.sequence).or_default();
                let is_new = pieces.insert(fragment.index, fragment.data).is_none();
                if is_new && pieces.len() == usize::from(fragment.count) {
                    let whole: Vec<u8> = pieces.values().flatten().copied().collect();
                    self.sent.push((now, ClientMessage::decode(&whole).unwrap()));
                }
            }
        }
        transmits
    }

    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.sent.clear();
    }

    #[track_caller]
    pub(crate) fn session(&self) -> &Session {
        self.game.session().unwrap_or_else(|| panic!("not in the world: {:?}", self.game.ending()))
    }

    pub(crate) fn phase(&self) -> Phase {
        self.game.phase()
    }

    pub(crate) fn ending(&self) -> String {
        self.game.ending().map(Ending::to_string).unwrap_or_default()
    }

    pub(crate) fn named(&self, name: &str) -> Vec<Guid> {
        self.session().objects().filter(|object| object.name() == name).map(Object::guid).collect()
    }

    /// The oldest object of that name.
    #[track_caller]
    pub(crate) fn find(&self, name: &str) -> Guid {
        *self.named(name).first().unwrap_or_else(|| panic!("there is no {name}"))
    }

    pub(crate) fn player(&self) -> Guid {
        self.session().player()
    }

    #[track_caller]
    pub(crate) fn body(&self, guid: Guid) -> &Body {
        self.session().body(guid).unwrap_or_else(|| panic!("{guid} has no body"))
    }

    #[track_caller]
    pub(crate) fn place_of(&self, guid: Guid) -> Vec3 {
        self.body(guid).position().frame.origin
    }

    pub(crate) fn place(&self) -> Vec3 {
        self.place_of(self.player())
    }

    pub(crate) fn heading(&self) -> f32 {
        self.body(self.player()).position().frame.heading()
    }

    /// How many degrees `who` is from facing `target`.
    pub(crate) fn off_facing(&self, who: Guid, target: Guid) -> f32 {
        let ahead = self.body(who).position().frame.rotation * Vec3::Y;
        let towards = self.place_of(target) - self.place_of(who);
        ahead.truncate().angle_to(towards.truncate()).to_degrees().abs()
    }

    pub(crate) fn selection(&self) -> Option<Guid> {
        self.session().selection().map(Object::guid)
    }

    pub(crate) fn carries(&self, guid: Guid) -> bool {
        self.session().carried().any(|item| item.guid() == guid)
    }

    pub(crate) fn sent_names(&self) -> Vec<&'static str> {
        self.sent.iter().map(|(_, message)| message.name()).collect()
    }

    pub(crate) fn count(&self, name: &str) -> usize {
        self.sent.iter().filter(|(_, message)| message.name() == name).count()
    }

    pub(crate) fn actions(&self) -> impl DoubleEndedIterator<Item = (f64, &Action)> {
        self.sent.iter().filter_map(|(time, message)| match message {
            ClientMessage::Action { action, .. } => Some((*time, action)),
            _ => None,
        })
    }

    #[track_caller]
    pub(crate) fn last_action(&self) -> &Action {
        self.actions().next_back().expect("nothing was sent").1
    }

    pub(crate) fn received(&self, name: &str) -> usize {
        self.events.iter().filter(|e| matches!(e, Event::Received(got) if *got == name)).count()
    }

    pub(crate) fn toasts(&self) -> Vec<&str> {
        self.texts(|event| if let Event::Toast(text) = event { Some(text) } else { None })
    }

    pub(crate) fn statuses(&self) -> Vec<&str> {
        self.texts(|event| if let Event::Status(text) = event { Some(text) } else { None })
    }

    pub(crate) fn chat(&self) -> Vec<&str> {
        self.texts(|event| if let Event::Chat(line) = event { Some(&line.text) } else { None })
    }

    pub(crate) fn heard(&self, words: &str) -> bool {
        self.chat().iter().any(|line| line.contains(words))
    }

    fn texts(&self, text: impl Fn(&Event) -> Option<&String>) -> Vec<&str> {
        self.events.iter().filter_map(text).map(String::as_str).collect()
    }
}
