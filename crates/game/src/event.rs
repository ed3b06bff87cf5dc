//! What the game tells the page, and the box in which that waits with the messages for the server.

use std::{collections::VecDeque, fmt};

use portalspace_base::{Guid, RecordId};
use portalspace_dat::Action as Hook;
use portalspace_protocol::message::{Action, ClientMessage};

use crate::{
    Change, ChatKind, ChatLine, Control, Failure, Milestone, Object, Phase, Properties, Trace,
    Transmit,
};

#[derive(Debug)]
pub enum Event {
    Phase(Phase),
    /// ACE's name for a message or action that has been sent.
    Sent(&'static str),
    Received(&'static str),
    /// The datagram that ends this connection, for the relay to send if the page goes.
    Will(Transmit),
    Selection(Option<Guid>),
    /// A passing remark in the middle of the screen.
    Toast(String),
    /// What the player is now doing, such as approaching something.
    Status(String),
    Chat(ChatLine),
    /// The player wants to type.
    FocusChat,
    /// The player wants the keyboard's focus in the next window.
    FocusNextWindow,
    /// The player has done this for the first time since entering the world.
    Milestone(Milestone),
    Effect(Guid, Effect),
    /// A diagnostic line, which starts with its object's guid.
    Trace(String),
    Pressed(Control),
    /// It comes only while [`ScriptOptions::hear_changes`](crate::ScriptOptions) is on.
    Changed(Change),
    /// The end of [`Game::attempt`](crate::Game::attempt).
    Attempted(Result<(), Failure>),
    /// The answer to [`Game::appraise`](crate::Game::appraise).
    Appraised(Guid, Result<Box<Properties>, Failure>),
    /// The player has typed an add-on's command: its name, and the rest of the line.
    AddOnCommand(String, String),
}

/// Something for the renderer to play on an object.
#[derive(Debug)]
pub enum Effect {
    /// An entry of a script table; with no table, the setup's own.
    Script { table: RecordId, kind: u32, intensity: f32 },
    /// What an animation's hook asks for.
    Hook(Hook),
}

impl Effect {
    /// Two of the hooks name no script, and mean the one in the object's description.
    pub(crate) fn of_hook(hook: Hook, object: Option<&Object>) -> Self {
        match (hook, object.map(|it| (it.physics.default_script, &it.physics))) {
            (Hook::DefaultScript | Hook::PartDefaultScript { .. }, Some((Some(kind), it))) => {
                let intensity = it.default_script_intensity.unwrap_or(0.0);
                Self::Script { table: it.script_table.unwrap_or_default(), kind, intensity }
            }
            _ => Self::Hook(hook),
        }
    }
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub(crate) messages: Vec<ClientMessage>,
    pub(crate) events: VecDeque<Event>,
    pub(crate) traces: Vec<Trace>,
    /// The first thing to go wrong since a script's attempt began.
    pub(crate) failure: Option<Failure>,
}

impl Outbox {
    /// The link numbers actions as it sends them. A feature calls `Context::send` instead.
    pub(crate) fn act(&mut self, action: Action) {
        self.messages.push(ClientMessage::Action { sequence: 0, action });
    }

    pub(crate) fn toast(&mut self, text: impl Into<String>) {
        self.events.push_back(Event::Toast(text.into()));
    }

    /// Says why something cannot be done, to the player and to a script that awaits it.
    pub(crate) fn refuse(&mut self, text: impl Into<String>) {
        let message = text.into();
        self.toast(message.clone());
        self.fail(Failure::refusal(message));
    }

    /// Tells only a script that awaits the outcome.
    pub(crate) fn fail(&mut self, failure: impl Into<Failure>) {
        if self.failure.is_none() {
            self.failure = Some(failure.into());
        }
    }

    /// Puts a line of the client's own in the chat log.
    pub(crate) fn log(&mut self, kind: ChatKind, text: impl Into<String>) {
        let line = ChatLine::new(kind, text);
        if kind == ChatKind::Error {
            self.fail(Failure::refusal(line.text.clone()));
        }
        self.events.push_back(Event::Chat(line));
    }

    /// Says something in the chat log, and its first line in the middle of the screen too.
    pub(crate) fn report(&mut self, kind: ChatKind, text: String) {
        self.toast(text.lines().next().unwrap_or_default());
        self.log(kind, text);
    }

    pub(crate) fn trace(&mut self, kind: Trace, guid: Guid, line: fmt::Arguments<'_>) {
        if self.traces.contains(&kind) {
            self.events.push_back(Event::Trace(format!("{guid} {line}")));
        }
    }

    pub(crate) fn append(&mut self, other: &mut Self) {
        self.messages.append(&mut other.messages);
        self.events.append(&mut other.events);
    }
}
