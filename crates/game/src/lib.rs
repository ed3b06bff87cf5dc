//! The client's rules: login, the world model, movement, selection, interaction, combat and chat.
//! No I/O, no clock, no browser and no GPU.

mod bindings;
mod camera;
mod character;
mod chat;
mod command;
mod context;
mod creation;
mod event;
mod failure;
mod features;
mod link;
mod lobby;
mod map;
mod names;
mod numbers;
mod options;
mod patching;
mod picking;
mod search;
mod session;
mod text;
mod world;

use std::rc::Rc;

use portalspace_base::{
    Guid,
    scene::{Scene, Source},
};
use portalspace_dat::Library;
use portalspace_protocol::message::{ClientMessage, GameEvent, ServerMessage};
pub use portalspace_protocol::{
    message::CharacterSummary,
    transport::{Port, Transmit},
};

pub use crate::{
    bindings::{Bindings, Control, Preset, Rebinds, SLOTS},
    camera::CameraMode,
    character::{Expertise, Gauge, Sheet, SheetLine, Stat, Vitae},
    chat::{ChatKind, ChatLine, ChatTab, StaffChannel, typed::is_chat_command},
    command::{Command, Destination, ItemCommand, Panel, Sex, Verb},
    context::Question,
    creation::{
        AttributeField, Choice, ChoiceField, Creation, CreationCommand, CreationForm, Shade,
        SkillField,
    },
    event::{Effect, Event},
    failure::{Failure, FailureReason},
    features::{
        activity::{CombatBar, Stance},
        barber::{BarberCommand, BarberView},
        book::{BookCommand, BookView},
        bulk::BulkCommand,
        career::{CareerView, Title},
        changes::{Change, Delta},
        chess::{ChessCommand, ChessPiece, ChessSide, ChessStage, ChessView, Square},
        contracts::{ContractCommand, ContractPlace, ContractStage, ContractView},
        examine::{Comparison, Difference, Examination, Row, Section},
        housing::{
            Cost, ForSale, Guest, GuestList, HouseCommand, HouseKind, HouseTerms, HousingView,
            OwnHouse,
        },
        inventory::WornSlot,
        item::{Contents, Item, Load},
        item_list::{Category, ItemOrder, ItemQuery},
        milestones::Milestone,
        name_tags::NameTag,
        pointer::Hover,
        properties::{Properties, PropertyTable},
        radar::{Blip, BlipColour, BlipShape, Radar},
        social::{
            Allegiance, Fellow, Fellowship, Friend, Member, Preference, SocialCommand, SocialView,
            Squelched,
        },
        sound::Voice,
        spellbook::{
            ActiveSpell, SPELL_BARS, SpellChoice, SpellCommand, SpellTarget,
            components::{Component, MOST_STOCKED},
            expiry::SPELL_ENDING,
            filter::{SpellFilter, SpellGroup},
        },
        staff::StaffCommand,
        trade::{Offer, TradeView},
        vendor::{Priced, Shop},
        wayfinding::DungeonMark,
    },
    link::{Lag, NetworkFigures},
    lobby::{DataIterations, Ending, Login, Outlook},
    map::{Coordinates, DungeonPlan, Tile},
    numbers::grouped,
    options::{Options, ScriptOptions, Trace, ViewLoaded},
    patching::{MAX_OVERLAY_BYTES, PatchFault, PatchProgress},
    search::Search,
    session::{Permission, Session},
    world::{Class, Object},
};
use crate::{event::Outbox, link::Link, lobby::Lobby, patching::Patcher};

/// One connection to a server, from logging in to its end. Times are seconds of wall time.
///
/// Feed it with the `handle_*` methods and call [`update`](Self::update) every frame. After any of
/// those, drain [`poll_transmit`](Self::poll_transmit) and [`poll_event`](Self::poll_event), and
/// fetch what its library has been asked for. A server may also patch the data files: see
/// [`poll_layer`](Self::poll_layer).
pub struct Game {
    pub options: Options,
    library: Rc<Library>,
    link: Link,
    lobby: Lobby,
    patcher: Patcher,
    session: Option<Session>,
    out: Outbox,
    announced: Phase,
    /// While there is no session: those that were open in the last one, or are to be in the next.
    panels: Vec<Panel>,
}

/// What a new connection takes over from one that was lost. No request is, so none is sent twice.
#[derive(Clone)]
pub struct Bookmark {
    character: Guid,
    panels: Vec<Panel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Connecting,
    Characters,
    /// Entering the world, or held in a teleport until the destination has loaded.
    Loading,
    World,
    /// See [`Game::ending`].
    Ended,
}

impl Game {
    pub fn connect(now: f64, login: Login, library: Rc<Library>) -> Result<Self, Ending> {
        // The server sends the name back, and takes no character for an account of another name.
        if let Some(objection) = text::objection(&login.account) {
            return Err(Ending::BadAccount(objection));
        }
        let link = Link::connect(now, &login.account, &login.password)
            .map_err(|cause| Ending::BadAccount(names::capitalised(format!("{cause}."))))?;
        Ok(Self {
            options: Options::default(),
            library,
            link,
            patcher: Patcher::new(login.versions(), &login.overlay),
            lobby: Lobby::new(login),
            session: None,
            out: Outbox::default(),
            announced: Phase::Connecting,
            panels: Vec::new(),
        })
    }

    pub fn handle_datagram(&mut self, now: f64, port: Port, datagram: &[u8]) {
        self.link.handle_datagram(now, port, datagram);
        self.receive(now);
        self.flush();
    }

    pub fn handle_command(&mut self, now: f64, command: Command) {
        match (command, &mut self.session) {
            (Command::Disconnect, _) => self.lobby.end(Ending::Left),
            (command, None) if self.patcher.progress().is_some() => {
                self.out.events.extend(command.refusal_outside_world())
            }
            (Command::CreateCharacter { name, sex }, None) => self.lobby.create(name, sex),
            (Command::Creation(command), None) => {
                self.lobby.handle_creation(now, command, &mut self.out)
            }
            (Command::Delete(character), None) => self.lobby.ask_to_delete(character),
            (Command::Answer(id, yes), None) => self.lobby.answer(now, id, yes, &mut self.out),
            (Command::Restore(character), None) => {
                self.lobby.restore(now, character, &mut self.out)
            }
            (Command::Enter(character), None) => self.lobby.enter(now, character, &mut self.out),
            (command, Some(session)) => session.handle_command(now, command, &self.options),
            (command, None) => self.out.events.extend(command.refusal_outside_world()),
        }
        self.flush();
    }

    /// Carries out a command, and tells of its end by [`Event::Attempted`]. It fails at once, with
    /// no event, unless the player is in the world and idle.
    pub fn attempt(&mut self, now: f64, command: Command) -> Result<(), Failure> {
        let session = self.session.as_mut().ok_or_else(Failure::outside_world)?;
        session.attempt(now, command, &self.options)?;
        self.flush();
        Ok(())
    }

    /// Has the server appraise an object, with no window. [`Event::Appraised`] brings the answer.
    pub fn appraise(&mut self, guid: Guid) -> Result<(), Failure> {
        self.session.as_mut().ok_or_else(Failure::outside_world)?.appraise(guid);
        Ok(())
    }

    pub fn open_add_on_window(&mut self, number: u8) {
        if let Some(session) = &mut self.session {
            session.open(Panel::AddOn(number));
        }
    }

    /// The renderer runs scripts, and hands over the hooks in them that are sounds.
    pub fn handle_script_sound(&mut self, source: Source, hook: portalspace_dat::Action) {
        if let Some(session) = &mut self.session {
            session.handle_script_sound(source, hook);
        }
    }

    /// Runs timers and physics up to `now`, and composes the session's scene.
    pub fn update(&mut self, now: f64) {
        self.link.handle_timeout(now);
        self.receive(now);
        let world = self.session.as_mut().map(|session| &*session.world_mut());
        if let Err(fault) = self.patcher.update(now, world, &self.library, &mut self.out) {
            self.lobby.end(Ending::Patch(fault));
        }
        match &mut self.session {
            None if self.patcher.progress().is_some() => {}
            Some(session) => session.update(now, self.link.server_time(now), &self.options),
            None => self.lobby.update(now, &self.library, self.options.viewport, &mut self.out),
        }
        self.flush();
    }

    /// The pieces of a [`PatchLayer`](portalspace_dat::PatchLayer) that the server has sent. The host keeps it
    /// for this server, puts it into effect in the library, and then calls
    /// [`handle_layer_applied`](Self::handle_layer_applied).
    pub fn poll_layer(&mut self) -> Option<Vec<Vec<u8>>> {
        self.patcher.poll_layer()
    }

    pub fn handle_layer_applied(&mut self) {
        self.patcher.handle_applied(self.session.as_mut().map(Session::world_mut), &mut self.out);
        self.flush();
    }

    /// `Some` while the server's patch is being taken, which holds back the character list.
    pub fn patch_progress(&self) -> Option<PatchProgress> {
        self.patcher.progress()
    }

    /// How many records the server has yet to send of the ground round the player.
    pub fn cells_awaited(&self) -> usize {
        self.patcher.cells_awaited()
    }

    /// The versions of the data files, with all the patches taken.
    pub fn data_versions(&self) -> DataIterations {
        self.patcher.versions()
    }

    pub fn poll_transmit(&mut self) -> Option<Transmit> {
        self.link.poll_transmit()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.out.events.pop_front()
    }

    /// A sound that is due. A host with no speakers need never ask.
    pub fn poll_voice(&mut self) -> Option<Voice> {
        self.session.as_mut()?.poll_voice()
    }

    pub fn phase(&self) -> Phase {
        match (&self.session, self.lobby.phase()) {
            (Some(session), _) => session.phase(),
            (None, Phase::Characters) if self.patcher.progress().is_some() => Phase::Connecting,
            (None, phase) => phase,
        }
    }

    /// The character's stay in the world, from entering it to logging off.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// The yes-or-no question on show, in the world or at the character list.
    pub fn question(&self) -> Option<&Question> {
        self.session.as_ref().map_or(self.lobby.questions.current(), Session::question)
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.lobby.ending()
    }

    pub fn server_name(&self) -> &str {
        &self.lobby.server_name
    }

    pub fn characters(&self) -> &[CharacterSummary] {
        &self.lobby.list.characters
    }

    /// How many characters the account may have, deleted ones included.
    pub fn character_slots(&self) -> u32 {
        self.lobby.list.slots
    }

    /// The character that is being designed.
    pub fn creation(&self) -> Option<CreationForm> {
        self.lobby.form()
    }

    pub fn is_creating(&self) -> bool {
        self.lobby.is_creating()
    }

    /// Whether a character is being made, deleted or restored.
    pub fn awaits_server(&self) -> bool {
        self.lobby.awaits_server()
    }

    /// Takes the design that was open, so that it can outlast this connection.
    pub fn take_creation(&mut self) -> Option<Creation> {
        self.lobby.take_creation()
    }

    /// Opens a design from an earlier connection, once the character list has come.
    pub fn resume_creation(&mut self, now: f64, creation: Creation) {
        self.lobby.resume_creation(now, creation);
    }

    /// `None` unless a character is, or at the ending was, in the world or on its way in.
    pub fn bookmark(&self) -> Option<Bookmark> {
        let panels = self.session.as_ref().map_or(&self.panels[..], Session::panels).to_vec();
        Some(Bookmark { character: self.lobby.character?, panels })
    }

    /// Has a new connection go straight back into the world.
    pub fn resume(&mut self, Bookmark { character, panels }: Bookmark) {
        self.lobby.enter_when_able(character);
        self.panels = panels;
    }

    /// Whether the character cannot enter yet, because its last stay has not ended.
    pub fn awaits_log_off(&self) -> bool {
        self.lobby.awaits_log_off()
    }

    /// What to draw behind the design.
    pub fn preview(&self) -> Option<&Scene> {
        self.lobby.preview()
    }

    /// Why the last attempt to make, delete, restore or enter a character failed.
    pub fn refusal(&self) -> Option<&str> {
        self.lobby.refusal.as_deref()
    }

    pub fn network(&self) -> NetworkFigures {
        self.link.figures()
    }

    fn receive(&mut self, now: f64) {
        while let Some(received) = self.link.poll_message(&mut self.out) {
            match received {
                Ok(message) => match self.patcher.handle_message(now, message, &mut self.out) {
                    Ok(Some(message)) => self.dispatch(now, message),
                    Ok(None) => {}
                    Err(fault) => self.lobby.end(Ending::Patch(fault)),
                },
                Err(reason) => {
                    let fault = self.patcher.interruption(reason.to_string());
                    self.lobby.end(fault.map_or(Ending::Connection(reason), Ending::Patch))
                }
            }
        }
    }

    fn dispatch(&mut self, now: f64, message: ServerMessage) {
        match &message {
            // The description comes before PlayerCreate, so it is what starts a session.
            ServerMessage::Event { player, event: GameEvent::PlayerDescription(_), .. }
            | ServerMessage::PlayerCreate { player } => {
                self.session.get_or_insert_with(|| {
                    let (account, library) = (&self.lobby.list.account, self.library.clone());
                    let mut session = Session::new(now, *player, account, library, &self.options);
                    session.reopen(&std::mem::take(&mut self.panels));
                    session
                });
            }
            ServerMessage::CharacterLogOff | ServerMessage::CharacterList(_) => self.session = None,
            _ => {}
        }
        self.lobby.handle_message(&message, &mut self.out);
        match &mut self.session {
            Some(session) => {
                session.handle_message(now, message, &self.options);
                self.out.append(session.outbox());
            }
            None => self.out.events.extend(chat::line_for(&message, None).map(Event::Chat)),
        }
    }

    fn flush(&mut self) {
        if let Some(session) = &mut self.session {
            self.out.append(session.outbox());
        }
        if self.out.messages.iter().any(|it| matches!(it, ClientMessage::CharacterLogOff { .. })) {
            self.lobby.character = None;
        }
        if self.lobby.ending().is_some() {
            if let Some(session) = self.session.take() {
                self.panels = session.panels().to_vec();
            }
            self.out.messages.clear();
            self.link.disconnect();
        }
        self.link.send_all(&mut self.out);
        let phase = self.phase();
        if std::mem::replace(&mut self.announced, phase) != phase {
            self.out.events.push_back(Event::Phase(phase));
        }
    }
}
