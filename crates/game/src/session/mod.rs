//! One character's stay in the world. Each feature adds its own state and methods in a file beside this one.

mod advancement;
mod ambience;
mod arrival;
mod book;
mod combat;
mod components;
mod controls;
mod examine;
mod interaction;
mod inventory;
mod irreversible;
mod items;
mod magic;
mod movement;
mod names;
mod panels;
mod pointer;
mod question;
mod radar;
mod reports;
mod selection;
mod social;
mod sound;
mod speech;
mod view;

use std::rc::Rc;

use glam::Vec2;
use portalspace_base::{
    Guid, Position,
    scene::{Scene, Source},
};
use portalspace_dat::Library;
use portalspace_physics::{Body, EventKind};
use portalspace_protocol::message::{Action, ClientMessage, GameEvent, ServerMessage};

use self::{
    advancement::Advancement, arrival::Arrival, book::Book, combat::Combat, examine::Examined,
    interaction::Interaction, inventory::Inventory, magic::Magic, movement::Steering,
    pointer::Pointer, reports::Report, social::Ties, speech::Speech,
};
pub use self::{
    book::{OpenBook, Reading},
    combat::{CombatBar, Stance},
    components::Component,
    examine::{Examination, Row, Section},
    inventory::{
        Contents, Destination, Item, ItemCommand, Load, Offer, Priced, Shop, Trade, WornSlot,
    },
    magic::{ActiveSpell, SPELL_BARS, SpellChoice, SpellCommand},
    names::NameTag,
    pointer::Hover,
    radar::{Blip, BlipColour, BlipShape, Coordinates},
    social::{
        Allegiance, Circle, Fellow, Fellowship, Friend, Member, Preference, Social, Squelched,
    },
    sound::Voice,
};
use crate::{
    CameraMode, Command, Effect, Event, Gauge, Object, Options, Panel, Phase,
    camera::CameraRig,
    character::Character,
    event::Outbox,
    questions::Questions,
    world::{PlayerUpdate, World},
};

/// Seconds between steps: just over the physics' shortest. The beat is fixed, so that the same keys
/// lead to the same place at any frame rate.
const BEAT: f64 = 0.033_34;
/// A frame that is further behind than this many steps takes longer ones.
const MAX_STEPS: f64 = 12.0;
/// Seconds. The physics skips a longer gap, which steps would hide from it.
const LONGEST_FRAME: f64 = 2.0;
/// Later pop-ups are still in the chat log.
const MAX_POPUPS: usize = 16;

/// What panels read. To change anything they send a [`Command`].
pub struct Session {
    pub(crate) out: Outbox,
    now: f64,
    stepped_at: f64,
    world: World,
    character: Character,
    arrival: Arrival,
    steering: Steering,
    last_report: Option<Report>,
    selection: Option<Guid>,
    /// Whether the selection was reported as a creature or as an item.
    selected_creature: Option<bool>,
    /// How much of the selected stack a verb moves, if not all.
    amount: Option<u16>,
    advancement: Advancement,
    popups: Vec<String>,
    interaction: Interaction,
    combat: Combat,
    magic: Magic,
    pointer: Pointer,
    /// The open ones, oldest first.
    panels: Vec<Panel>,
    menu: Option<(Guid, Vec2)>,
    container: Option<Guid>,
    inventory: Inventory,
    examined: Option<Examined>,
    book: Option<Book>,
    speech: Speech,
    ties: Ties,
    questions: Questions,
    sounds: sound::Sounds,
    camera: CameraRig,
    scene: Scene,
    composed_at: f64,
    viewport: Vec2,
}

impl Session {
    pub(crate) fn new(
        now: f64,
        player: Guid,
        account: &str,
        library: Rc<Library>,
        options: &Options,
    ) -> Self {
        let mut world = World::new(now, player, library);
        world.physics.set_sticking(options.sticking);
        Self {
            out: Outbox::default(),
            now,
            stepped_at: now,
            world,
            character: Character::default(),
            arrival: Arrival::Loading { shown_since: None },
            steering: Steering::default(),
            last_report: None,
            selection: None,
            selected_creature: None,
            amount: None,
            advancement: Advancement::default(),
            popups: Vec::new(),
            interaction: Interaction::default(),
            combat: Combat::default(),
            magic: Magic::new(account),
            pointer: Pointer::default(),
            panels: Vec::new(),
            menu: None,
            container: None,
            inventory: Inventory::default(),
            examined: None,
            book: None,
            speech: Speech::default(),
            ties: Ties::default(),
            questions: Questions::default(),
            sounds: sound::Sounds::default(),
            camera: CameraRig::default(),
            scene: Scene::default(),
            composed_at: now,
            viewport: options.viewport,
        }
    }

    pub fn player(&self) -> Guid {
        self.world.player
    }

    pub fn object(&self, guid: Guid) -> Option<&Object> {
        self.world.get(guid)
    }

    /// Every known object, carried ones too, in order of guid.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.world.objects()
    }

    /// Where an object is, if it stands in the world by itself.
    pub fn position(&self, guid: Guid) -> Option<Position> {
        self.world.position(guid)
    }

    /// Where the server last said that the player is, which is a round trip old.
    pub fn confirmed_position(&self) -> Option<Position> {
        self.world.confirmed
    }

    pub fn body(&self, guid: Guid) -> Option<&Body> {
        self.world.physics.body(guid)
    }

    pub fn selection(&self) -> Option<&Object> {
        self.world.get(self.selection?)
    }

    /// Health, stamina and mana.
    pub fn gauges(&self) -> [Gauge; 3] {
        self.character.gauges(&self.world.library)
    }

    pub fn camera_mode(&self) -> CameraMode {
        self.camera.mode()
    }

    pub(crate) fn phase(&self) -> Phase {
        if matches!(self.arrival, Arrival::Done) { Phase::World } else { Phase::Loading }
    }

    pub(crate) fn update(&mut self, now: f64, server_time: f64, options: &Options) {
        self.world.tend(now, &mut self.out);
        self.questions.update(now);
        self.advance(now, options);
        self.update_arrival(options.view_pending);
        self.world.physics.draw_at(now);
        self.compose_scene(server_time, options);
        self.tend_sounds();
    }

    pub(crate) fn handle_message(&mut self, now: f64, message: ServerMessage, options: &Options) {
        // Physics first, so that an order is not applied to time that passed before it came.
        self.advance(now, options);
        self.character.handle_message(now, self.player(), &message);
        self.hear_advancement(&message);
        self.hear_change(&message);
        self.hear_magic(&message);
        self.hear_combat(&message);
        self.hear_inventory(&message);
        match &message {
            &ServerMessage::Sound { object, sound, volume } => {
                self.hear_from_table(object, sound, volume)
            }
            ServerMessage::PlayerTeleport { teleport } => self.begin_teleport(*teleport),
            ServerMessage::Event { event, .. } => {
                self.hear_speech(event);
                self.hear_social(event);
                self.questions.handle_event(event, &mut self.out);
                if let GameEvent::PopupString { text } = event
                    && self.popups.len() < MAX_POPUPS
                {
                    self.popups.push(text.trim().to_owned());
                    self.open(Panel::Popup);
                }
                self.hear_appraisal(event);
                self.hear_book(event);
                self.hear_outcome(event);
                self.hear_items(event);
            }
            _ => {}
        }
        match self.world.handle_message(now, message, self.is_steering(), &mut self.out) {
            Some(PlayerUpdate::Stance(style)) => self.adopt_style(style),
            Some(PlayerUpdate::Walk) => self.walk_ordered(),
            Some(PlayerUpdate::Teleported) => self.camera.cut(),
            None => {}
        }
        self.drop_what_is_gone();
    }

    pub(crate) fn handle_command(&mut self, now: f64, command: Command, options: &Options) {
        // The server takes these in portal space too, and a player who is stuck there needs them.
        let always = matches!(command, Command::LogOff | Command::Say(_));
        if self.phase() != Phase::World
            && !always
            && let Some(refusal) = command.refusal_outside_world()
        {
            return self.out.events.push_back(refusal);
        }
        self.advance(now, options);
        match command {
            Command::Press(control) => self.press(control),
            Command::Release(control) => self.release(control),
            Command::ReleaseAll => self.release_all(),
            Command::Point(at) => self.pointer.at = at,
            Command::Drag(by) => self.drag(by),
            Command::Face(heading) => self.face(heading),
            Command::Select(Some(guid)) => self.choose(guid),
            Command::Select(None) => self.select(None),
            Command::Activate(guid) => self.activate(guid),
            Command::Do(verb, guid) => self.perform(verb, guid),
            Command::Items(command) => self.command_items(command),
            Command::OpenMenu(guid, at) => self.open_menu(guid, at),
            Command::Close(panel) => self.close(panel),
            Command::Say(typed) => self.say(typed.trim()),
            Command::Social(social) => self.socialise(social),
            Command::Answer(question, yes) => self.answer(question, yes),
            Command::Book(reading) => self.read(reading),
            Command::Inscribe(text) => self.inscribe(text),
            Command::Recall => self.stop_and_send(Action::TeleToLifestone),
            Command::Cast(spell) => self.cast(spell),
            Command::Spells(command) => self.arrange_spells(command),
            Command::Raise { stat, points } => self.raise(stat, points),
            Command::Train(skill) => self.train(skill),
            Command::SetPower(power) => self.set_power(power),
            Command::SetRepeat(on) => self.set_repeat(on),
            Command::LogOff => {
                self.halt();
                self.out.toast("Logging off…");
                let character = Some(self.player());
                self.out.messages.push(ClientMessage::CharacterLogOff { character });
            }
            Command::CreateCharacter { .. }
            | Command::Design(_)
            | Command::Delete(_)
            | Command::Restore(_)
            | Command::Enter(_)
            | Command::Disconnect => {}
        }
    }

    /// Brings the physics, and all that hangs on it, up to `now`.
    fn advance(&mut self, now: f64, options: &Options) {
        self.out.traces.clone_from(&options.traces);
        let beats = ((now - self.stepped_at) / BEAT).floor();
        if beats >= 1.0 {
            let abilities = self.character.abilities(&self.world.library);
            self.world.physics.set_abilities(self.player(), abilities);
            let steps = if beats * BEAT > LONGEST_FRAME { 1.0 } else { beats.min(MAX_STEPS) };
            for _ in 0..steps as u32 {
                self.step(self.stepped_at + BEAT * (beats / steps));
            }
        }
        self.now = self.now.max(now);
    }

    fn step(&mut self, now: f64) {
        let player = self.player();
        (self.now, self.stepped_at) = (now, now);
        self.world.physics.update(now);
        while let Some(event) = self.world.physics.poll_event() {
            match event.kind {
                EventKind::Hook(hook) => {
                    self.hear_hook(Source::Object(event.guid), hook);
                    self.out.events.push_back(Event::Effect(event.guid, Effect::Hook(hook)))
                }
                EventKind::MoveDone(result) if event.guid == player => self.move_ended(result),
                EventKind::InputResumed => self.keys_resumed(),
                EventKind::Blocked if event.guid == player => self.walk_blocked(),
                _ => {}
            }
        }
        self.drop_what_is_gone();
        if self.phase() == Phase::World {
            self.report_position_if_due();
            self.update_interaction();
            self.update_combat();
            self.tend_advancement();
            self.tend_social();
            self.tend_examination();
            self.tend_book();
            self.tend_inventory();
        }
    }

    fn stop_and_send(&mut self, action: Action) {
        self.halt();
        self.out.act(action);
    }
}
