//! Carries out what is typed into the chat box.

use glam::Vec3Swizzles;
use portalspace_base::Guid;
use portalspace_dat::ChatPoseTable;
use portalspace_protocol::message::{
    Action, BoolProperty, ChatRooms, ClientMessage, GameEvent, IntProperty, RoomKind, RoomRequest,
};

use super::{activity::Activity, social::Social};
use crate::{
    ChatKind, Class, Command, Coordinates, Preference,
    chat::{
        plain_name, poses, room_name,
        typed::{self, Typed},
    },
    context::Context,
    map,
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
pub(crate) struct Speech {
    last_teller: Option<Listener>,
    last_told: Option<Listener>,
    rooms: ChatRooms,
    room_lines: u32,
}

impl Speech {
    /// Gives the command that the line stands for, if that is another feature's.
    pub(crate) fn say(
        &mut self,
        line: &str,
        social: &Social,
        activity: &mut Activity,
        cx: &mut Context,
    ) -> Option<Command> {
        match typed::parse(line) {
            _ if line.is_empty() => {}
            Ok(Typed::Speech(text)) => speak(text, activity, cx),
            Ok(Typed::Act(action)) => cx.send(action),
            Ok(Typed::Recall(action)) => activity.halt_and_send(action, cx),
            Ok(Typed::Tell { name, text }) => self.tell(listener_named(name, cx), text, cx),
            Ok(Typed::TellSelection(text)) => match cx.selected() {
                Some(it) if it.guid.is_player() => {
                    self.tell(Listener::Player(plain_name(it.name()).into()), text, cx)
                }
                Some(it) if it.is_creature() => self.tell(Listener::Creature(it.guid), text, cx),
                _ => cx.out.log(ChatKind::Error, "Select somebody to tell first."),
            },
            Ok(Typed::Reply(text)) => match self.last_teller.clone() {
                Some(listener) => self.tell(listener, text, cx),
                None => cx.out.log(ChatKind::Error, "Nobody has sent you a tell."),
            },
            Ok(Typed::Retell(text)) => match self.last_told.clone() {
                Some(listener) => self.tell(listener, text, cx),
                None => cx.out.log(ChatKind::Error, "You have not sent a tell yet."),
            },
            Ok(Typed::Room(kind, text)) => self.say_in_room(kind, text, social, cx),
            Ok(Typed::Social(command)) => social.handle_command(command, activity, cx),
            Ok(Typed::Away(message)) => go_away(message, cx),
            Ok(Typed::Unfriend(name)) => social.unfriend(&name, cx),
            Ok(Typed::ListFriends) => social.list_friends(cx),
            Ok(Typed::ListSquelches) => social.list_squelches(cx),
            Ok(Typed::Locate) => say_where(cx),
            Ok(Typed::LocateCorpse) => say_where_corpse(cx),
            Ok(Typed::Open(panel)) => cx.panels.open(panel),
            Ok(Typed::Command(command)) => return Some(command),
            Err(line) => cx.out.log(line.kind, line.text),
        }
        None
    }

    pub(crate) fn handle_event(
        &mut self,
        event: &GameEvent,
        social: &mut Social,
        cx: &mut Context,
    ) {
        match event {
            GameEvent::PlayerDescription(_) => {
                // The table is asked for now, so that it is there for the first line.
                let _ = cx.world.library.get::<ChatPoseTable>(());
            }
            GameEvent::Tell { sender_name, sender, .. } => {
                self.last_teller = Some(match sender.is_player() {
                    true => Listener::Player(plain_name(sender_name).to_owned()),
                    false => Listener::Creature(*sender),
                });
            }
            GameEvent::SetTurbineChatChannels(rooms) => {
                let before = std::mem::replace(&mut self.rooms, *rooms);
                if before.allegiance != rooms.allegiance {
                    social.ask_for_allegiance(cx);
                }
            }
            _ => {}
        }
    }

    fn tell(&mut self, listener: Listener, text: String, cx: &mut Context) {
        self.last_told = Some(listener.clone());
        cx.send(match listener {
            Listener::Player(name) => Action::Tell { name, text },
            Listener::Creature(target) => Action::TalkDirect { text, target },
        });
    }

    /// ACE passes on what is said in a room that the speaker has left, and shows them nothing.
    fn say_in_room(&mut self, kind: RoomKind, text: String, social: &Social, cx: &mut Context) {
        let rooms = &self.rooms;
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
            social.allegiance_room().unwrap_or(room)
        } else {
            room
        };
        let name = room_name(kind);
        if preference.is_some_and(|preference| !cx.character.prefers(preference)) {
            let join = name.to_ascii_lowercase();
            cx.out.log(
                ChatKind::Error,
                format!("You are not in the {name} channel. Type /join {join}"),
            );
        } else if room == 0 {
            cx.out.log(ChatKind::Error, format!("You have no {name} channel."));
        } else {
            self.room_lines = self.room_lines.wrapping_add(1);
            let (context, sender) = (self.room_lines, cx.world.player);
            let request = RoomRequest { context, room, text, sender, kind };
            cx.out.messages.push(ClientMessage::TurbineChat(request));
        }
    }
}

fn speak(mut text: String, activity: &mut Activity, cx: &mut Context) {
    let table = cx.world.library.get::<ChatPoseTable>(()).unwrap_or_default();
    if let Some((pose, rest)) = poses::find(&text, &table) {
        text = rest;
        if let Some(motion) = pose.motion {
            activity.emote(motion, cx);
        }
        if !pose.caption.is_empty() {
            let their = if cx.character.count(IntProperty::GENDER) == 2 { "her" } else { "his" };
            cx.send(Action::SoulEmote { text: pose.caption.replace("%p", their) });
        }
    }
    if !text.is_empty() {
        cx.send(Action::Talk { text });
    }
}

/// The selected or else the nearest creature of that name. ACE lets no player take such a name.
fn listener_named(name: String, cx: &Context) -> Listener {
    let creatures = cx.world.objects().filter(|it| {
        matches!(it.class(), Class::Npc | Class::Monster) && it.name().eq_ignore_ascii_case(&name)
    });
    let rank = |guid| match cx.selection.is(guid) {
        true => Some(0.0),
        false => cx.world.distance(guid),
    };
    let ranked = creatures.filter_map(|it| Some((rank(it.guid)?, it.guid)));
    match ranked.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, guid)) => Listener::Creature(guid),
        None => Listener::Player(name),
    }
}

fn say_where_corpse(cx: &mut Context) {
    let text = match cx.character.last_outdoor_death() {
        Some(at) => {
            let place = map::corner_of(at.cell.landblock()) + at.frame.origin.xy();
            format!("You last left a corpse out of doors at {}.", Coordinates::of(place))
        }
        None => "You have left no corpse out of doors.".into(),
    };
    cx.out.log(ChatKind::System, text);
}

fn go_away(message: Option<String>, cx: &mut Context) {
    let on = match message {
        Some(word) if word.eq_ignore_ascii_case("on") => true,
        Some(word) if word.eq_ignore_ascii_case("off") => false,
        Some(text) => {
            cx.send(Action::SetAfkMessage { text });
            true
        }
        // The server ends it by itself at a step or a change of stance, and says so.
        None => cx.character.flag(BoolProperty::AWAY) != Some(true),
    };
    cx.character.set_flag(BoolProperty::AWAY, on);
    cx.send(Action::SetAfkMode { on });
    cx.out
        .log(ChatKind::System, if on { "You are away. /afk ends that." } else { "You are back." });
}

/// In the form that ACE's `@teleloc` takes.
fn say_where(cx: &mut Context) {
    let Some(at) = cx.world.position(cx.world.player) else { return };
    let (origin, turn) = (at.frame.origin, at.frame.rotation);
    let place = format!("{:#010X} [{:.6} {:.6} {:.6}]", at.cell.0, origin.x, origin.y, origin.z);
    let facing = format!("{:.6} {:.6} {:.6} {:.6}", turn.w, turn.x, turn.y, turn.z);
    cx.out.log(ChatKind::System, format!("You are at {place} {facing}"));
}
