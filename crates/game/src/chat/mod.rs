//! The chat log's lines: the server's messages in words.

pub(crate) mod poses;
mod staff_channel;
pub(crate) mod typed;

use portalspace_base::Guid;
use portalspace_protocol::message::{
    AttackConditions, Channel, ChatType, DamageType, GameEvent, RoomKind, RoomMessage,
    ServerMessage, Severity, WeenieError,
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::staff_channel::StaffChannel;
use crate::{Preference, character::Character};

/// What the server itself has to say to a fellowship. It has no speaker.
const FELLOWSHIP_NEWS: Channel = Channel(0x400_0000);

/// Ends the news of one player killer's defeat by another, so that the client can leave it out.
const PK_DEATH_MARK: &str = "[PKDe]";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ChatLine {
    pub kind: ChatKind,
    pub text: String,
    /// The other player who said it, by the name that a tell to them takes.
    pub speaker: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChatKind {
    Speech,
    Tell,
    Emote,
    Fellowship,
    Allegiance,
    /// The rooms that are open to all, and the staff's channels.
    Channel,
    System,
    /// From the server's operator, to everybody.
    Announcement,
    Advancement,
    Craft,
    Combat,
    /// The player is being hit.
    Hurt,
    Magic,
    Error,
}

/// A part of the log that can be read by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ChatTab {
    Local,
    Tells,
    Group,
    Global,
    Combat,
}

impl ChatKind {
    /// Each with its name for players.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Speech, "Speech"),
        (Self::Tell, "Tells"),
        (Self::Emote, "Emotes"),
        (Self::Fellowship, "Fellowship"),
        (Self::Allegiance, "Allegiance"),
        (Self::Channel, "Channels"),
        (Self::System, "Notices"),
        (Self::Announcement, "Operator"),
        (Self::Advancement, "Progress"),
        (Self::Craft, "Crafting"),
        (Self::Combat, "Combat"),
        (Self::Hurt, "Wounds"),
        (Self::Magic, "Magic"),
        (Self::Error, "Refusals"),
    ];
    /// `None` for what answers the player's commands, and so belongs in every tab.
    pub fn tab(self) -> Option<ChatTab> {
        Some(match self {
            Self::Speech | Self::Emote | Self::Craft | Self::Advancement => ChatTab::Local,
            Self::Tell => ChatTab::Tells,
            Self::Fellowship | Self::Allegiance => ChatTab::Group,
            Self::Channel => ChatTab::Global,
            Self::Combat | Self::Hurt | Self::Magic => ChatTab::Combat,
            Self::System | Self::Announcement | Self::Error => return None,
        })
    }
}

impl ChatLine {
    pub(crate) fn new(kind: ChatKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), speaker: None }
    }

    /// `speaker` is `None` for the player.
    fn said(kind: ChatKind, channel: Option<&str>, speaker: Option<&str>, text: &str) -> Self {
        let channel = channel.map_or_else(String::new, |channel| format!("[{channel}] "));
        let says = speaker.map_or_else(|| "You say".into(), |name| format!("{name} says"));
        Self::new(kind, format!("{channel}{says}, \"{text}\"")).by(speaker)
    }

    fn by(self, speaker: Option<&str>) -> Self {
        Self { speaker: speaker.map(|name| plain_name(name).to_owned()), ..self }
    }

    /// Only a player can be told something by name.
    fn sent_by(self, sender: Guid) -> Self {
        Self { speaker: self.speaker.filter(|_| sender.is_player()), ..self }
    }
}

/// Without the mark that ACE puts after an Olthoi's name.
pub(crate) fn plain_name(name: &str) -> &str {
    name.trim_end_matches(['^', '&'])
}

/// The character for whom lines are put in words.
#[derive(Clone, Copy)]
pub(crate) struct Listener<'a> {
    pub(crate) player: Guid,
    pub(crate) character: &'a Character,
    /// Whether the player has squelched this kind of line from this sender.
    pub(crate) squelches: &'a dyn Fn(Guid, ChatType) -> bool,
}

/// What a message puts in the log, if anything. Outside the world there is no `listener`.
pub(crate) fn line_for(
    message: &ServerMessage,
    listener: Option<Listener<'_>>,
) -> Option<ChatLine> {
    let is_me = |guid: &Guid| listener.is_some_and(|it| it.player == *guid);
    Some(match message {
        ServerMessage::SystemChat { text, chat_type } => {
            let news = text.trim_end().strip_suffix(PK_DEATH_MARK);
            if news.is_some() && !listener?.character.prefers(Preference::HearPkDeaths) {
                return None;
            }
            ChatLine::new(kind_of(*chat_type), news.unwrap_or(text).trim_end())
        }
        ServerMessage::HearSpeech { text, sender_name, sender, chat_type }
        | ServerMessage::HearRangedSpeech { text, sender_name, sender, chat_type, .. } => {
            let speaker = (!is_me(sender)).then_some(&**sender_name);
            ChatLine::said(kind_of(*chat_type), None, speaker, text).sent_by(*sender)
        }
        // ACE applies squelches to everything but these.
        ServerMessage::EmoteText { sender, sender_name, text }
        | ServerMessage::SoulEmote { sender, sender_name, text }
            if is_me(sender)
                || !listener.is_some_and(|it| (it.squelches)(*sender, ChatType::EMOTE)) =>
        {
            let speaker = (!is_me(sender)).then_some(&**sender_name);
            let text = format!("{sender_name} {text}");
            ChatLine::new(ChatKind::Emote, text).by(speaker).sent_by(*sender)
        }
        ServerMessage::PlayerKilled { text, victim, killer }
            if !is_me(victim) && !is_me(killer) =>
        {
            ChatLine::new(ChatKind::Combat, text)
        }
        ServerMessage::TurbineChat(RoomMessage::Said {
            sender_name, text, kind, sender, ..
        }) => {
            let colour = if *kind == RoomKind::ALLEGIANCE {
                ChatKind::Allegiance
            } else {
                ChatKind::Channel
            };
            let speaker = (!is_me(sender)).then_some(&**sender_name);
            ChatLine::said(colour, Some(room_name(*kind)), speaker, text)
        }
        ServerMessage::Event { event, .. } => return event_line(event),
        _ => return None,
    })
}

fn event_line(event: &GameEvent) -> Option<ChatLine> {
    let (kind, text) = match event {
        GameEvent::UseDone { error }
        | GameEvent::WeenieError { error }
        | GameEvent::AttackDone { error }
        | GameEvent::AllegianceUpdateDone { error }
        | GameEvent::InventoryServerSaveFailed { error, .. } => return error_line(*error, ""),
        GameEvent::WeenieErrorWithString { error, text } => return error_line(*error, text),
        // The first carries good news as well as refusals.
        GameEvent::CommunicationTransientString { text } | GameEvent::PopupString { text } => {
            (ChatKind::System, text.trim_end().to_owned())
        }
        GameEvent::QueryAgeResponse { age, .. } => {
            (ChatKind::System, format!("You have played for {}.", age.trim()))
        }
        GameEvent::Tell { text, sender, target, .. } if sender == target => {
            (ChatKind::Tell, format!("You think, \"{text}\""))
        }
        GameEvent::Tell { text, sender_name, sender, .. } => {
            let line =
                ChatLine::new(ChatKind::Tell, format!("{sender_name} tells you, \"{text}\""));
            return Some(line.by(Some(sender_name)).sent_by(*sender));
        }
        GameEvent::ChannelBroadcast { channel: FELLOWSHIP_NEWS, text, .. } => {
            (ChatKind::Fellowship, text.clone())
        }
        GameEvent::ChannelBroadcast { channel, sender_name, text } => {
            let speaker = Some(&**sender_name).filter(|name| !name.is_empty());
            let (kind, name) = channel_name(*channel, speaker.is_none());
            return Some(ChatLine::said(kind, Some(name), speaker, text));
        }
        &GameEvent::AttackerNotification {
            ref defender,
            damage_type,
            damage,
            critical,
            conditions,
            ..
        } => {
            let blow = blow(&format!("You hit {defender}"), damage, damage_type);
            (ChatKind::Combat, exclamations(critical, conditions) + &blow)
        }
        &GameEvent::DefenderNotification {
            ref attacker,
            damage_type,
            damage,
            critical,
            conditions,
            ..
        } => {
            let blow = blow(&format!("{attacker} hits you"), damage, damage_type);
            (ChatKind::Hurt, exclamations(critical, conditions) + &blow)
        }
        GameEvent::EvasionAttackerNotification { defender } => {
            (ChatKind::Combat, format!("{defender} evaded your attack."))
        }
        GameEvent::EvasionDefenderNotification { attacker } => {
            (ChatKind::Combat, format!("You evaded {attacker}!"))
        }
        GameEvent::KillerNotification { text } => (ChatKind::Combat, text.clone()),
        GameEvent::VictimNotification { text } => (ChatKind::Hurt, text.clone()),
        _ => return None,
    };
    Some(ChatLine::new(kind, text))
}

fn error_line(error: WeenieError, detail: &str) -> Option<ChatLine> {
    let kind = match error.severity() {
        Severity::Silent => return None,
        Severity::Notice => ChatKind::System,
        Severity::Error => ChatKind::Error,
    };
    Some(ChatLine::new(kind, error.text(detail)))
}

fn exclamations(critical: bool, conditions: AttackConditions) -> String {
    let all = [
        (critical, "Critical hit! "),
        (conditions.contains(AttackConditions::CRITICAL_PROTECTED), "Critical hit turned aside! "),
        (conditions.contains(AttackConditions::OVERPOWER), "Overpower! "),
        (conditions.contains(AttackConditions::SNEAK), "Sneak attack! "),
        (conditions.contains(AttackConditions::RECKLESS), "Reckless! "),
    ];
    all.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect()
}

fn blow(who_hit_whom: &str, points: u32, damage: DamageType) -> String {
    let plural = if points == 1 { "" } else { "s" };
    format!("{who_hit_whom} for {points} point{plural} of {} damage!", damage_name(damage))
}

pub(crate) fn damage_name(damage: DamageType) -> &'static str {
    const BY_BIT: [&str; 11] = [
        "slashing",
        "piercing",
        "bludgeoning",
        "cold",
        "fire",
        "acid",
        "electric",
        "health",
        "stamina",
        "mana",
        "nether",
    ];
    BY_BIT.get(damage.bits().trailing_zeros() as usize).unwrap_or(&"plain")
}

fn kind_of(chat_type: ChatType) -> ChatKind {
    match chat_type {
        ChatType::SPEECH => ChatKind::Speech,
        ChatType::TELL | ChatType::OUTGOING_TELL | ChatType::ADMIN_TELL => ChatKind::Tell,
        ChatType::EMOTE => ChatKind::Emote,
        ChatType::COMBAT | ChatType::COMBAT_SELF => ChatKind::Combat,
        ChatType::COMBAT_ENEMY => ChatKind::Hurt,
        ChatType::MAGIC | ChatType::SPELLCASTING | ChatType::RECALL => ChatKind::Magic,
        ChatType::CHANNEL | ChatType::OUTGOING_CHANNEL => ChatKind::Channel,
        ChatType::ALLEGIANCE | ChatType::SOCIAL | ChatType::OUTGOING_SOCIAL => ChatKind::Allegiance,
        ChatType::FELLOWSHIP => ChatKind::Fellowship,
        ChatType::WORLD_BROADCAST => ChatKind::Announcement,
        ChatType::ADVANCEMENT => ChatKind::Advancement,
        ChatType::CRAFT | ChatType::SALVAGING => ChatKind::Craft,
        _ => ChatKind::System,
    }
}

/// A channel is named for those who are spoken to, so a listener is shown the other side of it.
fn channel_name(channel: Channel, own: bool) -> (ChatKind, &'static str) {
    match (channel, own) {
        (Channel::FELLOWSHIP, _) => (ChatKind::Fellowship, "Fellowship"),
        (Channel::VASSALS, true) => (ChatKind::Allegiance, "To vassals"),
        (Channel::VASSALS, false) => (ChatKind::Allegiance, "Patron"),
        (Channel::PATRON, true) => (ChatKind::Allegiance, "To patron"),
        (Channel::PATRON, false) => (ChatKind::Allegiance, "Vassal"),
        (Channel::MONARCH, true) => (ChatKind::Allegiance, "To monarch"),
        (Channel::MONARCH, false) => (ChatKind::Allegiance, "Follower"),
        (Channel::CO_VASSALS, _) => (ChatKind::Allegiance, "Co-vassals"),
        (Channel::ALLEGIANCE, _) => (ChatKind::Allegiance, "Allegiance broadcast"),
        _ => (ChatKind::Channel, StaffChannel::of(channel).map_or("Staff", StaffChannel::name)),
    }
}

pub(crate) fn room_name(room: RoomKind) -> &'static str {
    match room {
        RoomKind::ALLEGIANCE => "Allegiance",
        RoomKind::GENERAL => "General",
        RoomKind::TRADE => "Trade",
        RoomKind::LOOKING_FOR_GROUP => "LFG",
        RoomKind::ROLEPLAY => "Roleplay",
        RoomKind::OLTHOI => "Olthoi",
        _ => "Society",
    }
}
