//! Speech, emotes and tells.

use portalspace_base::Guid;
use portalspace_protocol::message::{ChatType, GameEvent, ServerMessage};

use super::{World, refusal};
use crate::world_file::Behaviour;

/// How far speech carries, in metres.
const EARSHOT: f32 = 96.0;
/// The longest line passed on, in characters.
const MAX_LINE: usize = 1000;

impl World {
    pub(super) fn talk(&mut self, who: Guid, text: String) -> Option<()> {
        let text = shorten(text);
        match text.strip_prefix('@') {
            Some(command) => {
                let word = command.split(' ').next().unwrap_or_default();
                self.notice(who, format!("Unknown command: {word}"))
            }
            None => self.say(who, text, ChatType::SPEECH),
        }
    }

    pub(super) fn say(&mut self, sender: Guid, text: String, chat_type: ChatType) -> Option<()> {
        let sender_name = self.name(sender)?;
        let message = ServerMessage::HearSpeech { text, sender_name, sender, chat_type };
        for who in self.in_earshot(sender) {
            if !self.squelches(who, sender, chat_type) {
                self.send(who, &message);
            }
        }
        Some(())
    }

    /// A soul emote is the line that goes with a gesture. As in ACE, no squelch holds either back.
    pub(super) fn emote(&mut self, sender: Guid, text: String, soul: bool) -> Option<()> {
        let (sender_name, text) = (self.name(sender)?, shorten(text));
        let message = if soul {
            ServerMessage::SoulEmote { sender, sender_name, text }
        } else {
            ServerMessage::EmoteText { sender, sender_name, text }
        };
        self.aloud(sender, &message)
    }

    /// To everybody in earshot of `source`.
    pub(super) fn aloud(&mut self, source: Guid, message: &ServerMessage) -> Option<()> {
        self.in_earshot(source).into_iter().for_each(|who| _ = self.send(who, message));
        Some(())
    }

    fn in_earshot(&self, source: Guid) -> Vec<Guid> {
        let near = |who: &Guid| self.offset(source, *who).is_some_and(|it| it.length() <= EARSHOT);
        self.audience(source).into_iter().filter(near).collect()
    }

    pub(super) fn tell_by_name(&mut self, who: Guid, name: &str, text: String) -> Option<()> {
        self.tell_player(who, self.character_named(name), text)
    }

    /// A tell by guid, which is the only kind that can reach a non-player character.
    pub(super) fn tell_creature(&mut self, who: Guid, target: Guid, text: String) -> Option<()> {
        let kind =
            self.kind(target).filter(|it| it.behaviour.is_creature() && self.is_near(who, target));
        let Some(kind) = kind else { return self.complain(who, refusal::NOT_AVAILABLE) };
        if target.is_player() {
            return self.tell_player(who, Some(target), text);
        }
        let text = shorten(text);
        self.echo_tell(who, target, &text);
        let Behaviour::Npc { answers, .. } = &kind.behaviour else { return None };
        let known = answers.iter().find(|(heard, _)| heard.to_lowercase() == text.to_lowercase());
        let answer = known.map(|(_, answer)| answer).or(answers.get("*"))?;
        self.tell(target, who, answer.clone())
    }

    fn echo_tell(&mut self, who: Guid, target: Guid, text: &str) -> Option<()> {
        let text = format!("You tell {}, \"{text}\"", self.name(target)?);
        self.log(who, ChatType::OUTGOING_TELL, text)
    }

    fn tell_player(&mut self, who: Guid, target: Option<Guid>, text: String) -> Option<()> {
        let Some(target) = target.filter(|&target| self.is_present(target)) else {
            return self.complain(who, refusal::NOT_AVAILABLE);
        };
        let text = shorten(text);
        let name = self.name(target)?;
        if target != who {
            self.echo_tell(who, target, &text);
        }
        if self.squelches(target, who, ChatType::TELL) {
            return self.complain_of(
                who,
                refusal::NOT_DELIVERED,
                format!("{name} will not hear you."),
            );
        }
        if let Some(message) = self.away_message(target) {
            self.complain_of(who, refusal::AWAY, format!("{name} is away: {message}"));
        }
        self.tell(who, target, text)
    }

    pub(super) fn tell(&mut self, sender: Guid, target: Guid, text: String) -> Option<()> {
        let (sender_name, chat_type) = (self.name(sender)?, ChatType::TELL);
        self.event(target, GameEvent::Tell { text, sender_name, sender, target, chat_type })
    }
}

pub(super) fn shorten(mut text: String) -> String {
    text.truncate(text.char_indices().nth(MAX_LINE).map_or(text.len(), |(at, _)| at));
    text
}
