//! What a typed line means: speech, or one of the slash commands.

mod allegiance;
mod house;
mod pastimes;
mod staff;

use portalspace_base::Guid;
use portalspace_protocol::message::{Action, Channel, ChatType, RoomKind};

use super::{ChatKind, ChatLine};
use crate::{BarberCommand, Command, Panel, Preference, SocialCommand};

#[derive(Debug, PartialEq)]
pub(crate) enum Typed {
    Speech(String),
    Act(Action),
    /// A teleport, which moving would break off.
    Recall(Action),
    Tell {
        name: String,
        text: String,
    },
    /// To whoever is selected.
    TellSelection(String),
    Reply(String),
    /// To whoever was last told something.
    Retell(String),
    Room(RoomKind, String),
    Social(SocialCommand),
    /// What a window would send.
    Command(Command),
    Open(Panel),
    /// With a message for those who send a tell, or else the reverse of how things stand.
    Away(Option<String>),
    Unfriend(String),
    ListFriends,
    ListSquelches,
    Locate,
    LocateCorpse,
}

/// A command's names, what follows them, and its meaning; `None` if what follows will not do.
type Entry = (&'static str, &'static str, fn(&str) -> Option<Typed>);

const TALK: &[Entry] = &[
    ("say s", "TEXT", |rest| text(rest).map(Typed::Speech)),
    ("tell t w whisper", "NAME, TEXT", |rest| {
        let (name, said) = rest.split_once(',')?;
        Some(Typed::Tell { name: text(name)?, text: text(said)? })
    }),
    ("tellselected ts", "TEXT", |rest| text(rest).map(Typed::TellSelection)),
    ("reply r", "TEXT", |rest| text(rest).map(Typed::Reply)),
    ("retell rt", "TEXT", |rest| text(rest).map(Typed::Retell)),
    ("emote e em me", "TEXT", |rest| act(Action::Emote { text: text(rest)? })),
    ("afk", "[MESSAGE]", |rest| Some(Typed::Away(text(rest)))),
];

const CHANNELS: &[Entry] = &[
    ("fellowship f fellow", "TEXT", |rest| channel(Channel::FELLOWSHIP, rest)),
    ("a guild gu", "TEXT", |rest| room(RoomKind::ALLEGIANCE, rest)),
    ("patron p", "TEXT", |rest| channel(Channel::PATRON, rest)),
    ("vassals v vassal", "TEXT", |rest| channel(Channel::VASSALS, rest)),
    ("monarch m", "TEXT", |rest| channel(Channel::MONARCH, rest)),
    ("covassals c", "TEXT", |rest| channel(Channel::CO_VASSALS, rest)),
    ("ab", "TEXT", |rest| channel(Channel::ALLEGIANCE, rest)),
    ("general cg", "TEXT", |rest| room(RoomKind::GENERAL, rest)),
    ("trade ct", "TEXT", |rest| room(RoomKind::TRADE, rest)),
    ("lfg clfg", "TEXT", |rest| room(RoomKind::LOOKING_FOR_GROUP, rest)),
    ("roleplay crp", "TEXT", |rest| room(RoomKind::ROLEPLAY, rest)),
    ("society soc", "TEXT", |rest| room(RoomKind::SOCIETY, rest)),
    ("olthoi o", "TEXT", |rest| room(RoomKind::OLTHOI, rest)),
    ("join", ROOMS, |rest| listen(rest, true)),
    ("leave", ROOMS, |rest| listen(rest, false)),
];
const ROOMS: &str = "general | trade | lfg | roleplay | allegiance | society";

const PEOPLE: &[Entry] = &[
    ("friends", "[add NAME | remove NAME | clear]", |rest| match split(rest) {
        (word, _) if word == "clear" => Some(Typed::Social(SocialCommand::RemoveAllFriends)),
        (word, _) if word.is_empty() => Some(Typed::ListFriends),
        (word, name) if word == "add" => Some(Typed::Social(SocialCommand::AddFriend(text(name)?))),
        (word, name) if word == "remove" => text(name).map(Typed::Unfriend),
        _ => None,
    }),
    ("squelch", "[-account | -KIND] NAME", |rest| squelch(rest, true)),
    ("unsquelch", "[-account | -KIND] NAME", |rest| squelch(rest, false)),
    ("filter", FILTERS, |rest| filter(rest, true)),
    ("unfilter", FILTERS, |rest| filter(rest, false)),
    ("allegiance", allegiance::USAGE, allegiance::parse),
    ("motd", "[set TEXT | clear]", allegiance::motd),
    ("permit", "add NAME | remove NAME", |rest| {
        let (word, name) = split(rest);
        act(match &*word {
            "add" => Action::AddPlayerPermission { name: text(name)? },
            "remove" => Action::RemovePlayerPermission { name: text(name)? },
            _ => return None,
        })
    }),
    ("consent", "on | off | who | clear | remove NAME", |rest| {
        let (word, name) = split(rest);
        act(match &*word {
            "on" | "off" => {
                return Some(Typed::Social(SocialCommand::Prefer(
                    Preference::AcceptLooting,
                    word == "on",
                )));
            }
            "who" => Action::DisplayPlayerConsentList,
            "clear" => Action::ClearPlayerConsentList,
            "remove" => Action::RemoveFromPlayerConsentList { name: text(name)? },
            _ => return None,
        })
    }),
];
const FILTERS: &str = "speech | tell | emote | combat | magic | spellcasting | appraisal | \
                       allegiance | fellowship | recall | craft | salvaging";

/// The kinds of line that can be squelched.
pub(crate) const SQUELCHABLE: [(&str, ChatType); 12] = [
    ("speech", ChatType::SPEECH),
    ("tell", ChatType::TELL),
    ("emote", ChatType::EMOTE),
    ("combat", ChatType::COMBAT),
    ("magic", ChatType::MAGIC),
    ("spellcasting", ChatType::SPELLCASTING),
    ("appraisal", ChatType::APPRAISAL),
    ("allegiance", ChatType::ALLEGIANCE),
    ("fellowship", ChatType::FELLOWSHIP),
    ("recall", ChatType::RECALL),
    ("craft", ChatType::CRAFT),
    ("salvaging", ChatType::SALVAGING),
];

const TRAVEL: &[Entry] = &[
    ("lifestone ls lif", "", |_| Some(Typed::Recall(Action::TeleToLifestone))),
    ("marketplace mp mar", "", |_| Some(Typed::Recall(Action::TeleToMarketPlace))),
    ("hr hor", "", |_| Some(Typed::Recall(Action::TeleToHouse))),
    ("hom hoa", "", |_| Some(Typed::Recall(Action::TeleToMansion))),
    ("ah alh", "", |_| Some(Typed::Recall(Action::RecallAllegianceHometown))),
    ("pkarena pka", "", |_| Some(Typed::Recall(Action::TeleToPkArena))),
    ("pklarena pla", "", |_| Some(Typed::Recall(Action::TeleToPklArena))),
];

const HOUSES: &[Entry] =
    &[("house hou", house::USAGE, house::parse), ("hslist", house::KINDS, house::for_sale)];

const ONESELF: &[Entry] = &[
    ("loc", "", |_| Some(Typed::Locate)),
    ("map", "42.1N, 33.6E", |rest| {
        Some(Typed::Command(Command::ShowOnMap(crate::Coordinates::find(rest)?.1)))
    }),
    ("castbar buff", "[1-8]", |rest| {
        let bar = (1..=crate::SPELL_BARS).find(|bar| bar.to_string() == rest).map(|bar| bar - 1);
        (bar.is_some() || rest.is_empty()).then_some(Typed::Command(Command::CastBar(bar)))
    }),
    ("fillcomps", "", |rest| {
        let fill = Command::Items(crate::ItemCommand::FillComponents);
        rest.is_empty().then_some(Typed::Command(fill))
    }),
    ("ping", "", |_| Some(Typed::Command(Command::Ping))),
    ("age", "", |_| act(Action::QueryAge { name: String::new() })),
    ("birth", "", |_| act(Action::QueryBirth { name: String::new() })),
    ("corpse cor", "", |_| Some(Typed::LocateCorpse)),
    ("pklite pkl", "", |_| act(Action::EnterPkLite)),
    ("die", "", |_| act(Action::Suicide)),
];

const PASTIMES: &[Entry] = &[
    ("contracts journal", "[abandon NAME]", pastimes::contracts),
    ("chess", pastimes::CHESS, pastimes::chess),
    ("barber", "", |_| Some(Typed::Command(Command::Barber(BarberCommand::Open)))),
];

const TOPICS: [(&str, &[Entry]); 8] = [
    ("Talk", TALK),
    ("Channels", CHANNELS),
    ("People", PEOPLE),
    ("Travel", TRAVEL),
    ("Houses", HOUSES),
    ("Pastimes", PASTIMES),
    ("Yourself", ONESELF),
    ("Staff", staff::ENTRIES),
];

/// What a line asks for, or a line to show instead. A command that is not ours goes to the server.
pub(crate) fn parse(typed: &str) -> Result<Typed, ChatLine> {
    let Some(command) = typed.strip_prefix(['/', '@']) else {
        return Ok(Typed::Speech(typed.into()));
    };
    let (word, rest) = split(command);
    let for_server = Typed::Act(Action::Talk { text: format!("@{command}") });
    if matches!(&*word, "help" | "?" | "") {
        let about = rest.trim_start_matches(['/', '@']).to_ascii_lowercase();
        return match entry(&about) {
            _ if about.is_empty() => Err(ChatLine::new(ChatKind::System, overview())),
            Some(entry) => Err(ChatLine::new(ChatKind::System, usage(entry))),
            None => Ok(Typed::Act(Action::Talk { text: format!("@acehelp {about}") })),
        };
    }
    let Some(entry @ (_, _, meaning)) = entry(&word) else { return Ok(for_server) };
    meaning(rest).ok_or_else(|| ChatLine::new(ChatKind::Error, format!("Type {}", usage(entry))))
}

/// The name and the rest of a line that is one of the add-ons' `commands`. The game's own come first,
/// and a line that begins with @ always goes to the server.
pub(crate) fn claimed<'a>(typed: &'a str, commands: &[String]) -> Option<(String, &'a str)> {
    let (word, rest) = split(typed.strip_prefix('/')?);
    (commands.contains(&word) && !is_chat_command(&word)).then_some((word, rest))
}

/// Whether a word is a command of the game's own. `passwd` is ACE's, and is typed with a password.
pub fn is_chat_command(word: &str) -> bool {
    matches!(word, "help" | "passwd") || entry(word).is_some()
}

fn entry(word: &str) -> Option<&'static Entry> {
    let mut all = TOPICS.iter().flat_map(|(_, entries)| *entries);
    all.find(|(names, ..)| names.split(' ').any(|name| name == word))
}

fn overview() -> String {
    let topics = TOPICS.map(|(topic, entries)| {
        let firsts = entries.iter().filter_map(|(names, ..)| names.split(' ').next());
        format!("{topic}: /{}\n", firsts.collect::<Vec<_>>().join(" /"))
    });
    topics.concat()
        + "/help COMMAND says more. *wave* makes a gesture. Other commands go to the server."
}

fn usage((names, follows, _): &Entry) -> String {
    let (name, others) = names.split_once(' ').unwrap_or((names, ""));
    let usage = format!("/{name} {follows}");
    match others {
        "" => usage.trim_end().to_owned(),
        _ => format!("{} (or /{})", usage.trim_end(), others.replace(' ', ", /")),
    }
}

/// The first word in lower case, and the rest.
fn split(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

fn text(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn act(action: Action) -> Option<Typed> {
    Some(Typed::Act(action))
}

fn channel(channel: Channel, said: &str) -> Option<Typed> {
    act(Action::ChatChannel { channel, text: text(said)? })
}

fn room(room: RoomKind, said: &str) -> Option<Typed> {
    Some(Typed::Room(room, text(said)?))
}

fn listen(room: &str, on: bool) -> Option<Typed> {
    let preference = match &*room.to_ascii_lowercase() {
        "general" => Preference::HearGeneral,
        "trade" => Preference::HearTrade,
        "lfg" => Preference::HearLfg,
        "roleplay" => Preference::HearRoleplay,
        "allegiance" => Preference::HearAllegiance,
        "society" => Preference::HearSociety,
        _ => return None,
    };
    Some(Typed::Social(SocialCommand::Prefer(preference, on)))
}

fn squelchable(word: &str) -> Option<ChatType> {
    let word = word.trim_start_matches('-');
    SQUELCHABLE.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|entry| entry.1)
}

fn squelch(rest: &str, on: bool) -> Option<Typed> {
    let (chat_type, name) = match split(rest) {
        _ if rest.is_empty() => return Some(Typed::ListSquelches),
        (flag, name) if flag == "-account" => {
            return act(Action::ModifyAccountSquelch { on, name: text(name)? });
        }
        (flag, name) if flag.starts_with('-') => (squelchable(&flag)?, name),
        _ => (ChatType::ALL, rest),
    };
    act(Action::ModifyCharacterSquelch { on, player: Guid::NONE, name: text(name)?, chat_type })
}

fn filter(kind: &str, on: bool) -> Option<Typed> {
    act(Action::ModifyGlobalSquelch { on, chat_type: squelchable(kind)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_lines_are_understood() {
        let talk = |text: &str| Typed::Act(Action::Talk { text: text.into() });
        let tell = Typed::Tell { name: "Ann Lee".into(), text: "hi, you".into() };
        let (player, name, chat_type) = (Guid::NONE, "Ann Lee".into(), ChatType::TELL);
        let squelch = Action::ModifyCharacterSquelch { on: true, player, name, chat_type };
        for (typed, meaning) in [
            ("Olá", Typed::Speech("Olá".into())),
            ("/T Ann Lee , hi, you", tell),
            ("@ls", Typed::Recall(Action::TeleToLifestone)),
            ("/ct WTS bow", Typed::Room(RoomKind::TRADE, "WTS bow".into())),
            ("/squelch -tell Ann Lee", Typed::Act(squelch)),
            ("/acehelp pop", talk("@acehelp pop")),
            ("@Pop", talk("@Pop")),
            ("/help pop", talk("@acehelp pop")),
        ] {
            assert_eq!(parse(typed), Ok(meaning));
        }
    }

    #[test]
    fn a_mistyped_command_is_explained_and_not_said_aloud() {
        for (typed, hint) in [
            ("/t Ann hi", "Type /tell NAME, TEXT (or /t, /w, /whisper)"),
            ("/e", "/emote TEXT"),
            ("/join pub", "general | trade"),
            ("/allegiance officer 4 Ann", "officer 1-3 NAME"),
            ("/help", "Travel: /lifestone /marketplace"),
        ] {
            let shown = parse(typed).unwrap_err().text;
            assert!(shown.contains(hint), "{typed}: {shown}");
        }
    }

    #[test]
    fn no_name_hides_another() {
        for (names, ..) in TOPICS.iter().flat_map(|(_, entries)| *entries) {
            assert!(names.split(' ').all(|name| entry(name).unwrap().0 == *names), "{names}");
        }
    }
}
