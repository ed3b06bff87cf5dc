//! Carries out what is typed into the chat box.

use portalspace_dat::ChatPoseTable;
use portalspace_protocol::message::{
    Action, ChatRooms, ClientMessage, GameEvent, IntProperty, RoomKind, RoomRequest,
};

use super::Session;
use crate::{
    ChatKind, ChatLine, Event, Preference,
    chat::{
        plain_name, poses, room_name,
        typed::{self, Typed},
    },
};

#[derive(Default)]
pub(super) struct Speech {
    last_teller: Option<String>,
    last_told: Option<String>,
    rooms: ChatRooms,
    room_lines: u32,
    away: bool,
    female: bool,
}

impl Session {
    pub(super) fn say(&mut self, line: &str) {
        match typed::parse(line) {
            _ if line.is_empty() => {}
            Ok(Typed::Speech(text)) => self.speak(text),
            Ok(Typed::Act(action)) => self.out.act(action),
            Ok(Typed::Recall(action)) => self.stop_and_send(action),
            Ok(Typed::Confirm(question, action)) => self.confirm(question.into(), action),
            Ok(Typed::Tell { name, text }) => self.tell(name, text),
            Ok(Typed::Reply(text)) => match self.speech.last_teller.clone() {
                Some(name) => self.tell(name, text),
                None => self.log(ChatKind::Error, "No player has sent you a tell."),
            },
            Ok(Typed::Retell(text)) => match self.speech.last_told.clone() {
                Some(name) => self.tell(name, text),
                None => self.log(ChatKind::Error, "You have not sent a tell yet."),
            },
            Ok(Typed::Room(kind, text)) => self.say_in_room(kind, text),
            Ok(Typed::Social(social)) => self.socialise(social),
            Ok(Typed::Away(message)) => self.go_away(message),
            Ok(Typed::Unfriend(name)) => self.unfriend(&name),
            Ok(Typed::ListFriends) => self.list_friends(),
            Ok(Typed::ListSquelches) => self.list_squelches(),
            Ok(Typed::Locate) => self.say_where(),
            Err(line) => self.out.events.push_back(Event::Chat(line)),
        }
    }

    pub(super) fn hear_speech(&mut self, event: &GameEvent) {
        match event {
            GameEvent::PlayerDescription(description) => {
                self.speech.female =
                    description.properties.ints.get(IntProperty::GENDER) == Some(&2);
                // Asked for now, so that it is there for the first line.
                let _ = self.world.library.get::<ChatPoseTable>(());
            }
            GameEvent::Tell { sender_name, sender, .. } if sender.is_player() => {
                self.speech.last_teller = Some(plain_name(sender_name).to_owned());
            }
            GameEvent::SetTurbineChatChannels(rooms) => {
                let before = std::mem::replace(&mut self.speech.rooms, *rooms);
                if before.allegiance != rooms.allegiance {
                    self.ask_for_allegiance();
                }
            }
            _ => {}
        }
    }

    /// Puts a line of the client's own in the chat log.
    pub(super) fn log(&mut self, kind: ChatKind, text: impl Into<String>) {
        self.out.events.push_back(Event::Chat(ChatLine::new(kind, text)));
    }

    fn speak(&mut self, mut text: String) {
        let table = self.world.library.get::<ChatPoseTable>(()).unwrap_or_default();
        if let Some((pose, rest)) = poses::find(&text, &table) {
            text = rest;
            pose.motion.into_iter().for_each(|motion| self.emote(motion));
            if !pose.caption.is_empty() {
                let their = if self.speech.female { "her" } else { "his" };
                self.out.act(Action::SoulEmote { text: pose.caption.replace("%p", their) });
            }
        }
        if !text.is_empty() {
            self.out.act(Action::Talk { text });
        }
    }

    fn tell(&mut self, name: String, text: String) {
        self.speech.last_told = Some(name.clone());
        self.out.act(Action::Tell { name, text });
    }

    /// ACE passes on what is said in a room that the speaker has left, and shows them nothing.
    fn say_in_room(&mut self, kind: RoomKind, text: String) {
        let rooms = &self.speech.rooms;
        let (room, preference) = match kind {
            RoomKind::ALLEGIANCE => (rooms.allegiance, Some(Preference::HearAllegiance)),
            RoomKind::GENERAL => (rooms.general, Some(Preference::HearGeneral)),
            RoomKind::TRADE => (rooms.trade, Some(Preference::HearTrade)),
            RoomKind::LOOKING_FOR_GROUP => (rooms.looking_for_group, Some(Preference::HearLfg)),
            RoomKind::ROLEPLAY => (rooms.roleplay, Some(Preference::HearRoleplay)),
            RoomKind::OLTHOI => (rooms.olthoi, None),
            _ => (rooms.society, Some(Preference::HearSociety)),
        };
        // A new monarch is told of the allegiance, but not of its room.
        let room = if kind == RoomKind::ALLEGIANCE {
            self.allegiance_room().unwrap_or(room)
        } else {
            room
        };
        let name = room_name(kind);
        if preference.is_some_and(|preference| !self.prefers(preference)) {
            let join = name.to_ascii_lowercase();
            self.log(
                ChatKind::Error,
                format!("You are not in the {name} channel. Type /join {join}"),
            );
        } else if room == 0 {
            self.log(ChatKind::Error, format!("You have no {name} channel."));
        } else {
            self.speech.room_lines = self.speech.room_lines.wrapping_add(1);
            let (context, sender) = (self.speech.room_lines, self.player());
            let request = RoomRequest { context, room, text, sender, kind };
            self.out.messages.push(ClientMessage::TurbineChat(request));
        }
    }

    fn go_away(&mut self, message: Option<String>) {
        let on = match message {
            Some(word) if word.eq_ignore_ascii_case("on") => true,
            Some(word) if word.eq_ignore_ascii_case("off") => false,
            Some(text) => {
                self.out.act(Action::SetAfkMessage { text });
                true
            }
            None => !self.speech.away,
        };
        self.speech.away = on;
        self.out.act(Action::SetAfkMode { on });
        self.log(
            ChatKind::System,
            if on { "You are away. /afk ends that." } else { "You are back." },
        );
    }

    /// In the form that ACE's `@teleloc` takes.
    fn say_where(&mut self) {
        let Some(at) = self.world.position(self.player()) else { return };
        let (origin, turn) = (at.frame.origin, at.frame.rotation);
        let place =
            format!("{:#010X} [{:.6} {:.6} {:.6}]", at.cell.0, origin.x, origin.y, origin.z);
        let facing = format!("{:.6} {:.6} {:.6} {:.6}", turn.w, turn.x, turn.y, turn.z);
        self.log(ChatKind::System, format!("You are at {place} {facing}"));
    }
}
