//! Everything between the transport and the world: accounts, refusals and the character list.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
    mem,
    net::SocketAddr,
};

use portalspace_base::Guid;
use portalspace_dat::FileKind;
use portalspace_protocol::{
    message::{
        CharacterError, CharacterList, CharacterSummary, ClientMessage, CreateResult, DataFile,
        DataVersions, GameEvent, Interrogation, NewCharacter, ServerMessage,
    },
    transport::{CLIENT_VERSION, Credential, LoginRequest, Server, ServerEvent},
};

use crate::{character::Newborn, world::World};

/// The game's clock when the server starts, in seconds: too large for 32 bits to keep, as on ACE.
/// It is a whole number of the game's days, so the server starts at the data's first time of day.
const EPOCH: f64 = 41_000.0 * 7620.0;
const MAX_SESSIONS: usize = 128;
/// Beyond this many guests, the one that has gone longest without a login is forgotten.
const MAX_GUESTS: usize = 1000;
/// Beyond this many other accounts, new ones are refused. None is ever forgotten.
const MAX_NAMED_ACCOUNTS: usize = 1000;
/// In characters.
const MAX_ACCOUNT_NAME: usize = 50;
const CHARACTER_SLOTS: usize = 11;
/// How the names of the accounts begin whose characters are made veterans.
const VETERAN: &str = "veteran";
/// From a log-off to the character list, in seconds.
const LOG_OFF_TIME: f64 = 6.0;
/// How long a deleted character can be restored, in seconds.
const RESTORING_TIME: f64 = 3600.0;
/// Between the unrequested pings at the character list, in seconds.
const PING_INTERVAL: f64 = 100.0;

const WRONG_VERSION: &str = "your client is not the correct version for this server";
const WRONG_PASSWORD: &str = "the password entered for this account was not correct";

pub(crate) struct Lobby {
    pub(crate) server: Server,
    pub(crate) world: World,
    /// By name in lower case.
    accounts: BTreeMap<String, Account>,
    clients: BTreeMap<SocketAddr, Client>,
    /// Keyed afresh for each run, so that no password is kept.
    hasher: RandomState,
}

struct Account {
    password_hash: u64,
    last_login: f64,
    characters: Vec<CharacterSummary>,
    /// Those that are deleted, and when each goes for good.
    deleted: BTreeMap<Guid, f64>,
}

struct Client {
    account: String,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Handshake,
    Choosing { next_ping: f64 },
    Playing(Guid),
    LoggingOff { character: Guid, until: f64 },
}

impl Lobby {
    pub(crate) fn new(world: World) -> Self {
        Self {
            server: Server::new(1, EPOCH),
            world,
            accounts: BTreeMap::new(),
            clients: BTreeMap::new(),
            hasher: RandomState::new(),
        }
    }

    /// Handles what the transport has received, and hands it what the world has to send.
    pub(crate) fn exchange(&mut self) {
        while let Some((from, event)) = self.server.poll_event() {
            match event {
                ServerEvent::Login(request) => self.log_in(from, &request),
                ServerEvent::Connected => {
                    self.send(from, &ServerMessage::DddInterrogation(Interrogation::default()));
                    self.list_characters(from)
                }
                // A message that cannot be parsed gets no reply, and the session goes on.
                ServerEvent::Message(message) => ClientMessage::decode(&message.bytes)
                    .ok()
                    .and_then(|message| self.handle_message(from, message)),
                ServerEvent::ClockWrong => self.playing(from).and_then(|who| self.world.expel(who)),
                ServerEvent::Closed => self.forget(from),
            };
        }
        for address in mem::take(&mut self.world.leaving) {
            if let Some(client) = self.clients.get_mut(&address)
                && let Stage::Playing(character) = client.stage
            {
                client.stage =
                    Stage::LoggingOff { character, until: self.world.now + LOG_OFF_TIME };
            }
        }
        for parcel in self.world.outbox.drain(..) {
            self.server.send(parcel.to, parcel.queue, parcel.bytes);
        }
    }

    pub(crate) fn run_timers(&mut self) {
        let now = self.world.now;
        self.server.handle_timeout(now);
        let stages: Vec<_> = self.clients.iter().map(|(&to, client)| (to, client.stage)).collect();
        for (to, stage) in stages {
            match stage {
                Stage::Choosing { next_ping } if now >= next_ping => {
                    let event = GameEvent::PingResponse;
                    self.send(to, &ServerMessage::Event { player: Guid::NONE, sequence: 0, event });
                    self.set_stage(to, Stage::Choosing { next_ping: now + PING_INTERVAL });
                }
                Stage::LoggingOff { character, until }
                    if now >= until && !self.world.is_present(character) =>
                {
                    self.send(to, &ServerMessage::CharacterLogOff);
                    self.list_characters(to);
                }
                _ => {}
            }
        }
    }

    fn log_in(&mut self, from: SocketAddr, request: &LoginRequest) -> Option<()> {
        let name = request.account.to_lowercase();
        if request.version != CLIENT_VERSION {
            return self.boot(from, WRONG_VERSION);
        }
        if self.server.sessions() > MAX_SESSIONS {
            return self.refuse(from, CharacterError::SERVER_FULL);
        }
        let valid_name = (1..=MAX_ACCOUNT_NAME).contains(&name.chars().count());
        let (true, Credential::Password(password)) = (valid_name, &request.credential) else {
            return self.refuse(from, CharacterError::INVALID_ACCOUNT);
        };
        let (password_hash, last_login) = (self.hasher.hash_one((&name, password)), self.world.now);
        if !self.accounts.contains_key(&name) && !self.make_room_for(&name) {
            return self.refuse(from, CharacterError::SERVER_FULL);
        }
        let fresh =
            Account { password_hash, last_login, characters: Vec::new(), deleted: BTreeMap::new() };
        let account = self.accounts.entry(name.clone()).or_insert(fresh);
        if account.password_hash != password_hash {
            return self.boot(from, WRONG_PASSWORD);
        }
        account.last_login = last_login;
        if let Some((&first, _)) = self.clients.iter().find(|(_, client)| client.account == name) {
            self.refuse(first, CharacterError::ALREADY_ONLINE);
            return self.refuse(from, CharacterError::ALREADY_ONLINE);
        }
        tracing::debug!("account {name:?} is logging in");
        self.server.accept(from);
        self.clients.insert(from, Client { account: name, stage: Stage::Handshake });
        Some(())
    }

    /// Says whether there is room for a new account, after forgetting a guest if need be.
    fn make_room_for(&mut self, name: &str) -> bool {
        let guests = self.accounts.iter().filter(|(name, _)| is_guest(name));
        let guest_count = guests.clone().count();
        if !is_guest(name) {
            return self.accounts.len() - guest_count < MAX_NAMED_ACCOUNTS;
        }
        if guest_count < MAX_GUESTS {
            return true;
        }
        let idle = guests.filter(|(name, account)| {
            !self.clients.values().any(|client| client.account == **name)
                && !account.characters.iter().any(|character| self.world.is_present(character.guid))
        });
        let oldest = idle.min_by(|a, b| a.1.last_login.total_cmp(&b.1.last_login));
        let oldest = oldest.map(|(name, _)| name.clone());
        let Some(account) = oldest.and_then(|name| self.accounts.remove(&name)) else {
            return false;
        };
        for character in account.characters {
            self.world.delete_character(character.guid);
        }
        true
    }

    fn handle_message(&mut self, from: SocketAddr, message: ClientMessage) -> Option<()> {
        let client = self.clients.get(&from)?;
        // The account must be repeated just as the character list spelled it.
        let is_own = |account: &str| account == client.account;
        match (client.stage, message) {
            (Stage::Playing(who), ClientMessage::Action { action, .. }) => {
                self.world.handle_action(who, action)
            }
            (Stage::Playing(who), ClientMessage::TurbineChat(line)) => {
                self.world.say_in_room(who, line)
            }
            (Stage::Playing(who), ClientMessage::CharacterLogOff { .. }) => self.world.log_off(who),
            (Stage::Playing(who), ClientMessage::ForceObjectDescSend { object }) => {
                self.world.describe_again(who, object)
            }
            (_, ClientMessage::DddInterrogationResponse(versions)) => {
                self.compare_data(from, &versions)
            }
            (Stage::Choosing { .. }, message) => match message {
                ClientMessage::CharacterCreate(new) if is_own(&new.account) => {
                    self.create(from, &new)
                }
                ClientMessage::CharacterDelete { account, slot } if is_own(&account) => {
                    self.delete(from, slot as usize)
                }
                ClientMessage::CharacterRestore { character } => self.restore(from, character),
                ClientMessage::CharacterEnterWorldRequest => {
                    self.send(from, &ServerMessage::CharacterEnterWorldServerReady)
                }
                ClientMessage::CharacterEnterWorld { character, account } => {
                    self.enter(from, Some(character).filter(|_| is_own(&account)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Only the counts are compared. A file that is not listed is let through, as is an empty cell file.
    fn compare_data(&mut self, from: SocketAddr, versions: &DataVersions) -> Option<()> {
        let kinds = [
            (DataFile::PORTAL, FileKind::Portal),
            (DataFile::CELL, FileKind::Cell),
            (DataFile::LANGUAGE, FileKind::Language),
        ];
        let difference = kinds.into_iter().find_map(|(file, kind)| {
            let ours = self.world.library.files()?.get(kind)?.iterations().ok()?.count();
            let excused = |theirs| theirs == ours || (theirs == 0 && file == DataFile::CELL);
            let theirs = versions.iteration(file).filter(|&theirs| !excused(theirs))?;
            Some(if theirs > ours { "newer than expected" } else { "incomplete" })
        });
        match difference {
            // Like ACE, it names neither the file nor its own version.
            Some(verdict) => self.boot(from, &format!("Your DAT files are {verdict}")),
            None => self.send(from, &ServerMessage::DddEnd),
        }
    }

    fn list_characters(&mut self, to: SocketAddr) -> Option<()> {
        let account = self.clients.get(&to)?.account.clone();
        let (own, now) = (self.accounts.get_mut(&account)?, self.world.now);
        for (gone, _) in own.deleted.extract_if(.., |_, until| now > *until) {
            own.characters.retain(|character| character.guid != gone);
            self.world.delete_character(gone);
        }
        let characters = own.characters.clone();
        let slots = CHARACTER_SLOTS as u32;
        let list = CharacterList { characters, slots, account, has_chat_rooms: true };
        self.send(to, &ServerMessage::CharacterList(list));
        let (online, name) = (self.clients.len() as i32 - 1, self.world.file.name.clone());
        self.send(to, &ServerMessage::ServerName { online, limit: MAX_SESSIONS as i32, name });
        self.set_stage(to, Stage::Choosing { next_ping: self.world.now + PING_INTERVAL })
    }

    /// No new character list follows a success.
    fn create(&mut self, from: SocketAddr, new: &NewCharacter) -> Option<()> {
        if new.skills.len() != NewCharacter::SKILL_COUNT {
            return self.boot(from, WRONG_VERSION);
        }
        let answer =
            |result, character| ServerMessage::CharacterCreateResponse { result, character };
        let name = new.name.trim().to_owned();
        if self.is_taken(&name) {
            // ACE checks in two places, and both answer.
            self.send(from, &answer(CreateResult::NAME_IN_USE, None));
            return self.send(from, &answer(CreateResult::NAME_IN_USE, None));
        }
        let account = self.accounts.get_mut(&self.clients.get(&from)?.account)?;
        let message = match Newborn::new(&self.world.library, &self.world.file, new) {
            Ok(_) if account.characters.len() >= CHARACTER_SLOTS => {
                answer(CreateResult::PENDING, None)
            }
            Ok(newborn) => {
                let guid = self.world.create_character(newborn);
                if new.account.to_lowercase().starts_with(VETERAN) {
                    self.world.make_veteran(guid);
                }
                account.characters.push(CharacterSummary { guid, name, deletion_seconds: 0 });
                answer(CreateResult::OK, account.characters.last().cloned())
            }
            Err(result) => answer(result, None),
        };
        self.send(from, &message)
    }

    /// A deleted character's name is free at once.
    fn is_taken(&self, name: &str) -> bool {
        let mut everybody = self.accounts.values().flat_map(|account| &account.characters);
        everybody
            .any(|it| it.deletion_seconds == 0 && it.name.to_lowercase() == name.to_lowercase())
    }

    fn delete(&mut self, from: SocketAddr, slot: usize) -> Option<()> {
        let account = self.accounts.get_mut(&self.clients.get(&from)?.account)?;
        let character = account.characters.get_mut(slot);
        let Some(character) =
            character.filter(|it| it.deletion_seconds == 0 && !self.world.is_present(it.guid))
        else {
            return self.send(from, &ServerMessage::CharacterError(CharacterError::CANNOT_DELETE));
        };
        // ACE says 1, however long is left.
        character.deletion_seconds = 1;
        account.deleted.insert(character.guid, self.world.now + RESTORING_TIME);
        self.send(from, &ServerMessage::CharacterDelete);
        self.list_characters(from)
    }

    fn restore(&mut self, from: SocketAddr, guid: Guid) -> Option<()> {
        let key = self.clients.get(&from)?.account.clone();
        let account = self.accounts.get(&key)?;
        let slot = account.characters.iter().position(|character| character.guid == guid)?;
        if account.deleted.get(&guid).is_none_or(|&until| self.world.now > until) {
            return self.send(from, &ServerMessage::CharacterError(CharacterError::NOT_OWNED));
        }
        let (result, character) = if self.is_taken(&account.characters[slot].name) {
            (CreateResult::NAME_IN_USE, None)
        } else {
            let account = self.accounts.get_mut(&key)?;
            account.deleted.remove(&guid);
            account.characters[slot].deletion_seconds = 0;
            (CreateResult::OK, Some(account.characters[slot].clone()))
        };
        self.send(from, &ServerMessage::CharacterCreateResponse { result, character })
    }

    fn enter(&mut self, from: SocketAddr, character: Option<Guid>) -> Option<()> {
        let characters = &self.accounts.get(&self.clients.get(&from)?.account)?.characters;
        let error = match character.filter(|&guid| {
            characters.iter().any(|own| own.guid == guid && own.deletion_seconds == 0)
        }) {
            None => CharacterError::NOT_OWNED,
            Some(guid) if self.world.is_present(guid) => CharacterError::STILL_IN_WORLD,
            Some(guid) => {
                self.set_stage(from, Stage::Playing(guid));
                return self.world.enter(guid, from);
            }
        };
        self.send(from, &ServerMessage::CharacterError(error))
    }

    fn playing(&self, address: SocketAddr) -> Option<Guid> {
        match self.clients.get(&address)?.stage {
            Stage::Playing(character) | Stage::LoggingOff { character, .. } => Some(character),
            _ => None,
        }
    }

    fn set_stage(&mut self, address: SocketAddr, stage: Stage) -> Option<()> {
        self.clients.get_mut(&address).map(|client| client.stage = stage)
    }

    pub(crate) fn send(&mut self, to: SocketAddr, message: &ServerMessage) -> Option<()> {
        self.server.send(to, message.queue(), message.encode());
        Some(())
    }

    fn boot(&mut self, address: SocketAddr, because: &str) -> Option<()> {
        let reason = Some(format!(" because {because}"));
        self.dismiss(address, &ServerMessage::AccountBoot { reason })
    }

    fn refuse(&mut self, address: SocketAddr, error: CharacterError) -> Option<()> {
        self.dismiss(address, &ServerMessage::CharacterError(error))
    }

    fn dismiss(&mut self, address: SocketAddr, why: &ServerMessage) -> Option<()> {
        self.send(address, why);
        self.server.close(address);
        self.forget(address)
    }

    fn forget(&mut self, address: SocketAddr) -> Option<()> {
        let character = self.playing(address);
        self.clients.remove(&address);
        self.world.abandon(character?)
    }
}

/// Whether an account's name is of the form that the page makes up for one visit.
fn is_guest(name: &str) -> bool {
    (name.strip_prefix("guest").or(name.strip_prefix(VETERAN)))
        .is_some_and(|rest| rest.len() == 12 && rest.bytes().all(|it| it.is_ascii_hexdigit()))
}
