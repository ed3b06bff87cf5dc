//! Carries out what is typed into the chat box.

use glam::Vec3Swizzles;
use portalspace_base::Guid;
use portalspace_dat::ChatPoseTable;
use portalspace_protocol::message::{
    Action, BoolProperty, ChatRooms, ClientMessage, GameEvent, IntProperty, RoomKind, RoomRequest,
};

use super::Session;
use crate::{
    ChatKind, ChatLine, Class, Coordinates, Event, Preference, chart,
    chat::{
        plain_name, poses, room_name,
        typed::{self, Typed},
    },
};

/// Somebody to send a tell to.
#[derive(Clone)]
enum Listener {
    /// ACE finds only players by name, wherever they are.
    Player(String),
    /// A creature's script hears only what is sent to its guid.
    Creature(Guid),
}

#[derive(Default)]
pub(super) struct Speech {
    last_teller: Option<Listener>,
    last_told: Option<Listener>,
    rooms: ChatRooms,
    room_lines: u32,
    female: bool,
}

impl Session {
    pub(super) fn say(&mut self, line: &str) {
        match typed::parse(line) {
            _ if line.is_empty() => {}
            Ok(Typed::Speech(text)) => self.speak(text),
            Ok(Typed::Act(action)) => self.send(action),
            Ok(Typed::Recall(action)) => self.stop_and_send(action),
            Ok(Typed::Tell { name, text }) => self.tell(self.listener_named(name), text),
            Ok(Typed::TellSelection(text)) => match self.selection() {
                Some(it) if it.guid.is_player() => {
                    self.tell(Listener::Player(plain_name(it.name()).into()), text)
                }
                Some(it) if it.is_creature() => self.tell(Listener::Creature(it.guid), text),
                _ => self.log(ChatKind::Error, "Select somebody to tell first."),
            },
            Ok(Typed::Reply(text)) => match self.speech.last_teller.clone() {
                Some(name) => self.tell(name, text),
                None => self.log(ChatKind::Error, "Nobody has sent you a tell."),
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
            Ok(Typed::LocateCorpse) => self.say_where_corpse(),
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
            GameEvent::Tell { sender_name, sender, .. } => {
                self.speech.last_teller = Some(match sender.is_player() {
                    true => Listener::Player(plain_name(sender_name).to_owned()),
                    false => Listener::Creature(*sender),
                });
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

    fn tell(&mut self, listener: Listener, text: String) {
        self.speech.last_told = Some(listener.clone());
        self.out.act(match listener {
            Listener::Player(name) => Action::Tell { name, text },
            Listener::Creature(target) => Action::TalkDirect { text, target },
        });
    }

    /// The selected or else the nearest creature of that name. ACE lets no player take such a name.
    fn listener_named(&self, name: String) -> Listener {
        let creatures = self.objects().filter(|it| {
            matches!(it.class(), Class::Npc | Class::Monster)
                && it.name().eq_ignore_ascii_case(&name)
        });
        let rank = |guid| match self.selection == Some(guid) {
            true => Some(0.0),
            false => self.world.distance(guid),
        };
        let ranked = creatures.filter_map(|it| Some((rank(it.guid)?, it.guid)));
        match ranked.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, guid)) => Listener::Creature(guid),
            None => Listener::Player(name),
        }
    }

    fn say_where_corpse(&mut self) {
        let text = match self.character.last_outdoor_death() {
            Some(at) => {
                let place = chart::corner_of(at.cell.landblock()) + at.frame.origin.xy();
                format!("You last left a corpse out of doors at {}.", Coordinates::of(place))
            }
            None => "You have left no corpse out of doors.".into(),
        };
        self.log(ChatKind::System, text);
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
            // The server ends it by itself at a step or a change of stance, and says so.
            None => self.character.flag(BoolProperty::AWAY) != Some(true),
        };
        self.character.set_flag(BoolProperty::AWAY, on);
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
