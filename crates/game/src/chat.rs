//! The chat log's lines: the server's messages in words, and what a typed line means.

use portalspace_base::Guid;
use portalspace_protocol::message::{
    Action, Channel, ChatType, DamageType, GameEvent, RoomKind, RoomMessage, ServerMessage,
    Severity, WeenieError,
};

const HELP: &str = "/t NAME, TEXT tells one player; /r TEXT replies; /e TEXT emotes; /ls recalls to your lifestone. \
                    Other / and @ commands go to the server.";

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct ChatLine {
    pub kind: ChatKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ChatKind {
    Speech,
    Tell,
    Emote,
    Channel,
    System,
    Combat,
    /// The player is being hit.
    Hurt,
    Magic,
    Error,
}

/// The action that a typed line asks for, or a line to show instead.
pub(crate) fn parse(typed: &str, last_teller: Option<&str>) -> Result<Action, ChatLine> {
    let wrong = |text: &str| ChatLine { kind: ChatKind::Error, text: text.into() };
    let Some(command) = typed.strip_prefix(['/', '@']) else {
        return Ok(Action::Talk { text: typed.into() });
    };
    let (word, rest) =
        command.split_once(' ').map_or((command, ""), |(word, rest)| (word, rest.trim()));
    match word.to_ascii_lowercase().as_str() {
        "help" | "?" | "" if rest.is_empty() => {
            Err(ChatLine { kind: ChatKind::System, text: HELP.into() })
        }
        "t" | "tell" => match rest.split_once(',').map(|(name, text)| (name.trim(), text.trim())) {
            Some((name, text)) if !name.is_empty() && !text.is_empty() => {
                Ok(Action::Tell { name: name.into(), text: text.into() })
            }
            _ => Err(wrong("Put a comma after the name: /t NAME, TEXT")),
        },
        "r" | "reply" | "e" | "em" | "me" | "emote" | "s" | "say" if rest.is_empty() => {
            Err(wrong(&format!("/{word} needs some text after it.")))
        }
        "r" | "reply" => match last_teller {
            Some(name) => Ok(Action::Tell { name: name.into(), text: rest.into() }),
            None => Err(wrong("No player has sent you a tell.")),
        },
        "e" | "em" | "me" | "emote" => Ok(Action::Emote { text: rest.into() }),
        "s" | "say" => Ok(Action::Talk { text: rest.into() }),
        "ls" | "lif" | "lifestone" => Ok(Action::TeleToLifestone),
        _ => Ok(Action::Talk { text: format!("@{command}") }),
    }
}

/// What a message puts in the log, if anything.
pub(crate) fn line_for(message: &ServerMessage, player: Option<Guid>) -> Option<ChatLine> {
    let (kind, text) = match message {
        ServerMessage::SystemChat { text, chat_type } => {
            (kind_of(*chat_type), text.trim_end().to_owned())
        }
        ServerMessage::HearSpeech { text, sender_name, sender, chat_type }
        | ServerMessage::HearRangedSpeech { text, sender_name, sender, chat_type, .. } => {
            let said = if Some(*sender) == player {
                "You say".into()
            } else {
                format!("{sender_name} says")
            };
            (kind_of(*chat_type), format!("{said}, \"{text}\""))
        }
        ServerMessage::EmoteText { sender_name, text, .. }
        | ServerMessage::SoulEmote { sender_name, text, .. } => {
            (ChatKind::Emote, format!("{sender_name} {text}"))
        }
        ServerMessage::PlayerKilled { text, victim, killer }
            if player.is_none_or(|own| ![*victim, *killer].contains(&own)) =>
        {
            (ChatKind::Combat, text.clone())
        }
        ServerMessage::TurbineChat(RoomMessage::Said { sender_name, text, kind, .. }) => {
            (ChatKind::Channel, format!("[{}] {sender_name} says, \"{text}\"", room_name(*kind)))
        }
        ServerMessage::Event { event, .. } => return event_line(event),
        _ => return None,
    };
    Some(ChatLine { kind, text })
}

fn event_line(event: &GameEvent) -> Option<ChatLine> {
    let (kind, text) = match event {
        GameEvent::UseDone { error }
        | GameEvent::WeenieError { error }
        | GameEvent::AttackDone { error }
        | GameEvent::InventoryServerSaveFailed { error, .. } => return error_line(*error, ""),
        GameEvent::WeenieErrorWithString { error, text } => return error_line(*error, text),
        GameEvent::CommunicationTransientString { text } => (ChatKind::Error, text.clone()),
        GameEvent::PopupString { text } => (ChatKind::System, text.trim_end().to_owned()),
        GameEvent::Tell { text, sender_name, .. } => {
            (ChatKind::Tell, format!("{sender_name} tells you, \"{text}\""))
        }
        GameEvent::ChannelBroadcast { channel, sender_name, text } => {
            let said = if sender_name.is_empty() {
                "You say".into()
            } else {
                format!("{sender_name} says")
            };
            let name = if *channel == Channel::FELLOWSHIP { "Fellowship" } else { "Allegiance" };
            (ChatKind::Channel, format!("[{name}] {said}, \"{text}\""))
        }
        GameEvent::AttackerNotification { defender, damage_type, damage, critical, .. } => (
            ChatKind::Combat,
            blow(&format!("You hit {defender}"), *damage, *damage_type, *critical),
        ),
        GameEvent::DefenderNotification { attacker, damage_type, damage, critical, .. } => (
            ChatKind::Hurt,
            blow(&format!("{attacker} hits you"), *damage, *damage_type, *critical),
        ),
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
    Some(ChatLine { kind, text })
}

fn error_line(error: WeenieError, detail: &str) -> Option<ChatLine> {
    let kind = match error.severity() {
        Severity::Silent => return None,
        Severity::Notice => ChatKind::System,
        Severity::Error => ChatKind::Error,
    };
    Some(ChatLine { kind, text: error.text(detail) })
}

fn blow(who_hit_whom: &str, points: u32, damage: DamageType, critical: bool) -> String {
    let (opening, plural) =
        (if critical { "Critical hit! " } else { "" }, if points == 1 { "" } else { "s" });
    format!("{opening}{who_hit_whom} for {points} point{plural} of {} damage!", damage_name(damage))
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
        ChatType::CHANNEL
        | ChatType::OUTGOING_CHANNEL
        | ChatType::ALLEGIANCE
        | ChatType::FELLOWSHIP => ChatKind::Channel,
        _ => ChatKind::System,
    }
}

fn room_name(room: RoomKind) -> &'static str {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_lines_become_actions() {
        assert_eq!(parse("Olá", None), Ok(Action::Talk { text: "Olá".into() }));
        assert_eq!(
            parse("/T Ann Lee , hi, you", None),
            Ok(Action::Tell { name: "Ann Lee".into(), text: "hi, you".into() })
        );
        assert_eq!(
            parse("/r yes", Some("Ann")),
            Ok(Action::Tell { name: "Ann".into(), text: "yes".into() })
        );
        assert_eq!(parse("@ls", None), Ok(Action::TeleToLifestone));
        assert_eq!(parse("/acehelp pop", None), Ok(Action::Talk { text: "@acehelp pop".into() }));
    }

    #[test]
    fn a_mistyped_command_is_explained_and_not_said_aloud() {
        for (typed, hint) in
            [("/t Ann hi", "comma"), ("/r hi", "No player"), ("/e", "needs some text")]
        {
            assert!(parse(typed, None).unwrap_err().text.contains(hint), "{typed}");
        }
    }
}
